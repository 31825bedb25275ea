//! What is peculiar to format 1, whose bytes are those of release 0.1.0.
//!
//! Its Markdown is the author's own, with the engine's nodes spliced in. Its markup and its
//! words are data, beside this file.

use std::collections::HashMap;
use std::sync::LazyLock;

use pulldown_cmark::{Event, Options, Parser, Tag};
use regex::Regex;

use super::write::markdown::{self, Writer, anchor, escaped, maths};
use crate::base::text::pattern;
use crate::base::{Diagnostics, Error, Source};
use crate::document::{Block, Document, Formula, Inline, Node, Phrase, Rank, Span, descendants};
use crate::study::Edition;

pub(super) const TERMS: &str = include_str!("terms.toml");
pub(super) const PARTS: &str = include_str!("parts.html");

static BLANK_LINES: LazyLock<Regex> = LazyLock::new(|| pattern(r"\n(?:[ \t]*\n)+"));

/// What to put in the place of parts of a draft.
type Edits = Vec<(Span, String)>;

const SPLICING: Writer = Writer::splicing(|writer, Phrase { content, draft }| {
    let inlines: Vec<_> = content.iter().flat_map(Inline::descendants).collect();
    edited(draft, inline_edits(writer, &inlines, draft, 0)).trim().to_owned()
});

/// With the braces that an exponent needs, or the brackets that the base of a power may.
pub(super) fn number_in_formula(latex: &str, before: &str, after: &str) -> String {
    let is_compound = latex.replace("\\,", "").contains(['-', '\\']);
    match after.trim_start().starts_with('^') && is_compound {
        _ if before.ends_with(['^', '_']) => format!("{{{latex}}}"),
        true => format!("\\left({latex}\\right)"),
        false => latex.to_owned(),
    }
}

/// Splicing can join an author's text and the engine's into markup that neither wrote. Where
/// that gives raw HTML or a link, the Markdown is written from the tree, as in format 2.
pub(super) fn markdown(
    document: &Document,
    switch: &[(&Edition, &str)],
    path: &str,
    as_released: bool,
    notes: &mut Diagnostics,
) -> String {
    let spliced = SPLICING.assemble(
        document,
        switch,
        &tidied(&edited(&document.draft, block_edits(document))),
    );
    let sound = markdown::write(document, switch);
    let (theirs, ours) = (Reading::of(&spliced), Reading::of(&sound));
    let blame = |error, at: usize| Source::new(path, &spliced).blame(error, at..at + 1);
    let mut expected = HashMap::new();
    ours.markup.iter().for_each(|(markup, _)| *expected.entry(markup).or_insert(0) += 1);
    let stray = theirs.markup.iter().find(|(markup, _)| {
        let left = expected.entry(markup).or_insert(0);
        *left -= 1;
        *left < 0
    });
    if let Some((_, at)) = stray {
        let error = Error::input("text here joins the engine's, and becomes raw HTML or a link");
        if as_released {
            notes.error_once_accepted(blame(error, *at));
            return spliced;
        }
        return sound;
    }
    if let Some(((_, at), _)) =
        theirs.text.iter().zip(&ours.text).find(|(theirs, ours)| theirs.0 != ours.0)
    {
        let warning = Error::input("from here the Markdown does not say what the page says");
        notes.warn(blame(warning.with_hint("start the study with `format = 2`"), *at));
    }
    spliced
}

/// Markdown as its reader takes it, each part with its offset.
#[derive(Default)]
struct Reading {
    /// Raw HTML, links and images.
    markup: Vec<(String, usize)>,
    /// The characters that carry meaning, with one for the start of each item, cell and heading.
    text: Vec<(char, usize)>,
}

impl Reading {
    fn of(markdown: &str) -> Self {
        let mut reading = Self::default();
        let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH;
        for (event, Span { start, .. }) in Parser::new_ext(markdown, options).into_offset_iter() {
            match event {
                Event::Html(html) | Event::InlineHtml(html) => {
                    reading.markup.push((html.trim().to_owned(), start))
                }
                Event::Start(
                    Tag::Link { dest_url, title, .. } | Tag::Image { dest_url, title, .. },
                ) => {
                    reading.markup.push((
                        format!("{} {title}", dest_url.trim_start_matches("mailto:")),
                        start,
                    ));
                }
                Event::Start(Tag::Item | Tag::TableCell | Tag::Heading { .. }) => {
                    reading.text.push(('\n', start))
                }
                Event::Text(text) | Event::Code(text) => {
                    let telling =
                        text.chars().filter(|c| c.is_alphanumeric() || "|\\*_<>#".contains(*c));
                    reading.text.extend(telling.map(|c| (c, start)));
                }
                _ => {}
            }
        }
        reading
    }
}

fn edited(text: &str, mut edits: Edits) -> String {
    edits.sort_by_key(|(range, _)| (range.start, range.end));
    let (mut out, mut done) = (String::new(), 0);
    for (range, replacement) in edits {
        out += text.get(done..range.start).unwrap_or_default();
        out += &replacement;
        done = done.max(range.end);
    }
    out + &text[done..]
}

fn block_edits(document: &Document) -> Edits {
    let mut edits = Edits::new();
    for block in descendants(&document.blocks) {
        let in_code = if matches!(block, Block::Code { .. }) { usize::MAX } else { 0 };
        edits.extend(inline_edits(SPLICING, &block.inlines(), &document.draft, in_code));
        match block {
            Block::Heading(heading) if heading.rank != Rank::Nested => {
                let [before, after] = markdown::heading_edges(heading);
                edits.push((heading.span.start..heading.text_span.start, before));
                edits.push((heading.text_span.end..heading.span.end, after + "\n"));
            }
            Block::Statement(statement) => {
                let edges = SPLICING.statement_edges(statement).map(|edge| edge + "\n");
                edits.extend(statement.edges.clone().into_iter().zip(edges));
            }
            Block::Float(span, float) => edits.push((span.clone(), SPLICING.float(float) + "\n")),
            Block::Comment(span) => edits.push((span.clone(), String::new())),
            _ => {}
        }
    }
    edits
}

/// The first `in_code` of the inlines are within code.
fn inline_edits(
    writer: Writer,
    inlines: &[&Inline<Node>],
    draft: &str,
    mut in_code: usize,
) -> Edits {
    let mut edits = Edits::new();
    for inline in inlines {
        let is_prose = in_code == 0;
        in_code -= usize::from(!is_prose);
        match inline {
            Inline::Code(content) => in_code = content.len(),
            Inline::Comment(span) => edits.push((span.clone(), String::new())),
            Inline::Node(span, node) => {
                let (before, after) = (&draft[..span.start], &draft[span.end..]);
                let text = match node {
                    Node::Formula(formula) => spliced_formula(formula, before, after),
                    _ => writer.node(node),
                };
                // A number and its interval stand for one token.
                if let Some((_, begun)) = edits.last_mut().filter(|(last, _)| last == span) {
                    *begun += &text;
                    continue;
                }
                // After a bare `!`, Markdown would take a link for an image.
                if is_prose && before.ends_with('!') && !before.ends_with("\\!") {
                    edits.push((span.start - 1..span.start - 1, "\\".to_owned()));
                }
                edits.push((span.clone(), text));
            }
            _ => {}
        }
    }
    edits
}

/// A display is a fenced block, which keeps to the list item or the quotation that it stands in.
fn spliced_formula(formula: &Formula, before: &str, after: &str) -> String {
    let marks = markdown::marks(&formula.marks);
    let after = if marks.is_empty() { after } else { &marks };
    if !formula.display {
        return maths::inline(&maths::with_named_bars(&formula.latex), before, after) + &marks;
    }
    let target = formula.label.as_ref().map(|label| anchor(&label.id)).unwrap_or_default();
    let line = format!("{}{target}", before.rsplit('\n').next().unwrap_or_default());
    let margin = line.chars().take_while(|c| " >-*.".contains(*c) || c.is_ascii_digit());
    let margin: String = margin.map(|c| if c == '>' { c } else { ' ' }).collect();
    let lead = if margin.len() == line.len() { "" } else { "\n" };
    let trail = if after.is_empty() || after.starts_with('\n') { "" } else { "\n" };
    let block = format!("{lead}{}{trail}", maths::fenced(&tagged(formula)));
    target + &block.replace('\n', &format!("\n{margin}")) + &marks
}

pub(super) fn tagged(formula: &Formula) -> String {
    let tag = formula.label.as_ref().map(|label| format!(" \\tag{{{}}}", label.number));
    formula.latex.trim_end().to_owned() + &tag.unwrap_or_default()
}

/// Helpers and Tera's tags leave runs of blank lines. Those in code are the author's.
fn tidied(markdown: &str) -> String {
    let events = Parser::new(markdown).into_offset_iter();
    let code: Vec<Span> = events
        .filter(|(event, _)| matches!(event, Event::Start(Tag::CodeBlock(_))))
        .map(|(_, range)| range)
        .collect();
    let in_code = |at: usize| {
        code.get(code.partition_point(|range| range.end <= at))
            .is_some_and(|range| range.contains(&at))
    };
    let runs = BLANK_LINES.find_iter(markdown).filter(|run| !in_code(run.start()));
    edited(markdown, runs.map(|run| (run.range(), "\n\n".to_owned())).collect())
}

/// A page shows a value in code as the Markdown spells it.
pub(super) fn value_in_code(plain: &str) -> String {
    escaped(plain)
}
