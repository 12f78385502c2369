//! The old value of a rotated secret, which only its place gives away.

use plandiff::digest::Detail;
use serde_json::{Value, json};

use crate::support::{
    MadeUp, assert_absent, base64_gzip, create, entry, outline, plan, review, update,
};

const OLD: &str = "maple pepper";
const NEW: &str = "hush-hush-7f3a";

/// Returns an update from `old` to `new`, of which the plan marks only the secret in `new`.
fn rotated(old: impl Into<Value>, new: impl Into<Value>) -> MadeUp {
    update(json!({"v": old.into()}), json!({"v": new.into()})).plan().variable("token", NEW, true)
}

#[track_caller]
fn assert_rotation_hidden(plan: &MadeUp, why: &str) {
    assert_absent(&plan.diff(), &["maple", "pepper", NEW], why);
    assert!(review(&plan.diff(), Detail::Folded).contains("(sensitive value)"), "{why}");
}

#[test]
fn what_stands_in_the_place_of_a_secret_is_hidden_in_either_direction() {
    type Around = fn(&str) -> Value;
    let cases: [(_, Around); 9] = [
        ("between words", |it| format!("login --token {it} --wait").into()),
        ("at the end", |it| format!("set -e\nexport A={it}\nrun\n").into()),
        ("at the start", |it| format!("{it}:x-oauth-basic").into()),
        ("a line of its own", |it| format!("cat <<END\n{it}\nEND\n").into()),
        ("joined to a flag", |it| format!("mysql -p{it} shop").into()),
        ("in JSON", |it| json!({"a": {"url": format!("db://u:{it}@h")}}).to_string().into()),
        ("in YAML", |it| format!("a:\n  - name: t\n    value: '{it}'\n").into()),
        ("gzipped", |it| base64_gzip(&format!("#!/bin/sh\nlogin {it}\n")).into()),
        ("in a list", |it| json!(["run", format!("--token={it}")])),
    ];
    for (why, around) in cases {
        assert_rotation_hidden(&rotated(around(OLD), around(NEW)), why);
        assert_rotation_hidden(&rotated(around(NEW), around(OLD)), why);
    }
}

#[test]
fn the_place_is_found_though_the_text_around_it_changes_too() {
    let cases = [
        (
            "the rest of the line",
            format!("db://u:{OLD}@h/?size=small"),
            format!("db://u:{NEW}@h/?size=large"),
        ),
        (
            "the word before it",
            format!("db://u:{OLD}@host small"),
            format!("db://app:{NEW}@host large"),
        ),
        ("the next line", format!("A={OLD}\nSIZE=small\n"), format!("A={NEW}\nSIZE=large\n")),
        (
            "its line moves",
            format!("TOKEN={OLD}\nx\ny\nsmall"),
            format!("x\ny\nlarge\nTOKEN={NEW}"),
        ),
    ];
    for (why, old, new) in cases {
        let plan = rotated(old, new);
        assert_rotation_hidden(&plan, why);
        let text = review(&plan.diff(), Detail::Folded);
        assert!(text.contains("small") && text.contains("large"), "{why}:\n{text}");
    }
    let longer =
        rotated(json!([format!("--token={OLD}")]), json!(["-v", format!("--token={NEW}")]));
    assert_rotation_hidden(&longer, "the list grows");
    let reworded = rotated("login 9c1e5b2d7a", format!("auth {NEW}"));
    assert_absent(&reworded.diff(), &["9c1e5b2d7a"], "no word stays");
}

#[test]
fn an_encoded_old_value_is_hidden_whole() {
    let [old, new] = [OLD, NEW].map(|it| base64_gzip(&format!("#!/bin/sh\nlogin {it}\n")));
    assert_absent(&rotated(old, new).diff(), &["H4sI"], "both sides");
}

#[test]
fn all_that_faces_a_marked_text_is_hidden() {
    let script = |it| format!("#!/bin/sh\n\nlogin {it}\n\nexit 0");
    let wrapped = |it| json!({"v": format!("--PART\r\n\r\n{}\r\n\r\n--PART--\r\n", script(it))});
    let plan =
        update(wrapped(OLD), wrapped("other")).plan().variable("script", script("other"), true);
    assert_rotation_hidden(&plan, "no secret in it is known");
}

#[test]
fn the_old_value_is_hidden_where_nothing_faces_it() {
    let side = |it| json!({"v": format!("login {it}")});
    let gone = entry(&["delete"], json!({"name": OLD}), Value::Null).at("demo_thing.gone");
    let plan = plan([update(side(OLD), side(NEW)), gone]).variable("token", NEW, true);
    assert_rotation_hidden(&plan, "in a resource that is destroyed");
}

#[test]
fn a_secret_that_stays_or_is_only_added_hides_nothing_else() {
    let stays = rotated(format!("login {NEW} --old"), format!("login {NEW} --new"));
    let expected = r#"~ v = "login (sensitive value) --old" -> "login (sensitive value) --new""#;
    assert_eq!(stays.outline(), [expected]);

    let added = rotated("size=small\n", format!("size=large\nlogin {NEW}\n"));
    assert!(review(&added.diff(), Detail::Folded).contains("size=small"));
    let new = create(json!({"v": format!("login {NEW}")})).plan().variable("token", NEW, true);
    assert_eq!(new.outline(), [r#"+ v = "login (sensitive value)""#]);
}

#[test]
fn the_old_value_is_found_when_its_place_moves_or_is_renamed() {
    let entries = |pairs: [(&str, &str); 2]| {
        pairs.map(|(name, value)| format!("- name: {name}\n  value: {value}\n")).concat()
    };
    let old = entries([("TOKEN", OLD), ("SIZE", "small")]);
    let new = entries([("SIZE", "large"), ("TOKEN", NEW)]);
    let swapped = rotated(format!("env:\n{old}"), format!("env:\n{new}"));
    let text = review(&swapped.diff(), Detail::Folded);
    assert!(text.contains(r#""small" -> "large""#), "{text}");
    let cases = [
        ("entries of YAML swap", swapped),
        ("the same in a script", rotated(format!("cat <<E\n{old}E"), format!("cat <<E\n{new}E"))),
        (
            "a list is sorted",
            rotated(json!([format!("a={OLD}"), "b", "c"]), json!(["b", "c", format!("a={NEW}")])),
        ),
        ("a bare element moves", rotated(json!([OLD, "b"]), json!(["b", NEW]))),
        ("its key is renamed", rotated(json!({"PASS": OLD}), json!({"PASSWORD": NEW}))),
        ("a string becomes a list", rotated(OLD, json!([NEW]))),
        (
            "JSON becomes YAML",
            rotated(json!({"a": 1, "token": OLD}).to_string(), format!("a: 1\ntoken: {NEW}\n")),
        ),
        (
            "its line becomes a copy of another",
            rotated(format!("use {NEW}\nx\nuse {OLD}"), format!("use {NEW}\nx\nuse {NEW}")),
        ),
    ];
    for (why, plan) in cases {
        assert_rotation_hidden(&plan, why);
    }
}

#[test]
fn the_key_that_drops_out_is_hidden_when_the_current_one_becomes_the_previous() {
    type Keys = fn(&str, &str) -> Value;
    const KEPT: &str = "4b8e2d6c1a";
    let cases: [(_, _, Keys); 5] = [
        ("named lines", OLD, |now, then| format!("CURRENT={now}\nPREVIOUS={then}\n").into()),
        ("flags", OLD, |now, then| format!("serve --key {now} --fallback {then}").into()),
        ("a list", OLD, |now, then| json!([now, then])),
        ("bare lines", "9c1e5b2d7a", |now, then| format!("{now}\n{then}\n").into()),
        ("one line", "9c1e5b2d7a", |now, then| format!("KEYS={now},{then}").into()),
    ];
    for (why, oldest, keys) in cases {
        let plan = rotated(keys(KEPT, oldest), keys(NEW, KEPT)).variable("previous", KEPT, true);
        plan.assert_hides(oldest, why);
    }
}

#[test]
fn a_setting_that_changes_beside_a_new_secret_is_not_hidden_elsewhere() {
    const IMAGE: &str = "registry.example.com/shop/storefront:";
    for (start, is_document) in [("env:", true), ("cat <<E", false)] {
        let image = |tag| format!("{start}\n- name: IMAGE\n  value: {IMAGE}{tag}\n");
        let new = format!("{}- name: TOKEN\n  value: {NEW}\n", image(2));
        let other = create(json!({"v": format!("{IMAGE}1")})).at("demo_thing.other");
        let plan = plan([update(json!({"v": image(1)}), json!({"v": new})), other]);
        let diff = plan.variable("token", NEW, true).diff();
        let [edited, other] = [0, 1].map(|at| outline(&diff.resources[at]).concat());
        assert!(other.contains("storefront:1"), "{start}: {other}");
        assert_eq!(edited.contains("storefront:1"), is_document, "{edited}");
    }
}

#[test]
fn an_old_value_that_yaml_reads_as_something_else_is_hidden_too() {
    let side = |value| format!("size: 1\ntoken: {value}\n");
    for old in [
        "#maple-pepper",
        "maple #pepper",
        "&maple-pepper",
        "&maple pepper",
        "!maple pepper",
        "{maple: pepper}",
    ] {
        assert_rotation_hidden(&rotated(side(old), side(NEW)), old);
    }
}

#[test]
fn the_escape_before_an_old_value_is_no_part_of_it() {
    let [old, new] = [OLD, NEW].map(|it| json!({"v": format!(r"printf 'u\n{it}'")}));
    let gone = entry(&["delete"], json!({"name": OLD}), Value::Null).at("demo_thing.gone");
    let plan = plan([update(old, new), gone]).variable("token", NEW, true);
    assert_rotation_hidden(&plan, "where it stands alone");
}

#[test]
fn a_secret_may_get_its_mark_and_another_key_at_once() {
    let old = "Zx81kq0Pw7vv";
    let cases = [
        ("renamed", json!({"old": old}), json!({"new": NEW}), json!({"new": true})),
        ("wrapped", json!(old), json!({"pw": NEW}), json!({"pw": true})),
        ("nested", json!({"a": [old]}), json!({"b": {"pw": NEW}}), json!({"b": {"pw": true}})),
    ];
    for (why, before, after, mask) in cases {
        let change = update(json!({"v": before}), json!({"v": after}));
        change.change("after_sensitive", json!({"v": mask})).plan().assert_hides(old, why);
    }
}
