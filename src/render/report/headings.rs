//! The English for what a digest says of a whole change or plan.

use std::fmt;

use super::inline;
use super::wording::size;
use crate::digest::{Fact, Note, Topic};
use crate::escape;
use crate::plural::{self, count};
use crate::tree::{Change, Comparison, Level, Omitted, Path, Reason, Trigger};

impl Topic {
    /// Returns a heading.
    pub fn title(self) -> &'static str {
        match self {
            Self::Destructive => "Destroyed or replaced",
            Self::Changes => "Changes",
            Self::Deferred => "Deferred to a later plan",
            Self::Drift => "Changed outside Terraform",
            Self::Outputs => "Outputs",
            Self::Different => "Different in the two plans",
            Self::OnlyNew => "Only in the new plan",
            Self::OnlyOld => "Only in the old plan",
            Self::Same => "The same in both plans",
        }
    }
}

impl fmt::Display for Fact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sentence = match self {
            Self::Failed => {
                "planning failed, so only the changes reached by then are listed".into()
            }
            Self::Unreadable(items) => format!("{} could not be read", count(*items, "plan item")),
            Self::Findings { level, rule, message } => {
                let outcome = match level {
                    Level::Fail => "fails",
                    Level::Warn => "matches",
                    Level::MayMatch => "may match a hidden or unknown value",
                };
                match message {
                    Some(message) => {
                        format!("{} ({rule} {outcome})", message.trim_end_matches('.'))
                    }
                    None => format!("{rule} {outcome}"),
                }
            }
            Self::FailedCheck(address) => format!("{address} fails"),
            Self::Partial => {
                "this plan is partial (targeted or deferred), so other changes may be pending"
                    .into()
            }
            Self::Differences(ways) => format!("the plans differ in {}", count(*ways, "way")),
            Self::NeedsSchema => {
                "values are hidden, as this plan does not mark its secrets; --schema will show them"
                    .into()
            }
            Self::Filtered(omitted) => filtered(omitted),
            Self::IrrelevantDrift(objects) => format!(
                "the refresh of {} found differences that nothing in this plan refers to",
                count(*objects, "object")
            ),
        };
        f.pad(&escape::line(&sentence))
    }
}

fn filtered(omitted: &Omitted) -> String {
    let counts = [(omitted.changes, "change"), (omitted.attributes, "attribute")];
    let counts = counts.into_iter().filter(|it| it.0 > 0).map(|(n, noun)| count(n, noun));
    let source = omitted.config.as_ref().map(|file| format!(", with those of {file},"));
    format!("filters{} left out {}", source.unwrap_or_default(), plural::list(counts))
}

pub(super) fn verdict(comparison: &Comparison) -> String {
    let Comparison { same, different, only_old, only_new, .. } = comparison;
    if comparison.is_same() {
        return format!("The plans are the same: {} in both.", count(same.len(), "change"));
    }
    let [different, only_new, only_old] = [different.len(), only_new.len(), only_old.len()];
    let how = if different + only_new + only_old == 0 { " as a whole" } else { "" };
    format!(
        "The plans differ{how}: {different} different, {only_new} only in the new, \
         {only_old} only in the old, {} the same.",
        same.len()
    )
}

pub(super) fn address(change: &Change) -> String {
    let address = escape::line(&change.address);
    match &change.deposed {
        Some(key) => format!("{address} (deposed object {})", escape::line(key)),
        None => address.into_owned(),
    }
}

pub(super) fn notes(notes: &[Note<'_>]) -> String {
    let notes: Vec<_> = notes.iter().map(note).filter(|note| !note.is_empty()).collect();
    escape::line(&notes.join("; ")).into_owned()
}

fn note(note: &Note<'_>) -> String {
    match note {
        Note::Destroyed { reason, name, size: held } => {
            let mut contents = String::new();
            if let Some(name) = name {
                escape::push_quoted(&mut contents, name);
                contents.push_str(", ");
            }
            format!("{} ({contents}{})", because("destroyed", *reason), size(*held))
        }
        Note::Vanished => "deleted".to_owned(),
        Note::Replaced { reason, causes, more_causes } => replaced(*reason, causes, *more_causes),
        Note::Forgotten { is_replaced: true, reason } => because("the old object is kept", *reason),
        Note::Forgotten { is_replaced: false, .. } => "forgotten, not destroyed".to_owned(),
        Note::Read(reason) => because("read during apply", *reason),
        Note::Invoked(None) => "invoked".to_owned(),
        Note::Invoked(Some(trigger)) => invoked(trigger),
        Note::CalledFrom(address) => format!("called from {address}"),
        Note::Because(reason) => self::reason(reason).unwrap_or_default(),
        Note::Imported { source, generates_config } => {
            let source = source.as_ref().and_then(|source| inline::value(source, usize::MAX));
            let from = source.map(|source| format!(" from {source}")).unwrap_or_default();
            let config = if *generates_config { ", with generated configuration" } else { "" };
            format!("imported{from}{config}")
        }
        Note::MovedFrom(address) => format!("moved from {address}"),
        Note::Deferred(why) => format!("deferred: {}", why.name().replace('_', " ")),
        Note::Provisioned(provisioner) => {
            let runs = if provisioner.is_certain { "runs" } else { "may run" };
            format!("{runs} a {} provisioner", provisioner.type_name)
        }
        Note::UnknownAction(name) => format!("unknown action: {name}"),
        Note::UnknownMode(name) => format!("unknown mode: {name}"),
    }
}

fn invoked(trigger: &Trigger) -> String {
    let Trigger { event, resource, on_failure, .. } = trigger;
    let on_failure = on_failure.as_ref().map(|what| format!(" (on failure: {what})"));
    format!("invoked on {event} of {resource}{}", on_failure.unwrap_or_default())
}

fn replaced(reason: Option<&Reason>, causes: &[Path], more: usize) -> String {
    let mut names: Vec<_> = causes.iter().map(Path::to_string).collect();
    names.extend((more > 0).then(|| format!("{more} more")));
    let causes = (!names.is_empty()).then(|| format!("because of {}", names.join(", ")));
    let why: Vec<_> = reason.and_then(self::reason).into_iter().chain(causes).collect();
    format!("replaced {}", why.join(" and ")).trim_end().to_owned()
}

fn because(what: &str, reason: Option<&Reason>) -> String {
    reason.and_then(self::reason).map_or_else(|| what.to_owned(), |why| format!("{what} {why}"))
}

fn reason(reason: &Reason) -> Option<String> {
    let words = match reason {
        // The causes of the replacement say it better.
        Reason::CannotUpdate => return None,
        Reason::Other(word) => return Some(format!("for the reason {word}")),
        Reason::Tainted => "because it is tainted",
        Reason::Requested => "on request",
        Reason::Triggered => "because of replace_triggered_by",
        Reason::NoResourceConfig => "because it is not in the configuration",
        Reason::NoModule => "because its module is not in the configuration",
        Reason::NoMoveTarget => "because its new address is not in the configuration",
        Reason::WrongRepetition => "because its use of count or for_each changed",
        Reason::CountIndex => "because its index is out of range for count",
        Reason::EachKey => "because its key is not in for_each",
        Reason::Disabled => "because enabled is false",
        Reason::ConfigUnknown => "because its configuration is not yet known",
        Reason::DependencyPending => "because it depends on pending changes",
        Reason::CheckNested => "for a check block",
        Reason::KeptByConfig => "because its configuration has destroy = false",
        Reason::KeptByState => "because the state records destroy = false",
    };
    Some(words.to_owned())
}
