//! What can be pointed to. LaTeX counts for itself, and comes to the numbers that the page has.

use std::collections::{BTreeSet, HashMap};

use super::escape;
use crate::document::{BackPart, Block, Document, Float, Inline, Label, Node, descendants};

#[derive(Default)]
pub(super) struct Labels {
    numbered: HashMap<String, Label>,
    /// Of the back matter.
    others: BTreeSet<String>,
    placed: BTreeSet<String>,
    equations: usize,
}

impl Labels {
    pub(super) fn of(document: &Document) -> Self {
        let (mut labels, mut found) = (Self::default(), Vec::new());
        for block in
            document.notes.iter().chain([&document.blocks]).flat_map(|all| descendants(all))
        {
            found.extend(match block {
                Block::Heading(heading) => heading.label.clone(),
                Block::Statement(statement) => statement.label.clone(),
                Block::Float(_, Float::Table(table)) => Some(table.label.clone()),
                Block::Float(_, Float::Figure(figure)) => Some(figure.label.clone()),
                _ => None,
            });
            for inline in block.inlines() {
                if let Inline::Node(_, Node::Formula(formula)) = inline {
                    found.extend(formula.label.iter().chain(formula.row_labels()).cloned());
                }
            }
        }
        for section in &document.back_matter {
            labels.others.insert(section.id.to_owned());
            for part in &section.parts {
                let BackPart::Entries { entries, .. } = part else { continue };
                labels.others.extend(entries.iter().map(|entry| entry.id.clone()));
                let claims = entries.iter().filter(|entry| is_claim(&entry.id)).zip(1usize..);
                found.extend(claims.map(|(entry, number)| Label {
                    kind: "claim",
                    number: number.to_string(),
                    id: entry.id.clone(),
                }));
            }
        }
        labels.numbered = found.into_iter().map(|label| (label.id.clone(), label)).collect();
        labels
    }

    pub(super) fn numbered(&self, id: &str) -> Option<&Label> {
        self.numbered.get(id)
    }

    pub(super) fn has(&self, id: &str) -> bool {
        self.numbered.contains_key(id) || self.others.contains(id)
    }

    /// Nothing for an id that has been placed, as a browser too goes to the first.
    pub(super) fn place(&mut self, id: &str) -> String {
        if !self.placed.insert(id.to_owned()) {
            return String::new();
        }
        format!("\\label{{{}}}", escape::key(id))
    }

    /// An author's own number, or that of an equation in a footnote, is not the next one.
    pub(super) fn equation(&mut self, label: &Label) -> String {
        if label.number == (self.equations + 1).to_string() {
            self.equations += 1;
            return self.place(&label.id);
        }
        format!("\\tag{{{}}}{}", escape::text(&label.number), self.place(&label.id))
    }
}

pub(super) fn is_claim(id: &str) -> bool {
    id.starts_with("claim-")
}
