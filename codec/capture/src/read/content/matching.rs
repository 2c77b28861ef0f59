//! Which description an object is read with, going by its class's name and checksum.

use crate::catalog::{Class, ClassId, Tables};
use crate::limits;
use crate::options::is_class;
use crate::summary::Verdict;

/// A candidate needs this many points: one for each handle that it has read.
const ENOUGH: u32 = 3;
/// The points for a candidate whose name is part of the class's, and for that one's ancestors.
const NAMED: u32 = ENOUGH + 1;
const ANCESTOR_OF_NAMED: u32 = ENOUGH;

/// A wrong class does not read this many different handles with no contradiction.
const PROOF: u32 = 2 * ENOUGH;

/// What a connection has learnt of one class.
pub(super) struct Match {
    pub class: Option<ClassId>,
    pub basis: Basis,
    /// The engine's classes that it may still derive from.
    pub candidates: Vec<Candidate>,
    /// How many blocks they have been tried on.
    pub trials: u32,
    /// The number of fields under which its last list of them added up.
    pub field_count: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Basis {
    /// It has the class's name, and no checksum says otherwise.
    Name { has_checksum: bool },
    /// It has the name or the checksum, but is not what that checksum stands for.
    Differs { exported: u32 },
    /// It has the class's checksum. That vouches for the properties, but not for the RPCs.
    Checksum,
    /// The class is at most an ancestor.
    Trial,
}

pub(super) struct Candidate {
    pub class: ClassId,
    head_start: u32,
    /// A bit for each handle that it has read.
    pub handles: u128,
}

impl Match {
    /// Nothing is known, and nothing will be tried.
    pub const NONE: Self = Self {
        class: None,
        basis: Basis::Trial,
        candidates: Vec::new(),
        trials: 0,
        field_count: 0,
    };

    pub fn new(tables: &Tables, name: Option<&str>, checksum: Option<u32>, is_actor: bool) -> Self {
        let is_of_kind = |class: &&Class| class.is_actor() == is_actor;
        let settled = |class: &Class, basis| {
            let refuting = checksum.filter(|&exported| difference(class, exported).is_some());
            let basis = refuting.map_or(basis, |exported| Basis::Differs { exported });
            Self { class: Some(class.id), basis, ..Self::NONE }
        };
        let exact = tables.find(|own| Some(own) == name);
        let named = exact.or_else(|| tables.find(|own| is_class(own, name))).filter(is_of_kind);
        // For one of the engine's classes, a name alone is only a hint.
        if let Some(class) = named.filter(|class| class.is_users()) {
            let has_checksum = checksum.is_some() && class.description.checksum.is_some();
            return settled(class, Basis::Name { has_checksum });
        }
        // A class that adds no property has its parent's checksum, and the parent is the safer.
        let has_checksum =
            |class: &&Class| checksum.is_some() && class.description.checksum == checksum;
        let alike = tables.classes().filter(is_of_kind).filter(has_checksum);
        if let Some(class) = alike.min_by_key(|class| class.description.ancestors.len()) {
            return settled(class, Basis::Checksum);
        }
        // That an actor derives from `AActor` needs no trial.
        let is_root = |class: &Class| tables.actor().is_some_and(|actor| actor.id == class.id);
        let is_candidate = |class: &&Class| class.description.is_standard && !is_root(class);
        let engines = || tables.classes().filter(is_of_kind).filter(is_candidate);
        let hinted: Vec<&Class> = engines().filter(|class| is_hinted(class, name)).collect();
        let candidate = |class: &Class| {
            let mut heirs = hinted.iter().filter(|heir| heir.is_a(&class.name));
            let head_start = match heirs.clone().count() {
                0 => 0,
                _ if heirs.all(|heir| heir.id == class.id) => NAMED,
                _ => ANCESTOR_OF_NAMED,
            };
            Candidate { class: class.id, head_start, handles: 0 }
        };
        let mut guess = Self { candidates: engines().map(candidate).collect(), ..Self::NONE };
        guess.elect(tables);
        guess
    }

    /// Takes the candidate with the most points, unless one that is no heir of it has as many.
    pub fn elect(&mut self, tables: &Tables) {
        let points = |it: &Candidate| it.head_start + it.handles.count_ones();
        let best = self.candidates.iter().map(points).max().filter(|&best| best >= ENOUGH);
        let tied = self.candidates.iter().filter(|it| Some(points(it)) == best);
        let tied = tied.filter_map(|it| tables.class(it.class));
        let is_root = |root: &&Class| tied.clone().all(|class| class.is_a(&root.name));
        self.class = tied.clone().find(is_root).map(|class| class.id);
    }

    /// Whether the class has more for it than its name alone, or than a few handles, which chance gives.
    pub fn is_well_founded(&self) -> bool {
        let has_read_enough = |it: &Candidate| {
            it.handles.count_ones() >= if it.head_start > 0 { ENOUGH } else { PROOF }
        };
        self.basis != Basis::Trial || self.elected().is_some_and(has_read_enough)
    }

    /// Whether the elected class has read this handle, and too much else for that to be chance.
    #[inline]
    pub fn has_proved(&self, handle: u32) -> bool {
        let read = self.elected().map_or(0, |it| it.handles);
        read & handle_bit(handle) != 0
            && (read.count_ones() >= PROOF || self.trials == limits::TRIALS)
    }

    fn elected(&self) -> Option<&Candidate> {
        self.candidates.iter().find(|it| Some(it.class) == self.class)
    }

    pub fn verdict(&self, tables: &Tables, name: &str) -> Verdict {
        let class = self.class.and_then(|id| tables.class(id));
        if let Some(why) = class.and_then(|class| self.why_unchecked(class)) {
            return Verdict::Unchecked(why.into());
        }
        match (self.basis, class.map(|class| class.name.clone())) {
            (Basis::Differs { exported }, _) => {
                Verdict::Differs(class.and_then(|it| difference(it, exported)).unwrap_or_default())
            }
            (Basis::Checksum, Some(class)) if *class != *name => Verdict::SameChecksum(class),
            (Basis::Name { .. } | Basis::Checksum, _) => Verdict::Agrees,
            (Basis::Trial, Some(class)) => Verdict::Guessed(class),
            (Basis::Trial, None) => Verdict::Missing,
        }
    }

    /// Why no checksum confirms the names and order in a user's description.
    fn why_unchecked<'a>(&self, class: &'a Class) -> Option<&'a str> {
        let Basis::Name { has_checksum } = self.basis else { return None };
        let not_sent = (!has_checksum).then_some("the capture has no checksum for it");
        class.description.unhashed.as_deref().or(not_sent).filter(|_| class.last_handle() > 0)
    }

    /// Whether the exported checksum is the class's.
    pub fn has_checksum(&self) -> bool {
        matches!(self.basis, Basis::Name { has_checksum: true } | Basis::Checksum)
    }

    /// Whether a user has said what the class is, so that bits which do not fit are a fault.
    pub fn is_described(&self) -> bool {
        matches!(self.basis, Basis::Name { .. } | Basis::Differs { .. })
    }

    /// The highest handle that the object can have.
    #[inline]
    pub fn last_handle(&self, tables: &Tables) -> u32 {
        let sure =
            self.class.filter(|_| matches!(self.basis, Basis::Name { .. } | Basis::Checksum));
        let complete = sure.and_then(|id| tables.class(id)).filter(|it| it.description.is_complete);
        complete.map_or(limits::HANDLE, Class::last_handle)
    }

    /// Why the names of its properties are a guess.
    pub fn doubt(&self) -> Option<&'static str> {
        match self.basis {
            Basis::Name { .. } | Basis::Checksum => None,
            Basis::Differs { .. } => Some("the class's checksum is not its description's"),
            Basis::Trial => Some("the class is not described, and its parent is found by trial"),
        }
    }
}

/// Its place in a [`Candidate`]'s handles, which have none for the highest.
pub(super) fn handle_bit(handle: u32) -> u128 {
    1u128.checked_shl(handle).unwrap_or(0)
}

/// Why a class's description cannot be what the exported checksum stands for.
fn difference(class: &Class, exported: u32) -> Option<String> {
    match class.description.checksum {
        Some(described) if described != exported => Some(format!(
            "the capture has checksum {exported}, and the description gives {described}. Compare \
             the names, C++ types and order of its properties, and of its parents'"
        )),
        _ => class.difference_from_engine(exported),
    }
}

/// People name a class for its parent, and nearly every component for being one.
fn is_hinted(class: &Class, name: Option<&str>) -> bool {
    let word = class.name.strip_prefix("Actor").filter(|rest| !rest.is_empty());
    name.is_some_and(|name| name.contains(word.unwrap_or(&class.name)))
}
