//! What two versions of a study define differently, whether or not a result changed.

use indexmap::IndexMap;
use serde::Serialize;

use crate::base::text::on_one_line;
use crate::review::claims::{clauses, scope};
use crate::study::evidence::Evidence;

#[derive(Debug, Serialize)]
pub(crate) struct Restated {
    pub(crate) study: String,
    pub(crate) name: String,
    /// `expression`, `domain`, `check`, `scope` or `wording`.
    pub(crate) part: &'static str,
    pub(crate) old: String,
    pub(crate) new: String,
}

fn definitions(evidence: &Evidence) -> IndexMap<(String, &'static str), String> {
    let mut all = IndexMap::new();
    let mut add =
        |name: &str, part, text: &str| all.insert((name.to_owned(), part), on_one_line(text));
    for (signature, body) in &evidence.functions {
        add(signature, "expression", body);
    }
    for (name, value) in &evidence.values {
        add(name, "expression", &value.expression);
    }
    for (name, table) in &evidence.tables {
        let keys = [("for", &table.domain), ("from", &table.csv), ("where", &table.condition)];
        add(name, "domain", &clauses(keys).unwrap_or_default());
        for (key, column) in &table.columns {
            let expression = column.expression.as_deref().unwrap_or_default();
            add(&format!("{name}.{key}"), "expression", expression);
        }
    }
    for (name, claim) in &evidence.claims {
        add(name, "check", &claim.check);
        let reach = [scope(claim), clauses([("forall", &claim.forall)])];
        add(name, "scope", &reach.into_iter().flatten().collect::<Vec<_>>().join("; "));
        add(name, "wording", &serde_json::to_string(&claim.wording).unwrap_or_default());
    }
    all
}

pub(super) fn between(old: &Evidence, new: &Evidence) -> Vec<Restated> {
    let mut before = definitions(old);
    let restated = definitions(new).into_iter().filter_map(|(key, text)| {
        let old = before.swap_remove(&key).filter(|old| *old != text)?;
        Some(Restated { study: new.study.clone(), name: key.0, part: key.1, old, new: text })
    });
    restated.collect()
}
