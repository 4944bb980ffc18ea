//! `Board.blank`, a goal in the start's text, and advice about how a board was read.

use crate::client::{between, connect, pb, read_all, solving};
use crate::common::Server;
use crate::games::{faulty_field, hinting, listing, scrambling};

fn from_zero(blank: Option<i32>) -> pb::Board {
    pb::Board { tiles: vec![0, 1, 2, 3, 8, 4, 6, 7, 5], blank, ..Default::default() }
}

#[tokio::test]
async fn every_rpc_reads_the_blanks_number_and_replies_with_the_usual_ones() {
    let server = Server::start(&[]);
    let (mut client, request) = (connect(&server), || solving(from_zero(Some(8))));
    let answer = client.solve(request()).await.unwrap().into_inner();
    let start = answer.start.unwrap();
    assert_eq!(
        (&*answer.moves, &*answer.explanation, &*start.text, start.blank),
        ("RD", "", "1234.5786", None)
    );

    assert_eq!(client.hint(hinting(request())).await.unwrap().into_inner().best_moves[0].tile, 5);
    assert_eq!(client.list_solutions(listing(request(), 0)).await.unwrap().into_inner().solutions, ["RD"]);
    let attempt = pb::VerifyRequest { start: request().start, moves: "RD".into(), ..Default::default() };
    assert_eq!(client.verify(attempt).await.unwrap().into_inner().verdict(), pb::Verdict::Solved);
    let items = client.solve_batch(tokio_stream::once(request().item(0))).await.unwrap().into_inner();
    let item = read_all(items).await.unwrap().remove(0).answer;
    assert!(matches!(item, Some(pb::solve_batch_response::Answer::Result(answer)) if answer.moves == "RD"));
    let scramble = pb::ScrambleRequest { goal: request().start, distance: Some(0), ..scrambling(3, 3, "") };
    assert_eq!(client.scramble(scramble).await.unwrap().into_inner().boards[0].text, "1234.5786");

    assert_eq!(faulty_field(&client.solve(solving(from_zero(Some(9)))).await.unwrap_err()), "start.tiles");
}

#[tokio::test]
async fn the_explanation_names_a_reading_that_is_far_nearer() {
    let server = Server::start(&[]);
    let mut client = connect(&server);
    let answer = client.solve(solving(from_zero(None))).await.unwrap().into_inner();
    assert!(answer.explanation.contains("tiles count from 0 and 8 is the blank"), "{answer:?}");
    let list = client.list_solutions(listing(between("142305678", ""), 1)).await.unwrap().into_inner();
    assert!(list.explanation.contains("far nearer to solved with the blank-first goal"), "{list:?}");
}

#[tokio::test]
async fn a_start_and_its_goal_may_come_in_one_text() {
    let server = Server::start(&[]);
    let request = between("Goal:\n1 2 3\n8 0 4\n7 6 5\n\nStart:\n2 8 3\n1 0 4\n7 6 5", "");
    let answer = connect(&server).solve(request).await.unwrap().into_inner();
    let boards = [answer.start, answer.goal].map(|board| board.unwrap().text);
    assert_eq!((answer.move_count, boards), (Some(4), ["2831.4765".into(), "1238.4765".into()]));
}
