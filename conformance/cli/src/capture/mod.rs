//! Runs a capture through the decoder, from a file or as it arrives down a pipe.

mod datagrams;
mod files;
mod filter;
mod kind;
mod options;
mod progress;

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, TryRecvError};
use std::time::Duration;

use posewire_capture::{Datagram, Decoder, Summary};

use crate::failure::{Failure, Result, note};
use crate::input::Source;
use crate::interrupt;
use datagrams::Ending;
use files::Files;
pub use filter::{Client, Filter, bare_name};
pub use kind::is_capture;
pub use options::{Options, movement};
use progress::{Meter, Progress};

/// A live capture that has been quiet this long is not waited on any more.
const QUIET: Duration = Duration::from_millis(300);
const PACKETS_IN_FLIGHT: usize = 512;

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

/// Reads capture files, or datagrams in hex, to their end or to Ctrl-C. Says whether they were whole.
pub fn read(source: Source, decoder: &mut Decoder, consumer: &mut dyn Consumer) -> Result<bool> {
    interrupt::let_capture_finish();
    let is_live = source.size.is_none();
    let meter = Meter::default();
    let progress = Progress::new(&source, meter.clone());
    let datagrams = Files::open(source, meter)?;
    let mut pipeline = Pipeline { decoder, consumer, progress, start: None };
    let ending = if is_live { pipeline.follow(datagrams)? } else { pipeline.run(datagrams)? };
    pipeline.decoder.finish();
    pipeline.consumer.take(pipeline.decoder, pipeline.start)?;
    pipeline.consumer.pause()?;
    drop(pipeline);
    ending.notes.iter().for_each(note);
    ending.failure.map_or(Ok(!ending.has_skipped), Err)
}

/// Ends a decoder without freeing it, which for hundreds of connections would take a while.
pub fn into_summary(decoder: Decoder) -> Summary {
    std::mem::ManuallyDrop::new(decoder).summary()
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

    fn run(&mut self, mut datagrams: Files) -> Result<Ending> {
        for datagram in &mut datagrams {
            if !self.push(datagram)? {
                return Ok(Ending::default());
            }
        }
        self.drain()?;
        Ok(datagrams.ending())
    }

    /// The same for a pipe. A thread does the reading, which leaves this one free to notice a silence.
    fn follow(&mut self, mut datagrams: Files) -> Result<Ending> {
        let (sender, receiver) = mpsc::sync_channel(PACKETS_IN_FLIGHT);
        let reader = std::thread::spawn(move || {
            let _ = datagrams.try_for_each(|datagram| sender.send(datagram));
            datagrams.ending()
        });
        while let Some(datagram) = self.wait(&receiver)? {
            if !self.push(datagram)? {
                return Ok(Ending::default());
            }
        }
        self.drain()?;
        reader.join().map_err(|_| Failure::cannot_run("the capture could not be read"))
    }

    fn wait(&mut self, receiver: &Receiver<Datagram>) -> Result<Option<Datagram>> {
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
