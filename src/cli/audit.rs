//! `bloomproof audit`.

use std::collections::BTreeMap;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use serde::{Serialize, Serializer};
use unicode_width::UnicodeWidthStr;

use super::terminal::{Exit, Terminal};
use crate::audit::{self, Choices, Judgement, Sheet, Skipped, Taken, Verdict};
use crate::base::text::{abridged, counted, printable};
use crate::base::{Budget, Error, Result, Source};
use crate::project::disk;
use crate::sheet::Row;

const MAX_MEBIBYTES: u64 = 128;
const WIDEST_CELL: usize = 60;
const LONGEST_LIST: usize = 12;

/// Judge a table of published rates or targets
#[derive(clap::Args)]
#[command(after_help = "\
Fields: m and n, or bits_per_key; k; claimed, target, measured or hits; also model, block, queries.

Examples:
  bloomproof audit table.csv -o review.html
  bloomproof audit README.md --column 'claimed=Our formula'")]
pub(super) struct Arguments {
    /// A CSV or Markdown file, or - for standard input
    table: PathBuf,
    /// Take a column as this field, or not at all with ignore=HEADING
    #[arg(long, value_name = "FIELD=HEADING")]
    column: Vec<String>,
    /// The queries behind each measured rate, where no column gives them
    #[arg(long, value_name = "COUNT")]
    queries: Option<String>,
    /// Also write the review as a page
    #[arg(short, long, value_name = "REPORT.html")]
    output: Option<PathBuf>,
}

#[derive(Serialize)]
struct Report<'a> {
    columns: &'a [Taken],
    skipped: &'a [Skipped],
    rows: Vec<JudgedRow<'a>>,
    summary: BTreeMap<Verdict, usize>,
}

#[derive(Serialize)]
struct JudgedRow<'a> {
    line: usize,
    #[serde(flatten)]
    judgement: &'a Judgement,
    cells: Cells<'a>,
}

/// The row as it was written, by heading. Of the columns that are not shown, empty cells are left out.
struct Cells<'a> {
    headings: &'a [String],
    shown: &'a [usize],
    row: &'a Row,
}

impl Serialize for Cells<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let width = self.row.width().min(self.headings.len());
        let within = (0..width)
            .filter(|at| !self.row.cell(*at).is_empty() || self.shown.binary_search(at).is_ok());
        let columns = within.chain(self.shown.iter().copied().filter(|at| *at >= width));
        serializer.collect_map(columns.map(|at| (&self.headings[at], self.row.cell(at))))
    }
}

pub(super) fn run(arguments: &Arguments, budget: &Budget, terminal: &Terminal) -> Result<Exit> {
    let (table, output) = (&arguments.table, arguments.output.as_deref());
    output.iter().try_for_each(|output| disk::check_output(output, &[table]))?;
    let choices = Choices::new(&arguments.column, arguments.queries.as_deref())?;
    let sheet = Sheet::read(&source(table)?, &choices)?;
    let judgements = audit::judge_all(&sheet, budget)?;
    if let Some(output) = output {
        disk::write_file(output, audit::page(&sheet, &judgements)?.as_bytes())?;
    }
    let shown = sheet.shown_columns();
    let rows = sheet.rows.iter().zip(&judgements).map(|(row, judgement)| JudgedRow {
        line: row.line,
        judgement,
        cells: Cells { headings: &sheet.headings, shown: &shown, row },
    });
    let report = Report {
        columns: &sheet.taken,
        skipped: &sheet.skipped,
        rows: rows.collect(),
        summary: audit::tally(&judgements),
    };
    if terminal.wants_json() {
        terminal.result(&report, |_| {})?;
    } else {
        // Line by line, since the padded table may be many times the size of the file.
        terminal.write(|out| describe(&sheet, &shown, &report, out))?;
    }
    Ok(match report.summary.keys().max() {
        Some(Verdict::Invalid) => Exit::BadInput,
        Some(Verdict::Wrong | Verdict::Misses | Verdict::Inconsistent) => Exit::Failed,
        Some(Verdict::Undecided) => Exit::Undecided,
        _ => Exit::Success,
    })
}

fn source(table: &Path) -> Result<Source> {
    const NAME: &str = "standard input";
    if table != Path::new("-") {
        return Source::decode(
            &table.display().to_string(),
            &disk::read_file(table, MAX_MEBIBYTES)?,
        );
    }
    let mut bytes = Vec::new();
    let read = io::stdin().take((MAX_MEBIBYTES << 20) + 1).read_to_end(&mut bytes);
    if read.map_err(|cause| Error::io("read", NAME, cause))? as u64 > MAX_MEBIBYTES << 20 {
        return Err(Error::limit(format!("{NAME} is past the limit of {MAX_MEBIBYTES} MiB")));
    }
    Source::decode(NAME, &bytes)
}

fn short(text: &str) -> String {
    printable(&abridged(text, WIDEST_CELL))
}

fn list(out: &mut dyn Write, label: &str, items: impl Iterator<Item = String>) -> io::Result<()> {
    let mut items = items.fuse();
    let mut first: Vec<String> = items.by_ref().take(LONGEST_LIST).collect();
    first.extend(Some(items.count()).filter(|more| *more > 0).map(|more| counted(more, "other")));
    if first.is_empty() { Ok(()) } else { writeln!(out, "{label:<12}{}", first.join(", ")) }
}

fn describe_reading(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let unit =
        |column: &Taken| column.unit.as_ref().map(|unit| format!(" ({unit})")).unwrap_or_default();
    let plain = report.columns.iter().filter(|column| column.at.is_none());
    let read = plain.filter_map(|column| {
        Some(format!("`{}` as {}{}", short(&column.heading), column.field?, unit(column)))
    });
    list(out, "columns", read)?;
    let of_matrix = report.columns.iter().filter_map(|column| {
        let at = short(column.at.as_ref()?);
        Some(format!("`{}` as claimed{} at {at}", short(&column.heading), unit(column)))
    });
    list(out, "matrix", of_matrix)?;
    let carried = report.columns.iter().filter(|c| c.field.is_none() && !c.heading.is_empty());
    list(out, "not read", carried.map(|column| format!("`{}`", short(&column.heading))))?;
    let skipped = report.skipped.iter();
    list(out, "skipped", skipped.map(|row| format!("line {} ({})", row.line, row.reason)))?;
    writeln!(out)
}

fn describe(
    sheet: &Sheet,
    shown: &[usize],
    report: &Report,
    out: &mut dyn Write,
) -> io::Result<()> {
    describe_reading(report, out)?;
    let header = ["line", "verdict", "true rate"]
        .into_iter()
        .chain(shown.iter().map(|at| sheet.headings[*at].as_str()))
        .map(short);
    let row = |JudgedRow { line, judgement, cells }: &JudgedRow| {
        let rate = judgement.exact.as_ref().map(|exact| exact.decimal.clone()).unwrap_or_default();
        [line.to_string(), judgement.verdict.to_string(), rate]
            .into_iter()
            .chain(shown.iter().map(|at| short(cells.row.cell(*at))))
            .chain([printable(&judgement.remark())])
            .collect::<Vec<_>>()
    };
    let all =
        || [header.clone().collect::<Vec<_>>()].into_iter().chain(report.rows.iter().map(row));
    let mut widths = vec![0; shown.len() + 3];
    all().for_each(|cells| {
        widths.iter_mut().zip(cells).for_each(|(width, cell)| *width = cell.width().max(*width))
    });
    for cells in all() {
        let mut line = String::new();
        for (cell, width) in cells.iter().zip(widths.iter().chain([&0])) {
            line += cell;
            line.extend(std::iter::repeat_n(' ', width.saturating_sub(cell.width()) + 2));
        }
        writeln!(out, "{}", line.trim_end())?;
    }
    writeln!(out, "{}", audit::headline(&report.summary))
}
