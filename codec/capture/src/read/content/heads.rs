//! What a `Block` and a `Field` say, kept so that the tape can be used again.

use std::ops::Range;

use posewire::{NetVersion, Reader};
use posewire_spec::run::{Node, Program, Tape};

use super::payload::Payload;
use crate::generated;

pub(super) struct BlockHead {
    pub start: usize,
    pub has_properties: bool,
    pub subobject: Option<SubobjectHead>,
    /// Only an explanation needs it, and the codec does not give it.
    pub length_start: Option<usize>,
    /// It ends the block, and is empty if the block has none.
    pub body: Range<usize>,
}

pub(super) struct SubobjectHead {
    pub id: u64,
    /// The id of its class, unless it has a stable name.
    pub class: Option<u64>,
    pub is_destroyed: bool,
}

pub(super) struct FieldHead {
    pub index: u32,
    pub start: usize,
    /// As a block's.
    pub length_start: Option<usize>,
    pub payload: Range<usize>,
}

/// Splits `bits` into blocks with the codec, which is quicker. If that fails, the schema still may.
#[inline]
pub(super) fn read_stock_blocks(
    payload: Payload<'_>,
    bits: Range<usize>,
    version: NetVersion,
    from_server: bool,
    heads: &mut Vec<BlockHead>,
) -> Option<()> {
    heads.clear();
    let mut reader = Reader::unwatched(payload.bits(bits.clone()), version);
    while !reader.rest().is_empty() {
        let start = bits.start + reader.position();
        let block = reader.read(|source| generated::read_block(source, from_server.into())).ok()?;
        if [block.subobject, block.class, block.outer].iter().flatten().any(|it| it.has_path) {
            return None;
        }
        let subobject = block.subobject.map(|subobject| SubobjectHead {
            id: subobject.id,
            class: block.class.map(|class| class.id).filter(|&class| class != 0),
            is_destroyed: block.body.is_none(),
        });
        let end = bits.start + reader.position();
        let body = end - block.body.map_or(0, |body| body.len())..end;
        let has_properties = block.has_properties;
        heads.push(BlockHead { start, has_properties, subobject, length_start: None, body });
    }
    Some(())
}

/// The same for the fields of a class that has `count` of them. It stops after the `most`th.
pub(super) fn read_stock_fields(
    payload: Payload<'_>,
    bits: Range<usize>,
    version: NetVersion,
    count: u32,
    most: usize,
    heads: &mut Vec<FieldHead>,
) -> Option<()> {
    heads.clear();
    let mut reader = Reader::unwatched(payload.bits(bits.clone()), version);
    while !reader.rest().is_empty() && heads.len() < most {
        let start = bits.start + reader.position();
        let field = reader.read(|source| generated::read_field(source, count)).ok()?;
        let end = bits.start + reader.position();
        let payload = end - field.payload.len()..end;
        heads.push(FieldHead { index: field.index, start, length_start: None, payload });
    }
    Some(())
}

/// Splits `bits` into blocks. `None` unless the last ends exactly where they do.
#[inline]
pub(super) fn read_blocks(
    program: &Program,
    payload: Payload<'_>,
    bits: Range<usize>,
    tape: &mut Tape,
    heads: &mut Vec<BlockHead>,
) -> Option<()> {
    read_all(program, payload, bits, usize::MAX, tape, heads, |block| {
        let mut has_properties = None;
        let mut subobject = None;
        let mut class = None;
        let mut body = None;
        for member in block.present() {
            match member.name() {
                "has_properties" => has_properties = Some(member.is_set()),
                "subobject" => subobject = Some(id_of(member)),
                "class" => class = Some(id_of(member)).filter(|&class| class != 0),
                "body" => body = Some((member.first_bit(), inside(member)?)),
                _ => {}
            }
        }
        let subobject =
            subobject.map(|id| SubobjectHead { id, class, is_destroyed: body.is_none() });
        let (length_start, body) = body.unwrap_or((block.end(), block.end()..block.end()));
        let start = block.first_bit();
        Some(BlockHead {
            start,
            has_properties: has_properties?,
            subobject,
            length_start: Some(length_start),
            body,
        })
    })
}

/// The same for fields.
pub(super) fn read_fields(
    program: &Program,
    payload: Payload<'_>,
    bits: Range<usize>,
    most: usize,
    tape: &mut Tape,
    heads: &mut Vec<FieldHead>,
) -> Option<()> {
    read_all(program, payload, bits, most, tape, heads, |field| {
        let payload = field.get("payload")?;
        Some(FieldHead {
            index: field.get("index")?.unsigned()?.try_into().ok()?,
            start: field.first_bit(),
            length_start: Some(payload.first_bit()),
            payload: inside(payload)?,
        })
    })
}

#[inline]
fn read_all<T>(
    program: &Program,
    payload: Payload<'_>,
    mut bits: Range<usize>,
    most: usize,
    tape: &mut Tape,
    heads: &mut Vec<T>,
    head: impl Fn(Node<'_>) -> Option<T>,
) -> Option<()> {
    heads.clear();
    while !bits.is_empty() && heads.len() < most {
        let node = program.read(payload.from(bits.clone()), tape).whole().ok();
        // A replaced type might take no bits, and the list would never end.
        let node = node.filter(|node| node.end() > bits.start)?;
        heads.push(head(node)?);
        bits.start = node.end();
    }
    Some(())
}

#[inline]
pub(super) fn id_of(reference: Node<'_>) -> u64 {
    reference.get("id").and_then(Node::unsigned).unwrap_or(0)
}

/// The bits of a region, without its length.
#[inline]
fn inside(region: Node<'_>) -> Option<Range<usize>> {
    Some(region.end() - region.run()?.parts().2?..region.end())
}
