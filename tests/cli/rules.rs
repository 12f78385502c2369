//! Finding the file of rules, and what it does to a run.

use std::fs;

use serde_json::json;
use tempfile::TempDir;

use crate::support::{Outcome, Run, plan, plandiff, resource};

const NO_DESTROY: &str = "[[fail]]\naction = 'destroy'\nmessage = 'not from CI'\n";

/// Returns a folder with a repository in `repo`, a folder `repo/envs/prod`, and these files.
fn folder(files: &[(&str, &str)]) -> TempDir {
    let root = TempDir::new().unwrap();
    fs::create_dir_all(root.path().join("repo/envs/prod")).unwrap();
    fs::create_dir(root.path().join("repo/.git")).unwrap();
    for (path, text) in files {
        fs::write(root.path().join(path), text).unwrap();
    }
    root
}

fn diff(root: &TempDir, flags: &str, input: &str) -> Outcome {
    plandiff(&format!("diff {flags}")).current_dir(root.path().join("repo/envs/prod")).run_on(input)
}

fn destroy() -> String {
    plan(&[resource("a", &["delete"]), resource("b", &["update"])])
}

#[test]
fn the_nearest_file_in_the_repository_counts() {
    let at_root = ("repo/.plandiff.toml", NO_DESTROY);
    let cases: [(_, &[_], _, _); 7] = [
        ("here", &[("repo/envs/prod/.plandiff.toml", NO_DESTROY)], "", 3),
        ("at the root", &[at_root], "", 3),
        ("above the root", &[(".plandiff.toml", NO_DESTROY)], "", 0),
        ("a nearer one", &[at_root, ("repo/envs/.plandiff.toml", "")], "", 0),
        ("none wanted", &[at_root], "--no-config", 0),
        ("another named", &[("repo/envs/x", NO_DESTROY)], "--config ../x", 3),
        ("a missing one named", &[], "--config x", 1),
    ];
    for (why, files, flags, status) in cases {
        assert_eq!(diff(&folder(files), flags, &destroy()).status, status, "{why}");
    }
}

#[test]
fn a_file_that_cannot_be_used_stops_the_run() {
    let root = folder(&[("repo/.plandiff.toml", "\nshow_sensitive = true")]);
    diff(&root, "", &destroy()).assert_refused(".plandiff.toml: line 2: unknown field");
    fs::create_dir(root.path().join("repo/envs/.plandiff.toml")).unwrap();
    diff(&root, "", &destroy()).assert_refused("not a regular file");
}

#[test]
fn a_rule_sees_what_the_filters_leave_out() {
    let root =
        folder(&[("repo/envs/prod/.plandiff.toml", &format!("exclude = ['*.a']\n{NO_DESTROY}"))]);
    let outcome = diff(&root, "--format json", &destroy());
    assert_eq!(outcome.status, 3);
    let finding = json!({
        "level": "fail", "rule": ".plandiff.toml:2", "message": "not from CI",
        "address": "demo_vm.a", "text": "demo_vm.a: delete",
    });
    assert_eq!(outcome.json()["findings"], json!([finding]));
    assert_eq!(outcome.json()["omitted"]["config"], ".plandiff.toml");
    assert_eq!(outcome.json()["resources"][0]["address"], "demo_vm.b");
    let line = "standard input: demo_vm.a matches .plandiff.toml:2: not from CI";
    assert_eq!(outcome.stderr, format!("plandiff: error: {line}\n"));
}

#[test]
fn the_status_does_not_depend_on_how_the_plan_is_shown() {
    let mut change = resource("a", &["update"]);
    change["change"]["before"] = json!({"values": "a:\n  b: 1\n  c: 1\n", "token": "x"});
    change["change"]["after"] = json!({"values": "a:\n  b: 2\n  c: 1\n", "token": "guess"});
    change["change"]["after_sensitive"] = json!({"token": true});
    for (rule, status) in [("path = 'values.a.b'\nto = 2", 3), ("to = 'guess'", 0)] {
        let root = folder(&[("repo/.plandiff.toml", &format!("[[fail]]\n{rule}"))]);
        for flags in ["", "--format terraform", "--show-sensitive", "--summary", "--ignore *"] {
            assert_eq!(
                diff(&root, flags, &plan(&[change.clone()])).status,
                status,
                "{rule} {flags}"
            );
        }
    }
}

#[test]
fn a_flag_that_matches_nothing_is_warned_of() {
    let root = folder(&[("repo/.plandiff.toml", "ignore = ['absent']")]);
    let outcome = diff(&root, "--exclude demo_vm.a --exclude demo_vn.b", &destroy());
    assert_eq!(
        outcome.stderr,
        "plandiff: warning: --exclude demo_vn.b matches nothing that changes\n"
    );
    assert!(!outcome.success().contains("demo_vm.a"));
}

#[test]
fn a_failed_gate_is_in_every_format() {
    let root = folder(&[("repo/.plandiff.toml", NO_DESTROY)]);
    for format in plandiff::Format::ALL {
        let outcome = diff(&root, &format!("--format {format} --only nothing"), &destroy());
        assert_eq!(outcome.status, 3, "{format}");
        assert!(
            outcome.stdout.contains("not from CI") && outcome.stdout.contains("demo_vm.a"),
            "{outcome:#?}"
        );
    }
}
