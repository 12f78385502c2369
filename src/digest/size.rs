//! How much a value holds, which decides whether an old one is shown.

use super::Size;
use super::blank::is_blank;
use crate::tree::{Content, Node};

/// The bytes that a line of the review is expected to have room for.
pub(crate) const ROW: usize = 110;
/// What a key, a value and the punctuation between them add to their own bytes.
const OVERHEAD: usize = 6;

/// Returns the size of a value that is wholly kept or gone.
pub(super) fn size(node: Node<'_>) -> Size {
    if let Some(text) = node.text().map(|text| text.latest().as_str()) {
        return match text.lines().count() {
            0 | 1 => Size::Characters(text.chars().count()),
            lines => Size::Lines(lines),
        };
    }
    let mut values = 0;
    node.visit(|_, node| {
        let has_members = node.shape().is_some() && node.children().next().is_some();
        values += usize::from(!has_members && !node.is_null());
        has_members
    });
    Size::Values(values)
}

/// Returns whether a value that has one side is likely to be written on one row.
pub(super) fn fits_a_row(node: Node<'_>) -> bool {
    weight(node, ROW).is_some()
}

/// Returns roughly the bytes that it takes to write out a value that is wholly kept or gone, if
/// they are at most `limit`. Nothing past the limit is looked at.
pub(super) fn weight(node: Node<'_>, limit: usize) -> Option<usize> {
    // A line of a text takes a row, however short it is.
    const LINE: usize = 60;

    let own = match node.content() {
        Content::Scalar(sides) => match node.text().map(|text| text.latest().as_str()) {
            Some(text) if text.len() > limit => return None,
            Some(text) => text.len() + LINE * text.trim_end().matches('\n').count(),
            None => sides.latest().to_string().len(),
        },
        _ => 0,
    };
    let own = own + OVERHEAD + node.step().key().map_or(0, str::len);
    let mut members = node.children().filter(|&it| it.step().key().is_none() || !is_blank(it));
    members
        .try_fold(own, |total, member| Some(total + weight(member, limit.checked_sub(total)?)?))
        .filter(|&total| total <= limit)
}
