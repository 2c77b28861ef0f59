//! The totals of a capture, and the notes on them.

use std::time::Duration;

use posewire::MovementSettings;
use posewire_capture::profile::Profiler;
use posewire_capture::{Cause, ClassSummary, Decoder, Options};

use crate::content::messages::noncanonical;
use crate::content::{DOOR, GAME, opened};
use crate::support::bits::*;
use crate::support::{Capture, SERVER, START, Talk, address, all, described, known};

fn door_bunches() -> [Run; 4] {
    let names = exports(&[export(31, "Default__Door", None)]);
    [
        bunch("open exports @3 #1", [names, opening(30, 31, None)].concat()),
        bunch("@3", update(&[(12, movement([5, 0, 0])), (200, uint(255, 8))])),
        bunch("first @3", update(&[(12, uint(0, 3))])[..8].to_vec()),
        bunch("last @3", update(&[(12, uint(0, 3))])[8..].to_vec()),
    ]
}

/// A connection with something of everything that is counted.
fn eventful(first_sequence: u16) -> Talk {
    let mut talk = Talk::new();
    talk.server = first_sequence;
    talk.greet();
    talk.open(2, "PlayerSyncInfoReplicator", Run::new());
    talk.capture.wait(40);
    talk.send(&door_bunches());
    talk.set(2, &[(16, noncanonical())]);
    talk.sync(&[1]);
    talk.sync(&[1]);
    talk.answer(0b1_1101, &[bunch("@3", uint(0, 20))]);
    talk.server += 1;
    talk.capture.wait(40);
    talk.sync(&[1]);
    talk.capture.add(true, Vec::new());
    talk
}

/// Two such. The second starts first and has the higher port.
fn two_clients() -> Capture {
    let mut first = eventful(100).capture;
    first
        .datagrams
        .iter_mut()
        .for_each(|it| it.time = it.time.map(|time| time + Duration::from_millis(1)));
    first.merged(&eventful(5000).capture.between(SERVER, address(3, 50_001)))
}

#[test]
fn a_connections_totals_are_what_was_sent() {
    let talk = eventful(100);
    let decoded = talk.read();
    let it = decoded.connection();
    let bytes = |from_server| {
        let sent = talk.capture.datagrams.iter().filter(|it| (it.from == SERVER) == from_server);
        sent.map(|datagram| datagram.payload.len() as u64).sum::<u64>()
    };
    assert_eq!((it.from_server.packets, it.from_server.bytes), (7, bytes(true)));
    assert_eq!((it.from_client.packets, it.from_client.bytes), (2, bytes(false)));
    assert_eq!(
        [it.messages, it.lost_messages, it.noncanonical, it.guesses, it.handshakes],
        [3, 1, 1, 1, 0]
    );
    assert_eq!(it.times, Some((START, START + Duration::from_millis(80))));
    assert_eq!((&*decoded.faults(), decoded.summary.faults()), ("stop_bits 1, movement 1", 2));
}

#[test]
fn a_classs_totals_add_up_over_connections() {
    let summary = two_clients().read(known()).summary;
    assert_eq!(
        summary.connections.iter().map(|it| it.client.port()).collect::<Vec<_>>(),
        [50_001, 50_000]
    );
    let names: Vec<_> =
        summary.classes.iter().map(|class| class.name.as_deref().unwrap()).collect();
    assert_eq!(names, ["PlayerSyncInfoReplicator", "Door"]);
    let ClassSummary { channels, bits, skipped_bits, bits_from_client, records, misfits, .. } =
        summary.classes[1];
    let sent = door_bunches().concat().len() as u64;
    let called = bunch("@3", uint(0, 20)).len() as u64;
    let once = [1, sent, 16 + 11, called, 1, 1];
    assert_eq!(
        [channels, bits, skipped_bits, bits_from_client, records, misfits],
        once.map(|it| 2 * it)
    );
    assert_eq!(summary.classes[1].movement, Some(MovementSettings::default()));
    assert_eq!(summary.classes[1].first_unknown.as_ref().unwrap().packet, 5);
}

#[test]
fn what_people_read() {
    let summary = two_clients().read(Options::default()).summary;
    let parts = [summary.notes(), summary.cautions(), summary.problems()];
    insta::assert_snapshot!(parts.map(|lines| lines.join("\n")).join("\n\n"));
}

#[test]
fn long_lists_are_cut_short() {
    let with_classes = |count: u32| {
        let mut talk = Talk::new();
        for channel in 20..20 + count {
            talk.open(channel, &format!("C{channel}"), update(&[(12, movement([5, 0, 0]))]));
        }
        talk.capture.read(all())
    };
    with_classes(8).notes("for C20, C21, C22, C23, C24, C25, C26, C27, so");
    with_classes(12)
        .notes("C27 and 4 more, so")
        .notes("(--schema): C20, C21,")
        .does_not_note("C31 and");
    with_classes(15).notes("C31 and 3 more");
}

#[test]
fn each_cause_has_a_name_and_a_description() {
    use Cause::*;
    let causes = [
        SnapLength,
        StopBits,
        Packet,
        Exports,
        Payload,
        Checksums,
        Message,
        Movement,
        Property,
        Limit,
        Description,
        Sequence,
    ];
    insta::assert_snapshot!(
        causes.map(|it| format!("{}: {}", it.name(), it.description())).join("\n")
    );
}

#[test]
fn options_print_without_their_compiled_schema() {
    let options =
        described("replace Prefix(magic_bits: 0..32, has_ids: 0..1) = { handshake : flag }");
    let decoder = Decoder::new(options.profiled_by(&Profiler::new((), false))).unwrap();
    let printed = format!("{:?}", decoder.summary());
    assert!(
        printed
            .contains("Some(Profiler { .. }), catalog: Catalog, replaced: Some(Replaced { .. })")
    );
}

#[test]
fn the_checksums_verdict_outweighs_the_others_over_all_connections() {
    let mut misfit = opened("Door");
    misfit.set(DOOR, &[(18, uint(1, 3))]);
    let mut differing = Talk::new();
    differing.server = 5000;
    differing.open_checksummed(DOOR, "Door", Some(7), update(&[]));
    differing.open(4, "Door", update(&[]));
    let decoded = misfit
        .capture
        .merged(&differing.capture.between(SERVER, address(3, 50_001)))
        .read(described(GAME));
    decoded.notes("Door differs").does_not_note("does not fit its description");
}

#[test]
fn skipped_bits_are_noted_only_if_there_are_some() {
    let mut talk = opened("Door");
    talk.read().does_not_note("skipped");
    talk.set(DOOR, &[(200, uint(255, 8))]);
    talk.read().notes("skipped 16 bits");
}
