//! An actor's bunch, and the content blocks in it (`actor.block`).

use std::ops::Range;

use posewire_spec::run::{Program, Tape};

use super::heads::{BlockHead, read_blocks, read_stock_blocks};
use super::lessons::Lessons;
use super::object::Object;
use super::reader::BunchReader;
use super::scratch::Scratch;
use super::span::Part;
use super::spellings::Spellings;
use super::value::Known;
use crate::catalog::Frame;
use crate::read::bunch::value::InBunch;
use crate::read::explain::Notes;
use crate::{Cause, Event};

/// The lengths that a class's own bits can have in an opening bunch.
const CLASS_BITS: [usize; 4] = [0, 8, 40, 72];

/// Reads a whole bunch on an actor's channel, into the scratch's content.
pub fn read(
    bunch: &InBunch<'_>,
    known: Known<'_>,
    lessons: &mut Lessons,
    scratch: &mut Scratch,
    notes: Option<&mut Notes>,
) {
    let Scratch { tape, blocks, fields, spellings, content } = scratch;
    let reader = BunchReader::new(bunch, known, lessons, content, fields, notes);
    reader.finish("actor.block", |reader| {
        let mut position = reader.payload.start;
        match reader.split(&mut position, blocks, spellings, tape) {
            Ok(()) => blocks.iter().for_each(|head| reader.block(head, tape)),
            Err(cause) => {
                reader.content.add_fault(cause);
                reader.unread(position..reader.payload.end, None, "could not be read");
            }
        }
    })
}

impl<'a> BunchReader<'a, '_> {
    /// Reads up to the blocks, and finds them. None is believed unless all of them add up.
    fn split(
        &mut self,
        position: &mut usize,
        blocks: &mut Vec<BlockHead>,
        spellings: &mut Spellings,
        tape: &mut Tape,
    ) -> Result<(), Cause> {
        let end = self.payload.end;
        if self.bunch.header.has_mapped {
            let program = self.tables.frame(Frame::MappedIds);
            self.note("must be mapped", program, *position..end);
            let ids = self.payload.from(*position..end);
            let ids_end = program.measure(ids, tape).ok_or(Cause::Payload)?;
            self.overhead(*position..ids_end, Part::MappedIds);
            *position = ids_end;
        }
        let mut is_spawned = false;
        if self.bunch.header.open {
            let opened = self.opening(*position, spellings, tape)?;
            self.overhead(*position..opened.end, Part::Opening);
            *position = opened.end;
            is_spawned = opened.is_spawned;
        }
        let lengths = if is_spawned { &CLASS_BITS[..] } else { &[0] };
        let mut starts = lengths.iter().map(|bits| *position + bits).filter(|&start| start <= end);
        let start = starts.find(|&start| {
            let adds_up = self.find_blocks(start..end, blocks, tape);
            // Only the header of a subobject with no stable name differs between versions.
            let mut subobjects = blocks.iter().filter_map(|head| head.subobject.as_ref());
            let has_unnamed = subobjects.any(|head| head.class.is_some() || head.is_destroyed);
            self.content.evidence.depends_on_version |= has_unnamed || adds_up.is_none();
            adds_up.is_some()
        });
        let start = start.ok_or(Cause::Payload)?;
        self.content.evidence.spawns += u32::from(is_spawned);
        self.note_skipped("the class's own", *position..start, "skipped", "actor.open");
        self.overhead(*position..start, Part::Opening);
        Ok(())
    }

    #[inline]
    fn find_blocks(
        &self,
        bits: Range<usize>,
        blocks: &mut Vec<BlockHead>,
        tape: &mut Tape,
    ) -> Option<()> {
        let version = self.known.framing.version;
        let from_server = self.bunch.packet.from_server;
        if self.tables.has_stock_frames
            && !self.is_explaining()
            && read_stock_blocks(self.payload, bits.clone(), version, from_server, blocks).is_some()
        {
            return Some(());
        }
        read_blocks(self.block_program(), self.payload, bits, tape, blocks)
    }

    #[inline]
    fn block_program(&self) -> &'a Program {
        let from_server = self.bunch.packet.from_server;
        self.tables.frame(if from_server { Frame::ServerBlock } else { Frame::ClientBlock })
    }

    fn block(&mut self, head: &BlockHead, tape: &mut Tape) {
        let bits = head.start..head.body.end;
        self.subobject = None;
        self.base = self.tables.actor().filter(|_| head.subobject.is_none());
        self.first_span = self.content.spans.len();
        let Some(mut object) = self.enter(head.subobject.as_ref()) else {
            self.content.skipped_bits += head.body.len();
            return;
        };
        let name = |reader: &Self| match reader.subobject.as_ref().and_then(|it| it.label()) {
            Some(label) => format!("block of {label}"),
            None => "block".to_owned(),
        };
        self.group(name, "actor.block", bits.clone(), |reader| {
            if let Some(length_start) = head.length_start {
                reader.note_until("header", reader.block_program().layout(), bits, length_start);
                reader.note_type("length", "PackedInt", length_start..head.body.start);
            }
            reader.overhead(head.start..head.body.start, Part::BlockHeader);
            if head.subobject.as_ref().is_some_and(|subobject| subobject.is_destroyed) {
                return reader.detail(|| Event::Close(0), None, None, None);
            }
            let first_finding = reader.content.findings.len();
            let properties_end = match head.has_properties {
                true => reader.properties(&mut object, head.body.clone(), tape),
                false => Some(head.body.start),
            };
            if let Some(end) = properties_end {
                reader.after_properties(&mut object, end..head.body.end, first_finding, tape);
            }
        });
        self.remember(object);
    }

    /// Reads the fields, which also show whether the properties before them were read rightly.
    #[inline]
    fn after_properties(
        &mut self,
        object: &mut Object,
        fields: Range<usize>,
        first_finding: usize,
        tape: &mut Tape,
    ) {
        if fields.is_empty() {
            return self.confirm_declared(first_finding);
        }
        if !self.is_read_deeply() {
            self.content.skipped_bits += fields.len();
            return;
        }
        if !self.fields(object, fields.clone(), tape) {
            self.doubt_since(first_finding);
        } else if object.matched.is_described() {
            return self.confirm_declared(first_finding);
        } else {
            // Among hundreds of field counts, one can fit by chance.
            self.doubt_declared(first_finding);
        }
        self.check_declared(object, fields, first_finding, tape);
    }
}
