//! Datagrams from a capture file, or from lines of hex.

use std::io::{BufRead, BufReader, Cursor, Read};

use posewire_capture::{CaptureReader, Datagram, Error};
use posewire_input::hex::{self, Direction};

use crate::failure::{Failure, Result};
use crate::input::{Source, unreadable};

/// Room for the largest UDP payload, however its digits are spaced.
const LINE_BYTES: u64 = 1 << 20;

pub struct Datagrams {
    name: String,
    form: Form,
    failure: Option<Failure>,
}

enum Form {
    File(Box<CaptureReader<'static>>),
    Lines { text: Box<dyn BufRead + Send>, lines: usize, datagrams: u64 },
}

/// Why there were no more datagrams.
#[derive(Default)]
pub struct Ending {
    pub failure: Option<Failure>,
    pub notes: Vec<String>,
}

impl Datagrams {
    pub fn open(mut source: Source) -> Result<Self> {
        let (name, start) = (source.name.clone(), source.peek()?);
        let lines = |text| Form::Lines { text, lines: 0, datagrams: 0 };
        let form = if posewire_capture::is_capture(&start) {
            Form::File(
                CaptureReader::new(source.reader)
                    .map_err(|error| Failure::wrong(format!("{name}: {error}")))?
                    .into(),
            )
        } else if start.is_ascii() && !start.contains(&0) {
            lines(Box::new(BufReader::new(source.reader)))
        } else {
            // Only plain text can be split into lines before it is decoded.
            let contents = source.read_all()?;
            let text = posewire_input::text(&contents.bytes)
                .map_err(|_| contents.wrong(Error::NotACapture))?;
            lines(Box::new(Cursor::new(text.into_owned())))
        };
        Ok(Self { name, form, failure: None })
    }

    pub fn ending(self) -> Ending {
        Ending {
            failure: self.failure,
            notes: if let Form::File(file) = self.form { file.notes() } else { Vec::new() },
        }
    }

    fn read(&mut self) -> Result<Option<Datagram>> {
        let (text, lines, datagrams) = match &mut self.form {
            Form::Lines { text, lines, datagrams } => (text, lines, datagrams),
            Form::File(file) => {
                return file.next().transpose().map_err(|error| match error {
                    Error::Io(error) => unreadable(&self.name, &error),
                    error => Failure::wrong(error),
                });
            }
        };
        loop {
            let mut line = Vec::new();
            *lines += 1;
            match text
                .take(LINE_BYTES)
                .read_until(b'\n', &mut line)
                .map_err(|error| unreadable(&self.name, &error))?
            {
                0 => return Ok(None),
                length if length as u64 == LINE_BYTES => {
                    return Err(Failure::wrong(format!("line {lines} is past the limit of 1 MiB")));
                }
                _ => {}
            }
            if line.trim_ascii_end().contains(&b'\r') {
                // These are several lines, ended as on an old Mac. Read them again one by one.
                line.iter_mut().filter(|byte| **byte == b'\r').for_each(|byte| *byte = b'\n');
                let rest = std::mem::replace(text, Box::new(std::io::empty()));
                (*text, *lines) = (Box::new(Cursor::new(line).chain(rest)), *lines - 1);
                continue;
            }
            if let Some(parsed) = hex::datagram(String::from_utf8_lossy(&line).trim_end(), *lines)
                .map_err(Failure::wrong)?
            {
                *datagrams += 1;
                let from_server = parsed.direction.map(|direction| direction == Direction::Left);
                return Ok(Some(Datagram::bare(*datagrams, from_server, parsed.bytes)));
            }
        }
    }
}

impl Iterator for Datagrams {
    type Item = Datagram;

    fn next(&mut self) -> Option<Datagram> {
        self.read().map_err(|failure| self.failure = Some(failure)).ok()?
    }
}
