//! `posewire generate`: what can be made from the schema.

use std::path::{Path, PathBuf};

use clap::{Args, Subcommand};
use posewire_spec::Schema;

use crate::failure::{Failure, Result, note};
use crate::output::{Output, counted};

const EXAMPLES: &str = "\
Examples:
  posewire generate rust Sync Movement -o wire.rs
  posewire generate vectors -o vectors";

/// Make code or test vectors from the schema
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(subcommand)]
    what: What,
}

#[derive(Subcommand)]
enum What {
    /// A Rust module that reads and writes types, on top of the `posewire` crate
    Rust {
        /// The types, by their bare names; those that they use come too [default: all]
        types: Vec<String>,

        /// Write the module to this file
        #[arg(long, short = 'o', value_name = "FILE")]
        output: Option<PathBuf>,
    },
    /// The generated golden vectors, as JSON
    Vectors {
        /// Write a file for each subject into this folder [default: all as one, to standard output]
        #[arg(long, short = 'o', value_name = "DIR")]
        output: Option<PathBuf>,
    },
}

pub fn run(arguments: &Arguments) -> Result {
    match &arguments.what {
        What::Rust { types, output } => Output::whole(output.as_deref(), &rust(types)?),
        What::Vectors { output } => vectors(output.as_deref()),
    }
}

fn rust(types: &[String]) -> Result<String> {
    let schema = Schema::standard();
    let all: Vec<String> = schema.signatures().collect();
    let types = if types.is_empty() { &all } else { types };
    let names: Vec<&str> = types.iter().filter_map(|ty| ty.split('(').next()).collect();
    schema.generate_rust(&names).map_err(Failure::cannot_run)
}

fn vectors(folder: Option<&Path>) -> Result {
    let files = posewire_conformance::generate::files();
    let Some(folder) = folder else {
        let all = files.into_iter().flat_map(|(_, file)| file.vectors).collect();
        return Output::whole(
            None,
            &posewire_vectors::File::new("The generated vectors.", all).to_text(),
        );
    };
    std::fs::create_dir_all(folder).map_err(|error| {
        Failure::cannot_run(format!("cannot make the folder {}: {error}", folder.display()))
    })?;
    files
        .iter()
        .try_for_each(|(name, file)| Output::whole(Some(&folder.join(name)), &file.to_text()))?;
    note(format!("wrote {} to {}", counted(files.len(), "file"), folder.display()));
    Ok(())
}
