//! The one place where an error becomes a gRPC status.

use std::time::Duration;

use tonic::{Code, Status};
use tonic_types::{ErrorDetails, StatusExt};

use super::convert::FieldError;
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
    match code {
        Code::Ok => "OK",
        Code::Cancelled => "CANCELLED",
        Code::Unknown => "UNKNOWN",
        Code::InvalidArgument => "INVALID_ARGUMENT",
        Code::DeadlineExceeded => "DEADLINE_EXCEEDED",
        Code::NotFound => "NOT_FOUND",
        Code::AlreadyExists => "ALREADY_EXISTS",
        Code::PermissionDenied => "PERMISSION_DENIED",
        Code::ResourceExhausted => "RESOURCE_EXHAUSTED",
        Code::FailedPrecondition => "FAILED_PRECONDITION",
        Code::Aborted => "ABORTED",
        Code::OutOfRange => "OUT_OF_RANGE",
        Code::Unimplemented => "UNIMPLEMENTED",
        Code::Internal => "INTERNAL",
        Code::Unavailable => "UNAVAILABLE",
        Code::DataLoss => "DATA_LOSS",
        Code::Unauthenticated => "UNAUTHENTICATED",
    }
}
