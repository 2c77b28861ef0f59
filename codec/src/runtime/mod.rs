//! What generated code calls. It knows no layout, and is not for use by hand.
//!
//! Modules that users generated with a release call it too. So each item that was `pub` here in
//! a release is frozen, with its `pub` methods: its name, signature and meaning stay. Fields and
//! `pub(crate)` items are free to change. Make an item `pub` only if generated code must name it.
//!
//! `cargo semver-checks` skips hidden modules. What holds this one to its promise is a released
//! module, in `conformance/cli/tests/release`.

mod attempt;
pub(crate) mod list;
mod records;
mod region;
mod sink;
mod source;
mod unpack;
mod window;

pub use attempt::Scanner;
pub use list::List;
pub(crate) use records::Records;
pub use sink::Sink;
pub use source::Source;
pub use window::{Cursor, Pack, Packer, Start, Unpack, high_part, low_part};

use crate::{Error, ErrorKind};

/// The result of reading or writing.
pub type Result<T> = core::result::Result<T, Error>;

/// Whether the caller could take an item of a list, and if not, why and under which clause.
pub type Accepted = core::result::Result<(), (ErrorKind, &'static str)>;

/// The values of the names that a list's item mentions.
pub type Captured = [i64; 4];

/// Picks one of two values without a branch: on the wire, flags are as good as random.
#[inline(always)]
pub fn select<T>(condition: bool, then: T, otherwise: T) -> T {
    core::hint::select_unpredictable(condition, then, otherwise)
}

/// Leaves a fast path unless `condition` holds.
#[inline(always)]
pub fn common(condition: bool) -> Option<()> {
    condition.then_some(())
}

/// Runs what is rarely needed out of line, so that a fast path around it stays short.
#[cold]
#[inline(never)]
pub fn aside<T>(rare: impl FnOnce() -> T) -> T {
    rare()
}

/// The schema's `len`.
#[inline]
pub fn count(len: usize) -> i64 {
    u32::try_from(len).unwrap_or(u32::MAX).into()
}

/// The low `width` bits, for a width of 0 to 64.
#[inline(always)]
pub(crate) fn mask(width: i64) -> u64 {
    select(width < 64, 1u64.wrapping_shl(width as u32), 0).wrapping_sub(1)
}

/// An integer of any size that a field can have.
pub trait Int: Copy + Into<i128> {
    /// The absolute value.
    fn magnitude(self) -> u64;
    /// The value, or if it is negative, its complement: the bits that are not copies of the sign.
    fn significant(self) -> u64;
    /// A set bit wherever a bit differs from the one below. The highest is the sign's.
    fn changes(self) -> u64;
}

macro_rules! int {
    ($($signed:ty, $unsigned:ty;)*) => {$(
        impl Int for $signed {
            #[inline(always)]
            fn magnitude(self) -> u64 { self.unsigned_abs().into() }
            #[inline(always)]
            fn significant(self) -> u64 { (self ^ self >> (Self::BITS - 1)) as u64 }
            #[inline(always)]
            fn changes(self) -> u64 { (self ^ self << 1) as $unsigned as u64 }
        }
        impl Int for $unsigned {
            #[inline(always)]
            fn magnitude(self) -> u64 { self.into() }
            #[inline(always)]
            fn significant(self) -> u64 { self.into() }
            #[inline(always)]
            fn changes(self) -> u64 { u64::from(self).saturating_mul(2) }
        }
    )*};
}

int! { i8, u8; i16, u16; i32, u32; i64, u64; }

/// The schema's `bit_length`.
#[inline(always)]
pub fn bit_length<T: Int, const N: usize>(ints: [T; N]) -> i64 {
    64 - i64::from(ints.iter().fold(0, |all, int| all | int.magnitude()).leading_zeros())
}

/// The schema's `signed_width`.
#[inline(always)]
pub fn signed_width<T: Int, const N: usize>(ints: [T; N]) -> i64 {
    let significant = ints.iter().fold(0, |all, int| all | int.significant());
    if N == 0 { 0 } else { 65 - i64::from(significant.leading_zeros()) }
}

/// Whether the schema's `max(bit_length(ints), 1)` is `width`, which is 1 to 64.
#[inline(always)]
pub fn has_bit_length<T: Int, const N: usize>(ints: [T; N], width: i64) -> bool {
    ints.iter().fold(1, |all, int| all | int.magnitude()).wrapping_shr(width.wrapping_sub(1) as u32)
        == 1
}

/// Whether the schema's `signed_width(ints)` is `width`, which is 1 to 63.
#[inline(always)]
pub fn has_signed_width<T: Int, const N: usize>(ints: [T; N], width: i64) -> bool {
    ints.iter().fold(1, |all, int| all | int.changes()).wrapping_shr(width.wrapping_sub(1) as u32)
        == 1
}

/// The bits of an unsigned field whose value is known to fit.
#[inline(always)]
pub fn known_unsigned_bits(value: impl Into<i128>, _width: i64) -> u64 {
    value.into() as u64
}

/// The bits of a biased field of 1 to 64 bits whose value is known to fit.
#[inline(always)]
pub fn known_biased_bits(value: impl Into<i128>, width: i64) -> u64 {
    (value.into() as u64).wrapping_add(1u64.wrapping_shl(width.wrapping_sub(1) as u32))
}

/// The bits of a signed field of 1 to 64 bits whose value is known to fit.
#[inline(always)]
pub fn known_signed_bits(value: impl Into<i128>, width: i64) -> u64 {
    value.into() as u64 & u64::MAX.wrapping_shr(width.wrapping_neg() as u32)
}

/// The bits of an unsigned field, if the value fits.
#[inline(always)]
pub fn unsigned_bits(value: impl Into<i128>, width: i64) -> Option<u64> {
    u64::try_from(value.into()).ok().filter(|&bits| bits <= mask(width))
}

/// The bits of a biased field of 1 to 64 bits, if the value fits.
#[inline(always)]
pub fn biased_bits(value: impl Into<i128>, width: i64) -> Option<u64> {
    let half = 1u64.wrapping_shl(width.wrapping_sub(1) as u32);
    let bits = (i64::try_from(value.into()).ok()? as u64).wrapping_add(half);
    (bits <= half.wrapping_add(half).wrapping_sub(1)).then_some(bits)
}

/// The bits of a signed field of 1 to 64 bits, if the value fits.
#[inline(always)]
pub fn signed_bits(value: impl Into<i128>, width: i64) -> Option<u64> {
    Some(biased_bits(value, width)? ^ 1u64.wrapping_shl(width.wrapping_sub(1) as u32))
}
