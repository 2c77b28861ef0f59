//! Where results go, and in which form.

mod excel;
mod rows;
mod table;

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::net::SocketAddr;
use std::path::{Component, Path, PathBuf, Prefix};

use clap::{Args, ValueEnum};
use posewire_capture::render;
use posewire_spec::escape::make_json_printable;
use tempfile::{NamedTempFile, PersistError};

use crate::failure::{Failure, Result};
use excel::Excel;
pub use rows::{Row, rows};
pub use table::Table;

pub const BUFFER_BYTES: usize = 1 << 16;

/// What a command writes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Table,
    Json,
    Csv,
}

/// What a user asks for.
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Choice {
    /// For reading
    Table,
    /// One record a line
    Json,
    /// For a script or a database
    Csv,
    /// CSV whose long ids a spreadsheet does not round
    Excel,
}

impl From<Format> for render::Format {
    fn from(format: Format) -> Self {
        match format {
            Format::Table => Self::Table,
            Format::Json => Self::Json,
            Format::Csv => Self::Csv,
        }
    }
}

#[derive(Args)]
#[group(skip)]
pub struct Options {
    /// The form of the results [default: table, or as the ending of -o says]
    #[arg(long, short = 'f', value_enum, value_name = "FORMAT")]
    format: Option<Choice>,

    /// Write the results to this file, which is replaced only once they are whole
    #[arg(long, short = 'o', value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Options {
    pub fn format(&self) -> Format {
        let ending =
            self.output.as_deref().and_then(Path::extension).map(|e| e.to_ascii_lowercase());
        match (self.format, ending.as_ref().and_then(|ending| ending.to_str())) {
            (Some(Choice::Json), _) | (None, Some("json" | "jsonl")) => Format::Json,
            (Some(Choice::Csv | Choice::Excel), _) | (None, Some("csv")) => Format::Csv,
            _ => Format::Table,
        }
    }

    pub fn open(&self) -> Result<Output> {
        let output = Output::open(self.output.as_deref())?;
        Ok(if self.format == Some(Choice::Excel) { output.for_excel() } else { output })
    }
}

/// Buffered results. A file takes its name only at [`finish`](Self::finish).
pub struct Output {
    writer: BufWriter<Box<dyn Write>>,
    unfinished: Option<(NamedTempFile, PathBuf)>,
}

impl Output {
    /// No path, or `-`, is standard output.
    pub fn open(path: Option<&Path>) -> Result<Self> {
        match path.filter(|path| crate::input::is_an_input(path)) {
            Some(input) => Err(Failure::cannot_run(format!(
                "the results would replace an input, {}; name another file",
                input.display()
            ))),
            None => Self::replacing(path),
        }
    }

    /// The same, for a file that is read in order to be written again.
    pub fn replacing(path: Option<&Path>) -> Result<Self> {
        let buffered = |writer: Box<dyn Write>| BufWriter::with_capacity(BUFFER_BYTES, writer);
        let Some(path) = path.filter(|path| *path != Path::new("-")) else {
            return Ok(Self { writer: buffered(Box::new(io::stdout().lock())), unfinished: None });
        };
        let open = || -> io::Result<Self> {
            if is_device(path) {
                return Ok(Self {
                    writer: buffered(Box::new(File::options().write(true).open(path)?)),
                    unfinished: None,
                });
            }
            // Only a link needs resolving, which on Windows puts `\\?\` before the path.
            let linked = path.is_symlink().then(|| fs::canonicalize(path).ok()).flatten();
            let path = linked.map_or_else(|| std::path::absolute(path), Ok)?;
            let create = |path: &Path| File::create_new(path);
            let file = tempfile::Builder::new().make_in(path.parent().unwrap_or(&path), create)?;
            crate::interrupt::remove_if_stopped(file.path());
            if let Ok(existing) = fs::metadata(&path) {
                file.as_file().set_permissions(existing.permissions())?;
            }
            Ok(Self {
                writer: buffered(Box::new(file.as_file().try_clone()?)),
                unfinished: Some((file, path)),
            })
        };
        open().map_err(|error| {
            Failure::cannot_run(format!("cannot write {}: {}", path.display(), error.kind()))
        })
    }

    fn for_excel(self) -> Self {
        Self { writer: BufWriter::new(Box::new(Excel::new(self.writer))), ..self }
    }

    /// Writes a result that is one piece of text.
    pub fn whole(path: Option<&Path>, text: &str) -> Result {
        let mut output = Self::open(path)?;
        output.write_all(text.as_bytes())?;
        output.finish()
    }

    pub fn json(&mut self, record: &serde_json::Value) -> Result {
        let mut text = record.to_string().into_bytes();
        make_json_printable(&mut text, 0);
        text.push(b'\n');
        Ok(self.write_all(&text)?)
    }

    pub fn finish(mut self) -> Result {
        self.writer.flush()?;
        drop(self.writer);
        if let Some((file, path)) = self.unfinished {
            file.persist(&path).map_err(|error| keep_beside(&path, error))?;
        }
        Ok(())
    }
}

/// A device or a pipe cannot be replaced, only written to. Windows knows `NUL` and `CON` by name alone.
fn is_device(path: &Path) -> bool {
    let absolute = std::path::absolute(path).unwrap_or_default();
    match absolute.components().next() {
        Some(Component::Prefix(prefix)) if matches!(prefix.kind(), Prefix::DeviceNS(_)) => true,
        _ => fs::metadata(path).is_ok_and(|existing| !existing.is_file()),
    }
}

/// Saves results that cannot take their name, as while Excel holds the old file open.
fn keep_beside(path: &Path, PersistError { error, mut file }: PersistError) -> Failure {
    file.disable_cleanup(true);
    let numbered = |number: u32| match path.extension() {
        Some(ending) => path.with_extension(format!("{number}.{}", ending.display())),
        None => path.with_extension(number.to_string()),
    };
    let hidden = file.path().to_owned();
    let free = (1..).map(numbered).find(|name| !name.exists());
    let kept = free.filter(|name| file.persist_noclobber(name).is_ok()).unwrap_or(hidden);
    Failure::cannot_run(format!(
        "cannot replace {}: {error}. Is it open in another program? The results are in {}",
        path.display(),
        kept.display()
    ))
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.writer.write_all(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

/// `1 player`, `2 players`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Datagrams given in hex have no addresses.
pub fn connection_name(client: SocketAddr) -> String {
    if client.ip().is_unspecified() { "-".to_owned() } else { client.to_string() }
}
