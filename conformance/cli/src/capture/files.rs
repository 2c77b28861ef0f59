//! Several files as one capture, merged by time and numbered as `mergecap` would.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::time::Duration;

use posewire_capture::Datagram;

use super::datagrams::{Datagrams, Ending};
use super::progress::Meter;
use crate::failure::Result;
use crate::input::Source;
use crate::interrupt;
use crate::limits::OPEN_FILES;

pub struct Files {
    /// With the time of their first datagram, the earliest first.
    waiting: VecDeque<(Option<Duration>, PathBuf)>,
    open: Vec<OpenFile>,
    meter: Meter,
    is_live: bool,
    packets: u64,
    ending: Ending,
}

struct OpenFile {
    datagrams: Datagrams,
    next: Option<Datagram>,
    /// Its packets that are counted in the whole capture's.
    counted: u64,
}

impl Files {
    /// A file that is no capture is refused before anything is decoded.
    pub fn open(mut source: Source, meter: Meter) -> Result<Self> {
        let others = std::mem::take(&mut source.others);
        let mut waiting = Vec::new();
        for path in others {
            waiting.push((start_time(&path)?, path));
        }
        waiting.sort_by_key(|(start, _)| *start);
        let mut files = Self {
            waiting: waiting.into(),
            open: Vec::new(),
            meter,
            is_live: source.size.is_none(),
            packets: 0,
            ending: Ending::default(),
        };
        files.add(source)?;
        Ok(files)
    }

    pub fn ending(mut self) -> Ending {
        while !self.open.is_empty() {
            self.close(0);
        }
        if interrupt::was_pressed() {
            self.ending.notes.push(format!("stopped by Ctrl-C after packet {}", self.packets));
            self.ending.has_skipped |= !self.is_live;
        }
        self.ending
    }

    fn add(&mut self, mut source: Source) -> Result {
        self.meter.watch(&mut source);
        if source.size.is_none() {
            source.reader = Box::new(interrupt::Pipe::new(source.reader));
        }
        self.open.push(OpenFile { datagrams: Datagrams::open(source)?, next: None, counted: 0 });
        Ok(())
    }

    fn close(&mut self, index: usize) {
        let file = self.open.remove(index);
        if file.datagrams.has_ended() {
            self.packets += file.datagrams.packets() - file.counted;
        }
        self.ending.append(file.datagrams.ending());
    }

    /// This waits until a datagram is asked for, so that a live one is never held back.
    fn read_ahead(&mut self) {
        let mut index = 0;
        while let Some(file) = self.open.get_mut(index) {
            if file.next.is_none() {
                file.next = file.datagrams.next();
            }
            match file.next {
                Some(_) => index += 1,
                None => self.close(index),
            }
        }
    }

    fn read(&mut self) -> Result<Option<Datagram>> {
        loop {
            self.read_ahead();
            let earliest = self.open.iter().map(OpenFile::time).min();
            let is_due = |start| earliest.is_none_or(|earliest| start < earliest);
            let has_room = self.open.len() < OPEN_FILES;
            match self.waiting.front() {
                Some((start, path)) if has_room && is_due(*start) => {
                    let source = Source::open(Some(path))?;
                    self.waiting.pop_front();
                    self.add(source)?;
                }
                _ => break,
            }
        }
        let Some(file) = self.open.iter_mut().min_by_key(|file| file.time()) else {
            return Ok(None);
        };
        Ok(file.next.take().map(|mut datagram| {
            self.packets += datagram.number - file.counted;
            file.counted = datagram.number;
            datagram.number = self.packets;
            datagram
        }))
    }
}

impl OpenFile {
    fn time(&self) -> Option<Duration> {
        self.next.as_ref()?.time
    }
}

impl Iterator for Files {
    type Item = Datagram;

    fn next(&mut self) -> Option<Datagram> {
        if interrupt::was_pressed() && !self.is_live {
            return None;
        }
        self.read().unwrap_or_else(|failure| {
            self.ending.failure = Some(failure);
            None
        })
    }
}

/// A pipe can be read only once, so its time is not known beforehand.
fn start_time(path: &Path) -> Result<Option<Duration>> {
    if path == Path::new("-") || path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
        return Ok(None);
    }
    let mut datagrams = Datagrams::open(Source::open(Some(path))?)?;
    Ok(datagrams.next().and_then(|datagram| datagram.time))
}
