//! What the blocks said of each type that the options give for one handle.

use std::cmp::Ordering;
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
    /// The rivals that read some block worse than it.
    pub behind: Rivals,
    /// Those that read some block better, and the first packet in which one did.
    pub ahead: Rivals,
    pub packet: Option<u64>,
    pub beyond: Option<Beyond>,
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
        self.behind |= other.behind;
        self.ahead |= other.ahead;
        self.packet = self.packet.into_iter().chain(other.packet).min();
        self.beyond = self.beyond.into_iter().chain(other.beyond).reduce(Beyond::with);
    }

    /// The type that read some block better and none worse.
    fn better_type(&self) -> Option<&'static str> {
        let better = self.ahead & !self.behind;
        if better & CLASS_RIVAL != 0 {
            return Some("the type that its class has there");
        }
        PLAIN_TYPES.get(better.trailing_zeros() as usize).copied()
    }

    /// Why the type cannot be trusted.
    pub fn problem(&self, given: &Property) -> Option<String> {
        let Property { class, handle, layout } = given;
        let Some((better, packet)) = self.better_type().zip(self.packet) else {
            return self.why_untried(given).filter(|_| !self.is_harmless());
        };
        let ty = layout.name();
        Some(format!(
            "{class}:{handle} is unlikely to be {ty}, since {better} fits every block as well and \
             some better; `posewire explain --packet {packet}` shows the bits"
        ))
    }

    /// Why the type gave no record, if that casts no doubt on it.
    pub fn note(&self, given: &Property) -> Option<String> {
        self.why_untried(given).filter(|_| self.is_harmless())
    }

    fn is_harmless(&self) -> bool {
        !self.beyond.is_some_and(Beyond::is_refuted)
    }

    fn why_untried(&self, Property { class, handle, .. }: &Property) -> Option<String> {
        let why = match self.beyond.map(|beyond| beyond.stopped_at) {
            _ if self.is_reached => return None,
            Some(stop) if self.is_harmless() => {
                format!("reading stops at handle {stop}, so give that one a type too")
            }
            Some(stop) => format!(
                "reading stops at handle {stop}, and another type seems to fit better after that; \
                 give handle {stop} a type too"
            ),
            None => "that handle is not sent".to_owned(),
        };
        Some(format!("the type of {class}:{handle} was never tried: {why}"))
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
