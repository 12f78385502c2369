//! The lines inside objects and lists.

use super::{Scope, Selector, is_one_sided};
use crate::digest::blank::{is_blank, is_empty_member, is_no_blocks};
use crate::digest::context::Siblings;
use crate::digest::size::fits_a_row;
use crate::digest::{Claim, Line, Move, Remark, Sign};
use crate::tree::{Edit, Node, Shape, Step};

/// More moves than this in one list are told as one reordering.
const MOST_MOVES: usize = 3;
/// An object with this many empty members has them from its provider.
const LEAST_EMPTY: usize = 3;

impl<'a> Selector<'a> {
    /// Returns what there is to say inside a collection, if anything. Remarks on it go to `out`.
    pub(super) fn collection(
        &mut self,
        node: Node<'a>,
        shape: Shape,
        scope: Scope,
        out: &mut Vec<Line<'a>>,
    ) -> Option<Claim<'a>> {
        let scope = Scope { is_in_new: node.edit() == Edit::Create, ..scope };
        let (mut lines, counted) = (Vec::new(), self.tallies.total());
        let is_complete = if shape.is_keyed() {
            self.members(node, shape, scope, &mut lines)
        } else {
            self.elements(node, shape, scope, &mut lines, out)
        };
        let is_whole = is_complete
            && is_one_sided(node)
            && !node.contains_ignored()
            && !node.is_partly_unknown();
        // A new block that the provider fills in is told by the fold of its values, unless it
        // needs a line for the label of a cause.
        let is_left_to_fold =
            node.contains_unknown() && self.tallies.total() > counted && !node.forces_replacement();
        let is_told = !lines.is_empty() || is_one_sided(node) && !is_left_to_fold;
        is_told.then(|| Claim::inside(lines, is_whole))
    }

    /// Adds the lines of an object's members, and returns whether each that is set has one.
    fn members(
        &mut self,
        object: Node<'a>,
        shape: Shape,
        scope: Scope,
        out: &mut Vec<Line<'a>>,
    ) -> bool {
        let is_terse = is_one_sided(object) && !self.is_expanded && !scope.is_in_document;
        let drops_empty = is_terse
            && scope.is_in_old
            && has_many_empty(object)
            && !object.children().all(is_blank);
        let folds_unconfigured = object.children().any(Node::is_unconfigured)
            && (self.path.is_empty() || !fits_a_row(object));
        let scope = Scope { folds_unconfigured, ..scope };
        let mut is_complete = true;
        for member in object.children() {
            let is_unset = member.is_null() && shape == Shape::Object || is_no_blocks(member);
            if is_terse && is_unset && !member.contains_cause() {
                continue;
            }
            let first = out.len();
            if !(drops_empty && !member.contains_cause() && is_empty_member(member)) {
                self.select(member, scope, out);
            }
            is_complete &= out.len() > first || member.edit() == Edit::Keep;
        }
        is_complete
    }

    /// Like [`Self::members`], for a list. A remark on the list itself goes to `beside`.
    fn elements(
        &mut self,
        list: Node<'a>,
        shape: Shape,
        scope: Scope,
        out: &mut Vec<Line<'a>>,
        beside: &mut Vec<Line<'a>>,
    ) -> bool {
        let moves: Vec<_> = list.children().filter_map(movement).collect();
        let tells_each_move = moves.len() <= MOST_MOVES || self.is_expanded;
        if !tells_each_move {
            beside.push(Line::remarking(list, Sign::Update, Remark::Reordered(moves)));
        }
        let is_alone = shape == Shape::List && list.children().nth(1).is_none();
        let siblings = Siblings::new(list);
        let model = list.children().find(|element| element.edit() != Edit::Create);
        let mut is_complete = true;
        for element in list.children().filter(|element| element.is_noteworthy()) {
            let first = out.len();
            let own_move = movement(element).filter(|_| tells_each_move);
            out.extend(
                own_move.map(|it| Line::remarking(element, Sign::Update, Remark::Moved(it))),
            );
            let is_named = element.step().name().is_some();
            let folds_empty = scope.folds_empty || is_filled_in(element, model);
            let is_in_named = scope.is_in_named || is_named;
            self.select(element, Scope { is_in_named, folds_empty, ..scope }, out);
            let lines = out.get(first..).unwrap_or_default();
            is_complete &= !lines.is_empty();
            // In `spec[0].rule["admin"].source[0].cidr`, the name says enough.
            let is_wrapper =
                || is_alone && (scope.is_in_named || !lines.iter().any(has_unnamed_edit));
            if !lines.is_empty() && !is_one_sided(element) && !is_named && !is_wrapper() {
                out.splice(first..first, siblings.context(element));
            }
        }
        is_complete
    }
}

/// Returns whether a new element has the keys of an old one, and many of them empty.
fn is_filled_in(element: Node<'_>, old: Option<Node<'_>>) -> bool {
    let has_same_keys =
        |old: Node<'_>| old.children().map(Node::step).eq(element.children().map(Node::step));
    element.edit() == Edit::Create && has_many_empty(element) && old.is_some_and(has_same_keys)
}

fn movement(element: Node<'_>) -> Option<Move> {
    match element.step() {
        Step::Index { before: Some(from), after: Some(to), .. } if element.is_moved() => {
            Some(Move { from, to })
        }
        _ => None,
    }
}

/// Returns whether a line has a change that the author made, and that lies in no edited element
/// that has a name.
fn has_unnamed_edit(line: &Line<'_>) -> bool {
    let is_named = |line: &Line<'_>| line.step().name().is_some() && !is_one_sided(line.node);
    let is_computed = line.node.contains_unknown() && !line.node.is_configured_unknown();
    line.sign != Sign::Context
        && (line.inside().is_empty() && !is_computed
            || line.inside().iter().any(|line| !is_named(line) && has_unnamed_edit(line)))
}

fn has_many_empty(object: Node<'_>) -> bool {
    object.children().filter(|&it| !it.is_null() && is_empty_member(it)).count() >= LEAST_EMPTY
}
