//! YAML's merge key, as in `<<: *base`.

use std::collections::BTreeMap;

use super::{Cell, Document, Kind, Value};
use crate::span::Span;

impl Document<'_> {
    pub(crate) const MERGE_KEY: &'static str = "<<";

    /// Replaces each merge key with the members that it brings in.
    pub(crate) fn merge(&mut self) {
        // A value's cell lies after those of its children, so each base is merged before its use.
        for at in 0..self.cells.len() {
            let members =
                self.cells.get(at).and_then(|cell| merged(Value { document: self, cell }));
            let Some(members) = members else { continue };
            let body = Span::new(self.cells.len()..self.cells.len() + members.len());
            self.cells.extend(members);
            if let Some(cell) = self.cells.get_mut(at) {
                cell.body = body;
            }
        }
    }
}

/// An object's own keys win over those of its bases, and an earlier base over a later one.
fn merged(object: Value<'_>) -> Option<Vec<Cell>> {
    let merge = object.get(Document::MERGE_KEY).filter(|it| it.is_collection())?;
    let bases = merge.children().filter(|_| merge.kind() == Kind::Array).chain([merge]);
    let brought = bases.filter(|base| base.kind() == Kind::Object).flat_map(Value::children);
    let mut members = BTreeMap::new();
    for member in object.children().filter(|it| it.key() != Document::MERGE_KEY).chain(brought) {
        members.entry(member.key()).or_insert(member.cell);
    }
    Some(members.into_values().cloned().collect())
}
