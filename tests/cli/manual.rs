//! Help, completions, and the examples in `docs/cli.md`.

use crate::run::run;

const COMMANDS: [&str; 10] =
    ["solve", "prove", "batch", "hint", "verify", "grade", "solutions", "scramble", "health", "completions"];
const MANUAL: &str = include_str!("../../docs/cli.md");

#[test]
fn each_command_has_examples_and_each_flag_is_in_the_manual() {
    for command in COMMANDS {
        let ran = run(&[command, "--help"]);
        assert!(ran.exits(0).split_once("Examples:").unwrap().1.contains(&format!("tilepath {command}")));
        let flags = ran
            .stdout
            .lines()
            .filter_map(|line| line.split_whitespace().next())
            .filter(|word| word.starts_with("--"));
        for flag in flags {
            assert!(MANUAL.contains(&format!("`{flag}")), "{command} {flag}");
        }
    }
}

#[test]
fn completions_know_the_commands_and_their_flags() {
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        let ran = run(&["completions", shell]);
        assert!(COMMANDS.iter().chain(&["time-limit"]).all(|word| ran.exits(0).contains(word)), "{shell}");
    }
}

#[cfg(unix)]
#[test]
fn the_manual_shows_real_output() {
    let folder = tempfile::tempdir().unwrap();
    let sessions = MANUAL.split("```console\n").skip(1).map(|rest| rest.split_once("```").unwrap().0);
    let steps: Vec<_> = sessions.flat_map(|session| session.split("$ ").skip(1)).collect();
    assert!(!steps.is_empty());
    for (line, shown) in steps.iter().map(|step| step.split_once('\n').unwrap()) {
        if let Some(name) = line.strip_prefix("cat ") {
            std::fs::write(folder.path().join(name), shown).unwrap();
        }
        let mut shell = std::process::Command::new("sh");
        shell
            .arg("-c")
            .arg(format!("tilepath() {{ \"$0\" \"$@\"; }}; {line}"))
            .arg(env!("CARGO_BIN_EXE_tilepath"));
        let output = shell.current_dir(&folder).env("TILEPATH_TABLE_DIR", folder.path()).output().unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stdout), shown, "{line}");
    }
}
