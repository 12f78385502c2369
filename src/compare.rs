//! Sorts the changes of two plans into the same, the different and the one-sided.

use std::fmt::Write;

use foldhash::HashMap;

use crate::tree::{Change, Comparison, Content, Diff, Edit, Node, Shape};
use crate::{Error, Options, Plan, Policy, diff};

/// Compares what two plans do to resources and outputs, and which actions they run.
///
/// Two changes are the same if they take the same action and make the same edits. The plans'
/// timestamps, the order of their entries and the old values of what becomes unknown do not
/// count. Secrets do count, though the result does not hold them.
///
/// ```
/// use plandiff::{Options, Plan};
///
/// let plan = |secret: &str| Plan::parse(format!(r#"{{"format_version": "1.2", "output_changes": {{
///     "token": {{"actions": ["create"], "after": "{secret}", "after_sensitive": true}}
/// }}}}"#));
/// let comparison = plandiff::compare(&plan("approved")?, &plan("swapped")?, &Options::default())?;
/// assert_eq!(comparison.different[0].1.address, "output.token");
/// assert!(!format!("{comparison:?}").contains("swapped"));
/// # Ok::<(), plandiff::Error>(())
/// ```
///
/// # Errors
///
/// As for [`diff`].
pub fn compare(old: &Plan, new: &Plan, options: &Options) -> Result<Comparison, Error> {
    let options = options.clone().policy(Policy::Review);
    let mut shown = crate::diff_all([old, new], &options).into_iter();
    let mut next = || shown.next().unwrap_or_else(|| Ok(Diff::default()));
    let (old, old_essences) = essences(old, next()?, &options)?;
    let (new, new_essences) = essences(new, next()?, &options)?;
    let mut comparison = Comparison::default();

    let mut unmatched: Vec<_> = changes(&old).zip(old_essences).map(Some).collect();
    // An action may be invoked several times, so one address may have several places.
    let mut places = HashMap::<_, Vec<usize>>::default();
    for (at, (change, _)) in
        unmatched.iter().flatten().enumerate().collect::<Vec<_>>().into_iter().rev()
    {
        places.entry(identity(change)).or_default().push(at);
    }
    for (change, essence) in changes(&new).zip(new_essences) {
        let place = places.get_mut(&identity(change)).and_then(Vec::pop);
        match place.and_then(|at| unmatched.get_mut(at)?.take()) {
            None => comparison.only_new.push(change.clone()),
            Some((_, earlier)) if earlier == essence => comparison.same.push(change.clone()),
            Some((earlier, _)) => comparison.different.push((earlier.clone(), change.clone())),
        }
    }
    comparison.only_old = unmatched.into_iter().flatten().map(|(old, _)| old.clone()).collect();
    Ok(Comparison { old, new, ..comparison })
}

fn identity(change: &Change) -> (&str, Option<&str>) {
    (&change.address, change.deposed.as_deref())
}

fn changes(diff: &Diff) -> impl Iterator<Item = &Change> {
    let recorded_drift = diff.drift.iter().filter(|_| diff.refresh_only);
    diff.resources.iter().chain(recorded_drift).chain(&diff.invocations).chain(&diff.outputs)
}

/// Returns a plan's diff, and for each of its [`changes`] a text that is equal exactly where
/// the changes are. Those texts hold secrets, and never leave this module.
fn essences(plan: &Plan, shown: Diff, options: &Options) -> Result<(Diff, Vec<String>), Error> {
    let has_secrets = |change: &Change| change.root().contains_secret() || change.import.is_some();
    let revealed = if changes(&shown).any(has_secrets) {
        Some(diff(plan, &options.clone().show_sensitive(true))?)
    } else {
        None
    };
    let essences = changes(revealed.as_ref().unwrap_or(&shown)).map(essence).collect();
    Ok((shown, essences))
}

fn essence(change: &Change) -> String {
    let Change { action, previous_address, provider, deferred, trigger, import, .. } = change;
    let mut text = format!("{action:?} {previous_address:?} {provider:?} {deferred:?} {trigger:?}");
    if let Some(import) = import {
        text.push_str(" import");
        for source in import.id().into_iter().chain(import.identity()) {
            describe(source, true, &mut text);
        }
    }
    // What a replacement keeps is created anew all the same.
    describe(change.root(), action.replaces(), &mut text);
    text
}

fn describe(node: Node<'_>, counts_kept: bool, out: &mut String) {
    out.extend(node.is_partly_unknown().then_some('?'));
    // Writing to a `String` cannot fail.
    let _ = match node.content() {
        Content::Unknown { .. } => write!(out, "?"),
        Content::Scalar(sides) => write!(out, "{sides:?}"),
        Content::Lines(text) | Content::Embedded { text, .. } => write!(out, "{text:?}"),
        Content::Collection(shape) => {
            members(node, shape, counts_kept, out);
            write!(out, "{:?}", node.edit())
        }
        _ => {
            node.children().for_each(|half| describe(half, counts_kept, out));
            write!(out, ";")
        }
    };
}

fn members(collection: Node<'_>, shape: Shape, counts_kept: bool, out: &mut String) {
    out.push(if shape.is_keyed() { '{' } else { '[' });
    let counts = |member: &Node<'_>| {
        !member.is_unset() && (counts_kept || member.edit() != Edit::Keep || member.is_moved())
    };
    let mut unordered = Vec::new();
    for member in collection.children().filter(counts) {
        if shape == Shape::Set {
            let mut text = String::new();
            // Without a position, only what an element keeps tells which one it is.
            describe(member, true, &mut text);
            unordered.push(text);
        } else {
            let identity = member.step().name();
            let _ = write!(out, "{:?}{identity:?}", member.step());
            describe(member, counts_kept, out);
        }
    }
    unordered.sort_unstable();
    out.extend(unordered);
    out.push(')');
}
