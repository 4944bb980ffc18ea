//! A batch that is stopped, and `--skip-done`.

use crate::run::{HARD_5X5, Ran, Scratch, run, run_with};

fn resume(earlier: impl AsRef<[u8]>, boards: &str, flags: &[&str]) -> Ran {
    run_with(&[&["batch", "--skip-done", Scratch::holding(earlier).path()], flags].concat(), boards)
}

/// `answers` with only the header and these of its lines.
fn keeping(answers: &str, kept: &[usize]) -> String {
    let lines: Vec<_> = answers.split_inclusive('\n').collect();
    kept.iter().fold(lines[0].to_owned(), |text, &line| text + lines[1 + line])
}

#[cfg(target_os = "linux")]
#[test]
fn a_signal_writes_what_is_finished_and_the_next_run_does_the_rest() {
    use std::io::Write;

    use crate::run::{boards, catches, command, finish, send, solves, wait_until};

    let server = crate::common::Server::start(&["--max-time-limit", "1h", "--threads", "2"]);
    let quick = boards("3x3", 200);
    let file = format!("{HARD_5X5}\n{quick}");
    for (signal, place) in [libc::SIGINT, libc::SIGTERM]
        .into_iter()
        .flat_map(|signal| [["--threads", "2"], ["--server", &server.address]].map(|place| (signal, place)))
    {
        // Nothing shows that the quick rows are done before the signal, so each try gives them longer.
        let stopped = (0..8).find_map(|tries| {
            let mut child =
                command(&[&["batch", "--time-limit", "1h"], &place[..]].concat()).spawn().unwrap();
            let mut stdin = child.stdin.take().unwrap();
            stdin.write_all(file.as_bytes()).unwrap();
            wait_until(|| catches(&child, libc::SIGINT) && catches(&child, libc::SIGTERM));
            std::thread::sleep(std::time::Duration::from_millis(200 << tries));
            send(&child, signal);
            Some(finish(child)).filter(|ran| ran.exits(3).lines().count() == 201)
        });
        let stopped = stopped.expect("the quick rows are written");
        stopped.says("200 rows written").says(": line 1, any after line 201.").says("--skip-done");
        for (index, (answer, board)) in
            stopped.columns(&["id", "moves"]).iter().zip(quick.lines()).enumerate()
        {
            assert!(solves(board, answer.strip_prefix(&format!("{} ", index + 1)).unwrap()));
        }

        let rest =
            resume(&stopped.stdout, &(file.clone() + "1230"), &[&["--time-limit", "0"], &place[..]].concat());
        rest.says("200 rows were done already").exits(0);
        assert_eq!(rest.columns(&["id", "outcome"]), ["0 feasible", "201 optimal"]);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_second_stop_does_not_call_the_rows_of_the_first_run_unanswered() {
    use crate::run::{catches, command, finish, send, wait_until};

    let boards = Scratch::holding(format!("start\n{HARD_5X5}\n{HARD_5X5}\n123.46758\n{HARD_5X5}\n"));
    let earlier = Scratch::holding("id\toutcome\tmoves\n2\toptimal\tRDR\n");
    let args = ["batch", boards.path(), "--optimal", "--threads", "1", "--skip-done", earlier.path()];
    let stopped = (0..8).find_map(|tries| {
        let child = command(&args).spawn().unwrap();
        wait_until(|| catches(&child, libc::SIGINT));
        std::thread::sleep(std::time::Duration::from_millis(100 << tries));
        send(&child, libc::SIGINT);
        Some(finish(child)).filter(|ran| !ran.stderr.contains("any after"))
    });
    let stopped = stopped.expect("the file is read to its end");
    stopped.says("1 rows were done").says("0 rows written").says(": lines 2 to 3, line 5.").exits(3);
}

#[test]
fn rows_are_told_apart_in_every_format_whatever_their_ids() {
    let rows = [("a", "123.46758"), ("a", "867254301"), ("", "1230"), ("2", "12345687."), ("a", "123.46758")];
    let table =
        rows.iter().fold("id,start\n".to_owned(), |text, (id, start)| format!("{text}{id},{start}\n"));
    let json =
        rows.map(|(id, start)| format!("{}\n", serde_json::json!({"id": id, "start": start}))).concat();
    let plain = rows.map(|(_, start)| format!("{start}\n")).concat();
    for file in [table, json, plain] {
        let whole = run_with(&["batch"], &file);
        for set in 0..1 << rows.len() {
            let done = Vec::from_iter((0..rows.len()).filter(|row| set >> row & 1 == 1));
            let earlier = Ran { stdout: keeping(&whole.stdout, &done), stderr: String::new(), status: 0 };
            let rest = resume(&earlier.stdout, &file, &[]);
            let sorted = |runs: &[&Ran]| {
                let mut lines =
                    Vec::from_iter(runs.iter().flat_map(|ran| ran.columns(&["id", "move_count"])));
                lines.sort();
                lines
            };
            assert_eq!(sorted(&[&earlier, &rest]), sorted(&[&whole]), "{file} with {done:?} done");
        }
    }
}

#[test]
fn only_an_answer_of_the_kind_asked_for_is_final() {
    let file = format!(
        "{{\"start\":\"{HARD_5X5}\"}}\n{{\"start\":\"{HARD_5X5}\",\"options\":{{\"requireOptimal\":true}}}}\n\
         {{\"start\":\"12345677.\"}}\n{{\"start\":\"12345687.\"}}\n{{\"start\":\"123.46758\"}}\n"
    );
    let first = run_with(&["batch", "--time-limit", "20ms"], &file);
    assert_eq!(first.columns(&["outcome"]), ["feasible", "limit-reached", "error", "unsolvable", "optimal"]);
    let again = |file: &str, flags: &[&str]| {
        resume(&first.stdout, file, &[&["--time-limit", "20ms"], flags].concat())
    };
    assert_eq!(again(&file, &[]).columns(&["id"]), ["1", "2"]);
    assert_eq!(again(&file, &["--optimal"]).columns(&["id"]), ["0", "1", "2"]);
    assert_eq!(
        again(&file, &["--convention", "tile"]).says("2 of the 3").columns(&["id"]),
        ["0", "1", "2", "4"]
    );
    // Other boards now have these ids.
    assert_eq!(again(&"867254301\n".repeat(5), &[]).says("3 of the 3").columns(&["id"]).len(), 5);
}

#[test]
fn a_line_that_is_cut_short_is_no_answer() {
    for (board, last_needed) in [("123.46758", "RDR"), ("12345687.", "-1")] {
        let whole = run_with(&["batch"], board).stdout;
        let enough = whole.find(last_needed).unwrap() + last_needed.len();
        for length in whole.find('\n').unwrap()..=whole.len() {
            let rows_left = resume(&whole[..length], board, &[]).exits(0).lines().count() - 1;
            assert_eq!(rows_left, usize::from(length < enough), "{:?}", &whole[..length]);
        }
    }
}

#[test]
fn the_answers_of_several_runs_may_be_in_one_file_or_in_many() {
    let file = "123.46758\n867254301\n1230\n";
    let whole = run_with(&["batch"], file).stdout;
    let (first, second) = (keeping(&whole, &[2]), keeping(&whole, &[0]));
    assert_eq!(resume(first.clone() + &second, file, &[]).columns(&["id"]), ["1"]);
    assert_eq!(
        resume(first, file, &["--skip-done", Scratch::holding(second).path()]).columns(&["id"]),
        ["1"]
    );
    assert_eq!(resume("", file, &[]).columns(&["id"]), ["0", "1", "2"]);
}

#[test]
fn a_spreadsheet_may_have_saved_the_answers_again() {
    let file = "id\tstart\n007\t123.46758\n=1+1\t123.46758\ncafé; x\t12345687.\n\t12345678.\nnew\t1230\n";
    let saved = "Run 1;;;\r\nMoves;ID;Outcome;move_count\r\n;3,0;optimal;0\r\nRDR;7;Optimal;3\r\n\
                 \"RDR\";=1+1;optimal;3\r\n;\"café; x\";unsolvable;-1,0\r\n;;;\r\n";
    let utf_16: Vec<u8> = format!("\u{feff}{saved}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let windows_1252 = saved.chars().map(|character| character as u8).collect();
    for bytes in [saved.into(), utf_16, windows_1252] {
        assert_eq!(resume(bytes, file, &[]).columns(&["id"]), ["new"]);
    }
}

#[test]
fn an_answer_longer_than_any_row_of_boards_is_read() {
    let earlier = format!("id\toutcome\tmoves\n0\tfeasible\t{}RDR\n", "RL".repeat(1 << 20));
    assert_eq!(resume(earlier, "123.46758", &[]).exits(0).lines().count(), 1);
}

#[test]
fn a_file_that_holds_no_answers_is_refused() {
    resume("id,start\na,123.46758\n", "1230", &[]).fails(2, "no header with `id`, `outcome` and `moves`");
    resume(b"PK\x03\x04", "1230", &[]).fails(2, "workbook");
    run(&["batch", "--skip-done", "no-such-file"]).fails(2, "cannot read --skip-done no-such-file");
}
