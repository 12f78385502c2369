//! One side of a change, from which its value and its masks are all derived.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::{Format, MARKER};

#[derive(Clone, Debug)]
pub(crate) struct Item {
    pub(crate) data: Data,
    pub(super) mark: Option<Mark>,
    /// What stands in `after_unknown` in place of the truth.
    pub(crate) stray_unknown: Option<Value>,
}

#[derive(Clone, Debug)]
pub(crate) enum Data {
    Scalar(Value),
    Unknown,
    Array(Vec<Item>),
    Object(BTreeMap<String, Item>),
    /// A string that spells out another item.
    Document(Format, Box<Item>),
}

/// How a mask says that a value is secret. Each way must hide all of it.
#[derive(Clone, Copy, Debug)]
pub(super) enum Mark {
    True,
    Text,
    Number,
    WrongCollection,
    WrongLength,
}

impl From<Data> for Item {
    fn from(data: Data) -> Self {
        Self { data, mark: None, stray_unknown: None }
    }
}

impl Item {
    pub(super) fn scalar(value: impl Into<Value>) -> Self {
        Data::Scalar(value.into()).into()
    }

    pub(super) fn null() -> Self {
        Self::scalar(Value::Null)
    }

    pub(super) fn object<const N: usize>(members: [(&str, Self); N]) -> Self {
        Data::Object(members.into_iter().map(|(key, item)| (key.to_owned(), item)).collect()).into()
    }

    pub(super) fn spelled(self, format: Format) -> Self {
        Data::Document(format, Box::new(self)).into()
    }

    pub(crate) fn is_null(&self) -> bool {
        matches!(self.data, Data::Scalar(Value::Null))
    }

    pub(crate) fn is_unknown(&self) -> bool {
        matches!(self.data, Data::Unknown)
    }

    pub(crate) fn get(&self, key: &str) -> Option<&Self> {
        self.members().and_then(|members| members.get(key))
    }

    pub(crate) fn members(&self) -> Option<&BTreeMap<String, Self>> {
        if let Data::Object(members) = &self.data { Some(members) } else { None }
    }

    pub(crate) fn elements(&self) -> &[Self] {
        if let Data::Array(elements) = &self.data { elements } else { &[] }
    }

    /// Returns whether this item or any in it, inside documents too, passes the test.
    pub(crate) fn any(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self)
            || match &self.data {
                Data::Scalar(_) | Data::Unknown => false,
                Data::Array(elements) => elements.iter().any(|item| item.any(test)),
                Data::Object(members) => members.values().any(|item| item.any(test)),
                Data::Document(_, inner) => inner.any(test),
            }
    }

    pub(crate) fn is_known(&self) -> bool {
        !self.any(&|item| item.is_unknown() || item.stray_unknown.is_some())
    }

    pub(super) fn has_secret_key(&self) -> bool {
        self.any(&|item| item.members().is_some_and(|all| all.keys().any(|k| k.contains(MARKER))))
    }

    pub(crate) fn value(&self) -> Value {
        self.written(true)
    }

    /// Before Terraform 1.3, sets and tuples had no placeholders for their unknown elements.
    pub(super) fn written(&self, has_placeholders: bool) -> Value {
        match &self.data {
            Data::Scalar(value) => value.clone(),
            Data::Unknown => Value::Null,
            Data::Array(elements) => (elements.iter())
                .filter(|item| has_placeholders || !item.is_unknown())
                .map(|item| item.written(has_placeholders))
                .collect(),
            Data::Object(members) => (members.iter())
                .filter(|(_, item)| !item.is_unknown())
                .map(|(key, item)| (key, item.written(has_placeholders)))
                .collect(),
            Data::Document(format, inner) => format.write(&inner.value()).into(),
        }
    }

    pub(super) fn unknown_mask(&self) -> Value {
        self.mask(&|item| {
            if item.is_unknown() { Some(json!(true)) } else { item.stray_unknown.clone() }
        })
    }

    pub(super) fn sensitivity_mask(&self) -> Value {
        self.mask(&|item| {
            Some(match (item.mark?, &item.data) {
                (Mark::True, _) => json!(true),
                (Mark::Text, _) => json!("false"),
                (Mark::Number, _) => json!(0),
                (Mark::WrongLength, Data::Array(elements)) => {
                    std::iter::repeat_n(false, elements.len() + 8).chain([true]).collect()
                }
                (Mark::WrongCollection | Mark::WrongLength, Data::Object(_)) => json!([true]),
                (Mark::WrongCollection | Mark::WrongLength, _) => json!({"0": true}),
            })
        })
    }

    /// As Terraform writes masks: `false` is dropped from objects and kept in arrays.
    fn mask(&self, own: &impl Fn(&Self) -> Option<Value>) -> Value {
        own(self).unwrap_or_else(|| match &self.data {
            Data::Array(elements) => elements.iter().map(|item| item.mask(own)).collect(),
            Data::Object(members) => (members.iter())
                .map(|(key, item)| (key, item.mask(own)))
                .filter(|(_, mask)| *mask != json!(false))
                .collect(),
            Data::Scalar(_) | Data::Unknown | Data::Document(..) => json!(false),
        })
    }
}
