//! A table as a list of claims, one a row.

use serde::Serialize;

use super::columns::{Choices, Columns, Matrix};
use super::heading::{self, Field, Unit};
use crate::base::text::{abridged, grouped};
use crate::base::{Error, Result, Source};
use crate::number::quantity::DecimalMark;
use crate::sheet::{MAX_ROWS, Row, Table};

/// What a cell holds in place of a value.
const BLANKS: [&str; 9] = ["", "-", "--", "–", "—", "−", "n/a", "na", "?"];
const TOTALS: &str = "total totals subtotal sum average avg mean median overall 合计 总计 平均";
/// Columns that are not read are shown beside each claim only up to so many, so that the output
/// follows the size of the table.
const MOST_CARRIED: usize = 24;
/// A matrix repeats the other cells of a row for each claim in it.
const MOST_REPEATED: (usize, usize) = (4, 100);

/// How one column was taken.
#[derive(Debug, Serialize)]
pub(crate) struct Taken {
    pub(crate) heading: String,
    /// `None` for a column that is carried through.
    pub(crate) field: Option<Field>,
    pub(crate) unit: Option<String>,
    /// For a column of a matrix, what its heading says, such as `k = 3`.
    pub(crate) at: Option<String>,
}

/// A line that is not judged.
#[derive(Debug, Serialize)]
pub(crate) struct Skipped {
    pub(crate) line: usize,
    pub(crate) reason: &'static str,
}

pub(crate) struct Sheet {
    pub(crate) name: String,
    pub(crate) headings: Vec<String>,
    pub(crate) rows: Vec<Row>,
    /// For each heading as it was written.
    pub(crate) taken: Vec<Taken>,
    pub(crate) skipped: Vec<Skipped>,
    pub(super) mark: DecimalMark,
    pub(super) queries: Option<u64>,
    /// Each field's place in `rows`.
    places: Vec<(Field, usize, Option<Unit>)>,
    /// Without its rows.
    table: Table,
}

fn is_blank(cell: &str) -> bool {
    BLANKS.iter().any(|blank| blank.eq_ignore_ascii_case(cell))
}

fn is_a_total(cell: &str) -> bool {
    cell.len() <= 20 && !cell.contains(char::is_numeric) && {
        let words = heading::words(cell);
        let word = words.iter().find(|word| *word != "grand");
        words.len() <= 2 && word.is_some_and(|word| TOTALS.split(' ').any(|total| total == word))
    }
}

/// The places of all the cells that hold numbers.
fn numeric(columns: &Columns) -> Vec<usize> {
    let of_matrix = columns.matrix.iter().flat_map(|matrix| &matrix.columns).map(|(at, _)| *at);
    let read = columns.read.iter().filter(|column| column.field != Field::Model);
    read.map(|column| column.index).chain(of_matrix).collect()
}

/// Takes out the rows that claim nothing.
fn weed(table: &mut Table, columns: &mut Columns) -> Vec<Skipped> {
    let (numeric, mut skipped, mut is_first) = (numeric(columns), Vec::new(), true);
    let first_is_read = columns.read.iter().any(|column| column.index == 0);
    let is_labelled = |row: &Row| row.cells().find(|cell| !is_blank(cell)).is_some_and(is_a_total);
    // Above the last claim, a complete row is a claim too, such as that of the average case.
    let last = table.rows.iter().rfind(|row| !is_labelled(row) && columns.are_filled_by(row));
    let last_line = last.map_or(usize::MAX, |row| row.line);
    table.rows.retain(|row| {
        let is_totals =
            || is_labelled(row) && (row.line > last_line || !columns.are_filled_by(row));
        let has_number = |at: &usize| row.cell(*at).contains(char::is_numeric);
        // The unit `1 in N` has a digit.
        let is_odds = |at: &usize| heading::words(row.cell(*at)) == ["odds"];
        let reason = if !is_first && is_totals() {
            "totals"
        } else if first_is_read && row.cell(0).starts_with('#') {
            "a comment"
        } else if numeric.iter().any(|at| has_number(at) && !(is_first && is_odds(at))) {
            is_first = false;
            return true;
        } else if is_first && row.width() > 1 {
            columns.take_units(row);
            "units"
        } else {
            "no numbers"
        };
        skipped.push(Skipped { line: row.line, reason });
        false
    });
    skipped.extend(
        table.others.iter().map(|other| Skipped { line: other.line, reason: "another table" }),
    );
    skipped.sort_by_key(|skipped| skipped.line);
    skipped
}

fn taken(table: &Table, columns: &Columns) -> Vec<Taken> {
    let plain =
        |heading: &String| Taken { heading: heading.clone(), field: None, unit: None, at: None };
    let mut taken: Vec<Taken> = table.headings.iter().map(plain).collect();
    for column in &columns.read {
        let entry = &mut taken[column.index];
        (entry.field, entry.unit) = (Some(column.field), column.unit.as_ref().map(Unit::name));
    }
    if let Some(matrix) = &columns.matrix {
        for (index, value) in &matrix.columns {
            let entry = &mut taken[*index];
            (entry.field, entry.unit) =
                (Some(Field::Claimed), matrix.unit.as_ref().map(Unit::name));
            entry.at = Some(format!("{} = {value}", matrix.across));
        }
    }
    taken
}

impl Sheet {
    pub(crate) fn read(source: &Source, choices: &Choices) -> Result<Self> {
        let mut table = Table::find(source, |header| Columns::guess(header, choices).rank())?;
        let mut columns = Columns::guess(&table.header, choices)
            .settled(&table, choices)
            .map_err(|error| source.blame(error, table.header.span()))?;
        let skipped = weed(&mut table, &mut columns);
        table.require_rows(source)?;
        let is_count = |at: &usize| {
            let counts = [Field::M, Field::N, Field::K, Field::Block, Field::Hits, Field::Queries];
            counts.iter().any(|field| {
                columns
                    .get(*field)
                    .is_some_and(|column| column.index == *at && column.unit.is_none())
            })
        };
        let mut sheet = Self {
            name: source.name.clone(),
            headings: table.headings.clone(),
            taken: taken(&table, &columns),
            skipped,
            mark: table.decimal_mark(numeric(&columns).into_iter().filter(|at| !is_count(at))),
            queries: choices.queries,
            places: columns
                .read
                .iter()
                .map(|read| (read.field, read.index, read.unit.clone()))
                .collect(),
            rows: std::mem::take(&mut table.rows),
            table,
        };
        if let Some(matrix) = &columns.matrix {
            sheet.unroll(matrix, source)?;
        }
        Ok(sheet)
    }

    /// Makes a row of each cell of a matrix.
    fn unroll(&mut self, matrix: &Matrix, source: &Source) -> Result<()> {
        let (most, longest) = MOST_REPEATED;
        let added = [matrix.across.to_string(), Field::Claimed.to_string()];
        let is_shown =
            |at: &usize| self.taken[*at].field.is_none() && !added.contains(&self.headings[*at]);
        let carried = (0..self.headings.len()).filter(is_shown).take(most);
        let mut kept: Vec<usize> = carried.chain(self.places.iter().map(|place| place.1)).collect();
        kept.sort_unstable();
        let mut rows = Vec::new();
        for row in std::mem::take(&mut self.rows) {
            self.table.check_width(&row).map_err(|error| source.blame(error, row.span()))?;
            let side: Vec<String> =
                kept.iter().map(|at| abridged(row.cell(*at), longest)).collect();
            for (at, value) in matrix.columns.iter().filter(|(at, _)| !is_blank(row.cell(*at))) {
                let claim = [&abridged(value, longest), row.cell(*at)];
                rows.push(row.with_cells(side.iter().map(String::as_str).chain(claim)));
            }
            if rows.len() > MAX_ROWS {
                let most = grouped(MAX_ROWS);
                return Err(Error::limit(format!("{} has more than {most} claims", self.name)));
            }
        }
        if rows.is_empty() {
            let error = Error::input("the matrix has no values");
            return Err(source.blame(error, self.table.header.span()));
        }
        self.places.iter_mut().for_each(|place| place.1 = kept.partition_point(|at| *at < place.1));
        self.places.push((matrix.across, kept.len(), None));
        self.places.push((Field::Claimed, kept.len() + 1, matrix.unit.clone()));
        self.headings = kept.iter().map(|at| self.headings[*at].clone()).chain(added).collect();
        self.table.headings.clone_from(&self.headings);
        self.rows = rows;
        Ok(())
    }

    /// The columns to show beside each verdict: those that are read, and the first of the others.
    pub(crate) fn shown_columns(&self) -> Vec<usize> {
        let is_read = |at: &usize| self.places.iter().any(|place| place.1 == *at);
        let carried = (0..self.headings.len()).filter(|at| !is_read(at)).take(MOST_CARRIED);
        let mut shown: Vec<usize> =
            carried.chain(self.places.iter().map(|place| place.1)).collect();
        shown.sort_unstable();
        shown
    }

    pub(super) fn check_width(&self, row: &Row) -> Result<()> {
        self.table.check_width(row)
    }

    pub(super) fn has(&self, field: Field) -> bool {
        self.places.iter().any(|place| place.0 == field)
    }

    /// The cell with its column's unit, if the table has the column and the cell is not blank.
    pub(super) fn get<'a>(
        &'a self,
        row: &'a Row,
        field: Field,
    ) -> Option<(&'a str, Option<&'a Unit>)> {
        let (_, at, unit) = self.places.iter().find(|place| place.0 == field)?;
        Some((row.cell(*at), unit.as_ref())).filter(|(cell, _)| !is_blank(cell))
    }

    /// Spreadsheets use semicolons where the comma is the decimal mark, and no filter has
    /// thousands of bits a key.
    pub(super) fn mark_of_bits_per_key(&self, cell: &str) -> DecimalMark {
        if self.table.has_semicolons() && cell.contains(',') {
            DecimalMark::Comma
        } else {
            self.mark
        }
    }
}
