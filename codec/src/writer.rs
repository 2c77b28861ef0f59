//! Writing one value after another.

use crate::generated;
use crate::runtime::Sink;
use crate::{Bits, Error, ErrorKind, Movement, MovementSettings, NetVersion, PackedVector, Record};

/// Writes values into the caller's buffer, one after another, always in canonical form.
///
/// Bits before the start are kept, the last byte is padded with zeros, and no later byte is
/// touched. A write that fails leaves the writer where it was, though it may have used the buffer
/// beyond that.
///
/// A server encodes the players once a frame, and splices those bits into each connection's stream:
///
/// ```
/// use posewire::{NetVersion, Pose, Writer};
///
/// let poses = [Pose { uid: 7, location: [100.0, -200.0, 300.0], yaw: 90.0 }];
/// let mut shared = [0; 2048];
/// let message = posewire::encode(&poses, NetVersion::UE5_7, &mut shared)?;
///
/// for header_bits in [3, 21] {
///     let mut packet = [0; 1024];
///     let mut writer = Writer::at(&mut packet, header_bits, NetVersion::UE5_7);
///     writer.splice(message)?;
///     assert_eq!(writer.finish(), message);
/// }
/// # Ok::<(), posewire::Error>(())
/// ```
#[derive(Debug)]
pub struct Writer<'a> {
    sink: Sink<'a>,
    saturates: bool,
    losses: usize,
}

impl<'a> Writer<'a> {
    /// A writer at the start of `buffer`.
    pub fn new(buffer: &'a mut [u8], version: NetVersion) -> Self {
        Self::at(buffer, 0, version)
    }

    /// A writer at any bit of `buffer`. If that is past its end, every write fails.
    pub fn at(buffer: &'a mut [u8], bit: usize, version: NetVersion) -> Self {
        let sink = Sink { buffer: Some(buffer), start: bit, at: bit, net_version: version };
        Self { sink, saturates: false, losses: 0 }
    }

    /// A writer with no buffer, whose [`position`](Self::position) is the size of what it is given.
    pub fn measuring(version: NetVersion) -> Self {
        let sink = Sink { buffer: None, start: 0, at: 0, net_version: version };
        Self { sink, saturates: false, losses: 0 }
    }

    /// From now on, does as the engine does with a player that it cannot send: saturates a
    /// location that is out of range, and sends zero for what is not finite.
    #[must_use]
    pub fn saturating(self) -> Self {
        Self { saturates: true, ..self }
    }

    /// How many players have been saturated or zeroed.
    pub fn losses(&self) -> usize {
        self.losses
    }

    /// How many bits have been written.
    pub fn position(&self) -> usize {
        self.sink.at - self.sink.start
    }

    /// The bits that were written. A measuring writer has none.
    pub fn finish(self) -> Bits<'a> {
        let start = self.sink.start;
        let len = self.position();
        self.sink.buffer.and_then(|buffer| Bits::new(buffer, start, len)).unwrap_or_default()
    }

    /// Writes a type of your own, with the `write_` function that `posewire generate rust` wrote.
    #[inline]
    pub fn write(
        &mut self,
        layout: impl FnOnce(&mut Sink<'a>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let before = self.sink.at;
        layout(&mut self.sink).inspect_err(|_| self.sink.rewind(before))
    }

    /// Copies bits that are already encoded.
    pub fn splice(&mut self, bits: Bits<'_>) -> Result<(), Error> {
        self.write(|w| w.splice(bits, "bits.field"))
    }

    /// Writes a plain field of up to 64 bits.
    pub fn unsigned(&mut self, value: u64, width: u8) -> Result<(), Error> {
        self.write(|w| w.unsigned(value, w.argument(width, 0..=64, "bits.field")?, "bits.field"))
    }

    /// Writes a value below `max`, as `SerializeInt` does.
    pub fn bounded_int(&mut self, value: u32, max: u32) -> Result<(), Error> {
        self.write(|w| generated::write_bounded_int(w, value, max))
    }

    /// Writes an integer as `SerializeIntPacked` does.
    pub fn packed_int(&mut self, value: u32) -> Result<(), Error> {
        self.write(|w| generated::write_packed_int(w, value))
    }

    /// Writes a packed vector, as [`PackedVector::quantize`] gives one.
    pub fn packed_vector(&mut self, vector: PackedVector, max_bits: u8) -> Result<(), Error> {
        self.write(|w| generated::write_packed_vector(w, vector, 1, max_bits))
    }

    /// Writes the step of an angle.
    pub fn angle(&mut self, step: u16, bits: u8) -> Result<(), Error> {
        self.write(|w| generated::write_angle(w, step, bits))
    }

    /// Writes the step of an angle, with a flag for zero.
    pub fn axis(&mut self, step: u16, bits: u8) -> Result<(), Error> {
        self.write(|w| generated::write_axis(w, step, bits))
    }

    /// Writes a yaw, in 256ths of a turn.
    pub fn yaw(&mut self, step: u8) -> Result<(), Error> {
        self.write(|w| generated::write_yaw(w, step))
    }

    /// Writes the steps of pitch, yaw and roll.
    pub fn rotator(&mut self, steps: [u16; 3], bits: u8) -> Result<(), Error> {
        self.write(|w| generated::write_rotator(w, steps, bits))
    }

    /// Writes a UID as the sync message holds it.
    pub fn uid(&mut self, uid: u64) -> Result<(), Error> {
        self.write(|w| generated::write_uid(w, uid))
    }

    /// Writes a UID in the variant with four sizes.
    pub fn stepped_uid(&mut self, uid: u64) -> Result<(), Error> {
        self.write(|w| generated::write_stepped_uid(w, uid))
    }

    /// Writes an actor's replicated movement.
    pub fn movement(
        &mut self,
        movement: &Movement,
        settings: MovementSettings,
    ) -> Result<(), Error> {
        let MovementSettings { location_scale, angle_bits, velocity_scale } = settings;
        self.write(|w| {
            generated::write_movement(w, *movement, location_scale, angle_bits, velocity_scale)
        })
    }

    /// Writes one player's record.
    pub fn player<R: Record>(&mut self, player: &R) -> Result<(), Error> {
        self.players(core::slice::from_ref(player))
    }

    /// Writes records with no count, as the server's shared buffer holds them.
    pub fn players<R: Record>(&mut self, players: &[R]) -> Result<(), Error> {
        self.records(players, false)
    }

    /// Writes a sync message.
    pub fn sync<R: Record>(&mut self, players: &[R]) -> Result<(), Error> {
        self.records(players, true)
    }

    #[inline]
    fn records<R: Record>(&mut self, players: &[R], counted: bool) -> Result<(), Error> {
        let mut is_whole = true;
        let version = self.sink.net_version;
        let records = Wires { players: players.iter(), version, is_whole: &mut is_whole };
        let before = self.sink.at;
        if write_records(&mut self.sink, records, counted).is_ok() && is_whole {
            return Ok(());
        }
        self.sink.rewind(before);
        self.records_with_losses(players, counted)
    }

    #[cold]
    fn records_with_losses<R: Record>(
        &mut self,
        players: &[R],
        counted: bool,
    ) -> Result<(), Error> {
        let version = self.sink.net_version;
        let saturates = self.saturates;
        let wires = players.iter().map(|player| player.to_wire(version));
        self.write(|w| {
            write_records(w, wires.clone().map(|wire| wire.value), counted)?;
            if saturates { Ok(()) } else { first_loss(players, w) }
        })?;
        self.losses += wires.filter(|wire| wire.loss.is_some()).count();
        Ok(())
    }
}

/// Players on their way to the wire. Unlike `map`, it is sure to be inlined in the writer's loop.
struct Wires<'a, R> {
    players: core::slice::Iter<'a, R>,
    version: NetVersion,
    /// Cleared if a player loses more than rounding.
    is_whole: &'a mut bool,
}

impl<R: Record> Iterator for Wires<'_, R> {
    type Item = generated::Player;

    #[inline(always)]
    fn next(&mut self) -> Option<generated::Player> {
        let wire = self.players.next()?.to_wire_quickly(self.version);
        if wire.loss.is_some() {
            *self.is_whole = false;
        }
        Some(wire.value)
    }

    #[inline(always)]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.players.size_hint()
    }
}

impl<R: Record> ExactSizeIterator for Wires<'_, R> {}

#[inline(always)]
fn write_records(
    sink: &mut Sink<'_>,
    records: impl ExactSizeIterator<Item = generated::Player>,
    counted: bool,
) -> Result<(), Error> {
    if counted {
        generated::write_sync__from(sink, records)
    } else {
        generated::write_players__from(sink, records)
    }
}

/// Fails at the start of the first record that lost something, all of them having been written.
fn first_loss<R: Record>(players: &[R], sink: &Sink<'_>) -> Result<(), Error> {
    let lost = |player: &R| player.to_wire(sink.net_version).loss;
    let Some((index, kind)) = players.iter().enumerate().find_map(|(i, p)| Some((i, lost(p)?)))
    else {
        return Ok(());
    };
    let mut from_there = Writer::measuring(sink.net_version).saturating();
    from_there.players(players.get(index..).unwrap_or_default())?;
    let clause =
        if kind == ErrorKind::NonFinite { "quantize.non-finite" } else { "quantize.ue4.saturate" };
    Err(Error::new(kind, sink.at - sink.start - from_there.position(), clause))
}
