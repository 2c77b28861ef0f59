//! A compiled layout, and what one reading with it found.

use std::sync::Arc;

use super::code::Part;
use super::machine::{Fault, Machine};
use super::node::Node;
use super::tape::Tape;
use crate::{FaultKind, Layout, Stream};

/// A layout that is ready to run. A clone shares the code.
#[derive(Clone, Debug)]
pub struct Program(Arc<Compiled>);

#[derive(Debug)]
struct Compiled {
    layout: Layout,
    code: Part,
    holds_tags: bool,
}

impl Program {
    pub(super) fn of(layout: Layout, code: Part) -> Self {
        let holds_tags = layout.shape().holds_tags();
        Self(Arc::new(Compiled { layout, code, holds_tags }))
    }

    pub fn layout(&self) -> &Layout {
        &self.0.layout
    }

    /// Whether a value can hold a gameplay tag, whose width is a setting of the game.
    pub fn holds_tags(&self) -> bool {
        self.0.holds_tags
    }

    /// Reads one value, in place of whatever the tape held.
    pub fn read<'a>(&'a self, stream: Stream<'a>, tape: &'a mut Tape) -> Reading<'a> {
        let Compiled { layout, code, .. } = &*self.0;
        let Stream { bytes, start, len, spare } = stream;
        let mut machine = Machine::new(bytes, start, start + len, std::mem::take(tape));
        machine.whole(code);
        if machine.fault.is_none() && machine.left() > spare {
            machine.stop(FaultKind::TrailingBits, machine.position, "bits.length");
        }
        *tape = machine.tape;
        let root = Node::first(layout.name(), layout.shape(), &tape.entries, bytes);
        let Machine { position: end, fault, noncanonical, .. } = machine;
        Reading { root, end, fault, noncanonical }
    }
}

/// What a program read, up to the end of the value or to a fault.
#[derive(Clone, Copy, Debug)]
pub struct Reading<'a> {
    root: Node<'a>,
    end: usize,
    fault: Option<Fault<'a>>,
    noncanonical: Option<Fault<'a>>,
}

impl<'a> Reading<'a> {
    /// The value, or as much of it as came before a fault.
    pub fn root(&self) -> Node<'a> {
        self.root
    }

    /// The value, unless there is a fault.
    pub fn whole(&self) -> Result<Node<'a>, Fault<'a>> {
        self.fault.map_or(Ok(self.root), Err)
    }

    /// The first bit that was not read.
    pub fn end(&self) -> usize {
        self.end
    }

    pub fn fault(&self) -> Option<Fault<'a>> {
        self.fault
    }

    /// The first field that differs from what a writer puts there.
    pub fn noncanonical(&self) -> Option<Fault<'a>> {
        self.noncanonical
    }
}
