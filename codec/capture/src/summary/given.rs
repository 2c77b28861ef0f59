//! What the blocks said of each type that the options give for one handle.

use std::cmp::{Ordering, Reverse};
use std::collections::BTreeMap;

use crate::Property;
use crate::catalog::PLAIN_TYPES;

/// A set of other types that the handle might hold: a bit for each of the plain types, and one for
/// the type that the class has there.
pub(crate) type Rivals = u16;
pub(crate) const CLASS_RIVAL: Rivals = 1 << PLAIN_TYPES.len();

/// What one block, or several, said of one given type.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct TypeTrial {
    /// Reading came to its handle.
    pub is_reached: bool,
    /// Some block that holds it was read to its last bit, and no count of fields was guessed.
    pub ends_exactly: bool,
    /// The worst, and the first packet that has one as bad.
    pub misfit: Option<(Misfit, Reverse<u64>)>,
    /// The rivals that some block cannot be read with.
    pub ruled_out: Rivals,
    /// Those that read some block worse than it.
    pub behind: Rivals,
    /// The narrower ones that fill some value's bits too, with more properties after them.
    pub narrower: Rivals,
    /// Those that read some block better, and the first packet in which one did.
    pub ahead: Rivals,
    pub packet: Option<u64>,
    pub beyond: Option<Beyond>,
}

/// How much it says against a type that a block cannot be read with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Misfit {
    /// A weak guess in the block is the likelier cause.
    Slight,
    /// The type is the likelier cause, but a guess could be.
    Suspicious,
    Fault,
}

/// What became of a given type behind a lower handle, whose own type is unknown. Each set is of the
/// plain types that were tried at that one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Beyond {
    stopped_at: u32,
    /// Those that some block cannot hold there.
    pub ruled_out: Rivals,
    /// Those that led to the given handle, where the given type fitted, and where a rival did better.
    pub fits_after: Rivals,
    pub outdone_after: Rivals,
}

impl Beyond {
    pub fn at(stopped_at: u32) -> Self {
        Self { stopped_at, ruled_out: 0, fits_after: 0, outdone_after: 0 }
    }

    /// Of two different handles, the one nearer to the given one is kept.
    fn with(self, other: Self) -> Self {
        match self.stopped_at.cmp(&other.stopped_at) {
            Ordering::Less => other,
            Ordering::Greater => self,
            Ordering::Equal => Self {
                ruled_out: self.ruled_out | other.ruled_out,
                fits_after: self.fits_after | other.fits_after,
                outdone_after: self.outdone_after | other.outdone_after,
                ..self
            },
        }
    }

    /// Among many blocks, a wrong type at the unknown handle leads to the given one by chance. So
    /// only a type that fits them all counts.
    fn is_refuted(self) -> bool {
        self.outdone_after & !self.ruled_out != 0 && self.fits_after & !self.ruled_out == 0
    }
}

impl TypeTrial {
    fn add(&mut self, other: &Self) {
        self.is_reached |= other.is_reached;
        self.ends_exactly |= other.ends_exactly;
        self.misfit = self.misfit.max(other.misfit);
        self.behind |= other.behind;
        self.ruled_out |= other.ruled_out;
        self.narrower |= other.narrower;
        self.ahead |= other.ahead;
        self.packet = self.packet.into_iter().chain(other.packet).min();
        self.beyond = self.beyond.into_iter().chain(other.beyond).reduce(Beyond::with);
    }

    /// Names one of these rivals that every block can be read with.
    fn possible(&self, rivals: Rivals) -> Option<&'static str> {
        let possible = rivals & !self.ruled_out;
        if possible & CLASS_RIVAL != 0 {
            return Some("the type that its class has there");
        }
        PLAIN_TYPES.get(possible.trailing_zeros() as usize).copied()
    }

    /// Names a rival that reads some block better, and none worse.
    fn better(&self) -> Option<&'static str> {
        self.possible(self.ahead & !self.behind)
    }

    /// Whether the bits speak against it, short of proof. Now and then they do by chance.
    pub fn is_suspect(&self) -> bool {
        match self.is_reached {
            true => self.better().is_some() || matches!(self.misfit, Some((Misfit::Suspicious, _))),
            false => self.beyond.is_some_and(Beyond::is_refuted),
        }
    }

    /// What there is to say of a type that the bits do not confirm.
    pub fn note(&self, Property { class, handle, layout }: &Property) -> Option<String> {
        let ty = layout.name();
        if !self.is_reached {
            let why = self.why_untried();
            return Some(format!("the type of {class}:{handle} was never tried: {why}"));
        }
        if let Some((better, packet)) = self.better().zip(self.packet) {
            return Some(format!(
                "{class}:{handle} is unlikely to be {ty}, since {better} fits every block as well \
                 and some better; `posewire explain --packet {packet}` shows the bits"
            ));
        }
        Some(format!("nothing confirms that {class}:{handle} is {ty}: {}", self.why_unconfirmed()?))
    }

    fn why_unconfirmed(&self) -> Option<String> {
        match self.misfit {
            // The fault has its own note.
            Some((Misfit::Fault, _)) => None,
            Some((_, Reverse(packet))) => Some(format!(
                "a block does not fit, though the cause may be another value in it; \
                 `posewire explain --packet {packet}` shows the bits"
            )),
            None if !self.ends_exactly => {
                Some("what follows it is always unknown; give that a type too".to_owned())
            }
            None => {
                let narrower = self.possible(self.narrower)?;
                Some(format!("{narrower}, with more properties after it, fits too"))
            }
        }
    }

    fn why_untried(&self) -> String {
        let Some(beyond) = self.beyond else { return "that handle is not sent".to_owned() };
        let stop = beyond.stopped_at;
        let doubt =
            if beyond.is_refuted() { "another type seems to fit better after that; " } else { "" };
        format!("reading stops at handle {stop}; {doubt}find that one's type first")
    }
}

/// By each type's place in the options.
#[derive(Clone, Debug, Default)]
pub(crate) struct TypeTrials(BTreeMap<usize, TypeTrial>);

impl TypeTrials {
    pub fn add(&mut self, place: usize, trial: &TypeTrial) {
        self.0.entry(place).or_default().add(trial);
    }

    pub fn merge(&mut self, other: &Self) {
        other.0.iter().for_each(|(place, trial)| self.add(*place, trial));
    }

    pub fn of(&self, place: usize) -> TypeTrial {
        self.0.get(&place).copied().unwrap_or_default()
    }
}
