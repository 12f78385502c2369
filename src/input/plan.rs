//! A plan, indexed but with its values still unparsed.

use std::fmt;
use std::sync::{Arc, OnceLock};

use foldhash::{HashMap, HashSet};

use super::checks::FailedCheck;
use super::configuration::{Configuration, ModuleId};
use super::entry::{Entry, Readable};
use super::envelope::{Envelope, is_empty};
use super::state::State;
use super::{Schemas, stream, text};
use crate::error::{Cause, Error, Found};
use crate::span::Span;

/// A plan, as `terraform show -json` or `tofu show -json` prints it.
///
/// It holds secrets in clear, so it shows nothing of itself: pass it to [`diff`](crate::diff).
#[derive(Clone, Default)]
pub struct Plan {
    pub(crate) text: Arc<String>,
    pub(crate) resources: Vec<Entry>,
    pub(crate) drift: Vec<Entry>,
    pub(crate) outputs: Vec<Entry>,
    pub(crate) invocations: Vec<Entry>,
    /// The address, or else the position, of each entry that could not be read.
    pub(crate) unreadable: Vec<String>,
    /// The relevant paths of each resource. Plans before Terraform 1.2 do not say.
    pub(crate) relevant: Option<HashMap<String, Vec<Span>>>,
    pub(crate) failed_checks: Vec<FailedCheck>,
    /// The name and the value of each of the root module's variables.
    pub(crate) variables: Vec<(String, Span)>,
    pub(crate) state: State,
    /// The outputs that are sensitive after the apply. Their masks also count the past.
    pub(crate) sensitive_outputs: HashSet<String>,
    pub(crate) configuration_text: Option<Span>,
    configuration: OnceLock<Option<Configuration>>,
    has_provisioners: OnceLock<bool>,
    pub(crate) tool_version: Option<String>,
    pub(crate) schemas: Schemas,
    pub(crate) errored: bool,
    pub(crate) complete: bool,
    pub(crate) looks_refresh_only: bool,
}

impl Plan {
    /// Reads the one plan in `input`, as [`Plan::parse_all`] would.
    ///
    /// # Errors
    ///
    /// As for [`Plan::parse_all`], and if the input holds several plans.
    pub fn parse(input: impl Into<Vec<u8>>) -> Result<Self, Error> {
        match <[Self; 1]>::try_from(Self::parse_all(input)?) {
            Ok([plan]) => Ok(plan),
            Err(plans) => Err(Cause::SeveralPlans(plans.len()).into()),
        }
    }

    /// Reads every plan in `input`, which is kept without a copy if it is UTF-8 in a `Vec`.
    ///
    /// The input may be UTF-8, or UTF-16 with a byte order mark. Log lines around the plans
    /// are passed over, and the events of `terraform test -verbose -json` are searched too.
    ///
    /// # Errors
    ///
    /// If the input holds no plan, is damaged, has a future major version or is over 2 GiB.
    pub fn parse_all(input: impl Into<Vec<u8>>) -> Result<Vec<Self>, Error> {
        let bytes = input.into();
        if bytes.starts_with(b"PK\x03\x04") {
            return Err(Cause::NotAPlan(Found::BinaryPlan).into());
        }
        let text = Arc::new(text::decode(bytes)?);
        let envelopes = stream::find_plans(&text)?;
        Ok(envelopes.into_iter().map(|envelope| Self::index(envelope, &text)).collect())
    }

    /// Adds provider schemas for this plan alone. They are used after those that the plan holds
    /// and before those of the [`Options`](crate::Options).
    #[must_use]
    pub fn with_schemas(self, schemas: Schemas) -> Self {
        Self { schemas: [self.schemas, schemas].into_iter().collect(), ..self }
    }

    fn index(envelope: Envelope, text: &Arc<String>) -> Self {
        let looks_refresh_only = looks_refresh_only(&envelope);
        let says_what_is_relevant = envelope.relevant_attributes.is_some()
            || envelope.version.is_none_or(|version| version >= (1, 1));
        let mut relevant = HashMap::<_, Vec<_>>::default();
        for (resource, path) in envelope.relevant_attributes.into_iter().flatten() {
            let whole_resource = Span::default();
            relevant.entry(resource).or_default().push(path.unwrap_or(whole_resource));
        }

        let mut unreadable = Vec::new();
        let mut join = |lists| join(lists, &mut unreadable);
        let resources = join(vec![
            ("resource_changes", envelope.resource_changes),
            ("deferred_changes", envelope.deferred_changes),
        ]);
        let invocations = join(vec![
            ("action_invocations", envelope.action_invocations),
            ("deferred_action_invocations", envelope.deferred_action_invocations),
        ]);
        let drift = join(vec![("resource_drift", envelope.resource_drift)]);
        let outputs = join(vec![("output_changes", envelope.output_changes)]);

        let planned = envelope.planned_values.unwrap_or_default();
        let variables = envelope.variables.into_iter();
        let mut plan = Self {
            text: Arc::clone(text),
            resources,
            drift,
            outputs,
            invocations,
            unreadable,
            relevant: says_what_is_relevant.then_some(relevant),
            failed_checks: envelope.failed_checks,
            variables: variables.filter_map(|(name, value)| Some((name, value?))).collect(),
            state: envelope.prior_state,
            sensitive_outputs: planned.sensitive_outputs.into_iter().map(|it| it.0).collect(),
            configuration_text: envelope.configuration,
            configuration: OnceLock::new(),
            has_provisioners: OnceLock::new(),
            tool_version: envelope.tool_version,
            schemas: Schemas::index(envelope.provider_schemas, text),
            errored: envelope.errored.unwrap_or(false),
            complete: envelope.complete.unwrap_or(true),
            looks_refresh_only,
        };
        plan.flag_sensitive_outputs();
        plan
    }

    /// Returns the configuration, which is parsed when it is first needed.
    pub(crate) fn configuration(&self) -> Option<&Configuration> {
        let parse = || Configuration::parse(&self.text, self.configuration_text?);
        self.configuration.get_or_init(parse).as_ref()
    }

    /// Returns false if no resource has a provisioner. Most plans so need no parsed configuration.
    pub(crate) fn may_have_provisioners(&self) -> bool {
        *self.has_provisioners.get_or_init(|| self.configuration_mentions("provisioners"))
    }

    /// Returns whether `word` is anywhere in the configuration, which is quicker than parsing it.
    pub(crate) fn configuration_mentions(&self, word: &str) -> bool {
        let text = self.configuration_text.unwrap_or_default().of(&self.text);
        memchr::memmem::find(text.as_bytes(), word.as_bytes()).is_some()
    }

    /// Before Terraform 0.15 an output has no masks, and is called sensitive only elsewhere.
    fn flag_sensitive_outputs(&mut self) {
        let mut flagged = self.sensitive_outputs.clone();
        flagged.extend(self.state.sensitive_outputs.iter().map(|(name, _)| name.clone()));
        if self.outputs.iter().any(|output| !output.trees.has_masks()) {
            let root = self.configuration().and_then(|all| all.module(ModuleId::ROOT));
            let declared = root.into_iter().flat_map(|root| &root.outputs);
            flagged.extend(declared.filter(|it| it.1.is_sensitive).map(|it| it.0.clone()));
        }
        for output in &mut self.outputs {
            output.declared_sensitive = flagged.contains(&output.name);
        }
    }
}

impl fmt::Debug for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Plan").field("resources", &self.resources.len()).finish_non_exhaustive()
    }
}

/// Joins named lists of entries, and sets aside those that make no sense.
fn join(lists: Vec<(&str, Option<Vec<Readable>>)>, unreadable: &mut Vec<String>) -> Vec<Entry> {
    let mut entries = Vec::with_capacity(lists.iter().flat_map(|it| &it.1).map(Vec::len).sum());
    for (name, list) in lists {
        for (index, entry) in list.into_iter().flatten().enumerate() {
            match entry {
                Ok(entry) => entries.push(Entry { position: entries.len(), ..entry }),
                Err(address) => unreadable.push(address.unwrap_or(format!("{name}[{index}]"))),
            }
        }
    }
    entries
}

/// The JSON does not record the mode. A normal plan lists even its no-ops, so drift alone suggests
/// that only a refresh ran. But a normal plan whose last resource is gone from both the world and
/// the configuration looks the same, and only `applyable` tells them apart.
fn looks_refresh_only(envelope: &Envelope) -> bool {
    !is_empty(&envelope.resource_drift)
        && is_empty(&envelope.resource_changes)
        && is_empty(&envelope.relevant_attributes)
        && envelope.errored != Some(true)
        && envelope.applyable != Some(false)
}
