//! JSON, YAML, base64 and lines inside strings.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::json;

use crate::support::{base64_gzip, json, update};

fn edit(before: &str, after: &str) -> Vec<String> {
    update(json!({"v": before}), json!({"v": after})).plan().outline()
}

#[test]
fn a_document_is_diffed_by_its_structure() {
    let cases = [
        ("JSON", r#"{"a": {"b": [@]}}"#, "~ v<json>.a.b[0] = 1 -> 2"),
        ("indented JSON", "\n  [\n    @\n  ]\n", "~ v<json>[0] = 1 -> 2"),
        ("JSON in JSON", r#"{"a": "{\"b\": @}"}"#, "~ v<json>.a<json>.b = 1 -> 2"),
        ("YAML", "a:\n  b:\n  - @\n", "~ v<yaml>.a.b[0] = 1 -> 2"),
        ("from yamlencode", "\"a\":\n  \"b\": @\n", "~ v<yaml>.a.b = 1 -> 2"),
        ("after a comment", "# Sizes.\na: @\n", "~ v<yaml>.a = 1 -> 2"),
        ("several documents", "a: 0\n---\na: @\n", "~ v<yaml>[1].a = 1 -> 2"),
        ("YAML in YAML", "a: |\n  b: @\n  c: 0\n", "~ v<yaml>.a<yaml>.b = 1 -> 2"),
        ("JSON in YAML", "a: '{\"b\": @}'\n", "~ v<yaml>.a<json>.b = 1 -> 2"),
        ("YAML in JSON", r#"{"a": "b: @\nc: 0\n"}"#, "~ v<json>.a<yaml>.b = 1 -> 2"),
    ];
    for (why, text, expected) in cases {
        assert_eq!(edit(&text.replace('@', "1"), &text.replace('@', "2")), [expected], "{why}");
    }
}

#[test]
fn a_change_to_an_anchor_shows_wherever_it_is_used() {
    let lines = edit("a: &x {n: 1}\nb: *x\n", "a: &x {n: 2}\nb: *x\n");
    assert_eq!(lines, ["~ v<yaml>.a.n = 1 -> 2", "~ v<yaml>.b.n = 1 -> 2"]);
}

#[test]
fn yaml_scalars_keep_their_spelling() {
    let cases = [
        ("1.1", "1.10"),
        ("true", r#""true""#),
        ("755", "0755"),
        ("0755", r#""0755""#),
        ("yes", r#""yes""#),
        ("null", r#""null""#),
        ("1000", "1e3"),
        ("${N}", r#""${N}""#),
    ];
    for (old, new) in cases {
        let lines = edit(&format!("a: {old}\nb: 0\n"), &format!("a: {new}\nb: 0\n"));
        assert_eq!(lines, [format!("~ v<yaml>.a = {old} -> {new}")]);
    }
}

#[test]
fn a_change_of_layout_alone_is_told_as_such() {
    let cases = [
        ("white space", r#"{"a":1}"#, r#"{ "a": 1 }"#, "json"),
        ("line endings", "{\n\"a\": 1\n}", "{\r\n\"a\": 1\r\n}", "json"),
        ("key order", r#"{"a":1,"b":2}"#, r#"{"b":2,"a":1}"#, "json"),
        ("escapes", r#"["<"]"#, r#"["\u003c"]"#, "json"),
        ("indentation and order", "a:\n  x: 1\nb: 2\n", "b: 2\na:\n    x: 1\n", "yaml"),
        ("quotes that mean nothing", "a: web\nb: 2\n", "a: 'web'\nb: 2\n", "yaml"),
    ];
    for (why, before, after, encoding) in cases {
        assert_eq!(edit(before, after), [format!("~ v<{encoding}> layout")], "{why}");
    }
}

#[test]
fn a_change_of_meaning_is_never_told_as_one_of_layout() {
    let cases = [
        ("a tag", "a: !Ref x\nb: 0\n", "a: !Sub x\nb: 0\n"),
        ("a tag on a list", "a: !And [x]\nb: 0\n", "a: !Or [x]\nb: 0\n"),
        ("a repeated key", "a: 1\na: 2\n", "a: 9\na: 2\n"),
        ("the kind of a key", "1: x\nb: 0\n", "'1': x\nb: 0\n"),
        ("a merge key in quotes", "<<: {a: 1}\nb: 0\n", "'<<': {a: 1}\nb: 0\n"),
        ("a date in quotes", "a: 2026-03-01\nb: 0\n", "a: '2026-03-01'\nb: 0\n"),
        ("chomping", "a: |\n  x\nb: 0\n", "a: |-\n  x\nb: 0\n"),
        ("the order of documents", "a: 1\n---\nb: 2\n", "b: 2\n---\na: 1\n"),
        ("the header of cloud-init", "#cloud-config\na: 1\nb: 0\n", "a: 1\nb: 0\n"),
        ("text after JSON", r#"{"a":1} x"#, r#"{"a":1} y"#),
        ("the order of a JSON list", "[1,2]", "[2,1]"),
    ];
    for (why, before, after) in cases {
        let lines = edit(before, after);
        assert!(!lines.is_empty() && !lines.concat().contains("layout"), "{why}: {lines:?}");
    }
}

#[test]
fn prose_and_scripts_that_parse_as_yaml_stay_text() {
    let cases = [
        "#!/bin/sh\nusage: run @\n",
        "Note: this is step @\nWarning: it takes a while\n",
        "- buy @ apples\n- go home\n",
        "server {\n  listen: @;\n}\n",
    ];
    for text in cases {
        let lines = edit(&text.replace('@', "1"), &text.replace('@', "2"));
        let is_by_line = lines[0].starts_with("- v[") && lines[1].starts_with("+ v[");
        assert!(is_by_line && lines.len() == 2, "{lines:?}");
    }
}

#[test]
fn base64_is_decoded_when_it_holds_several_lines() {
    type Encode = fn(&str) -> String;
    let encodings: [(_, Encode); 2] =
        [("base64", |text| STANDARD.encode(text)), ("base64gzip", base64_gzip)];
    for (name, encode) in encodings {
        let lines = edit(&encode("set -e\nrun 1\n"), &encode("set -e\nrun 2\n"));
        let expected =
            [format!(r#"- v<{name}>[1] = "run 1""#), format!(r#"+ v<{name}>[1] = "run 2""#)];
        assert_eq!(lines, expected);
        let lines = edit(&encode("a: 1\nb: 0\n"), &encode("a: 2\nb: 0\n"));
        assert_eq!(lines, [format!("~ v<{name}><yaml>.a = 1 -> 2")]);
    }
}

#[test]
fn other_base64_stays_as_it_is() {
    let cases: [(_, [&[u8]; 2]); 2] =
        [("one line", [b"one", b"two"]), ("binary", [b"\x00\n\xff", b"\x01\n\xff"])];
    for (why, sides) in cases {
        let [old, new] = sides.map(|side| STANDARD.encode(side));
        assert_eq!(edit(&old, &new), [format!(r#"~ v = "{old}" -> "{new}""#)], "{why}");
    }
}

#[test]
fn one_edit_in_a_long_repetitive_text_is_one_line() {
    let half = "same\n".repeat(2000);
    let lines = edit(&format!("{half}old\n{half}"), &format!("{half}new\n{half}"));
    assert_eq!(lines, [r#"- v[2000] = "old""#, r#"+ v[2000] = "new""#]);
}

#[test]
fn a_document_is_one_record_with_both_strings() {
    let diff = update(json!({"v": "[1]"}), json!({"v": "[1, 2]"})).plan().diff();
    let expected = json!([{
        "path": ["v"], "action": "update", "before": "[1]", "after": "[1, 2]", "encoding": "json",
        "embedded": [{"path": [1], "action": "create", "after": 2}],
    }]);
    assert_eq!(json(&diff)["resources"][0]["changes"], expected);
}

#[test]
fn yaml_is_text_where_a_reader_could_see_more_than_its_values() {
    let cases = [
        ("a comment on a block scalar", "a: | # x\n  t\nb: 2\n", "a: | # y\n  t\nb: 2\n"),
        (
            "a merge moves",
            "a: &a {x: 1}\nb:\n  <<: *a\n  x: 2\n",
            "a: &a {x: 1}\nb:\n  x: 2\n  <<: *a\n",
        ),
        ("a line break of YAML 1.1", "a: 1\nb: \"x\"\n", "a: 1\nb: \"x\u{85}\"\n"),
        ("one of two keys is quoted", "a: {on: 1}\nb: {'on': 1}\n", "a: {'on': 1}\nb: {on: 1}\n"),
        ("it starts like JSON", "{\n\"a\": 1,\n}\n", "{\n\"a\": 1\n,}\n"),
        ("a directive", "%YAML 1.1\n---\na: 1\n", "%YAML 1.2\n---\na: 1\n"),
        ("a block scalar is cut off", "a: 1\nb: |\n  t\n", "a: 1\nb: |\n  t"),
    ];
    for (why, before, after) in cases {
        let lines = update(json!({"v": before}), json!({"v": after})).plan().outline();
        assert!(!lines.is_empty() && !lines.concat().contains("<yaml>"), "{why}: {lines:?}");
    }
}

#[test]
fn a_hash_in_a_value_is_no_comment() {
    let side = |n: u8| json!({"v": format!("# kept\na: \"x #{n}\" # kept\nb: |\n  # {n}\n")});
    let lines = update(side(1), side(2)).plan().outline();
    assert!(lines.iter().all(|line| line.contains("<yaml>")), "{lines:?}");
}

#[test]
fn scalars_that_yaml_1_1_reads_otherwise_differ_from_their_quoted_forms() {
    let quoted = ["0X1F", "0O17", "+.inf", "=", "<<", "2001-12-14t21:59:43Z"];
    let cases = quoted.map(|it| (it.to_owned(), format!("'{it}'")));
    let tagged = [("!!str null", "!!str"), ("!!str ~", "!!str null")];
    for (old, new) in cases.into_iter().chain(tagged.map(|(a, b)| (a.into(), b.into()))) {
        let side = |scalar| json!({"v": format!("a: 1\nb: {scalar}\n")});
        let lines = update(side(&old), side(&new)).plan().outline();
        assert!(lines.concat().contains("<yaml>.b"), "{old}: {lines:?}");
    }
}

#[test]
fn a_change_of_syntax_or_encoding_is_recorded_beside_an_edit() {
    use plandiff::tree::Recoding;

    let plain = |text| base64::Engine::encode(&base64::engine::general_purpose::STANDARD, text);
    let gzip = crate::support::base64_gzip;
    let cases = [
        ("{\n\"a\": 1\n}".into(), "{\n\"a\": 2,\n}".into(), Some(Recoding::FromJson)),
        ("a: 1\nb: 1\n".into(), r#"{"a":2,"b":1}"#.into(), Some(Recoding::ToJson)),
        (gzip("echo a\necho b\n"), plain("echo a\necho c\n"), Some(Recoding::FromGzip)),
        (plain("echo a\necho b\n"), gzip("echo a\necho c\n"), Some(Recoding::ToGzip)),
        (
            plain("echo a\necho b\n"),
            plain("echo a\necho c\n").replace('=', ""),
            Some(Recoding::Base64Style),
        ),
        ("a: 1\nb: 1\n".into(), "b: 2\na: 1\n".into(), Some(Recoding::KeyOrder)),
        ("a: 1\nb: 1\n".into(), "a: 1\nc: 1\nb: 2\n".into(), None),
    ];
    for (before, after, expected) in cases {
        let diff = update(json!({"v": before}), json!({"v": after})).plan().diff();
        assert_eq!(diff.resources[0].root().get("v").unwrap().recoding(), expected, "{after}");
    }
}

#[test]
fn a_changed_comment_is_told_with_its_place() {
    let cases: [(_, _, &[&str]); 6] = [
        ("a: 1 #@ 3\nb: 2\n", "a: 1 #@ 300\nb: 2\n", &[r##"~ ["beside a"] = "#@ 3" -> "#@ 300""##]),
        (
            "a: 1 # x\nb: 2\n",
            "a: 1\nb: 2 # x",
            &[r##"- ["beside a"] = "# x""##, r##"+ ["beside b"] = "# x""##],
        ),
        (
            "a: 1 # x\nb: 2\n",
            "# x\na: 1\nb: 2\n",
            &[r##"+ ["above a"] = "# x""##, r##"- ["beside a"] = "# x""##],
        ),
        ("a:\n- 1\n- 2\n", "a:\n- 1\n# x\n- 2\n", &[r##"+ ["above a[1]"] = "# x""##]),
        ("a: |\n  t\n# x\nb: 2\n", "a: |\n  t\nb: 2\n", &[r##"- ["above b"] = "# x""##]),
        ("a: 1\nb: 2\n", "a: 1\nb: 2\n# x\n", &[r##"+ ["at the end"] = "# x""##]),
    ];
    for (before, after, expected) in cases {
        let lines = update(json!({"v": before}), json!({"v": after})).plan().outline();
        let lines: Vec<_> = lines.iter().map(|line| line.replace("v<comments>", "")).collect();
        assert_eq!(lines, expected, "{after}");
    }
}
