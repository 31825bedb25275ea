//! One study's templates, taken through the phases.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet, HashSet};

use serde::{Deserialize, Serialize};

use super::expand::token::Requests;
use super::expand::{Draft, Expander};
use super::folder::{Folder, Read};
use super::format1;
use super::index::Summary;
use super::lint::{TypedNumber, other_dialects, typed_numbers};
use super::parse::{Tree, parse};
use super::resolve::{self, Context, Trail, resolve};
use super::theme::Theme;
use super::write::{html, latex, markdown, svg};
use crate::base::encode::sha256;
use crate::base::text::on_one_line;
use crate::base::{Diagnostics, Error, Format, Result, Source};
use crate::document::{Block, Document, Float, descendants};
use crate::study::evidence::Evidence;
use crate::study::{Edition, Unfinished};

const MOST_TYPED_NUMBERS: usize = 10_000;

#[derive(Serialize, Deserialize)]
pub(crate) struct Manuscript {
    /// The text of the results file. The renderer knows nothing else of the results.
    pub(crate) results: String,
    pub(crate) templates: Vec<(Edition, Source)>,
    /// Only to name the line of a caption or a wording that is at fault.
    pub(crate) study: Source,
    /// Of all the files in the study's folder.
    pub(crate) paths: BTreeSet<String>,
    pub(crate) theme: Theme,
    pub(crate) purpose: Purpose,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) enum Purpose {
    Report,
    /// The report as 0.1.0 wrote it, faults and all.
    AsReleased,
    /// A folder of LaTeX for each of these editions.
    Latex(Vec<Edition>),
    /// Only to find faults, while these entries of the evidence are not known yet.
    Rehearsal(Unfinished),
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Rendered {
    /// By their names in the study's folder of the report. Empty if there is an error.
    pub(crate) files: BTreeMap<String, String>,
    /// More such files, each with the path in the study's own folder that it is a copy of.
    pub(crate) copies: BTreeMap<String, String>,
    pub(crate) summaries: Vec<Summary>,
    pub(crate) typed: Vec<TypedNumber>,
    pub(crate) trails: Vec<(Edition, Trail)>,
    pub(crate) notes: Diagnostics,
}

pub(super) struct Parsed {
    pub(super) draft: Draft,
    pub(super) tree: Tree,
}

/// Takes an edition's template, and then its captions and wordings, as far as their trees.
pub(super) struct Reader<'a> {
    expander: Expander<'a>,
    format: Format,
    edition: &'a Edition,
    manuscript: &'a Manuscript,
    /// Every string in the results.
    strings: OnceCell<HashSet<&'a str>>,
    typed: Vec<TypedNumber>,
}

impl Reader<'_> {
    pub(super) fn requests(&self) -> &Requests {
        &self.expander.requests
    }

    fn read(
        &mut self,
        source: Source,
        first_line: usize,
        notes: &mut Diagnostics,
    ) -> Option<Parsed> {
        let (draft, in_formulas) = self.expander.expand(source, first_line, notes)?;
        let tree = parse(&draft, self.requests(), self.format, self.edition, notes);
        if self.format > Format::One {
            other_dialects::check(&draft, &tree.prose, notes);
        }
        let in_prose = tree
            .prose
            .iter()
            .flat_map(|span| typed_numbers::within(&draft, span.clone(), self.format));
        // `{{ values.gap.decimal }}` prints the evidence's own text.
        let strings = || self.strings.get_or_init(|| self.manuscript.results.split('"').collect());
        let typed = in_formulas.into_iter().chain(in_prose);
        let typed =
            typed.filter(|typed| !typed.is_printed || !strings().contains(typed.number.as_str()));
        let typed: Vec<_> =
            typed.take(MOST_TYPED_NUMBERS.saturating_sub(self.typed.len())).collect();
        self.typed.extend(typed);
        Some(Parsed { draft, tree })
    }

    /// A text from the study, as one line.
    pub(super) fn phrase(&mut self, text: &str, notes: &mut Diagnostics) -> Option<Parsed> {
        let (study, first_line) =
            (&self.manuscript.study, text.trim().lines().next().unwrap_or_default());
        let unescaped = first_line.split(['\\', '"']).next().unwrap_or_default();
        let at = study.text.find(first_line).or_else(|| study.text.find(unescaped)).unwrap_or(0);
        let source = Source::new(&study.name, &on_one_line(text));
        self.read(source, study.place(at..at).line, notes)
    }

    /// Places an error where the study has `text`.
    pub(super) fn blame_study(&self, error: Error, text: &str) -> Error {
        let at = self.manuscript.study.text.find(text).unwrap_or(0);
        self.manuscript.study.blame(error, at..at + text.len())
    }
}

impl Manuscript {
    pub(super) fn render(&self, read: Read) -> Result<Rendered> {
        let evidence: Evidence = serde_json::from_slice(self.results.as_bytes())
            .map_err(|cause| Error::bug(format!("the evidence cannot be read: {cause}")))?;
        let folder = Folder { study: &evidence.study, paths: &self.paths, read };
        let mut rendered = Rendered::default();
        let documents = self.documents(&evidence, &folder, &mut rendered);
        if rendered.notes.errors.is_empty() && !matches!(self.purpose, Purpose::Rehearsal(_)) {
            for document in &documents {
                match &self.purpose {
                    Purpose::Latex(wanted) if !wanted.contains(&document.edition) => {}
                    Purpose::Latex(_) => self.write_latex(document, &folder, &mut rendered),
                    _ => {
                        let written = self.write(&evidence, document, &documents, &mut rendered);
                        rendered.notes.keep(written);
                    }
                }
            }
        }
        Ok(rendered)
    }

    pub(super) fn documents(
        &self,
        evidence: &Evidence,
        folder: &Folder,
        rendered: &mut Rendered,
    ) -> Vec<Document> {
        let hash = sha256(self.results.as_bytes());
        let editions: Vec<Edition> =
            self.templates.iter().map(|(edition, _)| edition.clone()).collect();
        let unfinished = if let Purpose::Rehearsal(unfinished) = &self.purpose {
            Some(unfinished)
        } else {
            None
        };
        let mut documents = Vec::new();
        for (edition, template) in &self.templates {
            let (words, mut notes) = (self.theme.words.of(edition), Diagnostics::default());
            let context = Context {
                evidence,
                hash: &hash,
                unfinished,
                edition,
                editions: &editions,
                words,
                folder,
            };
            let mut reader = Reader {
                expander: Expander::new(evidence, unfinished, folder),
                format: evidence.format,
                edition,
                manuscript: self,
                strings: OnceCell::new(),
                typed: Vec::new(),
            };
            if let Some(parsed) = reader.read(template.clone(), 1, &mut notes) {
                let (document, trail) = resolve(&parsed, &context, &mut reader, &mut notes);
                documents.push(document);
                rendered.trails.push((edition.clone(), trail));
                if reader.expander.has_read_unknown_results() {
                    // The real text may differ from this draft. Only a name that the study lacks is sure to be wrong.
                    notes.errors.retain(resolve::is_unknown_to_study);
                    notes.once_accepted.clear();
                }
            }
            if words.falls_back() {
                notes.warn(Error::input(format!(
                    "{}: the engine has no words in this language, so its own are in English",
                    template.name
                )));
            }
            rendered.typed.extend(reader.typed);
            rendered.notes.absorb(notes);
        }
        documents
    }

    fn write_latex(&self, document: &Document, folder: &Folder, rendered: &mut Rendered) {
        let edition = &document.edition;
        let attached = rendered.trails.iter().flat_map(|(_, trail)| trail.attachments.clone());
        let words = self.theme.words.of(edition);
        let written = latex::write(document, words, folder, &attached.collect(), &self.results);
        let in_folder = |(name, content)| (format!("{edition}/{name}"), content);
        rendered.files.extend(written.files.into_iter().map(in_folder));
        rendered.copies.extend(written.copies.into_iter().map(in_folder));
        let placed = |(text, error): (String, Error)| {
            let own = self.templates.iter().filter(|(of, _)| of == edition);
            let mut sources = own.map(|(_, template)| template).chain([&self.study]);
            match sources.find_map(|source| Some((source, source.text.find(&text)?))) {
                Some((source, at)) => source.blame(error, at..at + text.len()),
                None => error.reworded(|message| format!("{}/{edition}: {message}", folder.study)),
            }
        };
        written.faults.into_iter().for_each(|fault| rendered.notes.error(placed(fault)));
        written.warnings.into_iter().for_each(|warning| rendered.notes.warn(placed(warning)));
    }

    fn write(
        &self,
        evidence: &Evidence,
        document: &Document,
        all: &[Document],
        rendered: &mut Rendered,
    ) -> Result<()> {
        let edition = &document.edition;
        let others: Vec<&Document> = all.iter().filter(|other| other.edition != *edition).collect();
        let switch: Vec<(&Edition, &str)> = others
            .iter()
            .map(|other| (&other.edition, self.theme.words.language(&other.edition)))
            .collect();
        let file = format!("{edition}.md");
        let text = match document.format {
            Format::One => {
                let path = format!("report/{}/{file}", evidence.study);
                format1::markdown(
                    document,
                    &switch,
                    &path,
                    self.purpose == Purpose::AsReleased,
                    &mut rendered.notes,
                )
            }
            Format::Two => markdown::write(document, &switch),
        };
        rendered.files.insert(file, text);
        let writer = html::Writer::new(&self.theme, edition)?;
        let template = format!("templates/{}/{edition}.md", evidence.study);
        rendered
            .files
            .insert(format!("{edition}.html"), writer.article(document, &others, &template)?);
        rendered.summaries.push(writer.summary(document, &evidence.study)?);
        for block in descendants(&document.blocks) {
            if let Block::Float(_, Float::Figure(figure)) = block {
                rendered
                    .files
                    .insert(figure.file.clone(), svg::Drawing::wide(&figure.chart)?.file());
            }
        }
        Ok(())
    }
}
