//! A BibTeX field as plain text. `biblatex` reads the accents and the names; what it would
//! misread or leave in is mended here.

use std::sync::LazyLock;

use biblatex::{Bibliography, Chunks, Pair, Person, RawBibliography, RawChunk, RawEntry, Spanned};
use regex::Regex;
use unicode_normalization::UnicodeNormalization;

use crate::base::text::{on_one_line, pattern};
use crate::base::{Error, Result};

/// `biblatex` recurses into braces.
const MAX_BRACES: i32 = 32;

static MENDS: LazyLock<[(Regex, &str); 7]> = LazyLock::new(|| {
    let styles = "emph|em|it|bf|sc|tt|rm|sf|sl|relax|mbox|url|ensuremath|\
                  (?:text|math)(?:it|bf|sc|tt|rm|sf|sl|cal|bb|superscript|subscript)|text";
    [
        (pattern(&format!(r"\\(?:{styles})\b\s*")), ""),
        // An accent on a dotless letter, as in Garc\'\i a.
        (pattern(r#"\\([`'^"~=.])\s*\\([ij])\b\s*"#), r"\$1{$2}"),
        (pattern(r"\\o\{\}"), "ø"),
        (pattern(r"(^|[^\\])~|\\[ ,;]"), "$1 "),
        (pattern(r"\\[/@]"), ""),
        (pattern("``"), "“"),
        (pattern(r"([^\\])''"), "$1”"),
    ]
});

/// A command that nothing above knows, such as `\log`, reads best as its bare name.
static COMMAND: LazyLock<Regex> = LazyLock::new(|| pattern(r"\\([a-zA-Z]+)(?:\{([^{}]*)\})?"));

fn chunks(tex: &str) -> Result<Chunks> {
    let depths = tex.chars().scan(0, |depth, c| {
        *depth += i32::from(c == '{') - i32::from(c == '}');
        Some(*depth)
    });
    if depths.max() > Some(MAX_BRACES) {
        return Err(Error::limit(format!("braces may nest {MAX_BRACES} deep at most")));
    }
    let mend = |text: String, (from, to): &(Regex, &str)| from.replace_all(&text, *to).into_owned();
    let tex = MENDS.iter().fold(tex.to_owned(), mend);
    let value = Spanned::zero(vec![Spanned::zero(RawChunk::Normal(&tex))]);
    let fields = vec![Pair::new(Spanned::zero("note"), value)];
    let entry = RawEntry { key: Spanned::zero("key"), kind: Spanned::zero("misc"), fields };
    let entries = vec![Spanned::zero(entry)];
    let raw = RawBibliography { preamble: String::new(), entries, abbreviations: Vec::new() };
    let parsed = Bibliography::from_raw(raw).map_err(|_| {
        Error::input("a `$`, a brace or a command in this field is not closed")
            .with_hint("a dollar sign is written \\$")
    })?;
    Ok(parsed.into_iter().flat_map(|entry| entry.fields.into_values()).flatten().collect())
}

fn tidied(text: &str) -> String {
    let text = COMMAND.replace_all(text, "$1 $2");
    on_one_line(&text).nfc().collect()
}

pub(super) fn plain(tex: &str) -> Result<String> {
    Ok(tidied(&chunks(tex)?.iter().map(|chunk| chunk.v.get()).collect::<String>()))
}

/// `A, B and C`, each with the given name first.
pub(super) fn names(tex: &str) -> Result<String> {
    let people: Vec<Person> = biblatex::Type::from_chunks(&chunks(tex)?)
        .map_err(|fault| Error::input(format!("these names cannot be read: {}", fault.kind)))?;
    let names = people.iter().map(|person| tidied(&person.to_string()));
    let names: Vec<String> = names.filter(|name| !name.is_empty()).collect();
    Ok(match names.split_last() {
        Some((last, first @ [_, ..])) if last == "others" => format!("{} et al.", first.join(", ")),
        Some((last, first @ [_, ..])) => format!("{} and {last}", first.join(", ")),
        _ => names.concat(),
    })
}
