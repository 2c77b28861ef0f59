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
    openings: HashMap<(u64, u64), Opening>,
    /// By the opening's serial, the subobject and the row.
    values: HashMap<(u64, u64, NodeId), LastValue>,
    serials: u64,
    pub has_forgotten: bool,
}

/// An actor's latest opening for one client.
#[derive(Clone, Copy, Default)]
pub struct Opening {
    /// No other opening has it, so values from before are never matched.
    serial: u64,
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
        if self.openings.len() >= limits::PROFILE_VALUES {
            self.openings.clear();
            self.has_forgotten = true;
        }
        let opening = self.openings.entry((connection, actor)).or_default();
        if opens || opening.serial == 0 {
            self.serials += 1;
            opening.serial = self.serials;
            opening.count = opening.count.saturating_add(opens.into());
        }
        *opening
    }

    /// Remembers a value, and says whether the client had it and no loss explains the repeat.
    #[inline]
    pub fn is_needless(
        &mut self,
        (opening, subobject, row): (Opening, u64, NodeId),
        value: Bits<'_>,
        Losses { is_lost, gaps }: Losses,
    ) -> bool {
        if self.values.len() >= limits::PROFILE_VALUES {
            self.values.clear();
            self.has_forgotten = true;
        }
        let fingerprint = fingerprint(value);
        let unlike = LastValue { fingerprint: !fingerprint, excuses: 0, gaps };
        let last = self.values.entry((opening.serial, subobject, row)).or_insert(unlike);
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
