//! The top level of any JSON object that we may be handed: a plan, schemas, or something to turn
//! down by name. It is read in one pass, and values stay unparsed text.

mod losses;

use jiter::Peek;
use serde::Deserialize;

use super::checks::{self, FailedCheck};
use super::entry::{Entry, Readable};
use super::reader::{Read, Reader};
use super::schemas::RawProvider;
use super::state::State;
use crate::error::{Cause, Found};
use crate::span::Span;

/// Keys that give away what is not a plan, the most telling first. With each, whether it counts
/// only beside a `format_version`: an output may well be called `values`.
const SIGNS: [(&str, Found, bool); 9] = [
    ("test_state", Found::TestState, false),
    ("@level", Found::EventStream, false),
    ("lineage", Found::StateFile, false),
    ("encrypted_data", Found::Encrypted, false),
    ("remote_plan_format", Found::Bookmark, false),
    ("needs_schema", Found::OwnOutput, true),
    ("only_old", Found::OwnOutput, true),
    ("values", Found::State, true),
    ("error_count", Found::Validation, true),
];

type List = Option<Vec<Readable>>;

#[derive(Default)]
pub(super) struct Envelope {
    pub(super) version: Option<(u32, u32)>,
    pub(super) tool_version: Option<String>,
    pub(super) resource_changes: List,
    pub(super) resource_drift: List,
    pub(super) deferred_changes: List,
    pub(super) action_invocations: List,
    pub(super) deferred_action_invocations: List,
    pub(super) output_changes: List,
    /// Each resource's address, and a path into it.
    pub(super) relevant_attributes: Option<Vec<(String, Option<Span>)>>,
    pub(super) failed_checks: Vec<FailedCheck>,
    pub(super) variables: Vec<(String, Option<Span>)>,
    pub(super) configuration: Option<Span>,
    pub(super) planned_values: Option<Planned>,
    pub(super) prior_state: State,
    pub(super) errored: Option<bool>,
    pub(super) complete: Option<bool>,
    pub(super) applyable: Option<bool>,
    pub(super) provider_schemas: Option<Vec<(String, RawProvider)>>,
    /// Where `terraform test -verbose -json` puts a plan.
    pub(super) test_plan: Option<Box<Envelope>>,
    /// Whether the version is under `plan_format_version`, which nothing but a plan has.
    is_self_contained: bool,
    /// Whether a key that we do not know has changes under it.
    has_stray_changes: bool,
    /// Which of the [`SIGNS`] it has.
    signs: [bool; SIGNS.len()],
}

/// What `planned_values` says that the changes do not.
#[derive(Default)]
pub(super) struct Planned {
    pub(super) sensitive_outputs: Vec<(String, Option<Span>)>,
    root_module: Option<Span>,
}

impl Envelope {
    /// Reads the object that starts at `offset` in `text`, and returns where it ends.
    pub(super) fn read(text: &str, offset: usize) -> Result<(Self, usize), Cause> {
        let mut reader = Reader::new(text, offset);
        let mut envelope = Self::default();
        let outcome = reader.object(|reader, key| match key {
            "test_plan" => {
                let mut plan = Self::default();
                let is_object = reader.object(|reader, key| plan.field(reader, key))?;
                envelope.test_plan = is_object.then(|| Box::new(plan));
                Ok(())
            }
            _ => envelope.field(reader, key),
        });
        // A future format is likely to fail on its structure, perhaps before its version is read.
        let version = match outcome {
            Ok(_) => envelope.test_plan.as_deref().unwrap_or(&envelope).version,
            Err(_) => envelope.version.or_else(|| version_alone(text.get(offset..)?)),
        };
        match (version, outcome) {
            // Only minor versions promise to stay readable.
            (Some((major @ 2.., _)), _) => Err(Cause::FutureVersion(major)),
            (_, Err(fault)) => Err(fault.explain(text)),
            (_, Ok(_)) => Ok((envelope, reader.offset())),
        }
    }

    /// Returns what this is, unless it is positively a plan.
    pub(super) fn other_document(&self) -> Option<Found> {
        let lists = [
            &self.resource_changes,
            &self.resource_drift,
            &self.output_changes,
            &self.deferred_changes,
            &self.action_invocations,
            &self.deferred_action_invocations,
        ];
        let has_version = self.version.is_some();
        let has_part_of_plan = lists.iter().any(|list| list.is_some())
            || self.planned_values.is_some()
            || self.is_self_contained
            || self.errored == Some(true);
        if has_version && has_part_of_plan || !is_empty(&self.resource_changes) {
            return None;
        }
        let sign = (SIGNS.iter().zip(self.signs))
            .find(|&(&(.., needs_version), is_there)| is_there && (has_version || !needs_version));
        Some(match sign {
            Some((&(_, found, _), _)) => found,
            None if !has_version => Found::OtherJson,
            None if self.provider_schemas.is_some() => Found::Schemas,
            None if self.configuration.is_some() || self.errored.is_some() => Found::Excerpt,
            None => Found::EmptyState,
        })
    }

    fn field(&mut self, reader: &mut Reader<'_>, key: &str) -> Read<()> {
        fn list(
            reader: &mut Reader<'_>,
            read: fn(&mut Reader<'_>) -> Read<Readable>,
        ) -> Read<List> {
            reader.demand(&[Peek::Array])?.array(read)
        }
        let flag = |reader: &mut Reader<'_>| reader.demand(&[Peek::True, Peek::False])?.parsed();

        match key {
            "format_version" | "plan_format_version" => {
                let version = reader.demand(&[Peek::String])?.string()?;
                self.version = self.version.max(version.as_deref().and_then(parse_version));
                self.is_self_contained |= key != "format_version";
            }
            "terraform_version" => self.tool_version = reader.string()?,
            "resource_changes" => self.resource_changes = list(reader, Entry::resource)?,
            "resource_drift" => self.resource_drift = list(reader, Entry::resource)?,
            "deferred_changes" => self.deferred_changes = list(reader, Entry::deferred)?,
            "action_invocations" => self.action_invocations = list(reader, Entry::invocation)?,
            "deferred_action_invocations" => {
                self.deferred_action_invocations = list(reader, Entry::deferred)?;
            }
            "output_changes" => {
                let outputs = reader.demand(&[Peek::Object])?.members(Entry::output)?;
                self.output_changes = outputs.map(|all| all.into_iter().map(|it| it.1).collect());
            }
            "relevant_attributes" => {
                self.relevant_attributes = reader.demand(&[Peek::Array])?.array(relevant)?;
            }
            "checks" => self.failed_checks = checks::read(reader)?,
            "variables" => {
                let value = |it: &mut Reader<'_>, _: &str| {
                    it.demand(&[Peek::Object])?.member("value", Reader::span)
                };
                self.variables =
                    reader.demand(&[Peek::Object])?.members(value)?.unwrap_or_default();
            }
            "configuration" => self.configuration = reader.span()?,
            "planned_values" => self.planned_values = Planned::read(reader)?,
            "prior_state" => self.prior_state = reader.member("values", State::read)?,
            "errored" => self.errored = flag(reader)?,
            "complete" => self.complete = flag(reader)?,
            "applyable" => self.applyable = flag(reader)?,
            "provider_schemas" => {
                let reader = reader.demand(&[Peek::Object])?;
                self.provider_schemas = reader.members(|it, _| RawProvider::read(it))?;
            }
            _ => {
                for ((sign, ..), is_there) in SIGNS.iter().zip(&mut self.signs) {
                    *is_there |= key == *sign;
                }
                let rest = reader.text().get(reader.offset()..).unwrap_or_default();
                if rest.trim_start().starts_with('[') {
                    let list = reader.span()?.unwrap_or_default().of(reader.text());
                    self.has_stray_changes |= list.contains("\"actions\"");
                }
            }
        }
        Ok(())
    }
}

impl Planned {
    fn read(reader: &mut Reader<'_>) -> Read<Option<Self>> {
        let mut planned = Self::default();
        let is_object = reader.object(|reader, key| {
            match key {
                "outputs" => planned.sensitive_outputs = State::read_sensitive_outputs(reader)?,
                "root_module" => planned.root_module = reader.span()?,
                _ => {}
            }
            Ok(())
        })?;
        Ok(is_object.then_some(planned))
    }
}

#[expect(clippy::ref_option, reason = "it is mapped over fields")]
pub(super) fn is_empty<T>(list: &Option<Vec<T>>) -> bool {
    list.as_ref().is_none_or(Vec::is_empty)
}

fn relevant(reader: &mut Reader<'_>) -> Read<(String, Option<Span>)> {
    let (mut resource, mut path) = (None, None);
    reader.demand(&[Peek::Object])?.object(|reader, key| {
        match key {
            "resource" => resource = reader.demand(&[Peek::String])?.string()?,
            "attribute" => path = reader.span()?,
            _ => {}
        }
        Ok(())
    })?;
    Ok((resource.unwrap_or_default(), path))
}

fn parse_version(version: &str) -> Option<(u32, u32)> {
    let mut parts = version.split('.').map(|part| part.parse().ok());
    Some((parts.next()??, parts.next().flatten().unwrap_or(0)))
}

fn version_alone(json: &str) -> Option<(u32, u32)> {
    #[derive(Deserialize)]
    struct Versioned {
        format_version: String,
    }

    let versioned = Versioned::deserialize(&mut serde_json::Deserializer::from_str(json));
    parse_version(&versioned.ok()?.format_version)
}
