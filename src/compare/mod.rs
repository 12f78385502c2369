//! Sorts the changes of two plans into the same, the different and the one-sided.

mod change;
mod literals;
mod plans;
mod sources;
mod stored;
mod trace;
mod values;

use std::collections::VecDeque;
use std::hash::Hash;

use foldhash::HashMap;

use crate::input::entry::Entry;
use crate::input::value::Document;
use crate::limits::MAX_DEPTH;
use crate::span::Span;
use crate::tree::{Action, Change, Comparison, Diff, Difference};
use crate::{Error, Options, Plan, Policy, diff_all};
use sources::Sources;

/// Compares what applying each of two plans would do.
///
/// They are the same only if nothing in them says otherwise. That covers actions and the objects
/// that they are done to, values and their marks, what unknown values are made from, providers,
/// provisioners, the order of actions, failing checks and completeness. Secrets count, though the
/// result does not hold them. What no plan records, such as the meaning of a local, cannot.
///
/// ```
/// use plandiff::{Options, Plan};
///
/// let plan = |secret: &str| Plan::parse(format!(r#"{{"format_version": "1.2", "output_changes": {{
///     "token": {{"actions": ["create"], "after": "{secret}", "after_sensitive": true}}
/// }}}}"#));
/// let comparison = plandiff::compare(&plan("approved")?, &plan("swapped")?, &Options::default())?;
/// assert_eq!(comparison.different[0].1.address, "output.token");
/// assert_eq!(comparison.differences[0].to_string(), "the new value differs");
/// assert!(!format!("{comparison:?}").contains("swapped"));
/// # Ok::<(), plandiff::Error>(())
/// ```
///
/// # Errors
///
/// As for [`diff`](crate::diff).
pub fn compare(old: &Plan, new: &Plan, options: &Options) -> Result<Comparison, Error> {
    let (plans, options) = ([old, new], options.clone().policy(Policy::Review));
    let shown = diff_both(plans, &options)?;
    let has_secrets = (shown.iter().zip(plans))
        .any(|(diff, plan)| listed(diff, plan).any(|(change, _)| change.root().contains_secret()));
    let revealed =
        has_secrets.then(|| diff_both(plans, &options.show_sensitive(true))).transpose()?;
    let ([old_shown, new_shown], [old_open, new_open]) =
        (&shown, revealed.as_ref().unwrap_or(&shown));
    let mut unpaired = [items(old, old_shown, old_open), items(new, new_shown, new_open)];

    // One action may be invoked several times, so those with the same trigger go together first.
    let mut pairs = pair_by(&mut unpaired, |it| (it.identity(), it.occasion()));
    pairs.extend(pair_by(&mut unpaired, Item::identity));

    let differences = plans::differences(plans, [old_shown, new_shown]);
    let mut comparison = Comparison { differences, ..Comparison::default() };
    let mut sources = Sources::new(plans);
    for pair @ [old, new] in pairs {
        let differences = change::differences(pair, &mut sources);
        if differences.is_empty() {
            comparison.same.push(new.shown.clone());
        } else {
            comparison.different.push((old.shown.clone(), new.shown.clone()));
        }
        let place = |it| Difference { address: Some(new.shown.address.clone()), ..it };
        comparison.differences.extend(differences.into_iter().map(place));
    }
    let [only_old, only_new] = unpaired.map(|all| all.iter().map(|it| it.shown.clone()).collect());
    let [old, new] = shown;
    Ok(Comparison { old, new, only_old, only_new, ..comparison })
}

/// What either plan marks is hidden in both.
fn diff_both(plans: Both<&Plan>, options: &Options) -> Result<Both<Diff>, Error> {
    let mut diffs = [Diff::default(), Diff::default()];
    for (place, diff) in diffs.iter_mut().zip(diff_all(plans, options)) {
        *place = diff?;
    }
    Ok(diffs)
}

/// Something of the old plan, and the same of the new.
type Both<T> = [T; 2];

/// One change, with all that is known of it.
#[derive(Clone, Copy)]
struct Item<'a> {
    plan: &'a Plan,
    entry: &'a Entry,
    /// With its secrets hidden. Whatever is printed comes from here.
    shown: &'a Change,
    /// With its secrets in clear. It is only ever tested for equality.
    open: &'a Change,
    /// For a triggered action, how many run before it on the same event.
    rank: usize,
}

impl<'a> Item<'a> {
    fn identity(&self) -> (&'a str, Option<&'a str>) {
        (&self.entry.address, self.entry.deposed.as_deref())
    }

    /// Returns the resource and the event that set off an action.
    fn occasion(&self) -> Option<(&'a str, &'a str)> {
        self.entry.trigger.as_ref().map(|it| (it.resource.as_str(), it.event.as_str()))
    }

    fn json(&self, span: Option<Span>) -> Option<&'a str> {
        span.map(|span| span.of(&self.plan.text))
    }
}

/// Returns the changes that bear on the apply, each with its entry.
fn listed<'a>(diff: &'a Diff, plan: &'a Plan) -> impl Iterator<Item = (&'a Change, &'a Entry)> {
    let recorded_drift = if diff.refresh_only { diff.drift.as_slice() } else { &[] };
    let lists = [
        (diff.resources.as_slice(), &plan.resources),
        (recorded_drift, &plan.drift),
        (&diff.invocations, &plan.invocations),
        (&diff.outputs, &plan.outputs),
    ];
    lists.into_iter().flat_map(|(changes, entries)| {
        let changes = changes.iter().filter(|change| change.action != Action::Open);
        changes.filter_map(|change| Some((change, entries.get(change.position)?)))
    })
}

fn items<'a>(plan: &'a Plan, shown: &'a Diff, open: &'a Diff) -> Vec<Item<'a>> {
    let item = |((shown, entry), (open, _))| Item { plan, entry, shown, open, rank: 0 };
    let mut items: Vec<_> = listed(shown, plan).zip(listed(open, plan)).map(item).collect();

    // Actions run in the order of their places in the configuration, not of the plan's list.
    let mut triggered: Vec<_> = items.iter_mut().filter(|it| it.entry.trigger.is_some()).collect();
    triggered.sort_by_key(|it| it.entry.trigger.as_ref().map(|trigger| trigger.place));
    let mut counts = HashMap::<_, usize>::default();
    for item in triggered {
        let count = counts.entry(item.occasion()).or_default();
        item.rank = *count;
        *count += 1;
    }
    items
}

/// Takes out the items that have a partner with the same key, in the new plan's order.
fn pair_by<'a, K: Eq + Hash>(
    [old, new]: &mut Both<Vec<Item<'a>>>,
    key: impl Fn(&Item<'a>) -> K,
) -> Vec<Both<Item<'a>>> {
    let mut waiting = HashMap::<_, VecDeque<_>>::default();
    for (at, item) in old.iter().enumerate() {
        waiting.entry(key(item)).or_default().push_back(at);
    }
    let mut left: Vec<_> = old.drain(..).map(Some).collect();
    let mut pairs = Vec::new();
    new.retain(|item| {
        let at = waiting.get_mut(&key(item)).and_then(VecDeque::pop_front);
        let partner = at.and_then(|at| left.get_mut(at)?.take());
        pairs.extend(partner.map(|partner| [partner, *item]));
        partner.is_none()
    });
    old.extend(left.into_iter().flatten());
    pairs
}

fn parse(json: &str) -> Option<Document<'_>> {
    Document::json(json, MAX_DEPTH + 1).ok()
}

/// Returns whether two texts hold equal JSON, or both are absent.
fn is_same_json([old, new]: Both<Option<&str>>) -> bool {
    let are_equal = || Some(parse(old?)?.root() == parse(new?)?.root());
    old == new || are_equal() == Some(true)
}
