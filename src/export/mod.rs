//! `export`: each article as a folder of LaTeX, and as a PDF.

mod destination;
mod log;
mod tex;

use std::path::Path;
use std::time::Duration;

use rayon::prelude::*;
use serde::Serialize;

use crate::base::error::unknown;
use crate::base::{Budget, Error, Files, Result};
use crate::project::{Builder, disk};
use crate::render::write::latex::MAIN;

const PDF: &str = "main.pdf";

pub(crate) struct Request<'a> {
    pub(crate) project: &'a Path,
    pub(crate) output: &'a Path,
    /// Each is `STUDY` or `STUDY/EDITION`. With none, all articles are exported.
    pub(crate) only: &'a [String],
    /// TeX's time for each article, if it is to be run.
    pub(crate) typesetting: Option<Duration>,
}

#[derive(Serialize)]
pub(crate) struct Article {
    pub(crate) study: String,
    pub(crate) edition: String,
    pub(crate) latex: String,
    pub(crate) pdf: Option<String>,
}

pub(crate) struct Exported {
    pub(crate) articles: Vec<Article>,
    pub(crate) warnings: Vec<Error>,
}

/// One article's files.
struct Folder {
    /// `STUDY/EDITION`, which is its path too.
    name: String,
    files: Files,
}

/// Those of the articles that `only` picks.
fn chosen(mut all: Vec<String>, only: &[String]) -> Result<Vec<String>> {
    let picks = |given: &String, name: &str| Path::new(name).starts_with(given);
    let strange = only.iter().filter(|given| !all.iter().any(|name| picks(given, name)));
    Error::all(strange.map(|given| unknown("article", given, &all)))?;
    all.retain(|name| only.is_empty() || only.iter().any(|given| picks(given, name)));
    Ok(all)
}

/// Computes the project again, and changes nothing in it. Writes every article or none.
pub(crate) fn export(request: &Request, budget: Budget) -> Result<Exported> {
    let project = disk::read_project(request.project)?;
    destination::check_place(request.output, request.project)?;
    if request.typesetting.is_some() {
        tex::check_installed()?;
    }
    let built = Builder::new(budget).build(&project)?;
    let names = chosen(built.articles(), request.only)?;
    let (files, mut warnings) = built.latex(&project, &names)?;
    let folder = |name: String| Folder { files: files.folder(&format!("{name}/")), name };
    let mut folders: Vec<Folder> = names.into_iter().map(folder).collect();
    if let Some(limit) = request.typesetting {
        // TeX is slow, so a refusal comes before it.
        destination::plan(request, &folders)?;
        let outcomes: Vec<_> =
            folders.par_iter().map(|folder| tex::typeset(folder, limit)).collect();
        Error::all(outcomes.iter().filter_map(|outcome| outcome.as_ref().err().cloned()))?;
        for (folder, typeset) in folders.iter_mut().zip(outcomes.into_iter().flatten()) {
            folder.files.insert(PDF, typeset.pdf);
            warnings.extend(typeset.warnings);
        }
    }
    destination::write(request, &folders)?;
    let article = |folder: &Folder| {
        let (study, edition) = folder.name.split_once('/').unwrap_or_default();
        let path =
            |file: &str| request.output.join(study).join(edition).join(file).display().to_string();
        let pdf = request.typesetting.map(|_| path(PDF));
        Article { study: study.to_owned(), edition: edition.to_owned(), latex: path(MAIN), pdf }
    };
    Ok(Exported { articles: folders.iter().map(article).collect(), warnings })
}
