//! A value, put together again as the JSON that the plan had.

use serde::{Serialize, Serializer};
use serde_json::value::RawValue;

use super::{Data, Path, Scalar, Text, Value};

/// Serializes what it wraps. The `json` format needs that whether or not the `serde` feature
/// makes it a part of the API.
#[derive(Clone, Copy)]
pub(crate) struct AsJson<T>(pub(crate) T);

impl Serialize for AsJson<Value<'_>> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self.0.data() {
            Data::Scalar(scalar) => AsJson(scalar).serialize(out),
            Data::Collection(shape) if shape.is_keyed() => {
                let members = self.0.stored_members();
                out.collect_map(members.map(|(step, it)| (step.key().unwrap_or(""), Self(it))))
            }
            Data::Collection(_) => {
                out.collect_seq(self.0.members_and_unset().map(|(_, it)| Self(it)))
            }
            Data::Hidden => out.serialize_str(Text::PLACEHOLDER),
            Data::Unknown | Data::WriteOnly => out.serialize_none(),
        }
    }
}

impl Serialize for AsJson<Scalar<'_>> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Scalar::Null => out.serialize_none(),
            Scalar::Bool(value) => out.serialize_bool(value),
            Scalar::String(text) => out.serialize_str(text.as_str()),
            Scalar::Bare(spelling) => out.serialize_str(spelling),
            Scalar::Number(digits) => match digits.parse::<serde_json::Number>() {
                Ok(number) if number.to_string() == digits => number.serialize(out),
                // As raw text, since a numeric type would round or respell it.
                _ => serde_json::from_str::<&RawValue>(digits)
                    .map_err(serde::ser::Error::custom)?
                    .serialize(out),
            },
        }
    }
}

impl Serialize for AsJson<&Path> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_str(self.0.as_str())
    }
}

#[cfg(feature = "serde")]
impl Serialize for Value<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        AsJson(*self).serialize(out)
    }
}

#[cfg(feature = "serde")]
impl Serialize for Scalar<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        AsJson(*self).serialize(out)
    }
}

#[cfg(feature = "serde")]
impl Serialize for Path {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        AsJson(self).serialize(out)
    }
}
