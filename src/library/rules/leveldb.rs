//! LevelDB's built-in filter.

use super::require_keys;
use crate::base::{Error, Result};
use crate::library::description::{Checked, Library, Plan, Rule, Stage};

pub(super) static LIBRARY: Library = Library {
    name: "leveldb",
    call: "NewBloomFilterPolicy(bits_per_key), with n the keys of one filter",
    version: "0e88e33b",
    source: "google/leveldb: util/bloom.cc",
    checked: Checked::Read,
    model: "double-wrapped",
    approximation: Some("its step is its start rotated, and not a second hash"),
    hash_bits: Some(32),
    sizing: "n times the bits for each key c, at least 64, rounded up to bytes; k = ⌊0.69·c⌋",
    caps: Some("k from 1 to 30; positions below 2^32"),
    grows: false,
    rule: Rule::ByBitsPerKey(plan),
};

fn plan(keys: u64, per_key: f64) -> Result<Plan> {
    require_keys(keys)?;
    if per_key.fract() != 0.0 {
        return Err(Error::input("it takes a whole number of bits for each key"));
    }
    if keys >= 1 << 31 || per_key > i32::MAX.into() {
        return Err(Error::input("it takes fewer than 2^31 keys, and bits for each"));
    }
    let m = (keys * per_key as u64).max(64).next_multiple_of(8);
    let k = ((per_key * 0.69) as u64).clamp(1, 30);
    let uneven = "a remainder of 32 bits makes some of so many bits likelier than others, \
                  which the rate does not allow for";
    Ok(Plan::of(Stage { m, k, keys, word_bits: 32 })
        .noting((1 << 24..1 << 32).contains(&m) && !m.is_power_of_two(), uneven)
        .noting(m > 1 << 32, "its positions never reach the bits from 2^32 up"))
}
