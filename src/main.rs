//! The `tilepath` command.

fn main() -> std::process::ExitCode {
    tilepath::run_command_line()
}
