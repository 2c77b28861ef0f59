//! A reader whose every step has a name and a type, so that the same code can also explain itself.

use std::fmt::{Arguments, Display};

use posewire::runtime::Source;
use posewire::{Bits, Error, NetVersion, Reader};

use super::explain::Notes;
use crate::generated::FString;
use crate::limits;

pub(super) struct Cursor<'a, 'n> {
    reader: Reader<'a>,
    version: NetVersion,
    /// Where the reader starts, in whatever is being explained.
    base: usize,
    notes: Option<&'n mut Notes>,
}

impl<'a, 'n> Cursor<'a, 'n> {
    pub fn new(
        bits: Bits<'a>,
        version: NetVersion,
        base: usize,
        notes: Option<&'n mut Notes>,
    ) -> Self {
        Self { reader: Reader::unwatched(bits, version), version, base, notes }
    }

    pub fn position(&self) -> usize {
        self.base + self.reader.position()
    }

    pub fn rest(&self) -> Bits<'a> {
        self.reader.rest()
    }

    pub fn is_explaining(&self) -> bool {
        self.notes.is_some()
    }

    /// A name that is put together only if it will be shown.
    #[inline]
    pub fn label(&self, name: Arguments<'_>) -> String {
        if self.is_explaining() { spelled(name) } else { String::new() }
    }

    /// Reads one value with generated code. `ty` is the schema's name for the same thing.
    #[inline(always)]
    pub fn field<T>(
        &mut self,
        name: &str,
        ty: impl Display,
        read: impl FnOnce(&mut Source<'a>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        self.note(name, ty);
        self.reader.read(read)
    }

    /// Shows what comes next as a value of the schema's type `ty`, without moving.
    #[inline(always)]
    pub fn note(&mut self, name: &str, ty: impl Display) {
        if let Some(notes) = &mut self.notes {
            let position = self.base + self.reader.position();
            notes.typed(name, &ty, self.reader.rest(), position, self.version);
        }
    }

    #[inline]
    pub fn unsigned(&mut self, name: &str, width: u8) -> Result<u64, Error> {
        self.field(name, format_args!("u{width}"), |r| r.unsigned(width.into(), "bits.field"))
    }

    /// Moves past bits whose contents are not shown.
    #[inline]
    pub fn skip(
        &mut self,
        name: &str,
        bits: usize,
        why: &str,
        clause: &str,
    ) -> Result<Bits<'a>, Error> {
        let start = self.position();
        let skipped = self.reader.bits(bits)?;
        if let Some(notes) = self.notes.as_mut().filter(|_| bits > 0) {
            notes.plain(name, start..start + bits, Some(why), clause);
        }
        Ok(skipped)
    }

    /// Moves past all that is left, and says how much that was.
    pub fn skip_rest(&mut self, name: &str, why: &str, clause: &str) -> usize {
        self.skip(name, self.rest().len(), why, clause).map_or(0, |bits| bits.len())
    }

    /// Reads several fields under one name.
    #[inline]
    pub fn group<T>(&mut self, name: &str, clause: &str, read: impl FnOnce(&mut Self) -> T) -> T {
        let start = self.position();
        let group = self.notes.as_mut().map(|notes| notes.begin(name, start, clause));
        let result = read(self);
        let end = self.position();
        if let Some((notes, group)) = self.notes.as_mut().zip(group) {
            notes.end(group, end);
        }
        result
    }

    /// Reads the next `bits` bits, and no more, with a cursor of their own.
    #[inline]
    pub fn within<T>(
        &mut self,
        bits: usize,
        read: impl FnOnce(&mut Cursor<'a, '_>) -> T,
    ) -> Result<T, Error> {
        let base = self.position();
        let bits = self.reader.bits(bits)?;
        Ok(read(&mut Cursor::new(bits, self.version, base, self.notes.as_deref_mut())))
    }
}

#[cold]
fn spelled(name: Arguments<'_>) -> String {
    name.to_string()
}

/// The start of a string, up to its NUL.
pub(super) fn text_of(string: FString<'_>) -> String {
    match string {
        FString::Narrow(bytes) => latin1(bytes.iter()),
        FString::Wide(units) => {
            let units: Vec<u16> = units.iter().take(2 * limits::NAME_CHARS).collect();
            short_name(&String::from_utf16_lossy(&units)).to_owned()
        }
    }
}

/// The same for a string of single bytes.
pub(super) fn latin1(bytes: impl Iterator<Item = u8>) -> String {
    bytes.take(limits::NAME_CHARS).take_while(|&byte| byte != 0).map(char::from).collect()
}

/// A name up to its NUL, and within the limit.
pub(super) fn short_name(text: &str) -> &str {
    let name = text.split('\0').next().unwrap_or_default();
    name.char_indices().nth(limits::NAME_CHARS).map_or(name, |(end, _)| &name[..end])
}
