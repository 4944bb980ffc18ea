//! `tilepath completions`

use clap::CommandFactory;
use clap_complete::Shell;

use super::CommandLine;
use super::exit::Exit;
use super::output::Output;

const EXAMPLES: &str = "\
Examples:
  source <(tilepath completions bash)
  tilepath completions zsh > ~/.zfunc/_tilepath
  tilepath completions fish > ~/.config/fish/completions/tilepath.fish";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// The shell that will read the script
    #[arg(ignore_case = true)]
    shell: Shell,
}

pub(super) fn run(args: &Args) -> anyhow::Result<Exit> {
    // The generator panics if a write fails, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut CommandLine::command(), "tilepath", &mut script);
    let mut output = Output::new();
    output.write_bytes(&script)?;
    output.flush()?;
    Ok(Exit::Success)
}
