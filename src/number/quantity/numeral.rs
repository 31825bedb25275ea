//! The digits of a quantity: separators, decimal marks, powers and words such as "million".

use std::sync::LazyLock;

use regex::Regex;

use crate::base::text::pattern;
use crate::base::{Error, Result};
use crate::number::{Decimal, big, literal};

/// Which of `.` and `,` starts the decimals.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum DecimalMark {
    Point,
    Comma,
    /// Nothing tells, so `9,585` is ambiguous unless it has to be whole.
    Unknown,
}

impl DecimalMark {
    /// The mark that a text can only be using, as in `0,39` or `1.5%`.
    pub(crate) fn shown_by(text: &str) -> Option<Self> {
        let is_numeric = |c: char| c.is_ascii_digit() || c == '.' || c == ',';
        text.split(|c| !is_numeric(c)).find_map(|run| match sure_mark(run)? {
            '.' => Some(Self::Point),
            _ => Some(Self::Comma),
        })
    }
}

/// The decimal mark of a run of digits, where its form leaves no doubt that it has one.
fn sure_mark(digits: &str) -> Option<char> {
    let at = digits.rfind(['.', ','])?;
    let (before, mark, after) =
        (&digits[..at], char::from(digits.as_bytes()[at]), &digits[at + 1..]);
    let could_group =
        after.len() == 3 && (1..=3).contains(&before.len()) && !before.starts_with('0');
    (!before.contains(mark) && !could_group).then_some(mark)
}

/// A number at the start of a text, with the precision at which it was printed.
pub(super) struct Numeral<'a> {
    pub(super) decimal: Decimal,
    /// Written as a power, such as `2^-32`: the base.
    pub(super) power_of: Option<u64>,
    /// Written with any exponent, as `1.5e-3` and `3 x 10^4` are.
    pub(super) has_exponent: bool,
    pub(super) rest: &'a str,
}

static POWER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^(?:([0-9.,]+) ?[x×*·] ?)?(2|10) ?(?:\^|\*\*) ?[({]?([-+]?[0-9]+)[)}]?")
});

/// `whole` tells that the quantity is a count, so that `12,148` can only be thousands.
pub(super) fn read(text: &str, mark: DecimalMark, whole: bool) -> Result<Numeral<'_>> {
    if text.contains(['^', '*'])
        && let Some(found) = POWER.captures(text)
    {
        let (factor, base, power) = (found.get(1), &found[2], &found[3]);
        let rest = text[found[0].len()..].trim_start();
        let factor_digits =
            factor.map_or(Ok("1".to_owned()), |f| plain_digits(f.as_str(), mark, false))?;
        let mut decimal = literal::parse(&format!("{factor_digits}e{power}"))?;
        if base == "2" {
            let shift = literal::parse(&format!("1e{power}"))?.exponent;
            // 2^−j is 5^j / 10^j, and the tenths are already in the exponent.
            let factor = if shift < 0 { 5u8 } else { 2 };
            decimal.digits *=
                num_bigint::BigInt::from(big::power(&factor.into(), shift.unsigned_abs()));
            decimal.exponent -= shift.max(0);
        }
        let power_of = base.parse().ok().filter(|_| factor.is_none());
        return Ok(Numeral { decimal, power_of, has_exponent: true, rest });
    }
    let end =
        text.find(|c: char| !(c.is_ascii_digit() || ".,_' ".contains(c))).unwrap_or(text.len());
    let (digits, after) = (text[..end].trim_end(), &text[end..]);
    if !digits.contains(|c: char| c.is_ascii_digit()) {
        return Err(Error::input("it does not start with a number"));
    }
    let (exponent, rest) = after.split_at(exponent_length(after));
    let has_exponent = !exponent.is_empty();
    let decimal =
        literal::parse(&(plain_digits(digits, mark, whole && !has_exponent)? + exponent))?;
    Ok(Numeral { decimal, power_of: None, has_exponent, rest: rest.trim_start() })
}

fn exponent_length(text: &str) -> usize {
    let Some(signed) = text.strip_prefix(['e', 'E']) else {
        return 0;
    };
    let digits = signed.strip_prefix(['-', '+']).unwrap_or(signed);
    match digits.bytes().take_while(u8::is_ascii_digit).count() {
        0 => 0,
        count => text.len() - digits.len() + count,
    }
}

/// The same digits with no separators, and a point as the decimal mark.
/// An underscore may stand anywhere, as in source code.
pub(crate) fn plain_digits(digits: &str, mark: DecimalMark, whole: bool) -> Result<String> {
    let lone = digits.matches(['.', ',']).count() == 1;
    let ambiguous = |hint: &str| {
        Err(Error::input(format!("the mark in {digits} may start decimals or part thousands"))
            .with_hint(hint))
    };
    let decimal_mark = match (sure_mark(digits), mark) {
        (Some(sure), _) => Some(sure),
        _ if !lone => None,
        (_, DecimalMark::Comma) => Some(','),
        _ if whole && digits.ends_with(".000") => return ambiguous("write it without a separator"),
        (_, DecimalMark::Unknown) if !whole && digits.contains(',') => {
            return ambiguous(
                "write the decimals after a point, or the thousands without a separator",
            );
        }
        _ => Some('.'),
    };
    let (integer, part) =
        decimal_mark.and_then(|mark| digits.rsplit_once(mark)).unwrap_or((digits, ""));
    let mut groups = integer.split(['.', ',', '\'', ' ']);
    let first = groups.next().unwrap_or_default();
    if first.len() != integer.len()
        && (first.len() > 3 || first.is_empty() || groups.any(|group| group.len() != 3))
    {
        return Err(Error::input("its digits are not grouped in threes"));
    }
    if !is_grouped_evenly(part) {
        return Err(Error::input("its decimals are not grouped in threes or fives"));
    }
    let only_digits = |text: &str| text.chars().filter(char::is_ascii_digit).collect::<String>();
    Ok(format!("{}.{}", only_digits(integer), only_digits(part)))
}

/// The last group may be short. After threes it may have four digits, to leave none alone.
fn is_grouped_evenly(decimals: &str) -> bool {
    let Some((head, last)) = decimals.rsplit_once(['\'', ' ']) else { return true };
    [(3, 4), (5, 5)].into_iter().any(|(size, longest)| {
        head.split(['\'', ' ']).all(|group| group.len() == size)
            && (1..=longest).contains(&last.len())
    })
}

/// The power of ten that a word such as `K` or `million` stands for.
pub(super) fn scale(word: &str) -> Option<i64> {
    Some(match word.to_lowercase().as_str() {
        "" => 0,
        "k" | "thousand" => 3,
        "万" => 4,
        "m" | "mn" | "million" | "millions" => 6,
        "亿" => 8,
        "b" | "g" | "bn" | "billion" | "billions" => 9,
        "t" | "trillion" | "trillions" => 12,
        _ => return None,
    })
}
