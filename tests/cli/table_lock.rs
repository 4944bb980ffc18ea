//! A table folder that is shared with a builder, which runs or is suspended.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command};

use crate::run::{Scratch, command, finish, run, send, wait_until};

/// A `tables build` that holds the lock of a table and never ends, as it writes to a pipe that nobody reads.
struct Builder(Child);

impl Builder {
    fn stuck_at(folder: &str, size: &str, name: &str) -> Self {
        let path = Path::new(folder).join(name);
        assert!(Command::new("mkfifo").arg(path.with_extension("partial")).status().unwrap().success());
        let builder = Self(command(&["tables", "build", size, "--table-dir", folder]).spawn().unwrap());
        wait_until(|| path.with_extension("lock").metadata().is_ok_and(|lock| lock.len() > 0));
        builder
    }
}

impl Drop for Builder {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

#[test]
fn a_search_builds_in_memory_beside_a_suspended_builder() {
    let scratch = Scratch::holding("");
    let builder = Builder::stuck_at(scratch.folder(), "7x2", "2x7-blank0-small");
    send(&builder.0, libc::SIGSTOP);

    let hard = "0 6 5 4 3 2 1/13 12 11 10 9 8 7";
    let proof = Path::new(scratch.folder()).join("proof");
    for args in [&["solve", "--optimal"][..], &["prove", "--dir", proof.to_str().unwrap()]] {
        let ran = run(&[args, &[hard, "--table-dir", scratch.folder(), "--json"]].concat());
        ran.says("in memory only").says("2x7-blank0-small.lock seems to be suspended").exits(0);
        assert_eq!(ran.json()["outcome"], "OUTCOME_OPTIMAL");
    }
    assert!(!Path::new(scratch.folder()).join("2x7-blank0-small.table").exists());
    run(&["tables", "remove", "7x2", "--table-dir", scratch.folder()]).fails(1, "suspended");
}

#[test]
fn a_second_builder_waits_only_while_the_first_runs() {
    let scratch = Scratch::holding("");
    let first = Builder::stuck_at(scratch.folder(), "3x3", "3x3-blank0-large");
    let mut second = command(&["tables", "build", "3x3", "--table-dir", scratch.folder()]).spawn().unwrap();
    let mut warnings = BufReader::new(second.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(warnings.next().unwrap().contains("waiting for another builder"));

    // Twice as many beats as a suspended builder is given.
    let beats = || Path::new(scratch.folder()).join("3x3-blank0-large.lock").metadata().unwrap().len() as u8;
    let before = beats();
    wait_until(|| beats().wrapping_sub(before) >= 40);
    assert!(second.try_wait().unwrap().is_none());

    send(&first.0, libc::SIGSTOP);
    assert!(warnings.next().unwrap().contains("suspended"));
    assert!(finish(second).exits(0).contains(": built"));
    assert!(run(&["tables", "verify", "3x3", "--table-dir", scratch.folder()]).exits(0).contains(": ok"));
}

#[test]
fn remove_takes_what_killed_builders_left_of_that_table_alone() {
    let scratch = Scratch::holding("");
    let left = ["3x3-blank0-large.partial", "3x3-blank0-large.00ff.partial", "4x4-blank0-large.00ff.partial"]
        .map(|name| Path::new(scratch.folder()).join(name));
    left.iter().for_each(|file| std::fs::write(file, "cut short").unwrap());
    run(&["tables", "remove", "3x3", "--table-dir", scratch.folder()]).exits(0);
    assert_eq!(left.map(|file| file.exists()), [false, false, true]);
}
