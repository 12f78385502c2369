//! Items to lines: chains become paths, and what fits goes on one line.

use super::inline::{self, PARTLY_UNKNOWN, UNKNOWN};
use super::item::{Item, Kind};
use super::line::{Line, Role, Sign, WIDTH};
use super::nature::is_telling;
use super::text::{self, Spelling, Words};
use crate::plural::count;
use crate::tree::{Content, Edit, Encoding, Hidden, Node, Scalar, Sides, Step, Text};

/// A path is repeated on its children's lines, and not given its own, up to this many bytes.
const MOST_REPEATED: usize = 80;
/// However long its path, a value may take this much of a line.
const LEAST_ROOM: usize = 60;
/// Most values are no longer than this, with their ` = `.
const USUAL_VALUE: usize = 16;
/// Base64 up to this length is shown as it is too, since a reader may have to match it.
const SHORT_BASE64: usize = 100;

pub(super) struct Layout {
    pub(super) lines: Vec<Line>,
    pub(super) is_expanded: bool,
}

/// Where a line goes, and what it inherits.
#[derive(Clone, Copy, Default)]
pub(super) struct Place {
    depth: usize,
    is_cause: bool,
    is_in_document: bool,
}

impl Layout {
    /// Adds the lines of `item`, whose parent's path is `path`.
    pub(super) fn item(&mut self, item: &Item<'_>, path: &mut String, mut place: Place) {
        let length = path.len();
        item.label.push_to(path);
        place.is_cause |= item.is_cause;
        match &item.kind {
            Kind::Branch(children) => self.branch(item.node, children, path, place),
            Kind::Leaf => {
                self.leaf(item.node, path, place);
                if item.node.is_partly_unknown() {
                    self.push(remark(Sign::Unknown, path, PARTLY_UNKNOWN, place), place);
                }
            }
            other => self.aside(item.node, other, path, place),
        }
        path.truncate(length);
    }

    fn branch(
        &mut self,
        node: Node<'_>,
        children: &[Item<'_>],
        path: &mut String,
        mut place: Place,
    ) {
        if let Content::Embedded { encoding, text, .. } = node.content() {
            self.enter_document(encoding, text, path, place);
            place.is_in_document = true;
        } else if self.push_inline(node, children, path, place) {
            return;
        }
        let repeated = path.len() * (children.len() - usize::from(node.edit() != Edit::Create));
        let is_flat =
            repeated <= MOST_REPEATED && !place.is_cause || children.len() == 1 || path.is_empty();
        if is_flat {
            return children.iter().for_each(|child| self.item(child, path, place));
        }
        self.push(start(sign(node.edit()), path, place), place);
        let place = Place { depth: place.depth + 1, is_cause: false, ..place };
        let mut path = String::new();
        for child in children {
            self.item(child, &mut path, place);
        }
    }

    fn enter_document(
        &mut self,
        encoding: Encoding,
        text: Sides<Text<'_>>,
        path: &mut String,
        place: Place,
    ) {
        let is_encoded = matches!(encoding, Encoding::Base64 | Encoding::Base64Gzip);
        if is_encoded && text.latest().as_str().len() <= SHORT_BASE64 {
            self.scalar(text.map(Scalar::String), path, place);
        }
        let space = if path.is_empty() || path.ends_with(' ') { "" } else { " " };
        path.extend([space, "(", encoding.name(), ") "]);
    }

    /// Adds a new collection as one line, if it fits and nothing in it was folded as an echo.
    fn push_inline(
        &mut self,
        node: Node<'_>,
        children: &[Item<'_>],
        path: &str,
        place: Place,
    ) -> bool {
        let is_root = path.is_empty() && place.depth == 0;
        let is_whole = node.edit() == Edit::Create
            && !node.children().any(Node::contains_cause)
            && !children.iter().any(|child| matches!(child.kind, Kind::Remark(_)))
            && !is_root;
        let shows_nulls = self.is_expanded || place.is_in_document;
        let value = is_whole.then(|| inline::value(node, room(path, place), shows_nulls)).flatten();
        value
            .map(|value| {
                self.push(assign(Sign::Create, path, place).with(Role::New, &value), place);
            })
            .is_some()
    }

    fn leaf(&mut self, node: Node<'_>, path: &str, place: Place) {
        let line = || assign(sign(node.edit()), path, place);
        let line = match node.content() {
            Content::Scalar(sides) => return self.scalar(sides, path, place),
            Content::Retyped { before, after } => match scalar_of(before).zip(scalar_of(after)) {
                Some((old, new)) => return self.scalar(Sides::Changed(old, new), path, place),
                None => remark(Sign::Update, path, "changes its kind", place),
            },
            Content::Lines(_) => {
                self.push(start(Sign::Update, path, place), place);
                return text::changed(node, place.depth + 1, self.is_expanded, &mut self.lines);
            }
            Content::Unknown { before } => {
                let line = assign(Sign::Unknown, path, place);
                match before
                    .and_then(|before| inline::value(before, self.room_for_old(path, place), false))
                {
                    Some(old) => line.with(Role::Old, &old).with(Role::Plain, " -> "),
                    None => line,
                }
                .with(Role::Note, UNKNOWN)
            }
            Content::Hidden(hidden) => line()
                .with(Role::Note, Text::PLACEHOLDER)
                .with(Role::Note, sensitivity(hidden, node.edit())),
            Content::WriteOnly => line().with(Role::Note, "(write-only)"),
            _ if matches!(node.edit(), Edit::Keep | Edit::Update) => {
                remark(Sign::Update, path, "no visible change", place)
            }
            _ => {
                let role = if node.edit() == Edit::Create { Role::New } else { Role::Old };
                line().with(
                    role,
                    &inline::value(node, WIDTH, false).unwrap_or_else(|| UNKNOWN.to_owned()),
                )
            }
        };
        self.push(line, place);
    }

    fn scalar(&mut self, sides: Sides<Scalar<'_>>, path: &str, place: Place) {
        let (sign, role) = match sides {
            Sides::Changed(old, new) => return self.changed_scalar(old, new, path, place),
            Sides::Created(_) => (Sign::Create, Role::New),
            Sides::Deleted(_) => (Sign::Delete, Role::Old),
            Sides::Kept(_) => (Sign::Update, Role::Note),
        };
        let text = match sides.latest() {
            Scalar::String(text) => text.as_str(),
            _ => "",
        };
        let is_multi_line = text.trim_end_matches('\n').contains('\n');
        if sign != Sign::Create && !self.is_expanded && (is_multi_line || text.len() > WIDTH) {
            let size = if is_multi_line {
                count(text.lines().count(), "line")
            } else {
                count(text.chars().count(), "character")
            };
            self.push(assign(sign, path, place).with(Role::Note, &format!("({size})")), place);
        } else if is_multi_line {
            self.push(start(sign, path, place), place);
            text::whole(text, sign, place.depth + 1, &mut self.lines);
        } else {
            self.push(
                assign(sign, path, place).write(role, |out| sides.latest().push_to(out)),
                place,
            );
        }
    }

    fn changed_scalar(&mut self, old: Scalar<'_>, new: Scalar<'_>, path: &str, place: Place) {
        let line = assign(Sign::Update, path, place);
        let (Scalar::String(old), Scalar::String(new)) = (old, new) else {
            let line = line.write(Role::Old, |out| old.push_to(out)).with(Role::Plain, " -> ");
            return self.push(line.write(Role::New, |out| new.push_to(out)), place);
        };
        let (old, new) = (old.as_str(), new.as_str());
        let words = Words::new(old, new, Spelling::Quoted, self.is_expanded);
        if old.len() + new.len() <= room(path, place) {
            return self.push(words.new_side(words.old(line).with(Role::Plain, " -> ")), place);
        }
        self.push(start(Sign::Update, path, place), place);
        self.lines.push(words.old(Line::new(place.depth + 1, Sign::Delete)));
        self.lines.push(words.new_side(Line::new(place.depth + 1, Sign::Create)));
    }

    fn aside(&mut self, node: Node<'_>, kind: &Kind<'_>, path: &str, place: Place) {
        let line = match (kind, node.step()) {
            (Kind::Removed, _) => {
                if let Some(old) = inline::value(node, room(path, place), place.is_in_document) {
                    assign(Sign::Delete, path, place).with(Role::Old, &old)
                } else {
                    let size = format!("({})", count(inline::size(node), "value"));
                    let line = assign(Sign::Delete, path, place);
                    let is_element =
                        node.step().index().is_some() && node.children().any(is_telling);
                    let gist =
                        if is_element { inline::context(node, WIDTH) + " " } else { String::new() };
                    let is_whole = is_element && !gist.ends_with("... } ");
                    if is_whole {
                        line.with(Role::Old, gist.trim_end())
                    } else {
                        line.with(Role::Old, &gist).with(Role::Note, &size)
                    }
                }
            }
            (Kind::Moved, Step::Index { before: Some(old), after: Some(new), .. }) => {
                remark(Sign::Update, path, &format!("moves from position {old} to {new}"), place)
            }
            (Kind::Reordered(moves), _) => remark(
                Sign::Update,
                path,
                &format!("reordered, {} move", count(*moves, "element")),
                place,
            ),
            (Kind::Remark(text), _) => remark(
                if node.edit() == Edit::Create { Sign::Create } else { Sign::Update },
                path,
                text,
                place,
            ),
            _ => {
                let context = inline::context(node, room(path, place));
                return self
                    .lines
                    .push(assign(Sign::Context, path, place).with(Role::Note, &context));
            }
        };
        self.push(line, place);
    }

    fn room_for_old(&self, path: &str, place: Place) -> usize {
        if self.is_expanded { usize::MAX } else { room(path, place) }
    }

    fn push(&mut self, line: Line, place: Place) {
        self.lines.push(
            line.with(Role::Cause, if place.is_cause { "  # forces replacement" } else { "" }),
        );
    }
}

fn room(path: &str, place: Place) -> usize {
    WIDTH.saturating_sub(path.len() + 2 * place.depth).max(LEAST_ROOM)
}

fn start(sign: Sign, path: &str, place: Place) -> Line {
    Line::new(place.depth, sign)
        .with(Role::Plain, if path.is_empty() { "(value)" } else { path.trim_end() })
}

fn assign(sign: Sign, path: &str, place: Place) -> Line {
    let line = Line::new(place.depth, sign)
        .sized(path.len() + USUAL_VALUE)
        .with(Role::Plain, path.trim_end());
    line.with(Role::Plain, if path.is_empty() { "" } else { " = " })
}

fn remark(sign: Sign, path: &str, remark: &str, place: Place) -> Line {
    let line = Line::new(place.depth, sign).with(Role::Plain, path.trim_end());
    line.with(Role::Plain, if path.is_empty() { "" } else { ": " }).with(Role::Note, remark)
}

fn sign(edit: Edit) -> Sign {
    match edit {
        Edit::Create => Sign::Create,
        Edit::Delete => Sign::Delete,
        Edit::Keep | Edit::Update => Sign::Update,
    }
}

fn scalar_of(node: Node<'_>) -> Option<Scalar<'_>> {
    match node.content() {
        Content::Scalar(sides) => Some(sides.latest()),
        _ => None,
    }
}

fn sensitivity(hidden: Hidden, edit: Edit) -> &'static str {
    match (hidden.marked_before, hidden.marked_after) {
        _ if hidden.unknown => " known after apply",
        _ if edit != Edit::Update => "",
        (false, true) if hidden.changed => " changes, and becomes sensitive",
        (true, false) if hidden.changed => " changes, and is no longer sensitive",
        (false, true) => " stays the same, but becomes sensitive",
        (true, false) => " stays the same, but is no longer sensitive",
        _ => " changes",
    }
}
