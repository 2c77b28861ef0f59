//! The rows, while they are being counted. Finding one takes a single hash of integers.

use std::cmp::Reverse;
use std::sync::Arc;

use foldhash::HashMap;

use super::value::{Amount, Kind, Phases, Row, sender};
use super::waste::Signs;
use crate::limits;

const PAST_THE_LIMIT: &str = "(past the limit of rows)";

pub type NodeId = u32;

/// What a row is called, in a form that costs nothing to make.
#[derive(Clone, Copy)]
pub enum Label<'a> {
    Name(Kind, &'a Arc<str>),
    Ours(Kind, &'static str),
    Handle(u32),
    Field(u32),
    UnreadFrom(u32),
}

/// A label by its address or its number.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Shortcut {
    parent: NodeId,
    form: u32,
    value: usize,
}

pub struct Node {
    pub name: Arc<str>,
    pub kind: Kind,
    /// A direction is its own parent.
    pub parent: NodeId,
    /// The selection has it.
    pub is_wanted: bool,
    pub amounts: Phases<Amount>,
    pub guessed_bits: u64,
    pub signs: Signs,
    pub series: Vec<u64>,
}

pub struct Tree {
    /// Each comes after its parent.
    pub nodes: Vec<Node>,
    by_name: HashMap<(NodeId, Kind, Arc<str>), NodeId>,
    /// Each holds on to its name, so that no other name can come to have the address.
    shortcuts: HashMap<Shortcut, (NodeId, Option<Arc<str>>)>,
    pub is_full: bool,
}

impl Label<'_> {
    fn shortcut(self, parent: NodeId) -> Shortcut {
        let (form, value) = match self {
            Self::Handle(handle) => (0, handle as usize),
            Self::Field(index) => (1, index as usize),
            Self::UnreadFrom(handle) => (2, handle as usize),
            Self::Ours(_, name) => (3, name.as_ptr().addr()),
            Self::Name(kind, name) => (4 + kind as u32, name.as_ptr().addr()),
        };
        Shortcut { parent, form, value }
    }

    fn spelled(self) -> (Kind, Arc<str>) {
        match self {
            Self::Name(kind, name) => (kind, name.clone()),
            Self::Ours(kind, name) => (kind, name.into()),
            Self::Handle(handle) => (Kind::Unnamed, format!("(handle {handle})").into()),
            Self::Field(index) => (Kind::Unnamed, format!("(field {index})").into()),
            Self::UnreadFrom(handle) => (Kind::Unnamed, format!("(from handle {handle})").into()),
        }
    }
}

impl Node {
    fn new(name: Arc<str>, kind: Kind, parent: NodeId, is_wanted: bool) -> Self {
        Self {
            name,
            kind,
            parent,
            is_wanted,
            amounts: Phases::default(),
            guessed_bits: 0,
            signs: Signs::default(),
            series: Vec::new(),
        }
    }
}

impl Tree {
    pub fn new() -> Self {
        let direction = |from_server| {
            Node::new(sender(from_server).into(), Kind::Direction, Self::root(from_server), true)
        };
        Self {
            nodes: vec![direction(true), direction(false)],
            by_name: HashMap::default(),
            shortcuts: HashMap::default(),
            is_full: false,
        }
    }

    pub fn root(from_server: bool) -> NodeId {
        NodeId::from(!from_server)
    }

    #[inline]
    pub fn node(&mut self, id: NodeId) -> &mut Node {
        &mut self.nodes[id as usize]
    }

    /// Finds or makes a child. `is_wanted` is asked only of a new one.
    #[inline]
    pub fn child(
        &mut self,
        parent: NodeId,
        label: Label<'_>,
        is_wanted: impl FnOnce() -> bool,
    ) -> NodeId {
        match self.shortcuts.get(&label.shortcut(parent)) {
            Some((id, _)) => *id,
            None => self.child_by_name(parent, label, is_wanted()),
        }
    }

    #[cold]
    fn child_by_name(&mut self, parent: NodeId, label: Label<'_>, is_wanted: bool) -> NodeId {
        let (kind, name) = label.spelled();
        let held = matches!(label, Label::Name(..)).then(|| name.clone());
        let mut key = (parent, kind, name);
        // A row that is not wanted is made all the same, so that the question is not asked again.
        if self.nodes.len() >= limits::PROFILE_ROWS && !self.by_name.contains_key(&key) {
            self.is_full = true;
            let name = if is_wanted { PAST_THE_LIMIT } else { "" };
            let is_leaf = !matches!(kind, Kind::Class | Kind::Subobject);
            key = (parent, if is_leaf { Kind::Unnamed } else { kind }, name.into());
        }
        let id = *self.by_name.entry(key).or_insert_with_key(|(_, kind, name)| {
            self.nodes.push(Node::new(name.clone(), *kind, parent, is_wanted));
            self.nodes.len() as NodeId - 1
        });
        if self.shortcuts.len() >= limits::PROFILE_SHORTCUTS {
            self.shortcuts.clear();
        }
        self.shortcuts.insert(label.shortcut(parent), (id, held));
        id
    }

    /// The names from below its direction down to a node.
    pub fn path(&self, id: usize) -> Vec<String> {
        let up =
            std::iter::successors(Some(&self.nodes[id]), |it| self.nodes.get(it.parent as usize));
        let below_root = up.take_while(|node| node.kind != Kind::Direction);
        let mut path: Vec<_> = below_root.map(|node| node.name.to_string()).collect();
        path.reverse();
        path
    }

    /// The directions, with every row beneath them that has any bits.
    pub fn into_rows(self) -> Vec<Row> {
        let mut children: Vec<Vec<Row>> = self.nodes.iter().map(|_| Vec::new()).collect();
        let mut directions = Vec::new();
        for (id, node) in self.nodes.into_iter().enumerate().rev() {
            let Node { name, kind, parent, amounts, guessed_bits, series, .. } = node;
            let mut own = std::mem::take(&mut children[id]);
            own.sort_by_cached_key(|row| (Reverse(row.total().bits), row.name.clone()));
            let guessed_bits = guessed_bits + own.iter().map(|row| row.guessed_bits).sum::<u64>();
            let mut row =
                Row { name: name.to_string(), kind, amounts, guessed_bits, children: own, series };
            if !row.children.is_empty() {
                row.amounts.join.bits = row.children.iter().map(|it| it.amounts.join.bits).sum();
                row.amounts.steady.bits =
                    row.children.iter().map(|it| it.amounts.steady.bits).sum();
            }
            match kind {
                Kind::Direction if row.children.is_empty() => {}
                Kind::Direction => directions.insert(0, row),
                _ if row.total().bits == 0 => {}
                _ => children[parent as usize].push(row),
            }
        }
        directions
    }
}
