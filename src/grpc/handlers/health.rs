//! The standard health service.

use futures_util::{StreamExt, stream};
use tonic::{Code, Request, Response};
use tonic_health::pb::health_check_response::ServingStatus;
use tonic_health::pb::health_server::Health;
use tonic_health::pb::{HealthCheckRequest, HealthCheckResponse};
use tonic_health::server::{HealthReporter, HealthService};

use super::{Messages, Reply};

/// tonic's service, but for `Watch` of an unknown name, which the specification keeps open.
#[derive(Debug)]
pub(in crate::grpc) struct HealthHandlers(HealthService);

impl HealthHandlers {
    pub fn new(reporter: HealthReporter) -> Self {
        Self(HealthService::from_health_reporter(reporter))
    }
}

#[tonic::async_trait]
impl Health for HealthHandlers {
    type WatchStream = Messages<HealthCheckResponse>;

    async fn check(&self, request: Request<HealthCheckRequest>) -> Reply<HealthCheckResponse> {
        self.0.check(request).await
    }

    async fn watch(&self, request: Request<HealthCheckRequest>) -> Reply<Self::WatchStream> {
        match self.0.watch(request).await {
            Err(status) if status.code() == Code::NotFound => {
                // No service is added after the start, so this never changes.
                let unknown = HealthCheckResponse { status: ServingStatus::ServiceUnknown.into() };
                Ok(Response::new(stream::iter([Ok(unknown)]).chain(stream::pending()).boxed()))
            }
            watched => Ok(watched?.map(StreamExt::boxed)),
        }
    }
}
