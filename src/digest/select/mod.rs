//! Gives a line to each node that is worth one, and counts the rest.

mod collections;
mod copies;
mod documents;
mod fold;
mod texts;

use self::fold::{Tallies, has_few_unknowns_inside};
use super::size::{size, weight};
use super::{Claim, Detail, Fold, Line, Remark, Sign, Size, context, each, repeat, reword};
use crate::tree::{Action, Change, Content, Edit, Encoding, Mode, Node, Step, Syntax};

/// Where an update has only unknown values and at most this many, their old values are shown.
const MOST_SUSPECTS: usize = 8;
/// An old value with more values than this is only measured.
const MOST_REMOVED_VALUES: usize = 24;
/// So is one of more [`weight`].
const MOST_REMOVED: usize = 1000;
/// The same, where the author's expression makes it unknown: a policy should be seen whole.
const MOST_SUPERSEDED: usize = 3000;

/// Returns the lines of a change: those of its attributes, causes first, and then its folds.
pub(super) fn lines(change: &Change, detail: Detail) -> Vec<Line<'_>> {
    let (root, is_expanded) = (change.root(), detail == Detail::Expanded);
    let is_output = change.mode == Mode::Output;
    // A destroyed resource has a note that says what goes.
    if change.action == Action::Delete && !is_output && !is_expanded {
        return Vec::new();
    }
    let is_update = change.action == Action::Update;
    let mut selector = Selector { is_expanded, ..Selector::default() };
    let mut lines = selector.root(root);
    // Something makes an update happen. If nothing else changes, it is one of the unknown values.
    let is_unexplained = is_update && lines.is_empty();
    if is_unexplained && selector.tallies.unknown() <= MOST_SUSPECTS {
        selector = Selector { is_expanded, suspects_unknown: true, ..Selector::default() };
        lines = selector.root(root);
    }
    let unfolded = selector.tallies.needless();
    if !unfolded.is_empty() {
        selector = Selector { tallies: Tallies::default(), unfolded, ..selector };
        lines = selector.root(root);
    }
    if is_output && is_update && root.edit() == Edit::Delete {
        return lines.pop().map(|old| superseded(root, Sign::Update, old)).into_iter().collect();
    }
    if !is_expanded && !is_output {
        repeat::fold(&mut lines, &selector.tallies.attributes());
        each::fold(&mut lines);
        reword::fold(&mut lines, root);
    }
    lines
        .sort_by_key(|line| line.remark().is_some_and(is_rewording) || !line.node.contains_cause());
    lines.extend(selector.tallies.into_lines(root));
    if is_update && root.edit() == Edit::Keep && lines.is_empty() && !root.contains_ignored() {
        let remark = Remark::NoDifference { has_secrets: root.contains_secret() };
        lines.push(Line::remarking(root, Sign::Context, remark));
    }
    lines
}

/// Returns the line of a value that is wholly new, with nothing folded.
pub(super) fn whole(node: Node<'_>) -> Option<Line<'_>> {
    let mut lines = Vec::new();
    let mut selector = Selector { is_expanded: true, ..Selector::default() };
    selector.select(node, Scope::default(), &mut lines);
    lines.pop()
}

#[derive(Default)]
struct Selector<'a> {
    is_expanded: bool,
    /// Whether any old value that becomes unknown may do so through the configuration.
    suspects_unknown: bool,
    /// The folds whose values are shown after all.
    unfolded: Vec<Fold>,
    path: Vec<Step<'a>>,
    tallies: Tallies<'a>,
    originals: copies::Originals<'a>,
}

/// What a node inherits from those around it.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[expect(clippy::struct_excessive_bools, reason = "each is an independent fact")]
struct Scope {
    /// In a document, null and empty are what the author wrote, and no provider's noise.
    is_in_document: bool,
    /// Inside a cause of replacement, any change may be the one that causes it.
    is_in_cause: bool,
    /// Whether the parent is wholly new.
    is_in_new: bool,
    /// Whether the parent is an old value that was found small enough to show.
    is_in_old: bool,
    /// Whether it is inside an element that has a name.
    is_in_named: bool,
    /// Whether the attribute that it is in has its computed values counted.
    folds_unknown: bool,
    /// Whether `""` and `[]` are a provider's defaults, though the parent is new.
    folds_empty: bool,
    /// Whether the parent takes several rows, so that it is shorter without its unconfigured members.
    folds_unconfigured: bool,
}

impl<'a> Selector<'a> {
    /// Returns the lines of a root's members or, if it has none to tell, of the root itself.
    fn root(&mut self, root: Node<'a>) -> Vec<Line<'a>> {
        let mut lines = Vec::new();
        self.select(root, Scope::default(), &mut lines);
        self.originals.clear();
        // An output that is empty or gone is one value, and a resource never is.
        let is_resource = root.syntax() == Syntax::Block;
        let has_members = root.shape().is_some() && root.edit() != Edit::Delete;
        let is_opened = |line: &mut Line<'_>| match &line.claim {
            Claim::Inside { lines, .. } if !line.is_cause => {
                is_resource || has_members && !lines.is_empty()
            }
            _ => false,
        };
        if let Some(Line { claim: Claim::Inside { lines: mut members, .. }, .. }) =
            lines.pop_if(is_opened)
        {
            lines.append(members.to_mut());
        }
        lines
    }

    /// Adds the lines of `node`: any remarks on it, and then the one that tells its change.
    fn select(&mut self, node: Node<'a>, mut scope: Scope, out: &mut Vec<Line<'a>>) {
        if node.edit() == Edit::Keep && !node.contains_cause() {
            return;
        }
        let (step, depth) = (node.step(), self.path.len());
        if !matches!(step, Step::Whole) {
            self.path.push(step);
            scope.folds_unknown |= depth == 0 && !has_few_unknowns_inside(node);
        }
        if let Some(fold) = self.fold(node, step, scope) {
            self.tallies.count(fold, node, &self.path);
        } else {
            let is_cause = node.forces_replacement();
            scope.is_in_cause |= is_cause;
            let first = out.len();
            if let Some(line) = self.line(node, scope, out) {
                out.push(line);
            }
            if is_cause {
                out.extend((out.len() == first).then(|| bare_cause(node)));
                out.iter_mut().skip(first).for_each(|line| line.is_cause = true);
            }
        }
        self.path.truncate(depth);
    }

    fn line(
        &mut self,
        node: Node<'a>,
        mut scope: Scope,
        out: &mut Vec<Line<'a>>,
    ) -> Option<Line<'a>> {
        let sign = Sign::of(node);
        if sign == Sign::Delete && !self.is_expanded && !scope.is_in_old {
            let is_few =
                || !matches!(size(node), Size::Values(values) if values > MOST_REMOVED_VALUES);
            if !(weight(node, MOST_REMOVED).is_some() && is_few()) {
                return Some(large(node));
            }
            scope.is_in_old = true;
        }
        if node.is_partly_unknown() {
            out.push(Line::remarking(node, Sign::Unknown, Remark::PartlyUnknown));
        }
        let content = node.content();
        if let Some(recoding) =
            node.recoding().filter(|_| !matches!(content, Content::Embedded { .. }))
        {
            out.push(Line::remarking(node, sign, Remark::Recoded(recoding)));
        }
        let claim = match content {
            Content::Collection(_) if node.step() == Step::Document(Encoding::Parts) => {
                self.parts(node, scope)?
            }
            Content::Collection(shape) if node.is_copied() => self.copy(node, shape, scope, out)?,
            Content::Collection(shape) => self.collection(node, shape, scope, out)?,
            Content::Embedded { .. } => self.document(node, scope, out)?,
            Content::Retyped { before, after } => self.retyped(before, after, scope),
            Content::Lines(_) => self.text(node, out)?,
            Content::Unknown { before } => return Some(self.unknown(node, before, scope)),
            _ => Claim::Value,
        };
        Some(Line::new(node, sign, claim))
    }

    fn unknown(&mut self, node: Node<'a>, before: Option<Node<'a>>, mut scope: Scope) -> Line<'a> {
        let mut lines = Vec::new();
        if let Some(before) = before {
            let is_authors = node.is_configured_unknown() || self.suspects_unknown;
            scope.is_in_old = is_authors && weight(before, MOST_SUPERSEDED).is_some();
            self.select(before, scope, &mut lines);
        }
        match lines.pop() {
            Some(old) => superseded(node, Sign::Unknown, old),
            None => Line::new(node, Sign::Unknown, Claim::Value),
        }
    }

    fn retyped(&mut self, before: Node<'a>, after: Node<'a>, scope: Scope) -> Claim<'a> {
        let is_one_line = |half: Node<'_>| {
            matches!(half.content(), Content::Scalar(_))
                && half.text().is_none_or(|text| !text.latest().as_str().contains('\n'))
        };
        if is_one_line(before) && is_one_line(after) {
            return Claim::Value;
        }
        let mut lines = Vec::new();
        for half in [before, after].into_iter().filter(|half| !half.is_null()) {
            self.select(half, Scope { is_in_new: false, ..scope }, &mut lines);
        }
        match lines.pop_if(|_| after.is_null()) {
            Some(old) => Claim::Superseded(Box::new(old)),
            None => Claim::inside(lines, false),
        }
    }
}

fn is_rewording(remark: &Remark<'_>) -> bool {
    matches!(remark, Remark::Reworded(_))
}

/// Returns the line of a cause of replacement that has nothing else to show.
fn bare_cause(node: Node<'_>) -> Line<'_> {
    if node.contains_ignored() {
        return Line::new(node, Sign::of(node), Claim::inside(Vec::new(), false));
    }
    let remark = Remark::NoDifference { has_secrets: node.contains_secret() };
    Line::remarking(node, Sign::Update, remark)
}

fn is_one_sided(node: Node<'_>) -> bool {
    matches!(node.edit(), Edit::Create | Edit::Delete)
}

fn superseded<'a>(node: Node<'a>, sign: Sign, old: Line<'a>) -> Line<'a> {
    Line::new(node, sign, Claim::Superseded(Box::new(old)))
}

fn large(node: Node<'_>) -> Line<'_> {
    let gist = if node.step().index().is_some() { context::gist(node) } else { Vec::new() };
    Line::remarking(node, Sign::Delete, Remark::Large { size: size(node), gist })
}
