//! The `posewire` command: arguments, files and output. The work is done in the libraries.

mod capture;
mod commands;
mod dump;
mod failure;
mod input;
mod options;
mod output;
mod prediction;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use commands::{decode, encode, explain};

/// Decode, explain and check Unreal Engine network traffic.
#[derive(Parser)]
#[command(name = "posewire", version, after_help = EXIT_CODES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

const EXIT_CODES: &str = "\
Exit codes: 0 done; 1 the input is wrong, or a check failed; 2 could not run.
Run `posewire COMMAND --help` for a command's options and examples.";

#[derive(Subcommand)]
enum Command {
    Decode(decode::Arguments),
    Explain(explain::Arguments),
    Encode(encode::Arguments),
    Inspect(commands::inspect::Arguments),
    Predict(Box<commands::predict::Arguments>),
    Simulate(Box<commands::simulate::Arguments>),
    Check(Box<commands::check::Arguments>),
    Graph(commands::graph::Arguments),
    Generate(commands::generate::Arguments),
}

fn main() -> ExitCode {
    let result = match Cli::parse().command {
        Command::Decode(arguments) => decode::run(&arguments),
        Command::Explain(arguments) => explain::run(&arguments),
        Command::Encode(arguments) => encode::run(&arguments),
        Command::Inspect(arguments) => commands::inspect::run(&arguments),
        Command::Check(arguments) => commands::check::run(&arguments),
        Command::Graph(arguments) => commands::graph::run(&arguments),
        Command::Generate(arguments) => commands::generate::run(&arguments),
        Command::Predict(arguments) => commands::predict::run(&arguments),
        Command::Simulate(arguments) => commands::simulate::run(&arguments),
    };
    result.map_or_else(failure::Failure::report, |()| ExitCode::SUCCESS)
}
