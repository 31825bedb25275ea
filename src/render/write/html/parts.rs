//! A theme's templates. What the engine wrote reaches them as tokens, which they can place but not read.

use serde_json::Value;
use tera::{Context, Tera};

use super::escape;
use crate::base::{Error, Result, Source};
use crate::render::expand::tera_error;
use crate::render::expand::token::{TOKEN, decode, encode};
use crate::render::theme::Theme;
use crate::study::Edition;

const PAGE: &str = "page";

/// Gives the token for a piece of HTML. That of an empty piece is empty.
pub(super) type Hide<'h> = &'h mut dyn FnMut(String) -> String;

pub(super) struct Parts<'a> {
    tera: Tera,
    theme: &'a Theme,
    words: Value,
}

fn blame(fault: &tera::Error, source: &Source) -> Error {
    let (error, span) = tera_error(fault);
    source.blame(
        error,
        span.unwrap_or_else(|name| source.text.find(&name).map_or(0..0, |at| at..at + name.len())),
    )
}

impl<'a> Parts<'a> {
    pub(super) fn new(theme: &'a Theme, edition: &Edition) -> Result<Self> {
        let mut tera = Tera::default();
        for (name, source) in [("parts", &theme.parts), (PAGE, &theme.page)] {
            tera.add_raw_template(name, &source.text).map_err(|fault| blame(&fault, source))?;
        }
        let words = theme
            .words
            .of(edition)
            .entries()
            .into_iter()
            .map(|(key, word)| (key.clone(), escape(word).into()));
        Ok(Self { tera, theme, words: Value::Object(words.collect()) })
    }

    pub(super) fn word(&self, key: &str) -> &str {
        self.words[key].as_str().unwrap_or_default()
    }

    pub(super) fn render(
        &self,
        part: &str,
        arguments: impl FnOnce(Hide) -> Value,
    ) -> Result<String> {
        with_tokens(Box::new(arguments), &|context| {
            self.tera.render_component(part, context, None, false)
        })
        .map_err(|fault| blame(&fault, &self.theme.parts))
    }

    pub(super) fn page(&self, arguments: impl FnOnce(Hide) -> Value) -> Result<String> {
        let with_words = |hide: Hide| {
            let mut arguments = arguments(hide);
            arguments["words"] = self.words.clone();
            arguments
        };
        with_tokens(Box::new(with_words), &|context| self.tera.render(PAGE, context))
            .map_err(|fault| blame(&fault, &self.theme.page))
    }
}

fn with_tokens(
    arguments: Box<dyn FnOnce(Hide) -> Value + '_>,
    render: &dyn Fn(&Context) -> tera::TeraResult<String>,
) -> tera::TeraResult<String> {
    let mut hidden = Vec::new();
    let arguments = arguments(&mut |html: String| {
        if html.is_empty() {
            return html;
        }
        hidden.push(html);
        encode(TOKEN, hidden.len() - 1)
    });
    let rendered = render(&Context::from_serialize(&arguments)?)?;
    let mut pieces = rendered.split(TOKEN);
    let mut html = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match decode(piece).and_then(|(index, rest)| Some((hidden.get(index)?, rest))) {
            Some((shown, rest)) => html.extend([shown, rest]),
            None => html.extend([TOKEN].into_iter().chain(piece.chars())),
        }
    }
    Ok(html)
}
