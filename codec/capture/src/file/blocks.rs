//! The blocks of pcap and pcapng files, any number of which may follow one another.

use std::time::Duration;

use pcap_parser::nom::bytes::streaming::take;
use pcap_parser::nom::number::Endianness;
use pcap_parser::nom::number::streaming as number;
use pcap_parser::nom::{IResult, Parser};
use pcap_parser::traits::PcapNGPacketBlock;
use pcap_parser::{Block, InterfaceDescriptionBlock, Linktype, OptionCode, PcapError};

use crate::limits;

const PCAPNG: [u8; 4] = [0x0a, 0x0d, 0x0d, 0x0a];
const PCAP_HEADER_BYTES: usize = 24;
/// No block is shorter, and this many bytes tell a file's header from a packet.
const SHORTEST_BLOCK: usize = 12;
/// What the enhanced packet block replaced.
const OBSOLETE_PACKET: u32 = 2;

type Parsed<'a, T> = IResult<&'a [u8], T, PcapError<&'a [u8]>>;

/// Whatever Wireshark gives a number to.
#[derive(Default)]
pub(super) struct Packet<'a> {
    /// `None` if it is from no known interface.
    pub link: Option<Linktype>,
    pub time: Option<Duration>,
    pub bytes: &'a [u8],
}

/// The file, or the section of one, that is being read.
pub(super) enum Section {
    Pcap(Pcap),
    Pcapng(Pcapng),
}

pub(super) fn is_file_start(start: &[u8]) -> bool {
    start.starts_with(&PCAPNG) || Pcap::from_magic(start).is_some()
}

impl Section {
    pub fn new() -> Self {
        Self::Pcapng(Pcapng { order: Endianness::Little, interfaces: Vec::new() })
    }

    pub fn block<'a>(&mut self, bytes: &'a [u8]) -> Parsed<'a, Option<Packet<'a>>> {
        let (_, start) = take(SHORTEST_BLOCK).parse(bytes)?;
        // A packet's time could equal a magic number, so the fields after it are tested too.
        if let Some(pcap) = Pcap::from_magic(start)
            && matches!(start[4..8], [2, 0, _, 0] | [0, 2, 0, _])
        {
            let (rest, header) = take(PCAP_HEADER_BYTES).parse(bytes)?;
            let (_, link) = word(pcap.order, &header[20..])?;
            // The upper bits of this field say whether frames end with a checksum.
            *self = Self::Pcap(Pcap { link: Linktype((link & 0xffff) as i32), ..pcap });
            return Ok((rest, None));
        }
        if start.starts_with(&PCAPNG) && matches!(&start[8..], b"\x1a+<M" | b"M<+\x1a") {
            *self = Self::new();
        }
        match self {
            Self::Pcap(pcap) => pcap.packet(bytes).map(|(rest, packet)| (rest, Some(packet))),
            Self::Pcapng(pcapng) => pcapng.block(bytes),
        }
    }
}

fn word(order: Endianness, bytes: &[u8]) -> Parsed<'_, u32> {
    number::u32(order).parse(bytes)
}

pub(super) struct Pcap {
    order: Endianness,
    link: Linktype,
    tick: Duration,
    /// What some old Linux systems add to each packet's header.
    extra_bytes: usize,
}

impl Pcap {
    fn from_magic(start: &[u8]) -> Option<Self> {
        [Endianness::Little, Endianness::Big].into_iter().find_map(|order| {
            let (tick, extra_bytes) = match word(order, start).ok()?.1 {
                0xa1b2_c3d4 => (Duration::from_micros(1), 0),
                0xa1b2_3c4d => (Duration::from_nanos(1), 0),
                0xa1b2_cd34 => (Duration::from_micros(1), 8),
                _ => return None,
            };
            Some(Self { order, link: Linktype::NULL, tick, extra_bytes })
        })
    }

    fn packet<'a>(&self, bytes: &'a [u8]) -> Parsed<'a, Packet<'a>> {
        let (rest, seconds) = word(self.order, bytes)?;
        let (rest, ticks) = word(self.order, rest)?;
        let (rest, len) = word(self.order, rest)?;
        let (rest, _original_len_and_extra) = take(4 + self.extra_bytes).parse(rest)?;
        let (rest, bytes) = take(len).parse(rest)?;
        let time = Duration::from_secs(seconds.into()) + self.tick * ticks;
        Ok((rest, Packet { link: Some(self.link), time: Some(time), bytes }))
    }
}

pub(super) struct Pcapng {
    order: Endianness,
    interfaces: Vec<Interface>,
}

impl Pcapng {
    fn block<'a>(&mut self, bytes: &'a [u8]) -> Parsed<'a, Option<Packet<'a>>> {
        let (rest, block) = match self.order {
            Endianness::Big => pcap_parser::parse_block_be(bytes),
            _ => pcap_parser::parse_block_le(bytes),
        }?;
        let (_, kind) = word(self.order, bytes)?;
        let whole = &bytes[..bytes.len() - rest.len()];
        let packet = match block {
            Block::SectionHeader(section) => {
                self.order =
                    if section.big_endian() { Endianness::Big } else { Endianness::Little };
                None
            }
            Block::InterfaceDescription(block) if self.interfaces.len() < limits::INTERFACES => {
                self.interfaces.push(Interface::new(&block, self.order));
                None
            }
            Block::EnhancedPacket(packet) => {
                let len = packet.packet_data().len();
                let ticks = [packet.ts_high, packet.ts_low];
                Some(self.packet(packet.if_id, Some(ticks), &packet.data[..len]))
            }
            Block::SimplePacket(packet) => {
                Some(self.packet(0, None, &packet.data[..packet.packet_data().len()]))
            }
            Block::Custom(_) | Block::SystemdJournalExport(_) => Some(Packet::default()),
            _ if kind == OBSOLETE_PACKET => {
                Some(self.obsolete_packet(whole).map(|(_, packet)| packet).unwrap_or_default())
            }
            _ => None,
        };
        Ok((rest, packet))
    }

    fn obsolete_packet<'a>(&self, block: &'a [u8]) -> Parsed<'a, Packet<'a>> {
        let (rest, _kind_and_len) = take(8usize).parse(block)?;
        let (rest, interface) = number::u16(self.order).parse(rest)?;
        let (rest, _drops) = take(2usize).parse(rest)?;
        let (rest, high) = word(self.order, rest)?;
        let (rest, low) = word(self.order, rest)?;
        let (rest, len) = word(self.order, rest)?;
        let (rest, _original_len) = word(self.order, rest)?;
        let (rest, bytes) = take(len).parse(rest)?;
        Ok((rest, self.packet(interface.into(), Some([high, low]), bytes)))
    }

    fn packet<'a>(&self, interface: u32, ticks: Option<[u32; 2]>, bytes: &'a [u8]) -> Packet<'a> {
        let Some(interface) = self.interfaces.get(interface as usize) else {
            return Packet::default();
        };
        let ticks = ticks.map(|[high, low]| u64::from(high) << 32 | u64::from(low));
        let time = ticks.and_then(|ticks| interface.time(ticks));
        Packet { link: Some(interface.link), time, bytes }
    }
}

struct Interface {
    link: Linktype,
    ticks_per_second: u128,
    offset_seconds: i64,
}

impl Interface {
    fn new(block: &InterfaceDescriptionBlock<'_>, order: Endianness) -> Self {
        let (base, exponent) = match block.if_tsresol {
            exponent @ ..128 => (10u128, exponent),
            flagged => (2, flagged - 128),
        };
        // The block's own `if_tsoffset` is read as little-endian in any file.
        let offset = block.options.iter().find(|option| option.code == OptionCode::IfTsoffset);
        let offset: Option<Parsed<'_, i64>> =
            offset.map(|option| number::i64(order).parse(option.value()));
        Self {
            link: block.linktype,
            ticks_per_second: base.saturating_pow(exponent.into()),
            offset_seconds: offset.and_then(Result::ok).map_or(0, |(_, seconds)| seconds),
        }
    }

    fn time(&self, ticks: u64) -> Option<Duration> {
        let seconds = u128::from(ticks) / self.ticks_per_second;
        let fraction = u128::from(ticks) % self.ticks_per_second;
        let nanoseconds = fraction * 1_000_000_000 / self.ticks_per_second;
        let seconds = (seconds as u64).checked_add_signed(self.offset_seconds)?;
        Some(Duration::new(seconds, nanoseconds as u32))
    }
}
