//! Values that say nothing: nulls, empty values and a provider's padding.

use crate::tree::{Content, Edit, Node, Scalar, Shape, Syntax};

/// Returns whether this is a type of block of which there are none.
pub(super) fn is_no_blocks(node: Node<'_>) -> bool {
    node.syntax() == Syntax::Block
        && node.shape().is_some_and(|shape| shape != Shape::Object)
        && !node.contains_unknown()
        && node.children().next().is_none()
}

/// Returns whether this is a new or a removed object of nothing but nulls, as providers fill in
/// for a type.
pub(super) fn is_padding(node: Node<'_>) -> bool {
    node.syntax() == Syntax::Value
        && node.shape() == Some(Shape::Object)
        && node.edit() != Edit::Update
        && !node.is_partly_unknown()
        && !node.contains_ignored()
        && node.children().next().is_some()
        && node.children().all(|member| member.is_null() || is_padding(member))
}

/// Returns whether a change is only between null and empty. A key that comes or goes with an
/// empty value is more: `namespaceSelector = {}` selects everything.
pub(super) fn is_noise(node: Node<'_>) -> bool {
    (node.is_attribute() || node.edit() == Edit::Update || node.is_null()) && is_blank(node)
}

/// Returns whether a member is empty as a default would be. `{}` may mean everything, unless a
/// schema says that it is an attribute.
pub(super) fn is_empty_member(member: Node<'_>) -> bool {
    is_blank(member) && (member.is_attribute() || !member.shape().is_some_and(Shape::is_keyed))
}

/// Returns whether every side is null or empty.
pub(super) fn is_blank(node: Node<'_>) -> bool {
    !node.is_partly_unknown()
        && !node.contains_ignored()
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
