//! Real libraries by name: what each builds when it is asked for a rate, and what that delivers.

mod built;
mod delivered;
mod description;
mod expectation;
mod report;
mod route;
mod rules;

pub(crate) use built::{Built, Request, Setting};
pub(crate) use delivered::{Delivered, Solver};
pub(crate) use description::{Checked, Library};
pub(crate) use report::Report;
pub(crate) use route::{Basis, hides_double_hashing};
pub(crate) use rules::{ALL, find};

#[cfg(test)]
mod tests;
