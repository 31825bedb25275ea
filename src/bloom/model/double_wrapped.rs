//! Double hashing in a machine word: ((a + i·b) mod 2^63) mod m. It is only simulated.
//!
//! Each overflow shifts the rest of the walk by 2^63 mod m, which breaks up the walks that make
//! `double` bad. Any word that is much wider than m gives the same rate, since one such shift is
//! another times a unit modulo m. Where m is a power of two the shift is 0, and this is `double`.

use super::contract::{Model, Placement, Role, only_simulated};
use super::double::add_mod;
use crate::base::{Meter, Result};
use crate::bloom::dice::Dice;
use crate::bloom::layout::Layout;
use crate::bloom::power_sum::PowerSum;

const WORD: u64 = 1 << 63;

pub(super) struct DoubleWrapped;

impl Placement for DoubleWrapped {
    fn place(&self, layout: &Layout, _: Role, dice: &mut impl Dice, positions: &mut [u64]) {
        let (mut sum, step, m) = (dice.roll(WORD), dice.roll(WORD), layout.m);
        // Following the sum modulo m as well saves a division for each position.
        let plain_step = step % m;
        let steps = [plain_step, add_mod(plain_step, m - WORD % m, m)];
        let mut at = sum % m;
        for position in positions {
            *position = at;
            sum += step;
            at = add_mod(at, steps[usize::from(sum >= WORD)], m);
            sum %= WORD;
        }
    }
}

impl Model for DoubleWrapped {
    fn name(&self) -> &'static str {
        "double-wrapped"
    }

    fn has_terms(&self) -> bool {
        false
    }

    fn terms(&self, _: &Layout, _: &Meter) -> Result<PowerSum> {
        Err(only_simulated(self.name()))
    }

    fn placement_price(&self, k: u64) -> f64 {
        1.5 * k as f64 + 20.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Loaded(std::array::IntoIter<u64, 2>);

    impl Dice for Loaded {
        fn roll(&mut self, _: u64) -> u64 {
            self.0.next().unwrap()
        }
    }

    #[test]
    fn follows_its_formula() {
        let words = [0, 1, 959, WORD / 3, WORD / 2, 0x5bd1_e995_9e37_79b9, WORD - 1];
        for m in [1, 64, 960, 19_171, WORD + 5, u64::MAX] {
            for (a, b) in words.into_iter().flat_map(|a| words.map(|b| (a, b))) {
                let (layout, mut positions) = (Layout { m, k: 13, block: m }, [0; 13]);
                let mut dice = Loaded([a, b].into_iter());
                DoubleWrapped.place(&layout, Role::Insert, &mut dice, &mut positions);
                let formula = |i: usize| a.wrapping_add(b.wrapping_mul(i as u64)) % WORD % m;
                assert_eq!(positions, std::array::from_fn(formula), "m = {m}, a = {a}, b = {b}");
            }
        }
    }
}
