//! The outer structure of the input, read in one pass. Values stay unparsed text.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::lenient::IfObject;
use super::state::{RawPlannedValues, RawState};
use crate::error::{Cause, Error, Place};

pub(super) type Raw<'a> = Option<&'a RawValue>;
pub(super) type Named<T> = Option<BTreeMap<String, T>>;

/// Any JSON object that we may be handed: a plan, schemas, or something to turn down by name.
#[derive(Deserialize)]
#[serde(bound = "'de: 'a")]
pub(super) struct Envelope<'a> {
    #[serde(alias = "plan_format_version")]
    pub(super) format_version: Option<Cow<'a, str>>,
    pub(super) terraform_version: Raw<'a>,
    pub(super) resource_changes: Option<Vec<IfObject<RawEntry<'a>>>>,
    pub(super) resource_drift: Option<Vec<IfObject<RawEntry<'a>>>>,
    pub(super) deferred_changes: Option<Vec<IfObject<RawDeferral<'a>>>>,
    pub(super) action_invocations: Option<Vec<IfObject<RawEntry<'a>>>>,
    pub(super) deferred_action_invocations: Option<Vec<IfObject<RawDeferral<'a>>>>,
    pub(super) output_changes: Named<IfObject<RawChange<'a>>>,
    pub(super) relevant_attributes: Option<Vec<RawRelevant<'a>>>,
    pub(super) checks: Option<Vec<RawCheck>>,
    pub(super) variables: Named<Option<RawVariable<'a>>>,
    pub(super) configuration: Raw<'a>,
    pub(super) planned_values: Option<IfObject<RawPlannedValues<'a>>>,
    pub(super) prior_state: Option<IfObject<RawState<'a>>>,
    pub(super) errored: Option<bool>,
    pub(super) complete: Option<bool>,
    pub(super) provider_schemas: Named<RawProvider<'a>>,
    pub(super) provider_format_version: Option<IgnoredAny>,
    /// Where `terraform test -verbose -json` puts a plan.
    pub(super) test_plan: Option<Box<Envelope<'a>>>,
    #[serde(rename = "@level")]
    pub(super) event_level: Option<IgnoredAny>,
    pub(super) values: Option<IgnoredAny>,
    pub(super) lineage: Option<IgnoredAny>,
    pub(super) error_count: Option<IgnoredAny>,
}

/// A resource change or an action invocation. Every field is raw, so that one bad entry
/// cannot stop the others from being read.
#[derive(Deserialize)]
#[serde(bound = "'de: 'a")]
pub(super) struct RawEntry<'a> {
    pub(super) address: Raw<'a>,
    pub(super) previous_address: Raw<'a>,
    pub(super) module_address: Raw<'a>,
    pub(super) mode: Raw<'a>,
    #[serde(rename = "type")]
    pub(super) type_name: Raw<'a>,
    pub(super) name: Raw<'a>,
    pub(super) index: Raw<'a>,
    pub(super) provider_name: Raw<'a>,
    pub(super) deposed: Raw<'a>,
    pub(super) action_reason: Raw<'a>,
    pub(super) change: Option<IfObject<RawChange<'a>>>,
    pub(super) config_values: Raw<'a>,
    pub(super) config_sensitive: Raw<'a>,
    pub(super) config_unknown: Raw<'a>,
    pub(super) lifecycle_action_trigger: Option<IfObject<RawTrigger<'a>>>,
}

#[derive(Deserialize)]
#[serde(bound = "'de: 'a")]
pub(super) struct RawChange<'a> {
    pub(super) actions: Raw<'a>,
    pub(super) before: Raw<'a>,
    pub(super) after: Raw<'a>,
    pub(super) after_unknown: Raw<'a>,
    pub(super) before_sensitive: Raw<'a>,
    pub(super) after_sensitive: Raw<'a>,
    pub(super) replace_paths: Raw<'a>,
    pub(super) importing: Raw<'a>,
    pub(super) generated_config: Raw<'a>,
}

#[derive(Deserialize)]
#[serde(bound = "'de: 'a")]
pub(super) struct RawTrigger<'a> {
    pub(super) triggering_resource_address: Raw<'a>,
    pub(super) action_trigger_event: Raw<'a>,
}

#[derive(Deserialize)]
#[serde(bound = "'de: 'a")]
pub(super) struct RawDeferral<'a> {
    pub(super) reason: Raw<'a>,
    #[serde(alias = "action_invocation")]
    pub(super) resource_change: Option<IfObject<RawEntry<'a>>>,
}

#[derive(Deserialize)]
#[serde(bound = "'de: 'a")]
pub(super) struct RawRelevant<'a> {
    pub(super) resource: String,
    pub(super) attribute: Raw<'a>,
}

/// A check, or one of its instances.
#[derive(Deserialize)]
pub(super) struct RawCheck {
    pub(super) address: Option<RawCheckAddress>,
    pub(super) status: Option<String>,
    pub(super) instances: Option<Vec<RawCheck>>,
    pub(super) problems: Option<Vec<RawProblem>>,
}

#[derive(Deserialize)]
pub(super) struct RawCheckAddress {
    pub(super) to_display: Option<String>,
}

#[derive(Deserialize)]
pub(super) struct RawProblem {
    pub(super) message: Option<String>,
}

#[derive(Deserialize)]
#[serde(bound = "'de: 'a")]
pub(super) struct RawVariable<'a> {
    pub(super) value: Raw<'a>,
}

#[derive(Deserialize)]
#[serde(bound = "'de: 'a")]
pub(super) struct RawProvider<'a> {
    #[serde(rename = "resource_schemas")]
    pub(super) resources: Named<&'a RawValue>,
    #[serde(rename = "data_source_schemas")]
    pub(super) data_sources: Named<&'a RawValue>,
    #[serde(rename = "action_schemas")]
    pub(super) actions: Named<&'a RawValue>,
}

impl<'a> Envelope<'a> {
    /// Reads the object that starts at `offset` in `text`, and returns where it ends.
    pub(super) fn read(text: &'a str, offset: usize) -> Result<(Self, usize), Error> {
        let rest = text.get(offset..).unwrap_or_default();
        Self::try_read(rest)
            .map(|(envelope, length)| (envelope, offset + length))
            .ok_or_else(|| locate_fault(text, offset).into())
    }

    /// Reads the object at the start of `text`, and returns its length.
    pub(super) fn try_read(text: &'a str) -> Option<(Self, usize)> {
        let mut stream = serde_json::Deserializer::from_str(text).into_iter();
        Some((stream.next()?.ok()?, stream.byte_offset()))
    }

    /// Refuses a major version that we do not know: only minor ones promise to stay readable.
    pub(super) fn check_version(&self) -> Result<(), Cause> {
        match self.version() {
            Some((major @ 2.., _)) => Err(Cause::FutureVersion(major)),
            _ => Ok(()),
        }
    }

    pub(super) fn version(&self) -> Option<(u32, u32)> {
        parse_version(self.format_version.as_deref()?)
    }
}

fn parse_version(version: &str) -> Option<(u32, u32)> {
    let mut parts = version.split('.').map(|part| part.parse().ok());
    Some((parts.next()??, parts.next().flatten().unwrap_or(0)))
}

/// Reads again with the path tracked, which is too slow to do on the way to success.
///
/// serde's own message is dropped, because it quotes the offending value.
fn locate_fault(text: &str, offset: usize) -> Cause {
    #[derive(Deserialize)]
    struct Versioned {
        format_version: String,
    }

    let (earlier, rest) = text.split_at_checked(offset).unwrap_or((text, ""));
    let reader = || serde_json::Deserializer::from_str(rest);
    // A future format is likely to fail on its structure first.
    if let Ok(versioned) = Versioned::deserialize(&mut reader())
        && let Some((major @ 2.., _)) = parse_version(&versioned.format_version)
    {
        return Cause::FutureVersion(major);
    }
    let Err(fault) = serde_path_to_error::deserialize::<_, Envelope<'_>>(&mut reader()) else {
        return Cause::Truncated { line: line_at(text, text.len()) };
    };
    let (path, inner) = (fault.path(), fault.inner());
    let indent = earlier.rsplit('\n').next().filter(|_| inner.line() <= 1).map_or(0, str::len);
    let place = Place {
        // A syntax error between members has no last step, which the path shows as `?`.
        path: path.to_string().trim_end_matches(['?', '.']).to_owned(),
        line: line_at(text, offset) + inner.line().saturating_sub(1),
        column: indent + inner.column(),
    };
    if inner.is_eof() {
        Cause::Truncated { line: place.line }
    } else if inner.is_data() {
        Cause::Structure(place)
    } else {
        Cause::Syntax(place)
    }
}

pub(super) fn line_at(text: &str, offset: usize) -> usize {
    1 + memchr::memchr_iter(b'\n', text.as_bytes().get(..offset).unwrap_or_default()).count()
}
