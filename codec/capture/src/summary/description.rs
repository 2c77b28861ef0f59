//! How each class on the wire compares with the descriptions.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::limits;

/// How many classes a note lists.
const LISTED: usize = 12;

/// What was found of one class.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    /// It is what its description says.
    Agrees,
    /// Nothing describes it.
    Missing,
    /// It was read as one that derives from this class, since the bits or its name suggest so.
    Guessed(Arc<str>),
    /// It has this class's checksum.
    SameChecksum(Arc<str>),
    /// Its bits do not fit what was said of it.
    Misfit {
        place: String,
        packet: u64,
    },
    Differs {
        described: u32,
        exported: u32,
    },
}

/// The weightiest verdict on each class, by its name.
#[derive(Clone, Debug, Default)]
pub(crate) struct Verdicts(BTreeMap<Arc<str>, Verdict>);

impl Verdicts {
    /// The first fault of a class stays. Otherwise, the latest verdict does.
    pub fn add(&mut self, class: &Arc<str>, verdict: &Verdict) {
        let is_kept = match self.0.get(class) {
            Some(Verdict::Differs { .. }) => false,
            Some(Verdict::Misfit { .. }) => matches!(verdict, Verdict::Differs { .. }),
            Some(_) => true,
            None => self.0.len() < limits::SUMMARY_ROWS,
        };
        if is_kept {
            self.0.insert(class.clone(), verdict.clone());
        }
    }

    pub fn merge(&mut self, other: &Self) {
        other.0.iter().for_each(|(class, verdict)| self.add(class, verdict));
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn has(&self, is_wanted: impl Fn(&str) -> bool) -> bool {
        self.0.keys().any(|class| is_wanted(class))
    }

    /// A sentence for each description that is wrong.
    pub fn problems(&self) -> impl Iterator<Item = String> {
        let problem = |(class, verdict): (&Arc<str>, &Verdict)| match verdict {
            Verdict::Differs { described, exported } => Some(format!(
                "{class} differs from its description: the capture has checksum {exported}, and \
                 the description gives {described}. Compare the names, C++ types and order of its \
                 properties, and of its parents'"
            )),
            Verdict::Misfit { place, packet } => Some(format!(
                "{class} does not fit its description {place}, first in packet {packet}; \
                 `posewire explain --packet {packet}` shows the bits"
            )),
            _ => None,
        };
        self.0.iter().filter_map(problem).take(LISTED)
    }

    /// What became of the classes that are not described.
    pub fn notes(&self) -> impl Iterator<Item = String> {
        let by_checksum = self.list(|class, verdict| match verdict {
            Verdict::SameChecksum(other) => Some(format!("{class} as {other}")),
            _ => None,
        });
        let by_guess = self.list(|class, verdict| match verdict {
            Verdict::Guessed(base) if **base == *class => Some(class.to_owned()),
            Verdict::Guessed(base) => Some(format!("{class} from {base}")),
            _ => None,
        });
        let missing =
            self.list(|class, verdict| (*verdict == Verdict::Missing).then(|| class.to_owned()));
        let notes = [
            ("not described, but read as the class with the same checksum", by_checksum),
            ("guessed to be one of the engine's classes, or to derive from one", by_guess),
            ("not described, so their own properties and calls have no names (--schema)", missing),
        ];
        notes.into_iter().filter_map(|(what, list)| Some(format!("{what}: {}", list?)))
    }

    fn list(&self, words: impl Fn(&str, &Verdict) -> Option<String>) -> Option<String> {
        let all: Vec<String> = self.0.iter().filter_map(|(class, it)| words(class, it)).collect();
        match all.len() {
            0 => None,
            1..=LISTED => Some(all.join(", ")),
            count => Some(format!("{} and {} more", all[..LISTED].join(", "), count - LISTED)),
        }
    }
}
