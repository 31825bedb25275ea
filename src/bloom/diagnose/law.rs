//! A distribution on finitely many points, kept short without blurring its tails.

use crate::base::{Meter, Result};

/// Above this mean a Poisson count is as good as normal: its skew is under 1e-3.
const NEARLY_NORMAL: f64 = 1e6;
const PRICE_OF_A_PAIR: f64 = 80.0;

/// Values in rising order, each with its chance.
#[derive(Debug, Clone)]
pub(super) struct Law(Vec<(f64, f64)>);

/// How much of a law is kept.
#[derive(Debug, Clone, Copy)]
pub(super) struct Grain {
    /// Points are pooled over about so many standard deviations of a normal curve.
    pub(super) step: f64,
    /// A point with less chance is dropped.
    pub(super) negligible: f64,
}

impl Grain {
    pub(super) const FINE: Self = Self { step: 0.03, negligible: 1e-14 };
    /// For a law that will be combined with others, which smooths it.
    pub(super) const MEDIUM: Self = Self { step: 0.12, ..Self::FINE };
    pub(super) const COARSE: Self = Self { step: 0.3, ..Self::FINE };

    /// A rare value counts for more where so many copies each have a chance of it.
    pub(super) fn for_copies(self, copies: u64) -> Self {
        Self { negligible: self.negligible / copies as f64, ..self }
    }
}

impl Law {
    pub(super) fn certain(value: f64) -> Self {
        Self(vec![(value, 1.0)])
    }

    /// From values in any order, with weights in proportion to their chances.
    pub(super) fn of(points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        Self::of_list(points.into_iter().collect())
    }

    /// Not generic, so that the sort is compiled once.
    fn of_list(mut points: Vec<(f64, f64)>) -> Self {
        points.retain(|(_, weight)| *weight > 0.0);
        points.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        points.dedup_by(|next, kept| {
            let same = next.0 == kept.0;
            kept.1 += if same { next.1 } else { 0.0 };
            same
        });
        let total: f64 = points.iter().map(|(_, weight)| weight).sum();
        points.iter_mut().for_each(|(_, weight)| *weight /= total);
        Self(points)
    }

    pub(super) fn standard_normal() -> Self {
        Self::of((-550..=550).map(|i| f64::from(i) / 50.0).map(|z| (z, libm::exp(-z * z / 2.0))))
    }

    pub(super) fn poisson(mean: f64) -> Self {
        if mean > NEARLY_NORMAL {
            return Self::standard_normal().map(|z| mean + z * mean.sqrt());
        }
        let reach = 12.0 * mean.sqrt() + 40.0;
        let mut weight = 1.0;
        Self::of(((mean - reach).max(0.0) as u64..=(mean + reach) as u64).map(|count| {
            let point = (count as f64, weight);
            weight *= mean / (count + 1) as f64;
            point
        }))
    }

    pub(super) fn points(&self) -> impl DoubleEndedIterator<Item = (f64, f64)> + '_ {
        self.0.iter().copied()
    }

    pub(super) fn map(&self, function: impl Fn(f64) -> f64) -> Self {
        Self::of(self.points().map(|(value, chance)| (function(value), chance)))
    }

    pub(super) fn average(&self, function: impl Fn(f64) -> f64) -> f64 {
        self.points().map(|(value, chance)| chance * function(value)).sum()
    }

    pub(super) fn mean(&self) -> f64 {
        self.average(|value| value)
    }

    pub(super) fn without(&self, grain: Grain) -> Self {
        Self::of(self.points().filter(|(_, chance)| *chance > grain.negligible))
    }

    /// Replaces each run of points by two that have its first three moments. Runs are short in
    /// the tails, and a point with a large chance stays where it is.
    pub(super) fn pooled(&self, grain: Grain) -> Self {
        let mut seen = 0.0;
        let middle = self.0.iter().position(|(_, chance)| {
            seen += chance;
            seen > 0.5
        });
        let (lower, upper) = self.0.split_at(middle.unwrap_or(0));
        let mut pooled = pool_inward(lower.iter().copied(), grain.step);
        pooled.extend(pool_inward(upper.iter().rev().copied(), grain.step));
        Self::of(pooled).without(grain)
    }

    /// The law of `operation(a, b)` for independent a and b.
    pub(super) fn combined(
        &self,
        other: &Self,
        operation: impl Fn(f64, f64) -> f64,
        grain: Grain,
        meter: &Meter,
    ) -> Result<Self> {
        let pairs = (self.0.len() * other.0.len()) as f64;
        meter.charge("the spread between filters", pairs * PRICE_OF_A_PAIR)?;
        let mut points = Vec::new();
        for (a, chance_of_a) in self.points() {
            let likely = other.points().filter(|b| b.1 * chance_of_a > grain.negligible);
            points.extend(likely.map(|(b, chance)| (operation(a, b), chance * chance_of_a)));
        }
        Ok(Self::of(points).pooled(grain))
    }

    /// The sum or the product of so many independent copies, by doubling.
    pub(super) fn repeated(
        &self,
        copies: u64,
        operation: fn(f64, f64) -> f64,
        grain: Grain,
        meter: &Meter,
    ) -> Result<Self> {
        let on_the_way = Grain { step: grain.step.max(Grain::MEDIUM.step), ..grain };
        let one = self.pooled(if copies == 1 { grain } else { on_the_way.for_copies(copies) });
        let mut law = one.clone();
        for level in (0..copies.ilog2()).rev() {
            let usual = on_the_way.for_copies(2 << level);
            let last = if level == 0 { grain } else { usual };
            law = if copies >> level & 1 == 1 {
                law.combined(&law, operation, usual, meter)?
                    .combined(&one, operation, last, meter)?
            } else {
                law.combined(&law, operation, last, meter)?
            };
        }
        Ok(law)
    }
}

/// Pools points that come from the end of a tail toward the median.
fn pool_inward(points: impl Iterator<Item = (f64, f64)>, step: f64) -> Vec<(f64, f64)> {
    let (mut pooled, mut run, mut seen, mut end) = (Vec::new(), Vec::new(), 0.0, 0.0);
    for (value, chance) in points {
        seen += chance;
        if seen > end {
            pooled.extend(as_two_points(std::mem::take(&mut run)));
            let depth = (-2.0 * libm::log(seen.min(1.0))).sqrt();
            end = libm::exp(-(depth - step).max(0.0).powi(2) / 2.0);
            if chance > end - seen {
                end = seen;
            }
        }
        run.push((value, chance));
    }
    pooled.extend(as_two_points(run));
    pooled
}

/// Gauss's rule, whose points lie within the run.
fn as_two_points(run: Vec<(f64, f64)>) -> Vec<(f64, f64)> {
    if run.len() <= 2 {
        return run;
    }
    // In units of the run's width, so that the cubes of tiny rates do not underflow.
    let (start, width) = (run[0].0, run[run.len() - 1].0 - run[0].0);
    let total: f64 = run.iter().map(|(_, chance)| chance).sum();
    let moment = |about: f64, order: i32| {
        let term =
            |(value, chance): &(f64, f64)| chance * ((value - start) / width - about).powi(order);
        run.iter().map(term).sum::<f64>() / total
    };
    let mean = moment(0.0, 1);
    let (variance, third) = (moment(mean, 2), moment(mean, 3));
    let lean = third / (2.0 * variance);
    let radius = (variance + lean * lean).sqrt();
    let point = |side: f64| {
        let at = (mean + lean + side * radius).clamp(0.0, 1.0);
        (start + width * at, total * (1.0 - side * lean / radius) / 2.0)
    };
    vec![point(-1.0), point(1.0)]
}
