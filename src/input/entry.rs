//! One entry of a plan: what it is about, and where its values lie in the text.

use serde::Deserialize;

use super::envelope::{Raw, RawChange, RawDeferral, RawEntry};
use super::lenient::IfObject;
use crate::span::Span;

/// A change to a resource or an output, or the invocation of an action.
#[derive(Clone, Default)]
pub(crate) struct Entry {
    pub(crate) address: String,
    pub(crate) actions: Vec<String>,
    pub(crate) mode: Option<String>,
    pub(crate) type_name: String,
    pub(crate) name: String,
    pub(crate) provider: String,
    pub(crate) module: Option<String>,
    pub(crate) previous_address: Option<String>,
    pub(crate) deposed: Option<String>,
    pub(crate) reason: Option<String>,
    /// The instance key, as JSON.
    pub(crate) index: Option<Span>,
    pub(crate) deferral: Option<String>,
    pub(crate) trigger: Option<Trigger>,
    /// The resource that an invoked action is called from.
    pub(crate) caller: Option<String>,
    /// Where this entry stands in its list in the [`Plan`](super::Plan).
    pub(crate) position: usize,
    pub(crate) generates_config: bool,
    /// Set for an output that a plan without masks flags elsewhere.
    pub(crate) declared_sensitive: bool,
    pub(crate) trees: Trees,
}

/// What sets off an action.
#[derive(Clone)]
pub(crate) struct Trigger {
    pub(crate) resource: String,
    pub(crate) event: String,
    pub(crate) on_failure: Option<String>,
}

/// Where each tree of a change lies in the plan's text. Null and absent trees are `None`.
#[derive(Clone, Copy, Default)]
pub(crate) struct Trees {
    pub(crate) before: Option<Span>,
    pub(crate) after: Option<Span>,
    pub(crate) after_unknown: Option<Span>,
    pub(crate) before_sensitive: Option<Span>,
    pub(crate) after_sensitive: Option<Span>,
    pub(crate) replace_paths: Option<Span>,
    pub(crate) importing: Option<Span>,
}

impl Trees {
    /// Plans from before Terraform 0.15 have no sensitivity masks.
    pub(crate) fn has_masks(&self) -> bool {
        self.before_sensitive.is_some() || self.after_sensitive.is_some()
    }
}

/// An entry, or the address (if it has one) of an entry that makes no sense.
pub(super) type Readable = Result<Entry, Option<String>>;

impl Entry {
    pub(super) fn resource(raw: IfObject<RawEntry<'_>>, text: &str) -> Readable {
        let raw = raw.0.ok_or(None)?;
        let entry = Self::describe(&raw, text).ok_or(None)?;
        entry.with_change(raw.change.and_then(|change| change.0), text)
    }

    pub(super) fn output(name: String, raw: IfObject<RawChange<'_>>, text: &str) -> Readable {
        Self { address: format!("output.{name}"), name, ..Self::default() }.with_change(raw.0, text)
    }

    pub(super) fn invocation(raw: IfObject<RawEntry<'_>>, text: &str) -> Readable {
        let raw = raw.0.ok_or(None)?;
        let entry = Self::describe(&raw, text).ok_or(None)?;
        let trigger = raw.lifecycle_action_trigger.and_then(|trigger| {
            let trigger = trigger.0?;
            Some(Trigger {
                resource: read(trigger.triggering_resource_address)?,
                event: read(trigger.action_trigger_event)?,
                on_failure: None,
            })
        });
        let trees = Trees {
            after: locate(raw.config_values, text),
            after_unknown: locate(raw.config_unknown, text),
            after_sensitive: locate(raw.config_sensitive, text),
            ..Trees::default()
        };
        Ok(Self { trigger, trees, ..entry })
    }

    pub(super) fn deferred<'a>(
        raw: IfObject<RawDeferral<'a>>,
        inner: impl Fn(IfObject<RawEntry<'a>>) -> Readable,
    ) -> Readable {
        let raw = raw.0.ok_or(None)?;
        let entry = inner(raw.resource_change.ok_or(None)?)?;
        let reason = read(raw.reason).unwrap_or_else(|| "unknown".to_owned());
        Ok(Self { deferral: Some(reason), ..entry })
    }

    fn describe(raw: &RawEntry<'_>, text: &str) -> Option<Self> {
        Some(Self {
            address: read(raw.address)?,
            mode: read(raw.mode),
            type_name: read(raw.type_name).unwrap_or_default(),
            name: read(raw.name).unwrap_or_default(),
            provider: read(raw.provider_name).unwrap_or_default(),
            module: read(raw.module_address),
            previous_address: read(raw.previous_address),
            deposed: read(raw.deposed),
            reason: read(raw.action_reason),
            index: locate(raw.index, text),
            ..Self::default()
        })
    }

    fn with_change(self, change: Option<RawChange<'_>>, text: &str) -> Readable {
        let actions = change.as_ref().and_then(|change| read::<Vec<String>>(change.actions));
        let Some((change, actions)) = change.zip(actions) else {
            return Err(Some(self.address));
        };
        let trees = Trees {
            before: locate(change.before, text),
            after: locate(change.after, text),
            after_unknown: locate(change.after_unknown, text),
            before_sensitive: locate(change.before_sensitive, text),
            after_sensitive: locate(change.after_sensitive, text),
            replace_paths: locate(change.replace_paths, text),
            importing: locate(change.importing, text),
        };
        let generates_config = change.generated_config.is_some_and(|raw| raw.get() != "\"\"");
        Ok(Self { actions, generates_config, trees, ..self })
    }
}

pub(super) fn read<'a, T: Deserialize<'a>>(raw: Raw<'a>) -> Option<T> {
    serde_json::from_str(raw?.get()).ok()
}

pub(super) fn locate(raw: Raw<'_>, text: &str) -> Option<Span> {
    Span::locate(raw?.get(), text)
}
