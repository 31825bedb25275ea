//! What a reviewer asks of a project. Every answer is computed from the studies again.

mod article;
mod caveats;
pub(crate) mod claims;
pub(crate) mod diff;
mod examined;
pub(crate) mod explain;
mod names;
mod outcome;
pub(crate) mod page;
mod part;
mod sentences;

pub(crate) use self::examined::{Depth, Examined, Warning, examine, pick_study};
pub(crate) use self::outcome::Outcome;
pub(crate) use self::sentences::Sentence;
