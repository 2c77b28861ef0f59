//! A short way to write down a stream. The model and the interpreter answer.

use posewire_conformance::check::Own;
use posewire_conformance::operations::Types;
use posewire_conformance::operations::play::compact::{player_json, receive, send};
use posewire_model::compact::Player;
use posewire_vectors::Vector;
use serde_json::{Value as Json, json};

pub(super) fn at(uid: u64, location: [i32; 3]) -> Player {
    Player { uid, location, yaw: (uid as u8).wrapping_mul(37).wrapping_add(location[0] as u8) }
}

/// Where a player who walks at a pace of its own is after some steps.
pub(super) fn walker(uid: u64, step: i32) -> Player {
    let pace = 20 + 45 * (uid % 5) as i32;
    let climb = 9 * (uid % 3) as i32;
    at(uid, [150_000 + pace * step, -90_000 - 700 * (uid % 100) as i32 - 30 * step, climb * step])
}

#[derive(Clone)]
pub(super) struct Stream {
    pub losses: u8,
    pub refresh: u8,
    pub first_number: u32,
    pub messages: Vec<Vec<Player>>,
}

impl Stream {
    pub fn new(messages: impl IntoIterator<Item = Vec<Player>>) -> Self {
        Self { losses: 2, refresh: 25, first_number: 0, messages: Vec::from_iter(messages) }
    }

    /// Walkers, with each message given by its UIDs.
    pub fn of_uids<'a>(lists: impl IntoIterator<Item = &'a [u64]>) -> Self {
        let walkers = |(step, uids): (i32, &[u64])| uids.iter().map(|&u| walker(u, step)).collect();
        Self::new((0..).zip(lists).map(walkers))
    }

    pub fn walking(uids: &[u64], messages: usize) -> Self {
        Self::of_uids(vec![uids; messages])
    }

    /// One player, who is at each of these in turn.
    pub fn path(locations: impl IntoIterator<Item = [i32; 3]>) -> Self {
        let messages = locations.into_iter().map(|location| vec![at(7, location)]);
        Self { refresh: 255, ..Self::new(messages) }
    }

    pub fn sending(&self, types: &Types, name: &str, clauses: &[&str], why: &str) -> Vector {
        let list = |players: &Vec<Player>| players.iter().copied().map(player_json).collect();
        let input = json!({
            "losses": self.losses,
            "refresh": self.refresh,
            "first_number": self.first_number,
            "messages": self.messages.iter().map(list).collect::<Vec<Json>>(),
        });
        let output = send(&input, Own::Interpreter, types).expect(name);
        Vector::new(&format!("compact/send/{name}"), clauses, why, "compact_send", input, output)
    }

    /// The bits of the messages with these indexes, in this order.
    pub fn arriving(&self, types: &Types, indexes: impl IntoIterator<Item = usize>) -> Vec<Json> {
        let sent = self.sending(types, "", &[], "").output["sent"].take();
        indexes.into_iter().map(|index| sent[index].clone()).collect()
    }
}

pub(super) fn receiving(
    types: &Types,
    name: &str,
    clauses: &[&str],
    why: &str,
    messages: Vec<Json>,
) -> Vector {
    let input = json!({ "messages": messages });
    let output = receive(&input, Own::Interpreter, types).expect(name);
    Vector::new(&format!("compact/receive/{name}"), clauses, why, "compact_receive", input, output)
}

/// One player steps to the edge of each shape's reach and just past it, in each direction.
pub(super) fn edges() -> Stream {
    let mut steps = vec![[0; 3], [0; 3], [0, 0, 1], [200, 0, 64], [300, 0, -128], [900, 0, 255]];
    for half in [32, 128, 256, 512, 1024, 4096] {
        steps.extend([[half - 1, -half, 0], [half, 0, 0], [0, -half - 1, 0]]);
        steps.extend([[0, 0, half - 1], [0, 0, half], [0, 0, -half], [0, 0, -half - 1]]);
    }
    let path = steps.into_iter().scan([-300, 40, -7], |location, step| {
        *location = [0, 1, 2].map(|axis| location[axis] + step[axis]);
        Some(*location)
    });
    Stream { losses: 0, ..Stream::path(path) }
}

/// One player crosses from the highest x to the lowest, and the other way in y.
pub(super) fn round_the_end() -> Stream {
    let location = |step| [i32::MAX.wrapping_add(step), i32::MIN.wrapping_sub(step), 0];
    Stream::path([-50, -40, -30, -5, 10, 25].map(location))
}

/// Player 2 leaves, and in the same message player 9 takes its slot, just where it stood.
pub(super) fn handover() -> Stream {
    let second = |step| Player { uid: if step < 5 { 2 } else { 9 }, ..walker(2, step) };
    Stream { refresh: 12, ..Stream::new((0..13).map(|step| vec![walker(1, step), second(step)])) }
}

/// A player walks, is without a pawn for five messages, and comes back 500 m away.
pub(super) fn respawn() -> Stream {
    let player = |step| match step {
        0..4 => walker(7, step),
        4..9 => Player { uid: 7, location: [0, 0, -1_000_000], yaw: 0 },
        _ => at(7, [100_000 + 50 * step, -90_000, 0]),
    };
    Stream::new((0..14).map(|step| vec![player(step)]))
}
