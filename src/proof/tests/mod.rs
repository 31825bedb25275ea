//! The tests that run Coq are ignored by default. `.ci/steps/proofs` runs them.

mod agreement;
mod checker;
mod citing;
mod library;
mod statements;

use super::{Claim, Forall, Goal, Meaning, Names, Scripts, Statement};
use crate::base::{Result, Source};
use crate::claim::{Formula, Origin};

const USUAL: &str = "m >= 1, n >= 0, k >= 1";

fn formula(text: &str) -> Formula {
    Formula::parse(text, Origin::of("study.toml", text)).unwrap()
}

/// A study in which every name that it does not define is a variable of the instances.
#[derive(Default)]
struct Study {
    values: Vec<(String, Formula)>,
    columns: Vec<(&'static str, Formula)>,
    quoted: Vec<&'static str>,
    functions: Vec<(&'static str, Vec<String>, Formula)>,
}

impl Study {
    fn value(mut self, name: &str, text: &str) -> Self {
        self.values.push((name.to_owned(), formula(text)));
        self
    }

    fn column(mut self, name: &'static str, text: &str) -> Self {
        self.columns.push((name, formula(text)));
        self
    }

    fn with_function(mut self, name: &'static str, parameters: &[&str], text: &str) -> Self {
        self.functions.push((
            name,
            parameters.iter().map(|it| (*it).to_owned()).collect(),
            formula(text),
        ));
        self
    }

    /// An empty text stands for a key that is left out.
    fn state(&self, check: &str, forall: &str, condition: &str) -> Result<Statement> {
        let forall = (!forall.is_empty())
            .then(|| Forall::parse(forall, Origin::of("study.toml", forall)))
            .transpose()?;
        let condition = (!condition.is_empty()).then(|| formula(condition));
        Statement::of(
            Claim {
                check: &formula(check),
                forall: forall.as_ref(),
                condition: condition.as_ref(),
            },
            self,
        )
    }
}

impl Names for Study {
    fn in_claim(&self, name: &str) -> Option<Meaning<'_>> {
        let column =
            self.columns.iter().find(|(it, _)| *it == name).map(|(_, it)| Meaning::Column(it));
        column.or_else(|| self.in_study(name)).or(Some(Meaning::Variable))
    }

    fn in_study(&self, name: &str) -> Option<Meaning<'_>> {
        let value = self.values.iter().find(|(it, _)| it == name).map(|(_, it)| Meaning::Value(it));
        value.or_else(|| self.quoted.contains(&name).then_some(Meaning::Quoted))
    }

    fn function(&self, name: &str) -> Option<(&[String], &Formula)> {
        self.functions
            .iter()
            .find(|(it, ..)| *it == name)
            .map(|(_, parameters, body)| (&parameters[..], body))
    }
}

fn state(check: &str, forall: &str, condition: &str) -> Result<Statement> {
    Study::default().state(check, forall, condition)
}

fn goal(name: &str, check: &str, forall: &str, condition: &str) -> Goal {
    Goal::new(name, state(check, forall, condition).unwrap()).unwrap()
}

fn file(text: &str) -> Scripts {
    files(&[("templates/s/proof.v", text)])
}

fn files(named: &[(&str, &str)]) -> Scripts {
    Scripts::new(named.iter().map(|(name, text)| Source::new(name, text)).collect())
}

fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn assert_fails<T: std::fmt::Debug>(outcome: Result<T>, words: &str) {
    let error = outcome.expect_err(words).to_string();
    assert!(error.contains(words), "expected `{words}` in: {error}");
}
