use serde_json::{Value, json};

use crate::support::{Outcome, Project};

/// Parquet's specification, Almeida's table 1, a web calculator, the Redis docs and a Guava bug report.
const PUBLISHED: &str = "\
source,model,m,n,bits_per_key,k,claimed,target
Parquet,split-block,262144,26214,,8,1.26%,
Almeida,,512,44,,8,0.00381650,
calculator,,134191,4000,,23,1 in 9994297,
Redis,,,,9.585,7,,1%
Guava,double,64,1,,23,,1e-7
";

pub(crate) fn audit(table: impl AsRef<[u8]>, flags: &str) -> Outcome {
    let project = Project::empty();
    project.write("t.csv", table);
    project.run(&format!("audit t.csv {flags}"))
}

pub(crate) fn column(report: &Value, key: &str) -> Value {
    report["rows"].as_array().unwrap().iter().map(|row| row[key].clone()).collect()
}

#[test]
fn published_values_get_their_verdicts() {
    let report = audit(PUBLISHED, "--json").json(1);
    assert_eq!(
        column(&report, "verdict"),
        json!(["exact", "exact", "approximate", "misses", "misses"])
    );
    assert_eq!(column(&report, "matches"), json!([["exact"], ["exact"], ["asymptotic"], [], []]));
    assert_eq!(column(&report, "line"), json!([2, 3, 4, 5, 6]));
    assert_eq!(
        [&report["rows"][4]["exact"]["fraction"], &report["rows"][4]["cells"]["source"]],
        ["3765/262144", "Guava"]
    );
}

/// A table in the manner of Summary Cache's, made here with floats: bits a key, k and three digits.
#[test]
fn in_a_table_of_limits_exactly_the_changed_row_is_wrong() {
    let rows = (2..=20).flat_map(|c| {
        (1..=8).map(move |k| {
            format!("{c},{k},{:.2e}\n", (1.0 - (-f64::from(k) / f64::from(c)).exp()).powi(k))
        })
    });
    let table = format!("bits_per_key,k,claimed\n{}", rows.collect::<String>());
    assert_eq!(audit(&table, "--json").json(0)["summary"], json!({ "exact": 152 }));
    let report = audit(table.replace("10,7,8.19e-3", "10,7,8.18e-3"), "--json").json(1);
    assert_eq!(
        (&report["summary"], &report["rows"][70]["verdict"]),
        (&json!({ "exact": 151, "wrong": 1 }), &json!("wrong"))
    );
}

#[test]
fn a_value_is_judged_at_the_precision_at_which_it_was_printed() {
    // The rate is 5/8, the classic value 9/16 and the asymptotic one 0.3996.
    let cases = [
        ("0.6", "exact"),
        ("0.60", "wrong"),
        ("0.62", "exact"),
        ("0.63", "exact"),
        ("62.5%", "exact"),
        ("0.6251", "wrong"),
        ("5/8", "exact"),
        ("1 in 1.6", "exact"),
        ("1 in 1.61", "wrong"),
        ("2^-1", "exact"),
        ("2^-2", "wrong"),
        ("0.5625", "approximate"),
        ("40%", "approximate"),
    ];
    let table: String = cases.iter().map(|(claimed, _)| format!("2,1,2,{claimed}\n")).collect();
    assert_eq!(
        column(&audit(format!("m,n,k,claimed\n{table}"), "--json").json(1), "verdict"),
        json!(cases.map(|(_, verdict)| verdict))
    );
    assert_eq!(
        column(&audit("m,n,k,target\n2,1,2,0.625\n2,1,2,0.6249\n", "--json").json(1), "verdict"),
        json!(["meets", "misses"])
    );
}

#[test]
fn scientific_notation_counts_significant_digits() {
    // The rates are 0.005087, 0.009688 and 1 in 527.
    let table = "m,n,k,claimed\n19171,1740,7,1e-2\n19171,1740,7,0.01\n19171,1985,7,1.0e-2\n19171,1985,7,1e-2\n1e6,75000,7,1 in 1K\n";
    assert_eq!(
        column(&audit(table, "--json").json(1), "verdict"),
        json!(["wrong", "exact", "wrong", "exact", "wrong"])
    );
}

#[test]
fn a_table_as_spreadsheets_save_it_reads_like_a_clean_one() {
    let clean = audit(PUBLISHED, "--json").json(1);
    let european = PUBLISHED.replace(',', ";").replace('.', ",");
    for (table, first_line) in [
        (european.clone().into_bytes(), 2),
        (format!("sep=;\r\n{}", european.replace('\n', "\r\n")).into_bytes(), 3),
        (
            format!("\u{feff}{}", PUBLISHED.replace(',', "\t"))
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect(),
            2,
        ),
        (
            format!("\u{feff}{}", PUBLISHED.to_uppercase().replace("BITS_PER_KEY", "Bits per key"))
                .into_bytes(),
            2,
        ),
        (
            format!("Rates, as published\n\n{}", PUBLISHED.replace('\n', "\n\n,,,\n")).into_bytes(),
            6,
        ),
        (
            PUBLISHED
                .replace(',', " , ")
                .replace("Parquet ", "\"Parquet,\nthe spec\"")
                .into_bytes(),
            2,
        ),
    ] {
        let report = audit(&table, "--json").json(1);
        assert!(
            ["verdict", "exact", "matches"]
                .iter()
                .all(|key| column(&report, key) == column(&clean, key)),
            "{report}"
        );
        assert_eq!(report["rows"][0]["line"], first_line);
    }
}

#[test]
fn an_invalid_row_names_its_cause_and_the_others_are_still_judged() {
    let outcome = audit(
        "m,n,k,claimed\n0,1,1,0.5\n2,1,2,lots\n2,1,2,0,625\n2,,2,0.5\n2,1,2,0.625\n",
        "--json",
    );
    assert_eq!(
        column(&outcome.json(2), "verdict"),
        json!(["invalid", "invalid", "invalid", "invalid", "exact"])
    );
    outcome.is(2, &["at least 1 bit", "`lots`", "5 cells", "no n"]);
    audit("bits_per_key;k;target\n9,585;7;1%\n", "").is(1, &["0.0100395"]);
    audit("bits_per_key\tk\ttarget\n9,585\t7\t1%\n", "").is(2, &["decimals or part thousands"]);
}

#[test]
fn a_table_that_cannot_be_read_at_all_says_why() {
    audit("m,n,claimed\n1,1,1\n", "").is(2, &["t.csv:1", "`k`"]);
    audit("m,n,k,K,claimed\n1,1,1,1,1\n", "").is(2, &["twice"]);
    audit("m,n,k,claimed,source\n2,1,2,0.6,\"open\n2,1,2,0.9,x\n", "")
        .is(2, &["t.csv:2", "never closed"]);
    audit("m,n,k,claimed\n", "").is(2, &["no rows"]);
    audit("", "").is(2, &["empty"]);
    audit(PUBLISHED, "-o t.csv").is(2, &["an input, and would be overwritten"]);
}

#[test]
fn a_bad_place_for_the_page_is_refused_before_the_table_is_read() {
    audit("", "-o .").is(2, &["is a folder"]);
    audit("", "-o absent/review.html").is(2, &["cannot write absent/review.html"]);
    audit("", "-o t.csv/review.html").is(2, &["cannot write t.csv/review.html"]);
}

#[test]
fn text_from_a_table_stays_text() {
    let project = Project::empty();
    project.write(
        "t.csv",
        "m,n,k,claimed,<b>\n2,1,2,0.625,<script>x</script>\u{1b}[2J\n2,1,2,\u{1b}[31m,\n",
    );
    let outcome = project.run("audit t.csv -o review.html");
    let page = project.read("review.html");
    assert!(!outcome.is(2, &["<script>"]).stdout.contains('\u{1b}'));
    assert!(
        page.contains("&lt;script&gt;")
            && page.contains("<th>&lt;b&gt;")
            && !page.contains("<script>")
            && page.contains("@font-face")
    );
}
