//! Paths are printed, parsed and matched in one spelling, and values can be compared.

use plandiff::tree::{Change, Edit, Path, Pattern};
use plandiff::{Filter, Unmatched};
use serde_json::{Value, json};

use crate::support::{attributes, every_format, plan, update};

fn changed_leaves(change: &Change) -> Vec<String> {
    let mut paths = Vec::new();
    change.root().visit(|steps, node| {
        let is_split = node.edit() == Edit::Update && node.children().next().is_some();
        if node.edit() != Edit::Keep && !is_split {
            let path = Path::new(steps);
            assert_eq!(path.as_str().parse(), Ok(path.clone()));
            assert!(Pattern::new(path.as_str()).matches(steps), "{path}");
            paths.push(path.to_string());
        }
        is_split
    });
    paths
}

#[test]
fn every_changed_element_has_a_label_of_its_own() {
    let object =
        |space, n| json!({"kind": "Pod", "metadata": {"name": "a", "namespace": space}, "n": n});
    let widget = |id: u8, title| json!({"id": id.to_string(), "title": title, "size": 1});
    let rule = |port, cidr| json!({"port": port, "cidr": cidr, "a": port, "b": port});
    let cases: [(_, Value, Value, &[&str]); 5] = [
        (
            "a name",
            json!([{"name": "a", "n": 1}]),
            json!([{"name": "a", "n": 2}]),
            &[r#"v["a"].n"#],
        ),
        (
            "a name that two namespaces have",
            json!([object("dev", 1), object("prod", 1)]),
            json!([object("dev", 1), object("prod", 0)]),
            &[r#"v["Pod/prod/a"].n"#],
        ),
        (
            "a position that is taken over",
            json!([rule(22, "x"), rule(443, "y")]),
            json!([rule(443, "z")]),
            &["v[was 0]", "v[0].cidr"],
        ),
        (
            "ids that stay with their positions",
            json!([widget(1, "b"), widget(2, "c")]),
            json!([widget(1, "a"), widget(2, "b"), widget(3, "c")]),
            &[r#"v["a"]"#, r#"v["b"].id"#, r#"v["c"].id"#],
        ),
        ("a document", json!(r#"{"a b":[1]}"#), json!(r#"{"a b":[2]}"#), &[r#"v (json) "a b"[0]"#]),
    ];
    for (why, before, after, expected) in cases {
        let diff = update(json!({"v": before}), json!({"v": after})).plan().diff();
        assert_eq!(changed_leaves(&diff.resources[0]), expected, "{why}");
    }
}

#[test]
fn a_pattern_takes_any_spelling_of_each_step() {
    let side = |n: u8| {
        let document = json!({"env": [{"name": "A", "v": 0}, {"name": "B", "v": n}]}).to_string();
        json!({"spec": [{"doc": document}], "other": n})
    };
    let cases = [
        (r#"spec[0].doc (json) env["B"].v"#, 1),
        ("spec[0].doc (json)", 1),
        ("spec.doc.env[1].v", 1),
        (r#"spec[*].doc.env["B"]"#, 1),
        ("*env*", 1),
        ("spec.doc.env.?", 1),
        (r#"spec.doc.env["A"].v"#, 0),
        ("spec.doc.env[0]", 0),
        ("doc", 0),
    ];
    for (pattern, ignored) in cases {
        let mut diff = update(side(1), side(2)).plan().diff();
        Filter::default().ignore(pattern).apply(&mut diff);
        assert_eq!(diff.omitted.attributes, ignored, "{pattern}");
        assert_eq!(changed_leaves(&diff.resources[0]).len(), 2 - ignored, "{pattern}");
    }
}

#[test]
fn ignoring_invents_no_empty_value() {
    let rule = json!({"port": 80, "from": [{"selector": {"labels": {"app": "web"}}}]});
    let mut diff = update(json!({"rules": []}), json!({"rules": [rule]})).plan().diff();
    Filter::default().ignore("*.labels").apply(&mut diff);
    for (format, text) in every_format(&diff).into_iter().filter(|(format, _)| *format != "html") {
        assert!(text.contains("80") && !text.contains("selector"), "{format}: {text}");
    }
    let rules = diff.resources[0].root().after().unwrap().get("rules").unwrap();
    assert!(format!("{rules:?}").contains("web"), "a value is whole: {rules:?}");
}

#[test]
fn patterns_that_match_in_no_plan_are_reported() {
    let edit = |name: &str| update(json!({name: 1, "kept": 1}), json!({name: 2, "kept": 1}));
    let diffs = [edit("a").at("demo_thing.x"), edit("b").at("demo_thing.y")];
    let diffs = diffs.map(|entry| plan([entry]).diff());
    let filter = (Filter::default().only("demo_thing.y").only("x").exclude("*.x").exclude("y"))
        .ignore("b")
        .ignore("kept")
        .ignore("c");
    let expected = [Unmatched::Only("x"), Unmatched::Exclude("y"), Unmatched::Ignore("c")];
    assert_eq!(filter.unmatched(&diffs), expected);
}

#[test]
fn values_are_equal_as_their_types_say() {
    let types = attributes(json!({"set": ["set", "number"], "list": ["list", "number"]}));
    let before = json!({"set": [1, 2], "list": [1, 2], "pw": "hush-hush-1"});
    let after = json!({"set": [2, 1], "list": [2, 1], "pw": "hush-hush-2"});
    let diff = update(before, after).marks(json!({"pw": true})).plan().schema(types).diff();
    let sides = |key| {
        let node = diff.resources[0].root().get(key).unwrap();
        (node.before().unwrap(), node.after().unwrap())
    };
    let facts = ["set", "list", "pw"].map(sides).map(|(old, new)| (old == new, new.is_certain()));
    assert_eq!(facts, [(true, true), (false, true), (true, false)]);
    assert_eq!(format!("{:?}", sides("list")), "([1, 2], [2, 1])");
    #[cfg(feature = "serde")]
    assert_eq!(
        serde_json::to_value(diff.resources[0].root().before()).unwrap(),
        json!({"set": [1, 2], "list": [1, 2], "pw": "(sensitive value)"})
    );
}
