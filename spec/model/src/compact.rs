//! The sender and receiver of the compact message, written as the chapter has them.
//!
//! This works on messages as values and keeps all history, with no thought for speed. It is the
//! oracle for `posewire::compact`, which is the one to ship.
//!
//! ```
//! use posewire_model::compact::{Player, Receiver, Sender, Slot};
//!
//! let mut sender = Sender::new(2, 25, 0);
//! let mut receiver = Receiver::default();
//! let player = Player { uid: 7, location: [100, -200, 300], yaw: 64 };
//! let message = sender.send(&[player]).unwrap();
//! assert_eq!(receiver.receive(&message), Some(&[Slot::Placed(player)][..]));
//! assert_eq!(receiver.receive(&message), None);
//! ```

use std::collections::{BTreeMap, BTreeSet};

const MOST_SLOTS: usize = 1023;

/// The bits of x, y and z in each shape of low entry (`compact.low`).
#[rustfmt::skip]
const SHAPES: [[u32; 3]; 14] = [
    [8, 8, 0], [9, 9, 0], [10, 10, 0], [11, 11, 0],
    [8, 8, 6], [9, 9, 7], [10, 10, 8], [11, 11, 9],
    [8, 8, 8], [9, 9, 9], [10, 10, 10], [11, 11, 11],
    [0, 0, 0], [13, 13, 13],
];

/// A player in the wire's own integers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Player {
    /// The game's id for the player.
    pub uid: u64,
    /// Whole centimetres.
    pub location: [i32; 3],
    /// 256ths of a turn.
    pub yaw: u8,
}

/// One message (`compact.message`).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    /// One more than the message before.
    pub number: u32,
    /// How many messages in a row may have been missed.
    pub losses: u8,
    /// An entry for each slot.
    pub slots: Vec<Entry>,
}

/// What a message says about one slot (`compact.entry`).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entry {
    /// Nobody holds it.
    Empty,
    /// Its holder is near where it was.
    Low {
        /// From 0 to 13. A receiver cannot place any other.
        shape: u8,
        /// The low bits of x, y and z.
        low: [u16; 3],
        /// 256ths of a turn.
        yaw: u8,
    },
    /// This player holds it.
    Full(Player),
}

/// What a receiver knows about one slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    /// Nobody holds it.
    Empty,
    /// Someone holds it (`compact.unplaced`).
    Unplaced,
    /// This player holds it.
    Placed(Player),
}

/// `compact.nearest`
fn nearest(known: [i32; 3], low: [u16; 3], widths: [u32; 3]) -> [i32; 3] {
    [0, 1, 2].map(|axis| {
        let known = i64::from(known[axis]);
        let modulus = 1 << widths[axis];
        let step = (i64::from(low[axis]) - known).rem_euclid(modulus);
        let step = if 2 * step >= modulus { step - modulus } else { step };
        (known + step) as i32
    })
}

fn low_bits(location: [i32; 3], widths: [u32; 3]) -> [u16; 3] {
    [0, 1, 2].map(|axis| location[axis].rem_euclid(1 << widths[axis]) as u16)
}

/// The server's end of a stream.
#[derive(Clone, Debug)]
pub struct Sender {
    losses: u8,
    refresh: u8,
    number: u32,
    sent: usize,
    holders: BTreeMap<usize, Holder>,
}

#[derive(Clone, Debug)]
struct Holder {
    uid: u64,
    /// Where it was in each message since it took the slot.
    history: Vec<[i32; 3]>,
}

impl Sender {
    /// A sender whose first message has this `number`. A `refresh` of 0 counts as 1.
    pub fn new(losses: u8, refresh: u8, number: u32) -> Self {
        Self { losses, refresh: refresh.max(1), number, sent: 0, holders: BTreeMap::new() }
    }

    /// The next message, unless the list is refused (`compact.refuse`).
    pub fn send(&mut self, players: &[Player]) -> Option<Message> {
        let by_uid: BTreeMap<u64, Player> = players.iter().map(|&p| (p.uid, p)).collect();
        if by_uid.len() < players.len() || players.len() > MOST_SLOTS {
            return None;
        }
        self.holders.retain(|_, holder| by_uid.contains_key(&holder.uid));
        let seated: BTreeSet<u64> = self.holders.values().map(|holder| holder.uid).collect();
        for player in players.iter().filter(|player| !seated.contains(&player.uid)) {
            let lowest_free = (0..).find(|slot| !self.holders.contains_key(slot))?;
            self.holders.insert(lowest_free, Holder { uid: player.uid, history: Vec::new() });
        }

        let count = self.holders.keys().last().map_or(0, |last| last + 1);
        let entry = |slot| match self.holders.get(&slot) {
            Some(holder) => self.entry(slot, by_uid[&holder.uid], &holder.history),
            None => Entry::Empty,
        };
        let slots = (0..count).map(entry).collect();
        let message = Message { number: self.number, losses: self.losses, slots };

        for holder in self.holders.values_mut() {
            holder.history.push(by_uid[&holder.uid].location);
        }
        self.sent += 1;
        self.number = self.number.wrapping_add(1);
        Some(message)
    }

    fn entry(&self, slot: usize, player: Player, history: &[[i32; 3]]) -> Entry {
        let needed = usize::from(self.losses) + 1;
        let has_its_turn = (self.sent + slot).is_multiple_of(self.refresh.into());
        if has_its_turn || history.len() < needed {
            return Entry::Full(player);
        }
        let recent = &history[history.len() - needed..];
        let fits = |widths: [u32; 3]| {
            let low = low_bits(player.location, widths);
            recent.iter().all(|&known| nearest(known, low, widths) == player.location)
        };
        let fitting = (0..).zip(SHAPES).filter(|&(_, widths)| fits(widths));
        match fitting.min_by_key(|&(shape, widths)| (widths.iter().sum::<u32>(), shape)) {
            Some((shape, widths)) => {
                Entry::Low { shape, low: low_bits(player.location, widths), yaw: player.yaw }
            }
            None => Entry::Full(player),
        }
    }
}

/// A client's end of a stream.
#[derive(Clone, Debug, Default)]
pub struct Receiver {
    last: Option<u32>,
    known: Vec<Slot>,
}

impl Receiver {
    /// Takes a message and gives its slots, unless it is late (`compact.late`).
    pub fn receive(&mut self, message: &Message) -> Option<&[Slot]> {
        if let Some(last) = self.last {
            let ahead = message.number.wrapping_sub(last);
            if ahead == 0 || ahead >= 1 << 31 {
                return None;
            }
            if ahead > u32::from(message.losses) + 1 {
                self.known.clear();
            }
        }
        let slots = message.slots.iter().enumerate();
        self.known = slots.map(|(slot, &entry)| self.place(slot, entry)).collect();
        self.last = Some(message.number);
        Some(&self.known)
    }

    fn place(&self, slot: usize, entry: Entry) -> Slot {
        match entry {
            Entry::Empty => Slot::Empty,
            Entry::Full(player) => Slot::Placed(player),
            Entry::Low { shape, low, yaw } => {
                match (self.known.get(slot), SHAPES.get(usize::from(shape))) {
                    (Some(&Slot::Placed(Player { uid, location, .. })), Some(&widths)) => {
                        Slot::Placed(Player { uid, location: nearest(location, low, widths), yaw })
                    }
                    _ => Slot::Unplaced,
                }
            }
        }
    }
}
