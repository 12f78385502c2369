//! The walk's step into the documents and encodings inside strings.

use super::{Outcome, Walk};
use crate::differ::Policy;
use crate::differ::cursor::Cursor;
use crate::differ::secrets::Copies;
use crate::input::embedded::{self, Allowance};
use crate::input::value::{Document, Kind, Value};
use crate::tree::store::{Body, Flags};
use crate::tree::{Encoding, Sides, Step};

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
        let is_wanted = match self.policy {
            Policy::Terraform => cursor.values().any(|value| value.text().starts_with(['{', '['])),
            Policy::Review => {
                let may_hold = |value: Value<'_>| match values {
                    Sides::Changed(..) => true,
                    Sides::Created(_) => embedded::may_be_json_or_base64(value.text()),
                    Sides::Kept(_) | Sides::Deleted(_) => false,
                };
                cursor.values().all(|value| value.kind() == Kind::String && may_hold(value))
            }
        };
        if !is_wanted || !allowance.enter() {
            return None;
        }
        self.allowance = Some(allowance);
        let outcome = match self.policy {
            Policy::Terraform => self.terraform_json(cursor, texts),
            Policy::Review => self.unfold(texts, cursor.key).map(Ok),
        };
        self.allowance = self.allowance.filter(|_| !is_outermost).map(Allowance::leave);
        Some(match outcome? {
            Ok(encoding) => (values.edit(), Body::Embedded(encoding, self.store(values, copies))),
            Err(HalfJson) => self.retyped(cursor),
        })
    }

    fn terraform_json(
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
        if let Some(documents) = texts.map(|text| embedded::json(text, depth)).transpose() {
            self.inner(documents.as_ref().map(Document::root), Encoding::Json, key);
            return Some(Encoding::Json);
        }
        let allowance = self.allowance.as_mut()?;
        // New YAML is best read as it was written.
        if let Sides::Changed(old_text, new_text) = texts
            && let Some(old) = embedded::yaml_data(old_text, depth, allowance)
            && let Some(new) = embedded::yaml_data(new_text, depth, allowance)
            && !embedded::differ_unseen((old_text, &old), (new_text, &new))
        {
            let streams = Sides::Changed(old.root(), new.root());
            let only = streams.map(|stream| stream.at(0).filter(|_| stream.len() == 1));
            self.inner(only.transpose().unwrap_or(streams), Encoding::Yaml, key);
            return Some(Encoding::Yaml);
        }
        let decoded = texts.map(|text| embedded::base64(text, allowance)).transpose()?;
        let decoded = decoded.as_ref();
        let is_readable =
            |text: &str| !text.contains(|c: char| c.is_control() && !c.is_whitespace());
        let mut sides = decoded.before().into_iter().chain(decoded.after());
        if !sides.clone().all(|side| side.is_exact && is_readable(&side.text))
            || !sides.any(|side| side.text.contains('\n'))
        {
            return None;
        }
        let documents = decoded.map(|side| Document::string(&side.text));
        let encoding =
            if decoded.latest().was_gzipped { Encoding::Base64Gzip } else { Encoding::Base64 };
        self.inner(documents.as_ref().map(Document::root), encoding, key);
        Some(encoding)
    }

    fn inner(&mut self, roots: Sides<Value<'_>>, encoding: Encoding, key: &str) {
        let mut cursor = Cursor { key, ..Cursor::new(roots.before(), roots.after()) };
        self.node(Step::Document(encoding), &mut cursor, Flags::NONE);
    }
}

/// One side is JSON and the other is not, which Terraform shows as a change of kind.
struct HalfJson;
