//! Keys whose hashes repeat: the mean of a^D, where n draws from N values give D different ones.
//!
//! Mark each value with chance a. Then a^D is the chance that every draw is marked, which is also
//! (a + Z)^n, where a + Z is the share of the values that are marked. So the mean is a series in
//! the central moments of a binomial count, and it falls fast while n·Z is small.

use num_bigint::{BigInt, BigUint};

use crate::base::{Meter, Result};
use crate::number::{Enclosure, big};

/// To about `bits` binary places, for a = `top` / `bottom`, from 0 to 1.
pub(super) fn mean_power(
    (top, bottom): (&BigUint, &BigUint),
    draws: u64,
    values: &BigUint,
    bits: u64,
    meter: &Meter,
) -> Result<Enclosure> {
    // The series is long just where the mean is negligible. With U values unmarked it is at most
    // E[exp(−nU/N)], which is at most exp(−(1 − a)·nN/(n + N)).
    if (bottom - top) * draws * values >= bottom * bits * (values + draws) {
        return Ok(Enclosure::fixed(0, 1, bits));
    }
    let (negligible, bits) = (Enclosure::fixed(1, 1, bits), bits + 96);
    let share = |top: BigUint| Enclosure::integer(top).over(bottom, bits);
    let (marked, unmarked) = (share(top.clone()), share(bottom - top));
    let mut moments = Moments::new(&marked, &unmarked, values, bits);
    // Term r is C(n, r)·E[Z^r], still to be multiplied by a^(n − r).
    let (mut series, mut degree) = (Enclosure::integer(1), 0);
    let (mut falling, mut remainder) = (BigInt::from(1), Enclosure::integer(0));
    for order in 1..=draws {
        let price = (order + 30) as f64 * (1000.0 + 8.0 * big::product_price(bits as f64));
        meter.charge("the keys that share a hash", price)?;
        falling *= draws - (order - 1);
        let term = moments.next().multiply(&Enclosure::integer(falling.clone()), bits);
        // By Taylor's theorem, the rest from an even order on lies between 0 and this term.
        if order.is_multiple_of(2) && term.orderings(&negligible).1.is_lt() {
            remainder = remainder.up_to(term);
            break;
        }
        (series, degree) = (series.multiply(&marked, bits).add(&term, bits), order);
    }
    let power = marked.power(&(draws - degree).into(), bits)?;
    Ok(series.multiply(&power, bits).add(&remainder, bits).as_probability())
}

/// E[Z^r] / r! for r = 1, 2, …: the series of one value's part in Z, raised to the power N.
struct Moments<'a> {
    values: &'a BigUint,
    bits: u64,
    /// For a marked value and an unmarked one: N times its part in Z.
    deviations: [Enclosure; 2],
    /// What each of the two added to the last coefficient of `of_one`.
    parts: [Enclosure; 2],
    of_one: Vec<Enclosure>,
    of_all: Vec<Enclosure>,
}

impl<'a> Moments<'a> {
    fn new(marked: &Enclosure, unmarked: &Enclosure, values: &'a BigUint, bits: u64) -> Self {
        Self {
            values,
            bits,
            deviations: [unmarked.clone(), marked.negated()],
            parts: [marked.clone(), unmarked.clone()],
            of_one: vec![Enclosure::integer(1)],
            of_all: vec![Enclosure::integer(1)],
        }
    }

    /// For g = f^N, equating coefficients in f·g′ = N·f′·g gives each from those before it.
    fn next(&mut self) -> &Enclosure {
        let (order, values, bits) = (self.of_all.len(), self.values, self.bits);
        for (part, deviation) in self.parts.iter_mut().zip(&self.deviations) {
            *part = part.multiply(deviation, bits).over(&(values * order), bits);
        }
        self.of_one.push(self.parts[0].add(&self.parts[1], bits));
        let mut sum = Enclosure::integer(0);
        // The first coefficient of f is its mean, which is zero.
        for index in 2..=order {
            let factor = Enclosure::integer(BigInt::from(values * index) - (order - index));
            let product = self.of_one[index].multiply(&self.of_all[order - index], bits);
            sum = sum.add(&product.multiply(&factor, bits), bits);
        }
        self.of_all.push(sum.over(&order.into(), bits));
        &self.of_all[order]
    }
}
