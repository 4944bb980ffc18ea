use std::io::{BufRead, BufReader, Write};

use crate::run::{HARD_5X5, Scratch, boards, command, finish, run, run_with, solves};

#[test]
fn two_lines_in_and_one_number_out() {
    for (input, expected) in
        [("12345678.\n123.46758\n", "3\n"), ("13524678.\n46758123.", "22\n"), ("12345678.", "0\n")]
    {
        let ran = run_with(&["solve"], input);
        assert_eq!((ran.exits(0), &*ran.stderr), (expected, ""));
    }
}

#[test]
fn two_lines_are_answered_while_the_input_stays_open() {
    let mut child = command(&["solve"]).spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    stdin.write_all(b"12345678.\r\n123.46758\r\n").unwrap();
    assert_eq!(finish(child).exits(0), "3\n");
}

#[test]
fn a_puzzle_may_come_in_arguments_or_a_file() {
    let utf16: Vec<u8> = "\u{feff}283104765\r\nsnail\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let file = Scratch::holding(utf16);
    for (args, expected) in [
        (&["283104765", "snail"][..], 4),
        (&["283104765", "--goal", "snail"], 4),
        (&["283104765 1238.4765"], 4),
        (&["--file", file.path()], 4),
        (&["412503", "--size", "2x3"], 9),
        (&["1", "2", "3", "-1", "4", "6", "7", "5", "8"], 3),
        (&["-13425786"], 4),
        (&["-1 1 3/4 2 5/7 8 6"], 4),
        (&["1.3425786", "--goal", "- 1 3/4 2 5/7 8 6"], 1),
        (&["867254301", "--algorithm", "bfs"], 31),
        (&["867254301", "--optimal", "--threads", "1"], 31),
    ] {
        assert_eq!(run(&[&["solve"], args].concat()).exits(0), format!("{expected}\n"), "{args:?}");
    }
}

#[test]
fn moves_and_path_follow_the_number() {
    let path = "12345678.\n1234567.8\n1234.6758\n123.46758\n";
    let solve =
        |flags: &[&str]| run(&[&["solve", "12345678.", "123.46758"], flags].concat()).exits(0).to_owned();
    assert_eq!(solve(&["--moves"]), "3\nLUL\n");
    assert_eq!(solve(&["--path"]), format!("3\n{path}"));
    assert_eq!(solve(&["--moves", "--path", "--convention", "tile"]), format!("3\nRDR\n{path}"));
    assert_eq!(run(&["solve", "12345678.", "--moves", "--path"]).exits(0), "0\n\n12345678.\n");
}

#[test]
fn an_animation_into_a_pipe_is_plain_grids() {
    let frames = "┌─────┐\n│ 1 2 │\n│   3 │\n└─────┘\n0/1\n┌─────┐\n│ 1 2 │\n│ 3   │\n└─────┘\n1/1 R 3\n";
    assert_eq!(run(&["solve", "1 2/0 3", "--animate", "--delay", "1h"]).exits(0), format!("1\n{frames}"));
}

#[test]
fn json_is_the_whole_response() {
    let response = run(&["solve", "12345678.", "--json", "--moves"]).json();
    assert_eq!(response["outcome"], "OUTCOME_OPTIMAL");
    assert_eq!(response["moveCount"], 0);
    assert_eq!(response["goal"]["text"], "12345678.");
}

#[test]
fn unsolvable_is_an_answer_with_a_reason() {
    assert_eq!(run(&["solve", "134802765", "--moves", "--path"]).says("snail").exits(0), "-1\n");
}

#[test]
fn an_unproven_answer_says_so_on_standard_error() {
    let ran = run(&["solve", HARD_5X5, "--time-limit", "0", "--moves"]);
    let (count, moves) = ran.says("not proven shortest").exits(0).trim().split_once('\n').unwrap();
    assert!(solves(HARD_5X5, moves) && count == moves.len().to_string());
}

#[test]
fn a_reached_limit_prints_no_number() {
    assert_eq!(run(&["solve", HARD_5X5, "--optimal", "--time-limit", "0.01s"]).says("at least").exits(3), "");
}

#[test]
fn bad_input_is_one_line_and_status_2() {
    let file = Scratch::holding("12345678.");
    run(&["solve", "12345677."]).fails(2, "7 twice and no 8");
    run(&["solve"]).fails(2, "no board");
    run(&["solve", file.path()]).fails(2, "--file");
    run(&["solve", "--file", file.folder()]).fails(2, "cannot read");
    run(&["solve", "12345678.", "snail", "--goal", "standard"]).fails(2, "given twice");
    run(&["solve", "12345678.", "--tls-ca", file.path()]).fails(2, "--server");
    run_with(&["solve"], vec![b'1'; 8 << 20]).fails(2, "longer than");
    for limit in ["5", "-1s", "soon"] {
        run(&["solve", "12345678.", "--time-limit", limit]).says("such as 250ms").exits(2);
    }
}

#[test]
fn a_closed_pipe_ends_a_long_path_quietly() {
    let board = boards("20x20", 1);
    let mut child = command(&["solve", &board, "--path", "--time-limit", "0"]).spawn().unwrap();
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
    let ran = finish(child);
    ran.exits(0);
    assert!(!ran.stderr.contains("error") && !ran.stderr.contains("panic"), "{ran:?}");
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_a_failure() {
    let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
    finish(command(&["solve", "12345678."]).stdout(full).spawn().unwrap()).fails(1, "cannot write");
}

/// Starts an endless search of [`HARD_5X5`], sends `signal` once `is_under_way`, and expects a solution.
#[cfg(target_os = "linux")]
#[track_caller]
pub fn check_signal(signal: i32, flags: &[&str], status: i32, is_under_way: impl Fn() -> bool) {
    let child = command(&[&["solve", HARD_5X5, "--moves"], flags].concat()).spawn().unwrap();
    crate::run::wait_until(|| crate::run::catches(&child, signal) && is_under_way());
    crate::run::send(&child, signal);
    let ran = finish(child);
    let (count, moves) = ran.says("not proven shortest").exits(status).trim().split_once('\n').unwrap();
    assert!(solves(HARD_5X5, moves) && count == moves.len().to_string());
}

#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_prints_the_best_so_far() {
    check_signal(libc::SIGINT, &["--time-limit", "1h"], 0, || true);
    check_signal(libc::SIGINT, &["--optimal"], 3, || true);
}

#[cfg(target_os = "linux")]
#[test]
fn sigterm_prints_the_best_so_far_only_in_a_proof() {
    check_signal(libc::SIGTERM, &["--optimal"], 3, || true);
    let child = command(&["solve", HARD_5X5, "--time-limit", "1h"]).spawn().unwrap();
    crate::run::wait_until(|| crate::run::catches(&child, libc::SIGINT));
    crate::run::send(&child, libc::SIGTERM);
    assert_eq!(finish(child).exits(crate::run::KILLED), "");
}
