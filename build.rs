//! Generates the gRPC stubs from `proto/`. It needs no `protoc`.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=proto");
    // `include_dir!` does not see a new file by itself.
    println!("cargo::rerun-if-changed=playground/page");
    #[cfg(feature = "service")]
    stubs::generate()?;
    Ok(())
}

#[cfg(feature = "service")]
mod stubs {
    use std::error::Error;
    use std::path::PathBuf;

    use heck::ToSnakeCase;
    use protox::prost_reflect::ServiceDescriptor;
    use tonic_build::manual;

    pub fn generate() -> Result<(), Box<dyn Error>> {
        let mut compiler = protox::Compiler::new(["proto"])?;
        // Source info holds the comments, which reflection then shows.
        compiler.include_source_info(true).include_imports(true).open_file("tilepath/v1/solver.proto")?;
        let descriptors = compiler.encode_file_descriptor_set();
        // The client that any user would generate, for the tests and examples to `include_proto!`.
        tonic_prost_build::configure().build_server(false).compile_fds(compiler.file_descriptor_set())?;

        // The crate's own messages also have proto JSON.
        let own = PathBuf::from(std::env::var("OUT_DIR")?).join("own");
        std::fs::create_dir_all(&own)?;
        std::fs::write(own.join("descriptors.bin"), &descriptors)?;
        tonic_prost_build::configure()
            .out_dir(&own)
            .build_server(false)
            .compile_well_known_types(true)
            .extern_path(".google.protobuf", "::pbjson_types")
            .compile_fds(compiler.file_descriptor_set())?;
        pbjson_build::Builder::new()
            .out_dir(&own)
            .register_descriptors(&descriptors)?
            .extern_path(".google.protobuf", "::pbjson_types")
            .build(&[".tilepath"])?;

        let servers: Vec<_> = compiler.descriptor_pool().services().map(|service| server(&service)).collect();
        manual::Builder::new().out_dir(&own).build_client(false).compile(&servers);
        Ok(())
    }

    /// The server's stub. It is made apart from the client's, because it has a codec of its own.
    fn server(service: &ServiceDescriptor) -> manual::Service {
        let mut stub = manual::Service::builder().package(service.package_name()).name(service.name());
        for rpc in service.methods() {
            let output = match rpc.name() {
                "SolvePath" => "crate::grpc::codec::Encoded".into(),
                _ => format!("super::{}", rpc.output().name()),
            };
            let mut method = manual::Method::builder()
                .name(rpc.name().to_snake_case())
                .route_name(rpc.name())
                .input_type(format!("super::{}", rpc.input().name()))
                .output_type(output)
                .codec_path("crate::grpc::codec::ServerCodec");
            if rpc.is_client_streaming() {
                method = method.client_streaming();
            }
            if rpc.is_server_streaming() {
                method = method.server_streaming();
            }
            stub = stub.method(method.build());
        }
        stub.build()
    }
}
