//! The one place where an error becomes a gRPC status.

use std::sync::LazyLock;
use std::time::Duration;

use heck::ToShoutySnakeCase;
use tonic::{Code, Status};
use tonic_types::{ErrorDetails, StatusExt};

use crate::request::FieldError;
use crate::service::Refusal;

const RETRY_AFTER: Duration = Duration::from_secs(1);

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
                Self::with_error_details(Code::ResourceExhausted, message, details)
            }
            Refusal::MessageTooLarge { .. }
            | Refusal::ReaderStalled(_)
            | Refusal::SenderStalled(_)
            | Refusal::BatchIdle(_) => Self::resource_exhausted(message),
            Refusal::PastDeadline => Self::deadline_exceeded(message),
            Refusal::BadToken => Self::unauthenticated(message),
            Refusal::Stopping => Self::unavailable(message),
            Refusal::Panicked => Self::internal(message),
        }
    }
}

/// The code's name in the gRPC specification.
pub(super) fn code_name(code: Code) -> &'static str {
    static NAMES: LazyLock<[String; Code::Unauthenticated as usize + 1]> = LazyLock::new(|| {
        std::array::from_fn(|number| format!("{:?}", Code::from(number as i32)).to_shouty_snake_case())
    });
    &NAMES[code as usize]
}
