//! An engine whose own types are changed, and described with `replace`.

use posewire_capture::{Decoder, Options};

use crate::support::bits::*;
use crate::support::{Capture, Decoded, Talk, all, described, schema};

const SAMPLE: &str = include_str!("../../../../../conformance/cli/samples/changed-engine.wire");

fn read(name: &str, description: &str) -> Decoded {
    let mut options = Options::default();
    options.schema = Some(schema(description));
    Capture::of_fixture(name).read(options)
}

/// One of the sample's three changes.
fn change(name: &str) -> &'static str {
    SAMPLE.split("\n\n").find(|part| part.starts_with(&format!("replace {name}"))).unwrap()
}

#[test]
fn each_change_is_a_fault_until_it_is_described() {
    for (name, description, remedy) in [
        ("header-extra-48.hex", change("PacketHeader"), "`replace PacketHeader`"),
        ("movement-at-7.pcap", change("class Actor"), "not read, "),
    ] {
        read(name, "").gives(0).notes(remedy).does_not_note("missing");
        read(name, description).is_the_walk();
    }
}

#[test]
fn replaced_ids_are_read_by_their_schema() {
    let crates: Vec<_> = (0..10).map(|index| format!("open Crate{index}_C")).collect();
    for name in ["wide-ids-server-only.hex", "wide-ids-server-only.pcap"] {
        let unread = read(name, "");
        unread.notes("`replace NetGuid`").does_not_note("Iris");
        assert_eq!((unread.summary.faults(), unread.connection().from_server.packets), (10, 10));
        assert_eq!(read(name, change("NetGuid")).story(), crates.join(", "));
    }
}

/// The stock declaration of a type, as a replacement.
fn restated(name: &str) -> String {
    let start = format!("\n{name}(");
    let rest =
        posewire_spec::CHAPTERS.iter().find_map(|(_, text)| text.split_once(&start)).unwrap().1;
    let body =
        rest.split_once("\n}").unwrap().0.lines().map(|line| line.split('@').next().unwrap());
    format!("replace {name}({}\n}}\n", body.collect::<Vec<_>>().join("\n"))
}

#[test]
fn a_header_that_is_replaced_by_itself_reads_the_same() {
    let mut talk = Talk::greeted();
    talk.capture.add(false, to_bytes(&[uint(32, 6), uint(0, 65), flag(true)].concat()));
    talk.open(2, "PlayerSyncInfoReplicator", Run::new());
    let message = update(&[(16, sync(&[7]))]);
    talk.say("first side_data @2", uint(5, 8));
    talk.say("last @2", message.clone());
    talk.say("mapped @2", [uint(1, 16), packed(5), message.clone()].concat());
    talk.say("open @5 #1 =Voice", message);
    talk.say("open @6 #1 =Actor", opening(60, 21, None));
    talk.say("dormant @6 #2", Run::new());
    talk.answer(0b1111_0111, &[]);
    let stock = talk.capture.read(all());
    assert_eq!(stock.updates(), "sync 7, Lost(NotAcknowledged), Close(1)");
    for name in ["Prefix", "PacketHeader", "BunchHeader"] {
        let decoded = talk.capture.read(described(&restated(name)));
        assert_eq!(decoded.story(), stock.story(), "{name}");
        assert_eq!(format!("{:?}", decoded.connection()), format!("{:?}", stock.connection()));
    }
}

#[test]
fn a_replaced_prefix_or_bunch_header_may_have_other_fields() {
    let message = update(&[(16, sync(&[7]))]);
    let prefixed = [vec![0xb7], packet(1, 1, 1, &[bunch("@2", message.clone())])].concat();
    let short = packet(1, 1, 1, &[uint(2, 8), uint(message.len() as u64, 16), message]);
    for (description, bytes) in [
        (
            "replace Prefix(magic_bits: 0..32, has_ids: 0..1) = { own : u13  handshake : flag }",
            prefixed,
        ),
        ("replace BunchHeader(max_packet: 16..65535) = { channel : u8  length : u16 }", short),
    ] {
        let mut capture = Capture::default();
        capture.add(true, bytes);
        assert_eq!(capture.read(described(description)).does_not_note("found").story(), "sync 7?");
    }
}

#[test]
fn a_replacement_must_keep_the_fields_that_are_needed() {
    for (description, needed) in [
        ("Prefix(magic_bits: 0..32, has_ids: 0..1) = { own : u6 }", "`handshake`"),
        ("PacketHeader(from_server: 0..1) = { sequence : u14 }", "`sequence` and `acked`"),
        ("BunchHeader(max_packet: 16..65535) = { length : u14 }", "`channel` and `length`"),
    ] {
        let error = Decoder::new(described(&format!("replace {description}"))).err().unwrap();
        assert!(error.to_string().ends_with(needed), "{error}");
    }
}

#[test]
fn a_note_says_where_movement_went_when_a_type_within_it_is_replaced() {
    read("movement-at-7.pcap", "replace PackedInt = u32").notes("shown as a property, with --all");
    read("movement-at-7.pcap", change("class Actor")).does_not_note("shown as a property");
}

#[test]
fn a_list_of_properties_is_read_with_its_replaced_handles() {
    let list = [flag(false), uint(2, 16), flag(true), uint(0, 16)].concat();
    let mut talk = Talk::new();
    talk.open(3, "Door", actor_block(true, list));
    let decoded = talk.capture.read(described("replace PropertyHandle = u16"));
    assert_eq!(decoded.is_exact().updates(), "bHidden=true");
}

#[test]
fn a_replacement_that_takes_no_bits_is_not_read_for_ever() {
    for (description, words, story) in [
        ("ControlMessage = { kind : u0 }", "@0", "unread 8"),
        ("Field(count: 0..2^32 - 2) = { index : u0  payload : flag[0] }", "@3", "unread 8?"),
    ] {
        let mut talk = Talk::new();
        talk.say(words, if words == "@0" { uint(7, 8) } else { actor_block(false, uint(7, 8)) });
        assert_eq!(
            talk.capture.read(described(&format!("replace {description}"))).updates(),
            story
        );
    }
}
