//! Boards as others number and file them: `--blank`, advice, several files, and `--stats`.

use crate::common::Server;
use crate::run::{Scratch, run, run_with};

const FROM_ZERO: &str = "[0,1,2,3,8,4,6,7,5]";

#[test]
fn every_command_takes_the_blanks_number() {
    let (server, scratch) = (Server::start(&[]), Scratch::holding(FROM_ZERO));
    for place in [["--threads", "1"], ["--server", &server.address]] {
        for (args, beginning) in [
            (&["solve", FROM_ZERO, "--path"][..], "2\n1234.5786\n"),
            (&["solve", FROM_ZERO, "012348675"], "1\n"),
            (&["solve", "--from-moves", "L", "--goal", FROM_ZERO, "--path"], "1\n123.45786\n"),
            (&["hint", FROM_ZERO], "R 5\n"),
            (&["verify", FROM_ZERO, "--moves", "5 6"], "solved\n"),
            (&["solutions", FROM_ZERO], "1\nRD\n"),
            (&["scramble", "--goal", FROM_ZERO, "--distance", "0"], "1234.5786\n"),
        ] {
            let ran = run(&[args, &["--blank", "8"], &place].concat());
            assert!(ran.exits(0).starts_with(beginning), "{ran:#?}");
        }
        for file in [FROM_ZERO, "start\n012384675", r#"{"start":{"tiles":[0,1,2,3,-1,4,6,7,5],"blank":-1}}"#]
        {
            let ran = run_with(&[&["batch", "--blank", "8"][..], &place].concat(), file);
            assert_eq!(ran.columns(&["moves"]), ["RD"]);
        }
    }
    let folder = format!("{}/proof", scratch.folder());
    assert_eq!(run(&["prove", FROM_ZERO, "--blank", "8", "--dir", &folder]).exits(0), "2\n");
    assert_eq!(run(&["solve", "0 1/-1 2", "--blank", "-1"]).exits(0), "1\n");
}

#[test]
fn advice_comes_once_beside_the_answer_and_works() {
    let server = Server::start(&[]);
    for (board, advice) in [(FROM_ZERO, ["--blank", "8"]), ("142305678", ["--goal", "blank-first"])] {
        for command in [&["solve"][..], &["hint"], &["solutions"], &["verify", "--moves", "U"]] {
            for place in [["--threads", "1"], ["--server", &server.address]] {
                let ran = run(&[command, &[board], &place].concat());
                assert_eq!(ran.stderr.matches(&advice.join(" ")).count(), 1, "{ran:#?}");
            }
        }
        let ran = run(&[&["solve", board][..], &advice].concat());
        assert_eq!((ran.exits(0), &*ran.stderr), ("2\n", ""));
    }
    let snail =
        "1 2 3 4 5 6/20 21 22 23 24 7/19 32 33 34 25 8/18 31 0 35 26 9/17 30 29 28 27 10/16 15 14 13 12 11";
    assert!(!run(&["solve", snail]).says("--goal snail").stderr.contains("blank-first"));
}

#[test]
fn a_numbered_list_for_another_goal_gets_one_warning() {
    let boards =
        run(&["scramble", "--seed", "1", "--size", "4x4", "--goal", "blank-first", "--count", "120"]);
    let lines = (1..).zip(boards.exits(0).lines());
    let file: String =
        lines.map(|(index, board)| format!("{index:3}  {}\n", board.replace('/', " "))).collect();
    let ran = run_with(&["batch"], &file);
    ran.says("100 of the first 100 boards are unsolvable").says("--goal blank-first").exits(0);
    assert_eq!(ran.stderr.lines().count(), 1);
    assert_eq!(ran.columns(&["id", "move_count"]), Vec::from_iter((1..=120).map(|id| format!("{id} -1"))));

    let ran = run_with(&["batch", "--goal", "blank-first", "--time-limit", "0"], &file);
    assert!(!ran.exits(0).contains("unsolvable") && ran.stderr.is_empty(), "{ran:#?}");
}

#[test]
fn several_files_are_one_batch() {
    let texts = [
        "3\n1 2 3\n4 5 6\n7 0 8\n",
        "id,start\na,1203\n,1220\n",
        "Puzzle 7\n123.46758",
        "Goal: snail\nStart: 283104765",
        "1203\n1230\n",
        "PK\x03\x04",
    ];
    let files = texts.map(Scratch::holding);
    let paths = files.each_ref().map(Scratch::path);
    let ran = run(&[&["batch"][..], &paths].concat());
    let [grid, table, titled, pair, two, workbook] = paths;
    let expected = [
        &format!("{grid} 1"),
        "a 1",
        "2 ",
        &format!("{titled} 3"),
        &format!("{pair} 4"),
        "5 1",
        "6 0",
        &format!("{workbook} "),
    ];
    assert_eq!(ran.columns(&["id", "move_count"]), expected);
    ran.says(&format!("error: line 3 of {table}: the start has 2 twice"))
        .says(&format!("error: {workbook}: this is a workbook"))
        .says(&format!("the two boards of {two} are read as two starts; put `Goal:` before"))
        .exits(2);

    let earlier = Scratch::holding(&ran.stdout);
    let rest = run(&[&["batch", "--skip-done", earlier.path()][..], &paths].concat());
    assert_eq!(rest.columns(&["id"]), ["2", workbook]);
    assert_eq!(run(&["batch", grid]).columns(&["id"]), [grid]);
    assert_eq!(run_with(&["batch"], "1203\nGoal: 0213\n").columns(&["id", "moves"]), ["0 U"]);
}

#[test]
fn stats_add_four_columns_that_a_server_fills_alike() {
    let (server, file) = (Server::start(&[]), "123.46758\n12345677.\n");
    let solved = run(&["solve", "123.46758", "--heuristic", "manhattan", "--json"]).json();
    let stats = ["algorithm", "heuristic", "nodesGenerated", "peakNodes"]
        .map(|key| solved["stats"][key].as_str().unwrap());
    for place in [["--threads", "1"], ["--server", &server.address]] {
        let ran = run_with(&[&["batch", "--stats", "--heuristic", "manhattan"][..], &place].concat(), file);
        assert!(
            ran.exits(2).lines().next().unwrap().ends_with("\terror\talgorithm\theuristic\tgenerated\tpeak")
        );
        assert_eq!(ran.columns(&["algorithm", "heuristic", "generated", "peak"]), [&stats.join(" "), "   "]);
    }
    assert_eq!(run_with(&["batch", "--stats"], "21345678.").columns(&["generated", "peak"]), [" "]);
}

#[test]
fn what_is_ignored_gets_a_warning() {
    for file in ["start,blank\n012384675,8", r#"{"start":"012384675","blank":8}"#] {
        run_with(&["batch"], file).says("`blank` is ignored; give --blank").exits(0);
        assert_eq!(run_with(&["batch", "--blank", "8"], file).stderr, "");
    }
    let files = ["1203", "# to come\n"].map(Scratch::holding);
    run(&["batch", files[0].path(), files[1].path()])
        .says(&format!("{} has no boards", files[1].path()))
        .exits(0);
    run_with(&["batch"], "123456708  12 45").says("are ignored, 2 on each line").exits(0);
}

#[test]
fn an_attempt_with_no_id_is_known_by_its_author() {
    for file in ["Student,Start,Moves\nada,1203,R", r#"{"name":"ada","start":"1203","moves":"R"}"#] {
        assert_eq!(run_with(&["grade"], file).columns(&["id", "verdict"]), ["ada solved"]);
    }
}

#[test]
fn an_attempt_that_fails_with_the_files_own_tile_numbers_is_told_why() {
    const HINT: &str = "moves still number the tiles from 1";
    for (moves, is_told) in [("4 5", true), ("5 6", false), ("RR", false)] {
        let verified = run(&["verify", FROM_ZERO, "--blank", "8", "--moves", moves]);
        let graded = run_with(&["grade", "--blank", "8"], format!("start,moves\n012384675,{moves}"));
        assert_eq!([verified, graded].map(|ran| ran.stderr.contains(HINT)), [is_told; 2], "{moves}");
    }
    assert!(!run_with(&["grade"], "start,moves\n1234.5786,4 5").stderr.contains(HINT));
}

#[test]
fn an_option_that_cannot_serve_the_puzzle_is_named_by_its_flag() {
    run(&["solve", "1120", "1210", "--heuristic", "linear-conflict"])
        .fails(2, "--heuristic: linear conflict");
    run(&["solve", "1120", "1210", "--move-format", "tiles"]).fails(2, "--move-format: the board has twins");
    run_with(&["batch", "--heuristic", "linear-conflict"], "start,goal\n1120,1210")
        .says("line 2: --heuristic: linear conflict")
        .exits(2);
    run(&["solutions", "1203", "--weight", "2"]).fails(2, "--weight: a weight above 1");
    run(&["scramble", "--goal", "1120", "--moves", "--move-format", "tiles"]).fails(2, "--move-format: ");
    run(&["solve", "1203", "--known", "U"]).fails(2, "--known: these moves do not solve");
}
