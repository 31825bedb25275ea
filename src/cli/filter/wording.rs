//! Reading the quantities of a command, and saying back what was understood.

use num_rational::BigRational;
use serde_json::{Value, json};

use super::arguments::ModelChoice;
use crate::base::text::{counted, grouped};
use crate::base::{Error, Result};
use crate::bloom::rate::Solved;
use crate::bloom::{Design, Filter, Method};
use crate::number::quantity::{self, DecimalMark};
use crate::number::{Decimal, Effort, Real, Rounding, Status, rational};

/// Reads one flag's text, and names the flag in any error.
pub(super) fn read<T>(
    flag: &str,
    text: &str,
    reader: fn(&str, DecimalMark) -> Result<T>,
) -> Result<T> {
    reader(text, DecimalMark::Unknown)
        .map_err(|error: Error| error.reworded(|message| format!("{flag}: {message}")))
}

pub(super) fn read_optional<T>(
    flag: &str,
    text: &Option<String>,
    reader: fn(&str, DecimalMark) -> Result<T>,
) -> Result<Option<T>> {
    text.as_deref().map(|text| read(flag, text, reader)).transpose()
}

impl ModelChoice {
    pub(super) fn block(&self) -> Result<Option<u64>> {
        read_optional("--block", &self.block, quantity::bits)
    }

    pub(super) fn design(&self) -> Result<Design> {
        Design::new(&self.model, self.block()?)
    }
}

fn quotient(top: u64, bottom: u128) -> Decimal {
    Decimal::of(&rational::ratio(top, bottom), Rounding::Digits(4))
}

/// In both kinds of byte multiple, because people confuse them.
pub(super) fn bits(m: u64) -> String {
    let rank = (m / 8).max(1).ilog(1000).min(5);
    let bytes = match ["", "k", "M", "G", "T", "P"][rank as usize] {
        "" => format!("{} bytes", Decimal::of(&rational::ratio(m, 8), Rounding::Digits(6))),
        prefix => format!(
            "{} {prefix}B, {} {}iB",
            quotient(m, 8 * 1000u128.pow(rank)),
            quotient(m, 8 << (10 * rank)),
            prefix.to_uppercase()
        ),
    };
    format!("m = {} ({bytes})", counted(m, "bit"))
}

pub(super) fn filter(filter: &Filter) -> String {
    shape(filter.m(), filter.n(), filter.k())
}

pub(super) fn shape(m: u64, n: u64, k: u64) -> String {
    let per_key = (n > 0).then(|| format!(" ({} bits a key)", quotient(m, n.into())));
    format!("{}, n = {}{}, k = {k}", bits(m), counted(n, "key"), per_key.unwrap_or_default())
}

/// The fields that every result about one filter starts with.
pub(super) fn filter_json(filter: &Filter, more: Value) -> Value {
    let design = filter.design();
    let mut fields = json!({
        "m": filter.m().to_string(),
        "n": filter.n().to_string(),
        "k": filter.k(),
        "model": design.name(),
        "block": design.block().map(|block| block.to_string()),
    });
    if let (Value::Object(fields), Value::Object(more)) = (&mut fields, more) {
        fields.extend(more);
    }
    fields
}

/// The N of "1 in N". `None` for a rate of zero.
pub(super) fn one_in(rate: &dyn Fn(Effort) -> Result<Real>) -> Option<String> {
    let odds = Effort::for_digits(16).settle(|effort| {
        let odds = rate(effort)?.reciprocal(effort)?;
        let rough = odds.round(Rounding::Digits(4))?;
        if (1..12).contains(&rough.exponent) { odds.round(Rounding::Places(0)) } else { Ok(rough) }
    });
    odds.ok().map(|odds| odds.to_string())
}

/// `1.004%, 1 in 99.59`.
pub(super) fn in_other_words(rate: &dyn Fn(Effort) -> Result<Real>) -> String {
    let percent = Effort::QUICK.settle(|effort| {
        rate(effort)?.multiply(&Real::integer(100), effort)?.round(Rounding::Digits(4))
    });
    let odds =
        one_in(rate).map(|odds| if odds.contains(['.', 'e']) { odds } else { grouped(odds) });
    let parts = [
        percent.ok().map(|percent| format!("{percent}%")),
        odds.map(|odds| format!("1 in {odds}")),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

pub(super) fn known_as(status: Status, solved: &Solved) -> String {
    match (status, solved.configurations().map(|count| counted(count, "configuration"))) {
        (Status::Verified, Some(all)) => {
            format!("verified: enumerating {all} and the closed form gave the same fraction")
        }
        (_, Some(all)) => format!(
            "computed: an exact fraction from enumerating {all}, which is cheaper here than the closed form"
        ),
        _ if solved.methods == [Method::Dp] => {
            "computed: an exact fraction, DP only, not enumerated".to_owned()
        }
        _ => known_by_closed_form(status).to_owned(),
    }
}

pub(super) fn chain_known_as(status: Status, stages: &[Solved]) -> String {
    let enumerated = stages.iter().filter(|stage| stage.configurations().is_some()).count();
    if enumerated == 0 {
        return known_by_closed_form(status).to_owned();
    }
    let how = match status {
        Status::Certified => "outward rounding, so every printed digit is right",
        _ => "an exact fraction",
    };
    let rest = if enumerated < stages.len() { ", and the rest from the closed form" } else { "" };
    format!("{status}: {how}, with {} enumerated{rest}", counted(enumerated, "stage"))
}

pub(super) fn known_by_closed_form(status: Status) -> &'static str {
    match status {
        Status::Certified => {
            "certified: the closed form with outward rounding, so every printed digit is right"
        }
        _ => "computed: an exact fraction from the closed form, not enumerated",
    }
}

/// A float to four digits, for figures that are labelled as approximate.
pub(super) fn rough(value: f64) -> String {
    let value = BigRational::from_float(value).unwrap_or_default();
    Decimal::of(&value, Rounding::Digits(4)).to_string()
}
