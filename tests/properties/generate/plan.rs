//! Whole plans.

use serde_json::{Value, json};

use super::entry::{Entry, PROVIDER, Section, push};
use super::item::Mark;
use super::schema::{Body, Member, Type};
use super::{Data, FUEL, Flavour, Format, Generator, Item, MARKER};

/// A plan, with the truth about it.
#[derive(Clone)]
pub(crate) struct Case {
    pub(crate) entries: Vec<Entry>,
    pub(crate) schema: Option<Vec<u8>>,
    pub(crate) is_confused: bool,
    /// Whether there is any ground for hiding a value.
    pub(crate) may_hide: bool,
    pub(crate) has_planted_secrets: bool,
    /// Everything in the plan but its entries.
    envelope: Value,
}

impl Case {
    pub(crate) fn new(bytes: &[u8], flavour: Flavour) -> Self {
        let mut generator = Generator::new(bytes, flavour);
        generator.fuel = FUEL;
        let mut body = generator.body(2, true);
        let is_sensitive = generator.has_secrets && generator.choose.one_in(3);
        let vault = Member { is_sensitive, ..Type::Dynamic.into() };
        body.add_attribute("vault", vault, json!({"type": "dynamic"}));
        body.add_attribute("echo", Type::Dynamic.into(), json!({"type": "dynamic"}));
        let types = json!({"demo_thing": {"version": 0, "block": body.json}});
        let schemas = json!({"format_version": "1.0", "provider_schemas": {PROVIDER: {
            "resource_schemas": types, "data_source_schemas": types, "action_schemas": types,
        }}});
        let schema = generator.has_schema.then(|| schemas.to_string().into_bytes());
        Self { schema, ..generator.case(&body) }
    }

    /// Makes a plan for the first resource type in any bytes that may be a schema.
    pub(crate) fn for_schema(bytes: &[u8]) -> Self {
        fn first(object: &Value) -> (&str, &Value) {
            let member = object.as_object().and_then(|members| members.iter().next());
            member.map_or(("", &Value::Null), |(name, value)| (name, value))
        }
        let json = serde_json::from_slice(bytes).unwrap_or(Value::Null);
        let (provider, schemas) = first(&json["provider_schemas"]);
        let (type_name, schema) = first(&schemas["resource_schemas"]);
        // The bytes may spell anything, so no secret is planted that could be taken for theirs.
        let mut generator = Generator::new(bytes, Flavour::Confused);
        generator.has_secrets = false;
        let mut case = generator.case(&Body::read(&schema["block"]));
        for entry in &mut case.entries {
            entry.fields["provider_name"] = provider.into();
            entry.fields["type"] = type_name.into();
        }
        Self { schema: Some(bytes.to_vec()), may_hide: true, ..case }
    }

    /// Makes a plan in which one text becomes another. Each has a secret where it has a `$`.
    pub(crate) fn for_texts(choices: &[u8], old: &str, new: &str) -> Self {
        let mut generator = Generator::new(choices, Flavour::Documents);
        let encoding =
            generator.choose.one_in(2).then(|| generator.choose.among(&Format::ENCODINGS));
        let secret = generator.fresh_secret();
        let side = |text: &str| {
            let text = Item::scalar(text.replace('$', &secret));
            Item::object([("text", encoding.into_iter().fold(text, Item::spelled))])
        };
        let mut entry = Entry::new(Section::Resources, "demo_thing.text", side(old), side(new));
        entry.fields["change"]["actions"] = json!(["update"]);
        let mut envelope = json!({"format_version": "1.2"});
        let may_hide = old.contains('$') || new.contains('$');
        if may_hide {
            add_variable(&mut envelope, secret.into());
        }
        Self::of(vec![entry], envelope, may_hide)
    }

    /// Makes a well-formed plan without a schema, which hides nothing but planted secrets.
    pub(super) fn of(entries: Vec<Entry>, envelope: Value, may_hide: bool) -> Self {
        Self {
            entries,
            schema: None,
            is_confused: false,
            may_hide,
            has_planted_secrets: may_hide,
            envelope,
        }
    }

    pub(crate) fn plan(&self) -> Value {
        let mut plan = self.envelope.clone();
        self.entries.iter().for_each(|entry| entry.add_to(&mut plan));
        plan
    }

    /// Returns the plan in which each old value is updated to itself.
    pub(crate) fn unchanged(&self) -> Self {
        Self { entries: self.entries.iter().map(Entry::unchanged).collect(), ..self.clone() }
    }

    /// Returns the plan with one more new secret in one resource, if any can have it.
    pub(crate) fn with_password(&self, serial: usize) -> Option<Self> {
        let mut case = self.has_planted_secrets.then(|| self.clone())?;
        let is_applied = |entry: &&mut Entry| {
            entry.section == Section::Resources && entry.has_masks && !entry.does("no-op")
        };
        let after = &mut case.entries.iter_mut().find(is_applied)?.after;
        let (Data::Object(members), None) = (&mut after.data, &after.stray_unknown) else {
            return None;
        };
        let password = Item::scalar(format!("{MARKER}-{serial}"));
        members.insert("password".to_owned(), Item { mark: Some(Mark::True), ..password });
        Some(case)
    }
}

pub(super) fn add_variable(envelope: &mut Value, value: Value) {
    envelope["configuration"]["root_module"]["variables"]["v"] =
        json!({"sensitive": true, "default": value});
    envelope["variables"]["v"]["value"] = value;
}

fn add_module_variable(envelope: &mut Value, value: &Value) {
    envelope["configuration"]["root_module"]["module_calls"]["m"] = json!({
        "expressions": {"v": {"constant_value": value}},
        "module": {"variables": {"v": {"sensitive": true}}},
    });
}

fn add_stored_object(envelope: &mut Value, value: &Value) {
    envelope["prior_state"]["values"]["root_module"]["resources"] = json!([{
        "address": "data.demo_read.v", "mode": "data",
        "values": {"v": value}, "sensitive_values": {"v": true},
    }]);
}

impl Generator<'_> {
    fn case(&mut self, body: &Body) -> Case {
        let mut envelope = json!({"format_version": "1.2", "planned_values": {}});
        if self.has_secrets && self.choose.one_in(3) {
            let secret = self.plant().source.value();
            match self.choose.below(3) {
                0 => add_variable(&mut envelope, secret),
                1 => add_module_variable(&mut envelope, &secret),
                _ => add_stored_object(&mut envelope, &secret),
            }
        }
        for field in ["prior_state", "configuration"] {
            if envelope[field].is_null() && self.confuses(4) {
                envelope[field] = self.junk();
            }
        }
        let mut entries = Vec::new();
        for _ in 0..=self.choose.below(3) {
            self.resource(body, &mut entries, &mut envelope);
        }
        self.fuel = FUEL;
        entries.extend(self.several(2, Self::output));
        if self.has_masks && self.choose.one_in(8) {
            entries.push(self.invocation(body));
        }
        if self.choose.one_in(8) {
            let message = self.known_secret(1).unwrap_or_default() + &self.odd_text();
            let address = json!({"to_display": self.odd_text()});
            let problems = json!([{"message": message}]);
            let instance = json!({"address": address, "status": "fail", "problems": problems});
            envelope["checks"] = json!([{"status": "fail", "instances": [instance]}]);
        }
        envelope["errored"] = self.choose.one_in(16).into();
        envelope["complete"] = (!self.choose.one_in(16)).into();
        if self.confuses(12) {
            push(&mut envelope["resource_changes"], self.junk());
        }
        for entry in &mut entries {
            entry.has_masks = self.has_masks;
        }
        let (is_confused, may_hide) =
            (self.flavour == Flavour::Confused, self.has_secrets || !self.has_masks);
        Case {
            entries,
            schema: None,
            is_confused,
            may_hide,
            has_planted_secrets: self.has_secrets,
            envelope,
        }
    }
}
