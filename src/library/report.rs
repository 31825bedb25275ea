//! What a library builds and delivers, ready to print.

use serde::Serialize;

use super::built::Built;
use super::delivered::Delivered;
use super::description::{Checked, Library};
use super::route::{Basis, Route};
use crate::base::text::{counted, grouped};
use crate::base::{Meter, Result};
use crate::number::{Effort, Printed, Real, Status};

/// More digits than these would say nothing of a rate that is measured or bracketed.
const ROUGH_DIGITS: u32 = 3;

#[derive(Serialize)]
pub(crate) struct Report {
    pub(crate) library: &'static str,
    pub(crate) version: &'static str,
    pub(crate) checked: Checked,
    /// The bits of all stages.
    pub(crate) m: String,
    /// The keys held.
    pub(crate) n: String,
    /// That of the newest stage.
    pub(crate) k: u64,
    pub(crate) planned_n: String,
    #[serde(flatten)]
    pub(crate) rate: Rate,
    pub(crate) hash_bits: Option<u64>,
    pub(crate) target: Option<Printed>,
    /// `None` with no target, or where what is known of the rate does not settle it.
    pub(crate) meets: Option<bool>,
    /// Whether the model departs from the library. The notes say how.
    pub(crate) approximate: bool,
    pub(crate) notes: Vec<String>,
    /// For a library that grows.
    pub(crate) stages: Option<Vec<StageReport>>,
}

#[derive(Serialize)]
pub(crate) struct StageReport {
    pub(crate) m: String,
    pub(crate) n: String,
    pub(crate) k: u64,
    #[serde(flatten)]
    pub(crate) rate: Rate,
}

#[derive(Serialize)]
pub(crate) struct Rate {
    /// The model whose rate this is.
    pub(crate) model: &'static str,
    pub(crate) block: Option<String>,
    pub(crate) basis: Basis,
    pub(crate) status: Status,
    /// Where the basis is `Between`, the lower end.
    pub(crate) exact: Printed,
    /// The ends, rounded outward, where the rate is simulated or bracketed.
    pub(crate) low: Option<Printed>,
    pub(crate) high: Option<Printed>,
    /// The status and the basis, as a sentence.
    pub(crate) known_as: String,
}

impl Report {
    pub(crate) fn of(
        built: &Built,
        delivered: &Delivered,
        digits: u32,
        meter: &Meter,
    ) -> Result<Self> {
        Printed::check_digits(digits)?;
        let library = built.library;
        let stages = built.stages.iter().zip(delivered.stages()).map(|(stage, alone)| {
            let rate = Rate::of(&alone, digits, meter)?;
            Ok(StageReport { m: stage.m.to_string(), n: stage.keys.to_string(), k: stage.k, rate })
        });
        let target = built.target();
        Ok(Self {
            library: library.name,
            version: library.version,
            checked: library.checked,
            m: built.m().to_string(),
            n: built.keys().to_string(),
            k: built.k(),
            planned_n: built.request.n.to_string(),
            rate: Rate::of(delivered, digits, meter)?,
            hash_bits: library.hash_bits,
            target: target.map(|p| Printed::of(&Real::Exact(p.clone()), 12, false)).transpose()?,
            meets: target.map_or(Ok(None), |p| delivered.meets(p, meter))?,
            approximate: library.approximation.is_some()
                || built.stages.len() > 1
                || matches!(delivered.basis(), Basis::LargeFilter | Basis::Between),
            notes: built.notes.iter().cloned().chain(caveats(library, delivered)).collect(),
            stages: library.grows.then(|| stages.collect()).transpose()?,
        })
    }
}

fn caveats(library: &Library, delivered: &Delivered) -> impl Iterator<Item = String> {
    let approximation = (library.approximation)
        .map(|how| format!("the {} model only approximates it: {how}", library.model));
    let uneven = delivered.routes().any(|route| matches!(route, Route::Uneven(..))).then(|| {
        "its hash words make some bits of a slice likelier than others; the rate allows for that"
            .to_owned()
    });
    let narrow = delivered.narrow_hash().map(|hash| {
        format!(
            "the rate includes the queries that share a key's {}-bit hash, and takes the positions \
             as a random function of that hash",
            hash.bits()
        )
    });
    [approximation, uneven, narrow].into_iter().flatten()
}

impl Rate {
    /// `None` unless the rate is only bracketed.
    pub(crate) fn bracket(&self) -> Option<String> {
        let low = &self.exact.decimal;
        (self.basis == Basis::Between).then(|| match &self.high {
            Some(high) => format!("{low} to {}", high.decimal),
            None => format!("at least {low}"),
        })
    }

    fn of(delivered: &Delivered, digits: u32, meter: &Meter) -> Result<Self> {
        let (basis, design) = (delivered.basis(), delivered.design());
        let is_rough = basis >= Basis::Simulated;
        let digits = if is_rough { digits.min(ROUGH_DIGITS) } else { digits };
        let simulated = delivered.routes().filter_map(|route| match route {
            Route::Simulated(experiment) => Some((experiment.filters, experiment.total_queries())),
            _ => None,
        });
        let simulated = simulated.reduce(|a, b| (a.0 + b.0, a.1 + b.1));
        let print = |rounded: fn(&Real, u32, bool) -> Result<Printed>, value: &Real| {
            let printed = rounded(value, digits, false)?;
            Ok(if is_rough { Printed { fraction: None, ..printed } } else { printed })
        };
        // The spare digits tell on which side of its decimal an end lies.
        Effort::for_digits(if is_rough { digits + 8 } else { digits }).settle(|effort| {
            let rate = delivered.rate(effort, meter)?;
            let status = if simulated.is_some() { Status::Measured } else { rate.status() };
            let (mut low, mut high) = (None, None);
            if is_rough {
                low = Some(print(Printed::lower_bound, &delivered.low(effort, meter)?)?);
                let end = delivered.high(effort, meter)?;
                high = end.map(|end| print(Printed::upper_bound, &end)).transpose()?;
            }
            let exact = match &low {
                Some(low) if basis == Basis::Between => low.clone(),
                _ => print(Printed::of, &rate)?,
            };
            let known_as = match (basis, simulated) {
                (Basis::Between, _) if high.is_none() => {
                    "only a lower end, the rate of the independent model. Double hashing may be far \
                     above it here, and can be neither computed nor simulated"
                        .to_owned()
                }
                (Basis::Between, _) => {
                    "bracketed by the independent and the double model, since hits are too rare to \
                     simulate. That the rate lies between them is not proved"
                        .to_owned()
                }
                (_, Some((filters, queries))) => format!(
                    "measured: {} queries of {}, with a 95% interval",
                    grouped(queries),
                    counted(filters, "simulated filter")
                ),
                (Basis::LargeFilter, _) => format!(
                    "{status} for the independent model, which only approximates double hashing: \
                     at this size, to about 1% of the whole rate or better"
                ),
                _ => format!("{status}: every printed digit is right for the model"),
            };
            Ok(Self {
                model: design.name(),
                block: design.block().map(|block| block.to_string()),
                basis,
                status,
                exact,
                low,
                high,
                known_as,
            })
        })
    }
}
