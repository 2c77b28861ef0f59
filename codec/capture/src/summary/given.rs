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
    /// Some block that holds it was read to the end, with nothing left to chance.
    pub ends_exactly: bool,
    pub misfit: Option<Misfit>,
    /// The rivals that read some block worse than it.
    pub behind: Rivals,
    /// The narrower ones that lead to some block's end too, by way of more properties.
    pub level: Rivals,
    /// Those that read some block better, and the first packet in which one did.
    pub ahead: Rivals,
    pub packet: Option<u64>,
    pub beyond: Option<Beyond>,
}

/// A block that cannot be read with the type, from the milder to the worse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Misfit {
    /// The block has a guessed value, which is likely right but may be what is wrong.
    NearAGuess,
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
        self.level |= other.level;
        self.ahead |= other.ahead;
        self.packet = self.packet.into_iter().chain(other.packet).min();
        self.beyond = self.beyond.into_iter().chain(other.beyond).reduce(Beyond::with);
    }

    /// Names one of these rivals that has read no block worse.
    fn unbeaten(&self, rivals: Rivals) -> Option<&'static str> {
        let unbeaten = rivals & !self.behind;
        if unbeaten & CLASS_RIVAL != 0 {
            return Some("the type that its class has there");
        }
        PLAIN_TYPES.get(unbeaten.trailing_zeros() as usize).copied()
    }

    /// Whether the bits speak against it, short of proof. Now and then they do by chance.
    pub fn is_suspect(&self) -> bool {
        match self.is_reached {
            true => self.unbeaten(self.ahead).is_some() || self.misfit == Some(Misfit::NearAGuess),
            false => self.beyond.is_some_and(Beyond::is_refuted),
        }
    }

    /// What there is to say of a type that the bits do not confirm.
    pub fn note(&self, Property { class, handle, layout }: &Property) -> Option<String> {
        let ty = layout.name();
        if !self.is_reached {
            return Some(format!(
                "the type of {class}:{handle} was never tried: {}",
                self.why_untried()
            ));
        }
        if let Some((better, packet)) = self.unbeaten(self.ahead).zip(self.packet) {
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
            Some(Misfit::Fault) => None,
            Some(Misfit::NearAGuess) => Some("it or a guess in its block does not fit".into()),
            None if !self.ends_exactly => Some("no block that holds it is read to the end".into()),
            None => {
                let narrower = self.unbeaten(self.level)?;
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
