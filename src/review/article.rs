//! Where a study's editions use its results. Unlike a build, this reads them even if a claim fails.

use std::collections::BTreeSet;

use crate::base::{Diagnostics, Error, Files, Format, Result};
use crate::project::layout::study_folder;
use crate::render::theme::{Release, Theme};
use crate::render::{Manuscript, Purpose, Trail, TypedNumber, sandbox};
use crate::study::Edition;
use crate::study::evidence::Evidence;

#[derive(Default)]
pub(super) struct Article {
    pub(super) trails: Vec<Trail>,
    /// What looks like a result, and was typed without `typed`.
    pub(super) typed: Vec<TypedNumber>,
    /// With one of these, some uses may be missing.
    pub(super) faults: Vec<Error>,
}

impl Article {
    /// `results` is the evidence as its file spells it.
    pub(super) fn read(project: &Files, evidence: &Evidence, results: String) -> Self {
        Self::try_to_read(project, evidence, results)
            .unwrap_or_else(|fault| Self { faults: fault.into_each(), ..Self::default() })
    }

    fn try_to_read(project: &Files, evidence: &Evidence, results: String) -> Result<Self> {
        let folder = study_folder(&evidence.study);
        let (mut paths, mut templates) = (BTreeSet::new(), Vec::new());
        for (path, bytes) in project.under(&folder) {
            let name = &path[folder.len()..];
            let edition = name.strip_suffix(".md").and_then(Edition::parse).filter(|edition| {
                evidence.format > Format::One || ["en", "zh"].contains(&edition.as_str())
            });
            if let Some(edition) = edition {
                templates.push((edition, Files::decode(path, bytes)?));
            }
            paths.insert(name.to_owned());
        }
        let study = project.source(&format!("{folder}study.toml"))?;
        let study = study.ok_or_else(|| Error::bug("a study has no study.toml"))?;
        // The project's own theme could reword a verdict within a sentence.
        let release = Release::latest(evidence.format);
        let theme = Theme::load(release, &Files::default(), &mut Diagnostics::default())?;
        // A rehearsal that lacks nothing resolves all of the text, and writes no page.
        let purpose = Purpose::Rehearsal(Default::default());
        let manuscript = Manuscript { results, templates, study, paths, theme, purpose };
        let (rendered, _) = sandbox::render(manuscript, project, &folder)?;
        Ok(Self {
            trails: rendered.trails.into_iter().map(|(_, trail)| trail).collect(),
            typed: rendered.typed,
            faults: rendered.notes.errors,
        })
    }
}
