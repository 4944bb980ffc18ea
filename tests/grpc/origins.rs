//! `--allow-origin` and `--allow-host`. The playground's tests have a real browser.

use http::{Method, Version};
use tonic::body::Body;

use crate::client::{Client, connection, pb};
use crate::common::Server;
use crate::plain_http::{Call, EASY, framed};

#[tokio::test]
async fn only_a_named_origin_may_send_credentials() {
    let (named, other) = ("https://game.test", "https://other.test");
    let server = Server::start(&["--allow-origin", "*", "--allow-origin", named]);
    for (origin, credentials) in [(named, "true"), (other, "")] {
        let call = |request| Call::json(&server, "Solve", request).header("origin", origin);
        let preflight =
            call("").method(Method::OPTIONS).header("access-control-request-headers", "connect-timeout-ms");
        let replies = [preflight.send().await, call(EASY).send().await, call("{").send().await];
        assert_eq!(replies.each_ref().map(|reply| reply.status), [204, 200, 400]);
        assert_eq!(replies[0].header("access-control-allow-headers"), "connect-timeout-ms");
        for reply in replies {
            assert_eq!(reply.header("access-control-allow-origin"), origin);
            assert_eq!(reply.header("access-control-allow-credentials"), credentials);
        }
    }

    let server = Server::start(&["--allow-origin", named]);
    let reply = Call::json(&server, "Solve", EASY).header("origin", other).send().await;
    reply.error(403, "permission_denied", "--allow-origin");
    assert_eq!(reply.header("access-control-allow-origin"), "");
}

#[tokio::test]
async fn a_page_that_rebinds_its_name_is_refused_once_hosts_are_named() {
    let (open, guarded) = (Server::start(&[]), Server::start(&["--allow-host", "Solver.test,second.test."]));
    let from_page = |server, host: &str| {
        let call = Call::json(server, "Solve", EASY).header("host", host);
        call.header("origin", &format!("http://{host}")).header("sec-fetch-site", "same-origin")
    };
    from_page(&open, "rebound.test:50051").send().await.json(200);
    for host in
        ["solver.test", "SOLVER.test.:443", "second.test", "localhost:1", "192.0.2.7:50051", "[::1]:50051"]
    {
        from_page(&guarded, host).send().await.json(200);
    }
    for host in
        ["rebound.test:50051", "a.solver.test", "localhost.rebound.test", "127.0.0.1.rebound.test", "a b"]
    {
        from_page(&guarded, host).send().await.error(403, "permission_denied", "--allow-host");
    }

    let call = |rpc, content_type| {
        Call::new(&guarded, rpc, content_type, framed(0, ""))
            .over(Version::HTTP_11)
            .header("host", "rebound.test")
    };
    let page = call("/", "").method(Method::GET).body(Body::empty());
    for call in [call("GetServerInfo", "application/grpc-web"), call("Solve", "application/json"), page] {
        assert_eq!(call.send().await.status, 403);
    }
}

#[tokio::test]
async fn native_grpc_may_use_any_host_name_unless_a_page_sends_it() {
    let server = Server::start(&["--allow-host", "solver.test"]);
    // The socket goes to the server, whatever the name in the request.
    let address = server.url().parse::<http::Uri>().unwrap();
    let channel =
        tonic::transport::Endpoint::from(address.clone()).origin("http://rebound.test".parse().unwrap());
    let mut client = pb::solver_service_client::SolverServiceClient::new(channel.connect().await.unwrap());
    client.get_server_info(pb::GetServerInfoRequest {}).await.unwrap();

    let from_page = || {
        let mut request = tonic::Request::new(pb::GetServerInfoRequest {});
        request.metadata_mut().insert("origin", "https://rebound.test".parse().unwrap());
        request
    };
    client.get_server_info(from_page()).await.unwrap_err();
    Client::with_origin(connection(), address).get_server_info(from_page()).await.unwrap();
}

#[test]
fn a_host_that_could_never_match_stops_the_start() {
    for host in ["https://solver.test", "solver.test:50051", "*.solver.test", ".solver.test"] {
        let mut server = Server::spawn(&["--allow-host", host]);
        assert_eq!(server.exit_status().code(), Some(2));
        assert!(server.log().contains("a host name alone"), "{}", server.log());
    }
}
