//! Solves a batch on a server: over several connections, so that a balancer can use every replica, and
//! sending again whatever a lost stream left unanswered.

mod queue;
mod stream;

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use prost::Message;
use tokio::runtime::Runtime;
use tokio::task::JoinSet;

use super::file::Block;
use super::lines::Fault;
use super::sheet::Sheet;
use crate::cli::client::RemoteServer;
use crate::cli::exit::bad_input;
use crate::cli::flags::parse_duration;
use crate::grpc::convert::{Unary, read_duration};
use crate::grpc::proto::{GetServerInfoRequest, GetServerInfoResponse, SolveBatchRequest, SolveRequest};
use crate::request::{Query, Settings};
use crate::solver::Solution;
use queue::{PendingRow, Queue};
use stream::{SendWindow, StreamTask};

/// The most boards that one stream has unanswered.
const WIDEST_WINDOW: usize = 256;
/// How long the streams get to end in good order, once every board is answered.
const CLOSING_TIME: Duration = Duration::from_secs(1);
/// How long a server may be silent, between its heartbeats of a second, before a stream counts as lost.
const PATIENCE: (Duration, Duration) = (Duration::from_secs(3), Duration::from_secs(10));

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Using a server")]
pub(super) struct StreamFlags {
    /// How many streams to keep open, each on its own connection. Give at least one for each replica
    #[arg(long, value_name = "N", default_value_t = 8, requires = "server")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1024))]
    streams: u16,

    /// How long to keep sending again while no answer comes
    #[arg(long, value_name = "TIME", default_value = "30s", value_parser = parse_duration, requires = "server")]
    retry_for: Duration,
}

impl StreamFlags {
    fn patience(&self) -> Duration {
        self.retry_for.clamp(PATIENCE.0, PATIENCE.1)
    }
}

/// A server that has answered once, so that a wrong address or token is told before any row is written.
pub(super) struct Connection {
    runtime: Runtime,
    server: RemoteServer,
    info: GetServerInfoResponse,
}

impl Connection {
    pub fn open(server: RemoteServer, flags: &StreamFlags, settings: &Settings) -> anyhow::Result<Self> {
        let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
        let info = runtime.block_on(async {
            let link = server.link();
            link.unless_silent(flags.patience(), link.client().get_server_info(GetServerInfoRequest {})).await
        });
        let info = info.map_err(|status| server.explain(&status))?.into_inner();
        if let Some((limit, most)) =
            settings.options.time_limit.zip(info.max_time_limit.and_then(read_duration))
            && limit > most
            && limit != Duration::MAX
        {
            let most = humantime::format_duration(most);
            return Err(bad_input(format!(
                "--time-limit is above the server's maximum; give at most {most}"
            )));
        }
        Ok(Self { runtime, server, info })
    }

    /// Opens the streams. `at_once` limits the unanswered boards on all of them together.
    pub fn start(self, flags: &StreamFlags, at_once: Option<NonZeroUsize>, sheet: Arc<Sheet>) -> Streams {
        let Self { runtime, server, info } = self;
        let streams = usize::from(flags.streams).min(at_once.map_or(usize::MAX, NonZeroUsize::get));
        let replica_threads = usize::try_from(info.threads).unwrap_or(1).max(1);
        let shared = Arc::new(RemoteBatch {
            patience: if info.batch_heartbeats { flags.patience() } else { Duration::MAX },
            server,
            info,
            sheet,
            queue: Queue::default(),
            retry_for: flags.retry_for,
            has_met_silence: AtomicBool::new(false),
        });
        let mut tasks = JoinSet::new();
        for stream in 0..streams {
            let window = match at_once.map(|boards| (boards.get() - stream).div_ceil(streams)) {
                Some(share) => SendWindow::between(share.min(replica_threads), share.min(WIDEST_WINDOW)),
                None => SendWindow::between(replica_threads, WIDEST_WINDOW),
            };
            tasks.spawn_on(StreamTask::new(Arc::clone(&shared), window).run(), runtime.handle());
        }
        Streams { shared, tasks, runtime }
    }
}

struct RemoteBatch {
    server: RemoteServer,
    info: GetServerInfoResponse,
    sheet: Arc<Sheet>,
    queue: Queue,
    retry_for: Duration,
    /// How long a stream may be silent. A server of an earlier release is silent for as long as it searches.
    patience: Duration,
    /// From then on, a new stream gets boards only after its first heartbeat. A balancer that counts open calls
    /// favours a frozen replica, whose streams keep being given up, so a board could go there time after time.
    has_met_silence: AtomicBool,
}

pub(super) struct Streams {
    shared: Arc<RemoteBatch>,
    tasks: JoinSet<()>,
    runtime: Runtime,
}

impl Streams {
    /// What takes the blocks to send.
    pub fn sender(&self) -> impl Fn(Arc<Block>) + Send + use<> {
        let shared = Arc::clone(&self.shared);
        move |block| {
            shared
                .queue
                .extend(Vec::from_iter(block.indices().filter_map(|index| shared.pending_row(&block, index))))
        }
    }

    pub fn close(self) {
        self.shared.queue.close();
        drop(
            self.runtime.block_on(async { tokio::time::timeout(CLOSING_TIME, self.tasks.join_all()).await }),
        );
    }
}

impl RemoteBatch {
    /// Reads a row that is still to do, and answers a bad one at once, so that its error is worded as it is without a server.
    fn pending_row(&self, block: &Arc<Block>, index: u64) -> Option<PendingRow> {
        let mut lines = self.sheet.lines_from(index);
        let question = self.sheet.read(block, &mut lines);
        let question = question.filter(|question| self.sheet.must_search(block, question, &mut lines));
        let row = question.and_then(|question| match self.request(&question.query) {
            Ok(request) => {
                let (block, question) = (Arc::clone(block), question.into_owned());
                Some(PendingRow { index, block, question, request, first_refused: None })
            }
            Err(fault) => {
                self.sheet.conclude(block, &question, Err(&Fault::BadRow(fault)), &mut lines);
                None
            }
        });
        self.sheet.reorder.write(lines);
        row
    }

    fn conclude(&self, row: &PendingRow, result: Result<Solution, Fault>) {
        let mut lines = self.sheet.lines_from(row.index);
        self.sheet.conclude(&row.block, &row.question, result.as_ref(), &mut lines);
        self.sheet.reorder.write(lines);
    }

    fn request(&self, query: &Query) -> Result<SolveBatchRequest, String> {
        let SolveRequest { start, goal, options } =
            query.write_request(self.info.max_time_limit.and_then(read_duration));
        let request = SolveBatchRequest { start, goal, options, id: String::new() };
        // The server would end the whole stream, and again each time that the board was sent.
        match usize::try_from(self.info.max_message_size) {
            Ok(most @ 1..) if request.encoded_len() > most => Err(format!(
                "the board is too large for the server, whose --max-message-size is {most} bytes"
            )),
            _ => Ok(request),
        }
    }
}
