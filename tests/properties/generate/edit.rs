//! Derives one side of a change from the other, so that the two have much in common.

use std::collections::BTreeMap;

use serde_json::Value;

use super::schema::{Member, Nesting, Type};
use super::value::Place;
use super::{Data, Format, Generator, Item};

impl Generator<'_> {
    pub(super) fn edit(&mut self, item: &mut Item, of: &Type, place: Place) {
        if self.may_mark(place) && self.choose.one_in(12) {
            // Nothing could tell a key for a secret once its map is unmarked and changed.
            let stays_marked = item.mark.is_none() || item.has_secret_key();
            item.mark = stays_marked.then(|| self.mark());
        }
        item.stray_unknown = self.stray_unknown(place);
        let place = place.hidden_if(item.mark.is_some());
        let inner = place.deeper();
        match (&mut item.data, of) {
            _ if self.choose.one_in(8) => item.data = self.data(of, place),
            (Data::Object(object), Type::Object(members)) => {
                self.edit_members(object, members, place);
            }
            (Data::Object(map), Type::Many(Nesting::Map, of)) => self.edit_map(map, of, inner),
            (Data::Object(map), Type::Dynamic) => self.edit_map(map, of, inner),
            (Data::Array(elements), Type::Tuple(types)) => {
                for (element, of) in elements.iter_mut().zip(types) {
                    self.maybe_edit(element, of, inner);
                }
            }
            (Data::Array(elements), Type::Many(Nesting::List | Nesting::Set, of)) => {
                self.edit_list(elements, of, inner);
            }
            (Data::Array(elements), Type::Dynamic) => self.edit_list(elements, of, inner),
            (Data::Document(format, content), _) => {
                self.edit_document(format, content, inner.in_document());
            }
            (Data::Scalar(Value::String(text)), _) if self.choose.one_in(3) => {
                text.push_str(&self.fragment());
            }
            _ => item.data = self.data(of, place),
        }
    }

    pub(super) fn edit_members(
        &mut self,
        object: &mut BTreeMap<String, Item>,
        members: &BTreeMap<String, Member>,
        place: Place,
    ) {
        for (name, member) in members.iter().filter(|(_, member)| !member.is_write_only) {
            if let Some(item) = object.get_mut(name) {
                let place = place.deeper().hidden_if(member.is_sensitive && self.has_schema);
                self.maybe_edit(item, &member.of, place);
            }
        }
    }

    fn maybe_edit(&mut self, item: &mut Item, of: &Type, place: Place) {
        if self.choose.one_in(2) {
            self.edit(item, of, place);
        }
    }

    fn edit_map(&mut self, map: &mut BTreeMap<String, Item>, of: &Type, place: Place) {
        map.retain(|key, _| key == "version" || !self.choose.one_in(8));
        for item in map.values_mut() {
            self.maybe_edit(item, of, place);
        }
        map.extend(self.several(1, |this| (this.key(place), this.item(of, place))));
    }

    /// Edits come first: one could unmark a new element's secret, which nothing else marks.
    fn edit_list(&mut self, list: &mut Vec<Item>, of: &Type, place: Place) {
        for element in list.iter_mut() {
            if self.choose.one_in(4) {
                self.edit(element, of, place);
            }
        }
        for _ in 0..self.choose.below(4) {
            let (from, to) = (self.choose.below(list.len()), self.choose.below(list.len()));
            match self.choose.below(if list.is_empty() { 1 } else { 7 }) {
                0 | 1 => {
                    let at = self.choose.below(list.len() + 1);
                    list.insert(at, self.item(of, place));
                }
                2 => drop(list.remove(from)),
                3 => list.reverse(),
                4 => list.insert(to, list[from].clone()),
                _ => {
                    let moved = list.remove(from);
                    list.insert(to, moved);
                }
            }
        }
    }

    fn edit_document(&mut self, format: &mut Format, content: &mut Item, place: Place) {
        for family in [&Format::JSON[..], &Format::YAML, &Format::ENCODINGS] {
            if family.contains(format) && self.choose.one_in(6) {
                *format = self.choose.among(family);
            }
        }
        match (&mut content.data, *format) {
            _ if self.choose.one_in(8) => {}
            (Data::Array(lines), Format::Lines) => self.edit_list(lines, &Type::Line, place),
            (Data::Array(documents), _) => {
                documents.retain(|_| !self.choose.one_in(6));
                documents.extend(self.several(1, |this| this.mapping(place)));
                let turn = self.choose.below(documents.len());
                documents.rotate_left(turn);
                if let Some(Item { data: Data::Object(map), .. }) = documents.first_mut() {
                    self.edit_map(map, &Type::Dynamic, place);
                }
            }
            (Data::Object(map), _) => self.edit_map(map, &Type::Dynamic, place),
            (Data::Document(format, content), _) => self.edit_document(format, content, place),
            (Data::Scalar(_) | Data::Unknown, _) => *content = Item::scalar(self.public_text()),
        }
    }
}
