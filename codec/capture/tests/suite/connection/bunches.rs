//! Reliable bunches in order, fragments joined, and whose a channel is.

use posewire::NetVersion;
use posewire_capture::{Bunch, Framing, reassemble};
use serde_json::json;

use crate::content::{GAME, call, opened};
use crate::support::bits::*;
use crate::support::{Talk, VERSION, all, described, known};

#[test]
fn the_vectors_datagrams_deliver_their_bunches() {
    let (_, text) =
        posewire_vectors::FILES.iter().find(|(name, _)| *name == "datagrams.json").unwrap();
    let shown = |it: &Bunch| {
        let hex = format!("{:x}", it.payload());
        json!({ "channel": it.channel(), "open": it.opens(), "close": it.closes(), "hex": hex, "bits": it.payload().len() })
    };
    for vector in posewire_vectors::File::parse(text).unwrap().vectors {
        let mut framing =
            Framing::new(NetVersion(vector.input["net_version"].as_u64().unwrap() as u32));
        framing.session_ids = vector.input["session_ids"] == true;
        let datagrams = vector.input["datagrams"].as_array().unwrap().iter();
        let datagrams: Vec<_> =
            datagrams.map(|it| hex::decode(it.as_str().unwrap()).unwrap()).collect();
        let bunches = reassemble(&framing, datagrams.iter().map(Vec::as_slice));
        assert_eq!(
            json!(bunches.iter().map(shown).collect::<Vec<_>>()),
            vector.output["bunches"],
            "{}",
            vector.id
        );
    }
}

/// Each packet has its sequence and one bunch on channel 2, whose payload is its place in the list.
fn payloads(packets: &[(u16, &str)]) -> String {
    let each = |(place, &(sequence, words)): (u64, &(u16, &str))| {
        packet(sequence, 0, 0, &[bunch(&format!("{words} @2"), uint(place, 8))])
    };
    let packets: Vec<_> = (0..).zip(packets).map(each).collect();
    let bunches = reassemble(&Framing::new(VERSION), packets.iter().map(Vec::as_slice));
    bunches.iter().map(|it| format!("{:x}", it.payload())).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_fragment_joins_only_the_one_just_before_it() {
    assert_eq!(payloads(&[(1, "first"), (2, "middle"), (3, "last")]), "000102");
    assert_eq!(payloads(&[(1, "first"), (3, "last"), (2, "middle"), (4, "")]), "03");
    assert_eq!(payloads(&[(1, "first #1"), (2, "last"), (3, "last #2")]), "0002");
    assert_eq!(payloads(&[(1, "first"), (2, "last #1"), (3, "last")]), "");
    assert_eq!(payloads(&[(1, "first #1"), (2, "first #2"), (3, "last #3")]), "0102");
    assert_eq!(payloads(&[(1, "first #1"), (2, "#2"), (3, "last #3")]), "01");
    // A late packet disturbs no bunch that is being joined.
    assert_eq!(
        payloads(&[(1, ""), (4, "first"), (2, "first"), (3, ""), (5, "last")]),
        "00 03 0104"
    );
}

#[test]
fn a_reliable_bunch_waits_for_256_packets() {
    let after = |count: u16| {
        let mut talk = Talk::new();
        talk.say("open @2 #1", uint(1, 8));
        talk.say("@2 #5", uint(5, 8));
        talk.say("@2 #3", uint(3, 8));
        (1..count).for_each(|_| talk.send(&[]));
        let datagrams = talk.capture.datagrams.iter().map(|it| &it.payload[..]);
        let bunches = reassemble(&Framing::new(VERSION), datagrams);
        bunches.iter().flat_map(|it| it.payload().bytes()).collect::<Vec<_>>()
    };
    assert_eq!((after(256), after(257)), (vec![1], vec![1, 3, 5]));
}

#[test]
fn at_most_256_reliable_bunches_wait() {
    for (early, delivered) in [(256, 1), (257, 258)] {
        let each = |sequence| bunch(&format!("@2 #{sequence}"), Run::new());
        let bunches: Vec<Run> = [0].into_iter().chain(2..2 + early).map(each).collect();
        let packet = packet(1, 0, 0, &bunches);
        assert_eq!(reassemble(&Framing::new(VERSION), [&packet[..]]).len(), delivered);
    }
}

fn message(uid: u64) -> Run {
    update(&[(16, sync(&[uid]))])
}

#[test]
fn bunches_that_waited_belong_to_the_packet_that_freed_them() {
    let mut talk = Talk::with_replicator();
    talk.say("@2 #3", message(1));
    talk.say("@2 #3", message(1));
    talk.say("@2", message(1));
    talk.say("@2 #2", message(1));
    talk.say("@2", message(1));
    let decoded = talk.read();
    assert_eq!(decoded.updates(), "sync 1?, sync 1, sync 1, sync 1");
    assert_eq!(decoded.values().iter().map(|it| it.packet).collect::<Vec<_>>(), [4, 5, 5, 6]);
}

#[test]
fn after_a_gap_the_next_reliable_bunch_says_whether_the_actor_is_the_same() {
    let story = |sequence| {
        let mut talk = Talk::with_replicator();
        talk.server += 1;
        talk.sync(&[1]);
        talk.say(&format!("@2 #{sequence}"), message(1));
        talk.sync(&[1]);
        talk.read().updates()
    };
    assert_eq!(story(2), "Gap(1), sync 1?, sync 1, sync 1");
    assert_eq!(story(3), "Gap(1), sync 1?, sync 1?, sync 1?");
}

#[test]
fn once_the_start_is_seen_a_channel_waits_for_its_opening() {
    let story = |mut talk: Talk| {
        talk.say("@2 #2", message(1));
        talk.open(2, "PlayerSyncInfoReplicator", Run::new());
        talk.read().story()
    };
    assert_eq!(story(Talk::greeted()), "open PlayerSyncInfoReplicator, sync 1");
    assert_eq!(story(Talk::new()), "sync 1?");

    let mut talk = Talk::greeted();
    let whole = opening(20, 21, None);
    talk.say("open last @2 #2", whole[8..].to_vec());
    talk.say("open first @2 #1", whole[..8].to_vec());
    talk.say("@0 #7 =255", uint(9, 8));
    assert_eq!(talk.capture.read(all()).story(), "control Hello, open unnamed, control Join");
}

#[test]
fn a_broken_message_is_lost_once() {
    let parts = message(1);
    let story = |words: &[&str]| {
        let mut talk = Talk::with_replicator();
        for word in words {
            match *word {
                "gap" => talk.server += 1,
                "first" => talk.say("first @2", parts[..16].to_vec()),
                "middle" => talk.say("middle @2", parts[16..32].to_vec()),
                "last" => talk.say("last @2", parts[32..].to_vec()),
                _ => talk.send(&[]),
            }
        }
        let decoded = talk.read();
        let traffic = decoded.connection().from_server;
        assert_eq!(traffic.broken_bunches, decoded.connection().lost_messages);
        format!("{}: {}", traffic.fragments, decoded.updates().replace("(MissingFragment)", ""))
    };
    assert_eq!(story(&["first", "middle", "last"]), "3: sync 1");
    assert_eq!(story(&["first", "gap", "last"]), "2: Gap(1), Lost");
    assert_eq!(story(&["first", "quiet", "quiet"]), "1: Lost");
    assert_eq!(story(&["middle", "last", "middle", "last"]), "4: Lost, Lost");
    assert_eq!(story(&["middle", "first", "first", "middle", "last"]), "5: Lost, Lost, sync 1");
    assert_eq!(story(&["first", "first", "gap", "last"]), "3: Lost, Gap(1), Lost");
}

#[test]
fn a_message_is_lost_if_any_fragments_packet_is() {
    for (history, story) in [
        (0b1111, "sync 1"),
        (0b1101, "Lost(NotAcknowledged)"),
        (0b1011, "Lost(NotAcknowledged)"),
        (0b1001, "Lost(NotAcknowledged)"),
    ] {
        let mut talk = Talk::with_replicator();
        talk.say("first @2", message(1)[..16].to_vec());
        talk.capture.wait(5);
        talk.say("last @2", message(1)[16..].to_vec());
        talk.send(&[]);
        talk.answer(history, &[]);
        let decoded = talk.read();
        assert_eq!(decoded.updates(), story);
        assert_eq!(
            (decoded.records[1].packet, decoded.records[1].time),
            (3, talk.capture.datagrams[2].time)
        );
    }
}

#[test]
fn only_a_sender_of_messages_loses_them() {
    let mut talk = Talk::with_replicator();
    talk.open(3, "Door", Run::new());
    talk.open(4, "Radar", message(1));
    talk.send(&[3, 4, 5].map(|channel| bunch(&format!("last @{channel}"), Run::new())));
    talk.answer(u32::MAX, &[bunch("last @2", Run::new())]);
    let decoded = talk.read();
    assert_eq!(decoded.updates(), "sync 1?, Lost(MissingFragment)?");
    let connection = decoded.connection();
    assert_eq!(
        (connection.from_server.broken_bunches, connection.from_client.broken_bunches),
        (3, 1)
    );
}

#[test]
fn a_channel_is_what_its_name_says_until_it_closes() {
    let mut talk = Talk::new();
    let voice = [bunch("open @5 #1 =Voice", message(1)), bunch("@5", message(1))];
    talk.send(&voice);
    talk.say("open @6 #1 =Actor", [opening(60, 61, None), message(1)].concat());
    talk.say("dormant @6 #2", Run::new());
    talk.say("@6", message(1));
    let decoded = talk.capture.read(known());
    assert_eq!(decoded.story(), "open unnamed, sync 1?, Close(1), sync 1?");
    let actors: Vec<_> = decoded.records.iter().map(|record| record.actor).collect();
    assert_eq!(actors, [Some(60), Some(60), Some(60), None]);
    assert_eq!(decoded.connection().other_channel_bits, voice.concat().len() as u64);
}

#[test]
fn an_opening_that_waited_says_nothing_of_a_gap_that_came_after_it() {
    let mut talk = Talk::with_replicator();
    talk.say("open @2 #3", opening(22, 21, None));
    talk.server += 1;
    talk.say("@2 #2", Run::new());
    talk.sync(&[1]);
    assert_eq!(talk.read().updates(), "Gap(1), sync 1?");
}

#[test]
fn a_gap_in_the_servers_packets_leaves_no_doubt_of_the_clients_calls() {
    let push = |words| [bunch(words, actor_block(false, call("Push", flag(false))))];
    let mut talk = opened("Door");
    talk.answer(u32::MAX, &push("@3 #1"));
    talk.server += 1;
    talk.send(&[]);
    talk.answer(u32::MAX, &push("@3"));
    assert_eq!(talk.capture.read(described(GAME)).updates(), "call Push{}, Gap(1), call Push{}");
}

#[test]
fn a_joined_bunch_has_the_channel_name_of_its_first_fragment() {
    let mut talk = Talk::new();
    let fragments = [bunch("open first @5 =Voice", uint(30, 8)), bunch("last @5", uint(0, 8))];
    talk.send(&fragments);
    let decoded = talk.read();
    assert_eq!(decoded.story(), "");
    assert_eq!(decoded.connection().other_channel_bits, fragments.concat().len() as u64);
}

#[test]
fn a_hello_on_a_voice_channel_is_neither_a_message_nor_a_start() {
    for (words, story) in [("open @0 #1 =255", "control Hello"), ("open @5 #1 =Voice", "")] {
        let mut talk = Talk::new();
        talk.answer(0, &[bunch(words, hello(0))]);
        let decoded = talk.capture.read(all());
        assert_eq!((&*decoded.story(), decoded.connection().saw_start), (story, !story.is_empty()));
    }
}

#[test]
fn the_datagrams_to_reassemble_are_the_servers() {
    let packet = timed_packet(1, &[bunch("@2", uint(7, 8))]);
    let bunches = reassemble(&Framing::new(VERSION), [&packet[..]]);
    assert_eq!(Vec::from_iter(bunches.iter().map(Bunch::channel)), [2]);
}
