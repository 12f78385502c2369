//! What all the entries of one plan share: their text and their schemas.

use foldhash::HashMap;

use super::Options;
use super::parsed::ParsedEntry;
use super::secrets::Scope;
use super::walk::Secrecy;
use crate::input::entry::Entry;
use crate::input::types::Type;
use crate::input::value::Refusal;
use crate::input::{Category, Plan, Schemas};
use crate::limits::MAX_NARROWED_DRIFT;
use crate::tree::Mode;

/// The list of a plan that an entry stands in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Section {
    Resources,
    Drift,
    Outputs,
    Invocations,
}

pub(super) type Listed<'a> = (Section, &'a Entry);

pub(super) struct Context<'a> {
    pub(super) plan: &'a Plan,
    pub(super) options: &'a Options,
    pub(super) schemas: Schemas,
    /// Which of the run's plans this is.
    pub(super) position: usize,
    /// Whether some resource has neither masks nor a schema, and so may feed secrets to outputs.
    has_blind_resources: bool,
    /// How many drift entries each address has.
    drift_counts: HashMap<&'a str, usize>,
}

impl<'a> Context<'a> {
    pub(super) fn new(position: usize, plan: &'a Plan, options: &'a Options) -> Self {
        let schemas = [plan.schemas.clone(), options.schemas.clone()].into_iter().collect();
        let mut drift_counts = HashMap::default();
        for entry in &plan.drift {
            *drift_counts.entry(entry.address.as_str()).or_default() += 1;
        }
        let mut context =
            Self { plan, options, schemas, position, has_blind_resources: false, drift_counts };
        context.has_blind_resources =
            plan.resources.iter().any(|entry| context.is_blind((Section::Resources, entry)));
        context
    }

    pub(super) fn entries(&self) -> impl Iterator<Item = Listed<'a>> + use<'a> {
        let plan = self.plan;
        [
            (Section::Resources, &plan.resources),
            (Section::Drift, &plan.drift),
            (Section::Outputs, &plan.outputs),
            (Section::Invocations, &plan.invocations),
        ]
        .into_iter()
        .flat_map(|(section, entries)| entries.iter().map(move |entry| (section, entry)))
    }

    /// Returns whether too many drift entries have this address for each to follow all its paths.
    pub(super) fn is_crowded(&self, address: &str) -> bool {
        self.drift_counts.get(address).is_some_and(|&count| count > MAX_NARROWED_DRIFT)
    }

    pub(super) fn parse<'s>(&'s self, listed: Listed<'s>) -> Result<ParsedEntry<'s>, Refusal> {
        let (section, entry) = listed;
        let mode = match section {
            Section::Resources | Section::Drift => mode(entry),
            Section::Outputs => Mode::Output,
            Section::Invocations => Mode::Action,
        };
        let masks = !self.options.show_sensitive;
        ParsedEntry::parse(entry, mode, self.schema(listed), &self.plan.text, masks)
    }

    pub(super) fn secrecy<'s>(&self, listed: Listed<'_>, scope: &'s Scope<'s>) -> Secrecy<'s> {
        if self.options.show_sensitive {
            Secrecy::Open
        } else if self.is_blind(listed) {
            Secrecy::Blind(scope)
        } else {
            Secrecy::Marked(scope)
        }
    }

    fn is_blind(&self, listed: Listed<'_>) -> bool {
        let (section, entry) = listed;
        entry.trees.lacks_masks()
            && match section {
                Section::Resources | Section::Drift => self.schema(listed).is_none(),
                Section::Outputs => self.has_blind_resources || self.schemas.is_empty(),
                // Actions are younger than masks, and leave out one that marks nothing.
                Section::Invocations => false,
            }
    }

    pub(super) fn schema(&self, (section, entry): Listed<'_>) -> Option<&Type> {
        let category = match (section, entry.mode.as_deref()) {
            (Section::Outputs, _) => return None,
            (Section::Invocations, _) => Category::Action,
            (_, Some("data")) => Category::DataSource,
            _ => Category::Resource,
        };
        self.schemas.find(&entry.provider, category, &entry.type_name)
    }
}

fn mode(entry: &Entry) -> Mode {
    match entry.mode.as_deref() {
        None | Some("managed") => Mode::Managed,
        Some("data") => Mode::Data,
        Some("ephemeral") => Mode::Ephemeral,
        Some(other) => Mode::Other(other.to_owned()),
    }
}
