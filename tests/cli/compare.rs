//! `plandiff compare`.

use std::fs;

use serde_json::json;

use crate::support::{Outcome, Run, plan, plandiff, resource};

fn compare(old: &str, new: &str, flags: &str) -> Outcome {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, old).unwrap();
    plandiff(&format!("compare {flags}")).arg(file.path()).arg("-").run_on(new)
}

#[test]
fn the_status_says_whether_the_plans_are_the_same() {
    let update = plan(&[resource("a", &["update"])]);
    let delete = plan(&[resource("a", &["delete"])]);
    let unreadable = plan(&[resource("a", &["update"]), json!(7)]);
    let errored = r#"{"format_version": "1.2", "errored": true, "resource_changes": []}"#;
    let cases: [(&str, &str, &str, &str, i32); 6] = [
        ("no gate", &update, &delete, "", 0),
        ("the same", &update, &update, "--detailed-exitcode", 0),
        ("different", &update, &delete, "--detailed-exitcode", 2),
        ("both failed", errored, errored, "--detailed-exitcode", 1),
        ("the old is not whole", &unreadable, &update, "", 1),
        ("the new is not whole", &update, &unreadable, "", 1),
    ];
    for (why, old, new, flags, status) in cases {
        assert_eq!(compare(old, new, flags).status, status, "{why}");
    }
}

#[test]
fn the_first_plan_is_the_old_one_in_every_format() {
    let (old, new) = (plan(&[resource("a", &["update"])]), plan(&[resource("b", &["update"])]));
    let lists = compare(&old, &new, "--format json").json();
    assert_eq!(lists["only_old"], json!(["demo_vm.a"]));
    assert_eq!(lists["only_new"], json!(["demo_vm.b"]));
    let [review, markdown] = ["", "--format markdown"].map(|it| compare(&old, &new, it).success());
    assert!(review.contains("demo_vm.b") && markdown.contains("demo_vm.b"), "{review}{markdown}");
    assert_ne!(review, markdown);
}

#[test]
fn each_side_must_be_one_plan() {
    let one = plan(&[]);
    compare(&one, &format!("{one}\n{one}"), "")
        .assert_refused("standard input: this holds 2 plans");
    plandiff("compare - -").run_on(one).assert_refused("only once");
}
