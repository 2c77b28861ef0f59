//! Where results go, and in which form.

mod rows;
mod table;

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use tempfile::NamedTempFile;

use crate::failure::{Failure, Result};
pub use rows::rows;
pub use table::Table;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    /// For reading
    Table,
    /// One record a line
    Json,
    /// For a spreadsheet
    Csv,
}

#[derive(Args)]
#[group(skip)]
pub struct Options {
    /// The form of the results [default: table, or as the ending of -o says]
    #[arg(long, short = 'f', value_enum, value_name = "FORMAT")]
    format: Option<Format>,

    /// Write the results to this file, which is replaced only once they are whole
    #[arg(long, short = 'o', value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Options {
    pub fn format(&self) -> Format {
        let ending =
            self.output.as_deref().and_then(Path::extension).map(|e| e.to_ascii_lowercase());
        self.format.unwrap_or(match ending.as_ref().and_then(|ending| ending.to_str()) {
            Some("json" | "jsonl") => Format::Json,
            Some("csv") => Format::Csv,
            _ => Format::Table,
        })
    }

    pub fn open(&self) -> Result<Output> {
        Output::open(self.output.as_deref())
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
        let buffered = |writer: Box<dyn Write>| BufWriter::with_capacity(1 << 16, writer);
        let Some(path) = path.filter(|path| *path != Path::new("-")) else {
            return Ok(Self { writer: buffered(Box::new(io::stdout().lock())), unfinished: None });
        };
        let open = || -> io::Result<Self> {
            // A device or a pipe cannot be replaced, only written to.
            if fs::metadata(path).is_ok_and(|existing| !existing.is_file()) {
                return Ok(Self {
                    writer: buffered(Box::new(File::create(path)?)),
                    unfinished: None,
                });
            }
            let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
            let create = |path: &Path| File::create_new(path);
            let file = tempfile::Builder::new().make_in(path.parent().unwrap_or(&path), create)?;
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

    /// Writes a result that is one piece of text.
    pub fn whole(path: Option<&Path>, text: &str) -> Result {
        let mut output = Self::open(path)?;
        output.write_all(text.as_bytes())?;
        output.finish()
    }

    pub fn json(&mut self, record: &serde_json::Value) -> Result {
        Ok(writeln!(self, "{}", json_text(record))?)
    }

    pub fn finish(mut self) -> Result {
        self.writer.flush()?;
        drop(self.writer);
        if let Some((file, path)) = self.unfinished {
            file.persist(path).map_err(|error| error.error)?;
        }
        Ok(())
    }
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

/// JSON lets through some characters that a terminal acts on, but any may be escaped.
pub fn json_text(value: &serde_json::Value) -> String {
    let text = value.to_string();
    if text.bytes().all(|byte| byte < 0x7f) {
        return text;
    }
    let is_safe = |c: char| posewire_input::printable(c.encode_utf8(&mut [0; 4])).chars().eq([c]);
    let escaped =
        |c: char| c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")).collect();
    text.chars().map(|c| if is_safe(c) { c.to_string() } else { escaped(c) }).collect()
}
