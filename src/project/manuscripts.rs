//! What one study's folder holds, and its way through the renderer.

use std::collections::BTreeSet;

use super::layout::{report_folder, study_folder};
use crate::base::{Diagnostics, Error, Files, Format, Result, Source};
use crate::render::theme::Theme;
use crate::render::{Manuscript, Purpose, Rendered, sandbox};
use crate::study::Edition;

pub(crate) struct StudyFolder<'a> {
    pub(super) name: &'a str,
    format: Format,
    project: &'a Files,
    text: Source,
    templates: Vec<(Edition, Source)>,
}

fn edition_of(path: &str) -> Option<Edition> {
    Edition::parse(path.strip_suffix(".md")?)
}

impl<'a> StudyFolder<'a> {
    pub(crate) fn read(
        project: &'a Files,
        name: &'a str,
        format: Format,
        notes: &mut Diagnostics,
    ) -> Option<Self> {
        let missing = |what: &str| {
            Error::input(format!("templates/{name} has no {what}")).with_hint(
                "a study is a folder with study.toml, and an edition such as en.md or zh.md",
            )
        };
        let folder = study_folder(name);
        let text = project
            .source(&format!("{folder}study.toml"))
            .and_then(|text| text.ok_or_else(|| missing("study.toml")));
        let text = notes.keep(text)?;
        let (mut templates, mut has_edition) = (Vec::new(), false);
        for (path, bytes) in project.under(&folder) {
            let Some(edition) = edition_of(&path[folder.len()..]) else { continue };
            if format == Format::One && !["en", "zh"].contains(&edition.as_str()) {
                notes.warn(
                    Error::input(format!("{path} is left out: format 1 has only en.md and zh.md"))
                        .with_hint("start the study with `format = 2`"),
                );
                continue;
            }
            has_edition = true;
            templates
                .extend(notes.keep(Files::decode(path, bytes)).map(|template| (edition, template)));
        }
        if !has_edition {
            notes.error(missing("en.md or zh.md"));
        }
        Some(Self { name, format, project, text, templates })
    }

    pub(super) fn editions(&self) -> impl Iterator<Item = &Edition> {
        self.templates.iter().map(|(edition, _)| edition)
    }

    pub(crate) fn render(
        &self,
        results: String,
        theme: &Theme,
        purpose: Purpose,
    ) -> Result<Rendered> {
        let folder = study_folder(self.name);
        let paths: BTreeSet<String> =
            self.project.under(&folder).map(|(path, _)| path[folder.len()..].to_owned()).collect();
        let is_report = purpose == Purpose::Report;
        let (templates, study, theme) = (self.templates.clone(), self.text.clone(), theme.clone());
        let manuscript =
            Manuscript { results, templates, study, paths: paths.clone(), theme, purpose };
        let (mut rendered, read) = sandbox::render(manuscript, self.project, &folder)?;
        let is_attached = |path: &String| {
            rendered.trails.iter().any(|(_, trail)| trail.attachments.contains(path))
        };
        let is_unused = |path: &&String| {
            let is_for_people = super::layout::describes_project(path);
            path.to_lowercase().ends_with(".md")
                && edition_of(path).is_none()
                && !read.contains(path)
                && !is_attached(path)
                && !is_for_people
        };
        let unused: Vec<&String> = paths
            .iter()
            .filter(is_unused)
            .filter(|_| is_report && self.format > Format::One)
            .collect();
        for path in unused {
            let warning = Error::input(format!("{folder}{path} is not in the report"));
            rendered.notes.warn(warning.with_hint("an edition is named for its language, as de.md or pt-BR.md; other files must be included or linked"));
        }
        Ok(rendered)
    }

    /// A folder of LaTeX for each of `editions`, as `STUDY/EDITION/`.
    pub(super) fn latex(
        &self,
        results: String,
        theme: &Theme,
        editions: Vec<Edition>,
        notes: &mut Diagnostics,
    ) -> Result<Files> {
        let rendered = self.render(results, theme, Purpose::Latex(editions))?;
        notes.absorb(rendered.notes);
        let source =
            |path: &str| self.project.get(&(study_folder(self.name) + path)).unwrap_or_default();
        let copies = rendered.copies.iter().map(|(name, path)| (name, source(path)));
        let written = rendered.files.iter().map(|(name, text)| (name, text.as_bytes()));
        Ok(written
            .chain(copies)
            .map(|(name, bytes)| (format!("{}/{name}", self.name), bytes))
            .collect())
    }

    /// The study's folder of the report, with the files that its editions show or link to.
    pub(super) fn report(&self, rendered: &mut Rendered, results: &str) -> Result<Files> {
        let mut files: Files = std::mem::take(&mut rendered.files).into_iter().collect();
        if self.format > Format::One {
            files.insert(format!("{}-results.json", self.name), results);
        }
        let attachments: BTreeSet<&String> =
            rendered.trails.iter().flat_map(|(_, trail)| &trail.attachments).collect();
        for path in attachments {
            let source = format!("{}{path}", study_folder(self.name));
            if files.get(path).is_some() {
                return Err(Error::input(format!(
                    "{source} has the name of a file that the build writes"
                ))
                .with_hint("rename it"));
            }
            files.insert(path, self.project.get(&source).unwrap_or_default());
        }
        Ok(files
            .iter()
            .map(|(path, bytes)| (format!("{}{path}", report_folder(self.name)), bytes))
            .collect())
    }
}
