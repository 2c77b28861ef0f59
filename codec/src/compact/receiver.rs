//! A client's end of a stream.

use core::cell::Cell;

use super::shape::Shape;
use crate::generated::{
    CompactEntry, CompactFull, read_compact_entry, read_compact_entry__v0, read_packed_int,
};
use crate::runtime::Source;
use crate::{Bits, Error, ErrorKind, NetVersion, Player, Pose, Reader, angle_to_degrees};

const CLAUSE: &str = "compact.message";

/// What a receiver knows about one slot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Slot {
    /// Nobody holds it.
    #[default]
    Empty,
    /// Someone holds it, but too much was lost to say who or where (`compact.unplaced`).
    Unplaced,
    /// This player holds it.
    Placed(Player),
}

/// Reads the messages of one sender, with up to `SLOTS` slots. It takes 64 bytes for each.
#[derive(Clone, Debug)]
pub struct Receiver<const SLOTS: usize> {
    /// One holds what is known, and the next message is read into the other. So a fault that is
    /// found half way changes nothing.
    banks: [[Slot; SLOTS]; 2],
    knows_second: bool,
    known_slots: usize,
    last_number: Option<u32>,
}

/// A message that a [`Receiver`] took. A player who is not placed by it is invalid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Received<'a> {
    number: u32,
    slots: &'a [Slot],
}

struct Header {
    number: u32,
    losses: u8,
    slots: usize,
}

impl<const SLOTS: usize> Default for Receiver<SLOTS> {
    fn default() -> Self {
        let banks = [[Slot::Empty; SLOTS]; 2];
        Self { banks, knows_second: false, known_slots: 0, last_number: None }
    }
}

impl<const SLOTS: usize> Receiver<SLOTS> {
    /// Takes one message, or gives `None` if it is a repeat or older than the last
    /// (`compact.late`). Such a message changes nothing, and neither does an error.
    ///
    /// A message with more than `SLOTS` slots is [`BufferFull`](ErrorKind::BufferFull).
    pub fn receive<'b>(
        &mut self,
        bits: impl Into<Bits<'b>>,
    ) -> Result<Option<Received<'_>>, Error> {
        let bits = bits.into();
        let (known, next) = match (&mut self.banks, self.knows_second) {
            ([first, second], false) => (&*first, second),
            ([first, second], true) => (&*second, first),
        };
        let known = known.get(..self.known_slots).unwrap_or_default();
        // A long gap is rare, so the entries are first read as if there were none.
        let Header { number, losses, slots } = place_all(bits, known, next)?;
        let ahead = self.last_number.map_or(1, |last| number.wrapping_sub(last));
        if ahead == 0 || ahead >= 1 << 31 {
            return Ok(None);
        }
        if ahead > u32::from(losses) + 1 {
            place_all(bits, &[], next)?;
        }
        self.knows_second = !self.knows_second;
        self.known_slots = slots;
        self.last_number = Some(number);
        Ok(Some(Received { number, slots: next.get(..slots).unwrap_or_default() }))
    }
}

fn place_all(bits: Bits<'_>, known: &[Slot], next: &mut [Slot]) -> Result<Header, Error> {
    // The layout is the same at every version.
    let mut reader = Reader::unwatched(bits, NetVersion::UE5_7);
    let header = reader.read(|r| {
        let header = read_header(r)?;
        let full = || Error::new(ErrorKind::BufferFull, r.position(), CLAUSE);
        let next = Cell::from_mut(next.get_mut(..header.slots).ok_or_else(full)?);
        for (index, slot) in next.as_slice_of_cells().iter().enumerate() {
            let known = known.get(index);
            // Each way places its own entry. Joining the two first would send it through memory.
            r.attempt(
                #[inline(always)]
                |cursor, watch| {
                    slot.set(place(read_compact_entry__v0(cursor, watch)?, known));
                    Some(())
                },
                move |r| read_compact_entry(r).map(|entry| slot.set(place(entry, known))),
            )?;
        }
        Ok(header)
    })?;
    reader.finish().map(|()| header)
}

/// The start of `CompactSync`. The fuzz target holds this against the generated reader.
fn read_header(r: &mut Source<'_>) -> Result<Header, Error> {
    let number = read_packed_int(r)?;
    let losses = if r.flag(CLAUSE)? { r.unsigned(4, CLAUSE)? as u8 } else { 2 };
    let count_bits = if r.flag(CLAUSE)? { 10 } else { 4 };
    let count = r.unsigned(count_bits, CLAUSE)?;
    Ok(Header { number, losses, slots: r.count(count.into(), 4, CLAUSE)? })
}

#[inline(always)]
fn place(entry: CompactEntry, known: Option<&Slot>) -> Slot {
    match (entry.low, entry.full, known) {
        (Some(low), _, Some(&Slot::Placed(Player { uid, location, .. }))) => {
            let location = Shape::numbered(entry.shape).nearest(location, low);
            Slot::Placed(Player { uid, location, yaw: low.yaw })
        }
        (Some(_), _, _) => Slot::Unplaced,
        (None, Some(CompactFull { uid, location, yaw }), _) => {
            Slot::Placed(Player { uid, location, yaw })
        }
        (None, None, _) => Slot::Empty,
    }
}

impl<'a> Received<'a> {
    /// The message's number.
    pub fn number(&self) -> u32 {
        self.number
    }

    /// Every slot that the message lists.
    pub fn slots(&self) -> &'a [Slot] {
        self.slots
    }

    /// The players that are placed, in the order of their slots.
    #[inline]
    pub fn players(&self) -> impl Iterator<Item = Player> + Clone + use<'a> {
        self.slots.iter().filter_map(|slot| match slot {
            Slot::Placed(player) => Some(*player),
            Slot::Empty | Slot::Unplaced => None,
        })
    }

    /// The same, in centimetres and degrees.
    #[inline]
    pub fn poses(&self) -> impl Iterator<Item = Pose> + Clone + use<'a> {
        self.players().map(|Player { uid, location, yaw }| Pose {
            uid,
            location: location.map(f64::from),
            yaw: angle_to_degrees(yaw.into(), 8),
        })
    }

    /// The index of each slot whose player cannot be placed yet.
    pub fn unplaced(&self) -> impl Iterator<Item = usize> + Clone + use<'a> {
        let slots = self.slots.iter().enumerate();
        slots.filter(|(_, slot)| **slot == Slot::Unplaced).map(|(index, _)| index)
    }
}
