//! What the author wrote out for a resource. `engine = "postgres"` is no copy of a secret, even
//! where the user name is `postgres` too.

use std::cell::OnceCell;

use foldhash::{HashMap, HashSet};

use super::learn::key_start;
use super::marks;
use crate::address::Address;
use crate::differ::parsed::ParsedEntry;
use crate::input::Plan;
use crate::input::configuration::Expression;
use crate::input::embedded::{self, Allowance};
use crate::input::value::{Document, Kind, Value};
use crate::limits::MAX_DEPTH;

/// The leaves of a resource's unmarked literals, gathered when an ordinary secret is first met.
#[derive(Default)]
pub(super) struct Literals<'a> {
    of: Option<(&'a Plan, &'a ParsedEntry<'a>)>,
    leaves: OnceCell<Leaves>,
}

/// The texts under each key. Positions would not do: a set is sorted, and its literal is not.
type Leaves = HashMap<String, HashSet<String>>;

impl<'a> Literals<'a> {
    pub(super) fn of(plan: &'a Plan, parsed: &'a ParsedEntry<'a>) -> Self {
        Self { of: Some((plan, parsed)), leaves: OnceCell::new() }
    }

    pub(super) fn contains(&self, key: &str, text: &str) -> bool {
        let gather = || self.of.and_then(|(plan, parsed)| gather(plan, parsed));
        let leaves = self.leaves.get_or_init(|| gather().unwrap_or_default());
        leaves.get(key_start(key)).is_some_and(|texts| texts.contains(text))
    }
}

fn gather(plan: &Plan, parsed: &ParsedEntry<'_>) -> Option<Leaves> {
    let resource = plan.configuration()?.resource(&Address::parse(&parsed.entry.address))?;
    let root = parsed.cursor();
    let mut leaves = Leaves::default();
    let mut add = |key: &str, text: &str| {
        leaves.entry(key_start(key).to_owned()).or_default().insert(text.to_owned());
    };
    let mut pending = vec![("", &resource.block.arguments, root.after)];
    while let Some((key, expression, value)) = pending.pop() {
        match expression {
            Expression::Constant(json) => {
                if let Ok(literal) = Document::json(json.of(&plan.text), MAX_DEPTH) {
                    each_leaf(literal.root(), key, &mut add);
                }
            }
            // A call such as `jsonencode({...})` on literals alone.
            Expression::References(none) if none.is_empty() => {
                if let Some(value) = value {
                    each_leaf(value, key, &mut add);
                }
            }
            Expression::References(_) => {}
            Expression::Members(members) => pending.extend(members.iter().map(|(key, member)| {
                (key.as_str(), member, value.and_then(|value| value.get(key)))
            })),
            Expression::Elements(blocks) => pending.extend(blocks.iter().map(|it| (key, it, None))),
        }
    }
    marks::each_marked(root, &mut |value, cursor| {
        each_leaf(value, cursor.key, &mut |key, text| {
            leaves.get_mut(key_start(key)).map(|texts| texts.remove(text));
        });
    });
    Some(leaves)
}

/// Calls `found` with each scalar, those in documents too, and the nearest key on the way to it.
fn each_leaf(value: Value<'_>, key: &str, found: &mut impl FnMut(&str, &str)) {
    fn descend(
        value: Value<'_>,
        key: &str,
        allowance: &mut Allowance,
        found: &mut impl FnMut(&str, &str),
    ) {
        for child in value.children() {
            let key = if value.kind() == Kind::Object { child.key() } else { key };
            descend(child, key, allowance, found);
        }
        let text = value.text();
        if value.is_collection() || !allowance.enter() {
            return;
        }
        found(key, text);
        if let Some(document) =
            embedded::json(text, 0).or_else(|| embedded::yaml(text, 0, allowance))
        {
            descend(document.root(), key, allowance, found);
        } else if let Some(decoded) = embedded::base64(text, allowance) {
            descend(Document::string(&decoded.text).root(), key, allowance, found);
        }
        *allowance = allowance.leave();
    }

    descend(value, key, &mut Allowance::for_text(value.source_range().len()), found);
}
