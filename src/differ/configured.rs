//! Tells the values that an author's expression makes unknown from those that a provider computes.

use crate::address::Address;
use crate::input::Plan;
use crate::input::configuration::Expression;
use crate::input::types::Type;
use crate::tree::store::{Flags, Slot, Tree};
use crate::tree::{Content, Edit, Node, Step};

/// Enough to speak for a list of blocks, which mostly set the same arguments.
const MOST_BLOCKS: usize = 16;

/// Flags each old value that becomes unknown where the resource's block has an expression for
/// it, or where its schema does not let the provider compute it.
pub(super) fn flag_unknowns(tree: &mut Tree, plan: &Plan, address: &str, schema: Option<&Type>) {
    // The configuration is parsed on first use, and most plans never need it.
    if loses_a_value(tree.root()) {
        let resource = plan.configuration().and_then(|all| all.resource(&Address::parse(address)));
        let expressions = resource.map(|resource| &resource.block.arguments).into_iter().collect();
        flag(tree, Slot::ROOT, &Origin { expressions, schema, is_computable: true });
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

fn flag(tree: &mut Tree, slot: Slot, origin: &Origin<'_>) {
    if matches!(tree.node(slot).content(), Content::Unknown { .. }) {
        // Only the provider can make a literal unknown.
        let is_written = origin.expressions.iter().any(|it| !matches!(it, Expression::Constant(_)));
        return tree
            .flag(slot, Flags::NONE.with(Flags::CONFIGURED, is_written || !origin.is_computable));
    }
    for child in tree.children(slot) {
        if loses_a_value(tree.node(child)) {
            let origin = origin.beneath(tree.node(child).step());
            flag(tree, child, &origin);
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
        Self { expressions: expressions.take(MOST_BLOCKS).collect(), schema, is_computable }
    }
}
