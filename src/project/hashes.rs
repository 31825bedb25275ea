//! `evidence/<study>-source-hashes.json`: the SHA-256 of all that went in, and all that came out.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::layout::{self, Problem};
use crate::base::encode::{sha256, sha256_of_each};
use crate::base::{Files, Format, bundle};
use crate::render::theme::Release;

const SUFFIX: &str = "-source-hashes.json";
/// Each earlier release, with the SHA-256 of what `sha256sum` prints for its files in order.
const RELEASES: [(&str, &str); 1] =
    [("0.1.0", "879df85eaed46ad202e9da7e42dc74014d5e7f6452d82801a12f3118892d7bcd")];

/// Paths, each with its hash in hexadecimal.
pub(crate) type Hashes = BTreeMap<String, String>;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SourceHashes {
    pub(crate) format: Format,
    pub(crate) study: String,
    algorithm: Algorithm,
    /// The study's own files.
    pub(crate) sources: Hashes,
    /// The release whose built-in theme was used. Format 1 has only one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    theme_release: Option<String>,
    /// The theme files that were used, the project's or the engine's.
    pub(crate) theme: Hashes,
    /// The results, and the study's part of the report.
    pub(crate) outputs: Hashes,
    pub(crate) engine: EngineHashes,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Algorithm {
    Sha256,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct EngineHashes {
    pub(crate) version: String,
    pub(crate) files: Hashes,
}

static THIS_ENGINE: LazyLock<EngineHashes> = LazyLock::new(|| EngineHashes {
    version: bundle::VERSION.to_owned(),
    files: of_files(bundle::FILES.iter().copied()),
});

impl EngineHashes {
    pub(crate) fn is_known(&self) -> bool {
        let listing: String =
            self.files.iter().map(|(path, hash)| format!("{hash}  {path}\n")).collect();
        *self == *THIS_ENGINE || RELEASES.contains(&(&self.version, &sha256(listing.as_bytes())))
    }
}

impl SourceHashes {
    pub(crate) fn of(
        study: &str,
        format: Format,
        release: Release,
        project: &Files,
        outputs: &Files,
    ) -> Self {
        Self {
            format,
            study: study.to_owned(),
            algorithm: Algorithm::Sha256,
            sources: of_files(layout::sources(project, study)),
            theme_release: (format > Format::One).then(|| release.name.to_owned()),
            theme: of_files(release.files_for(project).iter()),
            outputs: of_files(outputs.iter()),
            engine: THIS_ENGINE.clone(),
        }
    }

    /// `None` if this engine does not have it.
    pub(crate) fn release(&self) -> Option<Release> {
        self.theme_release
            .as_ref()
            .map_or(Some(Release::latest(self.format)), |name| Release::named(name, self.format))
    }

    pub(super) fn differs_only_in_engine(&self, other: &Self) -> bool {
        self.engine != other.engine
            && *other == Self { engine: other.engine.clone(), ..self.clone() }
    }
}

pub(crate) fn of_files<'a>(mut files: impl Iterator<Item = (&'a str, &'a [u8])>) -> Hashes {
    sha256_of_each(&mut files)
}

pub(crate) fn path(study: &str) -> String {
    format!("evidence/{study}{SUFFIX}")
}

pub(crate) fn is_path(path: &str) -> bool {
    path.strip_prefix("evidence/").is_some_and(|name| name.ends_with(SUFFIX) && !name.contains('/'))
}

pub(crate) fn stored(project: &Files, path: &str) -> Option<SourceHashes> {
    serde_json::from_slice(project.get(path)?).ok()
}

/// The records that are where their studies' builds put them. A user's copy elsewhere is none.
pub(crate) fn all_stored(project: &Files) -> impl Iterator<Item = (&str, SourceHashes)> {
    let records = project
        .paths()
        .filter(|list| is_path(list))
        .filter_map(|list| Some((list, stored(project, list)?)));
    records.filter(|(list, record)| *list == path(&record.study))
}

/// Each file whose hash is not the one that `list` has for it.
pub(crate) fn differences(listed: &Hashes, found: &Hashes, list: &str) -> Vec<Problem> {
    let changed = listed.iter().filter_map(|(path, hash)| match found.get(path) {
        None => Some(Problem::new(path, format!("is missing: {list} lists it"))),
        Some(actual) if actual != hash => Some(Problem::new(
            path,
            format!(
                "has the {} {actual}, and {list} has {hash}",
                if actual.len() > 64 { "SHA-512" } else { "SHA-256" }
            ),
        )),
        Some(_) => None,
    });
    let added = found.keys().filter(|path| !listed.contains_key(*path));
    changed
        .chain(added.map(|path| Problem::new(path, format!("was added: {list} does not list it"))))
        .collect()
}
