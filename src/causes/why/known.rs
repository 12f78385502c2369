//! The rules for values that change to something known.
//!
//! Two independent edits from `small` to `large` look like cause and effect, so a likeness counts
//! only along a reference. A likeness anywhere else, as past a local, leaves the leaf undecided.

use foldhash::{HashMap, HashSet};

use super::finding::{Finding, Findings};
use super::leaves::Leaf;
use super::pool::{Holders, Offers, Sides};
use super::roots::Graph;
use super::situation::Situation;
use crate::causes::likeness::looks_scrambled;

/// How many upstream values are looked for in each side of a leaf.
const MAX_ECHOES: usize = 16;

/// An upstream change that shows in a leaf.
type Echo<'a> = (Sides<'a>, Holders);

pub(super) fn judge(
    graph: &mut Graph,
    at: &Situation<'_, '_>,
    leaves: &[(usize, &Leaf<'_>)],
    offers: &Offers<'_, '_>,
) -> Findings {
    let mut findings = Findings::default();
    let echoes: Vec<_> = leaves.iter().map(|(_, leaf)| echoes(graph, leaf, offers)).collect();
    let mut uses = HashMap::<_, usize>::default();
    for (sides, _) in echoes.iter().flatten() {
        *uses.entry(*sides).or_default() += 1;
    }

    let is_used = |holders: &Holders| holders.is_name || at.uses_all && holders.exact > 0;

    let mut plain = Vec::new();
    for (&(id, leaf), echoes) in leaves.iter().zip(&echoes) {
        if echoes.is_empty() {
            plain.push((id, leaf));
            continue;
        }
        // One reference explains one leaf. Of more that look alike, it is not known which.
        let (certain, contested): (Vec<_>, Vec<_>) =
            echoes.iter().filter(|(_, holders)| is_used(holders)).partition(|(sides, holders)| {
                holders.is_name || uses.get(sides).is_some_and(|&uses| uses <= holders.exact)
            });
        findings.somewhere.extend(contested.iter().map(|(_, holders)| holders.any));
        let origins = certain.iter().map(|(_, holders)| holders.any).collect();
        let finding = match () {
            () if certain.is_empty() => Finding::Undecided,
            () if is_explained(leaf, &certain) => Finding::Follows(origins),
            () => Finding::FollowsInPart(origins),
        };
        findings.leaves.push((id, finding));
    }

    // A changed reference that shows in no leaf went through some function, or is not taken.
    let seen: HashSet<_> = uses.keys().flat_map(|(old, new)| [*old, *new]).flatten().collect();
    let has_shown = |(old, new): Sides<'_>| old.into_iter().chain(new).any(|it| seen.contains(it));
    let lost = offers.exact().find(|(_, sides)| !has_shown(*sides)).map(|(origin, _)| origin);
    let derived: HashSet<_> =
        plain.iter().filter(|(_, leaf)| may_be_derived(leaf, offers)).map(|it| it.0).collect();
    let heir = lost.filter(|_| derived.len() == 1 && offers.exact_count() == 1);
    for (id, leaf) in plain {
        let is_derived = derived.contains(&id);
        // In a map, the reference may end in a member that stays the same.
        let is_heir = is_derived
            && at.argument.is_just(leaf)
            && (at.uses_all && !at.has_dead_end && !at.has_settings || shares_edit(leaf, offers));
        let finding = match heir {
            // The function may have other inputs, or be edited too.
            Some(origin) if is_heir => Finding::FollowsInPart(vec![origin]),
            _ if is_derived || at.is_blind || lost.is_some() && derived.is_empty() => {
                Finding::Undecided
            }
            _ => Finding::Own,
        };
        findings.leaves.push((id, finding));
    }
    findings
}

fn echoes<'a>(graph: &mut Graph, leaf: &Leaf<'_>, offers: &Offers<'_, 'a>) -> Vec<Echo<'a>> {
    let found = |side: Option<&str>| -> Vec<Option<&'a str>> {
        let Some(text) = side else { return vec![None] };
        let mut seen = HashSet::default();
        let values = offers.find(text).into_iter().map(|(_, value)| Some(value));
        values.filter(|value| seen.insert(*value)).take(MAX_ECHOES).collect()
    };
    let (old, new) = leaf.sides();
    let (old, new) = (found(old), found(new));
    let pairs = old.iter().flat_map(|&old| new.iter().map(move |&new| (old, new)));
    pairs.filter_map(|sides| Some((sides, offers.holders(graph, sides)?))).collect()
}

/// Returns whether making the upstream edits to the old value gives the new one.
fn is_explained(leaf: &Leaf<'_>, echoes: &[Echo<'_>]) -> bool {
    let (Some(old), Some(new)) = leaf.sides() else {
        return echoes.iter().any(|(sides, _)| *sides == leaf.sides());
    };
    let mut edits = echoes.iter().filter_map(|((old, new), _)| old.zip(*new));
    // The length is checked first, so that no edit can make a text grow out of bounds.
    let edit = |text: String, (from, to): (&str, &str)| {
        let growth = text.matches(from).count() * to.len().saturating_sub(from.len());
        (growth <= new.len()).then(|| text.replace(from, to))
    };
    edits.try_fold(old.to_owned(), edit).is_some_and(|edited| edited == new)
}

/// Returns whether some function could have made this leaf from a candidate.
fn may_be_derived(leaf: &Leaf<'_>, offers: &Offers<'_, '_>) -> bool {
    let (old, new) = leaf.sides();
    let is_processed = |text| looks_scrambled(text) || offers.may_calculate(text);
    !offers.is_empty()
        && (leaf.is_hidden()
            || offers.unseen().next().is_some()
            || old.into_iter().chain(new).any(is_processed)
            || shares_edit(leaf, offers))
}

fn shares_edit(leaf: &Leaf<'_>, offers: &Offers<'_, '_>) -> bool {
    let (old, new) = leaf.sides();
    old.zip(new).is_some_and(|(old, new)| offers.share_edit(old, new))
}
