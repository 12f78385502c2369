//! The walk's step into the documents and encodings inside strings.

use std::collections::BTreeMap;

use super::{Outcome, Walk};
use crate::differ::cursor::Cursor;
use crate::differ::secrets::Copies;
use crate::input::embedded::{self, Allowance, Decoded};
use crate::input::value::{Document, Kind, Subtext, Value};
use crate::tree::store::{Body, Flags};
use crate::tree::{Encoding, Recoding, Sides, Step};

impl Walk<'_> {
    /// Diffs what the strings hold, if every side holds the same sort of thing.
    pub(super) fn embedded(
        &mut self,
        cursor: &Cursor<'_>,
        values: Sides<Value<'_>>,
        copies: Sides<&Copies>,
    ) -> Option<Outcome> {
        let texts = values.map(Value::text);
        let is_outermost = self.allowance.is_none();
        let mut allowance = self.allowance.unwrap_or_else(|| {
            Allowance::for_text(cursor.values().map(|value| value.text().len()).sum())
        });
        let reads_only_json = self.dialect.reads_only_json();
        let opens_json = |value: Value<'_>| value.text().starts_with(['{', '[']);
        let may_hold = |value: Value<'_>| match values {
            Sides::Changed(..) => true,
            Sides::Created(_) => embedded::may_hold_json_or_base64(value.text()),
            // A policy that is dropped or becomes unknown is read. A destroyed one is not.
            Sides::Deleted(_) => !cursor.is_in_one_sided && opens_json(value),
            Sides::Kept(_) => false,
        };
        let is_wanted = if reads_only_json {
            cursor.values().any(opens_json)
        } else {
            cursor.values().all(|value| value.kind() == Kind::String && may_hold(value))
        };
        if !is_wanted || !allowance.enter() {
            return None;
        }
        self.allowance = Some(allowance);
        let outcome = if reads_only_json {
            self.json_alone(cursor, texts)
        } else {
            self.unfold(texts, cursor.key).or_else(|| self.parts(texts, copies, cursor.key)).map(Ok)
        };
        self.allowance = self.allowance.filter(|_| !is_outermost).map(Allowance::leave);
        Some(match outcome? {
            Ok(encoding) => (values.edit(), Body::Embedded(encoding, self.store(values, copies))),
            Err(HalfJson) => self.retyped(cursor),
        })
    }

    fn json_alone(
        &mut self,
        cursor: &Cursor<'_>,
        texts: Sides<&str>,
    ) -> Option<Result<Encoding, HalfJson>> {
        let depth = self.open.len();
        let documents = texts.map(|text| {
            text.starts_with(['{', '[']).then(|| embedded::json(text, depth)).flatten()
        });
        if let Sides::Changed(Some(_), None) | Sides::Changed(None, Some(_)) = documents {
            return Some(Err(HalfJson));
        }
        self.inner(documents.transpose()?.as_ref().map(Document::root), Encoding::Json, cursor.key);
        Some(Ok(Encoding::Json))
    }

    fn unfold(&mut self, texts: Sides<&str>, key: &str) -> Option<Encoding> {
        let depth = self.open.len();
        match (texts.map(|text| embedded::json(text, depth)), texts) {
            (Sides::Changed(Some(json), None), Sides::Changed(_, other)) => {
                self.half_json(&json, other, Recoding::FromJson, key)
            }
            (Sides::Changed(None, Some(json)), Sides::Changed(other, _)) => {
                self.half_json(&json, other, Recoding::ToJson, key)
            }
            (documents, _) => match documents.transpose() {
                Some(documents) => {
                    self.inner(documents.as_ref().map(Document::root), Encoding::Json, key);
                    Some(Encoding::Json)
                }
                None => self.yaml(texts, key).or_else(|| self.base64(texts, key)),
            },
        }
    }

    /// Diffs JSON against what was written as YAML.
    fn half_json(
        &mut self,
        json: &Document<'_>,
        other: &str,
        recoding: Recoding,
        key: &str,
    ) -> Option<Encoding> {
        self.recode((!other.trim().is_empty()).then_some(recoding));
        let stream = embedded::yaml_data(other, self.open.len(), self.allowance.as_mut()?)
            .filter(|stream| stream.subtext().is_some_and(Subtext::is_empty))?;
        let yaml = only_document(stream.root())?;
        let (roots, encoding) = match recoding {
            Recoding::FromJson => (Sides::Changed(json.root(), yaml), Encoding::Yaml),
            _ => (Sides::Changed(yaml, json.root()), Encoding::Json),
        };
        self.inner(roots, encoding, key);
        Some(encoding)
    }

    fn yaml(&mut self, texts: Sides<&str>, key: &str) -> Option<Encoding> {
        // New YAML is best read as it was written.
        let Sides::Changed(old, new) = texts else { return None };
        let (depth, allowance) = (self.open.len(), self.allowance.as_mut()?);
        let old = embedded::yaml_data(old, depth, allowance)?;
        let new = embedded::yaml_data(new, depth, allowance)?;
        if embedded::differ_unseen(&old, &new) {
            return None;
        }
        self.recode(embedded::reorders_keys(old.root(), new.root()).then_some(Recoding::KeyOrder));
        let streams = Sides::Changed(old.root(), new.root());
        self.inner(streams.map(only_document).transpose().unwrap_or(streams), Encoding::Yaml, key);
        let subtexts = Sides::Changed(old.subtext(), new.subtext()).transpose();
        if let Some(Sides::Changed(old, new)) = subtexts.map(|it| it.map(|it| &it.comments))
            && old != new
        {
            self.comments(Sides::Changed(old, new), key);
        }
        Some(Encoding::Yaml)
    }

    /// Comments take the same walk as any object, and so the same search for secrets.
    fn comments(&mut self, comments: Sides<&BTreeMap<String, String>>, key: &str) {
        let texts =
            comments.map(|comments| serde_json::Value::from_iter(comments.clone()).to_string());
        if let Some(objects) = texts.as_ref().map(|text| Document::json(text, 1).ok()).transpose() {
            self.inner(objects.as_ref().map(Document::root), Encoding::Comments, key);
        }
    }

    fn base64(&mut self, texts: Sides<&str>, key: &str) -> Option<Encoding> {
        let allowance = self.allowance.as_mut()?;
        let decoded = texts.map(|text| embedded::base64(text, allowance)).transpose()?;
        let decoded = decoded.as_ref();
        let mut sides = decoded.before().into_iter().chain(decoded.after());
        if !sides.clone().all(Decoded::is_readable) || !sides.any(Decoded::has_structure) {
            return None;
        }
        self.recode(match (decoded.map(Decoded::was_gzipped), texts) {
            (Sides::Changed(true, false), _) => Some(Recoding::FromGzip),
            (Sides::Changed(false, true), _) => Some(Recoding::ToGzip),
            (_, Sides::Changed(old, new)) if embedded::differ_in_base64_style(old, new) => {
                Some(Recoding::Base64Style)
            }
            _ => None,
        });
        let documents = decoded.map(|side| Document::string(&side.text));
        let encoding =
            if decoded.latest().was_gzipped() { Encoding::Base64Gzip } else { Encoding::Base64 };
        self.inner(documents.as_ref().map(Document::root), encoding, key);
        Some(encoding)
    }

    fn recode(&mut self, recoding: Option<Recoding>) {
        if let Some(&string) = self.open.last() {
            self.tree.recode(string, recoding);
        }
    }

    fn inner(&mut self, roots: Sides<Value<'_>>, encoding: Encoding, key: &str) {
        let mut cursor = Cursor { key, ..Cursor::new(roots.before(), roots.after()) };
        self.node(Step::Document(encoding), &mut cursor, Flags::NONE);
    }
}

fn only_document(stream: Value<'_>) -> Option<Value<'_>> {
    stream.at(0).filter(|_| stream.len() == 1)
}

/// One side is JSON and the other is not, which Terraform shows as a change of kind.
struct HalfJson;
