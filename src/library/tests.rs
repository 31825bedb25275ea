//! The rules against recorded runs and worked examples, and the rates against other routes.

use super::*;
use crate::base::{Budget, Meter};
use crate::bloom::{ClosedForm, Design};
use crate::number::quantity::{self, DecimalMark};
use crate::number::{Effort, Real};

fn meter() -> Meter {
    Budget::default().meter()
}

fn build(name: &str, n: u64, setting: &str, held: Option<u64>) -> Built {
    let library = find(name).unwrap();
    let setting = if library.takes_bits_per_key() {
        Setting::BitsPerKey(quantity::per_key(setting, DecimalMark::Point).unwrap())
    } else {
        Setting::Rate(quantity::target(setting, DecimalMark::Point).unwrap())
    };
    library.build(Request { n, setting, held }).unwrap()
}

fn report(name: &str, n: u64, setting: &str, held: Option<u64>) -> Report {
    let (built, meter) = (build(name, n, setting, held), meter());
    Report::of(&built, &Delivered::of(&built, &meter).unwrap(), 6, &meter).unwrap()
}

fn rate(report: &Report) -> f64 {
    report.rate.exact.decimal.parse().unwrap()
}

/// The first four libraries gave these in real runs. The rest are worked out from the sources.
#[test]
fn the_rules_give_the_sizes_that_the_libraries_do() {
    for (name, n, setting, m, k) in [
        ("guava", 1, "1%", 64, 6),
        ("guava", 1, "1e-7", 64, 23),
        ("guava", 1_000_000, "1%", 9_585_088, 7),
        ("spark", 1, "1%", 64, 6),
        ("spark", 50, "1e-4", 960, 13),
        ("spark", 1_000_000, "1%", 9_585_088, 7),
        ("pybloom-live", 1, "1e-7", 48, 24),
        ("pybloom-live", 1_000_000, "1%", 9_585_065, 7),
        ("pyarrow", 1, "1e-7", 256, 8),
        ("pyarrow", 1_000_000, "1%", 1 << 24, 8),
        ("parquet-java", 1_000_000, "1%", 1 << 23, 8),
        // 290 bits are wanted: 545 with 255 added, which is 68 bytes, and so 128.
        ("parquet-java", 30, "1%", 1024, 8),
        ("redisbloom", 1_000_000, "1%", 11_027_776, 8),
        ("redisbloom", 1, "1e-7", 64, 25),
        ("redisbloom", 1000, "90%", 4352, 4),
        ("bits-and-blooms", 1_000_000, "1%", 9_585_059, 7),
        ("bits-and-blooms", 1, "1e-7", 34, 24),
        ("bip37", 10, "1%", 88, 5),
        ("bip37", 1, "1e-7", 32, 22),
        ("bip37", 1_000_000, "1%", 288_000, 0),
        ("rocksdb", 1000, "10", 10_240, 6),
        ("rocksdb", 1000, "16", 16_384, 9),
        ("rocksdb", 1000, "28.001", 28_160, 13),
        ("rocksdb", 1000, "0.4", 0, 0),
        ("leveldb", 1001, "10", 10_016, 6),
        ("leveldb", 1, "50", 64, 30),
    ] {
        let built = build(name, n, setting, None);
        assert_eq!((built.m(), built.k()), (m, k), "{name}, {n}, {setting}");
    }
}

#[test]
fn the_rule_of_arrow_rs_is_that_of_the_crate() {
    for (n, p, held) in [
        (1, 0.01, 1),
        (27, 0.01, 27),
        (1000, 1e-7, 1000),
        (6770, 0.01, 6770),
        (100_000, 0.05, 1000),
        (100_000, 0.01, 0),
        (1000, 0.01, 5000),
    ] {
        let mut real = parquet::bloom_filter::Sbbf::new_with_ndv_fpp(n, p).unwrap();
        (0..held).for_each(|key| real.insert(&(key as i64)));
        real.fold_to_target_fpp(p);
        let built = build("arrow-rs", n, &p.to_string(), Some(held));
        assert_eq!(built.m(), 256 * real.num_blocks() as u64, "{n}, {p}, {held}");
    }
}

#[test]
fn a_chain_fills_its_stages_in_turn_and_adds_up_their_rates() {
    let built = build("redisbloom", 100, "1%", Some(750));
    let stages: Vec<_> = built.stages.iter().map(|stage| (stage.keys, stage.k)).collect();
    assert_eq!(stages, [(100, 8), (200, 9), (400, 10), (50, 11)]);
    // The late stages add too little for their double hashing to matter.
    assert_eq!(
        build("redisbloom", 100, "1%", Some(1_000_000)).basis().unwrap().0,
        Basis::Simulated
    );
    // Four full stages, each a little under its own rate.
    let grown = report("pybloom-live-scalable", 100_000, "1%", Some(8_500_000));
    let promised = 1.0 - (1..=4).map(|j| 1.0 - 0.01 * 0.9f64.powi(j)).product::<f64>();
    assert!((rate(&grown) / promised - 1.0).abs() < 0.02, "{}", rate(&grown));
    assert_eq!((grown.meets, grown.stages.unwrap().len()), (Some(false), 4));
}

/// A run of the library at this size gave 1.089%, and even slices would give 1.004%.
#[test]
fn uneven_slices_agree_with_a_sum_over_their_bits() {
    let mut words = vec![0.0; 23_963];
    (0..1 << 16).for_each(|word| words[word % 23_963] += 1.0 / 65_536.0);
    let slice: f64 = words.iter().map(|p: &f64| p * (1.0 - (1.0 - p).powi(17_500))).sum();
    let found = rate(&report("pybloom-live", 17_500, "1%", None));
    assert!((found / slice.powi(7) - 1.0).abs() < 1e-5 && (found - 0.0109).abs() < 1e-4, "{found}");
}

#[test]
fn the_wrap_is_simulated_where_it_matters_and_only_there() {
    // Guava gave 127 hits in 200,000 queries of one such filter, and Spark 356.
    let (guava, spark) = (report("guava", 50, "1e-4", None), report("spark", 50, "1e-4", None));
    assert_eq!((guava.rate.basis, guava.meets), (Basis::Simulated, Some(false)));
    assert!((4.9e-4..6e-4).contains(&rate(&guava)) && (1.8e-3..2e-3).contains(&rate(&spark)));
    // One word has no wrap to speak of.
    assert_eq!(report("guava", 1, "1e-3", None).rate.model, "double");
    let large = report("guava", 1_000_000, "1%", None);
    assert_eq!((large.rate.basis, large.meets), (Basis::LargeFilter, Some(false)));
    let open = report("guava", 1_000_000, "1e-12", None);
    assert!(open.rate.basis == Basis::Between && open.rate.high.is_none());
    assert_ne!(report("redisbloom", 1_000_000, "1e-12", None).meets, Some(true));
}

#[test]
fn double_hashing_adds_less_than_is_allowed_for_it() {
    let exact = |name, m, n, k| {
        let filter = Design::new(name, None).unwrap().filter(m, n, k).unwrap();
        let rate = ClosedForm::of(&filter, &meter()).unwrap().rate(n, Effort::QUICK, &meter());
        Real::approximate(&rate.unwrap())
    };
    for (m, k) in [(55_440, 3), (55_440, 7), (720_720, 12), (1 << 20, 16)] {
        let n = m * 69 / 100 / k;
        let excess = (exact("double", m, n, k) - exact("independent", m, n, k)) * m as f64;
        assert!((0.0..route::EXCESS_IN_BITS.into()).contains(&excess), "{m}, {k}: {excess}");
    }
}

#[test]
fn no_positions_and_a_narrow_hash_show_in_the_rate() {
    let none = report("bip37", 1_000_000, "1%", None);
    assert_eq!((none.rate.exact.decimal.as_str(), none.meets), ("1", Some(false)));
    assert!(rate(&report("leveldb", 100_000_000, "20", None)) > 1.0 - (-1e8 / 2f64.powi(32)).exp());
}

/// With s = 1 − e^(−1/2) of the hashes in use, (1 − s)(1 − (1 − e^(−30s))^30) of the queries miss.
#[test]
fn a_narrow_hash_is_counted_at_the_most_keys_and_positions() {
    let shared = -(-0.5f64).exp_m1();
    let missing = (1.0 - shared) * (1.0 - (1.0 - (-30.0 * shared).exp()).powi(30));
    let found = rate(&report("leveldb", (1 << 31) - 1, "50", None));
    assert!((1.0 - found - missing).abs() < 1e-6, "{found}");
}
