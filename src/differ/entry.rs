//! Diffs one entry of a plan.

use super::context::{Context, Listed, Section};
use super::cursor::{Cursor, Relevance};
use super::dialect::Dialect;
use super::parsed::ParsedEntry;
use super::paths::{PathSet, Paths};
use super::secrets::Secrets;
use super::walk::{Secrecy, Walk};
use super::{Policy, configured};
use crate::input::entry::Entry;
use crate::input::value::{Document, Refusal, Value};
use crate::limits::MAX_DEPTH;
use crate::span::Span;
use crate::tree::store::Flags;
use crate::tree::{
    Action, Anomaly, AnomalyKind, Change, Deferral, Edit, Event, Import, InstanceKey, Mode, Reason,
    Step, Trigger,
};

pub(super) enum Outcome {
    /// Nothing happens to it.
    Kept,
    /// It drifted in ways that nothing in the plan refers to.
    Irrelevant,
    Changed(Box<Diffed>),
    Refused(Refusal),
    TooManyAnomalies,
}

pub(super) struct Diffed {
    pub(super) change: Change,
    pub(super) anomalies: Vec<Anomaly>,
    pub(super) is_blind: bool,
}

pub(super) fn diff(
    context: &Context<'_>,
    secrets: &Secrets,
    listed: Listed<'_>,
    refresh_only: bool,
) -> Outcome {
    let (section, entry) = listed;
    let action = if section == Section::Invocations {
        Action::Invoke
    } else {
        Action::from_list(&entry.actions)
    };
    let is_moved = entry.previous_address.as_ref().is_some_and(|old| *old != entry.address);
    let is_news = is_moved || entry.trees.importing.is_some() || entry.deferral.is_some();
    // Old plans list a data source that is merely no longer read.
    let is_dropped_data = action == Action::Delete && entry.is_data_source();
    if action == Action::NoOp && !is_news || is_dropped_data {
        return Outcome::Kept;
    }
    let relevant = match &context.plan.relevant {
        Some(relevant) if section == Section::Drift && !refresh_only => {
            if action == Action::NoOp {
                return Outcome::Kept;
            }
            let Some(paths) = relevant.get(&entry.address) else { return Outcome::Irrelevant };
            // A path that cannot be read stands for the whole resource.
            let parse = |path: &Span| Document::json(path.of(&context.plan.text), MAX_DEPTH).ok();
            let paths = if context.is_crowded(&entry.address) {
                vec![None]
            } else {
                paths.iter().map(parse).collect()
            };
            Some(PathSet::new(paths.iter().map(|path| path.as_ref().map(Document::root))))
        }
        _ => None,
    };
    let parsed = match context.parse(listed) {
        Ok(parsed) => parsed,
        Err(refusal) => return Outcome::Refused(refusal),
    };
    let scope = secrets.scope(context, listed, &parsed);
    let secrecy = context.secrecy(listed, &scope);
    let mut walk = walk(context, &parsed, &action, relevant.as_ref().map(PathSet::all), secrecy);
    if relevant.is_some() && walk.tree.root().edit() == Edit::Keep {
        return Outcome::Irrelevant;
    }
    if walk.has_too_many_anomalies() {
        return Outcome::TooManyAnomalies;
    }
    // The configuration says nothing of what was set by hand.
    if context.options.policy == Policy::Review && section != Section::Drift {
        configured::flag(&mut walk.tree, context.plan, &entry.address, &action, parsed.schema);
    }

    let import = parsed.importing().map(|importing| {
        let mut walk = Walk::new(Dialect::of(Policy::Terraform), secrecy, &entry.address);
        walk.node(Step::Whole, &mut Cursor::new(None, Some(importing)), Flags::NONE);
        Import { generates_config: entry.generates_config, tree: walk.tree.finish() }
    });
    let provisioners = match section {
        Section::Resources => crate::provisioners::of(context.plan, entry, &action),
        _ => Vec::new(),
    };
    let change = Change {
        address: entry.address.clone(),
        deposed: entry.deposed.clone(),
        previous_address: entry.previous_address.clone().filter(|_| is_moved),
        module: entry.module.clone(),
        mode: parsed.mode.clone(),
        type_name: entry.type_name.clone(),
        provider: entry.provider.clone(),
        name: entry.name.clone(),
        index: index(entry, &context.plan.text),
        action,
        reason: entry.reason.as_deref().map(Reason::from_name),
        import,
        deferred: entry.deferral.as_deref().map(Deferral::from_name),
        trigger: entry.trigger.as_ref().map(|trigger| Trigger {
            resource: trigger.resource.clone(),
            event: Event::from_name(&trigger.event),
            on_failure: trigger.on_failure.clone(),
        }),
        caller: entry.caller.clone(),
        provisioners,
        position: entry.position,
        cause: crate::causes::Cause::default(),
        tree: walk.tree.finish(),
    };
    let lacks_schema = parsed.schema.is_none()
        && !matches!(parsed.mode, Mode::Output | Mode::Ephemeral)
        && !context.schemas.is_empty();
    let anomalies = unrecognised(&change)
        .chain(lacks_schema.then_some(AnomalyKind::TypeNotInSchemas))
        .map(|kind| Anomaly::new(&entry.address, &[], kind))
        .chain(walk.anomalies())
        .collect();
    let is_blind = matches!(secrecy, Secrecy::Blind(_));
    Outcome::Changed(Box::new(Diffed { change, anomalies, is_blind }))
}

fn walk<'a>(
    context: &Context<'_>,
    parsed: &'a ParsedEntry<'_>,
    action: &Action,
    relevant: Option<Paths<'a>>,
    secrecy: Secrecy<'a>,
) -> Walk<'a> {
    let run = |dialect| {
        let relevance = relevant.map_or(Relevance::All, Relevance::Along);
        let mut cursor = Cursor { relevance, ..parsed.cursor() };
        if *action == Action::Forget {
            cursor.freeze();
        }
        let mut walk = Walk::new(dialect, secrecy, &parsed.entry.address);
        let values = cursor.values().map(Value::document_size).max().unwrap_or_default();
        walk.tree.reserve(values + values / 8);
        walk.node(Step::Whole, &mut cursor, Flags::NONE);
        walk
    };
    let dialect = Dialect::of(context.options.policy);
    let walk = run(dialect);
    let is_unexplained =
        *action == Action::Update && relevant.is_none() && walk.tree.root().edit() == Edit::Keep;
    dialect.stricter().filter(|_| is_unexplained).map_or(walk, run)
}

fn index(entry: &Entry, text: &str) -> Option<InstanceKey> {
    let key = entry.index?.of(text);
    let name = || serde_json::from_str(key).map(InstanceKey::Each).ok();
    key.parse().map(InstanceKey::Count).ok().or_else(name)
}

/// Returns an anomaly for each word of the change that this release does not know.
fn unrecognised(change: &Change) -> impl Iterator<Item = AnomalyKind> + use<> {
    [
        (matches!(change.action, Action::Other(_)), AnomalyKind::UnrecognisedAction),
        (matches!(change.mode, Mode::Other(_)), AnomalyKind::UnrecognisedMode),
        (matches!(change.reason, Some(Reason::Other(_))), AnomalyKind::UnrecognisedReason),
    ]
    .into_iter()
    .filter_map(|(holds, anomaly)| holds.then_some(anomaly))
}
