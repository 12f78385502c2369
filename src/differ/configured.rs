//! Tells an author's values from a provider's: those that become unknown, and defaults.

use crate::address::Address;
use crate::input::Plan;
use crate::input::configuration::Expression;
use crate::input::types::Type;
use crate::tree::store::{Flags, Slot, Tree};
use crate::tree::{Action, Content, Edit, Node, Scalar, Sides, Step};

/// Enough to speak for a list of blocks, which mostly set the same arguments.
const MOST_BLOCKS: usize = 16;

/// Flags each old value that becomes unknown, and each new unknown element, where the resource's
/// block has an expression for it, or where its schema does not let the provider compute it.
/// Flags each new `false`, `0`, empty or unknown value for which the block has none, and each such
/// `false` or `0` that a replacement leaves null.
pub(super) fn flag(
    tree: &mut Tree,
    plan: &Plan,
    address: &str,
    action: &Action,
    schema: Option<&Type>,
) {
    // The configuration is parsed on first use, and many plans never need it.
    let arguments =
        || Some(&plan.configuration()?.resource(&Address::parse(address))?.block.arguments);
    if loses_a_value(tree.root()) {
        let expressions = arguments().into_iter().collect();
        flag_unknowns(tree, Slot::ROOT, &Origin { expressions, schema, is_computable: true });
    }
    if may_gain_a_default(tree.root())
        && let Some(arguments) = arguments()
    {
        flag_defaults(tree, Slot::ROOT, &[arguments]);
    }
    // Providers store `false` and `0` for what is not set, and plan a new object without them.
    if action.replaces()
        && let Some(arguments) = arguments().filter(|it| is_block(it))
    {
        for child in tree.children(Slot::ROOT) {
            let node = tree.node(child);
            let is_unset = node.step().key().is_some_and(|key| arguments.get(key).is_none());
            tree.flag(child, Flags::NONE.with(Flags::UNCONFIGURED, is_unset && loses_a_zero(node)));
        }
    }
}

fn loses_a_zero(node: Node<'_>) -> bool {
    matches!(
        node.content(),
        Content::Scalar(Sides::Deleted(Scalar::Bool(false) | Scalar::Number("0")))
    )
}

/// A block without arguments cannot be told from an expression, or from a scrubbed block.
fn is_block(expression: &Expression) -> bool {
    matches!(expression, Expression::Members(all) if !all.is_empty())
}

fn may_gain_a_default(node: Node<'_>) -> bool {
    let is_new = node.edit() == Edit::Create;
    (is_new || node.edit() == Edit::Update)
        && node.shape().is_some()
        && node.children().any(|child| {
            is_new && (is_zero(child) || is_unknown(child)) || may_gain_a_default(child)
        })
}

fn is_unknown(node: Node<'_>) -> bool {
    matches!(node.content(), Content::Unknown { .. })
}

fn is_zero(node: Node<'_>) -> bool {
    match node.content() {
        Content::Scalar(Sides::Created(Scalar::String(text))) => text.as_str().is_empty(),
        Content::Scalar(Sides::Created(it)) => {
            matches!(it, Scalar::Bool(false) | Scalar::Number("0"))
        }
        Content::Collection(_) => node.children().next().is_none() && !node.contains_unknown(),
        _ => false,
    }
}

/// Flags the defaults of an object that is written as one of `blocks`.
fn flag_defaults(tree: &mut Tree, slot: Slot, blocks: &[&Expression]) {
    if !blocks.iter().all(|block| is_block(block)) {
        return;
    }
    let is_new = tree.node(slot).edit() == Edit::Create;
    for child in tree.children(slot) {
        let node = tree.node(child);
        let Some(key) = node.step().key().filter(|_| node.edit() != Edit::Keep) else { continue };
        let written: Vec<_> = blocks.iter().filter_map(|block| block.get(key)).collect();
        match (written.as_slice(), blocks) {
            ([], _) => tree.flag(
                child,
                Flags::NONE
                    .with(Flags::UNCONFIGURED, is_new && (is_zero(node) || is_unknown(node))),
            ),
            ([Expression::Elements(nested)], [_]) => flag_blocks(tree, child, nested),
            ([single], [_]) => flag_defaults(tree, child, &[single]),
            // Of several blocks, any may have `dynamic` ones inside.
            _ => {}
        }
    }
}

/// The configuration leaves out `dynamic` blocks, which show only in having more elements.
fn flag_blocks(tree: &mut Tree, list: Slot, blocks: &[Expression]) {
    let mut elements = tree.children(list);
    elements.retain(|&element| tree.node(element).edit() != Edit::Delete);
    if elements.len() == blocks.len() && blocks.len() <= MOST_BLOCKS {
        let blocks: Vec<_> = blocks.iter().collect();
        for element in elements {
            flag_defaults(tree, element, &blocks);
        }
    }
}

/// Where a value may come from.
struct Origin<'a> {
    /// There may be several, as any nested block may give any element.
    expressions: Vec<&'a Expression>,
    schema: Option<&'a Type>,
    is_computable: bool,
}

fn loses_a_value(node: Node<'_>) -> bool {
    node.edit() == Edit::Update && node.contains_unknown()
}

fn flag_unknowns(tree: &mut Tree, slot: Slot, origin: &Origin<'_>) {
    if is_unknown(tree.node(slot)) {
        // Only the provider can make a literal unknown.
        let is_written = origin.expressions.iter().any(|it| !matches!(it, Expression::Constant(_)));
        return tree
            .flag(slot, Flags::NONE.with(Flags::CONFIGURED, is_written || !origin.is_computable));
    }
    for child in tree.children(slot) {
        let node = tree.node(child);
        if loses_a_value(node) || is_unknown(node) && node.step().index().is_some() {
            let origin = origin.beneath(node.step());
            flag_unknowns(tree, child, &origin);
        }
    }
}

impl<'a> Origin<'a> {
    fn beneath(&self, step: Step<'_>) -> Self {
        let expressions = self.expressions.iter().flat_map(|&it| match (it, step) {
            (Expression::Members(members), Step::Key(key)) => {
                members.get(key).map(std::slice::from_ref).unwrap_or_default()
            }
            (Expression::Elements(blocks), _) => blocks,
            _ => std::slice::from_ref(it),
        });
        let (schema, is_computable): (Option<&'a Type>, _) = match (self.schema, step) {
            (Some(Type::Object(object)), Step::Key(key)) => match object.member(key) {
                Some(member) => (Some(&member.of), member.is_computable),
                None => (None, true),
            },
            (Some(Type::List(of, _) | Type::Set(of, _) | Type::Map(of, _)), _) => {
                (Some(of), self.is_computable)
            }
            _ => (None, self.is_computable),
        };
        let expressions: Vec<_> = expressions.take(MOST_BLOCKS + 1).collect();
        // Any of the blocks that are not looked at may have an expression.
        let is_computable = is_computable && self.expressions.len() <= MOST_BLOCKS;
        Self { expressions, schema, is_computable }
    }
}
