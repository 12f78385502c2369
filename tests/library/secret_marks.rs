//! Values that a mask or a schema marks, and plans in which nothing can.

use plandiff::Options;
use serde_json::{Value, json};

use crate::support::{
    Entry, MadeUp, NOTHING, PROVIDER, attributes, create, entry, every_format, outline, plan,
    update,
};

#[test]
fn a_mark_on_either_side_hides_both_sides() {
    let side = |text| json!({"v": {"list": [{"k": text}]}});
    let masks = [
        (json!({"v": {"list": [{"k": true}]}}), "~ v.list[0].k = hidden"),
        (json!({"v": {"list": [true]}}), "~ v.list[0] = hidden"),
        (json!({"v": {"list": true}}), "~ v.list = hidden"),
        (json!({"v": true}), "~ v = hidden"),
        (json!(true), "~  = hidden"),
    ];
    for (mask, expected) in masks {
        for field in ["before_sensitive", "after_sensitive"] {
            let plan = update(side("s3c-a"), side("s3c-b")).change(field, mask.clone()).plan();
            assert_eq!(plan.outline(), [expected], "{field}");
            plan.assert_hides("s3c-", &format!("{field}: {mask}"));
        }
    }
}

#[test]
fn a_hidden_value_says_whether_it_changed() {
    let (marked, unmarked) = (json!({"v": true}), json!({}));
    let cases: [(_, _, _, &[&str]); 5] = [
        ("rotated", json!({"v": "new"}), &marked, &["~ v = hidden"]),
        ("kept", json!({"v": "old"}), &marked, &[]),
        ("loses its mark", json!({"v": "old"}), &unmarked, &["~ v = hidden, same value"]),
        ("changes kind", json!({"v": ["old"]}), &marked, &["~ v = hidden"]),
        ("removed", json!({}), &unmarked, &["- v = hidden"]),
    ];
    for (why, after, mask, expected) in cases {
        let change = update(json!({"v": "old"}), after).marks(marked.clone());
        let plan = change.change("after_sensitive", mask.clone()).plan();
        assert_eq!(plan.outline(), expected, "{why}");
    }
}

#[test]
fn a_mark_follows_its_element_as_the_list_shifts() {
    let change = update(json!({"v": ["s3c", "b"]}), json!({"v": ["a", "b", "s3c"]}));
    let masks = [
        ("before_sensitive", json!({"v": [true, false]})),
        ("after_sensitive", json!({"v": [false, false, true]})),
    ];
    for (field, mask) in masks {
        change.clone().change(field, mask).plan().assert_hides("s3c", field);
    }
}

#[test]
fn the_keys_of_a_marked_map_are_hidden_even_where_a_path_names_one() {
    let change = update(json!({"v": {"k3y": [1]}}), json!({"v": {"k3y": [2]}}));
    let change = change.marks(json!({"v": true}));
    // The last step fits nothing, so that an anomaly would have a path to report.
    let path = json!(["v", "k3y", "x"]);
    let replaced = change.clone().replaced_by(json!([path]));
    let plan = replaced.unknown(json!({"v": {"k3y": {"a": true}}})).plan().drift(change, path);
    assert_eq!(plan.outline(), ["! v", "~ v = hidden"]);
    assert_eq!(outline(&plan.diff().drift[0]), ["~ v = hidden"]);
    plan.assert_hides("k3y", "a key");
}

#[test]
fn a_schema_marks_what_the_masks_do_not() {
    let token = json!({"attributes": {"token": {"type": "string", "sensitive": true}}});
    let block = |mode| json!({"block_types": {"v": {"nesting_mode": mode, "block": token}}});
    let nested = |mode| {
        let nested = json!({"nesting_mode": mode, "attributes": token["attributes"]});
        json!({"attributes": {"v": {"nested_type": nested}}})
    };
    let one: fn(&str) -> Value = |text| json!({"v": {"token": text}});
    let many: fn(&str) -> Value = |text| json!({"v": [{"token": text}]});
    let keyed: fn(&str) -> Value = |text| json!({"v": {"a": {"token": text}}});
    let cases = [("single", one), ("list", many), ("set", many), ("map", keyed)];
    for (mode, side) in cases {
        for schema in [block(mode), nested(mode)] {
            let plan = update(side("s3c-a"), side("s3c-b")).plan().schema(schema);
            plan.assert_hides("s3c-", mode);
            assert!(plan.outline().concat().contains("token = hidden"), "{mode}");
        }
    }
}

#[test]
fn marks_hold_in_every_part_of_a_plan() {
    let side = |text| json!({"v": text});
    let marked = |entry: Entry| entry.marks(json!({"v": true}));
    let change = || marked(update(side("s3c-a"), side("s3c-b")));
    let invocation = json!({
        "address": "action.demo_call.a", "type": "demo_call", "name": "a",
        "config_values": side("s3c-a"), "config_sensitive": {"v": true},
    });
    let deferred = json!({"reason": "absent_prereq", "resource_change": change().0});
    let cases = [
        ("a destroy", marked(entry(&["delete"], side("s3c-a"), Value::Null)).plan()),
        ("a forget", marked(entry(&["forget"], side("s3c-a"), Value::Null)).plan()),
        ("a deposed object", change().field("deposed", "00000001").plan()),
        (
            "becoming unknown",
            change().change("after", json!({})).unknown(json!({"v": true})).plan(),
        ),
        ("drift", plan([]).drift(change(), json!(["v"]))),
        ("an output", plan([]).output("o", change().marks(json!(true)))),
        ("a deferred change", plan([]).field("deferred_changes", [deferred])),
        ("an invocation", plan([]).field("action_invocations", [invocation])),
    ];
    for (why, plan) in cases {
        plan.assert_hides("s3c-", why);
        let shown = plan.diff_with(Options::default().show_sensitive(true));
        assert!(format!("{shown:?}").contains("s3c-a"), "{why}: asked for by name");
    }
}

#[test]
fn show_sensitive_puts_secrets_and_their_copies_in_every_format() {
    let side = |text: &str| json!({"v": text, "copy": format!("db:{text}")});
    let plan = update(side("hush-hush-1"), side("hush-hush-2")).marks(json!({"v": true})).plan();
    let diff = plan.diff_with(Options::default().show_sensitive(true));
    let expected = [
        r#"~ copy = "db:hush-hush-1" -> "db:hush-hush-2""#,
        r#"~ v = "hush-hush-1" -> "hush-hush-2""#,
    ];
    assert_eq!(outline(&diff.resources[0]), expected);
    for (format, text) in every_format(&diff) {
        assert!(text.contains("hush-hush") && !text.contains("(sensitive value)"), "{format}");
    }
}

fn old_plan() -> MadeUp {
    let change = update(json!({"size": 1, "token": "s3c-a"}), json!({"size": 2, "token": "s3c-b"}));
    change.without_masks().plan().field("format_version", "0.1")
}

#[test]
fn without_masks_or_a_schema_only_paths_and_actions_are_shown() {
    let plan = old_plan().output("o", create(json!("s3c-b")).without_masks());
    assert_eq!(plan.outline(), ["~ size = hidden", "~ token = hidden"]);
    plan.assert_hides("s3c-", "nothing says what is secret");
    let diff = plan.diff();
    assert!(diff.needs_schema);
    for (format, text) in every_format(&diff) {
        assert!(text.contains("--schema") || format == "json", "{format}:\n{text}");
    }
}

#[test]
fn a_schema_shows_the_values_of_a_plan_without_masks() {
    let mut block = attributes(json!({"size": "number", "token": "string"}));
    block["attributes"]["token"]["sensitive"] = true.into();
    let plan = old_plan().schema(block);
    assert_eq!(plan.outline(), ["~ size = 1 -> 2", "~ token = hidden"]);
    assert!(!plan.diff().needs_schema);
}

#[test]
fn the_schema_of_another_type_shows_nothing() {
    let other = json!({"resource_schemas": {"demo_other": {"block": {}}}});
    old_plan().providers(json!({PROVIDER: other})).assert_hides("s3c-", "no schema for its type");
}

#[test]
fn an_old_output_is_sensitive_if_any_part_of_the_plan_says_so() {
    let outputs = json!({"outputs": {"o": {"sensitive": true}}});
    let places = [
        ("planned_values", outputs.clone()),
        ("prior_state", json!({"values": outputs})),
        ("configuration", json!({"root_module": outputs})),
    ];
    for (field, value) in places {
        let plan = plan([]).schema(json!({})).field(field, value);
        let plan = plan.output("o", create(json!("s3c-a")).without_masks());
        let plan = plan.output("p", create(json!("open")).without_masks());
        plan.assert_hides("s3c-a", field);
        assert_eq!(outline(&plan.diff().outputs[1]), [r#"+  = "open""#], "{field}");
    }
}

#[test]
fn a_mark_over_null_is_no_change() {
    let plan = update(json!({"v": null}), json!({"v": null})).marks(json!({"v": true})).plan();
    assert_eq!(plan.outline(), NOTHING);
}

#[test]
fn an_empty_secret_that_becomes_null_is_not_a_secret_that_changes() {
    let plan = update(json!({"v": ""}), json!({"v": null})).marks(json!({"v": true})).plan();
    assert_eq!(plan.outline(), [r#"- v = """#]);
    let new = create(json!({"v": ""})).marks(json!({"v": true})).plan();
    assert_eq!(new.outline(), ["+ v = hidden"]);
}

#[test]
fn an_element_is_hidden_only_for_the_marks_of_one_that_it_may_be() {
    let env =
        |token, size| json!({"v": [{"name": "A", "value": token}, {"name": "B", "value": size}]});
    let element = json!(["object", {"name": "string", "value": "string"}]);
    let change = update(env("s3c-a", "small"), env("s3c-b", "large"));
    let plan = (change.change("after_sensitive", json!({"v": [{"value": true}, {}]})).plan())
        .schema(attributes(json!({"v": ["set", element]})));
    plan.assert_hides("s3c-", "Terraform does not pair the elements of a set");
    let text = plan.terraform();
    assert_eq!(
        [r#""A""#, "small", "large"].map(|it| text.matches(it).count()),
        [2, 1, 1],
        "{text}"
    );
}

#[test]
fn an_element_of_a_set_may_be_any_that_is_marked() {
    let before = json!({"v": [{"a": "s3c-1", "b": "s3c-2"}]});
    let after = json!({"v": [{"a": "s3c-3", "b": null}, {"a": null, "b": "s3c-4"}]});
    let element = json!(["object", {"a": "string", "b": "string"}]);
    let change =
        update(before, after).change("after_sensitive", json!({"v": [{"a": true}, {"b": true}]}));
    change
        .plan()
        .schema(attributes(json!({"v": ["set", element]})))
        .assert_hides("s3c-", "two masks");
}
