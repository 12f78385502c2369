//! Which changes are their own, and which follow from others.

use plandiff::Filter;
use plandiff::causes::{Verdict, cascade};
use plandiff::tree::Step;
use serde_json::{Value, json};

use super::world::{UNKNOWN, World, cause, change, find, gone, new, replaced};
use crate::support::{assert_absent, json};

const NET: &str = "net-4f7a21c9";

/// A network that is replaced for an edit of its own.
fn network() -> World {
    let network = replaced("demo_net.a", NET, ("zone", "east", "west"));
    World::default().declared(network, json!({"zone": 0}), &[])
}

/// The same, and a machine that held `old` and is now given `references`.
fn machine(old: &str, references: &str) -> World {
    let machine = replaced("demo_vm.b", "vm-77c1d0e2", ("net", old, UNKNOWN));
    network().declared(machine, json!({"net": references}), &["demo_net.a"])
}

#[test]
fn an_unknown_value_follows_what_it_held() {
    let follows = "follows [demo_net.a] net<demo_net.a:id";
    let cases = [
        ("a reference", NET, "demo_net.a.id demo_net.a", follows),
        ("a template", "urn:net-4f7a21c9/main", "demo_net.a.id demo_net.a", follows),
        ("a local", NET, "local.net", follows),
        ("a hash", "0cc175b9c0f1b6a831c399e269772661", "demo_net.a.id demo_net.a", follows),
        ("it held another network", "net-0b3e55d1", "demo_net.a.id demo_net.a", "undecided []"),
        ("a time in a local", "2024-01-01T00:00:00Z", "local.now", "undecided []"),
        ("a function alone", "2024-01-01T00:00:00Z", "", "own []"),
    ];
    for (why, old, references, expected) in cases {
        let diff = machine(old, references).diff();
        assert_eq!(cause(&diff, "demo_vm.b"), expected, "{why}");
        assert_eq!(cause(&diff, "demo_net.a"), "own []", "{why}");
    }
}

#[test]
fn references_are_followed_into_and_out_of_the_right_instance_of_a_module() {
    let inner = |key: &str, id| {
        replaced(&format!("module.m[\"{key}\"].demo_sub.s"), id, ("net", NET, UNKNOWN))
    };
    let diff = network()
        .call("m", json!({"net": "demo_net.a.id"}), "demo_sub.s.id")
        .block("m", "demo_sub.s", json!({"net": "var.net"}))
        .with(inner("x", "1"), &[])
        .with(inner("y", "1"), &[])
        .declared(
            replaced("demo_vm.b", "2", ("sub", "1", UNKNOWN)),
            json!({"sub": r#"module.m["y"].out module.m["y"]"#}),
            &[],
        )
        .diff();
    assert_eq!(
        cause(&diff, "demo_vm.b"),
        r#"follows [demo_net.a] sub<module.m["y"].demo_sub.s:id"#
    );
}

#[test]
fn a_dynamic_block_is_traced_by_its_old_value() {
    let rules = |net| json!({"rule": [{"port": 80, "net": net}]});
    let firewall = change("demo_wall.w", rules(NET), rules(UNKNOWN));
    let diff = network().declared(firewall, json!({}), &["demo_net.a"]).diff();
    assert_eq!(cause(&diff, "demo_wall.w"), "follows [demo_net.a] rule[0].net<demo_net.a:id");
}

#[test]
fn of_two_candidates_only_shared_roots_are_named() {
    let other = replaced("demo_net.c", "net-0b3e55d1", ("zone", "north", "south"));
    let either = "var.flag demo_net.a.id demo_net.c.id";
    let diff = |old| machine(old, either).declared(other.clone(), json!({"zone": 0}), &[]).diff();
    assert_eq!(cause(&diff(NET), "demo_vm.b"), "follows [demo_net.a] net<demo_net.a:id");
    assert_eq!(cause(&diff("0cc175b9c0f1b6a831c399e269772661"), "demo_vm.b"), "follows [] net<?");
}

#[test]
fn a_new_id_follows_only_what_forces_the_replacement() {
    let sides = |id, net, size| json!({"id": id, "net": net, "size": size});
    let machine = change("demo_vm.b", sides("vm-77c1d0e2", NET, "s"), sides(UNKNOWN, UNKNOWN, "l"));
    let disk = replaced("demo_disk.c", "3", ("vm", "vm-77c1d0e2", UNKNOWN));
    let diff = network()
        .declared(
            machine.replaced_by(json!([["net"]])),
            json!({"net": "demo_net.a.id", "size": 0}),
            &[],
        )
        .declared(disk, json!({"vm": "demo_vm.b.id"}), &[])
        .diff();
    assert_eq!(cause(&diff, "demo_vm.b"), "own [demo_net.a] net<demo_net.a:id");
    assert_eq!(cause(&diff, "demo_disk.c"), "follows [demo_net.a] vm<demo_vm.b:id");
    let at = |key| find(&diff, "demo_vm.b").cause.verdict_at(&[Step::Key(key)]);
    assert_eq!(["id", "net", "size"].map(at), [Verdict::Follows, Verdict::Follows, Verdict::Own]);
}

#[test]
fn a_known_value_follows_only_along_a_reference() {
    let link = "size<demo_net.a:size";
    let cases = [
        ("a copy", ("small", "large"), "demo_net.a.size", format!("follows [demo_net.a] {link}")),
        (
            "edited too",
            ("a-small", "b-large"),
            "demo_net.a.size",
            format!("undecided [demo_net.a] {link}"),
        ),
        ("alike past a local", ("small", "large"), "local.size", "undecided []".to_owned()),
        (
            "perhaps not taken",
            ("small", "large"),
            "var.a var.b demo_net.a.size",
            "undecided []".to_owned(),
        ),
        ("alike by chance", ("small", "large"), "demo_net.a.id", "own []".to_owned()),
        ("unlike past a local", ("blue", "green"), "local.size", "own []".to_owned()),
    ];
    for (why, (old, new), references, expected) in cases {
        let sized = |address, old, new| change(address, json!({"size": old}), json!({"size": new}));
        let diff = World::default()
            .declared(sized("demo_net.a", "small", "large"), json!({"size": 0}), &[])
            .declared(sized("demo_vm.b", old, new), json!({"size": references}), &["demo_net.a"])
            .diff();
        assert_eq!(cause(&diff, "demo_vm.b"), expected, "{why}");
    }
}

#[test]
fn one_variable_that_renumbers_a_network_and_its_subnet_makes_one_root() {
    let network = replaced("demo_net.a", NET, ("range", "10.20.0.0/16", "10.30.0.0/16"));
    let sides = |net, range| json!({"net": net, "range": range});
    let subnet = change("demo_sub.s", sides(NET, "10.20.1.0/24"), sides(UNKNOWN, "10.30.1.0/24"));
    let arguments = json!({"net": "demo_net.a.id", "range": "var.range"});
    let diff = World::default()
        .declared(network, json!({"range": "var.range"}), &[])
        .declared(subnet.replaced_by(json!([["net"], ["range"]])), arguments, &["demo_net.a"])
        .plan()
        .field("relevant_attributes", json!([{"resource": "demo_net.a", "attribute": ["id"]}]))
        .diff();
    assert_eq!(cause(&diff, "demo_sub.s"), "undecided [demo_net.a] net<demo_net.a:id");
}

#[test]
fn an_unknown_policy_is_linked_to_the_read_that_waits() {
    let read = new("data.demo_doc.d", json!({"actions": ["*"], "json": UNKNOWN}));
    let uses_read = || json!({"policy": "data.demo_doc.d.json"});
    let diff = World::default()
        .declared(
            change("demo_log.l", json!({"days": 7}), json!({"days": 14})),
            json!({"days": 0}),
            &[],
        )
        .declared(read, json!({"actions": 0, "target": "demo_log.l.arn"}), &[])
        .declared(
            change("demo_policy.p", json!({"policy": "{}"}), json!({"policy": UNKNOWN})),
            uses_read(),
            &[],
        )
        .declared(new("demo_policy.q", json!({"policy": UNKNOWN})), uses_read(), &[])
        .diff();
    // The read's own arguments may have been edited, so it is not called explained.
    assert_eq!(cause(&diff, "data.demo_doc.d"), "undecided [demo_log.l] <demo_log.l:");
    assert_eq!(cause(&diff, "demo_policy.p"), "follows [demo_log.l] policy<data.demo_doc.d:json");
    assert_eq!(cause(&diff, "demo_policy.q"), "own [] policy<data.demo_doc.d:json");
}

#[test]
fn taint_and_requests_are_roots_and_triggers_follow() {
    for reason in ["replace_because_tainted", "replace_by_request"] {
        let again = |address, reason| {
            let entry = change(address, json!({"id": NET}), json!({"id": UNKNOWN}));
            entry.replaced_by(Value::Null).field("action_reason", reason)
        };
        let diff = World::default()
            .declared(again("demo_net.a", reason), json!({}), &[])
            .declared(again("demo_vm.b", "replace_by_triggers"), json!({}), &["demo_net.a"])
            .diff();
        assert_eq!(cause(&diff, "demo_net.a"), "own []", "{reason}");
        assert_eq!(cause(&diff, "demo_vm.b"), "follows [demo_net.a] <demo_net.a:", "{reason}");
    }
}

#[test]
fn a_trigger_need_not_be_among_the_relevant_attributes() {
    let edited = |address| change(address, json!({"size": 1}), json!({"size": 2}));
    let triggered = change("demo_vm.b", json!({"id": "1"}), json!({"id": UNKNOWN}));
    let triggered =
        triggered.replaced_by(Value::Null).field("action_reason", "replace_by_triggers");
    let diff = (World::default())
        .declared(edited("demo_net.a"), json!({"size": 0}), &[])
        .declared(edited("demo_net.c"), json!({"size": 0}), &[])
        .declared(triggered, json!({}), &["demo_net.a", "demo_net.c"])
        .plan()
        .field("relevant_attributes", json!([{"resource": "demo_net.a", "attribute": ["id"]}]))
        .diff();
    assert_eq!(cause(&diff, "demo_vm.b"), "follows [] <?");
}

#[test]
fn drift_is_a_root() {
    let tagged = |address| change(address, json!({"team": "shop"}), json!({"team": "ops"}));
    let world =
        World::default().declared(tagged("demo_vm.b"), json!({"team": "demo_net.a.team"}), &[]);
    let diff = world.plan().drift(tagged("demo_net.a"), json!(["team"])).diff();
    assert_eq!(cause(&diff, "demo_vm.b"), "follows [demo_net.a] team<drift:demo_net.a");
}

#[test]
fn an_instance_goes_with_the_one_that_it_repeats_over() {
    let block =
        json!({"address": "demo_vm.b", "for_each_expression": {"references": ["demo_net.a"]}});
    let diff = (World::default().resource("", block))
        .declared(gone(r#"demo_net.a["x"]"#, json!({"id": NET})), json!({}), &[])
        .with(gone(r#"demo_vm.b["x"]"#, json!({"net": NET})), &["demo_net.a"])
        .diff();
    assert_eq!(cause(&diff, r#"demo_vm.b["x"]"#), r#"follows [demo_net.a["x"]] <demo_net.a["x"]:"#);
}

#[test]
fn a_plan_that_says_less_gets_fewer_claims() {
    let cases = [
        ("configuration", "demo_net.a.id", "undecided [demo_net.a] net<demo_net.a:id"),
        ("prior_state", "demo_net.a.id", "follows [demo_net.a] net<demo_net.a:id"),
        ("prior_state", "local.net", "undecided []"),
        ("configuration prior_state", "demo_net.a.id", "undecided []"),
    ];
    for (missing, references, expected) in cases {
        let plan = machine(NET, references).plan();
        let plan = missing.split(' ').fold(plan, |plan, key| plan.field(key, Value::Null));
        assert_eq!(cause(&plan.diff(), "demo_vm.b"), expected, "without {missing}");
    }
}

#[test]
fn whether_two_secrets_are_equal_changes_no_claim() {
    let diff = |held: &str| {
        let secret = json!({"id": true, "net": true});
        let network = replaced("demo_net.a", NET, ("zone", "east", "west")).marks(secret.clone());
        let other =
            replaced("demo_net.c", "net-0b3e55d1", ("zone", "a", "b")).marks(secret.clone());
        let machine = replaced("demo_vm.b", "vm-77c1d0e2", ("net", held, UNKNOWN)).marks(secret);
        let diff = World::default()
            .declared(network, json!({"zone": {"key": "literal-canary"}}), &[])
            .declared(other, json!({"zone": 0}), &[])
            .declared(machine, json!({"net": "local.net"}), &["demo_net.a", "demo_net.c"])
            .diff();
        assert_absent(&diff, &[NET, held, "literal-canary"], held);
        json(&diff)
    };
    assert_eq!(diff(NET), diff("net-0b3e55d1"));
    assert_eq!(diff(NET), diff("net-9d8c7b6a"));
}

#[test]
fn the_cascade_puts_roots_first_whatever_is_filtered_out() {
    let disk = replaced("demo_disk.c", "3", ("vm", "vm-77c1d0e2", UNKNOWN));
    let mut diff =
        machine(NET, "demo_net.a.id").declared(disk, json!({"vm": "demo_vm.b.id"}), &[]).diff();
    diff.resources.reverse();
    let order = |diff: &_| -> Vec<_> {
        cascade(diff).iter().map(|(depth, it)| format!("{depth} {}", it.address)).collect()
    };
    assert_eq!(order(&diff), ["0 demo_net.a", "1 demo_vm.b", "2 demo_disk.c"]);
    Filter::default().exclude("demo_vm.b").apply(&mut diff);
    assert_eq!(order(&diff), ["0 demo_net.a", "1 demo_disk.c"]);
}

#[test]
fn json_has_the_cause() {
    let document = json(&machine(NET, "demo_net.a.id").diff());
    let via = json!([{"path": ["net"], "from": "demo_net.a", "from_path": ["id"]}]);
    assert_eq!(document["resources"][0]["cause"], json!({"own": true, "follows": [], "via": []}));
    assert_eq!(
        document["resources"][1]["cause"],
        json!({"own": false, "follows": ["demo_net.a"], "via": via})
    );
}

const HASHES: [&str; 2] = ["0cc175b9c0f1b6a831c399e269772661", "92eb5ffee6ae2fec3ad71c777531578f"];

#[test]
fn a_number_or_a_hash_is_never_wholly_put_down_to_a_reference() {
    let [old, new] = HASHES;
    let map = |value: Value| json!({"bits": "16", "other": value});
    let cases = [
        ("a number in a map", map(3.into()), map(0.into()), "var.n", "undecided []"),
        ("a hash in a map", map(old.into()), map(new.into()), "", "undecided []"),
        ("a number with a variable", json!(3), json!(0), "var.n", "undecided []"),
        ("a hash alone", json!(old), json!(new), "", "undecided [demo_net.a] x<demo_net.a:range"),
    ];
    for (why, old, new, others, expected) in cases {
        let range = |range| json!({"range": range});
        let network = change("demo_net.a", range("10.1.0.0/16"), range("10.2.0.0/16"));
        let machine = change("demo_vm.b", json!({"x": old}), json!({"x": new}));
        let diff = World::default()
            .declared(network, json!({"range": 0}), &[])
            .declared(machine, json!({"x": format!("{others} demo_net.a.range")}), &["demo_net.a"])
            .diff();
        assert_eq!(cause(&diff, "demo_vm.b"), expected, "{why}");
    }
}

#[test]
fn an_unknown_hash_is_not_blamed_on_what_is_needed_for_something_else() {
    let sides = |net, stamp| json!({"net": net, "stamp": stamp});
    let both = || change("demo_vm.b", sides(NET, HASHES[0]), sides(UNKNOWN, UNKNOWN));
    let arguments = || json!({"net": "demo_net.a.id", "stamp": "local.stamp"});
    for entry in [both(), both().marks(json!({"stamp": true}))] {
        let diff = network().declared(entry, arguments(), &["demo_net.a"]).diff();
        assert_eq!(cause(&diff, "demo_vm.b"), "undecided [demo_net.a] net<demo_net.a:id");
    }

    let map = |net, stamp| json!({"map": sides(net, stamp)});
    let entry = change("demo_vm.b", map(NET, HASHES[0]), map(UNKNOWN, UNKNOWN));
    let diff = network().declared(entry, json!({"map": "demo_net.a.id"}), &["demo_net.a"]).diff();
    assert_eq!(cause(&diff, "demo_vm.b"), "undecided [demo_net.a] map.net<demo_net.a:id");

    let kept = change("demo_sub.s", json!({"id": 1}), json!({"id": 1}));
    for (needs, expected) in
        [(&["demo_net.a"][..], "undecided []"), (&[], "follows [demo_net.a] stamp<demo_net.a:id")]
    {
        let entry = change("demo_vm.b", sides("1", HASHES[0]), sides("1", UNKNOWN));
        let arguments = json!({"net": "demo_sub.s.id", "stamp": "local.stamp"});
        let world = network().declared(kept.clone(), json!({}), needs);
        let diff = world.declared(entry, arguments, &["demo_net.a", "demo_sub.s"]).diff();
        assert_eq!(cause(&diff, "demo_vm.b"), expected, "a resource that stays needs {needs:?}");
    }

    let only_the_local = machine(HASHES[0], "local.stamp").diff();
    assert_eq!(cause(&only_the_local, "demo_vm.b"), "follows [demo_net.a] net<demo_net.a:id");
}

#[test]
fn a_dependency_that_is_there_anyway_is_not_taken_for_the_trigger() {
    let edited = |address| change(address, json!({"size": 1}), json!({"size": 2}));
    let triggered = change("demo_vm.b", json!({"id": "1"}), json!({"id": UNKNOWN}));
    let triggered =
        triggered.replaced_by(Value::Null).field("action_reason", "replace_by_triggers");
    let blocks = [
        json!({"address": "demo_vm.b", "depends_on": ["demo_sub.s"]}),
        json!({"address": "demo_vm.b", "expressions": {"sub": {"references": ["demo_sub.s.id"]}}}),
    ];
    let cases = [(&[][..], "undecided []"), (&["demo_net.a"], "undecided [] <?")];
    for (block, (beyond, expected)) in blocks.iter().flat_map(|it| cases.map(|case| (it, case))) {
        let diff = (World::default().resource("", block.clone()))
            .declared(edited("demo_net.a"), json!({"size": 0}), &[])
            .declared(edited("demo_sub.s"), json!({"size": 0}), beyond)
            .with(triggered.clone(), &[beyond, &["demo_sub.s"]].concat())
            .diff();
        assert_eq!(cause(&diff, "demo_vm.b"), expected);
    }
}

#[test]
fn drift_is_undone_only_where_a_value_goes_back() {
    let cases = [
        ("it goes back", json!([{"a": 1, "b": 1}, {"a": 2, "b": 1}, {"a": 1, "b": 2}]), true),
        ("another key", json!([{"a": 1, "b": 1}, {"a": 2, "b": 1}, {"a": 2, "b": 2}]), false),
        ("it goes further", json!([1, 2, 8]), false),
        ("a new key goes", json!([{"a": 1}, {"a": 1, "b": 1}, {"a": 1}]), true),
        ("a lost element returns", json!([["a", "b"], ["b"], ["a", "b"]]), true),
        ("a new element goes", json!([["b"], ["a", "b"], ["b"]]), true),
        ("another element goes", json!([["b"], ["a", "b"], ["a"]]), false),
    ];
    for (why, values, is_undone) in cases {
        let step = |at| change("demo_vm.b", json!({"x": values[at]}), json!({"x": values[at + 1]}));
        let diff = World::default().with(step(1), &[]).plan().drift(step(0), json!(["x"])).diff();
        assert_eq!(cause(&diff, "demo_vm.b").ends_with("x<drift:demo_vm.b"), is_undone, "{why}");
    }
}
