//! Whether two plans make the same changes.

mod any_part;

use plandiff::digest::{Detail, Digest};
use plandiff::render::{self, Color};
use plandiff::tree::Comparison;
use plandiff::{Options, Plan};
use serde_json::{Value, json};

use crate::support::{Entry, MadeUp, attributes, corpus, create, entry, plan, text, update};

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

fn differences(old: &MadeUp, new: &MadeUp) -> Vec<String> {
    let comparison = compare(old, new);
    assert_eq!(comparison.is_same(), comparison.differences.is_empty());
    comparison.differences.iter().map(ToString::to_string).collect()
}

/// Returns a plan of `entry`, whose block has these fields.
fn configured(entry: Entry, mut block: Value) -> MadeUp {
    block["address"] = "demo_thing.main".into();
    entry.plan().field("configuration", json!({"root_module": {"resources": [block]}}))
}

fn unknown_from(references: &[&str]) -> MadeUp {
    let entry = create(json!({})).unknown(json!({"v": true}));
    configured(entry, json!({"expressions": {"v": {"references": references}}}))
}

#[test]
fn each_difference_is_told_in_a_sentence() {
    let replaced = |id| {
        update(json!({"id": id}), json!({}))
            .unknown(json!({"id": true}))
            .replaced_by(json!([]))
            .plan()
    };
    let kept =
        |n| update(json!({"v": 1, "w": [{"n": n}]}), json!({"v": 2, "w": [{"n": n}]})).plan();
    let marked = |flag| create(json!({"v": 1})).marks(json!({"v": flag})).plan();
    let runs = |command| {
        let provisioner =
            json!({"type": "local-exec", "expressions": {"command": {"constant_value": command}}});
        configured(create(json!({})), json!({"provisioners": [provisioner]}))
    };
    let write_only = |from| {
        configured(
            create(json!({"v": null})),
            json!({"expressions": {"v": {"references": [from]}}}),
        )
    };
    let output = |flag| {
        let planned = json!({"outputs": {"o": {"sensitive": flag}}});
        plan([]).output("o", edit(1, 2).marks(json!(true))).field("planned_values", planned)
    };
    let check = |status| {
        plan([]).field("checks", json!([{"address": {"to_display": "check.c"}, "status": status}]))
    };
    let suffixed =
        |value| unknown_from(&["a.b.id", "a.b", "var.end"]).variable("end", value, false);
    let cases = [
        (
            replaced("a"),
            replaced("b"),
            r#"the old value of id differs: "a" in the old plan, "b" in the new"#,
        ),
        (kept(1), kept(2), "the old value of w[0].n differs: 1 in the old plan, 2 in the new"),
        (
            marked(true),
            marked(false),
            "the sensitivity of v differs: sensitive in the old plan, not sensitive in the new",
        ),
        (
            output(true),
            output(false),
            "the sensitivity differs: sensitive in the old plan, not sensitive in the new",
        ),
        (
            runs("ls"),
            runs("rm"),
            "a provisioner differs: one value of command in the old plan, another in the new",
        ),
        (
            unknown_from(&["role.read.id", "role.read"]),
            unknown_from(&["role.admin.id", "role.admin"]),
            "the source of v differs: role.read.id in the old plan, role.admin.id in the new",
        ),
        (
            suffixed("a"),
            suffixed("b"),
            "the source of v differs: one value of var.end in the old plan, another in the new",
        ),
        (
            write_only("var.a"),
            write_only("var.b"),
            "the source of v differs: var.a in the old plan, var.b in the new",
        ),
        (
            check("pass"),
            check("fail"),
            "a check differs: check.c does not fail in the old plan, does in the new",
        ),
        (
            plan([]),
            plan([]).field("complete", false),
            "the kind of plan differs: complete in the old plan, partial in the new",
        ),
    ];
    for (old, new, sentence) in cases {
        assert_eq!(differences(&old, &new), [sentence]);
        assert!(review(&compare(&old, &new)).contains(sentence), "{sentence}");
    }
}

#[test]
fn what_has_no_bearing_on_the_apply_does_not_count() {
    type Pair = fn(&str) -> MadeUp;
    let cases: [(_, Pair); 7] = [
        ("an old value that the provider recomputes", |etag| {
            update(json!({"v": 1, "etag": etag}), json!({"v": 2}))
                .unknown(json!({"etag": true}))
                .plan()
        }),
        ("how a known value is written", |name| {
            configured(
                create(json!({"v": 1})),
                json!({"expressions": {"v": {"references": [name]}}}),
            )
        }),
        ("a variable that nothing refers to", |value| {
            unknown_from(&["a.b"]).variable("x", value, false)
        }),
        ("a provisioner that an update does not run", |name| {
            configured(edit(1, 2), json!({"provisioners": [{"type": name}]}))
        }),
        ("an ephemeral resource", |name| {
            entry(&["open"], Value::Null, Value::Null).at(&format!("ephemeral.t.{name}")).plan()
        }),
        ("another attribute of a data source", |time| {
            let stored = json!({"address": "data.t.n", "values": {"arn": "a", "time": time}});
            let state = json!({"values": {"root_module": {"resources": [stored]}}});
            unknown_from(&["data.t.n.arn", "data.t.n"]).field("prior_state", state)
        }),
        ("a provider's token", |token| {
            let mut plan = configured(edit(1, 2), json!({"provider_config_key": "p"}))
                .variable("t", token, true);
            plan.json["configuration"]["provider_config"]["p"]["expressions"]["token"] =
                json!({"references": ["var.t"]});
            plan
        }),
    ];
    for (why, plan) in cases {
        assert_eq!(differences(&plan("first"), &plan("second")), [""; 0], "{why}");
    }
}

#[test]
fn the_order_of_a_set_does_not_count() {
    let [old, new] = [["a", "b"], ["b", "a"]].map(|set| create(json!({"v": set})).plan().parse());
    let providers = json!({crate::support::PROVIDER: {"resource_schemas": {"demo_thing": {
        "block": attributes(json!({"v": ["set", "string"]})),
    }}}});
    let schemas = json!({"format_version": "1.0", "provider_schemas": providers}).to_string();
    let options = Options::default().schemas(plandiff::Schemas::parse(schemas).unwrap());
    assert!(plandiff::compare(&old, &new, &options).unwrap().is_same());
}

#[test]
fn a_secret_key_is_not_named() {
    let plan = |key: &str| create(json!({"v": {key: 1}})).marks(json!({"v": true})).plan();
    assert_eq!(differences(&plan("hush-1"), &plan("hush-2")), ["the new value of v differs"]);
}

#[test]
fn a_create_or_a_destroy_says_which_provisioners_it_may_run() {
    let provisioner =
        |name, from| json!({"type": name, "expressions": {"command": {"references": [from]}}});
    let block = json!({"provisioners": [provisioner("either", "self.id"), provisioner("creating", "var.x")]});
    let cases: [(&[&str], &[_]); 4] = [
        (&["create"], &[("either", false), ("creating", true)]),
        (&["delete"], &[("either", false)]),
        (&["delete", "create"], &[("either", true), ("creating", true)]),
        (&["update"], &[]),
    ];
    for (actions, expected) in cases {
        let diff =
            configured(entry(actions, json!({"v": 1}), json!({"v": 2})), block.clone()).diff();
        let listed =
            diff.resources[0].provisioners.iter().map(|it| (it.type_name.as_str(), it.is_certain));
        assert_eq!(listed.collect::<Vec<_>>(), expected, "{actions:?}");
    }
}

#[test]
fn every_real_plan_is_the_same_as_itself() {
    for case in corpus::all() {
        let comparison = plandiff::compare(&case.plan(), &case.plan(), &case.options()).unwrap();
        assert_eq!(comparison.differences, [], "{}", case.name);
        assert_eq!(comparison.is_same(), !comparison.new.errored, "{}", case.name);
    }
}

#[test]
fn a_local_may_use_any_variable_but_the_credentials_of_a_provider() {
    let with = |role, token| {
        let mut plan =
            unknown_from(&["local.x"]).variable("role", role, false).variable("t", token, true);
        plan.json["configuration"]["provider_config"]["p"]["expressions"]["token"] =
            json!({"references": ["var.t"]});
        plan
    };
    let sentence = "the source of v differs: one value of var.role, which a local may use, \
        in the old plan, another in the new";
    assert_eq!(differences(&with("read", "a"), &with("admin", "a")), [sentence]);
    assert_eq!(differences(&with("read", "a"), &with("read", "b")), [""; 0]);
}

#[test]
fn the_provider_counts_for_an_object_whose_block_is_gone() {
    let with = |[one, other]: [&str; 2], region: &str| {
        let block = |region| json!({"expressions": {"region": {"constant_value": region}}});
        let providers = json!({one: block(region), other: block("here")});
        let configuration = json!({"provider_config": providers, "root_module": {}});
        entry(&["delete"], json!({}), Value::Null).plan().field("configuration", configuration)
    };
    let cases = [(["demo.west", "demo"], 1), (["renamed", "other"], 1), (["other", "demo"], 0)];
    for (keys, count) in cases {
        assert_eq!(differences(&with(keys, "eu"), &with(keys, "us")).len(), count, "{keys:?}");
    }
}

#[test]
fn an_argument_that_may_be_write_only_counts_if_one_plan_alone_sets_it() {
    let with = |given: Value| configured(create(json!({"v": null})), json!({"expressions": given}));
    let cases = [
        (json!({"references": ["var.a"]}), 1),
        (json!({"constant_value": "x"}), 1),
        (json!({"constant_value": null}), 0),
    ];
    for (expression, count) in cases {
        let (without, with) = (with(json!({})), with(json!({"v": expression})));
        assert_eq!(differences(&without, &with).len(), count, "{expression}");
        assert_eq!(differences(&with, &without).len(), count, "{expression}");
    }
}

#[test]
fn an_instance_depends_only_on_its_own_part_of_a_literal_for_each() {
    let with = |each: Value| {
        let entry = create(json!({})).unknown(json!({"v": true}));
        let block = json!({
            "for_each_expression": {"constant_value": each},
            "expressions": {"v": {"references": ["each.value"]}},
        });
        configured(entry.at(r#"demo_thing.main["a"]"#).field("index", "a"), block)
    };
    assert_eq!(differences(&with(json!({"a": 1})), &with(json!({"a": 1, "b": 2}))), [""; 0]);
    assert_eq!(differences(&with(json!({"a": 1})), &with(json!({"a": 2}))).len(), 1);
}
