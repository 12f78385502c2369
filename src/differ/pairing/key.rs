//! Finds the field that tells a list's elements apart, where none is called a name.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use foldhash::HashMap;

use crate::differ::cursor::{Element, Elements};
use crate::input::value::{Kind, Value};
use crate::sequence::Match;
use crate::tree::Shape;

/// A field whose text is different in every element of each side.
pub(super) struct Key<'a> {
    pub(super) field: &'a str,
    /// The elements that have the same text in it, in their new order.
    pub(super) matches: Vec<Match>,
}

impl Key<'_> {
    /// Returns whether any element has another position than it had.
    pub(super) fn shifts(&self) -> bool {
        self.matches.iter().any(|(old, new)| old != new)
    }
}

/// Returns the key that the most other keys agree with.
pub(super) fn best<'a>(elements: &Elements<'a>, shape: Shape) -> Option<Key<'a>> {
    let (old, new) = elements.lengths();
    let (before, mut after) = (columns(&elements.before), columns(&elements.after));
    let key = |(field, before): (&'a str, Option<Column<'a>>)| {
        let (before, after) = (before.filter(|it| it.len() == old)?, after.remove(field)??);
        let mut matches: Vec<_> =
            after.iter().filter_map(|(text, &new)| Some((*before.get(text)?, new))).collect();
        matches.sort_unstable_by_key(|found| found.1);
        // A text that only a few elements keep, such as an address, may do so by chance.
        (2 * matches.len() > old.min(new)).then_some(Key { field, matches })
    };
    let mut keys: Vec<_> = before.into_iter().filter_map(key).collect();
    // Insert a widget, and `title` shifts down while the provider's `id` stays where it was.
    let shows_insertion = |key: &Key<'_>| key.shifts() && key.matches.is_sorted();
    if shape == Shape::List && old != new && keys.iter().any(shows_insertion) {
        keys.retain(Key::shifts);
    }
    let mut votes = HashMap::<Match, usize>::default();
    for &found in keys.iter().flat_map(|key| &key.matches) {
        *votes.entry(found).or_default() += 1;
    }
    keys.into_iter().min_by_key(|key| {
        let support: usize = key.matches.iter().filter_map(|found| votes.get(found)).sum();
        let text = |&(_, new): &Match| Some(elements.after.get(new)?.value?.get(key.field)?.text());
        let bytes: usize = key.matches.iter().filter_map(text).map(str::len).sum();
        // Of keys that pair alike, the one with the shortest texts makes the best labels.
        (Reverse(support), key.field != "id", key.shifts(), bytes)
    })
}

/// The position of the element that has each text in one field.
type Column<'a> = HashMap<&'a str, usize>;

/// Returns the column of each field that holds strings, or `None` where a string repeats.
fn columns<'a>(side: &[Element<'a>]) -> BTreeMap<&'a str, Option<Column<'a>>> {
    let mut columns = BTreeMap::new();
    for (at, element) in side.iter().enumerate() {
        let object = element.value.filter(|value| value.kind() == Kind::Object);
        for member in object.into_iter().flat_map(Value::children) {
            let Some(text) = member.as_str().filter(|text| !text.is_empty()) else { continue };
            let column = columns.entry(member.key()).or_insert_with(|| Some(Column::default()));
            column.take_if(|column| column.insert(text, at).is_some());
        }
    }
    columns
}
