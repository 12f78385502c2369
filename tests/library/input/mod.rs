//! Files as people save them, and files that are not plans.

mod damage;

use plandiff::{Error, ErrorKind, Options, Plan, Schemas};
use serde_json::{Value, json};

use crate::support::{PROVIDER, outline, update};

/// Returns a plan that changes `v` from `"old"` to this.
fn plan_to(new: &str) -> Value {
    update(json!({"v": "old"}), json!({"v": new})).plan().json
}

fn line_for(new: &str) -> String {
    format!(r#"~ v = "old" -> "{new}""#)
}

/// Returns the outlines of all the plans in an input, joined.
fn read(input: impl Into<Vec<u8>>) -> Result<Vec<String>, Error> {
    let diff = |plan| plandiff::diff(&plan, &Options::default()).unwrap();
    let diffs = Plan::parse_all(input)?.into_iter().map(diff);
    Ok(diffs.flat_map(|diff| outline(&diff.resources[0])).collect())
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

#[test]
fn a_plan_is_read_however_it_was_saved() {
    let plan = plan_to("grüße 𝄞");
    let pretty = format!("{plan:#}\n");
    let marked = format!("\u{feff}{plan}\r\n");
    let cases: [(_, Vec<u8>); 13] = [
        ("UTF-8 with a mark", marked.clone().into()),
        ("UTF-16 LE", utf16(&marked, u16::to_le_bytes)),
        ("UTF-16 BE", utf16(&marked, u16::to_be_bytes)),
        ("indented", pretty.clone().into()),
        ("CRLF", pretty.replace('\n', "\r\n").into()),
        ("escaped", plan.to_string().replace('𝄞', r"\ud834\udd1e").into()),
        ("log lines", format!("[command]terraform show -json\n{pretty}::debug::exit 0\n").into()),
        ("repeated by a wrapper", format!("{plan}\n::debug::stdout: {plan}\n").into()),
        ("behind a timestamp", format!("2026-03-01T10:00:00Z {plan}\n").into()),
        ("indented behind a label", format!("[network] {pretty}").into()),
        ("behind a label", format!("[network] {plan}\n").into()),
        ("among JSON logs", format!("{{\"msg\":\"start\"}}\n{plan}\n{{\"msg\":\"end\"}}").into()),
        ("among braces", format!("{{{{ step }}}}\n{plan}\n}} done\n").into()),
    ];
    for (why, input) in cases {
        assert_eq!(read(input), Ok(vec![line_for("grüße 𝄞")]), "{why}");
    }
}

#[test]
fn several_plans_are_all_read_in_order() {
    let (a, b) = (plan_to("a"), plan_to("b"));
    let event = |plan| json!({"@level": "info", "type": "test_plan", "test_plan": plan});
    let other_event = json!({"@level": "info", "type": "test_run"});
    let cases = [
        ("one on each line", format!("{a}\n{b}\n")),
        ("with nothing between", format!("{a}{b}")),
        ("indented, with a log line between", format!("{a:#}\nINFO next module\n{b:#}")),
        ("each with its mark", format!("\u{feff}{a}\n\u{feff}{b}")),
        ("on one line behind labels", format!("[a] {a} [b] {b}\n")),
        (
            "from a test run",
            format!("{other_event}\n{}\n{other_event}\n{}\n", event(&a), event(&b)),
        ),
    ];
    for (why, input) in cases {
        assert_eq!(read(input.clone()), Ok(vec![line_for("a"), line_for("b")]), "{why}");
        let error = Plan::parse(input).unwrap_err();
        assert_eq!(error.to_string(), "expected one plan, but found 2", "{why}");
    }
}

#[test]
fn a_damaged_plan_beside_a_whole_one_is_not_passed_over() {
    let whole = plan_to("a").to_string();
    let (head, tail) = whole.split_at(whole.len() / 2);
    let cases = [
        ("cut off, last", format!("{whole}\n{head}")),
        ("cut off, first", format!("{head}\n{whole}")),
        ("cut off behind a label", format!("{whole}\n[b] {head}")),
        ("its first byte lost", format!("{}\n{whole}", whole.trim_start_matches('{'))),
        ("broken over two lines", format!("{whole}\n{head}\nINFO\n{tail}")),
    ];
    for (why, input) in cases {
        assert_eq!(read(input).map_err(|error| error.kind()), Err(ErrorKind::Malformed), "{why}");
    }
}

#[test]
fn the_self_contained_form_brings_its_schemas() {
    let block = json!({"attributes": {"v": {"type": "string", "sensitive": true}}});
    for version_key in ["plan_format_version", "format_version"] {
        let plan = json!({
            version_key: "1.2",
            "provider_format_version": "1.0",
            "provider_schemas": {PROVIDER: {"resource_schemas": {"demo_thing": {"block": block}}}},
            "resource_changes": plan_to("new")["resource_changes"],
        });
        let event = json!({"@level": "info", "type": "test_plan", "test_plan": plan});
        for input in [plan, event] {
            assert_eq!(read(input.to_string()).unwrap(), ["~ v = hidden"], "{version_key}");
        }
    }
}

#[test]
fn each_wrong_file_is_named_with_the_command_that_gives_the_right_one() {
    let cases = [
        ("PK\u{3}\u{4}\u{14}\0", "a binary plan"),
        ("", "empty"),
        (" \r\n", "empty"),
        ("  # a.b will be created\n\nPlan: 1 to add, 0 to change, 0 to destroy.", "text of a plan"),
        ("No changes. Your infrastructure matches the configuration.", "text of a plan"),
        (r#"{"@level":"info","@message":"Plan: 1 to add, 0","type":"version"}"#, "event stream"),
        (r#"{"format_version":"1.0","values":{"root_module":{}}}"#, "this is state"),
        (r#"{"format_version":"1.0"}"#, "an empty state"),
        (r#"{"version":4,"serial":3,"lineage":"x","resources":[]}"#, "raw state file"),
        (r#"{"format_version":"1.0","provider_schemas":{}}"#, "provider schemas"),
        (r#"{"n":{"sensitive":false,"type":"number","value":1}}"#, "terraform output -json"),
        (r#"{"values":{"sensitive":false,"value":1}}"#, "terraform output -json"),
        (r#"{"format_version":"1.0","valid":true,"error_count":0}"#, "terraform validate -json"),
        (r#"{"format_version":"1","errored":false,"needs_schema":false}"#, "plandiff's own"),
        (r#"{"format_version":"1","equal":true,"only_old":[]}"#, "plandiff's own"),
        (r#"{"remote_plan_format":1,"run_id":"r","hostname":"h"}"#, "HCP Terraform"),
        (r#"{"format_version":"1.2","errored":false}"#, "only a part of a plan"),
        (r#"{"planned_values":{"root_module":{}}}"#, "a part of one"),
        (
            r#"{"format_version":"1.2","planned_values":{"root_module":
                {"resources":[{"address":"a.b","provider_name":"a"}]}}}"#,
            "without its `resource_changes`",
        ),
        (r#"{"name":"web"}"#, "this JSON is not a plan"),
        ("[1, 2]", "this JSON is not a plan"),
        ("Error: no such file", "no line"),
    ];
    for (input, name) in cases {
        let error = Plan::parse(input).unwrap_err();
        let message = error.to_string();
        let is_helpful = message.contains(name) && message.contains("terraform show -json FILE");
        assert!(is_helpful, "{input}: {message}");
        let kind =
            if input.starts_with("PK") { ErrorKind::BinaryPlan } else { ErrorKind::WrongInput };
        assert_eq!(error.kind(), kind, "{input}");
    }
}

#[test]
fn a_plan_cut_off_anywhere_is_refused() {
    let whole = format!("{:#}", plan_to("new"));
    for end in 1..whole.len() {
        let head = whole.get(..end).unwrap();
        let error = Plan::parse(head).unwrap_err();
        assert!(error.to_string().contains("ends early"), "{head}: {error}");
    }
}

#[test]
fn text_in_another_encoding_is_refused() {
    let plan = plan_to("new").to_string();
    let cases = [
        ("Latin-1", plan.bytes().map(|byte| if byte == b'w' { 0xfc } else { byte }).collect()),
        ("UTF-16 without a mark", utf16(&plan, u16::to_le_bytes)),
        (
            "half a UTF-16 unit",
            [utf16(&format!("\u{feff}{plan}"), u16::to_le_bytes), vec![0]].concat(),
        ),
    ];
    for (why, input) in cases {
        assert!(read(input).unwrap_err().to_string().contains("save it as UTF-8"), "{why}");
    }
}

#[test]
fn a_later_minor_version_is_read_and_a_later_major_one_is_not() {
    let mut plan = plan_to("new");
    plan["format_version"] = "1.99".into();
    plan["novelty"] = json!([{"a": 1}]);
    assert_eq!(read(plan.to_string()), Ok(vec![line_for("new")]));

    plan["format_version"] = "2.0".into();
    let reshaped = json!({"format_version": "2.0", "resource_changes": {"a": 1}});
    for plan in [plan, reshaped] {
        assert_eq!(read(plan.to_string()).unwrap_err().kind(), ErrorKind::UnsupportedVersion);
    }
    let schemas = Schemas::parse(r#"{"format_version": "2.0", "provider_schemas": {}}"#);
    assert_eq!(schemas.unwrap_err().kind(), ErrorKind::UnsupportedVersion);
}

#[test]
fn an_error_gives_the_place_and_never_the_value() {
    let cases = [
        (r#""resource_changes": "hush-hush""#, "resource_changes"),
        (r#""errored": "hush-hush""#, "errored"),
        (r#""checks": [{"instances": "hush-hush"}]"#, "checks[0].instances"),
        (r#""resource_changes": [{"change": {"after": hush-hush}}]"#, "resource_changes[0]"),
        (r#""resource_changes": [{"change": {"after": {"hush": "a\q"}}}]"#, "resource_changes[0]"),
        (r#""resource_changes": [], "resource_changes": ["hush-hush"]"#, "repeated"),
    ];
    for (member, place) in cases {
        let input = format!("a log line\n{{\"format_version\": \"1.2\",\n{member}}}");
        let error = Plan::parse(input).unwrap_err();
        let message = format!("{error} {error:?}");
        assert_eq!(error.kind(), ErrorKind::Malformed, "{member}");
        assert!(message.contains("line 3, column") && message.contains(place), "{message}");
        assert!(!message.contains("hush"), "{message}");
    }
}

#[test]
fn a_file_that_is_not_schemas_is_refused_as_schemas() {
    let state = r#"{"format_version":"1.0","values":{}}"#.to_owned();
    for input in [plan_to("new").to_string(), state, String::new(), "PK\u{3}\u{4}".to_owned()] {
        let message = Schemas::parse(input.clone()).unwrap_err().to_string();
        assert!(message.contains("terraform providers schema -json"), "{input}: {message}");
    }
}

#[test]
fn a_second_plan_is_read_or_refused_but_never_dropped() {
    let first = r#"{"format_version":"1.2","resource_changes":[]}"#;
    let labelled = r#"[b] {"plan_format_version":"1.2","output_changes":{}}"#;
    assert_eq!(Plan::parse_all(format!("{first}\n{labelled}")).unwrap().len(), 2);
    assert!(Plan::parse_all(format!("{first}\n[{first}]")).is_err());
}

#[test]
fn what_looks_like_a_plan_is_never_taken_for_a_log_line() {
    let (whole, other) = (plan_to("a"), plan_to("b"));
    let quoted = Value::from(other.to_string());
    let cases = [
        (
            "in a JSON log's message",
            json!({"level": "stdout", "msg": quoted}).to_string(),
            "wrapped",
        ),
        (
            "in an event's message",
            json!({"@level": "info", "@message": quoted}).to_string(),
            "wrapped",
        ),
        ("under a key", json!({"unit": "db", "plan": other}).to_string(), "wrapped"),
        ("in a text log's quotes", format!("level=info msg={quoted}"), "wrapped"),
        ("as Python prints it", other.to_string().replace('"', "'"), "wrapped"),
        ("only in a workflow command", format!("::debug::stdout: {other}%0A"), "wrapped"),
        ("in an array", format!("[\n{other:#}\n]"), "not in an array"),
        ("encrypted", r#"{"meta":{},"encrypted_data":"AAAA"}"#.to_owned(), "tofu show -json"),
        ("a bookmark", r#"{"remote_plan_format":1}"#.to_owned(), "HCP Terraform"),
        ("its last lines", "  \"errored\": true\n}".to_owned(), "line"),
        ("one entry", other["resource_changes"][0].to_string(), "a part of one"),
        ("appended as UTF-16", other.to_string().replace('"', "\0\"\0"), "UTF-8"),
    ];
    for (why, piece, words) in cases {
        for input in [format!("{whole}\n{piece}\n"), format!("{piece}\n{whole}\n"), piece.clone()] {
            let message = read(input).expect_err(why).to_string();
            assert!(message.contains(words), "{why}: {message}");
        }
    }
}

#[test]
fn the_rest_of_a_plan_after_a_stray_brace_is_refused() {
    let plan = plan_to("a");
    for rest in [",\n\"x\": 1\n}", "\n\"x\": 1}", "}", "\n  ]\n}", "},\"complete\":false}"] {
        let message = read(format!("{plan:#}{rest}")).unwrap_err().to_string();
        assert!(message.contains("stray bracket"), "{rest}: {message}");
    }
}

#[test]
fn the_events_around_a_tested_plan_are_passed_over() {
    let events = [
        json!({"@level": "info", "test_state": {"provider_format_version": "1.0"}}),
        json!({"@level": "info", "test_plan": plan_to("a")}),
        json!({"@level": "info", "type": "resource_drift", "test_summary": {"errored": 0}}),
    ];
    assert_eq!(read(events.map(|it| it.to_string()).join("\n")), Ok(vec![line_for("a")]));
}

#[test]
fn a_plan_that_another_tool_has_altered_is_refused_with_the_cause() {
    let plan = plan_to("grüße");
    let pretty = format!("{plan:#}");
    let coloured = |text: &str| text.replace("\":", "\"\x1b[0m\x1b[1;39m:");
    let stamped: Vec<_> = pretty.lines().map(|line| format!("09:15:04Z {line}\n")).collect();
    let lost_quote = format!("\u{feff}{}\r\n", plan.to_string().replace("ße\"", "\u{ff83}?"));
    let cases: [(_, Vec<u8>); 6] = [
        ("gzip -dc", b"\x1f\x8b\x08\x00".to_vec()),
        ("colour codes", coloured(&pretty).into()),
        ("colour codes", format!("\x1b[1;39m{}", coloured(&pretty)).into()),
        ("colour codes", format!("\x1b[1;39m{}", coloured(&plan.to_string())).into()),
        ("a timestamp", stamped.concat().into()),
        ("PowerShell", utf16(&lost_quote, u16::to_le_bytes)),
    ];
    for (words, input) in cases {
        let message = read(input).unwrap_err().to_string();
        assert!(message.contains(words), "{words}: {message}");
    }
}

#[test]
fn no_key_is_special() {
    let key = "$serde_json::private::RawValue";
    let plan = update(json!({"v": {key: "old"}}), json!({"v": {key: "new"}})).plan();
    let lines = plan.field("variables", json!({key: {"value": {key: 1}}})).outline();
    assert!(lines.concat().contains(r#""old" -> "new""#), "{lines:?}");
}

#[test]
fn an_output_that_is_listed_twice_is_refused() {
    let input = r#"{"format_version": "1.2", "output_changes": {
        "a": {"actions": ["delete"]}, "\u0061": {"actions": ["no-op"]}}}"#;
    assert!(Plan::parse(input).unwrap_err().to_string().contains("(in `output_changes.a`)"));
}

#[test]
fn a_state_or_a_configuration_of_the_wrong_shape_does_not_stop_the_diff() {
    let module = json!({"resources": [1, {"values": 2}], "child_modules": {"a": 1}});
    let deep = (0..200).fold(json!({}), |module, _| json!({"child_modules": [module]}));
    for odd in [
        json!(1),
        json!([{}]),
        json!({"outputs": [], "root_module": module}),
        json!({"root_module": deep}),
    ] {
        for (key, value) in
            [("prior_state", json!({"values": odd})), ("configuration", odd.clone())]
        {
            let mut plan = plan_to("new");
            plan[key] = value;
            assert_eq!(read(plan.to_string()), Ok(vec![line_for("new")]), "{key}");
        }
    }
}

#[test]
fn modules_past_the_limit_are_refused_by_name() {
    let (open, close) = (r#"{"child_modules":["#.repeat(1_000_000), "]}".repeat(1_000_000));
    let state = format!(r#"{{"prior_state":{{"values":{{"root_module":{open}{close}}}}},"#);
    let error = Plan::parse(plan_to("new").to_string().replacen('{', &state, 1)).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Limit);
    assert!(error.to_string().contains("of prior_state nests"), "{error}");
}

#[test]
fn applyable_tells_a_refresh_from_a_normal_plan_with_nothing_left() {
    let drift = json!([update(json!({"v": 1}), json!({"v": 2})).0]);
    for (applyable, expected) in [(Value::Null, true), (json!(true), true), (json!(false), false)] {
        for changes in [Value::Null, json!([])] {
            let plan = json!({
                "format_version": "1.2", "applyable": applyable,
                "resource_changes": changes, "resource_drift": drift,
            });
            let diff = crate::support::diff_of(plan.to_string());
            assert_eq!(
                (diff.refresh_only, diff.summary.has_changes()),
                (expected, expected),
                "{plan}"
            );
        }
    }
}
