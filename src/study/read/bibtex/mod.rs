//! References from a BibTeX file.
//!
//! `biblatex` gets one entry at a time, and only the fields that are printed. So a fault is placed
//! in its own entry, and a stray `$` in an abstract is no fault at all.

mod tex_text;

use std::collections::HashMap;
use std::ops::Range;
use std::sync::LazyLock;

use biblatex::{Pair, RawBibliography, RawChunk};
use indexmap::IndexMap;
use regex::Regex;

use super::paper::bare_doi;
use crate::base::text::{abridged, grouped, pattern};
use crate::base::{Error, Result};
use crate::claim::Origin;
use crate::study::presentation::Reference;

/// With its abbreviations spelled out, which could otherwise double it line by line.
const MAX_FIELD_BYTES: usize = 100_000;
const MAX_ALL_BYTES: usize = 16 << 20;

/// The first of these that an entry has says where the work appeared.
#[rustfmt::skip]
const VENUES: [&str; 8] = [
    "journal", "journaltitle", "booktitle", "school", "institution", "publisher", "organization",
    "howpublished",
];
#[rustfmt::skip]
const OTHER_FIELDS: [&str; 15] = [
    "author", "editor", "title", "subtitle", "volume", "number", "pages", "year", "date", "doi",
    "url", "eprint", "archiveprefix", "eprinttype", "crossref",
];

static COMMENT_LINE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)^[ \t]*%.*"));
static START: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"@[ \t]*([A-Za-z]+)\s*[{(]\s*([^\s,=(){}]*)"));
static START_OF_LINE: LazyLock<Regex> = LazyLock::new(|| pattern(r"\n[ \t]*@[A-Za-z]+\s*[{(]"));
static ADDRESS: LazyLock<Regex> = LazyLock::new(|| pattern(r#"https?://[^\s{}"<>]+"#));
static YEAR: LazyLock<Regex> = LazyLock::new(|| pattern("[0-9]{4}"));

#[derive(Default)]
pub(super) struct Bibliography {
    /// By key. An entry with a fault is there too, with its key for a title.
    pub(super) works: IndexMap<String, (Reference, Origin)>,
    pub(super) errors: Vec<Error>,
    pub(super) warnings: Vec<Error>,
}

/// An entry's fields as TeX, by their names in lower case.
type Fields = HashMap<String, (String, Origin)>;

struct Reading<'a> {
    file: &'a Origin,
    /// The `@string`s so far, by their names in lower case.
    abbreviations: HashMap<String, String>,
    bytes: usize,
    entries: IndexMap<String, (Fields, Origin)>,
    found: Bibliography,
}

pub(super) fn read(file: &Origin) -> Bibliography {
    // Blanks keep every offset.
    let text = COMMENT_LINE.replace_all(file.text(), |line: &regex::Captures| {
        if line[0].contains('@') || braces(&line[0]) == 0 {
            " ".repeat(line[0].len())
        } else {
            line[0].to_owned()
        }
    });
    let (abbreviations, bytes, entries, found) = Default::default();
    let mut reading = Reading { file, abbreviations, bytes, entries, found };
    let (mut from, mut limit) = (0, 0);
    while let Some(start) = START.captures_at(&text, from) {
        let head = start.get_match().range();
        // Entries on one line share a limit, which may be as far off as the end of the file.
        if limit < head.end {
            limit = START_OF_LINE.find_at(&text, head.end).map_or(text.len(), |next| next.start());
        }
        let end = length(&text[head.start..limit]).map(|length| head.start + length);
        let (kind, key) = (start[1].to_lowercase(), &start[2]);
        if kind != "comment" && kind != "preamble" {
            let block = end.map(|end| &text[head.start..end]);
            reading.block(block, head.clone(), Some(key).filter(|_| kind != "string"));
        }
        from = end.unwrap_or(limit);
    }
    reading.finish()
}

fn braces(text: &str) -> isize {
    text.matches('{').count() as isize - text.matches('}').count() as isize
}

/// Of the entry that starts the text, up to its closing brace or bracket.
fn length(text: &str) -> Option<usize> {
    let open = text.find(['{', '('])?;
    let close = if text[open..].starts_with('{') { '}' } else { ')' };
    let (mut depth, mut quoted, mut escaped) = (0, false, false);
    for (at, c) in text[open + 1..].char_indices() {
        match c {
            _ if escaped => {}
            _ if c == close && depth == 0 && !quoted => return Some(open + at + 2),
            '"' if depth == 0 => quoted = !quoted,
            '{' => depth += 1,
            '}' => depth -= 1,
            _ => {}
        }
        escaped = c == '\\' && !escaped;
    }
    None
}

/// The same bytes, in the one spelling that `biblatex` takes: `@kind{…}`.
fn with_braces(block: &str) -> String {
    let open = block.find(['{', '(']).unwrap_or_default();
    let kind = block[1..open].trim();
    let blanks = " ".repeat(open - 1 - kind.len());
    format!("@{kind}{blanks}{{{}}}", &block[open + 1..block.len() - 1])
}

impl Reading<'_> {
    /// An entry with its key, or a `@string`. The block is missing if it is never closed.
    fn block(&mut self, block: Option<&str>, head: Range<usize>, key: Option<&str>) {
        let origin = self.file.at(head.clone());
        let unclosed = || {
            let hint = "see that its braces and quotation marks are in pairs";
            origin.blame(Error::input("this entry is never closed").with_hint(hint))
        };
        let fields = block.ok_or_else(unclosed).and_then(|block| self.fields(block, head.start));
        let fields = fields.map_err(|error| self.found.errors.push(error)).unwrap_or_default();
        let Some(key) = key else {
            return;
        };
        let is_usable = (1..=200).contains(&key.len())
            && key.chars().all(|c| c.is_alphanumeric() || "_-:./+".contains(c));
        if !is_usable {
            let warning = Error::input("this entry is left out, since its key cannot be cited")
                .with_hint("a key has letters, digits and _ - : . / +");
            self.found.warnings.push(origin.blame(warning));
        } else if let Some((first, _)) = self.entries.get(key) {
            let title = |fields: &Fields| fields.get("title").map(|(tex, _)| tex.to_lowercase());
            let twice = origin.blame(Error::input(format!("the key `{key}` is used twice")));
            if title(first) == title(&fields) {
                self.found.warnings.push(twice.with_hint("the first entry is taken"));
            } else {
                self.found.errors.push(twice.with_hint("give one of the two works another key"));
            }
        } else {
            self.entries.insert(key.to_owned(), (fields, origin));
        }
    }

    fn fields(&mut self, block: &str, offset: usize) -> Result<Fields> {
        let file = self.file;
        let at = |span: &Range<usize>| file.at(offset + span.start..offset + span.end);
        let block = with_braces(block);
        let raw = RawBibliography::parse(&block).map_err(|fault| {
            let error = Error::input(format!("this is not BibTeX: {}", fault.kind));
            at(&fault.span).blame(error.with_hint("write each field as `name = {text},`"))
        })?;
        for pair in &raw.abbreviations {
            let tex = self.spelled_out(pair, &at(&pair.value.span))?;
            self.abbreviations.insert(pair.key.v.to_lowercase(), tex);
        }
        let mut fields = Fields::new();
        for pair in raw.entries.iter().flat_map(|entry| &entry.v.fields) {
            let (name, origin) = (pair.key.v.to_lowercase(), at(&pair.value.span));
            if VENUES.contains(&name.as_str()) || OTHER_FIELDS.contains(&name.as_str()) {
                let tex = self.spelled_out(pair, &origin)?;
                fields.extend((!tex.trim().is_empty()).then_some((name, (tex, origin))));
            }
        }
        Ok(fields)
    }

    fn spelled_out(&mut self, pair: &Pair, origin: &Origin) -> Result<String> {
        let mut tex = String::new();
        for part in &pair.value.v {
            let text = match part.v {
                RawChunk::Normal(text) => text,
                RawChunk::Abbreviation(name) => {
                    self.abbreviations.get(&name.to_lowercase()).map(String::as_str).unwrap_or_else(
                        || {
                            let warning = Error::input(format!("no @string defines `{name}`"))
                                .with_hint("it is printed as it stands");
                            self.found.warnings.push(origin.blame(warning));
                            name
                        },
                    )
                }
            };
            self.bytes += text.len();
            if tex.len() + text.len() > MAX_FIELD_BYTES || self.bytes > MAX_ALL_BYTES {
                let (one, all) = (grouped(MAX_FIELD_BYTES), MAX_ALL_BYTES >> 20);
                let message = format!("a field has {one} bytes at most, and all have {all} MiB");
                return Err(origin.blame(Error::limit(message)));
            }
            tex.push_str(text);
        }
        Ok(tex)
    }

    fn finish(mut self) -> Bibliography {
        for (key, (fields, origin)) in &self.entries {
            let parent = fields.get("crossref").and_then(|(key, _)| self.entries.get(key.trim()));
            let work = Work { fields, parent: parent.map(|(fields, _)| fields) };
            let reference = work.reference().map_err(|error| self.found.errors.push(error));
            let mut reference = Reference { cited_only: true, ..reference.unwrap_or_default() };
            if reference.title.is_empty() {
                let other = reference.venue.take().or_else(|| reference.url.clone());
                reference.title = other.unwrap_or_else(|| abridged(key, 64));
            }
            self.found.works.insert(key.clone(), (reference, origin.clone()));
        }
        self.found
    }
}

/// An entry, with the volume that its `crossref` names.
struct Work<'a> {
    fields: &'a Fields,
    parent: Option<&'a Fields>,
}

impl Work<'_> {
    fn field(&self, name: &str) -> Option<&(String, Origin)> {
        self.fields.get(name).or_else(|| match name {
            "booktitle" => self.parent?.get(name).or(self.parent?.get("title")),
            "title" | "subtitle" | "doi" | "url" => None,
            _ => self.parent?.get(name),
        })
    }

    /// The first of these fields that has any text.
    fn first(&self, names: &[&str], read: fn(&str) -> Result<String>) -> Result<Option<String>> {
        let present = names.iter().filter_map(|name| self.field(name));
        let mut texts = present.map(|(tex, origin)| read(tex).map_err(|error| origin.blame(error)));
        texts.find(|text| !text.as_ref().is_ok_and(String::is_empty)).transpose()
    }

    fn text(&self, names: &[&str]) -> Result<Option<String>> {
        self.first(names, tex_text::plain)
    }

    /// Exports differ on whether they escape an address.
    fn verbatim(&self, name: &str) -> Option<String> {
        Some(self.field(name)?.0.replace("\\url", "").replace(['\\', '{', '}'], ""))
    }

    fn reference(&self) -> Result<Reference> {
        let address = |name| Some(ADDRESS.find(&self.verbatim(name)?)?.as_str().to_owned());
        let title = [self.text(&["title"])?, self.text(&["subtitle"])?];
        let of_date =
            self.text(&["date"])?.and_then(|date| Some(YEAR.find(&date)?.as_str().into()));
        Ok(Reference {
            authors: self.first(&["author", "editor"], tex_text::names)?,
            title: title.into_iter().flatten().collect::<Vec<_>>().join(": "),
            venue: self.venue()?,
            url: address("url").or_else(|| address("howpublished")),
            doi: self.verbatim("doi").and_then(|doi| bare_doi(&doi).ok()),
            year: self.text(&["year"])?.or(of_date),
            ..Reference::default()
        })
    }

    /// `Communications of the ACM 13(7), 422–426`.
    fn venue(&self) -> Result<Option<String>> {
        let archive = self.text(&["archiveprefix", "eprinttype"])?;
        let preprint = archive.zip(self.verbatim("eprint")).map(|(at, id)| format!("{at}:{id}"));
        let named = self.text(&VENUES)?.filter(|name| !ADDRESS.is_match(name));
        let Some(mut venue) = named.or(preprint) else {
            return Ok(None);
        };
        match (self.text(&["volume"])?, self.text(&["number"])?) {
            (Some(volume), Some(number)) => venue += &format!(" {volume}({number})"),
            (Some(one), None) | (None, Some(one)) => venue += &format!(" {one}"),
            (None, None) => {}
        }
        venue.extend(self.text(&["pages"])?.map(|pages| format!(", {}", pages.replace('-', "–"))));
        Ok(Some(venue))
    }
}

#[cfg(test)]
mod tests;
