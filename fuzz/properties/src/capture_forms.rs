//! The same traffic in every tunnel and compression that a capture file may come in.

use std::io::Write;

use ruzstd::encoding::{CompressionLevel, compress_to_vec};

pub(super) const TUNNELS: u8 = 10;
pub(super) const COMPRESSIONS: u8 = 4;

fn ethernet(ether_type: u16, parts: &[&[u8]]) -> Vec<u8> {
    [&[0; 12][..], &ether_type.to_be_bytes(), &parts.concat()].concat()
}

fn ip(protocol: u8, parts: &[&[u8]]) -> Vec<u8> {
    let body = parts.concat();
    let [high, low] = (20 + body.len() as u16).to_be_bytes();
    let header = [0x45, 0, high, low, 0, 0, 0, 0, 64, protocol, 0, 0, 192, 0, 2, 1, 192, 0, 2, 2];
    ethernet(0x0800, &[&header, &body])
}

fn udp(port: u16, header: &[u8], body: &[u8]) -> Vec<u8> {
    let len = (8 + header.len() + body.len()) as u16;
    ip(17, &[[50_000, port, len, 0].map(u16::to_be_bytes).as_flattened(), header, body])
}

/// An Ethernet frame of IP, inside another.
pub(super) fn tunnelled(frame: &[u8], choice: u8) -> Vec<u8> {
    let packet = &frame[14..];
    let is_ip = frame[12..14] == [8, 0];
    match choice % TUNNELS {
        // VXLAN; Geneve with an option; GRE with a checksum and a key.
        0 => udp(4789, &[8, 0, 0, 0, 0, 0, 1, 0], frame),
        1 => udp(6081, &[1, 0, 0x65, 0x58, 0, 0, 1, 0, 1, 2, 3, 0], frame),
        2 => ip(47, &[&[0xa0, 0, 0x65, 0x58], &[0; 8], frame]),
        // The three types of ERSPAN, the last with its subheader.
        3 => ip(47, &[&[0, 0, 0x88, 0xbe], frame]),
        4 => ip(47, &[&[0x10, 0, 0x88, 0xbe, 0, 0, 0, 1, 0x10], &[0; 7], frame]),
        5 => ip(47, &[&[0, 0, 0x22, 0xeb, 0x20], &[0; 10], &[1], &[0; 8], frame]),
        // IP in IP; PPPoE; two MPLS labels; an MPLS pseudowire.
        6 if is_ip => ip(4, &[packet]),
        7 if is_ip => ethernet(0x8864, &[&[0x11, 0, 0, 1, 0, 0, 0, 0x21], packet]),
        8 if is_ip => ethernet(0x8847, &[&[0, 1, 0, 64, 0, 2, 1, 64], packet]),
        _ => ethernet(0x8847, &[&[0, 1, 1, 64], &[0; 4], frame]),
    }
}

/// Each half is a frame of its own, as when compressed files are joined.
pub(super) fn compressed(file: &[u8], choice: u8) -> Vec<u8> {
    let frame = |part: &[u8]| match choice % COMPRESSIONS {
        0 => part.to_vec(),
        1 => compress_to_vec(part, CompressionLevel::Fastest),
        2 => {
            let mut lz4 = lz4_flex::frame::FrameEncoder::new(Vec::new());
            lz4.write_all(part).expect("memory");
            lz4.finish().expect("memory")
        }
        _ => {
            let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
            gzip.write_all(part).expect("memory");
            gzip.finish().expect("memory")
        }
    };
    let (first, second) = file.split_at(file.len() / 2);
    [frame(first), frame(second)].concat()
}
