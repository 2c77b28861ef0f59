//! Reads pcap and pcapng a block at a time, never waiting for more bytes than that block needs.

use std::io::{self, Read};

use pcap_parser::nom::Err;

use super::Datagram;
use super::blocks::{Packet, Section, is_file_start};
use super::compression::{Compression, Input};
use super::link::{self, Udp};
use super::unread::{Counts, Unread};
use crate::{Error, limits};

const CHUNK_BYTES: usize = 1 << 16;

/// Whether a file that starts with these four bytes is pcap, pcapng, gzip, zstd or lz4.
pub fn is_capture(start: &[u8]) -> bool {
    is_file_start(start) || Compression::of(start).is_some()
}

/// The UDP datagrams of pcap or pcapng files, end to end, which may be compressed with gzip, zstd
/// or lz4. A datagram in a tunnel is given with its inner addresses.
///
/// After an error there are no more. A file that is cut off gives all that lie before the cut.
pub struct CaptureReader<'a> {
    input: Input<'a>,
    buffer: Vec<u8>,
    /// The part of the buffer that has been filled and not yet parsed.
    unread: std::ops::Range<usize>,
    section: Section,
    seen: Seen,
    has_ended: bool,
}

#[derive(Default)]
struct Seen {
    packets: u64,
    passed_over: Counts,
}

impl<'a> CaptureReader<'a> {
    /// Reads just enough to see that this is a capture.
    pub fn new(input: impl Read + Send + 'a) -> Result<Self, Error> {
        let (start, input) = peek(Box::new(input))?;
        let (start, input) = match Compression::of(&start) {
            Some(Compression::Gzip) => {
                peek(Compression::Gzip.undo(input)).map_err(|_| Error::NotACapture)?
            }
            Some(other) => peek(other.undo(input)).map_err(|error| read_error(error, 0))?,
            None => (start, input),
        };
        if !is_file_start(&start) {
            return Err(Error::NotACapture);
        }
        Ok(Self {
            input,
            buffer: vec![0; 4 * CHUNK_BYTES],
            unread: 0..0,
            section: Section::new(),
            seen: Seen::default(),
            has_ended: false,
        })
    }

    /// How many packets of any kind have been read.
    pub fn packets(&self) -> u64 {
        self.seen.packets
    }

    /// What was passed over, by name and with counts.
    pub fn notes(&self) -> Vec<String> {
        self.seen.passed_over.notes()
    }

    /// Whether a packet was passed over because of a limit.
    #[doc(hidden)]
    pub fn has_met_a_limit(&self) -> bool {
        self.seen.passed_over.has(Unread::TooDeep)
    }

    fn read(&mut self) -> Result<Option<Datagram>, Error> {
        loop {
            let damaged = |packets, why: &str| Error::Damaged(packets, why.to_owned());
            match self.section.block(&self.buffer[self.unread.clone()]) {
                Ok((rest, packet)) => {
                    let datagram = packet.and_then(|packet| self.seen.datagram(&packet));
                    self.unread.start = self.unread.end - rest.len();
                    if datagram.is_some() {
                        return Ok(datagram);
                    }
                }
                Err(Err::Incomplete(_)) if self.unread.len() > limits::BLOCK_BYTES => {
                    return Err(damaged(self.seen.packets, "a block is past the limit of 8 MiB"));
                }
                Err(Err::Incomplete(_)) => match self.fill() {
                    Ok(0) if self.unread.is_empty() => return Ok(None),
                    Ok(0) => return Err(Error::CutOff(self.seen.packets)),
                    Ok(_) => {}
                    Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                    Err(error) => return Err(read_error(error, self.seen.packets)),
                },
                Err(_) => {
                    return Err(damaged(self.seen.packets, "a block's header or length is wrong"));
                }
            }
        }
    }

    fn fill(&mut self) -> io::Result<usize> {
        if self.buffer.len() - self.unread.end < CHUNK_BYTES {
            self.buffer.copy_within(self.unread.clone(), 0);
            self.unread = 0..self.unread.len();
            self.buffer.resize(self.buffer.len().max(self.unread.end + CHUNK_BYTES), 0);
        }
        let filled = self.input.read(&mut self.buffer[self.unread.end..])?;
        self.unread.end += filled;
        Ok(filled)
    }
}

impl Iterator for CaptureReader<'_> {
    type Item = Result<Datagram, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let next = if self.has_ended { None } else { self.read().transpose() };
        self.has_ended = !matches!(next, Some(Ok(_)));
        next
    }
}

/// The first four bytes, and a reader that still starts with them.
fn peek(mut input: Input<'_>) -> io::Result<(Vec<u8>, Input<'_>)> {
    let mut start = Vec::new();
    input.by_ref().take(4).read_to_end(&mut start)?;
    Ok((start.clone(), Box::new(io::Cursor::new(start).chain(input))))
}

fn read_error(error: io::Error, packets: u64) -> Error {
    match error.kind() {
        io::ErrorKind::UnexpectedEof => Error::CutOff(packets),
        io::ErrorKind::InvalidInput => Error::Damaged(packets, error.to_string()),
        _ => error.into(),
    }
}

impl Seen {
    fn datagram(&mut self, packet: &Packet<'_>) -> Option<Datagram> {
        self.packets += 1;
        let link = packet.link.ok_or(Unread::Protocol("no known interface"));
        let udp = link.and_then(|link| link::udp(link, packet.bytes));
        let Udp { from, to, payload, is_cut } =
            udp.map_err(|why| self.passed_over.add(why)).ok()?;
        if let Some(hidden) = Unread::inside_udp([from.port(), to.port()], payload.len()) {
            self.passed_over.add(hidden);
        }
        let payload = payload.to_vec();
        Some(Datagram { number: self.packets, time: packet.time, from, to, payload, is_cut })
    }
}
