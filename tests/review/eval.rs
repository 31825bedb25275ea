use serde_json::json;

use crate::paper::{self, each};
use crate::support::run;

#[test]
fn an_expression_needs_no_project() {
    let answer = run("eval 'exact(2, 1, 2)' --json").json(0);
    assert_eq!(answer["value"], json!({ "decimal": "0.625", "fraction": "5/8" }));
    assert_eq!(answer["status"], "computed");
    let rows = &run("eval 'exact(m, 1, 1)' --for 'm = 2..3' --json").json(0)["rows"];
    assert_eq!([&rows[0]["value"]["fraction"], &rows[1]["value"]["fraction"]], ["1/2", "1/3"]);
    run("eval -pi").is(0, &["-3.14159265358979323846264338328 (certified)"]);
    run("eval '1 < 2'").is(0, &["true"]);
    run("eval 1/0").is(2, &["zero"]);
    run("eval rate").is(2, &["unknown name"]);
}

#[test]
fn a_long_fraction_is_given_on_request() {
    let fraction =
        |flag| run(&format!("eval 1/10^99 --json {flag}")).json(0)["value"]["fraction"].take();
    assert_eq!(fraction(""), json!(null));
    assert_eq!(fraction("--fraction"), format!("1/1{}", "0".repeat(99)));
}

#[test]
fn a_studys_names_and_tables_are_in_reach() {
    let project = paper::built();
    project.run("eval 'twice(doubled)' --study s").is(0, &["5/2"]);
    let json = project.run("eval 'ours - theirs' . --for published --json").json(0);
    assert_eq!(each(&json["rows"], "status"), ["quoted", "quoted"]);
    assert_eq!(json["rows"][1]["value"]["fraction"], "0");
    project.write("templates/t/study.toml", "format = 2");
    project.run("eval 1 .").is(2, &["several studies", "s, t"]);
}

#[test]
fn no_template_is_rendered() {
    let project = paper::built();
    project.replace(paper::ARTICLE_FILE, "\"apart\"", "\"lost\"");
    project.run("claims").is(0, &["some sentences may not be listed"]);
    let json = project.run("eval rate . --json").json(0);
    assert_eq!(each(&json["warnings"], "message"), ["is not as it was at the last build"]);
}
