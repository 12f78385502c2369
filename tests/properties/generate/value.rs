//! New values of a given type.

use std::collections::BTreeMap;

use super::schema::{Member, Nesting, Type};
use super::{Data, Flavour, Format, Generator, Item};

/// What may stand at a place.
#[derive(Clone, Copy)]
pub(super) struct Place {
    /// How many more levels a value without a type may have.
    pub(super) depth: usize,
    /// Whether a mask or the schema hides this place, so that new secrets may stand in it.
    pub(super) is_secret: bool,
    /// Masks do not reach into a string.
    pub(super) is_in_document: bool,
    pub(super) may_be_unknown: bool,
}

impl Place {
    pub(super) const KNOWN: Self =
        Self { depth: 4, is_secret: false, is_in_document: false, may_be_unknown: false };
    pub(super) const PLANNED: Self = Self { may_be_unknown: true, ..Self::KNOWN };

    pub(super) fn deeper(self) -> Self {
        Self { depth: self.depth.saturating_sub(1), ..self }
    }

    pub(super) fn in_document(self) -> Self {
        Self { is_in_document: true, may_be_unknown: false, ..self }
    }

    pub(super) fn hidden_if(self, is_secret: bool) -> Self {
        Self { is_secret: self.is_secret || is_secret, ..self }
    }
}

impl Generator<'_> {
    pub(super) fn item(&mut self, of: &Type, place: Place) -> Item {
        let mark = (self.may_mark(place) && self.choose.one_in(12)).then(|| self.mark());
        let data = self.data(of, place.hidden_if(mark.is_some()));
        Item { data, mark, stray_unknown: self.stray_unknown(place) }
    }

    pub(super) fn may_mark(&self, place: Place) -> bool {
        self.has_secrets && self.has_masks && !place.is_in_document
    }

    pub(super) fn stray_unknown(&mut self, place: Place) -> Option<serde_json::Value> {
        (place.may_be_unknown && self.confuses(24)).then(|| self.junk())
    }

    pub(super) fn members(&mut self, members: &BTreeMap<String, Member>, place: Place) -> Data {
        let mut object: BTreeMap<_, _> = (members.iter())
            .map(|(name, member)| (name.clone(), self.member(member, place.deeper())))
            .collect();
        if self.confuses(8) {
            object.insert("undeclared".to_owned(), self.item(&Type::Dynamic, place.deeper()));
        }
        Data::Object(object)
    }

    fn member(&mut self, member: &Member, place: Place) -> Item {
        if member.is_write_only && !self.confuses(4) {
            return Item::null();
        }
        // Old releases leave what the schema marks out of the masks.
        let is_masked = member.is_sensitive && self.may_mark(place) && !self.choose.one_in(4);
        let place = place.hidden_if(is_masked || member.is_sensitive && self.has_schema);
        let item = self.item(&member.of, place);
        if is_masked { Item { mark: Some(self.mark()), ..item } } else { item }
    }

    pub(super) fn data(&mut self, of: &Type, place: Place) -> Data {
        if matches!(of, Type::Line) {
            return Data::Scalar(self.line().into());
        }
        if self.choose.one_in(12) {
            return Item::null().data;
        }
        if place.may_be_unknown && self.choose.one_in(10) {
            return Data::Unknown;
        }
        if self.confuses(10) {
            return self.contradiction(of, place);
        }
        let inner = place.deeper();
        match of {
            Type::String | Type::Line => self.string(place),
            Type::Number => Data::Scalar(self.number()),
            Type::Bool => Data::Scalar(self.choose.one_in(2).into()),
            Type::Dynamic => self.dynamic(place),
            Type::Many(Nesting::Map, of) => self.map(of, place),
            Type::Many(_, of) => {
                let most = if self.choose.one_in(8) { 12 } else { 4 };
                Data::Array(self.several(most, |this| this.item(of, inner)))
            }
            Type::Tuple(types) => {
                Data::Array(types.iter().map(|of| self.item(of, inner)).collect())
            }
            Type::Object(members) => self.members(members, place),
        }
    }

    /// What an upgraded provider leaves behind: a block that became a list, or the reverse.
    fn contradiction(&mut self, of: &Type, place: Place) -> Data {
        match of {
            _ if self.choose.one_in(2) => self.dynamic(place),
            Type::Object(members) => Data::Array(vec![self.members(members, place).into()]),
            Type::Many(Nesting::List | Nesting::Set, element) => self.data(element, place),
            _ => self.dynamic(place),
        }
    }

    fn dynamic(&mut self, place: Place) -> Data {
        let list = |of| Type::Many(Nesting::List, Box::new(of));
        let of = match self.choose.below(if place.depth == 0 { 4 } else { 9 }) {
            0 | 1 => Type::String,
            2 => Type::Number,
            3 => Type::Bool,
            4 | 5 => return self.map(&Type::Dynamic, place),
            6 => list(Type::Dynamic),
            7 => list(self.record()),
            _ => self.record(),
        };
        self.data(&of, place.deeper())
    }

    /// Returns the type of an object that has an identifying field, as pairing looks for.
    fn record(&mut self) -> Type {
        let object = |members: &[(&str, Type)]| {
            Type::Object(members.iter().map(|(k, of)| ((*k).into(), of.clone().into())).collect())
        };
        match self.choose.among(&["name", "key", "id", "Sid", "port", "kind"]) {
            "kind" => object(&[
                ("kind", Type::String),
                ("metadata", object(&[("name", Type::String)])),
                ("spec", Type::Dynamic),
            ]),
            field => object(&[(field, Type::String), ("n", Type::Number), ("v", Type::Dynamic)]),
        }
    }

    fn map(&mut self, of: &Type, place: Place) -> Data {
        let entries = self.several(4, |this| (this.key(place), this.item(of, place.deeper())));
        Data::Object(entries.into_iter().collect())
    }

    pub(super) fn key(&mut self, place: Place) -> String {
        if place.is_secret && self.choose.one_in(4) {
            return self.fresh_secret();
        }
        self.known_secret(24).unwrap_or_else(|| self.public_key())
    }

    fn string(&mut self, place: Place) -> Data {
        let is_likely = self.flavour == Flavour::Documents && !place.is_in_document;
        if place.depth > 0 && self.choose.one_in(8) != is_likely {
            return self.document(place.deeper().in_document()).data;
        }
        if place.is_secret && !self.choose.one_in(4) {
            return Data::Scalar(self.fresh_secret().into());
        }
        match self.known_secret(6) {
            Some(secret) => self.copy_of(&secret).data,
            None => Data::Scalar(self.public_text().into()),
        }
    }

    pub(super) fn line(&mut self) -> String {
        match self.known_secret(8) {
            Some(secret) => self.text_around(&secret),
            None => self.public_text(),
        }
    }

    fn document(&mut self, place: Place) -> Item {
        let document = match self.choose.below(6) {
            0 | 1 => self.mapping(place).spelled(self.choose.among(&Format::YAML)),
            2 => self.mapping(place).spelled(self.choose.among(&Format::JSON)),
            3 => Item::from(Data::Array(self.several(3, |this| this.mapping(place))))
                .spelled(self.choose.among(&[Format::YamlStream, Format::Json])),
            _ => Item::from(Data::Array(self.several(16, |this| Item::scalar(this.line()))))
                .spelled(Format::Lines),
        };
        if self.choose.one_in(4) {
            return document.spelled(self.choose.among(&Format::ENCODINGS));
        }
        document
    }

    /// Returns an object with at least one member, so that YAML of it can be told from prose.
    pub(super) fn mapping(&mut self, place: Place) -> Item {
        let mut mapping = Item::from(self.map(&Type::Dynamic, place));
        if let Data::Object(members) = &mut mapping.data {
            members.insert("version".to_owned(), Item::scalar(1));
        }
        mapping
    }
}
