//! Reviewing a table of published numbers.

mod cell;
mod columns;
mod heading;
mod judge;
mod noise;
mod page;
mod question;
mod sheet;

use rayon::prelude::*;

pub(crate) use self::columns::Choices;
pub(crate) use self::judge::{Judgement, Verdict, headline, tally};
pub(crate) use self::page::page;
pub(crate) use self::sheet::{Sheet, Skipped, Taken};
use crate::base::{Budget, Error, Result};

/// The least that a row costs.
const ROW_PRICE: f64 = 15_000.0;

/// One judgement for each row. A row that cannot be read or afforded is `invalid`, and the others go on.
pub(crate) fn judge_all(sheet: &Sheet, budget: &Budget) -> Result<Vec<Judgement>> {
    const JOB: &str = "the audit";
    let (meter, of_a_row) = (budget.meter(), Budget { progress: None, ..budget.clone() });
    let attempt = |row, meter: &_| {
        question::read(sheet, row).and_then(|question| judge::judge(&question, meter))
    };
    // The first pass judges the quick rows, and adds up the price of the others.
    let job = meter.start(JOB, sheet.rows.len() as f64 * ROW_PRICE, sheet.rows.len() as u64)?;
    let first_pass = sheet.rows.par_iter().map(|row| {
        let planner = of_a_row.planner();
        let outcome = attempt(row, &planner);
        job.advance(1);
        meter.charge(JOB, (planner.spent() as f64 - ROW_PRICE).max(0.0)).map(|()| outcome)
    });
    let mut outcomes: Vec<Result<Judgement>> = first_pass.collect::<Result<_>>()?;
    drop(job);
    let is_deferred = |outcome: &Result<Judgement>| outcome.as_ref().is_err_and(Error::is_deferred);
    let (priced, meter) = (meter.spent() as f64, budget.meter());
    let job = meter.start(
        JOB,
        priced,
        outcomes.iter().filter(|outcome| is_deferred(outcome)).count() as u64,
    )?;
    outcomes.par_iter_mut().zip(&sheet.rows).filter(|(outcome, _)| is_deferred(outcome)).for_each(
        |(outcome, row)| {
            *outcome = attempt(row, &of_a_row.meter());
            job.advance(1);
        },
    );
    Ok(outcomes
        .into_iter()
        .map(|outcome| outcome.unwrap_or_else(|error| Judgement::of_error(&error)))
        .collect())
}
