//! Scalars, heredocs and `jsonencode` in Terraform's notation.

use std::collections::HashSet;

use super::values::{Inherited, Printer, is_absent};
use crate::escape;
use crate::render::output::{DELETE, QUIET};
use crate::tree::{Content, Edit, Encoding, Node, Scalar, Sides};

impl Printer<'_> {
    pub(super) fn scalar(
        &mut self,
        node: Node<'_>,
        sides: Sides<Scalar<'_>>,
        indent: usize,
        inherited: Inherited,
    ) {
        match sides {
            Sides::Changed(old, new) if multi_line(old).or(multi_line(new)).is_some() => {
                self.open_heredoc(node, inherited);
                for (side, edit) in [(old, Edit::Delete), (new, Edit::Create)] {
                    let text = multi_line(side).map_or_else(|| side.to_string(), str::to_owned);
                    text.lines().for_each(|line| self.heredoc_line(line, edit, indent));
                }
                self.close_heredoc(indent);
            }
            Sides::Changed(old, new) => {
                let start = self.out.text.len();
                old.push_to(&mut self.out.text);
                self.arrow();
                new.push_to(&mut self.out.text);
                if changes_invisibly(node) {
                    escape::reveal_selectors(&mut self.out.text, start);
                }
                self.cause(node, inherited);
            }
            _ => {
                if let Some(text) = multi_line(sides.latest()) {
                    self.open_heredoc(node, inherited);
                    text.split('\n').for_each(|line| {
                        self.heredoc_line(without_return(line), Edit::Keep, indent);
                    });
                    self.close_heredoc(indent);
                    self.null_suffix(node.edit(), inherited);
                } else {
                    sides.latest().push_to(&mut self.out.text);
                    if sides.latest() != Scalar::Null {
                        self.null_suffix(node.edit(), inherited);
                    }
                    self.cause(node, inherited);
                }
            }
        }
    }

    pub(super) fn changed_lines(&mut self, node: Node<'_>, indent: usize, inherited: Inherited) {
        self.open_heredoc(node, inherited);
        let lines = || {
            node.children().filter_map(|line| Some((line.text()?.latest().as_str(), line.edit())))
        };
        // A line's carriage return is shown only where it is what changes.
        let has_returns = lines().any(|(text, _)| text.ends_with('\r'));
        let changed: HashSet<_> = lines()
            .filter(|&(_, edit)| has_returns && edit != Edit::Keep)
            .map(|line| line.0)
            .collect();
        let is_invisible = changes_invisibly(node);
        for (text, edit) in lines() {
            let bare = without_return(text);
            let is_the_change = edit != Edit::Keep && changed.contains(bare);
            let mut line = escape::line(if is_the_change { text } else { bare });
            if is_invisible && edit != Edit::Keep {
                escape::reveal_selectors(line.to_mut(), 0);
            }
            self.heredoc_line(&line, edit, indent);
        }
        self.close_heredoc(indent);
    }

    fn open_heredoc(&mut self, node: Node<'_>, inherited: Inherited) {
        self.out.push("<<-EOT");
        self.cause(node, inherited);
        self.out.newline();
    }

    fn heredoc_line(&mut self, line: &str, edit: Edit, indent: usize) {
        self.start(indent + 1, edit);
        self.out.push(&escape::line(line));
        self.out.newline();
    }

    fn close_heredoc(&mut self, indent: usize) {
        self.start(indent, Edit::Keep);
        self.out.push("EOT");
    }

    pub(super) fn embedded(
        &mut self,
        node: Node<'_>,
        encoding: Encoding,
        inner: Node<'_>,
        indent: usize,
        inherited: Inherited,
    ) {
        self.out.push(match encoding {
            Encoding::Yaml => "yamlencode(",
            Encoding::Base64 => "base64encode(",
            Encoding::Base64Gzip => "base64gzip(",
            _ => "jsonencode(",
        });
        let is_layout_only = node.edit() == Edit::Update && inner.edit() == Edit::Keep;
        let inside = Inherited {
            shows_kept: inherited.shows_kept || is_layout_only,
            ..inherited.without_null()
        };
        let fits_one_line = is_one_line(inner);
        if fits_one_line {
            self.value(inner, indent + 1, inside);
            self.out.push(")");
        }
        if is_layout_only && (node.forces_replacement() || inherited.is_cause) {
            self.out.paint(DELETE, " # whitespace changes force replacement");
        } else if is_layout_only {
            self.out.paint(QUIET, " # whitespace changes");
        }
        if !fits_one_line {
            self.out.newline();
            self.start(
                indent + 1,
                if inner.edit() == Edit::Update { Edit::Update } else { Edit::Keep },
            );
            self.value(inner, indent + 1, inside);
        }
        if !is_layout_only {
            self.cause(node, inherited);
        }
        if !fits_one_line {
            self.out.newline();
            self.start(indent, Edit::Keep);
            self.out.push(")");
            self.null_suffix(node.edit(), inherited);
        }
    }
}

fn changes_invisibly(node: Node<'_>) -> bool {
    matches!(node.text(), Some(Sides::Changed(old, new)) if escape::differ_invisibly(old.as_str(), new.as_str()))
}

fn without_return(line: &str) -> &str {
    line.strip_suffix('\r').unwrap_or(line)
}

fn multi_line(scalar: Scalar<'_>) -> Option<&str> {
    match scalar {
        Scalar::String(text) if memchr::memchr(b'\n', text.as_str().as_bytes()).is_some() => {
            Some(text.as_str().trim())
        }
        _ => None,
    }
}

fn is_one_line(node: Node<'_>) -> bool {
    match node.content() {
        Content::Collection(_) => node.children().all(|member| is_absent(member, node)),
        Content::Retyped { before, after } => is_one_line(before) && is_one_line(after),
        Content::Hidden(_) => true,
        _ => false,
    }
}
