//! The control channel (`control.message`).

use std::ops::Range;

use posewire_spec::run::{Node, Tape};
use serde::{Serialize, Serializer};

use super::lessons::Lessons;
use super::reader::{BunchReader, json};
use super::scratch::Scratch;
use super::value::{Finding, Known};
use crate::Event;
use crate::catalog::Frame;
use crate::read::bunch::value::InBunch;
use crate::read::explain::Notes;

const HELLO: u8 = 0;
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

/// Reads a whole bunch on the control channel, into the scratch's content.
pub fn read(
    bunch: &InBunch<'_>,
    known: Known<'_>,
    lessons: &mut Lessons,
    scratch: &mut Scratch,
    notes: Option<&mut Notes>,
) {
    let Scratch { tape, fields, content, .. } = scratch;
    BunchReader::new(bunch, known, lessons, content, fields, notes).finish(
        "control.message",
        |reader| {
            let mut bits = reader.payload.start..reader.payload.end;
            while let Some(end) = reader.message(bits.clone(), tape) {
                bits.start = end;
            }
            // A game can add its own kinds, so this is no fault. It may well be private.
            reader.unread(bits, None, "not shown");
        },
    )
}

impl BunchReader<'_, '_> {
    /// Gives where the message ends.
    fn message(&mut self, bits: Range<usize>, tape: &mut Tape) -> Option<usize> {
        let program = self.tables.frame(Frame::ControlMessage);
        let message = program.read(self.payload.from(bits.clone()), tape).whole().ok()?;
        let kind = message.get("kind")?;
        self.note("message", program, bits.start..message.end());
        if self.wants_details() {
            let name = json(&kind.shown(&()))?.trim_matches('"').into();
            let arguments =
                message.children().filter(|part| part.name() != "kind" && !part.is_absent());
            let json = json(&Arguments(arguments.collect(), self.known));
            let finding = Finding::new(Event::Control { bits: message.bits() });
            self.content.findings.push(Finding { name: Some(name), json, ..finding });
        }
        Some(message.end()).filter(|&end| end > bits.start)
    }
}

struct Arguments<'a>(Vec<Node<'a>>, Known<'a>);

impl Serialize for Arguments<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|part| (part.name(), part.shown(&self.1))))
    }
}
