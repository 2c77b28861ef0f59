//! Capture files: from their bytes to UDP datagrams, and back.

mod blocks;
mod compression;
mod layer;
mod link;
mod reader;
mod tunnel;
mod unread;
mod writer;

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::time::Duration;

pub use reader::{CaptureReader, is_capture};
pub use writer::CaptureWriter;

/// One UDP payload, and where it was seen.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Datagram {
    /// Its place among all the packets of the file, from 1.
    pub number: u64,
    /// Its time since 1970, if known.
    pub time: Option<Duration>,
    /// Its sender.
    pub from: SocketAddr,
    /// Its receiver.
    pub to: SocketAddr,
    /// Its bytes.
    pub payload: Vec<u8>,
    /// The capture holds only the start of it.
    pub is_cut: bool,
}

impl Datagram {
    /// See the fields.
    pub fn new(
        number: u64,
        time: Option<Duration>,
        from: SocketAddr,
        to: SocketAddr,
        payload: Vec<u8>,
    ) -> Self {
        Self { number, time, from, to, payload, is_cut: false }
    }

    /// A datagram with no addresses. All such belong to one connection, whose ends have the address
    /// `0.0.0.0`. If `from_server` is `None`, the sequence numbers tell the two directions apart.
    pub fn bare(number: u64, from_server: Option<bool>, payload: Vec<u8>) -> Self {
        let [server, client] = BARE_ENDS;
        let (from, to) = match from_server {
            Some(true) => (server, client),
            Some(false) => (client, server),
            None => (server, server),
        };
        Self::new(number, None, from, to, payload)
    }
}

pub(crate) const BARE_ENDS: [SocketAddr; 2] = [
    SocketAddr::new(IpAddr::V4(Ipv4Addr::UNSPECIFIED), 0),
    SocketAddr::new(IpAddr::V4(Ipv4Addr::UNSPECIFIED), 1),
];
