//! The headers of tunnels, as traffic mirroring and overlay networks add them.

use super::layer::{Layer, Step, after, u16_at};
use super::unread::Unread;

/// The assigned port, and Linux's default.
const VXLAN_PORTS: [u16; 2] = [4789, 8472];
const GENEVE_PORT: u16 = 6081;

/// A tunnel that has an EtherType.
pub(super) fn open(layer: Layer, bytes: &[u8]) -> Step<'_> {
    match layer {
        Layer::MPLS | Layer::MPLS_MULTICAST => mpls(bytes),
        Layer::PPPOE => ppp(after(bytes, 6)?),
        Layer::ERSPAN_2 => Ok((Layer::ETHERNET, after(bytes, 8)?)),
        Layer::ERSPAN_3 => erspan_3(bytes),
        Layer(other) => Err(Unread::ether_type(other)),
    }
}

/// A tunnel that has an IP protocol number.
pub(super) fn in_ip(protocol: u8, bytes: &[u8]) -> Step<'_> {
    match protocol {
        4 | 41 => Ok((Layer::IP, bytes)),
        47 => gre(bytes),
        137 => Ok((Layer::MPLS, bytes)),
        _ => Err(Unread::ip_protocol(protocol)),
    }
}

/// A tunnel in a UDP payload. A game may use any port, so the header must fit as well.
pub(super) fn in_udp(port: u16, bytes: &[u8]) -> Option<(Layer, &[u8])> {
    vxlan(port, bytes).or_else(|| geneve(port, bytes))
}

/// RFC 7348. Clouds choose ports of their own, where the frame inside has to confirm it.
fn vxlan(port: u16, bytes: &[u8]) -> Option<(Layer, &[u8])> {
    let (header, frame) = bytes.split_first_chunk::<8>()?;
    let holds_ip =
        || matches!(frame.get(12..15), Some([0x08, 0x00, 0x45] | [0x86, 0xdd, 0x60..=0x6f]));
    let fits = match header {
        // The top bit announces a group policy, which takes up the reserved bytes.
        [0x08, 0, 0, 0, .., 0] | [0x88, .., 0] if VXLAN_PORTS.contains(&port) => true,
        [0x08, 0, 0, 0, .., 0] => holds_ip(),
        _ => false,
    };
    fits.then_some((Layer::ETHERNET, frame))
}

/// RFC 8926.
fn geneve(port: u16, bytes: &[u8]) -> Option<(Layer, &[u8])> {
    let (GENEVE_PORT, &[option_words @ 0..64, _, high, low, .., 0]) =
        (port, bytes.first_chunk::<8>()?)
    else {
        return None;
    };
    let layer = Layer(u16::from_be_bytes([high, low]));
    let payload = bytes.get(8 + 4 * usize::from(option_words)..)?;
    matches!(layer, Layer::ETHERNET | Layer::IP | Layer::IPV6).then_some((layer, payload))
}

/// RFC 2784 and RFC 2890.
fn gre(bytes: &[u8]) -> Step<'_> {
    const CHECKSUM: u16 = 0x8000;
    const ROUTING: u16 = 0x4000;
    const KEY: u16 = 0x2000;
    const SEQUENCE: u16 = 0x1000;
    const VERSION: u16 = 0x0007;
    let flags = u16_at(bytes, 0)?;
    if flags & (ROUTING | VERSION) != 0 {
        return Err(Unread::Protocol("PPTP or source-routed GRE"));
    }
    let optional_words = (flags & (CHECKSUM | KEY | SEQUENCE)).count_ones() as usize;
    let payload = after(bytes, 4 + 4 * optional_words)?;
    match Layer(u16_at(bytes, 2)?) {
        // ERSPAN's first type shares the second's number, but has no sequence and no header.
        Layer::ERSPAN_2 if flags & SEQUENCE == 0 => Ok((Layer::ETHERNET, payload)),
        layer => Ok((layer, payload)),
    }
}

fn erspan_3(bytes: &[u8]) -> Step<'_> {
    const IP_FRAME: u16 = 2;
    let flags = u16_at(bytes, 10)?;
    let has_subheader = flags & 1 == 1;
    let layer = if (flags >> 10) & 31 == IP_FRAME { Layer::IP } else { Layer::ETHERNET };
    Ok((layer, after(bytes, if has_subheader { 20 } else { 12 })?))
}

/// One label (RFC 3032). Nothing names what is under the last, so its first digit has to.
fn mpls(bytes: &[u8]) -> Step<'_> {
    let is_last = u16_at(bytes, 2)? & 0x0100 != 0;
    let payload = after(bytes, 4)?;
    match payload {
        _ if !is_last => Ok((Layer::MPLS, payload)),
        [0x45..=0x4f | 0x60..=0x6f, ..] => Ok((Layer::IP, payload)),
        // The control word of an Ethernet pseudowire (RFC 4448).
        [0, 0, _, _, frame @ ..] => Ok((Layer::ETHERNET, frame)),
        _ => Ok((Layer::ETHERNET, payload)),
    }
}

/// RFC 1661. The protocol's leading zero may be left out.
fn ppp(bytes: &[u8]) -> Step<'_> {
    match bytes.strip_prefix(&[0]).unwrap_or(bytes) {
        [0x21 | 0x57, packet @ ..] => Ok((Layer::IP, packet)),
        _ => Err(Unread::Protocol("PPP with no IP")),
    }
}
