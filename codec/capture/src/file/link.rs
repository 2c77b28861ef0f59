//! Finds the UDP datagram in one captured frame.

use std::net::{IpAddr, SocketAddr};
use std::time::Duration;

use etherparse::{EtherType, LaxNetSlice, LaxSlicedPacket, TransportSlice};
use pcap_parser::Linktype;

use super::Datagram;

/// The values that raw IP had on some systems before it was given one of its own.
const OLD_RAW: [Linktype; 2] = [Linktype(12), Linktype(14)];

pub(super) enum Frame {
    Udp(Datagram),
    IpFragment,
    UnknownLink,
    Other,
}

pub(super) fn frame(link: Linktype, bytes: &[u8], number: u64, time: Option<Duration>) -> Frame {
    let cooked = |protocol_at: usize, length: usize| {
        let protocol = u16::from_be_bytes(*bytes.get(protocol_at..)?.first_chunk()?);
        Some(LaxSlicedPacket::from_ether_type(EtherType(protocol), bytes.get(length..)?))
    };
    let ip = |start: usize| LaxSlicedPacket::from_ip(bytes.get(start..)?).ok();
    let packet = match link {
        Linktype::ETHERNET => LaxSlicedPacket::from_ethernet(bytes).ok(),
        Linktype::LINUX_SLL => cooked(14, 16),
        Linktype::LINUX_SLL2 => cooked(0, 20),
        // The family's number differs between systems, and the IP header says the same.
        Linktype::NULL | Linktype::LOOP => ip(4),
        Linktype::RAW | Linktype::IPV4 | Linktype::IPV6 => ip(0),
        _ if OLD_RAW.contains(&link) => ip(0),
        _ => return Frame::UnknownLink,
    };
    let Some(LaxSlicedPacket { net: Some(net), transport, .. }) = packet else {
        return Frame::Other;
    };
    let (from, to, is_fragment): (IpAddr, IpAddr, _) = match &net {
        LaxNetSlice::Ipv4(ip) => (
            ip.header().source_addr().into(),
            ip.header().destination_addr().into(),
            ip.is_payload_fragmented(),
        ),
        LaxNetSlice::Ipv6(ip) => (
            ip.header().source_addr().into(),
            ip.header().destination_addr().into(),
            ip.is_payload_fragmented(),
        ),
        _ => return Frame::Other,
    };
    match transport {
        Some(TransportSlice::Udp(udp)) => Frame::Udp(Datagram {
            number,
            time,
            from: SocketAddr::new(from, udp.source_port()),
            to: SocketAddr::new(to, udp.destination_port()),
            payload: udp.payload().to_vec(),
            is_cut: udp.slice().len() < udp.length().into(),
        }),
        _ if is_fragment => Frame::IpFragment,
        _ => Frame::Other,
    }
}
