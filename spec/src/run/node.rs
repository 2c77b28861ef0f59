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

    /// A field or an alternative, if it is there.
    #[inline]
    pub fn get(self, name: &str) -> Option<Self> {
        self.children().find(|child| child.name == name).filter(|child| !child.is_absent())
    }

    /// The alternative that a choice took, and its index.
    #[inline]
    pub fn chosen(self) -> Option<(usize, Self)> {
        let Content::Choice(index) = self.tree.entry.content else { return None };
        Some((index, self.children().next()?))
    }

    /// Whether it is a reference, which is a record whose first field is the object's id.
    pub fn is_object(self) -> bool {
        self.meanings().any(|meaning| *meaning == Meaning::Object)
    }

    /// Whether all of it is private. Otherwise some part of it may still be.
    pub fn is_private(self) -> bool {
        self.meanings().any(|meaning| *meaning == Meaning::Private)
    }

    /// The value as the interpreter gives it. One that is not whole lacks parts.
    pub fn value(self) -> Value {
        Value(self.tree.datum())
    }

    /// The value as people read it.
    pub fn shown(self, names: &'a dyn Names) -> impl Serialize + 'a {
        Shown { node: self, names }
    }

    /// A copy that outlives the tape, the program and the bytes.
    pub fn keep(self) -> Kept {
        let mut entries = [std::slice::from_ref(self.tree.entry), self.tree.within].concat();
        let first_byte = self.first_bit() / 8;
        let mut has_runs = false;
        for entry in &mut entries {
            if let Content::Run(run) = &mut entry.content {
                run.first_bit -= first_byte * 8;
                has_runs = true;
            }
        }
        let end_byte = if has_runs { self.end().div_ceil(8) } else { first_byte };
        let bytes = self.tree.bytes[first_byte..end_byte].into();
        Kept { shape: self.shape.clone(), entries: entries.into(), bytes }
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
        self.layers().last().unwrap_or(self.shape)
    }

    fn meanings(self) -> impl Iterator<Item = &'a Meaning<i128>> {
        self.layers().filter_map(|shape| match shape {
            Shape::Meant(meaning, _) => Some(meaning),
            _ => None,
        })
    }
}

/// An owned copy of a node and of all within it.
#[derive(Clone, Debug)]
pub struct Kept {
    shape: Shape,
    entries: Box<[Entry]>,
    bytes: Box<[u8]>,
}

impl Kept {
    /// The node, which has lost its own name. It keeps its positions.
    pub fn node(&self) -> Node<'_> {
        Node::first("", &self.shape, &self.entries, &self.bytes)
    }
}

/// Two are equal if their values are, wherever they were read.
impl PartialEq for Kept {
    fn eq(&self, other: &Self) -> bool {
        self.shape == other.shape && self.node().value() == other.node().value()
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
