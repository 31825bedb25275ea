//! An archive: a project, and the source and manual of the engine that built it.

use super::bag::{self, Description};
use super::findings::Verification;
use super::subject::Subject;
use super::zipped;
use crate::base::text::on_one_line;
use crate::base::{Error, Files, Format, Result, bundle};
use crate::project::layout::{self, is_output};
use crate::project::{Built, portable};
use crate::render::theme::{self, Release};

pub(super) const ENGINE: &str = "engine/";
/// The project's licence, citation file and README.
pub(super) const PROJECT: &str = "project/";
pub(super) const GUIDE: &str = "README.md";
pub(super) const GUIDE_SOURCE: &str = "/archive-guide.md";

/// The front matter of each study, under the labels of `bag-info.txt`.
pub(super) fn description(built: &Built) -> Result<Description> {
    let mut lines = Description::new();
    for study in built.studies.iter().filter(|study| study.study.format() > Format::One) {
        let name = &study.tally.study;
        let Some(paper) = built.evidence(name)?.paper else { continue };
        lines.push(("Bloomproof-Study", name.clone()));
        for author in paper.authors {
            lines.push(("Author", author.name));
            lines.extend(
                author.orcid.map(|orcid| ("Author-ORCID", format!("https://orcid.org/{orcid}"))),
            );
            lines.extend(author.affiliation.map(|place| ("Source-Organization", place)));
        }
        lines.extend(paper.date.map(|date| ("Publication-Date", date)));
        lines.extend(paper.license.map(|license| ("License", license)));
        lines.extend((!paper.keywords.is_empty()).then(|| ("Keywords", paper.keywords.join(", "))));
        lines.extend(paper.doi.map(|doi| ("External-Identifier", format!("doi:{doi}"))));
    }
    Ok(lines.into_iter().map(|(label, value)| (label, on_one_line(&value))).collect())
}

/// The zip file of a project that is up to date. `beside` has the files that describe the project,
/// and `crates` is empty unless the engine's crates are to be added.
pub(crate) fn pack(
    project: &Files,
    built: &Built,
    beside: &Files,
    crates: Files,
) -> Result<Vec<u8>> {
    let mut payload: Files = project.under(theme::FOLDER).collect();
    for study in layout::studies(project)? {
        payload.extend(layout::sources(project, study));
    }
    payload.extend(project.iter().filter(|(path, _)| is_output(path)));
    match built.format() {
        Format::One => payload.extend(Release::latest(Format::One).files_for(project).iter()),
        Format::Two => {
            payload.extend(project.get(layout::PREFACE).map(|bytes| (layout::PREFACE, bytes)));
            payload.extend(beside.iter().map(|(name, bytes)| (format!("{PROJECT}{name}"), bytes)));
            portable::check(payload.paths())?;
        }
    }
    payload.extend(bundle::FILES.iter().map(|(path, bytes)| (format!("{ENGINE}{path}"), *bytes)));
    payload.extend(crates);
    payload.insert(GUIDE, include_str!("archive-guide.md"));
    let bytes = zipped::write(&bag::wrap(&payload, built.format(), &description(built)?)?)?;
    check_reads_back(&bytes, &payload, built).map(|()| bytes)
}

/// So that no archive is written which `verify` would refuse.
fn check_reads_back(zip: &[u8], payload: &Files, built: &Built) -> Result<()> {
    let (subject, mut found) = (Subject::of_zip("the archive", zip)?, Verification::new());
    Files::ZIP_LIMIT.check("the archive", 1, zip.len() as u64)?;
    subject.check_packing(Some(built), &mut found)?;
    let lost = payload.iter().filter(|(path, bytes)| subject.project.get(path) != Some(bytes));
    let lost = lost.map(|(path, _)| format!("{path} would not be read back"));
    let refusals =
        found.problems.into_iter().map(|problem| format!("{} {}", problem.file, problem.message));
    Error::all(
        lost.chain(refusals)
            .map(|refusal| Error::input(format!("the archive would not verify: {refusal}"))),
    )
}
