//! Writes the same JSON another way, with every scalar spelled as it was.

use std::collections::BTreeSet;
use std::fmt;

use serde::Deserializer;
use serde::de::{MapAccess, Visitor};
use serde_json::Value;
use serde_json::value::RawValue;

/// Each level reads its text again, so deeper ones are left as they are.
const LEVELS: usize = 24;

/// Reverses the keys of every object and breaks the lines. Gives nothing unless the input is
/// one JSON value without repeated keys, whose order would matter.
pub(super) fn keys(bytes: &[u8]) -> Option<String> {
    let text = str::from_utf8(bytes).ok()?;
    rewritten(serde_json::from_str(text).ok()?, LEVELS)
}

fn rewritten(raw: &RawValue, levels: usize) -> Option<String> {
    let text = raw.get();
    let inner = |raw| rewritten(raw, levels - 1);
    if levels > 0 && text.starts_with('{') {
        let members = raw.deserialize_map(Members).ok()?;
        let distinct: BTreeSet<_> = members.iter().map(|(key, _)| key).collect();
        (distinct.len() == members.len()).then_some(())?;
        let members = members.into_iter().rev();
        let members =
            members.map(|(key, raw)| Some(format!("{}: {}", Value::from(key), inner(raw)?)));
        Some(format!("{{{}}}", members.collect::<Option<Vec<_>>>()?.join(",\r\n ")))
    } else if levels > 0 && text.starts_with('[') {
        let elements = serde_json::from_str::<Vec<&RawValue>>(text).ok()?.into_iter().map(inner);
        Some(format!("[ {} ]", elements.collect::<Option<Vec<_>>>()?.join(", ")))
    } else {
        Some(text.to_owned())
    }
}

struct Members;

impl<'a> Visitor<'a> for Members {
    type Value = Vec<(String, &'a RawValue)>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        std::iter::from_fn(|| map.next_entry().transpose()).collect()
    }
}
