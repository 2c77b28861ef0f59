//! Prefixes, sizes of packet and stop bits that a game has changed.

use posewire::NetVersion;
use posewire_capture::{Framing, Options};

use crate::support::{CLIENT, Capture, Decoded, Match, VERSION, address, players};

fn changed(version: NetVersion, magic_bits: u8, handler_bits: u8, max_packet: u16) -> Framing {
    let mut framing = Framing::new(version);
    framing.magic_bits = magic_bits;
    framing.handler_bits = handler_bits;
    framing.max_packet = max_packet;
    framing
}

fn on_another_port(capture: &Capture, options: Options) -> Decoded {
    capture.between(address(1, 9000), CLIENT).read(options)
}

impl Decoded {
    /// Ten movements of one actor along x.
    #[track_caller]
    pub fn is_the_walk(&self) -> &Self {
        let steps: Vec<_> = (0..10).map(|step| format!("move {}", 1000 + 10 * step)).collect();
        assert_eq!(self.is_exact().updates(), steps.join(", "));
        assert!(self.values().iter().all(|record| record.class.as_deref() == Some("Walker_C")));
        self
    }
}

#[test]
fn another_programs_changes_are_found() {
    let read = |name| Capture::of_fixture(name).read(Options::default());
    read("stock.pcap").is_the_walk().does_not_note("found");
    read("magic-4.pcap").is_the_walk().notes("--magic-bits 4)");
    read("magic-32.pcap").is_the_walk().notes("--magic-bits 32)");
    read("wrapper-64.pcap").is_the_walk().notes("--magic-bits 64)");
    read("max-packet-1028.pcap").is_the_walk().notes("--max-packet 102");
    read("one-stop-bit.hex").is_the_walk().notes("outer stop bit is missing");
}

#[test]
fn they_are_found_on_any_port_with_or_without_the_handshake() {
    for sent in [
        changed(VERSION, 1, 0, 1024),
        changed(VERSION, 32, 0, 1200),
        changed(NetVersion::UE5_4, 63, 0, 512),
        changed(NetVersion::UE5_0, 13, 0, 1024),
        changed(NetVersion::UE4_27, 0, 1, 1024),
        changed(NetVersion::UE4_27, 64, 0, 1000),
    ] {
        let capture = Match::new(sent).with_messages(4, 100).capture;
        for skipped in [0, 7] {
            let decoded = on_another_port(
                &capture.picked(skipped..capture.datagrams.len()),
                Options::default(),
            );
            assert_eq!(
                decoded.notes("found").updates().replace('?', ""),
                ["sync of 100"; 4].join(", "),
                "{sent:?}"
            );
        }
    }
}

/// The lengths of magic and of handlers' bits that are found, if the messages are read.
fn prefix_found(sent: [u8; 2], given: [u8; 2], skipped: usize) -> Option<[u8; 2]> {
    let capture = Match::new(changed(VERSION, sent[0], sent[1], 1024)).with_messages(4, 2).capture;
    let mut options = Options::default();
    options.version = Some(VERSION);
    [options.magic_bits, options.handler_bits] = given;
    let decoded = on_another_port(&capture.picked(skipped..15), options);
    let found =
        decoded.summary.connections.first().filter(|_| decoded.values().len() == 4)?.framing;
    assert_eq!(decoded.has_note("(--magic-bits"), found.magic_bits != given[0]);
    assert_eq!(decoded.has_note("(--handler-bits"), found.handler_bits != given[1]);
    Some([found.magic_bits, found.handler_bits])
}

#[test]
fn only_a_handshake_tells_magic_from_a_handlers_bits() {
    assert_eq!(prefix_found([64, 64], [0, 0], 0), Some([64, 64]));
    assert_eq!(prefix_found([3, 9], [0, 0], 0), Some([3, 9]));
    assert_eq!(prefix_found([3, 9], [0, 0], 5), Some([12, 0]));
    assert_eq!(prefix_found([5, 0], [0, 0], 5), Some([5, 0]));
    assert_eq!(prefix_found([64, 1], [0, 0], 5), None);
}

#[test]
fn a_length_that_is_given_is_kept_and_the_other_is_looked_for() {
    for skipped in [0, 5] {
        assert_eq!(prefix_found([3, 9], [3, 9], skipped), Some([3, 9]));
        assert_eq!(prefix_found([3, 9], [3, 0], skipped), Some([3, 9]));
        assert_eq!(prefix_found([3, 9], [0, 9], skipped), Some([3, 9]));
        assert_eq!(prefix_found([3, 9], [3, 8], skipped), None);
    }
}

#[test]
fn the_nearest_size_of_packet_that_fits_is_taken_unless_one_is_given() {
    let capture = Match::new(changed(VERSION, 0, 0, 2048)).with_messages(3, 2).capture;
    let found = capture.read(Options::default());
    // A length then has a fourteenth bit, once the bound is above it by 8192.
    let size = found.gives(3).connection().framing.max_packet;
    assert!((1025..1100).contains(&size), "{size}");
    found.notes(&format!("(--max-packet {size})"));

    let mut options = Options::default();
    options.max_packet = 1000;
    capture.read(options.clone()).gives(0);
    options.max_packet = 2048;
    capture.read(options).gives(3).does_not_note("found");
}

#[test]
fn a_size_that_shows_only_in_a_long_bunch_is_found_then() {
    for version in [VERSION, NetVersion::UE5_4, NetVersion::UE4_27] {
        let mut played = Match::new(changed(version, 0, 0, 700)).with_messages(40, 1);
        for step in 0..3 {
            played.sync(&players(25, step));
            played.tick(true);
        }
        let decoded = played.capture.read(Options::default());
        decoded.gives(43).is_exact().notes("(--max-packet").does_not_note("guess");
        assert_eq!(decoded.connection().framing.version.dialect(), version.dialect());
    }
}

#[test]
fn one_damaged_packet_changes_no_framing() {
    let mut capture = Match::new(Framing::new(VERSION)).with_messages(40, 1).capture;
    let damaged = &mut capture.datagrams[77].payload;
    damaged.insert(20, 0);
    let decoded = capture.read(Options::default());
    assert_eq!(decoded.gives(39).does_not_note("found").faults(), "packet 1");
}
