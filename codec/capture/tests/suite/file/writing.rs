//! What the writer writes, and what it refuses.

use std::time::Duration;

use posewire_capture::{CaptureWriter, Datagram};

use super::frames::{PAYLOAD, read};
use crate::support::{CLIENT, SERVER};

#[test]
fn the_headers_are_those_of_ethernet_in_microseconds() {
    let mut writer = CaptureWriter::new(Vec::new()).unwrap();
    writer.write(Duration::new(5, 7_999), SERVER, CLIENT, PAYLOAD).unwrap();
    writer.write(Duration::ZERO, CLIENT, SERVER, PAYLOAD).unwrap();
    let file = writer.into_inner();
    assert_eq!(hex::encode(&file[..24]), "d4c3b2a10200040000000000000000000000040001000000");
    assert_eq!(hex::encode(&file[24..40]), "05000000070000002e0000002e000000");
    // Each end keeps its own address, and the receiver's comes first.
    assert_eq!(hex::encode(&file[40..54]), "0200000000020200000000010800");
    assert_eq!(hex::encode(&file[102..116]), "0200000000010200000000020800");
}

#[test]
fn what_is_written_reads_back() {
    let time = Some(Duration::from_secs(u32::MAX.into()));
    let sent = [
        Datagram::new(1, time, SERVER, CLIENT, Vec::new()),
        Datagram::new(2, time, "[::1]:1".parse().unwrap(), "[::2]:2".parse().unwrap(), vec![1, 2]),
    ];
    let mut writer = CaptureWriter::new(Vec::new()).unwrap();
    for it in &sent {
        writer.write(it.time.unwrap(), it.from, it.to, &it.payload).unwrap();
    }
    assert_eq!(read(&writer.into_inner()[..]).0, sent);
}

#[test]
fn what_a_pcap_file_cannot_hold_is_refused_and_leaves_it_whole() {
    let mut writer = CaptureWriter::new(Vec::new()).unwrap();
    let mut refusal = |seconds, to, len| {
        writer
            .write(Duration::from_secs(seconds), SERVER, to, &vec![0; len])
            .unwrap_err()
            .to_string()
    };
    assert_eq!(refusal(0, "[::2]:2".parse().unwrap(), 1), "both ends must be IPv4, or both IPv6");
    assert_eq!(refusal(1 << 32, CLIENT, 1), "a pcap file's times end in 2106");
    assert!(refusal(0, CLIENT, 65_508).contains("too big"));
    assert_eq!(writer.into_inner().len(), 24);
}
