//! `bloomproof size`.

use num_rational::BigRational;
use serde_json::json;

use super::arguments;
use super::bounds::HashBounds;
use super::given::TypedSize;
use super::reply::Reply;
use super::wording::{self, read_optional};
use crate::base::text::{counted, grouped};
use crate::base::{Error, Meter, Result};
use crate::bloom::Filter;
use crate::bloom::formula::NarrowHash;
use crate::bloom::rate::{Answer, Solved};
use crate::bloom::sizing::{self, Constraints, Goal, Sizing, textbook};
use crate::cli::terminal::{Exit, Terminal};
use crate::number::{Printed, Real, quantity};

/// With all three given, the goal is the lowest rate, which is then held against the target.
fn goal(
    size: Option<&TypedSize>,
    n: Option<u64>,
    target: Option<BigRational>,
    Constraints { design, k, .. }: Constraints,
) -> Result<Goal> {
    let bits = |size: &TypedSize| size.bits(design, n, k.unwrap_or(1));
    match (size, n, target) {
        (None, Some(n), Some(target)) => Ok(Goal::FewestBits { n, target }),
        (Some(size), None, Some(target)) => Ok(Goal::MostKeys { m: bits(size)?, target }),
        (Some(size), Some(n), _) => Ok(Goal::LowestRate { m: bits(size)?, n }),
        _ => Err(Error::input("size needs at least two of -m, -n and -p")
            .with_hint("for example: bloomproof size -n 1M -p 1%")),
    }
}

/// The textbook's filter, its true rate, and whether that meets the target.
struct Recipe {
    filter: Filter,
    rate: Result<(Printed, Option<bool>)>,
}

impl Recipe {
    fn of(
        filter: Filter,
        target: Option<&BigRational>,
        hash: Option<NarrowHash>,
        digits: u32,
        meter: &Meter,
    ) -> Self {
        let rate = Solved::by_closed_form(&filter, meter).and_then(|solved| {
            let meets = target.map(|target| solved.meets(target, hash, meter)).transpose()?;
            Ok((solved.answer(digits, meter)?.printed, meets))
        });
        Self { filter, rate }
    }

    fn add_to(&self, reply: &mut Reply, has_hash: bool) {
        let rate = self.rate.as_ref().ok();
        reply.json["textbook"] = wording::filter_json(
            &self.filter,
            json!({ "exact": rate.map(|rate| &rate.0), "meets": rate.and_then(|rate| rate.1) }),
        );
        reply.field("textbook", wording::filter(&self.filter));
        reply.field(
            "its rate",
            match &self.rate {
                Ok((rate, None)) => rate.decimal.clone(),
                Ok((rate, Some(meets))) => {
                    format!("{}, which {}", rate.decimal, against_target(*meets, has_hash))
                }
                Err(error) => format!("not computed: {}", error.message()),
            },
        );
    }
}

fn against_target(meets: bool, has_hash: bool) -> &'static str {
    match (meets, has_hash) {
        (true, _) => "meets the target",
        (false, true) => "with this hash is not sure to meet the target",
        (false, false) => "misses the target",
    }
}

pub(super) fn run(arguments: &arguments::Size, meter: &Meter, terminal: &Terminal) -> Result<Exit> {
    let digits = arguments.precision.digits;
    let hash = arguments.precision.hash_bits.map(NarrowHash::new).transpose()?;
    let constraints = Constraints {
        design: arguments.choice.design()?,
        k: read_optional("-k", &arguments.k, quantity::count)?,
        hash,
    };
    let size = arguments.m.as_deref().map(TypedSize::read).transpose()?;
    let n = read_optional("-n", &arguments.n, quantity::count)?;
    let target = read_optional("-p", &arguments.p, quantity::target)?;
    let goal = goal(size.as_ref(), n, target.clone(), constraints)?;
    let Sizing { filter, doubt } = sizing::solve(&goal, constraints, meter)?;
    let solved = Solved::by_closed_form(&filter, meter)?;
    let Answer { printed: exact, status, .. } = solved.answer(digits, meter)?;
    let meets = match (&goal, &target) {
        (Goal::LowestRate { .. }, Some(target)) => Some(solved.meets(target, hash, meter)?),
        _ => target.as_ref().map(|_| true),
    };

    let (mut given, shown) = match &goal {
        Goal::FewestBits { n, .. } => {
            (format!("n = {}", counted(n, "key")), "no smaller filter meets the target")
        }
        Goal::MostKeys { m, .. } => (wording::bits(*m), "one more key would miss the target"),
        Goal::LowestRate { m, n } => (
            format!("{}, n = {}", wording::bits(*m), counted(n, "key")),
            "no filter of this size has a lower rate",
        ),
    };
    let aim = target.clone().map(Real::Exact);
    let printed_target = aim.as_ref().map(|aim| Printed::of(aim, digits, false)).transpose()?;
    if let Some((aim, printed)) = aim.as_ref().zip(printed_target.as_ref()) {
        let words = wording::in_other_words(&|_| Ok(aim.clone()));
        given += &format!(", p = {} ({words})", printed.decimal);
    }
    let more = json!({
        "target": printed_target,
        "meets": meets,
        "status": status,
        "exact": exact,
        "optimal": doubt.is_none(),
        "doubt": doubt,
        "textbook": null,
    });
    let mut reply = Reply::new(wording::filter_json(&filter, more));
    reply.field("given", given);
    reply.note(size.and_then(|size| size.rounding(filter.m())));
    reply.field("model", filter.design().to_string());
    reply.field("answer", wording::filter(&filter));
    if let Some(hash) = hash {
        HashBounds::of(hash, &filter, &solved, digits, false, meter)?.add_to(&mut reply);
    }
    let label = if hash.is_some() { "wide hash" } else { "rate" };
    reply.rate(label, &exact, &|effort| solved.at(effort, meter));
    reply.field("known as", wording::known_as(status, &solved));
    let fixed_k = constraints.k.or(filter.model().customary_k());
    let among = fixed_k.map_or("with any k".to_owned(), |k| format!("with k = {k}"));
    reply.field(
        "optimal",
        doubt.map_or(format!("yes: {among}, {shown}"), |doubt| format!("not shown: {doubt}")),
    );
    if let (Goal::LowestRate { .. }, Some((target, meets))) = (&goal, target.as_ref().zip(meets)) {
        reply.field("verdict", format!("this filter {}", against_target(meets, hash.is_some())));
        if !meets {
            add_remedies(&mut reply, &filter, target, constraints, meter);
        }
    }
    match textbook::recipe(&goal, constraints) {
        Ok(recipe) => Recipe::of(recipe, target.as_ref(), hash, digits, meter)
            .add_to(&mut reply, hash.is_some()),
        Err(error) => reply
            .field("textbook", format!("its recipe gives no usable filter: {}", error.message())),
    }
    reply.print(terminal)?;
    Ok(if meets == Some(false) { Exit::Failed } else { Exit::Success })
}

/// The bits that these keys would need, and the keys that these bits can hold, where there are any.
fn add_remedies(
    reply: &mut Reply,
    filter: &Filter,
    target: &BigRational,
    constraints: Constraints,
    meter: &Meter,
) {
    let solve = |goal| sizing::solve(&goal, constraints, meter).ok().map(|sizing| sizing.filter);
    let larger = solve(Goal::FewestBits { n: filter.n(), target: target.clone() });
    let emptier = solve(Goal::MostKeys { m: filter.m(), target: target.clone() });
    reply.json["bits_needed"] = json!(larger.map(|filter| filter.m().to_string()));
    reply.json["keys_that_fit"] = json!(emptier.map(|filter| filter.n().to_string()));
    if let Some(larger) = larger {
        reply.field(
            "more bits",
            format!("m = {} with k = {} meets it", grouped(larger.m()), larger.k()),
        );
    }
    if let Some(emptier) = emptier {
        reply.field(
            "fewer keys",
            format!("n = {} with k = {} meets it", grouped(emptier.n()), emptier.k()),
        );
    }
}
