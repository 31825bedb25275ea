//! The functions of the language. Each takes values that are already worked out.

mod arithmetic;
mod call;
mod filters;
mod fold;
mod libraries;

pub(super) use arithmetic::{PI, ROUNDS_TO, pi, price};
pub(super) use call::{Call, Function};
pub(super) use fold::{FOLDS, Fold};

use crate::base::Format;

/// Functions that decide for themselves which arguments to evaluate, and how, with their
/// parameters.
pub(super) const FORMS: [(&str, &[&str]); 2] =
    [("if", &["condition", "then", "otherwise"]), ("fraction", &["x"])];

fn all() -> impl Iterator<Item = &'static Function> {
    filters::FUNCTIONS.iter().chain(arithmetic::FUNCTIONS).chain(libraries::FUNCTIONS)
}

pub(super) fn find(name: &str) -> Option<&'static Function> {
    all().find(|function| function.name == name)
}

/// Every built-in function's name, with the first format that has it.
pub(super) fn names() -> impl Iterator<Item = (&'static str, Format)> {
    let plain = all().map(|function| (function.name, function.since));
    plain.chain(FOLDS).chain(FORMS.map(|(name, _)| (name, Format::One)))
}

pub(super) fn introduced_in(name: &str) -> Option<Format> {
    names().find(|(known, _)| *known == name).map(|(_, since)| since)
}

pub(super) fn is_fold(name: &str) -> bool {
    FOLDS.iter().any(|(fold, _)| *fold == name)
}
