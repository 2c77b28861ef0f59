//! `posewire import headers`

use std::path::{Path, PathBuf};

use clap::Args;
use posewire_headers::{Error, Headers, limits};
use walkdir::{DirEntry, WalkDir};

use crate::failure::{Failure, Result, note};
use crate::input::{Contents, Source};
use crate::output::Output;

/// Class descriptions from a game's C++: replicated properties, RPCs, structs and enums
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// Folders to search for .h, .hpp and .cpp files, or single files
    #[arg(required = true, value_name = "DIR")]
    folders: Vec<PathBuf>,

    /// Write the schema to this file, which is replaced only once it is whole
    #[arg(long, short = 'o', value_name = "FILE")]
    output: Option<PathBuf>,

    /// Fail if the C++ leaves anything unknown
    #[arg(long)]
    strict: bool,
}

const EXAMPLES: &str = "\
Examples:
  posewire import headers MyGame/Source -o game.wire
  posewire import headers MyGame/Source MyGame/Plugins";

const ENDINGS: [&str; 3] = ["h", "hpp", "cpp"];
/// What a build leaves in a project. These hold generated C++, or very many other files.
const BUILD_FOLDERS: [&str; 4] = ["Binaries", "DerivedDataCache", "Intermediate", "Saved"];

pub fn run(arguments: &Arguments) -> Result {
    let mut headers = Headers::default();
    for folder in &arguments.folders {
        for path in files(folder)? {
            let contents = read(&path)?;
            let name = name_within(folder, &path);
            headers.add(&name, &contents.text()?).map_err(|error| contents.wrong(error))?;
        }
    }
    let import = headers.import().map_err(Failure::wrong)?;
    Output::whole(arguments.output.as_deref(), &import.text)?;

    import.unknowns.iter().for_each(note);
    note(
        "C++ does not show Blueprints or gameplay tags; the top of the schema says how to add them",
    );
    let classes = import.classes;
    let properties = import.properties;
    let calls = import.calls;
    let unknowns = import.unknowns.len();
    note(format!(
        "classes: {classes}, properties: {properties}, RPCs: {calls}, unknown: {unknowns}"
    ));
    if arguments.strict && unknowns > 0 {
        return Err(Failure::wrong("the C++ leaves something unknown, and --strict was given"));
    }
    Ok(())
}

/// In the order of their names, so that the result is the same on every system.
fn files(folder: &Path) -> Result<Vec<PathBuf>> {
    let is_skipped = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() > 0 && (name.starts_with('.') || BUILD_FOLDERS.contains(&&*name))
    };
    let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    let mut files = Vec::new();
    for (count, entry) in walk.filter_entry(|entry| !is_skipped(entry)).enumerate() {
        if count >= limits::ENTRIES {
            let name = folder.display();
            let limit = limits::ENTRIES;
            return Err(Failure::wrong(format!("{name} is past the limit of {limit} files")));
        }
        let entry = match entry {
            // A link to a folder above leads to nothing new.
            Err(error) if error.loop_ancestor().is_some() => continue,
            entry => entry.map_err(|error| {
                let name = error.path().unwrap_or(folder).display();
                let cause = error.io_error().map(ToString::to_string).unwrap_or_default();
                Failure::cannot_run(format!("cannot read {name}: {cause}"))
            })?,
        };
        let ending = entry.path().extension().unwrap_or_default();
        let is_cpp = entry.depth() == 0 || ENDINGS.iter().any(|it| ending.eq_ignore_ascii_case(it));
        if is_cpp && entry.file_type().is_file() {
            files.push(entry.into_path());
        }
    }
    Ok(files)
}

fn read(path: &Path) -> Result<Contents> {
    let source = Source::open(Some(path))?;
    if source.size > Some(limits::FILE_BYTES as u64) {
        return Err(Failure::wrong(format!("{}: {}", source.name, Error::FileTooLarge)));
    }
    source.read_all()
}

/// The schema is checked in, so it holds no path that differs between machines.
fn name_within(folder: &Path, path: &Path) -> String {
    let base = if folder == path { folder.parent().unwrap_or(folder) } else { folder };
    let parts = path.strip_prefix(base).unwrap_or(path).iter();
    parts.map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}
