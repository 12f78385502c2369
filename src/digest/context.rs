//! Picks the members that tell which element is meant, where it has no name.

use std::cell::OnceCell;

use foldhash::HashMap;
use smallvec::SmallVec;

use super::blank::is_blank;
use super::size::weight;
use super::{Claim, Line, Sign};
use crate::tree::{Content, Edit, Node, Scalar, Shape, Value};

/// The most [`weight`] that the members of one element may have together.
const MOST_WEIGHT: usize = 90;

/// The most that one value may have, where nothing lighter tells an element from the others.
const MOST_WEIGHT_ALONE: usize = 300;
/// How many levels into an element such a value is looked for.
const LEVELS: usize = 4;

/// The elements of one list. Most need no context, so nothing is counted until one does.
pub(super) struct Siblings<'a> {
    list: Node<'a>,
    /// How many elements have each light member.
    members: OnceCell<Census<'a>>,
    /// How many have each scalar, heavier and deeper ones included.
    scalars: OnceCell<Census<'a>>,
}

type Census<'a> = HashMap<Trait<'a>, usize>;

/// A value, with the keys that lead to it from an element.
type Trait<'a> = (SmallVec<[&'a str; LEVELS]>, Option<Value<'a>>);

impl<'a> Siblings<'a> {
    pub(super) fn new(list: Node<'a>) -> Self {
        Self { list, members: OnceCell::new(), scalars: OnceCell::new() }
    }

    /// Returns a line of what `element` keeps, with what sets it apart from the others first to
    /// be chosen.
    pub(super) fn context(&self, element: Node<'a>) -> Option<Line<'a>> {
        let census = self.members.get_or_init(|| {
            let members = self.list.children().flat_map(Node::children);
            let members = members.filter(|&member| weight(member, MOST_WEIGHT).is_some());
            census(members.map(|member| trait_of(&[member])))
        });
        let sharers = |member| census.get(&trait_of(&[member])).copied();
        let mut lines = pick(element, Sign::Context, sharers);
        let is_alone = self.list.children().nth(1).is_none();
        if !is_alone && !lines.iter().any(|line| sharers(line.node) == Some(1)) {
            let is_new = |unique: &Line<'a>| lines.iter().all(|line| line.step() != unique.step());
            lines.extend(self.unique_scalar(element).filter(is_new));
            lines.sort_by_key(|line| line.step().key());
        }
        let claim = (!lines.is_empty()).then(|| Claim::inside(lines, false))?;
        Some(Line::new(element, Sign::Context, claim))
    }

    /// Returns the line that leads to the lightest kept scalar that no other element has.
    fn unique_scalar(&self, element: Node<'a>) -> Option<Line<'a>> {
        let census = self.scalars.get_or_init(|| {
            census(self.list.children().flat_map(scalars).map(|(chain, _)| trait_of(&chain)))
        });
        let is_unique = |chain: &[Node<'a>]| {
            chain.last().is_some_and(|scalar| scalar.edit() == Edit::Keep)
                && census.get(&trait_of(chain)) == Some(&1)
        };
        let unique = scalars(element).into_iter().filter(|(chain, _)| is_unique(chain));
        let (mut chain, _) = unique.min_by_key(|&(_, weight)| weight)?;
        let scalar = Line::new(chain.pop()?, Sign::Context, Claim::Value);
        Some(chain.into_iter().rfold(scalar, |inner, node| {
            let is_whole = node.children().nth(1).is_none() && !node.contains_ignored();
            Line::new(node, Sign::Context, Claim::inside(vec![inner], is_whole))
        }))
    }
}

fn census<'a>(traits: impl Iterator<Item = Trait<'a>>) -> Census<'a> {
    let mut census = Census::default();
    for found in traits {
        *census.entry(found).or_default() += 1;
    }
    census
}

fn trait_of<'a>(chain: &[Node<'a>]) -> Trait<'a> {
    let keys = chain.iter().filter_map(|node| node.step().key()).collect();
    (keys, chain.last().and_then(|node| node.after().or(node.before())))
}

/// Returns the nodes that lead from `element` to each of its scalars, with the scalar's weight.
fn scalars(element: Node<'_>) -> Vec<(Vec<Node<'_>>, usize)> {
    let (mut found, mut chain) = (Vec::new(), Vec::new());
    element.visit(|steps, node| {
        chain.truncate(steps.len().saturating_sub(1));
        chain.extend(steps.last().map(|_| node));
        if matches!(node.content(), Content::Scalar(_))
            && !is_blank(node)
            && !node.contains_secret()
        {
            found.extend(weight(node, MOST_WEIGHT_ALONE).map(|weight| (chain.clone(), weight)));
        }
        // A block may be a list of one. If that is edited, it has a context of its own.
        let is_block = || node.edit() == Edit::Keep && node.children().nth(1).is_none();
        let is_open = |shape: Shape| shape.is_keyed() || !steps.is_empty() && is_block();
        steps.len() < LEVELS && node.shape().is_some_and(is_open)
    });
    found.retain(|(chain, _)| !chain.is_empty());
    found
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

/// Returns the line of a light value that is wholly kept or gone.
fn whole(node: Node<'_>, sign: Sign) -> Line<'_> {
    let Some(shape) = node.shape() else { return Line::new(node, sign, Claim::Value) };
    let is_shown = |member: &Node<'_>| !shape.is_keyed() || !is_blank(*member);
    let is_whole = node.children().all(|member| is_shown(&member) || member.is_null());
    let lines = node.children().filter(is_shown).map(|member| whole(member, sign)).collect();
    Line::new(node, sign, Claim::inside(lines, is_whole))
}
