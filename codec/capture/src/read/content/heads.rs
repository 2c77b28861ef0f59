//! What the tapes of `Block` and `Field` say, kept so that the tape can be used again.

use std::ops::Range;

use posewire_spec::run::{Node, Program, Tape};

use super::payload::Payload;

pub(super) struct BlockHead {
    pub start: usize,
    pub has_properties: bool,
    pub subobject: Option<SubobjectHead>,
    pub length_start: usize,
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
    pub length_start: usize,
    pub payload: Range<usize>,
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
    read_all(program, payload, bits, tape, heads, |block| {
        let [has_properties, subobject, class, body] =
            members(block, ["has_properties", "subobject", "class", "body"]);
        let subobject = subobject.map(|subobject| SubobjectHead {
            id: id_of(subobject),
            class: class.map(id_of).filter(|&class| class != 0),
            is_destroyed: body.is_none(),
        });
        Some(BlockHead {
            start: block.first_bit(),
            has_properties: has_properties?.is_set(),
            subobject,
            length_start: body.map_or(block.end(), Node::first_bit),
            body: body.map_or(Some(block.end()..block.end()), inside)?,
        })
    })
}

/// The same for fields.
pub(super) fn read_fields(
    program: &Program,
    payload: Payload<'_>,
    bits: Range<usize>,
    tape: &mut Tape,
    heads: &mut Vec<FieldHead>,
) -> Option<()> {
    read_all(program, payload, bits, tape, heads, |field| {
        let payload = field.get("payload")?;
        Some(FieldHead {
            index: field.get("index")?.unsigned()?.try_into().ok()?,
            start: field.first_bit(),
            length_start: payload.first_bit(),
            payload: inside(payload)?,
        })
    })
}

#[inline]
fn read_all<T>(
    program: &Program,
    payload: Payload<'_>,
    mut bits: Range<usize>,
    tape: &mut Tape,
    heads: &mut Vec<T>,
    head: impl Fn(Node<'_>) -> Option<T>,
) -> Option<()> {
    heads.clear();
    while !bits.is_empty() {
        let node = program.read(payload.from(bits.clone()), tape).whole().ok();
        // A replaced type might take no bits, and the list would never end.
        let node = node.filter(|node| node.end() > bits.start)?;
        heads.push(head(node)?);
        bits.start = node.end();
    }
    Some(())
}

/// Some of a record's fields, found in one pass over it.
#[inline]
pub(super) fn members<'a, const N: usize>(
    record: Node<'a>,
    names: [&str; N],
) -> [Option<Node<'a>>; N] {
    let mut found = [None; N];
    for member in record.children().filter(|member| !member.is_absent()) {
        if let Some(place) = names.iter().position(|name| *name == member.name()) {
            found[place] = Some(member);
        }
    }
    found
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
