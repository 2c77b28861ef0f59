//! Reads pcap and pcapng a block at a time, never waiting for more bytes than that block needs.

use std::io::{self, Read};
use std::time::Duration;

use flate2::read::MultiGzDecoder;
use pcap_parser::nom::{Err, IResult};
use pcap_parser::traits::PcapNGPacketBlock;
use pcap_parser::{Block, Linktype, PcapError, PcapHeader};

use super::Datagram;
use super::link::{Frame, frame};
use crate::{Error, limits};

const GZIP: [u8; 3] = [0x1f, 0x8b, 0x08];
const PCAPNG: [u8; 4] = [0x0a, 0x0d, 0x0d, 0x0a];
/// With microseconds, with nanoseconds, and with the longer headers of some old Linux systems.
const PCAP: [u32; 3] = [0xa1b2_c3d4, 0xa1b2_3c4d, 0xa1b2_cd34];
const CHUNK_BYTES: usize = 1 << 16;

/// Whether a file that starts with these four bytes is pcap, pcapng or gzip.
pub fn is_capture(start: &[u8]) -> bool {
    let is_pcap = |magic: &u32| {
        start.starts_with(&magic.to_le_bytes()) || start.starts_with(&magic.to_be_bytes())
    };
    start.starts_with(&GZIP) || start.starts_with(&PCAPNG) || PCAP.iter().any(is_pcap)
}

/// The UDP datagrams of a pcap or pcapng file, which may be compressed with gzip.
///
/// After an error there are no more. A file that is cut off gives all that lie before the cut.
pub struct CaptureReader<'a> {
    input: Box<dyn Read + Send + 'a>,
    buffer: Vec<u8>,
    /// The part of the buffer that has been filled and not yet parsed.
    unread: std::ops::Range<usize>,
    file: File,
    has_ended: bool,
}

#[derive(Default)]
struct File {
    pcap: Option<PcapHeader>,
    is_pcapng: bool,
    is_big_endian: bool,
    interfaces: Vec<Interface>,
    packets: u64,
    ip_fragments: u64,
    unknown_link: Option<i32>,
}

struct Interface {
    link: Linktype,
    ticks_per_second: u128,
    offset_seconds: i64,
}

type Parsed<'a> = IResult<&'a [u8], Option<Datagram>, PcapError<&'a [u8]>>;

impl<'a> CaptureReader<'a> {
    /// Reads just enough to see that this is a capture.
    pub fn new(input: impl Read + Send + 'a) -> Result<Self, Error> {
        let (start, input) = peek(Box::new(input))?;
        let (start, input) = if start.starts_with(&GZIP) {
            peek(Box::new(MultiGzDecoder::new(input))).map_err(|_| Error::NotACapture)?
        } else {
            (start, input)
        };
        if !is_capture(&start) || start.starts_with(&GZIP) {
            return Err(Error::NotACapture);
        }
        let file = File { is_pcapng: start == PCAPNG, ..File::default() };
        Ok(Self { input, buffer: vec![0; 4 * CHUNK_BYTES], unread: 0..0, file, has_ended: false })
    }

    /// How many packets of any kind have been read.
    pub fn packets(&self) -> u64 {
        self.file.packets
    }

    /// What was passed over that might have been wanted, in words.
    pub fn notes(&self) -> Vec<String> {
        let File { ip_fragments, unknown_link, .. } = self.file;
        let fragments = (ip_fragments > 0)
            .then(|| format!("{ip_fragments} IP fragments were passed over; they are not joined"));
        let link = unknown_link.map(|link| {
            format!("packets of link type {link} were passed over; capture on an Ethernet, loopback or `any` interface")
        });
        fragments.into_iter().chain(link).collect()
    }

    fn read(&mut self) -> Result<Option<Datagram>, Error> {
        loop {
            let damaged = |packets, why: &str| Error::Damaged(packets, why.to_owned());
            match self.file.block(&self.buffer[self.unread.clone()]) {
                Ok((rest, datagram)) => {
                    self.unread.start = self.unread.end - rest.len();
                    if datagram.is_some() {
                        return Ok(datagram);
                    }
                }
                Err(Err::Incomplete(_)) if self.unread.len() > limits::BLOCK_BYTES => {
                    return Err(damaged(self.file.packets, "a block is past the limit of 8 MiB"));
                }
                Err(Err::Incomplete(_)) => match self.fill() {
                    Ok(0) if self.unread.is_empty() => return Ok(None),
                    Ok(0) => return Err(Error::CutOff(self.file.packets)),
                    Ok(_) => {}
                    Err(error) => match error.kind() {
                        io::ErrorKind::Interrupted => {}
                        io::ErrorKind::UnexpectedEof => {
                            return Err(Error::CutOff(self.file.packets));
                        }
                        io::ErrorKind::InvalidInput => {
                            return Err(damaged(self.file.packets, &error.to_string()));
                        }
                        _ => return Err(error.into()),
                    },
                },
                Err(_) => {
                    return Err(damaged(self.file.packets, "a block's header or length is wrong"));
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
fn peek<'a>(
    mut input: Box<dyn Read + Send + 'a>,
) -> io::Result<(Vec<u8>, Box<dyn Read + Send + 'a>)> {
    let mut start = Vec::new();
    input.by_ref().take(4).read_to_end(&mut start)?;
    Ok((start.clone(), Box::new(io::Cursor::new(start).chain(input))))
}

impl File {
    fn block<'a>(&mut self, bytes: &'a [u8]) -> Parsed<'a> {
        if self.is_pcapng {
            return self.pcapng_block(bytes);
        }
        let Some(header) = &self.pcap else {
            let (rest, header) = pcap_parser::parse_pcap_header(bytes)?;
            self.pcap = Some(header);
            return Ok((rest, None));
        };
        let (rest, packet) = match header {
            _ if header.is_modified_format() => pcap_parser::parse_pcap_frame_modified(bytes),
            _ if header.is_bigendian() => pcap_parser::parse_pcap_frame_be(bytes),
            _ => pcap_parser::parse_pcap_frame(bytes),
        }?;
        let nanoseconds =
            u64::from(packet.ts_usec) * if header.is_nanosecond_precision() { 1 } else { 1000 };
        let time = Duration::from_secs(packet.ts_sec.into()) + Duration::from_nanos(nanoseconds);
        // The upper bits of this field say whether frames end with a checksum.
        Ok((rest, self.packet(Some(Linktype(header.network.0 & 0xffff)), packet.data, Some(time))))
    }

    fn pcapng_block<'a>(&mut self, bytes: &'a [u8]) -> Parsed<'a> {
        let (rest, block) = if self.is_big_endian {
            pcap_parser::parse_block_be(bytes)
        } else {
            pcap_parser::parse_block_le(bytes)
        }?;
        let datagram = match block {
            Block::SectionHeader(section) => {
                self.is_big_endian = section.big_endian();
                self.interfaces = Vec::new();
                None
            }
            Block::InterfaceDescription(interface)
                if self.interfaces.len() < limits::INTERFACES =>
            {
                let (base, exponent) = if interface.if_tsresol < 128 {
                    (10u128, interface.if_tsresol)
                } else {
                    (2, interface.if_tsresol - 128)
                };
                let ticks_per_second = base.saturating_pow(exponent.into());
                self.interfaces.push(Interface {
                    link: interface.linktype,
                    ticks_per_second,
                    offset_seconds: interface.if_tsoffset,
                });
                None
            }
            Block::EnhancedPacket(packet) => {
                let interface = self.interfaces.get(packet.if_id as usize);
                let time = interface.and_then(|i| {
                    i.time(u64::from(packet.ts_high) << 32 | u64::from(packet.ts_low))
                });
                self.packet(interface.map(|interface| interface.link), packet.packet_data(), time)
            }
            Block::SimplePacket(packet) => {
                self.packet(self.interfaces.first().map(|i| i.link), packet.packet_data(), None)
            }
            // Wireshark numbers these as packets too.
            Block::Custom(_) | Block::SystemdJournalExport(_) => self.packet(None, &[], None),
            _ => None,
        };
        Ok((rest, datagram))
    }

    fn packet(
        &mut self,
        link: Option<Linktype>,
        bytes: &[u8],
        time: Option<Duration>,
    ) -> Option<Datagram> {
        self.packets += 1;
        match frame(link?, bytes, self.packets, time) {
            Frame::Udp(datagram) => return Some(datagram),
            Frame::IpFragment => self.ip_fragments += 1,
            Frame::UnknownLink => self.unknown_link = link.map(|link| link.0),
            Frame::Other => {}
        }
        None
    }
}

impl Interface {
    fn time(&self, ticks: u64) -> Option<Duration> {
        let (seconds, ticks) =
            (u128::from(ticks) / self.ticks_per_second, u128::from(ticks) % self.ticks_per_second);
        let nanoseconds = ticks * 1_000_000_000 / self.ticks_per_second;
        Some(Duration::new(
            (seconds as u64).checked_add_signed(self.offset_seconds)?,
            nanoseconds as u32,
        ))
    }
}
