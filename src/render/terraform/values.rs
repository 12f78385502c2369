//! Values in Terraform's notation.

use crate::limits::LONG_PATH_BYTES;
use crate::render::output::{CREATE, DELETE, Output, QUIET, UPDATE};
use crate::tree::{Content, Edit, Hidden, Node, Shape, Syntax, Text};
use crate::{escape, plural};

pub(super) struct Printer<'w> {
    pub(super) out: Output<'w>,
    /// Off for an action's configuration, which is listed and not changed.
    pub(super) shows_edits: bool,
}

/// How a value is printed, which depends on what it is inside.
#[derive(Clone, Copy, Default)]
#[expect(clippy::struct_excessive_bools, reason = "independent switches of the notation")]
pub(super) struct Inherited {
    /// Whether kept members are printed, and not just counted.
    pub(super) shows_kept: bool,
    /// Whether a deleted value goes without its `-> null`.
    pub(super) omits_null: bool,
    /// Whether this value carries its parent's label as the cause of a replacement.
    pub(super) is_cause: bool,
    /// Whether this value gives way to an unknown one, which each of its attributes then does.
    pub(super) becomes_unknown: bool,
}

impl Inherited {
    /// Returns what is handed down to a member.
    pub(super) fn inner(self) -> Self {
        Self { is_cause: false, becomes_unknown: false, ..self }
    }

    pub(super) fn without_null(self) -> Self {
        Self { omits_null: true, ..self.inner() }
    }
}

pub(super) const UNKNOWN: &str = "(known after apply)";

/// Attributes that are printed even where they are kept, since they tell objects apart.
const IMPORTANT: [&str; 3] = ["id", "name", "tags"];

impl Printer<'_> {
    pub(super) fn value(&mut self, node: Node<'_>, indent: usize, inherited: Inherited) {
        match node.content() {
            Content::Scalar(sides) => self.scalar(node, sides, indent, inherited),
            Content::Lines(_) => self.changed_lines(node, indent, inherited),
            Content::Embedded { encoding, inner, .. } => {
                self.embedded(node, encoding, inner, indent, inherited);
            }
            Content::Collection(Shape::Object) if node.syntax() == Syntax::Block => {
                self.block(node, indent, inherited);
            }
            Content::Collection(shape) => self.collection(node, shape, indent, inherited),
            Content::Retyped { before, after } => {
                self.value(before, indent, inherited.without_null());
                self.arrow();
                self.value(after, indent, inherited.without_null());
                self.cause(node, inherited);
            }
            Content::Unknown { before } => {
                if let Some(before) = before {
                    let becomes_unknown = node.syntax() == Syntax::NestedAttribute;
                    let is_cause = hands_down_cause(before) && node.forces_replacement();
                    self.value(
                        before,
                        indent,
                        Inherited { is_cause, becomes_unknown, ..inherited.without_null() },
                    );
                    self.arrow();
                }
                self.out.push(UNKNOWN);
                self.cause(node, inherited);
            }
            Content::Hidden(_) => self.word(node, Text::PLACEHOLDER, inherited),
            Content::WriteOnly => self.word(node, "(write-only attribute)", inherited),
        }
        if node.is_partly_unknown() {
            self.out.paint(QUIET, " # partly known after apply");
        }
    }

    fn word(&mut self, node: Node<'_>, word: &str, inherited: Inherited) {
        self.out.push(word);
        self.null_suffix(node.edit(), inherited);
        self.cause(node, inherited);
    }

    fn collection(&mut self, node: Node<'_>, shape: Shape, indent: usize, inherited: Inherited) {
        let (open, close) = if shape.is_keyed() { ("{", "}") } else { ("[", "]") };
        let is_nested = node.syntax() == Syntax::NestedAttribute;
        let is_listed = |member: Node<'_>| inherited.becomes_unknown || !is_absent(member, node);
        self.out.push(open);
        if !node.children().any(is_listed) {
            // `{}` may mean everything.
            self.out.push(if node.contains_ignored() { " ... " } else { "" });
            return self.word(node, close, inherited);
        }
        let hands_down = hands_down_cause(node);
        let is_cause = hands_down && (node.forces_replacement() || inherited.is_cause);
        if !hands_down {
            self.cause(node, inherited);
        }
        self.out.newline();
        let inner = Inherited { is_cause, ..inherited.without_null() };
        match shape {
            Shape::Object => {
                let inner = Inherited {
                    omits_null: !is_nested,
                    becomes_unknown: inherited.becomes_unknown,
                    ..inner
                };
                self.attributes(node, indent, inner, is_listed);
            }
            Shape::Map => {
                let omits_null = is_nested || node.edit() == Edit::Delete;
                self.entries(node, indent, Inherited { omits_null, ..inner });
            }
            Shape::List | Shape::Set => {
                self.elements(node, indent, inner, shape == Shape::List && !is_nested);
            }
        }
        self.start(indent, Edit::Keep);
        self.out.push(close);
        self.null_suffix(node.edit(), inherited);
    }

    /// Prints the attributes of an object or a block, for which `is_listed` holds.
    pub(super) fn attributes(
        &mut self,
        parent: Node<'_>,
        indent: usize,
        inherited: Inherited,
        is_listed: impl Fn(Node<'_>) -> bool + Copy,
    ) {
        let listed = || parent.children().filter(|&member| is_listed(member));
        let width = listed().map(|member| key_width(key(member), false)).max().unwrap_or(0);
        let mut kept = 0;
        for member in listed() {
            let is_important = IMPORTANT.contains(&key(member));
            let edit = match (member.edit(), parent.edit()) {
                _ if inherited.becomes_unknown && member.is_null() => Edit::Create,
                _ if inherited.becomes_unknown => Edit::Update,
                // A write-only attribute comes and goes with its block.
                (Edit::Keep, fate @ (Edit::Create | Edit::Delete))
                    if matches!(member.content(), Content::WriteOnly) =>
                {
                    fate
                }
                (edit, _) => edit,
            };
            if edit == Edit::Keep
                && !member.is_noteworthy()
                && !is_important
                && !inherited.shows_kept
            {
                kept += 1;
                continue;
            }
            let inner =
                Inherited { shows_kept: inherited.shows_kept || is_important, ..inherited.inner() };
            self.member(member, edit, indent + 1);
            self.key(key(member), false, width);
            if inherited.becomes_unknown {
                self.attribute_of_unknown(member, indent + 1, inner);
            } else {
                self.value(member, indent + 1, inner);
                if edit != member.edit() {
                    self.null_suffix(edit, inner);
                }
            }
            self.out.newline();
        }
        self.count_kept(kept, "unchanged attribute", indent + 1);
    }

    fn attribute_of_unknown(&mut self, member: Node<'_>, indent: usize, inherited: Inherited) {
        if let Content::Hidden(_) = member.content() {
            return self.value(member, indent, inherited.without_null());
        }
        if !member.is_null() {
            let becomes_unknown = member.syntax() == Syntax::NestedAttribute;
            self.value(member, indent, Inherited { becomes_unknown, ..inherited.without_null() });
            self.arrow();
        }
        self.out.push(UNKNOWN);
    }

    fn entries(&mut self, map: Node<'_>, indent: usize, inherited: Inherited) {
        let is_aligned = map.syntax() != Syntax::NestedAttribute;
        let widths = map.children().map(|entry| key_width(key(entry), true));
        let width = widths.filter(|_| is_aligned).max().unwrap_or(0);
        let mut kept = 0;
        for entry in map.children() {
            if !entry.is_noteworthy() && !inherited.shows_kept {
                kept += 1;
                continue;
            }
            self.member(entry, entry.edit(), indent + 1);
            self.key(key(entry), true, width);
            self.value(entry, indent + 1, inherited);
            if entry.shape() == Some(Shape::Object) {
                self.out.push(",");
            }
            self.out.newline();
        }
        self.count_kept(kept, "unchanged element", indent + 1);
    }

    /// With `has_context`, the kept elements on either side of a change are printed in full.
    fn elements(&mut self, list: Node<'_>, indent: usize, inherited: Inherited, has_context: bool) {
        let mut kept = 0;
        let mut follows_change = false;
        let mut elements = list.children().peekable();
        while let Some(element) = elements.next() {
            let is_changed = element.is_noteworthy();
            let is_context = has_context
                && (follows_change || elements.peek().is_some_and(|next| next.is_noteworthy()));
            follows_change = is_changed;
            if !is_changed && !is_context && !inherited.shows_kept {
                kept += 1;
                continue;
            }
            if has_context {
                self.count_kept(std::mem::take(&mut kept), "unchanged element", indent + 1);
            }
            self.member(element, element.edit(), indent + 1);
            let shows_kept = inherited.shows_kept || !is_changed;
            self.value(element, indent + 1, Inherited { shows_kept, ..inherited });
            self.out.push(if element.is_moved() { ", # moved" } else { "," });
            self.out.newline();
        }
        self.count_kept(kept, "unchanged element", indent + 1);
    }

    /// Starts a member's line, after a warning if its sensitivity changes.
    pub(super) fn member(&mut self, node: Node<'_>, edit: Edit, indent: usize) {
        if edit == Edit::Update
            && let Content::Hidden(hidden) = node.content()
            && hidden.marked_before != hidden.marked_after
        {
            self.sensitivity_warning(hidden, node.syntax(), indent);
        }
        self.start(indent, edit);
    }

    fn sensitivity_warning(&mut self, hidden: Hidden, syntax: Syntax, indent: usize) {
        let what = if syntax == Syntax::Block { "block" } else { "attribute value" };
        let (first, second) = if hidden.marked_after {
            ("be marked as sensitive and will not", "display in UI output ")
        } else {
            ("no longer be marked as sensitive", "")
        };
        let remark =
            if hidden.changed || syntax == Syntax::Block { "" } else { " The value is unchanged." };
        for line in [
            format!("# Warning: this {what} will {first}"),
            format!("# {second}after applying this change.{remark}"),
        ] {
            self.out.spaces(4 * indent + 2);
            self.out.line(UPDATE, &line);
        }
    }

    pub(super) fn start(&mut self, indent: usize, edit: Edit) {
        self.out.spaces(4 * indent + 2);
        match if self.shows_edits { edit } else { Edit::Keep } {
            Edit::Keep => self.out.push("  "),
            Edit::Create => self.out.paint(CREATE, "+ "),
            Edit::Update => self.out.paint(UPDATE, "~ "),
            Edit::Delete => self.out.paint(DELETE, "- "),
        }
    }

    pub(super) fn key(&mut self, key: &str, is_quoted: bool, width: usize) {
        let start = self.out.text.len();
        push_key(&mut self.out.text, key, is_quoted);
        let written = self.out.text.get(start..).unwrap_or_default();
        let written = if written.is_ascii() { written.len() } else { written.chars().count() };
        self.out.spaces(width.saturating_sub(written));
        self.out.push(" = ");
    }

    pub(super) fn count_kept(&mut self, count: usize, noun: &str, indent: usize) {
        if count > 0 {
            self.start(indent, Edit::Keep);
            self.out.line(QUIET, &format!("# ({} hidden)", plural::count(count, noun)));
        }
    }

    pub(super) fn arrow(&mut self) {
        self.out.paint(UPDATE, " -> ");
    }

    pub(super) fn null_suffix(&mut self, edit: Edit, inherited: Inherited) {
        if edit == Edit::Delete && !inherited.omits_null {
            self.out.paint(QUIET, " -> null");
        }
    }

    pub(super) fn cause(&mut self, node: Node<'_>, inherited: Inherited) {
        if node.forces_replacement() || inherited.is_cause {
            self.out.paint(DELETE, " # forces replacement");
        }
    }
}

/// A nested map or set hands its label as a cause down to each of its objects.
fn hands_down_cause(node: Node<'_>) -> bool {
    node.syntax() == Syntax::NestedAttribute
        && matches!(node.shape(), Some(Shape::Map | Shape::Set))
        && node.children().next().is_some()
}

/// Returns whether a member is left out and not even counted.
pub(super) fn is_absent(member: Node<'_>, parent: Node<'_>) -> bool {
    member.is_unset() && !member.forces_replacement() && parent.shape() != Some(Shape::Map)
}

pub(super) fn key(node: Node<'_>) -> &str {
    node.step().key().unwrap_or_default()
}

/// Terraform measures keys in bytes, though it pads them by characters.
pub(super) fn key_width(key: &str, is_quoted: bool) -> usize {
    // Padding its siblings to a long key would repeat its length for each of them.
    if key.len() > LONG_PATH_BYTES {
        return 0;
    }
    if !is_quoted && escape::is_identifier(key) {
        return key.len();
    }
    let mut quoted = String::new();
    escape::push_quoted(&mut quoted, key);
    quoted.len()
}

fn push_key(out: &mut String, key: &str, is_quoted: bool) {
    if is_quoted { escape::push_quoted(out, key) } else { escape::push_key(out, key) }
}
