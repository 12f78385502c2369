//! One entry of a plan, and how the plan writes it.

use serde_json::{Value, json};

use super::Item;

pub(super) const PROVIDER: &str = "example.com/demo/demo";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Section {
    Resources,
    Deferred,
    Drift,
    Outputs,
    Invocations,
}

#[derive(Clone)]
pub(crate) struct Entry {
    pub(crate) section: Section,
    pub(crate) before: Item,
    pub(crate) after: Item,
    /// For drift, the paths that the plan calls relevant.
    pub(crate) relevant: Vec<Value>,
    /// The entry without its five trees.
    pub(super) fields: Value,
    pub(super) has_masks: bool,
    pub(super) has_placeholders: bool,
}

impl Entry {
    pub(super) fn new(section: Section, address: &str, before: Item, after: Item) -> Self {
        let fields = json!({
            "address": address, "mode": "managed", "type": "demo_thing", "name": "r",
            "provider_name": PROVIDER,
        });
        let relevant = Vec::new();
        Self { section, before, after, relevant, fields, has_masks: true, has_placeholders: true }
    }

    pub(crate) fn address(&self) -> &str {
        self.fields["address"].as_str().unwrap()
    }

    pub(crate) fn does(&self, action: &str) -> bool {
        self.fields["change"]["actions"] == json!([action])
    }

    pub(crate) fn has_replace_paths(&self) -> bool {
        self.fields["change"]["replace_paths"].as_array().is_some_and(|paths| !paths.is_empty())
    }

    pub(super) fn instance(&self, key: &Value) -> Self {
        let mut instance = self.clone();
        let spelled = key.as_str().map_or_else(|| key.to_string(), |key| format!("\"{key}\""));
        instance.fields["address"] = format!("{}[{spelled}]", self.address()).into();
        instance.fields["index"] = key.clone();
        instance
    }

    pub(super) fn unchanged(&self) -> Self {
        let mut unchanged = Self { after: self.before.clone(), ..self.clone() };
        unchanged.fields["change"] = json!({"actions": ["update"]});
        unchanged
    }

    pub(super) fn add_to(&self, plan: &mut Value) {
        let mut entry = self.fields.clone();
        let change = &mut entry["change"];
        change["before"] = self.before.value();
        change["after"] = self.after.written(self.has_placeholders);
        change["after_unknown"] = self.after.unknown_mask();
        if self.has_masks {
            change["before_sensitive"] = self.before.sensitivity_mask();
            change["after_sensitive"] = self.after.sensitivity_mask();
        }
        match self.section {
            Section::Resources => push(&mut plan["resource_changes"], entry),
            Section::Drift => push(&mut plan["resource_drift"], entry),
            Section::Deferred => {
                let deferred = json!({"reason": "absent_prereq", "resource_change": entry});
                push(&mut plan["deferred_changes"], deferred);
            }
            Section::Outputs => {
                let name = self.address().strip_prefix("output.").unwrap();
                plan["output_changes"][name] = change.take();
            }
            Section::Invocations => {
                let mut change = change.take();
                entry["config_values"] = change["after"].take();
                entry["config_unknown"] = change["after_unknown"].take();
                entry["config_sensitive"] = change["after_sensitive"].take();
                push(&mut plan["action_invocations"], entry);
            }
        }
    }
}

/// Appends to a list that may not exist yet.
pub(super) fn push(list: &mut Value, element: Value) {
    match list {
        Value::Array(elements) => elements.push(element),
        _ => *list = json!([element]),
    }
}
