use super::DecimalMark::{Comma, Point, Unknown};
use super::*;

#[test]
#[rustfmt::skip]
fn counts_as_people_type_them() {
    for (text, expected) in [
        ("1000000", 1_000_000), ("1e6", 1_000_000), ("12,148,218", 12_148_218), ("500_000_000", 500_000_000), ("100K", 100_000),
        ("150M", 150_000_000), ("1B", 1_000_000_000), ("400 million", 400_000_000), ("2,000", 2000), ("1.5M", 1_500_000),
        ("1,5M", 1_500_000), ("1.000.000", 1_000_000), ("1\u{a0}000", 1000), ("10^6", 1_000_000), ("2000.0", 2000),
        ("3 x 10^4", 30_000), ("1<<20", 1_048_576), ("3 << 4", 48), ("18*65536", 1_179_648), ("2 * 4K * 2**3", 64_000), ("10⁶", 1_000_000), ("18446744073709551615", u64::MAX),
    ] {
        assert_eq!(count(text, Unknown).unwrap(), expected, "{text}");
    }
}

#[test]
#[rustfmt::skip]
fn sizes_as_people_type_them() {
    for (text, expected) in [
        ("19171", 19171), ("2^32", 1 << 32), ("120M bits", 120_000_000), ("128 bytes", 1024), ("512MB", 4_096_000_000),
        ("32MiB", 1 << 28), ("1.5 KiB", 12_288), ("2 Mbit", 2_000_000), ("1B bits", 1_000_000_000),
        ("8,192 bytes", 65_536), ("8,192 bits", 8192), ("1024-bit", 1024), ("128-byte", 1024), ("1<<20 bytes", 8_388_608), ("8*1024 KiB", 67_108_864),
    ] {
        assert_eq!(size(text, Unknown).unwrap(), Size::Bits(expected), "{text}");
    }
    assert_eq!(size("9.585 bits/key", Unknown).unwrap(), Size::PerKey(rational::ratio(9585, 1000)));
    for text in ["10 bits/element", "10 bits per entry", "10 bits an item", "10 bits / key", "10bpk"] {
        assert_eq!(size(text, Unknown).unwrap(), Size::PerKey(rational::integer(10)), "{text}");
    }
    assert_eq!(inexact_bits("1.2 KiB", Unknown), Some(rational::ratio(98_304, 10)));
    assert_eq!([inexact_bits("1.5 KiB", Unknown), inexact_bits("10.5", Unknown)], [None, None]);
}

#[test]
#[rustfmt::skip]
fn rates_as_people_type_them() {
    for (text, top, bottom) in [
        ("0.01", 1, 100), ("1.0E-6", 1, 1_000_000), ("1%", 1, 100), ("10 %", 1, 10), ("1 in 122", 1, 122), ("1-in-4.75M", 1, 4_750_000),
        ("1/100K", 1, 100_000), ("2^-32", 1, 1i64 << 32), ("0,01", 1, 100), ("1,260%", 126, 10_000), ("1 in 9,994,297", 1, 9_994_297), ("5/8", 5, 8), ("０．５％", 1, 200),
        ("1 in a million", 1, 1_000_000), ("One in a hundred thousand", 1, 100_000), ("one-in-a-billion", 1, 1_000_000_000), ("1 in ten thousand", 1, 10_000),
        ("1.0 × 10⁻²", 1, 100), ("2⁻¹⁰", 1, 1024),
        ("0.000 001", 1, 1_000_000), ("0,000 02", 1, 50_000), ("0.000 0005", 1, 2_000_000), ("0.00000 00001", 1, 10_000_000_000), ("0.00_1", 1, 1000),
    ] {
        assert_eq!(rate(text, Unknown).unwrap().value, rational::ratio(top, bottom), "{text}");
    }
}

#[test]
fn a_lone_mark_before_three_digits_follows_the_table() {
    assert_eq!(per_key("9,585", Comma).unwrap(), rational::ratio(9585, 1000));
    assert_eq!(count("2.000", Comma).unwrap(), 2000);
    assert_eq!(count("2,000", Point).unwrap(), 2000);
    assert!(per_key("9,585", Unknown).is_err());
    for (text, mark, millionths) in [
        ("5,000 ppm", Point, 5000),
        ("5.000 ppm", Comma, 5000),
        ("5,000 ppm", Comma, 5),
        ("5,0 PPM", Unknown, 5),
    ] {
        assert_eq!(rate(text, mark).unwrap().value, rational::ratio(millionths, 1_000_000));
    }
}

#[test]
fn impossible_and_ambiguous_quantities_name_their_cause() {
    let cause = |error: Error| error.to_string();
    for (message, expected) in [
        (count("-1", Unknown).map(drop), "negative"),
        (count("1.5", Unknown).map(drop), "not a whole number"),
        (count("1.000", Unknown).map(drop), "decimals or part thousands"),
        (count("12,34,567", Unknown).map(drop), "threes"),
        (count("1.5 2K", Unknown).map(drop), "threes or fives"),
        (rate("0.01 5", Unknown).map(drop), "threes or fives"),
        (rate("0. 015", Unknown).map(drop), "threes or fives"),
        (rate("0,123'45678'9", Unknown).map(drop), "threes or fives"),
        (count("2^64", Unknown).map(drop), "below 2^64"),
        (count("1e999999999999", Unknown).map(drop), "exponent"),
        (count("5MB", Unknown).map(drop), "not a unit"),
        (count("0x400", Unknown).map(drop), "not a unit"),
        (count("1<<64", Unknown).map(drop), "below 2^64"),
        (count("1<<2*3", Unknown).map(drop), "shift"),
        (size("1,024 KiB", Unknown).map(drop), "decimals or part thousands"),
        (size("512Mb", Unknown).map(drop), "bits or bytes"),
        (size("1B", Unknown).map(drop), "billion"),
        (rate("5,000 ppm", Unknown).map(drop), "decimals or part thousands"),
        (rate("5", Unknown).map(drop), "above 1"),
        (rate("1 in 0", Unknown).map(drop), "zero"),
        (target("1", Unknown).map(drop), "every query"),
        (target("0%", Unknown).map(drop), "cannot be met"),
    ] {
        let message = cause(message.unwrap_err());
        assert!(message.contains(expected), "{message}");
    }
}
