//! Frames and files, put together from their headers.

use posewire_capture::{CaptureReader, Datagram};

pub const PAYLOAD: &[u8] = b"game";

pub fn ethernet(ether_type: u16, parts: &[&[u8]]) -> Vec<u8> {
    [&[0; 12][..], &ether_type.to_be_bytes(), &parts.concat()].concat()
}

/// From 10.0.0.1 to 10.0.0.2.
pub fn ipv4(protocol: u8, parts: &[&[u8]]) -> Vec<u8> {
    let body = parts.concat();
    let [high, low] = (20 + body.len() as u16).to_be_bytes();
    let header = [0x45, 0, high, low, 0, 0, 0, 0, 64, protocol, 0, 0, 10, 0, 0, 1, 10, 0, 0, 2];
    [&header[..], &body].concat()
}

/// From ::1 to ::2.
pub fn ipv6(protocol: u8, body: &[u8]) -> Vec<u8> {
    let [high, low] = (body.len() as u16).to_be_bytes();
    let addresses = [1, 2].map(u128::to_be_bytes).concat();
    [&[0x60, 0, 0, 0, high, low, protocol, 64][..], &addresses, body].concat()
}

/// From port 7777.
pub fn udp(port: u16, parts: &[&[u8]]) -> Vec<u8> {
    let body = parts.concat();
    [[7777, port, 8 + body.len() as u16, 0].map(u16::to_be_bytes).concat(), body].concat()
}

pub fn in_ip(protocol: u8, parts: &[&[u8]]) -> Vec<u8> {
    ethernet(0x0800, &[&ipv4(protocol, parts)])
}

pub fn in_udp(port: u16, parts: &[&[u8]]) -> Vec<u8> {
    in_ip(17, &[&udp(port, parts)])
}

/// The game's datagram in IPv4, in IPv6, and in Ethernet.
pub fn packet() -> Vec<u8> {
    ipv4(17, &[&udp(50_000, &[PAYLOAD])])
}

pub fn packet_6() -> Vec<u8> {
    ipv6(17, &udp(50_000, &[PAYLOAD]))
}

pub fn frame() -> Vec<u8> {
    ethernet(0x0800, &[&packet()])
}

pub fn pcap(link: u32, frames: &[Vec<u8>]) -> Vec<u8> {
    let mut file = [0xa1b2_c3d4, 0x0004_0002, 0, 0, 65_535, link].map(u32::to_le_bytes).concat();
    for frame in frames {
        let len = frame.len() as u32;
        file.extend_from_slice(
            &[[0, 0, len, len].map(u32::to_le_bytes).as_flattened(), frame].concat(),
        );
    }
    file
}

/// The datagrams, and then any error and the notes.
pub fn read(file: impl std::io::Read + Send) -> (Vec<Datagram>, Vec<String>) {
    let mut reader = match CaptureReader::new(file) {
        Ok(reader) => reader,
        Err(error) => return (Vec::new(), vec![error.to_string()]),
    };
    let mut datagrams = Vec::new();
    let mut words = Vec::new();
    for item in reader.by_ref() {
        match item {
            Ok(datagram) => datagrams.push(datagram),
            Err(error) => words.push(error.to_string()),
        }
    }
    (datagrams, [words, reader.notes()].concat())
}

/// `game` if the frame gives the game's datagram, `other` for another, or else the note on it.
pub fn outcome(link: u32, frame: Vec<u8>) -> String {
    match read(&pcap(link, &[frame])[..]) {
        (datagrams, notes) if datagrams.is_empty() => notes.concat(),
        (datagrams, _) if datagrams[0].payload == PAYLOAD => "game".to_owned(),
        _ => "other".to_owned(),
    }
}
