//! The `json` format's records, applied to `before`, give `after`.

use plandiff::tree::{Content, Edit, Node, Shape};
use serde_json::{Value, json};

use crate::generate::Item;

/// Records do not say where the unchanged elements of a set go, since it has no order, and a
/// new or removed collection that they split into its members has no record of its own.
pub(super) fn can_rebuild(root: Node<'_>, after: &Item) -> bool {
    let mut can = root.edit() == Edit::Update;
    root.visit(|_, node| {
        if let Content::Collection(shape) = node.content() {
            let is_split = node.contains_unknown() || node.children().any(Node::contains_cause);
            let is_one_sided = matches!(node.edit(), Edit::Create | Edit::Delete);
            can &= shape != Shape::Set && !(is_split && is_one_sided);
        }
        can
    });
    can && !after.any(&|item| item.stray_unknown.is_some())
}

pub(super) fn rebuild(records: &Value, before: &Item, after: &Item) {
    let patch = Patch { records: records.as_array().unwrap() };
    let rebuilt = patch.apply(&before.value(), Some(&[]), &[]);
    assert_eq!(plain(rebuilt), plain(after.value()), "from {records}");
}

struct Patch<'a> {
    records: &'a [Value],
}

impl Patch<'_> {
    /// Returns what stands at `to` in the new value, given what stood at `from` in the old one.
    fn apply(&self, old: &Value, from: Option<&[Value]>, to: &[Value]) -> Value {
        let at = |action, path| self.with(action).find(|record| steps(&record["path"]) == path);
        if let Some(record) = at("update", to).or(at("create", to)) {
            assert_eq!(plain(record["before"].clone()), plain(old.clone()), "{record}");
            if let Some(from) = from.filter(|_| record["action"] == "update") {
                assert_eq!(steps(record.get("before_path").unwrap_or(&record["path"])), from);
            }
            return record["after"].clone();
        }
        let is_deleted = |step: &Value| {
            let path = from.map(|from| joined(from, step));
            self.with("delete").any(|record| Some(steps(&record["path"])) == path.as_deref())
        };
        let child = |old: &Value, old_step: Option<&Value>, step: &Value| {
            let from = from.zip(old_step).map(|(from, step)| joined(from, step));
            self.apply(old, from.as_deref(), &joined(to, step))
        };
        let created = self.with("create").filter_map(|record| {
            let (last, parent) = steps(&record["path"]).split_last()?;
            (parent == to).then_some(last)
        });
        match old {
            Value::Array(elements) => {
                let (mut placed, mut staying) = (Vec::new(), Vec::new());
                for at in (0..elements.len()).filter(|&at| !is_deleted(&json!(at))) {
                    let path = joined(from.unwrap(), &json!(at));
                    match self.with("move").find(|record| steps(&record["before_path"]) == path) {
                        Some(record) => placed.push((steps(&record["path"]).last(), Some(at))),
                        None => staying.push(at),
                    }
                }
                placed.extend(created.map(|step| (Some(step), None)));
                let length = placed.len() + staying.len();
                let mut staying = staying.into_iter();
                let element = |position| {
                    let step = json!(position);
                    let placed = placed.iter().find(|(place, _)| *place == Some(&step));
                    let at = placed.map_or_else(|| staying.next(), |&(_, at)| at);
                    child(
                        at.map_or(&Value::Null, |at| &elements[at]),
                        at.map(Value::from).as_ref(),
                        &step,
                    )
                };
                (0..length).map(element).collect()
            }
            Value::Object(members) => {
                let kept = members.keys().map(|key| json!(key)).filter(|key| !is_deleted(key));
                let member = |step: Value| {
                    let key = step.as_str().unwrap();
                    (key.to_owned(), child(&old[key], Some(&step), &step))
                };
                kept.chain(created.cloned()).map(member).collect()
            }
            scalar => scalar.clone(),
        }
    }

    fn with(&self, action: &'static str) -> impl Iterator<Item = &Value> {
        self.records.iter().filter(move |record| record["action"] == action)
    }
}

/// Drops the members that are not set.
fn plain(value: Value) -> Value {
    match value {
        Value::Array(elements) => elements.into_iter().map(plain).collect(),
        Value::Object(members) => (members.into_iter())
            .filter(|(_, value)| !value.is_null())
            .map(|(key, value)| (key, plain(value)))
            .collect(),
        scalar => scalar,
    }
}

fn steps(path: &Value) -> &[Value] {
    path.as_array().unwrap()
}

fn joined(path: &[Value], step: &Value) -> Vec<Value> {
    path.iter().chain([step]).cloned().collect()
}
