//! From a claim to the statement that Coq must accept.
//!
//! `translate` resolves names and makes a term, `defined` finds what must hold for the engine to
//! give that term a value, and `print` writes both in Coq's syntax.

mod defined;
mod forall;
mod functions;
mod print;
mod term;
mod translate;
mod whole;

pub(crate) use forall::Forall;
#[cfg(test)]
pub(super) use functions::FUNCTIONS;

use crate::base::Result;
use crate::claim::{Formula, Globals, Instances};
use defined::Known;
use print::Naming;
use term::{Op, Term, Variable};
use translate::Translator;

/// The parts of a claim that a theorem is about.
#[derive(Clone, Copy)]
pub(crate) struct Claim<'a> {
    pub(crate) check: &'a Formula,
    pub(crate) forall: Option<&'a Forall>,
    /// The claim's `where`.
    pub(crate) condition: Option<&'a Formula>,
    /// Their variables and columns hide the study's values.
    pub(crate) instances: &'a Instances,
}

/// It says that wherever `forall` and `where` hold, the check has a value and is true.
#[derive(Debug, Clone)]
pub(crate) struct Statement {
    text: String,
    canonical: String,
}

impl Statement {
    /// # Errors
    /// If the claim uses anything that has no exact counterpart in the library.
    pub(crate) fn of(claim: Claim, globals: &Globals) -> Result<Self> {
        let variables =
            claim.forall.map_or(Ok(Vec::new()), |forall| forall.variables(claim.instances))?;
        let mut translator = Translator::new(globals, claim.instances, &variables);
        let check = translator.truth_of(claim.check)?;
        let condition = claim.condition.map(|it| translator.truth_of(it)).transpose()?;

        // The order in which `forall` lists them must make no difference to a match.
        let mut used = Vec::new();
        std::iter::once(&check)
            .chain(&condition)
            .for_each(|term| term.collect_variables(&mut used));
        let mut by_use = variables.clone();
        by_use.sort_by_key(|variable| {
            let first_use = used.iter().position(|id| *id == variable.id);
            (first_use.unwrap_or(usize::MAX), variable.least.clone())
        });

        let write = |variables: &[Variable], naming| {
            print::statement(variables, &body(variables, condition.clone(), check.clone()), naming)
        };
        Ok(Self {
            text: write(&variables, Naming::Author),
            canonical: write(&by_use, Naming::Numbered),
        })
    }

    /// In Coq's syntax, with the author's names for variables. It needs `Bloomproof.Definitions`.
    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    /// Whether the two differ at most in the names and the order of their variables.
    pub(crate) fn matches(&self, other: &Self) -> bool {
        self.canonical == other.canonical
    }
}

fn body(variables: &[Variable], condition: Option<Term>, check: Term) -> Term {
    let provided = |needs: Vec<Term>, term| {
        if needs.is_empty() { term } else { Term::new(Op::And, [Term::new(Op::Each, needs), term]) }
    };
    let implied = |premises: Vec<Term>, term| {
        premises.into_iter().rfold(term, |rest, premise| Term::new(Op::Implies, [premise, rest]))
    };
    let premises = condition.as_ref().map_or(Vec::new(), Term::conjuncts);
    let conclusion = provided(Known(premises.clone()).needs(&check), check);
    let condition_needs = condition.map_or(Vec::new(), |it| Known(Vec::new()).needs(&it));
    let bounds = variables.iter().filter_map(Variable::bound).collect();
    implied(bounds, provided(condition_needs, implied(premises, conclusion)))
}
