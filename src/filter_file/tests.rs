//! Damaged files get an answer or an error, and never a panic.

use std::io::Cursor;
use std::sync::Arc;

use ::parquet::data_type::Int64Type;
use ::parquet::file::properties::{WriterProperties, WriterPropertiesBuilder};
use ::parquet::file::writer::SerializedFileWriter;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};

use super::*;
use crate::base::Budget;

fn read(bytes: &[u8]) -> Result<Inspection> {
    inspect(&mut Cursor::new(bytes), &Budget::default().meter())
}

/// Two row groups, as the `parquet` crate writes them. Every column is of `int64` and has a filter.
fn written(schema: &str, properties: WriterPropertiesBuilder) -> Vec<u8> {
    let schema = ::parquet::schema::parser::parse_message_type(schema).unwrap();
    let properties = Arc::new(properties.set_bloom_filter_max_ndv(10).build());
    let mut writer = SerializedFileWriter::new(Vec::new(), Arc::new(schema), properties).unwrap();
    for keys in [[1, 2, 3], [4, 5, 6]] {
        let mut group = writer.next_row_group().unwrap();
        while let Some(mut column) = group.next_column().unwrap() {
            column.typed::<Int64Type>().write_batch(&keys, None, None).unwrap();
            column.close().unwrap();
        }
        group.close().unwrap();
    }
    writer.into_inner().unwrap()
}

fn samples() -> [Vec<u8>; 4] {
    let with_words = |header: &[u8]| [header, &[0x35; 16]].concat();
    [
        with_words(&[1, 7, 0, 0, 0, 2]),
        with_words(&[0, 0, 0, 1, 0, 0, 0, 7, 0, 0, 0, 2]),
        with_words(&[0, 0, 0, 2, 0, 0, 0, 7, 0, 0, 0, 0, 0, 0, 0, 2]),
        written("message m { required int64 a; }", WriterProperties::builder()),
    ]
}

#[test]
fn a_file_that_is_cut_off_anywhere_is_refused() {
    for sample in samples() {
        assert!(!read(&sample).unwrap().filters.is_empty());
        assert!((0..sample.len()).all(|length| read(&sample[..length]).is_err()));
    }
}

#[test]
fn columns_are_named_whether_or_not_the_chunks_repeat_their_paths() {
    let schema = "message m {
        required group a { required group b { required int64 c; } required int64 d; }
        required int64 e;
    }";
    for repeats in [true, false] {
        let file = written(schema, WriterProperties::builder().set_write_path_in_schema(repeats));
        let filters = read(&file).unwrap().filters.into_iter();
        let found: Vec<String> = filters
            .map(|filter| format!("{} {}", filter.row_group.unwrap(), filter.column.unwrap()))
            .collect();
        assert_eq!(found, ["0 a.b.c", "0 a.d", "0 e", "1 a.b.c", "1 a.d", "1 e"]);
    }
}

#[test]
fn a_schema_nested_very_deep_is_refused() {
    // Version 1, and a list of 16,384 required groups that each have the next as their one child.
    let groups = b"\x35\x00\x18\x00\x15\x02\x00".repeat(1 << 14);
    let footer = [b"\x15\x02\x19\xfc\x80\x80\x01", &groups[..], b"\0"].concat();
    let file = [b"PAR1", &footer[..], &(footer.len() as u32).to_le_bytes(), b"PAR1"].concat();
    assert!(read(&file).unwrap_err().message().contains("limit of 4,096 bytes"));
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 6000, ..Config::default() })]

    #[test]
    fn changed_bytes_never_panic(which in 0usize..8, changes in prop::collection::vec(any::<(Index, u8)>(), 1..5)) {
        let mut file = samples()[which.min(3)].clone();
        for (at, byte) in changes {
            *at.get_mut(&mut file) = byte;
        }
        if let Ok(found) = read(&file) {
            prop_assert!(found.filters.iter().all(|filter| filter.exactly.0 <= 8 * file.len() as u64));
        }
    }
}
