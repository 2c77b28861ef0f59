//! The headers below IP, and what is said of a frame that holds no datagram.

use super::frames::*;
use crate::support::{CLIENT, SERVER};

const SNAP: &[u8] = &[0xaa, 0xaa, 3, 0, 0, 0];

#[test]
fn every_kind_of_link_gives_the_datagram() {
    for (packet, ether_type, family) in [(packet(), [8, 0], 2), (packet_6(), [0x86, 0xdd], 24)] {
        let wifi = |len: usize| [&[0x88][..], &vec![0; len - 1], SNAP, &ether_type].concat();
        let headers = [
            (1, [&[0; 12][..], &ether_type].concat()),
            (1, ethernet(0x8100, &[&[0, 5], &ether_type])),
            (1, ethernet(0x9100, &[&[0, 5], &ether_type])),
            (1, ethernet(0x88a8, &[&[0, 5, 0x81, 0, 0, 6], &ether_type])),
            (1, ethernet(0x88e5, &[&[0, 0, 0, 0, 0, 1], &ether_type])),
            (1, ethernet(0x05ff, &[SNAP, &ether_type])),
            (113, [&[0; 14][..], &ether_type].concat()),
            (276, [&ether_type[..], &[0; 18]].concat()),
            (0, vec![family, 0, 0, 0]),
            (108, vec![0, 0, 0, family]),
            (105, wifi(24)),
            (105, wifi(36)),
            (127, [&[0, 0, 10, 0, 0, 0, 0, 0, 0, 0][..], &wifi(26)].concat()),
        ];
        for (link, header) in
            headers.into_iter().chain([12, 14, 101, 228, 229].map(|raw| (raw, vec![])))
        {
            assert_eq!(
                outcome(link, [&header[..], &packet].concat()),
                "game",
                "{link}: {header:x?}"
            );
        }
    }
}

#[test]
fn a_datagram_has_its_ends_and_knows_if_it_is_cut() {
    let padded = [frame(), vec![0; 14]].concat();
    let cut = frame()[..45].to_vec();
    let frames = [padded, ethernet(0x0806, &[]), cut, ethernet(0x86dd, &[&packet_6()])];
    let (datagrams, _) = read(&pcap(1, &frames)[..]);
    let found: Vec<_> =
        datagrams.iter().map(|it| (it.number, &it.payload[..], it.is_cut)).collect();
    assert_eq!(found, [(1, PAYLOAD, false), (3, b"gam", true), (4, PAYLOAD, false)]);
    assert_eq!((datagrams[0].from, datagrams[0].to), (SERVER, CLIENT));
    assert_eq!(format!("{} {}", datagrams[2].from, datagrams[2].to), "[::1]:7777 [::2]:50000");
}

#[test]
fn an_ip_frame_that_could_pass_for_wifi_is_ethernet() {
    let mut frame = in_udp(50_000, &[PAYLOAD]);
    frame[0] = 8;
    frame[26..32].copy_from_slice(SNAP);
    assert_eq!(outcome(1, frame), "game");
}

#[test]
fn what_is_passed_over_is_named() {
    let mut fragment = frame();
    fragment[20] = 0x20;
    let wifi = |control| [&[control][..], &[0; 23], SNAP, &[8, 0], &packet()].concat();
    let mut frames = vec![
        (147, frame()),
        (1, fragment),
        (1, frame()[..13].to_vec()),
        (1, frame()[..38].to_vec()),
        (1, wifi(0x08)),
        (105, wifi(0x80)),
        (1, ethernet(0x0040, &[&[0x42; 50]])),
        (1, ethernet(0x88e5, &[&[0x0c, 0, 0, 0, 0, 1], &[7; 60]])),
    ];
    frames.extend([0x0806, 0x8863, 0x888e, 0x88cc, 0x0600].map(|it| (1, ethernet(it, &[]))));
    frames.extend([1, 58, 2, 6, 50, 115, 132, 89].map(|it| (1, in_ip(it, &[&[0; 20]]))));
    let notes: Vec<String> = frames.into_iter().map(|(link, frame)| outcome(link, frame)).collect();
    insta::assert_snapshot!(notes.join("\n"));
}

#[test]
fn a_datagram_that_may_hide_the_game_is_given_with_a_note() {
    let notes = |frame| {
        let (datagrams, notes) = read(&pcap(1, &[frame])[..]);
        assert_eq!(datagrams.len(), 1);
        notes.concat()
    };
    for (port, name) in [
        (1194, "OpenVPN"),
        (1701, "L2TP"),
        (2152, "GTP-U"),
        (4500, "IPsec"),
        (4754, "GRE in UDP"),
        (4790, "VXLAN-GPE"),
        (6635, "MPLS in UDP"),
        (37008, "TZSP"),
        (51820, "WireGuard"),
    ] {
        let note = notes(in_udp(port, &[PAYLOAD]));
        assert!(note.starts_with(&format!("1 packet used the port of {name},")), "{note}");
    }
    assert_eq!(notes(in_udp(50_000, &[&[0; 1472]])), "");
    assert!(notes(in_udp(50_000, &[&[0; 1473]])).contains("joined by GSO or GRO"));
}

#[test]
fn the_commonest_twelve_kinds_get_a_note_each() {
    let of_kind = |kind: u16| vec![ethernet(0x1000 + kind, &[]); kind.into()];
    let frames: Vec<_> = (1..=14).flat_map(of_kind).collect();
    let (_, notes) = read(&pcap(1, &frames)[..]);
    assert_eq!(notes[0], "passed over 14 packets of EtherType 0x100e, not IP");
    assert_eq!(notes[11], "passed over 3 packets of EtherType 0x1003, not IP");
    assert_eq!(notes[12..], ["passed over 3 more, of 2 other kinds"]);
}
