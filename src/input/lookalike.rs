//! Recognises text that is a piece of a plan, or is often taken for a plan.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::fault::{ESCAPE, line_at};
use crate::error::{Cause, Found};

/// Keys that plans have and logs do not. Any piece of a plan that says what changes has one.
const PLAN_KEYS: [&str; 17] = [
    "format_version",
    "resource_changes",
    "resource_drift",
    "output_changes",
    "deferred_changes",
    "action_invocations",
    "planned_values",
    "prior_state",
    "after_unknown",
    "before_sensitive",
    "after_sensitive",
    "relevant_attributes",
    "provider_name",
    "provider_config_key",
    "applyable",
    "errored",
    "encrypted_data",
];

/// Returns whether `text` has a plan's key: as JSON, escaped in a string, in colour, or as
/// Python prints it.
pub(super) fn has_plan_key(text: &str) -> bool {
    memchr::memchr2_iter(b'"', b'\'', text.as_bytes()).any(|at| {
        let (before, after) = (text.get(..at), text.get(at + 1..));
        let before = before.unwrap_or_default().trim_end_matches('\\');
        let after = after.unwrap_or_default().trim_start_matches(' ');
        // The summary of `terraform test` counts under `errored`. No key of a plan has a number.
        let is_key = match after.strip_prefix(':') {
            Some(value) => !value.trim_start_matches(' ').starts_with(|c: char| c.is_ascii_digit()),
            None => after.starts_with(ESCAPE) || after.starts_with("\\u001b"),
        };
        is_key && PLAN_KEYS.iter().any(|key| before.ends_with(key))
    })
}

/// An event of `terraform plan -json` that tells of a change to a resource.
pub(super) struct Announcement {
    pub(super) address: String,
    /// What the plan's entry must have among its actions. A move or an import needs none.
    pub(super) action: Option<&'static str>,
}

impl Announcement {
    pub(super) fn may_be_in(text: &str) -> bool {
        text.contains("\"planned_change\"")
    }

    pub(super) fn read(json: &str) -> Option<Self> {
        Self::may_be_in(json).then_some(())?;
        let event: serde_json::Value = serde_json::from_str(json).ok()?;
        let text = |pointer| event.pointer(pointer)?.as_str();
        let action = match text("/change/action")? {
            "create" => Some("create"),
            "update" => Some("update"),
            "delete" | "replace" => Some("delete"),
            _ => None,
        };
        Some(Self { address: text("/change/resource/addr")?.to_owned(), action })
    }
}

/// Returns where an indented plan starts, if that is at the end of the first line of `rest`.
pub(super) fn opening_at_line_end(rest: &str) -> Option<usize> {
    let (line, next) = rest.split_once('\n')?;
    let prefix = line.trim_end().strip_suffix('{')?;
    next.trim_start().starts_with("\"format_version\"").then_some(prefix.len())
}

/// Returns whether what follows a whole object reads as more of it, as after a stray `}`.
pub(super) fn continues_json(rest: &str) -> bool {
    let rest = rest.trim_start();
    let is_closer = |c: char| matches!(c, '}' | ']' | ' ' | '\t');
    let next = rest.trim_start_matches(is_closer);
    let is_member = (next.strip_prefix('"').and_then(|quoted| quoted.split_once(['"', '\n'])))
        .is_some_and(|(_, after)| after.trim_start().starts_with(':'));
    // `} done` is a log's.
    let only_closes = next.len() < rest.len() && !next.starts_with(char::is_alphabetic);
    is_member || only_closes || next.starts_with(',')
}

/// Says why the line at `offset` has a plan's key outside any object that can be read.
pub(super) fn fragment(text: &str, offset: usize, line: &str) -> Cause {
    let has_prefix = |line: &str| !line.trim_start().starts_with(['"', '{', '}', ']']);
    let mut earlier = text.get(..offset).unwrap_or_default().lines();
    let follows_opening = earlier.any(|it| it.trim_end().ends_with('{') && has_prefix(it));
    let number = line_at(text, offset);
    if line.contains(&format!("\"{ESCAPE}[")) {
        Cause::Colours { line: number }
    } else if line.contains("{\\\"") || line.contains("{'") || line.contains("{\\n") {
        Cause::Wrapped { line: number }
    } else if follows_opening && has_prefix(line) {
        Cause::Prefixes { line: number }
    } else {
        Cause::Fragment { line: number }
    }
}

/// Names a text that holds no plan, given the first JSON that was passed over in it.
pub(super) fn whole_text(text: &str, json: Option<Found>) -> Found {
    const PLAN_PHRASES: [&str; 4] =
        ["will perform the following", " to add, ", "No changes.", "Changes to Outputs:"];

    match json {
        Some(found @ (Found::EventStream | Found::TestState)) => found,
        _ if text.trim().is_empty() => Found::Nothing,
        _ if is_output_values(text) => Found::Outputs,
        _ if PLAN_PHRASES.iter().any(|phrase| text.contains(phrase)) => Found::PlanText,
        Some(found) => found,
        None if serde_json::from_str::<IgnoredAny>(text).is_ok() => Found::OtherJson,
        None => Found::OtherText,
    }
}

fn is_output_values(text: &str) -> bool {
    #[derive(Deserialize)]
    struct Output {
        #[serde(rename = "sensitive")]
        _sensitive: bool,
    }

    serde_json::from_str::<BTreeMap<String, Output>>(text).is_ok_and(|all| !all.is_empty())
}
