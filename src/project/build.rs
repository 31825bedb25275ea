//! From a project's templates to its evidence and its report, in memory.

use std::collections::HashMap;

use serde::Serialize;

use super::hashes::{self, Hashes, SourceHashes};
use super::layout::{self, results_path};
use super::manuscripts::StudyFolder;
use super::portable;
use crate::base::encode::pretty_json;
use crate::base::error::unknown;
use crate::base::{Budget, Diagnostics, Error, Files, Format, Meter, Result};
use crate::claim::Engine;
use crate::render::theme::{Release, Theme};
use crate::render::{Index, Preface, Purpose, Rendered, Summary, Trail, TypedNumber, sandbox};
use crate::study::evidence::Evidence;
use crate::study::{Edition, Semantics, Study, evaluate, plan};

/// Keeps results and reports between builds, under the hashes of the files that gave them.
#[derive(Default)]
pub(crate) struct Builder {
    budget: Budget,
    engine: Engine,
    evaluated: HashMap<String, Evaluated>,
    /// Each study's report, with the inputs of its results and the hashes of its templates and its theme.
    rendered: HashMap<String, ((Inputs, Hashes), Rendered)>,
}

/// All that a study's results depend on.
#[derive(Clone, PartialEq)]
struct Inputs {
    files: Hashes,
    as_released: bool,
}

#[derive(Clone)]
struct Evaluated {
    inputs: Inputs,
    results: String,
    failures: Vec<Error>,
    tally: Tally,
    figures: Vec<String>,
}

#[derive(Debug, Clone, Serialize)]
pub(crate) struct Tally {
    pub(crate) study: String,
    pub(crate) values: usize,
    pub(crate) rows: usize,
    pub(crate) claims: usize,
    /// False if the results of an earlier build still stood.
    pub(crate) computed: bool,
}

/// How to build a stored project again.
#[derive(Default)]
pub(crate) struct Replay {
    /// The theme that each study was built with, where that is not the latest.
    pub(crate) themes: HashMap<String, Release>,
    /// With the faults of 0.1.0, in the studies of format 1.
    pub(crate) as_released: bool,
}

pub(crate) struct BuiltStudy {
    pub(crate) study: Study,
    pub(crate) tally: Tally,
    pub(crate) trails: Vec<(Edition, Trail)>,
    /// The names of its figures, whether or not an edition shows them.
    pub(super) figures: Vec<String>,
}

#[derive(Default)]
pub(crate) struct Built {
    /// Everything that belongs under `evidence/` and `report/`, apart from records of proofs.
    pub(crate) files: Files,
    /// Claims with the wrong verdict. If there is any, the report of its study is missing.
    pub(crate) failures: Vec<Error>,
    pub(crate) typed: Vec<TypedNumber>,
    pub(crate) studies: Vec<BuiltStudy>,
    /// Without errors, apart from those that 0.1.0 accepted.
    pub(crate) notes: Diagnostics,
}

impl Built {
    /// Format 1 only if every study has it.
    pub(crate) fn format(&self) -> Format {
        self.studies.iter().map(|built| built.study.format()).max().unwrap_or_default()
    }

    /// Each as `STUDY/EDITION`.
    pub(crate) fn articles(&self) -> Vec<String> {
        let of_each = self.studies.iter().flat_map(|BuiltStudy { tally, trails, .. }| {
            trails.iter().map(|(edition, _)| format!("{}/{edition}", tally.study))
        });
        of_each.collect()
    }

    /// The LaTeX of some of its articles, with the warnings.
    pub(crate) fn latex(self, project: &Files, articles: &[String]) -> Result<(Files, Vec<Error>)> {
        let (mut notes, mut files) = (self.notes, Files::default());
        for Job { folder, theme, .. } in
            read(project, &Replay::default(), &mut Diagnostics::default())?
        {
            let is_wanted =
                |edition: &&Edition| articles.contains(&format!("{}/{edition}", folder.name));
            let wanted: Vec<Edition> = folder.editions().filter(is_wanted).cloned().collect();
            if !wanted.is_empty() {
                let results = self.files.get(&results_path(folder.name)).unwrap_or_default();
                let results = String::from_utf8_lossy(results).into_owned();
                files.extend(folder.latex(results, &theme, wanted, &mut notes)?);
            }
        }
        stop_at_any(&notes).map(|()| (files, notes.warnings))
    }

    pub(crate) fn evidence(&self, study: &str) -> Result<Evidence> {
        let results = self.files.get(&results_path(study));
        let names = self.studies.iter().map(|built| &built.tally.study);
        serde_json::from_slice(results.ok_or_else(|| unknown("study", study, names))?)
            .map_err(|cause| Error::bug(format!("the evidence cannot be read: {cause}")))
    }
}

fn with_manual(error: Error) -> Error {
    match error.place() {
        Some(place) if place.file.ends_with(".toml") => {
            error.or_hint("docs/study.md describes every key and function")
        }
        Some(place) if place.file.ends_with(".md") => {
            error.or_hint("docs/templates.md describes what a template may hold")
        }
        _ => error,
    }
}

/// Fails with all that was noted, if anything stops a replay.
fn stop_at_errors(notes: &Diagnostics) -> Result<()> {
    if notes.errors.is_empty() { Ok(()) } else { stop_at_any(notes) }
}

fn stop_at_any(notes: &Diagnostics) -> Result<()> {
    let Err(errors) = notes.check() else { return Ok(()) };
    // A cell that was taken as a text is the likely cause of an error in the study that uses it.
    let is_of_data = |warning: &&Error| {
        warning
            .place()
            .is_some_and(|place| !place.file.ends_with(".md") && !place.file.ends_with(".bib"))
    };
    Error::all(
        errors
            .into_each()
            .into_iter()
            .map(with_manual)
            .chain(notes.warnings.iter().filter(is_of_data).cloned()),
    )
}

/// A study, with what it is to be rendered with.
struct Job<'a> {
    study: Study,
    folder: StudyFolder<'a>,
    release: Release,
    theme: Theme,
    inputs: Inputs,
}

impl Builder {
    pub(crate) fn new(budget: Budget) -> Self {
        Self { budget, ..Self::default() }
    }

    /// Fails unless the project is sound and every claim has its expected verdict.
    pub(crate) fn build(&mut self, project: &Files) -> Result<Built> {
        let built = self.run(project, &Replay::default(), stop_at_any)?;
        Error::all(built.failures.clone()).map(|()| built)
    }

    /// Leaves failed claims, and errors that 0.1.0 accepted, for the caller to judge.
    pub(crate) fn replay(&mut self, project: &Files, replay: &Replay) -> Result<Built> {
        self.run(project, replay, stop_at_errors)
    }

    fn run(
        &mut self,
        project: &Files,
        replay: &Replay,
        stop: fn(&Diagnostics) -> Result<()>,
    ) -> Result<Built> {
        let mut built = Built::default();
        let jobs = read(project, replay, &mut built.notes)?;
        let is_format_1 = jobs.iter().all(|job| job.study.format() == Format::One);
        let preface = if is_format_1 { Ok(Preface::default()) } else { preface(project) };
        let preface = built.notes.keep(preface).unwrap_or_default();
        if !is_format_1 {
            built.notes.keep(portable::check(project.under("templates/").map(|(path, _)| path)));
        }
        self.rehearse(&jobs, &mut built.notes)?;
        stop(&built.notes)?;

        let index_theme =
            jobs.iter().max_by_key(|job| job.study.format()).map(|job| job.theme.clone());
        let articles: Vec<String> = jobs
            .iter()
            .flat_map(|job| {
                job.folder.editions().map(|edition| format!("{}/{edition}", job.folder.name))
            })
            .collect();
        let (meter, mut listed) = (self.budget.meter(), Vec::new());
        for job in jobs {
            let name = job.folder.name.to_owned();
            let summaries = self.add_study(job, project, &meter, &mut built);
            listed.extend(built.notes.keep(summaries).map(|summaries| (name, summaries)));
        }
        stop(&built.notes)?;
        for study in &built.studies {
            for lost in study
                .trails
                .iter()
                .flat_map(|(_, trail)| &trail.articles)
                .filter(|linked| !articles.contains(linked))
            {
                let warning = format!(
                    "{} links to the article {lost}, which is not in this project",
                    study.tally.study
                );
                built.notes.warn(Error::input(warning));
            }
        }
        if let (Some(theme), true) = (index_theme, built.failures.is_empty()) {
            listed.sort_by_key(|(name, _)| {
                preface.order.iter().position(|first| first == name).unwrap_or(usize::MAX)
            });
            built
                .files
                .insert(layout::INDEX, sandbox::index(Index { theme, preface, studies: listed })?);
        }
        built.typed.sort();
        built.typed.dedup();
        Ok(built)
    }

    fn earlier(&self, job: &Job) -> Option<&Evaluated> {
        self.evaluated.get(job.folder.name).filter(|earlier| earlier.inputs == job.inputs)
    }

    /// Prices every study and tries its templates on what is quick to know, before any long work.
    fn rehearse(&self, jobs: &[Job], notes: &mut Diagnostics) -> Result<()> {
        let planner = self.budget.planner();
        for job in jobs.iter().filter(|job| self.earlier(job).is_none()) {
            let plan = plan(&job.study, &self.engine, &planner, notes);
            // With nothing long ahead, the build itself finds the templates' faults as soon.
            if jobs.len() == 1 && plan.unfinished.is_empty() && notes.check().is_ok() {
                continue;
            }
            let rendered = job.folder.render(
                pretty_json(&plan.evidence)?,
                &job.theme,
                Purpose::Rehearsal(plan.unfinished),
            );
            if let Some(Rendered { notes: found, .. }) = notes.keep(rendered) {
                notes.absorb(Diagnostics { warnings: Vec::new(), ..found });
            }
        }
        Ok(())
    }

    fn evaluate(
        &mut self,
        job: &Job,
        meter: &Meter,
        notes: &mut Diagnostics,
    ) -> Result<Option<Evaluated>> {
        if let Some(earlier) = self.earlier(job) {
            return Ok(Some(Evaluated {
                tally: Tally { computed: false, ..earlier.tally.clone() },
                ..earlier.clone()
            }));
        }
        let semantics =
            if job.inputs.as_released { Semantics::AsReleased } else { Semantics::Current };
        let Some(evaluation) = evaluate(&job.study, &self.engine, meter, semantics, notes) else {
            return Ok(None);
        };
        let evidence = &evaluation.evidence;
        let rows = evidence.tables.values().map(|table| table.rows.len()).sum();
        let (values, claims) = (evidence.values.len(), evidence.claims.len());
        let evaluated = Evaluated {
            inputs: job.inputs.clone(),
            results: pretty_json(evidence)?,
            tally: Tally { study: evidence.study.clone(), values, rows, claims, computed: true },
            figures: evidence.figures.keys().cloned().collect(),
            failures: evaluation.failures,
        };
        self.evaluated.insert(job.folder.name.to_owned(), evaluated.clone());
        Ok(Some(evaluated))
    }

    fn render(&mut self, job: &Job, project: &Files, results: &str) -> Result<Rendered> {
        let (name, theme) = (job.folder.name, job.release.files_for(project));
        let key = (
            job.inputs.clone(),
            hashes::of_files(layout::sources(project, name).chain(theme.iter())),
        );
        if let Some((_, earlier)) = self.rendered.get(name).filter(|(known, _)| *known == key) {
            return Ok(earlier.clone());
        }
        let purpose = if job.inputs.as_released { Purpose::AsReleased } else { Purpose::Report };
        let rendered = job.folder.render(results.to_owned(), &job.theme, purpose)?;
        self.rendered.insert(name.to_owned(), (key, rendered.clone()));
        Ok(rendered)
    }

    /// Returns what the index is to say of it.
    fn add_study(
        &mut self,
        job: Job,
        project: &Files,
        meter: &Meter,
        built: &mut Built,
    ) -> Result<Vec<Summary>> {
        let Some(Evaluated { results, failures, tally, figures, .. }) =
            self.evaluate(&job, meter, &mut built.notes)?
        else {
            return Ok(Vec::new());
        };
        let (name, format) = (job.folder.name, job.study.format());
        let (mut rendered, mut outputs) = (Rendered::default(), Files::default());
        if failures.is_empty() {
            rendered = self.render(&job, project, &results)?;
            built.notes.absorb(std::mem::take(&mut rendered.notes));
            outputs = job.folder.report(&mut rendered, &results)?;
        }
        if format > Format::One {
            portable::check(outputs.paths())?;
        }
        outputs.insert(results_path(name), results);
        built.files.insert(
            hashes::path(name),
            pretty_json(&SourceHashes::of(name, format, job.release, project, &outputs))?,
        );
        built.files.extend(outputs.iter());
        built.failures.extend(failures);
        built.typed.extend(rendered.typed);
        built.studies.push(BuiltStudy {
            study: job.study,
            tally,
            trails: rendered.trails,
            figures,
        });
        Ok(rendered.summaries)
    }
}

fn read<'a>(project: &'a Files, replay: &Replay, notes: &mut Diagnostics) -> Result<Vec<Job<'a>>> {
    let names = layout::studies(project)?;
    if names.is_empty() {
        return Err(Error::input("there is no templates/<study>/study.toml here")
            .with_hint("start a project with `bloomproof new DIR`"));
    }
    let mut jobs = Vec::new();
    for name in names {
        let Some(study) = Study::read(name, project, notes) else { continue };
        let format = study.format();
        let Some(folder) = StudyFolder::read(project, name, format, notes) else { continue };
        let release = replay.themes.get(name).copied().unwrap_or_else(|| Release::latest(format));
        let theme = Theme::load(release, project, notes);
        // Without the project's theme, the templates can still be checked.
        let theme =
            notes.keep(theme).map_or_else(|| Theme::load(release, &Files::default(), notes), Ok)?;
        let data = layout::sources(project, name).filter(|(path, _)| !path.ends_with(".md"));
        let inputs = Inputs {
            files: hashes::of_files(data),
            as_released: replay.as_released && format == Format::One,
        };
        jobs.push(Job { study, folder, release, theme, inputs });
    }
    Ok(jobs)
}

fn preface(project: &Files) -> Result<Preface> {
    let Some(source) = project.source(layout::PREFACE)? else { return Ok(Preface::default()) };
    let (preface, studies) = (Preface::read(&source)?, layout::studies(project)?);
    let strange = preface.order.iter().filter(|name| !studies.contains(name.as_str()));
    Error::all(strange.map(|name| {
        let at = source.text.rfind(name.as_str()).unwrap_or(0);
        source.blame(unknown("study", name, &studies), at..at + name.len())
    }))?;
    Ok(preface)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::{ErrorKind, bundle};
    use crate::bloom::method::{self, Outcome};
    use crate::bloom::{Filter, Method};
    use crate::number::rational;

    /// Off by one part in 10^60, at a single instance.
    fn faulty_dp(method: Method, filter: &Filter, meter: &Meter) -> Result<Outcome> {
        let mut outcome = method::run(method, filter, meter)?;
        if method == Method::Dp && (filter.m(), filter.n(), filter.k()) == (3, 2, 2) {
            outcome.rate += rational::ratio(1, 10).pow(60);
        }
        Ok(outcome)
    }

    #[test]
    fn a_wrong_dp_value_stops_the_plan_and_shows_the_witness() {
        let (project, mut notes) =
            (bundle::FILES.iter().copied().collect(), Diagnostics::default());
        let study = Study::read("bloom-probability", &project, &mut notes).unwrap();
        plan(&study, &Engine::with_runner(faulty_dp), &Budget::default().planner(), &mut notes);
        let error = notes.check().unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Failed);
        let witness = "m = 3, n = 2, k = 2 (independent): enumerate gives 55/81, and dp gives";
        assert!(error.to_string().contains(witness), "{error}");
    }
}
