//! The blocks of pcap and pcapng, in both orders of bytes.

use std::time::Duration;

use posewire_capture::{Options, is_capture};

use super::frames::*;
use crate::support::{Capture, fixture};

#[derive(Clone, Copy)]
enum Order {
    Little,
    Big,
}

impl Order {
    fn number(self, number: u64, bytes: usize) -> Vec<u8> {
        match self {
            Self::Little => number.to_le_bytes()[..bytes].to_vec(),
            Self::Big => number.to_be_bytes()[8 - bytes..].to_vec(),
        }
    }

    fn halves(self, halves: &[u16]) -> Vec<u8> {
        halves.iter().flat_map(|&half| self.number(half.into(), 2)).collect()
    }

    fn words(self, words: &[u32]) -> Vec<u8> {
        words.iter().flat_map(|&word| self.number(word.into(), 4)).collect()
    }

    fn pcap(self, magic: u32, link: u32, time: [u32; 2], extra: usize) -> Vec<u8> {
        let len = frame().len() as u32;
        let header = [self.words(&[magic]), self.halves(&[2, 4]), self.words(&[0, 0, 999, link])];
        [header.concat(), self.words(&time), self.words(&[len, len]), vec![0; extra], frame()]
            .concat()
    }

    fn block(self, kind: u32, parts: &[Vec<u8>]) -> Vec<u8> {
        let mut body = parts.concat();
        body.resize(body.len().next_multiple_of(4), 0);
        let len = 12 + body.len() as u32;
        [self.words(&[kind, len]), body, self.words(&[len])].concat()
    }

    fn section(self) -> Vec<u8> {
        self.block(0x0a0d_0d0a, &[self.words(&[0x1a2b_3c4d]), self.halves(&[1, 0]), vec![0xff; 8]])
    }

    fn interface(self, link: u16, resolution: u8, offset: i64) -> Vec<u8> {
        let resolution = [self.halves(&[9, 1]), vec![resolution, 0, 0, 0]].concat();
        let offset = [self.halves(&[14, 8]), self.number(offset as u64, 8)].concat();
        self.block(
            1,
            &[self.halves(&[link, 0]), self.words(&[999]), resolution, offset, vec![0; 4]],
        )
    }

    fn enhanced(self, interface: u32, ticks: u64, frame: Vec<u8>) -> Vec<u8> {
        let len = frame.len() as u32;
        self.block(
            6,
            &[self.words(&[interface, (ticks >> 32) as u32, ticks as u32, len, len]), frame],
        )
    }
}

const ORDERS: [Order; 2] = [Order::Little, Order::Big];

/// Each datagram's number and its time in nanoseconds.
fn times(parts: &[Vec<u8>]) -> Vec<(u64, Option<u128>)> {
    let (datagrams, _) = read(&parts.concat()[..]);
    assert!(datagrams.iter().all(|datagram| datagram.payload == PAYLOAD));
    datagrams.iter().map(|it| (it.number, it.time.as_ref().map(Duration::as_nanos))).collect()
}

#[test]
fn a_pcap_files_magic_gives_its_tick_and_the_size_of_its_headers() {
    for order in ORDERS {
        let files = [
            order.pcap(0xa1b2_c3d4, 1, [5, 7], 0),
            order.pcap(0xa1b2_3c4d, 1, [5, 7], 0),
            order.pcap(0xa1b2_cd34, 1, [5, 7], 8),
            // The link's upper bits speak of checksums.
            order.pcap(0xa1b2_c3d4, 0x2400_0001, [0, 0], 0),
        ];
        let expected = [5_000_007_000, 5_000_000_007, 5_000_007_000, 0].map(Some);
        assert_eq!(times(&files), (1..).zip(expected).collect::<Vec<_>>());
    }
}

#[test]
fn a_time_that_looks_like_the_start_of_a_file_is_a_time() {
    for seconds in [0xa1b2_c3d4, 0x0a0d_0d0a] {
        let file = Order::Little.pcap(0xa1b2_c3d4, 1, [seconds, 0], 0);
        assert_eq!(times(&[file]), [(1, Some(u128::from(seconds) * 1_000_000_000))]);
    }
}

#[test]
fn each_interface_has_its_own_link_and_clock() {
    for order in ORDERS {
        let found = times(&[
            order.section(),
            order.block(1, &[order.halves(&[1, 0]), order.words(&[999])]),
            order.interface(101, 9, 100),
            order.interface(1, 128 + 10, -2),
            order.enhanced(0, 1_700_000_000_250_000, frame()),
            order.enhanced(1, 5_000_000_001, packet()),
            order.enhanced(2, 3 * 1024 + 256, frame()),
            order.enhanced(2, 1024, frame()),
        ]);
        let expected =
            [Some(1_700_000_000_250_000_000), Some(105_000_000_001), Some(1_250_000_000), None];
        assert_eq!(found, (1..).zip(expected).collect::<Vec<_>>());
    }
}

#[test]
fn packets_are_numbered_as_wireshark_does() {
    for order in ORDERS {
        let len = frame().len() as u32;
        let found = times(&[
            order.section(),
            order.interface(101, 0, 0),
            order.block(3, &[order.words(&[packet().len() as u32]), packet()]),
            order.interface(1, 3, 0),
            order.block(2, &[order.halves(&[1, 9]), order.words(&[1, 4, len, len]), frame()]),
            // A custom block has a number. Statistics and unknown blocks have none.
            order.block(0xbad, &[order.words(&[1, 2])]),
            order.block(5, &[order.words(&[0, 0, 0])]),
            order.block(77, &[vec![0; 40]]),
            order.enhanced(2, 0, frame()),
            order.enhanced(1, 0, frame()),
        ]);
        assert_eq!(found, [(1, None), (2, Some(4_294_967_300_000_000)), (5, Some(0))]);
    }
}

#[test]
fn files_of_any_kind_may_follow_one_another() {
    let pcapng = |order: Order, link, frame| {
        [order.section(), order.interface(link, 0, 0), order.enhanced(0, 1, frame)].concat()
    };
    let files = [
        pcapng(Order::Big, 1, frame()),
        pcapng(Order::Little, 101, packet()),
        pcap(1, &[frame()]),
        pcapng(Order::Big, 101, packet()),
    ];
    assert_eq!(times(&files).len(), 4);
    assert!(files.iter().all(|file| is_capture(&file[..4])));
    assert!(!is_capture(b"GIF8") && !is_capture(b""));
}

#[test]
fn a_section_has_at_most_4096_interfaces() {
    let order = Order::Little;
    let packets = [4095, 4096].map(|interface| order.enhanced(interface, 0, frame())).concat();
    let file = [order.section(), order.interface(1, 6, 0).repeat(4097), packets].concat();
    let (datagrams, notes) = read(&file[..]);
    assert_eq!(
        (datagrams.len(), &*notes.concat()),
        (1, "passed over 1 packet of no known interface")
    );
}

#[test]
fn a_block_whose_two_lengths_differ_ends_the_file() {
    let order = Order::Little;
    let good = order.enhanced(0, 0, frame());
    let mut bad = good.clone();
    *bad.last_mut().unwrap() = 1;
    let file = [order.section(), order.interface(1, 6, 0), good.clone(), bad, good].concat();
    let (datagrams, words) = read(&file[..]);
    assert_eq!(datagrams.len(), 1);
    assert_eq!(words, ["the file is damaged after packet 1: a block's header or length is wrong"]);
}

#[test]
fn files_that_other_programs_wrote_give_all_their_records() {
    for (name, values) in [
        ("vxlan.pcap", 40),
        ("gre.pcap", 40),
        ("pppoe.pcap", 40),
        ("direct-plus-vxlan.pcap", 80),
        ("capture.pcap.zst", 40),
        ("capture.pcap.lz4", 40),
        ("ring-files-joined-with-cat.pcap", 40),
        ("tsoffset-be.pcapng", 17),
        ("obsolete-pb.pcapng", 17),
        ("modified-be.pcap", 17),
    ] {
        assert_eq!(
            Capture::of_fixture(name).read(Options::default()).values().len(),
            values,
            "{name}"
        );
    }
}

#[test]
fn wifi_under_the_wrong_label_is_named_and_under_the_right_one_is_read() {
    let mut file = fixture("wifi-frames-labelled-ethernet.pcap");
    assert!(read(&file[..]).1[0].contains("not Ethernet: the frames look like 802.11"));
    file[20] = 105;
    Capture::of_file(&file).read(Options::default()).gives(40);
}
