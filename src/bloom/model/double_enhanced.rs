//! Enhanced double hashing: (a + i·b + (i³ − i)/6) mod m. It is only simulated.

use super::contract::{Model, Placement, Role, only_simulated};
use super::double::{Double, add_mod};
use crate::base::{Meter, Result};
use crate::bloom::dice::Dice;
use crate::bloom::layout::Layout;
use crate::bloom::power_sum::PowerSum;

pub(super) struct DoubleEnhanced;

impl Placement for DoubleEnhanced {
    fn place(&self, layout: &Layout, role: Role, dice: &mut impl Dice, positions: &mut [u64]) {
        Double.place(layout, role, dice, positions);
        for (position, i) in positions.iter_mut().zip(0u64..) {
            let cubic = (i * i * i - i) / 6;
            let offset = if cubic < layout.m { cubic } else { cubic % layout.m };
            *position = add_mod(*position, offset, layout.m);
        }
    }
}

impl Model for DoubleEnhanced {
    fn name(&self) -> &'static str {
        "double-enhanced"
    }

    fn has_terms(&self) -> bool {
        false
    }

    fn terms(&self, _: &Layout, _: &Meter) -> Result<PowerSum> {
        Err(only_simulated(self.name()))
    }
}
