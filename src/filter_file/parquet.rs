//! The split-block filters of a Parquet file. Only the footer and the filters are read.

use std::io::{Read, Seek};
use std::ops::Range;

use super::footer::{Entry, Footer};
use super::stream::{Stream, start_counting};
use super::summary::{Inspection, Summary};
use crate::base::budget::Job;
use crate::base::text::{abridged, counted, grouped};
use crate::base::{Error, Meter, Result};
use crate::bloom::Design;
use crate::bloom::fill::Fill;
use crate::number::rational;

const MAGIC: &[u8] = b"PAR1";
const MAX_FOOTER_MEBIBYTES: u64 = 64;
const BLOCK_BYTES: u64 = 32;
const LANES: u64 = 8;
/// Thrift for the only algorithm, hash and compression that the format has, and the header's end.
const HEADER_END: &[u8] = b"\x1c\x1c\0\0\x1c\x1c\0\0\x1c\x1c\0\0\0";

pub(super) fn inspect(stream: &mut Stream<impl Read + Seek>, meter: &Meter) -> Result<Inspection> {
    let Range { start, end } = footer(stream)?;
    let footer = Footer::decode(&stream.up_to(start, end - start)?)?;
    let mut bitsets = Vec::new();
    for entry in &footer.filters {
        bitsets.push(bitset(entry, start, stream).map_err(|error| {
            let (column, group) = (abridged(&footer.column(entry), 60), entry.row_group);
            error.reworded(|cause| format!("the filter of `{column}` in row group {group} {cause}"))
        })?);
    }
    // Otherwise a small file could have one filter read a million times.
    let mut sorted = bitsets.clone();
    sorted.sort_by_key(|bitset| bitset.start);
    if let Some(pair) = sorted.windows(2).find(|pair| pair[0].end > pair[1].start) {
        return Err(Error::input(format!("two filters overlap at byte {}", pair[1].start)));
    }
    let job = start_counting(sorted.iter().map(|bitset| bitset.end - bitset.start).sum(), meter)?;
    let filters = footer.filters.iter().zip(bitsets).map(|(entry, bitset)| {
        let summary = summary(bitset, stream, &job)?;
        Ok(Summary {
            row_group: Some(entry.row_group),
            column: Some(footer.column(entry)),
            ..summary
        })
    });
    let filters = filters.collect::<Result<_>>()?;
    Ok(Inspection { format: "parquet", variant: footer.writer, filters })
}

fn footer(stream: &mut Stream<impl Read + Seek>) -> Result<Range<u64>> {
    let end = stream.length.saturating_sub(8).max(MAGIC.len() as u64);
    let tail = stream.up_to(end, 8)?;
    let Some((length, MAGIC)) = tail.split_first_chunk() else {
        return Err(Error::input("it starts as a Parquet file, but does not end with PAR1")
            .with_hint("it is cut off, or is still being written"));
    };
    let length = u64::from(u32::from_le_bytes(*length));
    if length + MAGIC.len() as u64 > end {
        return Err(Error::input(format!(
            "its footer claims {}, and the whole file has {}",
            counted(length, "byte"),
            grouped(stream.length)
        )));
    }
    if length > MAX_FOOTER_MEBIBYTES << 20 {
        return Err(Error::limit(format!(
            "its footer is past the limit of {MAX_FOOTER_MEBIBYTES} MiB"
        )));
    }
    Ok(end - length..end)
}

/// Where a filter's bits lie.
fn bitset(entry: &Entry, limit: u64, stream: &mut Stream<impl Read + Seek>) -> Result<Range<u64>> {
    let offset = u64::try_from(entry.offset).ok().filter(|offset| (4..limit).contains(offset));
    let offset = offset.ok_or_else(|| {
        Error::input(format!("is said to be at byte {}, outside the data", entry.offset))
    })?;
    let (header, bytes) = header(&stream.up_to(offset, 32)?).ok_or_else(|| {
        Error::input(format!("has no header of a split-block filter at byte {offset}"))
            .with_hint("it is damaged or encrypted, or of a kind that is newer than this reader")
    })?;
    let range = offset + header..offset + header + bytes;
    let fault = if range.end > limit {
        format!("only {} are left before the footer", grouped(limit.saturating_sub(range.start)))
    } else if bytes == 0 || !bytes.is_multiple_of(BLOCK_BYTES) {
        format!("a filter is one or more blocks of {BLOCK_BYTES}")
    } else if let Some(listed) =
        entry.length.filter(|all| i64::from(*all) != (header + bytes) as i64)
    {
        format!("the footer gives it {} with its header", grouped(listed))
    } else {
        return Ok(range);
    };
    Err(Error::input(format!("claims {}, but {fault}", counted(bytes, "byte"))))
}

/// The length of the header, and that of the bits. The latter is field 1, a zigzag varint.
fn header(bytes: &[u8]) -> Option<(u64, u64)> {
    let rest = bytes.strip_prefix(b"\x15")?;
    let (varint, rest) = rest.split_at(1 + rest.iter().take(5).position(|byte| *byte < 0x80)?);
    let zigzag = varint.iter().rev().fold(0, |value, byte| value << 7 | u64::from(byte & 0x7f));
    let length = 1 + varint.len() + HEADER_END.len();
    (rest.starts_with(HEADER_END) && zigzag % 2 == 0).then_some((length as u64, zigzag / 2))
}

fn summary(
    bitset: Range<u64>,
    stream: &mut Stream<impl Read + Seek>,
    job: &Job,
) -> Result<Summary> {
    let (bytes, mut bits_set, mut hits) = (bitset.end - bitset.start, 0, 0);
    stream.each_piece(bitset, job, |piece| {
        let (ones, passing) = count(piece);
        (bits_set, hits) = (bits_set + ones, hits + u128::from(passing));
    })?;
    let queries = u128::from(bytes / BLOCK_BYTES) * 32u128.pow(LANES as u32);
    let fill = Fill::new(Design::new("split-block", None)?, 8 * bytes, LANES, bits_set)?;
    Summary::new(8 * bytes, LANES, &fill, rational::ratio(hits, queries))
}

/// The set bits, and the ways to pick a block and one set bit in each of its lanes.
#[multiversion::multiversion(targets("x86_64+popcnt"))]
fn count(piece: &[u8]) -> (u64, u64) {
    let (mut ones, mut ways) = (0, 0);
    for block in piece.as_chunks::<{ BLOCK_BYTES as usize }>().0 {
        let mut product = 1;
        for lane in block.as_chunks().0 {
            let set = u64::from(u32::from_ne_bytes(*lane).count_ones());
            (ones, product) = (ones + set, product * set);
        }
        ways += product;
    }
    (ones, ways)
}
