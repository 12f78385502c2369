//! Whether two plans make the same changes.

use plandiff::digest::{Detail, Digest};
use plandiff::render::{self, Color};
use plandiff::tree::Comparison;
use plandiff::{Options, Plan};
use serde_json::{Value, json};

use crate::support::{Entry, MadeUp, corpus, create, entry, plan, text, update};

fn compare(old: &MadeUp, new: &MadeUp) -> Comparison {
    plandiff::compare(&old.parse(), &new.parse(), &Options::default()).unwrap()
}

fn edit(before: impl Into<Value>, after: impl Into<Value>) -> Entry {
    update(json!({"v": before.into()}), json!({"v": after.into()}))
}

fn review(comparison: &Comparison) -> String {
    text(|out| render::review(&Digest::of_comparison(comparison, Detail::Folded), Color::Off, out))
}

fn json(comparison: &Comparison) -> String {
    text(|out| render::comparison_json(comparison, out))
}

#[test]
fn changes_are_sorted_into_four_lists() {
    let at = |name: &str, size| edit(1, size).at(&format!("demo_thing.{name}"));
    let old = plan([at("both", 2), at("altered", 70), at("done", 2)]).output("o", edit(1, 2));
    let new = plan([at("fresh", 2), at("altered", 71), at("both", 2)]).output("o", edit(1, 2));
    let comparison = compare(&old, &new);
    assert!(!comparison.is_same());

    let lists: Value = serde_json::from_str(&json(&comparison)).unwrap();
    assert_eq!(lists["same"], json!(["demo_thing.both", "output.o"]));
    assert_eq!(lists["different"], json!(["demo_thing.altered"]));
    assert_eq!(lists["only_old"], json!(["demo_thing.done"]));
    assert_eq!(lists["only_new"], json!(["demo_thing.fresh"]));
    let text = review(&comparison);
    assert!(text.contains("1 -> 70") && text.contains("1 -> 71"), "{text}");
}

#[test]
fn timestamps_and_order_do_not_count() {
    let (a, b) = (edit(1, 2).at("demo_thing.a"), edit(1, 3).at("demo_thing.b"));
    let old = plan([a.clone(), b.clone()]).field("timestamp", "2026-03-01T10:00:00Z");
    let new = plan([b, a]).field("timestamp", "2026-03-02T11:00:00Z");
    let indented = Plan::parse(format!("{:#}", new.json)).unwrap();
    assert!(plandiff::compare(&old.parse(), &indented, &Options::default()).unwrap().is_same());
}

#[test]
fn anything_that_the_apply_would_do_differently_counts() {
    let replaced = |kept| {
        update(json!({"v": 1, "w": kept}), json!({"v": 2, "w": kept})).replaced_by(json!([["v"]]))
    };
    let imported = |id| edit(1, 1).change("importing", json!({"id": id}));
    let moved = |from| edit(1, 1).field("previous_address", from);
    let destroyed = |id| entry(&["delete"], json!({"id": id}), Value::Null);
    let deposed = |key| destroyed("a").field("deposed", key);
    let named = |name| edit(json!([{"name": name, "n": 1}]), json!([{"name": name, "n": 2}]));
    let cases = [
        ("the new value", edit(1, 2), edit(1, 3)),
        ("the old value", edit(1, 3), edit(2, 3)),
        ("the kind", edit(1, 2), edit(1, "2")),
        ("the order of a list", edit(1, [2, 3]), edit(1, [3, 2])),
        ("null in a map", edit(1, json!({})), edit(1, json!({"k": null}))),
        ("which element is edited", named("web"), named("db")),
        ("the action", edit(1, 2), edit(1, 2).replaced_by(json!([]))),
        (
            "the order of a replacement",
            replaced(1),
            replaced(1).change("actions", json!(["create", "delete"])),
        ),
        ("what a replacement carries over", replaced(1), replaced(2)),
        ("being unknown", edit(1, Value::Null), edit(1, Value::Null).unknown(json!({"v": true}))),
        ("what is imported", imported("a"), imported("b")),
        ("what is moved", moved("demo_thing.a"), moved("demo_thing.b")),
        ("what is destroyed", destroyed("a"), destroyed("b")),
        ("which deposed object", deposed("1"), deposed("2")),
        ("the provider", edit(1, 2), edit(1, 2).field("provider_name", "example.com/other/demo")),
    ];
    for (why, old, new) in cases {
        let (old, new) = (old.plan(), new.plan());
        assert!(compare(&old, &old).is_same() && compare(&new, &new).is_same(), "{why}");
        assert!(!compare(&old, &new).is_same() && !compare(&new, &old).is_same(), "{why}");
    }
}

#[test]
fn a_secret_that_differs_counts_and_is_not_printed() {
    type WithSecret = fn(&str) -> MadeUp;
    let cases: [(_, WithSecret); 4] = [
        ("marked", |secret| edit("x", secret).marks(json!({"v": true})).plan()),
        ("an output", |secret| plan([]).output("o", create(json!(secret)).marks(json!(true)))),
        ("a copy", |secret| edit("x", format!("a:{secret}")).plan().variable("t", secret, true)),
        ("without masks", |secret| edit("x", secret).without_masks().plan()),
    ];
    for (why, plan) in cases {
        assert!(compare(&plan("hush-hush-1"), &plan("hush-hush-1")).is_same(), "{why}");
        let comparison = compare(&plan("hush-hush-1"), &plan("hush-hush-2"));
        assert_eq!(comparison.different.len(), 1, "{why}");
        for text in [review(&comparison), json(&comparison), format!("{comparison:?}")] {
            assert!(!text.contains("hush-hush"), "{why}:\n{text}");
        }
    }
}

#[test]
fn a_plan_that_failed_or_is_partly_unreadable_is_the_same_as_no_other() {
    for broken in [plan([]).field("errored", true), plan([]).field("resource_changes", [1])] {
        let comparison = compare(&plan([]), &broken);
        assert!(!comparison.is_same() && !compare(&broken, &broken).is_same());
        assert!(!review(&comparison).contains("are the same"));
    }
}

#[test]
fn the_changes_that_come_back_after_every_apply_are_found() {
    let [first, second] = ["seed-gke-first-run", "seed-gke-second-run"].map(corpus::case);
    let comparison = plandiff::compare(&first.plan(), &second.plan(), &first.options()).unwrap();
    let types: Vec<_> = comparison.same.iter().map(|change| &change.type_name).collect();
    assert_eq!(types, ["google_clouddeploy_delivery_pipeline"; 6]);
}
