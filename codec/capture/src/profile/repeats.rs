//! What each client was last sent, from which a needless repeat is known.

use std::hash::{BuildHasher, Hasher};

use foldhash::HashMap;
use foldhash::quality::FixedState;
use posewire::Bits;

use super::tree::NodeId;
use crate::limits;

#[derive(Default)]
pub struct Repeats {
    /// By connection and actor.
    places: HashMap<(u64, u64), usize>,
    /// Each actor's values lie together, since a bunch brings several of them.
    actors: Vec<Actor>,
    values: usize,
    pub has_forgotten: bool,
}

#[derive(Default)]
struct Actor {
    openings: u32,
    /// Since its latest opening, in order of subobject and row.
    values: Vec<((u64, NodeId), LastValue)>,
}

/// An actor's latest opening for one client. It holds until the next is asked for.
#[derive(Clone, Copy)]
pub struct Opening {
    place: usize,
    pub count: u32,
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
    pub fn opening(&mut self, connection: u64, actor: u64, opens: bool) -> Opening {
        if self.actors.len().max(self.values) >= limits::PROFILE_VALUES {
            *self = Self { has_forgotten: true, ..Self::default() };
        }
        let place = *self.places.entry((connection, actor)).or_insert_with(|| {
            self.actors.push(Actor::default());
            self.actors.len() - 1
        });
        let actor = &mut self.actors[place];
        if opens {
            self.values -= std::mem::take(&mut actor.values).len();
            actor.openings = actor.openings.saturating_add(1);
        }
        Opening { place, count: actor.openings }
    }

    /// Remembers a value, and says whether the client had it and no loss explains the repeat.
    #[inline]
    pub fn is_needless(
        &mut self,
        (opening, subobject, row): (Opening, u64, NodeId),
        value: Bits<'_>,
        Losses { is_lost, gaps }: Losses,
    ) -> bool {
        let values = &mut self.actors[opening.place].values;
        let fingerprint = fingerprint(value);
        let index = match values.binary_search_by_key(&(subobject, row), |(key, _)| *key) {
            Ok(index) => index,
            Err(_) if values.len() >= limits::PROFILE_ACTOR_VALUES => {
                self.has_forgotten = true;
                return false;
            }
            Err(index) => {
                let unlike = LastValue { fingerprint: !fingerprint, excuses: 0, gaps };
                values.insert(index, ((subobject, row), unlike));
                self.values += 1;
                index
            }
        };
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

fn fingerprint(value: Bits<'_>) -> u64 {
    let mut hasher = FixedState::default().build_hasher();
    hasher.write_usize(value.len());
    value.words().for_each(|word| hasher.write_u64(word));
    hasher.finish()
}
