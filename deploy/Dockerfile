# From the repository's root: docker build -f deploy/Dockerfile -t tilepath .
FROM rust:1-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo build --release --locked --bin tilepath

FROM debian:bookworm-slim
COPY --from=build /source/target/release/tilepath /usr/local/bin/
RUN install -d -o 65532 -g 65532 /var/lib/tilepath
USER 65532:65532
ENV TILEPATH_LISTEN=0.0.0.0:50051 TILEPATH_TABLE_DIR=/var/lib/tilepath
EXPOSE 50051
# With TLS, give this probe --server and --tls-ca, or probe /healthz on the metrics port.
HEALTHCHECK --start-period=5m CMD ["tilepath", "health"]
ENTRYPOINT ["tilepath"]
CMD ["serve"]
