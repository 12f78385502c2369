//! Plans whose diff would be far larger, or far slower, than they are.

use plandiff::tree::Content;
use plandiff::{Error, ErrorKind, Filter, Options, Unmatched, render};
use serde_json::{Value, json};

use crate::support::{base64_gzip, create, every_format, json, plan, update};

/// Returns an object of `count` members, each with this value.
fn wide(count: usize, value: &Value) -> Value {
    (0..count).map(|at| (format!("m{at}"), value.clone())).collect()
}

#[test]
fn json_refuses_to_repeat_a_long_key_past_the_limit_and_writes_nothing() {
    let side = |count, value| json!({"k".repeat(100_000): wide(count, &json!(value))});
    let few = update(side(3, 1), side(3, 2)).plan().diff();
    assert_eq!(json(&few)["resources"][0]["changes"].as_array().unwrap().len(), 3);

    let unknown = json!({"k".repeat(100_000): wide(1000, &json!(true))});
    let in_document = |value| json!({"v": side(1000, value).to_string()});
    for entry in [
        update(side(1000, 1), side(1000, 2)),
        update(in_document(1), in_document(2)),
        create(json!({"k".repeat(100_000): {}})).unknown(unknown),
    ] {
        let mut written = Vec::new();
        let error = render::json(&entry.plan().diff(), None, &mut written).unwrap_err();
        let error: Error = error.downcast().unwrap();
        assert_eq!(error.kind(), ErrorKind::Limit);
        assert!(error.to_string().contains("64 MiB") && written.is_empty(), "{error}");
    }
}

#[test]
fn drift_is_shown_whole_where_very_many_entries_share_an_address() {
    let drifted = json!({
        "address": "demo_thing.main", "type": "demo_thing", "name": "main",
        "change": {"actions": ["update"], "before": {"v": 1}, "after": {"v": 2}},
    });
    for (entries, shown) in [(64, 0), (65, 65)] {
        let plan = create(json!({"v": 1}))
            .plan()
            .field("resource_drift", vec![drifted.clone(); entries])
            .field(
                "relevant_attributes",
                [json!({"resource": "demo_thing.main", "attribute": ["w"]})],
            );
        assert_eq!(plan.diff().drift.len(), shown);
    }
}

#[test]
fn each_of_many_address_patterns_is_matched_or_named() {
    let address = |at| format!("demo_thing.é[{at}]");
    let mut diff = plan((0..300).map(|at| create(json!({"v": 1})).at(&address(at)))).diff();
    let filter = (100..=300).fold(Filter::default(), |filter, at| filter.only(&address(at)));
    let filter = filter.only("demo_thing.e").only("demo_thing.?[7]").exclude("*[2??]");
    let unmatched = [Unmatched::Only("demo_thing.é[300]"), Unmatched::Only("demo_thing.e")];
    assert_eq!(filter.unmatched([&diff]), unmatched);
    filter.apply(&mut diff);
    assert_eq!(diff.resources.len(), 101);
}

#[test]
fn many_anomalies_beneath_a_long_key_or_address_are_refused() {
    let long = "k".repeat(2000);
    let anomalies = |name: &str, key: &str, count| {
        let side = |value| json!({key: wide(count, &value)});
        let entry = create(side(json!(1))).change("after_sensitive", side(json!([true])));
        let plan = entry.at(&format!("demo_thing.{name}")).plan().parse();
        let diff = plandiff::diff(&plan, &Options::default());
        diff.map(|diff| diff.anomalies.len()).map_err(|error| error.kind())
    };
    assert_eq!(anomalies("main", "v", 1000), Ok(1000));
    assert_eq!(anomalies(&long, &long, 100), Ok(100));
    assert_eq!(anomalies(&long, "v", 101), Err(ErrorKind::Limit));
    assert_eq!(anomalies("main", &long, 101), Err(ErrorKind::Limit));
}

#[test]
fn gzip_of_very_many_short_lines_stays_text_and_is_searched_for_secrets() {
    // The numbers keep it from shrinking past the limit on bytes.
    let lines = |letter: &str, run: usize, last: &str| {
        let runs = (0..1000).map(|at| format!("{at}\n{}", format!("{letter}\n").repeat(run)));
        base64_gzip(&(runs.collect::<Vec<_>>().concat() + last))
    };
    let diff = |run, last| {
        let side = |letter| json!({"v": lines(letter, run, last), "token": "hush-hush-7f3a9c1e"});
        update(side("a"), side("b")).marks(json!({"token": true})).plan().diff()
    };
    let (sparse, crowded, secret) = (diff(2, ""), diff(50, ""), diff(50, "hush-hush-7f3a9c1e"));
    let [sparse, crowded, secret] =
        [&sparse, &crowded, &secret].map(|it| it.resources[0].root().get("v").unwrap().content());
    assert!(matches!(sparse, Content::Embedded { .. }));
    assert!(matches!(crowded, Content::Scalar(_)));
    assert!(matches!(secret, Content::Hidden(_)));
}

#[test]
fn a_long_key_is_not_spelled_for_each_exception_to_a_repeat() {
    let key = "k".repeat(2000);
    let attribute = |value: usize, odd: usize| {
        let member = |at: usize| (format!("m{at}"), if at.is_multiple_of(8) { odd } else { value });
        json!({&key: (0..400).map(member).collect::<Value>()})
    };
    let side = |value| json!({"a": attribute(value, value), "b": attribute(value, value + 5)});
    for (format, text) in every_format(&update(side(1), side(2)).plan().diff()) {
        assert!(format == "json" || text.matches(&key).count() < 10, "{format}");
    }
}

#[test]
fn each_of_many_patterns_that_start_with_a_star_is_matched_or_named() {
    let side = |value| json!({"tags": wide(300, &json!(value))});
    let edit = |at| update(side(1), side(2)).at(&format!("module.a.demo_thing.main[{at}]"));
    let mut diff = plan((0..3).map(edit)).diff();
    let filter = (1..=300).fold(Filter::default(), |filter, at| filter.ignore(&format!("*.m{at}")));
    let filter = filter.only("*.main[1]").only("*.main[2]").only("*.main[3]").exclude("*[2]");
    assert_eq!(
        filter.unmatched([&diff]),
        [Unmatched::Only("*.main[3]"), Unmatched::Ignore("*.m300")]
    );
    filter.apply(&mut diff);
    assert_eq!((diff.resources.len(), diff.omitted.attributes), (1, 299));
}
