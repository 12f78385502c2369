//! What a plan says besides its values. Nothing that is news may read as "no changes".

use plandiff::Options;
use plandiff::digest::Detail;
use serde_json::{Value, json};

use crate::support::{
    Entry, MadeUp, NOTHING, create, diff_of, entry, every_format, json, outline, plan, review,
    terraform, update,
};

fn kept() -> Entry {
    entry(&["no-op"], json!({"v": 1}), json!({"v": 1}))
}

fn checked(status: &str) -> MadeUp {
    let address = json!({"to_display": "check.health"});
    let instance = json!({"address": address, "status": status, "problems": [{"message": "down"}]});
    kept()
        .plan()
        .field("checks", json!([{"address": address, "status": status, "instances": [instance]}]))
}

fn says_no_changes(text: &str) -> bool {
    text.contains("No changes")
}

#[test]
fn a_plan_with_nothing_to_do_says_so() {
    let cases = [
        ("only no-ops", kept().plan().output("o", kept()).diff()),
        ("no list of changes", diff_of(r#"{"format_version": "1.2", "planned_values": {}}"#)),
        ("a check that passes", checked("pass").diff()),
        ("a check that is not yet known", checked("unknown").diff()),
    ];
    for (why, diff) in cases {
        assert!(diff.is_sound() && !diff.summary.has_changes(), "{why}");
        assert!(says_no_changes(&terraform(&diff)), "{why}");
        assert!(says_no_changes(&review(&diff, Detail::Folded)), "{why}");
    }
}

#[test]
fn a_plan_that_is_not_sound_never_reads_as_no_changes() {
    let cases = [
        (kept().plan().field("errored", true), "planning failed", "errored", json!(true)),
        (kept().plan().field("complete", false), "partial", "complete", json!(false)),
        (
            checked("fail"),
            "check.health",
            "failed_checks",
            json!([{"address": "check.health", "messages": ["down"]}]),
        ),
        (
            checked("error"),
            "down",
            "failed_checks",
            json!([{"address": "check.health", "messages": ["down"]}]),
        ),
        (
            plan([]).field("resource_changes", [1]),
            "could not be read",
            "unreadable",
            json!(["resource_changes[0]"]),
        ),
    ];
    for (plan, words, field, value) in cases {
        let diff = plan.diff();
        assert!(!diff.is_sound(), "{words}");
        assert_eq!(json(&diff)[field], value);
        let mut texts = every_format(&diff);
        texts.push(("summary", review(&diff, Detail::Summary)));
        for (format, text) in texts.into_iter().filter(|(format, _)| *format != "json") {
            assert!(text.contains(words) && !says_no_changes(&text), "{format}:\n{text}");
        }
    }
}

#[test]
fn news_without_a_changed_value_is_listed_and_counted() {
    let invocation = json!({"address": "action.demo_call.ping", "invoke_action_trigger": {}});
    let deferred = |key: &str, value| json!([{"reason": "absent_prereq", key: value}]);
    let cases = [
        (kept().change("importing", json!({"id": "i-42"})).plan(), "demo_thing.main", "import"),
        (kept().field("previous_address", "demo_thing.old").plan(), "demo_thing.old", "move"),
        (entry(&["forget"], json!({"v": 1}), Value::Null).plan(), "demo_thing.main", "forget"),
        (plan([]).field("action_invocations", [invocation.clone()]), "demo_call.ping", "invoke"),
        (
            plan([]).field("deferred_changes", deferred("resource_change", create(json!({})).0)),
            "demo_thing.main",
            "defer",
        ),
        (
            plan([])
                .field("deferred_action_invocations", deferred("action_invocation", invocation)),
            "demo_call.ping",
            "defer",
        ),
    ];
    for (plan, name, total) in cases {
        let diff = plan.diff();
        let mut totals = json(&diff)["summary"].as_object().unwrap().clone();
        totals.retain(|_, count| *count != 0);
        assert_eq!(Value::from(totals), json!({total: 1}));
        assert!(diff.summary.has_changes(), "{total}");
        for (format, text) in every_format(&diff) {
            assert!(text.contains(name) && !says_no_changes(&text), "{total}, {format}:\n{text}");
        }
    }
}

#[test]
fn a_forgotten_resource_loses_no_attribute() {
    assert_eq!(entry(&["forget"], json!({"v": 1}), Value::Null).plan().outline(), NOTHING);
}

#[test]
fn an_output_alone_is_a_change() {
    let mut plan = plan([]).output("endpoint", create(json!("edge.example.com")));
    plan.json.as_object_mut().unwrap().remove("resource_changes");
    let diff = plan.diff();
    assert!(diff.summary.has_changes());
    for (format, text) in every_format(&diff) {
        assert!(text.contains("edge.example.com") && !says_no_changes(&text), "{format}:\n{text}");
    }
}

#[test]
fn an_invocation_names_its_trigger() {
    let invocation = json!({
        "address": "action.demo_call.ping",
        "config_values": {"url": "x"}, "config_unknown": {"id": true},
        "lifecycle_action_trigger": {
            "triggering_resource_address": "demo_thing.main", "action_trigger_event": "AfterUpdate",
        },
    });
    let diff = plan([]).field("action_invocations", [invocation]).diff();
    let trigger = diff.invocations[0].trigger.as_ref().unwrap();
    assert_eq!([&trigger.resource, trigger.event.name()], ["demo_thing.main", "AfterUpdate"]);
    assert_eq!(outline(&diff.invocations[0]), ["+ id = unknown", r#"+ url = "x""#]);
}

fn drifted() -> Entry {
    update(
        json!({"a": {"x": 1, "y": 1}, "b": 1, "c": 1}),
        json!({"a": {"x": 2, "y": 2}, "b": 2, "c": 1}),
    )
}

const ALL_DRIFT: [&str; 3] = ["~ a.x = 1 -> 2", "~ a.y = 1 -> 2", "~ b = 1 -> 2"];

#[test]
fn drift_is_narrowed_to_what_the_plan_refers_to() {
    let cases: [(_, &[&str]); 4] = [
        (json!([]), &ALL_DRIFT),
        (json!(["a"]), &ALL_DRIFT[..2]),
        (json!(["a", "x"]), &ALL_DRIFT[..1]),
        (json!(["c"]), &[]),
    ];
    for (path, expected) in cases {
        let diff = kept().plan().drift(drifted(), path.clone()).diff();
        assert_eq!(diff.drift.iter().flat_map(outline).collect::<Vec<_>>(), expected, "{path}");
        assert_eq!(diff.omitted.irrelevant_drift, usize::from(expected.is_empty()), "{path}");
        assert!(!diff.summary.has_changes(), "{path}");
    }
}

#[test]
fn a_refresh_only_plan_lists_all_drift_as_its_change() {
    let inferred =
        diff_of(json!({"format_version": "1.2", "resource_drift": [drifted().0]}).to_string());
    let told = kept().plan().drift(drifted(), json!(["c"]));
    for diff in [inferred, told.diff_with(Options::default().refresh_only(true))] {
        assert!(diff.refresh_only && diff.summary.has_changes());
        assert_eq!(outline(&diff.drift[0]), ALL_DRIFT);
    }
}

#[test]
fn the_public_types_can_cross_threads() {
    fn assert_shareable<T: Send + Sync>() {}

    assert_shareable::<plandiff::Plan>();
    assert_shareable::<plandiff::Schemas>();
    assert_shareable::<plandiff::Options>();
    assert_shareable::<plandiff::Filter>();
    assert_shareable::<plandiff::Error>();
    assert_shareable::<plandiff::tree::Comparison>();
    assert_shareable::<plandiff::tree::Diff>();
    assert_shareable::<plandiff::tree::Node<'_>>();
    assert_shareable::<plandiff::digest::Digest>();
}

#[test]
fn a_check_with_an_unknown_status_is_not_taken_to_pass() {
    let checks = json!([{"address": {"to_display": "check.health"}, "status": "degraded"}]);
    let diff = plan([]).field("checks", checks).diff();
    assert_eq!(diff.failed_checks[0].address, "check.health");
}
