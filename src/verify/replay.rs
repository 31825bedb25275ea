//! Building a project again, and comparing every byte.

use std::collections::BTreeMap;

use super::findings::Verification;
use super::{differences, recorded};
use crate::base::{Budget, Error, Files, Format, Result};
use crate::project::hashes::{self, SourceHashes};
use crate::project::layout::{self, report_folder};
use crate::project::{Builder, Built, Problem, Replay, stale};
use crate::render::theme::Release;
use crate::study::LATER_FORMAT;

/// The release whose faults later ones refuse or correct.
const FIRST_RELEASE: &str = "0.1.0";

pub(super) fn check(
    stored: &Files,
    budget: Budget,
    found: &mut Verification,
) -> Result<Option<Built>> {
    let records = recorded::check(stored, found);
    let themes = records
        .iter()
        .filter_map(|(study, record)| Some((study.clone(), record.release()?)))
        .collect();
    let (mut builder, mut replay) = (Builder::new(budget), Replay { themes, as_released: false });
    let built = match builder.replay(stored, &replay) {
        Ok(built) => built,
        Err(error) => return excuse(error, stored, found).map(|()| None),
    };
    let mut differing = compare(stored, &built, &records);
    let may_be_old = records
        .values()
        .any(|record| record.format == Format::One && record.engine.version == FIRST_RELEASE);
    if may_be_old && !(differing.problems.is_empty() && built.notes.once_accepted.is_empty()) {
        replay.as_released = true;
        differing = with_old_faults(
            stored,
            [&built, &builder.replay(stored, &replay)?],
            differing,
            &records,
        )?;
    } else {
        built.notes.check()?;
    }
    // What differs comes before the hashes that only say so again.
    found.problems.splice(0..0, differing.problems);
    found.not_compared.extend(differing.not_compared);
    found.files_compared = built.files.paths().count();
    found.typed_numbers.clone_from(&built.typed);
    judge_theme(stored, &built, &replay, found);
    Ok(Some(built))
}

/// What still differs from the build as 0.1.0 would make it. Its faults are named, and not held against the project.
fn with_old_faults(
    stored: &Files,
    [built, as_released]: [&Built; 2],
    differing: Verification,
    records: &BTreeMap<String, SourceHashes>,
) -> Result<Verification> {
    let mut remaining = compare(stored, as_released, records);
    let faults = as_released.notes.once_accepted.iter().map(Problem::of);
    // What differs only from today's build is what 0.1.0 got wrong.
    let mut corrected = if remaining.problems.is_empty() { differing.problems } else { Vec::new() };
    corrected.dedup_by(|next, first| next.file == first.file && !next.file.ends_with(".json"));
    remaining.not_compared.extend(faults.chain(corrected).map(|Problem { file, message }| {
        Problem::new(&file, format!("{message}; bloomproof {FIRST_RELEASE} had this fault"))
    }));
    let is_new = |error: &&Error| {
        error.place().is_some_and(|place| {
            let mut studies = records.values().filter(|record| record.format > Format::One);
            studies.any(|record| place.file.starts_with(&layout::study_folder(&record.study)))
        })
    };
    Error::all(built.notes.once_accepted.iter().filter(is_new).cloned())?;
    Ok(remaining)
}

/// Takes a build's error for a finding, where it is one.
fn excuse(error: Error, stored: &Files, found: &mut Verification) -> Result<()> {
    let lost_a_source = found.problems.iter().any(|problem| {
        problem.file.starts_with("templates/") && stored.get(&problem.file).is_none()
    });
    if error.each().all(|error| error.rule() == Some(LATER_FORMAT) || error.is_undecided()) {
        found.not_compared.extend(error.each().map(Problem::of));
    } else if !lost_a_source {
        return Err(error);
    }
    Ok(())
}

fn compare(
    stored: &Files,
    built: &Built,
    records: &BTreeMap<String, SourceHashes>,
) -> Verification {
    let mut found = Verification {
        problems: built.failures.iter().map(Problem::of).collect(),
        ..Verification::default()
    };
    let of_later_theme: Vec<&SourceHashes> =
        records.values().filter(|record| record.release().is_none()).collect();
    for record in &of_later_theme {
        let message = "its pages were made with a theme that this bloomproof does not have";
        found.not_compared.push(Problem::new(&hashes::path(&record.study), message));
    }
    let is_out_of_reach = |path: &str| {
        let is_its_page = |record: &&SourceHashes| {
            path == layout::INDEX || path.starts_with(&report_folder(&record.study))
        };
        path.ends_with(".html") && of_later_theme.iter().any(is_its_page)
    };
    for (path, expected) in built.files.iter() {
        let messages = match stored.get(path) {
            None => vec!["is missing".to_owned()],
            Some(bytes) if bytes == expected || is_out_of_reach(path) => continue,
            // Its hashes were held against the files, and its engine is not made again.
            Some(_) if hashes::is_path(path) => {
                let format = |files| hashes::stored(files, path).map(|record| record.format);
                let is_wrong =
                    format(stored).is_some_and(|stated| Some(stated) != format(&built.files));
                is_wrong
                    .then(|| "does not have its study's format".to_owned())
                    .into_iter()
                    .collect()
            }
            Some(bytes) if let Some(later) = recorded::later_format(bytes) => {
                found.not_compared.push(Problem::new(path, later));
                continue;
            }
            Some(bytes) => differences::of_files(path, bytes, expected),
        };
        found.problems.extend(messages.into_iter().map(|message| Problem::new(path, message)));
    }
    if built.failures.is_empty() {
        found.problems.extend(
            stale::extra(stored, built)
                .map(|path| Problem::new(path, "was added: no study writes it")),
        );
    }
    found
}

fn judge_theme(stored: &Files, built: &Built, replay: &Replay, found: &mut Verification) {
    for study in &built.studies {
        let format = study.study.format();
        let release = replay
            .themes
            .get(&study.tally.study)
            .copied()
            .unwrap_or_else(|| Release::latest(format));
        found.theme_known &= release.overrides(stored).is_empty();
        for path in release.text_overrides(stored).into_iter().filter(|_| format > Format::One) {
            let problem = Problem::new(
                &path,
                "the theme is not this engine's own, and this file can change what the report says",
            );
            if !found.not_compared.contains(&problem) {
                found.not_compared.push(problem);
            }
        }
    }
}
