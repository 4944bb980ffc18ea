use std::sync::Arc;

use tonic::Status;

use crate::grpc::call::Call;
use crate::grpc::convert::write_count;
use crate::grpc::proto;
use crate::puzzle::Shape;

pub(super) async fn get_server_info(
    call: Arc<Call>,
    _: proto::GetServerInfoRequest,
) -> Result<proto::GetServerInfoResponse, Status> {
    let (solver, limits) = (&call.service.solver, &call.service.limits);
    let tables = solver.tables_in_use().into_iter().map(|table| proto::Table {
        size: table.shape.to_string(),
        description: table.description,
        bytes: write_count(table.bytes),
    });
    Ok(proto::GetServerInfoResponse {
        version: env!("CARGO_PKG_VERSION").into(),
        max_time_limit: Some(limits.max_time_limit.into()),
        max_side: write_count(Shape::MAX_SIDE),
        threads: write_count(call.service.threads()),
        tables: tables.collect(),
        max_memory: solver.resources().memory.capacity().try_into().unwrap_or(i64::MAX),
        max_queue: limits.max_queue as i32,
        max_message_size: write_count(limits.max_message_size),
        max_streams: limits.max_streams as i32,
        max_connections: limits.max_connections as i32,
        idle_timeout: Some(limits.idle_timeout.into()),
        stall_timeout: Some(limits.stall_timeout.into()),
        batch_heartbeats: true,
    })
}
