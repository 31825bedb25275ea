//! An author's own LaTeX commands. They are expanded here, because GitHub would refuse them.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;

use crate::base::text::pattern;
use crate::base::{Error, Result};
use crate::render::latex_text::{argument, replace, split, tokens};

const MAX_EXPANSIONS: usize = 2_000;
const MAX_BYTES: usize = 1 << 18;

pub(super) static DEFINITION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"\\(?:(?:re)?newcommand|providecommand|DeclareMathOperator)(?-u:\b)\*?")
});
static PARAMETER: LazyLock<Regex> = LazyLock::new(|| pattern(r"\\#|#([1-9])"));

struct Macro {
    parameters: usize,
    /// Of the first parameter, which is then given in square brackets.
    default: Option<String>,
    body: String,
}

pub(super) struct Macros(HashMap<String, Macro>);

/// Commands of LaTeX that the writer of MathML, or GitHub, lacks.
impl Default for Macros {
    fn default() -> Self {
        let known =
            [("\\mbox", "\\text{#1}"), ("\\substack", "\\begin{subarray}{c}#1\\end{subarray}")];
        Self(
            known
                .map(|(name, body)| {
                    (name.to_owned(), Macro { parameters: 1, default: None, body: body.to_owned() })
                })
                .into(),
        )
    }
}

/// `\text{if $x$}` becomes `\text{if }x\text{}`.
fn without_nested_dollars(latex: &str) -> String {
    replace(latex, "\\text", |text| {
        let pieces = split(text, "$").into_iter().enumerate();
        pieces
            .map(
                |(index, piece)| {
                    if index % 2 == 0 { format!("\\text{{{piece}}}") } else { piece.to_owned() }
                },
            )
            .collect()
    })
}

fn bracketed(text: &str) -> Option<(&str, &str)> {
    text.trim_start().strip_prefix('[')?.split_once(']')
}

impl Macros {
    /// Reads the definition that `text` starts with, and returns its length.
    pub(super) fn define(&mut self, text: &str) -> Result<usize> {
        let mut read = || {
            let keyword = DEFINITION.find(text)?.as_str();
            let (name, mut rest) = argument(&text[keyword.len()..])?;
            let (mut parameters, mut default) = (0, None);
            if let Some((count, after)) = bracketed(rest) {
                (parameters, rest) =
                    (count.trim().parse().ok().filter(|count| *count <= 9)?, after);
            }
            if let Some((given, after)) = bracketed(rest).filter(|_| parameters > 0) {
                (default, rest) = (Some(given.to_owned()), after);
            }
            let (body, rest) = argument(rest)?;
            let body = match keyword.contains("Operator") {
                true if keyword.ends_with('*') => format!("\\mathop{{\\mathrm{{{body}}}}}"),
                true => format!("\\operatorname{{{body}}}"),
                false => body.to_owned(),
            };
            let name = Some(name.trim())
                .filter(|name| name.starts_with('\\') && tokens(name).count() == 1)?;
            if !(keyword.contains("provide") && self.0.contains_key(name)) {
                self.0.insert(name.to_owned(), Macro { parameters, default, body });
            }
            Some(text.len() - rest.len())
        };
        read().ok_or_else(|| {
            Error::input("this command's definition cannot be read")
                .with_hint("write \\newcommand{\\name}[2]{… #1 … #2 …}")
        })
    }

    /// Takes the definitions out of a formula, and expands the commands in the rest.
    pub(super) fn apply(&mut self, latex: &str) -> Result<String> {
        let mut rest = latex.to_owned();
        while let Some(start) = DEFINITION.find(&rest).map(|found| found.start()) {
            let length = self.define(&rest[start..])?;
            rest.replace_range(start..start + length, "");
        }
        let (mut done, mut expansions) = (String::new(), 0);
        loop {
            let next = tokens(&rest).find_map(|(at, token)| Some((at, token, self.0.get(token)?)));
            let Some((at, name, definition)) = next else {
                append(&mut done, &rest);
                return Ok(without_nested_dollars(&done));
            };
            expansions += 1;
            if expansions > MAX_EXPANSIONS || done.len() + rest.len() > MAX_BYTES {
                return Err(Error::limit(format!("{name} expands without end"))
                    .with_hint("a command cannot be defined in terms of itself"));
            }
            let (mut body, after) = definition.call(name, &rest[at + name.len()..])?;
            append(&mut done, &rest[..at]);
            append(&mut body, after);
            rest = body;
        }
    }
}

impl Macro {
    /// The body with its arguments, and the text after them.
    fn call<'t>(&self, name: &str, mut rest: &'t str) -> Result<(String, &'t str)> {
        let mut arguments: Vec<&str> = Vec::new();
        if let Some(default) = &self.default {
            let (given, after) = bracketed(rest).unwrap_or((default, rest));
            arguments.push(given);
            rest = &rest[rest.len() - after.len()..];
        }
        while arguments.len() < self.parameters {
            let (given, after) = argument(rest).ok_or_else(|| {
                Error::input(format!("{name} takes {} arguments", self.parameters))
            })?;
            arguments.push(given);
            rest = after;
        }
        let (mut body, mut done) = (String::new(), 0);
        for found in PARAMETER.captures_iter(&self.body) {
            let index = found.get(1).and_then(|digit| digit.as_str().parse::<usize>().ok());
            if let Some(given) = index.and_then(|index| arguments.get(index - 1)) {
                append(&mut body, &self.body[done..found.get_match().start()]);
                append(&mut body, given);
                done = found.get_match().end();
            }
        }
        append(&mut body, &self.body[done..]);
        Ok((body, rest))
    }
}

/// With a space, where a letter would otherwise join a command's name.
fn append(latex: &mut String, more: &str) {
    let before_name = latex.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    if before_name.len() < latex.len()
        && before_name.ends_with('\\')
        && more.starts_with(char::is_alphabetic)
    {
        latex.push(' ');
    }
    *latex += more;
}
