//! Stock engines, and which end is the server.

use posewire::{Bits, NetVersion};
use posewire_capture::{Decoder, Framing, Options};

use crate::support::bits::*;
use crate::support::{CLIENT, Capture, Match, PAWN, SERVER, Talk, VERSION, address, all, known};

fn framing(version: u32, session_ids: bool, movement_handle: u32) -> Framing {
    let mut framing = Framing::new(NetVersion(version));
    framing.session_ids = session_ids;
    framing.movement_handle = movement_handle;
    framing
}

#[test]
fn a_stock_framing_follows_from_its_version() {
    for (version, session_ids, handle) in
        [(27, false, 6), (28, true, 6), (35, true, 6), (36, true, 12)]
    {
        assert_eq!(Framing::new(NetVersion(version)), framing(version, session_ids, handle));
    }
}

#[test]
fn the_engine_and_the_handle_of_movement_are_found() {
    for (sent, engine) in [
        (framing(16, false, 6), "UE 4.26 to 4.27"),
        (framing(17, false, 6), "UE 4.26 to 4.27"),
        (framing(23, false, 6), "UE 5.0"),
        (framing(23, false, 12), "UE 5.0"),
        (framing(34, true, 6), "UE 5.1 to 5.4"),
        (framing(34, true, 12), "UE 5.1 to 5.4"),
        (framing(35, true, 6), "UE 5.1 to 5.4"),
        (framing(43, true, 6), "UE 5.5 to 5.7"),
        (framing(43, true, 12), "UE 5.5 to 5.7"),
    ] {
        let decoded = Match::new(sent).with_walk(3).capture.read(Options::default());
        assert_eq!(decoded.is_exact().updates(), "move 3000, move 3001, move 3002", "{sent:?}");
        assert_eq!(decoded.connection().framing, sent);
        decoded.notes(&format!(
            "server 10.0.0.1:7777, 1 connection: read as {engine} (--engine overrides)"
        ));
    }
}

#[test]
fn engines_that_fit_as_well_are_named() {
    let quiet = Match::new(Framing::new(NetVersion::UE5_0)).capture.read(Options::default());
    quiet.notes("read as UE 4.26 to 4.27 (5.0 fits too)");
    let mut talk = Talk::new();
    (0..3).for_each(|_| talk.sync(&[1]));
    talk.capture.read(Options::default()).notes("read as UE 5.5 to 5.7 (5.1 to 5.4 fits too)");
}

#[test]
fn a_given_version_leaves_open_only_what_changed_within_it() {
    let is_read = |sent: Framing, session_ids| {
        let mut options = Options::default();
        options.version = Some(sent.version);
        options.session_ids = session_ids;
        let decoded = Match::new(sent).with_walk(2).capture.read(options);
        decoded.updates() == "move 3000, move 3001" && decoded.connection().framing == sent
    };
    let open = [(23, false, 12), (24, true, 6), (24, false, 6), (31, false, 6), (42, true, 6)];
    let settled = [(22, false, 12), (23, true, 6), (32, false, 6), (43, true, 6)];
    for (framings, expected) in [(&open[..], true), (&settled, false)] {
        for &(version, session_ids, handle) in framings {
            assert_eq!(is_read(framing(version, session_ids, handle), None), expected, "{version}");
        }
    }
    assert!(is_read(framing(32, false, 6), Some(false)));
}

#[test]
fn the_version_after_the_last_known_is_tried_with_a_warning() {
    for version in [43, 44] {
        let mut options = known();
        options.version = Some(NetVersion(version));
        let decoded = Match::new(Framing::new(VERSION)).with_walk(2).capture.read(options);
        decoded.gives(2).notes(&format!("read as network version {version}, as given"));
        assert_eq!(decoded.has_note("unverified"), version == 44);
    }
}

#[test]
fn options_out_of_range_are_refused() {
    let refusal = |version, magic_bits, handler_bits, max_packet| {
        let mut options = Options::default();
        options.version = Some(NetVersion(version));
        options.magic_bits = magic_bits;
        options.handler_bits = handler_bits;
        options.max_packet = max_packet;
        Decoder::new(options).err().map(|error| error.to_string()).unwrap_or_default()
    };
    assert_eq!(refusal(14, 64, 64, 128), "");
    assert!(refusal(13, 0, 0, 128).starts_with("the framing of network version 13 is unknown"));
    assert!(refusal(45, 0, 0, 128).starts_with("the framing of network version 45 is unknown"));
    assert_eq!(refusal(44, 65, 0, 128), "a magic header has at most 64 bits");
    assert_eq!(refusal(44, 0, 65, 128), "handlers add at most 64 bits");
    assert_eq!(refusal(44, 0, 0, 127), "the largest packet is at least 128 bytes");
}

pub fn server_of(capture: &Capture, ports: [u16; 2], options: Options) -> u16 {
    let moved = capture.between(address(1, ports[0]), address(2, ports[1]));
    moved.read(options).connection().server.port()
}

pub fn acknowledgements() -> Talk {
    let mut talk = Talk::new();
    for _ in 0..6 {
        talk.send(&[]);
        talk.acknowledge();
    }
    talk
}

#[test]
fn with_nothing_to_go_by_the_server_has_the_given_the_usual_or_the_lower_port() {
    let capture = acknowledgements().capture;
    assert_eq!(server_of(&capture, [9000, 8000], Options::default()), 8000);
    assert_eq!(server_of(&capture, [7777, 5000], Options::default()), 7777);
    let mut options = Options::default();
    options.port = Some(9000);
    assert_eq!(server_of(&capture, [9000, 7777], options), 9000);
}

#[test]
fn what_only_one_end_sends_outweighs_the_ports() {
    let signs: [fn(&mut Talk); 5] = [
        |talk| talk.sync(&[1]),
        |talk| talk.set(3, &[(12, movement([300_000, 5, 5]))]),
        |talk| talk.set(3, &[(2, flag(true))]),
        |talk| talk.say("open @3 #1", opening(30, 31, None)),
        |talk| talk.say("exports first @3 #1", exports(&[export(5, "Door", None)])),
    ];
    for (index, sign) in signs.into_iter().enumerate() {
        let mut talk = acknowledgements();
        sign(&mut talk);
        assert_eq!(server_of(&talk.capture, [9000, 8000], Options::default()), 9000, "{index}");
        // The usual port is worth as much as a few properties, and less than a message or a movement.
        let expected = if index < 2 { 9000 } else { 7777 };
        let found = server_of(&talk.capture, [9000, 7777], Options::default());
        assert_eq!(found, expected, "{index}");
    }
    assert_eq!(server_of(&Talk::greeted().capture, [9000, 7777], Options::default()), 9000);
}

#[test]
fn the_server_may_turn_out_to_be_the_other_end() {
    let mut talk = Talk::new();
    for _ in 0..50 {
        talk.capture.wait(200);
        talk.send(&[]);
        talk.send(&[]);
        talk.acknowledge();
    }
    for _ in 0..30 {
        talk.capture.wait(200);
        talk.sync(&[1]);
        talk.acknowledge();
    }
    let decoded = talk.capture.between(address(1, 9000), address(2, 8000)).read(Options::default());
    let connection = decoded.gives(30).connection();
    assert_eq!((connection.server.port(), connection.client.port()), (9000, 8000));
    assert_eq!((connection.from_server.packets, connection.from_client.packets), (130, 80));
}

#[test]
fn a_known_servers_next_connection_needs_no_proof_of_its_own() {
    let server = address(1, 9000);
    let read = |second: Capture| {
        let first = Match::new(framing(34, true, 12)).with_walk(3).capture.between(server, CLIENT);
        let datagrams =
            [first.datagrams, second.between(server, address(3, 50_001)).datagrams].concat();
        Capture { datagrams, ..second }.read(Options::default())
    };
    let mut second = Match::starting_at(framing(34, true, 12), 77, 88);
    second.framer.properties(PAWN, &[(2, Bits::from(&[1]).take(1).unwrap())]).unwrap();
    second.tick(true);
    read(second.capture.picked([7]))
        .notes("server 10.0.0.1:9000, 2 connections: read as UE 5.1 to 5.4 (--engine");

    // One that its framing does not read is worked out afresh.
    for other in [framing(17, false, 6), framing(34, true, 6)] {
        let decoded = read(Match::starting_at(other, 77, 88).with_walk(3).capture);
        assert_eq!(decoded.gives(6).summary.connections[1].framing, other);
    }
    let mut noise = Capture::default();
    noise.add(true, vec![0; 9]);
    let noise = read(noise);
    assert_eq!((noise.summary.connections.len(), noise.summary.unrelated), (1, 1));
}

#[test]
fn a_given_port_passes_over_all_else() {
    let capture = Match::new(Framing::new(VERSION)).with_walk(2).capture;
    let decoded = capture.merged(&capture.between(address(1, 7778), CLIENT)).read(known());
    assert_eq!((decoded.gives(2).connection().server, decoded.summary.unrelated), (SERVER, 11));
    capture.listed(Some).read(known()).gives(2);
}

#[test]
fn properties_are_given_while_the_engine_is_still_in_doubt() {
    let mut talk = Talk::new();
    talk.open(3, "Door", Run::new());
    talk.set(3, &[(2, flag(true))]);
    let mut options = all();
    options.version = None;
    assert_eq!(talk.capture.read(options).updates(), "bHidden=true");
}
