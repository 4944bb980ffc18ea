//! The one place where an error becomes a gRPC status.

use std::sync::LazyLock;
use std::time::Duration;

use heck::ToShoutySnakeCase;
use tonic::metadata::MetadataValue;
use tonic::{Code, Status};
use tonic_types::{ErrorDetails, StatusExt};

use crate::request::FieldError;
use crate::service::Refusal;

const RETRY_AFTER: Duration = Duration::from_secs(1);

/// The retries that are built into gRPC's clients read this, and not `RetryInfo`. A negative delay forbids them.
const PUSHBACK: &str = "grpc-retry-pushback-ms";

impl From<FieldError> for Status {
    fn from(error: FieldError) -> Self {
        let message = error.to_string();
        let details = ErrorDetails::with_bad_request_violation(error.field, error.description);
        Self::with_error_details(Code::InvalidArgument, message, details)
    }
}

impl From<Refusal> for Status {
    fn from(refusal: Refusal) -> Self {
        let message = refusal.to_string();
        match refusal {
            Refusal::QueueFull(_)
            | Refusal::NoThread
            | Refusal::NoMemory
            | Refusal::TooManyStreams(_)
            | Refusal::TooManyConnections(_) => {
                let details = ErrorDetails::with_retry_info(Some(RETRY_AFTER));
                let status = Self::with_error_details(Code::ResourceExhausted, message, details);
                with_pushback(status, RETRY_AFTER.as_millis() as i64)
            }
            Refusal::MessageTooLarge { .. }
            | Refusal::UnpackedTooLarge(_)
            | Refusal::ReaderStalled(_)
            | Refusal::SenderStalled(_)
            | Refusal::BatchIdle(_) => with_pushback(Self::resource_exhausted(message), -1),
            Refusal::PastDeadline => Self::deadline_exceeded(message),
            Refusal::BadToken => Self::unauthenticated(message),
            Refusal::Stopping => Self::unavailable(message),
            Refusal::Panicked => Self::internal(message),
        }
    }
}

fn with_pushback(mut status: Status, milliseconds: i64) -> Status {
    status.metadata_mut().insert(PUSHBACK, MetadataValue::from(milliseconds));
    status
}

/// The code's name in the gRPC specification.
pub(super) fn code_name(code: Code) -> &'static str {
    static NAMES: LazyLock<[String; Code::Unauthenticated as usize + 1]> = LazyLock::new(|| {
        std::array::from_fn(|number| format!("{:?}", Code::from(number as i32)).to_shouty_snake_case())
    });
    &NAMES[code as usize]
}
