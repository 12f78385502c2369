//! Made-up plans that have a `configuration` and a `prior_state`.

use plandiff::causes::Verdict;
use plandiff::render;
use plandiff::tree::{Change, Diff};
use serde_json::{Value, json};

use crate::support::{Entry, MadeUp, entry, plan, text};

/// In a new value, this stands for one that is known after apply.
pub(super) const UNKNOWN: &str = "?";

#[derive(Default)]
pub(super) struct World {
    entries: Vec<Entry>,
    stored: Vec<Value>,
    root_module: Value,
}

/// Returns an entry whose actions follow from the sides that it has.
pub(super) fn change(address: &str, before: Value, mut after: Value) -> Entry {
    let action = match (&before, &after) {
        _ if address.contains("data.") => "read",
        (Value::Null, _) => "create",
        (_, Value::Null) => "delete",
        _ if before == after => "no-op",
        _ => "update",
    };
    let unknown = take_unknown(&mut after);
    let mode = if action == "read" { "data" } else { "managed" };
    let module = address.rsplit_once(".demo_").map(|(module, _)| module).filter(|it| *it != "data");
    let local = address.strip_prefix(module.unwrap_or_default()).unwrap();
    let entry = entry(&[action], before, after).unknown(unknown).at(local);
    entry.field("address", address).field("mode", mode).field("module_address", module)
}

pub(super) fn gone(address: &str, before: Value) -> Entry {
    change(address, before, Value::Null)
}

pub(super) fn new(address: &str, after: Value) -> Entry {
    change(address, Value::Null, after)
}

/// Returns the replacement of an object, whose `id` becomes unknown, for one attribute's sake.
pub(super) fn replaced(address: &str, id: &str, (name, old, new): (&str, &str, &str)) -> Entry {
    change(address, json!({"id": id, name: old}), json!({"id": UNKNOWN, name: new}))
        .replaced_by(json!([[name]]))
}

fn take_unknown(value: &mut Value) -> Value {
    match value {
        Value::Object(members) => {
            let mask = members.iter_mut().map(|(key, it)| (key.clone(), take_unknown(it)));
            let mask: Value = mask.collect();
            members.retain(|key, _| mask[key] != true);
            mask
        }
        Value::Array(elements) => elements.iter_mut().map(take_unknown).collect(),
        _ if *value == UNKNOWN => value.take().is_string().into(),
        _ => false.into(),
    }
}

/// Spells arguments as a plan does. A text is a list of references, and anything else a literal.
fn expressions(arguments: Value) -> Value {
    let Value::Object(arguments) = arguments else { return json!({}) };
    let expression = |value| match value {
        Value::String(list) if list.is_empty() => json!({}),
        Value::String(list) => json!({"references": list.split_whitespace().collect::<Vec<_>>()}),
        Value::Array(blocks) => blocks.into_iter().map(expressions).collect(),
        literal => json!({"constant_value": literal}),
    };
    arguments.into_iter().map(|(name, value)| (name, expression(value))).collect()
}

impl World {
    /// Adds a change, and its object to the state with these dependencies.
    pub(super) fn with(mut self, entry: Entry, dependencies: &[&str]) -> Self {
        if !entry.0["change"]["before"].is_null() {
            self.stored.push(json!({"address": entry.0["address"], "depends_on": dependencies}));
        }
        self.entries.push(entry);
        self
    }

    /// Adds a change, and declares its block.
    pub(super) fn declared(self, entry: Entry, arguments: Value, dependencies: &[&str]) -> Self {
        let address = entry.0["address"].as_str().unwrap().split('[').next().unwrap().to_owned();
        self.block("", &address, arguments).with(entry, dependencies)
    }

    /// Declares a resource in a module of the root, or in the root for `""`.
    pub(super) fn block(self, module: &str, address: &str, arguments: Value) -> Self {
        self.resource(module, json!({"address": address, "expressions": expressions(arguments)}))
    }

    pub(super) fn resource(mut self, module: &str, resource: Value) -> Self {
        let body = match module {
            "" => &mut self.root_module,
            _ => &mut self.root_module["module_calls"][module]["module"],
        };
        match &mut body["resources"] {
            Value::Array(resources) => resources.push(resource),
            none => *none = Value::Array(vec![resource]),
        }
        self
    }

    /// Sets a module's inputs, and the references of its output `out`.
    pub(super) fn call(mut self, module: &str, inputs: Value, output: &str) -> Self {
        let call = &mut self.root_module["module_calls"][module];
        call["expressions"] = expressions(inputs);
        call["module"]["outputs"]["out"]["expression"] = json!({"references": [output]});
        self
    }

    pub(super) fn plan(self) -> MadeUp {
        let root_module = if self.root_module.is_null() { json!({}) } else { self.root_module };
        let (mut configuration, mut state) = (json!({}), json!({}));
        configuration["root_module"] = root_module;
        state["values"]["root_module"]["resources"] = self.stored.into();
        plan(self.entries).field("configuration", configuration).field("prior_state", state)
    }

    pub(super) fn diff(self) -> Diff {
        self.plan().diff()
    }
}

pub(super) fn find<'a>(diff: &'a Diff, address: &str) -> &'a Change {
    diff.resources.iter().find(|change| change.address == address).unwrap()
}

/// Returns a cause in short: `follows [demo_a.x] net<demo_a.x:id`.
pub(super) fn cause(diff: &Diff, address: &str) -> String {
    let cause = &find(diff, address).cause;
    let verdict = match cause.verdict {
        Verdict::Own => "own",
        Verdict::Follows => "follows",
        Verdict::Undecided => "undecided",
    };
    let links = cause.links.iter().map(|link| match &link.source {
        Some(source) if source.is_drift => format!("{}<drift:{}", link.path, source.address),
        Some(source) => format!("{}<{}:{}", link.path, source.address, source.path),
        None => format!("{}<?", link.path),
    });
    let head = format!("{verdict} [{}]", cause.roots.join(" "));
    [head].into_iter().chain(links).collect::<Vec<_>>().join(" ")
}

pub(super) fn renames(diff: &Diff) -> Vec<String> {
    diff.renames.iter().map(|rename| format!("{} > {}", rename.from, rename.to)).collect()
}

pub(super) fn moved(diff: &Diff) -> String {
    text(|out| render::moved(diff, None, out))
}
