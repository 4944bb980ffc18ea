//! The server's methods and messages by name, for the calls that are not answered from generated code alone.

use std::sync::LazyLock;

use prost_reflect::{DescriptorPool, MessageDescriptor, MethodDescriptor};
use tonic::Status;

use super::proto::{self, solver_service_server::SERVICE_NAME};

/// Encoded `FileDescriptorSet`s of all that the server speaks. The last has the details of errors.
pub(super) const FILES: [&[u8]; 5] = [
    proto::DESCRIPTORS,
    tonic_health::pb::FILE_DESCRIPTOR_SET,
    tonic_reflection::pb::v1::FILE_DESCRIPTOR_SET,
    tonic_reflection::pb::v1alpha::FILE_DESCRIPTOR_SET,
    tonic_types::pb::FILE_DESCRIPTOR_SET,
];

static POOL: LazyLock<DescriptorPool> = LazyLock::new(|| {
    // This starts with protobuf's own types.
    let mut pool = DescriptorPool::global();
    for files in FILES {
        pool.decode_file_descriptor_set(files).expect("the descriptors that are built in are valid");
    }
    pool
});

/// The method that a call's path names, or `UNIMPLEMENTED`.
pub(super) fn method(path: &str) -> Result<MethodDescriptor, Status> {
    let methods = |service| POOL.get_service_by_name(service);
    let names = path.strip_prefix('/').and_then(|path| path.split_once('/'));
    let found =
        names.and_then(|(service, name)| methods(service)?.methods().find(|method| method.name() == name));
    found.ok_or_else(|| {
        let service = methods(SERVICE_NAME);
        let names: Vec<_> = service
            .iter()
            .flat_map(|service| service.methods())
            .map(|method| method.name().to_owned())
            .collect();
        Status::unimplemented(format!(
            "there is no such RPC; the path is /{SERVICE_NAME}/ and one of {}",
            names.join(", ")
        ))
    })
}

pub(super) fn message(full_name: &str) -> Option<MessageDescriptor> {
    POOL.get_message_by_name(full_name)
}
