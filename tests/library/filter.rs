//! Filters choose what is listed, count the rest, and never alter the totals.

use plandiff::digest::Detail;
use plandiff::tree::Diff;
use plandiff::{ActionKind, Filter, Options, Policy};
use serde_json::{Value, json};

use crate::support::{
    Entry, MadeUp, create, entry, every_format, outline, plan, review, terraform, update,
};

fn filtered(plan: &MadeUp, filter: &Filter) -> Diff {
    let mut diff = plan.diff();
    filter.apply(&mut diff);
    assert_eq!(diff.summary, plan.diff().summary, "{filter:?}");
    diff
}

#[test]
fn changes_are_chosen_by_address_and_by_action() {
    let edit = || update(json!({"v": 1}), json!({"v": 2}));
    let plan = plan([
        create(json!({"v": 1})).at("demo_thing.web[0]"),
        edit().at("demo_thing.webhook").field("previous_address", "demo_thing.hook"),
        edit().replaced_by(json!([["v"]])).at("module.net.demo_thing.gate"),
        entry(&["delete"], json!({"v": 1}), Value::Null).at("module.network.demo_thing.old"),
    ])
    .output("url", edit());
    let all = Filter::default;
    let cases: [(_, &[&str]); 13] = [
        (all(), &["web", "webhook", "gate", "old", "url"]),
        (all().only("demo_thing.web"), &["web"]),
        (all().only("demo_thing.web[0]"), &["web"]),
        (all().only("demo_thing.web*"), &["web", "webhook"]),
        (all().only("demo_thing.hook"), &["webhook"]),
        (all().only("module.net").only("output.url"), &["gate", "url"]),
        (all().only("nothing"), &[]),
        (all().only("module.*").exclude("module.net"), &["old"]),
        (all().action(ActionKind::Destroy), &["gate", "old"]),
        (all().action(ActionKind::Create), &["web", "gate"]),
        (all().action(ActionKind::Replace).action(ActionKind::Move), &["webhook", "gate"]),
        (all().action(ActionKind::Destroy).only("module.network"), &["old"]),
        (all().action(ActionKind::Import), &[]),
    ];
    for (filter, expected) in cases {
        let diff = filtered(&plan, &filter);
        let names: Vec<_> = diff.resources.iter().chain(&diff.outputs).map(|c| &c.name).collect();
        assert_eq!(names, expected, "{filter:?}");
        assert_eq!(diff.omitted.changes, 5 - expected.len(), "{filter:?}");
    }
}

#[test]
fn attributes_are_ignored_by_their_path_from_the_root() {
    let side =
        |n| json!({"rule": [{"name": "a", "note": n}], "spec": {"tags": n}, "tags": {"a/b": n}});
    let plan = update(side(1), side(2)).plan();
    let lines = ["~ rule[0].note = 1 -> 2", "~ spec.tags = 1 -> 2", r#"~ tags["a/b"] = 1 -> 2"#];
    let cases =
        [("rule[*].note", 0), ("rule.note", 0), ("*.tags", 1), ("tags", 2), ("tags.a/b", 2)];
    for (pattern, gone) in cases {
        let diff = filtered(&plan, &Filter::default().ignore(pattern));
        let mut expected = lines.to_vec();
        expected.remove(gone);
        assert_eq!(outline(&diff.resources[0]), expected, "{pattern}");
        assert_eq!(diff.omitted.attributes, 1, "{pattern}");
    }
}

/// Returns the review of one attribute's change, without what `pattern` ignores.
fn without(pattern: &str, change: Entry) -> String {
    review(&filtered(&change.plan(), &Filter::default().ignore(pattern)), Detail::Folded)
}

fn edit(old: impl Into<Value>, new: impl Into<Value>) -> Entry {
    update(json!({"v": old.into(), "w": 1}), json!({"v": new.into(), "w": 2}))
}

#[test]
fn a_change_of_layout_is_ignored_by_the_path_that_is_printed() {
    let cases = [
        ("v (json)", edit(r#"{"a":1}"#, r#"{"a": 1}"#)),
        ("v (yaml)", edit("a: 1\nb: 2\n", "b: 2\na: 1\n")),
    ];
    for (path, change) in cases {
        assert!(without("x", change.clone()).contains(&format!("{path}: only")), "{path}");
        assert!(!without(path, change).contains(path), "{path}");
    }
}

#[test]
fn a_part_of_a_value_that_gives_way_to_another_can_be_ignored() {
    let unknown = update(json!({"v": {"a": "noise"}}), json!({})).unknown(json!({"v": true}));
    let cases = [
        (edit("*", json!({"a": "noise", "b": 1})), "+ v = { b = 1, ... }"),
        (edit("*", json!({"a": "noise"})), "+ v = { ... }"),
        (edit(json!({"a": "noise"}), "*"), "- v = { ... }"),
        (edit(json!([1]), r#"{"a":"noise"}"#), "+ v (json) = { ... }"),
        (unknown, "? v = { ... } -> (known after apply)"),
    ];
    for (change, line) in cases {
        let text = without("v.a", change);
        assert!(text.contains(line) && !text.contains("noise"), "{text}");
    }
}

#[test]
fn a_wildcard_in_quotes_is_only_itself() {
    let side =
        |ttl| json!({"/api/*": {"ttl": ttl}, "/api/admin": {"ttl": ttl}, "/?": {"ttl": ttl}});
    let (plain, document) =
        (edit(side(1), side(2)), edit(side(1).to_string(), side(2).to_string()));
    let cases = [
        (r#"v["/api/*"]"#, &plain, 1),
        (r#"v["/api/*"].ttl"#, &plain, 1),
        (r#"v (json) "/api/*""#, &document, 1),
        (r#"v["/?"].*"#, &plain, 1),
        (r#"v["/a*"]"#, &plain, 0),
        ("v./api/*", &plain, 2),
        ("v[?/api/*]", &plain, 2),
    ];
    for (pattern, change, ignored) in cases {
        let diff = filtered(&change.clone().plan(), &Filter::default().ignore(pattern));
        assert_eq!(diff.omitted.attributes, ignored, "{pattern}");
    }
}

#[test]
fn an_address_is_split_only_outside_its_keys_and_any_module_may_be_the_root() {
    let addresses = ["demo_thing.web", "module.a.demo_thing.web", r#"demo_dns.r["a.web.b[0]"]"#];
    let plan = plan(addresses.map(|address| create(json!({"v": 1})).at(address)));
    let cases: [(_, &[usize]); 6] = [
        ("*.demo_dns*", &[]),
        ("*.web", &[0, 1]),
        ("*.demo_thing.*", &[0, 1]),
        ("*.thing.*", &[]),
        ("*.web.b", &[]),
        (r#"*.demo_dns.r["a.*"]"#, &[2]),
    ];
    for (pattern, expected) in cases {
        let diff = filtered(&plan, &Filter::default().only(pattern));
        let kept: Vec<_> = diff.resources.iter().map(|change| change.address.as_str()).collect();
        assert_eq!(kept, expected.iter().map(|&at| addresses[at]).collect::<Vec<_>>(), "{pattern}");
    }
}

#[test]
fn a_position_is_not_taken_for_one_in_an_inner_list() {
    let plan = edit([[1, 2], [3, 4]], [[1, 9], [8, 4]]).plan();
    for (pattern, ignored) in [("v[0]", 1), ("v[1][0]", 1), ("v[*][0]", 1), ("v[0][0]", 0)] {
        let diff = filtered(&plan, &Filter::default().ignore(pattern));
        assert_eq!(diff.omitted.attributes, ignored, "{pattern}");
    }
}

#[test]
fn an_element_is_not_ignored_by_a_name_that_only_one_side_has() {
    let change = edit(json!([{"name": "TLS", "on": 1}]), json!([{"name": "BUILD", "on": 2}]));
    for pattern in [r#"v["BUILD"]"#, r#"v["TLS"]"#] {
        let diff = filtered(&change.clone().plan(), &Filter::default().ignore(pattern));
        assert_eq!(diff.omitted.attributes, 0, "{pattern}");
    }
    let text = without("none", change);
    assert!(text.contains(r#"name = "TLS" -> "BUILD""#) && !text.contains("[\"BUILD"), "{text}");
}

#[test]
fn a_key_that_comes_or_goes_stays_though_all_in_it_is_ignored() {
    let (one, two) = (json!({"bob": {"note": "noise"}}), json!({"eve": {"note": "noise"}}));
    let mut diff = edit(one.clone(), two.clone())
        .plan()
        .diff_with(Options::default().policy(Policy::Terraform));
    Filter::default().ignore("*.note").apply(&mut diff);
    assert!(terraform(&diff).contains("+ eve = { ... }"), "{}", terraform(&diff));
    let text = without("*.note", edit(one, two));
    assert!(text.contains("bob") && text.contains("eve") && !text.contains("noise"), "{text}");
    let first_tag = update(json!({"tags": null}), json!({"tags": {"Build": "7"}})).plan();
    assert!(filtered(&first_tag, &Filter::default().ignore("tags.Build")).resources.is_empty());
}

#[test]
fn what_is_ignored_in_one_copy_of_a_large_value_stays_in_the_others() {
    let value = json!({"spec": {"text": "x".repeat(300), "mode": "fast"}});
    let change = || create(json!({"a": value, "b": value}));
    assert!(without("none", change()).contains("+ b: the same as a\n"));
    for (pattern, other) in [("a.spec.mode", "+ b"), ("b.spec.mode", "+ a")] {
        let text = without(pattern, change());
        let lines: Vec<_> = text.lines().filter(|line| line.contains("fast")).collect();
        assert!(matches!(lines[..], [line] if line.trim_start().starts_with(other)), "{text}");
    }
}

#[test]
fn ignoring_never_hides_a_destroy_a_replacement_or_its_cause() {
    let edit = || update(json!({"a": 1, "b": 1}), json!({"a": 2, "b": 2}));
    let plan = plan([
        edit().at("demo_thing.edited"),
        edit().replaced_by(json!([["a"]])).at("demo_thing.replaced"),
        entry(&["delete"], json!({"a": 1}), Value::Null).at("demo_thing.destroyed"),
    ]);
    let diff = filtered(&plan, &Filter::default().ignore("*"));
    let names: Vec<_> = diff.resources.iter().map(|change| &change.name).collect();
    assert_eq!(names, ["replaced", "destroyed"]);
    assert_eq!(outline(&diff.resources[0]), ["! a", "~ a = 1 -> 2"]);
}

#[test]
fn a_plan_that_is_filtered_away_does_not_read_as_no_changes() {
    let diff = filtered(&create(json!({"v": 1})).plan(), &Filter::default().only("nothing"));
    for (format, text) in every_format(&diff).into_iter().filter(|(format, _)| *format != "json") {
        let is_honest = text.contains("left out 1 change") && !text.contains("No changes");
        assert!(is_honest, "{format}:\n{text}");
    }
}

#[test]
fn a_cause_whose_changes_are_ignored_is_not_said_to_be_unchanged() {
    let entry = update(json!({"keep": {"a": 1}}), json!({"keep": {"a": 2}}));
    let mut diff = entry.replaced_by(json!([["keep"]])).plan().diff();
    Filter::default().ignore("keep.a").apply(&mut diff);
    let text = review(&diff, Detail::Folded);
    assert!(text.contains("~ keep = { ... }  # forces replacement"), "{text}");
}

#[test]
fn a_new_value_is_told_though_all_that_is_unknown_in_it_is_ignored() {
    let change = edit(true, json!([null])).unknown(json!({"v": [true]}));
    let text = without("v[0]", change);
    assert!(text.contains("- v = true") && text.contains("+ v = [...]"), "{text}");
}
