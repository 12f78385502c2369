//! Provider schemas, indexed by type. A type's schema is parsed when it is first needed.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, OnceLock};

use foldhash::HashMap;
use jiter::Peek;

use super::envelope::Envelope;
use super::reader::{Read, Reader};
use super::text;
use super::types::Type;
use crate::error::{Cause, Error, Found};
use crate::span::Span;

/// Provider schemas, as `terraform providers schema -json` prints them.
///
/// They tell sets from lists and blocks from attributes, and mark secrets in plans that
/// have no masks. Clones share their data. Collect several into one to use them together:
/// the first that describes a type wins.
#[derive(Clone, Default)]
pub struct Schemas {
    providers: Vec<Arc<Provider>>,
    /// The providers by the last one, two and three parts of their names.
    by_spelling: [HashMap<String, Vec<Arc<Provider>>>; 3],
}

/// The separate name spaces of a provider's types.
#[derive(Clone, Copy)]
pub(crate) enum Category {
    Resource,
    DataSource,
    Action,
}

struct Provider {
    name: String,
    text: Arc<String>,
    types: RawProvider,
}

/// Where each of a provider's schemas lies in its text.
#[derive(Default)]
pub(super) struct RawProvider {
    resources: Types,
    data_sources: Types,
    actions: Types,
}

type Types = BTreeMap<String, (Span, OnceLock<Option<Type>>)>;

impl Schemas {
    /// Reads the output of `terraform providers schema -json`.
    ///
    /// # Errors
    ///
    /// If the input is something else, is damaged, has a future major version or is over 2 GiB.
    pub fn parse(input: impl Into<Vec<u8>>) -> Result<Self, Error> {
        let bytes = input.into();
        if bytes.starts_with(b"PK\x03\x04") {
            return Err(Cause::NotASchema.into());
        }
        let text = Arc::new(text::decode(bytes)?);
        let mut found = Vec::new();
        let mut offset = 0;
        while let Some(start) = next_object(&text, offset) {
            let envelope;
            (envelope, offset) = Envelope::read(&text, start)?;
            // A configuration without providers gives a version and nothing else.
            let is_empty = envelope.other_document() == Some(Found::EmptyState);
            if is_empty || envelope.provider_schemas.is_some() {
                found.push(Self::index(envelope.provider_schemas, &text));
            }
        }
        if found.is_empty() {
            return Err(Cause::NotASchema.into());
        }
        Ok(found.into_iter().collect())
    }

    pub(super) fn index(providers: Option<Vec<(String, RawProvider)>>, text: &Arc<String>) -> Self {
        let provider = |(name, types)| Provider { name, text: Arc::clone(text), types };
        Self::of(providers.into_iter().flatten().map(provider).map(Arc::new).collect())
    }

    fn of(providers: Vec<Arc<Provider>>) -> Self {
        let by_spelling = [1, 2, 3].map(|parts| {
            let mut index = HashMap::<_, Vec<_>>::default();
            for provider in &providers {
                let name = spelling(&provider.name, parts).to_owned();
                index.entry(name).or_default().push(Arc::clone(provider));
            }
            index
        });
        Self { providers, by_spelling }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.providers.is_empty()
    }

    /// Finds a type under the provider's full name, then its `NAMESPACE/TYPE`, then its
    /// `TYPE` if that leaves no doubt.
    pub(crate) fn find(&self, provider: &str, category: Category, name: &str) -> Option<&Type> {
        let named = |parts: usize| {
            let index = self.by_spelling.get(parts - 1);
            let candidates = index.and_then(|index| index.get(spelling(provider, parts)));
            candidates.into_iter().flatten().filter(move |it| it.types(category).contains_key(name))
        };
        let found = named(3).next().or_else(|| named(2).next()).or_else(|| {
            let first = named(1).next()?;
            named(1).all(|other| other.name == first.name).then_some(first)
        })?;
        let (span, parsed) = found.types(category).get(name)?;
        parsed.get_or_init(|| Type::of_resource(span.of(&found.text))).as_ref()
    }
}

impl Provider {
    fn types(&self, category: Category) -> &Types {
        match category {
            Category::Resource => &self.types.resources,
            Category::DataSource => &self.types.data_sources,
            Category::Action => &self.types.actions,
        }
    }
}

impl RawProvider {
    pub(super) fn read(reader: &mut Reader<'_>) -> Read<Self> {
        let mut provider = Self::default();
        reader.demand(&[Peek::Object])?.object(|reader, key| {
            let types = match key {
                "resource_schemas" => &mut provider.resources,
                "data_source_schemas" => &mut provider.data_sources,
                "action_schemas" => &mut provider.actions,
                _ => return Ok(()),
            };
            let schema = |it: &mut Reader<'_>, _: &str| {
                Ok((it.span()?.unwrap_or_default(), OnceLock::new()))
            };
            types.extend(reader.demand(&[Peek::Object])?.members(schema)?.into_iter().flatten());
            Ok(())
        })?;
        Ok(provider)
    }
}

/// Returns where the next line that opens an object does so. Other lines are a log's.
fn next_object(text: &str, offset: usize) -> Option<usize> {
    let mut rest = text.get(offset..)?.trim_start();
    while !rest.starts_with('{') {
        rest = rest.split_once('\n')?.1.trim_start();
    }
    Some(text.len() - rest.len())
}

/// The last `parts` parts of a provider's name, without the alias that Terraform 0.12 appends.
fn spelling(name: &str, parts: usize) -> &str {
    let bare = name.split_once('.').filter(|_| !name.contains('/'));
    let name = bare.map_or(name, |(provider, _alias)| provider);
    let slash = name.rmatch_indices('/').nth(parts - 1);
    slash.and_then(|(at, _)| name.get(at + 1..)).unwrap_or(name)
}

impl FromIterator<Schemas> for Schemas {
    fn from_iter<I: IntoIterator<Item = Schemas>>(all: I) -> Self {
        Self::of(all.into_iter().flat_map(|schemas| schemas.providers).collect())
    }
}

impl fmt::Debug for Schemas {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.providers.iter().map(|provider| &provider.name)).finish()
    }
}
