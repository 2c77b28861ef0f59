//! Bits that own their bytes, and can grow.

use posewire::runtime::Sink;
use posewire::{Bits, Error, NetVersion, Writer};

/// An owned run of bits.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct BitBuffer {
    bytes: Vec<u8>,
    len: usize,
}

impl BitBuffer {
    pub(crate) fn with_room(bits: usize) -> Self {
        Self { bytes: Vec::with_capacity(bits.div_ceil(8)), len: 0 }
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    /// All that has been written.
    pub fn bits(&self) -> Bits<'_> {
        Bits::new(&self.bytes, 0, self.len).unwrap_or_default()
    }

    pub(crate) fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }

    /// Adds bits at the end.
    pub fn append(&mut self, bits: Bits<'_>) {
        // With the room made first, a splice cannot fail.
        let _ = self.grow(bits.len(), NetVersion(0)).splice(bits);
    }

    /// Appends what a generated writer writes.
    pub(crate) fn write(
        &mut self,
        version: NetVersion,
        layout: impl Fn(&mut Sink<'_>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        self.write_with(version, |writer| writer.write(&layout))
    }

    /// Appends what a function writes. It is called twice, first to measure.
    pub fn write_with(
        &mut self,
        version: NetVersion,
        write: impl Fn(&mut Writer<'_>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut measuring = Writer::measuring(version);
        write(&mut measuring)?;
        write(&mut self.grow(measuring.position(), version))
    }

    fn grow(&mut self, bits: usize, version: NetVersion) -> Writer<'_> {
        let start = self.len;
        self.len += bits;
        self.bytes.resize(self.len.div_ceil(8), 0);
        Writer::at(&mut self.bytes, start, version)
    }
}

impl From<Bits<'_>> for BitBuffer {
    fn from(bits: Bits<'_>) -> Self {
        let mut buffer = Self::default();
        buffer.append(bits);
        buffer
    }
}
