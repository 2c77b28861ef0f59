//! The lowered form: what reads and writes a type, step by step, in no particular language.
//!
//! A printer follows the steps in order and decides nothing. A number that comes from the caller
//! or goes back has the narrowest integer type for its shape. In a variable it has a [`Machine`]
//! type, and the printer converts between the two.
//!
//! [`Machine`]: super::Machine

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::term::{Term, Variable};
use crate::decl::{Coding, Decl};
use crate::expr::Slot;
use crate::range::Range;
use crate::shape::{Precision, Shape};

/// All the code of one type.
pub(crate) struct Lowered<'a> {
    pub decl: &'a Decl,
    pub reader: Reader,
    pub writer: Writer,
    /// Readers of the common case, for each class of network versions. There may be none.
    pub fast_readers: Vec<Plan<Fetch>>,
    pub fast_writers: Vec<Plan<Put>>,
    /// The same for a record that is a list's item and has no branch. Each reads from a window of
    /// `window_bytes`, and loads the next record's first bits. If there are any, there are fast
    /// writers for the same versions.
    pub window_readers: Vec<Plan<Fetch>>,
}

/// The exact reader. It alone reports faults.
pub(crate) struct Reader {
    /// The network version, the parameters, then the members.
    pub variables: Vec<Variable>,
    pub steps: Vec<ReadStep>,
    pub value: Build,
    /// A list that ends the value, and so can be handed to the caller item by item.
    pub streamed: Option<Slot>,
}

pub(crate) enum ReadStep {
    /// Notes where a member starts, for a `Rule` or a `Canonical` that blames it.
    Mark(Slot),
    Read {
        slot: Slot,
        read: Read,
        clause: String,
    },
    Let(Slot, Term),
    /// The member is `forbidden` unless this holds.
    Rule {
        slot: Slot,
        holds: Term,
        clause: String,
    },
    /// The member is `noncanonical` unless this holds, which is when it equals `written`.
    Canonical {
        slot: Slot,
        holds: Term,
        written: Term,
        clause: String,
    },
}

/// An expression that takes bits and gives a value.
pub(crate) struct Read {
    pub kind: ReadKind,
    pub shape: Shape,
}

pub(crate) enum ReadKind {
    Flag,
    Int(Coding, Term),
    Float(Precision),
    /// Another type's reader, with its arguments.
    Call(Arc<Decl>, Vec<Term>),
    Array(Box<Read>, usize),
    List(Box<List>),
    /// A length in bits, and a value that must fill them. A length past the bits that remain is
    /// `count_too_large`, and bits that the value leaves are `trailing_bits`.
    Sized {
        length: Box<Read>,
        inner: Box<Read>,
    },
    /// A flag, and the value if that is set.
    Optional(Box<Read>),
    If(Term, Box<Read>, Box<Read>),
    Number(i128),
    Absent,
    Present(Box<Read>),
    /// An alternative of the choice that is this read's shape.
    Alternative(usize, Box<Read>),
}

/// A list is checked whole, and then kept as a view that can read its items again.
pub(crate) struct List {
    pub end: End,
    pub least_bits: usize,
    /// Every item is a number of just `least_bits`. Any bits will do, so checking one is skipping it.
    pub is_plain: bool,
    /// The values that the view keeps for its items, each as an `I64`, and its slot in `variables`.
    pub captured: Vec<(Term, Slot)>,
    /// The names in `item`, which mentions only the network version and what is captured.
    pub variables: Vec<Variable>,
    pub item: Read,
}

/// Where a list ends.
pub(crate) enum End {
    Count(Term),
    /// Where less than a byte remains.
    Rest,
    /// Where no bit remains.
    All,
    Until(Box<Sentinel>),
}

/// The first field of an item, which is read ahead. If it has `value`, its bits end the list.
/// Otherwise the item is read from where the field started.
pub(crate) struct Sentinel {
    /// Mentions only the network version.
    pub read: Read,
    pub value: i128,
    pub clause: String,
}

/// A value put together from variables. Its shape is known from where it goes.
pub(crate) enum Build {
    Number(Term),
    /// A float, from its bits.
    Float(Term),
    /// A variable that is more than one number.
    Whole(Slot),
    /// The items of an array, or the fields of a record.
    Items(Vec<Build>),
    Alternative(usize, Box<Build>),
    Absent,
    /// Present if the term holds.
    Optional(Term, Box<Build>),
}

/// The exact writer. It refuses what the interpreter refuses, at the same bit.
pub(crate) struct Writer {
    pub variables: Vec<Variable>,
    /// The variable that holds the caller's value.
    pub value: Slot,
    pub steps: Vec<WriteStep>,
    /// A list that is all of the value, and so can come from the caller item by item.
    pub streamed: Option<Slot>,
}

/// Each clause is the one that the step's fault cites.
pub(crate) enum WriteStep {
    Let(Slot, Term),
    Take(Take, String),
    /// The value is `out_of_range` unless this holds.
    Require(Term, String),
    /// The same, unless a list has this many items.
    Count(Slot, Term, String),
    Flag(Term, String),
    /// The value and the width. A value that does not fit is `out_of_range`.
    Int(Coding, Term, Term, String),
    /// Another type's writer, with its value and its arguments.
    Call(Arc<Decl>, Build, Vec<Term>),
    /// Runs the steps for each item of an array or a list.
    Each {
        item: Slot,
        of: Slot,
        steps: Vec<WriteStep>,
    },
    If(Term, Vec<WriteStep>, Vec<WriteStep>),
    /// Counts the bits of `inner`, binds `length` to that, and writes `prefix` and then `inner`. A
    /// fault is placed as though `inner` came first.
    Sized {
        inner: Vec<WriteStep>,
        length: Slot,
        prefix: Vec<WriteStep>,
    },
}

/// Binds a variable to a part of another.
pub(crate) struct Take {
    pub slot: Slot,
    pub of: Slot,
    pub part: Part,
}

#[derive(Clone, Copy)]
pub(crate) enum Part {
    Field(usize),
    Item(usize),
    /// The bits of a float.
    Bits,
    /// An optional number, or 0 if it is absent.
    OrZero,
    /// What an optional holds. This fails if it is absent.
    Present,
    /// What a choice holds. This fails for any other alternative.
    Alternative(usize),
}

/// The common case of a type, with every type within it opened. `B` is how it moves bits.
///
/// A plan reports no fault. Where a step fails it declines, and the exact code starts again.
pub(crate) struct Plan<B> {
    pub versions: Vec<RangeInclusive<u32>>,
    /// The network version, which no step mentions, the parameters, and for a writer the caller's
    /// value. Steps bind the rest.
    pub variables: Vec<Variable>,
    pub block: Block<B>,
    pub least_bits: i128,
    /// How many bytes from its first a writer or a window reader may touch.
    pub window_bytes: i128,
}

pub(crate) struct Block<B> {
    pub steps: Vec<Step<B>>,
    /// What it has read. A writer has none.
    pub value: Option<Build>,
}

pub(crate) enum Step<B> {
    Plain(Plain),
    /// Runs the first block whose condition holds; the last one's always does. A reader puts the
    /// block's value in the variable.
    Branch(Option<Slot>, Vec<(Term, Block<B>)>),
    /// Reads a list at the cursor, as the exact reader would, and moves the cursor past it.
    List(Slot, Box<List>),
    Bits(B),
}

/// A step of a plan that moves no bits.
pub(crate) enum Plain {
    /// A plan's terms are meant to select, not to branch: on the wire, flags are as good as random.
    Let(Slot, Term),
    Take(Take),
    /// Declines unless this holds.
    Guard(Term),
    /// The same, for a reader that watches for non-canonical forms.
    Canonical(Term),
}

/// What a fast reader does with its cursor: a position, and a word of the bits from there on.
///
/// Nothing checks the position until the plan ends, so a load past the last bit may give anything.
pub(crate) enum Fetch {
    /// Refills the word with at least 57 bits.
    Load,
    /// Fills the word to 64 bits, given that this many are right.
    Extend(i128),
    /// Binds a variable to a field that starts `offset` bits into the word. A `Bool` is a flag.
    Field { slot: Slot, coding: Coding, width: Term, offset: i128 },
    /// Moves the position and shifts the word.
    Skip(Term),

    // The rest are only for window readers, which have a second word, for the next record.
    /// Refills the word from the window's first eight bytes.
    LoadFirst,
    /// Loads the second word from this many bits past the position.
    LookAhead(i128),
    /// Shifts the second word by how much a length, the term, exceeds the number.
    Stretch(Term, i128),
    /// As `Extend`, where the second word starts just after the bits that are right.
    ExtendFromAhead(i128),
}

/// Fields that come to 56 bits at most, which a fast writer joins and stores as one word.
pub(crate) struct Put(pub Vec<Piece>);

pub(crate) struct Piece {
    pub value: Term,
    pub coding: Coding,
    pub width: Term,
    /// The width, or 0 where the field is absent. Its value then has no set bits.
    pub length: Term,
    /// Whether the value is sure to fit the width. If not, the plan declines when it does not.
    pub fits: bool,
    pub split: Split,
}

/// A field that is too long for one word goes in two, split at some bit.
#[derive(Clone, Copy)]
pub(crate) enum Split {
    Whole,
    Below(i128),
    From(i128),
}

impl List {
    /// Whether it is raw bits.
    pub fn is_bits(&self) -> bool {
        matches!(self.item.kind, ReadKind::Flag)
    }
}

impl Part {
    /// The shape of this part of a whole.
    pub fn shape_in(self, whole: &Shape) -> Shape {
        match (self, whole) {
            (Self::Bits, Shape::Float(precision)) => {
                Shape::Int(Range::unsigned(precision.bits().into()))
            }
            (Self::Field(index) | Self::Alternative(index), _) => whole.children()[index].clone(),
            _ => whole.children()[0].clone(),
        }
    }
}
