use serde_json::json;

use super::*;
use crate::study::testing::assert_errors;

fn of(text: &str) -> Bibliography {
    read(&Origin::of("r.bib", text))
}

#[test]
fn entries_as_reference_managers_and_people_save_them() {
    let found = of(r#"% Encoding: UTF-8
Kept by someone@example.org.
@preamble{ "\newcommand{\noop}[1]{}" # "x" }
@String { CACM = "Communications of the {ACM}" }
@string(acm = "ACM")
%@article{gone, title = {Commented out}
@Article{Bloom70,
  Author = "Bloom, Burton H.",
  % pages = {1},
  % note = {two comments},
  TITLE  = {Space/Time Trade-offs in Hash Coding
            with {Allowable} Errors},
  journal = cacm, volume = 13, number = {7}, pages = {422-426},
  month = jul, year = 1970,
  abstract = {It saves $5 and 100%.},
  doi = {https://doi.org/10.1145/362686.362692},
}
@inproceedings(DBLP:conf/x/Y06, title = "Less (Hashing)", crossref = {x06}, url = {https://example.org/a\_b~c})
@proceedings{x06, title = {Algorithms -- } # acm, editor = {A. Editor}, date = {2006-09-11}}
@misc{pre, title = {A}, subtitle = {B}, eprint = {2009.11789}, archivePrefix = {arXiv}, doi = {}}
@misc{bare, howpublished = {\url{https://example.org/}}}@misc{empty,}
@Comment{jabref-meta: groups:{a};}
"#);
    assert_errors(&[found.errors, found.warnings].concat(), &[]);
    let works: IndexMap<_, _> = found.works.iter().map(|(key, (work, _))| (key, work)).collect();
    let mut works = json!(works);
    for work in works.as_object_mut().unwrap().values_mut() {
        assert_eq!(work.as_object_mut().unwrap().remove("cited_only"), Some(json!(true)));
    }
    let wanted = json!({
        "Bloom70": {
            "authors": "Burton H. Bloom",
            "title": "Space/Time Trade-offs in Hash Coding with Allowable Errors",
            "venue": "Communications of the ACM 13(7), 422–426",
            "doi": "10.1145/362686.362692",
            "year": "1970",
        },
        "DBLP:conf/x/Y06": {
            "authors": "A. Editor",
            "title": "Less (Hashing)",
            "venue": "Algorithms – ACM",
            "url": "https://example.org/a_b~c",
            "year": "2006",
        },
        "x06": { "authors": "A. Editor", "title": "Algorithms – ACM", "year": "2006" },
        "pre": { "title": "A: B", "venue": "arXiv:2009.11789" },
        "bare": { "title": "https://example.org/", "url": "https://example.org/" },
        "empty": { "title": "empty" },
    });
    assert_eq!(works, wanted);
}

#[test]
fn tex_becomes_plain_text() {
    for (tex, plain) in [
        (r#"G{\"o}del, G\"{o}del, G\"odel"#, "Gödel, Gödel, Gödel"),
        (r"Garc\'\i a, Garc{\'\i}a, Garc\'{\i}a", "García, García, García"),
        (r"Erd\H{o}s, Fran\c cois, Dvo{\v{r}}{\'a}k", "Erdős, François, Dvořák"),
        (r"S{\o}ren, S\o{}ren, Gau\ss, {\L}uczak, Jo\~ao", "Søren, Søren, Gauß, Łuczak, João"),
        (r"\emph{Fast} {\em and} \textbf{{S}mall} \& 1\% off", "Fast and Small & 1% off"),
        (r"In $O(\log n)$ time, A.~B.\ C", "In O(log n) time, A. B. C"),
        ("``Bloom'' 过滤器", "“Bloom” 过滤器"),
    ] {
        assert_eq!(tex_text::plain(tex).unwrap(), plain);
    }
    for (tex, names) in [
        (r"Almeida, Paulo S{\'e}rgio", "Paulo Sérgio Almeida"),
        (
            "van Emde Boas, P. and\n D. E. Knuth and {Barnes and Noble}",
            "P. van Emde Boas, D. E. Knuth and Barnes and Noble",
        ),
        ("A. One and B. Two and others", "A. One, B. Two et al."),
    ] {
        assert_eq!(tex_text::names(tex).unwrap(), names);
    }
}

#[test]
fn each_bad_entry_is_reported_on_its_line_and_keeps_its_key() {
    let deep = format!("{}{}", r"\a{".repeat(5000), "}".repeat(5000));
    let found = of(&format!(
        "@misc{{a, title = {{open}}\n@misc{{b,\n title = {{x}}\n year = 1}}
        @misc{{c, title = {{$5}}}}\n@misc{{d, title = {{{deep}}}}}
        @misc{{e, title = {{One}}, journal = jacm, crossref = {{e}}}}\n@misc{{e, title = {{Two}}}}
        @misc{{e, title = {{one}}}}\n@misc{{<f>, title = {{F}}}}"
    ));
    let errors =
        [(1, "never closed"), (4, "expected comma"), (5, "`$`"), (6, "nest"), (8, "used twice")];
    assert_errors(&found.errors, &errors);
    assert_errors(&found.warnings, &[(7, "`jacm`"), (9, "first entry"), (10, "left out")]);
    assert!(found.works.keys().eq(["a", "b", "c", "d", "e"]));
}

#[test]
fn abbreviations_cannot_grow_without_end() {
    let doubling = "@string{a = a # a}\n".repeat(64);
    let found = of(&format!("@string{{a = \"x\"}}\n{doubling}@misc{{k, title = a}}"));
    assert!(found.errors[0].message().contains("100,000 bytes"));
}

#[test]
fn any_space_may_follow_an_entrys_kind() {
    for space in [" ".repeat(70_000), "\u{3000}".repeat(9)] {
        let found = of(&format!("@misc{space}{{a, title={{T}}}}\n@misc{space}{{b, title={{$}}}}"));
        assert_eq!(found.works["a"].0.title, "T");
        assert_errors(&found.errors, &[(2, "`$`")]);
    }
}

#[test]
fn entries_may_share_a_line() {
    let found =
        of("@misc{a, title={A}} @misc{b, title={B}} @misc{c, title={C}\n@misc{d,}@misc{e,}");
    assert!(found.works.keys().eq(["a", "b", "c", "d", "e"]));
    assert_errors(&found.errors, &[(1, "never closed")]);
}

proptest::proptest! {
    #[test]
    fn no_text_makes_it_panic(
        parts in proptest::collection::vec(
            r#"@misc\{k,|@string\(| and |author=\{|title="|\\[a-z'"~]?|[{}()",=#%$~ \né]|[A-Za-z]{1,3}"#,
            0..30,
        )
    ) {
        let text = parts.concat();
        of(&text);
        of(&format!("@misc{{k, author = {{{text}}}}}"));
        let _ = tex_text::names(&text);
    }
}
