//! `posewire check`: the vectors against an implementation.

mod arguments;

use std::io::{self, BufRead, Write};
use std::path::{Path, PathBuf};

use posewire_conformance::check::{
    Adapter, KnownFailures, Own, Process, Reference, Replies, Report, Suite, fingerprint,
};
use posewire_vectors::{File, Vector};

use super::generate::own_vectors;
use crate::failure::{Failure, Result, note};
use crate::input::{self, Contents, unreadable};
use crate::output::{Output, counted};
pub use arguments::Arguments;
use arguments::Format;

pub fn run(arguments: &Arguments) -> Result {
    if let Some(word) = arguments.stray.first() {
        let hint = format!("put `--` before the program, as in `posewire check -- {word} ...`");
        return Err(Failure::cannot_run(hint));
    }
    let schema = arguments.schemas.load()?;
    let has_own_types = !arguments.schemas.files.is_empty();
    // The codec was compiled before the user's types existed.
    let own = if arguments.interpreter || has_own_types { Own::Interpreter } else { Own::Codec };
    let reference = Reference::new(own, schema.clone());
    if arguments.serve {
        return serve(&reference);
    }
    let vectors = match &arguments.vectors {
        Some(path) => load(path)?,
        None if has_own_types => {
            own_vectors(&schema)?.into_iter().flat_map(|(_, file)| file.vectors).collect()
        }
        None => posewire_vectors::all(),
    };
    let filter = arguments.filters.filter();
    let mut suite = Suite::new(&vectors, schema, &filter).map_err(Failure::cannot_run)?;
    if let Some(names) = &arguments.require {
        suite.require(names).map_err(Failure::cannot_run)?;
    }
    if let Some(path) = &arguments.write_requests {
        let mut output = Output::open(Some(path))?;
        suite.requests().try_for_each(|request| output.json(&request))?;
        return output.finish();
    }
    let mut known = known_failures(arguments)?;
    arguments.command.iter().for_each(|word| input::protect(word.as_ref()));
    arguments.replies.iter().for_each(|path| input::protect(path));
    let output = Output::open(arguments.output.as_deref())?;
    let mut adapter = adapter(arguments, reference)?;
    // A program that does not even say hello has failed no case.
    let not_run = |why| match arguments.replies {
        Some(_) => Failure::Wrong(why),
        None => Failure::CannotRun(why),
    };
    if let Some(count) = arguments.fuzz {
        let fuzzed = suite.fuzz(&mut *adapter, count, arguments.seed);
        let (report, found) = fuzzed.map_err(not_run)?;
        let saved = found.map(|vector| save(vector, arguments.save.clone())).transpose()?;
        return conclude(print(&report, arguments, saved.as_ref(), output), report.complaint());
    }
    let mut report = suite.run(&mut *adapter).map_err(not_run)?;
    if let Some(path) = arguments.known_failures.as_deref().filter(|_| arguments.update) {
        known = known.updated(&report);
        let mut file = Output::replacing(Some(path))?;
        file.write_all(known.text().as_bytes())?;
        file.finish()?;
    }
    known.apply(&mut report);
    conclude(print(&report, arguments, arguments.vectors.as_ref(), output), report.complaint())
}

/// A name that comes from the content cannot overwrite another find.
fn save(vector: Vector, path: Option<PathBuf>) -> Result<PathBuf> {
    let text = File::new("Found by fuzzing.", vec![vector]).to_text();
    let path = path.unwrap_or_else(|| format!("fuzz-{}.json", &fingerprint(&text)[..8]).into());
    Output::whole(Some(&path), &text)?;
    note(format!("saved the disagreement as a vector in {}", path.display()));
    Ok(path)
}

/// A closed pipe must not turn a failure into a success.
fn conclude(printed: Result, complaint: Option<String>) -> Result {
    match (printed, complaint) {
        (Ok(()) | Err(Failure::ClosedPipe), Some(complaint)) => Err(Failure::wrong(complaint)),
        (printed, _) => printed,
    }
}

fn adapter(arguments: &Arguments, reference: Reference) -> Result<Box<dyn Adapter>> {
    if let Some(path) = &arguments.replies {
        let file = Contents::read(Some(path))?;
        return Ok(Box::new(Replies::parse(&file.text()?).map_err(|error| file.wrong(error))?));
    }
    let Some(program) = arguments.command.first() else { return Ok(Box::new(reference)) };
    let process = Process::start(&arguments.command, arguments.timeout);
    Ok(Box::new(process.map_err(|error| cannot_start(Path::new(program), &error))?))
}

/// `cmd` looks for a program in the current folder, so its users expect that here too.
fn cannot_start(program: &Path, error: &io::Error) -> Failure {
    let name = program.display();
    let is_here = program.components().count() == 1 && program.is_file();
    let advice =
        if is_here { format!("; for the file here, write ./{name}") } else { String::new() };
    Failure::cannot_run(format!("cannot start {name}: {error}{advice}"))
}

fn known_failures(arguments: &Arguments) -> Result<KnownFailures> {
    let path =
        arguments.known_failures.as_deref().filter(|path| !arguments.update || path.exists());
    let Some(path) = path else { return Ok(KnownFailures::default()) };
    let file = Contents::read(Some(path))?;
    KnownFailures::parse(&file.text()?).map_err(|error| file.wrong(error))
}

fn load(path: &Path) -> Result<Vec<Vector>> {
    // The `vectors` folder of a checkout keeps its files one level down.
    let path = Some(path.join("data")).filter(|data| data.is_dir()).unwrap_or(path.to_owned());
    let mut paths = vec![path.clone()];
    if path.is_dir() {
        let entries = path.read_dir().and_then(|all| all.map(|entry| Ok(entry?.path())).collect());
        paths = entries.map_err(|error| unreadable(&path.display().to_string(), &error))?;
        paths.retain(|path: &PathBuf| {
            path.extension().is_some_and(|e| e.eq_ignore_ascii_case("json"))
        });
        paths.sort();
    }
    let mut vectors = Vec::new();
    for path in &paths {
        let file = Contents::read(Some(path))?;
        let text = file.text()?;
        // For text that is not JSON at all, that reader has the better words.
        let refusal = |error| match posewire_input::json::values(&text) {
            Err(plainer) => file.wrong(plainer),
            Ok(_) => file.wrong(error),
        };
        vectors.extend(File::parse(&text).map_err(refusal)?.vectors);
    }
    if vectors.is_empty() {
        return Err(Failure::cannot_run(format!("there are no vectors in {}", path.display())));
    }
    note(format!("{} from {}", counted(vectors.len(), "vector"), counted(paths.len(), "file")));
    Ok(vectors)
}

fn print(
    report: &Report<'_>,
    arguments: &Arguments,
    vectors: Option<&PathBuf>,
    mut output: Output,
) -> Result {
    let rerun = |id: &str| arguments.rerun(id, vectors);
    match arguments.format() {
        Format::Text => output.write_all(report.text(&rerun).as_bytes())?,
        Format::Json => report.records(&rerun).iter().try_for_each(|record| output.json(record))?,
        Format::Junit => output.write_all(report.junit(&rerun).as_bytes())?,
    }
    output.finish()
}

fn serve(reference: &Reference) -> Result {
    let mut output = Output::open(None)?;
    for (number, line) in (1..).zip(io::stdin().lock().lines()) {
        let line = line.map_err(|error| unreadable("standard input", &error))?;
        let line = line.trim_start_matches('\u{feff}').trim();
        if !line.is_empty() {
            let request = serde_json::from_str(line)
                .map_err(|_| Failure::wrong(format!("line {number}: this is not JSON")))?;
            output.json(&reference.reply(&request))?;
            output.flush()?;
        }
    }
    output.finish()
}
