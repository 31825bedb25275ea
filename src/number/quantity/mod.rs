//! Counts, sizes and rates as people type them, read exactly.

mod numeral;
pub(crate) mod series;

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{One, Signed, ToPrimitive, Zero};

pub(crate) use self::numeral::{DecimalMark, plain_digits};
use super::{Decimal, rational};
use crate::base::text::{abridged, on_one_line};
use crate::base::{Error, Result};

const MAX_LENGTH: usize = 2000;
const MAX_FACTORS: usize = 8;

/// The size of a filter.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Size {
    Bits(u64),
    PerKey(BigRational),
}

/// A probability, with the precision at which it was printed.
#[derive(Debug, Clone)]
pub(crate) struct Rate {
    pub(crate) value: BigRational,
    pub(crate) form: RateForm,
}

#[derive(Debug, Clone)]
pub(crate) enum RateForm {
    /// `0.0126` or `1.26%`.
    Decimal(Decimal),
    /// `1.26e-2`.
    Scientific(Decimal),
    /// `1 in 122`: the 122.
    OneIn(Decimal),
    /// `2^-32`: the base.
    Power(u64),
    /// `5/8`, which claims to be exact.
    Fraction,
}

/// Typographic signs, and the full-width forms of East Asian keyboards.
fn as_ascii(c: char) -> char {
    match c {
        '−' => '-',
        '’' => '\'',
        '！'..='～' => char::from((u32::from(c) - u32::from('！')) as u8 + b'!'),
        _ => c,
    }
}

/// `10⁻²` as `10^-2`.
fn with_carets(text: &str) -> String {
    let lowered = |c| "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺".chars().zip("0123456789-+".chars()).find(|pair| pair.0 == c);
    let (mut plain, mut raised) = (String::new(), false);
    for c in text.chars() {
        let low = lowered(c).map(|pair| pair.1);
        if low.is_some() && !raised {
            plain.push('^');
        }
        raised = low.is_some();
        plain.push(low.unwrap_or_else(|| as_ascii(c)));
    }
    plain
}

/// Cleans the text, runs a reader on it, and names the text in any error.
fn reading<T>(text: &str, what: &str, reader: impl FnOnce(&str) -> Result<T>) -> Result<T> {
    let spaced = on_one_line(text);
    let clean = with_carets(&spaced);
    let outcome = match clean.strip_prefix('+').unwrap_or(&clean) {
        "" => Err(Error::input("it is empty")),
        long if long.len() > MAX_LENGTH => {
            Err(Error::limit(format!("it is longer than {MAX_LENGTH} characters")))
        }
        negative if negative.starts_with('-') => Err(Error::input("it is negative")),
        clean => reader(clean),
    };
    outcome.map_err(|error| {
        error.reworded(|cause| format!("cannot read `{}` as {what}: {cause}", abridged(text, 40)))
    })
}

fn unknown_unit(unit: &str, examples: &str) -> Error {
    Error::input(format!("`{}` is not a unit that fits here", abridged(unit, 20)))
        .with_hint(format!("write it like {examples}"))
}

fn without_suffix<'a>(text: &'a str, suffixes: &[&str]) -> Option<&'a str> {
    suffixes.iter().find_map(|suffix| {
        let (head, tail) = text.split_at_checked(text.len().checked_sub(suffix.len())?)?;
        tail.eq_ignore_ascii_case(suffix).then(|| head.trim_end())
    })
}

/// A number as source code has it, too: `18*65536` or `1<<20`.
fn scaled(text: &str, mark: DecimalMark, whole: bool) -> Result<Decimal> {
    if let Some((value, shift)) = text.split_once("<<") {
        let shift = shift.trim().parse::<u8>();
        let shift = shift.map_err(|_| Error::input("a shift takes a whole number up to 255"))?;
        let value = scaled(value.trim(), mark, true)?;
        return Ok(Decimal { digits: value.digits << shift, ..value });
    }
    factor(text, mark, whole).or_else(|error| {
        let powers = text.replace("**", "^");
        let factors: Vec<&str> = powers.split(['*', '×', 'x']).map(str::trim).collect();
        // A leading `0x` starts a hexadecimal number, which must not be read as zero times it.
        if !(2..=MAX_FACTORS).contains(&factors.len()) || text.starts_with("0x") {
            return Err(error);
        }
        factors.iter().try_fold(Decimal { digits: 1.into(), exponent: 0 }, |product, text| {
            let Decimal { digits, exponent } = factor(text, mark, whole)?;
            Ok(Decimal { digits: product.digits * digits, exponent: product.exponent + exponent })
        })
    })
}

/// A numeral with an optional word of scale: `4.75M`.
fn factor(text: &str, mark: DecimalMark, whole: bool) -> Result<Decimal> {
    let whole = whole && text.ends_with(|c: char| c.is_ascii_digit());
    let numeral = numeral::read(text, mark, whole)?;
    let scale = numeral::scale(numeral.rest)
        .ok_or_else(|| unknown_unit(numeral.rest, "1000000, 1e6, 150M or 400 million"))?;
    Ok(Decimal { exponent: numeral.decimal.exponent + scale, ..numeral.decimal })
}

fn whole(value: &BigRational) -> Result<u64> {
    if !value.is_integer() {
        return Err(Error::input("it is not a whole number"));
    }
    value.numer().to_u64().ok_or_else(|| Error::limit("it is not below 2^64"))
}

/// A number of keys, queries or the like: `12,148,218`, `1e6`, `400 million`.
pub(crate) fn count(text: &str, mark: DecimalMark) -> Result<u64> {
    reading(text, "a count", |text| {
        let text =
            without_suffix(text, &["keys", "key", "items", "elements", "entries"]).unwrap_or(text);
        whole(&scaled(text, mark, true)?.value())
    })
}

/// The number before a unit such as `bits/key`, `bits per element` or `bpk`.
fn without_per_key(text: &str) -> Option<&str> {
    let spelled_out = || {
        let text = without_suffix(text, &["key", "item", "element", "elem", "entry", "value"])?;
        without_suffix(without_suffix(text, &["/", "per", "an", "a"])?, &["bits", "bit"])
    };
    without_suffix(text, &["bpk", "bpe"]).or_else(spelled_out)
}

/// Bits for each key: `9.585` or `10 bits/key`.
pub(crate) fn per_key(text: &str, mark: DecimalMark) -> Result<BigRational> {
    reading(text, "bits a key", |text| {
        let text = without_per_key(text).or(without_suffix(text, &["bits"])).unwrap_or(text);
        let value = scaled(text, mark, false)?.value();
        if value.is_zero() || rational::bits(&value) > 256 {
            return Err(Error::input("it must be above zero, with at most 75 digits"));
        }
        Ok(value)
    })
}

/// `19171`, `2^32`, `120M bits`, `128 bytes`, `512MB`, `32MiB` or `10 bits/key`.
pub(crate) fn size(text: &str, mark: DecimalMark) -> Result<Size> {
    if without_per_key(text.trim()).is_some() {
        return per_key(text, mark).map(Size::PerKey);
    }
    bits(text, mark).map(Size::Bits)
}

/// A size that does not depend on the number of keys.
pub(crate) fn bits(text: &str, mark: DecimalMark) -> Result<u64> {
    reading(text, "a size", |text| whole(&in_bits(text, mark)?.0))
}

/// The bits of a size such as `1.2 KiB`, which was rounded to be written and is not whole.
pub(crate) fn inexact_bits(text: &str, mark: DecimalMark) -> Option<BigRational> {
    let (bits, in_multiples) = reading(text, "a size", |text| in_bits(text, mark)).ok()?;
    (in_multiples && !bits.is_integer()).then_some(bits)
}

/// Also tells whether the unit was a multiple, such as `kB` or `MiB`.
fn in_bits(text: &str, mark: DecimalMark) -> Result<(BigRational, bool)> {
    let (number, unit) = if let Some(number) = without_suffix(text, &["bits", "bit"]) {
        (number, 1u64)
    } else if let Some(number) = without_suffix(text, &["bytes", "byte"]) {
        (number, 8)
    } else if let Some(number) = without_suffix(text, &["b"]) {
        if !number.ends_with(char::is_alphabetic) {
            return Err(Error::input("B may mean bytes, bits or billion")
                .with_hint("write `bytes`, `bits` or `billion`"));
        }
        if text.ends_with('b') && !text.ends_with("ib") {
            return Err(Error::input("a small b may mean bits or bytes")
                .with_hint("write `MB` for megabytes, or `Mbit` for megabits"));
        }
        (number, 8)
    } else {
        (text, 1)
    };
    let hyphenated = number.strip_suffix('-').filter(|_| number.len() < text.len());
    let number = hyphenated.unwrap_or(number);
    let in_multiples = number.ends_with(char::is_alphabetic);
    let binary = ["ki", "mi", "gi", "ti"]
        .into_iter()
        .zip(1..)
        .find_map(|(prefix, rank)| Some((without_suffix(number, &[prefix])?, 1u64 << (10 * rank))));
    let (number, multiple) = binary.unwrap_or((number, 1));
    let value = scaled(number, mark, multiple == 1)?.value();
    Ok((rational::multiply(&value, &rational::integer(unit * multiple)), in_multiples))
}

/// A probability from 0 to 1: `0.01`, `1.0E-6`, `1%`, `1 in 122`, `1/100K` or `2^-32`.
pub(crate) fn rate(text: &str, mark: DecimalMark) -> Result<Rate> {
    reading(text, "a rate", |text| {
        let lower = text.to_lowercase();
        let odds = ["/", "-in-", " in ", " out of "].iter().find_map(|word| lower.split_once(word));
        let rate = match odds {
            Some((top, bottom)) => odds_rate(top.trim(), bottom.trim(), mark)?,
            None => decimal_rate(&lower, mark)?,
        };
        if rate.value.numer() > rate.value.denom() {
            let error = Error::input("a probability cannot be above 1");
            let bare = text.ends_with(|c: char| c.is_ascii_digit()) && odds.is_none();
            return Err(if bare {
                error
                    .with_hint(format!("for a percentage write `{text}%`; for odds, `1 in {text}`"))
            } else {
                error
            });
        }
        Ok(rate)
    })
}

/// A rate to aim for, which is strictly between 0 and 1.
pub(crate) fn target(text: &str, mark: DecimalMark) -> Result<BigRational> {
    let value = rate(text, mark)?.value;
    if value.is_zero() {
        return Err(Error::input(
            "a target rate of 0 cannot be met: a filter that holds a key always has false positives",
        ));
    }
    if value.is_one() {
        return Err(Error::input("a target rate of 1 allows every query to be a false positive")
            .with_hint("for one percent, write `1%`"));
    }
    Ok(value)
}

/// `a million` as `1 million`, and `a hundred thousand` as `100 thousand`.
fn in_figures(text: &str) -> String {
    let text = text.replace("a-", "a ");
    let is_word = |word: &str| word.len() > 2 && numeral::scale(word).is_some();
    match text.split(' ').collect::<Vec<_>>()[..] {
        ["a" | "one", "hundred", ref rest @ ..] | ["hundred", ref rest @ ..] => {
            format!("100{}", rest.join(" "))
        }
        ["a" | "one", ref rest @ ..] if rest.iter().all(|word| is_word(word)) => {
            format!("1{}", rest.join(" "))
        }
        ["ten", ref rest @ ..] => format!("10{}", rest.join(" ")),
        [word] if is_word(word) => format!("1 {word}"),
        _ => text,
    }
}

fn odds_rate(top: &str, bottom: &str, mark: DecimalMark) -> Result<Rate> {
    let (top, bottom) = (&in_figures(top), &in_figures(bottom));
    let (top, below) = (scaled(top, mark, true)?.value(), scaled(bottom, mark, true)?);
    if !below.digits.is_positive() {
        return Err(Error::input("it divides by zero"));
    }
    let value = rational::multiply(&top, &below.value().recip());
    let form = match numeral::read(bottom, mark, true)?.power_of {
        _ if !top.is_one() => RateForm::Fraction,
        Some(base) => RateForm::Power(base),
        None => RateForm::OneIn(below),
    };
    Ok(Rate { value, form })
}

fn decimal_rate(text: &str, mark: DecimalMark) -> Result<Rate> {
    // Only parts per million run into the thousands. Elsewhere a lone mark starts decimals.
    let mark = match text {
        _ if text.ends_with("ppm") => mark,
        _ if text.contains(',') => DecimalMark::Comma,
        _ => DecimalMark::Point,
    };
    let numeral = numeral::read(text, mark, false)?;
    let shift = match numeral.rest {
        "" => 0,
        "%" | "percent" | "per cent" => 2,
        "‰" => 3,
        "ppm" => 6,
        unit => return Err(unknown_unit(unit, "0.01, 1%, 1 in 100 or 2^-32")),
    };
    let decimal = Decimal { exponent: numeral.decimal.exponent - shift, ..numeral.decimal };
    let value = decimal.value();
    let form = match numeral.power_of {
        Some(base) => RateForm::Power(base),
        None if numeral.has_exponent => RateForm::Scientific(decimal),
        None => RateForm::Decimal(decimal),
    };
    Ok(Rate { value, form })
}

/// The bits that `keys` keys get, rounded up.
pub(crate) fn total_bits(per_key: &BigRational, keys: u64) -> Result<u64> {
    let total: BigInt = rational::multiply(per_key, &rational::integer(keys)).ceil().to_integer();
    total
        .to_u64()
        .ok_or_else(|| Error::limit("so many bits a key make a filter of 2^64 bits or more"))
}

#[cfg(test)]
mod tests;
