//! `bloomproof rate`.

use num_rational::BigRational;
use serde_json::json;

use super::bounds::{HashBounds, first_try};
use super::given::{Given, TypedSize};
use super::library::Chosen;
use super::reply::Reply;
use super::sweep::Sweep;
use super::{arguments, wording};
use crate::base::text::{counted, grouped};
use crate::base::{Error, Meter, Result};
use crate::bloom::fill::{Fill, OwnRate};
use crate::bloom::formula::{self, NarrowHash};
use crate::bloom::rate::{Answer, Solved};
use crate::bloom::{Design, Filter, Method, chain, closed_form};
use crate::cli::terminal::{Exit, Terminal};
use crate::number::{Decimal, Effort, Printed, Real, Rounding};

/// A row's formulas and wordings take about so many logarithms.
const SERIES_IN_A_ROW: f64 = 8.0;

type Formula = fn(u64, u64, u64, Effort) -> Result<Real>;

pub(super) fn run(arguments: &arguments::Rate, meter: &Meter, terminal: &Terminal) -> Result<Exit> {
    if arguments.csv && terminal.wants_json() {
        return Err(Error::input("give --csv or --json, and not both"));
    }
    let (each, digits) = (arguments.shape.each()?, arguments.precision.digits);
    let all_fractions = arguments.fraction && terminal.wants_json();
    let asking = Asking { arguments, digits, all_fractions, meter };
    if arguments.shape.has_range() || arguments.csv {
        let row = SERIES_IN_A_ROW * Effort::for_digits(digits.max(60)).series_price();
        meter.charge("the sweep", row * each.len() as f64)?;
        Sweep::of(&each, |given| asking.answer(given))?.print(arguments.csv, terminal)?;
    } else {
        asking.answer(&each[0])?.print(terminal)?;
    }
    Ok(Exit::Success)
}

struct Asking<'a> {
    arguments: &'a arguments::Rate,
    digits: u32,
    /// The formulas and the bounds are given as fractions too, however long.
    all_fractions: bool,
    meter: &'a Meter,
}

impl Asking<'_> {
    fn answer(&self, given: &Given) -> Result<Reply> {
        let arguments::Rate { shape, stages, precision, .. } = self.arguments;
        let (filter, mut reply) = if let Some(name) = &shape.library {
            if precision.hash_bits.is_some() {
                return Err(Error::input("a library has its own hash: drop --hash-bits"));
            }
            let chosen = Chosen::of(name, &shape.p, given, self.meter)?;
            let reply = chosen.reply(self.digits, self.meter)?;
            if given.bits_set.is_none() {
                return Ok(reply);
            }
            (chosen.built.filter()?, reply)
        } else if shape.p.is_some() {
            return Err(Error::input("rate takes -p only with --library").with_hint(
                "`bloomproof size` with -m, -n, -k and -p says whether a target is met",
            ));
        } else if given.n.is_some() {
            let filter = given.filter()?;
            match stages {
                Some(stages) => return self.of_chain(given, filter, *stages),
                None => (filter, self.of_filter(given, &filter)?),
            }
        } else {
            self.require_no_keys_needed()?;
            match (given.size_and_k()?, given.bits_set) {
                ((TypedSize::PerKey(per_key), k), None) => {
                    return self.of_large(given.design, per_key, k);
                }
                (_, None) => {
                    return Err(Error::input("-n is missing").with_hint(
                        "give -n or --bits-set, or -m in bits a key for a large filter",
                    ));
                }
                _ => given.filter().map(|shape| (shape, of_shape(given, &shape)))?,
            }
        };
        if let Some(bits_set) = given.bits_set {
            add_fill(
                &mut reply,
                &filter,
                bits_set,
                self.digits,
                self.arguments.fraction,
                self.meter,
            )?;
        }
        Ok(reply)
    }

    fn require_no_keys_needed(&self) -> Result<()> {
        let arguments::Rate { stages, method, precision, .. } = self.arguments;
        let flags = [
            ("--stages", stages.is_some()),
            ("--method", *method != Method::default()),
            ("--hash-bits", precision.hash_bits.is_some()),
        ];
        match flags.iter().find(|(_, is_given)| *is_given) {
            Some((flag, _)) => Err(Error::input(format!("{flag} needs the number of keys, -n"))),
            None => Ok(()),
        }
    }

    fn of_filter(&self, given: &Given, filter: &Filter) -> Result<Reply> {
        let Self { arguments, digits, all_fractions, meter } = *self;
        let hash = arguments.precision.hash_bits.map(NarrowHash::new).transpose()?;
        let solved = Solved::new(filter, arguments.method, arguments.fraction, meter)?;
        let Answer { value, status, .. } = solved.answer(digits, meter)?;
        let (exact, at) =
            (Printed::of(&value, digits, arguments.fraction)?, |effort| solved.at(effort, meter));
        let more = json!({
            "status": status,
            "methods": solved.methods,
            "configurations": solved.configurations().map(|count| count.to_string()),
            "exact": exact,
            "one_in": wording::one_in(&at),
        });
        let mut reply = Reply::new(wording::filter_json(filter, more));
        reply.field("filter", wording::filter(filter));
        reply.note(given.rounding(filter.m()));
        reply.field("model", filter.design().to_string());
        if let Some(hash) = hash {
            HashBounds::of(hash, filter, &solved, digits, all_fractions, meter)?.add_to(&mut reply);
        }
        reply.rate(if hash.is_some() { "wide hash" } else { "rate" }, &exact, &at);
        reply.fraction(&exact);
        reply.field("known as", wording::known_as(status, &solved));
        let precise = Effort::for_digits(60);
        let rate = at(precise)?;
        for (name, formula) in
            [("classic", formula::classic as Formula), ("asymptotic", formula::asymptotic)]
        {
            let value = |effort| formula(filter.m(), filter.n(), filter.k(), effort);
            let printed = first_try(digits, all_fractions)
                .settle(|effort| Printed::of(&value(effort)?, digits, all_fractions))?;
            let error = relative_error(&value(precise)?, &rate, precise)?;
            let in_words = error.as_deref().unwrap_or("below 1e-40 in size");
            reply.field(name, format!("{} (relative error {in_words})", printed.decimal));
            reply.json[name] = json!(printed);
            reply.json[format!("{name}_relative_error")] = json!(error);
        }
        Ok(reply)
    }

    fn of_large(&self, design: Design, per_key: &BigRational, k: u64) -> Result<Reply> {
        let at = |effort| closed_form::limit(design, per_key, k, effort, self.meter);
        let Answer { printed, status, .. } = Answer::settled(self.digits, &at)?;
        let per_key = Decimal::of(per_key, Rounding::Digits(80)).to_string();
        let mut reply = Reply::new(json!({
            "m": null,
            "n": null,
            "bits_per_key": per_key,
            "k": k,
            "model": design.name(),
            "block": design.block().map(|block| block.to_string()),
            "status": status,
            "exact": printed,
            "one_in": wording::one_in(&at),
        }));
        reply.field(
            "filter",
            format!("{per_key} bits a key, k = {k}, in the limit of a large filter"),
        );
        reply.field("model", design.to_string());
        reply.rate("rate", &printed, &at);
        reply.field("known as", wording::known_by_closed_form(status));
        Ok(reply)
    }

    fn of_chain(&self, given: &Given, first: Filter, stages: u64) -> Result<Reply> {
        let Self { arguments, digits, meter, .. } = *self;
        let stages = chain::growing(first, stages, arguments.growth)?;
        let solve = |stage| Solved::new(stage, Method::ClosedForm, arguments.fraction, meter);
        let solved = stages.iter().map(solve).collect::<Result<Vec<_>>>()?;
        let at = |effort: Effort| {
            let effort = if arguments.fraction { effort.with_long_fractions() } else { effort };
            chain::rate(solved.iter().map(|stage| stage.at(effort, meter)), effort)
        };
        let Answer { value, status, .. } = Answer::settled(digits, &at)?;
        let exact = Printed::of(&value, digits, arguments.fraction)?;
        let [m, n] = chain::totals(&stages);
        let more = json!({
            "m": m.to_string(),
            "n": n.to_string(),
            "status": status,
            "exact": exact,
            "one_in": wording::one_in(&at),
        });
        let mut reply = Reply::new(wording::filter_json(&first, more));
        let (count, bits, keys) =
            (counted(stages.len(), "stage"), counted(m, "bit"), counted(n, "key"));
        reply.field("chain", format!("{count} that hash independently, in all {bits} and {keys}"));
        reply.note(given.rounding(first.m()));
        reply.field("model", first.design().to_string());
        reply.rate("rate", &exact, &at);
        reply.fraction(&exact);
        reply.field("known as", wording::chain_known_as(status, &solved));
        let mut each = Vec::new();
        for ((stage, solved), number) in stages.iter().zip(&solved).zip(1..) {
            let Answer { printed, status, .. } = solved.answer(digits, meter)?;
            let (m, n, k) = (grouped(stage.m()), grouped(stage.n()), stage.k());
            reply.field(
                &format!("stage {number}"),
                format!("m = {m}, n = {n}, k = {k}: {}", printed.decimal),
            );
            each.push(wording::filter_json(stage, json!({ "status": status, "exact": printed })));
        }
        reply.json["stages"] = json!(each);
        Ok(reply)
    }
}

/// An array whose keys are not known.
pub(super) fn of_shape(given: &Given, shape: &Filter) -> Reply {
    let mut reply = Reply::new(wording::filter_json(shape, json!({ "n": null })));
    reply.field("filter", format!("{}, k = {}", wording::bits(shape.m()), shape.k()));
    reply.note(given.rounding(shape.m()));
    reply.field("model", shape.design().to_string());
    reply
}

/// What the set bits tell of this one array.
pub(super) fn add_fill(
    reply: &mut Reply,
    shape: &Filter,
    bits_set: u64,
    digits: u32,
    any_fraction: bool,
    meter: &Meter,
) -> Result<()> {
    let fill = Fill::new(shape.design(), shape.m(), shape.k(), bits_set)?;
    let at = |effort| fill.own_rate(effort, meter);
    let own_rate = Printed::of(&Answer::settled(digits, &at)?.value, digits, any_fraction)?;
    reply.json["bits_set"] = json!(bits_set.to_string());
    reply.json["keys_estimate"] = json!(fill.keys_estimate().map(|keys| keys.to_string()));
    reply.json["own_rate"] = json!(own_rate);
    reply.json["own_rate_kind"] = json!(fill.own_rate_kind());
    let keys =
        fill.keys_estimate().map_or("full, so it may hold any number of keys".to_owned(), |keys| {
            format!("as for about {}", counted(keys, "distinct key"))
        });
    reply.field("array", format!("{} set: {keys}", counted(bits_set, "bit")));
    reply.rate("own rate", &own_rate, &at);
    reply.field(
        "",
        match fill.own_rate_kind() {
            OwnRate::Exact => "This is exact for this one array.",
            OwnRate::AtMost => "This is the most that it can be: it is less if the slices are not equally full.",
            OwnRate::IdealQueries => "This is for queries of independent positions, which only approximate the model's.",
            OwnRate::Estimate => "This is an estimate, the mean for so many keys: the array's depends on each block's fill.",
        },
    );
    Ok(())
}

/// Formula ÷ rate − 1. Sixty digits of each leave it unsettled only where it is below 1e-40.
fn relative_error(formula: &Real, rate: &Real, effort: Effort) -> Result<Option<String>> {
    if rate.fraction().is_some_and(num_traits::Zero::is_zero) {
        return Ok(Some("0".to_owned()));
    }
    let error = formula.divide(rate, effort)?.subtract(&Real::integer(1), effort);
    // An error that lies on a tie for three digits is settled at four.
    Ok([3, 4]
        .iter()
        .find_map(|digits| error.round(Rounding::Digits(*digits)).ok())
        .map(|error| error.to_string()))
}
