//! Filters as real libraries store them. The bits are counted as they stream past, never held.

mod footer;
mod long_array;
mod parquet;
mod stream;
mod summary;

use std::io::{Read, Seek};

use self::stream::Stream;
pub(crate) use self::summary::{Inspection, Summary};
use crate::base::{Error, Meter, Result};

/// Tells the format by the first bytes, and sums up each filter.
pub(crate) fn inspect(file: &mut (impl Read + Seek), meter: &Meter) -> Result<Inspection> {
    let mut stream = Stream::new(file)?;
    let start = stream.up_to(0, 16)?;
    let unknown = |what: &str| {
        Err(Error::input(what).with_hint(
            "it reads Parquet files, and what BloomFilter.writeTo writes in Guava and in Spark",
        ))
    };
    match start[..] {
        [] => unknown("it is empty"),
        [b'P', b'A', b'R', b'1', ..] => parquet::inspect(&mut stream, meter),
        [b'P', b'A', b'R', b'E', ..] => unknown("it is a Parquet file with an encrypted footer"),
        [0, 0, 0, version @ (1 | 2), ..] => long_array::spark(version, &start, &mut stream, meter),
        [strategy @ (0 | 1), 1..=255, ..] => {
            long_array::guava(strategy, &start, &mut stream, meter)
        }
        [0xac, 0xed, ..] => unknown("it is a serialized Java object"),
        [0 | 1] | [0, 0] | [0, 0, 0] => unknown("it is cut off within its header"),
        _ => unknown("it does not start as a file of Guava, Spark or Parquet does"),
    }
}

#[cfg(test)]
mod tests;
