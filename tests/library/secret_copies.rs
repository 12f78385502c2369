//! Unmarked copies of secrets: all are hidden, and as little else as is safe.

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};
use plandiff::Options;
use serde_json::{Value, json};

use crate::support::{
    Entry, MadeUp, assert_absent, base64_gzip, create, entry, every_format, outline, plan, update,
};

const SECRET: &str = "hush-hush-7f3a";

/// Returns a new resource whose `token` is marked and whose `copy` is not.
fn with_copy(token: impl Into<Value>, copy: impl Into<Value>) -> Entry {
    create(json!({"token": token.into(), "copy": copy.into()})).marks(json!({"token": true}))
}

fn copy_line(plan: &MadeUp) -> String {
    plan.outline().remove(0)
}

#[test]
fn only_the_span_or_leaf_that_matches_is_hidden() {
    let cases = [
        (json!(SECRET), "hidden"),
        (json!(format!("db://app:{SECRET}@host")), r#""db://app:(sensitive value)@host""#),
        (json!(format!("{SECRET} {SECRET}!")), r#""(sensitive value) (sensitive value)!""#),
        (json!({"user": "app", "pass": SECRET}), r#"{pass = hidden, user = "app"}"#),
        (json!(["a", [SECRET]]), r#"["a", [hidden]]"#),
        (json!({SECRET: 1}), "hidden"),
    ];
    for (copy, expected) in cases {
        let plan = with_copy(SECRET, copy).plan();
        assert_eq!(copy_line(&plan), format!("+ copy = {expected}"));
        plan.assert_hides(SECRET, expected);
    }
}

#[test]
fn a_copy_is_found_however_json_escapes_it() {
    let secret = "7f3a\"b\\<ü>/\n&c9d1";
    let spellings = [
        ("by serde", r#"7f3a\"b\\<ü>/\n&c9d1"#),
        ("by Go", r#"7f3a\"b\\\u003cü\u003e/\n\u0026c9d1"#),
        ("by Python", r#"7f3a\"b\\<\u00fc>/\n&c9d1"#),
        ("by PHP", r#"7f3a\"b\\<\u00fc>\/\n&c9d1"#),
    ];
    for (why, spelling) in spellings {
        let document = format!(r#"{{"pass": "{spelling}"}}"#);
        let nested = json!({"inner": document}).to_string();
        let script = format!("curl -d '{document}' host");
        for copy in [document, nested, script] {
            let plan = with_copy(secret, copy.clone()).plan();
            plan.assert_hides("7f3a", &format!("{why}: {copy}"));
            plan.assert_hides("c9d1", &format!("{why}: {copy}"));
        }
    }
}

#[test]
fn a_copy_is_found_in_base64() {
    let secret = "hush>>>hush???7f3a";
    let script = format!("#!/bin/sh\nexport TOKEN={secret}\n");
    let encodings = [
        ("alone", STANDARD.encode(secret)),
        ("for a URL", URL_SAFE_NO_PAD.encode(secret)),
        ("one byte on", STANDARD.encode(format!("a{secret}"))),
        ("two bytes on", STANDARD.encode(format!("a:{secret}"))),
        ("three bytes on", STANDARD.encode(format!("ab:{secret}\n"))),
        ("in a script", STANDARD.encode(&script)),
    ];
    for (why, encoded) in encodings {
        let middle = encoded.get(encoded.len() - 16..encoded.len() - 4).unwrap();
        for copy in [encoded.clone(), format!("Basic {encoded}")] {
            let plan = with_copy(secret, copy).plan();
            plan.assert_hides(middle, why);
            plan.assert_hides(secret, why);
        }
    }
    for encoded in [base64_gzip(&script), STANDARD.encode(STANDARD.encode(&script))] {
        let plan = with_copy(secret, encoded.clone()).plan();
        plan.assert_hides(&encoded, "under two encodings");
        plan.assert_hides(secret, "under two encodings");
    }
}

#[test]
fn what_a_marked_value_holds_or_encodes_is_secret_too() {
    let cases = [
        ("base64", json!(STANDARD.encode(SECRET))),
        ("a leaf of JSON", json!(json!({"db": [{"pass": SECRET}]}).to_string())),
        ("a leaf of YAML", json!(format!("db:\n  pass: {SECRET}\n"))),
        ("a later YAML document", json!(format!("a: 1\n---\npass: '{SECRET}'\n"))),
        ("YAML whose first key has a space", json!(format!("db user: app\npass: {SECRET}\n"))),
        ("a YAML list", json!(format!("- {SECRET}\n- b\n"))),
        ("JSON with a repeated key", json!(format!(r#"{{"p":"{SECRET}","b":1,"b":2}}"#))),
        ("JSON in base64", json!(STANDARD.encode(json!({"pass": SECRET}).to_string()))),
        ("base64 in YAML", json!(format!("data:\n  pass: {}\n", STANDARD.encode(SECRET)))),
        ("a member of a marked object", json!({"a": [SECRET]})),
        ("with a final newline", json!(format!("{SECRET}\n"))),
    ];
    for (why, token) in cases {
        let plan = with_copy(token, format!("x {SECRET}")).plan();
        assert_eq!(copy_line(&plan), r#"+ copy = "x (sensitive value)""#, "{why}");
    }
}

#[test]
fn a_secret_of_several_lines_is_found_indented_in_yaml() {
    let copy = |n| format!("replicas: {n}\nkey: |\n  hush-7f3a\n  hush-c9d1\n");
    let side = |n| json!({"token": "hush-7f3a\nhush-c9d1\n", "copy": copy(n)});
    let plan = update(side(1), side(2)).marks(json!({"token": true})).plan();
    assert_eq!(plan.outline(), ["~ copy<yaml>.replicas = 1 -> 2"]);
    plan.assert_hides("hush-", "a block scalar");
}

#[test]
fn in_its_own_resource_an_ordinary_secret_is_hidden_as_a_whole_word() {
    let cases = [
        ("under another key", "abc", json!({"name": "abc"}), "{name = hidden}"),
        ("too short to be sought", "abc", json!("x-abc"), r#""x-abc""#),
        ("in a document", "abc", json!("pin: abc\nn: 1"), r#""pin: (sensitive value)\nn: 1""#),
        ("a word", "admin", json!("admin@host"), r#""(sensitive value)@host""#),
        ("the start of a word", "admin", json!("administrator"), r#""administrator""#),
        ("before an underscore", "password", json!("password_policy"), r#""password_policy""#),
        ("before a letter that is not ASCII", "admin", json!("adminä"), r#""adminä""#),
        ("after an escape", "admin", json!("user%3Dadmin"), r#""user%3D(sensitive value)""#),
        ("a part of a key", "password", json!({"password-age": 1}), "{password-age = 1}"),
        ("all of a key", "amberpepper", json!({"amberpepper": 1}), "hidden"),
        ("in a document's key", "admin", json!("admin-id: 1\nn: 1"), r#""admin-id: 1\nn: 1""#),
        ("in a comment", "admin", json!("n: 1 # admin\n"), r#""n: 1 # (sensitive value)\n""#),
    ];
    for (why, secret, copy, expected) in cases {
        assert_eq!(
            copy_line(&with_copy(secret, copy).plan()),
            format!("+ copy = {expected}"),
            "{why}"
        );
    }
}

#[test]
fn a_copy_is_found_however_it_was_escaped_or_unescaped() {
    let cases = [
        ("Helm drops its backslash", r"7f3a\,c9d1", "7f3a,c9d1"),
        ("a URL is decoded", "7f3a%40c9d1", "7f3a@c9d1"),
        ("YAML doubles a quote", "7f3a'c9d1", "7f3a''c9d1"),
        ("Python", "7f3a'c9d1", r"7f3a\'c9d1"),
        ("a shell", "7f3a'c9d1", r"7f3a'\''c9d1"),
        ("HTML", "7f3a'&c9d1", "7f3a&#39;&amp;c9d1"),
        ("Compose doubles a dollar", "7f3a$c9d1", "7f3a$$c9d1"),
        ("a text is indented", "red green\nblue amber\n", "red green\r\n    blue amber"),
    ];
    for (why, secret, copy) in cases {
        let plan = with_copy(secret, format!("x {copy} y")).plan();
        assert_eq!(copy_line(&plan), r#"+ copy = "x (sensitive value) y""#, "{why}");
    }
}

#[test]
fn a_yaml_block_loses_only_the_span_of_its_secret() {
    let script = |token: &str| format!("runcmd:\n  - |\n    login {token}\n    ufw disable\n");
    for token in [SECRET.to_owned(), base64_gzip(SECRET)] {
        let line = copy_line(&with_copy(SECRET, script(&token)).plan());
        assert_eq!(line, format!("+ copy = {:?}", script("(sensitive value)")));
    }
}

#[test]
fn a_copy_of_a_marked_text_is_hidden_whole_though_a_secret_in_it_is_known() {
    let script = format!("#!/bin/sh\nlogin {SECRET}\nunlock amberpepper\n");
    let archive = base64_gzip(&format!("--PART\r\n\r\n{script}\r\n--PART--\r\n"));
    let server = create(json!({"user_data": archive})).at("demo_thing.server");
    let plan = plan([with_copy(script, ""), server]).variable("token", SECRET, true);
    plan.assert_hides("amberpepper", "nothing marks it alone");
}

#[test]
fn a_generated_word_or_a_urls_password_in_a_marked_text_is_a_secret() {
    let cases = [
        ("a token in a URL", "https://hooks.example.test/T0/b7f3a9c1e2", "b7f3a9c1e2"),
        ("a password in a URL", "db://app:amberpepper@host/app", "amberpepper"),
        ("one of Helm's list", r"a7f3a9c1e\,b7f3a9c1e", "b7f3a9c1e"),
    ];
    for (why, token, copy) in cases {
        assert_eq!(copy_line(&with_copy(token, copy).plan()), "+ copy = hidden", "{why}");
    }
}

#[test]
fn a_copy_that_changes_still_shows_as_changed() {
    type MakeCopy = fn(&str) -> String;
    let cases: [(MakeCopy, &[&str]); 4] = [
        (str::to_owned, &["~ copy = hidden"]),
        (|s| format!("a:{s}"), &[r#"~ copy = "a:(sensitive value)" -> "a:(sensitive value)""#]),
        (|s| json!({"a": s, "b": 1}).to_string(), &["~ copy<json>.a = hidden"]),
        (
            |s| format!("set -e\nlogin {s}\n"),
            &[
                r#"- copy[1] = "login (sensitive value)""#,
                r#"+ copy[1] = "login (sensitive value)""#,
            ],
        ),
    ];
    for (copy, expected) in cases {
        let side = |secret| json!({"token": secret, "copy": copy(secret)});
        let change = update(side("hush-hush-1"), side("hush-hush-2"));
        let plan = change.marks(json!({"token": true})).plan();
        assert_eq!(plan.outline(), [expected, &["~ token = hidden"]].concat());
        plan.assert_hides("hush-hush", expected[0]);
    }
}

#[test]
fn a_resource_and_its_drift_share_their_secrets() {
    let marked = update(json!({"token": SECRET}), json!({"token": "rotated-1"}));
    let marked = marked.marks(json!({"token": true}));
    let unmarked = update(json!({"note": SECRET}), json!({"note": "none"}));
    marked.clone().plan().drift(unmarked.clone(), json!([])).assert_hides(SECRET, "in the drift");
    unmarked.plan().drift(marked, json!([])).assert_hides(SECRET, "from the drift");
}

#[test]
fn an_import_id_may_be_a_secret() {
    let cases = [
        (SECRET, json!({"id": SECRET})),
        (SECRET, json!({"id": format!("app/{SECRET}")})),
        (SECRET, json!({"identity": {"key": SECRET}})),
        ("s3c", json!({"id": "s3c"})),
    ];
    for (secret, importing) in cases {
        let value = json!({"result": secret});
        let change = entry(&["no-op"], value.clone(), value).marks(json!({"result": true}));
        let plan = change.change("importing", importing.clone()).plan();
        assert_eq!(plan.diff().summary.import, 1);
        plan.assert_hides(secret, &importing.to_string());
    }
}

/// Returns plans with the secret, unmarked, somewhere other than `demo_thing.main`.
fn elsewhere(source: &[Entry]) -> [(&'static str, MadeUp); 4] {
    let text = format!("using {SECRET}");
    let other = create(json!({"note": text})).at("demo_thing.other");
    let base = || plan(source.to_vec());
    let check = json!({
        "address": {"to_display": "check.login"}, "status": "fail",
        "instances": [{
            "address": {"to_display": "check.login"}, "status": "fail",
            "problems": [{"message": text}],
        }],
    });
    let invocation = json!({"address": "action.demo_call.a", "config_values": {"note": text}});
    [
        ("another resource", plan([source, &[other]].concat())),
        ("an output", base().output("o", create(json!(text)))),
        ("a check's message", base().field("checks", [check])),
        ("an invocation", base().field("action_invocations", [invocation])),
    ]
}

#[track_caller]
fn assert_redacted(plan: &MadeUp, why: &str) {
    plan.assert_hides(SECRET, why);
    for (format, text) in every_format(&plan.diff()) {
        assert!(text.contains("using (sensitive value)"), "{why}, {format}:\n{text}");
    }
}

#[test]
fn a_sensitive_variable_is_hidden_across_the_plan() {
    for (why, plan) in elsewhere(&[]) {
        assert_redacted(&plan.clone().variable("token", SECRET, true), why);
        assert_redacted(&plan.clone().variable("db", json!({"pass": [SECRET]}), true), why);
        let open = plan.variable("token", SECRET, false).diff();
        assert!(format!("{open:?}").contains(SECRET), "{why}: not sensitive");
    }
}

#[test]
fn a_mark_in_an_entry_that_does_not_change_counts_across_the_plan() {
    let value = json!({"token": SECRET});
    let at_rest = entry(&["no-op"], value.clone(), value).marks(json!({"token": true}));
    for (why, plan) in elsewhere(&[at_rest]) {
        assert_redacted(&plan, why);
    }
}

#[test]
fn a_mark_in_the_state_or_the_configuration_counts_across_the_plan() {
    let stored = json!({"resources": [{
        "address": "module.a.data.demo_read.a", "mode": "data",
        "values": {"query": [SECRET]}, "sensitive_values": {"query": [true]},
    }]});
    let call = |expressions: Value, module: Value| json!({"module_calls": {"a": {"expressions": expressions, "module": module}}});
    let (literal, declared) =
        (json!({"constant_value": SECRET}), json!({"variables": {"v": {"sensitive": true}}}));
    let mut passed_on = call(json!({"v": {"references": ["var.plain"]}}), declared.clone());
    passed_on["variables"] = json!({"plain": {}});
    let modules = [
        call(json!({"v": literal}), declared.clone()),
        call(json!({}), json!({"variables": {"v": {"sensitive": true, "default": SECRET}}})),
        call(json!({}), call(json!({"v": literal}), declared)),
        call(json!({}), json!({"outputs": {"o": {"sensitive": true, "expression": literal}}})),
        passed_on,
    ];
    let states = [
        json!({"root_module": {"child_modules": [stored]}}),
        json!({"outputs": {"gone": {"sensitive": true, "value": SECRET}}}),
    ];
    let places = (modules.map(|root| ("configuration", json!({"root_module": root}))).into_iter())
        .chain(states.map(|values| ("prior_state", json!({"values": values}))));
    for (field, value) in places {
        for (why, plan) in elsewhere(&[]) {
            let plan = plan.variable("plain", SECRET, false).field(field, value.clone());
            assert_redacted(&plan, &format!("{why}, from {value}"));
        }
    }
}

#[test]
fn where_the_configuration_cannot_be_read_every_variable_may_be_the_sensitive_one() {
    for (why, plan) in elsewhere(&[]) {
        let misshapen = json!({"root_module": [{"variables": {"token": {"sensitive": true}}}]});
        assert_redacted(
            &plan.variable("token", SECRET, true).field("configuration", misshapen),
            why,
        );
    }
}

#[test]
fn one_plans_marks_count_in_the_others_of_its_run() {
    let exporter = plan([]).output("token", create(json!(SECRET)).marks(json!(true))).parse();
    for (why, user) in elsewhere(&[]) {
        let user = user.parse();
        for diff in plandiff::diff_all([&user, &exporter], &Options::default()) {
            assert_absent(&diff.unwrap(), &[SECRET], why);
        }
        for (old, new) in [(&user, &exporter), (&exporter, &user)] {
            let comparison = plandiff::compare(old, new, &Options::default()).unwrap();
            assert!(!format!("{comparison:?}").contains(SECRET), "{why}");
        }
    }
}

#[test]
fn an_ordinary_value_that_keeps_its_mark_hides_nothing_elsewhere() {
    let other = create(json!({"region": "eu-west-1"})).at("demo_thing.other");
    let diff = plan([with_copy("eu-west-1", "x"), other]).diff();
    assert_eq!(outline(&diff.resources[1]), [r#"+ region = "eu-west-1""#]);
}

#[test]
fn an_address_is_never_hidden() {
    let address = r#"demo_thing.main["production"]"#;
    let diff = with_copy("production", "production").at(address).plan().diff();
    assert_eq!(diff.resources[0].address, address);
    assert_eq!(outline(&diff.resources[0]), ["+ copy = hidden", "+ token = hidden"]);
}

#[test]
fn the_redacted_view_of_a_provider_stays_visible() {
    let side = |image: &str, secret: &str| {
        let body = |pass: &str| format!("image: {image}\npass: {pass}\n");
        json!({"yaml_body": body(secret), "yaml_body_parsed": body("(withheld)"), "log": secret})
    };
    let change = update(side("shop/web:1.0", "hush-hush-1"), side("shop/web:2.0", "hush-hush-2"));
    let plan = change.marks(json!({"yaml_body": true})).at("kubectl_manifest.web").plan();
    let view = r#"~ yaml_body_parsed<yaml>.image = "shop/web:1.0" -> "shop/web:2.0""#;
    assert_eq!(plan.outline(), ["~ log = hidden", "~ yaml_body = hidden", view]);
}

#[test]
fn a_copy_is_found_in_a_url_and_in_base64_inside_a_longer_text() {
    let padded = format!("{}{SECRET}{}", "x".repeat(50), "y".repeat(50));
    let encoded = STANDARD.encode(padded);
    let wrapped: Vec<_> =
        encoded.as_bytes().chunks(76).map(|l| str::from_utf8(l).unwrap()).collect();
    let cases = [
        (
            "percent-encoded",
            "p@ss/w0rd 7f3a",
            "db://u:p%40ss%2Fw0rd+7f3a@h".to_owned(),
            "db://u:_@h",
        ),
        ("wrapped", SECRET, format!("Part:\n  {}\n--", wrapped.join("\n  ")), r"Part:\n  _\n--"),
        ("gzipped", SECRET, format!("echo {} | zcat", base64_gzip(SECRET)), "echo _ | zcat"),
        (
            "decoded from the URL alphabet",
            "aHVzaD4-Pmh1c2g_Pz83ZjNh",
            "x hush>>>hush???7f3a".to_owned(),
            "x _",
        ),
    ];
    for (why, token, copy, expected) in cases {
        let expected = format!("+ copy = \"{}\"", expected.replace('_', "(sensitive value)"));
        assert_eq!(copy_line(&with_copy(token, copy).plan()), expected, "{why}");
    }
}

#[test]
fn the_keys_of_a_marked_map_are_hidden_in_a_copy_that_has_more_entries() {
    let plan = with_copy(json!({"amberpepper": 1}), json!({"amberpepper": 1, "default": 2})).plan();
    assert_eq!(copy_line(&plan), "+ copy = hidden");
    let alone = with_copy(json!({SECRET: 1, "b": 2}), format!("x {SECRET}")).plan();
    assert_eq!(copy_line(&alone), r#"+ copy = "x (sensitive value)""#);
}

#[test]
fn a_secret_that_is_also_an_attributes_name_does_not_hide_the_resource() {
    let plan = create(json!({"password": "x", "size": 1})).plan().variable("v", "password", true);
    assert_eq!(plan.outline(), [r#"+ password = "x""#, "+ size = 1"]);
}

#[test]
fn a_variable_is_hidden_as_a_key_in_a_plan_without_masks() {
    let plan = create(json!({"map": {SECRET: "a"}})).without_masks().plan();
    plan.variable("token", SECRET, true).assert_hides(SECRET, "as a key");
}

#[test]
fn a_mask_of_the_wrong_length_hides_a_list_that_is_only_forgotten() {
    let forgotten = entry(&["forget"], json!({"list": [SECRET]}), Value::Null);
    let plan = forgotten.change("before_sensitive", json!({"list": [false, true]})).plan();
    plan.assert_hides(SECRET, "forgotten");
}

#[test]
fn a_short_secret_keeps_its_key_inside_a_document() {
    for (why, old, new) in [
        ("base64", STANDARD.encode("hunter1\n"), STANDARD.encode("hunter2\n")),
        ("JSON", r#"["hunter1"]"#.to_owned(), r#"["hunter2"]"#.to_owned()),
    ] {
        let side = |secret, copy| json!({"pw": secret, "echo": {"pw": copy}});
        let change = update(side("hunter1", old), side("hunter2", new)).marks(json!({"pw": true}));
        change.plan().assert_hides("hunter", why);
    }
}

#[test]
fn a_copy_is_found_in_any_run_of_base64() {
    let twice =
        STANDARD.encode(format!(r#"{{"auth":"{}"}}"#, STANDARD.encode(format!("u:{SECRET}"))));
    let long = STANDARD.encode(format!("{}{SECRET}{}", "x".repeat(50), "y".repeat(20)));
    let (first, rest) = long.split_at(76);
    let url_safe = base64_gzip(&format!("{SECRET} ???>>>")).replace('+', "-").replace('/', "_");
    for (why, run) in
        [("twice", twice), ("wrapped", format!("{first}\n{rest}")), ("gzip", url_safe)]
    {
        let plan = with_copy(SECRET, format!("echo '{run}' | base64 -d")).plan();
        assert_eq!(copy_line(&plan), r#"+ copy = "echo '(sensitive value)' | base64 -d""#, "{why}");
    }
}

#[test]
fn more_parts_of_a_secret_are_secrets() {
    let cases = [
        ("a plus left in a URL", "7f3a+qP9/vX7m".to_owned(), json!("db://u:7f3a+qP9%2FvX7m@h")),
        ("a document's key", format!(r#"{{"{SECRET}":"admin"}}"#), json!({SECRET: "admin"})),
        ("single quotes", format!("#!/bin/sh\nlogin -p'{SECRET}'\n"), json!(SECRET)),
    ];
    for (why, token, copy) in cases {
        with_copy(token, copy).plan().assert_hides("7f3a", why);
    }
}

#[test]
fn many_secrets_that_end_alike_do_not_hide_what_only_ends_like_them() {
    let host = format!("{}.example.test/app", "a-long-host-name-".repeat(5));
    let urls: Vec<_> = (0..3000).map(|n| format!("db://u:{n:08}@{host}")).collect();
    let plan = with_copy(urls, host.clone()).plan();
    assert_eq!(copy_line(&plan), format!("+ copy = \"{host}\""));
}

#[test]
fn a_secret_is_learned_from_a_value_that_is_given_though_called_unknown() {
    let checks = json!([{"status": "fail", "problems": [{"message": SECRET}]}]);
    let plan = with_copy(SECRET, SECRET).unknown(json!(true)).plan().field("checks", checks);
    plan.assert_hides(SECRET, "in a check's message");
}

#[test]
fn base64_is_read_whatever_its_signs_are_and_however_they_are_escaped() {
    let secret = "da:yWKzf[>>jrY:S42vS";
    for before in [&b"user:"[..], b"\xff", b"\xfb\xef", b"abc?"] {
        let encoded = STANDARD.encode([before, secret.as_bytes()].concat());
        let spellings = [
            encoded.replace('+', "%2B").replace('/', "%2F").replace('=', "%3D"),
            encoded.replace('+', "\\u002B"),
            encoded.replace('/', "\\/"),
        ];
        for spelling in spellings {
            let copy = create(json!({"v": format!("https://h/?t={spelling}")}));
            let middle = encoded.get(encoded.len() - 12..encoded.len() - 5).unwrap();
            copy.plan().variable("pw", secret, true).assert_hides(middle, &spelling);
        }
    }
}

#[test]
fn base64_in_a_longer_text_is_read_however_narrowly_it_is_wrapped() {
    let once = STANDARD.encode(format!("the password is {SECRET}, as ever"));
    for encoded in [STANDARD.encode(&once), once] {
        for width in [16, 20, 32, 64] {
            let lines = encoded.as_bytes().chunks(width).map(|it| str::from_utf8(it).unwrap());
            let lines: Vec<_> = lines.collect();
            let copy = create(json!({"v": format!("echo '{}' > f", lines.join("\n  "))}));
            let plan = copy.plan().variable("pw", SECRET, true);
            plan.assert_hides(lines[lines.len() / 2], &format!("{width} columns"));
        }
    }
}
