//! The limits on memory, reached with few and large bunches. `tests/scale` measures the heap.

use std::ops::RangeInclusive;

use posewire::NetVersion;
use posewire_capture::profile::{Kind, Profiler};
use posewire_capture::{Cause, Datagram, Decoder, Framing, Options, Summary};

use crate::content::messages::stream;
use crate::support::bits::*;
use crate::support::{CLIENT, Capture, Match, SERVER, Talk, address, all, known};

const MAX_PACKET: u16 = 65_535;
/// 140 of these are just over 8 MiB.
const FRAGMENT_BYTES: usize = 60_000;

fn jumbo() -> Options {
    let mut options = known();
    options.max_packet = MAX_PACKET;
    options
}

fn jumbo_bunch(words: &str, payload: Run) -> Run {
    [bunch_header(words, payload.len(), MAX_PACKET.into()), payload].concat()
}

/// A packet whose one bunch holds zeros, and has to be kept.
fn send_large(talk: &mut Talk, words: &str) {
    let header = bunch_header(words, 8 * FRAGMENT_BYTES, MAX_PACKET.into());
    let bits = [packet_header(talk.server, 0, 0), header].concat();
    let (whole, rest) = bits.split_at(bits.len() / 8 * 8);
    let mut bytes = to_bytes(&[whole, rest, &[false; 8][rest.len()..]].concat());
    bytes.resize(whole.len() / 8 + FRAGMENT_BYTES, 0);
    bytes.extend(to_bytes(&[uint(0, rest.len()), uint(3, 2)].concat()));
    talk.capture.add(true, bytes);
    talk.server += 1;
}

/// A connection that holds this many unfinished or early bunches.
fn hoarding(count: u32) -> Talk {
    let mut talk = Talk::new();
    talk.client = 1;
    let names = exports(&[export(21, "Default__PlayerSyncInfoReplicator", None)]);
    talk.send(&[jumbo_bunch("open exports @2 #1", [names, opening(20, 21, None)].concat())]);
    // Detection is over before the large ones come.
    (0..70).for_each(|_| talk.send(&[]));
    for index in 0..count {
        let words = if index % 2 == 0 {
            format!("first @{} #1 =Voice", 10 + index)
        } else {
            format!("@2 #{}", 10 + index)
        };
        send_large(&mut talk, &words);
    }
    talk
}

#[test]
fn a_connection_past_8_mib_keeps_no_more_and_goes_on_with_messages() {
    let mut talk = hoarding(139);
    let message = || update(&[(16, sync(&[1]))]);
    talk.send(&[jumbo_bunch("open @3 #1", opening(30, 21, None))]);
    send_large(&mut talk, "first @4 #1");
    let refused = talk.capture.datagrams.len() as u64 + 1;
    for words in ["open @5", "@3 #2", "exports @3", "first @6"] {
        talk.send(&[jumbo_bunch(words, message())]);
    }
    talk.send(&[
        jumbo_bunch("first @3", message()[..8].to_vec()),
        jumbo_bunch("last @3", message()[8..].to_vec()),
    ]);
    talk.send(&[jumbo_bunch("@3", message())]);
    talk.capture.wait(600);
    talk.send(&[]);
    let decoded = talk.capture.read_so_far(jumbo());
    let tally = decoded.connection().faults[&Cause::Limit];
    assert_eq!((tally.count, tally.first_packet), (4, refused));
    assert_eq!(decoded.notes("past the limit of 8 MiB").updates(), "sync 1, sync 1");
}

#[test]
fn past_24_mib_the_quietest_connection_is_dropped_or_the_largest_shrinks() {
    let mut capture = Capture::default();
    let large = hoarding(138).capture;
    let mut add = |hoard: &Capture, port: u16| {
        capture.datagrams.extend(hoard.between(SERVER, address(2, port)).datagrams);
    };
    (1..=3).for_each(|port| add(&large, 50_000 + port));
    add(&hoarding(8).capture, 50_004);
    let summary = capture.read_at_once(jumbo()).summary;
    assert_eq!((summary.dropped, summary.connections.len()), (1, 4));
    assert!(
        summary.notes().concat().contains("2048 connections or 24 MiB of names and fragments: 1")
    );

    // With a packet of each still waiting, none is quiet.
    for port in 1..=4 {
        capture.add_between(SERVER, address(2, 50_000 + port), vec![0; port.into()]);
    }
    let busy = capture.read(jumbo());
    assert_eq!(
        busy.notes("names were forgotten, at the limit of 24 MiB of names and fragments: 1")
            .summary
            .dropped,
        0
    );
    assert_eq!(busy.summary.classes.iter().map(|class| class.channels).sum::<u64>(), 4);
}

/// Of clients that each get one packet, on the ports from 40,000.
fn with_clients(count: u16) -> Summary {
    let mut capture = Capture::default();
    for client in 0..count {
        capture.add_between(SERVER, address(2, 40_000 + client), packet(client, 0, 0, &[]));
    }
    capture.read_at_once(known()).summary
}

#[test]
fn past_2048_connections_the_quietest_is_dropped_and_keeps_its_totals() {
    let summary = with_clients(2050);
    assert!(summary.connections.iter().map(|it| it.client.port()).eq(40_000..42_050));
    assert!(summary.dropped == 2 && !summary.is_exact());
}

#[test]
fn a_summary_has_rows_for_4096_more_connections_than_are_followed() {
    let summary = with_clients(2048 + 4097);
    assert_eq!((summary.dropped, summary.connections.len()), (4097, 2048 + 4096));
}

/// Gives each of these subobjects the class `Lock`.
fn add_locks(talk: &mut Talk, channel: u32, indexes: RangeInclusive<u64>) {
    let block = |index: u64| {
        [uint(0, 2), packed(2 * index), uint(0, 2), packed(7), flag(true), packed(0)].concat()
    };
    let blocks: Vec<Run> = indexes.map(block).collect();
    blocks.chunks(200).for_each(|blocks| talk.say(&format!("@{channel}"), blocks.concat()));
}

/// Whether the first lock on channel 3 is still known for one, after these others.
fn remembers_first_lock(others: impl FnOnce(&mut Talk)) -> bool {
    let mut talk = Talk::new();
    talk.say("exports @3", exports(&[export(7, "Lock", None)]));
    add_locks(&mut talk, 3, 1..=1);
    others(&mut talk);
    talk.say("@3", [uint(0, 2), packed(2), flag(false), flag(true), uint(0, 8)].concat());
    let updates = talk.capture.read(all()).updates();
    assert!(updates.contains(": Close(0)"), "{updates}");
    updates.starts_with("Lock")
}

#[test]
fn a_connection_remembers_the_classes_of_4096_subobjects() {
    assert!(remembers_first_lock(|talk| add_locks(talk, 3, 2..=4096)));
    assert!(!remembers_first_lock(|talk| add_locks(talk, 3, 2..=4097)));
}

#[test]
fn a_channel_that_opens_again_gives_back_the_room_of_its_subobjects() {
    assert!(remembers_first_lock(|talk| {
        add_locks(talk, 4, 2..=1366);
        talk.say("open @4 #1", opening(40, 41, None));
        add_locks(talk, 4, 2..=1367);
    }));
}

/// Makes a bunch from its place among its kind.
type Item = fn(u64) -> Run;

/// How many of some bunches a connection that is nearly full can take in.
fn room_for(is_deep: bool, item: Item) -> u64 {
    let mut talk = hoarding(138);
    talk.send(&[jumbo_bunch("exports @3", exports(&[export(7, "Lock", None)]))]);
    let first = talk.capture.datagrams.len() as u64 + 1;
    // Even an empty list of exports needs room.
    let probe = jumbo_bunch("exports first @3", exports(&[]));
    for round in 0..50 {
        let mut bunches: Vec<Run> = (20 * round..20 * round + 20).map(item).collect();
        bunches.push(probe.clone());
        talk.send(&bunches);
    }
    let mut options = jumbo();
    options.all = is_deep;
    talk.capture.wait(600);
    talk.send(&[]);
    let decoded = talk.capture.read_so_far(options);
    decoded
        .connection()
        .faults
        .get(&Cause::Limit)
        .map_or(u64::MAX, |it| 20 * (it.first_packet - first))
}

#[test]
fn all_that_a_connection_remembers_counts_towards_its_limit() {
    fn named(id: u64) -> Run {
        jumbo_bunch("exports @3", exports(&[export(id, "A name of 24 characters.", None)]))
    }
    fn subobject(id: u64, class: Option<u64>) -> Run {
        jumbo_bunch("@3", subobject_block(id, class, properties(&[])))
    }
    fn of_new_class(index: u64, blocks: Run) -> Run {
        jumbo_bunch("open exports @3", [new_class(index, None), blocks].concat())
    }
    // An entry is reckoned to cost 96 bytes beside its text.
    let room = room_for(false, |index| named(101 + 2 * index)) * (96 + 24);
    let class = 4 * 96 + 96 + 4;
    let items: [(bool, Item, u64); 7] = [
        (false, |index| named(101 + 2 * index).repeat(2), 96 + 24),
        (false, |index| jumbo_bunch(&format!("@{}", 1000 + index), Run::new()), 2 * 96),
        (true, |index| subobject(100 + 2 * index, Some(7)), 96),
        (true, |index| subobject(100 + 2 * index, None), 8 * 96),
        (false, |index| of_new_class(index, Run::new()), class),
        // The bits of its first unknown handle are kept.
        (false, |index| of_new_class(index, update(&[(200, uint(0, 8 * 300))])), class + 301),
        // It has a match and a verdict too.
        (true, |index| of_new_class(index, update(&[])), class + 8 * 96 + 4 * 96),
    ];
    for (is_deep, item, bytes) in items {
        let count = room_for(is_deep, item);
        assert!(count.abs_diff(room / bytes) <= 20, "{count} of {bytes} bytes in {room}");
    }
    assert_eq!(room_for(false, |_| named(101)), u64::MAX);
}

#[test]
fn so_do_the_order_of_a_channel_and_the_receiver_of_compact_messages() {
    fn on_new_channel(index: u64, words: &str) -> Run {
        jumbo_bunch(&format!("@{} {words}", 1000 + index), Run::new())
    }
    let plain = room_for(false, |index| on_new_channel(index, ""));
    assert!(room_for(false, |index| on_new_channel(index, "#1")) < plain);
    let after_a_message = room_for(false, |index| match index {
        0 => jumbo_bunch("@2", update(&[(16, stream(1, 2).remove(0))])),
        _ => on_new_channel(index, ""),
    });
    assert!(after_a_message < plain);
}

#[test]
fn at_most_16384_packets_wait_for_their_turn() {
    let mut decoder = Decoder::new(known()).unwrap();
    let mut push = |to, bytes| {
        decoder.push(Datagram::new(1, None, SERVER, to, bytes));
        decoder.records().count()
    };
    push(CLIENT, packet(1, 0, 0, &[bunch("@2", update(&[(16, sync(&[1]))]))]));
    assert_eq!((1..20_000).find(|_| push(address(3, 1), Vec::new()) > 0), Some(16_384));
}

/// The export of a class of its own, and an opening for it.
fn new_class(index: u64, place: Option<[f64; 3]>) -> Run {
    let class = exports(&[export(9 + 2 * index, &format!("C{index}"), None)]);
    [class, opening(2, 9 + 2 * index, place)].concat()
}

/// Channels that each open for a class of their own, and have this content.
fn with_classes(count: u64, place: Option<[f64; 3]>, content: &[bool]) -> Talk {
    let mut talk = Talk::new();
    // Detection is over before they come.
    (0..70).for_each(|_| talk.send(&[]));
    let each =
        |&index| jumbo_bunch("open exports @3", [&new_class(index, place), content].concat());
    Vec::from_iter(0..count)
        .chunks(32)
        .for_each(|part| talk.send(&part.iter().map(each).collect::<Vec<_>>()));
    talk
}

#[test]
fn past_4096_classes_the_rest_share_a_row_of_the_summary() {
    let classes = with_classes(4099, None, &[]).capture.read(jumbo()).summary.classes;
    assert_eq!((classes.len(), &classes[0].name, classes[0].channels), (4096, &None, 4));
}

#[test]
fn past_16384_rows_of_a_profile_new_names_share_one() {
    let fields = actor_block(
        false,
        (0..511).rev().flat_map(|index| field(index, 511, Run::new())).collect(),
    );
    let capture = with_classes(34, None, &fields).capture;
    let profiler = Profiler::new((), false);
    capture.read_with(Decoder::new(jumbo().profiled_by(&profiler)).unwrap().summary_only());
    let profile = profiler.finish();
    assert_eq!(profile.notes, ["past the limit of 16384 rows, new names share a row"]);
    assert_eq!(
        profile.bits(),
        8 * capture.datagrams.iter().map(|it| it.payload.len() as u64).sum::<u64>()
    );
    // Each class has 514 rows, so the limit falls within the 32nd.
    let rest = &profile.directions[0].children[0];
    assert_eq!(
        (&*rest.name, rest.kind, rest.total().count),
        ("(past the limit of rows)", Kind::Class, 2)
    );
    assert_eq!((rest.children.len(), rest.children[0].kind), (1, Kind::Unnamed));
}

#[test]
fn a_long_connection_counts_once_towards_the_limit_of_connections() {
    let mut talk = Talk::new();
    (0..2100).for_each(|_| talk.send(&[]));
    assert_eq!(talk.capture.read_at_once(known()).summary.dropped, 0);
}

#[test]
fn a_connection_learns_of_4096_classes_and_no_more() {
    let moved = update(&[(12, movement([10_000, 0, 0]))]);
    let mut talk = with_classes(4097, Some([1000.0, 0.0, 0.0]), &moved);
    let handles = [(16, float(2.5)), (17, uint(256, 32)), (18, uint(9, 8))];
    for index in [4095, 4096] {
        talk.send(&[jumbo_bunch(
            "open @3",
            [opening(2, 9 + 2 * index, None), moved.clone()].concat(),
        )]);
        talk.send(
            &handles.each_ref().map(|it| jumbo_bunch("@3", update(std::slice::from_ref(it)))),
        );
    }
    let mut options = jumbo();
    options.all = true;
    let mut decoded = talk.capture.read(options);
    // The note lists twelve, and one more class is guessed.
    decoded.notes("and 4083 more");
    decoded.records.drain(..2 * 4097);
    // The last class within the limit has its scale and its parent, and the next has neither.
    let unread = "unread 40 at 16, unread 40 at 17";
    assert_eq!(
        decoded.updates(),
        format!("move 1000, {unread}, CompressedPing=9?, move 100?, {unread}, unread 16 at 18")
    );
}

#[test]
fn once_2048_flows_are_put_off_a_new_one_does_not_wait_for_detection() {
    // Each has only an acknowledgement, which does not tell 4.27 from 5.0.
    let quiet = Match::new(Framing::new(NetVersion::UE5_0)).capture.picked([6]);
    let mut capture = Capture::default();
    for client in 0..2049 {
        capture.datagrams.extend(quiet.between(SERVER, address(2, 40_000 + client)).datagrams);
    }
    capture.wait(1000);
    capture.add(true, Vec::new());
    let mut options = known();
    options.version = None;
    let connections = capture.read_so_far(options).summary.connections;
    let read = connections.iter().filter(|it| it.from_client.packets > 0);
    assert_eq!(Vec::from_iter(read.map(|it| it.client.port())), [42_048]);
}
