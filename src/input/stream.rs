//! Finds the plans in a text that may hold several, with log lines between them.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::envelope::{Envelope, line_at};
use crate::error::{Cause, Error, Found};

/// Returns every plan in `text`, or says what the text is instead.
pub(super) fn find_plans(text: &str) -> Result<Vec<Envelope<'_>>, Error> {
    let mut plans = Vec::new();
    let mut instead = None;
    let mut offset = 0;
    loop {
        // Files joined with `cat` each bring their byte order mark.
        let rest = text.get(offset..).unwrap_or_default();
        let rest = rest.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
        offset = text.len() - rest.len();
        if rest.is_empty() {
            break;
        }
        let envelope;
        (envelope, offset) = next_object(text, offset)?;
        match envelope.map(classify).transpose()? {
            Some(Ok(plan)) => plans.push(*plan),
            // Tools log in JSON too. Any other document is not ours to pass over.
            Some(Err(found @ (Found::EventStream | Found::OtherJson))) => {
                instead.get_or_insert(found);
            }
            Some(Err(found)) => return Err(Cause::NotAPlan(found).into()),
            None => {}
        }
    }
    if plans.is_empty() {
        return Err(describe(text, instead).into());
    }
    Ok(plans)
}

/// Reads the object that starts at `offset` or later on its line, and returns where to go on.
fn next_object(text: &str, offset: usize) -> Result<(Option<Envelope<'_>>, usize), Error> {
    let rest = text.get(offset..).unwrap_or_default();
    let inside = rest.strip_prefix('{').map(str::trim_start);
    if inside.is_some_and(|inside| inside.is_empty() || inside.starts_with(['"', '}'])) {
        return Envelope::read(text, offset).map(|(envelope, end)| (Some(envelope), end));
    }
    let line = rest.lines().next().unwrap_or(rest);
    let line_end = offset + line.len();
    // GitHub's workflow commands repeat a step's output, which would count a plan twice.
    let is_log_only = line.starts_with("::")
        || !["format_version\":", "\"resource_changes\":"].iter().any(|key| line.contains(key));
    if is_log_only {
        return Ok((None, line_end));
    }
    // A plan behind a prefix, such as a CI log's timestamp.
    match line.find("{\"").filter(|_| !line.starts_with(['[', '"']) || has_label(line)) {
        Some(start) => {
            let (envelope, end) = Envelope::read(text, offset + start)?;
            Ok((Some(envelope), end))
        }
        None if line.starts_with('[') => Err(Cause::NotAPlan(Found::OtherJson).into()),
        None => Err(Cause::Fragment { line: line_at(text, offset) }.into()),
    }
}

/// Tells `[network] {...}`, as Terragrunt labels a line, from a JSON array.
fn has_label(line: &str) -> bool {
    line.split('{').next().is_some_and(|prefix| prefix.contains(']'))
}

fn classify(mut envelope: Envelope<'_>) -> Result<Result<Box<Envelope<'_>>, Found>, Cause> {
    if let Some(plan) = envelope.test_plan.take() {
        plan.check_version()?;
        return Ok(Ok(plan));
    }
    envelope.check_version()?;
    let is_plan = envelope.resource_changes.is_some()
        || envelope.resource_drift.is_some()
        || envelope.output_changes.is_some()
        || envelope.planned_values.is_some()
        || envelope.deferred_changes.is_some()
        || envelope.action_invocations.is_some()
        || envelope.provider_format_version.is_some()
        || envelope.format_version.is_some()
            && (envelope.errored.is_some() || envelope.configuration.is_some());
    let signs = [
        (envelope.event_level.is_some(), Found::EventStream),
        (envelope.lineage.is_some(), Found::StateFile),
        (envelope.format_version.is_none(), Found::OtherJson),
        (envelope.provider_schemas.is_some(), Found::Schemas),
        (envelope.values.is_some(), Found::State),
        (envelope.error_count.is_some(), Found::Validation),
    ];
    let found = signs.into_iter().find_map(|(holds, found)| holds.then_some(found));
    Ok(if is_plan { Ok(Box::new(envelope)) } else { Err(found.unwrap_or(Found::EmptyState)) })
}

/// Names a text that holds no plan, given the first JSON that was passed over in it.
fn describe(text: &str, json: Option<Found>) -> Cause {
    const PLAN_PHRASES: [&str; 4] =
        ["will perform the following", " to add, ", "No changes.", "Changes to Outputs:"];

    Cause::NotAPlan(match json {
        // UTF-16 without its mark is valid UTF-8, full of NUL.
        _ if text.contains('\0') => return Cause::Encoding,
        Some(Found::EventStream) => Found::EventStream,
        _ if text.trim().is_empty() => Found::Nothing,
        _ if is_output_values(text) => Found::Outputs,
        _ if PLAN_PHRASES.iter().any(|phrase| text.contains(phrase)) => Found::PlanText,
        Some(found) => found,
        None if serde_json::from_str::<IgnoredAny>(text).is_ok() => Found::OtherJson,
        None => Found::OtherText,
    })
}

fn is_output_values(text: &str) -> bool {
    #[derive(Deserialize)]
    struct Output {
        #[serde(rename = "sensitive")]
        _sensitive: bool,
    }

    serde_json::from_str::<BTreeMap<String, Output>>(text).is_ok_and(|all| !all.is_empty())
}
