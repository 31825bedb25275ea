//! The rate of what a library built.

use std::cmp::Ordering;
use std::rc::Rc;

use num_rational::BigRational;

use super::built::Built;
use super::route::{self, Basis, EXCESS_IN_BITS, Route};
use crate::base::{Meter, Result};
use crate::bloom::formula::NarrowHash;
use crate::bloom::simulate::{self, Experiment, Interval};
use crate::bloom::{ClosedForm, Design, Filter, chain};
use crate::number::{Effort, Real, rational};

/// A hash narrower than this counts in the rate. A wider one only sets a floor for `meets`.
const WIDE_HASH: u64 = 64;

/// Does the dear work, so that a study can keep the results between calls.
pub(crate) trait Solver {
    fn closed_form(&self, filter: &Filter) -> Result<Rc<ClosedForm>>;
    /// The hits, and the interval for the rate.
    fn measure(&self, experiment: Experiment) -> Result<(u64, Interval)>;
}

impl Solver for Meter {
    fn closed_form(&self, filter: &Filter) -> Result<Rc<ClosedForm>> {
        ClosedForm::of(filter, self).map(Rc::new)
    }

    fn measure(&self, experiment: Experiment) -> Result<(u64, Interval)> {
        let counts = simulate::run(&experiment, self)?;
        Ok((counts.hits, simulate::interval(&experiment, &counts, self)?))
    }
}

/// A rate that can be read to any precision.
#[derive(Clone)]
enum Known {
    Fraction(BigRational),
    Terms(Rc<ClosedForm>, u64),
    Uneven(Filter, u32),
}

impl Known {
    /// With a narrow hash, it is that of the queries which share theirs with no key. A simulated
    /// filter has too few keys for their own repeats to show beside its interval.
    fn at(&self, hash: Option<NarrowHash>, effort: Effort, meter: &Meter) -> Result<Real> {
        match (self, hash) {
            (Self::Fraction(rate), _) => Ok(Real::Exact(rate.clone())),
            (Self::Terms(form, n), None) => form.rate(*n, effort, meter),
            (Self::Terms(form, n), Some(hash)) => form.rate_apart(*n, hash, effort, meter),
            (Self::Uneven(filter, word_bits), _) => uneven_rate(filter, *word_bits, effort, meter),
        }
    }
}

/// In each slice, some bits are the remainder of one more word than the others.
fn uneven_rate(filter: &Filter, word_bits: u32, effort: Effort, meter: &Meter) -> Result<Real> {
    let effort = Effort { bits: effort.bits + 80, ..effort };
    meter.charge("the rate of uneven slices", effort.series_price())?;
    let (words, slice) = (1u128 << word_bits, u128::from(filter.m() / filter.k()));
    let mut missed = Real::integer(0);
    for (bits, each) in [(words % slice, words / slice + 1), (slice - words % slice, words / slice)]
    {
        let elsewhere = Real::Exact(rational::ratio(words.saturating_sub(each), words));
        let clear = elsewhere.whole_power(&filter.n().into(), effort)?;
        let asked = Real::Exact(rational::ratio(bits * each, words));
        missed = missed.add(&asked.multiply(&clear, effort)?, effort);
    }
    Real::integer(1).subtract(&missed, effort).whole_power(&filter.k().into(), effort)
}

#[derive(Clone)]
struct StageRate {
    route: Route,
    rate: Known,
    low: Known,
    high: Option<Known>,
    interval: Option<Interval>,
}

impl StageRate {
    fn of(route: Route, solver: &impl Solver) -> Result<Self> {
        let terms =
            |filter: Filter| solver.closed_form(&filter).map(|form| Known::Terms(form, filter.n()));
        let alone = |rate: Known| Self {
            route,
            low: rate.clone(),
            high: Some(rate.clone()),
            rate,
            interval: None,
        };
        Ok(match route {
            Route::MatchesAll => alone(Known::Fraction(rational::integer(1))),
            Route::ClosedForm(filter) | Route::LargeFilter(filter) => alone(terms(filter)?),
            Route::Uneven(filter, word_bits) => alone(Known::Uneven(filter, word_bits)),
            Route::Between(independent, double) => {
                Self { high: double.map(terms).transpose()?, ..alone(terms(independent)?) }
            }
            Route::Simulated(experiment) => {
                let (hits, interval) = solver.measure(experiment)?;
                Self {
                    route,
                    rate: Known::Fraction(rational::ratio(hits, experiment.total_queries())),
                    low: Known::Fraction(interval.low.value()),
                    high: Some(Known::Fraction(interval.high.value())),
                    interval: Some(interval),
                }
            }
        })
    }
}

pub(crate) struct Delivered {
    stages: Vec<StageRate>,
    design: Design,
    hash: Option<NarrowHash>,
    keys: u64,
}

impl Delivered {
    pub(crate) fn of(built: &Built, solver: &impl Solver) -> Result<Self> {
        // Every stage is tried before any error is returned, so that a planning pass prices all.
        let stages: Vec<Result<StageRate>> =
            built.routes()?.into_iter().map(|route| StageRate::of(route, solver)).collect();
        Ok(Self {
            stages: stages.into_iter().collect::<Result<_>>()?,
            design: built.library.design()?,
            hash: built.library.hash_bits.map(NarrowHash::new).transpose()?,
            keys: built.keys(),
        })
    }

    /// Each stage by itself.
    pub(super) fn stages(&self) -> impl Iterator<Item = Self> {
        let alone = |stage: &StageRate| Self { stages: vec![stage.clone()], hash: None, ..*self };
        self.stages.iter().map(alone)
    }

    /// That of the stage that is known least well.
    pub(crate) fn basis(&self) -> Basis {
        self.loosest().0
    }

    /// The model whose rate is given. It may stand in for the library's.
    pub(crate) fn design(&self) -> Design {
        self.loosest().1
    }

    fn loosest(&self) -> (Basis, Design) {
        route::loosest(&self.routes().copied().collect::<Vec<_>>(), self.design)
    }

    /// The simulator's, where the rate is that of one simulation and nothing else.
    pub(crate) fn interval(&self) -> Option<&Interval> {
        let is_alone = self.stages.len() == 1 && self.narrow_hash().is_none();
        self.stages[0].interval.as_ref().filter(|_| is_alone)
    }

    /// The closed form, where it is that of the library's one filter and not of a stand-in.
    pub(crate) fn form(&self) -> Option<Rc<ClosedForm>> {
        match &self.stages[..] {
            [StageRate { route: Route::ClosedForm(_), rate: Known::Terms(form, _), .. }] => {
                Some(Rc::clone(form))
            }
            _ => None,
        }
    }

    pub(super) fn routes(&self) -> impl Iterator<Item = &Route> {
        self.stages.iter().map(|stage| &stage.route)
    }

    pub(super) fn narrow_hash(&self) -> Option<NarrowHash> {
        self.hash.filter(|hash| hash.bits() < WIDE_HASH)
    }

    fn overall<'a>(
        &self,
        rates: impl Iterator<Item = &'a Known>,
        effort: Effort,
        meter: &Meter,
    ) -> Result<Real> {
        let hash = self.narrow_hash();
        let mut rates =
            rates.map(|rate| rate.at(hash, effort, meter)).collect::<Result<Vec<_>>>()?;
        let rate = match rates.len() {
            1 => rates.remove(0),
            _ => chain::rate(rates.into_iter().map(Ok), effort)?,
        };
        match hash {
            Some(hash) if !rate.fraction().is_some_and(num_traits::One::is_one) => {
                hash.with_shared(self.keys, &rate, effort)
            }
            _ => Ok(rate),
        }
    }

    /// Where the basis is `Between`, this is only the lower end.
    pub(crate) fn rate(&self, effort: Effort, meter: &Meter) -> Result<Real> {
        self.overall(self.stages.iter().map(|stage| &stage.rate), effort, meter)
    }

    pub(crate) fn low(&self, effort: Effort, meter: &Meter) -> Result<Real> {
        self.overall(self.stages.iter().map(|stage| &stage.low), effort, meter)
    }

    /// `None` where the rate of `double` is the upper end, and cannot be had.
    pub(crate) fn high(&self, effort: Effort, meter: &Meter) -> Result<Option<Real>> {
        let ends: Option<Vec<_>> = self.stages.iter().map(|stage| stage.high.as_ref()).collect();
        ends.map(|ends| self.overall(ends.into_iter(), effort, meter)).transpose()
    }

    /// `None` where the target lies within what is not known of the rate.
    pub(crate) fn meets(&self, target: &BigRational, meter: &Meter) -> Result<Option<bool>> {
        let target = Real::Exact(target.clone());
        Effort::QUICK.settle(|effort| {
            let shared =
                self.hash.map_or(Real::integer(0), |hash| hash.at_least(self.keys, effort));
            if self.low(effort, meter)?.max(&shared, effort).is(Ordering::is_gt, &target, effort)? {
                return Ok(Some(false));
            }
            let Some(mut high) = self.high(effort, meter)? else { return Ok(None) };
            for route in self.routes() {
                if let Route::LargeFilter(filter) = route {
                    let excess = Real::Exact(rational::ratio(EXCESS_IN_BITS, filter.m()));
                    high = high.add(&excess, effort);
                }
            }
            Ok(high.add(&shared, effort).is(Ordering::is_le, &target, effort)?.then_some(true))
        })
    }
}
