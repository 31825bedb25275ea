//! File names that every system can store.

use std::collections::HashMap;

use unicode_normalization::UnicodeNormalization;

use crate::base::{Error, Result};

/// Names that Windows keeps for its devices, with any extension.
const DEVICES: [&str; 4] = ["CON", "PRN", "AUX", "NUL"];

/// Refuses paths that Windows cannot store, or cannot tell apart.
pub(crate) fn check<'p>(paths: impl Iterator<Item = &'p str>) -> Result<()> {
    let is_refused = |name: &str| {
        let stem = name.split('.').next().unwrap_or_default().trim_end().to_uppercase();
        let port = stem.strip_prefix("COM").or(stem.strip_prefix("LPT"));
        name.contains(|c: char| c.is_control() || "<>:\"\\|?*".contains(c))
            || name.ends_with(['.', ' '])
            || DEVICES.contains(&stem.as_str())
            || port
                .is_some_and(|digit| digit.chars().count() == 1 && "123456789¹²³".contains(digit))
    };
    let (mut seen, mut errors) = (HashMap::new(), Vec::new());
    for path in paths {
        if path.split('/').any(is_refused) {
            errors.push(Error::input(format!("Windows cannot store the name {path}")).with_hint(
                "rename it: no < > : \" \\ | ? *, no dot or space at the end, and not CON, PRN, AUX, NUL, COM1 or LPT1",
            ));
        }
        let ends = path.match_indices('/').map(|(at, _)| at).chain([path.len()]);
        let twin = ends.map(|end| &path[..end]).find_map(|part| {
            let folded: String = part.to_lowercase().nfc().collect();
            Some((*seen.entry(folded).or_insert(part), part)).filter(|(first, part)| first != part)
        });
        errors.extend(twin.map(|(first, second)| {
            Error::input(format!("Windows and macOS cannot tell {first} from {second}"))
                .with_hint("rename one")
        }));
    }
    Error::all(errors)
}
