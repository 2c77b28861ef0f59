//! Ways to put text that is already made into JSON.

use std::io::{self, Write};

use serde::{Serialize, Serializer};

/// An object whose keys are our own, and so need no escaping. Its values go through serde.
pub struct Object<'a> {
    text: &'a mut Vec<u8>,
    separator: u8,
}

impl<'a> Object<'a> {
    pub fn begin(text: &'a mut Vec<u8>) -> Self {
        Self { text, separator: b'{' }
    }

    #[inline(always)]
    pub fn add(&mut self, key: &'static str, value: &(impl Serialize + ?Sized)) -> io::Result<()> {
        let mut serializer =
            serde_json::Serializer::with_formatter(self.value_of(key), VerbatimBytes);
        Ok(value.serialize(&mut serializer)?)
    }

    /// Leaves the key out if there is no value.
    #[inline(always)]
    pub fn add_any(&mut self, key: &'static str, value: Option<impl Serialize>) -> io::Result<()> {
        value.map_or(Ok(()), |value| self.add(key, &value))
    }

    /// Adds a string of our own, or else `null`.
    #[inline(always)]
    pub fn add_own(&mut self, key: &'static str, value: Option<&str>) {
        let text = self.value_of(key);
        let Some(value) = value else { return text.extend_from_slice(b"null") };
        text.push(b'"');
        text.extend_from_slice(value.as_bytes());
        text.push(b'"');
    }

    /// Adds a key, and gives the text that its value is to be appended to.
    #[inline(always)]
    pub fn value_of(&mut self, key: &'static str) -> &mut Vec<u8> {
        self.text.extend_from_slice(&[std::mem::replace(&mut self.separator, b','), b'"']);
        self.text.extend_from_slice(key.as_bytes());
        self.text.extend_from_slice(b"\":");
        self.text
    }

    /// It must have a key.
    pub fn end(self) {
        self.text.push(b'}');
    }
}

/// An integer as a string.
pub struct Digits(pub u64);

impl Serialize for Digits {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(itoa::Buffer::new().format(self.0))
    }
}

/// JSON that is already text. It reaches [`VerbatimBytes`] as bytes, which nothing else does.
pub struct Verbatim<'a>(pub &'a str);

impl Serialize for Verbatim<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(self.0.as_bytes())
    }
}

struct VerbatimBytes;

impl serde_json::ser::Formatter for VerbatimBytes {
    fn write_byte_array<W: ?Sized + Write>(&mut self, out: &mut W, bytes: &[u8]) -> io::Result<()> {
        out.write_all(bytes)
    }
}
