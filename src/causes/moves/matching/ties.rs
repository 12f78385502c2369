//! Ties an old object to a new one by those that use it, which is all that a nameless one has.

use foldhash::HashSet;
use indexmap::IndexMap;

use super::Matching;
use crate::causes::changes::Changes;
use crate::causes::likeness::scalars;
use crate::causes::moves::comparison::mismatches;
use crate::causes::moves::index::Trait;
use crate::causes::moves::users::Referents;
use crate::tree::{Content, Side};

impl<'c, 'a> Matching<'_, 'c, 'a> {
    pub(super) fn tie(&mut self, id: usize, successor: usize) {
        if let Some((ours, theirs)) = self.old.get(id).zip(self.new.get(successor)) {
            self.index.add(Side::Before, (id, ours), Trait::Tie(id, successor));
            self.index.add(Side::After, (successor, theirs), Trait::Tie(id, successor));
            self.enqueue(id);
        }
    }

    /// Ties the one object whose id some texts held to the one of its type that is now referred to.
    fn tie_across(&mut self, texts: &[&str], referents: &Referents) {
        let mut by_group = IndexMap::<_, (HashSet<_>, HashSet<_>)>::new();
        let held = texts.iter().flat_map(|text| self.users.held_in(text)).flat_map(|it| it.1);
        for (id, object) in held.filter_map(|&id| Some((id, self.old.get(id)?))) {
            by_group.entry(object.group).or_default().0.insert(id);
        }
        for (id, object) in referents.objects.iter().filter_map(|&id| Some((id, self.new.get(id)?)))
        {
            by_group.entry(object.group).or_default().1.insert(id);
        }
        for (old, new) in by_group.into_values().filter(|it| (it.0.len(), it.1.len()) == (1, 1)) {
            old.into_iter().zip(new).for_each(|(id, successor)| self.tie(id, successor));
        }
    }

    /// A resource that stays where it is held the old id, and now refers to the new object.
    pub(super) fn tie_by_users(&mut self, changes: &'c Changes<'a>) {
        let shifted: HashSet<_> = self.old.iter().map(|object| object.item.id).collect();
        for user in changes.all().filter(|it| it.stays() && !shifted.contains(&it.id)) {
            user.change.root().visit(|steps, node| {
                if let Content::Unknown { before: Some(_) } = node.content() {
                    let texts = node.before().map(scalars).unwrap_or_default();
                    if texts.iter().any(|text| self.users.held_in(text).next().is_some()) {
                        let keys: Vec<_> = steps.iter().filter_map(|step| step.key()).collect();
                        self.tie_across(&texts, &self.users.referents(user, &keys));
                    }
                }
                node.contains_unknown()
            });
        }
    }

    /// The same, for a user that is renamed too and is known by its name.
    pub(super) fn tie_by_children(&mut self) {
        for ours in self.old {
            let Some(name) = ours.own_names().next() else { continue };
            let sharers = |side| self.index.sharers(side, ours.group, Trait::Name(name.clone()));
            let ([_], [namesake]) = (sharers(Side::Before), sharers(Side::After)) else { continue };
            let Some(theirs) = self.new.get(*namesake) else { continue };
            for place in mismatches(ours, theirs).iter().filter(|place| place.is_unknown()) {
                let texts = place.old_texts();
                if texts.iter().any(|text| self.users.held_in(text).next().is_some()) {
                    self.tie_across(&texts, &self.users.referents(theirs.item, &place.keys()));
                }
            }
        }
    }
}
