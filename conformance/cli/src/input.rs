//! Reads the file that a command was given, or standard input.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use same_file::Handle;

use crate::failure::{Failure, Result};
use crate::limits::{INPUT_BYTES, PEEK_BYTES};

/// Every file that has been opened for reading, so that no result is written over one.
static OPENED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

pub fn protect(path: &Path) {
    if let (Ok(mut opened), Ok(path)) = (OPENED.lock(), path.canonicalize()) {
        opened.push(path);
    }
}

/// Whether the file was named as an input, or is what standard input reads.
pub fn is_an_input(path: &Path) -> bool {
    let was_opened = |path: PathBuf| OPENED.lock().is_ok_and(|opened| opened.contains(&path));
    let is_stdin = |file: Handle| Handle::stdin().is_ok_and(|stdin| stdin == file);
    path.is_file()
        && (path.canonicalize().is_ok_and(was_opened)
            || Handle::from_path(path).is_ok_and(is_stdin))
}

/// An open input, and what to call it in a message.
pub struct Source {
    pub name: String,
    pub reader: Box<dyn Read + Send>,
    /// `None` for a pipe, whose writer may still be at work.
    pub size: Option<u64>,
    /// More files of the same capture, not yet opened.
    pub others: Vec<PathBuf>,
}

/// An input that has been read whole.
pub struct Contents {
    pub name: String,
    pub bytes: Vec<u8>,
}

impl Source {
    /// No path, or `-`, is standard input.
    pub fn open(path: Option<&Path>) -> Result<Self> {
        let Some(path) = path.filter(|path| *path != Path::new("-")) else {
            if path.is_none() && io::stdin().is_terminal() {
                return Err(Failure::cannot_run("nothing to read: name a file, or pipe one in"));
            }
            return Ok(Self {
                name: "standard input".to_owned(),
                reader: Box::new(io::stdin()),
                size: None,
                others: Vec::new(),
            });
        };
        let name = path.display().to_string();
        protect(path);
        let file = File::open(path).map_err(|error| unreadable(&name, &error))?;
        let size = file
            .metadata()
            .ok()
            .filter(|metadata| metadata.is_file())
            .map(|metadata| metadata.len());
        Ok(Self { name, reader: Box::new(file), size, others: Vec::new() })
    }

    /// The first of a capture's files, with the paths of the others.
    pub fn open_all(paths: &[PathBuf]) -> Result<Self> {
        paths.iter().for_each(|path| protect(path));
        let first = Self::open(paths.first().map(PathBuf::as_path))?;
        Ok(Self { others: paths.iter().skip(1).cloned().collect(), ..first })
    }

    /// Text from the command line.
    pub fn of_text(name: &str, text: &str) -> Self {
        Self {
            name: name.to_owned(),
            reader: Box::new(io::Cursor::new(text.to_owned())),
            size: Some(text.len() as u64),
            others: Vec::new(),
        }
    }

    /// At least the first four bytes, which are still there to be read.
    pub fn peek(&mut self) -> Result<Vec<u8>> {
        self.peek_until(|start| start.len() >= 4)
    }

    /// The same, for as many bytes as it takes. A pipe is not waited on for more.
    pub fn peek_until(&mut self, is_enough: impl Fn(&[u8]) -> bool) -> Result<Vec<u8>> {
        let mut start = Vec::new();
        let mut chunk = [0; 4096];
        while !is_enough(&start) && start.len() < PEEK_BYTES {
            match self.reader.read(&mut chunk).map_err(|error| unreadable(&self.name, &error))? {
                0 => break,
                len => start.extend(&chunk[..len]),
            }
        }
        let rest = std::mem::replace(&mut self.reader, Box::new(io::empty()));
        self.reader = Box::new(io::Cursor::new(start.clone()).chain(rest));
        Ok(start)
    }

    pub fn read_all(self) -> Result<Contents> {
        let name = self.name;
        if !self.others.is_empty() {
            return Err(Failure::cannot_run(format!(
                "only a capture can be several files, and {name} is not one"
            )));
        }
        let too_large =
            || Failure::wrong(format!("{name} is past the limit of {} MiB", INPUT_BYTES >> 20));
        if self.size > Some(INPUT_BYTES) {
            return Err(too_large());
        }
        let mut bytes = Vec::new();
        let mut reader = self.reader.take(INPUT_BYTES + 1);
        reader.read_to_end(&mut bytes).map_err(|error| unreadable(&name, &error))?;
        if bytes.len() as u64 > INPUT_BYTES {
            return Err(too_large());
        }
        Ok(Contents { name, bytes })
    }
}

impl Contents {
    pub fn read(path: Option<&Path>) -> Result<Self> {
        Source::open(path)?.read_all()
    }

    /// In whatever encoding it was saved.
    pub fn text(&self) -> Result<std::borrow::Cow<'_, str>> {
        if posewire_capture::is_capture(&self.bytes) {
            return Err(
                self.wrong("this is a capture or a compressed file, and text is needed here")
            );
        }
        posewire_input::text(&self.bytes).map_err(|error| self.wrong(error))
    }

    pub fn wrong(&self, error: impl Display) -> Failure {
        Failure::wrong(format!("{}: {error}", self.name))
    }
}

/// The text of a file that a scenario names.
pub fn read_beside(folder: &Path, name: &str) -> Result<String, String> {
    let read = || Ok(Contents::read(Some(&folder.join(name)))?.text()?.into_owned());
    read().map_err(|failure| match failure {
        Failure::Wrong(why) | Failure::CannotRun(why) => why,
        Failure::ClosedPipe => "it cannot be read".to_owned(),
    })
}

pub fn unreadable(name: &str, error: &io::Error) -> Failure {
    Failure::cannot_run(format!("cannot read {name}: {error}"))
}
