//! Runs the commands of `transcript.txt`, and compares what they print with what the release printed.

use std::net::TcpListener;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use serde_json::Value;

use crate::common::{self, Server};

const TRANSCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/released/transcript.txt");
/// Stands for a value that was never promised: a time, a node count, or wording.
const MASK: &str = "*";

/// A shell in an empty folder, with a server that wants the token `secret`, and a port that never answers.
struct Session {
    folder: tempfile::TempDir,
    server: Server,
    silent: TcpListener,
}

impl Session {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let token = folder.path().join("token");
        fs::write(&token, "secret\n").unwrap();
        let server = Server::start(&["--token-file", token.to_str().unwrap()]);
        Self { folder, server, silent: TcpListener::bind("127.0.0.1:0").unwrap() }
    }

    /// The masked standard output of `line`, and then how it ended, unless it succeeded in silence.
    fn run(&self, program: &Path, line: &str) -> Vec<String> {
        let mut shell = Command::new("sh");
        common::isolate(&mut shell, Path::new("tables"));
        shell.arg("-c").arg(format!("tilepath() {{ \"$0\" \"$@\"; }}; {line}")).arg(program);
        shell
            .env("SERVER", &self.server.address)
            .env("SILENT", self.silent.local_addr().unwrap().to_string());
        let output = shell.current_dir(&self.folder).output().unwrap();

        let stdout = String::from_utf8(output.stdout).unwrap();
        let mut shown: Vec<_> = stdout.split_inclusive('\n').map(mask_line).collect();
        let said = match &output.stderr[..] {
            [] => "",
            text if text.starts_with(b"error: ") => ", with an error",
            _ => ", with a note",
        };
        if !output.status.success() || !said.is_empty() {
            shown.push(format!("[status {}{said}]", output.status.code().unwrap()));
        }
        shown
    }
}

fn mask_line(line: &str) -> String {
    let line = line.strip_suffix('\n').expect("every line of output ends in a line break");
    if let Ok(mut json @ Value::Object(_)) = serde_json::from_str(line) {
        mask_json(&mut json);
        return json.to_string();
    }
    if let [id, outcome, length, bound, nodes, seconds, moves, error] =
        line.split('\t').collect::<Vec<_>>()[..]
    {
        let [nodes, seconds] = [nodes, seconds].map(|cell| cell.parse::<f64>().map_or(cell, |_| MASK));
        let error = error.split_once(": ").map_or(error.into(), |(place, _)| format!("{place}: {MASK}"));
        return [id, outcome, length, bound, nodes, seconds, moves, &error].join("\t");
    }
    if line.is_empty() { "[empty line]".into() } else { line.into() }
}

fn mask_json(json: &mut Value) {
    for (key, value) in json.as_object_mut().into_iter().flatten() {
        match key.as_str() {
            "stats" | "explanation" => *value = MASK.into(),
            _ => mask_json(value),
        }
    }
}

/// Whether `now` says all that `released` did. A JSON object may gain fields.
fn keeps(now: &Value, released: &Value) -> bool {
    match (now, released) {
        (Value::Object(now), Value::Object(released)) => {
            released.iter().all(|(key, released)| now.get(key).is_some_and(|now| keeps(now, released)))
        }
        (Value::Array(now), Value::Array(released)) => {
            now.len() == released.len()
                && now.iter().zip(released).all(|(now, released)| keeps(now, released))
        }
        _ => now == released,
    }
}

fn as_json<'a>(lines: impl IntoIterator<Item = &'a str>) -> Value {
    let object = |line| serde_json::from_str(line).ok().filter(Value::is_object);
    lines.into_iter().map(|line| object(line).unwrap_or_else(|| line.into())).collect()
}

fn is_output(line: &&str) -> bool {
    !line.is_empty() && !line.starts_with("# ") && !line.starts_with("$ ")
}

/// Rewrites the output of every command with what `program` prints.
fn record(program: &Path) {
    let (session, mut lines) = (Session::new(), Vec::new());
    for line in fs::read_to_string(TRANSCRIPT).unwrap().lines().filter(|line| !is_output(line)) {
        lines.push(line.to_owned());
        lines.extend(line.strip_prefix("$ ").into_iter().flat_map(|command| session.run(program, command)));
    }
    fs::write(TRANSCRIPT, lines.join("\n") + "\n").unwrap();
}

#[test]
fn commands_keep_their_output_and_their_status() {
    if let Some(release) = env::var_os("RECORD_WITH") {
        record(Path::new(&release));
    }
    let (session, transcript) = (Session::new(), fs::read_to_string(TRANSCRIPT).unwrap());
    let steps: Vec<_> = transcript.split("\n$ ").skip(1).collect();
    assert!(!steps.is_empty());
    let change = |step: &str| {
        let (command, released) = step.split_once('\n').unwrap_or((step, ""));
        let now = session.run(Path::new(env!("CARGO_BIN_EXE_tilepath")), command);
        let is_kept =
            keeps(&as_json(now.iter().map(String::as_str)), &as_json(released.lines().filter(is_output)));
        (!is_kept).then(|| format!("$ {step}\n-- now prints --\n{}\n", now.join("\n")))
    };
    let changes: Vec<_> = steps.into_iter().filter_map(change).collect();
    assert!(changes.is_empty(), "{}", changes.join("\n"));
}
