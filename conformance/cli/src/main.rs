//! The `posewire` command: arguments, files and output. The work is done in the libraries.

mod capture;
mod commands;
mod compact;
mod dump;
mod failure;
mod input;
mod interrupt;
mod limits;
mod load;
mod options;
mod output;
mod prediction;
mod survey;
mod variants;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use commands::{decode, encode, explain};

/// Decode, explain and check Unreal Engine network traffic.
#[derive(Parser)]
#[command(name = "posewire", version, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

const AFTER_HELP: &str = "\
Examples:
  posewire decode match.pcapng
  posewire explain --engine 4.27 --hex 0248264e2c077200000000
  posewire check -- python3 adapter.py

Exit codes: 0 done; 1 the input is wrong, or a check failed; 2 could not run.
Run `posewire COMMAND --help` for a command's options and examples.";

#[derive(Subcommand)]
enum Command {
    Decode(decode::Arguments),
    Explain(explain::Arguments),
    Encode(encode::Arguments),
    Inspect(commands::inspect::Arguments),
    Profile(commands::profile::Arguments),
    Predict(Box<commands::predict::Arguments>),
    Simulate(Box<commands::simulate::Arguments>),
    Check(Box<commands::check::Arguments>),
    Graph(commands::graph::Arguments),
    Generate(commands::generate::Arguments),
    Import(commands::import::Arguments),
    Spec(commands::spec::Arguments),
    Completions(commands::completions::Arguments),
}

fn main() -> ExitCode {
    let result = match Cli::parse().command {
        Command::Decode(arguments) => decode::run(&arguments),
        Command::Explain(arguments) => explain::run(&arguments),
        Command::Encode(arguments) => encode::run(&arguments),
        Command::Inspect(arguments) => commands::inspect::run(&arguments),
        Command::Profile(arguments) => commands::profile::run(&arguments),
        Command::Check(arguments) => commands::check::run(&arguments),
        Command::Graph(arguments) => commands::graph::run(&arguments),
        Command::Generate(arguments) => commands::generate::run(&arguments),
        Command::Predict(arguments) => commands::predict::run(&arguments),
        Command::Simulate(arguments) => commands::simulate::run(&arguments),
        Command::Import(arguments) => commands::import::run(&arguments),
        Command::Spec(arguments) => commands::spec::run(&arguments),
        Command::Completions(arguments) => commands::completions::run(&arguments, Cli::command()),
    };
    result.map_or_else(failure::Failure::report, |()| ExitCode::SUCCESS)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_examples_parse(command: &clap::Command) {
        let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
        let examples: Vec<&str> = help.lines().filter(|line| line.starts_with("  ")).collect();
        assert!(!examples.is_empty(), "{} has no examples", command.get_name());
        let stages = examples.iter().flat_map(|example| example.split(" | "));
        for stage in stages.map(str::trim).filter(|stage| stage.starts_with("posewire ")) {
            let error = Cli::try_parse_from(shlex::split(stage).unwrap()).err();
            assert_eq!(error.map(|error| error.to_string()), None, "{stage}");
        }
        command.get_subcommands().for_each(assert_examples_parse);
    }

    #[test]
    fn every_command_has_examples_that_parse() {
        assert_examples_parse(&Cli::command());
    }
}
