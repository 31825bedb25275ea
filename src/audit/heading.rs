//! What a heading means. A heading is taken only if every word of it fits.

use std::fmt;

use serde::Serialize;

use crate::base::text::on_one_line;

/// The columns that are read. Any other is carried through.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Field {
    M,
    N,
    BitsPerKey,
    K,
    Model,
    Block,
    Target,
    Measured,
    Claimed,
    Hits,
    Queries,
}

impl fmt::Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// How a bare number in a column is completed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Unit {
    After(String),
    OneIn,
}

/// Words that may stand in any heading.
const FILLERS: &str = "number num nb no of the a in for total filter bloom value used";
const KEYS: &str = "keys items elements entries insertions inserts";
const ONE_KEY: &str = "key item element elem entry";
const RATE: &str =
    "p fpr fpp fp prob probability rate error err epsilon ε eps positive positives 误判率";
const OF_A_RATE: &str = "false f ratio chance x";

/// Phrases that are one word here.
const PHRASES: [(&str, &str); 14] = [
    (" set size ", " keys "),
    (" key count ", " keys "),
    (" item count ", " keys "),
    (" element count ", " keys "),
    (" hash functions ", " hashes "),
    (" hash fns ", " hashes "),
    (" hash funcs ", " hashes "),
    (" hash count ", " hashes "),
    (" num hash ", " hashes "),
    (" bit count ", " bits "),
    (" 1 in n ", " odds "),
    (" 1 in ", " odds "),
    (" one in ", " odds "),
    (" per cent ", " % "),
];

fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|known| known == word)
}

/// The words in lower case. `m/n`, `bitsPerKey` and `FPR (%)` all come apart.
pub(super) fn words(heading: &str) -> Vec<String> {
    let lower = spaced(heading).to_lowercase();
    let joined = PHRASES.iter().fold(lower, |text, (a, b)| text.replace(a, b));
    joined.split_whitespace().map(str::to_owned).collect()
}

/// The words as they are spelled, with one space on either side of each.
fn spaced(heading: &str) -> String {
    const LONGEST: usize = 100;
    let (mut spaced, mut after_word) = (String::from(" "), 0);
    for (at, c) in heading.char_indices().take(LONGEST) {
        match c {
            '*' | '×' | '·' | '+' | '^'
                if is_an_operator(&heading[..at], &heading[at + c.len_utf8()..]) =>
            {
                spaced += " times "
            }
            '/' => spaced += " per ",
            '%' | '％' => spaced += " % ",
            '#' => spaced += " num ",
            _ if !c.is_alphanumeric() => spaced.push(' '),
            // Two small letters tell `numBits` from `KiB`.
            _ if c.is_uppercase() && after_word >= 2 => spaced.extend([' ', c]),
            _ => spaced.push(c),
        }
        after_word = if c.is_lowercase() { after_word + 1 } else { 0 };
    }
    format!(" {} ", on_one_line(&spaced))
}

/// The sign in `n*k` is, and those in `FPR* (%)` and `n (×K)` are not.
fn is_an_operator(before: &str, after: &str) -> bool {
    let letters = after.trim_start().chars().take(2).take_while(|c| c.is_alphabetic());
    before.trim_end().ends_with(char::is_alphanumeric) && letters.count() == 1
}

impl Field {
    /// A heading that fits several is the first of them.
    pub(super) const ALL: [Self; 11] = [
        Self::N,
        Self::M,
        Self::BitsPerKey,
        Self::K,
        Self::Model,
        Self::Block,
        Self::Target,
        Self::Measured,
        Self::Claimed,
        Self::Hits,
        Self::Queries,
    ];

    /// Lists of words: a heading needs one of the first, and may have those of the second.
    fn vocabulary(self) -> (&'static [&'static str], &'static [&'static str]) {
        match self {
            Self::M => (
                &["m bits nbits size memory space bytes"],
                &["bit array bitset vector length usage"],
            ),
            Self::N => (
                &["n capacity ndv cardinality", KEYS],
                &["count expected inserted stored distinct added"],
            ),
            Self::BitsPerKey => (&["per bpk bpe bitsperkey"], &["m n c b bits bit ratio", ONE_KEY]),
            Self::K => (&["k hashes nhashes probes"], &["hash optimal opt best count"]),
            Self::Model => (&["model"], &[]),
            Self::Block => (&["block blocksize"], &["size bits b"]),
            Self::Target => {
                (&["target desired requested configured wanted promised"], &[RATE, OF_A_RATE])
            }
            Self::Measured => {
                (&["measured observed actual empirical simulated experimental"], &[RATE, OF_A_RATE])
            }
            Self::Claimed => (
                &["claimed theoretical theory predicted calculated computed expected odds", RATE],
                &[OF_A_RATE, "estimated published approx approximate exact formula"],
            ),
            Self::Hits => (&["hits"], &["false count"]),
            Self::Queries => (&["queries trials lookups tests"], &["count absent negative"]),
        }
    }

    pub(super) fn is_a_rate(self) -> bool {
        matches!(self, Self::Claimed | Self::Target | Self::Measured)
    }

    pub(super) fn is_of_a_measurement(self) -> bool {
        matches!(self, Self::Measured | Self::Hits | Self::Queries)
    }

    /// The unit that a word stands for in a column of this kind.
    fn unit_of(self, word: &str) -> Option<Unit> {
        let among = |units: &[&str]| {
            units.iter().find(|unit| unit.eq_ignore_ascii_case(word)).map(|unit| Unit::after(unit))
        };
        match (self, word) {
            (Self::M | Self::Block, _) => among(&[
                "bytes", "kB", "MB", "GB", "TB", "KiB", "MiB", "GiB", "TiB", "kbit", "Mbit",
                "Gbit", "kbits", "Mbits", "Gbits",
            ]),
            (Self::N | Self::Queries, "thousands") => Some(Unit::after("K")),
            (Self::N | Self::Queries, _) => {
                among(&["K", "M", "thousand", "million", "millions", "billion", "billions"])
            }
            (_, "odds") if self.is_a_rate() => Some(Unit::OneIn),
            _ if self.is_a_rate() => among(&["%", "percent", "ppm"]),
            _ => None,
        }
    }

    /// The first unit in a text. That of a size keeps its spelling, since `Mb` is not `MB`.
    pub(super) fn unit(self, text: &str) -> Option<Unit> {
        if matches!(self, Self::M | Self::Block) {
            let is_a_unit = |word: &&str| self.unit_of(word).is_some();
            return spaced(text).split(' ').find(is_a_unit).map(Unit::after);
        }
        words(text).iter().find_map(|word| self.unit_of(word))
    }

    /// In `m` and `n*k` the letters are symbols, whichever field the user says the column is.
    pub(super) fn unit_in_heading(self, heading: &str) -> Option<Unit> {
        let words = words(heading);
        let is_formula = words.iter().all(|word| word.len() == 1 || word == "times")
            && (words.len() == 1 || words.iter().any(|word| word == "times"));
        self.unit(heading).filter(|_| self.is_a_rate() || !is_formula)
    }

    pub(super) fn of(words: &[String]) -> Option<Self> {
        Self::ALL.into_iter().find(|field| {
            let (needed, allowed) = field.vocabulary();
            let is_in = |lists: &[&str], word| lists.iter().any(|list| is_among(list, word));
            let fits =
                |word| is_in(needed, word) || is_in(allowed, word) || is_among(FILLERS, word);
            let Some(own) = words.iter().position(|word| is_in(needed, word)) else { return false };
            // Before the field's own word, `k` and `m` are symbols.
            let is_a_unit = |at: usize, word: &str| {
                field.unit_of(word).is_some() && (at > own || !is_among("k m", word))
            };
            words.iter().enumerate().all(|(at, word)| fits(word) || is_a_unit(at, word))
                && (*field != Self::BitsPerKey || is_size_over_keys(words))
        })
    }

    /// Whether a heading is this field's own name, which no other word for it can contest.
    pub(super) fn is_named_by(self, words: &[String]) -> bool {
        let mut rest = words.iter().filter(|word| words.len() == 1 || self.unit_of(word).is_none());
        self.to_string().split('_').all(|part| rest.next().is_some_and(|word| word == part))
            && rest.next().is_none()
    }
}

/// `m/n` is, and `n/m` is not.
fn is_size_over_keys(words: &[String]) -> bool {
    !words.iter().any(|word| word == "per")
        || words.windows(3).any(|three| is_among("m bits bit", &three[0]) && three[1] == "per")
}

impl Unit {
    pub(super) fn after(unit: &str) -> Self {
        Self::After(unit.to_owned())
    }

    /// A cell that has a unit of its own keeps it.
    pub(super) fn complete(&self, cell: &str) -> String {
        let is_bare =
            cell.ends_with(char::is_numeric) && !cell.contains(" in ") && !cell.contains('/');
        match self {
            Self::After(unit) if is_bare => format!("{cell} {unit}"),
            Self::OneIn if !cell.contains("in") && !cell.contains(['/', '%']) => {
                format!("1 in {cell}")
            }
            _ => cell.to_owned(),
        }
    }

    pub(super) fn name(&self) -> String {
        match self {
            Self::After(unit) => unit.clone(),
            Self::OneIn => "1 in N".to_owned(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Field::{self, *};
    use super::words;

    #[test]
    fn a_heading_is_taken_only_if_all_of_it_fits() {
        for (field, headings) in [
            (Some(M), "m; Bits; size (KiB); numBits; Filter size in bytes; m (bits)"),
            (
                Some(N),
                "N; keys; # items; Expected insertions; n (M); n (×K); keys*; set size; capacity",
            ),
            (
                Some(BitsPerKey),
                "m/n; Bits per element; bitsPerKey; bits/key; bits_per_key; c = m/n",
            ),
            (Some(K), "k; hashes; Number of hash functions; num_hashes; Optimal k; #probes"),
            (Some(Block), "Block size; block (bytes)"),
            (Some(Claimed), "p; FPR; claimed (%); False-positive rate; Expected FPP; FP (1 in N)"),
            (Some(Target), "target; Desired error rate"),
            (Some(Measured), "measured; Observed FPR (%); actual"),
            (None, "source; n/m; hash bits; hash function; bytes per key; key size (bytes); key; "),
            (None, "k*n; n*k; n × k; k n; m·n; keys*k; n+k"),
            (None, "time (ms); queries/s; bits set; p (×10^-3); hit rate; blocks; keys per block"),
        ] {
            for heading in headings.split("; ") {
                assert_eq!(Field::of(&words(heading)), field, "{heading}");
            }
        }
    }
}
