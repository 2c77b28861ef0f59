//! Wrong senders and receivers of the compact message. Most are a right one that is misinformed.

use posewire_conformance::operations::play::compact::{read, written};
use posewire_model::compact::{Entry, Message};
use posewire_spec::{Schema, Stream};
use serde_json::{Value as Json, json};

use crate::assert_caught_in;

/// Changes each message of a list that can be read, given its index.
fn rewritten(mut json: Json, key: &str, mut change: impl FnMut(u32, &mut Message)) -> Json {
    let layout = Schema::standard().layout("CompactSync", 43).unwrap();
    for (index, sent) in (0..).zip(json[key].as_array_mut().unwrap()) {
        let Some(hex) = sent["hex"].as_str() else { continue };
        let bytes = hex::decode(hex).unwrap();
        let bits = sent["bits"].as_u64().unwrap() as usize;
        if let Some(mut message) = read(Stream::new(&bytes, 0, Some(bits)).unwrap(), &layout) {
            change(index, &mut message);
            *sent = written(&message, &layout).unwrap();
        }
    }
    json
}

fn misread(request: Json, change: impl FnMut(u32, &mut Message)) -> Json {
    rewritten(request, "messages", change)
}

fn with_each(mut request: Json, change: impl Fn(&mut Json)) -> Json {
    request["messages"].as_array_mut().unwrap().iter_mut().for_each(change);
    request
}

fn with_players(request: Json, change: fn(&mut Vec<Json>)) -> Json {
    with_each(request, |players| change(players.as_array_mut().unwrap()))
}

fn plus(key: &str, more: i64, mut request: Json) -> Json {
    request[key] = json!((request[key].as_i64().unwrap() + more).max(0));
    request
}

/// Keeps one location too few, and still claims the losses that it was given.
fn short_history(request: Json, right: &dyn Fn(&Json) -> Json) -> Json {
    let losses = request["losses"].as_u64().unwrap() as u8;
    rewritten(right(&plus("losses", -1, request)), "sent", |_, message| message.losses = losses)
}

fn repeating_the_last(mut reply: Json, replaces: fn(&Json) -> bool) -> Json {
    let received = reply["received"].as_array_mut().unwrap();
    for index in 1..received.len() {
        if replaces(&received[index]) {
            received[index] = received[index - 1].clone();
        }
    }
    reply
}

#[test]
#[rustfmt::skip]
fn wrong_senders() {
    assert_caught_in(&["compact_send"], &[
        ("a history of `losses` locations", "compact.history", short_history),
        ("the oldest location is not tried", "compact.fit", short_history),
        ("slots go by UID", "compact.slots", |r, right| right(&with_players(r, |all| all.sort_by_key(|player| player["uid"].to_string())))),
        ("the list never shrinks", "compact.slots", |r, right| {
            let mut longest = 0;
            rewritten(right(&r), "sent", |_, message| {
                longest = message.slots.len().max(longest);
                message.slots.resize(longest, Entry::Empty);
            })
        }),
        ("a turn that is a message too long", "compact.refresh", |r, right| right(&plus("refresh", 1, r))),
        ("a number of 16 bits", "compact.number", |r, right| rewritten(right(&r), "sent", |_, m| m.number %= 1 << 16)),
        ("a refusal uses a number", "compact.refuse", |r, right| rewritten(right(&r), "sent", |index, m| m.number = index)),
        ("a 1,024th player is dropped", "compact.refuse", |r, right| right(&with_players(r, |all| all.truncate(1023)))),
    ]);
}

#[test]
#[rustfmt::skip]
fn wrong_receivers() {
    assert_caught_in(&["compact_receive"], &[
        ("one more may be lost", "compact.gap", |r, right| right(&misread(r, |_, m| m.losses += 1))),
        ("one fewer may be lost", "compact.gap", |r, right| right(&misread(r, |_, m| m.losses = m.losses.saturating_sub(1)))),
        ("two may always be lost", "compact.gap", |r, right| right(&misread(r, |_, m| m.losses = 2))),
        ("a number of 8 bits", "compact.gap", |r, right| right(&misread(r, |_, m| m.number %= 1 << 8))),
        ("a number of 24 bits", "compact.number", |r, right| right(&misread(r, |_, m| m.number %= 1 << 24))),
        ("a slot keeps its holder through a gap", "compact.unplaced", |r, right| right(&misread(r, |_, m| m.losses = 15))),
        ("messages are taken as they come", "compact.late", |r, right| right(&misread(r, |index, m| m.number = index))),
        ("a repeat is taken again", "compact.late", |r, right| repeating_the_last(right(&r), |outcome| outcome == "late")),
        ("placing nobody changes nothing", "compact.client", |r, right| repeating_the_last(right(&r), |outcome| outcome["players"] == json!([]))),
        ("bits may be left over", "compact.whole", |r, right| right(&with_each(r, |sent| {
            let shorter = json!({ "hex": sent["hex"], "bits": sent["bits"].as_u64().unwrap() - 1 });
            if right(&json!({ "op": "compact_receive", "messages": [shorter] }))["received"][0].is_object() {
                *sent = shorter;
            }
        }))),
    ]);
}
