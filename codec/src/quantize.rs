//! From floats to the wire's integers and back: the specification's quantisation chapter.

use core::ops::{Mul, RangeInclusive};

use crate::{Dialect, ErrorKind, NetVersion, PackedVector};

/// What the engine would send for some input, and whether more than rounding was lost.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Quantized<T> {
    /// The wire value.
    pub value: T,
    /// [`ErrorKind::OutOfRange`] if it was saturated, [`ErrorKind::NonFinite`] if it was zeroed.
    pub loss: Option<ErrorKind>,
}

impl<T> Quantized<T> {
    pub(crate) const fn exact(value: T) -> Self {
        Self { value, loss: None }
    }
}

/// `f32` or `f64`.
pub trait Float: sealed::Float {}

impl Float for f32 {}
impl Float for f64 {}

pub(crate) mod sealed {
    use super::{Mul, PackedVector};

    pub trait Float: Copy + Into<f64> + Mul<Output = Self> {
        /// `quantize.ue5.raw`
        const RAW_FROM: f64;
        /// `quantize.ue5.unscaled`
        const UNSCALED_FROM: f64;

        fn narrow(real: f64) -> Self;
        fn raw(xyz: [Self; 3]) -> PackedVector;
        /// The nearest integer, for a magnitude below `RAW_FROM`.
        fn ties_away(self) -> i64;
    }

    impl Float for f32 {
        const RAW_FROM: f64 = (1u64 << 30) as f64;
        const UNSCALED_FROM: f64 = (1u64 << 23) as f64;

        fn narrow(real: f64) -> Self {
            real as f32
        }

        fn raw(xyz: [Self; 3]) -> PackedVector {
            PackedVector::Float32(xyz)
        }

        #[inline(always)]
        fn ties_away(self) -> i64 {
            // This moves a tie outwards, and is too little to bring any other `f32` to one.
            const STRETCH: f64 = 1.0 + 1.0 / (1u64 << 40) as f64;
            super::ties_even(f64::from(self) * STRETCH)
        }
    }

    impl Float for f64 {
        const RAW_FROM: f64 = (1u64 << 62) as f64;
        const UNSCALED_FROM: f64 = (1u64 << 52) as f64;

        fn narrow(real: f64) -> Self {
            real
        }

        fn raw(xyz: [Self; 3]) -> PackedVector {
            PackedVector::Float64(xyz)
        }

        #[inline(always)]
        fn ties_away(self) -> i64 {
            super::ties_away(self)
        }
    }
}

const NOT_FINITE: Quantized<PackedVector> =
    Quantized { value: PackedVector::Scaled([0; 3]), loss: Some(ErrorKind::NonFinite) };

impl PackedVector {
    /// What an engine of this version sends for `SerializePackedVector<scale, max_bits>`.
    ///
    /// ```
    /// use posewire::{ErrorKind, NetVersion, PackedVector};
    ///
    /// let far = PackedVector::quantize([2e6, -2.5, 0.0], 1, 20, NetVersion::UE4_27);
    /// assert_eq!(far.value, PackedVector::Scaled([1_048_575, -2, 0]));
    /// assert_eq!(far.loss, Some(ErrorKind::OutOfRange));
    /// ```
    #[inline(always)]
    pub fn quantize<F: Float>(
        xyz: [F; 3],
        scale: u32,
        max_bits: u8,
        version: NetVersion,
    ) -> Quantized<Self> {
        match version.dialect() {
            Dialect::Ue4 => ue4(xyz, scale, max_bits),
            Dialect::Ue5 => ue5(xyz, scale),
        }
    }

    /// The components in centimetres, given the scale that the sender used.
    #[inline(always)]
    pub fn to_floats(self, scale: u32) -> [f64; 3] {
        match self {
            Self::Scaled(ints) => each(ints, |int| int as f64 / f64::from(scale)),
            Self::Unscaled(ints) => each(ints, |int| int as f64),
            Self::Float32(reals) => each(reals, f64::from),
            Self::Float64(reals) => each(reals, |real| real),
        }
    }
}

/// As `map`, which is not always inlined and then passes the components through memory.
#[inline(always)]
pub(crate) fn each<T, U>([x, y, z]: [T; 3], convert: impl Fn(T) -> U) -> [U; 3] {
    [convert(x), convert(y), convert(z)]
}

#[inline(always)]
fn ue4<F: Float>(xyz: [F; 3], scale: u32, max_bits: u8) -> Quantized<PackedVector> {
    const FAR: f32 = (1u64 << 40) as f32;
    let scaled = ue4_scaled(xyz, scale);
    if !scaled.iter().all(|real| real.is_finite()) {
        return NOT_FINITE;
    }
    saturate(each(scaled, |real| single_ties_up(real.clamp(-FAR, FAR))), max_bits)
}

/// The same integers if nothing is lost. Otherwise one of them is out of range.
#[inline(always)]
pub(crate) fn ue4_unchecked<F: Float>(xyz: [F; 3], scale: u32) -> PackedVector {
    PackedVector::Scaled(each(ue4_scaled(xyz, scale), single_ties_up))
}

#[inline(always)]
fn ue4_scaled<F: Float>(xyz: [F; 3], scale: u32) -> [f32; 3] {
    each(xyz, |real| real.into() as f32 * scale as f32)
}

/// `quantize.ue4.saturate`
#[inline(always)]
pub(crate) fn saturate(ints: [i64; 3], max_bits: u8) -> Quantized<PackedVector> {
    let reach = 1 << max_bits.min(30);
    let most = i64::min(reach - 1, (1 << 30) - 64);
    if ints.iter().all(|int| (-reach..=most).contains(int)) {
        return Quantized::exact(PackedVector::Scaled(ints));
    }
    let limited = each(ints, |int| int.max(-reach).min(most));
    Quantized { value: PackedVector::Scaled(limited), loss: Some(ErrorKind::OutOfRange) }
}

#[inline(always)]
fn ue5<F: Float>(xyz: [F; 3], scale: u32) -> Quantized<PackedVector> {
    let scaled = each(xyz, |real| real * F::narrow(scale.into()));
    let is_below = |real: F, limit: f64| real.into().abs() < limit;
    // Tested this way round, NaN leaves the common path too.
    if !scaled.iter().all(|&real| is_below(real, F::RAW_FROM)) {
        let is_finite = xyz.iter().all(|&real| real.into().is_finite());
        return if is_finite { Quantized::exact(F::raw(xyz)) } else { NOT_FINITE };
    }
    Quantized::exact(match xyz.iter().any(|&real| is_below(real, F::UNSCALED_FROM)) {
        true => PackedVector::Scaled(each(scaled, F::ties_away)),
        false => PackedVector::Unscaled(each(xyz, |real| real.into() as i64)),
    })
}

/// The step of an angle of `bits` bits, from 1 to 16. Any number of turns wraps without loss.
///
/// ```
/// assert_eq!(posewire::quantize_angle(-90.0, 8).value, 192);
/// assert_eq!(posewire::angle_to_degrees(192, 8), 270.0);
/// ```
#[inline(always)]
pub fn quantize_angle(degrees: f64, bits: u8) -> Quantized<u16> {
    // A remainder is slow, and most angles need none.
    let degrees = match degrees.abs() < 360.0 {
        true => degrees,
        false if degrees.is_finite() => degrees % 360.0,
        false => return Quantized { value: 0, loss: Some(ErrorKind::NonFinite) },
    };
    let steps = steps(bits);
    Quantized::exact((ties_up(degrees * f64::from(steps) / 360.0) & i64::from(steps - 1)) as u16)
}

/// The degrees, in [0, 360), of a step of an angle of `bits` bits, from 1 to 16.
#[inline]
pub const fn angle_to_degrees(step: u16, bits: u8) -> f64 {
    step as f64 * (360.0 / steps(bits) as f64)
}

/// The integer for a field `as fixed(scale)` that holds `range`. The way back is to divide.
///
/// ```
/// assert_eq!(posewire::quantize_fixed(-0.25, 10, -128..=127).value, -2);
/// ```
#[inline]
pub fn quantize_fixed(real: f64, scale: u32, range: RangeInclusive<i64>) -> Quantized<i64> {
    let (rounded, kind) = match real * f64::from(scale) {
        _ if !real.is_finite() => (0, ErrorKind::NonFinite),
        small if small.abs() < ROUNDABLE => (ties_up(small).into(), ErrorKind::OutOfRange),
        // The cast drops a half towards zero, which for a negative tie is already up.
        large => {
            let is_tie = large - large as i128 as f64 == 0.5;
            (large as i128 + i128::from(is_tie), ErrorKind::OutOfRange)
        }
    };
    let value = rounded.min((*range.end()).into()).max((*range.start()).into());
    Quantized { value: value as i64, loss: (value != rounded || !real.is_finite()).then_some(kind) }
}

#[inline]
const fn steps(bits: u8) -> u32 {
    1 << if bits < 16 { bits } else { 16 }
}

/// From here on, every `f64` is a multiple of a half.
const ROUNDABLE: f64 = (1u64 << 51) as f64;

/// At this size a float's step is 1, so a sum with it is rounded, ties to even, in its low bits.
const SHIFT: f64 = 3.0 * ROUNDABLE;

/// For a magnitude below [`ROUNDABLE`]. `core` has no `floor` or `round`, and a cast is slow.
#[inline(always)]
fn ties_even(real: f64) -> i64 {
    (real + SHIFT).to_bits().wrapping_sub(SHIFT.to_bits()) as i64
}

/// For a magnitude below [`ROUNDABLE`].
#[inline(always)]
fn ties_up(real: f64) -> i64 {
    let went_down_from_tie = real - (real + SHIFT - SHIFT) == 0.5;
    ties_even(real) + i64::from(went_down_from_tie)
}

/// The same for an `f32`, which needs no test for a tie.
#[inline(always)]
fn single_ties_up(real: f32) -> i64 {
    // No `f32` is nearer than 2^-25 to a tie without being one.
    const NUDGE: f64 = 1.0 / (1 << 27) as f64;
    ties_even(f64::from(real) + NUDGE)
}

/// For a magnitude below 2^62.
#[inline(always)]
fn ties_away(real: f64) -> i64 {
    let magnitude = match real.abs() {
        small if small < ROUNDABLE => ties_up(small),
        large => large as i64 + i64::from(large - large as i64 as f64 == 0.5),
    };
    crate::runtime::select(real.is_sign_negative(), -magnitude, magnitude)
}
