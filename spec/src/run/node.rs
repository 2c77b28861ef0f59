//! A value on a tape, with the names and meanings of its layout.

use serde::{Serialize, Serializer};

use super::tape::{Content, Entry, Subtree};
use crate::shape::{Meaning, Shape};
use crate::value::{Names, View};
use crate::{Stream, Value};

/// A value or a part of one. Fields with a `<-` are no part of a value, and have no node.
#[derive(Clone, Copy, Debug)]
pub struct Node<'a> {
    name: &'a str,
    shape: &'a Shape,
    tree: Subtree<'a>,
}

impl<'a> Node<'a> {
    #[inline]
    pub(super) fn first(
        name: &'a str,
        shape: &'a Shape,
        entries: &'a [Entry],
        bytes: &'a [u8],
    ) -> Self {
        let tree = Subtree::first(entries, bytes).expect("every reading leaves a node");
        Self { name, shape, tree }
    }

    /// The name of the field or the alternative. An item has none.
    #[inline]
    pub fn name(self) -> &'a str {
        self.name
    }

    /// Where it starts, with any count or length that its type sends.
    #[inline]
    pub fn first_bit(self) -> usize {
        self.tree.entry.first_bit
    }

    /// The bit after its last.
    #[inline]
    pub fn end(self) -> usize {
        self.tree.entry.end
    }

    #[inline]
    pub fn bits(self) -> usize {
        self.end() - self.first_bit()
    }

    /// False if a fault cut it short.
    #[inline]
    pub fn is_whole(self) -> bool {
        self.tree.entry.is_whole
    }

    #[inline]
    pub fn is_absent(self) -> bool {
        matches!(self.tree.entry.content, Content::Absent)
    }

    /// An integer or a flag, as the wire has it.
    #[inline]
    pub fn int(self) -> Option<i128> {
        self.tree.entry.content.int()
    }

    #[inline]
    pub fn unsigned(self) -> Option<u64> {
        self.int()?.try_into().ok()
    }

    /// Whether it is a number other than 0.
    #[inline]
    pub fn is_set(self) -> bool {
        self.int().is_some_and(|int| int != 0)
    }

    /// A float.
    #[inline]
    pub fn real(self) -> Option<f64> {
        self.tree.entry.content.real()
    }

    /// A value that means text.
    pub fn text(self) -> Option<String> {
        let units = || self.numbers();
        self.meanings().filter(|_| !self.is_absent()).find_map(|meaning| meaning.text(units()))
    }

    /// The integers of a list or an array, looking through a choice.
    #[inline]
    pub fn numbers(self) -> impl Iterator<Item = i128> {
        self.tree.items().filter_map(Content::int)
    }

    /// The bits of the items, if it is a list or an array of plain numbers or flags.
    #[inline]
    pub fn run(self) -> Option<Stream<'a>> {
        let Content::Run(run) = self.tree.entry.content else { return None };
        Stream::new(self.tree.bytes, run.first_bit, Some(run.bits()))
    }

    /// A record's fields, absent ones too; a list's items; or the alternative that was taken.
    /// A [`run`](Self::run) has none.
    #[inline]
    pub fn children(self) -> impl Iterator<Item = Self> {
        let structure = self.structure();
        let first = if let Content::Choice(index) = self.tree.entry.content { index } else { 0 };
        self.tree.children().zip(first..).map(move |(tree, index)| match structure {
            Shape::Record(group) | Shape::Choice(group) => {
                let part = &group.parts[index];
                Self { name: &part.name, shape: &part.shape, tree }
            }
            Shape::Array(shape, _) | Shape::List(shape) => Self { name: "", shape, tree },
            shape => Self { name: "", shape, tree },
        })
    }

    /// Those of a record's fields that are there. This is quicker than looking each one up.
    #[inline]
    pub fn present(self) -> impl Iterator<Item = Self> {
        let parts =
            if let Shape::Record(group) = self.structure() { &group.parts[..] } else { &[] };
        let fields = self.tree.children().zip(parts);
        let present = fields.filter(|(tree, _)| !matches!(tree.entry.content, Content::Absent));
        present.map(|(tree, part)| Self { name: &part.name, shape: &part.shape, tree })
    }

    /// A field or an alternative, if it is there.
    #[inline]
    pub fn get(self, name: &str) -> Option<Self> {
        self.children().find(|child| child.name == name).filter(|child| !child.is_absent())
    }

    /// The value as the interpreter gives it. One that is not whole lacks parts.
    pub fn value(self) -> Value {
        Value(self.tree.datum())
    }

    /// The value as people read it.
    pub fn shown(self, names: &'a dyn Names) -> impl Serialize + 'a {
        Shown { node: self, names }
    }

    /// Its shape, and those that optionals and meanings wrap.
    #[inline]
    fn layers(self) -> impl Iterator<Item = &'a Shape> {
        std::iter::successors(Some(self.shape), |shape| match shape {
            Shape::Optional(inner) | Shape::Meant(_, inner) => Some(inner),
            _ => None,
        })
    }

    #[inline]
    fn structure(self) -> &'a Shape {
        let mut shape = self.shape;
        while let Shape::Optional(inner) | Shape::Meant(_, inner) = shape {
            shape = inner;
        }
        shape
    }

    fn meanings(self) -> impl Iterator<Item = &'a Meaning<i128>> {
        self.layers().filter_map(|shape| match shape {
            Shape::Meant(meaning, _) => Some(meaning),
            _ => None,
        })
    }
}

struct Shown<'a> {
    node: Node<'a>,
    names: &'a dyn Names,
}

impl Serialize for Shown<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        View::shown(self.node.shape, &self.node.tree.datum(), self.names).serialize(serializer)
    }
}
