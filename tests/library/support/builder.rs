//! Small made-up plans.

use plandiff::tree::Diff;
use plandiff::{Options, Plan, Policy, Schemas};
use serde_json::{Value, json};

use super::{assert_absent, outline, terraform};

pub(crate) const PROVIDER: &str = "registry.terraform.io/example/demo";

/// One entry of `resource_changes` or `resource_drift`.
#[derive(Clone)]
pub(crate) struct Entry(pub(crate) Value);

/// Returns a change to `demo_thing.main`, with masks that mark nothing.
pub(crate) fn entry(actions: &[&str], before: Value, after: Value) -> Entry {
    Entry(json!({
        "address": "demo_thing.main", "mode": "managed", "type": "demo_thing", "name": "main",
        "provider_name": PROVIDER,
        "change": {"actions": actions, "after_unknown": {}},
    }))
    .change("before", before)
    .change("after", after)
    .marks(json!(false))
}

pub(crate) fn update(before: Value, after: Value) -> Entry {
    entry(&["update"], before, after)
}

pub(crate) fn create(after: Value) -> Entry {
    entry(&["create"], Value::Null, after)
}

impl Entry {
    /// Sets a field of the entry itself.
    pub(crate) fn field(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.0[key] = value.into();
        self
    }

    /// Sets a field of its `change`.
    pub(crate) fn change(mut self, key: &str, value: Value) -> Self {
        self.0["change"][key] = value;
        self
    }

    /// Sets the address, and from it the type and the name.
    pub(crate) fn at(self, address: &str) -> Self {
        let mut parts = address.split('[').next().unwrap().rsplit('.');
        let (name, type_name) = (parts.next(), parts.next());
        self.field("address", address).field("type", type_name).field("name", name)
    }

    /// Sets both sensitivity masks.
    pub(crate) fn marks(self, mask: Value) -> Self {
        self.change("before_sensitive", mask.clone()).change("after_sensitive", mask)
    }

    /// Drops both sensitivity masks, as in a plan from before Terraform 0.15.
    pub(crate) fn without_masks(mut self) -> Self {
        self.0["change"].as_object_mut().unwrap().retain(|key, _| !key.ends_with("_sensitive"));
        self
    }

    pub(crate) fn unknown(self, mask: Value) -> Self {
        self.change("after_unknown", mask)
    }

    /// Makes this a replacement, with `paths` as its causes.
    pub(crate) fn replaced_by(self, paths: Value) -> Self {
        self.change("actions", json!(["delete", "create"])).change("replace_paths", paths)
    }

    /// Returns a plan with this entry alone.
    pub(crate) fn plan(self) -> MadeUp {
        plan([self])
    }
}

/// A plan, with the schemas that go with it.
#[derive(Clone)]
pub(crate) struct MadeUp {
    pub(crate) json: Value,
    schemas: Schemas,
}

pub(crate) fn plan(entries: impl IntoIterator<Item = Entry>) -> MadeUp {
    let entries: Vec<_> = entries.into_iter().map(|entry| entry.0).collect();
    let json = json!({"format_version": "1.2", "resource_changes": entries});
    MadeUp { json, schemas: Schemas::default() }
}

/// Returns a schema block from the names of its attributes and their types.
pub(crate) fn attributes(mut types: Value) -> Value {
    for attribute in types.as_object_mut().unwrap().values_mut() {
        *attribute = json!({"type": attribute.take()});
    }
    json!({"attributes": types})
}

impl MadeUp {
    /// Sets a top-level field.
    pub(crate) fn field(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.json[key] = value.into();
        self
    }

    /// Sets the one drift entry, and the path into it that the plan depends on.
    pub(crate) fn drift(self, entry: Entry, relevant: Value) -> Self {
        let mut reference = json!({"resource": entry.0["address"]});
        reference["attribute"] = relevant;
        self.field("resource_drift", [entry.0]).field("relevant_attributes", [reference])
    }

    pub(crate) fn output(mut self, name: &str, mut entry: Entry) -> Self {
        self.json["output_changes"][name] = entry.0["change"].take();
        self
    }

    pub(crate) fn variable(mut self, name: &str, value: impl Into<Value>, sensitive: bool) -> Self {
        self.json["variables"][name]["value"] = value.into();
        self.json["configuration"]["root_module"]["variables"][name]["sensitive"] =
            sensitive.into();
        self
    }

    /// Sets the schema of `demo_thing`.
    pub(crate) fn schema(self, block: Value) -> Self {
        let mut providers = json!({});
        providers[PROVIDER]["resource_schemas"]["demo_thing"]["block"] = block;
        self.providers(providers)
    }

    pub(crate) fn providers(self, providers: Value) -> Self {
        let mut file = json!({"format_version": "1.0"});
        file["provider_schemas"] = providers;
        Self { schemas: Schemas::parse(file.to_string()).unwrap(), ..self }
    }

    pub(crate) fn text(&self) -> String {
        self.json.to_string()
    }

    pub(crate) fn parse(&self) -> Plan {
        Plan::parse(self.text()).unwrap()
    }

    pub(crate) fn diff(&self) -> Diff {
        self.diff_with(Options::default())
    }

    pub(crate) fn diff_with(&self, options: Options) -> Diff {
        plandiff::diff(&self.parse(), &options.schemas(self.schemas.clone())).unwrap()
    }

    /// Returns the outline of the first resource.
    pub(crate) fn outline(&self) -> Vec<String> {
        outline(&self.diff().resources[0])
    }

    /// Returns the `terraform` format, paired as Terraform pairs.
    pub(crate) fn terraform(&self) -> String {
        terraform(&self.diff_with(Options::default().policy(Policy::Terraform)))
    }

    /// Asserts that `secret` is in the plan, and in no format under either policy.
    #[track_caller]
    pub(crate) fn assert_hides(&self, secret: &str, why: &str) {
        assert!(self.text().contains(secret), "{why}: the plan does not hold {secret}");
        for policy in [Policy::Review, Policy::Terraform] {
            assert_absent(&self.diff_with(Options::default().policy(policy)), &[secret], why);
        }
    }
}
