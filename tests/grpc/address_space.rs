//! Under `ulimit -v`, which is far below the memory budget.
#![cfg(target_os = "linux")]

use std::process::Command;

use crate::boards::{assert_solves, mixed};
use crate::client::{between, connect};
use crate::common::{Server, isolate};
use crate::trials::exhaust;

/// The `tilepath` command, with 300 MB of addresses.
fn confined() -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", r#"ulimit -v 300000 && exec "$0" "$@""#, env!("CARGO_BIN_EXE_tilepath")]);
    command
}

#[tokio::test(flavor = "multi_thread")]
async fn the_server_answers_that_memory_ran_out_and_lives_on() {
    let server = Server::start_with(confined(), &["--threads", "3", "--max-time-limit", "1h"]);
    let boards = [20, 100, 6].map(|side| mixed(side, side, 1));
    for round in 0..2 {
        exhaust(&server, &boards, round, 3).await;
    }
    assert_solves(connect(&server).solve(between("867254301", "")).await.unwrap().get_ref());
}

#[test]
fn solve_says_that_memory_ran_out() {
    let tables = tempfile::tempdir().unwrap();
    for (algorithm, side) in [("astar", 20), ("bfs", 20), ("astar", 100), ("bfs", 100)] {
        let tiles: Vec<_> = mixed(side, side, 1).tiles.iter().map(i32::to_string).collect();
        let mut command = confined();
        isolate(&mut command, tables.path());
        let flags = ["--algorithm", algorithm, "--time-limit", "1h"];
        let output = command.args(["solve", &tiles.join(" ")]).args(flags).output().unwrap();
        let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert_eq!(output.status.code(), Some(3), "{algorithm} on {side}x{side}: {said}");
        assert!(said.contains("out of memory"), "{said}");
    }
}
