//! One player's record, in the types that a game would keep.

use crate::generated::{
    self, PLAYER__LOCATION_MAX_BITS as MAX_BITS, PLAYER__LOCATION_SCALE as SCALE,
    PLAYER__YAW_BITS as YAW_BITS,
};
use crate::quantize::{each, saturate, ue4_unchecked};
use crate::{
    Dialect, Float, NetVersion, PackedVector, Quantized, angle_to_degrees, quantize_angle,
};

/// A player in the wire's own integers.
///
/// `Player<PackedVector>` holds any record exactly. The plain `Player` holds those within 21,000
/// km of the origin, and reading any other into it is [`TooWide`](crate::ErrorKind::TooWide).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "arbitrary", derive(arbitrary::Arbitrary))]
pub struct Player<Location = [i32; 3]> {
    /// The game's id for the player.
    pub uid: u64,
    /// Whole centimetres.
    pub location: Location,
    /// 256ths of a turn.
    pub yaw: u8,
}

/// A player in floats, which are quantised on the way out.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "arbitrary", derive(arbitrary::Arbitrary))]
pub struct Pose<F = f64> {
    /// The game's id for the player.
    pub uid: u64,
    /// Centimetres.
    pub location: [F; 3],
    /// Degrees. Any angle can be written, and one that was read is in [0, 360).
    pub yaw: F,
}

/// A type that a player's record can be read into and written from: [`Player`],
/// `Player<PackedVector>`, [`Pose`] or `Pose<f32>`.
pub trait Record: sealed::Record {}

impl<R: sealed::Record> Record for R {}

pub(crate) mod sealed {
    use super::{NetVersion, Quantized, generated};

    pub trait Record: Copy {
        /// `None` if the type cannot hold the record.
        fn from_wire(wire: generated::Player) -> Option<Self>;
        fn to_wire(&self, version: NetVersion) -> Quantized<generated::Player>;

        /// The same, or a value that the layout will refuse, whichever is quicker to make.
        #[inline(always)]
        fn to_wire_quickly(&self, version: NetVersion) -> Quantized<generated::Player> {
            self.to_wire(version)
        }
    }
}

fn wire(uid: u64, location: Quantized<PackedVector>, yaw: u8) -> Quantized<generated::Player> {
    Quantized {
        value: generated::Player { location: location.value, yaw, uid },
        loss: location.loss,
    }
}

impl sealed::Record for Player<PackedVector> {
    #[inline(always)]
    fn from_wire(generated::Player { location, yaw, uid }: generated::Player) -> Option<Self> {
        Some(Self { uid, location, yaw })
    }

    #[inline(always)]
    fn to_wire(&self, _: NetVersion) -> Quantized<generated::Player> {
        wire(self.uid, Quantized::exact(self.location), self.yaw)
    }
}

impl sealed::Record for Player {
    #[inline(always)]
    fn from_wire(generated::Player { location, yaw, uid }: generated::Player) -> Option<Self> {
        let [x, y, z] = match location {
            PackedVector::Scaled(ints) => each(ints, |int| i32::try_from(int).ok()),
            other => each(other.to_floats(SCALE), |real| {
                Some(real as i32).filter(|&int| f64::from(int) == real)
            }),
        };
        Some(Self { uid, location: [x?, y?, z?], yaw })
    }

    #[inline(always)]
    fn to_wire(&self, version: NetVersion) -> Quantized<generated::Player> {
        let ints = self.location.map(i64::from);
        let location = match version.dialect() {
            Dialect::Ue4 => saturate(ints, MAX_BITS),
            Dialect::Ue5 => Quantized::exact(PackedVector::Scaled(ints)),
        };
        wire(self.uid, location, self.yaw)
    }

    #[inline(always)]
    fn to_wire_quickly(&self, _: NetVersion) -> Quantized<generated::Player> {
        wire(
            self.uid,
            Quantized::exact(PackedVector::Scaled(self.location.map(i64::from))),
            self.yaw,
        )
    }
}

/// Given the arithmetic in place of a table, the compiler branches on whether the yaw is zero.
#[inline(always)]
#[allow(clippy::indexing_slicing)] // Every `u8` is in range.
fn degrees(yaw: u8) -> f64 {
    const DEGREES: &[f64; 256] = &{
        let mut table = [0.0; 256];
        let mut step = 0;
        while step < table.len() {
            table[step] = angle_to_degrees(step as u16, YAW_BITS);
            step += 1;
        }
        table
    };
    DEGREES[usize::from(yaw)]
}

impl<F: Float> sealed::Record for Pose<F> {
    #[inline(always)]
    fn from_wire(generated::Player { location, yaw, uid }: generated::Player) -> Option<Self> {
        let is_wide = matches!(location, PackedVector::Float64(_));
        let location = each(location.to_floats(SCALE), F::narrow);
        let overflowed = is_wide && location.iter().any(|&real| real.into().is_infinite());
        (!overflowed).then_some(Self { uid, location, yaw: F::narrow(degrees(yaw)) })
    }

    #[inline(always)]
    fn to_wire(&self, version: NetVersion) -> Quantized<generated::Player> {
        self.wire_at(PackedVector::quantize(self.location, SCALE, MAX_BITS, version))
    }

    #[inline(always)]
    fn to_wire_quickly(&self, version: NetVersion) -> Quantized<generated::Player> {
        match version.dialect() {
            Dialect::Ue4 => self.wire_at(Quantized::exact(ue4_unchecked(self.location, SCALE))),
            Dialect::Ue5 => self.to_wire(version),
        }
    }
}

impl<F: Float> Pose<F> {
    #[inline(always)]
    fn wire_at(&self, location: Quantized<PackedVector>) -> Quantized<generated::Player> {
        let yaw = quantize_angle(self.yaw.into(), YAW_BITS);
        wire(self.uid, Quantized { loss: location.loss.or(yaw.loss), ..location }, yaw.value as u8)
    }
}
