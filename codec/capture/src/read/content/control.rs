//! The little that is read of the control channel (`control.message`).

use crate::generated;
use crate::read::bunch::value::InBunch;
use crate::read::cursor::{Cursor, text};

const HELLO: u8 = 0;
const NETSPEED: u8 = 4;
const ENCRYPTION_ACK: u8 = 21;

/// The type of the first message, if this is a whole bunch on the control channel.
pub fn first_message(bunch: &InBunch<'_>) -> Option<u8> {
    if bunch.header.is_control() && !bunch.header.partial {
        bunch.bits().bytes().next()
    } else {
        None
    }
}

/// Whether this is the bunch with which a client starts a connection.
pub fn is_hello(bunch: &InBunch<'_>) -> bool {
    !bunch.packet.from_server && bunch.header.open && first_message(bunch) == Some(HELLO)
}

pub fn starts_encryption(bunch: &InBunch<'_>) -> bool {
    bunch.packet.from_server && first_message(bunch) == Some(ENCRYPTION_ACK)
}

/// Shows the two messages that are sure to hold nothing private.
pub fn explain(cursor: &mut Cursor<'_, '_>) {
    while cursor.rest().len() >= 8 && explain_message(cursor).unwrap_or(false) {}
    cursor.skip_rest("arguments", "not shown", "control.message");
}

/// Says whether the message's arguments were shown.
fn explain_message(cursor: &mut Cursor<'_, '_>) -> Result<bool, posewire::Error> {
    match cursor.unsigned("message", 8)? as u8 {
        NETSPEED if cursor.rest().len() >= 32 => {
            cursor.unsigned("netspeed", 32)?;
        }
        HELLO if text(cursor.peek().read(generated::read_hello)?.encryption_token).is_empty() => {
            cursor.field("hello", "Hello", generated::read_hello)?;
        }
        _ => return Ok(false),
    }
    Ok(true)
}
