//! References to objects (`name.reference`), and the exports that name them (`actor.exports`).

use std::sync::Arc;

use posewire::{NetVersion, Reader};
use posewire_spec::run::{Node, Program, Tape};

use super::heads::id_of;
use super::payload::Payload;
use super::scratch::Scratch;
use super::spellings::Spellings;
use crate::catalog::Frame;
use crate::generated;
use crate::read::bunch::value::InBunch;
use crate::read::channel::{Export, Names};
use crate::read::cursor::short_name;
use crate::read::explain::Notes;
use crate::{Cause, Framing, Options, limits};

/// Reads a bunch's exports into `names`, and leaves the rest of its payload.
pub fn take_exports(
    bunch: &mut InBunch<'_>,
    options: &Options,
    framing: &Framing,
    names: &mut Names,
    scratch: &mut Scratch,
    notes: Option<&mut Notes>,
) -> Result<(), Cause> {
    let tables = options.catalog.at(framing.version);
    let program = || tables.frame(Frame::Exports);
    if let Some(notes) = notes {
        let start = bunch.position().unwrap_or(0);
        notes.explained("exports", program().layout(), bunch.bits(), start..usize::MAX, &());
    }
    let payload = Payload::of(bunch.bits());
    let Scratch { tape, spellings, .. } = scratch;
    let mut exports =
        Exports { names, spellings, wants_paths: options.all && !options.is_summary_only };
    let stock = tables.has_stock_frames.then(|| exports.read_stock(payload, framing.version));
    let read = stock.flatten().or_else(|| exports.read(program(), payload, tape));
    let bits = read.ok_or(Cause::Exports)?;
    // A fragment with exports adds nothing to its bunch.
    bunch.advance(if bunch.header.partial { bunch.bits().len() } else { bits });
    Ok(())
}

struct Exports<'a> {
    names: &'a mut Names,
    spellings: &'a mut Spellings,
    wants_paths: bool,
}

impl Exports<'_> {
    /// Gives their length. After a fault, the objects before it have been added.
    fn read(&mut self, program: &Program, payload: Payload<'_>, tape: &mut Tape) -> Option<usize> {
        let reading = program.read(payload.from(payload.start..payload.end), tape);
        for object in reading.root().children().filter(|object| object.is_whole()) {
            object.export(self);
        }
        Some(reading.whole().ok()?.bits())
    }

    /// The same with the codec, which is quicker. If that fails, the schema still may.
    fn read_stock(&mut self, payload: Payload<'_>, version: NetVersion) -> Option<usize> {
        let mut reader = Reader::unwatched(payload.bits(payload.start..payload.end), version);
        for _ in 0..reader.read(generated::read_exports_header).ok()? {
            let export = |source: &mut _| match &generated::read_reference(source, 1) {
                // A reference is too large to move.
                Ok(reference) => Ok(reference.export(self)),
                Err(error) => Err(*error),
            };
            reader.read(export).ok()?;
        }
        Some(reader.position())
    }

    #[inline]
    fn add(&mut self, id: u64, outer: Option<u64>, name: Option<Arc<str>>, checksum: Option<u32>) {
        let Some((outer, name)) = outer.zip(name) else { return };
        let outer = self.wants_paths.then(|| self.names.get(outer)).flatten();
        let path = outer.map(|outer| path_within(outer.path(), &name));
        // A class with nothing to replicate has 0, which tells no class from another.
        let checksum = checksum.filter(|&sum| sum != 0);
        self.names.insert(id, Export { name, path, checksum });
    }
}

/// A reference, however it was read.
trait Exported {
    /// Adds the object if it comes with its name, and its outers too. Gives its id.
    fn export(&self, exports: &mut Exports<'_>) -> u64;
}

impl Exported for Node<'_> {
    fn export(&self, exports: &mut Exports<'_>) -> u64 {
        let id = id_of(*self);
        let outer = self.get("outer").map(|outer| outer.export(exports));
        let checksum = self.get("checksum").and_then(Node::unsigned).map(|sum| sum as u32);
        exports.add(id, outer, self.get("path").and_then(name_in), checksum);
        id
    }
}

/// Generated code has a type for each level.
macro_rules! exported {
    ($($level:ident),*) => {$(
        impl Exported for generated::$level<'_> {
            fn export(&self, exports: &mut Exports<'_>) -> u64 {
                let outer = self.outer.as_ref().map(|outer| outer.export(exports));
                let name = self.path.as_ref().map(|path| exports.spellings.exported(path));
                exports.add(self.id, outer, name, self.checksum);
                self.id
            }
        }
    )*};
}

exported!(
    Reference,
    ReferenceLevel1,
    ReferenceLevel2,
    ReferenceLevel3,
    ReferenceLevel4,
    ReferenceLevel5
);

/// The level that is never read.
impl Exported for generated::ReferenceLevel6 {
    fn export(&self, _: &mut Exports<'_>) -> u64 {
        0
    }
}

/// A path as the engine writes it, as in `/Game/Map.Map:PersistentLevel.Door_2`.
fn path_within(outer: &str, name: &str) -> Box<str> {
    let is_in_an_asset = outer.contains('.') && !outer.contains(':');
    let outer = if outer.len() > limits::PATH_BYTES { "..." } else { outer };
    [outer, if is_in_an_asset { ":" } else { "." }, name].concat().into()
}

/// An object's own name.
pub(super) fn name_in(path: Node<'_>) -> Option<Arc<str>> {
    Some(short_name(&path.text()?).into())
}
