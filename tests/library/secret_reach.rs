//! An ordinary secret is hidden where a copy can have got to, and nowhere else.

use plandiff::Options;
use serde_json::{Value, json};

use crate::support::{MadeUp, create, entry, outline, plan};

const WORD: &str = "postgres";

fn refers(reference: &str) -> Value {
    json!({"references": [reference]})
}

/// Returns a plan in which `data.demo_read.a` is given the word as a secret and returns `result`,
/// and `demo_thing.main` has the word unmarked under an argument that is `expression`.
fn reading(result: &str, expression: &Value) -> MadeUp {
    let read = json!({
        "address": "data.demo_read.a", "mode": "data",
        "values": {"query": WORD, "result": result}, "sensitive_values": {"query": true},
    });
    let resource = |address, v: &Value| json!({"address": address, "expressions": {"v": v}});
    let root = json!({
        "variables": {"plain": {}},
        "resources": [
            resource("demo_thing.main", expression),
            resource("demo_thing.relay", &refers("data.demo_read.a.result")),
            resource("demo_thing.unrelated", &refers("var.plain")),
        ],
        "module_calls": {"m": {
            "expressions": {"given": refers("data.demo_read.a")},
            "module": {"variables": {"given": {}}, "outputs": {"o": {"expression": refers("var.given")}}},
        }},
    });
    (create(json!({"v": WORD})).plan())
        .field("prior_state", json!({"values": {"root_module": {"resources": [read]}}}))
        .field("configuration", json!({"root_module": root}))
}

fn is_hidden(plan: &MadeUp) -> bool {
    !plan.outline().concat().contains(WORD)
}

#[test]
fn a_word_is_hidden_downstream_of_where_its_mark_drops() {
    let cases = [
        ("a reference", refers("data.demo_read.a.result"), true),
        ("through a resource", refers("demo_thing.relay.v"), true),
        ("through a module", refers("module.m.o"), true),
        ("a local, which may be anything", refers("local.x"), true),
        ("a plain variable", refers("var.plain"), false),
        ("another resource", refers("demo_thing.unrelated.v"), false),
        ("a literal", json!({"constant_value": WORD}), false),
    ];
    for (why, expression, expected) in cases {
        assert_eq!(is_hidden(&reading(WORD, &expression)), expected, "{why}");
        assert!(!is_hidden(&reading("other", &expression)), "{why}: no mark drops");
    }
}

#[test]
fn a_word_is_hidden_where_the_configuration_does_not_say_where_values_come_from() {
    let unrelated = || reading(WORD, &refers("var.plain"));
    assert!(is_hidden(&unrelated().field("configuration", Value::Null)), "no configuration");

    let mut dynamic = unrelated();
    dynamic.json["resource_changes"][0]["change"]["after"] = json!({"rule": [{"user": WORD}]});
    assert!(is_hidden(&dynamic), "a dynamic block");

    let mut edited = unrelated();
    let stored = json!({"address": "demo_thing.main", "depends_on": ["data.demo_read.a"]});
    edited.json["prior_state"]["values"]["root_module"]["child_modules"] =
        json!([{"resources": [stored]}]);
    assert!(is_hidden(&edited), "a reference that only the state remembers");
}

#[test]
fn a_literal_is_no_copy_unless_it_is_the_secret() {
    let value = json!({"engine": WORD, "user": WORD, "echo": {"user": WORD}});
    let literal = json!({"constant_value": WORD});
    let resource =
        json!({"address": "demo_thing.main", "expressions": {"engine": literal, "user": literal}});
    let plan = (create(value).marks(json!({"user": true})).plan())
        .field("configuration", json!({"root_module": {"resources": [resource]}}));
    assert_eq!(
        plan.outline(),
        ["+ echo = {user = hidden}", r#"+ engine = "postgres""#, "+ user = hidden"]
    );
}

#[test]
fn a_sensitive_variable_reaches_only_what_refers_to_it() {
    for (reference, expected) in [("var.user", true), ("var.plain", false), ("local.x", false)] {
        let mut plan = create(json!({"v": WORD})).plan().variable("user", WORD, true);
        plan.json["configuration"]["root_module"]["resources"] =
            json!([{"address": "demo_thing.main", "expressions": {"v": refers(reference)}}]);
        assert_eq!(is_hidden(&plan), expected, "{reference}");
    }
}

#[test]
fn the_settings_in_a_marked_document_stay_in_its_resource() {
    let side = json!({"values": format!("engine: {WORD}\nsize: 1\n"), "echo": {"engine": WORD}});
    let release = entry(&["no-op"], side.clone(), side).marks(json!({"values": true}));
    let plan = plan([release.at("demo_thing.release"), create(json!({"v": WORD}))]);
    assert_eq!(plan.outline(), [r#"+ v = "postgres""#]);
}

#[test]
fn a_sensitive_output_is_followed_into_the_plan_that_gets_it_as_a_variable() {
    let exporter = plan([]).output("user", create(json!(WORD)).marks(json!(true))).parse();
    for (given, expected) in [(WORD, "+ v = hidden"), ("other", r#"+ v = "postgres""#)] {
        let user = create(json!({"v": WORD})).plan().variable("user", given, false).parse();
        let diff = plandiff::diff_all([&user, &exporter], &Options::default()).remove(0).unwrap();
        assert_eq!(outline(&diff.resources[0]), [expected]);
    }
}

#[test]
fn before_masks_no_mark_followed_a_reference() {
    let block = json!({"attributes": {"user": {"type": "string", "sensitive": true}, "v": {"type": "string"}}});
    let source = create(json!({"user": WORD})).without_masks().at("demo_thing.source");
    assert!(is_hidden(&plan([create(json!({"v": WORD})).without_masks(), source]).schema(block)));
}

#[test]
fn a_copy_is_found_after_a_flag_and_if_it_is_no_mere_word_inside_others() {
    let cases = [
        ("tigerlily2024", "mysql -ptigerlily2024 app", true),
        ("tigerlily2024", "user_tigerlily2024x", true),
        ("correct-horse-battery", "mycorrect-horse-battery2", true),
        ("tiger", "mysql -ptiger app", true),
        ("postgres", "postgresql://db", false),
        ("tiger", "big-atiger", false),
        ("eu-central-1", "eu-central-1a", false),
    ];
    for (secret, text, is_hidden) in cases {
        let plan = create(json!({"given": secret, "v": text})).marks(json!({"given": true})).plan();
        assert_eq!(!plan.outline().concat().contains(secret), is_hidden, "{text}");
    }
}

#[test]
fn an_address_that_a_sensitive_variable_may_only_mention_is_hidden_only_downstream() {
    let cases = [
        ("orders-db.eu-west-1.internal.example.com", false),
        ("https://hooks.example.com/9c1e5b2d7a", true),
        ("correct-horse-battery-staple-again", true),
        ("Summer1986", true),
    ];
    for (value, is_hidden_everywhere) in cases {
        let copy = || create(json!({"v": value}));
        let mut plan =
            plan([copy(), copy().at("module.m.demo_thing.main")]).variable("plain", value, false);
        let user =
            |name| json!([{"address": "demo_thing.main", "expressions": {"v": refers(name)}}]);
        let root = &mut plan.json["configuration"]["root_module"];
        root["resources"] = user("var.plain");
        root["module_calls"]["m"] = json!({
            "expressions": {"url": refers("var.plain")},
            "module": {"variables": {"url": {"sensitive": true}}, "resources": user("var.url")},
        });
        let diff = plan.diff();
        let hidden = diff.resources.iter().map(|it| outline(it) == ["+ v = hidden"]);
        assert_eq!(hidden.collect::<Vec<_>>(), [is_hidden_everywhere, true], "{value}");
    }
}

#[test]
fn a_sensitive_variable_marks_only_the_part_of_another_that_it_is_given() {
    let (password, network) = ("9b2e4d7c1aQ8", "net-0a1b2c3d4e5f");
    let database = json!({"users": [{"pw": password}], "net": network});
    for part in ["var.db.users[0].pw", r#"var.db["users"][0]["pw"]"#] {
        let copies = create(json!({"v": format!("login {password} {network}")}));
        let mut plan = copies.plan().variable("db", database.clone(), false);
        plan.json["configuration"]["root_module"]["module_calls"]["m"] = json!({
            "expressions": {"pw": {"references": [part, "var.db", "var.db"]}},
            "module": {"variables": {"pw": {"sensitive": true}}},
        });
        plan.assert_hides(password, part);
        assert!(plan.outline().concat().contains(network), "{part}");
    }
}
