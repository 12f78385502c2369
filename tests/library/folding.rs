//! What the review format folds within one change, and what it must not.

use plandiff::Filter;
use plandiff::digest::Detail;
use serde_json::{Value, json};

use crate::support::{Entry, create, entry, plan, review, update};

fn folded(entry: Entry) -> String {
    review(&entry.plan().diff(), Detail::Folded)
}

fn expanded(entry: Entry) -> String {
    review(&entry.plan().diff(), Detail::Expanded)
}

#[track_caller]
fn assert_has(text: &str, words: &[&str]) {
    for word in words {
        assert!(text.contains(word), "no {word} in:\n{text}");
    }
}

#[test]
fn a_deep_change_is_one_line_with_its_elements_named() {
    let side = |mode| {
        let env = json!([{"name": "A", "value": "a"}, {"name": "MODE", "value": mode}]);
        json!({"id": "kept", "spec": {"containers": [{"name": "web", "env": env}]}})
    };
    let text = folded(update(side("slow"), side("fast")));
    let lines: Vec<_> = text.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    let expected = [
        "Plan: 0 to add, 1 to change, 0 to destroy.",
        "~ demo_thing.main",
        r#"~ spec.containers["web"].env["MODE"].value = "slow" -> "fast""#,
    ];
    assert_eq!(lines, expected);
}

#[test]
fn an_attribute_that_repeats_another_is_said_once_unless_expanded() {
    let side = |team| json!({"labels": {"team": team}, "labels_all": {"team": team, "env": "x"}});
    let change = update(side("red"), side("blue"));
    let text = folded(change.clone());
    assert_has(&text, &["labels_all: the same change as labels"]);
    assert_eq!(text.matches("blue").count(), 1, "{text}");
    assert_eq!(expanded(change).matches("blue").count(), 2);
}

#[test]
fn what_a_repeat_adds_is_still_shown() {
    let after = json!({"a": {"x": 2, "y": 2}, "b": {"x": 2, "y": 2, "z": "extra"}});
    let before = json!({"a": {"x": 1, "y": 1}, "b": {"x": 1, "y": 1}});
    assert_has(&folded(update(before, after)), &["extra"]);
}

#[test]
fn changes_that_only_look_alike_are_not_called_the_same() {
    let pair = |a: Value, b: Value| Value::from_iter([("a", a), ("b", b)]);
    let both = |value: Value| pair(value.clone(), value);
    let cases = [
        ("removed blocks", update(pair(json!([{"x": 1}]), json!([{"y": 2}])), both(json!([])))),
        ("old values", update(pair(json!({"x": 1}), json!({"x": 2})), both(json!({"x": 3})))),
        ("new values", update(both(json!({"x": 1})), pair(json!({"x": 2}), json!({"x": 3})))),
        ("new blocks", update(both(json!([])), pair(json!([{"x": 1}]), json!([{"x": 2}])))),
        ("kinds", update(both(json!({"x": 1})), pair(json!({"x": 2}), json!({"x": "2"})))),
        ("moves", update(both(json!([1, 2, 3])), pair(json!([3, 1, 2]), json!([2, 3, 1])))),
    ];
    for (why, change) in cases {
        let text = folded(change);
        assert!(!text.contains("the same"), "{why}:\n{text}");
    }
}

#[test]
fn values_that_become_unknown_fold_to_their_number_and_names() {
    let change = update(json!({"arn": "old-arn", "etag": "old-etag", "v": 1}), json!({"v": 2}));
    let change = change.unknown(json!({"arn": true, "etag": true}));
    let text = folded(change.clone());
    assert_has(&text, &["2 known after apply: arn, etag", "1 -> 2"]);
    assert!(!text.contains("old-arn"), "{text}");
    assert_has(&expanded(change), &["old-arn", "old-etag"]);
}

#[test]
fn changes_between_null_and_empty_fold_to_their_number_and_names() {
    let before = json!({"a": null, "b": [], "c": null, "v": 1});
    let change = update(before, json!({"a": "", "b": null, "c": {}, "v": 2}));
    assert_has(&folded(change.clone()), &["3 null or empty: a, b, c"]);
    assert!(!expanded(change).contains("null or empty"));
}

#[test]
fn false_and_zero_are_not_empty() {
    let text = folded(update(json!({"a": null, "b": null}), json!({"a": false, "b": 0})));
    assert_has(&text, &["a = false", "b = 0"]);
}

fn many(word: &str) -> Value {
    (0..200).map(|n| (format!("k{n}"), json!([format!("{word}-{n}.")]))).collect()
}

#[test]
fn a_large_removed_value_folds_to_its_size() {
    let removals = [
        update(json!({"v": many("old")}), json!({"v": null})),
        entry(&["delete"], json!({"v": many("old")}), Value::Null),
    ];
    for change in removals {
        let text = folded(change.clone());
        assert!(text.contains("200 values") && text.lines().count() < 10, "{text}");
        assert_has(&expanded(change), &["old-0.", "old-199."]);
    }
}

#[test]
fn every_new_value_is_shown_however_many_there_are() {
    let changes = [
        create(json!({"v": many("new")})),
        update(json!({"v": many("old")}), json!({"v": many("new")})),
        update(json!({"v": 1}), json!({"v": many("new")})),
        update(json!({"v": "{}"}), json!({"v": many("new").to_string()})),
        update(json!({"v": "a\nb"}), json!({"v": format!("{:#}", many("new"))})),
    ];
    for change in changes {
        let text = folded(change);
        assert!((0..200).all(|n| text.contains(&format!("new-{n}."))), "{text}");
    }
}

#[test]
fn a_long_text_keeps_a_few_lines_of_context() {
    let side = |middle| {
        let lines = (0..100).map(|n| format!("step {n}{};", if n == 50 { middle } else { "" }));
        json!({"v": lines.collect::<Vec<_>>().join("\n")})
    };
    let text = folded(update(side(""), side(" --force")));
    assert_has(&text, &["step 49;", "step 50 --force;", "step 51;"]);
    assert!(!text.contains("step 40;") && text.lines().count() < 20, "{text}");
}

#[test]
fn a_change_of_white_space_alone_can_be_seen() {
    let cases =
        [("a\nb", "a \nb"), ("a\n  b", "a\n\tb"), ("a\nb", "a\r\nb"), ("a\nb c", "a\nb\u{a0}c")];
    for (before, after) in cases {
        let text = folded(update(json!({"v": before}), json!({"v": after})));
        let ink = |sign: char| {
            let line = text.lines().map(str::trim).find(|line| line.starts_with(sign)).unwrap();
            line.chars().skip(1).filter(|c| !c.is_whitespace()).collect::<String>()
        };
        assert_ne!(ink('-'), ink('+'), "{text}");
    }
}

#[test]
fn the_most_worrying_comes_first() {
    let edit = || update(json!({"v": 1}), json!({"v": 2}));
    let check = json!({"address": {"to_display": "check.failing"}, "status": "fail"});
    let plan = plan([
        create(json!({"v": 1})).at("demo_thing.created"),
        edit().replaced_by(json!([["v"]])).at("demo_thing.replaced"),
        entry(&["delete"], json!({"v": 1}), Value::Null).at("demo_thing.destroyed"),
    ]);
    let plan = plan.drift(edit().at("demo_thing.drifted"), json!([])).output("url", edit());
    let diff = plan.field("checks", [check]).diff();
    let order =
        ["Plan:", "check.failing", ".destroyed", ".replaced", ".created", ".drifted", "output.url"];
    for detail in [Detail::Summary, Detail::Folded, Detail::Expanded] {
        let text = review(&diff, detail);
        assert_has(&text, &order);
        assert!(order.map(|word| text.find(word)).is_sorted(), "{text}");
        assert_eq!(text.contains("1 -> 2"), detail != Detail::Summary, "{text}");
    }
}

#[test]
fn changes_that_only_look_alike_are_no_repeat() {
    let rules =
        |port: u16, cidr: &str| json!([{"port": port, "cidr": cidr}, {"port": 1, "cidr": "x"}]);
    let group = |cidr| json!({"egress": rules(443, cidr), "ingress": rules(22, cidr)});
    let logins = |n: u8| json!({"a": {"pw": format!("a{n}")}, "b": {"pw": format!("b{n}")}});
    let cases = [
        ("other elements", update(group("10.0.0.0/8"), group("0.0.0.0/0"))),
        (
            "secrets",
            update(logins(1), logins(2)).marks(json!({"a": {"pw": true}, "b": {"pw": true}})),
        ),
        (
            "reorderings",
            update(
                json!({"a": [1, 2, 3, 4, 5], "b": [6, 7, 8, 9, 0]}),
                json!({"a": [5, 4, 3, 2, 1], "b": [0, 9, 8, 7, 6]}),
            ),
        ),
    ];
    for (why, change) in cases {
        let text = folded(change);
        assert!(!text.contains("the same change"), "{why}: {text}");
    }
}

#[test]
fn a_new_key_is_shown_though_its_value_is_empty() {
    let text =
        folded(update(json!({"from": {"pod": 1}}), json!({"from": {"pod": 1, "namespace": {}}})));
    assert!(text.contains("+ from.namespace = {}"), "{text}");
}

#[test]
fn nothing_is_folded_inside_a_cause_of_replacement() {
    let change = entry(
        &["delete", "create"],
        json!({"id": "1", "triggers": {"pet": "a"}}),
        json!({"triggers": {}}),
    );
    let unknown = json!({"id": true, "triggers": {"pet": true}});
    let text = folded(change.unknown(unknown).replaced_by(json!([["triggers"]])));
    assert!(text.contains(r#"triggers.pet = "a" -> (known after apply)  # forces"#), "{text}");
}

#[test]
fn a_rotated_secret_in_a_long_line_is_not_left_out() {
    let padding = " --pad".repeat(30);
    let side = |n: u8| json!({"pw": format!("hush-hush-{n}"), "run": format!("a={n}{padding} hush-hush-{n}{padding}")});
    let text = folded(update(side(1), side(2)).marks(json!({"pw": true})));
    assert_eq!(text.matches("--pad (sensitive value) --pad").count(), 2, "{text}");
}

#[test]
fn a_repeat_names_each_exception() {
    let acl = |but: &[u8]| -> Value {
        (0..20).map(|n| (format!("t{n}"), json!(!but.contains(&n)))).collect()
    };
    let all: Vec<_> = (0..20).collect();
    let before = json!({"read": acl(&all), "write": acl(&all)});
    let text = folded(update(before, json!({"read": acl(&[]), "write": acl(&[3, 5, 7])})));
    assert_has(&text, &["write: the same change as read, except at t3, t5 and t7\n"]);
}

#[test]
fn removed_values_that_differ_only_in_what_is_empty_are_no_repeat() {
    let block = |key: &str| json!([{"on": false, key: "", "x": "", "y": ""}]);
    let text = folded(update(json!({"a": block("p"), "b": block("q")}), json!({"a": [], "b": []})));
    assert!(!text.contains("the same"), "{text}");
}

#[test]
fn a_small_removed_value_is_shown() {
    let members: Vec<_> =
        (0..6).map(|n| format!("user:someone-with-a-long-name-{n}@example.com")).collect();
    let before = json!({"bindings": [{"role": "owner", "members": members}]});
    assert_has(&folded(update(before, json!({"bindings": []}))), &["owner", "name-0@", "name-5@"]);
}

#[test]
fn an_old_value_is_shown_where_the_author_makes_it_unknown() {
    let before = json!({"arn": "old-arn", "groups": ["sg-old"], "v": 1});
    let change = update(before, json!({"v": 2})).unknown(json!({"arn": true, "groups": true}));
    let block =
        json!({"address": "demo_thing.main", "expressions": {"groups": {"references": ["a.b"]}}});
    let schema = json!({"attributes": {
        "arn": {"type": "string", "computed": true},
        "groups": {"type": ["list", "string"], "optional": true},
        "v": {"type": "number", "optional": true},
    }});
    let plans = [
        change
            .clone()
            .plan()
            .field("configuration", json!({"root_module": {"resources": [block]}})),
        change.plan().schema(schema),
    ];
    for plan in plans {
        let expected =
            [r#"groups = ["sg-old"] -> (known after apply)"#, "1 known after apply: arn"];
        assert_has(&review(&plan.diff(), Detail::Folded), &expected);
    }
    let alone = update(json!({"group": "sg-old"}), json!({})).unknown(json!({"group": true}));
    assert_has(&folded(alone), &["sg-old"]);
}

#[test]
fn a_configured_unknown_is_shown_among_many_elements_and_many_blocks() {
    let reference = json!({"references": ["a.b"]});
    let text = |change: Entry, expressions: Value| {
        let block = json!({"address": "demo_thing.main", "expressions": expressions});
        let root = json!({"root_module": {"resources": [block]}});
        review(&change.plan().field("configuration", root).diff(), Detail::Folded)
    };
    let grown = update(json!({"ids": [], "v": 1}), json!({"ids": vec![Value::Null; 6], "v": 2}));
    let grown = text(grown.unknown(json!({"ids": vec![true; 6]})), json!({"ids": reference}));
    assert_has(&grown, &["? ids[5] = (known after apply)"]);

    let rules = |rule: &dyn Fn(usize) -> Value| (0..40).map(rule).collect::<Value>();
    let before = json!({"v": 1, "rule": rules(&|at| json!({"name": format!("r{at}"), "to": at}))});
    let after = json!({"v": 2, "rule": rules(&|at| json!({"name": format!("r{at}")}))});
    let change = update(before, after).unknown(json!({"rule": rules(&|_| json!({"to": true}))}));
    let to = |at| if at < 39 { json!({"constant_value": at}) } else { reference.clone() };
    let text = text(change, json!({"rule": rules(&|at| json!({"to": to(at)}))}));
    assert_has(&text, &["to = 39 -> (known after apply)"]);
}

#[test]
fn a_repeat_admits_what_its_lines_cannot_compare() {
    let side = |v: u8, order: [u8; 5]| {
        let attribute = |name| json!({"v": v, "list": order.map(|at| format!("{name}{at}"))});
        json!({"a": attribute("a"), "b": attribute("b")})
    };
    let reordered = update(side(1, [0, 1, 2, 3, 4]), side(2, [4, 3, 2, 1, 0]));
    assert_has(&folded(reordered), &["b: the same change as a (folded values may differ)"]);

    let change =
        update(json!({"a": {"x": 1}, "b": {"x": 1}}), json!({"a": {"x": 2}, "b": {"x": 2}}));
    let unknown: Value = (0..5).map(|at| (format!("k{at}"), true)).collect();
    let computed = folded(change.unknown(json!({"b": unknown})));
    assert_has(&computed, &["b: the same change as a (unknown values may differ)"]);

    let before = json!({"a": {"x": 1, "y": 1}, "b": {"x": 1}});
    let mut diff = update(before, json!({"a": {"x": 2, "y": 2}, "b": {"x": 2}})).plan().diff();
    Filter::default().ignore("a.y").apply(&mut diff);
    assert_has(&review(&diff, Detail::Folded), &["as a (folded values may differ)"]);
}

#[test]
fn lists_that_are_reordered_alike_are_not_the_same_change() {
    let reversed = |name: &str| {
        let list = |order: [u8; 5]| json!({"list": order.map(|at| format!("{name}{at}"))});
        update(list([0, 1, 2, 3, 4]), list([4, 3, 2, 1, 0])).at(&format!("demo_thing.{name}"))
    };
    let text = review(&plan([reversed("a"), reversed("b")]).diff(), Detail::Folded);
    assert_has(&text, &["alike on both, though folded values may differ", "2 stays"]);
}

#[test]
fn an_element_does_not_move_to_where_it_is() {
    let text = folded(update(json!({"v": ["a", "b", "c"]}), json!({"v": ["c", "b", "a"]})));
    assert_has(&text, &[r#""b" stays at position 1, while others pass it"#]);
}

#[test]
fn a_variation_selector_is_escaped_wherever_it_tells_two_texts_apart() {
    let (plain, emoji) = ("\u{2764}", "\u{2764}\u{fe0f}");
    let forms: [fn(&str) -> Value; 3] = [
        |it| json!(it),
        |it| json!({it: 1}),
        |it| json!(format!("a\n{}", format!("{it}\n").repeat(it.len()))),
    ];
    for form in forms {
        let text = folded(update(json!({"v": form(plain)}), json!({"v": form(emoji)})));
        assert_has(&text, &["\u{2764}\\ufe0f"]);
    }
    assert_has(&folded(create(json!({"v": emoji}))), &[emoji]);
}

#[test]
fn expanded_a_document_shows_the_white_space_that_changes_beside_a_value() {
    let edit = |old, new| expanded(update(json!({"v": old}), json!({"v": new})));
    let yaml = edit("a: 1\nb:\n  c: 2\n", "a: 2\nb:\n    c: 2\n");
    assert_has(&yaml, &["(yaml) a = 1 -> 2", "+ | ····c:·2"]);
    assert_has(&edit(r#"{"a": 1}"#, r#"{"a":2}"#), &["(json) a = 1 -> 2", r#"{\"a\": 1}"#]);
    assert!(!edit(r#"{"a":1}"#, r#"{"a":2}"#).contains('{'), "there is no white space to change");
}

#[test]
fn an_only_element_gets_its_context_unless_the_edit_is_in_one_that_has_a_name() {
    let edit = |mut source: Value| {
        let mut side = |cidr: &str| {
            source["cidr"] = cidr.into();
            json!({"rule": [{"port": 22, "source": [source]}]})
        };
        folded(update(side("10.0.0.0/8"), side("0.0.0.0/0")))
    };
    for source in [json!({}), json!({"family": 4})] {
        assert_has(&edit(source), &["rule[0] = { port = 22, ... }"]);
    }
    let named = edit(json!({"name": "office"}));
    assert!(!named.contains("port"), "{named}");
}

#[test]
fn a_destroyed_object_goes_by_its_most_telling_name() {
    let cases = [
        (json!({"id": "db-M5EN", "identifier": "shop", "name": "orders"}), r#"("shop", "#),
        (json!({"id": "x1", "thing_name": "web"}), r#"("web", "#),
        (json!({"id": "x1", "metadata": [{"name": "web"}]}), r#"("web", "#),
        (json!({"id": "x1", "tags": {"Name": "web"}}), r#"("web", "#),
        (json!({"id": "x1"}), r#"("x1", "#),
        (json!({"id": "none"}), "(1 value)"),
        (json!({"id": "None"}), "(1 value)"),
    ];
    for (before, expected) in cases {
        assert_has(&folded(entry(&["delete"], before, Value::Null)), &[expected]);
    }
}

#[test]
fn a_change_of_layout_is_shown_as_text_when_expanded() {
    let change = update(json!({"v": "a: 1\nb: 2\n"}), json!({"v": "b: 2\na: 1\n"}));
    assert_has(&folded(change.clone()), &["only layout or key order changes"]);
    assert_has(&expanded(change), &["- | ", "+ | "]);
}

#[test]
fn an_output_that_becomes_null_says_so() {
    let cases = [(json!("a"), r#"= "a" -> null"#), (json!({"k": 1}), "= { k = 1 } -> null")];
    for (before, expected) in cases {
        let diff = plan([]).output("url", update(before, Value::Null)).diff();
        assert_has(&review(&diff, Detail::Folded), &[expected]);
    }
}

#[test]
fn context_is_sought_further_in_where_no_small_member_tells() {
    type Element<'a> = &'a dyn Fn(&str, u8) -> Value;

    let long = "a".repeat(100);
    let cases: [(Element<'_>, String); 3] = [
        (&|who, n| json!({"arn": format!("{long}{who}"), "n": n}), format!(r#"arn = "{long}y""#)),
        (
            &|who, n| json!({"m": [{"p": who, "z": long}], "n": n}),
            r#"m = [{ p = "y", ... }]"#.into(),
        ),
        (&|who, n| json!({"m": {"p": who, "n": n}}), r#"m = { p = "y", ... }"#.into()),
    ];
    for (element, expected) in cases {
        let side = |n| json!({"v": [element("x", 1), element("y", n)]});
        assert_has(&folded(update(side(1), side(2))), &[&expected]);
    }
}

#[test]
fn a_repeat_has_what_is_remarked_of_its_original_too() {
    let old = "a: 1\nb: 2\nc: 3\n";
    let (edited, reordered) = ("a: 1\nb: 2\nc: 4\n", "b: 2\na: 1\nc: 4\n");
    for (x, y) in [(reordered, edited), (edited, reordered), (reordered, reordered)] {
        let text = folded(update(json!({"x": old, "y": old}), json!({"x": x, "y": y})));
        assert_eq!(text.contains("y: the same change as x"), x == y, "{text}");
    }
}

#[test]
fn a_repeat_owns_up_to_what_is_folded_in_it() {
    let side = |n, empty| json!({"x": {"n": n}, "y": {"n": n, "empty": empty}});
    let text = folded(update(side(1, Value::Null), side(2, json!({}))));
    assert_has(&text, &["y: the same change as x (folded values may differ)"]);
}

#[test]
fn what_a_repeat_announces_follows_it() {
    let side = |word: &str| {
        let names = |count| -> Value {
            (0..count).map(|at| (format!("k{at}"), format!("{word}-{at}"))).collect()
        };
        json!({"x": names(5), "y": names(6), "z": word.len()})
    };
    assert_has(&folded(update(side("shop"), side("store"))), &["what follows\n    ~ y.k5 = "]);
}

#[test]
fn an_ignored_element_counts_among_all() {
    let side = |port| json!({"r": vec![json!({"port": port}); 5]});
    let mut diff = update(side(1), side(2)).plan().diff();
    assert_has(&review(&diff, Detail::Folded), &["in all 5 elements"]);
    Filter::default().ignore("r[4]").apply(&mut diff);
    assert_has(&review(&diff, Detail::Folded), &["in 4 elements"]);
}
