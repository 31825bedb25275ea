use crate::paper::{self, each};
use crate::support::Project;

#[test]
fn a_value_is_traced_to_its_inputs_and_its_sentences() {
    let project = paper::built();
    let json = project.run("explain s.doubled --json").json(0);
    let tree = &json["explanations"][0];
    assert_eq!(tree["result"]["fraction"], "5/4");
    assert_eq!(each(&tree["inputs"], "name"), ["twice(x)", "rate"]);
    assert_eq!(each(&tree["inputs"][1]["inputs"], "name"), ["exact", "bits"]);
    assert_eq!(each(&tree["sentences"], "line"), [5]);
    // Two positions of the key and two of the query, with two bits each.
    project.run("explain s.rate").is(0, &["verified", "16 configurations", "(through doubled)"]);
    project.run("explain s.factor").is(0, &["quoted", "An invented book", "No sentence"]);
}

#[test]
fn cells_tables_and_claims_are_explained() {
    let project = paper::built();
    let lines = |name: &str| {
        let json = project.run(&format!("explain 's.{name}' --json")).json(0);
        let lines = each(&json["explanations"][0]["sentences"], "line");
        lines.iter().map(|line| line.as_u64().unwrap()).collect::<Vec<_>>()
    };
    assert_eq!(lines("grid[m=3].one"), [7, 8, 12, 14]);
    assert_eq!(lines("grid[m = 4].one"), [8, 12, 14]);
    assert_eq!(lines("grid[m=4].square"), [12]);
    assert_eq!(lines("grid"), [7, 8, 9, 12, 14]);
    assert_eq!(lines("grid.instances"), [9]);
    assert_eq!(lines("small"), [8]);
    project.run("explain 's.published[theirs=0.125].ours'").is(0, &["1/8", "variable m: 8"]);
    project.run("explain s.small").is(0, &["column grid.one", "for m = 2..4"]);
}

#[test]
fn a_wrong_name_is_refused_with_help() {
    let project = paper::built();
    for (name, said) in [
        ("s.rat", "rate"),
        ("rate", "s.rate"),
        ("t.rate", "unknown study"),
        ("s.grid[m=9].one", "no row"),
        ("s.grid[k=2].one", "unknown variable"),
        ("s.grid[m=2", "does not name a cell"),
        ("s.grid.on", "one"),
    ] {
        project.run(&format!("explain '{name}'")).is(2, &[said]);
    }
}

#[test]
fn shared_inputs_and_recursion_do_not_blow_the_tree_up() {
    let steps: String =
        (1..50).map(|i| format!("a{i} = 'a{0} + b{0}'\nb{i} = 'b{0} + a{0}'\n", i - 1)).collect();
    let function = "[functions]\n'f(n)' = 'if(n == 0, 0, f(n - 1))'";
    let study = format!("format = 2\n{function}\n[values]\na0 = 1\nb0 = 1\nc = 'f(2)'\n{steps}");
    let project = Project::with(&study, "# T\n");
    let outcome = project.run("explain s.a49");
    outcome.is(0, &[&(1_u64 << 49).to_string(), "as above", "cut here"]);
    assert!(outcome.stdout.lines().count() < 1000);
    project.run("explain s.c").is(0, &["function f(n)", "as above"]);
}

#[test]
fn a_long_chain_is_traced_to_every_sentence() {
    const LENGTH: usize = 500;
    let values: String = (1..LENGTH).map(|i| format!("v{i} = 'v{} + 1'\n", i - 1)).collect();
    let text: String =
        (0..LENGTH).map(|i| format!("It is {{{{ 'v{i}' | number }}}}.\n\n")).collect();
    let project = Project::with(
        &format!("format = 2\n[values]\nv0 = 0\n{values}"),
        &format!("# T\n\n{text}"),
    );
    let json = project.run("explain s.v100 --json").json(0);
    let lines = each(&json["explanations"][0]["sentences"], "line");
    assert!(
        lines
            .iter()
            .map(|line| line.as_u64().unwrap() as usize)
            .eq((100..LENGTH).map(|i| 3 + 2 * i))
    );
}
