//! Writes resources as Terraform's plan JSON has them, with the parts that a diff passes over.

use serde_json::{Map, Value, json};

const PROVIDER: &str = "registry.terraform.io/example/demo";

/// The attributes that the schemas and the masks call sensitive.
const SENSITIVE: [&str; 4] = ["password", "token", "access_key", "recovery_code"];

pub(crate) struct Resource {
    pub(crate) type_name: &'static str,
    pub(crate) before: Option<Value>,
    pub(crate) after: Value,
}

pub(crate) fn plan(resources: &[Resource]) -> Vec<u8> {
    let state = |side: fn(&Resource) -> Option<&Value>| {
        let listed = resources.iter().enumerate().filter_map(|(index, resource)| {
            let values = side(resource)?;
            let rest = [("values", values.clone()), ("sensitive_values", mask(values, &SENSITIVE))];
            Some(entry(index, resource, rest))
        });
        json!({"root_module": {"resources": listed.collect::<Value>()}})
    };
    let changes = (resources.iter().enumerate())
        .map(|(index, resource)| entry(index, resource, [("change", change(resource))]));
    let plan = Value::from_iter([
        ("format_version", json!("1.2")),
        ("planned_values", state(|resource| Some(&resource.after))),
        ("resource_changes", changes.collect()),
        ("prior_state", json!({"values": state(|resource| resource.before.as_ref())})),
    ]);
    plan.to_string().into_bytes()
}

fn entry<const N: usize>(index: usize, resource: &Resource, rest: [(&str, Value); N]) -> Value {
    let head = [
        ("address", json!(format!("{}.all[{index}]", resource.type_name))),
        ("mode", json!("managed")),
        ("type", json!(resource.type_name)),
        ("name", json!("all")),
        ("index", json!(index)),
        ("provider_name", json!(PROVIDER)),
    ];
    head.into_iter().chain(rest).collect()
}

fn change(Resource { before, after, .. }: &Resource) -> Value {
    let (action, unknown) = match before {
        Some(before) if before == after => ("no-op", json!({})),
        Some(_) => ("update", mask(after, &[])),
        None => ("create", mask(after, &[])),
    };
    json!({
        "actions": [action],
        "before": before,
        "after": after,
        "after_unknown": unknown,
        "before_sensitive": before.as_ref().map_or(json!(false), |before| mask(before, &SENSITIVE)),
        "after_sensitive": mask(after, &SENSITIVE),
    })
}

/// Returns a mask that is true under `keys`. Like a real one, it repeats every container.
fn mask(value: &Value, keys: &[&str]) -> Value {
    match value {
        Value::Array(elements) => elements.iter().map(|element| mask(element, keys)).collect(),
        Value::Object(members) => (members.iter())
            .map(|(key, member)| {
                (key, if keys.contains(&key.as_str()) { json!(true) } else { mask(member, keys) })
            })
            .filter(|(_, mask)| *mask != false)
            .collect(),
        _ => json!(false),
    }
}

/// Returns provider schemas that fit the resources. Their lists of objects are sets.
pub(crate) fn schemas(resources: &[Resource]) -> Vec<u8> {
    let attribute = |(name, value): (&String, &Value)| {
        let declared = match value {
            Value::String(_) => json!("string"),
            Value::Array(_) => json!(["set", "dynamic"]),
            _ => json!("dynamic"),
        };
        (name.clone(), json!({"type": declared, "sensitive": SENSITIVE.contains(&name.as_str())}))
    };
    let mut types = Map::new();
    for resource in resources {
        types.entry(resource.type_name).or_insert_with(|| {
            let attributes = resource.after.as_object().into_iter().flatten().map(attribute);
            json!({"block": {"attributes": attributes.collect::<Value>()}})
        });
    }
    let file = json!({"format_version": "1.0", "provider_schemas": {PROVIDER: {"resource_schemas": types}}});
    file.to_string().into_bytes()
}
