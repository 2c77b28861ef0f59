//! Finds the UDP datagram in one captured frame, under its link's header and any tunnels.

use std::net::SocketAddr;

use etherparse::{IpNumber, LaxIpSlice, LaxMacsecSlice, UdpSlice};
use pcap_parser::Linktype;

use super::layer::{Layer, Step, after, u16_at};
use super::tunnel;
use super::unread::Unread;
use crate::limits;

/// The values that raw IP had on some systems before it was given one of its own.
const OLD_RAW: [Linktype; 2] = [Linktype(12), Linktype(14)];
const WIFI: Linktype = Linktype(105);
const RADIOTAP: Linktype = Linktype(127);
/// Announces an EtherType, on a link whose own header has none.
const SNAP: [u8; 6] = [0xaa, 0xaa, 3, 0, 0, 0];
/// In an Ethernet header, a smaller number is a length.
const FIRST_ETHER_TYPE: u16 = 0x0600;

pub(super) struct Udp<'a> {
    pub from: SocketAddr,
    pub to: SocketAddr,
    pub payload: &'a [u8],
    pub is_cut: bool,
}

/// The innermost datagram, with the addresses that the game saw.
pub(super) fn udp(link: Linktype, frame: &[u8]) -> Result<Udp<'_>, Unread> {
    let (mut layer, mut bytes) = link_header(link, frame)?;
    for _ in 0..limits::LAYERS {
        (layer, bytes) = match layer {
            Layer::ETHERNET => ethernet(bytes)?,
            Layer(0x8100 | 0x88a8 | 0x9100) => typed(bytes, 2, 4)?, // VLAN tags.
            Layer(0x88e5) => macsec(bytes)?,
            Layer::IP | Layer::IPV6 => match ip(bytes)? {
                InIp::Udp(udp) => return Ok(udp),
                InIp::Tunnel(layer, bytes) => (layer, bytes),
            },
            _ => tunnel::open(layer, bytes)?,
        };
    }
    Err(Unread::TooDeep)
}

fn link_header(link: Linktype, frame: &[u8]) -> Step<'_> {
    match link {
        Linktype::ETHERNET => Ok((Layer::ETHERNET, frame)),
        Linktype::LINUX_SLL => typed(frame, 14, 16),
        Linktype::LINUX_SLL2 => typed(frame, 0, 20),
        // The family's number differs between systems, and the IP header says the same.
        Linktype::NULL | Linktype::LOOP => Ok((Layer::IP, after(frame, 4)?)),
        Linktype::RAW | Linktype::IPV4 | Linktype::IPV6 => Ok((Layer::IP, frame)),
        _ if OLD_RAW.contains(&link) => Ok((Layer::IP, frame)),
        WIFI => wifi(frame),
        RADIOTAP => wifi(after(frame, u16_at(frame, 2)?.swap_bytes().into())?),
        _ => Err(Unread::Link(link.0)),
    }
}

/// A header of `len` bytes that holds an EtherType.
fn typed(bytes: &[u8], type_at: usize, len: usize) -> Step<'_> {
    Ok((Layer(u16_at(bytes, type_at)?), after(bytes, len)?))
}

fn ethernet(bytes: &[u8]) -> Step<'_> {
    let (layer, payload) = typed(bytes, 12, 14)?;
    match layer {
        Layer::IP | Layer::IPV6 => Ok((layer, payload)),
        _ if wifi(bytes).is_ok() => Err(Unread::WifiAsEthernet),
        Layer(FIRST_ETHER_TYPE..) => Ok((layer, payload)),
        _ => snap(payload).ok_or(Unread::Protocol("IEEE 802.3 with no IP")),
    }
}

fn snap(bytes: &[u8]) -> Option<(Layer, &[u8])> {
    typed(bytes.strip_prefix(&SNAP)?, 0, 2).ok()
}

/// An 802.11 data frame, whose header has optional parts and may be padded.
fn wifi(bytes: &[u8]) -> Step<'_> {
    let is_data = bytes.first().is_some_and(|control| control & 0x0f == 0x08);
    let payload = (24..=36).step_by(2).find_map(|len| snap(bytes.get(len..)?));
    payload.filter(|_| is_data).ok_or(Unread::Protocol("802.11 that is encrypted or has no data"))
}

fn macsec(bytes: &[u8]) -> Step<'_> {
    let frame = LaxMacsecSlice::from_slice(bytes).map_err(|_| Unread::BadHeader)?;
    let plain = frame.ether_payload().ok_or(Unread::Protocol("encrypted MACsec"))?;
    Ok((Layer(plain.ether_type.0), plain.payload))
}

enum InIp<'a> {
    Udp(Udp<'a>),
    Tunnel(Layer, &'a [u8]),
}

fn ip(bytes: &[u8]) -> Result<InIp<'_>, Unread> {
    let (ip, _) = LaxIpSlice::from_slice(bytes).map_err(|_| Unread::BadHeader)?;
    let body = ip.payload();
    if body.fragmented {
        return Err(Unread::IpFragment);
    }
    if body.ip_number != IpNumber::UDP {
        let (layer, bytes) = tunnel::in_ip(body.ip_number.0, body.payload)?;
        return Ok(InIp::Tunnel(layer, bytes));
    }
    let udp = UdpSlice::from_slice_lax(body.payload).map_err(|_| Unread::BadHeader)?;
    Ok(match tunnel::in_udp(udp.destination_port(), udp.payload()) {
        Some((layer, bytes)) => InIp::Tunnel(layer, bytes),
        None => InIp::Udp(Udp {
            from: SocketAddr::new(ip.source_addr(), udp.source_port()),
            to: SocketAddr::new(ip.destination_addr(), udp.destination_port()),
            payload: udp.payload(),
            is_cut: udp.slice().len() < udp.length().into(),
        }),
    })
}
