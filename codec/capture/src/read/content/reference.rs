//! References to objects (`name.reference`), and the exports that name them (`actor.exports`).

use std::sync::Arc;

use crate::read::bunch::value::InBunch;
use crate::read::channel::Names;
use crate::read::cursor::{Cursor, text};
use crate::read::explain::Notes;
use crate::{Cause, Framing, generated, limits};

pub(super) struct Reference {
    pub id: u64,
    /// The object's own name, if that came with it.
    pub name: Option<Arc<str>>,
}

/// Reads a bunch's exports into `names`, and leaves the rest of its payload.
pub fn take_exports(
    bunch: &mut InBunch<'_>,
    framing: &Framing,
    names: &mut Names,
    notes: Option<&mut Notes>,
) -> Result<(), Cause> {
    let mut cursor =
        Cursor::new(bunch.bits(), framing.version, bunch.position().unwrap_or(0), notes);
    let exports = cursor.group("exports", "actor.exports", |cursor| -> Result<(), Cause> {
        let count = cursor.field("count", "ExportsHeader", generated::read_exports_header)?;
        for _ in 0..count {
            nested(cursor, "object", Some(names), 0)?;
        }
        Ok(())
    });
    exports.map_err(|_| Cause::Exports)?;
    // A fragment with exports adds nothing to its bunch.
    let left = if bunch.header.partial { 0 } else { cursor.rest().len() };
    bunch.advance(bunch.bits().len() - left);
    Ok(())
}

pub(super) fn reference(cursor: &mut Cursor<'_, '_>, label: &str) -> Result<Reference, Cause> {
    nested(cursor, label, None, 0)
}

/// In a list of exports, each object that comes with a path is added to `exports`, outers too.
fn nested(
    cursor: &mut Cursor<'_, '_>,
    label: &str,
    mut exports: Option<&mut Names>,
    depth: usize,
) -> Result<Reference, Cause> {
    let exporting = u8::from(exports.is_some());
    let head = cursor.field(label, format_args!("ObjectHead({exporting})"), |r| {
        generated::read_object_head(r, exporting)
    })?;
    if !head.has_path {
        return Ok(Reference { id: head.id, name: None });
    }
    if depth == limits::REFERENCE_DEPTH {
        return Err(Cause::Payload);
    }
    cursor.group("where", "name.reference", |cursor| {
        nested(cursor, "outer", exports.as_deref_mut(), depth + 1)?;
        let checksum = u8::from(head.has_checksum);
        let tail = cursor.field("name", format_args!("ObjectPath({checksum})"), |r| {
            generated::read_object_path(r, checksum)
        })?;
        let name: Arc<str> = text(tail.path).into();
        if let Some(exports) = exports {
            exports.insert(head.id, name.clone());
        }
        Ok(Reference { id: head.id, name: Some(name) })
    })
}
