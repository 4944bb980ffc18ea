//! Every released command and flag is accepted, and keeps its values, its variable and its default.

use std::path::Path;

use crate::common;

/// The help that `tilepath COMMAND WORDS` prints. It is printed only if the words before it were accepted.
#[track_caller]
fn help(command: &str, words: &[&str]) -> String {
    let mut tilepath = common::tilepath(Path::new("unused"));
    let output = tilepath.args(command.split_whitespace()).args(words).output().unwrap();
    assert!(output.status.success(), "{command} {words:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// What `help` says of one flag, on one line.
fn entry(help: &str, flag: &str) -> String {
    let starts_entry = |line: &&str| line.trim_start().starts_with('-') && !line.starts_with("       ");
    let mut lines = help.lines();
    let first =
        lines.find(|line| starts_entry(line) && line.split_whitespace().take(2).any(|word| word == flag));
    let lines = first.into_iter().chain(lines.take_while(|line| !starts_entry(line)));
    lines.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
}

#[test]
fn every_flag_keeps_its_values_its_variable_and_its_default() {
    for row in include_str!("flags.tsv").lines().skip(1) {
        let [flag, values, variable, default, commands] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{row:?} does not have five columns");
        };
        for command in commands.split(',') {
            for value in values.split(' ') {
                let words: Vec<_> =
                    [flag, value, "--help"].into_iter().filter(|word| !word.is_empty()).collect();
                let entry = entry(&help(command, &words), flag);
                assert!(
                    variable.is_empty() || entry.contains(&format!("[env: {variable}=")),
                    "{row}: {entry}"
                );
                assert!(
                    default.is_empty() || entry.contains(&format!("[default: {default}]")),
                    "{row}: {entry}"
                );
            }
        }
    }
}

#[test]
fn every_command_has_help_in_all_three_ways() {
    let commands = ",solve,batch,hint,verify,solutions,scramble,serve,health,completions,\
                    tables,tables build,tables list,tables verify,tables remove";
    for command in commands.split(',') {
        let helps =
            [help(command, &["-h"]), help(command, &["--help"]), help(&format!("help {command}"), &[])];
        assert!(helps.iter().all(|help| help.contains(&format!("Usage: tilepath {command}"))), "{helps:?}");
    }
    for flag in ["-V", "--version"] {
        assert_eq!(help("", &[flag]), format!("tilepath {}\n", env!("CARGO_PKG_VERSION")));
    }
}
