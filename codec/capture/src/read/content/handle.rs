//! What handles mean (`actor.handles`), and which may follow which (`actor.properties`).

use posewire::Reader;

use crate::Framing;
use crate::framing::EARLY_MOVEMENT;

/// The handle that ends a list.
pub(super) const END: u32 = 0;
/// An RPC takes at least an index and a length.
const LEAST_RPC_BITS: usize = 9;

/// The properties that every class has from `AActor`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Inherited {
    Flag,
    Role,
    Movement,
    Owner,
    Instigator,
    Attachment(Attachment),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Attachment {
    Parent,
    Offset,
    Scale,
    Rotation,
    Socket,
    Component,
}

/// `None` for a handle of the class's own.
pub(super) fn inherited(handle: u32, framing: &Framing) -> Option<Inherited> {
    use Attachment::{Component, Offset, Parent, Rotation, Scale, Socket};
    use Inherited::{Attachment as Attach, Flag, Instigator, Movement, Owner, Role};

    let (movement_first, movement_last) = match handle {
        1..=4 => (Flag, Flag),
        5 => (Role, Role),
        6 => (Movement, Attach(Parent)),
        7 => (Attach(Parent), Attach(Offset)),
        8 => (Attach(Offset), Attach(Scale)),
        9 => (Attach(Scale), Attach(Rotation)),
        10 => (Attach(Rotation), Attach(Socket)),
        11 => (Attach(Socket), Attach(Component)),
        12 => (Attach(Component), Movement),
        13 => (Owner, Owner),
        14 => (Role, Role),
        15 => (Instigator, Instigator),
        _ => return None,
    };
    Some(if framing.movement_handle == EARLY_MOVEMENT { movement_first } else { movement_last })
}

/// Whether this many bits can be left in a block after its properties.
pub(super) fn can_be_rpcs(bits: usize) -> bool {
    bits == 0 || bits >= LEAST_RPC_BITS
}

/// Whether what comes next is a handle that may follow `handle`.
pub(super) fn can_follow(reader: &Reader<'_>, handle: u32) -> bool {
    let mut reader = reader.clone().strict();
    match reader.packed_int() {
        Ok(END) => can_be_rpcs(reader.rest().len()),
        next => next.is_ok_and(|next| next > handle),
    }
}
