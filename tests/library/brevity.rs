//! What one change says once: encoded parts, white space, defaults and recurring edits.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use plandiff::digest::Detail;
use plandiff::rules::{Config, Gates, Status};
use serde_json::{Value, json};

use crate::support::{MadeUp, assert_absent, base64_gzip, create, review, update};

/// Returns the rows under the only address.
fn rows(plan: &MadeUp) -> Vec<String> {
    let text = review(&plan.diff(), Detail::Folded);
    let rows = text.lines().filter_map(|line| line.strip_prefix("    "));
    rows.map(|row| row.trim().to_owned()).collect()
}

fn edit(old: impl Into<Value>, new: impl Into<Value>) -> MadeUp {
    update(json!({"v": old.into()}), json!({"v": new.into()})).plan()
}

fn changes(plan: &MadeUp) -> Vec<String> {
    rows(plan).into_iter().filter(|row| row.starts_with(['+', '-', '~'])).collect()
}

fn unit(setting: &str) -> String {
    format!("[Service]\nDescription=an agent that reads its settings from here\n{setting}\n")
}

#[test]
fn base64_is_decoded_wherever_it_stands_in_a_string() {
    type Spell = fn(&str) -> String;
    let cases: [(&str, Spell); 4] = [
        ("a data URL", |file| format!("data:;base64,{}", STANDARD.encode(file))),
        ("gzipped", |file| format!("data:;base64,{}", base64_gzip(file))),
        ("a word follows", |file| format!("cat <<END\n{}\nEND\n", STANDARD.encode(file))),
        ("wrapped", |file| {
            let encoded = STANDARD.encode(file);
            let (first, rest) = encoded.split_at(64);
            format!("echo '{first}\n  {rest}' > f\n")
        }),
    ];
    for (why, spell) in cases {
        let plan = edit(spell(&unit("Workers=40")), spell(&unit("Workers=16")));
        assert_eq!(changes(&plan)[1..], ["- | Workers=40", "+ | Workers=16"], "{why}");
        assert!(!plan.terraform().contains("Workers"), "{why}");
    }
}

#[test]
fn a_part_is_shown_with_the_line_that_it_stands_in() {
    let script = |second: &str| {
        let [a, b] = ["A=1", second].map(|it| STANDARD.encode(unit(it)));
        format!("echo {a} > /etc/a\n1\n2\n3\n4\necho {b} > /etc/b\n")
    };
    let rows = rows(&edit(script("B=1"), script("B=2")));
    assert!(rows.contains(&"| echo (part 1) > /etc/b".to_owned()), "{rows:#?}");
    assert!(rows.contains(&"~ v (parts) [1] (base64)".to_owned()), "{rows:#?}");
}

#[test]
fn a_new_text_shows_its_files() {
    let text =
        format!("#cloud-config\nfiles:\n- content: {}\n  path: /a\n", STANDARD.encode(unit("A=1")));
    let rows = rows(&create(json!({"v": text})).plan());
    for row in ["+ | - content: (part 1)", "+ |   path: /a", "+ | A=1"] {
        assert!(rows.contains(&row.to_owned()), "{rows:#?}");
    }
}

#[test]
fn one_line_of_json_in_base64_is_a_document() {
    let plan = edit(STANDARD.encode(r#"{"workers":4}"#), STANDARD.encode(r#"{"workers":5}"#));
    assert_eq!(rows(&plan).last().unwrap(), "~ v (base64) (json) workers = 4 -> 5");
}

#[test]
fn tokens_and_texts_that_could_forge_a_part_are_not_taken_apart() {
    for text in ["@.@.c2lnbmF0dXJl", "(part 1) @"] {
        let [old, new] = [1, 2].map(|n| {
            text.replace('@', &STANDARD.encode(format!(r#"{{"alg":"HS256","kid":{n}}}"#)))
        });
        assert!(!rows(&edit(old, new)).concat().contains("(parts)"), "{text}");
    }
}

#[test]
fn secrets_in_a_part_stay_hidden_rotated_ones_too() {
    const KEPT: &str = "Kept7f3a9c1e5bQ";
    const OLD: &str = "maple-river";
    const NEW: &str = "New4d8b2a6f0cZ";
    let file = |token, workers| {
        STANDARD.encode(unit(&format!("Key={KEPT}\nToken={token}\nWorkers={workers}")))
    };
    let url = |token, workers| format!("data:;base64,{}", file(token, workers));
    let plan = edit(url(OLD, 4), url(NEW, 16)).variable("a", KEPT, true).variable("b", NEW, true);
    let secrets = [KEPT, OLD, NEW, &file(OLD, 4), &file(NEW, 16)];
    assert_absent(&plan.diff(), &secrets, "in a data URL");
    assert!(rows(&plan).contains(&"+ | Workers=16".to_owned()), "{:#?}", rows(&plan));
}

#[test]
fn a_rule_sees_through_a_text_that_has_parts() {
    let file = STANDARD.encode(r#"{"access": "public", "name": "logs"}"#);
    let plan = create(json!({"v": format!("files:\n- content: {file}\n  path: /a\n")})).plan();
    let rule = "[[fail]]\npath = 'v.files.content.access'\nto = 'public'";
    let gates = Gates::default().rules(&Config::parse("rules", rule).unwrap());
    assert_eq!(gates.judge(&plan.diff()).status, Status::Forbidden);
}

fn program(indent: &str, ending: &str) -> String {
    let block =
        |n| format!("if a{n}:{ending}{indent}for b{n}:{ending}{indent}{indent}c{n}{ending}");
    (0..4).map(block).collect()
}

#[test]
fn white_space_that_changes_throughout_is_said_once() {
    let old = program("  ", "\n");
    let cases = [
        (program("  ", "\r\n"), "line endings LF -> CRLF"),
        (program("  ", " \n"), "line endings LF -> 1 space + LF"),
        (program("\t", "\n"), "indentation 2 spaces -> 1 tab a level"),
        (program("  ", "\n\n"), "12 blank lines added"),
        (old.split_inclusive('\n').flat_map(|it| ["\t", it]).collect(), "indented by 1 tab more"),
        (
            old.replace("    c", "     c").replace("  for", "   for").trim_end().to_owned(),
            "indentation 2 spaces -> 3 spaces, 4 spaces -> 5 spaces; final line break removed",
        ),
    ];
    for (new, words) in cases {
        let plan = edit(old.as_str(), new);
        assert_eq!(rows(&plan), [format!("~ v: only white space changes: {words}")]);
        assert!(!review(&plan.diff(), Detail::Expanded).contains("white space"), "{words}");
    }
}

#[test]
fn a_line_that_changes_its_level_is_an_edit() {
    let new = program("    ", "\n").replace("        c2", "c2");
    let expected = [
        "~ v: white space changes: indentation 2 spaces -> 4 spaces a level",
        "~ v",
        "- | ····c2",
        "+ | c2",
    ];
    assert_eq!(changes(&edit(program("  ", "\n"), new)), expected);
}

#[test]
fn a_line_that_stays_while_the_others_move_is_an_edit() {
    let new = program("    ", "\n").replace("        c2", "    c2");
    let changes = changes(&edit(program("  ", "\n"), new));
    assert_eq!(changes[2..], ["- |     c2", "+ |     c2  (keeps its white space)"]);
}

#[test]
fn a_block_that_moves_into_or_out_of_an_if_is_the_edit_however_long_it_is() {
    let script = |indent: &str| {
        let block: String = (0..8).flat_map(|n| [indent.into(), format!("step{n}()\n")]).collect();
        format!("def run():\n  if dry:\n    log()\n{block}")
    };
    for (old, new) in [("  ", "    "), ("    ", "  ")] {
        let changes = changes(&edit(script(old), script(new)));
        assert_eq!(changes.iter().filter(|row| row.contains("step")).count(), 16, "{changes:#?}");
        assert_eq!(changes.len(), 17, "{changes:#?}");
    }
}

#[test]
fn a_secret_that_changes_does_not_pass_for_white_space() {
    let text = |ending, token| format!("{}login {token}{ending}", program("  ", ending));
    let plan = edit(text("\n", "Old7f3a9c1e5bQ"), text("\r\n", "New4d8b2a6f0cZ"));
    let rows = rows(&plan.variable("token", "New4d8b2a6f0cZ", true));
    assert_eq!(rows[0], "~ v: white space changes: line endings LF -> CRLF");
    assert!(rows.last().unwrap().contains("(sensitive value)"), "{rows:#?}");
}

fn configured(after: Value, expressions: &Value) -> MadeUp {
    let resources = json!([{"address": "demo_thing.main", "expressions": expressions}]);
    create(after).plan().field("configuration", json!({"root_module": {"resources": resources}}))
}

#[test]
fn defaults_are_counted_only_where_the_configuration_is_known_not_to_set_them() {
    let after = json!({"a": false, "b": 0, "c": "", "d": true, "set": false});
    let set = json!({"set": {"constant_value": false}});
    let expected = ["+ d = true", "+ set = false", "+ 3 false, 0 or empty by default: a, b, c"];
    assert_eq!(rows(&configured(after.clone(), &set)), expected);
    assert_eq!(rows(&create(after).plan()).len(), 5, "without a configuration");
    assert_eq!(rows(&configured(json!({"a": false}), &set)), ["+ a = false"], "one is no shorter");

    let rule = json!({"a": false, "b": 0, "set": "x".repeat(120)});
    let one = json!({"rule": [set]});
    let folds =
        |rules| rows(&configured(json!({"rule": rules}), &one)).concat().contains("default");
    assert!(folds(json!([rule])));
    assert!(!folds(json!([rule, rule])), "one of them is dynamic");
}

#[test]
fn only_a_replacement_has_the_zeros_counted_that_nothing_sets() {
    let before = json!({"a": false, "b": 0, "c": "", "on": true, "set": false, "zone": 1});
    let change = update(before, json!({"zone": 2}));
    let expressions = json!({"set": {"references": ["var.set"]}, "zone": {"constant_value": 2}});
    let resources = json!([{"address": "demo_thing.main", "expressions": expressions}]);
    let root = json!({"root_module": {"resources": resources}});
    let replacement = change.clone().replaced_by(json!([["zone"]])).plan();
    let expected = ["- on = true", "- set = false", "~ 3 null, empty, false or 0: a, b, c"];
    assert_eq!(rows(&replacement.clone().field("configuration", root.clone()))[1..], expected);
    for plan in [replacement, change.plan().field("configuration", root)] {
        assert!(rows(&plan).contains(&"- a = false".to_owned()), "{:#?}", rows(&plan));
    }
}

#[test]
fn all_that_is_counted_takes_one_row_and_names_what_the_author_sets_first() {
    let name = |kind: &str, at: usize| format!("{kind}_attribute_{at}");
    let after = (0..9).map(|at| (name("unset", at), false)).collect();
    let mut unknown: Value = (0..9).map(|at| (name("computed", at), true)).collect();
    unknown["vpc"] = true.into();
    let mut plan = configured(after, &json!({"vpc": {"references": ["var.vpc"]}}));
    plan.json["resource_changes"][0]["change"]["after_unknown"] = unknown;
    let row = "+ 9 false, 0 or empty by default: unset_attribute_0 and 8 more; \
               10 known after apply: vpc and 9 more";
    assert_eq!(rows(&plan), [row]);
}

#[test]
fn the_members_that_share_an_edit_are_always_named() {
    let side = |on| json!({"acls": on, "policy": on, "ignore": on, "restrict": on});
    let row = "~ v.* = true -> false  in 4 members: acls, ignore, policy, restrict";
    assert_eq!(rows(&edit(side(true), side(false))), [row]);
}

#[test]
fn a_repeat_that_would_take_more_rows_is_written_out() {
    let plan = create(json!({"tags": {"a": "1"}, "tags_all": {"a": "1", "b": "2"}})).plan();
    assert_eq!(rows(&plan)[1], r#"+ tags_all = { a = "1", b = "2" }"#);
}

fn list(element: impl Fn(usize) -> Value) -> Value {
    (0..6).map(|at| json!({"name": format!("e{at}"), "x": element(at)})).collect()
}

#[test]
fn an_edit_that_many_elements_have_is_said_once_after_the_odd_one() {
    let plan = edit(list(|_| json!(true)), list(|at| json!((at != 2).then_some(false))));
    let expected = [
        r#"~ v["e2"].x = true -> null"#,
        r#"~ v[*].x = true -> false  in 5 elements: ["e0"], ["e1"], ["e3"], ["e4"], ["e5"]"#,
    ];
    assert_eq!(rows(&plan), expected);
    assert_eq!(review(&plan.diff(), Detail::Expanded).matches("true -> false").count(), 5);
}

#[test]
fn numbers_that_shift_by_one_amount_are_said_once() {
    let rows = rows(&edit(list(|at| json!(10 * at)), list(|at| json!(10 * at + 8))));
    assert_eq!(rows, ["~ v[*].x: rises by 8, to 8, 18, 28, 38, 48, 58  in all 6 elements"]);
}

#[test]
fn a_word_that_many_values_replace_is_said_once() {
    let side = |word: &str, last: &str| {
        let values = ["@", "@-api", "a/@/@", "@.example.com", "workshop-@", last];
        "abcdef"
            .chars()
            .zip(values)
            .map(|(key, it)| (key, it.replace('@', word)))
            .collect::<Value>()
    };
    let plan = update(side("shop", "@ or shop"), side("store", "@ or shop")).plan();
    let expected = [
        r#"~ f = "shop or shop" -> "store or shop""#,
        r#"~ each "shop" -> "store" in 5 values:"#,
        r#"~ a = "store", b = "store-api", c = "a/store/store", d = "store.example.com", e = "workshop-store""#,
    ];
    assert_eq!(rows(&plan), expected);
}

#[test]
fn one_zero_is_shown_and_not_counted() {
    let change = update(json!({"on": false, "zone": 1}), json!({"zone": 2}));
    let zone = json!({"zone": {"constant_value": 2}});
    let configuration = configured(json!({}), &zone).json["configuration"].take();
    let plan = change.replaced_by(json!([["zone"]])).plan().field("configuration", configuration);
    assert_eq!(rows(&plan).last().unwrap(), "- on = false");
}

#[test]
fn what_is_set_by_hand_is_no_default() {
    let rule = json!({"rule": [{"a": false, "b": 0, "set": "x".repeat(120)}]});
    let plan = configured(json!({}), &json!({"rule": [{"set": {"constant_value": "y"}}]}));
    let plan = plan.drift(update(json!({"rule": []}), rule), json!([]));
    assert_eq!(rows(&plan)[..2], ["+ rule[0].a = false", "+ rule[0].b = 0"]);
}
