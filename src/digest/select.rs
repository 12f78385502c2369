//! Gives a line to each node that is worth one, and counts the rest.

use super::blank::{is_blank, is_default, is_no_blocks, is_noise, is_padding};
use super::context::{self, Siblings};
use super::size::{size, weight};
use super::{Claim, Detail, Fold, Line, Move, Remark, Sign, Size, Tally, echo, text};
use crate::tree::{
    Action, Change, Content, Edit, Encoding, Mode, Node, Path, Recoding, Shape, Sides, Step,
    Syntax, Text,
};

/// More moves than this in one list are told as one reordering.
const MOST_MOVES: usize = 3;
/// More folded values than this under one attribute are counted, not named.
const MOST_NAMED: usize = 4;
/// An object with this many empty members has them from its provider.
const LEAST_DEFAULTS: usize = 3;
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
    if detail == Detail::Summary || change.action == Action::Delete && !is_output && !is_expanded {
        return Vec::new();
    }
    let is_update = change.action == Action::Update;
    let mut selector = Selector { is_expanded, ..Selector::default() };
    let mut lines = selector.root(root);
    // Something makes an update happen. If nothing else changes, it is one of the unknown values.
    let is_unexplained = is_update && lines.is_empty();
    if is_unexplained && selector.unknown.iter().map(|it| it.count).sum::<usize>() <= 2 * MOST_NAMED
    {
        selector = Selector { is_expanded, suspects_unknown: true, ..Selector::default() };
        lines = selector.root(root);
    }
    if is_output && is_update && root.edit() == Edit::Delete {
        return lines.pop().map(|old| superseded(root, Sign::Update, old)).into_iter().collect();
    }
    if !is_expanded && !is_output {
        echo::fold(&mut lines);
    }
    lines.sort_by_key(|line| !line.node.contains_cause());
    let blank = if root.edit() == Edit::Create { Sign::Create } else { Sign::Update };
    let folds =
        [(Fold::Blank, blank, selector.blank), (Fold::Unknown, Sign::Unknown, selector.unknown)];
    for (fold, sign, tallies) in folds.into_iter().filter(|fold| !fold.2.is_empty()) {
        lines.push(Line::remarking(root, sign, Remark::Folded(fold, tallies)));
    }
    if is_update && root.edit() == Edit::Keep && lines.is_empty() && !root.contains_ignored() {
        let remark = Remark::NoDifference { has_secrets: root.contains_secret() };
        lines.push(Line::remarking(root, Sign::Context, remark));
    }
    lines
}

/// Returns the line of a value that is wholly new, with nothing folded.
pub(super) fn whole(node: Node<'_>) -> Option<Line<'_>> {
    let mut lines = Vec::new();
    Selector { is_expanded: true, ..Selector::default() }.select(
        node,
        Scope::default(),
        &mut lines,
    );
    lines.pop()
}

#[derive(Default)]
struct Selector<'a> {
    is_expanded: bool,
    /// Whether any old value that becomes unknown may do so through the configuration.
    suspects_unknown: bool,
    path: Vec<Step<'a>>,
    blank: Vec<Tally>,
    unknown: Vec<Tally>,
    /// The attribute of the last tally of each fold.
    last_attributes: [Option<Step<'a>>; 2],
}

/// What a node inherits from those around it.
#[derive(Clone, Copy, Default)]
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
    folds_unknown: bool,
    /// Whether `""` and `[]` are a provider's defaults, though the parent is new.
    folds_defaults: bool,
}

impl<'a> Selector<'a> {
    /// Returns the lines of a root's members or, if it has none to tell, of the root itself.
    fn root(&mut self, root: Node<'a>) -> Vec<Line<'a>> {
        let mut lines = Vec::new();
        self.select(root, Scope::default(), &mut lines);
        let is_opened = |line: &mut Line<'_>| {
            let is_resource = root.syntax() == Syntax::Block;
            (is_resource
                || root.shape().is_some()
                    && root.edit() != Edit::Delete
                    && !line.inside().is_empty())
                && matches!(line.claim, Claim::Inside { .. })
                && !line.is_cause
        };
        if let Some(Line { claim: Claim::Inside { lines: members, .. }, .. }) =
            lines.pop_if(is_opened)
        {
            lines.extend(members);
        }
        lines
    }

    /// Adds the lines of `node`: any remarks on it, and then the one that tells its change.
    fn select(&mut self, node: Node<'a>, mut scope: Scope, out: &mut Vec<Line<'a>>) {
        if node.edit() == Edit::Keep && !node.contains_cause() {
            return;
        }
        let (step, depth) = (node.step(), self.path.len());
        self.path.extend(Some(step).filter(|step| *step != Step::Whole));
        if depth == 0 && step != Step::Whole {
            scope.folds_unknown = !has_few_unknowns_inside(node);
        }
        if let Some(fold) = self.fold(node, scope) {
            self.count(fold);
        } else {
            let is_cause = node.forces_replacement();
            scope.is_in_cause |= is_cause;
            let first = out.len();
            let line = self.line(node, scope, out);
            out.extend(line);
            if is_cause && out.len() == first {
                let remark = Remark::NoDifference { has_secrets: node.contains_secret() };
                out.push(Line::remarking(node, Sign::Update, remark));
            }
            out.iter_mut().skip(first).for_each(|line| line.is_cause = is_cause);
        }
        self.path.truncate(depth);
    }

    fn fold(&self, node: Node<'a>, scope: Scope) -> Option<Fold> {
        // A root has no name to be listed by, and half of a change would pass for all of it.
        let step = node.step();
        let is_told_anyway = self.is_expanded
            || scope.is_in_document
            || step == Step::Whole
            || node.contains_cause()
            || scope.is_in_cause && !scope.is_in_new;
        let is_computed = || match node.content() {
            Content::Unknown { before: Some(_) } if self.suspects_unknown => false,
            Content::Unknown { .. } => !node.is_configured_unknown(),
            Content::Hidden(_) => scope.is_in_new,
            _ => false,
        };
        let had_nothing =
            || matches!(node.content(), Content::Unknown { before: Some(old) } if is_blank(old));
        if is_told_anyway {
            None
        } else if node.contains_unknown() && is_computed() && (scope.folds_unknown || had_nothing())
        {
            Some(Fold::Unknown)
        } else {
            let is_blank = is_padding(node)
                || !scope.is_in_new && is_noise(node)
                || scope.folds_defaults && is_default(node);
            (step.key().is_some() && is_blank).then_some(Fold::Blank)
        }
    }

    fn count(&mut self, fold: Fold) {
        let [last_blank, last_unknown] = &mut self.last_attributes;
        let (tallies, last) = match fold {
            Fold::Blank => (&mut self.blank, last_blank),
            Fold::Unknown => (&mut self.unknown, last_unknown),
        };
        let attribute = self.path.first().copied();
        if std::mem::replace(last, attribute) != attribute {
            tallies.push(Tally { count: 0, paths: Vec::new() });
        }
        if let Some(tally) = tallies.last_mut() {
            tally.count += 1;
            tally.paths.extend((tally.count <= MOST_NAMED).then(|| Path::new(&self.path)));
        }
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
        let is_document = matches!(node.content(), Content::Embedded { .. });
        let is_relaid = is_document && !node.children().any(Node::is_noteworthy);
        // A change of layout alone is said to include the order of keys.
        let recoding = node.recoding().filter(|&it| !is_relaid || it != Recoding::KeyOrder);
        out.extend(recoding.map(|it| Line::remarking(node, sign, Remark::Recoded(it))));
        let claim = match node.content() {
            Content::Collection(shape) => self.collection(node, shape, scope, out)?,
            Content::Embedded { encoding, text, inner } => {
                let is_reordered = node.recoding() == Some(Recoding::KeyOrder);
                if self.is_expanded && (!inner.is_noteworthy() || is_reordered) {
                    out.extend(as_text(text).map(|claim| Line::new(node, sign, claim)));
                }
                self.document(node, encoding, inner, scope)
                    .filter(|_| !is_relaid || recoding.is_none())?
            }
            Content::Retyped { before, after } => self.retyped(before, after, scope),
            Content::Lines(_) => Claim::Text(text::of_lines(node, self.is_expanded)),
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
            None => Claim::Inside { lines, is_whole: false },
        }
    }

    fn document(
        &mut self,
        node: Node<'a>,
        encoding: Encoding,
        inner: Node<'a>,
        scope: Scope,
    ) -> Option<Claim<'a>> {
        let mut lines = Vec::new();
        for child in node.children() {
            self.select(
                child,
                Scope { is_in_document: true, is_in_new: false, ..scope },
                &mut lines,
            );
        }
        if lines.is_empty() {
            // With its changes ignored, a string is there for its recoding or as a cause.
            let is_changed = node.edit() == Edit::Update && !node.contains_ignored();
            is_changed.then_some(())?;
            lines.push(Line::remarking(inner, Sign::Update, Remark::OnlyLayout(encoding)));
        }
        Some(Claim::Inside { lines, is_whole: is_one_sided(node) && !node.contains_ignored() })
    }

    fn collection(
        &mut self,
        node: Node<'a>,
        shape: Shape,
        scope: Scope,
        out: &mut Vec<Line<'a>>,
    ) -> Option<Claim<'a>> {
        let scope = Scope { is_in_new: node.edit() == Edit::Create, ..scope };
        let mut lines = Vec::new();
        let is_complete = if shape.is_keyed() {
            self.members(node, shape, scope, &mut lines)
        } else {
            self.elements(node, shape, scope, &mut lines, out)
        };
        let is_whole = is_complete
            && is_one_sided(node)
            && !node.contains_ignored()
            && !node.is_partly_unknown();
        // A new block that the provider fills in is told by the fold of its values.
        let is_told = !lines.is_empty() || is_one_sided(node) && !node.contains_unknown();
        is_told.then_some(Claim::Inside { lines, is_whole })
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
        let defaults = || object.children().filter(|&it| !it.is_null() && is_default(it)).count();
        let drops_defaults = is_terse
            && scope.is_in_old
            && defaults() >= LEAST_DEFAULTS
            && !object.children().all(is_blank);
        let mut is_complete = true;
        for member in object.children() {
            let is_unset = member.is_null() && shape == Shape::Object || is_no_blocks(member);
            if is_terse && is_unset && !member.contains_cause() {
                continue;
            }
            let first = out.len();
            if !(drops_defaults && !member.contains_cause() && is_default(member)) {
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
            let moved = movement(element).filter(|_| tells_each_move);
            out.extend(moved.map(|it| Line::remarking(element, Sign::Update, Remark::Moved(it))));
            let is_named = element.step().name().is_some();
            let folds_defaults = scope.folds_defaults || has_defaults(element, model);
            let is_in_named = scope.is_in_named || is_named;
            self.select(element, Scope { is_in_named, folds_defaults, ..scope }, out);
            let lines = out.get(first..).unwrap_or_default();
            is_complete &= !lines.is_empty();
            // In `spec[0].rule[0].port`, `spec[0]` is a mere wrapper, and `rule[0]` is the thing.
            // Inside `rule["admin"]`, the name says enough.
            let is_wrapper =
                || is_alone && (scope.is_in_named || !lines.iter().any(has_edit_of_its_own));
            if !lines.is_empty() && !is_one_sided(element) && !is_named && !is_wrapper() {
                out.splice(first..first, siblings.context(element));
            }
        }
        is_complete
    }
}

fn is_one_sided(node: Node<'_>) -> bool {
    matches!(node.edit(), Edit::Create | Edit::Delete)
}

/// Returns whether a new element has the keys of an old one, and many of them empty.
fn has_defaults(element: Node<'_>, old: Option<Node<'_>>) -> bool {
    let has_same_keys =
        |old: Node<'_>| old.children().map(Node::step).eq(element.children().map(Node::step));
    element.edit() == Edit::Create
        && element.children().filter(|&it| !it.is_null() && is_default(it)).count()
            >= LEAST_DEFAULTS
        && old.is_some_and(has_same_keys)
}

fn movement(element: Node<'_>) -> Option<Move> {
    match element.step() {
        Step::Index { before: Some(from), after: Some(to), .. } if element.is_moved() => {
            Some(Move { from, to })
        }
        _ => None,
    }
}

/// Returns whether a line has a change that the author made, and that lies in no edited object
/// of a list further in.
fn has_edit_of_its_own(line: &Line<'_>) -> bool {
    let is_edited_element = |line: &Line<'_>| {
        line.step().index().is_some()
            && line.node.shape().is_some_and(Shape::is_keyed)
            && !is_one_sided(line.node)
    };
    let is_computed = line.node.contains_unknown() && !line.node.is_configured_unknown();
    line.inside().is_empty() && !is_computed
        || line.inside().iter().any(|line| !is_edited_element(line) && has_edit_of_its_own(line))
}

/// A few unknown values inside an attribute are the author's references, and are told in place.
/// Many are a provider's defaults.
fn has_few_unknowns_inside(attribute: Node<'_>) -> bool {
    let mut unknowns = 0;
    attribute.visit(|_, node| {
        unknowns += usize::from(matches!(node.content(), Content::Unknown { .. }));
        node.contains_unknown() && unknowns <= MOST_NAMED
    });
    attribute.shape().is_some() && unknowns <= MOST_NAMED
}

fn superseded<'a>(node: Node<'a>, sign: Sign, old: Line<'a>) -> Line<'a> {
    Line::new(node, sign, Claim::Superseded(Box::new(old)))
}

fn large(node: Node<'_>) -> Line<'_> {
    let gist = if node.step().index().is_some() { context::gist(node) } else { Vec::new() };
    Line::remarking(node, Sign::Delete, Remark::Large { size: size(node), gist })
}

/// Tells the change of a document's string as it is written.
fn as_text(text: Sides<Text<'_>>) -> Option<Claim<'_>> {
    let Sides::Changed(old, new) = text.map(Text::as_str) else { return None };
    let has_lines = old.contains('\n') || new.contains('\n');
    Some(if has_lines { Claim::Text(text::of_texts(old, new)) } else { Claim::Value })
}
