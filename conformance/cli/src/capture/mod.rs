//! Runs a capture through the decoder, from a file or as it arrives down a pipe.

mod datagrams;
mod filter;
mod options;
mod progress;

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, TryRecvError};
use std::time::Duration;

use posewire_capture::{Datagram, Decoder};

use crate::failure::{Failure, Result, note};
use crate::input::Source;
use datagrams::{Datagrams, Ending};
pub use filter::{Client, Filter, bare_name};
pub use options::{Options, movement};
use progress::Progress;

/// A live capture that has been quiet this long is not waited on any more.
const QUIET: Duration = Duration::from_millis(300);
const PACKETS_IN_FLIGHT: usize = 512;
/// A file's packets are handed over this many at a time.
const BATCH: usize = 128;

/// Takes what the decoder has found so far.
pub trait Consumer {
    /// Says whether to go on. `start` is the time of the capture's first datagram.
    fn take(&mut self, decoder: &mut Decoder, start: Option<Duration>) -> Result<bool>;

    /// Nothing more is ready, so show what there is.
    fn pause(&mut self) -> Result {
        Ok(())
    }
}

impl<F: FnMut(&mut Decoder) -> Result<bool>> Consumer for F {
    fn take(&mut self, decoder: &mut Decoder, _: Option<Duration>) -> Result<bool> {
        self(decoder)
    }
}

/// Whether the input is a capture file, going by its first bytes.
pub fn is_capture(source: &mut Source) -> Result<bool> {
    Ok(posewire_capture::is_capture(&source.peek()?))
}

/// Reads a capture file, or datagrams in hex, to its end. Says whether the file was whole.
pub fn read(
    mut source: Source,
    decoder: &mut Decoder,
    consumer: &mut dyn Consumer,
) -> Result<bool> {
    let name = source.name.clone();
    let is_live = source.size.is_none();
    let progress = Progress::watch(&mut source);
    let datagrams = Datagrams::open(source)?;
    let mut pipeline = Pipeline { decoder, consumer, progress, start: None };
    let ending = pipeline.run(datagrams, is_live)?;
    pipeline.decoder.finish();
    pipeline.consumer.take(pipeline.decoder, pipeline.start)?;
    pipeline.consumer.pause()?;
    drop(pipeline);
    ending.notes.iter().for_each(note);
    match ending.failure {
        Some(Failure::Wrong(why)) => {
            note(format!("{name}: {why}; everything before that was read"))
        }
        Some(failure) => return Err(failure),
        None => return Ok(!ending.has_skipped),
    }
    Ok(false)
}

struct Pipeline<'a> {
    decoder: &'a mut Decoder,
    consumer: &'a mut dyn Consumer,
    progress: Progress,
    start: Option<Duration>,
}

impl Pipeline<'_> {
    fn push(&mut self, datagram: Datagram) -> Result<bool> {
        self.start = self.start.or(datagram.time);
        self.progress.show(datagram.number);
        self.decoder.push(datagram);
        self.consumer.take(self.decoder, self.start)
    }

    /// A packet at a time, so that their records do not pile up.
    fn drain(&mut self) -> Result<bool> {
        while self.decoder.step() {
            if !self.consumer.take(self.decoder, self.start)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// A thread does the reading, which leaves this one free to decode, and to notice a silence.
    fn run(&mut self, mut datagrams: Datagrams, is_live: bool) -> Result<Ending> {
        let batch_len = if is_live { 1 } else { BATCH };
        let (sender, receiver) = mpsc::sync_channel(PACKETS_IN_FLIGHT / batch_len);
        // Threads that free each other's memory queue for the allocator, so each batch goes back.
        let (spent, returned) = mpsc::channel();
        let reader = std::thread::spawn(move || {
            loop {
                returned.try_iter().for_each(drop);
                let batch: Vec<Datagram> = datagrams.by_ref().take(batch_len).collect();
                let is_last = batch.len() < batch_len;
                if sender.send(batch).is_err() || is_last {
                    return datagrams.ending();
                }
            }
        });
        while let Some(batch) = if is_live { self.wait(&receiver)? } else { receiver.recv().ok() } {
            for datagram in &batch {
                if !self.push(datagram.clone())? {
                    return Ok(Ending::default());
                }
            }
            let _ = spent.send(batch);
        }
        self.drain()?;
        reader.join().map_err(|_| Failure::cannot_run("the capture could not be read"))
    }

    fn wait(&mut self, receiver: &Receiver<Vec<Datagram>>) -> Result<Option<Vec<Datagram>>> {
        match receiver.try_recv() {
            Err(TryRecvError::Empty) => self.consumer.pause()?,
            ready => return Ok(ready.ok()),
        }
        match receiver.recv_timeout(QUIET) {
            Err(RecvTimeoutError::Timeout) => self.drain().and_then(|_| self.consumer.pause())?,
            ready => return Ok(ready.ok()),
        }
        Ok(receiver.recv().ok())
    }
}
