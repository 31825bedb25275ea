//! What a plan does not know yet.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

/// A kind of entry with anything unknown.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Gap {
    Value,
    Table,
    /// A table that may lack rows.
    Rows,
    /// A table that may lack columns.
    Columns,
    Claim,
    Figure,
    Rejection,
    Simulation,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Unfinished {
    pub(super) entries: BTreeMap<Gap, BTreeSet<String>>,
    /// Whether the list of references may lack names.
    pub(super) references: bool,
}

impl Unfinished {
    pub(super) fn insert(&mut self, gap: Gap, name: &str) {
        self.entries.entry(gap).or_default().insert(name.to_owned());
    }

    pub(crate) fn has(&self, gap: Gap, name: &str) -> bool {
        self.entries.get(&gap).is_some_and(|names| names.contains(name))
    }

    pub(crate) fn has_any(&self, gap: Gap) -> bool {
        self.entries.contains_key(&gap)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.entries.is_empty() && !self.references
    }
}
