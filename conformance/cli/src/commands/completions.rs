//! `posewire completions`

use std::io::Write;
use std::path::PathBuf;

use clap::{Args, Command};
use clap_complete::Shell;

use crate::failure::Result;
use crate::output::Output;

/// A script that makes a shell complete posewire's commands and options
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The shell
    shell: Shell,

    /// Write the script to this file
    #[arg(long, short = 'o', value_name = "FILE")]
    output: Option<PathBuf>,
}

const EXAMPLES: &str = "\
Examples:
  posewire completions bash -o ~/.local/share/bash-completion/completions/posewire
  posewire completions zsh -o ~/.zfunc/_posewire
  posewire completions fish -o ~/.config/fish/completions/posewire.fish
  posewire completions powershell | Out-String | Invoke-Expression";

pub fn run(arguments: &Arguments, mut command: Command) -> Result {
    // The generator panics if a write fails, as it does on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut command, "posewire", &mut script);
    let mut output = Output::open(arguments.output.as_deref())?;
    output.write_all(&script)?;
    output.finish()
}
