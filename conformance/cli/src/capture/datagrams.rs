//! Datagrams from a capture file, or from lines of hex.

use std::io::{self, BufRead, BufReader, Cursor};

use posewire_capture::{CaptureReader, Datagram, Error};
use posewire_input::hex::{self, Direction};

use super::kind::refuse_other_formats;
use crate::failure::{Failure, Result};
use crate::input::{Source, unreadable};
use crate::limits::LINE_BYTES;
use crate::output::counted;

pub struct Datagrams {
    name: String,
    container: Container,
    failure: Option<Failure>,
    has_ended: bool,
    /// How many lines were not hex, and what was wrong with the first.
    bad_lines: Option<(usize, posewire_input::Error)>,
}

enum Container {
    File(Box<CaptureReader<'static>>),
    Lines { text: LineReader, lines: usize, datagrams: u64 },
}

/// Lines that end as on Unix, on Windows or on an old Mac.
struct LineReader {
    reader: Box<dyn BufRead + Send>,
    after_return: bool,
}

/// Why there were no more datagrams.
#[derive(Default)]
pub struct Ending {
    pub failure: Option<Failure>,
    pub notes: Vec<String>,
    pub has_skipped: bool,
}

impl Ending {
    pub fn append(&mut self, later: Self) {
        self.failure = self.failure.take().or(later.failure);
        self.notes.extend(later.notes);
        self.has_skipped |= later.has_skipped;
    }
}

impl Datagrams {
    pub fn open(mut source: Source) -> Result<Self> {
        let name = source.name.clone();
        let start = source.peek()?;
        if !posewire_capture::is_capture(&start) {
            refuse_other_formats(&mut source)?;
        }
        let lines = |reader| Container::Lines {
            text: LineReader { reader, after_return: false },
            lines: 0,
            datagrams: 0,
        };
        let container = if posewire_capture::is_capture(&start) {
            Container::File(
                CaptureReader::new(source.reader)
                    .map_err(|error| Failure::wrong(format!("{name}: {error}")))?
                    .into(),
            )
        } else if start.iter().take(4).all(|byte| matches!(byte, 1..128)) {
            lines(Box::new(BufReader::new(source.reader)))
        } else {
            // Only plain text can be split into lines before it is decoded.
            let contents = source.read_all()?;
            let text = posewire_input::text(&contents.bytes)
                .map_err(|_| contents.wrong(Error::NotACapture))?;
            lines(Box::new(Cursor::new(text.into_owned())))
        };
        Ok(Self { name, container, failure: None, has_ended: false, bad_lines: None })
    }

    pub fn has_ended(&self) -> bool {
        self.has_ended
    }

    /// How many of any kind have been read.
    pub fn packets(&self) -> u64 {
        match &self.container {
            Container::File(file) => file.packets(),
            Container::Lines { datagrams, .. } => *datagrams,
        }
    }

    pub fn ending(self) -> Ending {
        let mut ending = Ending::default();
        if let Container::File(file) = self.container {
            ending.notes = file.notes();
            ending.has_skipped = file.has_met_a_limit();
        }
        if let Some((count, first)) = self.bad_lines {
            let lines = counted(count, "line");
            ending.notes.push(format!("passed over {lines}, starting with {first}"));
            ending.has_skipped = true;
        }
        match self.failure {
            Some(Failure::Wrong(why)) => {
                ending.notes.push(format!("{why}; everything before that was read"));
                ending.has_skipped = true;
            }
            failure => ending.failure = failure,
        }
        for note in &mut ending.notes {
            *note = format!("{}: {note}", self.name);
        }
        ending
    }

    fn read(&mut self) -> Result<Option<Datagram>> {
        let (text, lines, datagrams) = match &mut self.container {
            Container::Lines { text, lines, datagrams } => (text, lines, datagrams),
            Container::File(file) => {
                return file.next().transpose().map_err(|error| match error {
                    Error::Io(error) => unreadable(&self.name, &error),
                    error => Failure::wrong(error),
                });
            }
        };
        loop {
            *lines += 1;
            let Some(line) = text.line().map_err(|error| unreadable(&self.name, &error))? else {
                return Ok(None);
            };
            if line.len() > LINE_BYTES {
                let most = LINE_BYTES >> 20;
                return Err(Failure::wrong(format!(
                    "line {lines} is past the limit of {most} MiB"
                )));
            }
            match hex::datagram(String::from_utf8_lossy(&line).trim_end(), *lines) {
                Ok(None) => {}
                Ok(Some(parsed)) => {
                    *datagrams += 1;
                    let from_server = parsed.direction.map(|side| side == Direction::Left);
                    return Ok(Some(Datagram::bare(*datagrams, from_server, parsed.bytes)));
                }
                Err(error) => {
                    let (count, _) = self.bad_lines.get_or_insert((0, error));
                    *count += 1;
                }
            }
        }
    }
}

impl LineReader {
    /// It never waits for more than the line, and gives up a little past the limit.
    fn line(&mut self) -> io::Result<Option<Vec<u8>>> {
        if std::mem::take(&mut self.after_return) && self.reader.fill_buf()?.starts_with(b"\n") {
            self.reader.consume(1);
        }
        let mut line = Vec::new();
        while line.len() <= LINE_BYTES {
            let ready = self.reader.fill_buf()?;
            if ready.is_empty() {
                return Ok(Some(line).filter(|line| !line.is_empty()));
            }
            let len = ready.iter().take_while(|byte| !b"\r\n".contains(byte)).count();
            let ending = ready.get(len).copied();
            line.extend(&ready[..len]);
            self.reader.consume(len + usize::from(ending.is_some()));
            if ending.is_some() {
                self.after_return = ending == Some(b'\r');
                break;
            }
        }
        Ok(Some(line))
    }
}

impl Iterator for Datagrams {
    type Item = Datagram;

    fn next(&mut self) -> Option<Datagram> {
        let next = self.read().unwrap_or_else(|failure| {
            self.failure = Some(failure);
            None
        });
        self.has_ended = next.is_none();
        next
    }
}
