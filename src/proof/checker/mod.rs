//! Running Coq on proofs. A proof script is a program, and this is no sandbox.
//!
//! Scripts run in one folder. Only their compiled forms go on to a second, where `audit` checks
//! them against a copy of the library that no script has been near.

mod audit;
mod complaint;
mod coq;
mod folder;

pub(crate) use coq::Limits;

use super::goal::{Goal, Home};
use super::library::{self, ROOT};
use super::record::Record;
use super::script::{self, Scripts};
use crate::base::{Error, Result, Source};
use audit::Cited;
use coq::Coq;
use folder::{Folder, Module, STUDY};

/// Checks the goals that cite a theorem in the study's `.v` files. Without any, Coq is not needed
/// and there is nothing to record.
pub(crate) fn prove(goals: &[Goal], study: &Scripts, limits: Limits) -> Result<Option<Record>> {
    let mut cited = Vec::new();
    for goal in goals {
        if let Home::Study(file, span) = goal.home(study)? {
            cited.push(Cited {
                goal,
                module: Module::new(STUDY, script::module(file)?),
                file,
                span,
            });
        }
    }
    if cited.is_empty() {
        return Ok(None);
    }
    let scripts = scripts(study.files())?;
    let coq = Coq::find(limits)?;
    let library = library_sources();

    let (clean, workshop) = (Folder::new(&coq)?, Folder::new(&coq)?);
    clean.write_all(&library)?;
    workshop.write_all(&library)?;
    workshop.write_all(&scripts)?;
    let wanted = std::iter::once(Module::new(ROOT, "Definitions"))
        .chain(scripts.iter().map(|(module, _)| module.clone()));
    let order = workshop.in_order(wanted)?;
    // The library never requires a script, so all of it that is needed can come first.
    let (own, bundled): (Vec<Module>, Vec<Module>) = order.into_iter().partition(Module::is_study);
    clean.compile_all(&bundled, &library)?;
    workshop.take_compiled(&clean, &bundled)?;
    workshop.compile_all(&own, &scripts)?;
    clean.take_compiled(&workshop, &own)?;

    audit::audit(&clean, &cited, &own)?;
    Ok(Some(Record::new(coq.version.clone(), study, cited.iter().map(|it| it.goal))))
}

/// Checks the whole library, and each bundled theorem against a statement made afresh from its
/// expression. Returns Coq's version.
pub(crate) fn recheck_library(limits: Limits) -> Result<String> {
    let goals =
        library::theorems().iter().map(|theorem| Goal::new(&theorem.name, theorem.statement()?));
    let goals = goals.collect::<Result<Vec<_>>>()?;
    let coq = Coq::find(limits)?;
    let (folder, library) = (Folder::new(&coq)?, library_sources());
    folder.write_all(&library)?;
    let modules = folder.in_order(library.iter().map(|(module, _)| module.clone()))?;
    folder.compile_all(&modules, &library)?;

    let module = Module::new(ROOT, "Theorems");
    let proofs = library.iter().filter(|(it, _)| *it == module).map(|(_, file)| file.clone());
    let proofs = Scripts::new(proofs.collect());
    let cited = goals.iter().map(|goal| {
        let (file, span) = proofs.declaration(goal.name()).ok_or_else(|| {
            Error::failed(format!("the library has no proof of `{}`", goal.name()))
        })?;
        Ok(Cited { goal, module: module.clone(), file, span })
    });
    audit::audit(&folder, &cited.collect::<Result<Vec<_>>>()?, &modules)?;
    Ok(coq.version.clone())
}

fn library_sources() -> Vec<(Module, Source)> {
    let source = |(name, text): &(&str, &str)| {
        (Module::new(ROOT, name), Source::new(&format!("proofs/{name}.v"), text))
    };
    library::FILES.iter().map(source).collect()
}

fn scripts(files: &[Source]) -> Result<Vec<(Module, Source)>> {
    let mut scripts: Vec<(Module, Source)> = Vec::new();
    for file in files {
        script::refuse_reaching_outside(file)?;
        let module = Module::new(STUDY, script::module(file)?);
        // Some file systems ignore case.
        if let Some((_, other)) =
            scripts.iter().find(|(it, _)| it.file("v").eq_ignore_ascii_case(&module.file("v")))
        {
            let error = Error::input(format!("this file has the same name as {}", other.name))
                .with_hint("rename one of them");
            return Err(file.blame(error, 0..0));
        }
        scripts.push((module, file.clone()));
    }
    Ok(scripts)
}
