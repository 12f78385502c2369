//! One entry of a plan: what it is about, and where its values lie in the text.

use super::reader::{Read, Reader};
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
#[derive(Clone, Default)]
pub(crate) struct Trigger {
    pub(crate) resource: String,
    pub(crate) event: String,
    pub(crate) on_failure: Option<String>,
    /// The `action_trigger` block, and the place in its `actions`.
    pub(crate) place: (Option<usize>, Option<usize>),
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
    pub(crate) before_identity: Option<Span>,
    pub(crate) after_identity: Option<Span>,
}

impl Trees {
    /// Plans from before Terraform 0.15 have no sensitivity masks.
    pub(crate) fn has_masks(&self) -> bool {
        self.before_sensitive.is_some() || self.after_sensitive.is_some()
    }

    /// Returns whether there are values, and nothing to say which are secret.
    pub(crate) fn lacks_masks(&self) -> bool {
        self.before.or(self.after).is_some() && !self.has_masks()
    }
}

/// An entry, or the address (if it has one) of an entry that makes no sense.
pub(super) type Readable = Result<Entry, Option<String>>;

impl Entry {
    pub(crate) fn is_data_source(&self) -> bool {
        self.mode.as_deref() == Some("data")
    }

    pub(super) fn resource(reader: &mut Reader<'_>) -> Read<Readable> {
        Self::read(reader, true)
    }

    pub(super) fn invocation(reader: &mut Reader<'_>) -> Read<Readable> {
        Self::read(reader, false)
    }

    pub(super) fn output(reader: &mut Reader<'_>, name: &str) -> Read<Readable> {
        let (address, name) = (format!("output.{name}"), name.to_owned());
        let mut entry = Self { address, name, ..Self::default() };
        Ok(if entry.read_change(reader)? { Ok(entry) } else { Err(Some(entry.address)) })
    }

    pub(super) fn deferred(reader: &mut Reader<'_>) -> Read<Readable> {
        let (mut inner, mut reason) = (Err(None), None);
        reader.object(|reader, key| {
            match key {
                "resource_change" => inner = Self::resource(reader)?,
                "action_invocation" => inner = Self::invocation(reader)?,
                "reason" => reason = reader.string()?,
                _ => {}
            }
            Ok(())
        })?;
        let deferral = Some(reason.unwrap_or_else(|| "unknown".to_owned()));
        Ok(inner.map(|entry| Self { deferral, ..entry }))
    }

    /// A field of the wrong kind counts as absent, so that one bad entry cannot stop the others
    /// from being read.
    fn read(reader: &mut Reader<'_>, is_resource: bool) -> Read<Readable> {
        let (mut entry, mut address, mut has_actions) = (Self::default(), None, false);
        reader.object(|reader, key| {
            match key {
                "address" => address = reader.string()?,
                "previous_address" => entry.previous_address = reader.string()?,
                "module_address" => entry.module = reader.string()?,
                "mode" => entry.mode = reader.string()?,
                "type" => entry.type_name = reader.string()?.unwrap_or_default(),
                "name" => entry.name = reader.string()?.unwrap_or_default(),
                "index" => entry.index = reader.span()?,
                "provider_name" => entry.provider = reader.string()?.unwrap_or_default(),
                "deposed" => entry.deposed = reader.string()?,
                "action_reason" => entry.reason = reader.string()?,
                "change" if is_resource => has_actions = entry.read_change(reader)?,
                _ if is_resource => {}
                "config_values" => entry.trees.after = reader.span()?,
                "config_unknown" => entry.trees.after_unknown = reader.span()?,
                "config_sensitive" => entry.trees.after_sensitive = reader.span()?,
                "lifecycle_action_trigger" => entry.trigger = Trigger::read(reader)?,
                "invoke_action_trigger" => {
                    entry.caller = reader.member("calling_resource_address", Reader::string)?;
                }
                _ => {}
            }
            Ok(())
        })?;
        Ok(match address {
            Some(address) if has_actions || !is_resource => Ok(Self { address, ..entry }),
            address => Err(address),
        })
    }

    /// Returns whether the change has a list of actions, without which it means nothing.
    fn read_change(&mut self, reader: &mut Reader<'_>) -> Read<bool> {
        let (trees, mut actions) = (&mut self.trees, None);
        reader.object(|reader, key| {
            match key {
                "actions" => actions = reader.parsed()?,
                "before" => trees.before = reader.span()?,
                "after" => trees.after = reader.span()?,
                "after_unknown" => trees.after_unknown = reader.span()?,
                "before_sensitive" => trees.before_sensitive = reader.span()?,
                "after_sensitive" => trees.after_sensitive = reader.span()?,
                "replace_paths" => trees.replace_paths = reader.span()?,
                "importing" => trees.importing = reader.span()?,
                "before_identity" => trees.before_identity = reader.span()?,
                "after_identity" => trees.after_identity = reader.span()?,
                "generated_config" => {
                    let config = reader.span()?.map(|config| config.of(reader.text()));
                    self.generates_config = config.is_some_and(|config| config != "\"\"");
                }
                _ => {}
            }
            Ok(())
        })?;
        let has_actions = actions.is_some();
        self.actions = actions.unwrap_or_default();
        Ok(has_actions)
    }
}

impl Trigger {
    fn read(reader: &mut Reader<'_>) -> Read<Option<Self>> {
        let (mut trigger, mut resource, mut event) = (Self::default(), None, None);
        reader.object(|reader, key| {
            match key {
                "triggering_resource_address" => resource = reader.string()?,
                "action_trigger_event" => event = reader.string()?,
                "action_trigger_block_index" => trigger.place.0 = reader.parsed()?,
                "actions_list_index" => trigger.place.1 = reader.parsed()?,
                "on_failure" => trigger.on_failure = reader.string()?,
                _ => {}
            }
            Ok(())
        })?;
        Ok(resource.zip(event).map(|(resource, event)| Self { resource, event, ..trigger }))
    }
}
