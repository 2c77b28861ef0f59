//! Random `datagrams` requests: a server's bunches, over a network that loses and repeats packets.
//!
//! No packet is late, since `packet.duplicate` lets a reader drop one or put it back in order.

use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::dice::Dice;
use crate::cases::datagram::Profile;
use crate::operations::Types;

const PACKET_SEQUENCES: i32 = 1 << 14;
const RELIABLE_SEQUENCES: i32 = 1 << 10;
const FIRST_WITH_SIDE_DATA: u64 = 36;

#[derive(Deserialize)]
struct Plan {
    net_version: u32,
    session_ids: bool,
    packets: Vec<Packet>,
}

#[derive(Deserialize)]
struct Packet {
    sequence: u16,
    bunches: Vec<String>,
}

struct Channel {
    index: u32,
    next_reliable: i32,
}

pub(super) fn plan(examples: &[Json], dice: &mut Dice<'_>) -> Json {
    let like = dice.pick(examples);
    let has_side_data = like["net_version"].as_u64() >= Some(FIRST_WITH_SIDE_DATA);
    let mut channels =
        [2, 3, 200].map(|index| Channel { index, next_reliable: *dice.pick(&[1, 510, 1021]) });
    let mut bunches = Vec::new();
    for _ in 0..dice.roll(1..=12) {
        let channel = &mut channels[*dice.pick(&[0, 0, 0, 1, 2])];
        bunches.extend(message(channel, has_side_data, dice));
    }
    let packets = transmit(bunches, dice);
    json!({ "net_version": like["net_version"], "session_ids": like["session_ids"], "packets": packets })
}

pub(super) fn request(plan: &Json, types: &Types) -> Option<Json> {
    let Plan { net_version, session_ids, packets } = Plan::deserialize(plan).ok()?;
    let write = |packet: &Packet| {
        let bunches: Vec<&str> = packet.bunches.iter().map(String::as_str).collect();
        Profile { net_version, session_ids }.datagram(packet.sequence, &bunches, types)
    };
    let datagrams: Vec<String> = packets.iter().map(write).collect::<Option<_>>()?;
    Some(json!({ "net_version": net_version, "session_ids": session_ids, "datagrams": datagrams }))
}

/// One bunch, or its fragments.
fn message(channel: &mut Channel, has_side_data: bool, dice: &mut Dice<'_>) -> Vec<String> {
    let is_reliable = dice.one_in(2);
    let count = *dice.pick(&[1, 1, 2, 2, 3, 4]);
    let fragment = |place: i32| {
        let is_first = place == 1;
        let is_last = place == count;
        let flags = [
            ("open", is_first && is_reliable && dice.one_in(4)),
            ("close", is_last && is_reliable && dice.one_in(6)),
            ("partial", count > 1),
            ("first", count > 1 && is_first),
            ("last", count > 1 && is_last),
            ("has_exports", is_first && !is_last && dice.one_in(4)),
            ("side_data", has_side_data && !is_first && !is_last && dice.one_in(4)),
        ];
        let mut words = vec![format!("@{}", channel.index)];
        words.extend(flags.iter().filter(|(_, is_set)| *is_set).map(|(flag, _)| flag.to_string()));
        if is_reliable {
            words.push(format!("#{}", channel.next_reliable % RELIABLE_SEQUENCES));
            channel.next_reliable += 1;
        }
        let bytes: Vec<u8> = (0..dice.roll(0..=3)).map(|_| dice.roll(0..=255) as u8).collect();
        words.push(format!("={}", hex::encode(bytes)));
        if is_last {
            words.push(format!("+{}", dice.pick(&["", "1", "010", "1101100"])));
        }
        words.join(" ")
    };
    (1..=count).map(fragment).collect()
}

/// The packets that arrive. A reliable bunch is sent again if it is lost, and at times if it is not.
fn transmit(mut unsent: Vec<String>, dice: &mut Dice<'_>) -> Vec<Json> {
    let mut sequence = *dice.pick(&[0, 700, PACKET_SEQUENCES - 4]);
    let mut arrived: Vec<Json> = Vec::new();
    while !unsent.is_empty() {
        let count = unsent.len().min(dice.roll(0..=3) as usize);
        let bunches: Vec<String> = unsent.drain(..count).collect();
        let is_lost = dice.one_in(6);
        if is_lost || dice.one_in(10) {
            let at = unsent.len().min(dice.roll(0..=6) as usize);
            unsent.splice(at..at, bunches.iter().filter(|bunch| bunch.contains('#')).cloned());
        }
        if !is_lost {
            arrived.push(json!({ "sequence": sequence, "bunches": bunches }));
        }
        if !arrived.is_empty() && dice.one_in(10) {
            arrived.push(dice.pick(&arrived).clone());
        }
        sequence = (sequence + 1) % PACKET_SEQUENCES;
    }
    arrived
}
