use std::io::{self, Read};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

/// Gives at most `step` bytes a read, as a pipe may.
struct Trickle<'a> {
    bytes: &'a [u8],
    step: usize,
}

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.step.min(buffer.len());
        self.bytes.read(&mut buffer[..count])
    }
}

/// Each row as `line id start>goal` or `line id: fault`, or the file's fault alone.
fn read_in_steps(bytes: &[u8], step: usize) -> Vec<String> {
    let mut reader = match Reader::open(Trickle { bytes, step }, Defaults::default()) {
        Ok(reader) => reader,
        Err(error) => return vec![error.to_string()],
    };
    let mut rows = Vec::new();
    while let Some(block) = reader.next_block().unwrap() {
        assert_eq!(block.indices().start, rows.len() as u64);
        rows.extend(block.indices().map(|index| reader.format().row(&block, index)).map(
            |BatchRow { line, id, query }| match query {
                Ok(query) => format!("{line} {id} {}>{}", query.puzzle.start(), query.puzzle.goal()),
                Err(fault) => format!("{line} {id}: {fault}"),
            },
        ));
    }
    rows
}

/// Each row must begin as `expected` says, however the input arrives.
#[track_caller]
fn check(file: impl AsRef<[u8]>, expected: &[&str]) {
    let file = file.as_ref();
    let rows = read_in_steps(file, usize::MAX);
    let matches =
        rows.len() == expected.len() && rows.iter().zip(expected).all(|(row, start)| row.starts_with(start));
    assert!(matches, "read {rows:#?}, not {expected:#?}");
    assert_eq!(read_in_steps(file, 1 + file.len() / 200), rows);
}

#[test]
fn a_table_may_use_any_usual_separator_and_line_end() {
    for separator in ["\t", ",", ";", "|", ", ", " ", "   "] {
        for line_end in ["\n", "\r\n", "\r"] {
            let file = "ID~Start~GOAL\na~123.46758~snail\n\nb~012345678~12345678.";
            let file = file.replace('~', separator).replace('\n', line_end);
            check(file, &["2 a 123.46758>1238.4765", "4 b .12345678>12345678."]);
        }
    }
}

#[test]
fn titles_rules_comments_and_empty_rows_are_passed_over() {
    let file = "sep=;\nBoards to start with;;\nGoal:;123456780\n;;\nnote;id;start\n---;---;---\n\
                x;a;123.46758\n;;\n  \n# by the way; a note\nnote;id;start\n#2;b;#12345678\n";
    check(file, &["7 a 123.46758>12345678.", "12 b .12345678>12345678."]);
    check("| id | start |\n|----|----|\n| a | 1 2/0 3 |\n", &["3 a  1 2/0 3>1 2/3 0"]);
}

#[test]
fn the_last_header_above_the_first_row_counts() {
    for title in ["Week 1,Start,9:00", "Start,2026-03-01", "Start", "# start"] {
        check(format!("{title}\nid,start,goal\na,13524678.,46758123."), &["3 a 13524678.>46758123."]);
    }
    check(
        "id,start\n# start\nstart,123.46758\nstart,12345677.",
        &["3 start 123.46758>", "4 start: the start has 7"],
    );
}

#[test]
fn a_later_header_must_have_the_same_columns() {
    check(
        "start,goal\n1230,1203\ngoal,start\n1230,1203\nStart,Goal\n1203,1230\n",
        &[
            "2  1 2/3 0>1 2/0 3",
            "3 : a later header changes",
            "4 : a later header changes",
            "6  1 2/0 3>1 2/3 0",
        ],
    );
}

#[test]
fn a_bad_row_is_no_comment() {
    check(
        "id,start\n#1,123.46758\n#2,\n#3,oops\n# 4,oops\n# a note, in passing\n#note\n",
        &["2 #1 123.46758>", "3 #2: the start is empty", "4 #3: ", "5 # 4: "],
    );
    check("start\n#N/A\n", &["2 : the start has \"#N/A\""]);
    check("123.46758\n#REF!\n", &["1  123.46758>", "2 : the start has \"#REF!\""]);
}

#[test]
fn a_flat_start_takes_the_size_of_its_goal() {
    check("start,goal\n412503,1 2 3/4 5 0", &["2  4 1 2/5 0 3>"]);
    check(r#"{"start":"412503","goal":"1 2 3/4 5 0"}"#, &["1  4 1 2/5 0 3>"]);
}

#[test]
fn a_row_gives_its_own_size() {
    check(
        "start,width,height\n412503,3,2\n412503,2.0,3E+00\n412503,3,\n412503,wide,2\n412503,0,2",
        &[
            "2  4 1 2/5 0 3>",
            "3  4 1/2 5/0 3>",
            "4 : the height is empty",
            "5 : the width `wide` is not a whole number",
            "6 : 0x2 is not a board size",
        ],
    );
}

#[test]
fn a_quoted_board_may_hold_separators_and_line_breaks() {
    check(
        "id,start\r\n\"a, \"\"b\"\"\",\"1,2\n0,3\"\r\nc,1,2,0,3\r\nd,1 2/0 3,\r\n",
        &["2 a, \"b\" 1 2/0 3>", "4 c: the row has more cells than the header's 2", "5 d 1 2/0 3>"],
    );
    check("start\n1,2,0,3\n\"1,2,3,0\"\n", &["2  1 2/0 3>", "3  1 2/3 0>"]);
}

#[test]
fn a_stray_quote_costs_no_other_row() {
    check(
        "id,start\n\"a,123.46758\nb,12345678.\n\"c\",1234567.8\n\"d,123456.78\n",
        &["2 \"a 123.46758>", "3 b 12345678.>", "4 c 1234567.8>", "5 \"d 123456.78>"],
    );
}

#[test]
fn every_encoding_that_spreadsheets_save_is_read() {
    let file = "\u{feff}id\tstart\r\ncafé\t123.46758\r\n";
    let expected = ["2 café 123.46758>"];
    check(file, &expected);
    check(file.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(), &expected);
    check(file.encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<_>>(), &expected);
    check(b"id\tstart\r\ncaf\xe9\t123.46758\r\n", &expected);
}

#[test]
fn a_board_that_a_spreadsheet_spoiled_is_named_as_such() {
    let file = "start,goal\n12345678,\n123.46758,87654321\n0.12345678,\n1.23457E+15,\n123456780.0,\n\
                '012345678,\n\"=\"\"012345678\"\"\",\n";
    check(
        file,
        &[
            "2 : the start `12345678` has eight digits and no blank, as when a spreadsheet drops",
            "3 : the goal `87654321` has eight digits",
            "4 : the start `0.12345678` has two blanks",
            "5 : the start `1.23457E+15` looks like a board that a spreadsheet rewrote",
            "6 : the start `123456780.0` looks like",
            "7  .12345678>",
            "8  .12345678>",
        ],
    );
    check("id;start\na;1234567,8\n", &["2 a: the start has eight tiles and no blank"]);
    check("12345678\n", &["1 : the start `12345678` has eight digits"]);
}

#[test]
fn one_board_a_line_loses_no_bad_line() {
    check(
        "nonsense\n# a comment\n12345677.\n#12345678\n#12345677\n12345678. 123.46758\n{1,2,0,3}\n",
        &[
            "1 : ",
            "3 : the start has 7 twice",
            "4  .12345678>12345678.",
            "5 : ",
            "6  12345678.>123.46758",
            "7  1 2/0 3>",
        ],
    );
}

#[test]
fn json_lines_are_requests_or_bare_boards() {
    let file = r#"{"id":"a","start":{"text":"123.46758"},"goal":{"text":"snail"},"options":{"timeLimit":"0.30000000000000004s"}}
        {"ID":7,"start":{"tiles":[4.0,"1",2,5,0,3],"width":3.0},"goal":null,"optimal":5}
        {"start":"412503","width":2,"height":3}
        {"start":[[1,2],[0,3]],"goal":"blank-first"}
        {"id":"b","start":{"txt":"123.46758"}}
        {"id":"c"}
        // exported today
        {"start":{"tiles":[1,2,3,null]}}
        {"start":"1230","options":{"timeLimit":"250ms"}}
        {"id":"d","start":"#;
    check(
        file,
        &[
            "1 a 123.46758>1238.4765",
            "2 7 4 1 2/5 0 3>1 2 3/4 5 0",
            "3  4 1/2 5/0 3>",
            "4  1 2/0 3>0 1/2 3",
            "5 b: start: unknown field `txt`",
            "6 c: start: there is no board",
            "8 : start.tiles: null is not a whole number",
            "9 : options: a duration is written in seconds",
            "10 : this is not JSON",
        ],
    );
}

#[test]
fn a_file_with_no_readable_row_gets_one_message() {
    check("My boards\nid,board\n1,123.46758\n", &["line 2: the header has no `start` column"]);
    check("start,Start\n", &["line 1: the header has two `start` columns"]);
    check(b"PK\x03\x04\x14\x00", &["this is a workbook"]);
    check("s\0t\0a\0r\0t\0", &["this is not text"]);
    check("[\n  {\"start\": \"123.46758\"}\n]", &["this JSON is not one request a line"]);
    check("", &[]);
}

#[test]
fn an_endless_row_is_refused_and_the_next_is_read() {
    let long = "1".repeat(3 * MAX_RECORD_BYTES);
    check(format!("start\r\n{long}\r\n123.46758"), &["2 : the row is longer than", "3  123.46758>"]);
}

#[test]
fn a_row_comes_without_waiting_for_the_next() {
    struct Stalled;
    impl Read for Stalled {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::ErrorKind::WouldBlock.into())
        }
    }
    for file in ["123.46758\n", "id,start\na,\"123.46758\"\n", "{\"start\":\"123.46758\"}\r\n"] {
        let mut reader = Reader::open(file.as_bytes().chain(Stalled), Defaults::default()).unwrap();
        assert_eq!(reader.next_block().unwrap().unwrap().indices(), 0..1, "{file}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn rows_do_not_depend_on_how_the_input_arrives(
        file in r#"(id,start\n)?(start|,|"|""|\r|\n|\t| |#|\{|é|123\.46758|1 2/3 0|a){0,40}"#,
        step in 1..9usize,
    ) {
        prop_assert_eq!(read_in_steps(file.as_bytes(), step), read_in_steps(file.as_bytes(), usize::MAX));
    }
}
