//! How a review tells causes, renames and shifts.

use plandiff::Filter;
use plandiff::digest::Detail;
use plandiff::tree::Diff;
use serde_json::json;

use super::world::{UNKNOWN, World, change, gone, new, replaced};
use crate::support::{base64_gzip, review};

const NET: &str = "net-4f7a21c9";

fn lines(diff: &Diff) -> Vec<String> {
    let text = review(diff, Detail::Folded);
    text.lines().skip(1).filter(|line| !line.is_empty()).map(str::to_owned).collect()
}

/// A network that is replaced, after the two machines in it. One of those grows as well.
fn network() -> Diff {
    let in_net = json!({"net": "demo_net.main.id", "size": 0});
    let machine = |name: &str, size: u32| {
        change(name, json!({"net": NET, "size": 1}), json!({"net": UNKNOWN, "size": size}))
    };
    World::default()
        .declared(machine("demo_vm.plain", 1), in_net.clone(), &[])
        .declared(machine("demo_db.grown", 2), in_net, &[])
        .declared(replaced("demo_net.main", NET, ("zone", "a", "b")), json!({"zone": 0}), &[])
        .diff()
}

#[test]
fn a_root_comes_first_and_a_followers_own_edit_stays_in_sight() {
    let expected = [
        "Destroyed or replaced, with causes and effects",
        "-/+ demo_net.main    replaced because of zone",
        r#"    ~ zone = "a" -> "b"  # forces replacement"#,
        "    ? 1 known after apply: id",
        "    2 updates follow, wholly or in part:",
        "    ~ demo_vm.plain    through net",
        r#"        ? net = "net-4f7a21c9" -> (known after apply)"#,
        "    ~ demo_db.grown    through net; has a change of its own",
        r#"        ? net = "net-4f7a21c9" -> (known after apply)"#,
        "        ~ size = 1 -> 2",
    ];
    assert_eq!(lines(&network()), expected);
    assert_eq!(review(&network(), Detail::Expanded).matches(NET).count(), 3);
}

#[test]
fn beneath_several_roots_each_follower_names_its_own() {
    let mut world = World::default();
    for (name, id) in [("a", NET), ("b", "net-90c3e5d1")] {
        let (net, machine) = (format!("demo_net.{name}"), format!("demo_vm.{name}"));
        let follower = change(&machine, json!({"net": id}), json!({"net": UNKNOWN}));
        world = world
            .declared(replaced(&net, id, ("zone", "a", "b")), json!({"zone": 0}), &[])
            .declared(follower, json!({"net": format!("{net}.id")}), &[]);
    }
    let lines = lines(&world.diff());
    for name in ["a", "b"] {
        let root = format!("follows from demo_net.{name}");
        assert_eq!(lines.iter().filter(|line| line.ends_with(&root)).count(), 1, "{lines:#?}");
    }
}

#[test]
fn a_root_that_is_filtered_out_is_still_named() {
    let mut diff = network();
    Filter::default().only("demo_vm.plain").apply(&mut diff);
    assert_eq!(lines(&diff)[0], "~ demo_vm.plain    follows from demo_net.main");
}

#[test]
fn a_long_chain_keeps_its_room_and_every_link() {
    let id = |at: usize| format!("id-a1b2c3-{at:08}");
    let first = replaced("demo_x.n0", &id(0), ("size", "s", "l"));
    let world =
        (1..9).fold(World::default().declared(first, json!({"size": 0}), &[]), |world, at| {
            let entry = replaced(&format!("demo_x.n{at}"), &id(at), ("up", &id(at - 1), UNKNOWN));
            world.declared(entry, json!({"up": format!("demo_x.n{}.id", at - 1)}), &[])
        });
    let lines = lines(&world.diff());
    let depths = lines.iter().filter_map(|line| Some(line.find("-/+ demo_x")? / 4));
    assert_eq!(depths.collect::<Vec<_>>(), [0, 1, 2, 3, 3, 3, 3, 3, 3]);
    assert!(
        lines.iter().any(|it| it.ends_with("n8    replaced because of up; by way of demo_x.n7"))
    );
    assert!(lines.contains(&"    8 replacements follow:".to_owned()));
}

fn records() -> Diff {
    let record = |name: &str, ttl: u32| json!({"name": format!("{name}.example.com"), "ttl": ttl});
    World::default()
        .with(gone("demo_dns.a[0]", record("shop", 300)), &[])
        .with(gone("demo_dns.a[1]", record("blog", 300)), &[])
        .with(gone("demo_dns.a[2]", record("help", 300)), &[])
        .with(new(r#"demo_dns.a["shop"]"#, record("shop", 300)), &[])
        .with(new(r#"demo_dns.a["help"]"#, record("help", 60)), &[])
        .diff()
}

#[test]
fn what_really_goes_comes_before_what_is_renamed() {
    let expected = [
        "Destroyed or replaced",
        r#"- demo_dns.a[1]    destroyed ("blog.example.com", 2 values)"#,
        "Destroyed, and created again at another address",
        "Terraform will destroy 2 objects and create them again. --format moved prints blocks that would keep them.",
        "- demo_dns.a[0, 2]    destroyed",
        "+ demo_dns.a[…]    2 alike",
        "              + name              + ttl",
        r#"    ["shop"]  "shop.example.com"  300      was [0]"#,
        r#"    ["help"]  "help.example.com"  60       was [2]; ttl = 300 -> 60"#,
    ];
    assert_eq!(lines(&records()), expected);
}

#[test]
fn half_a_rename_is_an_ordinary_destroy() {
    let mut diff = records();
    Filter::default().action("destroy".parse().unwrap()).apply(&mut diff);
    let text = lines(&diff).join("\n");
    assert!(text.contains("shop.example.com") && !text.contains("created again"), "{text}");
}

#[test]
fn a_shift_names_the_element_that_leaves() {
    let user = |name: &str| json!({"name": name});
    let diff = World::default()
        .with(change("demo_user.u[0]", user("ben"), user("cho")), &[])
        .with(change("demo_user.u[1]", user("cho"), user("dev")), &[])
        .with(gone("demo_user.u[2]", user("dev")), &[])
        .diff();
    let expected = [
        r#"In demo_user.u[*], "ben" leaves at [0], so 2 elements are rewritten or replaced at other indexes."#,
        r#"- demo_user.u[2]    destroyed ("dev", 1 value); its element shifts to [1]"#,
    ];
    assert_eq!(lines(&diff)[1..3], expected);
}

#[test]
fn a_script_in_base64_is_no_id() {
    let script = base64_gzip(&format!("#!/bin/sh\njoin {NET}\n"));
    let before = json!({"net": NET, "script": script});
    let machine = change("demo_vm.a", before, json!({"net": UNKNOWN, "script": UNKNOWN}));
    let diff = World::default()
        .declared(machine, json!({"net": "demo_net.main.id", "script": "demo_net.main.id"}), &[])
        .declared(replaced("demo_net.main", NET, ("zone", "a", "b")), json!({"zone": 0}), &[])
        .diff();
    assert!(lines(&diff).concat().contains(&script), "{:#?}", lines(&diff));
}

#[test]
fn many_secrets_of_a_renamed_object_are_counted() {
    let values = json!({"name": "web-app", "keys": vec!["hush-7f3a9c1e"; 20_000]});
    let marks = json!({"keys": vec![true; 20_000]});
    let diff = World::default()
        .with(gone("demo_x.a", values.clone()).change("before_sensitive", marks.clone()), &[])
        .with(new("demo_x.b", values).change("after_sensitive", marks), &[])
        .diff();
    let text = lines(&diff).concat();
    assert!(text.contains("keys[2] may differ; 19997 more may differ"), "{text:.500}");
}
