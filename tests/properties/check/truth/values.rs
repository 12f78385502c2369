//! What a value is and what a line says of it, worked out apart from the digest.

use plandiff::digest::{Claim, Line, Passage, Remark, Size};
use plandiff::tree::{Content, Data, Edit, Node, Scalar, Value};

/// Returns whether the one side that a node has is `false` or `0`.
pub(super) fn is_zero(node: Node<'_>) -> bool {
    let only = node.before().xor(node.after()).and_then(Value::scalar);
    matches!(only, Some(Scalar::Bool(false) | Scalar::Number("0")))
}

/// Returns whether `line` gives the change of `node` without further lines.
pub(super) fn tells_all_of(line: &Line<'_>, node: Node<'_>) -> bool {
    fn data(node: Node<'_>) -> [Option<Data<'_>>; 2] {
        [node.before(), node.after()].map(|side| side.map(Value::data))
    }

    match (&line.claim, line.remark()) {
        (Claim::Value, _) => {
            data(line.node) == data(node)
                && data(node).iter().flatten().all(|side| !matches!(side, Data::Collection(_)))
        }
        (Claim::Text(passages), _) => turns_one_text_into_the_other(passages, node),
        (_, Some(Remark::Large { size, .. })) => {
            node.edit() == Edit::Delete && *size == measure(node)
        }
        _ => false,
    }
}

fn turns_one_text_into_the_other(passages: &[Passage<'_>], node: Node<'_>) -> bool {
    let told = |is_old: bool| {
        let lines = passages.iter().filter_map(|passage| match passage {
            Passage::Changed { old, new } => Some(if is_old { old } else { new }),
            _ => None,
        });
        lines.flatten().copied().collect::<Vec<_>>()
    };
    let actual = |edit| {
        let lines = node.children().filter(|line| line.edit() == edit);
        lines.filter_map(|line| Some(line.text()?.latest().as_str())).collect::<Vec<_>>()
    };
    match node.content() {
        Content::Lines(_) => {
            (told(true), told(false)) == (actual(Edit::Delete), actual(Edit::Create))
        }
        Content::Embedded { text, .. } => {
            let has_all = |text: &str, lines: Vec<&str>| lines.iter().all(|it| text.contains(it));
            has_all(text.before().unwrap().as_str(), told(true))
                && has_all(text.latest().as_str(), told(false))
        }
        _ => false,
    }
}

fn measure(node: Node<'_>) -> Size {
    fn values(node: Node<'_>) -> usize {
        match node.shape().and(node.children().next()) {
            Some(_) => node.children().map(values).sum(),
            None => usize::from(!node.is_null()),
        }
    }

    match node.before().and_then(Value::as_str) {
        Some(text) if text.lines().count() > 1 => Size::Lines(text.lines().count()),
        Some(text) => Size::Characters(text.chars().count()),
        None => Size::Values(values(node)),
    }
}

/// Returns whether no side has anything but nulls, empty values and objects of those.
pub(super) fn is_blank(node: Node<'_>) -> bool {
    fn holds_nothing(value: Value<'_>) -> bool {
        match value.data() {
            Data::Scalar(scalar) => scalar == Scalar::Null || value.as_str() == Some(""),
            Data::Collection(shape) => {
                let is_padding = |it: Value<'_>| it.as_str().is_none() && holds_nothing(it);
                value.members().all(|(_, member)| shape.is_keyed() && is_padding(member))
            }
            _ => false,
        }
    }

    !node.contains_unknown() && node.before().into_iter().chain(node.after()).all(holds_nothing)
}
