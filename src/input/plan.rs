//! A plan, indexed but with its values still unparsed.

use std::fmt;
use std::sync::{Arc, OnceLock};

use foldhash::{HashMap, HashSet};

use super::configuration::{Configuration, ModuleId};
use super::entry::{Entry, Readable, locate, read};
use super::envelope::{Envelope, RawCheck};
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
    pub(crate) configuration_text: Option<Span>,
    configuration: OnceLock<Option<Configuration>>,
    has_provisioners: OnceLock<bool>,
    pub(crate) tool_version: Option<String>,
    pub(crate) schemas: Schemas,
    pub(crate) errored: bool,
    pub(crate) complete: bool,
    pub(crate) looks_refresh_only: bool,
}

#[derive(Clone)]
pub(crate) struct FailedCheck {
    pub(crate) address: String,
    pub(crate) messages: Vec<String>,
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

    fn index(envelope: Envelope<'_>, text: &Arc<String>) -> Self {
        let errored = envelope.errored.unwrap_or(false);
        // A normal plan lists even its no-ops, so drift alone means that only a refresh ran.
        let looks_refresh_only = !errored
            && envelope.resource_changes.is_none()
            && envelope.resource_drift.as_ref().is_some_and(|drift| !drift.is_empty());
        let says_what_is_relevant = envelope.relevant_attributes.is_some()
            || envelope.version().is_none_or(|version| version >= (1, 1));
        let mut relevant = HashMap::<_, Vec<_>>::default();
        for path in envelope.relevant_attributes.into_iter().flatten() {
            let whole_resource = Span::default();
            let span = locate(path.attribute, text).unwrap_or(whole_resource);
            relevant.entry(path.resource).or_default().push(span);
        }

        let variables = (envelope.variables.into_iter().flatten())
            .filter_map(|(name, variable)| Some((name, locate(variable?.value, text)?)))
            .collect();
        let state = |values: Option<_>| State::index(values.unwrap_or_default(), text);
        let planned = state(envelope.planned_values.and_then(|values| values.0).map(Into::into));
        let state = state(envelope.prior_state.and_then(|state| state.0?.values.0));

        let mut reader = Sections::default();
        let resource = |raw| Entry::resource(raw, text);
        let invocation = |raw| Entry::invocation(raw, text);
        let mut resources = reader.read("resource_changes", envelope.resource_changes, resource);
        resources.extend(reader.read("deferred_changes", envelope.deferred_changes, |raw| {
            Entry::deferred(raw, resource)
        }));
        let mut invocations =
            reader.read("action_invocations", envelope.action_invocations, invocation);
        invocations.extend(reader.read(
            "deferred_action_invocations",
            envelope.deferred_action_invocations,
            |raw| Entry::deferred(raw, invocation),
        ));
        let drift = reader.read("resource_drift", envelope.resource_drift, resource);
        let outputs = reader.read("output_changes", envelope.output_changes, |(name, raw)| {
            Entry::output(name, raw, text)
        });

        let mut plan = Self {
            text: Arc::clone(text),
            resources,
            drift,
            outputs,
            invocations,
            unreadable: reader.unreadable,
            relevant: says_what_is_relevant.then_some(relevant),
            failed_checks: failed_checks(envelope.checks),
            variables,
            state,
            configuration_text: locate(envelope.configuration, text),
            configuration: OnceLock::new(),
            has_provisioners: OnceLock::new(),
            tool_version: read(envelope.terraform_version),
            schemas: Schemas::index(envelope.provider_schemas, text),
            errored,
            complete: envelope.complete.unwrap_or(true),
            looks_refresh_only,
        };
        plan.flag_sensitive_outputs(&planned);
        plan
    }

    /// Returns the configuration, which is parsed when it is first needed.
    pub(crate) fn configuration(&self) -> Option<&Configuration> {
        let parse = || Configuration::parse(&self.text, self.configuration_text?);
        self.configuration.get_or_init(parse).as_ref()
    }

    /// Returns false if no resource has a provisioner. Most plans so need no parsed configuration.
    pub(crate) fn may_have_provisioners(&self) -> bool {
        *self.has_provisioners.get_or_init(|| {
            let text = self.configuration_text.unwrap_or_default().of(&self.text);
            memchr::memmem::find(text.as_bytes(), b"provisioners").is_some()
        })
    }

    /// Before Terraform 0.15 an output has no masks, and is called sensitive only elsewhere.
    fn flag_sensitive_outputs(&mut self, planned: &State) {
        let stored = planned.sensitive_outputs.iter().chain(&self.state.sensitive_outputs);
        let mut flagged: HashSet<_> = stored.map(|(name, _)| name.clone()).collect();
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

/// Reads lists of entries, and remembers those that make no sense.
#[derive(Default)]
struct Sections {
    unreadable: Vec<String>,
}

impl Sections {
    fn read<T>(
        &mut self,
        section: &str,
        raw: Option<impl IntoIterator<Item = T>>,
        read: impl Fn(T) -> Readable,
    ) -> Vec<Entry> {
        let mut entries = Vec::new();
        for (position, raw) in raw.into_iter().flatten().enumerate() {
            match read(raw) {
                Ok(entry) => entries.push(entry),
                Err(Some(address)) => self.unreadable.push(address),
                Err(None) => self.unreadable.push(format!("{section}[{position}]")),
            }
        }
        entries
    }
}

/// Returns each failing instance, or the check itself where it failed without one.
fn failed_checks(checks: Option<Vec<RawCheck>>) -> Vec<FailedCheck> {
    let mut failed = Vec::new();
    for check in checks.into_iter().flatten() {
        let instances = failed_checks(check.instances);
        if instances.is_empty()
            && !matches!(check.status.as_deref(), None | Some("pass" | "unknown"))
        {
            failed.push(FailedCheck {
                address: check.address.and_then(|address| address.to_display).unwrap_or_default(),
                messages: check.problems.into_iter().flatten().filter_map(|p| p.message).collect(),
            });
        }
        failed.extend(instances);
    }
    failed
}
