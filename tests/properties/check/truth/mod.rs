//! Every line of a digest is true, and every change has a line or is counted by a fold.

mod audit;
mod index;
mod values;

use audit::Audit;
use plandiff::digest::{Digest, Group, Line, Member, Overview, Preface, Section, Topic};
use plandiff::tree::{Change, Diff, Edit, Path, Step, Value};

/// Checks each address against its own tree, whichever address or plan its lines were made from.
pub(super) fn digest(digest: &Digest<'_>) {
    let mut listed = 0;
    for section in &digest.sections {
        for group in &section.groups {
            for member in &group.members {
                for (plan, change) in changes(digest, section.topic, member) {
                    listed += 1;
                    let parts = group.parts.iter().filter(|it| is_in(&it.plans, plan));
                    let lines = parts.flat_map(|part| &part.lines).chain(&member.lines);
                    let lines: Vec<_> = lines.chain(shared(section, group)).collect();
                    if let Some(change) = change {
                        Audit::run(change, &lines, group.depth > 0);
                    }
                }
            }
            is_only_the_same_if_it_is(group);
        }
        counts_what_is_shared(section);
    }
    let count = |diff: &Diff| {
        diff.applied().chain(diff.deferred()).chain(&diff.drift).chain(&diff.outputs).count()
    };
    assert_eq!(listed, digest.plans.iter().map(|plan| count(plan.diff)).sum::<usize>());
}

/// Returns the lines of the section's prefaces that a group refers to.
pub(super) fn shared<'s, 'a>(section: &'s Section<'a>, group: &Group<'a>) -> Vec<&'s Line<'a>> {
    let line = |wanted: &Path| {
        let mut lines = section.prefaces.iter().filter_map(|preface| match preface {
            Preface::Shared { path, line, .. } if path == wanted => Some(line),
            _ => None,
        });
        lines.next().filter(|_| lines.next().is_none()).expect("one shared line has the path")
    };
    group.shares.iter().map(line).collect()
}

fn counts_what_is_shared(section: &Section<'_>) {
    for preface in &section.prefaces {
        if let Preface::Shared { path, resources, .. } = preface {
            let sharers = section.groups.iter().filter(|group| group.shares.contains(path));
            assert_eq!(sharers.map(|group| group.members.len()).sum::<usize>(), *resources);
        }
    }
}

fn is_in(plans: &[usize], plan: usize) -> bool {
    plans.is_empty() || plans.contains(&plan)
}

/// Returns the member's change in each of its plans, where its address tells which that is.
fn changes<'a>(
    digest: &Digest<'a>,
    topic: Topic,
    member: &Member<'a>,
) -> Vec<(usize, Option<&'a Change>)> {
    let plans = digest.plans.iter().enumerate().filter(|(at, _)| is_in(&member.plans, *at));
    let find = |diff: &'a Diff| {
        let changes: Vec<_> = match topic {
            Topic::Drift => diff.drift.iter().collect(),
            Topic::Outputs => diff.outputs.iter().collect(),
            Topic::Deferred => diff.deferred().collect(),
            _ => diff.applied().collect(),
        };
        let mut found = changes.into_iter().filter(|it| it.address == member.change.address);
        found.next().filter(|_| found.next().is_none())
    };
    let change = |(nth, (at, plan)): (usize, (usize, &Overview<'a>))| {
        (at, if nth == 0 { Some(member.change) } else { find(plan.diff) })
    };
    plans.enumerate().map(change).collect()
}

fn is_only_the_same_if_it_is(group: &Group<'_>) {
    fn leaves(change: &Change) -> Vec<(Path, Option<Value<'_>>, Option<Value<'_>>)> {
        let mut leaves = Vec::new();
        change.root().visit(|steps, node| {
            if node.is_noteworthy() && node.children().all(|it| !it.is_noteworthy()) {
                // A line of a text is the same change wherever it stands.
                let is_line = |step: &Step<'_>| step.index().is_some() && node.text().is_some();
                let steps = &steps[..steps.len() - usize::from(steps.last().is_some_and(is_line))];
                leaves.push((Path::new(steps), node.before(), node.after()));
            }
            node.edit() != Edit::Keep
        });
        leaves
    }

    let has_lines = !group.parts.is_empty() || !group.shares.is_empty();
    if group.doubts.is_none() && group.members.len() > 1 && has_lines && !group.is_varied() {
        let first = leaves(group.members[0].change);
        assert!(
            first.iter().flat_map(|it| [it.1, it.2]).flatten().all(Value::is_certain),
            "{group:#?}"
        );
        for member in &group.members {
            assert_eq!(leaves(member.change), first, "called the same: {group:#?}");
        }
    }
}
