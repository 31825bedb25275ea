//! Four words that are worked on together, written so that the compiler keeps them in one vector.
//!
//! A loop over them uses indexes. `zip` and an array's `map` may be compiled in another unit, and are
//! then called from the loop, at a third of the speed.

use std::ops::{Add, BitAnd, BitOr, BitXor, Shl, Shr, Sub};

pub(crate) const LANES: usize = 4;

/// Sums and differences wrap.
#[derive(Clone, Copy, PartialEq)]
#[repr(align(32))]
pub(crate) struct Lanes(pub(crate) [u64; LANES]);

impl Lanes {
    pub(crate) const ZERO: Self = Self::all(0);

    #[inline(always)]
    pub(crate) const fn all(word: u64) -> Self {
        Self([word; LANES])
    }

    #[inline(always)]
    fn with(self, other: Self, operation: impl Fn(u64, u64) -> u64) -> Self {
        let lane = |index: usize| operation(self.0[index], other.0[index]);
        Self([lane(0), lane(1), lane(2), lane(3)])
    }

    /// How many bits each has set.
    #[inline(always)]
    pub(crate) fn ones(self) -> Self {
        self.with(self, |lane, _| lane.count_ones().into())
    }

    /// The product of the low 32 bits of each, which is all that a vector can multiply.
    #[inline(always)]
    pub(crate) fn low_product(self, other: Self) -> Self {
        self.with(other, |a, b| u64::from(a as u32) * u64::from(b as u32))
    }
}

macro_rules! lane_by_lane {
    ($($operator:ident, $method:ident, $operation:expr;)*) => {$(
        impl $operator for Lanes {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.with(other, $operation)
            }
        }
    )*};
}

lane_by_lane! {
    Add, add, u64::wrapping_add;
    Sub, sub, u64::wrapping_sub;
    BitAnd, bitand, u64::bitand;
    BitOr, bitor, u64::bitor;
    BitXor, bitxor, u64::bitxor;
}

impl Shl<usize> for Lanes {
    type Output = Self;

    #[inline(always)]
    fn shl(self, bits: usize) -> Self {
        self.with(self, |lane, _| lane << bits)
    }
}

impl Shr<usize> for Lanes {
    type Output = Self;

    #[inline(always)]
    fn shr(self, bits: usize) -> Self {
        self.with(self, |lane, _| lane >> bits)
    }
}

/// Stops the compiler from vectorising across the turns of a loop, in the place of the lanes.
#[inline(always)]
pub(crate) fn keep_lanes() {
    std::hint::black_box(());
}
