//! One answer in both of its forms, so that parts can be added to it, or a sweep can collect many.

use serde_json::Value;

use super::wording;
use crate::base::Result;
use crate::cli::terminal::Terminal;
use crate::number::{Effort, Printed, Real};

pub(super) struct Reply {
    pub(super) json: Value,
    fields: Vec<(String, String)>,
}

impl Reply {
    pub(super) fn new(json: Value) -> Self {
        Self { json, fields: Vec::new() }
    }

    pub(super) fn field(&mut self, label: &str, text: impl Into<String>) {
        self.fields.push((label.to_owned(), text.into()));
    }

    /// More about the field above.
    pub(super) fn note(&mut self, text: Option<String>) {
        text.into_iter().for_each(|text| self.field("", text));
    }

    /// A rate as a decimal, as a percentage and as odds.
    pub(super) fn rate(
        &mut self,
        label: &str,
        printed: &Printed,
        at: &dyn Fn(Effort) -> Result<Real>,
    ) {
        self.field(label, format!("{} ({})", printed.decimal, wording::in_other_words(at)));
    }

    pub(super) fn fraction(&mut self, printed: &Printed) {
        if let Some(fraction) = printed.fraction.as_ref().filter(|text| text.contains('/')) {
            self.field("fraction", fraction);
        }
    }

    pub(super) fn print(&self, terminal: &Terminal) -> Result<()> {
        terminal.result(&self.json, |lines| {
            self.fields.iter().for_each(|(label, text)| lines.field(label, text));
        })
    }
}
