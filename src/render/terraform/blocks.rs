//! Blocks in Terraform's notation.

use super::values::{Inherited, Printer, UNKNOWN, is_absent, key};
use crate::escape;
use crate::render::output::QUIET;
use crate::tree::{Content, Edit, Node, Shape, Syntax};

/// The progress through the nested blocks of one block.
struct Nested {
    indent: usize,
    inherited: Inherited,
    /// Whether a blank line goes before each type of block, to set it off from attributes.
    is_spaced: bool,
    needs_space: bool,
    kept: usize,
}

impl Printer<'_> {
    /// Prints a resource's body.
    pub(super) fn root(&mut self, root: Node<'_>, indent: usize, inherited: Inherited) {
        match root.content() {
            Content::Hidden(_) => self.hidden_block(root, indent, inherited),
            _ if root.is_unset() => self.out.push("{}"),
            _ => self.value(root, indent, inherited),
        }
    }

    pub(super) fn block(&mut self, block: Node<'_>, indent: usize, inherited: Inherited) {
        let is_block = |member: Node<'_>| member.syntax() == Syntax::Block;
        let is_attribute = |member: Node<'_>| !is_block(member) && !is_absent(member, block);
        let has_attributes = block.children().any(is_attribute);
        let types = || block.children().filter(|&m| is_block(m) && !is_absent(m, block));
        let is_empty = !has_attributes && types().next().is_none();
        let empty = if block.contains_ignored() { "{ ... }" } else { "{}" };
        self.out.push(if is_empty { empty } else { "{" });
        // A type with no blocks has no line of its own to carry its label.
        let is_cause = types().any(|blocks| blocks.forces_replacement() && !has_blocks(blocks));
        self.cause(block, Inherited { is_cause: is_cause || inherited.is_cause, ..inherited });
        if is_empty {
            return;
        }
        self.out.newline();
        let inherited = Inherited { omits_null: false, ..inherited.inner() };
        self.attributes(block, indent, inherited, is_attribute);

        let mut nested = Nested {
            indent: indent + 1,
            inherited,
            is_spaced: has_attributes,
            needs_space: false,
            kept: 0,
        };
        for blocks in types().filter(|&blocks| has_blocks(blocks)) {
            nested.needs_space = nested.is_spaced;
            self.blocks_of_type(key(blocks), blocks, false, &mut nested);
        }
        if nested.kept > 0 {
            self.out.newline();
            self.count_kept(nested.kept, "unchanged block", indent + 1);
        }
        self.start(indent, Edit::Keep);
        self.out.push("}");
    }

    fn blocks_of_type(
        &mut self,
        name: &str,
        blocks: Node<'_>,
        is_cause: bool,
        nested: &mut Nested,
    ) {
        let is_cause = is_cause || blocks.forces_replacement();
        match blocks.content() {
            Content::Collection(Shape::List | Shape::Set | Shape::Map)
                if blocks.children().next().is_some() =>
            {
                for block in blocks.children() {
                    self.nested_block(name, block.step().key(), block, is_cause, nested);
                }
            }
            Content::Unknown { before } => {
                self.space(nested);
                let first = before.and_then(|before| before.children().next());
                let hidden = first.filter(|block| {
                    matches!(block.content(), Content::Hidden(_))
                        && block.syntax() == Syntax::Block
                        && block.step().key().is_none()
                });
                self.member(hidden.unwrap_or(blocks), blocks.edit(), nested.indent);
                escape::push_key(&mut self.out.text, name);
                self.out.push(" ");
                if hidden.is_some() {
                    self.hidden_block(blocks, nested.indent, nested.inherited);
                } else {
                    self.out.push(UNKNOWN);
                    self.cause(blocks, nested.inherited);
                }
                self.out.newline();
                if let Some(before) = before.filter(|&before| has_blocks(before)) {
                    self.blocks_of_type(name, before, is_cause, nested);
                }
            }
            _ => self.nested_block(name, None, blocks, is_cause, nested),
        }
    }

    fn nested_block(
        &mut self,
        name: &str,
        label: Option<&str>,
        block: Node<'_>,
        is_cause: bool,
        nested: &mut Nested,
    ) {
        if !block.is_noteworthy() && !nested.inherited.shows_kept {
            nested.kept += 1;
            return;
        }
        self.space(nested);
        self.member(block, block.edit(), nested.indent);
        escape::push_key(&mut self.out.text, name);
        self.out.push(" ");
        if let Some(label) = label {
            escape::push_quoted(&mut self.out.text, label);
            self.out.push(" ");
        }
        self.root(block, nested.indent, Inherited { is_cause, ..nested.inherited });
        self.out.newline();
    }

    fn space(&mut self, nested: &mut Nested) {
        if std::mem::take(&mut nested.needs_space) {
            self.out.newline();
        }
    }

    fn hidden_block(&mut self, block: Node<'_>, indent: usize, inherited: Inherited) {
        self.out.push("{");
        self.cause(block, inherited);
        self.out.newline();
        for line in [
            "# At least one attribute in this block is (or was) sensitive,",
            "# so its contents will not be displayed.",
        ] {
            self.out.spaces(4 * indent + 6);
            self.out.line(QUIET, line);
        }
        self.start(indent, Edit::Keep);
        self.out.push("}");
    }
}

/// Returns whether there is anything to print or count for a type of block.
fn has_blocks(blocks: Node<'_>) -> bool {
    match blocks.content() {
        Content::Collection(Shape::List | Shape::Set | Shape::Map) => {
            blocks.children().next().is_some()
        }
        _ => !blocks.is_unset(),
    }
}
