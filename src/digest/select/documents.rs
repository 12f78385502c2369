//! The lines inside a string that holds a document.

use super::{Scope, Selector, is_one_sided};
use crate::digest::{Claim, Line, Remark, Sign, passages};
use crate::tree::{Content, Edit, Encoding, Node, Recoding, Sides, Text};

impl<'a> Selector<'a> {
    /// Returns what there is to say of what a string holds, if anything. What there is to say of
    /// the string itself goes to `out`.
    pub(super) fn document(
        &mut self,
        node: Node<'a>,
        scope: Scope,
        out: &mut Vec<Line<'a>>,
    ) -> Option<Claim<'a>> {
        let Content::Embedded { encoding, text, inner } = node.content() else { return None };
        let scope = Scope { is_in_document: true, is_in_new: false, ..scope };
        let mut lines = Vec::new();
        for child in node.children() {
            self.select(child, scope, &mut lines);
        }
        let is_reordered = node.recoding() == Some(Recoding::KeyOrder);
        // With its changes ignored, a string is there for its recoding or as a cause.
        let is_relaid = lines.is_empty() && node.edit() == Edit::Update && !node.contains_ignored();
        match node.recoding() {
            // A change of layout is said to include the order of keys.
            None | Some(Recoding::KeyOrder) if is_relaid => {
                lines.push(Line::remarking(inner, Sign::Update, Remark::OnlyLayout(encoding)));
            }
            Some(recoding) => {
                out.push(Line::remarking(node, Sign::Update, Remark::Recoded(recoding)));
            }
            None => {}
        }
        let says_more = || !inner.is_noteworthy() || is_reordered || has_layout(encoding, text);
        if self.is_expanded && says_more() && !node.contains_ignored() {
            out.extend(as_written(text).map(|claim| Line::new(node, Sign::Update, claim)));
        }
        let is_whole = is_one_sided(node) && !node.contains_ignored();
        (!lines.is_empty()).then(|| Claim::inside(lines, is_whole))
    }
}

/// Returns whether white space may change beside the values. `jsonencode` writes none.
fn has_layout(encoding: Encoding, text: Sides<Text<'_>>) -> bool {
    let mut texts = text.before().into_iter().chain(text.after());
    matches!(encoding, Encoding::Json | Encoding::Yaml)
        && texts.any(|text| text.as_str().contains(char::is_whitespace))
}

/// Tells the change of a document's string, and not that of its values.
fn as_written(text: Sides<Text<'_>>) -> Option<Claim<'_>> {
    let Sides::Changed(old, new) = text.map(Text::as_str) else { return None };
    let has_lines = old.contains('\n') || new.contains('\n');
    Some(if has_lines { Claim::Text(passages::of_texts(old, new)) } else { Claim::Value })
}
