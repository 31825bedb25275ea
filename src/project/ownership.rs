//! Which files under `evidence/` and `report/` a build made. It touches no others.

use super::build::Built;
use super::hashes::{self, Hashes};
use super::layout::{self, is_output, report_folder, results_path};
use crate::base::Files;
use crate::base::encode::sha256;

/// Lists what a build is about to write and to remove. It is still there only if that was cut short.
pub(super) const JOURNAL: &str = "evidence/.bloomproof-journal";
pub(super) const STAGING_PREFIX: &str = ".bloomproof-";
const STAGING_LETTERS: usize = 6;

/// Each file of such a kind that the engine writes has these bytes in it.
const SIGNATURES: [(&str, &str); 5] = [
    (".html", "<link rel=\"icon\" href=\"data:,\">\n<style>\n"),
    (".md", " <a id=\"evidence\"></a>\n"),
    (".svg", "<style>svg { color: #606068 }"),
    ("-results.json", "\n  \"rejections\": {"),
    ("-source-hashes.json", "\n  \"algorithm\": \"sha256\","),
];

pub(super) fn is_staged(path: &str) -> bool {
    let letters = path.rsplit('/').next().and_then(|name| name.strip_prefix(STAGING_PREFIX));
    letters.is_some_and(|letters| {
        letters.len() == STAGING_LETTERS && letters.bytes().all(|byte| byte.is_ascii_alphanumeric())
    })
}

fn is_signed(path: &str, bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes).replace("\r\n", "\n");
    SIGNATURES.iter().any(|(ending, signature)| path.ends_with(ending) && text.contains(signature))
}

pub(super) struct Ownership<'a> {
    stored: &'a Files,
    /// Paths that a build wrote, each with a hash that it may have given them.
    written: Vec<Hashes>,
}

impl<'a> Ownership<'a> {
    pub(super) fn of(stored: &'a Files) -> Self {
        let mut written: Vec<Hashes> = stored
            .get(JOURNAL)
            .and_then(|json| serde_json::from_slice(json).ok())
            .unwrap_or_default();
        for (path, mut record) in hashes::all_stored(stored) {
            let (folder, results) = (report_folder(&record.study), results_path(&record.study));
            record.outputs.retain(|path, _| path.starts_with(&folder) || *path == results);
            record.outputs.extend(hashes::of_files(stored.under(path).take(1)));
            written.push(record.outputs);
        }
        Self { stored, written }
    }

    /// A file that a build once wrote here may be written again, even if it has been edited since.
    pub(super) fn may_replace(&self, path: &str) -> bool {
        let Some(bytes) = self.stored.get(path).filter(|bytes| !bytes.is_empty()) else {
            return true;
        };
        let mut listed =
            self.written.iter().flat_map(Hashes::keys).filter(|_| path != layout::INDEX);
        // A user's file may have begun as a copy of ours, so its look counts only where no record is left.
        let folder =
            path.rfind('/').map(|end| &path[..=end]).filter(|folder| folder.starts_with("report/"));
        let has_record =
            folder.is_some_and(|folder| listed.clone().any(|known| known.starts_with(folder)));
        listed.any(|known| known == path) || (!has_record && is_signed(path, bytes))
    }

    /// The files that earlier builds made, that nobody has changed, and that this build does not make.
    pub(super) fn left_over(&self, built: &Built) -> Vec<&'a str> {
        let is_unshown_figure = |path: &str| {
            built.studies.iter().any(|study| {
                let name = path
                    .strip_prefix(&report_folder(&study.tally.study))
                    .and_then(|file| file.strip_suffix(".svg"));
                let parts = name.and_then(|name| name.split_once('.'));
                parts.is_some_and(|(figure, edition)| {
                    study.figures.iter().any(|known| known == figure)
                        && study.trails.iter().any(|(known, _)| known.as_str() == edition)
                })
            })
        };
        let is_ours = |(path, bytes): &(&str, &[u8])| {
            let hash = sha256(bytes);
            self.written.iter().any(|list| list.get(*path) == Some(&hash))
                || (is_unshown_figure(path) && is_signed(path, bytes))
        };
        let unmade = self
            .stored
            .iter()
            .filter(|(path, _)| is_output(path) && built.files.get(path).is_none());
        unmade.filter(is_ours).map(|(path, _)| path).collect()
    }

    /// All that is ours until `built` has been written whole.
    pub(super) fn journal(&self, built: &Built) -> Vec<Hashes> {
        [&self.written[..], &[hashes::of_files(built.files.iter())]].concat()
    }
}
