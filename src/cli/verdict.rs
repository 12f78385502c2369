//! What a run says on standard error about its plans.

use plandiff::escape;
use plandiff::rules::{Status, Verdict};
use plandiff::tree::{Evidence, Finding, Level};

use crate::console;

/// The most lines of one sort. The `json` format has them all.
const MAX_LINES: usize = 5;

/// Says what is wrong with each plan, by a name that is safe to print, and returns the worst status.
pub(crate) fn deliver(verdicts: &[(&str, &Verdict)]) -> Status {
    let lines = |select: fn(&Verdict) -> Vec<String>| {
        let all = verdicts.iter().flat_map(|(name, verdict)| {
            select(verdict).into_iter().map(move |line| format!("{name}: {line}"))
        });
        abridged(all.collect())
    };
    lines(|verdict| verdict.warnings.clone()).for_each(console::warning);
    lines(|verdict| verdict.findings.iter().filter_map(failure).collect()).for_each(console::error);
    lines(|verdict| verdict.errors.clone()).for_each(console::error);
    verdicts.iter().map(|(_, verdict)| verdict.status).max().unwrap_or_default()
}

fn failure(finding: &Finding) -> Option<String> {
    let place = match finding.evidence {
        _ if finding.level != Level::Fail => return None,
        // It is among the errors.
        Evidence::Anomaly(_) => return None,
        Evidence::Action(_) => finding.address.clone(),
        _ => finding.to_string(),
    };
    let message = finding.message.as_ref().map(|it| format!(": {it}")).unwrap_or_default();
    Some(escape::line(&format!("{place} matches {}{message}", finding.rule)).into_owned())
}

/// Keeps the first few lines, and counts the rest.
pub(crate) fn abridged(lines: Vec<String>) -> impl Iterator<Item = String> {
    let rest = lines.len().saturating_sub(MAX_LINES);
    lines.into_iter().take(MAX_LINES).chain((rest > 0).then(|| format!("and {rest} more")))
}
