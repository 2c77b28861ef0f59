//! How each class on the wire compares with the descriptions.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::given::{TypeTrial, TypeTrials};
use crate::limits;

/// How many classes a note lists.
const LISTED: usize = 12;

/// What was found of one class.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    /// It is what its description says.
    Agrees,
    /// Its bits fit its description, but for this reason no checksum confirms that.
    Unchecked(Arc<str>),
    /// Nothing describes it.
    Missing,
    /// It was read as one that derives from this class, since the bits or its name suggest so.
    Guessed(Arc<str>),
    /// It has this class's checksum.
    SameChecksum(Arc<str>),
    /// Its bits do not fit what was said of it.
    Misfit { place: String, packet: u64 },
    /// Its checksum stands for another class than the one described, as these words explain.
    Differs(String),
}

/// What one bunch was held against, beside the classes.
#[derive(Default)]
pub(crate) struct Checks {
    /// Each with its type's place in the options.
    pub types: Vec<(usize, TypeTrial)>,
    /// A call's parameters were read, and not as a guess.
    pub has_parameters: bool,
}

impl Checks {
    #[inline]
    pub fn clear(&mut self) {
        self.types.clear();
        self.has_parameters = false;
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Verdicts {
    /// The weightiest on each class, by its name.
    by_class: BTreeMap<Arc<str>, Verdict>,
    pub types: TypeTrials,
    has_parameters: bool,
}

impl Verdicts {
    /// The first fault of a class stays. Otherwise, the latest verdict does.
    pub fn add(&mut self, class: &Arc<str>, verdict: &Verdict) {
        let is_kept = match self.by_class.get(class) {
            Some(Verdict::Differs(_)) => false,
            Some(Verdict::Misfit { .. }) => matches!(verdict, Verdict::Differs(_)),
            Some(_) => true,
            None => self.by_class.len() < limits::SUMMARY_ROWS,
        };
        if is_kept {
            self.by_class.insert(class.clone(), verdict.clone());
        }
    }

    pub fn merge(&mut self, other: &Self) {
        other.by_class.iter().for_each(|(class, verdict)| self.add(class, verdict));
        self.types.merge(&other.types);
        self.has_parameters |= other.has_parameters;
    }

    #[inline]
    pub fn add_checks(&mut self, checks: &Checks) {
        checks.types.iter().for_each(|(place, trial)| self.types.add(*place, trial));
        self.has_parameters |= checks.has_parameters;
    }

    pub fn len(&self) -> usize {
        self.by_class.len()
    }

    pub fn has(&self, is_wanted: impl Fn(&str) -> bool) -> bool {
        self.by_class.keys().any(|class| is_wanted(class))
    }

    /// A sentence for each description that is wrong.
    pub fn problems(&self) -> impl Iterator<Item = String> {
        let problem = |(class, verdict): (&Arc<str>, &Verdict)| match verdict {
            Verdict::Differs(how) => Some(format!("{class} differs from its description: {how}")),
            Verdict::Misfit { place, packet } => Some(format!(
                "{class} does not fit its description {place}, first in packet {packet}; \
                 `posewire explain --packet {packet}` shows the bits"
            )),
            _ => None,
        };
        self.by_class.iter().filter_map(problem).take(LISTED)
    }

    /// What a wrong description could get past, as long as its widths add up.
    pub fn unchecked_note(&self) -> Option<String> {
        let classes = self.list(|class, verdict| match verdict {
            Verdict::Unchecked(why) => Some(format!("{class} ({why})")),
            _ => None,
        });
        let calls = self.has_parameters.then(|| "the parameters of calls".to_owned());
        let properties = classes.map(|classes| format!("the properties of {classes}"));
        let parts: Vec<String> = calls.into_iter().chain(properties).collect();
        let what = "checked only by width, since no checksum confirms their order or types";
        (!parts.is_empty()).then(|| format!("{what}: {}", parts.join("; ")))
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
        let all: Vec<String> =
            self.by_class.iter().filter_map(|(class, it)| words(class, it)).collect();
        match all.len() {
            0 => None,
            1..=LISTED => Some(all.join(", ")),
            count => Some(format!("{} and {} more", all[..LISTED].join(", "), count - LISTED)),
        }
    }
}
