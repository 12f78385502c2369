//! Sorts a change's leaves by the argument of the configuration that sets them.

use indexmap::IndexMap;

use super::leaves::Leaf;
use crate::causes::changes::Item;
use crate::input::configuration::Expression;
use crate::tree::{Node, Path, Step};

/// An argument, such as `tags` or `rule.port`. The elements of a set have no fixed order, so the
/// nested blocks of one type count as one.
pub(super) struct Argument<'l, 'a> {
    /// Each with its position among the change's leaves.
    pub(super) leaves: Vec<(usize, &'l Leaf<'a>)>,
    /// How many names lead to it.
    depth: usize,
    /// None if the configuration does not show it being set.
    pub(super) expressions: Vec<&'a Expression>,
    /// Whether a `dynamic` block may set it, of which a plan has no trace.
    pub(super) may_be_dynamic: bool,
}

impl<'a> Argument<'_, 'a> {
    /// Returns the top-level attribute that this argument is, if the configuration sets it.
    pub(super) fn attribute(&self, item: Item<'_, 'a>) -> Option<Node<'a>> {
        let name = self.leaves.first()?.1.keys().next()?;
        (self.depth == 1 && !self.expressions.is_empty()).then(|| item.change.root().get(name))?
    }

    /// Returns the longest path that all its leaves share.
    pub(super) fn path(&self) -> Path {
        let mut paths = self.leaves.iter().map(|(_, leaf)| leaf.steps.as_slice());
        let first = paths.next().unwrap_or_default();
        let shared = |path: &[Step<'_>]| first.iter().zip(path).take_while(|(a, b)| a == b).count();
        Path::new(paths.map(shared).min().and_then(|end| first.get(..end)).unwrap_or(first))
    }

    /// Returns whether `leaf` is the argument's whole value, and not one of its members.
    pub(super) fn is_just(&self, leaf: &Leaf<'_>) -> bool {
        leaf.keys().count() == self.depth && matches!(leaf.steps.last(), Some(Step::Key(_)))
    }
}

pub(super) fn arguments<'l, 'a>(
    item: Item<'_, 'a>,
    leaves: &'l [Leaf<'a>],
) -> Vec<Argument<'l, 'a>> {
    let whole = Argument {
        leaves: leaves.iter().enumerate().filter(|(_, leaf)| !leaf.is_noise).collect(),
        depth: 0,
        expressions: item.resource.map(|it| &it.block.arguments).into_iter().collect(),
        may_be_dynamic: item.resource.is_none(),
    };
    let (mut arguments, mut blocks) = (Vec::new(), vec![(whole, vec![item.change.root()])]);
    while let Some((block, nodes)) = blocks.pop() {
        let mut by_name = IndexMap::<_, Vec<_>>::new();
        for &(at, leaf) in &block.leaves {
            by_name.entry(leaf.keys().nth(block.depth)).or_default().push((at, leaf));
        }
        for (name, leaves) in by_name {
            let Some(name) = name else {
                arguments.push(Argument {
                    leaves,
                    expressions: block.expressions.clone(),
                    ..block
                });
                continue;
            };
            let expressions = block.expressions.iter().filter_map(|it| it.get(name)).collect();
            let mut argument = Argument { leaves, depth: block.depth + 1, expressions, ..block };
            if let Some(written) = nested_blocks(&argument.expressions) {
                let nodes = objects(&nodes, name);
                argument.may_be_dynamic |= nodes.len() > written.len();
                argument.expressions = written;
                blocks.push((argument, nodes));
            } else {
                argument.may_be_dynamic |= argument.expressions.is_empty()
                    && argument.leaves.iter().any(|(_, leaf)| is_in_block(leaf, block.depth));
                arguments.push(argument);
            }
        }
    }
    arguments
}

/// Returns the nested blocks, if that is what these expressions are.
fn nested_blocks<'a>(expressions: &[&'a Expression]) -> Option<Vec<&'a Expression>> {
    let mut blocks = Vec::new();
    for &expression in expressions {
        match expression {
            Expression::Members(_) => blocks.push(expression),
            Expression::Elements(elements) => blocks.extend(elements),
            Expression::Constant(_) | Expression::References(_) => return None,
        }
    }
    Some(blocks).filter(|blocks| !blocks.is_empty())
}

/// Returns the objects that stand under `name` in the new value, alone or in a list.
fn objects<'a>(parents: &[Node<'a>], name: &str) -> Vec<Node<'a>> {
    let mut objects = Vec::new();
    for node in parents.iter().filter_map(|parent| parent.get(name)) {
        match node.shape() {
            Some(shape) if !shape.is_keyed() => objects.extend(node.children()),
            _ => objects.push(node),
        }
    }
    objects.retain(|object| object.after().is_some());
    objects
}

/// Returns whether the name at `depth` leads to a list of objects, as `rule` in `rule[0].port`.
fn is_in_block(leaf: &Leaf<'_>, depth: usize) -> bool {
    let mut names = leaf.steps.iter().enumerate().filter(|(_, step)| step.key().is_some());
    let beneath = names.nth(depth).and_then(|(at, _)| leaf.steps.get(at + 1..));
    matches!(beneath, Some([Step::Index { .. }, Step::Key(_), ..]))
}
