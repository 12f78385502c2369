//! Plans that would exhaust the stack, or never end, if the work were recursive or quadratic.

use plandiff::causes::cascade;
use plandiff::tree::Diff;
use serde_json::json;

use super::world::{UNKNOWN, World, cause, gone, new, replaced};

fn id(at: usize) -> String {
    format!("id-a1b2c3-{at:08}")
}

/// Returns `length` replacements, each for the sake of the next, and the last for that of `end`.
fn chain(length: usize, end: Option<usize>) -> Diff {
    let world = (0..length).fold(World::default(), |world, at| {
        let address = format!("demo_x.n{at}");
        let Some(next) = Some(at + 1).filter(|&next| next < length).or(end) else {
            return world.declared(
                replaced(&address, &id(at), ("size", "s", "l")),
                json!({"size": 0}),
                &[],
            );
        };
        let entry = replaced(&address, &id(at), ("next", &id(next), UNKNOWN));
        world.declared(entry, json!({"next": format!("demo_x.n{next}.id")}), &[])
    });
    world.diff()
}

#[test]
fn a_long_chain_is_followed_to_its_root() {
    let diff = chain(25_000, None);
    assert_eq!(cause(&diff, "demo_x.n0"), "follows [demo_x.n24999] next<demo_x.n1:id");
    let (depth, last) = cascade(&diff).pop().unwrap();
    assert_eq!((depth, last.address.as_str()), (24_999, "demo_x.n0"));
}

#[test]
fn a_cycle_has_no_root() {
    for length in [1, 3] {
        let diff = chain(length + 1, Some(1));
        assert!(diff.resources.iter().all(|change| change.cause.roots.is_empty()));
        assert_eq!(cascade(&diff).len(), length + 1);
    }
}

#[test]
fn a_module_that_is_fed_its_own_output_leads_nowhere() {
    let diff = World::default()
        .call("m", json!({"net": "module.m.out module.m.out"}), "var.net")
        .declared(
            replaced("demo_x.a", "1", ("net", "2", UNKNOWN)),
            json!({"net": "module.m.out"}),
            &[],
        )
        .declared(replaced("demo_x.b", "2", ("size", "s", "l")), json!({"size": 0}), &[])
        .diff();
    assert_eq!(cause(&diff, "demo_x.a"), "own []");
}

#[test]
fn each_of_many_instances_finds_its_own_source() {
    let world = World::default().block("", "demo_net.a", json!({"size": 0}));
    let world = world.block("", "demo_vm.b", json!({"net": "demo_net.a count.index"}));
    let world = (0..3000).fold(world, |world, at| {
        world
            .with(replaced(&format!("demo_net.a[{at}]"), &id(at), ("size", "s", "l")), &[])
            .with(replaced(&format!("demo_vm.b[{at}]"), "1", ("net", &id(2999 - at), UNKNOWN)), &[])
    });
    assert_eq!(
        cause(&world.diff(), "demo_vm.b[2999]"),
        "follows [demo_net.a[0]] net<demo_net.a[0]:id"
    );
}

#[test]
fn a_long_line_of_nameless_children_is_renamed() {
    const LENGTH: usize = 3000;
    let world = (0..LENGTH).fold(World::default(), |world, at| {
        let (before, after) = match at + 1 {
            LENGTH => (json!({"id": id(at), "name": "a"}), json!({"id": UNKNOWN, "name": "a"})),
            next => {
                (json!({"id": id(at), "next": id(next)}), json!({"id": UNKNOWN, "next": UNKNOWN}))
            }
        };
        let arguments = json!({"next": format!("demo_x.new{}.id", at + 1)});
        world.with(gone(&format!("demo_x.old{at}"), before), &[]).declared(
            new(&format!("demo_x.new{at}"), after),
            arguments,
            &[],
        )
    });
    let diff = world.diff();
    assert_eq!(diff.renames.len(), LENGTH);
    assert!(diff.renames.iter().all(|it| it.from.replace("old", "new") == it.to));
}

#[test]
fn past_the_budget_for_references_nothing_is_claimed() {
    let references = vec!["var.v"; 20_000].join(" ");
    let world = World::default().block("", "demo_x.a", json!({"size": references}));
    let world = (0..20_000).fold(world, |world, at| {
        world.with(replaced(&format!("demo_x.a[{at}]"), "1", ("size", "s", "l")), &[])
    });
    let diff = world.diff();
    assert_eq!(cause(&diff, "demo_x.a[0]"), "own []");
    assert_eq!(cause(&diff, "demo_x.a[19999]"), "undecided []");
}
