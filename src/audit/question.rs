//! What one row of a table asks.

use num_rational::BigRational;

use super::cell;
use super::heading::Field;
use super::sheet::Sheet;
use crate::base::{Error, Result};
use crate::bloom::{Design, Filter};
use crate::number::quantity::{self, Rate, RateForm, Size};
use crate::number::rational;
use crate::sheet::Row;

pub(super) enum Subject {
    Filter(Filter),
    /// The limit of a large filter.
    Large {
        design: Design,
        per_key: BigRational,
        k: u64,
    },
}

impl Subject {
    pub(super) fn design(&self) -> Design {
        match self {
            Self::Filter(filter) => filter.design(),
            Self::Large { design, .. } => *design,
        }
    }
}

pub(super) struct Measurement {
    /// The measured rate, the rate of the hits, or both; each with its name in a remark.
    pub(super) rates: Vec<(&'static str, Rate)>,
    pub(super) queries: Option<u64>,
}

pub(super) struct Question {
    pub(super) subject: Subject,
    pub(super) claimed: Option<Rate>,
    pub(super) target: Option<BigRational>,
    pub(super) measured: Option<Measurement>,
}

struct Cells<'a> {
    sheet: &'a Sheet,
    row: &'a Row,
}

impl Cells<'_> {
    /// The value alone, with its column's unit, and whether it is given as an upper bound.
    fn undressed(&self, field: Field) -> Result<Option<(String, bool)>> {
        let Some((text, unit)) = self.sheet.get(self.row, field) else { return Ok(None) };
        let (value, is_bound) = cell::undressed(text)?;
        Ok(Some((unit.map(|unit| unit.complete(&value)).unwrap_or(value), is_bound)))
    }

    fn text(&self, field: Field) -> Result<Option<String>> {
        match self.undressed(field)? {
            Some((_, true)) => Err(Error::input(format!("{field} is given only as a bound"))),
            cell => Ok(cell.map(|(text, _)| text)),
        }
    }

    fn count(&self, field: Field) -> Result<Option<u64>> {
        self.text(field)?.map(|text| quantity::count(&text, self.sheet.mark)).transpose()
    }

    fn rate(&self, field: Field) -> Result<Option<(Rate, bool)>> {
        let read = |(text, is_bound): (String, bool)| {
            Ok((quantity::rate(&text, self.sheet.mark)?, is_bound))
        };
        self.undressed(field)?.map(read).transpose()
    }

    fn subject(&self) -> Result<Subject> {
        let (sheet, mark) = (self.sheet, self.sheet.mark);
        let size = match (self.text(Field::M)?, self.text(Field::BitsPerKey)?) {
            (Some(m), _) => quantity::size(&m, mark)?,
            (_, Some(c)) => Size::PerKey(quantity::per_key(&c, sheet.mark_of_bits_per_key(&c))?),
            _ => return Err(Error::input("the row gives neither m nor bits_per_key")),
        };
        let k = self.count(Field::K)?.ok_or_else(|| Error::input("the row gives no k"))?;
        let block = self.text(Field::Block)?.map(|text| quantity::bits(&text, mark)).transpose()?;
        let design = match (sheet.get(self.row, Field::Model), block) {
            (Some((model, _)), _) => Design::new(model, block)?,
            (None, Some(_)) if !sheet.has(Field::Model) => Design::new("blocked", block)?,
            (None, _) => Design::new(Design::default().name(), block)?,
        };
        match (self.count(Field::N)?, size) {
            (Some(n), size) => design.filter(design.bits(&size, n, k)?, n, k).map(Subject::Filter),
            (None, Size::PerKey(per_key)) => Ok(Subject::Large { design, per_key, k }),
            (None, Size::Bits(_)) => Err(Error::input("the row gives m but no n")),
        }
    }

    fn measurement(&self) -> Result<Option<Measurement>> {
        if !self.sheet.has(Field::Measured) && !self.sheet.has(Field::Hits) {
            return Ok(None);
        }
        let queries = self.count(Field::Queries)?.or(self.sheet.queries);
        let of_hits = match (self.count(Field::Hits)?, queries) {
            (_, Some(0)) => return Err(Error::input("a measurement needs at least 1 query")),
            (Some(hits), Some(queries)) if hits > queries => {
                return Err(Error::input("the row has more hits than queries"));
            }
            (Some(hits), Some(queries)) => {
                Some(Rate { value: rational::ratio(hits, queries), form: RateForm::Fraction })
            }
            _ => None,
        };
        let stated = self.rate(Field::Measured)?.filter(|(_, is_bound)| !is_bound);
        let mut rates = Vec::from_iter(stated.map(|(rate, _)| ("the measured rate", rate)));
        rates.extend(of_hits.map(|rate| ("the rate of hits", rate)));
        Ok((!rates.is_empty()).then_some(Measurement { rates, queries }))
    }
}

pub(super) fn read(sheet: &Sheet, row: &Row) -> Result<Question> {
    sheet.check_width(row)?;
    let cells = Cells { sheet, row };
    let subject = cells.subject()?;
    let mut target = cells.rate(Field::Target)?.map(|(target, _)| target.value);
    let claimed = match cells.rate(Field::Claimed)? {
        // `< 1%` promises no more than a target does.
        Some((bound, true)) => {
            target = target.into_iter().chain([bound.value]).min_by(rational::compare);
            None
        }
        claimed => claimed.map(|(rate, _)| rate),
    };
    let has_claim = claimed.is_some() || target.is_some();
    let measured = cells.measurement()?;
    if !has_claim && measured.is_none() {
        let error = Error::input("the row gives neither a claimed rate nor a target");
        return Err(if sheet.has(Field::Hits) {
            error.with_hint("hits need their queries")
        } else {
            error
        });
    }
    Ok(Question { subject, claimed, target, measured })
}
