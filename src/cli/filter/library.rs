//! `--library`: the filter that a real library builds.

use serde_json::json;

use super::given::{Given, TypedSize};
use super::reply::Reply;
use super::wording::{self, read_optional};
use crate::base::text::{counted, grouped};
use crate::base::{Error, Meter, Result};
use crate::library::{self, Basis, Built, Checked, Delivered, Report, Request, Setting};
use crate::number::quantity;

pub(super) struct Chosen {
    pub(super) built: Built,
    pub(super) delivered: Delivered,
}

impl Chosen {
    pub(super) fn of(name: &str, p: &Option<String>, given: &Given, meter: &Meter) -> Result<Self> {
        let library = library::find(name)?;
        let wanted = if library.takes_bits_per_key() { "-m '10 bits/key'" } else { "-p 1%" };
        let refuse = |message: &str| {
            Error::input(message)
                .with_hint(format!("for example: --library {} -n 1M {wanted}", library.name))
        };
        let setting = match (read_optional("-p", p, quantity::target)?, &given.size) {
            (Some(p), None) => Setting::Rate(p),
            (None, Some(TypedSize::PerKey(bits))) => Setting::BitsPerKey(bits.clone()),
            (None, None) => return Err(refuse("the library needs to be told what to aim for")),
            _ => {
                return Err(refuse("a library chooses m itself, from either a rate or bits a key"));
            }
        };
        let n = given.n.ok_or_else(|| refuse("-n is missing"))?;
        let built = library.build(Request { n, setting, held: given.held })?;
        Ok(Self { delivered: Delivered::of(&built, meter)?, built })
    }

    /// What it builds, and the rate of that.
    pub(super) fn reply(&self, digits: u32, meter: &Meter) -> Result<Reply> {
        let Self { built, delivered } = self;
        let report = Report::of(built, delivered, digits, meter)?;
        let (rate, at) = (&report.rate, |effort| delivered.rate(effort, meter));
        let mut reply = Reply::new(json!(report));
        reply.json["one_in"] = json!(wording::one_in(&at).filter(|_| rate.basis != Basis::Between));
        let checked = match report.checked {
            Checked::Run => "its sizing rule was checked by running it",
            Checked::Read => "its sizing rule was read in its source, and not run",
        };
        reply.field("library", format!("{} {}: {checked}", report.library, report.version));
        let aim = report.target.as_ref().map(|p| format!(" at p = {}", p.decimal));
        reply.field("planned", counted(built.request.n, "key") + &aim.unwrap_or_default());
        if let [_] = built.stages[..] {
            reply.field("filter", wording::shape(built.m(), built.keys(), built.k()));
        } else {
            let stages = counted(built.stages.len(), "stage");
            let (bits, keys) = (wording::bits(built.m()), counted(built.keys(), "key"));
            reply.field("chain", format!("{stages}, in all {bits}, n = {keys}"));
            for (index, stage) in report.stages.iter().flatten().enumerate() {
                let (m, n) = (grouped(&stage.m), grouped(&stage.n));
                let rate = stage.rate.bracket().unwrap_or_else(|| stage.rate.exact.decimal.clone());
                let label = format!("stage {}", index + 1);
                reply.field(&label, format!("m = {m}, n = {n}, k = {}: {rate}", stage.k));
            }
        }
        reply.field("model", built.library.design()?.to_string());
        if let Some(bracket) = rate.bracket() {
            reply.field("rate", bracket);
        } else {
            reply.rate("rate", &rate.exact, &at);
            if let Some((low, high)) = rate.low.as_ref().zip(rate.high.as_ref()) {
                reply.field("interval", format!("{} to {}", low.decimal, high.decimal));
            }
        }
        reply.field("known as", &rate.known_as);
        if report.target.is_some() {
            let verdict = match report.meets {
                Some(true) => "met",
                Some(false) => "missed",
                None if rate.basis != Basis::Between => "too near to tell",
                None if rate.high.is_none() => "not known, since the rate has no known upper end",
                None => "not known, since the range does not settle it",
            };
            reply.field("target", verdict);
        }
        report.notes.iter().for_each(|note| reply.field("note", note));
        Ok(reply)
    }
}
