//! A line on the terminal that shows how far a long read has come.

use std::io::{self, IsTerminal, Read, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use crate::input::Source;

const INTERVAL: Duration = Duration::from_millis(500);

pub struct Progress {
    meter: Meter,
    size: Option<u64>,
    /// `None` if there is no terminal to show it on.
    last_shown: Option<Instant>,
    width: usize,
}

/// Counts the bytes that are read, which for a pipe is on another thread.
#[derive(Clone, Default)]
pub struct Meter(Arc<AtomicU64>);

impl Meter {
    pub fn watch(&self, source: &mut Source) {
        let reader = std::mem::replace(&mut source.reader, Box::new(io::empty()));
        source.reader = Box::new(CountingReader(reader, self.0.clone()));
    }
}

struct CountingReader(Box<dyn Read + Send>, Arc<AtomicU64>);

impl Read for CountingReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let bytes = self.0.read(buffer)?;
        self.1.fetch_add(bytes as u64, Ordering::Relaxed);
        Ok(bytes)
    }
}

impl Progress {
    pub fn new(source: &Source, meter: Meter) -> Self {
        let others = source.others.iter().filter_map(|path| path.metadata().ok());
        Self {
            meter,
            size: source.size.map(|size| size + others.map(|other| other.len()).sum::<u64>()),
            last_shown: io::stderr().is_terminal().then(Instant::now),
            width: 0,
        }
    }

    pub fn show(&mut self, packets: u64) {
        if self.last_shown.is_none_or(|last| last.elapsed() < INTERVAL) {
            return;
        }
        let share = self
            .size
            .map(|size| format!(", {}%", 100 * self.meter.0.load(Ordering::Relaxed) / size.max(1)));
        // The cursor is left at the start of the line, so that any results write over it.
        let line = format!("{packets} packets{}", share.unwrap_or_default());
        self.last_shown = Some(Instant::now());
        self.width = line.len();
        let _ = write!(io::stderr(), "{line}\r");
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if self.width > 0 {
            let _ = write!(io::stderr(), "{}\r", " ".repeat(self.width));
        }
    }
}
