use std::time::Duration;

use humantime::format_duration;

/// Why the server did not answer a valid call. A message names the flag that sets the limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Refusal {
    #[error("every thread is busy and the queue is full (--max-queue is {0}); try again shortly")]
    QueueFull(usize),
    #[error("no thread came free within the call's time limit (--threads); try again shortly")]
    NoThread,
    #[error(
        "the server has no memory left for another large message or stream (--max-memory); try again shortly"
    )]
    NoMemory,
    #[error("the request has at least {size} bytes, and the most is {limit} (--max-message-size); send less")]
    MessageTooLarge { size: usize, limit: usize },
    #[error("the request unpacks to more than the most, which is {0} bytes (--max-message-size); send less")]
    UnpackedTooLarge(usize),
    #[error("this connection has {0} calls open already (--max-streams); let some finish first")]
    TooManyStreams(u32),
    #[error("the server has {0} connections open already (--max-connections); try again shortly")]
    TooManyConnections(u32),
    #[error("the reply was left unread for {} (--stall-timeout); keep reading it", format_duration(*.0))]
    ReaderStalled(Duration),
    #[error("the request was left unfinished for {} (--stall-timeout); send all of it", format_duration(*.0))]
    SenderStalled(Duration),
    #[error("the batch had nothing to solve for {} (--idle-timeout); open another", format_duration(*.0))]
    BatchIdle(Duration),
    #[error("no reply could be finished before the call's deadline")]
    PastDeadline,
    #[error("this server needs a valid token; send `authorization: Bearer TOKEN`")]
    BadToken,
    #[error("the server is stopping; send the call to another replica, or again later")]
    Stopping,
    #[error("the server failed on this call, which is a bug; its log has the cause")]
    Panicked,
}
