//! Whether compiled proofs prove the engine's own statements, from no assumption.

use std::ops::Range;

use super::complaint::Complaint;
use super::folder::{ENGINE, Folder, Module, STUDY};
use crate::base::text::{abridged, on_one_line};
use crate::base::{Error, Result, Source};
use crate::proof::goal::Goal;
use crate::proof::library::ROOT;

const CLOSED: &str = "Closed under the global context";
const NO_ASSUMPTIONS: &str = "end every proof with Qed, use no axiom, and leave Coq's checks on";
/// The headings of `coqchk`'s summary that must have nothing under them.
const UNSAFE: [&str; 3] = [
    "Constants/Inductives relying on type-in-type:",
    "Constants/Inductives relying on unsafe (co)fixpoints:",
    "Inductives whose positivity is assumed:",
];

/// A goal, and where its theorem is stated.
pub(super) struct Cited<'a> {
    pub(super) goal: &'a Goal,
    pub(super) module: Module,
    pub(super) file: &'a Source,
    pub(super) span: Range<usize>,
}

impl Cited<'_> {
    fn fault(&self, message: &str, hint: String) -> Error {
        let error = Error::failed(format!("`{}` {message}", self.goal.name())).with_hint(hint);
        self.file.blame(error, self.span.clone())
    }
}

/// `modules` are compiled in the folder, and the kernel goes through them again.
pub(super) fn audit(folder: &Folder, cited: &[Cited], modules: &[Module]) -> Result<()> {
    let statements = state(folder, cited)?;
    let check = apply(folder, cited, &statements)?;
    for (index, cited) in cited.iter().enumerate() {
        let printed = on_one_line(&folder.read(&format!("assumptions_{index}.out"))?);
        if printed != CLOSED {
            let assumed = abridged(printed.trim_start_matches("Axioms: "), 300);
            return Err(cited.fault(
                &format!("is not proved, because it assumes {assumed}"),
                NO_ASSUMPTIONS.to_owned(),
            ));
        }
    }
    recheck(folder, modules.iter().chain([&statements, &check]))
}

/// The statements are read with only the definitions loaded, so no proof can change their meaning.
fn state(folder: &Folder, cited: &[Cited]) -> Result<Module> {
    let module = Module::new(ENGINE, "Statements");
    let mut text = format!("Require Import {ROOT}.Definitions.\n");
    for (index, cited) in cited.iter().enumerate() {
        text +=
            &format!("Definition statement_{index} : Prop := {}.\n", cited.goal.statement().text());
    }
    folder.write(&module, &text)?;
    match folder.compile(&module, "the statements")? {
        None => Ok(module),
        Some(complaint) => Err(Error::failed(format!(
            "Coq cannot read a claim's statement: {}",
            complaint.message
        ))
        .with_hint("a variable may be named like one of Coq's keywords")),
    }
}

/// Nothing is imported and every name is absolute, so no notation or name of a proof's is in force.
fn apply(folder: &Folder, cited: &[Cited], statements: &Module) -> Result<Module> {
    let module = Module::new(ENGINE, "Check");
    let mut text = format!("Require {statements}.\n");
    for (index, Cited { goal, module: home, .. }) in cited.iter().enumerate() {
        text += &format!(
            "Require {home}. Definition checked_{index} : {statements}.statement_{index} := @{home}.{}. \
             Redirect \"assumptions_{index}\" Print Assumptions {module}.checked_{index}.\n",
            goal.name()
        );
    }
    folder.write(&module, &text)?;
    let Some(complaint) = folder.compile(&module, "the theorems against their claims")? else {
        return Ok(module);
    };
    Err(match complaint.line().and_then(|line| cited.get(line.checked_sub(2)?)) {
        Some(cited) => cited.fault(
            &format!("does not prove the claim. Coq: {}", complaint.message),
            format!(
                "outside any module, it must state: {}",
                on_one_line(cited.goal.statement().text())
            ),
        ),
        None => Error::failed(format!("Coq cannot load the proofs: {}", complaint.message)),
    })
}

/// `coqchk` runs no script and has no plugin. It trusts what is installed with Coq.
fn recheck<'a>(folder: &Folder, modules: impl Iterator<Item = &'a Module>) -> Result<()> {
    let options = ["-silent", "-o", "-bytecode-compiler", "yes"].map(str::to_owned);
    let modules = modules.flat_map(|module| ["-norec".to_owned(), module.to_string()]);
    let output = folder.run("coqchk", options.into_iter().chain(modules), "the compiled proofs")?;
    if !output.succeeded {
        return Err(Error::failed(format!(
            "coqchk refuses the proofs: {}",
            Complaint::read(&output.errors).message
        )));
    }
    let summary = on_one_line(&(output.standard + &output.errors));
    let under = |heading: &str| {
        summary.split("* ").find_map(|part| part.strip_prefix(heading)).map(str::trim).ok_or_else(
            || {
                Error::failed(format!("coqchk's summary has no \"{heading}\""))
                    .with_hint("the tested version of Coq is 8.16")
            },
        )
    };
    // Some of Coq's own libraries declare axioms. No theorem here uses them, or it would have said so.
    let is_ours = |name: &&str| {
        name.split('.').next().is_some_and(|root| [ROOT, STUDY, ENGINE].contains(&root))
    };
    let mut assumed: Vec<&str> = under("Axioms:")?.split(' ').filter(is_ours).collect();
    for heading in UNSAFE {
        assumed.extend(Some(under(heading)?).filter(|listed| *listed != "<none>"));
    }
    if assumed.is_empty() {
        return Ok(());
    }
    let message = format!(
        "the proof files leave this unproved or unchecked: {}",
        abridged(&assumed.join(" "), 300)
    );
    Err(Error::failed(message).with_hint(NO_ASSUMPTIONS))
}
