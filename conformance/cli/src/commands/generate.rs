//! `posewire generate`: what can be made from the schema.

use std::path::{Path, PathBuf};

use clap::{Args, Subcommand};
use posewire_conformance::generate;
use posewire_spec::Schema;
use posewire_vectors::File;

use crate::failure::{Failure, Result, note};
use crate::output::{Output, counted};

const EXAMPLES: &str = "\
Examples:
  posewire generate rust Sync Movement -o wire.rs
  posewire generate vectors -o vectors
  posewire generate vectors 'PackedVector(10,27)' -o more";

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
    /// The generated golden vectors, or new ones that cover the types given
    Vectors {
        /// Types with their arguments, such as 'Rotator(12)', to search for vectors of
        types: Vec<String>,

        /// Write a file for each subject into this folder [default: all as one, to standard output]
        #[arg(long, short = 'o', value_name = "DIR")]
        output: Option<PathBuf>,
    },
}

pub fn run(arguments: &Arguments) -> Result {
    match &arguments.what {
        What::Rust { types, output } => Output::whole(output.as_deref(), &rust(types)?),
        What::Vectors { types, output } => vectors(types, output.as_deref()),
    }
}

fn rust(types: &[String]) -> Result<String> {
    let schema = Schema::standard();
    let all: Vec<String> = schema.signatures().collect();
    let types = if types.is_empty() { &all } else { types };
    let names: Vec<&str> = types.iter().filter_map(|ty| ty.split('(').next()).collect();
    schema.generate_rust(&names).map_err(Failure::cannot_run)
}

/// A file for one type, at each network version that changes it.
fn covering(schema: &Schema, ty: &str) -> Result<(String, File)> {
    let layout = schema.layout(ty, 0).map_err(Failure::cannot_run)?;
    let (mut vectors, mut never_taken) = (Vec::new(), None::<Vec<String>>);
    for version in layout.distinct_versions() {
        let found = generate::covering(schema, &layout.at(version));
        let (found, missed) = found.map_err(Failure::cannot_run)?;
        vectors.extend(found);
        never_taken.get_or_insert(missed.clone()).retain(|branch| missed.contains(branch));
    }
    if let Some(branches) = never_taken.filter(|branches| !branches.is_empty()) {
        note(format!(
            "{ty} may rule out these branches, which no vector takes:\n{}",
            branches.join("\n")
        ));
    }
    let name = vectors.first().and_then(|vector| vector.id.split('/').next()).unwrap_or("vectors");
    Ok((
        format!("{name}.json"),
        File::new(&format!("Found by searching {}.", layout.name()), vectors),
    ))
}

fn vectors(types: &[String], folder: Option<&Path>) -> Result {
    let schema = Schema::standard();
    let files = match types {
        [] => generate::files(),
        _ => types.iter().map(|ty| covering(&schema, ty)).collect::<Result<_>>()?,
    };
    let Some(folder) = folder else {
        let all = files.into_iter().flat_map(|(_, file)| file.vectors).collect();
        return Output::whole(None, &File::new("The generated vectors.", all).to_text());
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
