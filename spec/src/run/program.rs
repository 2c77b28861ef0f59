//! A compiled layout, and what one reading with it found.

use std::sync::Arc;

use super::bits;
use super::code::{Op, Part, Routine, passed_bits};
use super::machine::{Fault, Machine};
use super::node::Node;
use super::tape::{Content, Entry, Tape};
use crate::shape::{Precision, Shape};
use crate::{FaultKind, Layout, Stream};

/// A layout that is ready to run. A clone shares the code.
#[derive(Clone, Debug)]
pub struct Program(Arc<Compiled>);

#[derive(Debug)]
struct Compiled {
    layout: Layout,
    reading: Routine,
    measuring: Routine,
    /// If any bits of one length are a value.
    plain_bits: Option<usize>,
    /// If the value is a float and nothing else.
    bare_float: Option<Precision>,
    may_be_float: bool,
    holds_tags: bool,
}

impl Program {
    pub(super) fn of(layout: Layout, reading: Routine, measuring: Routine) -> Self {
        let bare_float = match reading.code[..] {
            [Op::Part(_, Part::Float(precision, _))] => Some(precision),
            _ => None,
        };
        let plain_bits = passed_bits(&measuring.code);
        let holds_tags = layout.shape().holds_tags();
        let may_be_float = is_float_within(layout.shape());
        Self(Arc::new(Compiled {
            layout,
            reading,
            measuring,
            plain_bits,
            bare_float,
            may_be_float,
            holds_tags,
        }))
    }

    #[inline]
    pub fn layout(&self) -> &Layout {
        &self.0.layout
    }

    /// Whether a value can hold a gameplay tag, whose width is a setting of the game.
    #[inline]
    pub fn holds_tags(&self) -> bool {
        self.0.holds_tags
    }

    /// Reads one value, in place of whatever the tape held.
    #[inline]
    pub fn read<'a>(&'a self, stream: Stream<'a>, tape: &'a mut Tape) -> Reading<'a> {
        self.run(stream, tape, false).0
    }

    /// The same, and also gives the first field that differs from what a writer puts there.
    pub fn read_watching_form<'a>(
        &'a self,
        stream: Stream<'a>,
        tape: &'a mut Tape,
    ) -> (Reading<'a>, Option<Fault<'a>>) {
        self.run(stream, tape, true)
    }

    /// Where the value ends, if it is whole and its handles rise. This is much quicker than reading.
    #[inline]
    pub fn measure(&self, stream: Stream<'_>, tape: &mut Tape) -> Option<usize> {
        tape.references.clear();
        let bits = self.0.plain_bits.or_else(|| self.run_measuring(stream, tape))?;
        (stream.len.checked_sub(bits)? <= stream.spare).then_some(stream.start + bits)
    }

    /// The value, if it is a float.
    #[inline]
    pub fn real(&self, stream: Stream<'_>, tape: &mut Tape) -> Option<f64> {
        match self.0.bare_float {
            Some(precision) if precision.bits() as usize <= stream.len => {
                let raw = bits::field(stream.bytes, stream.start, precision.bits() as usize);
                Content::Float(precision, raw).real()
            }
            _ if self.0.may_be_float => self.read(stream, tape).root().real(),
            _ => None,
        }
    }

    fn run_measuring(&self, stream: Stream<'_>, tape: &mut Tape) -> Option<usize> {
        let routine = &self.0.measuring;
        tape.make_room_for(routine.variables);
        let mut machine = Machine::new(stream, &mut tape.entries, &mut tape.references, false);
        machine.run(&routine.code, &mut tape.variables).ok()?;
        machine.handles_rise.then_some(machine.position - stream.start)
    }

    #[inline(always)]
    fn run<'a>(
        &'a self,
        stream: Stream<'a>,
        tape: &'a mut Tape,
        watches_form: bool,
    ) -> (Reading<'a>, Option<Fault<'a>>) {
        let Compiled { layout, reading: routine, .. } = &*self.0;
        tape.make_room_for(routine.variables);
        let mut machine =
            Machine::new(stream, &mut tape.entries, &mut tape.references, watches_form);
        match machine.run(&routine.code, &mut tape.variables) {
            Ok(()) if machine.left() > stream.spare => {
                machine.stop(FaultKind::TrailingBits, machine.position, "bits.length");
            }
            // After a fault too, the tape starts with the value's node.
            Err(_) if machine.entries.is_empty() => {
                let leaf = Entry::leaf(Content::Absent, stream.start..machine.position);
                machine.entries.push(Entry { is_whole: false, ..leaf });
            }
            _ => {}
        }
        let Machine { position: end, entries, fault, noncanonical, handles_rise, .. } = machine;
        let root = Node::first(layout.name(), layout.shape(), entries, stream.bytes);
        (Reading { root, end, fault, handles_rise }, noncanonical)
    }
}

fn is_float_within(shape: &Shape) -> bool {
    match shape {
        Shape::Optional(inner) | Shape::Meant(_, inner) => is_float_within(inner),
        _ => matches!(shape, Shape::Float(_)),
    }
}

/// What a program read, up to the end of the value or to a fault.
#[derive(Clone, Copy, Debug)]
pub struct Reading<'a> {
    root: Node<'a>,
    end: usize,
    fault: Option<Fault<'a>>,
    handles_rise: bool,
}

impl<'a> Reading<'a> {
    /// The value, or as much of it as came before a fault.
    #[inline]
    pub fn root(&self) -> Node<'a> {
        self.root
    }

    /// The value, unless there is a fault.
    #[inline]
    pub fn whole(&self) -> Result<Node<'a>, Fault<'a>> {
        self.fault.map_or(Ok(self.root), Err)
    }

    /// Whether the handles rise in each list of properties (`class.properties`). A schema cannot say
    /// that they must, since it has no state.
    #[inline]
    pub fn handles_rise(&self) -> bool {
        self.handles_rise
    }

    /// The first bit that was not read.
    #[inline]
    pub fn end(&self) -> usize {
        self.end
    }

    #[inline]
    pub fn fault(&self) -> Option<Fault<'a>> {
        self.fault
    }
}
