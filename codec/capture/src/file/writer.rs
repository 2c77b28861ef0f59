//! Writes datagrams as a pcap file that Wireshark opens.

use std::io::{self, Write};
use std::net::{IpAddr, SocketAddr};
use std::time::Duration;

use etherparse::PacketBuilder;

use crate::Error;

/// Locally administered, so that they name no real device.
const MAC_ADDRESSES: [[u8; 6]; 2] = [[2, 0, 0, 0, 0, 1], [2, 0, 0, 0, 0, 2]];
const HOPS: u8 = 64;

/// A pcap file's header, as little-endian words.
const FILE_HEADER: [u32; 6] = [
    0xa1b2_c3d4, // Times are in microseconds.
    0x0004_0002, // Version 2.4.
    0,           // Reserved.
    0,           // Reserved.
    1 << 18,     // The longest frame.
    1,           // Frames are Ethernet.
];

/// Writes UDP datagrams over Ethernet to a pcap file, with times in microseconds.
pub struct CaptureWriter<W> {
    output: W,
}

impl<W: Write> CaptureWriter<W> {
    /// Writes the file's header.
    pub fn new(mut output: W) -> Result<Self, Error> {
        output.write_all(FILE_HEADER.map(u32::to_le_bytes).as_flattened())?;
        Ok(Self { output })
    }

    /// Writes one datagram. The time counts from 1970.
    pub fn write(
        &mut self,
        time: Duration,
        from: SocketAddr,
        to: SocketAddr,
        payload: &[u8],
    ) -> Result<(), Error> {
        let ethernet = PacketBuilder::ethernet2(
            MAC_ADDRESSES[usize::from(from > to)],
            MAC_ADDRESSES[usize::from(from <= to)],
        );
        let ip = match (from.ip(), to.ip()) {
            (IpAddr::V4(from), IpAddr::V4(to)) => ethernet.ipv4(from.octets(), to.octets(), HOPS),
            (IpAddr::V6(from), IpAddr::V6(to)) => ethernet.ipv6(from.octets(), to.octets(), HOPS),
            _ => return Err(Error::BadOption("both ends must be IPv4, or both IPv6")),
        };
        let mut frame = Vec::with_capacity(payload.len() + 62);
        ip.udp(from.port(), to.port()).write(&mut frame, payload).map_err(io::Error::other)?;
        let seconds = time
            .as_secs()
            .try_into()
            .map_err(|_| Error::BadOption("a pcap file's times end in 2106"))?;
        let length = frame.len() as u32;
        // The frame is whole, so its captured length is its original length.
        let header = [seconds, time.subsec_micros(), length, length].map(u32::to_le_bytes);
        Ok(self.output.write_all(&[header.as_flattened(), &frame].concat())?)
    }

    /// The output, which is not flushed.
    pub fn into_inner(self) -> W {
        self.output
    }
}
