//! A number as commands give it.

use std::cmp::Ordering;

use serde::Serialize;

use super::decimal::{Decimal, MAX_DIGITS, Rounding};
use super::effort::Effort;
use super::rational;
use super::real::Real;
use crate::base::{Error, Result};

/// A fraction up to this many bits is given without being asked for.
const SHORT_ENOUGH: u64 = 256;

#[derive(Debug, Clone, Serialize)]
pub(crate) struct Printed {
    pub(crate) decimal: String,
    pub(crate) fraction: Option<String>,
}

impl Printed {
    pub(crate) fn check_digits(digits: u32) -> Result<()> {
        if !(1..=MAX_DIGITS).contains(&digits) {
            return Err(Error::limit(format!("{digits} digits is outside 1 to {MAX_DIGITS}")));
        }
        Ok(())
    }

    pub(crate) fn of(value: &Real, digits: u32, any_fraction: bool) -> Result<Self> {
        let decimal = value.round(Rounding::Digits(digits))?.to_string();
        Ok(Self::with_decimal(decimal, value, any_fraction))
    }

    /// Rounded down, so that "at least" stays true of the digits.
    pub(crate) fn lower_bound(value: &Real, digits: u32, any_fraction: bool) -> Result<Self> {
        Self::bound(value, Ordering::is_ge, -1, digits, any_fraction)
    }

    /// Rounded up, so that "at most" stays true of the digits.
    pub(crate) fn upper_bound(value: &Real, digits: u32, any_fraction: bool) -> Result<Self> {
        Self::bound(value, Ordering::is_le, 1, digits, any_fraction)
    }

    /// For a probability. Where the nearest decimal is not surely on the safe side, the next one is.
    fn bound(
        value: &Real,
        safe: fn(Ordering) -> bool,
        outward: i8,
        digits: u32,
        any_fraction: bool,
    ) -> Result<Self> {
        let (top, effort) = (Real::integer(1), Effort::for_digits(digits + 8));
        let mut decimal = value.round(Rounding::Digits(digits))?;
        let nearest = Real::Exact(decimal.value());
        let is_one = top.is(Ordering::is_eq, &nearest, effort)?;
        if !(value.is(safe, &nearest, effort).unwrap_or(false) || is_one && outward > 0) {
            // Below a power of ten the digits have one more place.
            if outward < 0 && decimal.digits.to_string().trim_end_matches('0') == "1" {
                decimal = Decimal { digits: decimal.digits * 10, exponent: decimal.exponent - 1 };
            }
            decimal.digits += outward;
            decimal = Decimal::round(
                decimal.value().numer(),
                decimal.value().denom(),
                Rounding::Digits(digits),
            )
            .0;
        }
        Ok(Self::with_decimal(decimal.to_string(), value, any_fraction))
    }

    fn with_decimal(decimal: String, value: &Real, any_fraction: bool) -> Self {
        let fraction = value
            .fraction()
            .filter(|fraction| any_fraction || rational::bits(fraction) <= SHORT_ENOUGH);
        Self { decimal, fraction: fraction.map(rational::to_string) }
    }
}
