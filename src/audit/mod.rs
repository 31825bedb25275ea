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
use crate::base::{Budget, Meter, Result};

/// The least that a row costs.
const ROW_PRICE: f64 = 15_000.0;

/// One judgement for each row. A row that cannot be read or afforded is `invalid`, and the others go on.
pub(crate) fn judge_all(sheet: &Sheet, budget: &Budget) -> Result<Vec<Judgement>> {
    const JOB: &str = "the audit";
    let (meter, of_a_row) = (budget.meter(), Budget { progress: None, ..budget.clone() });
    let attempt = |row, meter: &Meter| {
        question::read(sheet, row).and_then(|question| judge::judge(&question, meter))
    };
    // The first pass judges the quick rows, and adds up the price of the others.
    let job = meter.start(JOB, sheet.rows.len() as f64 * ROW_PRICE, sheet.rows.len() as u64)?;
    let first_pass = sheet.rows.par_iter().map(|row| {
        let (outcome, price) = of_a_row.rehearse(|planner| attempt(row, planner));
        job.advance(1);
        meter.charge(JOB, (price as f64 - ROW_PRICE).max(0.0)).map(|()| outcome)
    });
    let outcomes: Vec<Option<Result<Judgement>>> = first_pass.collect::<Result<_>>()?;
    drop(job);
    let (priced, meter) = (meter.spent() as f64, budget.meter());
    let left = outcomes.iter().filter(|outcome| outcome.is_none()).count();
    let job = meter.start(JOB, priced, left as u64)?;
    let second_pass = outcomes.into_par_iter().zip(&sheet.rows).map(|(outcome, row)| {
        let outcome = outcome.unwrap_or_else(|| {
            let outcome = attempt(row, &of_a_row.meter());
            job.advance(1);
            outcome
        });
        outcome.unwrap_or_else(|error| Judgement::of_error(&error))
    });
    Ok(second_pass.collect())
}
