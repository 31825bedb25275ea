//! What can be told from the text of an author's proof, before Coq runs it.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::record::hashes;
use crate::base::text::pattern;
use crate::base::{Error, Result, Source};

/// The words of the commands that read or write files, or load code.
const REACH_OUTSIDE: [&str; 11] = [
    "Cd",
    "Drop",
    "Dump",
    "Elpi",
    "Extraction",
    "Load",
    "LoadPath",
    "ML",
    "NativeCompute",
    "Redirect",
    "Universes",
];

static WORD: LazyLock<Regex> = LazyLock::new(|| pattern("[A-Za-z]+"));
static TOKEN: LazyLock<Regex> = LazyLock::new(|| pattern(r#"(?s)\(\*|\*\)|[^(*"]+|."#));
static STATED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"\b(?:Theorem|Lemma|Corollary|Proposition|Fact|Remark|Example|Definition)\s+([\w']+)")
});

/// A study's `.v` files, scanned once for all its claims.
#[derive(Default)]
pub(crate) struct Scripts {
    files: Vec<Source>,
    pub(super) hashes: BTreeMap<String, String>,
    /// By a theorem's name: the index of its file, and the place of the name.
    declarations: HashMap<String, (usize, Range<usize>)>,
}

impl Scripts {
    pub(crate) fn new(files: Vec<Source>) -> Self {
        let mut declarations = HashMap::new();
        for (index, file) in files.iter().enumerate() {
            let code = without_comments(&file.text);
            for name in STATED.captures_iter(&code).filter_map(|found| found.get(1)) {
                declarations.entry(name.as_str().to_owned()).or_insert((index, name.range()));
            }
        }
        Self { hashes: hashes(&files), files, declarations }
    }

    pub(crate) fn files(&self) -> &[Source] {
        &self.files
    }

    /// The first file that seems to state a theorem, and the place of its name. Coq has the last word.
    pub(super) fn declaration(&self, name: &str) -> Option<(&Source, Range<usize>)> {
        self.declarations.get(name).map(|(index, span)| (&self.files[*index], span.clone()))
    }
}

pub(super) fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// The name that Coq knows a file by.
pub(super) fn module(file: &Source) -> Result<&str> {
    let base = file.name.rsplit('/').next().unwrap_or_default();
    base.strip_suffix(".v").filter(|stem| is_identifier(stem)).ok_or_else(|| {
        let error = Error::input(format!("Coq cannot use a file named `{base}`"))
            .with_hint("start with a letter, go on with letters, digits and `_`, and end in `.v`");
        file.blame(error, 0..0)
    })
}

/// Comments and strings are searched too: a notation can change where Coq takes them to end.
pub(super) fn refuse_reaching_outside(file: &Source) -> Result<()> {
    let Some(word) = WORD.find_iter(&file.text).find(|word| REACH_OUTSIDE.contains(&word.as_str()))
    else {
        return Ok(());
    };
    let error = Error::input(format!(
        "`{}` is refused, because its command reaches outside the proof",
        word.as_str()
    ))
    .with_hint("take the word out, even from a comment or a name");
    Err(file.blame(error, word.range()))
}

/// Comments and strings become spaces, so that offsets stay.
fn without_comments(text: &str) -> String {
    let (mut code, mut depth, mut in_string) = (String::new(), 0_usize, false);
    for token in TOKEN.find_iter(text).map(|token| token.as_str()) {
        match token {
            "\"" => in_string = !in_string,
            "(*" if !in_string => depth += 1,
            "*)" if !in_string => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth > 0 || in_string {
            code.push_str(&" ".repeat(token.len()));
        } else {
            code.push_str(token);
        }
    }
    code
}
