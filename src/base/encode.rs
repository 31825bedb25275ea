//! The spellings of a hash and of JSON in the files that are written.

use std::collections::BTreeMap;

use serde::Serialize;
use sha2::{Digest, Sha256};

use super::error::{Error, Result};

/// In hexadecimal.
pub(crate) fn sha256(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}

/// By their paths. It is not generic, since each copy would compile a sort of its own.
pub(crate) fn sha256_of_each(
    files: &mut dyn Iterator<Item = (&str, &[u8])>,
) -> BTreeMap<String, String> {
    files.map(|(path, bytes)| (path.to_owned(), sha256(bytes))).collect()
}

/// Indented, with a line break at its end.
pub(crate) fn pretty_json(value: &impl Serialize) -> Result<String> {
    let json = serde_json::to_string_pretty(value);
    json.map(|json| json + "\n").map_err(|cause| Error::bug(format!("cannot write JSON: {cause}")))
}
