//! Starts the real `tilepath serve` on a free port. Include it with `#[path = "../common/mod.rs"] pub mod common;`.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use tempfile::TempDir;

/// How long a test waits for something that should be quick. It is long because machines get busy.
pub const PATIENCE: Duration = Duration::from_secs(60);

/// The `tilepath` command, with none of the user's settings, and its tables in `table_dir`.
pub fn tilepath(table_dir: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tilepath"));
    isolate(&mut command, table_dir);
    command
}

/// Keeps the user's settings from `command` and its children, and puts their tables in `table_dir`.
pub fn isolate(command: &mut Command, table_dir: &Path) {
    for (name, _) in std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("TILEPATH_")) {
        command.env_remove(name);
    }
    command.env("TILEPATH_TABLE_DIR", table_dir);
}

/// A server process, which is killed when this is dropped.
#[derive(Debug)]
pub struct Server {
    /// Such as `127.0.0.1:41234`.
    pub address: String,
    /// The address of `/metrics` and `/healthz`.
    pub metrics_address: String,
    process: Child,
    scratch: TempDir,
}

impl Server {
    /// Runs `tilepath serve` with these flags, and waits until it is ready.
    pub fn start(flags: &[&str]) -> Self {
        Self::start_with(Command::new(env!("CARGO_BIN_EXE_tilepath")), flags)
    }

    /// The same, where `command` runs `tilepath` in some way of its own.
    pub fn start_with(command: Command, flags: &[&str]) -> Self {
        let mut server = Self::spawn_with(command, flags);
        let mut lines = BufReader::new(server.process.stdout.take().unwrap()).lines();
        let mut read = |prefix| lines.next()?.ok()?.strip_prefix(prefix).map(str::to_owned);
        let addresses = read("listening on ").zip(read("metrics on "));
        (server.address, server.metrics_address) =
            addresses.unwrap_or_else(|| panic!("the server did not start:\n{}", server.log()));
        server
    }

    /// Like [`start`](Self::start), but does not wait, and leaves the addresses empty.
    pub fn spawn(flags: &[&str]) -> Self {
        Self::spawn_with(Command::new(env!("CARGO_BIN_EXE_tilepath")), flags)
    }

    fn spawn_with(mut command: Command, flags: &[&str]) -> Self {
        let scratch = TempDir::new().unwrap();
        isolate(&mut command, &scratch.path().join("tables"));
        let process = command
            .arg("serve")
            .args(flags)
            .env("TILEPATH_LISTEN", "127.0.0.1:0")
            .env("TILEPATH_METRICS_LISTEN", "127.0.0.1:0")
            .stdout(Stdio::piped())
            .stderr(std::fs::File::create(scratch.path().join("log")).unwrap())
            .spawn()
            .unwrap();
        Self { address: String::new(), metrics_address: String::new(), process, scratch }
    }

    /// Its address for a client without TLS.
    pub fn url(&self) -> String {
        format!("http://{}", self.address)
    }

    /// Its process id.
    pub fn id(&self) -> u32 {
        self.process.id()
    }

    /// What it has written to standard error so far.
    pub fn log(&self) -> String {
        std::fs::read_to_string(self.scratch.path().join("log")).unwrap()
    }

    /// The whole HTTP response to a GET on the metrics port.
    pub fn monitor(&self, path: &str) -> String {
        let mut socket = TcpStream::connect(&self.metrics_address).unwrap();
        write!(socket, "GET {path} HTTP/1.1\r\nhost: localhost\r\nconnection: close\r\n\r\n").unwrap();
        let mut response = String::new();
        socket.read_to_string(&mut response).unwrap();
        response
    }

    /// The sum of the series of `tilepath_NAME` that have all these labels, such as `code="OK"`.
    pub fn metric(&self, name: &str, labels: &[&str]) -> f64 {
        let name = format!("tilepath_{name}");
        let is_wanted = |line: &&str| {
            line.split(['{', ' ']).next() == Some(&name) && labels.iter().all(|label| line.contains(label))
        };
        let value = |line: &str| line.rsplit(' ').next().unwrap().parse::<f64>().unwrap();
        self.monitor("/metrics").lines().filter(is_wanted).map(value).sum()
    }

    /// Sends a signal, such as `TERM`.
    pub fn signal(&self, name: &str) {
        let kill = Command::new("sh").args(["-c", &format!("kill -{name} {}", self.id())]).status().unwrap();
        assert!(kill.success());
    }

    /// Waits until it exits.
    pub fn exit_status(&mut self) -> ExitStatus {
        let started = Instant::now();
        loop {
            if let Some(status) = self.process.try_wait().unwrap() {
                return status;
            }
            assert!(started.elapsed() < PATIENCE, "the server did not exit:\n{}", self.log());
            std::thread::sleep(Duration::from_millis(5));
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // Both fail only if it has exited already.
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
