use crate::support::{number, run};

/// The sizes are those of the libraries' own formulas, worked out in Python.
#[test]
fn a_library_gives_the_shape() {
    for (flags, m, k) in [
        ("guava -n 1M -p 1%", "9585088", 7),
        ("guava --keys 1M -p 1%", "9585088", 7),
        ("leveldb -n 1M -m '10 bits/key'", "10000000", 6),
        ("bip37 -n 1M -p 1%", "288000", 0),
    ] {
        let json = run(&format!("rate --library {flags} --json")).json(0);
        assert!(json["m"] == m && json["k"] == k && json["n"] == "1000000", "{json}");
    }
    run("rate --library guava -n 1M -p 1%").is(0, &["1.004%", "missed", "only approximates"]);
}

#[test]
fn the_keys_held_may_differ_from_those_planned() {
    let json = run("rate --library guava -n 1M -p 1% --keys '1M..2M step 1M' --json").json(0);
    let overfull = &json["rows"][1];
    let asymptotic = (1.0 - (-14e6 / 9_585_088f64).exp()).powi(7);
    assert!((number(&overfull["exact"]["decimal"]) - asymptotic).abs() < 1e-5, "{overfull}");
    assert!(overfull["m"] == "9585088" && overfull["meets"] == false, "{overfull}");
}

#[test]
fn diagnose_expects_what_the_library_delivers() {
    for (flags, hits, code) in [
        ("guava -n 1M -p 1%", "10100", 0),
        ("guava -n 1M -p 1%", "11000", 1),
        // A run of pybloom-live gave 1.089%, where even slices would give 1.004%.
        ("pybloom-live -n 17500 -p 1%", "10890", 0),
        ("pybloom-live -n 17500 -p 1%", "10040", 1),
        // The array alone would give under 100, and its 32-bit hash adds 2,326.
        ("leveldb -n 10M -m '20 bits/key'", "2400", 0),
        ("bip37 -n 1M -p 1%", "1M", 0),
        ("bip37 -n 1M -p 1%", "999999", 1),
    ] {
        run(&format!("diagnose --library {flags} --queries 1M --hits {hits}"))
            .is(code, &["verdict"]);
    }
    // Of 8,000 such filters that a C program built, 4 gave 90 hits or fewer, and 5 gave 365 or more.
    for hits in [90, 365] {
        run(&format!("diagnose --library guava -n 50 -p 1e-4 --queries 300K --hits {hits}"))
            .is(0, &[]);
    }
    // It delivers 0.054%. Independent positions would give 0.010%, and no width of hash does that.
    let few = run("diagnose --library guava -n 50 -p 1e-4 --queries 1M --hits 100");
    assert!(!few.is(1, &["too few"]).stdout.contains("hash-bits"), "{}", few.stdout);
    run("diagnose --library guava -n 1M -p 1% --queries 1M --hits 157450").is(1, &["keys 19999"]);
}

#[test]
fn flags_that_a_library_settles_are_refused() {
    for (flags, cause) in [
        ("guava -n 1M", "-p 1%"),
        ("leveldb -n 1M -p 1%", "bits/key"),
        ("guava -p 1%", "-n is missing"),
        ("guava -n 1M -p 1% -k 3", "--hashes"),
        ("guava -n 1M -p 1% -m 1000", "chooses m"),
        ("guava -n 1M -p 1% --hash-bits 32", "own hash"),
        ("guvaa -n 1M -p 1%", "`guava`"),
    ] {
        run(&format!("rate --library {flags}")).is(2, &[cause]);
    }
}

/// Python summed the rate over the number of hash values that touch the query's bits.
#[test]
fn keys_that_share_a_narrow_hash_count_once() {
    let flags = "--library leveldb -n 4e8 -m '4 bits/key'";
    let json = run(&format!("rate {flags} --digits 40 --json")).json(0);
    assert_eq!(json["exact"]["decimal"], "0.2202230146410362554446623643036918000792");
    run(&format!("diagnose {flags} --queries 1M --hits 220223")).is(0, &["consistent"]);
}

/// With s = 1 − e^(−n/2^32) of the hashes in use, s + (1 − s)(1 − e^(−6s))^6 is 0.3114.
#[test]
fn only_the_bits_that_positions_reach_count() {
    let flags = "--library leveldb -n 1e9 -m '10 bits/key'";
    run(&format!("diagnose {flags} --queries 1M --hits 311400")).is(0, &["consistent"]);
    run(&format!("diagnose {flags} --queries 1M --hits 211700")).is(1, &["too few"]);
    let json = run(&format!("rate {flags} --bits-set 2^31 --json")).json(0);
    assert_eq!(json["own_rate"]["fraction"], "1/64");
    run(&format!("rate {flags} --bits-set 5e9")).is(2, &["cannot be set"]);
}

/// Python's sum, as for the rate, gives 38659372 hits.
#[test]
fn the_hits_while_it_fills_include_the_repeats_of_a_narrow_hash() {
    let command = "diagnose --library leveldb -n 4e8 -m '4 bits/key' --while-filling";
    let json = run(&format!("{command} --hits 38659372 --json")).json(0);
    assert_eq!(number(&json["mean_hits"]["decimal"]), 3.86594e7);
    let refusal = run("diagnose --library guava -n 1M -p 1% --while-filling");
    assert!(!refusal.is(2, &["exact rate", "--queries"]).stderr.contains("simulate"));
}

/// The asymptotic formula gives 1.72e-10 for the lower end.
#[test]
fn the_ends_of_a_bracket_are_rounded_outward() {
    let command = "rate --library guava -n 100K -p 1e-9 --keys 92K --digits 1";
    run(command).is(0, &["at least 1e-10", "no known upper end"]);
    let json = run(&format!("{command} --json")).json(0);
    assert_eq!([&json["exact"]["decimal"], &json["low"]["decimal"]], ["1e-10"; 2]);
    // Guava's own filters give about 5.4e-4.
    run("rate --library guava -n 50 -p 1e-4 --digits 1").is(0, &["0.0005 to 0.0006"]);
}

#[test]
fn a_filter_that_is_full_from_the_start_hits_all_the_way() {
    let json = run("diagnose --library pyarrow -n 10 -p 1% --keys 1e12 --while-filling --json");
    assert_eq!(number(&json.json(0)["mean_hits"]["decimal"]), 1e12);
}
