//! `tilepath health`

use std::time::Duration;

use anyhow::anyhow;
use tonic_health::pb::HealthCheckRequest;
use tonic_health::pb::health_check_response::ServingStatus;
use tonic_health::pb::health_client::HealthClient;

use super::answer::print;
use super::client::ServerFlags;
use super::exit::Exit;
use super::flags::parse_duration;

const DEFAULT_ADDRESS: &str = "127.0.0.1:50051";

const EXAMPLES: &str = "\
It prints SERVING and exits 0 only if the server is ready. Without --server it asks the one on this \
machine, at TILEPATH_LISTEN or else 127.0.0.1:50051. It needs no token.

Examples:
  tilepath health
  tilepath health --server https://solver.example.com --tls-ca ca.pem --timeout 1s";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// How long to wait for the answer
    #[arg(long, value_name = "TIME", default_value = "5s", value_parser = parse_duration)]
    timeout: Duration,

    #[command(flatten)]
    server: ServerFlags,
}

pub(super) fn run(args: &Args) -> anyhow::Result<Exit> {
    let listen = std::env::var("TILEPATH_LISTEN").ok().filter(|listen| !listen.is_empty());
    let nearby = || own_address(listen.as_deref().unwrap_or(DEFAULT_ADDRESS));
    let server = args.server.server_at(&args.server.server.clone().unwrap_or_else(nearby))?;

    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let answer = runtime.block_on(async {
        let mut client = HealthClient::new(server.channel());
        tokio::time::timeout(args.timeout, client.check(HealthCheckRequest::default())).await
    });
    // A name lookup that hangs would otherwise outlast the timeout.
    runtime.shutdown_background();
    let status = answer
        .map_err(|_| {
            anyhow!("no answer from {} in {}", server.url, humantime::format_duration(args.timeout))
        })?
        .map_err(|status| server.explain(&status))?
        .into_inner()
        .status();

    let exit = if status == ServingStatus::Serving { Exit::Success } else { Exit::Failure };
    print(exit, |output| writeln!(output, "{}", status.as_str_name()))
}

/// Where to reach a server that listens on `listen`, from its own machine.
fn own_address(listen: &str) -> String {
    match listen.rsplit_once(':') {
        Some(("0.0.0.0", port)) => format!("127.0.0.1:{port}"),
        Some(("[::]", port)) => format!("[::1]:{port}"),
        _ => listen.to_owned(),
    }
}
