//! Changes to resources and outputs, drift, and invocations of actions.

use serde_json::{Value, json};

use super::entry::{Entry, Section, push};
use super::schema::{Body, Type};
use super::value::Place;
use super::{Data, FUEL, Flavour, Generator, Item};

const ACTIONS: [&[&str]; 12] = [
    &["update"],
    &["update"],
    &["update"],
    &["update"],
    &["delete", "create"],
    &["create", "delete"],
    &["create"],
    &["delete"],
    &["read"],
    &["forget"],
    &["create", "forget"],
    &["no-op"],
];

impl Generator<'_> {
    /// Adds a resource, and perhaps its drift and further instances.
    pub(super) fn resource(&mut self, body: &Body, entries: &mut Vec<Entry>, envelope: &mut Value) {
        let is_declared = body.members.get("vault").is_some_and(|vault| vault.is_sensitive);
        let is_declared = is_declared && self.has_schema;
        let may_plant = is_declared || self.may_mark(Place::KNOWN);
        let planted = (may_plant && self.choose.one_in(2)).then(|| self.plant());

        let actions = self.choose.among(&ACTIONS);
        let (before, after) = match actions {
            ["create" | "read"] => (Item::null(), self.root(body, Place::PLANNED)),
            ["delete" | "forget"] => (self.root(body, Place::KNOWN), Item::null()),
            _ => {
                let before = self.root(body, Place::KNOWN);
                let is_kept = actions == ["no-op"];
                let after = if is_kept {
                    before.clone()
                } else {
                    self.edited(&before, body, Place::PLANNED)
                };
                (before, after)
            }
        };
        let mut older = (!before.is_null() && actions != ["read"] && self.choose.one_in(3))
            .then(|| self.edited(&before, body, Place::KNOWN));
        let mut entry = self.described(actions, before, after);
        if let Some(planted) = planted {
            // The older `vault` may count on the mark of the one that is about to be replaced.
            if let Some(Item { data: Data::Object(members), .. }) = &mut older {
                members.insert("vault".to_owned(), Item::null());
            }
            let mark = (!is_declared).then(|| self.mark());
            // A mark on one side is enough, and the other side may hold the same secret.
            let mut sides = [&mut entry.before, &mut entry.after];
            sides.rotate_left(self.choose.below(2));
            let mut source = Item { mark, ..planted.source };
            for side in sides {
                if let Data::Object(members) = &mut side.data {
                    members.insert("vault".to_owned(), source.clone());
                    members.insert("echo".to_owned(), planted.copy.clone());
                    source.mark = source.mark.filter(|_| self.choose.one_in(2));
                }
            }
        }
        if let Some(older) = older {
            entries.push(self.drift(&entry, older, envelope));
        }
        for _ in 0..if self.choose.one_in(4) { self.choose.below(4) } else { 0 } {
            entries.push(entry.instance(&self.next_serial().into()));
        }
        entries.push(entry);
    }

    fn root(&mut self, body: &Body, place: Place) -> Item {
        self.fuel = FUEL;
        let mut root = Item::from(self.members(&body.members, place));
        root.stray_unknown = self.stray_unknown(place);
        self.repeat_an_attribute(&mut root);
        root
    }

    fn edited(&mut self, root: &Item, body: &Body, place: Place) -> Item {
        self.fuel = FUEL;
        let mut edited = root.clone();
        if let Data::Object(object) = &mut edited.data {
            self.edit_members(object, &body.members, place);
        }
        self.repeat_an_attribute(&mut edited);
        edited
    }

    /// As `tags_all` repeats `tags`, which a digest says once. `echo` is also left unmarked
    /// here, for a planted copy to take its place.
    fn repeat_an_attribute(&mut self, root: &mut Item) {
        let Data::Object(members) = &mut root.data else { return };
        let is_plain = |item: &&Item| !self.has_secrets || item.is_null();
        let copy = members.values().find(is_plain).cloned().unwrap_or_else(Item::null);
        members.insert("echo".to_owned(), Item { mark: None, ..copy });
    }

    fn described(&mut self, actions: &[&str], before: Item, after: Item) -> Entry {
        let section = if self.choose.one_in(16) { Section::Deferred } else { Section::Resources };
        let (mode, prefix) = if actions == ["read"] { ("data", "data.") } else { ("managed", "") };
        let name = format!("r{}", self.next_serial());
        let mut entry = Entry::new(section, &format!("{prefix}demo_thing.{name}"), before, after);
        entry.has_placeholders = self.flavour == Flavour::Confused || !self.choose.one_in(8);
        if actions.len() == 2 {
            let side = if self.choose.one_in(2) { &entry.before } else { &entry.after };
            let paths: Vec<_> = (0..self.choose.below(4)).map(|_| self.path(side)).collect();
            entry.fields["change"]["replace_paths"] = paths.into();
        }
        let fields = &mut entry.fields;
        (fields["mode"], fields["name"]) = (mode.into(), name.into());
        fields["change"]["actions"] = actions.into();
        if self.choose.one_in(6) {
            let id = self.known_secret(2).unwrap_or_else(|| self.public_text());
            fields["change"]["importing"] = self.choose.among(&[
                json!({"id": id}),
                json!({"identity": {"name": id}}),
                json!({"unknown": true}),
            ]);
        }
        if self.choose.one_in(4) {
            let reasons =
                ["replace_because_tainted", "delete_because_each_key", "replace_by_request"];
            fields["action_reason"] = self.choose.among(&reasons).into();
        }
        for field in ["previous_address", "deposed", "module_address"] {
            if self.choose.one_in(10) {
                fields[field] = self.odd_text().into();
            }
        }
        for field in ["action_reason", "name", "index"] {
            if self.confuses(12) {
                fields[field] = self.junk();
            }
        }
        if self.confuses(16) {
            fields["change"]["actions"] = json!([format!("x{}", self.odd_text())]);
        }
        if self.choose.one_in(4) { entry.instance(&self.odd_text().into()) } else { entry }
    }

    fn drift(&mut self, of: &Entry, older: Item, envelope: &mut Value) -> Entry {
        let mut drift = Entry::new(Section::Drift, of.address(), older, of.before.clone());
        drift.fields["change"]["actions"] = json!(["update"]);
        drift.relevant = (0..self.choose.below(4))
            .map(|_| if self.choose.one_in(3) { json!([]) } else { self.path(&drift.before) })
            .collect();
        for path in &drift.relevant {
            let relevant = json!({"resource": of.address(), "attribute": path});
            push(&mut envelope["relevant_attributes"], relevant);
        }
        drift
    }

    pub(super) fn output(&mut self) -> Entry {
        let before = self.item(&Type::Dynamic, Place::KNOWN);
        let mut after = before.clone();
        self.edit(&mut after, &Type::Dynamic, Place::PLANNED);
        let address = format!("output.{}_{}", self.public_key(), self.next_serial());
        let action = if before.is_null() { "create" } else { "update" };
        let mut entry = Entry::new(Section::Outputs, &address, before, after);
        entry.fields["change"]["actions"] = json!([action]);
        entry
    }

    pub(super) fn invocation(&mut self, body: &Body) -> Entry {
        let config = self.root(body, Place::PLANNED);
        let mut entry =
            Entry::new(Section::Invocations, "action.demo_thing.a", Item::null(), config);
        entry.fields["lifecycle_action_trigger"] = json!({
            "triggering_resource_address": self.odd_text(),
            "action_trigger_event": self.odd_text(),
        });
        entry
    }
}
