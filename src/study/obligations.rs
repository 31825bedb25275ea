//! What a study asks Coq to accept.

use std::collections::HashSet;

use super::model::{Study, Theorem};
use crate::base::{Error, Result};
use crate::proof::{self, Limits, Record};

/// A claim that cites a theorem.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize)]
pub(crate) struct Obligation {
    pub(crate) claim: String,
    pub(crate) theorem: String,
    /// Whether the theorem is in one of the study's own files.
    pub(crate) own: bool,
}

/// A theorem that is neither bundled nor in the study's files.
pub(crate) struct MissingProof {
    /// A file to start from, and where it belongs.
    pub(crate) skeleton: String,
    pub(crate) path: String,
    /// Placed at the claim.
    pub(crate) error: Error,
}

impl Study {
    fn theorems(&self) -> impl Iterator<Item = (&String, &Theorem)> {
        self.claims.iter().filter_map(|(name, claim)| Some((name, claim.theorem.as_ref()?)))
    }

    pub(super) fn proves_itself(&self, theorem: &Theorem) -> bool {
        theorem.goal.is_declared_in(&self.proofs.scripts)
    }

    pub(crate) fn obligations(&self) -> Vec<Obligation> {
        let listed = self.theorems().map(|(claim, theorem)| Obligation {
            claim: claim.clone(),
            theorem: theorem.goal.name().to_owned(),
            own: self.proves_itself(theorem),
        });
        listed.collect()
    }

    /// Each name once, with the statement of the first claim that cites it.
    pub(crate) fn missing_proofs(&self) -> Vec<MissingProof> {
        let mut seen = HashSet::new();
        let cited = self.theorems().filter(|(_, theorem)| seen.insert(theorem.goal.name()));
        let missing = cited.filter_map(|(_, Theorem { goal, origin, .. })| {
            Some(MissingProof {
                skeleton: proof::skeleton(goal, &self.proofs.scripts)?,
                path: format!("templates/{}/{}.v", self.name, goal.name()),
                error: origin.blame(Error::failed(format!("`{}` has no proof yet", goal.name()))),
            })
        });
        missing.collect()
    }

    /// Runs Coq on the study's own proofs. Without any there is no record, and no need of Coq.
    pub(crate) fn prove(&self, limits: Limits) -> Result<Option<Record>> {
        let scripts = &self.proofs.scripts;
        let cited = self.theorems().filter(|(_, theorem)| !self.proves_itself(theorem));
        Error::all(cited.filter_map(|(_, Theorem { goal, origin, .. })| {
            Some(origin.blame(proof::proved(goal, scripts, None).err()?))
        }))?;
        let goals: Vec<_> = self.theorems().map(|(_, theorem)| theorem.goal.clone()).collect();
        proof::prove(&goals, scripts, limits)
    }
}
