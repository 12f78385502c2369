//! A whole value on one line, where it fits.

use super::line::WIDTH;
use super::nature::{is_no_blocks, is_telling};
use crate::escape;
use crate::tree::{Content, Edit, Node, Scalar, Text};

pub(super) const PARTLY_UNKNOWN: &str = "partly known after apply";
pub(super) const UNKNOWN: &str = "(known after apply)";

/// Returns a value that is wholly new or gone, if it takes at most `room` bytes.
pub(super) fn value(node: Node<'_>, room: usize, shows_nulls: bool) -> Option<String> {
    let mut writer = Writer { out: String::with_capacity(room.min(WIDTH)), room, shows_nulls };
    writer.value(node)?;
    Some(writer.out)
}

/// Returns as many of an object's telling members as fit in `room` bytes.
pub(super) fn context(object: Node<'_>, room: usize) -> String {
    let mut writer = Writer { out: "{ ".to_owned(), room, shows_nulls: false };
    let mut shown = 0;
    for member in object
        .children()
        .filter(|&m| is_telling(m) && (m.edit() == Edit::Delete) == (object.edit() == Edit::Delete))
    {
        let length = writer.out.len();
        match writer.member(member) {
            Some(()) => {
                writer.out.push_str(", ");
                shown += 1;
            }
            None => writer.out.truncate(length),
        }
    }
    if shown < object.children().filter(|&member| !member.is_null()).count() {
        return writer.out + "... }";
    }
    format!("{} }}", writer.out.trim_end_matches([',', ' ']))
}

/// Returns how many scalars, secrets and empty collections a value holds, nulls aside.
pub(super) fn size(node: Node<'_>) -> usize {
    let mut size = 0;
    node.visit(|_, node| {
        let has_members = node.shape().is_some() && node.children().next().is_some();
        size += usize::from(!has_members && !node.is_null());
        has_members
    });
    size
}

struct Writer {
    out: String,
    room: usize,
    shows_nulls: bool,
}

impl Writer {
    fn value(&mut self, node: Node<'_>) -> Option<()> {
        match node.content() {
            Content::Scalar(sides) => self.scalar(sides.latest())?,
            Content::Embedded { text, .. } => self.scalar(Scalar::String(text.latest()))?,
            Content::Collection(shape) if !node.is_partly_unknown() => {
                self.collection(node, shape.is_keyed())?;
            }
            Content::Unknown { .. } => self.out.push_str(UNKNOWN),
            Content::Hidden(_) => self.out.push_str(Text::PLACEHOLDER),
            Content::WriteOnly => self.out.push_str("(write-only)"),
            _ => return None,
        }
        (self.out.len() <= self.room).then_some(())
    }

    fn scalar(&mut self, scalar: Scalar<'_>) -> Option<()> {
        if let Scalar::String(text) = scalar
            && (self.out.len() + text.as_str().len() > self.room || text.as_str().contains('\n'))
        {
            return None;
        }
        scalar.push_to(&mut self.out);
        Some(())
    }

    fn collection(&mut self, node: Node<'_>, is_keyed: bool) -> Option<()> {
        let shows_nulls = self.shows_nulls;
        let is_shown = |member: &Node<'_>| {
            let is_absent = member.is_unset()
                || is_no_blocks(*member)
                || matches!(member.content(), Content::WriteOnly);
            !is_keyed || !is_absent && (shows_nulls || !member.is_null())
        };
        self.out.push(if is_keyed { '{' } else { '[' });
        let mut separator = if is_keyed { " " } else { "" };
        for member in node.children().filter(is_shown) {
            (self.out.len() < self.room).then_some(())?;
            self.out.push_str(std::mem::replace(&mut separator, ", "));
            self.member(member)?;
        }
        self.out.push_str(match (is_keyed, separator) {
            (false, _) => "]",
            (true, " ") => "}",
            (true, _) => " }",
        });
        Some(())
    }

    fn member(&mut self, member: Node<'_>) -> Option<()> {
        if let Some(key) = member.step().key() {
            escape::push_key(&mut self.out, key);
            self.out.push_str(" = ");
        }
        self.value(member)
    }
}
