//! Picks the members that tell which element is meant, where it has no name.

use std::cell::OnceCell;

use foldhash::HashMap;

use super::blank::is_blank;
use super::size::weight;
use super::{Claim, Line, Sign};
use crate::tree::{Edit, Node, Scalar, Step, Value};

/// The most [`weight`] that the members of one element may have together.
const MOST_WEIGHT: usize = 90;

/// The members of all the elements of one list.
pub(super) struct Siblings<'a> {
    list: Node<'a>,
    /// How many elements have each member. Most lists need no context, and never count them.
    sharers: OnceCell<HashMap<Member<'a>, usize>>,
}

type Member<'a> = (Step<'a>, Option<Value<'a>>);

impl<'a> Siblings<'a> {
    pub(super) fn new(list: Node<'a>) -> Self {
        Self { list, sharers: OnceCell::new() }
    }

    /// Returns a line of what `element` keeps, with what sets it apart from the others first to
    /// be chosen.
    pub(super) fn context(&self, element: Node<'a>) -> Option<Line<'a>> {
        let sharers = self.sharers.get_or_init(|| {
            let mut sharers = HashMap::default();
            let members = self.list.children().flat_map(Node::children);
            for member in members.filter(|&member| weight(member, MOST_WEIGHT).is_some()) {
                *sharers.entry(identify(member)).or_default() += 1;
            }
            sharers
        });
        let lines = pick(element, Sign::Context, |member| sharers.get(&identify(member)).copied());
        let claim = (!lines.is_empty()).then_some(Claim::Inside { lines, is_whole: false })?;
        Some(Line::new(element, Sign::Context, claim))
    }
}

/// Returns some members of an object that is gone.
pub(super) fn gist(object: Node<'_>) -> Vec<Line<'_>> {
    pick(object, Sign::Delete, |_| None)
}

/// Returns the members that share the fate of their object and help to recognise it.
pub(super) fn telling(object: Node<'_>) -> impl Iterator<Item = (Node<'_>, usize)> {
    let fate = if object.edit() == Edit::Delete { Edit::Delete } else { Edit::Keep };
    let is_telling = move |member: &Node<'_>| {
        member.edit() == fate
            && member.step().key().is_some()
            && !is_blank(*member)
            && !member.contains_secret()
            && !member.contains_ignored()
            && member.before().and_then(Value::scalar) != Some(Scalar::Bool(false))
            && member.before().is_some_and(|it| it.scalar().is_some() || member.shape().is_some())
    };
    object.children().filter(is_telling).filter_map(|it| Some((it, weight(it, MOST_WEIGHT)?)))
}

/// Takes the rarest members and then the lightest, while there is room, in the order of their keys.
fn pick<'a>(
    object: Node<'a>,
    sign: Sign,
    sharers: impl Fn(Node<'a>) -> Option<usize>,
) -> Vec<Line<'a>> {
    let mut members: Vec<_> = telling(object).collect();
    members.sort_by_cached_key(|&(member, weight)| (sharers(member), weight));
    let mut room = MOST_WEIGHT;
    members.retain(|&(_, weight)| room.checked_sub(weight).map(|rest| room = rest).is_some());
    members.sort_by_key(|(member, _)| member.step().key());
    members.into_iter().map(|(member, _)| whole(member, sign)).collect()
}

fn identify(member: Node<'_>) -> Member<'_> {
    (member.step(), member.after().or(member.before()))
}

/// Returns the line of a light value that is wholly kept or gone.
fn whole(node: Node<'_>, sign: Sign) -> Line<'_> {
    let Some(shape) = node.shape() else { return Line::new(node, sign, Claim::Value) };
    let is_shown = |member: &Node<'_>| !shape.is_keyed() || !is_blank(*member);
    let is_whole = node.children().all(|member| is_shown(&member) || member.is_null());
    let lines = node.children().filter(is_shown).map(|member| whole(member, sign)).collect();
    Line::new(node, sign, Claim::Inside { lines, is_whole })
}
