//! Judges one change, by what is done to it.

use foldhash::HashSet;

use super::finding::Finding;
use super::prompts::{self, Repetition};
use super::tally::{Carried, Tally};
use super::upstream::Upstream;
use super::{arguments, doubts, situation};
use crate::causes::Verdict;
use crate::causes::changes::Item;
use crate::causes::references::{self, Target};
use crate::tree::{Action, Change, Mode, Reason};

pub(super) struct Judge<'c, 'a> {
    pub(super) upstream: Upstream<'c, 'a>,
    /// The addresses of the objects that vanished outside Terraform.
    pub(super) vanished: HashSet<&'a str>,
    pub(super) has_reads: bool,
}

impl<'a> Judge<'_, 'a> {
    pub(super) fn change(&mut self, item: Item<'_, 'a>) -> Tally {
        let mut tally = Tally::default();
        let Change { action, deposed, .. } = item.change;
        let finding = match action {
            _ if !item.change.is_applied() => Some(Finding::Undecided),
            _ if item.is_drift || deposed.is_some() => Some(Finding::Own),
            Action::NoOp | Action::Forget => Some(Finding::Own),
            _ if self.upstream.changes.budget.is_spent() => Some(Finding::Undecided),
            Action::Create | Action::Delete => Some(self.comes_or_goes(item, &mut tally)),
            _ => self.changes_in_place(item, &mut tally),
        };
        if let Some(finding) = finding {
            tally.add_prompt(&mut self.upstream.graph, item, &finding);
        }
        tally.finish(&mut self.upstream.graph, item);
        tally
    }

    fn comes_or_goes(&mut self, item: Item<'_, 'a>, tally: &mut Tally) -> Finding {
        let changes = self.upstream.changes;
        if self.vanished.contains(item.change.address.as_str()) {
            return Finding::Own;
        }
        if changes.plan.configuration().is_none() {
            return Finding::Undecided;
        }
        if self.has_reads && item.change.action == Action::Create {
            tally.links = self.feeding_reads(item);
        }
        match prompts::repetition(&mut self.upstream, item) {
            Repetition::Untouched => Finding::Own,
            Repetition::Mirrors(twin) => Finding::Follows(vec![twin]),
            Repetition::Undecided => Finding::Undecided,
        }
    }

    /// Returns the links by which reads feed a new object, which does not follow from them.
    fn feeding_reads(&mut self, item: Item<'_, 'a>) -> Vec<Carried> {
        let changes = self.upstream.changes;
        let is_read = |item: Item<'_, '_>| item.change.mode == Mode::Data;
        let mut links = Vec::new();
        if self.referred_to(item).iter().any(|it| changes.sample(it.block).is_some_and(is_read)) {
            let leaves = self.upstream.leaves(item);
            for argument in arguments::arguments(item, &leaves) {
                let findings =
                    situation::judge(&mut self.upstream, &self.vanished, (item, None), &argument);
                for (id, finding) in &findings.leaves {
                    let reads = finding.origins().iter().filter(|origin| {
                        origin.change.and_then(|id| changes.get(id)).is_some_and(is_read)
                    });
                    links.extend(reads.zip(leaves.get(*id)).map(|(&origin, leaf)| Carried {
                        path: leaf.path(),
                        origin,
                        forces_replacement: false,
                    }));
                }
            }
        }
        links
    }

    /// Judges an update, a replacement or a read. Returns a finding if one covers all of it.
    fn changes_in_place(&mut self, item: Item<'_, 'a>, tally: &mut Tally) -> Option<Finding> {
        let changes = self.upstream.changes;
        let is_read = item.change.action == Action::Read;
        let is_asked_for = matches!(item.change.reason, Some(Reason::Tainted | Reason::Requested));
        let dependencies = references::dependencies(changes, item);
        let is_triggered = item.change.reason == Some(Reason::Triggered);
        match &dependencies {
            None if item.resource.is_none() => {
                return Some(if is_asked_for { Finding::Own } else { Finding::Undecided });
            }
            Some(all)
                if all.is_empty()
                    && !is_read
                    && !is_triggered
                    && self.referred_to(item).is_empty() =>
            {
                return Some(Finding::Own);
            }
            _ => {}
        }

        let dependencies = dependencies.as_deref();
        let prompt = match () {
            () if is_asked_for => Some(Finding::Own),
            () if is_triggered => {
                let trigger =
                    dependencies.and_then(|all| prompts::trigger(&mut self.upstream, item, all));
                Some(trigger.unwrap_or(Finding::Undecided))
            }
            () if is_read && item.change.reason != Some(Reason::CheckNested) => {
                let awaited = prompts::awaited(&mut self.upstream, item);
                (!awaited.is_empty()).then_some(Finding::Follows(awaited))
            }
            () => None,
        };
        let leaves = self.upstream.leaves(item);
        let mut judged = Vec::new();
        for argument in arguments::arguments(item, &leaves) {
            let findings = situation::judge(
                &mut self.upstream,
                &self.vanished,
                (item, dependencies),
                &argument,
            );
            judged.push((argument, findings));
        }
        if changes.budget.is_spent() {
            return Some(Finding::Undecided);
        }
        let findings = judged.iter().flat_map(|(_, findings)| &findings.leaves).map(|it| &it.1);
        let may_follow =
            findings.chain(&prompt).any(|it| !matches!(it, Finding::Own | Finding::Computed));
        doubts::weigh(&leaves, &mut judged, may_follow);
        for (argument, findings) in judged {
            tally.add_argument(&mut self.upstream.graph, (item, &leaves), &argument, findings);
        }
        let noise = leaves.iter().filter(|leaf| leaf.is_noise);
        tally.values.extend(noise.map(|leaf| (leaf.path(), Verdict::Follows)));
        prompt
    }

    fn referred_to(&self, item: Item<'_, 'a>) -> Vec<Target<'a>> {
        let arguments = item.resource.map(|resource| &resource.block.arguments);
        references::inputs(self.upstream.changes, item, arguments.as_slice()).targets
    }
}
