//! What was read, as a flat list in which each value comes before those that it holds.

use std::ops::Range;

use super::bits::{self, Plain, Run};
use crate::expr::{Function, Query};
use crate::shape::Precision;
use crate::value::Datum;

/// Room for what a program reads. It grows to the largest value so far, and is meant to be reused.
#[derive(Clone, Debug, Default)]
pub struct Tape {
    pub(super) entries: Vec<Entry>,
    pub(super) variables: Vec<Variable>,
    pub(super) references: Vec<u64>,
}

impl Tape {
    /// The id of each object that the last value referred to, whether it was read or measured.
    #[inline]
    pub fn references(&self) -> &[u64] {
        &self.references
    }

    #[inline]
    pub(super) fn make_room_for(&mut self, variables: usize) {
        if self.variables.len() < variables {
            self.variables.resize(variables, Variable::default());
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Variable {
    pub value: i128,
    pub first_bit: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Entry {
    pub content: Content,
    pub first_bit: usize,
    pub end: usize,
    /// How many of the entries that follow lie within this one.
    pub within: u32,
    pub is_whole: bool,
}

impl Entry {
    #[inline]
    pub fn leaf(content: Content, bits: Range<usize>) -> Self {
        Self { content, first_bit: bits.start, end: bits.end, within: 0, is_whole: true }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Content {
    Absent,
    Unsigned(u64),
    Negative(i64),
    Float(Precision, u64),
    Run(Run),
    /// A record, an array or a list.
    Items,
    Choice(usize),
}

impl Content {
    /// The checker has shown that every number in a value fits a `u64` or an `i64`.
    #[inline]
    pub fn number(number: i128) -> Self {
        if number < 0 { Self::Negative(number as i64) } else { Self::Unsigned(number as u64) }
    }

    #[inline]
    pub fn int(self) -> Option<i128> {
        match self {
            Self::Unsigned(int) => Some(int.into()),
            Self::Negative(int) => Some(int.into()),
            _ => None,
        }
    }

    #[inline]
    pub fn real(self) -> Option<f64> {
        let Self::Float(precision, bits) = self else { return None };
        Datum::Float(precision, bits).real()
    }
}

/// One value on a tape, and the bytes that its runs lie in.
#[derive(Clone, Copy, Debug)]
pub(super) struct Subtree<'a> {
    pub entry: &'a Entry,
    pub within: &'a [Entry],
    pub bytes: &'a [u8],
}

impl<'a> Subtree<'a> {
    /// The value that the entries start with.
    #[inline]
    pub fn first(entries: &'a [Entry], bytes: &'a [u8]) -> Option<Self> {
        let (entry, rest) = entries.split_first()?;
        Some(Self { entry, within: rest.get(..entry.within as usize)?, bytes })
    }

    #[inline]
    pub fn children(self) -> impl Iterator<Item = Self> + Clone {
        let mut rest = self.within;
        std::iter::from_fn(move || {
            let child = Self::first(rest, self.bytes)?;
            rest = &rest[1 + child.within.len()..];
            Some(child)
        })
    }

    /// What a choice holds, or else the value itself.
    #[inline]
    pub fn unwrapped(mut self) -> Self {
        while let (Content::Choice(_), Some(chosen)) = (self.entry.content, self.children().next())
        {
            self = chosen;
        }
        self
    }

    /// The items that it holds, looking through a choice. A lone number is its own only item.
    #[inline]
    pub fn items(self) -> impl Iterator<Item = Content> {
        let whole = self.unwrapped();
        let content = whole.entry.content;
        let unstored = match content {
            Content::Run(run) => run.count,
            Content::Unsigned(_) | Content::Negative(_) | Content::Float(..) => 1,
            Content::Absent | Content::Items | Content::Choice(_) => 0,
        };
        let unstored = (0..unstored).map(move |index| match content {
            Content::Run(run) => item(run, self.bytes, index),
            lone => lone,
        });
        unstored.chain(whole.children().map(|child| child.entry.content))
    }

    #[inline]
    pub fn ask(self, query: Query) -> i128 {
        let widest = |function: Function| {
            let ints = self.items().filter_map(Content::int);
            ints.map(|int| function.apply(&[int])).max().unwrap_or(0)
        };
        match query {
            Query::Has => (self.entry.content != Content::Absent).into(),
            Query::Is(index) => (self.entry.content == Content::Choice(index)).into(),
            Query::Field { index, .. } => {
                self.children().nth(index).and_then(|field| field.entry.content.int()).unwrap_or(0)
            }
            Query::Len => self.len().min(u32::MAX as usize) as i128,
            Query::Finite => self.items().filter_map(Content::real).all(f64::is_finite).into(),
            Query::BitLength => widest(Function::BitLength),
            Query::SignedWidth => widest(Function::SignedWidth),
        }
    }

    pub fn len(self) -> usize {
        match self.unwrapped().entry.content {
            Content::Run(run) => run.count,
            _ => self.items().count(),
        }
    }

    pub fn datum(self) -> Datum {
        let lone = |content: Content| match content {
            Content::Float(precision, bits) => Datum::Float(precision, bits),
            _ => content.int().map_or(Datum::Absent, Datum::Int),
        };
        match self.entry.content {
            Content::Run(_) => Datum::Items(self.items().map(lone).collect()),
            Content::Items => Datum::Items(self.children().map(Self::datum).collect()),
            Content::Choice(index) => {
                let chosen = self.children().next().map_or(Datum::Absent, Self::datum);
                Datum::Choice(index, chosen.into())
            }
            content => lone(content),
        }
    }
}

#[inline]
fn item(run: Run, bytes: &[u8], index: usize) -> Content {
    let raw = run.raw(bytes, index);
    match run.item {
        Plain::Int(coding) => Content::number(bits::decoded(raw, coding, run.width.into())),
        Plain::Float(precision) => Content::Float(precision, raw),
    }
}
