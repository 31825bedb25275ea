//! The names that an expression sees besides the study's values.

use std::cell::RefCell;
use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::instances::Instances;
use super::value::Value;
use crate::base::text::abridged;
use crate::base::{Error, Result};
use crate::bloom::Method;
use crate::number::Effort;

/// A table's columns, at one visit to one of its rows.
#[derive(Debug)]
pub(super) struct Columns<'a> {
    pub(super) table: &'a Instances,
    /// Those that have been named so far, by their index.
    pub(super) known: RefCell<FxHashMap<(usize, Effort), Result<Value>>>,
    /// How many rows are visited. No domain within a row adds to a column's work.
    repeats: f64,
}

#[derive(Debug, Clone)]
pub(crate) struct Scope<'a> {
    pub(super) bindings: Vec<(&'a str, Value)>,
    /// How many of the bindings are the row's own. A column sees only those.
    pub(super) row: usize,
    pub(super) columns: Option<Rc<Columns<'a>>>,
    /// Around an aggregate over a table, the scope in which it stands.
    pub(super) outer: Option<Rc<Self>>,
    /// The methods of `exact`. None means the closed form.
    pub(super) methods: &'a [Method],
    /// How often the domains around it will bring evaluation here.
    pub(super) repeats: f64,
}

impl<'a> Scope<'a> {
    pub(crate) fn with_methods(methods: &'a [Method]) -> Self {
        Self { bindings: Vec::new(), row: 0, columns: None, outer: None, methods, repeats: 1.0 }
    }

    /// The bindings become a row of the table, with no column worked out yet.
    pub(super) fn in_table(self, table: &'a Instances) -> Self {
        let columns = Columns { table, known: RefCell::default(), repeats: self.repeats };
        Self { row: self.bindings.len(), columns: Some(columns.into()), ..self }
    }

    /// What a column sees.
    pub(super) fn of_row(&self) -> Self {
        let (bindings, columns) = (self.bindings[..self.row].to_vec(), self.columns.clone());
        let repeats = columns.as_ref().map_or(self.repeats, |columns| columns.repeats);
        Self { bindings, columns, outer: None, repeats, ..*self }
    }

    /// Whether the name is a variable or a column, here or further out.
    pub(super) fn binds(&self, name: &str) -> bool {
        let mut columns = self.columns.iter().flat_map(|columns| &columns.table.columns);
        self.bindings.iter().any(|(bound, _)| *bound == name)
            || columns.any(|(column, _)| column == name)
            || self.outer.as_ref().is_some_and(|outer| outer.binds(name))
    }

    pub(crate) fn variables(&self) -> impl Iterator<Item = (&'a str, &Value)> {
        self.bindings.iter().map(|(name, value)| (*name, value))
    }

    /// Each variable with its exact value.
    pub(crate) fn inputs(&self) -> IndexMap<String, String> {
        self.variables().map(|(name, value)| (name.to_owned(), value.spelled())).collect()
    }

    /// Says in an error which instance it is about.
    pub(crate) fn locate(&self, error: Error) -> Error {
        if error.is_deferred() || self.row == 0 {
            return error;
        }
        error.reworded(|message| format!("{message} (where {})", describe(&self.inputs())))
    }
}

/// `m = 2, n = 1`, for messages.
pub(crate) fn describe(inputs: &IndexMap<String, String>) -> String {
    let pairs: Vec<String> =
        inputs.iter().map(|(name, value)| format!("{name} = {}", abridged(value, 60))).collect();
    pairs.join(", ")
}
