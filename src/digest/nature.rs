//! What a value is like: empty, a provider's padding, or telling.

use crate::tree::{Content, Edit, Node, Scalar, Shape, Syntax};

pub(super) fn is_scalar(node: Node<'_>) -> bool {
    matches!(node.content(), Content::Scalar(_))
}

pub(super) fn is_no_blocks(node: Node<'_>) -> bool {
    node.syntax() == Syntax::Block
        && node.shape().is_some_and(|shape| shape != Shape::Object)
        && node.children().next().is_none()
}

/// Returns whether this is an object of nothing but nulls, as providers fill in for a type.
pub(super) fn is_padding(node: Node<'_>) -> bool {
    node.syntax() == Syntax::Value
        && node.shape() == Some(Shape::Object)
        && !node.is_partly_unknown()
        && node.children().next().is_some()
        && node.children().all(|member| member.is_null() || is_padding(member))
}

/// Returns whether a member shares the fate of its object, and helps to recognise it.
pub(super) fn is_telling(member: Node<'_>) -> bool {
    matches!(member.edit(), Edit::Keep | Edit::Delete)
        && member.step().key().is_some()
        && !is_blank(member)
        && match member.content() {
            Content::Scalar(sides) => sides.latest() != Scalar::Bool(false),
            Content::Collection(shape) => !shape.is_keyed() && member.children().all(is_scalar),
            _ => false,
        }
}

/// Returns whether a change is only between null and empty. A key that comes or goes with an
/// empty value is more: `namespaceSelector = {}` selects everything.
pub(super) fn is_noise(node: Node<'_>) -> bool {
    (node.is_attribute() || node.edit() == Edit::Update || node.is_null()) && is_blank(node)
}

/// Returns whether every side is null or empty.
fn is_blank(node: Node<'_>) -> bool {
    !node.is_partly_unknown()
        && match node.content() {
            Content::Scalar(sides) => {
                sides.before().into_iter().chain(sides.after()).all(|side| match side {
                    Scalar::String(text) => text.as_str().is_empty(),
                    side => side == Scalar::Null,
                })
            }
            // A list with an element is never empty: a block that has no attributes may mean much.
            Content::Collection(shape) => {
                node.edit() != Edit::Update
                    && node.children().all(|member| shape.is_keyed() && member.is_null())
            }
            Content::Retyped { before, after } => is_blank(before) && is_blank(after),
            _ => false,
        }
}

pub(super) fn have_comments_changed(node: Node<'_>, inner: Node<'_>) -> bool {
    fn comments(text: &str) -> Vec<&str> {
        let comment = |line: &'_ str| {
            line.trim_start().starts_with('#').then(|| line.find('#')).flatten().or(line.find(" #"))
        };
        let mut comments: Vec<_> =
            text.lines().filter_map(|line| Some(line.get(comment(line)?..)?.trim())).collect();
        comments.sort_unstable();
        comments
    }

    // What looks like a comment may be part of a value, whose change is told anyway.
    let mut is_in_values = false;
    inner.visit(|_, node| {
        let mut texts =
            node.text().into_iter().flat_map(|text| text.before().into_iter().chain(text.after()));
        is_in_values |= node.edit() != Edit::Keep && texts.any(|text| text.as_str().contains('#'));
        node.edit() != Edit::Keep
    });
    let sides = node.text().map(|text| text.map(|text| comments(text.as_str())));
    !is_in_values && sides.is_some_and(|sides| sides.as_ref().before() != sides.as_ref().after())
}
