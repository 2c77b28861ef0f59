//! `posewire generate`: what can be made from the schema.

use std::path::{Path, PathBuf};

use clap::{Args, Subcommand};
use posewire_spec::{Schema, SchemaError};
use posewire_vectors::File;

use super::wireshark;
use crate::failure::{Failure, Result, note};
use crate::options::Schemas;
use crate::output::{Output, counted};

const EXAMPLES: &str = "\
Examples:
  posewire generate rust --schema game.wire -o game.rs
  posewire generate cpp --schema game.wire -o game.hpp
  posewire generate wireshark --engine 5.7 -o posewire.lua
  posewire generate vectors -o vectors";

const RUST_EXAMPLES: &str = "\
Examples:
  posewire generate rust Sync Movement -o wire.rs
  posewire generate rust --schema game.wire -o game.rs";

const CPP_EXAMPLES: &str = "\
Examples:
  posewire generate cpp Sync Movement -o wire.hpp
  posewire generate cpp --schema game.wire --namespace game -o game.hpp
  posewire generate cpp --schema game.wire --adapter -o adapter.cpp";

const LIBRARY_EXAMPLES: &str = "\
Examples:
  posewire generate library -o PosewireSync.h
  posewire generate library --adapter -o adapter.cpp";

const WIRESHARK_EXAMPLES: &str = "\
Examples:
  posewire generate wireshark --engine 5.7 -o posewire.lua
  posewire generate wireshark --engine 5.4 --schema game.wire --property Weapon:16=Hit -o game.lua";

const VECTORS_EXAMPLES: &str = "\
Examples:
  posewire generate vectors -o vectors
  posewire generate vectors 'PackedVector(10,27)' -o more";

/// Make code, a dissector or test vectors from the schema
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(subcommand)]
    what: What,

    #[command(flatten)]
    schemas: Schemas,
}

#[derive(Subcommand)]
enum What {
    /// A Rust module that reads and writes types, on top of the `posewire` crate
    #[command(after_help = RUST_EXAMPLES)]
    Rust {
        /// The types, by their bare names; those that they use come too [default: all, or
        /// all of --schema]
        types: Vec<String>,

        /// Write the module to this file
        #[arg(long, short = 'o', value_name = "FILE")]
        output: Option<PathBuf>,
    },
    /// One C++17 header that reads and writes types, and needs no library
    #[command(after_help = CPP_EXAMPLES)]
    Cpp {
        /// The types, by their bare names; those that they use come too [default: all, or
        /// all of --schema]
        types: Vec<String>,

        /// Put the types in this namespace; each header of a program needs its own
        #[arg(long, value_name = "NAME", default_value = "wire")]
        namespace: String,

        /// Write a whole program that answers `posewire check` with that code
        #[arg(long)]
        adapter: bool,

        /// Write the code to this file
        #[arg(long, short = 'o', value_name = "FILE")]
        output: Option<PathBuf>,
    },
    /// The C++ sync library: both messages, the cadence, the client and the predictors
    #[command(after_help = LIBRARY_EXAMPLES)]
    Library {
        /// Write a whole program that answers `posewire check` with that code
        #[arg(long)]
        adapter: bool,

        /// Write the header to this file
        #[arg(long, short = 'o', value_name = "FILE")]
        output: Option<PathBuf>,
    },
    /// A Wireshark dissector: one Lua file for its plugin folder
    #[command(after_help = WIRESHARK_EXAMPLES)]
    Wireshark(wireshark::Arguments),
    /// The generated golden vectors, or new ones that cover the types given
    #[command(after_help = VECTORS_EXAMPLES)]
    Vectors {
        /// Types with their arguments, such as 'Rotator(12)', to search for vectors of
        /// [default with --schema: all of its types that take no arguments]
        types: Vec<String>,

        /// Write a file for each subject into this folder [default: all as one, to standard output]
        #[arg(long, short = 'o', value_name = "DIR")]
        output: Option<PathBuf>,
    },
}

pub fn run(arguments: &Arguments) -> Result {
    let schema = arguments.schemas.load()?;
    match &arguments.what {
        What::Rust { types, output } => {
            let code = code(&schema, types, |names| schema.generate_rust(names))?;
            Output::whole(output.as_deref(), &code)
        }
        What::Cpp { types, namespace, adapter, output } => {
            let generate =
                if *adapter { Schema::generate_cpp_adapter } else { Schema::generate_cpp };
            let code = code(&schema, types, |names| generate(&schema, names, namespace))?;
            Output::whole(output.as_deref(), &code)
        }
        What::Library { .. } if !arguments.schemas.files.is_empty() => Err(Failure::cannot_run(
            "the library holds only the sync messages; for your own types, use `generate cpp`",
        )),
        What::Library { adapter, output } => {
            let code = Schema::generate_cpp_library(*adapter).map_err(Failure::cannot_run)?;
            Output::whole(output.as_deref(), &code)
        }
        What::Vectors { types, output } => vectors(&schema, types, output.as_deref()),
        What::Wireshark(arguments) => wireshark::run(arguments, &schema),
    }
}

/// The code of the types that are named, or else of the default ones.
fn code(
    schema: &Schema,
    types: &[String],
    generate: impl Fn(&[&str]) -> std::result::Result<String, SchemaError>,
) -> Result<String> {
    let own: Vec<String> = schema.own_signatures().collect();
    let all = if own.is_empty() { schema.signatures().collect() } else { own };
    let types = if types.is_empty() { &all } else { types };
    let names: Vec<&str> = types.iter().filter_map(|ty| ty.split('(').next()).collect();
    generate(&names).map_err(Failure::cannot_run)
}

/// A file for one type, at each network version that changes it.
fn covering(schema: &Schema, ty: &str) -> Result<(String, File)> {
    let layout = schema.layout(ty, 0).map_err(Failure::cannot_run)?;
    let mut vectors = Vec::new();
    let mut never_taken: Option<Vec<String>> = None;
    for version in layout.distinct_versions() {
        let found = posewire_vector_finder::covering(schema, &layout.at(version));
        let (found, missed) = found.map_err(Failure::cannot_run)?;
        vectors.extend(found);
        never_taken.get_or_insert(missed.clone()).retain(|branch| missed.contains(branch));
    }
    if let Some(branches) = never_taken.as_mut().filter(|_| !layout.is_standard()) {
        // The golden vectors cover the standard types, some of whose branches cannot be taken.
        let own: Vec<String> = schema.own_signatures().collect();
        let name = |text: &str| text.split(['(', '.', ':', ' ']).next().map(str::to_owned);
        branches.retain(|branch| own.iter().any(|ty| name(ty) == name(branch)));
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

/// A file for each of the user's types. One with parameters is covered by those that use it.
pub fn own_vectors(schema: &Schema) -> Result<Vec<(String, File)>> {
    let (open, settled): (Vec<_>, Vec<_>) =
        schema.own_signatures().partition(|ty| ty.contains('('));
    if settled.is_empty() {
        return Err(Failure::cannot_run(format!(
            "vectors need arguments for {}: declare a type that gives them",
            open.join(", ")
        )));
    }
    settled.iter().map(|ty| covering(schema, ty)).collect()
}

fn vectors(schema: &Schema, types: &[String], folder: Option<&Path>) -> Result {
    let files = match types {
        [] if schema.own_signatures().next().is_some() => own_vectors(schema)?,
        [] => posewire_vector_finder::published(),
        _ => types.iter().map(|ty| covering(schema, ty)).collect::<Result<_>>()?,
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
