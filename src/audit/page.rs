//! An audit as a page in the articles' style.

use super::judge::{Judgement, headline, tally};
use super::sheet::Sheet;
use crate::base::Result;
use crate::base::text::printable;
use crate::render::theme::Theme;
use crate::render::write::html::{Page, Writer, escape};
use crate::study::Edition;

const KEY: &str = "<p>A claimed value is <b>exact</b> if it is the true rate, rounded to the precision at which it was printed. \
    It is <b>approximate</b> if only the classic or the asymptotic formula gives it, and <b>wrong</b> otherwise. \
    A filter <b>meets</b> or <b>misses</b> a target. A measured rate is <b>consistent</b> or <b>inconsistent</b> with a sound filter, \
    given its queries, and only <b>measured</b> without them. Each true rate comes from the closed form, as an exact fraction \
    (computed) or as an enclosure (certified), and every printed digit of it is right.</p>\n";
/// Stands in for the rows while the theme lays out the page, so that they are held only once.
const ROWS: &str = "<!--rows-->";

fn how_it_was_read(sheet: &Sheet) -> String {
    const LISTED: usize = 30;
    let taken = sheet.taken.iter().filter_map(|column| {
        let unit = column.unit.as_ref().map(|unit| format!(" ({unit})")).unwrap_or_default();
        let place = column.at.as_ref().map(|at| format!(" at {at}")).unwrap_or_default();
        Some(format!("“{}” as {}{unit}{place}", column.heading, column.field?))
    });
    let skipped = sheet.skipped.iter().map(|row| format!("line {} ({})", row.line, row.reason));
    let sentence = |opening: &str, items: Vec<String>| match items.len() {
        0 => String::new(),
        1..=LISTED => format!("{opening} {}. ", items.join(", ")),
        count => format!("{opening} {} and {} more. ", items[..LISTED].join(", "), count - LISTED),
    };
    sentence("Columns were read so:", taken.collect()) + &sentence("Skipped:", skipped.collect())
}

pub(crate) fn page(sheet: &Sheet, judgements: &[Judgement]) -> Result<String> {
    let text = |text: &str| escape(&printable(&text.replace(['\n', '\t'], " ")));
    let shown = sheet.shown_columns();
    let headings = ["Line", "Verdict", "True rate", "Remarks"]
        .into_iter()
        .chain(shown.iter().map(|column| sheet.headings[*column].as_str()))
        .chain(["Known as"]);
    let header: String = headings.map(|heading| format!("<th>{}</th>", text(heading))).collect();
    let file = sheet.name.rsplit(['/', '\\']).next().unwrap_or_default();
    let layout = Page {
        title: format!("Audit of {}", text(file)),
        lead: format!("<p class=\"key\">{}</p>\n", headline(&tally(judgements))),
        body: format!(
            "{KEY}<p>{}</p>\n<div class=\"scroll audit\" tabindex=\"0\"><table>\n<thead><tr>{header}</tr></thead>\n<tbody>\n{ROWS}</tbody>\n</table></div>",
            text(&how_it_was_read(sheet)),
        ),
        ..Page::default()
    };
    let shell = Writer::new(&Theme::built_in()?, &Edition::english())?.page(&layout)?;
    let (before, after) = shell.split_once(ROWS).unwrap_or((&shell, ""));
    let mut html = before.to_owned();
    for (row, judgement) in sheet.rows.iter().zip(judgements) {
        let (line, verdict, remark) = (row.line, judgement.verdict, text(&judgement.remark()));
        let rate = judgement.exact.as_ref().map_or("", |exact| &exact.decimal);
        let status = judgement.status.map(|status| status.to_string()).unwrap_or_default();
        html += &format!(
            "<tr><td>{line}</td><td class=\"verdict\" data-status=\"{verdict}\">{verdict}</td><td>{rate}</td><td>{remark}</td>"
        );
        html.extend(shown.iter().map(|column| format!("<td>{}</td>", text(row.cell(*column)))));
        html += &format!("<td>{status}</td></tr>\n");
    }
    Ok(html + after)
}
