//! Sums, extremes and counts, over a domain or over the rows of a table.

use std::cell::RefCell;
use std::ops::ControlFlow;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Evaluator;
use crate::base::text::grouped;
use crate::base::{Error, Result};
use crate::claim::functions::{self, Fold};
use crate::claim::instances::{Choice, Instances, Walk};
use crate::claim::scope::Scope;
use crate::claim::syntax::{Domain, Expr};
use crate::claim::value::{Pending, Value};
use crate::number::Effort;

const MAX_ROWS: usize = 100_000;

type Rows<'a> = Rc<(Vec<Scope<'a>>, Choice)>;

/// The rows of each table that an aggregate has run over. `None` while they are being chosen.
pub(super) type TableRows<'a> = RefCell<FxHashMap<&'a str, Option<Result<Rows<'a>>>>>;

impl<'a> Evaluator<'a> {
    pub(super) fn fold(
        &self,
        function: &str,
        body: &'a Expr,
        domain: &'a Domain,
        scope: &Scope<'a>,
        effort: Effort,
    ) -> Result<Value> {
        let (mut fold, mut pending) = (Fold::new(function), Pending::default());
        let choice = self.for_each(domain, scope, &mut |inner| {
            self.add_term(&mut fold, &mut pending, body, inner, effort).map(ControlFlow::Continue)
        })?;
        pending.release()?;
        choice.pass_to(&mut fold.provenance);
        fold.finish()
    }

    pub(super) fn aggregate(
        &self,
        function: &str,
        body: &'a Expr,
        table: &'a str,
        scope: &Scope<'a>,
        effort: Effort,
    ) -> Result<Value> {
        let instances = self.globals.tables.get(table);
        let instances =
            instances.ok_or_else(|| Error::input(format!("unknown table `{table}`")))?;
        let (rows, choice) = &*self.rows_of(table, instances)?;
        let (mut fold, mut pending) = (Fold::new(function), Pending::default());
        let (outer, repeats) = (Rc::new(scope.clone()), scope.repeats * rows.len() as f64);
        for row in rows {
            let inner =
                Scope { outer: Some(outer.clone()), repeats, ..row.clone() }.in_table(instances);
            let effort = super::first_effort(effort, inner.methods);
            self.add_term(&mut fold, &mut pending, body, &inner, effort)
                .map_err(|error| row.locate(error))?;
        }
        pending.release()?;
        choice.pass_to(&mut fold.provenance);
        fold.finish()
    }

    fn add_term(
        &self,
        fold: &mut Fold,
        pending: &mut Pending,
        body: &'a Expr,
        scope: &Scope<'a>,
        effort: Effort,
    ) -> Result<()> {
        self.keep_plan_short()?;
        let term = pending.hold(self.evaluate(body, scope, effort))?;
        // With a term missing, the others could overflow where all of them together do not.
        if let Some(term) = term.filter(|_| !pending.is_deferred()) {
            let operands = fold.number.iter().map(|(so_far, _)| so_far).chain(term.number().ok());
            self.meter.charge("evaluating", functions::price(operands, effort))?;
            pending.hold(fold.add(&term, scope.bindings.last().map(|(_, at)| at), effort))?;
        }
        Ok(())
    }

    fn rows_of(&self, table: &'a str, instances: &'a Instances) -> Result<Rows<'a>> {
        if let Some(known) = self.table_rows.borrow().get(table) {
            return known.clone().unwrap_or_else(|| {
                Err(Error::input(format!(
                    "the rows of `{table}` are chosen by their own aggregate"
                ))
                .with_hint("run the aggregate over a second table, which has all the rows"))
            });
        }
        self.table_rows.borrow_mut().insert(table, None);
        let mut rows = Vec::new();
        let choice = instances.for_each(self, Walk::Whole, |row, _| {
            if rows.len() == MAX_ROWS {
                let most = grouped(MAX_ROWS);
                return Err(Error::limit(format!("`{table}` has more than {most} rows")));
            }
            // The cells of all rows together might not fit in memory.
            rows.push(Scope { columns: None, ..row.clone() });
            Ok(ControlFlow::Continue(()))
        });
        self.table_rows.borrow_mut().remove(table);
        self.memory.unless_unwinding()?;
        let outcome = choice.map(|choice| Rc::new((rows, choice)));
        self.table_rows.borrow_mut().insert(table, Some(outcome.clone()));
        outcome
    }
}
