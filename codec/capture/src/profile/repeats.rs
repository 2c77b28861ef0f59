//! What each client was last sent, from which a needless repeat is known.

use std::hash::{BuildHasher, Hasher};

use foldhash::HashMap;
use foldhash::quality::FixedState;
use posewire::Bits;

use super::tree::NodeId;
use crate::limits;

#[derive(Default)]
pub struct Repeats {
    /// By connection, and then by actor.
    connections: HashMap<u64, HashMap<u64, LastValues>>,
}

/// How many values and actors are remembered in all.
#[derive(Default)]
pub struct Remembered {
    count: usize,
    pub has_forgotten: bool,
}

/// One actor's. They lie together, since a bunch brings several of them.
#[derive(Default)]
pub struct LastValues {
    pub openings: u32,
    /// Since its latest opening, in order of subobject and row.
    values: Vec<(u128, LastValue)>,
}

/// What is known of the loss around a value.
#[derive(Clone, Copy)]
pub struct Losses {
    /// The client says that this value's packet never arrived.
    pub is_lost: bool,
    /// How many gaps the capture has had so far.
    pub gaps: u32,
}

struct LastValue {
    fingerprint: u64,
    /// A loss makes the engine send the latest value again, so each excuses one repeat.
    excuses: u32,
    gaps: u32,
}

impl Repeats {
    #[inline]
    pub fn actor(
        &mut self,
        (connection, actor): (u64, u64),
        opens: bool,
        all: &mut Remembered,
    ) -> &mut LastValues {
        if all.count >= limits::PROFILE_VALUES {
            self.connections.clear();
            *all = Remembered { count: 0, has_forgotten: true };
        }
        let actors = self.connections.entry(connection).or_default();
        let actor = actors.entry(actor).or_insert_with(|| {
            all.count += 1;
            LastValues::default()
        });
        if opens {
            all.count -= std::mem::take(&mut actor.values).len();
            actor.openings = actor.openings.saturating_add(1);
        }
        actor
    }

    /// For a connection that has ended.
    pub fn remove(&mut self, connection: u64, all: &mut Remembered) {
        let actors = self.connections.remove(&connection).unwrap_or_default().into_values();
        all.count -= actors.map(|actor| 1 + actor.values.len()).sum::<usize>();
    }
}

impl LastValues {
    /// Remembers a value, and says whether the client had it and no loss explains the repeat.
    #[inline]
    pub fn is_needless(
        &mut self,
        (subobject, row): (u64, NodeId),
        value: Bits<'_>,
        Losses { is_lost, gaps }: Losses,
        all: &mut Remembered,
    ) -> bool {
        let values = &mut self.values;
        let place = u128::from(subobject) << 64 | u128::from(row);
        let fingerprint = fingerprint(value);
        let index = values.partition_point(|(its, _)| *its < place);
        if values.get(index).is_none_or(|(its, _)| *its != place) {
            if values.len() >= limits::PROFILE_ACTOR_VALUES {
                all.has_forgotten = true;
                return false;
            }
            let unlike = LastValue { fingerprint: !fingerprint, excuses: 0, gaps };
            values.insert(index, (place, unlike));
            all.count += 1;
        }
        let (_, last) = &mut values[index];
        let is_repeat = std::mem::replace(&mut last.fingerprint, fingerprint) == fingerprint;
        let is_needless = is_repeat && !last.take_excuse(gaps);
        last.excuses = last.excuses.saturating_add(is_lost.into());
        is_needless
    }
}

impl LastValue {
    /// A packet that the capture lacks may have held this property too.
    fn take_excuse(&mut self, gaps: u32) -> bool {
        let new_gaps = gaps.saturating_sub(std::mem::replace(&mut self.gaps, gaps));
        let excuses = self.excuses.saturating_add(new_gaps);
        self.excuses = excuses.saturating_sub(1);
        excuses > 0
    }
}

#[inline]
fn fingerprint(value: Bits<'_>) -> u64 {
    // Most values are one word, and the mark above their bits tells lengths apart.
    if value.len() <= 56 {
        return 1 << value.len() | value.words().next().unwrap_or(0);
    }
    let mut hasher = FixedState::default().build_hasher();
    hasher.write_usize(value.len());
    value.words().for_each(|word| hasher.write_u64(word));
    hasher.finish()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_needless(repeats: &mut Repeats, connection: u64, all: &mut Remembered) -> bool {
        let losses = Losses { is_lost: false, gaps: 0 };
        repeats.actor((connection, 2), false, all).is_needless((0, 5), (&[7]).into(), losses, all)
    }

    #[test]
    fn a_connection_that_ends_gives_its_room_back() {
        let mut repeats = Repeats::default();
        let all = &mut Remembered::default();
        let needless = [1, 2, 1].map(|connection| is_needless(&mut repeats, connection, all));
        assert_eq!((needless, all.count), ([false, false, true], 4));
        repeats.remove(1, all);
        assert_eq!(all.count, 2);
        assert!(is_needless(&mut repeats, 2, all) && !all.has_forgotten);
    }

    #[test]
    fn a_quiet_connection_cannot_keep_all_the_room() {
        let mut repeats = Repeats::default();
        let all = &mut Remembered::default();
        for actor in 0..limits::PROFILE_VALUES as u64 {
            repeats.actor((1, actor), true, all);
        }
        assert!(!all.has_forgotten);
        assert_eq!([2, 2].map(|it| is_needless(&mut repeats, it, all)), [false, true]);
        assert!(all.has_forgotten);
    }
}
