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

/// What is remembered of aggregates. Each is known by the address of its body.
#[derive(Default)]
pub(super) struct Aggregates<'a> {
    /// By the table's name. `None` while they are being chosen.
    rows: RefCell<FxHashMap<&'a str, Option<Result<Rows<'a>>>>>,
    /// Whether the body names nothing of the scope that the aggregate stands in.
    is_closed: RefCell<FxHashMap<*const Expr, bool>>,
    /// Of those that are closed.
    results: RefCell<FxHashMap<(*const Expr, Effort), Result<Value>>>,
}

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
        let run = |outer| self.over_rows(function, body, (table, instances), outer, effort);
        let Aggregates { is_closed, results, .. } = &self.aggregates;
        let address = std::ptr::from_ref(body);
        let is_closed = *is_closed.borrow_mut().entry(address).or_insert_with(|| {
            let own = instances.locals().unwrap_or_default();
            !body.mentions(&|name| scope.binds(name) && !own.iter().any(|it| it == name))
        });
        if !is_closed {
            return run(Some(scope.clone().into()));
        }
        if let Some(known) = results.borrow().get(&(address, effort)) {
            return known.clone();
        }
        let result = run(None);
        if self.is_worth_keeping(&result) {
            results.borrow_mut().insert((address, effort), result.clone());
        }
        result
    }

    fn over_rows(
        &self,
        function: &str,
        body: &'a Expr,
        (table, instances): (&'a str, &'a Instances),
        outer: Option<Rc<Scope<'a>>>,
        effort: Effort,
    ) -> Result<Value> {
        let (rows, choice) = &*self.rows_of(table, instances)?;
        let (mut fold, mut pending) = (Fold::new(function), Pending::default());
        let repeats = outer.as_ref().map_or(1.0, |outer| outer.repeats) * rows.len() as f64;
        for row in rows {
            let inner = Scope { outer: outer.clone(), repeats, ..row.clone() }.in_table(instances);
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
        if let Some(known) = self.aggregates.rows.borrow().get(table) {
            return known.clone().unwrap_or_else(|| {
                Err(Error::input(format!(
                    "the rows of `{table}` are chosen by their own aggregate"
                ))
                .with_hint("run the aggregate over a second table, which has all the rows"))
            });
        }
        self.aggregates.rows.borrow_mut().insert(table, None);
        let mut rows = Vec::new();
        let choice = instances.for_each(self, Walk::Whole, &mut |row, _| {
            if rows.len() == MAX_ROWS {
                let most = grouped(MAX_ROWS);
                return Err(Error::limit(format!("`{table}` has more than {most} rows")));
            }
            // The cells of all rows together might not fit in memory.
            rows.push(Scope { columns: None, ..row.clone() });
            Ok(ControlFlow::Continue(()))
        });
        self.aggregates.rows.borrow_mut().remove(table);
        self.memory.unless_unwinding()?;
        let outcome = choice.map(|choice| Rc::new((rows, choice)));
        self.aggregates.rows.borrow_mut().insert(table, Some(outcome.clone()));
        outcome
    }
}
