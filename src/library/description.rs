//! What is known about one library.

use std::fmt;

use serde::Serialize;

use crate::base::{Error, Result};
use crate::bloom::scatter::Scatter;
use crate::bloom::{Design, Filter};

/// How far a sizing rule has been checked.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Checked {
    /// The project's checks run the library, and compare its m and k.
    Run,
    /// Its source was read, and no check runs it.
    Read,
}

impl fmt::Display for Checked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// A sizing rule. It works in IEEE doubles, in the library's own order of operations.
#[derive(Clone, Copy)]
pub(super) enum Rule {
    /// From the keys planned for, the rate asked for, and the keys really held.
    ByRate(fn(u64, f64, u64) -> Result<Plan>),
    /// From the keys held, and the bits for each.
    ByBitsPerKey(fn(u64, f64) -> Result<Plan>),
}

/// One bit array.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Stage {
    pub(crate) m: u64,
    /// With none, every query is a hit.
    pub(crate) k: u64,
    pub(crate) keys: u64,
    /// Positions are hash words of so many bits, reduced by a remainder.
    pub(super) word_bits: u32,
}

impl Stage {
    pub(super) fn new(m: u64, k: u64, keys: u64) -> Self {
        Self { m, k, keys, word_bits: 64 }
    }

    /// The part of the array that positions reach. One that is a remainder of a word cannot lie
    /// past the largest word, unless each slice has a word of its own.
    pub(super) fn reached(&self, design: Design) -> Result<Filter> {
        let words = (1u64.checked_shl(self.word_bits))
            .filter(|_| design.model().scatter() != Scatter::Sliced);
        design.filter(words.map_or(self.m, |words| self.m.min(words)), self.keys, self.k)
    }
}

/// What a rule gives.
pub(super) struct Plan {
    pub(super) stages: Vec<Stage>,
    /// What is unusual about this case, such as a cap that was reached.
    pub(super) notes: Vec<String>,
}

impl Plan {
    pub(super) fn of(stage: Stage) -> Self {
        Self { stages: vec![stage], notes: Vec::new() }
    }

    /// Stages that are filled in turn. Each has `growth` times the capacity of the one before, and
    /// `tightening` times its rate.
    pub(super) fn chain(
        (mut capacity, mut rate): (u64, f64),
        (growth, tightening): (u64, f64),
        mut keys: u64,
        stage: fn(u64, f64, u64) -> Result<Stage>,
    ) -> Result<Self> {
        let mut stages = Vec::new();
        while keys > 0 || stages.is_empty() {
            stages.push(stage(capacity, rate, keys.min(capacity))?);
            keys = keys.saturating_sub(capacity);
            (capacity, rate) = (capacity.saturating_mul(growth), rate * tightening);
        }
        let note = "the stages are taken as independent, and a key that already looks present as \
                    stored, though the library skips it";
        let is_chain = stages.len() > 1;
        Ok(Self { stages, notes: Vec::new() }.noting(is_chain, note))
    }

    pub(super) fn noting(mut self, applies: bool, note: impl Into<String>) -> Self {
        self.notes.extend(applies.then(|| note.into()));
        self
    }
}

/// A size that a rule worked out as a double.
pub(super) fn whole_bits(bits: f64) -> Result<u64> {
    if (0.0..(1u64 << 63) as f64).contains(&bits) {
        return Ok(bits as u64);
    }
    Err(Error::limit("the filter would have 2^63 bits or more"))
}

#[derive(Serialize)]
pub(crate) struct Library {
    pub(crate) name: &'static str,
    /// The call that the rule is that of.
    pub(crate) call: &'static str,
    pub(crate) version: &'static str,
    pub(crate) source: &'static str,
    pub(crate) checked: Checked,
    pub(crate) model: &'static str,
    /// Where the model departs from the library, beyond taking its hash as random.
    pub(crate) approximation: Option<&'static str>,
    /// The width of the one hash that all positions come from, if they do.
    pub(crate) hash_bits: Option<u64>,
    /// The rule in words.
    pub(crate) sizing: &'static str,
    pub(crate) caps: Option<&'static str>,
    /// It adds a stage whenever the last is full.
    pub(crate) grows: bool,
    #[serde(skip)]
    pub(super) rule: Rule,
}

impl Library {
    /// Whether it is given bits for each key, and not a rate.
    pub(crate) fn takes_bits_per_key(&self) -> bool {
        matches!(self.rule, Rule::ByBitsPerKey(_))
    }

    pub(crate) fn design(&self) -> Result<Design> {
        Design::new(self.model, None)
    }
}
