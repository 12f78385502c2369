//! A change that many resources or several plans have is said once.

use plandiff::Policy;
use plandiff::digest::{Detail, Digest};
use plandiff::render::report::Report;
use plandiff::render::{self, Color};
use plandiff::tree::Diff;
use serde_json::json;

use crate::support::{Entry, corpus, plan, review, text, update};

fn resized(name: &str, size: u32) -> Entry {
    update(json!({"id": name, "size": 1}), json!({"id": name, "size": size}))
        .at(&format!("demo_thing.{name}"))
}

fn digest<'a>(plans: &'a [(&str, Diff)]) -> Digest<'a> {
    let plans: Vec<_> = plans.iter().map(|(label, diff)| (*label, diff)).collect();
    Digest::new(&plans, Detail::Folded)
}

/// Returns each group as its addresses and its lines, with the plans that have them if not all do.
fn groups(digest: &Digest) -> Vec<String> {
    let report = Report::new(digest);
    let only = |text: &str, plans: &[usize]| match plans {
        [] => text.to_owned(),
        _ => format!("{text} in {}", report.labels(plans)),
    };
    let groups = report.sections.iter().flat_map(|section| &section.groups).map(|group| {
        let members = group.members.iter().map(|member| only(&member.address, &member.plans));
        let parts = group.parts.iter();
        let lines = parts.flat_map(|part| part.rows.iter().map(|l| only(l.text(), &part.plans)));
        format!("{} {}", group.action.symbol(), members.chain(lines).collect::<Vec<_>>().join("; "))
    });
    groups.collect()
}

#[test]
fn the_same_change_is_shown_once_and_the_odd_one_stands_apart() {
    let diff = plan([resized("a", 2), resized("b", 2), resized("odd", 9), resized("c", 2)]).diff();
    assert_eq!(review(&diff, Detail::Folded).matches("1 -> 2").count(), 1);
    assert_eq!(review(&diff, Detail::Expanded).matches("1 -> 2").count(), 3);
    let expected = [
        "~ demo_thing.odd; size = 1 -> 9",
        "~ demo_thing.a; demo_thing.b; demo_thing.c; size = 1 -> 2",
    ];
    assert_eq!(groups(&digest(&[("", diff)])), expected);
}

#[test]
fn a_replacement_is_never_grouped_with_an_update() {
    let diff = plan([resized("a", 2), resized("b", 2).replaced_by(json!([]))]).diff();
    let expected = ["-/+ demo_thing.b; size = 1 -> 2", "~ demo_thing.a; size = 1 -> 2"];
    assert_eq!(groups(&digest(&[("", diff)])), expected);
}

#[test]
fn several_plans_share_what_is_the_same_and_set_apart_what_is_not() {
    let web = |size| update(json!({"image": 1, "size": 1}), json!({"image": 2, "size": size}));
    let plans = [
        ("dev", plan([web(1), resized("debug", 5)]).diff()),
        ("test", plan([web(1)]).diff()),
        ("prod", plan([web(3)]).diff()),
    ];
    let digest = digest(&plans);
    let expected = [
        "~ demo_thing.main; image = 1 -> 2; size = 1 -> 3 in prod",
        "~ demo_thing.debug in dev; size = 1 -> 5",
    ];
    assert_eq!(groups(&digest), expected);
    let totals: Vec<_> = digest.plans.iter().map(|plan| plan.diff.summary.change).collect();
    assert_eq!(totals, [2, 1, 1]);
}

#[test]
fn a_plan_that_failed_is_named_among_several() {
    let failed = plan([]).field("errored", true).diff();
    let plans = [("dev", plan([]).diff()), ("prod", failed)];
    let digest = digest(&plans);
    let text = text(|out| render::review(&digest, Color::Off, out));
    let line = |label| text.lines().find(|line| line.starts_with(label)).unwrap();
    assert!(line("dev").contains("No changes") && line("prod").contains("Failed"), "{text}");
}

#[test]
fn four_environments_cost_little_more_than_one() {
    let plans = ["dev", "test", "sandbox", "prod"]
        .map(|name| (name, corpus::case(&format!("crd-update-{name}")).diff(Policy::Review)));
    let all = text(|out| render::review(&digest(&plans), Color::Off, out));
    let one = review(&plans[0].1, Detail::Folded);
    assert_eq!(all.matches("extraPorts").count(), 1, "{all}");
    assert!(all.contains("only in prod") && all.contains("replicas = 2 -> 3"), "{all}");
    assert!(all.lines().count() <= one.lines().count() + 6, "{all}");
}

#[test]
fn changes_are_called_the_same_only_if_nothing_in_them_may_differ() {
    let large = |n: u8| json!({"v": (0..50).map(|at| format!("{n}-{at}")).collect::<Vec<_>>()});
    let secret = |n: u8| json!({"v": format!("hush-hush-{n}")});
    let cases: [(&dyn Fn(u8) -> Entry, _); 5] = [
        (&|n| update(json!({"id": n, "v": 1}), json!({"id": n, "v": 2})), "the same on both:"),
        (&|_| update(large(0), json!({})), "the same on both:"),
        (&|n| update(large(n), json!({})), "alike on both, though folded values may differ:"),
        (
            &|n| update(secret(n), secret(n + 2)).marks(json!({"v": true})),
            "alike on both, though hidden values may differ:",
        ),
        (
            &|_| update(json!({"v": 1}), json!({"v": 2})).unknown(json!({"id": true})),
            "alike on both, though unknown values may differ:",
        ),
    ];
    for (change, expected) in cases {
        let diff = plan([change(0).at("demo_thing.a"), change(1).at("demo_thing.b")]).diff();
        let text = review(&diff, Detail::Folded);
        assert!(text.lines().any(|line| line.trim() == expected), "no {expected} in {text}");
    }
}

#[test]
fn plans_share_the_parts_of_a_new_value_that_they_have_in_common() {
    let web = |size| update(json!({}), json!({"spec": {"image": "web", "size": size}}));
    let plans = [("dev", web(1).plan().diff()), ("prod", web(3).plan().diff())];
    let expected = concat!(
        r#"~ demo_thing.main; spec = { image = "web", ... }; "#,
        "spec = { size = 1, ... } in dev; spec = { size = 3, ... } in prod"
    );
    assert_eq!(groups(&digest(&plans)), [expected]);
}
