//! Reading one value after another.

use crate::generated;
use crate::runtime::Source;
use crate::{Bits, Error, ErrorKind, Message, Movement, NetVersion, PackedVector, Record};

const TOO_WIDE: (ErrorKind, &str) = (ErrorKind::TooWide, "sync.location");

/// How a class quantises its replicated movement. This is not on the wire.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct MovementSettings {
    /// 1, 10 or 100.
    pub location_scale: u8,
    /// 8 or 16.
    pub angle_bits: u8,
    /// 1, 10 or 100.
    pub velocity_scale: u8,
}

/// 100, 8 and 1, as pawns have.
impl Default for MovementSettings {
    fn default() -> Self {
        Self { location_scale: 100, angle_bits: 8, velocity_scale: 1 }
    }
}

/// Reads values from borrowed bits, one after another.
///
/// A read that fails leaves the reader where it was.
///
/// ```
/// use posewire::{Bits, ErrorKind, NetVersion, Reader};
///
/// // A set flag, and then a yaw of zero: the engine reads this, but never writes it.
/// let bits = Bits::new(&[0x01, 0x00], 0, 9).unwrap();
///
/// let mut lenient = Reader::new(bits, NetVersion::UE5_7);
/// assert_eq!(lenient.yaw(), Ok(0));
/// assert_eq!(lenient.noncanonical().unwrap().clause(), "angle.flag");
///
/// let mut strict = Reader::new(bits, NetVersion::UE5_7).strict();
/// assert_eq!(strict.yaw().unwrap_err().kind(), ErrorKind::Noncanonical);
/// ```
#[derive(Clone, Debug)]
pub struct Reader<'a> {
    /// Between reads it holds no note of a non-canonical form.
    source: Source<'a>,
    noncanonical: Option<Error>,
    is_strict: bool,
}

impl<'a> Reader<'a> {
    /// A lenient reader at the first of `bits`.
    #[inline]
    pub fn new(bits: impl Into<Bits<'a>>, version: NetVersion) -> Self {
        Self { source: Source::new(bits.into(), version), noncanonical: None, is_strict: false }
    }

    /// A lenient reader that does not look for non-canonical forms, and so is faster. This is how
    /// the engine reads. [`noncanonical`](Self::noncanonical) then gives `None`.
    #[inline]
    pub fn unwatched(bits: impl Into<Bits<'a>>, version: NetVersion) -> Self {
        let source = Source { watches: false, ..Source::new(bits.into(), version) };
        Self { source, noncanonical: None, is_strict: false }
    }

    /// Refuses non-canonical forms from now on.
    #[must_use]
    #[inline]
    pub fn strict(self) -> Self {
        Self { source: Source { watches: true, ..self.source }, is_strict: true, ..self }
    }

    /// How many bits have been read.
    #[inline]
    pub fn position(&self) -> usize {
        self.source.position()
    }

    /// The bits that have not been read.
    #[inline]
    pub fn rest(&self) -> Bits<'a> {
        Bits { start: self.source.at, ..self.source.bits }
    }

    /// The first field so far that no writer would have sent as it is.
    #[inline]
    pub fn noncanonical(&self) -> Option<Error> {
        self.noncanonical
    }

    /// Checks that nothing is left, beyond padding where the bits have no exact length.
    #[inline]
    pub fn finish(&self) -> Result<(), Error> {
        match self.source.remaining() {
            0 => Ok(()),
            1..8 if self.source.bits.is_padded => Ok(()),
            _ => Err(self.source.error(ErrorKind::TrailingBits, "bits.length")),
        }
    }

    /// Reads a type of your own, given the `read_` function that `posewire generate rust` wrote.
    #[inline]
    pub fn read<T>(
        &mut self,
        layout: impl FnOnce(&mut Source<'a>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let start = self.source.at;
        let mut result = layout(&mut self.source);
        if result.is_ok() && self.source.noncanonical.is_none() {
            return result;
        }
        match self.source.noncanonical.take().filter(|_| result.is_ok()) {
            Some(error) if self.is_strict => result = Err(error),
            Some(error) if self.source.watches => _ = self.noncanonical.get_or_insert(error),
            _ => {}
        }
        if result.is_err() {
            self.source.at = start;
        }
        result
    }

    /// Borrows the next `count` bits as they are.
    #[inline]
    pub fn bits(&mut self, count: usize) -> Result<Bits<'a>, Error> {
        let bits = self
            .rest()
            .take(count)
            .ok_or_else(|| self.source.error(ErrorKind::Truncated, "bits.truncated"))?;
        self.source.at = bits.end;
        Ok(bits)
    }

    /// Reads a plain field of up to 64 bits.
    pub fn unsigned(&mut self, width: u8) -> Result<u64, Error> {
        self.read(|r| r.unsigned(r.argument(width, 0..=64, "bits.field")?, "bits.field"))
    }

    /// Reads a value below `max`, as `SerializeInt` does.
    pub fn bounded_int(&mut self, max: u32) -> Result<u32, Error> {
        self.read(|r| generated::read_bounded_int(r, max))
    }

    /// Reads an integer as `SerializeIntPacked` does.
    pub fn packed_int(&mut self) -> Result<u32, Error> {
        self.read(generated::read_packed_int)
    }

    /// Reads a packed vector. [`PackedVector::to_floats`] then applies the scale.
    pub fn packed_vector(&mut self, max_bits: u8) -> Result<PackedVector, Error> {
        self.read(|r| generated::read_packed_vector(r, 1, max_bits))
    }

    /// Reads the step of an angle.
    pub fn angle(&mut self, bits: u8) -> Result<u16, Error> {
        self.read(|r| generated::read_angle(r, bits))
    }

    /// Reads the step of an angle that has a flag for zero.
    pub fn axis(&mut self, bits: u8) -> Result<u16, Error> {
        self.read(|r| generated::read_axis(r, bits))
    }

    /// Reads a yaw, in 256ths of a turn.
    pub fn yaw(&mut self) -> Result<u8, Error> {
        self.read(generated::read_yaw)
    }

    /// Reads the steps of pitch, yaw and roll.
    pub fn rotator(&mut self, bits: u8) -> Result<[u16; 3], Error> {
        self.read(|r| generated::read_rotator(r, bits))
    }

    /// Reads a UID as the sync message holds it.
    pub fn uid(&mut self) -> Result<u64, Error> {
        self.read(generated::read_uid)
    }

    /// Reads a UID in the variant with four sizes.
    pub fn stepped_uid(&mut self) -> Result<u64, Error> {
        self.read(generated::read_stepped_uid)
    }

    /// Reads an actor's replicated movement.
    #[inline]
    pub fn movement(&mut self, settings: MovementSettings) -> Result<Movement, Error> {
        let MovementSettings { location_scale, angle_bits, velocity_scale } = settings;
        self.read(move |r| generated::read_movement(r, location_scale, angle_bits, velocity_scale))
    }

    /// Reads one player's record.
    pub fn player<R: Record>(&mut self) -> Result<R, Error> {
        let too_wide = Error::new(TOO_WIDE.0, self.position(), TOO_WIDE.1);
        self.read(|r| R::from_wire(generated::read_player(r)?).ok_or(too_wide))
    }

    /// Checks records with no count, as the server's shared buffer holds them, up to the end.
    pub fn players(&mut self) -> Result<Message<'a>, Error> {
        self.read(|r| Message::check(r, generated::read_players))
    }

    /// Checks a sync message, and gives a view of it.
    pub fn sync(&mut self) -> Result<Message<'a>, Error> {
        self.read(|r| Message::check(r, |r| Ok(generated::read_sync(r)?.players)))
    }

    /// Reads a sync message into the start of `players`, and gives the part that it filled.
    ///
    /// After an error the slice may hold some of the message's records. None of them count.
    pub fn sync_into<'p, R: Record>(&mut self, players: &'p mut [R]) -> Result<&'p mut [R], Error> {
        let slots = &mut *players;
        let sync = self.read(|r| {
            generated::read_sync__each(
                r,
                #[inline(always)]
                move |index, wire| {
                    let slot = slots.get_mut(index).ok_or((ErrorKind::BufferFull, "sync.count"))?;
                    *slot = R::from_wire(wire).ok_or(TOO_WIDE)?;
                    Ok(())
                },
            )
        })?;
        Ok(players.get_mut(..sync.players.len()).unwrap_or_default())
    }
}
