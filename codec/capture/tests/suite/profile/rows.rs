//! Each bit is in one row, and a selection chooses among them.

use std::fmt::Write;
use std::net::SocketAddr;
use std::time::Duration;

use posewire_capture::Framing;
use posewire_capture::profile::{Phase, Profile, Row, Selection};

use super::{leaf, profile, profile_with};
use crate::content::declared::declaring;
use crate::content::messages::stream;
use crate::content::{DOOR, GAME, call, opened};
use crate::slow::arena;
use crate::support::bits::*;
use crate::support::{CLIENT, Match, SERVER, START, Talk, VERSION, address, described};

fn outline(rows: &[Row], depth: usize, text: &mut String) {
    for row in rows {
        let [join, steady] =
            [row.amounts.join, row.amounts.steady].map(|it| [it.bits, it.count, it.largest]);
        let name = format!("{}{} {:?}", "  ".repeat(depth), row.name, row.kind);
        writeln!(text, "{name:50} join {join:?}, steady {steady:?}, guessed {}", row.guessed_bits)
            .unwrap();
        outline(&row.children, depth + 1, text);
    }
}

fn tree(profile: &Profile) -> String {
    let mut text = String::new();
    outline(&profile.directions, 0, &mut text);
    text
}

/// Something for every kind of row.
fn varied() -> Talk {
    let mut talk = Talk::greeted();
    talk.open(DOOR, "Door", update(&[(16, float(2.5)), (18, uint(1, 8))]));
    talk.open(4, "HeroPlayerState", update(&[(16, float(2.5)), (99, uint(255, 8))]));
    talk.open(2, "PlayerSyncInfoReplicator", update(&[(16, sync(&[1]))]));
    talk.acknowledge();
    talk.capture.wait(300);
    let angle = properties(&[(3, uint(90, 8))]);
    let blocks = [
        subobject_block(5, None, angle.clone()),
        subobject_block(44, None, angle),
        update(&[(16, float(1.0))]),
    ];
    talk.say("exports @3", [exports(&[export(5, "Hinge", None)]), blocks.concat()].concat());
    talk.say(
        "mapped @3",
        [uint(1, 16), packed(5), actor_block(false, call("Knock", uint(7, 9)))].concat(),
    );
    talk.say(
        "@5",
        [actor_block(false, field(2, 20, uint(7, 3))), update(&[(30, uint(1, 8))])].concat(),
    );
    talk.say("@6", uint(3, 5));
    talk.say("open @7 #1 =Voice", uint(0, 50));
    talk.open(8, "Radar", update(&[(16, stream(1, 2).remove(0))]));
    talk.answer(u32::MAX, &[bunch("@3", actor_block(false, call("Push", uint(7, 9))))]);
    talk
}

#[test]
fn every_kind_of_row() {
    let profile =
        profile_with(&varied().capture, declaring(described(GAME), &[("*", 30, "u8")]), ());
    // A property's bits include its handle, and a call's its index and length.
    assert_eq!(leaf(&profile, "server/Door/Health"), (2 * (8 + 32), 2));
    assert_eq!(leaf(&profile, "server/Door/Hinge/Angle"), (8 + 8, 1));
    assert_eq!(leaf(&profile, "server/Door/(ids to be mapped)"), (16 + 8, 1));
    assert_eq!(leaf(&profile, "server/(other channels)"), (50, 1));
    assert_eq!(leaf(&profile, "client/Door/Push"), (call("Push", uint(7, 9)).len() as u64, 1));
    assert_eq!(leaf(&profile, "client/(control messages)"), (hello(0).len() as u64, 1));
    insta::assert_snapshot!(tree(&profile));
}

#[test]
fn what_is_sent_twice_or_in_vain_has_rows_of_its_own() {
    let names = exports(&[export(31, "Default__Door", None)]);
    let open = bunch("open exports @3 #1", [names.clone(), opening(30, 31, None)].concat());
    let mut talk = Talk::new();
    (0..2).for_each(|_| talk.send(std::slice::from_ref(&open)));
    talk.say("first @3", uint(0, 24));
    talk.capture.add(true, vec![0; 3]);
    talk.answer(7, &[bunch("first @3", uint(0, 16))]);
    let found = profile(&talk.capture.picked([0, 1, 1, 2, 3, 4]));
    assert_eq!(leaf(&found, "server/(resends)"), (open.len() as u64, 1));
    assert_eq!(leaf(&found, "server/(exports)"), (names.len() as u64, 1));
    assert_eq!(
        leaf(&found, "server/(duplicate packets)"),
        (8 * talk.capture.datagrams[1].payload.len() as u64, 1)
    );
    assert_eq!(leaf(&found, "server/(unreadable packets)"), (24, 1));
    assert_eq!(
        ["server", "client"].map(|end| leaf(&found, &format!("{end}/(incomplete bunches)")).0),
        [24, 16]
    );
    assert!(found.directions.iter().all(|direction| direction.amounts.join.bits == 0));

    let handshake = Match::new(Framing::new(VERSION)).capture.picked(0..4);
    assert_eq!(leaf(&profile(&handshake), "client/(handshake)").1, 2);
    assert_eq!(profile(&opened("Door").capture).directions.len(), 1);
}

#[test]
fn the_sample_adds_up_with_and_without_its_description() {
    let capture = arena::capture().picked(0..60);
    let named = profile_with(&capture, described(arena::DESCRIPTION), ());
    assert_eq!(named.bits(), profile(&capture).bits());
    assert!(tree(&named).contains("Entries Array"));
}

enum Only {
    Client(SocketAddr),
    After(Duration),
    Phase(Phase),
    Actor(u64),
    Class(&'static str),
    Name(&'static str),
}

impl Selection for Only {
    fn has_client(&self, client: SocketAddr) -> bool {
        !matches!(*self, Self::Client(it) if it != client)
    }

    fn has_time(&self, time: Option<Duration>, since_start: Option<Duration>) -> bool {
        assert_eq!(time, since_start.map(|it| START + it));
        !matches!(*self, Self::After(it) if Some(it) > since_start)
    }

    fn has_phase(&self, phase: Phase) -> bool {
        !matches!(*self, Self::Phase(it) if it != phase)
    }

    fn has_actor(&self, actor: Option<u64>) -> bool {
        !matches!(*self, Self::Actor(it) if Some(it) != actor)
    }

    fn has_class(&self, names: &[Option<&str>]) -> bool {
        !matches!(*self, Self::Class(it) if !names.contains(&Some(it)))
    }

    fn has_name(&self, name: Option<&str>) -> bool {
        !matches!(*self, Self::Name(it) if Some(it) != name)
    }
}

#[test]
fn a_selection_chooses_part_of_the_whole() {
    let capture = varied().capture;
    let whole = profile(&capture);
    let under = |name: &str| {
        let mut bits = 0;
        whole.for_each_leaf(|_, path, row| {
            bits += u64::from(path.contains(&name)) * row.total().bits
        });
        bits
    };
    let steady: u64 = whole.directions.iter().map(|row| row.amounts.steady.bits).sum();
    // Each has its bits, the datagrams that hold any, and the paths on the map.
    for (index, (selection, expected)) in [
        (Only::Client(CLIENT), (whole.bits(), 12, 2)),
        (Only::Client(SERVER), (0, 0, 0)),
        (Only::After(Duration::from_millis(300)), (steady, 7, 2)),
        (Only::Phase(Phase::Join), (whole.bits() - steady, 5, 1)),
        (Only::Actor(20), (under("PlayerSyncInfoReplicator"), 1, 1)),
        (Only::Class("Door"), (under("Door"), 4, 0)),
        (Only::Class("HingeComponent"), (under("Hinge"), 1, 0)),
        (Only::Name("Health"), (under("Health"), 2, 2)),
    ]
    .into_iter()
    .enumerate()
    {
        let part = profile_with(&capture, described(GAME), selection);
        let datagrams: u64 = part.directions.iter().map(|row| row.total().count).sum();
        let paths = serde_json::json!(part)["tracks"].as_array().unwrap().len();
        assert_eq!((part.bits(), datagrams, paths), expected, "{index}");
    }
    let by_name = tree(&profile_with(&capture, described(GAME), Only::Name("Health")));
    assert!(
        by_name.contains("Door Class")
            && by_name.matches("join [40, 1, 40], steady [40, 1, 40]").count() == 3,
        "{by_name}"
    );
}

#[test]
fn the_three_largest_packets_of_each_phase_are_listed() {
    let mut talk = Talk::greeted();
    talk.open(DOOR, "Door", Run::new());
    talk.capture.wait(300);
    [30, 10, 50, 30, 30].into_iter().for_each(|bytes| talk.say("@0", uint(255, 8 * bytes)));
    let other = Match::new(Framing::new(VERSION)).capture;
    talk.capture.add_between(address(3, 50_001), SERVER, other.datagrams[0].payload.clone());
    let found = profile_with(&talk.capture, described(GAME), Only::Class(""));
    assert!(found.largest.is_empty() && found.clients == 2);
    talk.capture.datagrams.pop();
    let listed: Vec<_> =
        profile(&talk.capture).largest.iter().map(|it| (it.packet, it.from, it.phase)).collect();
    let steady = [5, 3, 6].map(|packet| (packet, "server", Phase::Steady));
    assert_eq!(
        listed,
        [&steady[..], &[(2, "server", Phase::Join), (1, "client", Phase::Join)]].concat()
    );
}

#[test]
fn a_subobject_counts_only_the_bunches_with_something_selected() {
    let mut talk = varied();
    talk.say("@3", subobject_block(5, None, properties(&[])));
    let part = profile_with(&talk.capture, described(GAME), Only::Name("Angle"));
    let hinge = &part.directions[0].children[0].children[0];
    assert_eq!((&*hinge.name, hinge.total().count), ("Hinge", 1));
}
