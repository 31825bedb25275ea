//! Double hashing: (a + i·b) mod m, with a and b uniform.

use super::contract::{Model, Placement, Role, Trend};
use super::progression::{self, Steps};
use crate::base::{Meter, Result};
use crate::bloom::dice::Dice;
use crate::bloom::layout::{BitArray, Layout};
use crate::bloom::power_sum::PowerSum;
use crate::bloom::walks::Walks;

pub(super) struct Double;

/// `(a + b) mod m` for a < m and b ≤ m, without overflow.
#[inline(always)]
pub(super) fn add_mod(a: u64, b: u64, m: u64) -> u64 {
    let (reduced, short) = a.overflowing_sub(m - b);
    std::hint::select_unpredictable(short, a.wrapping_add(b), reduced)
}

#[inline(always)]
pub(super) fn walk(mut at: u64, step: u64, m: u64, positions: &mut [u64]) {
    for position in positions {
        *position = at;
        at = add_mod(at, step, m);
    }
}

impl Placement for Double {
    fn place(&self, layout: &Layout, _: Role, dice: &mut impl Dice, positions: &mut [u64]) {
        walk(dice.roll(layout.m), dice.roll(layout.m), layout.m, positions);
    }
}

impl Model for Double {
    fn name(&self) -> &'static str {
        "double"
    }

    fn terms(&self, layout: &Layout, meter: &Meter) -> Result<PowerSum> {
        progression::terms(layout, Steps::All, meter)
    }

    fn terms_price(&self, layout: &Layout) -> f64 {
        progression::price(layout)
    }

    fn trend(&self) -> Trend {
        Trend::Erratic
    }

    fn rate_given(&self, layout: &Layout, bits: &BitArray) -> Option<f64> {
        Some(share_of_full_walks(layout, bits, |b| b))
    }

    fn rate_given_price(&self, layout: &Layout) -> f64 {
        let m = layout.m as f64;
        m * (64.0 + (m / 64.0 + 1.0) * layout.k.min(10) as f64)
    }
}

/// The share of all walks that meet only set bits.
pub(super) fn share_of_full_walks(
    layout: &Layout,
    bits: &BitArray,
    step_of: fn(u64) -> u64,
) -> f64 {
    let Layout { m, k, .. } = *layout;
    let mut walks = Walks::new(bits, m, k);
    let full: u64 = (0..m).map(|b| walks.full(step_of(b))).sum();
    full as f64 / (m as f64 * m as f64)
}
