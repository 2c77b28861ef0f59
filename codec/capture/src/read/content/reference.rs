//! References to objects (`name.reference`), and the exports that name them (`actor.exports`).

use std::sync::Arc;

use posewire_spec::run::Node;

use super::heads::{id_of, members};
use super::memory::Memory;
use super::payload::Payload;
use crate::catalog::Frame;
use crate::read::bunch::value::InBunch;
use crate::read::channel::{Export, Names};
use crate::read::explain::Notes;
use crate::{Cause, Framing, Options, limits};

/// Reads a bunch's exports into `names`, and leaves the rest of its payload.
pub fn take_exports(
    bunch: &mut InBunch<'_>,
    options: &Options,
    framing: &Framing,
    names: &mut Names,
    memory: &mut Memory,
    notes: Option<&mut Notes>,
) -> Result<(), Cause> {
    let program = options.catalog.at(framing.version).frame(Frame::Exports);
    let payload = Payload::of(bunch.bits());
    let reading = program.read(payload.from(payload.start..payload.end), &mut memory.tape);
    if let Some(notes) = notes {
        let start = bunch.position().unwrap_or(0);
        notes.explained("exports", program.layout(), bunch.bits(), start..usize::MAX, &());
    }
    for object in reading.root().children().filter(|object| object.is_whole()) {
        export(object, names, options.all);
    }
    let end = reading.whole().map_err(|_| Cause::Exports)?.end();
    // A fragment with exports adds nothing to its bunch.
    let end = if bunch.header.partial { payload.end } else { end };
    let taken = end - payload.start;
    bunch.advance(taken);
    Ok(())
}

/// Adds an object that comes with its name, and its outers too.
fn export(object: Node<'_>, names: &mut Names, wants_path: bool) {
    let [outer, path, checksum] = members(object, ["outer", "path", "checksum"]);
    let Some(outer) = outer else { return };
    export(outer, names, wants_path);
    let Some(name) = path.and_then(name_in) else { return };
    let path = match wants_path.then(|| names.get(id_of(outer))).flatten() {
        Some(outer) => path_within(&outer.path, &name),
        None => name.clone(),
    };
    // A class with nothing to replicate has 0, which tells no class from another.
    let checksum = checksum.and_then(Node::unsigned).filter(|&sum| sum != 0);
    names.insert(id_of(object), Export { name, path, checksum: checksum.map(|sum| sum as u32) });
}

/// A path as the engine writes it, as in `/Game/Map.Map:PersistentLevel.Door_2`.
fn path_within(outer: &str, name: &str) -> Arc<str> {
    let is_in_an_asset = outer.contains('.') && !outer.contains(':');
    let outer = if outer.len() > limits::PATH_BYTES { "..." } else { outer };
    [outer, if is_in_an_asset { ":" } else { "." }, name].concat().into()
}

/// An object's own name, up to its NUL.
pub(super) fn name_in(path: Node<'_>) -> Option<Arc<str>> {
    let text = path.text()?;
    let name = &text[..text.find('\0').unwrap_or(text.len())];
    let is_short = name.len() <= limits::NAME_CHARS;
    let cut = if is_short { None } else { name.char_indices().nth(limits::NAME_CHARS) };
    Some(cut.map_or(name, |(end, _)| &name[..end]).into())
}
