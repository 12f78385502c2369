//! A plan's `prior_state`: where each stored object lies in the text.

use std::borrow::Cow;

use serde::Deserialize;

use super::entry::{Entry, Trees, locate};
use super::envelope::Raw;
use super::lenient::{IfArray, IfObject};
use crate::span::Span;

/// The state after the refresh, with the data sources that were read while planning.
#[derive(Clone, Default)]
pub(crate) struct State {
    pub(crate) objects: Vec<StoredObject>,
    /// The name and the value of each sensitive output.
    pub(crate) sensitive_outputs: Vec<(String, Option<Span>)>,
}

/// An instance of a resource or of a data source. Every field is JSON in the plan's text.
#[derive(Clone, Copy)]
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
    pub(super) fn index(values: RawValues<'_>, text: &str) -> Self {
        let sensitive_outputs = values.sensitive_outputs(text).collect();
        let mut objects = Vec::new();
        let mut modules = vec![values.root_module];
        while let Some(module) = modules.pop() {
            let Some(module) = module.0 else { continue };
            objects.extend(module.resources.0.into_iter().filter_map(|raw| raw.0).map(|raw| {
                StoredObject {
                    address: locate(raw.address, text),
                    mode: locate(raw.mode, text),
                    type_name: locate(raw.type_name, text),
                    provider: locate(raw.provider_name, text),
                    depends_on: locate(raw.depends_on, text),
                    values: locate(raw.values, text),
                    sensitive_values: locate(raw.sensitive_values, text),
                }
            }));
            modules.extend(module.child_modules.0);
        }
        Self { objects, sensitive_outputs }
    }
}

impl StoredObject {
    pub(crate) fn address<'a>(&self, text: &'a str) -> Cow<'a, str> {
        string(self.address, text)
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

#[derive(Deserialize)]
#[serde(bound = "'de: 'a")]
pub(super) struct RawState<'a> {
    #[serde(default)]
    pub(super) values: IfObject<RawValues<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound = "'de: 'a")]
pub(super) struct RawValues<'a> {
    outputs: IfObject<RawOutputs<'a>>,
    root_module: IfObject<RawModule<'a>>,
}

/// `planned_values`, of which only the outputs say something that the changes do not.
#[derive(Default, Deserialize)]
#[serde(default, bound = "'de: 'a")]
pub(super) struct RawPlannedValues<'a> {
    outputs: IfObject<RawOutputs<'a>>,
}

type RawOutputs<'a> = std::collections::BTreeMap<String, IfObject<RawOutput<'a>>>;

impl<'a> From<RawPlannedValues<'a>> for RawValues<'a> {
    fn from(planned: RawPlannedValues<'a>) -> Self {
        Self { outputs: planned.outputs, ..Self::default() }
    }
}

impl RawValues<'_> {
    fn sensitive_outputs(&self, text: &str) -> impl Iterator<Item = (String, Option<Span>)> {
        self.outputs.0.iter().flatten().filter_map(move |(name, output)| {
            let output = output.0.as_ref()?;
            (output.sensitive?.get() != "false").then(|| (name.clone(), locate(output.value, text)))
        })
    }
}

#[derive(Deserialize)]
#[serde(bound = "'de: 'a")]
struct RawOutput<'a> {
    sensitive: Raw<'a>,
    value: Raw<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound = "'de: 'a")]
struct RawModule<'a> {
    resources: IfArray<IfObject<RawObject<'a>>>,
    child_modules: IfArray<IfObject<RawModule<'a>>>,
}

#[derive(Deserialize)]
#[serde(bound = "'de: 'a")]
struct RawObject<'a> {
    address: Raw<'a>,
    mode: Raw<'a>,
    #[serde(rename = "type")]
    type_name: Raw<'a>,
    provider_name: Raw<'a>,
    depends_on: Raw<'a>,
    values: Raw<'a>,
    sensitive_values: Raw<'a>,
}
