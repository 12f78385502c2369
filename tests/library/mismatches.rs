//! Plans whose parts do not fit each other. The diff always goes on, with a defined result.

use plandiff::tree::{Action, AnomalyKind, Mode, ValueKind};
use serde_json::{Value, json};

use crate::support::{
    NOTHING, anomalies, attributes, create, entry, every_format, outline, plan, update,
};

#[test]
fn a_dynamic_value_may_change_kind() {
    let cases = [
        (json!(1), json!("1"), r#"~ v = 1 -> "1""#),
        (json!("true"), json!(true), r#"~ v = "true" -> true"#),
        (json!(["x"]), json!({"a": "x"}), r#"~ v = ["x"] -> {a = "x"}"#),
        (json!({"a": 1}), json!([1]), "~ v = {a = 1} -> [1]"),
        (json!("x"), json!(["x"]), r#"~ v = "x" -> ["x"]"#),
        (json!([]), json!({}), "~ v = [] -> {}"),
    ];
    for (before, after, expected) in cases {
        let bare = update(json!({"v": before}), json!({"v": after})).plan();
        for plan in [bare.clone().schema(attributes(json!({"v": "dynamic"}))), bare] {
            assert_eq!(plan.outline(), [expected]);
            assert_eq!(anomalies(&plan.diff()), NOTHING, "{expected}");
        }
    }
}

#[test]
fn a_value_that_contradicts_its_schema_is_diffed_by_its_own_shape() {
    use ValueKind::{Array, Number, Object, String};
    let cases = [
        (json!(["list", "number"]), [json!({"a": 1}), json!({"a": 2})], "v.a", Array, Object),
        (json!(["map", "number"]), [json!([1]), json!([2])], "v[0]", Object, Array),
        (json!("string"), [json!([1]), json!([2])], "v[0]", String, Array),
        (json!(["set", "number"]), [json!(1), json!(2)], "v", Array, Number),
    ];
    for (declared, [before, after], path, expected, found) in cases {
        let plan = update(json!({"v": before}), json!({"v": after})).plan();
        let diff = plan.schema(attributes(json!({"v": declared}))).diff();
        assert_eq!(outline(&diff.resources[0]), [format!("~ {path} = 1 -> 2")], "{declared}");
        assert_eq!(anomalies(&diff), ["value_against_schema at v"], "{declared}");
        assert_eq!(diff.anomalies[0].kind, AnomalyKind::ValueAgainstSchema { expected, found });
    }
}

#[test]
fn sensitive_flags_still_hide_a_value_that_contradicts_its_schema() {
    let login = json!({"attributes": {"token": {"type": "string", "sensitive": true}}});
    let cases = [
        ("an object for a list", "list", json!({"token": "hush-hush-1"})),
        ("a list for an object", "single", json!([{"token": "hush-hush-1"}])),
        ("a list for a map", "map", json!([{"token": "hush-hush-1"}])),
        ("an object for a map", "map", json!({"token": "hush-hush-1"})),
        ("a map for a list", "list", json!({"main": {"token": "hush-hush-1"}})),
        ("a list of lists", "list", json!([[{"token": "hush-hush-1"}]])),
        ("a string, as in a redacted plan", "set", json!("hush-hush-1")),
        ("an unknown nesting mode", "invalid", json!([{"token": "hush-hush-1"}])),
    ];
    for (why, mode, value) in cases {
        let block = json!({"block_types": {"login": {"nesting_mode": mode, "block": login}}});
        create(json!({"login": value})).plan().schema(block).assert_hides("hush-hush-1", why);
    }
}

#[test]
fn a_step_of_another_kind_may_still_name_an_element() {
    let cases = [
        (json!("1"), [json!([5, 1]), json!([6, 2])], "v[1]"),
        (json!(0), [json!({"0": 1, "a": 5}), json!({"0": 2, "a": 6})], r#"v["0"]"#),
        (json!(true), [json!({"true": 1, "a": 5}), json!({"true": 2, "a": 6})], "v.true"),
    ];
    for (step, [before, after], path) in cases {
        let change = update(json!({"v": before}), json!({"v": after}));
        let replaced = change.clone().replaced_by(json!([["v", step]]));
        let diff = replaced.plan().drift(change, json!(["v", step])).diff();
        let mut lines = outline(&diff.resources[0]);
        lines.retain(|line| line.starts_with('!'));
        assert_eq!(lines, [format!("! {path}")]);
        assert_eq!(outline(&diff.drift[0]), [format!("~ {path} = 1 -> 2")]);
        assert_eq!(anomalies(&diff), NOTHING, "{step}");
    }
}

#[test]
fn a_step_that_fits_neither_side_applies_to_the_deepest_value_reached() {
    let list = ([json!([7, 8, 1]), json!([7, 8, 2])], "~ spec.v[2] = 1 -> 2");
    let object = ([json!({"a": 1}), json!({"a": 2})], "~ spec.v.a = 1 -> 2");
    let scalar = ([json!(1), json!(2)], "~ spec.v = 1 -> 2");
    let cases = [
        ("an index into an object", json!(0), &object),
        ("a name into an array", json!("a"), &list),
        ("a fraction is never rounded", json!(1.5), &list),
        ("negative", json!(-1), &list),
        ("huge", json!(1e300), &list),
        ("null into an array", Value::Null, &list),
        ("null into an object", Value::Null, &object),
        ("an array", json!([2]), &list),
        ("an object", json!({"a": 1}), &object),
        ("any step into a number", json!("a"), &scalar),
    ];
    for (why, step, ([before, after], line)) in cases {
        let change = update(json!({"spec": {"v": before}}), json!({"spec": {"v": after}}));
        let path = json!(["spec", "v", step]);

        let diff = change.clone().replaced_by(json!([path])).plan().diff();
        assert_eq!(outline(&diff.resources[0]), ["! spec.v", line], "{why}");
        assert_eq!(anomalies(&diff), ["path_step at spec.v"], "{why}");

        let diff = plan([]).drift(change, path).diff();
        assert_eq!(outline(&diff.drift[0]), [*line], "drift, {why}");
        assert_eq!(anomalies(&diff), ["path_step at spec.v"], "drift, {why}");
    }
}

#[test]
fn a_sensitivity_mask_that_does_not_fit_hides_the_whole_value() {
    let cases = [
        ("an array over an object", json!({"k": "hush-1"}), json!([true])),
        ("an object over an array", json!(["hush-1"]), json!({"k": true})),
        ("an object over a string", json!("hush-1"), json!({"k": [false, true]})),
        ("a string", json!({"k": "hush-1"}), json!("false")),
        ("a number", json!(["hush-1"]), json!(0)),
    ];
    for (why, value, mask) in cases {
        let plan = create(json!({"v": value, "w": 1}));
        let plan = plan.change("after_sensitive", json!({"v": mask})).plan();
        assert_eq!(plan.outline(), ["+ v = hidden", "+ w = 1"], "{why}");
        assert_eq!(anomalies(&plan.diff()), ["sensitivity_mask at v"], "{why}");
        plan.assert_hides("hush-1", why);
    }
}

#[test]
fn a_mask_that_marks_past_the_end_of_its_array_does_not_fit() {
    let plan = create(json!({"v": ["hush-1"]}));
    let plan = plan.change("after_sensitive", json!({"v": [false, true]})).plan();
    plan.assert_hides("hush-1", "the mark may belong to a shifted element");
}

#[test]
fn a_mask_that_does_not_fit_but_marks_nothing_hides_nothing() {
    let plan = update(json!({"v": {"k": 1}}), json!({"v": {"k": 2}}));
    let plan = plan.marks(json!({"v": [false]})).unknown(json!({"v": [{}]})).plan();
    assert_eq!(plan.outline(), ["~ v.k = 1 -> 2"]);
}

#[test]
fn an_unknown_mask_that_does_not_fit_leaves_the_value_shown_and_partly_unknown() {
    let cases = [
        (json!({"k": 1}), json!([true]), "+ v = {k = 1}"),
        (json!([1]), json!({"k": true}), "+ v = [1]"),
        (json!("x"), json!({"k": true}), r#"+ v = "x""#),
    ];
    for (value, mask, line) in cases {
        let plan = create(json!({"v": value})).unknown(json!({"v": mask})).plan();
        assert_eq!(plan.outline(), ["? v", line]);
        assert_eq!(anomalies(&plan.diff()), ["unknown_mask at v"], "{line}");
    }
}

#[test]
fn what_a_schema_does_not_describe_is_never_dropped() {
    let change = update(json!({"v": [{"a": 1}]}), json!({"v": [{"a": 2}]}));
    let odd_mode = json!({"nesting_mode": "ring", "block": attributes(json!({"a": "number"}))});
    let cases = [
        ("demo_thing.a", attributes(json!({"w": "string"})), "attribute_not_in_schema at v"),
        ("demo_other.a", attributes(json!({"v": "dynamic"})), "type_not_in_schemas"),
        ("demo_thing.a", attributes(json!({"v": ["bag", "dynamic"]})), "unrecognised_type at v"),
        ("demo_thing.a", attributes(json!({"v": "capsule"})), "unrecognised_type at v"),
        ("demo_thing.a", json!({"block_types": {"v": odd_mode}}), "unrecognised_type at v"),
    ];
    for (address, block, anomaly) in cases {
        let plan = change.clone().at(address).plan().schema(block.clone());
        assert_eq!(plan.outline(), ["~ v[0].a = 1 -> 2"], "{block}");
        assert_eq!(anomalies(&plan.diff()), [anomaly], "{block}");
        assert!(plan.terraform().contains("1 -> 2"), "{block}");
    }
}

#[test]
fn an_unknown_action_reason_or_mode_is_shown_by_name_and_counted() {
    let change = || update(json!({"v": 1}), json!({"v": 2}));
    let cases = [
        (change().change("actions", json!(["Teleport"])), "Teleport", "unrecognised_action"),
        (change().field("action_reason", "bad_weather"), "bad_weather", "unrecognised_reason"),
        (change().field("mode", "borrowed"), "borrowed", "unrecognised_mode"),
    ];
    let diffs = cases.map(|(entry, name, anomaly)| {
        let diff = entry.plan().diff();
        assert_eq!(outline(&diff.resources[0]), ["~ v = 1 -> 2"], "{name}");
        assert_eq!(diff.summary.change, 1, "{name}");
        assert_eq!(anomalies(&diff), [anomaly]);
        for (format, text) in every_format(&diff) {
            assert!(text.contains(name), "{format} lacks {name}:\n{text}");
        }
        diff
    });
    assert_eq!(diffs[0].resources[0].action, Action::Other("Teleport".into()));
    assert_eq!(diffs[2].resources[0].mode, Mode::Other("borrowed".into()));
}

#[test]
fn an_unreadable_entry_is_listed_and_the_rest_is_shown() {
    let broken = || entry(&["delete"], json!({}), Value::Null);
    let cases = [
        ("a number", json!(7), "resource_changes[0]"),
        ("no address", broken().field("address", json!(["x"])).0, "resource_changes[0]"),
        ("no change", json!({"address": "demo_thing.main"}), "demo_thing.main"),
        ("a change that is text", broken().field("change", "x").0, "demo_thing.main"),
        ("actions that are a number", broken().change("actions", json!(1)).0, "demo_thing.main"),
    ];
    for (why, entry, name) in cases {
        let whole = create(json!({"v": 1})).at("demo_thing.whole");
        let diff = plan([]).field("resource_changes", [entry, whole.0]).diff();
        assert_eq!(diff.unreadable, [name], "{why}");
        assert_eq!(anomalies(&diff), ["unreadable"], "{why}");
        assert!(!diff.is_sound(), "{why}");
        for (format, text) in every_format(&diff) {
            let lists_both = text.contains(name) && text.contains("demo_thing.whole");
            assert!(lists_both, "{why}, {format}:\n{text}");
        }
    }
}

#[test]
fn a_step_that_fits_either_element_at_a_position_is_no_anomaly() {
    let change = update(json!({"v": [{"n": 0}, {"n": 1}]}), json!({"v": ["s"]}));
    let diff = change.replaced_by(json!([["v", 0, "n"]])).plan().diff();
    assert_eq!(diff.anomalies, []);
    assert!(diff.resources[0].root().contains_cause());
}

#[test]
fn a_write_only_attribute_that_is_called_unknown_is_reported() {
    let block = json!({"attributes": {"w": {"type": "string", "write_only": true}}});
    let diff = update(json!({}), json!({})).unknown(json!({"w": true})).plan().schema(block).diff();
    assert!(diff.resources[0].root().get("w").unwrap().contains_unknown());
}

#[test]
fn elements_of_a_tuple_that_pair_across_positions_are_no_anomaly() {
    let list = json!(["list", "string"]);
    let tuple = json!({"v": ["tuple", [["object", {"name": "string", "x": "string"}], ["object", {"name": "string", "x": list}]]]});
    let change = update(
        json!({"v": [{"name": "a", "x": "1"}, {"name": "b", "x": ["2"]}]}),
        json!({"v": [{"name": "b", "x": "3"}, {"name": "a", "x": ["4"]}]}),
    );
    assert_eq!(change.plan().schema(attributes(tuple)).diff().anomalies, []);
}
