//! What a real library builds, for the public API.

use std::fmt;

use crate::base::{Budget, Error};
use crate::bloom::rate::DEFAULT_DIGITS;
use crate::library::{self, Delivered, Report, Request, Setting};
use crate::number::Status;
use crate::number::quantity::{self, DecimalMark, Size};

/// A request for the filter that a real library builds, and for its rate.
///
/// ```
/// use bloomproof::LibraryRequest;
///
/// let built = LibraryRequest::new("guava", 1_000_000, "1%").compute()?;
/// assert_eq!((built.m(), built.k(), built.meets()), (9_585_088, 7, Some(false)));
/// # Ok::<(), bloomproof::Error>(())
/// ```
#[derive(Debug, Clone)]
#[must_use]
pub struct LibraryRequest {
    name: String,
    n: u64,
    setting: String,
    held: Option<u64>,
}

impl LibraryRequest {
    /// The library is told to expect `n` keys. `setting` is the rate that it is asked for, such as
    /// `"1%"`, or for `rocksdb` and `leveldb` a size such as `"10 bits/key"`.
    pub fn new(name: &str, n: u64, setting: &str) -> Self {
        Self { name: name.to_owned(), n, setting: setting.to_owned(), held: None }
    }

    /// The keys really inserted, where they are not those expected.
    pub fn holding(self, keys: u64) -> Self {
        Self { held: Some(keys), ..self }
    }

    /// Sizes the filter by the library's rule, and finds its rate.
    ///
    /// # Errors
    ///
    /// If there is no such library, the setting cannot be read or is of the wrong kind, or the
    /// library would refuse it.
    pub fn compute(&self) -> Result<LibraryFilter, Error> {
        let (library, meter) = (library::find(&self.name)?, Budget::default().meter());
        let setting = match quantity::size(&self.setting, DecimalMark::Unknown) {
            Ok(Size::PerKey(bits)) => Setting::BitsPerKey(bits),
            _ => Setting::Rate(quantity::target(&self.setting, DecimalMark::Unknown)?),
        };
        let built = library.build(Request { n: self.n, setting, held: self.held })?;
        let report = Report::of(&built, &Delivered::of(&built, &meter)?, DEFAULT_DIGITS, &meter)?;
        Ok(LibraryFilter { m: built.m(), report })
    }
}

/// What a library builds and delivers.
pub struct LibraryFilter {
    m: u64,
    report: Report,
}

impl LibraryFilter {
    /// The bits, of all stages if it has grown.
    pub fn m(&self) -> u64 {
        self.m
    }

    /// The positions for each key, in the newest stage. With 0, every query is a hit.
    pub fn k(&self) -> u32 {
        self.report.k as u32
    }

    /// The rate. Where it is only bracketed, this is the lower end; see [`Self::known_as`].
    pub fn decimal(&self) -> &str {
        &self.report.rate.exact.decimal
    }

    /// How the rate of the model is known.
    pub fn status(&self) -> Status {
        self.report.rate.status
    }

    /// A sentence on how the rate was found, and on any model that stands in for the library's.
    pub fn known_as(&self) -> &str {
        &self.report.rate.known_as
    }

    /// Whether the model only approximates the library.
    pub fn is_approximate(&self) -> bool {
        self.report.approximate
    }

    /// Whether the rate asked for is met. `None` if none was, or if what is known of the rate does
    /// not settle it: the target is too near, lies within a range, or is above a rate that has only
    /// a lower end.
    pub fn meets(&self) -> Option<bool> {
        self.report.meets
    }
}

impl fmt::Debug for LibraryFilter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("LibraryFilter");
        fields.field("m", &self.m).field("k", &self.k()).field("rate", &self.decimal());
        fields.finish_non_exhaustive()
    }
}
