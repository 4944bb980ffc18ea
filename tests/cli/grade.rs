//! `tilepath grade`

use crate::common::Server;
use crate::run::{HARD_5X5, Ran, boards, run_with};

const FIGURES: [&str; 6] = ["id", "verdict", "move_count", "best", "excess_moves", "illegal_move"];
const FOUR_BY_FOUR: &str = "1 2 3 4/5 6 7 8/9 10 0 11/13 14 15 12";

/// Grades `file` here and through a server, which must agree.
#[track_caller]
fn grade(file: &str, flags: &[&str]) -> Ran {
    let server = Server::start(&[]);
    let [here, there] = [["--threads", "3"], ["--server", &server.address]]
        .map(|place| run_with(&[&["grade"], flags, &place].concat(), file));
    assert_eq!(here, there);
    here
}

#[test]
fn a_wrong_or_unreadable_attempt_is_a_result() {
    let file = "id,start,Moves\nbest,123.46758,RDR\nlong,123.46758,\"r, l, r, d, r\"\ntiles,123.46758,4 5 8\n\
                short,123.46758,R\nnone,123.46758,\nedge,123.46758,RDD\nturned,123.46758,LUL\n\
                prose,123.46758,no idea\nformula,123.46758,#NAME?\nswapped,21345678.,U\n";
    let ran = grade(file, &[]);
    ran.says("2 of 10 attempts could not be read").says("1 of 10 attempts fail, but solve").exits(0);
    assert!(ran.stdout.starts_with("id\tverdict\tmove_count\tbest\texcess_moves\tillegal_move\terror\n"));
    let expected = [
        "best solved 3 3 0 ",
        "long solved 5 3 2 ",
        "tiles solved 3 3 0 ",
        "short not-solved 1 3  ",
        "none not-solved 0 3  ",
        "edge illegal-move 3 3  3",
        "turned illegal-move 3 3  1",
        "prose error  3  ",
        "formula error  3  ",
        "swapped not-solved 1 -1  ",
    ];
    assert_eq!(ran.columns(&FIGURES), expected);
    let errors = ran.columns(&["error"]);
    assert!(errors[7].starts_with("move 1 is \"no\""), "{errors:?}");
    assert_eq!(errors.iter().filter(|error| !error.is_empty()).count(), 2);
}

#[test]
fn a_bad_board_is_a_bad_row() {
    let ran = grade("start,moves\n12345677.,R\n1203,R\n", &[]);
    ran.says("error: line 2: the start has 7 twice").exits(2);
    assert_eq!(ran.columns(&FIGURES), ["0 error    ", "1 solved 1 1 0 "]);
}

#[test]
fn a_file_without_attempts_is_refused_and_batch_points_here() {
    for file in ["id,start,answer\na,1203,R\n", "1203\n", "1 2\n0 3\n"] {
        run_with(&["grade"], file).fails(2, "`start` and `moves`");
    }
    run_with(&["grade"], "start,moves,moves\n1203,R,R\n").fails(2, "two `moves` columns");
    for file in
        ["start,moves,moves\n1203,U,U\n1203,U,U\n", &"{\"start\":\"1203\",\"moves\":\"U\"}\n".repeat(2)]
    {
        let ran = run_with(&["batch"], file);
        ran.says("`tilepath grade`").exits(0);
        assert_eq!((ran.columns(&["moves"]), ran.stderr.lines().count()), (vec!["R".into(); 2], 1));
    }
}

#[test]
fn flags_and_a_rows_own_options_hold() {
    let file = r#"{"start":[8,0,1,3,4,2,6,7,5],"moves":["left","left","up","up"]}
        {"start":[8,0,1,3,4,2,6,7,5],"moves":"LLUU","options":{"metric":"METRIC_SINGLE_TILE"}}
        {"start":[8,0,1,3,4,2,6,7,5]}"#;
    let ran = grade(file, &["--blank", "8", "--convention", "tile", "--metric", "multi"]);
    assert_eq!(ran.columns(&FIGURES), ["0 solved 2 2 0 ", "1 solved 4 4 0 ", "2 error  2  "]);
}

#[test]
fn a_students_text_stays_one_cell_of_text() {
    let rows = [("=1+1", "=HYPERLINK(\"x\")"), ("a\tb", "R\tD\nR"), ("@c", "\u{1b}[2J\t\"")];
    let file = rows
        .map(|(id, moves)| serde_json::json!({"id": id, "start": "123.46758", "moves": moves}).to_string());
    let ran = grade(&file.join("\n"), &[]);
    assert_eq!(ran.columns(&["id", "verdict"]), ["'=1+1 error", r"a\tb solved", "'@c error"]);
    let cells = ran.exits(0).lines().flat_map(|line| line.split('\t'));
    assert!(
        cells.into_iter().all(|cell| !cell.starts_with(['=', '@', '"']) && !cell.contains(char::is_control))
    );
}

#[test]
fn each_of_many_attempts_gets_its_own_line_in_order() {
    let (puzzles, mut file, mut expected) = (boards("4x3", 3), "start,moves\n".to_owned(), Vec::new());
    let best = run_with(&["batch"], &puzzles).columns(&["moves"]);
    for index in 0..1500 {
        let (start, moves) = (puzzles.lines().nth(index % 3).unwrap(), &best[index % 3]);
        let (own, detour) = (moves.len(), index % 5);
        let last = moves.chars().last().unwrap();
        let back_and_forth = format!("{}{last}", if last == 'R' { 'L' } else { 'U' }).repeat(detour);
        file += &format!("{start},{moves}{back_and_forth}\n");
        expected.push(format!("{index} solved {} {own} {} ", own + 2 * detour, 2 * detour));
    }
    assert_eq!(grade(&file, &[]).columns(&FIGURES), expected);
}

#[test]
fn attempts_at_one_puzzle_share_one_search() {
    // A search each would take over half an hour.
    let file = format!("start,moves\n{}{FOUR_BY_FOUR},RD\n", format!("{HARD_5X5},R\n").repeat(20_000));
    let ran = run_with(&["grade", "--optimal", "--time-limit", "100ms"], file);
    ran.says("20000 of 20001 boards reached a limit").exits(3);
    assert_eq!(ran.columns(&FIGURES)[19_999..], ["19999 not-solved 1   ", "20000 solved 2 2 0 "]);
}

#[test]
fn a_best_that_is_not_proven_is_pointed_out() {
    let ran = run_with(&["grade", "--time-limit", "0"], format!("start,moves\n{HARD_5X5},R\n"));
    ran.says("1 of 1 attempts have a `best` that is not proven").exits(0);
}
