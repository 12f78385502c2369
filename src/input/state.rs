//! A plan's `prior_state`: where each stored object lies in the text.

use std::borrow::Cow;

use serde::Deserialize;

use super::entry::{Entry, Trees};
use super::fault::{Fault, Flaw};
use super::reader::{Read, Reader};
use crate::limits::MAX_DEPTH;
use crate::span::Span;

/// The state after the refresh, with the data sources that were read while planning.
#[derive(Clone, Default)]
pub(crate) struct State {
    pub(crate) objects: Vec<StoredObject>,
    /// The name and the value of each sensitive output.
    pub(crate) sensitive_outputs: Vec<(String, Option<Span>)>,
}

/// An instance of a resource or of a data source. Every field is JSON in the plan's text.
#[derive(Clone, Copy, Default)]
pub(crate) struct StoredObject {
    address: Option<Span>,
    mode: Option<Span>,
    type_name: Option<Span>,
    provider: Option<Span>,
    depends_on: Option<Span>,
    pub(crate) values: Option<Span>,
    pub(crate) sensitive_values: Option<Span>,
}

impl State {
    /// Reads a state's `values`, and passes over whatever is of the wrong kind.
    pub(super) fn read(reader: &mut Reader<'_>) -> Read<Self> {
        let mut state = Self::default();
        reader.object(|reader, key| {
            match key {
                "outputs" => state.sensitive_outputs = Self::read_sensitive_outputs(reader)?,
                "root_module" => state.objects = read_module(reader, 0)?,
                _ => {}
            }
            Ok(())
        })?;
        Ok(state)
    }

    pub(super) fn read_sensitive_outputs(
        reader: &mut Reader<'_>,
    ) -> Read<Vec<(String, Option<Span>)>> {
        let outputs = reader.members(|reader, _| {
            let (mut flag, mut value) = (None, None);
            reader.object(|reader, key| {
                match key {
                    "sensitive" => flag = reader.span()?,
                    "value" => value = reader.span()?,
                    _ => {}
                }
                Ok(())
            })?;
            Ok(flag.filter(|flag| flag.of(reader.text()) != "false").map(|_| value))
        })?;
        Ok(outputs.into_iter().flatten().filter_map(|(name, it)| Some((name, it?))).collect())
    }
}

/// Returns a module's objects, then those of its children, in whichever order its keys come.
fn read_module(reader: &mut Reader<'_>, depth: usize) -> Read<Vec<StoredObject>> {
    if depth > MAX_DEPTH {
        return Err(Fault::new(Flaw::TooDeep, reader.offset()));
    }
    let (mut own, mut children) = (None, None);
    reader.object(|reader, key| {
        match key {
            "resources" => own = reader.array(StoredObject::read)?,
            "child_modules" => children = reader.array(|child| read_module(child, depth + 1))?,
            _ => {}
        }
        Ok(())
    })?;
    Ok(own
        .into_iter()
        .flatten()
        .flatten()
        .chain(children.into_iter().flatten().flatten())
        .collect())
}

impl StoredObject {
    fn read(reader: &mut Reader<'_>) -> Read<Option<Self>> {
        let mut object = Self::default();
        let is_object = reader.object(|reader, key| {
            let field = match key {
                "address" => &mut object.address,
                "mode" => &mut object.mode,
                "type" => &mut object.type_name,
                "provider_name" => &mut object.provider,
                "depends_on" => &mut object.depends_on,
                "values" => &mut object.values,
                "sensitive_values" => &mut object.sensitive_values,
                _ => return Ok(()),
            };
            reader.span().map(|span| *field = span)
        })?;
        Ok(is_object.then_some(object))
    }

    pub(crate) fn address<'a>(&self, text: &'a str) -> Cow<'a, str> {
        string(self.address, text)
    }

    pub(crate) fn is_data_source(&self, text: &str) -> bool {
        string(self.mode, text) == "data"
    }

    /// Returns the resources that this one depended on, directly or not, without instance keys.
    pub(crate) fn depends_on(&self, text: &str) -> Vec<String> {
        self.depends_on
            .and_then(|list| serde_json::from_str(list.of(text)).ok())
            .unwrap_or_default()
    }

    /// Returns this object as an entry that has an old side alone.
    pub(crate) fn to_entry(self, text: &str) -> Entry {
        let (before, before_sensitive) = (self.values, self.sensitive_values);
        Entry {
            address: self.address(text).into_owned(),
            mode: Some(string(self.mode, text).into_owned()),
            type_name: string(self.type_name, text).into_owned(),
            provider: string(self.provider, text).into_owned(),
            trees: Trees { before, before_sensitive, ..Trees::default() },
            ..Entry::default()
        }
    }
}

/// Reads a JSON string, which is copied only if it has escapes.
fn string(json: Option<Span>, text: &str) -> Cow<'_, str> {
    #[derive(Default, Deserialize)]
    struct Borrowing<'a>(#[serde(borrow)] Cow<'a, str>);

    let string: Option<Borrowing<'_>> = json.and_then(|it| serde_json::from_str(it.of(text)).ok());
    string.unwrap_or_default().0
}
