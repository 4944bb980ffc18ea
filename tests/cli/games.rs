//! `hint`, `verify`, `solutions` and `scramble`.

use crate::run::{HARD_5X5, Scratch, command, finish, run, run_with, solves};

#[test]
fn a_hint_is_every_best_move_with_its_tile() {
    assert_eq!(run(&["hint", "123.46758"]).exits(0), "R 4\n");
    assert_eq!(run(&["hint", "123.46758", "--convention", "tile"]).exits(0), "L 4\n");
    assert_eq!(run(&["hint", "0 3/2 1"]).exits(0), "D 2\nR 3\n");
    assert_eq!(run(&["hint", "12345678."]).says("already").exits(0), "");
    assert_eq!(run(&["hint", "12345687."]).exits(0), "-1\n");
    assert_eq!(run(&["hint", "123.46758", "--json"]).json()["bestMoves"][0]["direction"], "DIRECTION_RIGHT");
    assert_eq!(run(&["hint", HARD_5X5, "--time-limit", "0"]).says("not proven").exits(0).lines().count(), 1);
}

#[test]
fn a_verdict_is_the_first_line_and_the_status() {
    let verify = |flags: &[&str]| run(&[&["verify", "123.46758", "--moves"], flags].concat());
    assert_eq!(verify(&["4 5 8"]).exits(0), "solved\nmove_count 3\n");
    assert_eq!(verify(&["RLRDR", "--compare"]).exits(0), "solved\nmove_count 5\nbest 3\nexcess_moves 2\n");
    assert_eq!(verify(&["right"]).exits(4), "not-solved\nmove_count 1\nend 1234.6758\n");
    assert_eq!(verify(&["RDD"]).exits(4), "illegal-move\nmove_count 3\nillegal_move 3\nend 1234567.8\n");
    verify(&["LUL"]).says("convention").exits(4);
    verify(&["LUL", "--convention", "tile"]).exits(0);
    verify(&["->v->"]).exits(0);
    let unsolvable = run(&["verify", "12345687.", "--moves", "LR", "--compare"]);
    assert_eq!(unsolvable.stderr.matches("No sequence").count(), 1);
    verify(&["RQ"]).fails(2, "not a move");
    assert_eq!(verify(&["RDD", "--json"]).json()["illegalMove"], 3);
}

#[test]
fn a_long_attempt_comes_from_a_file() {
    let attempt = "RL".repeat(200_000) + "RDR\n";
    let file = Scratch::holding(&attempt);
    let expected = "solved\nmove_count 400003\n";
    assert_eq!(run_with(&["verify", "--moves-file", file.path()], "123.46758").exits(0), expected);
    assert_eq!(run_with(&["verify", "123.46758", "--moves-file", "-"], &attempt).exits(0), expected);
    run(&["verify", "--moves-file", "-"]).fails(2, "both");
}

#[test]
fn a_wrong_attempt_fails_even_if_nobody_reads_the_verdict() {
    let mut child = command(&["verify", "--moves", "R"]).spawn().unwrap();
    drop(child.stdout.take());
    std::io::Write::write_all(&mut child.stdin.take().unwrap(), b"123.46758").unwrap();
    finish(child).exits(4);
}

#[test]
fn solutions_are_counted_and_then_listed() {
    assert_eq!(run(&["solutions", "564178X23", "7568X4123"]).exits(0), "1\nURRULLDR\n");
    assert_eq!(run(&["solutions", "134802765"]).says("snail").exits(0), "0\n");
    assert_eq!(run(&["solutions", HARD_5X5, "--time-limit", "10ms"]).says("limit").exits(3), "?\n");
    run(&["solutions", "867254301", "--limit", "10001"]).fails(2, "limit");

    let ran = run(&["solutions", "867254301", "--limit", "3"]);
    let lines: Vec<_> = ran.says("3 of 40").exits(0).lines().collect();
    assert_eq!((lines[0], lines.len()), ("40", 4));
    assert!(
        lines[1..].is_sorted()
            && lines[1..].iter().all(|moves| moves.len() == 31 && solves("867254301", moves))
    );
}

#[test]
fn scrambles_have_their_size_goal_and_distance() {
    let ran = run(&[
        "scramble",
        "--width",
        "4",
        "--height",
        "2",
        "--goal",
        "snail",
        "--distance",
        "17",
        "--count",
        "5",
    ]);
    assert!(ran.exits(0).lines().all(|board| board.matches('/').count() == 1));
    assert_eq!(run_with(&["batch", "--goal", "snail"], &ran.stdout).columns(&["move_count"]), ["17"; 5]);
    assert_eq!(run(&["scramble", "--goal", "3 0/1 2", "--distance", "0"]).exits(0), "3 0/1 2\n");
    run(&["scramble", "--distance", "32"]).fails(2, "distance");
    run(&["scramble", "--size", "3x3", "--goal", "1 2/3 0"])
        .fails(2, "--goal: the board is 2x2, but the size given is 3x3");
    run(&["scramble", "--count", "10001"]).fails(2, "count");
    run(&["scramble", "--size", "6x6", "--distance", "200", "--time-limit", "10ms"]).says("0 of 1").exits(3);
}

#[test]
fn the_seed_that_json_shows_gives_the_same_board() {
    let first = run(&["scramble", "--size", "5x5", "--json"]).json();
    let again = run(&["scramble", "--size", "5x5", "--seed", first["seed"].as_str().unwrap()]);
    assert_eq!(again.exits(0).trim(), first["boards"][0]["text"]);
}
