//! Plans that each grow in one way for which the obvious algorithm is quadratic.

use fastrand::Rng;
use serde_json::{Value, json};

pub(crate) struct Input {
    pub(crate) plan: Value,
    /// The text of `.plandiff.toml`, which holds more patterns than a command line can.
    pub(crate) config: String,
}

/// Makes an input of so many items.
type Shape = fn(usize) -> Input;

pub(crate) const ALL: &[(&str, Shape)] = &[
    ("A shuffled list", shuffled_list),
    ("A reversed list of objects, all edited", edited_objects),
    ("A text of two lines in random order", repetitive_text),
    ("One line, with every other word edited", long_line),
    ("A YAML document, all edited", edited_yaml),
    ("Attributes that repeat one edit", repeated_attributes),
    ("Resources with one edit in common", alike_resources),
    ("Secrets, each with an unmarked copy", |count| secrets(count, "abcdefghijklmnopqrstuvwxyz")),
    ("The same, of two letters", |count| secrets(count, "ab")),
    ("Drift, with a relevant path for each value", relevant_drift),
    ("A chain of replacements", chain),
    ("Renamed resources", renames),
    ("A pattern `*.NAME` for each address", address_patterns),
    ("A pattern `*.KEY` for each path", path_patterns),
    ("Rules, and new YAML with many values beneath a long key", rules),
];

fn shuffled_list(count: usize) -> Input {
    let before: Vec<_> = (0..count).map(token).collect();
    let mut after = before.clone();
    Rng::with_seed(0).shuffle(&mut after);
    one_update(&json!(before), &json!(after))
}

fn edited_objects(count: usize) -> Input {
    let object = |at, port| json!({"peer": token(at), "zone": at % 3, "port": port});
    let before = (0..count).map(|at| object(at, 80)).collect();
    one_update(&before, &(0..count).rev().map(|at| object(at, 443)).collect())
}

fn repetitive_text(count: usize) -> Input {
    let text = |seed| {
        let mut rng = Rng::with_seed(seed);
        json!((0..count).map(|_| if rng.bool() { "up\n" } else { "down\n" }).collect::<String>())
    };
    one_update(&text(1), &text(2))
}

fn long_line(count: usize) -> Input {
    let line = |offset| joined(count, " ", |at| token(at + at % 2 * offset));
    one_update(&line(0), &line(count))
}

fn edited_yaml(count: usize) -> Input {
    let yaml = |offset| joined(count, "\n", |at| format!("key{at}: {}", token(at + offset)));
    one_update(&yaml(0), &yaml(count))
}

fn repeated_attributes(count: usize) -> Input {
    let side = |size| object(count, |_| json!({"size": size, "tier": size + 1, "zone": "a"}));
    plan([entry("main", &["update"], &side(1), &side(2))])
}

fn alike_resources(count: usize) -> Input {
    let side = |at, team| json!({"id": token(at), "tags": {"team": team}});
    plan((0..count).map(|at| entry(&key(at), &["update"], &side(at, "old"), &side(at, "new"))))
}

fn secrets(count: usize, alphabet: &str) -> Input {
    let secret = |at| random(at, 32, alphabet);
    let after = json!({
        "secrets": object(count, |at| secret(at).into()),
        "copies": object(count, |at| format!("https://app:{}@db", secret(at)).into()),
    });
    let mut entry = entry("main", &["create"], &Value::Null, &after);
    set(&mut entry, "/change", "after_sensitive", json!({"secrets": true}));
    plan([entry])
}

fn relevant_drift(count: usize) -> Input {
    let side = |value| object(count, |at| json!(at + value));
    let path = |at| json!({"resource": "demo_thing.drifted", "attribute": [key(at)]});
    let mut input = one_update(&json!(1), &json!(2));
    let drift = entry("drifted", &["update"], &side(0), &side(count));
    set(&mut input.plan, "", "resource_drift", json!([drift]));
    set(&mut input.plan, "", "relevant_attributes", (0..count).map(path).collect());
    input
}

/// Each resource is replaced because the id of the next becomes unknown.
fn chain(count: usize) -> Input {
    let replaced = |at| {
        let before = json!({"id": token(at), "next": token(at + 1)});
        let mut entry = entry(&key(at), &["delete", "create"], &before, &json!({}));
        set(&mut entry, "/change", "after_unknown", json!({"id": true, "next": true}));
        set(&mut entry, "/change", "replace_paths", json!([["next"]]));
        entry
    };
    let declared = |at| {
        let next = format!("demo_thing.{}", key(at + 1));
        let mut block = resource(&key(at));
        let expressions = json!({"next": {"references": [format!("{next}.id"), next]}});
        set(&mut block, "", "expressions", expressions);
        block
    };
    let mut input = plan((0..count).map(replaced));
    let resources: Value = (0..count).map(declared).collect();
    set(&mut input.plan, "", "configuration", json!({"root_module": {"resources": resources}}));
    input
}

fn renames(count: usize) -> Input {
    plan((0..count).flat_map(|at| {
        let values = json!({"name": token(at), "size": "small"});
        let mut gone = entry(&format!("old{at}"), &["delete"], &values, &Value::Null);
        set(&mut gone, "", "action_reason", json!("delete_because_no_resource_config"));
        [gone, entry(&format!("new{at}"), &["create"], &Value::Null, &values)]
    }))
}

fn address_patterns(count: usize) -> Input {
    Input { config: patterns("exclude", count), ..alike_resources(count) }
}

fn path_patterns(count: usize) -> Input {
    let side = |offset| object(count, |at| token(at + offset).into());
    Input { config: patterns("ignore", count), ..one_update(&side(0), &side(count)) }
}

/// No rule matches, but each has to look at every value.
fn rules(count: usize) -> Input {
    let yaml = format!("size: 1\n? {}\n:\n{}", "k".repeat(count), "  - open\n".repeat(count));
    let entry = entry("main", &["create"], &Value::Null, &json!({"values": yaml}));
    let config = "
        [[warn]]
        path = '*policy.Statement.Action'
        to = '*'

        [[warn]]
        from = 'closed'
        to = 'open'
    ";
    Input { config: config.to_owned(), ..plan([entry]) }
}

/// Half of them match.
fn patterns(setting: &str, count: usize) -> String {
    format!("{setting} = {}", (0..count).map(|at| format!("*.{}", key(2 * at))).collect::<Value>())
}

fn plan(entries: impl IntoIterator<Item = Value>) -> Input {
    let plan = json!({"format_version": "1.2", "resource_changes": Value::from_iter(entries)});
    Input { plan, config: String::new() }
}

fn one_update(before: &Value, after: &Value) -> Input {
    plan([entry("main", &["update"], &json!({"value": before}), &json!({"value": after}))])
}

fn entry(name: &str, actions: &[&str], before: &Value, after: &Value) -> Value {
    let mut entry = resource(name);
    // Without masks it would be a plan from before Terraform 0.15, whose values are all hidden.
    let change = json!({
        "actions": actions, "before": before, "after": after,
        "before_sensitive": {}, "after_sensitive": {},
    });
    set(&mut entry, "", "change", change);
    entry
}

fn resource(name: &str) -> Value {
    let address = format!("demo_thing.{name}");
    json!({"address": address, "mode": "managed", "type": "demo_thing", "name": name})
}

/// Adds a member to the object at a JSON pointer.
fn set(root: &mut Value, pointer: &str, key: &str, value: Value) {
    if let Some(Value::Object(members)) = root.pointer_mut(pointer) {
        members.insert(key.to_owned(), value);
    }
}

fn object(count: usize, value: impl Fn(usize) -> Value) -> Value {
    (0..count).map(|at| (key(at), value(at))).collect()
}

fn joined(count: usize, separator: &str, piece: impl Fn(usize) -> String) -> Value {
    (0..count).map(piece).collect::<Vec<_>>().join(separator).into()
}

fn key(at: usize) -> String {
    format!("item{at}")
}

fn token(seed: usize) -> String {
    random(seed, 16, "0123456789abcdef")
}

fn random(seed: usize, length: usize, alphabet: &str) -> String {
    let mut rng = Rng::with_seed(seed as u64);
    (0..length).filter_map(|_| rng.choice(alphabet.bytes())).map(char::from).collect()
}
