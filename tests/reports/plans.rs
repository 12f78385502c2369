//! Small plans, made to order.

use plandiff::digest::{Detail, Digest};
use plandiff::tree::Diff;
use plandiff::{Options, Plan};
use serde_json::{Value, json};

/// Text that would be markup in Markdown or in HTML. Each holds `EVIL`, to be found by.
pub(crate) const HOSTILE: &[&str] = &[
    "`EVIL`",
    "EVIL``` ````````\n```\n# EVIL\n~~~",
    "EVIL | a | b \\| c \\\\| d",
    "</code></summary></details><h1>EVIL</h1><!--",
    "</title></style></script></pre><script>document.title='EVIL'</script>",
    "\"'><img src=x onerror=\"document.title='EVIL'\">",
    "@EVIL @org/team #1 GH-2 org/repo#3 :tada: deadbeef",
    "[EVIL](a.invalid) ![a](b) [^1] <x:y> www.a.invalid a@a.invalid , www. x",
    "*EVIL* __a__ ~~b~~ $c$ &lt; &#64;",
    " \tEVIL\r\n\r\n> - 1. \\",
    "(EVIL`), `",
];

pub(crate) fn change(address: &str, actions: &[&str], before: &Value, after: &Value) -> Value {
    json!({"address": address, "change": {
        "actions": actions, "before": before, "after": after, "after_sensitive": {}
    }})
}

pub(crate) fn create(address: &str, value: &str) -> Value {
    change(address, &["create"], &Value::Null, &json!({"value": value}))
}

pub(crate) fn update(address: &str, old: &str, new: &str) -> Value {
    change(address, &["update"], &json!({"value": old}), &json!({"value": new}))
}

pub(crate) fn destroy(address: &str) -> Value {
    change(address, &["delete"], &json!({"size": 1}), &Value::Null)
}

pub(crate) fn replace(address: &str, new: &str) -> Value {
    let (before, after) = (json!({"zone": "old"}), json!({"zone": new}));
    let mut resource = change(address, &["delete", "create"], &before, &after);
    resource["change"]["replace_paths"] = json!([["zone"]]);
    resource
}

pub(crate) fn plan(changes: impl IntoIterator<Item = Value>) -> Value {
    json!({"format_version": "1.2", "resource_changes": Value::from_iter(changes)})
}

pub(crate) fn with(mut plan: Value, key: &str, value: Value) -> Value {
    plan[key] = value;
    plan
}

pub(crate) fn failing_check(address: &str, message: &str) -> Value {
    let address = json!({"kind": "check", "to_display": address});
    json!([{"address": address, "status": "fail", "instances": [
        {"address": address, "status": "fail", "problems": [{"message": message}]}
    ]}])
}

/// Returns `count` lines that no other `word` shares.
pub(crate) fn lines(word: &str, count: usize) -> String {
    (0..count).map(|line| format!("{word} line {line}")).collect::<Vec<_>>().join("\n")
}

pub(crate) fn diff(plan: &Value) -> Diff {
    plandiff::diff(&Plan::parse(plan.to_string()).unwrap(), &Options::default()).unwrap()
}

pub(crate) fn digest(plan: &Value) -> Digest<'static> {
    several(&[("plan", plan.clone())])
}

pub(crate) fn several(plans: &[(impl AsRef<str>, Value)]) -> Digest<'static> {
    let diffs: Vec<_> = plans.iter().map(|(label, it)| (label.as_ref(), leak(diff(it)))).collect();
    Digest::new(&diffs, Detail::Folded)
}

pub(crate) fn comparison(old: &Value, new: &Value) -> Digest<'static> {
    let [old, new] = [old, new].map(|plan| Plan::parse(plan.to_string()).unwrap());
    let comparison = plandiff::compare(&old, &new, &Options::default()).unwrap();
    Digest::of_comparison(leak(comparison), Detail::Folded)
}

/// A digest borrows its diffs, and a test is over too soon to need their memory back.
fn leak<T>(value: T) -> &'static T {
    Box::leak(Box::new(value))
}

/// Returns two plans with `text` in every place that reaches a report, and every shape of group.
pub(crate) fn everywhere(text: &str) -> Digest<'static> {
    let address = |name: &str| format!("demo.{name}{text}");
    let plan = |new: &str| {
        let moved = with(update(&address("moved"), "a", new), "previous_address", json!(text));
        let changes = [
            moved,
            change(&address("keyed"), &["update"], &json!({text: 1}), &json!({text: 2})),
            change(&address("odd"), &[text], &json!({"n": 1}), &json!({"n": 2})),
            create(&address("one"), text),
            create(&address("two"), text),
            replace(&address("first"), text),
            replace(&address("second"), text),
            with(destroy(text), "action_reason", json!(text)),
        ];
        let output = json!({"actions": ["create"], "after": text, "after_sensitive": false});
        let plan = with(plan(changes), "output_changes", json!({text: output}));
        with(plan, "checks", failing_check(text, text))
    };
    // With a type of its own it joins no table, whose shape would depend on the text's width.
    let extra_type = with(create(&address("extra"), "x"), "type", json!("extra"));
    let mut extra = plan(text);
    extra["resource_changes"].as_array_mut().unwrap().push(extra_type);
    several(&[(text, extra), ("other", plan("b"))])
}

/// Returns plans with no changes that must not be taken for sound, and a word that says why.
pub(crate) fn unsound() -> [(&'static str, Value); 3] {
    [
        ("planning failed", with(plan([]), "errored", json!(true))),
        ("partial", with(plan([]), "complete", json!(false))),
        ("too small", with(plan([]), "checks", failing_check("check.size", "too small"))),
    ]
}
