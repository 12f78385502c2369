//! Plain changes: numbers, nulls, unknown values and characters that a terminal would act on.

use plandiff::escape;
use serde_json::json;

use crate::support::{attributes, create, diff_of, every_format, outline, update};

#[test]
fn a_large_value_that_recurs_is_diffed_by_what_it_is_at_each_place() {
    let large = |last: &str| json!({"text": "x".repeat(300), "z": last});
    let at = |key: &str, last| json!({key: large(last)});
    let before = json!({
        "a": at("k", "old"), "b": at("k", "old"), "c": at("k", "old"), "d": at("k", "odd"),
        "e": at("j", "old"), "f": at("k", "old"),
    });
    let mut after = before.clone();
    for name in ["a", "b", "d", "f"] {
        after[name] = at("k", "new");
    }
    after["e"] = at("j", "new");
    let edit = |path, old| format!(r#"~ {path}.z = "{old}" -> "new""#);
    let edits = [("a.k", "old"), ("b.k", "old"), ("d.k", "odd"), ("e.j", "old"), ("f.k", "old")];
    assert_eq!(update(before, after).plan().outline(), edits.map(|(path, old)| edit(path, old)));

    let twice = json!({"a": at("k", "q"), "b": at("k", "q")});
    let diff = create(twice).marks(json!({"b": {"k": {"z": true}}})).plan().diff();
    assert!(diff.resources[0].root().get("b").unwrap().contains_secret());
}

#[test]
fn numbers_are_compared_and_printed_digit_for_digit() {
    let cases = [
        ("9007199254740992", "9007199254740993"),
        ("18446744073709551616001", "18446744073709551616002"),
        ("0.10000000000000000000000001", "0.10000000000000000000000002"),
    ];
    for (old, new) in cases {
        let side = |name: &str| json!({"n": name, "doc": format!("[{name}!]")});
        let plan = update(side("OLD"), side("NEW")).plan().text();
        let plan = plan.replace("OLD!", old).replace("NEW!", new);
        let diff = diff_of(plan.replace(r#""OLD""#, old).replace(r#""NEW""#, new));
        let expected = ["doc<json>[0]", "n"].map(|path| format!("~ {path} = {old} -> {new}"));
        assert_eq!(outline(&diff.resources[0]), expected);
        for (format, text) in every_format(&diff) {
            assert!(text.matches(new).count() >= 2, "{format}:\n{text}");
        }
    }
}

#[test]
fn absent_null_and_empty_all_differ_in_a_map() {
    let cases = [
        (json!({}), json!({"k": null}), "+ v.k = null"),
        (json!({"k": null}), json!({}), "- v.k = null"),
        (json!({"k": null}), json!({"k": ""}), r#"~ v.k = null -> """#),
        (json!({"k": null}), json!({"k": "null"}), r#"~ v.k = null -> "null""#),
        (json!({"k": []}), json!({"k": null}), "~ v.k = [] -> null"),
    ];
    for (before, after, expected) in cases {
        let plan = update(json!({"v": before}), json!({"v": after})).plan();
        assert_eq!(plan.schema(attributes(json!({"v": ["map", "dynamic"]}))).outline(), [expected]);
    }
}

#[test]
fn a_null_attribute_is_one_that_is_not_set() {
    let plan =
        update(json!({"a": null, "b": "", "c": null}), json!({"a": "", "b": null, "c": null}));
    let plan = plan.plan().schema(attributes(json!({"a": "string", "b": "string", "c": "string"})));
    assert_eq!(plan.outline(), [r#"+ a = """#, r#"- b = """#]);
    let text = plan.terraform();
    assert!(text.contains(r#"+ a = """#) && text.contains(r#"- b = """#), "{text}");
}

#[test]
fn an_unknown_value_is_neither_removed_nor_null() {
    let cases = [
        ("left out", json!({"v": 1}), json!({}), json!(true), "~ v = 1 -> unknown"),
        ("was null", json!({"v": null}), json!({}), json!(true), "+ v = unknown"),
        ("a whole list", json!({"v": [1]}), json!({}), json!(true), "~ v = [1] -> unknown"),
        ("a new key", json!({"v": {}}), json!({"v": {}}), json!({"k": true}), "+ v.k = unknown"),
        (
            "null holds its place",
            json!({"v": [1, 2]}),
            json!({"v": [1, null]}),
            json!([false, true]),
            "~ v[1] = 2 -> unknown",
        ),
        (
            "beside a real null",
            json!({"v": [null]}),
            json!({"v": [null, null]}),
            json!([false, true]),
            "+ v[1] = unknown",
        ),
    ];
    for (why, before, after, mask, expected) in cases {
        let plan = update(before, after).unknown(json!({"v": mask})).plan();
        assert_eq!(plan.outline(), [expected], "{why}");
    }
}

#[test]
fn no_format_holds_a_control_or_bidirectional_character() {
    let odd = "a\0\u{1b}[2J\r\u{7f}\u{9b}\u{202e}\u{2066}z";
    let change = update(
        json!({odd: 1, "lines": "x\ny", "doc": "{}"}),
        json!({odd: odd, "lines": format!("x\n{odd}"), "doc": json!({odd: odd}).to_string()}),
    );
    let check =
        json!({"address": {"to_display": odd}, "status": "fail", "problems": [{"message": odd}]});
    let change = change.replaced_by(json!([[odd]])).at(&format!("{odd}.{odd}"));
    let change = ["previous_address", "deposed", "action_reason", "mode"]
        .into_iter()
        .fold(change, |change, field| change.field(field, odd))
        .change("importing", json!({"id": odd}));
    let diff = change.plan().output(odd, create(json!(odd))).field("checks", [check]).diff();

    let mut texts = every_format(&diff);
    texts.extend(diff.anomalies.iter().map(|anomaly| ("an anomaly", anomaly.to_string())));
    texts.push(("escape::line", escape::line(odd).into_owned()));
    for (format, text) in texts {
        let raw = text.chars().find(|&c| odd.contains(c) && !c.is_ascii_graphic());
        assert_eq!(raw, None, "{format}:\n{text:?}");
    }
}

#[test]
fn an_inserted_block_starts_and_ends_where_a_person_would_put_it() {
    let cases = [
        ("braces", "a {\n  x\n}\n", "b {\n  x\n}\n", "c {\n  x\n}\n"),
        (
            "a shared first line",
            "location {\n  a\n}\n\n",
            "location {\n  b\n}\n\n",
            "location {\n  c\n}\n",
        ),
        ("tags", "<r>\n <i>a</i>\n</r>\n", "<r>\n <i>b</i>\n</r>\n", "<r>\n <i>c</i>\n</r>\n"),
    ];
    for (why, first, block, last) in cases {
        let [short, long] = ["", block].map(|block| json!({"v": format!("{first}{block}{last}")}));
        for change in [update(short.clone(), long.clone()), update(long, short)] {
            let diff = change.plan().diff();
            let lines = diff.resources[0].root().get("v").unwrap().children();
            let changed =
                lines.filter(|line| line.is_noteworthy()).map(|line| line.text().unwrap());
            let changed: Vec<_> = changed.map(|text| text.latest().as_str()).collect();
            assert_eq!(changed, block.lines().collect::<Vec<_>>(), "{why}");
        }
    }
}

#[test]
fn a_character_that_draws_nothing_is_escaped_where_it_is_the_change() {
    let cases = [
        ("☕", "☕\u{fe0f}", r"\ufe0f"),
        ("admin", "admin\u{3164}", r"\u3164"),
        ("a", "a\u{34f}", r"\u034f"),
    ];
    for (old, new, escaped) in cases {
        for around in ["_", "x\nrole _ here\n"] {
            let [old, new] = [old, new].map(|text| json!({"v": around.replace('_', text)}));
            for (format, text) in crate::support::every_format(&update(old, new).plan().diff()) {
                assert!(text.contains(escaped) || format == "json", "{format}:\n{text}");
            }
        }
    }
}

#[test]
fn an_empty_string_is_printed_as_null_only_under_a_schema_that_terraform_takes_for_legacy() {
    let attribute = |of| json!({"attributes": {"f": {"type": of}}});
    let block = |mode| json!({"block_types": {"f": {"nesting_mode": mode, "block": {}}}});
    let cases = [
        (attribute(json!(["list", ["list", "string"]])), "null"),
        (attribute(json!(["list", ["tuple", ["string"]]])), "null"),
        (attribute(json!(["list", ["list", ["list", "string"]]])), r#""""#),
        (attribute(json!(["list", ["object", {"a": "dynamic"}]])), r#""""#),
        (block("single"), "null"),
        (block("group"), r#""""#),
    ];
    for (mut schema, expected) in cases {
        schema["attributes"]["m"] = json!({"type": ["map", "string"]});
        let text = crate::support::create(json!({"m": {"a": ""}}))
            .plan()
            .schema(schema.clone())
            .terraform();
        assert!(text.contains(&format!(r#"+ "a" = {expected}"#)), "{schema}:\n{text}");
    }
}
