//! The English for what a digest says of a whole change or plan.

use std::fmt;

use super::addresses::Template;
use super::inline;
use super::wording::{self, size};
use crate::causes::Difference;
use crate::digest::{Fact, Group, Member, Note, Section, Topic, gather};
use crate::escape;
use crate::plural::{self, count};
use crate::tree::{Action, Change, Comparison, Data, Level, Omitted, Path, Reason, Trigger, Value};

pub(super) const CAUSE_COLUMN: &str = " (forces replacement)";
/// A longer value that differs within a rename is only named there.
const LONGEST_DIFFERENCE: usize = 100;

impl Topic {
    /// Returns a heading.
    pub fn title(self) -> &'static str {
        match self {
            Self::Destructive => "Destroyed or replaced",
            Self::Renamed => "Destroyed, and created again at another address",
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
                    Level::MayMatch => "may match a hidden, unknown or unreadable value",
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

pub(super) fn title(section: &Section<'_>) -> String {
    let has_others = section.groups.iter().any(|group| !group.action.is_destructive());
    let is_wider = section.topic == Topic::Destructive && has_others;
    [section.topic.title(), if is_wider { ", with causes and effects" } else { "" }].concat()
}

pub(super) fn notes(member: &Member<'_>) -> String {
    join(member.notes.iter().map(|it| note(it, &member.change.address)))
}

/// Like [`notes`], without the name and size that tell one destroyed instance from another.
pub(super) fn common_notes(member: &Member<'_>) -> String {
    join(member.notes.iter().map(|it| match it {
        Note::Destroyed { reason, .. } => because("destroyed", *reason),
        _ => note(it, &member.change.address),
    }))
}

/// Joins the phrases that are not empty.
pub(super) fn join(phrases: impl IntoIterator<Item = String>) -> String {
    let phrases: Vec<_> = phrases.into_iter().filter(|phrase| !phrase.is_empty()).collect();
    escape::line(&phrases.join("; ")).into_owned()
}

pub(super) fn quoted(text: &str) -> String {
    let mut quoted = String::new();
    escape::push_quoted(&mut quoted, text);
    quoted
}

/// Returns only the key of `address`, if nothing else tells it from `other`.
pub(super) fn relative(address: &str, other: &str) -> String {
    let template = Template::new(&[address, other]);
    template.inline().and(template.labels().next()).unwrap_or_else(|| address.to_owned())
}

/// Returns how far a group's rows hold for all its members, and what it has besides them.
pub(super) fn likeness(group: &Group<'_>) -> Option<String> {
    let Group { members, parts, shares, doubts, .. } = group;
    let likeness = match members.len() {
        many if group.is_varied() && doubts.hidden => {
            format!("{many} alike, though hidden values may differ too")
        }
        many if group.is_varied() => format!("{many} alike"),
        many if many == 1 || parts.is_empty() && shares.is_empty() => String::new(),
        many => wording::likeness(many, *doubts),
    };
    let shares = match plural::list(shares.iter().map(Path::as_str)) {
        paths if paths.is_empty() => paths,
        paths if parts.is_empty() && !group.is_varied() => format!("only the shared {paths}"),
        paths => format!("with the shared {paths}"),
    };
    Some(join([likeness, shares])).filter(|words| !words.is_empty())
}

/// Returns the mark of a member that has rare values at some paths.
pub(super) fn oddity<'p>(paths: impl Iterator<Item = &'p str>) -> String {
    let paths = plural::list(paths);
    if paths.is_empty() { paths } else { format!("<- unusual {paths}") }
}

/// Returns `27 replacements and 4 updates`, given how many changes have each action.
pub(super) fn tally<'c>(changes: impl Iterator<Item = (&'c Action, usize)>) -> String {
    let counts = gather(changes.map(|(action, number)| (noun(action), number)));
    plural::list(counts.into_iter().map(|(noun, numbers)| count(numbers.iter().sum(), noun)))
}

fn noun(action: &Action) -> &'static str {
    match action {
        _ if action.replaces() => "replacement",
        _ if action.destroys() => "destroy",
        Action::Update => "update",
        Action::Create => "create",
        Action::Read => "read",
        _ => "other change",
    }
}

fn note(note: &Note<'_>, address: &str) -> String {
    match note {
        Note::Destroyed { reason, name, size: held } => {
            let name = name.map(|name| quoted(name) + ", ").unwrap_or_default();
            format!("{} ({name}{})", because("destroyed", *reason), size(*held))
        }
        Note::Renamed(reason) => because("destroyed", *reason),
        Note::RenamedFrom { address: old, differences } => {
            let was = format!("was {}", relative(old, address));
            join([was].into_iter().chain(self::differences(differences)))
        }
        Note::ShiftsTo(new) => format!("its element shifts to {}", relative(new, address)),
        Note::Through(paths) => {
            format!("through {}", plural::list(paths.iter().map(|it| it.as_str())))
        }
        Note::Follows { roots, is_also } => {
            let also = if *is_also { "also " } else { "" };
            let more = (roots.len() > 1).then(|| "others".to_owned());
            let first = roots.first().map(|&root| root.to_owned());
            format!("{also}follows from {}", plural::list(first.into_iter().chain(more)))
        }
        Note::ByWayOf(address) => format!("by way of {address}"),
        Note::PartlyOwn => "has a change of its own".to_owned(),
        Note::UndoesDrift => "undoes a change made outside Terraform".to_owned(),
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

/// Spells all that is seen to differ, and the first few of what may.
fn differences(all: &[Difference<'_>]) -> Vec<String> {
    const MOST_DOUBTS: usize = 3;

    let is_doubt = |it: &Difference<'_>| {
        [it.before, it.after].iter().all(|side| side.is_some_and(|it| !it.is_certain()))
    };
    let mut doubts = 0;
    let named = all.iter().filter(|it| {
        doubts += usize::from(is_doubt(it));
        doubts <= MOST_DOUBTS || !is_doubt(it)
    });
    let mut spelled: Vec<_> = named.map(difference).collect();
    spelled.extend(
        (doubts > MOST_DOUBTS).then(|| format!("{} more may differ", doubts - MOST_DOUBTS)),
    );
    spelled
}

fn difference(difference: &Difference<'_>) -> String {
    let Difference { path, before, after, .. } = difference;
    let spell = |side: &Option<Value<'_>>| match side.map(Value::data) {
        None => Some("null".to_owned()),
        Some(Data::Unknown) => Some(wording::UNKNOWN.to_owned()),
        Some(Data::Scalar(it)) => Some(it.to_string()).filter(|it| it.len() <= LONGEST_DIFFERENCE),
        Some(_) => None,
    };
    match spell(before).zip(spell(after)) {
        Some((old, new)) if old != new => format!("{path} = {old} -> {new}"),
        _ if difference.is_certain() => format!("{path} differs"),
        _ => format!("{path} may differ"),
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
