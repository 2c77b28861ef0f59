//! Counts an actor's bunch under its class, its subobjects and their members.

use crate::Subobject;
use crate::profile::ledger::{Ledger, Moment};
use crate::profile::repeats::{LastValues, Losses, Repeats};
use crate::profile::tree::{Label, NodeId};
use crate::profile::{Amount, Kind};
use crate::read::bunch::value::InBunch;
use crate::read::content::{Content, Part, Span};

/// An actor may well leave a client's view and come back once.
const NEEDED_OPENINGS: u32 = 2;

pub struct Delivered<'a> {
    pub bunch: &'a InBunch<'a>,
    pub content: &'a Content,
    pub moment: Moment,
    pub connection: u64,
    pub gaps: u32,
}

impl Delivered<'_> {
    /// Gives how many of its bits were wanted.
    pub fn count(&self, ledger: &mut Ledger, repeats: &mut Repeats) -> usize {
        let actor = &self.content.actor;
        let label = actor
            .class
            .as_ref()
            .map_or(Label::Ours(Kind::Class, "(unknown class)"), |it| Label::Name(Kind::Class, it));
        let is_wanted = || ledger.selection.has_class(&[actor.class.as_deref()]);
        let class = ledger.tree.child(self.moment.root, label, is_wanted);
        let opens = self.bunch.header.open;
        let is_sure = self.bunch.packet.from_server && self.bunch.packet.doubt.is_none();
        let id = actor.id.filter(|_| is_sure);
        let mut last =
            id.map(|id| repeats.actor((self.connection, id), opens, &mut ledger.remembered));

        let objects = self.content.spans.chunk_by(|a, b| {
            let id = |span| self.subobject(span).map(|subobject| subobject.id);
            a.subobject == b.subobject || id(a) == id(b)
        });
        let bits =
            objects.map(|it| self.count_object(ledger, class, it, last.as_deref_mut())).sum();
        if bits == 0 {
            return 0;
        }
        ledger.count(class, bits, self.moment);
        if let Some((id, count)) = id.zip(last.map(|last| last.openings))
            && opens
            && count > NEEDED_OPENINGS
        {
            let signs = &mut ledger.tree.node(class).signs;
            signs.reopened = signs.reopened.plus(Amount::of_one(bits));
            signs.most_openings = signs.most_openings.max((count, id));
        }
        bits
    }

    /// Counts a run of spans that are all the actor's, or all one subobject's.
    fn count_object(
        &self,
        ledger: &mut Ledger,
        class: NodeId,
        spans: &[Span],
        mut last: Option<&mut LastValues>,
    ) -> usize {
        let object = self.subobject(&spans[0]).map_or(class, |it| self.row_of(ledger, class, it));
        if !ledger.tree.node(object).is_wanted {
            return 0;
        }
        let mut bits = 0;
        // A block's header is in up to three pieces, and counts as one thing.
        let mut header_bits = 0;
        for span in spans {
            if let Part::BlockHeader = span.part {
                header_bits += span.bits.len();
            } else if let Some(row) = self.count_part(ledger, object, &span.part, span.bits.len()) {
                bits += span.bits.len();
                self.examine(ledger, row, span, last.as_deref_mut());
            }
        }
        if header_bits > 0
            && self.count_part(ledger, object, &Part::BlockHeader, header_bits).is_some()
        {
            bits += header_bits;
        }
        if object != class && bits > 0 {
            ledger.count(object, bits, self.moment);
        }
        bits
    }

    fn subobject(&self, span: &Span) -> Option<&Subobject> {
        self.content.subobjects.get(span.subobject?)
    }

    fn row_of(&self, ledger: &mut Ledger, class: NodeId, subobject: &Subobject) -> NodeId {
        let unknown = Label::Ours(Kind::Subobject, "(unknown subobject)");
        let label = subobject.label().map_or(unknown, |name| Label::Name(Kind::Subobject, name));
        let names = [&self.content.actor.class, &subobject.name, &subobject.class];
        ledger.tree.child(class, label, || ledger.selection.has_class(&names.map(Option::as_deref)))
    }

    /// Gives the row, if it is wanted.
    #[inline(always)]
    fn count_part(
        &self,
        ledger: &mut Ledger,
        object: NodeId,
        part: &Part,
        bits: usize,
    ) -> Option<NodeId> {
        let label = label(part);
        let name = if let Label::Name(_, name) = label { Some(&**name) } else { None };
        let row = ledger.tree.child(object, label, || ledger.selection.has_name(name));
        if !ledger.tree.node(row).is_wanted {
            return None;
        }
        ledger.count(row, bits, self.moment);
        Some(row)
    }

    /// Looks for waste, which a guess cannot prove.
    #[inline]
    fn examine(
        &self,
        ledger: &mut Ledger,
        row: NodeId,
        span: &Span,
        last: Option<&mut LastValues>,
    ) {
        let node = ledger.tree.node(row);
        if span.is_guess {
            node.guessed_bits += span.bits.len() as u64;
            return;
        }
        let Part::Property { .. } = span.part else { return };
        let value = span.value(self.bunch);
        if let Some(float) = span.float {
            node.signs.add_float(float, value.len());
        }
        // Past the limit of rows, one row holds several properties.
        let Some(last) = last.filter(|_| node.kind == Kind::Property) else { return };
        let place = (self.subobject(span).map_or(0, |subobject| subobject.id), row);
        let losses = Losses { is_lost: self.bunch.packet.is_unacknowledged, gaps: self.gaps };
        if last.is_needless(place, value, losses, &mut ledger.remembered) {
            node.signs.unchanged = node.signs.unchanged.plus(Amount::of_one(span.bits.len()));
        }
    }
}

#[inline]
fn label(part: &Part) -> Label<'_> {
    match part {
        Part::MappedIds => Label::Ours(Kind::Overhead, "(ids to be mapped)"),
        Part::Opening => Label::Ours(Kind::Overhead, "(openings)"),
        Part::BlockHeader => Label::Ours(Kind::Overhead, "(block headers)"),
        Part::Property { name: Some(name), .. } => Label::Name(Kind::Property, name),
        Part::Property { handle, name: None } => Label::Handle(*handle),
        Part::Field { name: Some(name), is_call: true, .. } => Label::Name(Kind::Call, name),
        Part::Field { name: Some(name), is_call: false, .. } => Label::Name(Kind::Array, name),
        Part::Field { index, name: None, .. } => Label::Field(*index),
        Part::Unread { handle: Some(handle) } => Label::UnreadFrom(*handle),
        Part::Unread { handle: None } => Label::Ours(Kind::Unnamed, "(unread)"),
    }
}
