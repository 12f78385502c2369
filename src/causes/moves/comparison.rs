//! What differs between an old object and a new one.

use std::collections::BTreeMap;

use super::object::{Object, SCOPES, is_name_at};
use crate::causes::likeness::{looks_generated, looks_unset, scalars, text_of};
use crate::input::value::Document;
use crate::limits::MAX_DEPTH;
use crate::tree::{Data, Step, Value};

/// A place where two objects are not seen to be equal.
pub(super) struct Mismatch<'a> {
    pub(super) steps: Vec<Step<'a>>,
    pub(super) old: Option<Value<'a>>,
    pub(super) new: Option<Value<'a>>,
}

impl<'a> Mismatch<'a> {
    pub(super) fn keys(&self) -> Vec<&'a str> {
        self.steps.iter().filter_map(|step| step.key()).collect()
    }

    pub(super) fn is_unknown(&self) -> bool {
        self.new.is_some_and(|new| new.node().contains_unknown())
    }

    /// Returns whether both sides hold a secret, so that nothing says whether they differ.
    pub(super) fn is_hidden(&self) -> bool {
        [self.old, self.new].iter().all(|side| side.is_some_and(|it| it.node().contains_secret()))
    }

    pub(super) fn old_texts(&self) -> Vec<&'a str> {
        self.old.map(scalars).unwrap_or_default()
    }

    /// Returns the old value if it could be an id or a name, as a script or a policy could not.
    pub(super) fn old_word(&self) -> Option<&'a str> {
        self.old?.as_str().filter(|text| !text.contains([' ', '\n', '{']))
    }

    /// Returns whether only two different objects can differ so.
    pub(super) fn tells_apart(&self, old: &Object<'_, '_>) -> bool {
        let keys = self.keys();
        let is_scope = |key: &&str| SCOPES.contains(key) || key.ends_with("_id");
        let is_id = |text: &str| text.starts_with("arn:") || looks_generated(text);

        is_name_at(&keys)
            || keys.len() <= 3 && keys.last().is_some_and(is_scope) && self.new.is_some()
            || self.old_word().is_some_and(|text| is_id(text) || old.is_known_by(text))
    }
}

/// Returns the mismatches in the order of their paths. What looks unset counts as absent.
pub(super) fn mismatches<'a>(old: &Object<'_, 'a>, new: &Object<'_, 'a>) -> Vec<Mismatch<'a>> {
    let mut found = Vec::new();
    let mut pending = members(&[], old.attributes.clone(), new.attributes.clone());
    while let Some(place) = pending.pop() {
        match (place.old, place.new) {
            (None, None) => {}
            (Some(old), Some(new)) if are_equal(old, new) => {}
            (Some(old), Some(new)) if have_same_outline(old, new) => {
                pending.extend(members(
                    &place.steps,
                    old.members().collect(),
                    new.members().collect(),
                ));
            }
            _ => found.push(place),
        }
    }
    found
}

/// Pairs members by key or by position, last first.
fn members<'a>(
    parent: &[Step<'a>],
    old: Vec<(Step<'a>, Value<'a>)>,
    new: Vec<(Step<'a>, Value<'a>)>,
) -> Vec<Mismatch<'a>> {
    let mut pairs = BTreeMap::<_, (Option<_>, Option<_>)>::new();
    let place = |at, step: Step<'a>| step.key().ok_or(at);
    for (at, (step, value)) in old.into_iter().enumerate() {
        pairs.entry(place(at, step)).or_default().0 = Some(value).filter(|it| is_set(*it));
    }
    for (at, (step, value)) in new.into_iter().enumerate() {
        pairs.entry(place(at, step)).or_default().1 = Some(value).filter(|it| is_set(*it));
    }
    let steps = |place: Result<_, _>| [parent, &[place.map_or_else(Step::at, Step::Key)]].concat();
    let set = pairs.into_iter().rev().filter(|(_, (old, new))| old.or(*new).is_some());
    set.map(|(place, (old, new))| Mismatch { steps: steps(place), old, new }).collect()
}

fn is_set(value: Value<'_>) -> bool {
    !looks_unset(value)
}

fn are_equal(old: Value<'_>, new: Value<'_>) -> bool {
    let json = |text: &'_ str| text.starts_with(['{', '[']);
    let Some((old, new)) = text_of(old).zip(text_of(new)) else { return false };
    old == new
        || json(old)
            && matches!(
                (Document::json(old, MAX_DEPTH), Document::json(new, MAX_DEPTH)),
                (Ok(old), Ok(new)) if old.root() == new.root()
            )
}

fn have_same_outline(old: Value<'_>, new: Value<'_>) -> bool {
    let (Data::Collection(ours), Data::Collection(theirs)) = (old.data(), new.data()) else {
        return false;
    };
    ours.is_keyed() == theirs.is_keyed()
        && (ours.is_keyed() || old.members().count() == new.members().count())
}
