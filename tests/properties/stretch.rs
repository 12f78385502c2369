//! Puts many copies of one value beneath or beside a long key, or under a long address.
//!
//! A fuzzer's input is far too short to get there by itself, and only there does a cost show that
//! is the product of the two.

use arbitrary::Unstructured;
use serde_json::{Value, json};

/// The values and masks of a change, which are stretched alike so that they still fit each other.
const TREES: [&str; 5] =
    ["before", "after", "after_unknown", "before_sensitive", "after_sensitive"];

/// Two lengths for the name. Both are past every width at which a layout changes.
pub(crate) const NAME_BYTES: [usize; 2] = [2 << 10, 18 << 10];

pub(crate) const COPIES: usize = 400;

/// A value whose JSON is larger is not copied, but one of its parts is.
const MAX_COPIED_BYTES: usize = 100;

/// What is long.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Name {
    Address,
    KeyAbove,
    KeyBeside,
}

/// Returns the stretched plan with a long name, and with a longer one.
pub(crate) fn twice(plan: &Value, choices: &[u8]) -> Option<[String; 2]> {
    let choose = &mut Unstructured::new(choices);
    let list = *choose.choose(&["resource_changes", "resource_changes", "resource_drift"]).ok()?;
    let list = if plan[list].is_array() { list } else { "resource_changes" };
    let at = choose.choose_index(plan[list].as_array()?.len()).ok()?;
    let pointer = small_value(&plan[list][at]["change"], choose)?;
    let [is_list, is_varied] = choose.arbitrary::<[bool; 2]>().ok()?;
    let name = *choose.choose(&[Name::Address, Name::KeyAbove, Name::KeyBeside]).ok()?;
    Some(NAME_BYTES.map(|length| {
        let mut plan = plan.clone();
        let (entry, long) = (&mut plan[list][at], "n".repeat(length));
        if name == Name::Address {
            entry["address"] = format!("demo_thing.{long}").into();
        }
        let key = if name == Name::KeyAbove { &long } else { "copies" };
        for tree in TREES {
            let Some(value) = entry["change"].pointer_mut(&format!("/{tree}{pointer}")) else {
                continue;
            };
            let copies = (0..COPIES).map(|number| numbered(value, is_varied.then_some(number)));
            let members = copies.clone().enumerate().map(|(at, copy)| (format!("m{at}"), copy));
            let mut copies: Value = if is_list { copies.collect() } else { members.collect() };
            if let (Name::KeyBeside, Value::Object(members)) = (name, &mut copies) {
                members.insert(long.clone(), value.clone());
            }
            *value = json!({key: copies});
        }
        plan.to_string()
    }))
}

/// Returns a JSON pointer, which leads through what changes wherever something does.
fn small_value(change: &Value, choose: &mut Unstructured<'_>) -> Option<String> {
    let sides = |pointer: &str| ["before", "after"].map(|side| change[side].pointer(pointer));
    let mut pointer = String::new();
    loop {
        let steps = sides(&pointer).into_iter().flatten().flat_map(|value| match value {
            Value::Object(members) => {
                members.keys().map(|key| key.replace('~', "~0").replace('/', "~1")).collect()
            }
            Value::Array(elements) => (0..elements.len()).map(|at| at.to_string()).collect(),
            _ => Vec::new(),
        });
        let (changed, kept): (Vec<_>, Vec<_>) = steps
            .map(|step| format!("{pointer}/{step}"))
            .partition(|it| sides(it)[0] != sides(it)[1]);
        pointer.clone_from(choose.choose(if changed.is_empty() { &kept } else { &changed }).ok()?);
        if sides(&pointer).iter().flatten().all(|it| it.to_string().len() <= MAX_COPIED_BYTES) {
            return Some(pointer);
        }
    }
}

/// Puts a number into each string, so that the copies do not fold into one.
fn numbered(value: &Value, number: Option<usize>) -> Value {
    match (value, number) {
        (Value::String(text), Some(number)) => format!("{text} {number}").into(),
        (Value::Array(elements), _) => elements.iter().map(|it| numbered(it, number)).collect(),
        (Value::Object(members), _) => {
            members.iter().map(|(key, it)| (key, numbered(it, number))).collect()
        }
        _ => value.clone(),
    }
}
