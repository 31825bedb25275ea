//! Numbers that were typed into the prose instead of taken from the evidence.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Serialize};

use crate::base::Format;
use crate::base::text::{on_one_line, pattern};
use crate::render::expand::Draft;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct TypedNumber {
    pub(crate) file: String,
    pub(crate) line: usize,
    pub(crate) number: String,
    /// Tera printed it, so it may be the evidence's own text.
    #[serde(skip)]
    pub(in crate::render) is_printed: bool,
}

static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?:\d+(?:(?:,|\{,\}|\\,|[\x{a0}\x{2009}\x{202f}])\d{3}(?-u:\b))*(?:[.．]\d+)?|\.\d+)(?:[eE][-+]?\d+)?(?:\s?(?:\\?[%％]|percent))?",
    )
});

/// Results that are made of short whole numbers: `1 in 384`, `5/8`, `3×10^-3`.
static COMPOUND: LazyLock<Regex> = LazyLock::new(|| {
    let number = r"\d+(?:,\d{3})*(?:\.\d+)?";
    let power = r"10\s?(?:\^\{?\(?[-−+]?\d+\)?\}?|[⁻⁺]?[⁰¹²³⁴⁵⁶⁷⁸⁹]+)";
    pattern(&format!(
        r"{number}\s?(?:×|x|\\?\*|·|\\times|\\cdot)\s?{power}|(?:1|[Oo]ne)[\s-]in[\s-]{number}|{number}\s?分之\s?[\d一]+|{number}/{number}|0,\d{{2,}}(?:\s?%)?|\d+,\d+\s?%"
    ))
});

/// Decimals, percentages, compounds, and whole numbers of four digits or more. Digits within a
/// word, as in `MT19937`, are part of a name.
fn find(text: &str, format: Format) -> Vec<Range<usize>> {
    let in_a_name = |start: usize| {
        let before = &text[..start];
        let word = before.trim_end_matches(|c: char| c.is_ascii_alphabetic());
        word.len() < before.len() && !word.ends_with('\\')
    };
    let compounds = COMPOUND.find_iter(text).map(|found| found.range()).filter(|found| {
        // In `x^2/2` and `1/2^k` the digits belong to powers.
        let in_a_power =
            text[..found.start].ends_with(['^', '_']) || text[found.end..].starts_with('^');
        format > Format::One && !in_a_power
    });
    let is_short =
        |number: &str| number.chars().count() < 4 && number.chars().all(char::is_numeric);
    let simple = NUMBER.find_iter(text).filter(|found| !is_short(found.as_str()));
    let mut all: Vec<_> = compounds.chain(simple.map(|found| found.range())).collect();
    all.retain(|found| !in_a_name(found.start));
    all.sort_by_key(|found| found.start);
    all.dedup_by(|later, earlier| later.start < earlier.end);
    all
}

/// The typed numbers in a stretch of prose or of LaTeX.
pub(in crate::render) fn within(
    draft: &Draft,
    span: Range<usize>,
    format: Format,
) -> Vec<TypedNumber> {
    let typed = |found: Range<usize>| {
        let found = span.start + found.start..span.start + found.end;
        let (file, line) = draft.line(found.start);
        let number = on_one_line(&draft.text[found.clone()]);
        TypedNumber { file: file.to_owned(), line, number, is_printed: !draft.is_literal(found) }
    };
    find(&draft.text[span.clone()], format).into_iter().map(typed).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_are_found_and_names_and_powers_are_not() {
        let text =
            r"1 in 384, 5/8, 3×10^-3, 2.5 \times 10^{-7}, 0.62, 30,600; 12, MT19937, x^2/2, 1/m";
        let found: Vec<&str> = find(text, Format::Two).into_iter().map(|at| &text[at]).collect();
        assert_eq!(found, ["1 in 384", "5/8", "3×10^-3", r"2.5 \times 10^{-7}", "0.62", "30,600"]);
    }
}
