//! What `diagnose` is to expect of a library's filter.

use super::built::Built;
use super::delivered::Delivered;
use super::route::Route;
use crate::base::{Meter, Result};
use crate::bloom::diagnose::{Departure, Expectation};
use crate::number::Effort;

impl Delivered {
    pub(crate) fn expectation(
        &self,
        built: &Built,
        meter: &Meter,
    ) -> Result<(Expectation, Departure)> {
        let routes: Vec<Route> = self.routes().copied().collect();
        if routes.iter().any(|route| matches!(route, Route::MatchesAll)) {
            return Ok((Expectation::MatchesAll, Departure::None));
        }
        let one = |filter| Expectation::Filter { filter, hash_bits: built.library.hash_bits };
        let expectation = match routes[..] {
            [Route::ClosedForm(filter)] => one(filter),
            // The route's model only stands in, and the library's own has the spread to expect.
            [_] => one(built.filter()?),
            _ => {
                let design = built.library.design()?;
                let stages = built.stages.iter().map(|stage| stage.reached(design));
                Expectation::Chain { stages: stages.collect::<Result<_>>()? }
            }
        };
        let departure = match routes[..] {
            [Route::Simulated(_)] => {
                let low = self.low(Effort::QUICK, meter)?.approximate();
                let high = self.high(Effort::QUICK, meter)?;
                Departure::Measured([low, high.map_or(1.0, |high| high.approximate())])
            }
            _ if routes.iter().any(|route| matches!(route, Route::Uneven(..))) => {
                Departure::Uneven(self.rate(Effort::QUICK, meter)?.approximate())
            }
            _ => Departure::None,
        };
        Ok((expectation, departure))
    }
}
