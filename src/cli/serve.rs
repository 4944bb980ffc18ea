//! `tilepath serve`.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Context;
use clap::ValueHint;
use clap::builder::{BoolishValueParser, PossibleValuesParser, TypedValueParser};
use tracing::level_filters::LevelFilter;

use super::exit::{Exit, bad_input};
use super::flags::SolverFlags;
use super::input::read_goal_of_tables;
use super::output::Output;
use super::progress::Progress;
use crate::grpc::server::{Config, Credentials, Server, TlsFiles};
use crate::grpc::web::{Host, Origin};
use crate::puzzle::{Board, Metric, Shape};
use crate::service::{Limits, Service, byte_size, default_max_memory, logging};
use crate::solver::Solver;
use crate::table::{TableId, Tier};

const EXAMPLES: &str = "\
Examples:
  tilepath serve
  tilepath serve --preload 4x4 --metrics-listen 127.0.0.1:9090
  tilepath serve --listen 0.0.0.0:443 --tls-cert cert.pem --tls-key key.pem --token-file tokens";

/// Files that are open beside the connections: listeners, tables, and connections being refused.
const SPARE_DESCRIPTORS: u64 = 256;

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Where to listen; port 0 picks a free one
    #[arg(long, env = "TILEPATH_LISTEN", value_name = "ADDR", default_value = "127.0.0.1:50051")]
    #[arg(value_parser = address)]
    listen: String,

    /// How many searches run at once [default: the CPUs that this process may use]
    #[arg(long, env = "TILEPATH_THREADS", value_name = "N", value_parser = threads)]
    threads: Option<NonZeroUsize>,

    /// The memory for searches, small tables and unread streams together [default: 2GiB, or half the
    /// limit of the container or systemd unit if that is less]
    #[arg(long, env = "TILEPATH_MAX_MEMORY", value_name = "BYTES", value_parser = memory)]
    max_memory: Option<usize>,

    /// The folder of table files [default: the user's cache folder]
    #[arg(long, env = "TILEPATH_TABLE_DIR", value_name = "DIR", value_hint = ValueHint::DirPath)]
    table_dir: Option<PathBuf>,

    /// Large tables to load, or build, before the server is ready, such as 4x4 or 4x4:snail,4x3. Add :multi for
    /// those of the multi-tile metric
    #[arg(long, env = "TILEPATH_PRELOAD", value_name = "SIZE[:GOAL]", value_delimiter = ',')]
    preload: Vec<String>,

    #[command(flatten)]
    limits: Limits,

    #[command(flatten)]
    access: Access,

    #[command(flatten)]
    observability: Observability,
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Access")]
struct Access {
    /// Speak TLS, with this PEM certificate chain
    #[arg(long, env = "TILEPATH_TLS_CERT", value_name = "FILE", value_hint = ValueHint::FilePath)]
    tls_cert: Option<PathBuf>,

    /// The PEM private key of --tls-cert
    #[arg(long, env = "TILEPATH_TLS_KEY", value_name = "FILE", value_hint = ValueHint::FilePath)]
    tls_key: Option<PathBuf>,

    /// Let in only clients with a certificate that one of these PEM authorities signed
    #[arg(long, env = "TILEPATH_TLS_CLIENT_CA", value_name = "FILE", value_hint = ValueHint::FilePath)]
    tls_client_ca: Option<PathBuf>,

    /// Require one of these bearer tokens, one a line, on every call but health
    #[arg(long, env = "TILEPATH_TOKEN_FILE", value_name = "FILE", value_hint = ValueHint::FilePath)]
    token_file: Option<PathBuf>,

    /// Do not serve the playground at /
    #[arg(long, env = "TILEPATH_NO_PLAYGROUND", value_parser = BoolishValueParser::new())]
    no_playground: bool,

    /// Let pages from this origin, such as https://example.com, call with JSON or gRPC-Web
    #[arg(long, env = "TILEPATH_ALLOW_ORIGIN", value_name = "ORIGIN", value_delimiter = ',')]
    allow_origin: Vec<Origin>,

    /// Refuse browser and JSON calls to any other host name than this, localhost and IP addresses
    #[arg(long, env = "TILEPATH_ALLOW_HOST", value_name = "NAME", value_delimiter = ',')]
    allow_host: Vec<Host>,
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Metrics and logs")]
struct Observability {
    /// Serve /metrics and /healthz here, over plain HTTP
    #[arg(long, env = "TILEPATH_METRICS_LISTEN", value_name = "ADDR", value_parser = address)]
    metrics_listen: Option<String>,

    /// How to write the log, on standard error
    #[arg(
        long,
        env = "TILEPATH_LOG_FORMAT",
        value_name = "FORMAT",
        default_value = "text",
        ignore_case = true
    )]
    log_format: logging::LogFormat,

    /// The least that is logged
    #[arg(
        long,
        env = "TILEPATH_LOG_LEVEL",
        value_name = "LEVEL",
        default_value = "info",
        ignore_case = true
    )]
    #[arg(value_parser = PossibleValuesParser::new(["error", "warn", "info", "debug"]).try_map(|name| name.parse::<LevelFilter>()))]
    log_level: LevelFilter,
}

pub(super) fn run(args: Args) -> anyhow::Result<Exit> {
    let _log = logging::start(args.observability.log_format, args.observability.log_level)?;
    let config = args.config().map_err(|error| bad_input(format!("{error:#}")))?;
    let preload = args.preload.iter().map(|spec| spec.trim()).filter(|spec| !spec.is_empty());
    let goals = preload.map(goal_to_preload).collect::<anyhow::Result<_>>()?;

    crate::sys::return_freed_memory();
    let max_memory = args.max_memory.unwrap_or_else(default_max_memory);
    let solver = SolverFlags { threads: args.threads, table_dir: args.table_dir }.builder();
    let service = Service::new(solver.max_memory(max_memory).long_lived().build(), args.limits);
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .worker_threads(service.threads())
        .max_blocking_threads(2 * service.threads() + 8 + crate::service::MAX_PAUSED)
        .enable_all()
        .build()?;
    let served = runtime.block_on(serve(service, config, goals));
    // A table may still be being built. Its file appears whole or not at all, so it need not be waited for.
    runtime.shutdown_background();
    served.map(|()| Exit::Success)
}

impl Args {
    fn config(&self) -> anyhow::Result<Config> {
        let access = &self.access;
        let tls = match (access.tls_cert.clone(), access.tls_key.clone(), access.tls_client_ca.clone()) {
            (None, None, None) => None,
            (Some(certificate), Some(key), client_authorities) => {
                Some(TlsFiles { certificate, key, client_authorities })
            }
            _ => anyhow::bail!("TLS needs both --tls-cert and --tls-key"),
        };
        Ok(Config {
            listen: self.listen.clone(),
            metrics_listen: self.observability.metrics_listen.clone(),
            credentials: Credentials::read(tls, access.token_file.clone())?.into(),
            playground: !access.no_playground,
            allowed_origins: access.allow_origin.clone(),
            allowed_hosts: access.allow_host.clone(),
        })
    }
}

async fn serve(service: Arc<Service>, config: Config, goals: Vec<(Board, Metric)>) -> anyhow::Result<()> {
    let mut signals = Signals::listen().context("cannot listen for signals")?;
    #[cfg(unix)]
    reload_on_hangup(Arc::clone(&config.credentials)).context("cannot listen for signals")?;
    service.solver.warm_up();
    let mut server = Server::start(Arc::clone(&service), config).await?;
    allow_descriptors(service.limits.max_connections);
    tracing::info!(
        version = env!("CARGO_PKG_VERSION"),
        address = %server.address,
        threads = service.threads(),
        max_memory = service.solver.resources().memory.capacity(),
        "started"
    );

    let work = async {
        preload(service.solver.clone(), goals).await?;
        server.set_ready().await;
        if let Err(error) = announce(&server) {
            tracing::warn!(%error, "cannot print the address");
        }
        std::future::pending().await
    };
    tokio::select! {
        failed = work => return failed,
        () = signals.next() => tracing::info!("stopping"),
    }
    // A second signal does not wait for the drain.
    tokio::select! {
        () = server.drain() => {}
        () = signals.next() => {}
    }
    server.close().await;
    Ok(())
}

#[cfg(unix)]
fn reload_on_hangup(credentials: Arc<Credentials>) -> std::io::Result<()> {
    let mut hangups = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::hangup())?;
    tokio::spawn(async move {
        while hangups.recv().await.is_some() {
            let credentials = Arc::clone(&credentials);
            // A panic is in the log already.
            let _ = tokio::task::spawn_blocking(move || credentials.reload()).await;
        }
    });
    Ok(())
}

fn announce(server: &Server) -> anyhow::Result<()> {
    let mut output = Output::new();
    writeln!(output, "listening on {}", server.address)?;
    if let Some(address) = server.metrics_address {
        writeln!(output, "metrics on {address}")?;
    }
    output.flush()
}

async fn preload(solver: Solver, goals: Vec<(Board, Metric)>) -> anyhow::Result<()> {
    let load = move |(goal, metric): &(Board, Metric)| {
        tracing::info!(size = %goal.shape(), "preloading tables");
        let bar = Progress::bar(format!("preloading {}", goal.shape()));
        let loaded = solver.preload(goal, *metric, &|share| bar.set_share(share));
        loaded.with_context(|| format!("cannot preload the {} tables", goal.shape()))
    };
    tokio::task::spawn_blocking(move || goals.iter().try_for_each(load)).await?
}

/// Many systems start a process with room for only 1,024 open files, and let it ask for more.
fn allow_descriptors(max_connections: u32) {
    let wanted = u64::from(max_connections) + SPARE_DESCRIPTORS;
    if let Ok(allowed) = rlimit::increase_nofile_limit(wanted)
        && allowed < wanted
    {
        tracing::warn!(allowed, "the limit on open files is too low for --max-connections");
    }
}

/// Ctrl-C, and SIGTERM where there is one.
struct Signals {
    #[cfg(unix)]
    streams: [tokio::signal::unix::Signal; 2],
}

impl Signals {
    #[cfg(unix)]
    fn listen() -> std::io::Result<Self> {
        use tokio::signal::unix::{SignalKind, signal};
        Ok(Self { streams: [signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?] })
    }

    #[cfg(unix)]
    async fn next(&mut self) {
        let [interrupt, terminate] = &mut self.streams;
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    }

    #[cfg(not(unix))]
    fn listen() -> std::io::Result<Self> {
        Ok(Self {})
    }

    #[cfg(not(unix))]
    async fn next(&mut self) {
        let _ = tokio::signal::ctrl_c().await;
    }
}

fn goal_to_preload(spec: &str) -> anyhow::Result<(Board, Metric)> {
    let (spec, metric) =
        spec.strip_suffix(":multi").map_or((spec, Metric::SingleTile), |rest| (rest, Metric::MultiTile));
    let (size, goal) = spec.split_once(':').unwrap_or((spec, ""));
    let shape = size.parse::<Shape>().map_err(|error| bad_input(format!("--preload: {error}")))?;
    let goal = read_goal_of_tables("--preload", goal, Some(shape).into())?;
    TableId::for_goal(&goal, Tier::Large, metric)
        .map_err(|error| bad_input(format!("--preload: {error}")))?;
    Ok((goal, metric))
}

fn address(text: &str) -> Result<String, &'static str> {
    match text.trim().rsplit_once(':') {
        Some((host, port)) if !host.is_empty() && port.parse::<u16>().is_ok() => Ok(text.trim().to_owned()),
        _ => Err("give HOST:PORT, such as 127.0.0.1:50051 for this machine or 0.0.0.0:50051 for all"),
    }
}

fn threads(text: &str) -> Result<NonZeroUsize, &'static str> {
    text.trim().parse().ok().filter(|threads: &NonZeroUsize| threads.get() <= 1024).ok_or("use 1 to 1024")
}

fn memory(text: &str) -> Result<usize, String> {
    Some(byte_size(text)?).filter(|&size| size >= 16 << 20).ok_or("the least is 16MiB".into())
}
