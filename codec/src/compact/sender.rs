//! The server's end of a stream.

use super::shape::{EMPTY, FULL, Shape};
use crate::generated::{CompactEntry, CompactFull, CompactSync};
use crate::player::sealed::Record as _;
use crate::{Bits, Error, ErrorKind, NetVersion, Player, Record, Writer};

/// The most slots that a message can list (`compact.message`).
pub const MOST_SLOTS: usize = 1023;

const MOST_LOSSES: u8 = 15;

/// How a [`Sender`] trades bits against loss. A receiver needs to be told none of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Settings {
    /// How many messages in a row a client may lose and still place everyone: 0 to 15.
    pub losses: u8,
    /// Each player goes in full once in this many messages: 1 or more.
    pub refresh: u8,
    /// The number of the first message.
    pub first_number: u32,
}

/// 2, 25 and 0.
impl Default for Settings {
    fn default() -> Self {
        Self { losses: 2, refresh: 25, first_number: 0 }
    }
}

/// Makes a stream of messages for up to `SLOTS` players. It takes 216 bytes for each.
#[derive(Clone, Debug)]
pub struct Sender<const SLOTS: usize> {
    losses: u8,
    refresh: u8,
    number: u32,
    /// The messages sent, modulo `refresh`.
    turn: u8,
    holders: [Option<Holder>; SLOTS],
}

#[derive(Clone, Copy, Debug)]
struct Holder {
    uid: u64,
    /// Its locations since it took the slot, latest first.
    history: [[i32; 3]; MOST_LOSSES as usize + 1],
    /// How many of those there are, up to `losses` + 1.
    len: u8,
}

impl<const SLOTS: usize> Default for Sender<SLOTS> {
    fn default() -> Self {
        Self::with_checked(Settings::default())
    }
}

impl<const SLOTS: usize> Sender<SLOTS> {
    /// A buffer of this size holds any message: a header of 56 bits, and entries of 178.
    pub const MOST_BYTES: usize = (56 + 178 * SLOTS).div_ceil(8);

    /// A sender, unless a setting is out of range.
    pub fn new(settings: Settings) -> Result<Self, Error> {
        if settings.losses > MOST_LOSSES {
            return Err(Error::new(ErrorKind::BadArgument, 0, "compact.message"));
        }
        if settings.refresh == 0 {
            return Err(Error::new(ErrorKind::BadArgument, 0, "compact.refresh"));
        }
        Ok(Self::with_checked(settings))
    }

    fn with_checked(Settings { losses, refresh, first_number }: Settings) -> Self {
        const { assert!(SLOTS <= MOST_SLOTS, "a compact message has at most 1,023 slots") };
        Self { losses, refresh, number: first_number, turn: 0, holders: [None; SLOTS] }
    }

    /// Writes the next message at the start of `buffer`. Send those bits to every connection.
    ///
    /// Players are quantised as [`encode`](crate::encode) does at this `version`. An error changes
    /// nothing. Besides the errors of `encode`, a UID that comes twice is `Forbidden`, and more
    /// than `SLOTS` players, or one beyond 21,000 km, is `OutOfRange`.
    pub fn send<'b, R: Record>(
        &mut self,
        players: &[R],
        version: NetVersion,
        buffer: &'b mut [u8],
    ) -> Result<Bits<'b>, Error> {
        let seats = self.seat(players, version)?;
        let count = seats.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
        let entries: [CompactEntry; SLOTS] =
            core::array::from_fn(|slot| self.entry(slot, seats.get(slot).copied().flatten()));
        let slots = entries.get(..count).unwrap_or_default().into();
        let mut writer = Writer::new(buffer, version);
        CompactSync { number: self.number, losses: self.losses, slots }.write(&mut writer)?;
        self.remember(&seats);
        Ok(writer.finish())
    }

    /// Who is in each slot of the next message (`compact.slots`).
    fn seat<R: Record>(
        &self,
        players: &[R],
        version: NetVersion,
    ) -> Result<[Option<Player>; SLOTS], Error> {
        let refused = |kind| Error::new(kind, 0, "compact.refuse");
        if players.len() > SLOTS {
            return Err(refused(ErrorKind::OutOfRange));
        }
        let mut seats = [None; SLOTS];
        let mut newcomers = [None; SLOTS];
        let mut likeliest = 0;
        for (player, newcomer) in players.iter().zip(&mut newcomers) {
            let player = quantized(player, version)?;
            let Some(slot) = self.slot_of(player.uid, likeliest) else {
                *newcomer = Some(player);
                continue;
            };
            if seats.get_mut(slot).and_then(|seat| seat.replace(player)).is_some() {
                return Err(refused(ErrorKind::Forbidden));
            }
            likeliest = slot + 1;
        }
        for &player in newcomers.iter().flatten() {
            // An earlier newcomer is seated before the first free slot.
            let is_its_own = |seat: &Option<Player>| seat.is_none_or(|p| p.uid == player.uid);
            match seats.iter_mut().find(|seat| is_its_own(seat)) {
                Some(free @ None) => *free = Some(player),
                _ => return Err(refused(ErrorKind::Forbidden)),
            }
        }
        Ok(seats)
    }

    /// Players tend to come in the same order each time, so the search starts after the last find.
    fn slot_of(&self, uid: u64, likeliest: usize) -> Option<usize> {
        let holds = |&slot: &usize| matches!(self.holders.get(slot), Some(Some(h)) if h.uid == uid);
        (likeliest..SLOTS).chain(0..likeliest).find(holds)
    }

    fn entry(&self, slot: usize, player: Option<Player>) -> CompactEntry {
        let Some(Player { uid, location, yaw }) = player else {
            return CompactEntry { shape: EMPTY, low: None, full: None };
        };
        let has_its_turn = (usize::from(self.turn) + slot).is_multiple_of(self.refresh.into());
        let is_known = |holder: &&Holder| holder.uid == uid && holder.len > self.losses;
        let holder = self.holders.get(slot).and_then(Option::as_ref);
        let known = holder.filter(is_known).filter(|_| !has_its_turn);
        let recent = known.and_then(|holder| holder.history.get(..holder.len.into()));
        match recent.and_then(|recent| Shape::best(location, recent)) {
            Some(shape) => {
                let low = Some(Shape::numbered(shape).low(location, yaw));
                CompactEntry { shape, low, full: None }
            }
            None => {
                let full = Some(CompactFull { uid, location, yaw });
                CompactEntry { shape: FULL, low: None, full }
            }
        }
    }

    fn remember(&mut self, seats: &[Option<Player>; SLOTS]) {
        for (holder, seat) in self.holders.iter_mut().zip(seats) {
            holder.take_if(|holder| seat.is_none_or(|player| player.uid != holder.uid));
            let Some(Player { uid, location, .. }) = *seat else { continue };
            let holder = holder.get_or_insert(Holder { uid, history: Default::default(), len: 0 });
            holder.history.copy_within(..usize::from(self.losses), 1);
            holder.history[0] = location;
            holder.len = (holder.len + 1).min(self.losses + 1);
        }
        self.turn = (self.turn + 1) % self.refresh;
        self.number = self.number.wrapping_add(1);
    }
}

/// `compact.same`
fn quantized<R: Record>(player: &R, version: NetVersion) -> Result<Player, Error> {
    let wire = player.to_wire(version);
    let unsendable = |kind| Error::new(kind, 0, "compact.same");
    match wire.loss {
        Some(kind) => Err(unsendable(kind)),
        None => Player::from_wire(wire.value).ok_or_else(|| unsendable(ErrorKind::OutOfRange)),
    }
}
