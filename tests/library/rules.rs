//! A team's rules, and the gates.

use plandiff::rules::{Config, Gates, Status, Verdict};
use plandiff::{ActionKind, ErrorKind};
use serde_json::{Value, json};

use crate::support::{
    Entry, MadeUp, attributes, base64_gzip, base64_gzip_bytes, corpus, create, entry, plan, update,
};

const EXAMPLE: &str = include_str!("../../examples/rules.toml");

fn judge(file: &str, plan: &MadeUp) -> Verdict {
    Gates::default().rules(&Config::parse("rules", file).unwrap()).judge(&plan.diff())
}

fn lines(verdict: &Verdict) -> Vec<String> {
    let line = |it: &plandiff::tree::Finding| format!("{} {it}", it.level.name());
    verdict.findings.iter().map(|it| line(it).replace("demo_thing.main: ", "")).collect()
}

/// Returns what a `[[fail]]` rule with these keys, separated by `;`, finds.
fn found(keys: &str, plan: &MadeUp) -> Vec<String> {
    let verdict = judge(&format!("[[fail]]\n{}", keys.replace("; ", "\n")), plan);
    let lines = lines(&verdict);
    let fails = lines.iter().any(|line| line.starts_with("fail"));
    assert_eq!(verdict.status, if fails { Status::Forbidden } else { Status::Success }, "{keys}");
    lines
}

fn edit(before: impl Into<Value>, after: impl Into<Value>) -> Entry {
    update(json!({"v": before.into()}), json!({"v": after.into()}))
}

fn destroy(before: Value) -> Entry {
    entry(&["delete"], before, Value::Null)
}

#[test]
fn a_rule_matches_a_change_only_if_all_its_keys_do() {
    let gone = || destroy(json!({"v": 1}));
    let deferred = json!([{"reason": "unknown", "resource_change": gone().at("demo_db.later").0}]);
    let plan = plan([
        gone().at("module.data.demo_db.main"),
        edit(1, 2).at("demo_db.other").field("previous_address", "demo_db.former"),
        edit(1, 2).replaced_by(json!([])).at("demo_vm.web"),
    ]);
    let plan = plan.field("deferred_changes", deferred).output("url", gone());
    let plan = plan.drift(gone().at("demo_db.drifted"), json!([]));
    let cases: [(_, &[&str]); 10] = [
        ("type = 'demo_db'; action = ['destroy']", &["module.data.demo_db.main"]),
        ("action = 'delete'", &["module.data.demo_db.main", "demo_vm.web"]),
        ("type = ['x', '*_vm']", &["demo_vm.web"]),
        ("type = 'demo'", &[]),
        ("address = 'module.data'", &["module.data.demo_db.main"]),
        ("address = '*.demo_db.*'", &["module.data.demo_db.main", "demo_db.other"]),
        ("address = 'demo_db.former'", &["demo_db.other"]),
        ("address = 'demo_db.*'; action = 'destroy'", &[]),
        ("address = 'output.*'; action = 'destroy'", &["output.url"]),
        ("path = 'v'; to = 2; action = 'replace'", &["demo_vm.web"]),
    ];
    for (keys, expected) in cases {
        let findings = judge(&format!("[[fail]]\n{}", keys.replace("; ", "\n")), &plan).findings;
        assert_eq!(findings.iter().map(|it| &it.address).collect::<Vec<_>>(), expected, "{keys}");
    }
}

#[test]
fn from_and_to_are_the_two_sides_of_a_value_that_changes() {
    let swapped = update(json!({"a": true, "b": null}), json!({"a": null, "b": false}));
    let cases: [(_, _, &[&str]); 14] = [
        ("path = 'v'", edit(1, 2), &["fail v = 1 -> 2"]),
        ("path = '*'", edit(json!({"a": 1}), json!({"a": 2})), &["fail v changes"]),
        ("path = 'w'", edit(1, 2), &[]),
        ("from = true; to = false", edit(true, false), &["fail v = true -> false"]),
        ("from = true; to = false", edit(false, true), &[]),
        ("from = true; to = false", create(json!({"v": false})), &[]),
        ("from = true; to = false", swapped, &[]),
        ("from = true", destroy(json!({"v": true})), &["fail v loses true"]),
        ("to = 22", edit("21", "22"), &[r#"fail v = "21" -> "22""#]),
        ("to = 'a'", edit(["a"], ["b", "a"]), &[]),
        ("to = '*'", edit("a", "b"), &[]),
        ("path = 'v'; to = '*'", edit("a", ["b", "*"]), &[r#"fail v[1] = "*""#]),
        ("from = 'a'; to = '*'", edit("a", ["*"]), &[r#"fail v[0] = "a" -> "*""#]),
        ("path = 'v'; to = ['x', 'y']", create(json!({"v": "y", "w": "x"})), &[r#"fail v = "y""#]),
    ];
    for (keys, entry, expected) in cases {
        assert_eq!(found(keys, &entry.clone().plan()), expected, "{keys} on {}", entry.0["change"]);
    }
}

#[test]
fn an_element_that_goes_and_one_that_comes_are_one_change() {
    let plan =
        edit(["a", "m"], ["m", "z"]).plan().schema(attributes(json!({"v": ["set", "string"]})));
    assert_eq!(found("from = 'a'; to = 'z'", &plan), [r#"fail v[] = "a" -> "z""#]);
}

#[test]
fn a_path_reaches_into_a_document_however_the_diff_shows_it() {
    let yaml = |mode: &str| format!("spec:\n  size: 1\n  modes:\n    - {mode}\n");
    let json = |mode: &str| json!({"spec": {"modes": [mode]}}).to_string();
    let (old, new) = (yaml("closed"), yaml("open"));
    let cases = [
        ("JSON", edit(json("closed"), json("open"))),
        ("new JSON", create(json!({"v": json("open")}))),
        ("JSON in place of nothing", edit("", json("open"))),
        ("YAML", edit(old.clone(), new.clone())),
        ("new YAML", create(json!({"v": new}))),
        ("YAML with a new comment", edit(old.clone(), format!("# harmless\n{new}"))),
        ("YAML in place of words", edit("none", new.clone())),
        ("new YAML, gzipped", create(json!({"v": base64_gzip(&new)}))),
        ("YAML in JSON", create(json!({"v": json!([new]).to_string()}))),
    ];
    for (why, entry) in cases {
        let lines = found("path = 'v.spec.modes'; to = 'open'", &entry.plan());
        assert!(matches!(&lines[..], [line] if line.starts_with("fail v (")), "{why}: {lines:?}");
    }
    let commented = edit(old, format!("# harmless\n{new}")).plan();
    let expected = [r#"fail v (yaml) spec.modes[0] = "closed" -> "open""#];
    assert_eq!(found("from = 'closed'; to = 'open'", &commented), expected);
    let named = create(json!({"v": "env:\n- name: A\n  value: x\n- name: B\n  value: x\n"})).plan();
    let expected = [r#"fail v (yaml) env["B"].value = "x""#];
    assert_eq!(found(r#"path = 'v.env["B"].value'; to = 'x'"#, &named), expected);
    assert_eq!(found("path = 'v.spec.size'", &commented), [""; 0]);
}

#[test]
fn what_is_not_known_may_match_and_does_not_fail() {
    let unknown =
        update(json!({"v": "a", "id": "i"}), json!({})).unknown(json!({"v": true, "id": true}));
    let may = r#"may_match v = "a" -> (known after apply)"#;
    let cases: [(_, &[&str]); 7] = [
        ("path = 'v'; to = 'x'", &[may]),
        ("path = 'v'; from = 'a'; to = 'x'", &[may]),
        ("path = 'v'; from = 'b'; to = 'x'", &[]),
        ("path = '*v.Statement.Action'; to = 'x'", &[may]),
        ("path = 'v.Statement'", &[may]),
        ("path = '*.Action'; to = 'x'", &[]),
        ("from = 'a'", &[r#"fail v = "a" -> (known after apply)"#]),
    ];
    for (keys, expected) in cases {
        assert_eq!(found(keys, &unknown.clone().plan()), expected, "{keys}");
    }
}

#[test]
fn no_finding_depends_on_what_a_secret_is() {
    type WithSecret = fn(&str) -> MadeUp;
    let plans: [(_, WithSecret); 4] = [
        ("marked", |secret| edit("x", secret).marks(json!({"v": true})).plan()),
        ("in a marked list", |secret| edit(["x"], [secret]).marks(json!({"v": true})).plan()),
        ("a copy", |secret| edit("x", secret).plan().variable("t", secret, true)),
        ("a copy in new YAML", |secret| {
            create(json!({"v": format!("a: {secret}\nb: 1\n")})).plan().variable("t", secret, true)
        }),
    ];
    for (why, plan) in plans {
        let keys = "path = 'v*'; to = 'hush-hush-7f3a-1'";
        let [right, wrong] =
            ["hush-hush-7f3a-1", "hush-hush-7f3a-2"].map(|it| found(keys, &plan(it)));
        assert_eq!(right, wrong, "{why}");
        assert!(!right.is_empty(), "{why}");
        assert!(
            right.iter().all(|it| it.starts_with("may_match") && !it.contains("hush")),
            "{why}"
        );
    }
}

#[test]
fn failures_come_first_and_only_they_fail() {
    let plan = edit(1, 2).plan();
    let warning = "[[warn]]\nto = 2\nmessage = 'look'\n";
    assert_eq!(judge(warning, &plan).status, Status::Success);
    let findings = judge(&format!("{warning}\n[[fail]]\nfrom = 1"), &plan).findings;
    let rules: Vec<_> =
        findings.iter().map(|it| (it.rule.as_str(), it.message.as_deref())).collect();
    assert_eq!(rules, [("rules:5", None), ("rules:1", Some("look"))]);
}

#[test]
fn a_plan_that_failed_passes_no_rule_that_could_fail() {
    let failed = plan([]).field("errored", true);
    assert_eq!(judge("[[fail]]\naction = 'destroy'", &failed).status, Status::Error);
    assert_eq!(judge("[[warn]]\naction = 'destroy'", &failed).status, Status::Success);
}

#[test]
fn an_unknown_list_of_actions_that_deletes_is_a_destroy() {
    let diff = entry(&["archive", "delete"], json!({}), Value::Null).plan().diff();
    assert_eq!(
        Gates::default().fail_on(ActionKind::Destroy).judge(&diff).status,
        Status::Forbidden
    );
}

#[test]
fn the_file_is_named_only_if_it_leaves_something_out() {
    for (file, name) in [
        ("ignore = ['v']", Some("rules")),
        ("exclude = 'demo_*'", Some("rules")),
        ("ignore = 'w'", None),
    ] {
        let mut diff = edit(1, 2).plan().diff();
        Config::parse("rules", file).unwrap().filter(&mut diff);
        assert_eq!(diff.omitted.config.as_deref(), name, "{file}");
        assert_eq!((diff.resources.is_empty(), diff.summary.change), (name.is_some(), 1), "{file}");
    }
}

#[test]
fn a_fault_in_the_file_is_an_error_with_its_line() {
    let cases = [
        ("\nshow_sensitive = true", "line 2: unknown field `show_sensitive`"),
        ("terraform = './run-me'", "line 1: unknown field `terraform`"),
        ("[[fail]]\ntype = 'a'\nactions = ['destroy']", "line 3: unknown field `actions`"),
        ("[[fail]]\naction = ['destory']", "line 2: there is no such kind of action"),
        ("[[warn]]\n\ntype = []", "line 3: an empty list"),
        ("[[warn]]\npath = ''", "line 2: an empty string"),
        ("[[warn]]\nto = {a = 1}", "line 2: expected a string, a number"),
        ("ignore = [1]", "line 1: expected a string"),
        ("# rules\n[fail]\ntype = 'a'", "line 2: "),
        ("[[fail]]\ntype = a", "line 2: "),
    ];
    for (file, start) in cases {
        let error = Config::parse("rules", file).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Config, "{file}");
        assert!(error.to_string().starts_with(start), "{file}: {error}");
    }
}

#[test]
fn the_example_finds_each_common_danger() {
    let policy = |action| json!({"Statement": [{"Action": action, "Resource": "*"}]}).to_string();
    let ingress = |cidr| json!({"ingress": [{"cidr_blocks": [cidr]}]});
    let protected = |flag| json!({"deletion_protection": flag});
    let cases = [
        (destroy(json!({})).at("aws_db_instance.a"), "a database"),
        (edit(1, 2).replaced_by(json!([])).at("google_storage_bucket.a"), "a bucket"),
        (update(protected(true), protected(false)), "deletion protection"),
        (update(ingress("10.0.0.0/8"), ingress("0.0.0.0/0")), "the whole internet"),
        (
            update(json!({"policy": policy("s3:Get*")}), json!({"policy": policy("*")})),
            "every action",
        ),
        (create(json!({"role": "roles/owner"})).at("google_project_iam_member.a"), "an owner"),
    ];
    for (entry, words) in cases {
        let findings = judge(EXAMPLE, &entry.plan()).findings;
        let messages: Vec<_> = findings.iter().flat_map(|it| &it.message).collect();
        assert!(
            matches!(messages[..], [message] if message.contains(words)),
            "{words}: {messages:?}"
        );
    }
    let harmless =
        create(json!({"egress": [{"cidr_blocks": ["0.0.0.0/0"]}], "policy": policy("s3:Get*")}));
    assert_eq!(lines(&judge(EXAMPLE, &harmless.plan())), [""; 0]);
}

#[test]
fn rules_find_no_secret_in_any_real_plan() {
    let config = Config::parse("rules", "[[warn]]\npath = '*'\n[[warn]]\nto = 'x'").unwrap();
    for case in corpus::all() {
        let verdict = Gates::default().rules(&config).judge(&case.diff(plandiff::Policy::Review));
        let text = format!("{verdict:?}");
        assert!(case.secrets().iter().all(|secret| !text.contains(secret)), "{}", case.name);
    }
}

#[test]
fn yaml_is_read_as_its_consumer_reads_it() {
    let merged =
        |base: &str, own: &str| format!("base: &b\n  open: {base}\nspec:\n  <<: *b\n{own}");
    let cases = [
        ("a new merge", create(json!({"v": merged("true", "")})), true),
        ("its base changes", edit(merged("false", ""), merged("true", "")), true),
        ("an override goes", edit(merged("true", "  open: false\n"), merged("true", "")), true),
        ("an override", create(json!({"v": merged("true", "  open: false\n")})), false),
        ("the first base", create(json!({"v": "spec:\n  <<: [{open: true}, {open: 1}]"})), true),
        ("a later base", create(json!({"v": "spec:\n  <<: [{open: 1}, {open: true}]"})), false),
        ("a new word for true", create(json!({"v": "spec:\n  open: True\n"})), true),
        ("a changed one", edit("spec:\n  open: no\n", "spec:\n  open: yes\n"), true),
        ("the word in quotes", create(json!({"v": "spec:\n  open: 'yes'\n"})), false),
    ];
    for (why, entry, fails) in cases {
        let lines = found("path = 'v.spec.open'; to = true", &entry.plan());
        assert_eq!(lines.len(), usize::from(fails), "{why}: {lines:?}");
    }
    for blank in ["{}", "[]", "null"] {
        let plan = create(json!({"v": format!("spec:\n  scratch: {blank}\n")})).plan();
        let expected = format!("fail v (yaml) spec.scratch = {blank}");
        assert_eq!(found("path = 'v.spec.scratch'", &plan), [expected]);
    }
}

#[test]
fn elements_in_yaml_are_paired_as_in_the_diff_whatever_else_it_has() {
    for head in ["run: cat\n", "run: cat <<EOF\n", "base: &b {a: 1}\nown:\n  <<: *b\n", "a : 1\n"] {
        let yaml = |[ssh, web]: [bool; 2]| {
            format!("{head}rules:\n- port: 22\n  open: {ssh}\n- port: 443\n  open: {web}\n")
        };
        for (old, new) in [([false, true], [true, false]), ([false, true], [true, true])] {
            let plan = edit(yaml(old), yaml(new)).plan();
            let expected = ["fail v (yaml) rules[0].open = false -> true"];
            assert_eq!(found("path = 'v.rules.open'; to = true", &plan), expected, "{head}");
        }
    }
}

#[test]
fn an_element_goes_by_its_old_and_its_new_name_even_if_others_have_it() {
    let env = |pairs: &[(&str, &str)]| -> Value {
        pairs.iter().map(|(name, value)| json!({"name": name, "value": value})).collect()
    };
    let (on, off, other) = (("TLS", "on"), ("TLS", "off"), ("X", "off"));
    let (whole, to_off) = (r#"path = 'v["TLS"]'"#, r#"path = 'v["TLS"].value'; to = 'off'"#);
    let cases: [(_, _, &[&str]); 7] = [
        (whole, edit(env(&[on]), env(&[("TLS_X", "on")])), &[r#"fail v["TLS"] loses {...}"#]),
        (whole, edit(env(&[on, other]), env(&[on, ("Y", "off")])), &[]),
        (whole, edit(env(&[on]), env(&[on, off])), &["fail v[1] = {...}"]),
        (to_off, edit(env(&[on]), env(&[on, off])), &[r#"fail v[1].value = "off""#]),
        (to_off, edit(env(&[other]), env(&[off])), &[r#"fail v["TLS"].value = "off""#]),
        (to_off, edit(env(&[on]), env(&[other])), &[]),
        ("path = 'v.value'", edit(env(&[other]), env(&[off])), &[]),
    ];
    for (keys, entry, expected) in cases {
        assert_eq!(found(keys, &entry.clone().plan()), expected, "{keys} on {}", entry.0["change"]);
    }
}

#[test]
fn a_wildcard_counts_in_quotes_too() {
    let plan = edit(json!({"/*": 1, "/admin": 1}), json!({"/*": 1, "/admin": 2})).plan();
    for keys in [r#"path = 'v["/*"]'"#, "path = 'v./*'"] {
        assert_eq!(found(keys, &plan), [r#"fail v["/admin"] = 1 -> 2"#], "{keys}");
    }
}

#[test]
fn a_path_reaches_into_base64_inside_a_longer_string() {
    let url = |cidr| format!("data:;base64,{}", base64_gzip(&json!({"cidr": cidr}).to_string()));
    let plan = edit(url("10.0.0.0/8"), url("0.0.0.0/0")).plan();
    let expected = [r#"fail v (parts) [1] (base64gzip) (json) cidr = "10.0.0.0/8" -> "0.0.0.0/0""#];
    for keys in ["to = '0.0.0.0/0'", "path = '*cidr'", "path = 'v.cidr'; from = '10.0.0.0/8'"] {
        assert_eq!(found(keys, &plan), expected, "{keys}");
    }
}

#[test]
fn a_document_that_cannot_be_read_may_match_and_is_not_compared() {
    let good = "a: 1\npod:\n  root: false\n";
    let bad = "a: 1\na: 1\npod:\n  root: true\n";
    let cases = [
        ("path = 'v.pod.root'", create(json!({"v": bad})), true),
        ("path = 'v.pod.root'", create(json!({"v": base64_gzip(bad)})), true),
        ("path = 'v.pod.root'", edit(good, bad), true),
        ("path = '*.root'", edit(good, bad), true),
        ("path = '*.root'; to = false", edit(bad.replace("true", "false"), good), true),
        ("path = 'v.a'; to = '*'", edit(r#"{"a":1}"#, r#"{"a":1,"a":"*"}"#), true),
        ("to = true", edit(good, bad), true),
        ("path = '*.root'; to = true", create(json!({"v": bad})), true),
        ("path = '*.other'; to = true", create(json!({"v": bad})), false),
        ("to = 'absent'", edit(good, bad), false),
        ("path = 'v.pod.root'; to = true", edit(bad, good), false),
        ("path = 'w.pod.root'", edit(good, bad), false),
        ("path = 'v.pod.root'", edit("arn:a:b", "https://c"), false),
    ];
    for (keys, entry, may_match) in cases {
        let lines = found(keys, &entry.plan());
        assert_eq!(lines.len(), usize::from(may_match), "{keys}: {lines:?}");
        assert!(
            lines.iter().all(|line| line.starts_with("may_match v ") && !line.contains("loses")),
            "{keys}: {lines:?}"
        );
    }
}

#[test]
fn a_search_as_deep_as_the_limit_fits_a_small_stack() {
    let nested = |levels, inner: &str| {
        format!("a: 1\nb: {}{inner}{}\n", "[".repeat(levels), "]".repeat(levels))
    };
    let twice = |levels| nested(levels, &json!(nested(levels, "open")).to_string());
    let cases = [(nested(250, "open"), "fail"), (twice(120), "fail"), (twice(240), "may_match")];
    let search = move || {
        for (text, level) in cases {
            let plan = create(json!({"v": text})).plan();
            let lines = found("path = '*b'; to = 'open'", &plan);
            assert!(matches!(&lines[..], [line] if line.starts_with(level)), "{lines:?}");
            assert_eq!(found("path = '*c'", &plan), [""; 0]);
        }
    };
    std::thread::Builder::new().stack_size(2 << 20).spawn(search).unwrap().join().unwrap();
}

/// To read the key again for each value would take minutes.
#[test]
fn a_long_key_is_read_once_for_all_the_unknown_values_beneath_it() {
    let key = "k".repeat(50_000);
    let unknown: Value = (0..5000).map(|at| (format!("m{at}"), true)).collect();
    let plan = create(json!({"v": {&key: {}}})).unknown(json!({"v": {&key: unknown}})).plan();
    assert_eq!(found("path = '*policy.Action'; to = '*'", &plan), [""; 0]);
}

#[test]
fn a_value_is_new_if_the_unreadable_text_before_it_does_not_have_it() {
    let (keys, new) = ("path = '*cidr*'; to = '0.0.0.0/0'", "a: 1\ncidr: 0.0.0.0/0\n");
    for old in ["#!/bin/sh\necho \"step: one\"\nx: [\n", "[none]x", "a: 1\na: 1\ncidr: none\n"] {
        let lines = found(keys, &edit(old, new).plan());
        assert_eq!(lines, [r#"fail v (yaml) cidr = "0.0.0.0/0""#], "{old}");
    }
    let latin = base64_gzip_bytes(&[b"# caf\xe9\n", new.as_bytes()].concat());
    let lines = found(keys, &create(json!({"v": latin})).plan());
    assert!(matches!(&lines[..], [line] if line.starts_with("fail")), "{lines:?}");
}
