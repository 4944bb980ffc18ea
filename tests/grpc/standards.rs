//! The finer points of gRPC's health protocol and of W3C trace context.

use tonic::{Code, Request};
use tonic_health::pb::HealthCheckRequest;
use tonic_health::pb::health_check_response::ServingStatus;

use crate::client::{between, connect, health_client, until};
use crate::common::Server;

#[tokio::test]
async fn a_watch_of_an_unknown_service_says_so_and_stays_open() {
    let server = Server::start(&[]);
    let (mut client, unknown) = (health_client(&server), HealthCheckRequest { service: "other".into() });
    let mut watch = client.watch(unknown.clone()).await.unwrap().into_inner();
    assert_eq!(watch.message().await.unwrap().unwrap().status(), ServingStatus::ServiceUnknown);
    assert_eq!(client.check(unknown).await.unwrap_err().code(), Code::NotFound);
    server.signal("TERM");
    assert_eq!(watch.message().await.unwrap_err().code(), Code::Unavailable);
}

#[tokio::test]
async fn only_a_valid_traceparent_is_logged() {
    let server = Server::start(&["--log-format", "json", "--log-level", "debug"]);
    let (trace, parent) = ("0af7651916cd43dd8448eb211c80319c", "b7ad6b7169203331");
    let (usual, later) = (format!("00-{trace}-{parent}-00"), format!("cc-{trace}-{parent}-01"));
    let cases = [
        (vec![usual.clone()], Some(&usual)),
        (vec![later.clone()], Some(&later)),
        (vec![format!("{later}-what-the-future-adds")], Some(&later)),
        (vec![format!("{later}.more")], None),
        (vec![format!("{usual}-more")], None),
        (vec![usual.to_uppercase()], None),
        (vec![format!("ff-{trace}-{parent}-01")], None),
        (vec![format!("00-{:032}-{parent}-01", 0)], None),
        (vec![format!("00-{trace}-{:016}-01", 0)], None),
        (vec![format!("00-{parent}-{trace}-01")], None),
        (vec![usual.clone(), later.clone()], None),
    ];
    let mut client = connect(&server);
    for (index, (headers, logged)) in cases.into_iter().enumerate() {
        let mut request = Request::new(between("123.46758", ""));
        for header in &headers {
            request.metadata_mut().append("traceparent", header.parse().unwrap());
        }
        client.solve(request).await.unwrap();
        let line = || {
            let log = server.log();
            let mut lines = log.lines().filter(|line| line.contains("call finished"));
            serde_json::from_str::<serde_json::Value>(lines.nth(index)?).ok()
        };
        until("it is logged", || line().is_some()).await;
        assert_eq!(line().unwrap()["traceparent"].as_str(), logged.map(String::as_str), "{headers:?}");
    }
}
