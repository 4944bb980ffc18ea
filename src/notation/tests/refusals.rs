//! Bad text is refused for the reason that its writer needs to hear.

use super::*;

#[track_caller]
fn check(cases: &[(&str, &str)]) {
    let cases = cases.iter().map(|&(text, cause)| (text, read(text, None), cause));
    check_all(cases, |found, cause| found.starts_with("refused") && found.contains(cause));
}

#[test]
fn wrong_tiles() {
    check(&[
        ("12345677.\n12345678.", "the start has 7 twice and no 8"),
        ("12345678.\n12345677.", "the goal has 7 twice and no 8"),
        ("1 2 3\n4 5 6\n7 7 0\n1 2 3\n4 5 6\n7 8 0", "the start has 7 twice and no 8"),
        ("1 2 3\n4 5 6\n7 7 0", "the start has 7 twice and no 8"),
        ("1 2 3\n# 5 6\n7 7 8", "has 7 twice and no 4"),
        ("Start: 12345677.\nGoal: 12345678.", "the start has 7 twice"),
        ("1 2 3 4 5 6 7 8 8", "has 8 twice and no blank"),
        ("1 2 3/4 5 6/7 9 0", "has 9, which is too high for 3x3, and no 8"),
        ("1 2/99999999999999999999 0", "too high for 2x2"),
        ("0 1 2\n3 4 5\n6 7 -1", "both 0 and -1 are blanks"),
        ("1234567..", "the blank (.) twice"),
        ("1,2,3\n4,,6\n7,5,0", "both an empty cell and 0 are blanks"),
        ("0x1234067859acdebb", "has 11 twice and no 15"),
    ]);
}

#[test]
fn wrong_sizes() {
    check(&[
        ("412503", "the size is needed: 3x2, 2x3, 6x1 or 1x6"),
        ("412503\n123450", "the size is needed: 3x2"),
        ("1 2 3 4 5 6 7 8 9 10 11 0", "the size is needed: 4x3, 3x4"),
        ("12345678.\n12345678", "the goal is a cell short"),
        ("1234578.\n12345678.", "the start is a cell short"),
        ("1 2 3 4 5 6 7 7 8 0", "the start is a cell too long"),
        ("1 2/3 0\n12345678.", "the start is 2x2 and the goal 3x3"),
        ("12345678.\n1 2\n3 0", "the start is 3x3 and the goal 2x2"),
        ("1 2 3/4 5 0\n1 2/3 4/5 0", "the start is 3x2 and the goal 2x3"),
        ("1 2 3\n4 5\n7 8 0", "row 2 has 2 cells, not 3"),
        ("1 2 3\n4 5\n7 8 6", "row 2 has 2 cells, not 3"),
        ("1 2\n4 5 6\n7 8 0", "row 1 has 2 cells, not 3"),
        ("1,2,3,\n4,5,\n7,8,6,", "row 2 has 2 cells, not 3"),
        ("1 2 3\n4 5 6\n7 8 0\n\n1 2 3\n4 5\n7 8 0", "in the goal, row 2 has 2 cells"),
        ("4\n1 2 3\n4 5 6\n7 8 0", "the size line says 4, but the start is 3x3"),
        ("4x4\n12345678.", "the size line says 4x4"),
        ("3 2\n412503", "can be read as 3x2 or as 2x3"),
        ("1234567891011121314150", "put spaces between the numbers"),
        ("0", "1x1 is not a board size"),
    ]);
    assert!(read("1 2 3/4 5 0", Some("2x3")).contains("the start is 3x2, but the size given is 2x3"));
    assert!(read("41250", Some("3x2")).contains("the start is a cell short"));
}

#[test]
fn cells_are_never_dropped_as_a_title() {
    check(&[
        ("7 8 o\n1 2 3\n4 5 6", "\"o\", which is not a cell"),
        ("7 8 nought\n1 2 3\n4 5 6", "\"nought\", which is not a cell"),
        ("seven,8,0\n1,2,3\n4,5,6", "\"seven\", which is not a cell"),
        ("7 eight 0\n1 2 3\n4 5 6", "\"eight\", which is not a cell"),
        ("1234567a8\n123.46758", "the start has \"1234567a8\""),
        ("start: 1234567o8\n123.46758", "the start has \"1234567o8\""),
        ("12345678. please\n123.46758", "\"please\""),
        ("1 2 3\n4 5 6\n7 8.", "\"8.\", which is not a cell"),
        ("[[1,2],[3,4],", "never closed"),
        ("[[1,2],[3,4],5,0]", "5 outside the brackets"),
    ]);
}

#[test]
fn a_first_row_is_never_dropped() {
    check(&[
        ("Board 8 6 6\n2 5 4\n3 0 1", "has 6 twice and no 7"),
        ("Board 867\n254\n301", "\"2 5 4/3 0 1\" or as the 3x3 board \"8672543.1\""),
        ("Board 4 5\n1 2\n3 0", "\"1 2/3 0\" or as the 2x3 board"),
        ("Board 4 1 2/5 0 3\n1 2 3/4 5 0", "can be read as"),
    ]);
    for error in ["#REF!", "#DIV/0!", "#N/A", "#VALUE!", "#NAME?", "#NUM!"] {
        let cause = format!("\"{error}\", which is not a cell");
        for text in ["@,6,7\n2,5,4\n3,0,1", "2,5,4\n3,0,1\n@,@,@", "1\t2\t@\n3\t0\t@"] {
            check(&[(&text.replace('@', error), &cause)]);
        }
    }
}

#[test]
fn a_named_board_must_be_given() {
    check(&[
        ("Goal: spiral\nStart: 283104765", "\"Goal: spiral\" names the start or the goal, but"),
        ("Goal: blank-last\nStart: 283104765", "gives no board"),
        ("Goal: the usual one with a spiral\n283104765", "gives no board"),
        ("Goal:\nStart: 283104765", "gives no board"),
        ("Goal\nspiral\nStart\n283104765", "gives no board"),
        ("Start: abc\n123456708", "\"Start: abc\" names"),
        ("Current goal:\n123804765", "give a start too"),
        ("Current goal\n123804765\n283104765", "can be read as"),
    ]);
}

#[test]
fn a_size_in_words_must_fit() {
    check(&[
        ("4x4 puzzle\n123.46758", "the text says 4x4, but the board is 3x3"),
        ("width: 2\nheight: 3\n412/503", "the text says width 2, height 3, but the board is 3x2"),
        ("width: 2\n123.46758", "the text says width 2"),
        ("width: 200\nheight: 1\n1230", "the text says width 200"),
        ("4x1 or 2x2 puzzle\n1230", "both 4x1 and 2x2"),
        ("width: 4\nwidth: 2\n1230", "both width 4 and width 2"),
    ]);
}

#[test]
fn a_gap_for_the_blank_and_boards_side_by_side_are_named() {
    for text in ["123 46758\n12345678 ", "1234567,8", "123,46758", "1234,5678", "12345678.\n123 46758"] {
        check(&[(text, "a space or a comma among them; write the blank as")]);
    }
    check(&[
        ("1 2 3   1 2 3\n0 4 6   4 5 6\n7 5 8   7 8 0", "side by side"),
        ("Start   Goal\n1 2 3 | 1 2 3\n0 4 6 | 4 5 6\n7 5 8 | 7 8 0", "side by side"),
        ("123    123\n046 -> 456\n758    780", "side by side"),
    ]);
}

#[test]
fn missing_and_extra_boards() {
    check(&[
        ("", "no board was given"),
        ("\n# nothing\n", "no board was given"),
        ("hello", "\"hello\" is not a board or a goal name"),
        ("12345678.\nsnial", "\"snial\" is not a board or a goal name"),
        ("12345678.\nGoal:", "no board follows it"),
        ("snail", "the start is a goal's name"),
        ("Goal:\n12345678.", "give a start too"),
        ("Start: 1230\nStart: 1203", "both boards are titled"),
        ("One\n1230\nTwo\n1203\nThree\n1023", "more than two boards"),
        ("12345678.\n123.46758\n1234.5678", "more than two boards"),
    ]);
    assert!(
        read_board("12345678.\n123.46758", None).unwrap_err().to_string().contains("more than one board")
    );
    assert!(read_puzzle("1230\n1203", None, Some("snail")).is_ok());
    assert!(
        read_puzzle("1230\n1203", None, Some("standard")).unwrap_err().to_string().contains("give only one")
    );
}

#[test]
fn two_valid_readings_are_both_named() {
    check(&[(",1,2,3,", "the 2x2 board \"1 2/3 0\" or as the 2x2 board \"0 1/2 3\"")]);
    check(&[("# 1\n2 3\n# 1", "\"0 1/2 3\" or as the 2x2 board \"2 3/0 1\"")]);
}

#[test]
fn long_text_is_refused_and_not_echoed() {
    assert!(read(&" ".repeat(MAX_TEXT_BYTES + 1), None).contains("over the limit of 1048576 bytes"));
    assert!(read(&"1 ".repeat(100_000), None).contains("too many cells"));
    let message = read(&"\u{1B}[2Jword".repeat(1000), None);
    assert!(message.len() < 300 && !message.contains('\u{1B}'), "{message}");
}
