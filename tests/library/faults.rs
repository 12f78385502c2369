//! Plans on which Terraform or OpenTofu crashes, hides a change or prints a secret.

use plandiff::digest::Detail;
use serde_json::{Value, json};

use crate::support::{MadeUp, attributes, create, outline, plan, review, update};

fn blocks(mode: &str, block: Value) -> Value {
    let mut schema = json!({"block_types": {"v": {"nesting_mode": mode}}});
    schema["block_types"]["v"]["block"] = block;
    schema
}

fn typed(declared: Value, before: Value, after: Value) -> MadeUp {
    let [declared, before, after] = [declared, before, after].map(|value| json!({"v": value}));
    update(before, after).plan().schema(attributes(declared))
}

/// Asserts the tree, and that the `terraform` format has each of `words`.
#[track_caller]
fn assert_shows(plan: &MadeUp, lines: &[&str], words: &[&str]) {
    assert_eq!(plan.outline(), lines);
    let text = plan.terraform();
    for word in words {
        assert!(text.contains(word), "no {word} in:\n{text}");
    }
}

#[test]
fn drift_is_reported_when_a_number_names_a_key_of_a_map() {
    let drift = update(json!({"v": {"0": "first"}}), json!({"v": {"0": "changed"}}));
    let plan = plan([create(json!({}))]).drift(drift, json!(["v", 0]));
    let plan = plan.schema(attributes(json!({"v": ["map", "string"]})));
    assert_eq!(outline(&plan.diff().drift[0]), [r#"~ v["0"] = "first" -> "changed""#]);
    assert!(plan.terraform().contains(r#""first" -> "changed""#));
}

#[test]
fn a_cause_is_kept_when_its_index_fits_only_the_old_value() {
    let change = update(json!({"v": ["x"]}), json!({"v": {"a": "x"}}));
    let plan = change.replaced_by(json!([["v", 0]])).plan();
    assert!(plan.diff().resources[0].root().get("v").unwrap().contains_cause());
    assert!(plan.terraform().contains("forces replacement"));
}

#[test]
fn a_dynamic_secret_or_write_only_attribute_is_named_as_the_cause() {
    let cases = [
        (json!({"type": "dynamic"}), json!("a"), json!("b")),
        (json!({"type": "string", "sensitive": true}), json!("a"), json!("b")),
        (json!({"type": "string", "write_only": true}), Value::Null, Value::Null),
        // A list that becomes a set has the same JSON.
        (json!({"type": "dynamic"}), json!([1]), json!([1])),
    ];
    for (attribute, before, after) in cases {
        let change = update(json!({"boot": before}), json!({"boot": after}));
        let plan = change.replaced_by(json!([["boot"]])).plan();
        let plan = plan.schema(json!({"attributes": {"boot": attribute}}));
        assert_eq!(plan.outline()[0], "! boot", "{attribute}");
        let text = plan.terraform();
        let is_cause = |line: &str| line.contains("boot") && line.contains("forces replacement");
        assert!(text.lines().any(is_cause), "{text}");
        let text = review(&plan.diff(), Detail::Folded);
        assert!(text.contains("because of boot"), "{text}");
    }
}

#[test]
fn blocks_that_become_unknown_keep_their_old_contents() {
    let cases = [
        ("map", json!({"id": {"port": 22}}), "~ v = {id = {port = 22}} -> unknown"),
        ("list", json!([{"port": 22}]), "~ v = [{port = 22}] -> unknown"),
        ("single", json!({"port": 22}), "~ v = {port = 22} -> unknown"),
    ];
    for (mode, before, line) in cases {
        let plan = update(json!({"v": before}), json!({})).unknown(json!({"v": true})).plan();
        let plan = plan.schema(blocks(mode, attributes(json!({"port": "number"}))));
        assert_shows(&plan, &[line], &["port = 22", "known after apply"]);
    }
}

#[test]
fn blocks_that_become_unknown_inside_a_kept_block_are_a_change() {
    let change = update(json!({"v": {"v": [{"port": 22}]}}), json!({"v": {}}));
    let schema = blocks("single", blocks("list", attributes(json!({"port": "number"}))));
    let plan = change.unknown(json!({"v": {"v": true}})).plan().schema(schema);
    assert_shows(&plan, &["~ v.v = [{port = 22}] -> unknown"], &["known after apply"]);
}

#[test]
fn a_null_in_a_map_that_becomes_unknown_is_a_change() {
    let change = update(json!({"v": {"owner": null}}), json!({"v": {}}));
    let plan = change.unknown(json!({"v": {"owner": true}})).plan();
    let plan = plan.schema(attributes(json!({"v": ["map", "string"]})));
    assert!(plan.outline()[0].ends_with("unknown"));
    assert!(plan.terraform().contains(r#""owner" = (known after apply)"#));
}

#[test]
fn an_empty_string_that_becomes_null_is_a_change() {
    let element = typed(json!(["list", "string"]), json!(["run", ""]), json!(["run", null]));
    assert_shows(&element, &[r#"~ v[1] = "" -> null"#], &[r#""""#, "null"]);
    let attribute = typed(json!("string"), json!(""), Value::Null);
    assert_shows(&attribute, &[r#"- v = """#], &[r#"- v = "" -> null"#]);
}

#[test]
fn a_null_inserted_among_objects_is_a_change() {
    let declared = json!(["list", ["object", {"name": "string"}]]);
    let plan = typed(declared, json!([{"name": "a"}]), json!([null, {"name": "a"}]));
    assert_shows(&plan, &["+ v[0] = null"], &["+ null"]);
}

#[test]
fn white_space_around_a_text_is_a_change() {
    let plan = typed(json!("string"), json!("a\nb"), json!("  a\nb\n\n"));
    let lines = [r#"- v[0] = "a""#, r#"+ v[0] = "  a""#, r#"+ v[2] = """#, r#"+ v[3] = """#];
    assert_shows(&plan, &lines, &["- a", "+   a"]);
}

#[test]
fn a_change_under_a_repeated_json_key_is_not_one_of_layout() {
    let plan = typed(json!("string"), json!(r#"{"a":1,"a":2}"#), json!(r#"{"a":9,"a":2}"#));
    let line = r#"~ v = "{\"a\":1,\"a\":2}" -> "{\"a\":9,\"a\":2}""#;
    assert_shows(&plan, &[line], &["9"]);
}

#[test]
fn a_block_that_lost_its_mark_is_still_hidden() {
    let user = json!({"name": "hush-hush", "login": [{"password": "hush-hush"}]});
    let plan = create(json!({"v": [user]})).marks(json!({"v": [{"name": true}]})).plan();
    assert_eq!(plan.outline(), ["+ v = [{login = [{password = hidden}], name = hidden}]"]);
    plan.assert_hides("hush-hush", "under a sensitive for_each");
}

#[test]
fn a_set_of_blocks_that_becomes_sensitive_hides_its_old_elements() {
    let side = |name| json!({"v": [{"name": name, "value": "s3c"}]});
    let plan = update(side("a"), side("b")).change("after_sensitive", json!({"v": true})).plan();
    let plan = plan.schema(blocks("set", attributes(json!({"name": "string", "value": "string"}))));
    assert_eq!(plan.outline(), ["~ v = hidden"]);
    plan.assert_hides("s3c", "the old element");
}

#[test]
fn the_output_of_terraform_data_does_not_repeat_its_secret_input() {
    let cases = [
        (json!("hush-hush"), json!(true), "hush-hush"),
        (json!("s3c"), json!(true), "s3c"),
        (json!({"n": 1, "password": "s3c"}), json!({"password": true}), "s3c"),
        (json!(["open", "s3c"]), json!([false, true]), "s3c"),
        (json!({"pin": 4711}), json!({"pin": true}), "4711"),
    ];
    for (input, mask, secret) in cases {
        let change = update(json!({"input": input, "output": input}), json!({"input": "new"}));
        let change = change.change("before_sensitive", json!({"input": mask}));
        let plan = change.unknown(json!({"output": true})).at("terraform_data.a").plan();
        plan.assert_hides(secret, &input.to_string());
    }
}
