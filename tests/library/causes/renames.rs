//! Destroyed objects that come back at another address, and the blocks that would keep them.

use serde_json::{Value, json};

use super::world::{UNKNOWN, World, change, gone, moved, new, renames};
use crate::support::{NOTHING, assert_absent, json};

/// Returns a world in which `from` goes and `to` comes, both with this name.
fn named(world: World, from: &str, to: &str, name: &str) -> World {
    let old = gone(from, json!({"id": format!("id-of-{name}"), "name": name}));
    world.with(old, &[]).with(new(to, json!({"id": UNKNOWN, "name": name})), &[])
}

fn blocks(world: World) -> Vec<String> {
    let text = moved(&world.diff());
    let sides: Vec<_> = text.lines().filter_map(|line| Some(line.split_once(" = ")?.1)).collect();
    sides.chunks(2).map(|sides| sides.join(" > ")).collect()
}

#[test]
fn a_pair_needs_evidence_and_no_sign_of_being_two_objects() {
    let cases = [
        ("the same name", json!({"name": "a"}), json!({"name": "a"}), true),
        (
            "an edit as well",
            json!({"name": "a", "ttl": 300}),
            json!({"name": "a", "ttl": 60}),
            true,
        ),
        (
            "blanks",
            json!({"name": "a", "note": "", "tags": {}}),
            json!({"name": "a", "note": null}),
            true,
        ),
        (
            "an id made of its values",
            json!({"id": "dev/ana", "user": "ana"}),
            json!({"id": UNKNOWN, "user": "ana"}),
            true,
        ),
        ("merely equal", json!({"length": 8}), json!({"length": 8}), false),
        (
            "the name of something else",
            json!({"key_name": "ops"}),
            json!({"key_name": "ops"}),
            false,
        ),
        ("another name", json!({"name": "a"}), json!({"name": "b"}), false),
        ("a dropped name", json!({"name": "a", "length": 8}), json!({"length": 8}), false),
        (
            "another region",
            json!({"name": "a", "region": "eu"}),
            json!({"name": "a", "region": "us"}),
            false,
        ),
        (
            "another parent",
            json!({"name": "a", "net": "net-4f7a21c9"}),
            json!({"name": "a", "net": "net-0b3e55d1"}),
            false,
        ),
        (
            "three edits",
            json!({"name": "a", "x": 1, "y": 1, "z": 1}),
            json!({"name": "a", "x": 2, "y": 2, "z": 2}),
            false,
        ),
    ];
    for (why, before, after, is_rename) in cases {
        let world = World::default().with(gone("demo_x.old", before), &[]);
        let diff = world.declared(new("demo_x.new", after), json!({}), &[]).diff();
        assert_eq!(diff.renames.len(), usize::from(is_rename), "{why}");
        assert_eq!((diff.summary.add, diff.summary.destroy), (1, 1), "{why}");
    }
}

#[test]
fn a_parent_that_stays_must_be_the_same_whatever_its_id_looks_like() {
    let diff = World::default()
        .with(gone("demo_x.old", json!({"name": "a", "parent": "brave-crab"})), &["demo_net.a"])
        .declared(
            new("demo_x.new", json!({"name": "a", "parent": "calm-owl"})),
            json!({"parent": "demo_net.b.id"}),
            &[],
        )
        .diff();
    assert_eq!(renames(&diff), NOTHING);
}

#[test]
fn twins_are_paired_only_by_their_users() {
    let twins = || {
        ["a", "b"].into_iter().fold(World::default(), |world, name| {
            world
                .with(
                    gone(
                        &format!("demo_x.old_{name}"),
                        json!({"id": format!("brave-crab-{name}")}),
                    ),
                    &[],
                )
                .declared(
                    new(&format!("demo_x.new_{name}"), json!({"id": UNKNOWN})),
                    json!({}),
                    &[],
                )
        })
    };
    assert_eq!(renames(&twins().diff()), NOTHING);
    let user = change("demo_vm.u", json!({"x": "brave-crab-a"}), json!({"x": UNKNOWN}));
    let diff = twins().declared(user, json!({"x": "demo_x.new_b.id"}), &[]).diff();
    assert_eq!(renames(&diff), ["demo_x.old_a > demo_x.new_b"]);
}

#[test]
fn children_pair_as_their_parents_do() {
    let family = |new_names: [&str; 2]| {
        let mut world =
            World::default().block("", "demo_link.l", json!({"net": "demo_net.n each.key"}));
        for (at, (name, new_name)) in ["web", "app"].into_iter().zip(new_names).enumerate() {
            let id = format!("net-4f7a21c{at}");
            world = world
                .with(gone(&format!("demo_link.l[{at}]"), json!({"net": id})), &[])
                .with(new(&format!("demo_link.l[\"{name}\"]"), json!({"net": UNKNOWN})), &[])
                .with(gone(&format!("demo_net.n[{at}]"), json!({"id": id, "name": name})), &[])
                .declared(
                    new(
                        &format!("demo_net.n[\"{name}\"]"),
                        json!({"id": UNKNOWN, "name": new_name}),
                    ),
                    json!({}),
                    &[],
                );
        }
        renames(&world.diff())
    };
    let expected = [
        r#"demo_link.l[0] > demo_link.l["web"]"#,
        r#"demo_net.n[0] > demo_net.n["web"]"#,
        r#"demo_link.l[1] > demo_link.l["app"]"#,
        r#"demo_net.n[1] > demo_net.n["app"]"#,
    ];
    assert_eq!(family(["web", "app"]), expected);
    assert_eq!(family(["web", "other"]), expected[..2]);
}

#[test]
fn what_differs_and_what_really_goes_are_told() {
    let record = |name, ttl, token| json!({"name": name, "ttl": ttl, "token": token});
    let secret = || json!({"token": true});
    let diff = |token| {
        World::default()
            .with(gone("demo_dns.r[0]", record("www", 300, "canary-one")).marks(secret()), &[])
            .with(gone("demo_dns.r[1]", record("blog", 300, "canary-one")).marks(secret()), &[])
            .with(new(r#"demo_dns.r["www"]"#, record("www", 60, token)).marks(secret()), &[])
            .diff()
    };
    let (same, rotated) = (diff("canary-one"), diff("canary-two"));
    assert_absent(&rotated, &["canary"], "a secret in a pair");
    assert_eq!(json(&same), json(&rotated));

    let hidden = "(sensitive value)";
    let differences = json!([
        {"path": ["token"], "before": hidden, "after": hidden, "sensitive": true},
        {"path": ["ttl"], "before": 300, "after": 60},
    ]);
    assert_eq!(json(&same)["renames"][0]["differences"], differences);
    assert_eq!(renames(&same), [r#"demo_dns.r[0] > demo_dns.r["www"]"#]);
    let expected = r#"# demo_dns.r["www"] differs in ttl.
# demo_dns.r["www"] may differ in token.
moved {
  from = demo_dns.r[0]
  to   = demo_dns.r["www"]
}
"#;
    assert_eq!(moved(&same), expected);
}

#[test]
fn a_failed_plan_is_not_taken_at_its_word() {
    let diff = World::default().plan().field("errored", true).diff();
    assert!(moved(&diff).starts_with("# The plan is partial or has errors"));
}

#[test]
fn one_block_covers_a_whole_module_or_resource_and_nothing_more() {
    let both = |from: [&str; 2], to: [&str; 2]| {
        named(named(World::default(), from[0], to[0], "one"), from[1], to[1], "two")
    };
    let module = || {
        both(["module.a.demo_x.p", "module.a.demo_y.q"], ["module.b.demo_x.p", "module.b.demo_y.q"])
    };
    let resource = || both(["demo_x.a[0]", "demo_x.a[1]"], ["demo_x.b[0]", "demo_x.b[1]"]);
    assert_eq!(blocks(module()), ["module.a > module.b"]);
    assert_eq!(blocks(resource()), ["demo_x.a > demo_x.b"]);

    let kept = |address| change(address, json!({"id": 1}), json!({"id": 1}));
    let cases = [
        (
            "something in it really goes",
            module().with(gone("module.a.demo_z.r", json!({"id": 1})), &[]),
        ),
        ("the old module is still called", module().block("a", "demo_z.r", Value::Null)),
        ("the new module has an object", module().with(kept("module.b.demo_z.r"), &[])),
        ("an instance stays", resource().with(kept("demo_x.a[2]"), &[])),
        ("the old resource is still declared", resource().block("", "demo_x.a", Value::Null)),
    ];
    for (why, world) in cases {
        assert_eq!(blocks(world).len(), 2, "{why}");
    }
}

#[test]
fn a_move_that_terraform_implies_is_spelled_out_once_a_block_names_its_resource() {
    let implied = |from: &str, to| {
        let entry = change(to, json!({"id": 1}), json!({"id": 1}));
        World::default().with(entry.field("previous_address", from), &[])
    };
    let out_of_count = || implied("demo_x.a[0]", "demo_x.a");
    assert_eq!(
        blocks(named(out_of_count(), "demo_x.a[1]", "demo_x.b", "one")),
        ["demo_x.a[0] > demo_x.a", "demo_x.a[1] > demo_x.b"]
    );
    assert_eq!(
        blocks(named(implied("demo_x.a", "demo_x.a[0]"), "demo_x.b", "demo_x.a[1]", "one")),
        ["demo_x.a > demo_x.a[0]", "demo_x.b > demo_x.a[1]"]
    );
    assert_eq!(
        blocks(named(out_of_count(), "demo_x.b", "demo_x.c", "one")),
        ["demo_x.b > demo_x.c"]
    );
}

#[test]
fn no_block_moves_all_of_something_that_is_still_declared() {
    let pair = |world: World, from: &str, to: &str, reason: &str| {
        let object = || json!({"name": from});
        let old = gone(from, object()).field("action_reason", reason);
        world.with(old, &[]).with(new(to, object()), &[])
    };
    let module = |to: &str| {
        let world = World::default().block("m", "demo_x.a", Value::Null);
        blocks(["demo_x.a", "demo_x.b"].iter().fold(world, |world, it| {
            let (from, to) = (format!("module.m.{it}"), format!("{to}.{it}"));
            pair(world, &from, &to, "delete_because_no_module")
        }))
    };
    assert_eq!(module("module.k").len(), 2);
    assert_eq!(module("module.k[0]"), ["module.m > module.k[0]"]);

    let spare = r#"demo_x.a["plandiff-in-transit"]"#;
    assert_eq!(
        blocks(pair(World::default(), "demo_x.a", "demo_x.b", "delete_because_wrong_repetition")),
        [format!("demo_x.a > {spare}"), format!("{spare} > demo_x.b")]
    );
}

#[test]
fn nameless_objects_do_not_pair_beside_one_whose_name_differs() {
    for inner in ["", "module.host."] {
        let count = |new_name| {
            let account = |key| format!("module.t[{key}].demo_account.a");
            let pet = |key| format!("module.t[{key}].{inner}demo_pet.p");
            let diff = World::default()
                .with(gone(&account("\"a\""), json!({"name": "acme"})), &[])
                .with(new(&account("\"b\""), json!({"name": new_name})), &[])
                .with(gone(&pet("\"a\""), json!({"id": "web-calm-owl", "prefix": "web"})), &[])
                .with(new(&pet("\"b\""), json!({"id": UNKNOWN, "prefix": "web"})), &[])
                .diff();
            diff.renames.len()
        };
        assert_eq!((count("acme"), count("globex")), (2, 0), "{inner}");
    }
}
