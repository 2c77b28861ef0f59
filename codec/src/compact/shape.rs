//! How many low bits an entry has, and what they say.

use crate::generated::CompactLow;

pub(super) const FULL: u8 = 14;
pub(super) const EMPTY: u8 = 15;

/// The shapes of low entry, fewest bits first (`compact.fit`).
const BEST_FIRST: [u8; 14] = [12, 0, 1, 2, 3, 4, 8, 5, 9, 6, 10, 7, 11, 13];

/// One shape of low entry, as 2^(its bits) in each direction.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    across: i32,
    up: i32,
}

impl Shape {
    /// `compact.low`
    #[inline(always)]
    #[allow(clippy::indexing_slicing)] // The remainder is in range.
    pub(super) fn numbered(number: u8) -> Self {
        const fn bits(across: u32, up: u32) -> Shape {
            Shape { across: 1 << across, up: 1 << up }
        }
        #[rustfmt::skip]
        const SHAPES: &[Shape; 16] = &[
            bits(8, 0), bits(9, 0), bits(10, 0), bits(11, 0),
            bits(8, 6), bits(9, 7), bits(10, 8), bits(11, 9),
            bits(8, 8), bits(9, 9), bits(10, 10), bits(11, 11),
            bits(0, 0), bits(13, 13), bits(0, 0), bits(0, 0),
        ];
        SHAPES[usize::from(number % 16)]
    }

    /// The number of the best shape that gives `location` from each of the `recent` ones.
    pub(super) fn best(location: [i32; 3], recent: &[[i32; 3]]) -> Option<u8> {
        BEST_FIRST.into_iter().find(|&number| {
            let shape = Self::numbered(number);
            let low = shape.low(location, 0);
            recent.iter().all(|&known| shape.nearest(known, low) == location)
        })
    }

    pub(super) fn low(self, [x, y, z]: [i32; 3], yaw: u8) -> CompactLow {
        let low = |component: i32, modulus: i32| (component & (modulus - 1)) as u16;
        CompactLow { x: low(x, self.across), y: low(y, self.across), z: low(z, self.up), yaw }
    }

    /// `compact.nearest`
    #[inline(always)]
    pub(super) fn nearest(self, [x, y, z]: [i32; 3], low: CompactLow) -> [i32; 3] {
        let nearest = |known: i32, low: u16, modulus: i32| {
            let least = known.wrapping_sub(modulus >> 1);
            least.wrapping_add(i32::from(low).wrapping_sub(least) & (modulus - 1))
        };
        [nearest(x, low.x, self.across), nearest(y, low.y, self.across), nearest(z, low.z, self.up)]
    }
}
