//! A long integer with the one operation that the DP repeats, in a form that vectorises.
//!
//! Its digits are in base 2^31 but may have 32 bits, so a carry moves one place and no further:
//! with a factor below 2^30, `digit · factor + digit` is below 2^62, and both its parts below 2^31.

use num_bigint::BigUint;

const DIGIT_BITS: usize = 31;
const DIGIT_MASK: u64 = (1 << DIGIT_BITS) - 1;
/// Digits are added so many at a time, which leaves a vector loop no remainder.
const GROWTH: usize = 16;

/// Digits, the lowest first.
#[derive(Clone, Default)]
pub(crate) struct Counter(Vec<u64>);

impl Counter {
    pub(crate) fn one() -> Self {
        let mut digits = vec![0; GROWTH];
        digits[0] = 1;
        Self(digits)
    }

    /// Becomes `self · factor + other`. The factor is below 2^30.
    #[inline(always)]
    pub(crate) fn multiply_add(&mut self, factor: u32, other: &Self) {
        if self.0.len() < other.0.len() {
            self.0.resize(other.0.len(), 0);
        }
        let (shared, above) = self.0.split_at_mut(other.0.len());
        let mut carry = 0;
        let mut step = |digit: &mut u64, addend: u64| {
            let total = u64::from(*digit as u32) * u64::from(factor) + addend;
            (*digit, carry) = ((total & DIGIT_MASK) + carry, total >> DIGIT_BITS);
        };
        let addends = &other.0[..shared.len()];
        for index in 0..shared.len() {
            step(&mut shared[index], addends[index]);
        }
        for digit in above {
            step(digit, 0);
        }
        if carry > 0 {
            self.0.push(carry);
            self.0.resize(self.0.len() + GROWTH - 1, 0);
        }
    }
}

impl From<Counter> for BigUint {
    fn from(counter: Counter) -> Self {
        let mut words = Vec::with_capacity(counter.0.len() + 1);
        let (mut waiting, mut bits) = (0, 0);
        for digit in counter.0 {
            waiting += digit << bits;
            bits += DIGIT_BITS;
            if bits >= 32 {
                words.push(waiting as u32);
                (waiting, bits) = (waiting >> 32, bits - 32);
            }
        }
        words.push(waiting as u32);
        words.push((waiting >> 32) as u32);
        Self::new(words)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_num_bigint_whichever_operand_is_longer() {
        let full = |digits: usize| Counter(vec![u32::MAX.into(); digits]);
        let value = |digits: usize| -> BigUint {
            (0..digits).map(|place| BigUint::from(u32::MAX) << (31 * place)).sum()
        };
        for (own, other) in [(0, 0), (0, 8), (8, 0), (8, 8), (32, 72), (72, 32)] {
            for factor in [0, 1, 749, (1 << 30) - 1] {
                let (mut counter, mut expected) = (full(own), value(own));
                for _ in 0..20 {
                    counter.multiply_add(factor, &full(other));
                    expected = expected * factor + value(other);
                    assert_eq!(BigUint::from(counter.clone()), expected);
                }
            }
        }
    }
}
