//! The `json` format against its published schemas.

use plandiff::{Options, Policy, render};
use serde_json::{Value, json};

use crate::support::{corpus, create, entry, json, plan, text, update};

struct Validator(boon::Schemas, boon::SchemaIndex);

impl Validator {
    fn new(file: &str) -> Self {
        let mut schemas = boon::Schemas::new();
        let path = format!("{}/docs/{file}", env!("CARGO_MANIFEST_DIR"));
        let index = boon::Compiler::new().compile(&path, &mut schemas).unwrap();
        Self(schemas, index)
    }

    fn check(&self, document: &Value) -> Result<(), String> {
        self.0.validate(document, self.1).map_err(|error| format!("{error:#}"))
    }
}

#[test]
fn the_diff_of_every_real_plan_is_valid() {
    let validator = Validator::new("diff.schema.json");
    for case in corpus::all() {
        let bare = plandiff::diff(&case.plan(), &Options::default()).unwrap();
        for diff in [case.diff(Policy::Review), case.diff(Policy::Terraform), bare] {
            let line = text(|out| render::json(&diff, Some(&case.name), out));
            assert_eq!(
                validator.check(&serde_json::from_str(&line).unwrap()),
                Ok(()),
                "{}",
                case.name
            );
        }
    }
}

#[test]
fn the_fields_that_no_real_plan_has_are_valid() {
    let deferred = json!({"reason": "absent_prereq", "resource_change": create(json!({"v": 1})).0});
    let odd =
        entry(&["Teleport"], json!({"v": 1}), json!({"v": [2], "w": 1})).field("mode", "borrowed");
    let odd =
        odd.field("action_reason", "odd").marks(json!({"w": 1})).unknown(json!({"v": {"a": true}}));
    let write_only = update(json!({"w": null}), json!({"w": null})).replaced_by(json!([["w"]]));
    let imported = create(json!({})).change("importing", json!({"identity": {"id": 1}}));
    let plan = plan([]).field("resource_changes", [odd.0, write_only.0, imported.0, json!(1)]);
    let plan = plan.schema(json!({"attributes": {"w": {"type": "string", "write_only": true}}}));
    let document = json(&plan.field("deferred_changes", [deferred]).diff());
    assert_eq!(Validator::new("diff.schema.json").check(&document), Ok(()));
}

#[test]
fn the_schema_refuses_what_the_format_never_holds() {
    let validator = Validator::new("diff.schema.json");
    let valid = json(&update(json!({"v": 1}), json!({"v": 2})).plan().diff());
    assert_eq!(validator.check(&valid), Ok(()));
    let record = "/resources/0/changes/0";
    let faults = [
        ("", "novelty", json!(1)),
        ("/summary", "novelty", json!(1)),
        ("/resources/0", "novelty", json!(1)),
        (record, "novelty", json!(1)),
        (record, "action", json!("move")),
        (record, "action", json!("create")),
        (record, "path", json!([1.5])),
        (record, "sensitive", json!(false)),
        (record, "encoding", json!("json")),
    ];
    for (pointer, key, value) in faults {
        let mut document = valid.clone();
        document.pointer_mut(pointer).unwrap()[key] = value;
        assert!(validator.check(&document).is_err(), "{pointer}/{key}");
    }
}

#[test]
fn comparisons_of_real_plans_are_valid() {
    let validator = Validator::new("comparison.schema.json");
    for names in
        [["seed-gke-first-run", "seed-gke-second-run"], ["crd-update-dev", "crd-update-prod"]]
    {
        let [old, new] = names.map(corpus::case);
        let comparison = plandiff::compare(&old.plan(), &new.plan(), &new.options()).unwrap();
        let line = text(|out| render::comparison_json(&comparison, out));
        assert_eq!(validator.check(&serde_json::from_str(&line).unwrap()), Ok(()), "{names:?}");
    }
}

#[test]
fn the_records_in_the_reference_are_those_of_its_example() {
    let page = include_str!("../../docs/json.md");
    let blocks = page.split("```json\n").skip(1).map(|rest| rest.split("```").next().unwrap());
    let blocks: Vec<Value> = blocks.map(|block| serde_json::from_str(block).unwrap()).collect();
    let change = create(Value::Null).field("change", blocks[0].clone());
    assert_eq!(json(&change.plan().diff())["resources"][0]["changes"], blocks[1]);
}
