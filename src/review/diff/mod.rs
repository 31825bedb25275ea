//! Which results differ between two versions of a project, and which sentences rest on them.

mod restated;
mod rows;

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;

pub(crate) use self::restated::Restated;
use super::examined::Examined;
use super::names;
use super::outcome::Outcome;
use super::part::Part;
use super::sentences::{Sentence, Sentences};
use crate::study::evidence::Evidence;

#[derive(Debug, Default, Serialize)]
pub(crate) struct Difference {
    pub(crate) changes: Vec<Change>,
    pub(crate) restated: Vec<Restated>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Change {
    pub(crate) study: String,
    pub(crate) name: String,
    /// `value`, `cell`, `claim`, or `number` for one such as `grid.instances`.
    pub(crate) kind: &'static str,
    pub(crate) old: Option<Outcome>,
    pub(crate) new: Option<Outcome>,
    /// Of the new version; of the old one, if no sentence of the new one rests on it.
    pub(crate) sentences: Vec<Sentence>,
    pub(crate) sentences_are_old: bool,
}

pub(crate) fn between(old: &[Examined], new: &[Examined]) -> Difference {
    let mut difference = Difference::default();
    for name in old.iter().chain(new).map(|study| &study.evidence.study).collect::<IndexSet<_>>() {
        let versions = [old, new].map(|all| all.iter().find(|study| study.evidence.study == *name));
        let mut comparison = Comparison {
            study: name,
            evidence: versions.map(|study| study.map(|study| &study.evidence)),
            sentences: versions.map(|study| study.map(Examined::sentences)),
            changes: Vec::new(),
        };
        comparison.values();
        comparison.cells();
        comparison.claims();
        comparison.fields();
        difference.changes.extend(comparison.changes);
        if let [Some(old), Some(new)] = comparison.evidence {
            difference.restated.extend(restated::between(old, new));
        }
    }
    difference
}

/// One study. Each array has the old version and then the new, either of which may be missing.
struct Comparison<'e> {
    study: &'e str,
    evidence: [Option<&'e Evidence>; 2],
    sentences: [Option<Sentences<'e>>; 2],
    changes: Vec<Change>,
}

impl<'e> Comparison<'e> {
    /// The entries of a section of the evidence, each with its two versions.
    fn paired<T>(
        &self,
        section: fn(&Evidence) -> &IndexMap<String, T>,
    ) -> Vec<(&'e String, [Option<&'e T>; 2])> {
        let sections = self.evidence.map(|evidence| evidence.map(section));
        let names: IndexSet<&String> =
            sections.iter().flatten().flat_map(|all| all.keys()).collect();
        names.into_iter().map(|name| (name, sections.map(|all| all?.get(name)))).collect()
    }

    /// Notes a change, if there is one. `resting` finds the sentences in the version of that index.
    fn compare(
        &mut self,
        kind: &'static str,
        name: &str,
        [old, new]: [Option<Outcome>; 2],
        resting: impl Fn(usize, &Sentences) -> Vec<Sentence>,
    ) {
        match (&old, &new) {
            (Some(old), Some(new)) if old.agrees_with(new) => return,
            (None, None) => return,
            _ => {}
        }
        let of = |side: usize| {
            self.sentences[side].as_ref().map(|all| resting(side, all)).unwrap_or_default()
        };
        let current = of(1);
        let former = if current.is_empty() { of(0) } else { Vec::new() };
        let sentences_are_old = !former.is_empty();
        let sentences = if sentences_are_old { former } else { current };
        let (study, name) = (self.study.to_owned(), name.to_owned());
        self.changes.push(Change { study, name, kind, old, new, sentences, sentences_are_old });
    }

    fn values(&mut self) {
        for (name, values) in self.paired(|evidence| &evidence.values) {
            let outcomes = values.map(|value| Some(Outcome::Value(value?.record.clone())));
            self.compare("value", name, outcomes, |_, all| {
                all.resting_on(&Part::Value(name.clone()))
            });
        }
    }

    fn claims(&mut self) {
        for (name, claims) in self.paired(|evidence| &evidence.claims) {
            let outcomes = claims.map(|claim| claim.map(Outcome::of_claim));
            self.compare("claim", name, outcomes, |_, all| {
                all.resting_on(&Part::Claim(name.clone()))
            });
        }
    }

    fn cells(&mut self) {
        for (name, tables) in self.paired(|evidence| &evidence.tables) {
            let keys = rows::keys(tables);
            let columns: IndexSet<&String> =
                tables.iter().flatten().flat_map(|table| table.columns.keys()).collect();
            let is_key = |column: &String| keys.iter().any(|key| key.contains(&column));
            let has_only_keys = columns.iter().all(|column| is_key(column));
            for rows::Pair { selector, rows } in rows::pair(tables, &keys) {
                // The name of a row that came or went shows these already.
                let goes_unsaid =
                    |column: &String| rows.contains(&None) && is_key(column) && !has_only_keys;
                for column in columns.iter().filter(|column| !goes_unsaid(column)) {
                    let outcomes = [0, 1]
                        .map(|side| Outcome::in_row(&tables[side]?.rows[rows[side]?], column));
                    let cell = |side: usize| {
                        rows[side].map(|row| Part::Cell(name.clone(), row, (*column).clone()))
                    };
                    self.compare(
                        "cell",
                        &format!("{name}[{selector}].{column}"),
                        outcomes,
                        |side, all| {
                            cell(side).map(|cell| all.resting_on(&cell)).unwrap_or_default()
                        },
                    );
                }
            }
        }
    }

    /// A count, a witness or a setting is compared only where an article prints it.
    fn fields(&mut self) {
        let printed = self.sentences.iter().flatten().flat_map(Sentences::fields);
        for name in printed.map(str::to_owned).collect::<IndexSet<_>>() {
            let outcomes = self.evidence.map(|evidence| Some(names::field(evidence?, &name)?.1));
            self.compare("number", &name, outcomes, |_, all| all.printing(&name));
        }
    }
}
