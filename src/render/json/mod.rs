//! The `json` format: one complete document for each plan, on one line.

mod causes;
mod findings;
mod records;
mod values;

use std::io::{self, BufWriter, Write};

use serde::Serialize;
use serde_json::ser::Formatter;

use super::output::CHUNK;
use crate::error::{Cause, Error};
use crate::escape;
use crate::limits::MAX_LONG_PATHS_BYTES;
use crate::tree::{
    Action, Anomaly, Change, Comparison, Deferral, Diff, Import, Mode, Reason, Step,
};
use findings::{Detail, Found};
use records::{Records, Steps};
use values::{Side, SideOf};

const FORMAT_VERSION: &str = "1";

/// Writes a diff as one line of JSON, complete and unfolded. A `label` names the plan among
/// several.
///
/// # Errors
///
/// If `out` fails or, before anything is written, if very long paths would be repeated past
/// the limit of 64 MiB.
pub fn json(diff: &Diff, label: Option<&str>, out: impl Write) -> io::Result<()> {
    let lists = [&diff.resources, &diff.drift, &diff.outputs, &diff.invocations];
    check_paths(lists.into_iter().flatten())?;
    let summary = diff.summary;
    let document = Document {
        format_version: FORMAT_VERSION,
        label,
        errored: diff.errored,
        complete: diff.complete,
        refresh_only: diff.refresh_only,
        needs_schema: diff.needs_schema,
        summary: Totals {
            add: summary.add,
            change: summary.change,
            destroy: summary.destroy,
            replace: summary.replace,
            import: summary.import,
            r#move: summary.moved,
            forget: summary.forget,
            read: summary.read,
            invoke: summary.invoke,
            defer: summary.defer,
        },
        findings: diff.findings.iter().map(Found::new).collect(),
        resources: entries(diff.resources.iter().filter(|change| change.deferred.is_none())),
        deferred: entries(diff.resources.iter().filter(|change| change.deferred.is_some())),
        moves: causes::Moves::new(diff),
        drift: entries(&diff.drift),
        outputs: entries(&diff.outputs),
        invocations: entries(&diff.invocations),
        failed_checks: (diff.failed_checks.iter())
            .map(|check| Check { address: &check.address, messages: &check.messages })
            .collect(),
        unreadable: &diff.unreadable,
        anomalies: diff.anomalies.iter().map(Mismatch::new).collect(),
        omitted: Omitted {
            irrelevant_drift: diff.omitted.irrelevant_drift,
            changes: diff.omitted.changes,
            attributes: diff.omitted.attributes,
            config: diff.omitted.config.as_deref(),
        },
    };
    write_line(&document, out)
}

/// Writes a comparison as one line of JSON: four lists of addresses, both forms of each change
/// that differs, and what sets them apart.
///
/// # Errors
///
/// As [`json`] does.
pub fn comparison_json(comparison: &Comparison, out: impl Write) -> io::Result<()> {
    #[derive(Serialize)]
    struct Compared<'a> {
        format_version: &'static str,
        equal: bool,
        same: Vec<&'a str>,
        different: Vec<&'a str>,
        only_old: Vec<&'a str>,
        only_new: Vec<&'a str>,
        differences: Vec<Difference<'a>>,
        details: Vec<Detail<'a>>,
    }

    #[derive(Serialize)]
    struct Difference<'a> {
        old: Entry<'a>,
        new: Entry<'a>,
    }

    fn addresses<'a>(changes: impl IntoIterator<Item = &'a Change>) -> Vec<&'a str> {
        changes.into_iter().map(|change| change.address.as_str()).collect()
    }

    check_paths(comparison.different.iter().flat_map(|(old, new)| [old, new]))?;
    let document = Compared {
        format_version: FORMAT_VERSION,
        equal: comparison.is_same(),
        same: addresses(&comparison.same),
        different: addresses(comparison.different.iter().map(|(_, new)| new)),
        only_old: addresses(&comparison.only_old),
        only_new: addresses(&comparison.only_new),
        differences: (comparison.different.iter())
            .map(|(old, new)| Difference { old: Entry::new(old), new: Entry::new(new) })
            .collect(),
        details: comparison.differences.iter().map(Detail::new).collect(),
    };
    write_line(&document, out)
}

/// Each record has its whole path, so one long key above many changes multiplies the output.
fn check_paths<'a>(changes: impl Iterator<Item = &'a Change>) -> io::Result<()> {
    let excess = changes.map(|change| records::excess_of_paths(change.root(), 0));
    if excess.fold(0, usize::saturating_add) > MAX_LONG_PATHS_BYTES {
        return Err(io::Error::new(io::ErrorKind::InvalidData, Error::from(Cause::LongPaths)));
    }
    Ok(())
}

fn write_line(document: &impl Serialize, out: impl Write) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(CHUNK, out);
    document.serialize(&mut serde_json::Serializer::with_formatter(&mut out, Harmless))?;
    out.write_all(b"\n")?;
    out.flush()
}

#[derive(Serialize)]
#[expect(clippy::struct_excessive_bools, reason = "the format has them")]
struct Document<'a> {
    format_version: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    label: Option<&'a str>,
    errored: bool,
    complete: bool,
    refresh_only: bool,
    needs_schema: bool,
    summary: Totals,
    findings: Vec<Found<'a>>,
    resources: Vec<Entry<'a>>,
    deferred: Vec<Entry<'a>>,
    #[serde(flatten)]
    moves: causes::Moves<'a>,
    drift: Vec<Entry<'a>>,
    outputs: Vec<Entry<'a>>,
    invocations: Vec<Entry<'a>>,
    failed_checks: Vec<Check<'a>>,
    unreadable: &'a [String],
    anomalies: Vec<Mismatch<'a>>,
    omitted: Omitted<'a>,
}

#[derive(Serialize)]
struct Totals {
    add: usize,
    change: usize,
    destroy: usize,
    replace: usize,
    import: usize,
    r#move: usize,
    forget: usize,
    read: usize,
    invoke: usize,
    defer: usize,
}

#[derive(Serialize)]
struct Omitted<'a> {
    irrelevant_drift: usize,
    changes: usize,
    attributes: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    config: Option<&'a str>,
}

#[derive(Serialize)]
struct Check<'a> {
    address: &'a str,
    messages: &'a [String],
}

#[derive(Serialize)]
struct Entry<'a> {
    address: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    deposed: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    previous_address: Option<&'a str>,
    mode: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    r#type: Option<&'a str>,
    name: &'a str,
    action: &'a str,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    create_before_destroy: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    deferred: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    importing: Option<Importing<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    trigger: Option<Trigger<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    caller: Option<&'a str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    provisioners: Vec<Provisioner<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cause: Option<causes::Cause<'a>>,
    changes: Records<'a>,
}

#[derive(Serialize)]
struct Importing<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<SideOf<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    identity: Option<SideOf<'a>>,
    generates_config: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    sensitive: bool,
}

#[derive(Serialize)]
struct Trigger<'a> {
    resource: &'a str,
    event: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    on_failure: Option<&'a str>,
}

#[derive(Serialize)]
struct Provisioner<'a> {
    r#type: &'a str,
    certain: bool,
}

#[derive(Serialize)]
struct Mismatch<'a> {
    address: &'a str,
    path: Steps<Vec<Step<'a>>>,
    kind: &'static str,
    message: String,
}

fn entries<'a>(changes: impl IntoIterator<Item = &'a Change>) -> Vec<Entry<'a>> {
    changes.into_iter().map(Entry::new).collect()
}

impl<'a> Entry<'a> {
    fn new(change: &'a Change) -> Self {
        Self {
            address: &change.address,
            deposed: change.deposed.as_deref(),
            previous_address: change.previous_address.as_deref(),
            mode: change.mode.name(),
            r#type: (change.mode != Mode::Output).then_some(&change.type_name),
            name: &change.name,
            action: change.action.name(),
            create_before_destroy: change.action == Action::CreateThenDelete,
            reason: change.reason.as_ref().map(Reason::name),
            deferred: change.deferred.as_ref().map(Deferral::name),
            importing: change.import.as_ref().map(Importing::new),
            trigger: (change.trigger.as_ref()).map(|trigger| Trigger {
                resource: &trigger.resource,
                event: trigger.event.name(),
                on_failure: trigger.on_failure.as_deref(),
            }),
            caller: change.caller.as_deref(),
            provisioners: (change.provisioners.iter())
                .map(|it| Provisioner { r#type: &it.type_name, certain: it.is_certain })
                .collect(),
            cause: causes::Cause::of(change),
            changes: Records { root: change.root(), splits_root: change.mode != Mode::Output },
        }
    }
}

impl<'a> Importing<'a> {
    fn new(import: &'a Import) -> Self {
        let (id, identity) = (import.id(), import.identity());
        Self {
            id: id.map(|id| SideOf(id, Side::After)),
            identity: identity.map(|identity| SideOf(identity, Side::After)),
            generates_config: import.generates_config,
            sensitive: id.into_iter().chain(identity).any(crate::tree::Node::contains_secret),
        }
    }
}

impl<'a> Mismatch<'a> {
    fn new(anomaly: &'a Anomaly) -> Self {
        Self {
            address: &anomaly.address,
            path: Steps(anomaly.path(), Side::After),
            kind: anomaly.kind.name(),
            message: anomaly.kind.to_string(),
        }
    }
}

/// Also escapes what JSON allows raw but a terminal or a CI runner would act on.
struct Harmless;

impl Formatter for Harmless {
    fn write_string_fragment<W: ?Sized + Write>(
        &mut self,
        out: &mut W,
        text: &str,
    ) -> io::Result<()> {
        if escape::is_plain(text, |byte| byte < 0x7f) {
            return out.write_all(text.as_bytes());
        }
        let mut commands = escape::commands(text).peekable();
        for (at, c) in text.char_indices() {
            if escape::is_unsafe(c) || commands.next_if_eq(&at).is_some() {
                c.encode_utf16(&mut [0; 2])
                    .iter()
                    .try_for_each(|unit| write!(out, "\\u{unit:04x}"))?;
            } else {
                out.write_all(c.encode_utf8(&mut [0; 4]).as_bytes())?;
            }
        }
        Ok(())
    }
}
