//! The smallest parts of a change, which are judged one by one.

use crate::causes::changes::Item;
use crate::causes::likeness::{is_identifier, is_name, looks_unset, scalars, text_of};
use crate::tree::{Action, Edit, Node, Path, Step, Value};

/// A value that changes: a scalar, a text, a secret, or all of something that is unknown.
pub(super) struct Leaf<'a> {
    pub(super) steps: Vec<Step<'a>>,
    pub(super) node: Node<'a>,
    /// The old value or, for a collection that becomes unknown, every scalar in it.
    pub(super) old: Vec<&'a str>,
    pub(super) new: Option<&'a str>,
    pub(super) forces_replacement: bool,
    /// Whether it only goes from one way of being unset to another.
    pub(super) is_noise: bool,
    /// Whether the old value is this object's identifier, of which all others hold only copies.
    pub(super) is_identifier: bool,
}

impl<'a> Leaf<'a> {
    pub(super) fn is_unknown(&self) -> bool {
        self.node.contains_unknown()
    }

    pub(super) fn is_hidden(&self) -> bool {
        self.node.contains_secret()
    }

    /// Returns the old and the new value of a scalar.
    pub(super) fn sides(&self) -> (Option<&'a str>, Option<&'a str>) {
        (self.old.first().copied(), self.new)
    }

    /// Returns the names on its path, without positions.
    pub(super) fn keys(&self) -> impl Iterator<Item = &'a str> {
        self.steps.iter().filter_map(|step| step.key())
    }

    /// Returns whether it is what people know its object by: `name`, or `metadata[0].name`.
    pub(super) fn is_name(&self) -> bool {
        self.keys().count() <= 2 && self.keys().last().is_some_and(is_name)
    }

    pub(super) fn path(&self) -> Path {
        Path::new(&self.steps)
    }
}

pub(super) fn leaves<'a>(item: Item<'_, 'a>) -> Vec<Leaf<'a>> {
    let mut leaves = Vec::new();
    // The depth of the collection that forces replacement, while inside one.
    let mut forcing_depth = None;
    item.change.root().visit(|steps, node| {
        forcing_depth = forcing_depth.filter(|&depth| depth < steps.len());
        forcing_depth = forcing_depth.or(node.forces_replacement().then_some(steps.len()));
        let has_parts = node.shape().is_some()
            && !node.is_partly_unknown()
            && (steps.is_empty() || node.children().any(Node::is_noteworthy));
        if node.is_noteworthy() && !has_parts {
            leaves.push(leaf(item, steps, node, forcing_depth.is_some() || node.contains_cause()));
        }
        has_parts
    });
    leaves
}

fn leaf<'a>(item: Item<'_, 'a>, steps: &[Step<'a>], node: Node<'a>, forces: bool) -> Leaf<'a> {
    let old = node.before().map(scalars).unwrap_or_default();
    let new = node.after().and_then(text_of);
    // In an update, `false` or `0` in place of null is somebody's edit.
    let is_edit = item.change.action == Action::Update && (new.is_some() || !old.is_empty());
    let is_noise = node.before().into_iter().chain(node.after()).all(looks_unset)
        && node.edit() != Edit::Keep
        && !is_edit
        && !node.forces_replacement();
    let is_identifier = match (steps, node.before().and_then(Value::as_str)) {
        ([Step::Key(key)], Some(text)) => {
            item.leaves_unset(key) && is_identifier(key, text) && !is_configured(item, text)
        }
        _ => false,
    };
    Leaf {
        steps: steps.to_vec(),
        node,
        old,
        new,
        forces_replacement: forces,
        is_noise,
        is_identifier,
    }
}

/// An id that only repeats the object's name may be in any text that uses the same name.
fn is_configured(item: Item<'_, '_>, text: &str) -> bool {
    /// Objects with more attributes than this are rare, and each identifier looks at them all.
    const MAX_ATTRIBUTES: usize = 256;

    item.change.root().children().take(MAX_ATTRIBUTES).any(|attribute| {
        attribute.before().and_then(Value::as_str) == Some(text)
            && attribute.step().key().is_some_and(|key| !item.leaves_unset(key))
    })
}
