//! What each release of Terraform and OpenTofu writes differently.

use plandiff::tree::{Action, Content, Shape};
use plandiff::{Options, Schemas};
use serde_json::{Value, json};

use crate::support::{NOTHING, anomalies, attributes, create, entry, outline, plan, update};

fn provider(kind: &str) -> Value {
    let block = attributes(json!({"v": [kind, "number"]}));
    json!({"resource_schemas": {"demo_thing": {"block": block}}})
}

fn shape_of_v(diff: &plandiff::tree::Diff) -> Option<Shape> {
    match diff.resources[0].root().get("v")?.content() {
        Content::Collection(shape) => Some(shape),
        _ => None,
    }
}

#[test]
fn a_schema_is_found_under_each_spelling_of_its_provider() {
    let (terraform, tofu) = ("registry.terraform.io/acme/demo", "registry.opentofu.org/acme/demo");
    let fork = "registry.terraform.io/fork/demo";
    // The schema that must be chosen declares a set, and a rival a list.
    let cases = [
        ("exactly, before a rival on another host", terraform, terraform, Some(tofu)),
        ("by namespace and type", tofu, terraform, Some(fork)),
        ("by type alone", fork, terraform, None),
        ("0.12", "demo", "demo", None),
        ("0.12 with an alias", "demo.west", "demo", None),
        ("a 0.12 plan with later schemas", "demo.west", terraform, None),
        ("a later plan with 0.12 schemas", terraform, "demo", None),
    ];
    for (why, in_plan, in_schemas, rival) in cases {
        let mut providers = json!({in_schemas: provider("set")});
        if let Some(rival) = rival {
            providers[rival] = provider("list");
        }
        let plan = create(json!({"v": [1]})).field("provider_name", in_plan).plan();
        let diff = plan.providers(providers).diff();
        assert_eq!(shape_of_v(&diff), Some(Shape::Set), "{why}");
        assert_eq!(anomalies(&diff), NOTHING, "{why}");
    }
}

#[test]
fn an_ambiguous_provider_is_not_guessed() {
    let providers =
        json!({"a.example/a/demo": provider("set"), "b.example/b/demo": provider("set")});
    let plan = create(json!({"v": [1]})).field("provider_name", "demo").plan();
    assert_eq!(anomalies(&plan.providers(providers).diff()), ["type_not_in_schemas"]);
}

#[test]
fn a_data_source_does_not_take_the_schema_of_a_resource() {
    let mut both = provider("list");
    both["data_source_schemas"] = provider("set")["resource_schemas"].take();
    let read = entry(&["read"], Value::Null, json!({"v": [1]})).field("mode", "data");
    assert_eq!(shape_of_v(&read.plan().providers(json!({"demo": both})).diff()), Some(Shape::Set));
}

#[test]
fn of_several_schema_files_the_first_that_has_a_type_wins() {
    let files = [json!({}), provider("set"), provider("list")].map(|provider| {
        let file = json!({"format_version": "1.0", "provider_schemas": {"demo": provider}});
        Schemas::parse(file.to_string()).unwrap()
    });
    let options = Options::default().schemas(files.into_iter().collect());
    let diff = plandiff::diff(&create(json!({"v": [1]})).plan().parse(), &options).unwrap();
    assert_eq!(shape_of_v(&diff), Some(Shape::Set));
}

#[test]
fn every_type_expression_is_understood() {
    let cases = [
        (json!(["tuple", ["string", ["set", "bool"]]]), json!(["a", [true]])),
        (json!(["object", {"a": "number", "b": "string"}, ["b"]]), json!({"a": 1, "b": "x"})),
        (json!(["map", ["list", "dynamic"]]), json!({"a": [{"b": 1}]})),
    ];
    for (declared, value) in cases {
        let plan = create(json!({"v": value})).plan().schema(attributes(json!({"v": declared})));
        assert_eq!(anomalies(&plan.diff()), NOTHING, "{declared}");
    }
}

#[test]
fn elements_that_were_dropped_as_unknown_are_put_back_before_marks_apply() {
    // Before 1.3, a tuple had no null in place of an unknown element.
    let change = create(json!({"v": ["open", "s3c"]})).unknown(json!({"v": [true, false, false]}));
    let plan = change.change("after_sensitive", json!({"v": [false, false, true]})).plan();
    assert_eq!(plan.outline(), [r#"+ v = [unknown, "open", hidden]"#]);
    assert_eq!(anomalies(&plan.diff()), NOTHING);
}

#[test]
fn false_in_an_object_mask_and_a_missing_side_are_read() {
    let mut change = create(json!({"a": 1})).unknown(json!({"a": false, "id": true}));
    change.0["change"].as_object_mut().unwrap().remove("before");
    assert_eq!(change.plan().outline(), ["+ a = 1", "+ id = unknown"]);

    let mut output = create(Value::Null).unknown(json!(true));
    output.0["change"].as_object_mut().unwrap().remove("after");
    assert_eq!(outline(&plan([]).output("o", output).diff().outputs[0]), ["+  = unknown"]);
}

#[test]
fn all_drift_is_listed_when_the_plan_is_too_old_to_say_what_is_relevant() {
    let drift = update(json!({"v": 1}), json!({"v": 2}));
    for (version, listed) in [("0.2", 1), ("1.0", 1), ("1.2", 0)] {
        let plan = plan([create(json!({}))]).field("resource_drift", [drift.0.clone()]);
        let diff = plan.field("format_version", version).diff();
        assert_eq!((diff.drift.len(), diff.omitted.irrelevant_drift), (listed, 1 - listed));
    }
}

#[test]
fn each_list_of_actions_has_its_meaning_and_its_totals() {
    // The totals are: add, change, destroy, forget.
    let cases: [(&[&str], _, _); 9] = [
        (&["create"], Action::Create, [1, 0, 0, 0]),
        (&["update"], Action::Update, [0, 1, 0, 0]),
        (&["delete"], Action::Delete, [0, 0, 1, 0]),
        (&["read"], Action::Read, [0, 0, 0, 0]),
        (&["delete", "create"], Action::DeleteThenCreate, [1, 0, 1, 0]),
        (&["create", "delete"], Action::CreateThenDelete, [1, 0, 1, 0]),
        (&["forget"], Action::Forget, [0, 0, 0, 1]),
        (&["create", "forget"], Action::CreateAndForget, [1, 0, 0, 1]),
        (&["forget", "create"], Action::CreateAndForget, [1, 0, 0, 1]),
    ];
    for (actions, action, totals) in cases {
        let diff = entry(actions, json!({"v": 1}), json!({"v": 2})).plan().diff();
        let summary = diff.summary;
        assert_eq!(diff.resources[0].action, action);
        assert_eq!([summary.add, summary.change, summary.destroy, summary.forget], totals);
    }
}

#[test]
fn opening_an_ephemeral_resource_is_no_change() {
    let open = entry(&["open"], Value::Null, Value::Null).field("mode", "ephemeral");
    let diff = open.plan().diff();
    assert!(!diff.summary.has_changes());
    assert_eq!(anomalies(&diff), NOTHING);
}

#[test]
fn a_deposed_object_shares_its_address() {
    let deposed = entry(&["delete"], json!({"v": 0}), Value::Null).field("deposed", "1a2b3c4d");
    let diff = plan([update(json!({"v": 1}), json!({"v": 2})), deposed]).diff();
    let keys: Vec<_> = diff.resources.iter().map(|change| change.deposed.as_deref()).collect();
    assert_eq!(keys, [None, Some("1a2b3c4d")]);
}
