//! Theorems that Coq has checked.
//!
//! A claim's own syntax tree becomes a [`Statement`]. [`proved`] says whether the bundled library
//! or a study's [`Record`] vouches for it, and needs no Coq. [`prove`] and [`recheck_library`] run
//! Coq. Nothing here reads a project: the callers hand over texts.

mod checker;
mod definitions;
mod goal;
mod library;
mod record;
mod script;
mod statement;
mod vouch;

pub(crate) use checker::{Limits, prove, recheck_library};
pub(crate) use definitions::definitions_under;
pub(crate) use goal::{Goal, skeleton};
pub(crate) use library::theorems;
pub(crate) use record::Record;
pub(crate) use script::Scripts;
pub(crate) use statement::{Claim, Forall, Statement};
pub(crate) use vouch::{Proved, Prover, proved};

#[cfg(test)]
mod tests;
