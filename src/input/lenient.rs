//! Fields that may be of the wrong kind without making the plan unreadable.

use std::fmt;
use std::marker::PhantomData;

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

/// A `T` where the input has an object, and nothing where it has any other value.
pub(super) struct IfObject<T>(pub(super) Option<T>);

/// The elements where the input has an array, and none where it has any other value.
pub(super) struct IfArray<T>(pub(super) Vec<T>);

impl<T> Default for IfObject<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T> Default for IfArray<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for IfObject<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Lenient { wants_object: true, of: PhantomData }).map(Self)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for IfArray<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let elements =
            deserializer.deserialize_any(Lenient { wants_object: false, of: PhantomData });
        Ok(Self(elements?.unwrap_or_default()))
    }
}

struct Lenient<T> {
    wants_object: bool,
    of: PhantomData<T>,
}

macro_rules! visit_as_nothing {
    ($($method:ident($($value:ty)?)),*) => {$(
        fn $method<E>(self $(, _: $value)?) -> Result<Self::Value, E> {
            Ok(None)
        }
    )*};
}

impl<'de, T: Deserialize<'de>> Visitor<'de> for Lenient<T> {
    type Value = Option<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any value")
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Self::Value, A::Error> {
        if self.wants_object {
            T::deserialize(MapAccessDeserializer::new(map)).map(Some)
        } else {
            IgnoredAny.visit_map(map).map(|_| None)
        }
    }

    fn visit_seq<A: SeqAccess<'de>>(self, seq: A) -> Result<Self::Value, A::Error> {
        if self.wants_object {
            IgnoredAny.visit_seq(seq).map(|_| None)
        } else {
            T::deserialize(SeqAccessDeserializer::new(seq)).map(Some)
        }
    }

    visit_as_nothing!(
        visit_unit(),
        visit_bool(bool),
        visit_i64(i64),
        visit_u64(u64),
        visit_f64(f64),
        visit_str(&str)
    );
}
