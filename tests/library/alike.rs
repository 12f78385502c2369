//! What several resources share is said once, and what one has alone catches the eye.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use plandiff::digest::Detail;
use plandiff::tree::Diff;
use plandiff::{Format, Printer};
use serde_json::{Value, json};

use crate::support::{Entry, create, entry, plan, review, text, update};

fn lines(diff: &Diff, detail: Detail) -> Vec<String> {
    let text = review(diff, detail);
    text.lines().skip(1).filter(|line| !line.is_empty()).map(str::to_owned).collect()
}

fn folded(entries: impl IntoIterator<Item = Entry>) -> Vec<String> {
    lines(&plan(entries).diff(), Detail::Folded)
}

fn grant(key: &str, role: &str) -> Entry {
    let values = json!({"project": "shop", "user": key, "role": role});
    create(values).at(&format!("demo_grant.all[\"{key}\"]"))
}

#[test]
fn the_odd_value_of_a_table_comes_first_and_is_marked() {
    let grants = [("ana", "read"), ("ben", "read"), ("cho", "owner"), ("dev", "read")];
    let expected = [
        "+ demo_grant.all[…]    4 alike",
        r#"    + project = "shop""#,
        "             + role   + user",
        r#"    ["cho"]  "owner"  "cho"     <- unusual role"#,
        r#"    ["ana"]  "read"   "ana""#,
        r#"    ["ben"]  "read"   "ben""#,
        r#"    ["dev"]  "read"   "dev""#,
    ];
    assert_eq!(folded(grants.map(|(key, role)| grant(key, role))), expected);
}

#[test]
fn a_value_is_odd_though_two_have_it_or_it_is_missing_or_too_wide_for_a_column() {
    let wide = |word: &str| Value::from(format!("{}{word}", "x".repeat(120)));
    let cases = [
        (json!("read"), json!("owner"), vec![7, 12]),
        (json!("read"), Value::Null, vec![7]),
        (wide("read"), wide("owner"), vec![7]),
    ];
    for (common, rare, odd) in cases {
        let grant = |at: usize| {
            let role = if odd.contains(&at) { &rare } else { &common };
            let values = json!({"project": "shop", "zone": "a", "user": at, "role": role});
            create(values).at(&format!("demo_grant.all[{at}]"))
        };
        let lines = folded((0..20).map(grant));
        let marked = lines.iter().filter(|line| line.ends_with("<- unusual role"));
        let marked: Vec<_> = marked.filter_map(|line| line.split_whitespace().next()).collect();
        assert_eq!(marked, odd.iter().map(|at| format!("[{at}]")).collect::<Vec<_>>(), "{rare}");
    }
}

#[test]
fn a_few_equal_changes_join_the_table_of_their_like() {
    let grant = |at: usize| {
        let role = if at == 4 { "admin" } else { "push" };
        create(json!({"site": "shop", "repository": at / 3, "role": role}))
            .at(&format!("demo_grant.all[{at}]"))
    };
    let lines = folded((0..12).map(grant));
    assert_eq!(lines[0], "+ demo_grant.all[…]    12 alike");
    assert!(lines[3].starts_with("    [4]") && lines[3].ends_with("unusual role"), "{lines:#?}");
}

#[test]
fn creates_share_their_tags_though_another_attribute_repeats_them() {
    let tags = json!({"team": "red", "env": "prod"});
    let values = |at| json!({"region": "eu", "tags": tags, "tags_all": tags, "size": at});
    let text = folded((0..4).map(|at| create(values(at)).at(&format!("demo_{at}.main")))).concat();
    for once in [r#""eu""#, r#""red""#, "tags_all: the same as tags"] {
        assert_eq!(text.matches(once).count(), 1, "{text}");
    }
    assert_eq!(text.matches("with the shared region, tags and tags_all").count(), 4, "{text}");
}

#[test]
fn nothing_is_called_odd_beside_a_secret() {
    let secret =
        |key| grant(key, "hunter2hunter2").change("after_sensitive", json!({"role": true}));
    let text = folded([secret("ana"), secret("ben"), grant("cho", "read")]).join("\n");
    assert!(text.contains("3 alike, though hidden values may differ too"), "{text}");
    assert!(!text.contains("no other"), "{text}");
}

#[test]
fn what_is_rare_or_too_wide_for_a_column_stands_whole_beneath_its_member() {
    let long = |letter: &str| letter.repeat(150);
    let disk = |at: usize, more: Value| {
        let values = json!({"a": 1, "b": 2, "c": 3, "key": long(&at.to_string()), "public": more});
        create(values).at(&format!("demo_disk.d[{at}]"))
    };
    let lines = folded([disk(0, Value::Null), disk(1, json!(true)), disk(2, Value::Null)]);
    let key = format!("      + key = \"{}\"", long("1"));
    assert_eq!(lines[6..9], ["    [1]", &key, "      + public = true"]);
}

#[test]
fn changes_with_nothing_in_common_stay_apart() {
    let edit = |name: &str| {
        let entry = update(json!({name: 1, "id": "x"}), json!({name: 2}));
        entry.unknown(json!({"id": true})).at(&format!("demo_thing.{name}"))
    };
    assert!(!folded([edit("a"), edit("b")]).join("\n").contains("alike"));
}

#[test]
fn instances_share_an_address_unless_it_is_wanted_whole() {
    let resized = |at| update(json!({"n": 1}), json!({"n": 2})).at(&format!("demo_vm.a[{at}]"));
    let diff = plan([0, 1, 2, 3, 7].map(resized)).diff();
    let expected = ["~ demo_vm.a[0..3, 7]    the same on all 5", "    ~ n = 1 -> 2"];
    assert_eq!(lines(&diff, Detail::Folded), expected);
    for detail in [Detail::Summary, Detail::Expanded] {
        assert!(lines(&diff, detail).contains(&"~ demo_vm.a[2]".to_owned()));
    }
}

#[test]
fn many_destroyed_instances_keep_their_names() {
    let gone = |at: usize| {
        entry(&["delete"], json!({"name": format!("db-{at}")}), Value::Null)
            .at(&format!("demo_db.a[{at}]"))
    };
    let expected = [
        "- demo_db.a[…]    4 instances; destroyed",
        r#"      [0] "db-0", [1] "db-1", [2] "db-2", [3] "db-3""#,
    ];
    assert_eq!(folded((0..4).map(gone))[1..], expected);
}

#[test]
fn an_edit_that_many_types_make_is_given_once() {
    let tagged = |sort: &str, size: u32| {
        let new = json!({"size": size, "tags": {"Cost": "cc-1", "Team": "a"}});
        update(json!({"size": 1, "tags": {"Team": "a"}}), new).at(&format!("demo_{sort}.x"))
    };
    let lines = folded([tagged("a", 2), tagged("b", 3), tagged("c", 4), tagged("d", 1)]);
    let expected = [
        "The shared tags.Cost, on 4 resources below:",
        r#"    + tags.Cost = "cc-1""#,
        "~ demo_a.x    with the shared tags.Cost",
        "    ~ size = 1 -> 2",
    ];
    assert_eq!(lines[..4], expected);
    assert_eq!(lines[8..], ["~ demo_d.x    only the shared tags.Cost"]);
}

#[test]
fn a_summary_counts_by_module() {
    let at = |address: &str| create(json!({"n": 1})).field("address", address);
    let diff = plan(["demo_a.x", "module.m[0].demo_a.x", "module.m[1].demo_a.x"].map(at)).diff();
    assert_eq!(
        lines(&diff, Detail::Summary)[3..],
        ["By module", "(root)    1 create", "module.m  2 creates"]
    );
}

#[test]
fn a_long_review_ends_with_its_totals() {
    let values: Value = (0..90).map(|n| (format!("key{n}"), json!(1))).collect();
    let text = review(&create(values).plan().diff(), Detail::Folded);
    assert_eq!(text.lines().last(), text.lines().next());
}

#[test]
fn a_wrapped_line_goes_on_between_words_and_past_its_sign() {
    let diff = create(json!({"note": "one two three four five - six seven"})).plan().diff();
    let printer = Printer::new(Format::Review).width(Some(40));
    let text = text(|out| printer.write(&[("", &diff)], out));
    assert!(
        text.ends_with("    + note = \"one two three four five -\n          six seven\"\n"),
        "{text}"
    );
}

#[test]
fn a_word_that_many_resources_replace_is_named_first() {
    let renamed = |at: usize| {
        let new = if at == 0 { "store-0-old".to_owned() } else { format!("store-{at}") };
        update(json!({"name": format!("shop-{at}")}), json!({"name": new}))
            .at(&format!("demo_t{}.x[{at}]", at % 3))
    };
    let sentence = r#"In 11 values below, the only change is that "shop" becomes "store"."#;
    assert_eq!(folded((0..12).map(renamed))[0], sentence);
    assert!(!folded((0..9).map(renamed)).join("\n").contains("the only change"));
}

#[test]
fn a_string_that_is_shown_beside_its_document_is_each_resources_own() {
    let encoded = |host, tls| STANDARD.encode(json!({"host": host, "tls": tls}).to_string());
    let edit = |host| {
        update(json!({"v": encoded(host, true)}), json!({"v": encoded(host, false)}))
            .at(&format!("demo_thing.{host}"))
    };
    let text = folded([edit("dev"), edit("prod")]).concat();
    assert!(["dev", "prod"].iter().all(|host| text.contains(&encoded(host, false))), "{text}");

    let new = |name, text| create(json!({"v": {"json": text}})).at(name);
    let text = folded([new("demo_thing.a", "[1, 2]"), new("demo_thing.b", "[1,2]")]).concat();
    assert_eq!(text.contains("[1, 2]\""), text.contains("[1,2]\""), "{text}");
}

#[test]
fn values_that_are_only_measured_are_not_called_shared() {
    let edit = |at: usize| {
        let large: Value = (0..30).map(|key| (format!("k{at}_{key}"), key)).collect();
        update(json!({"m": {"v": large}, "n": at}), json!({"m": {"v": null}, "n": 9}))
            .at(&format!("demo_t{at}.a"))
    };
    let text = folded((0..4).map(edit)).concat();
    assert_eq!(text.matches("m.v = (30 values) -> null").count(), 4, "{text}");
}

#[test]
fn secrets_that_stay_may_differ_where_they_cause_a_replacement() {
    let replaced = |name, secret| {
        let change =
            update(json!({"pw": secret}), json!({"pw": secret})).marks(json!({"pw": true}));
        change.replaced_by(json!([["pw"]])).at(name)
    };
    let text =
        folded([replaced("demo_x.a", "hush-7f3a"), replaced("demo_x.b", "hush-9c1e")]).concat();
    assert!(text.contains("hidden values may differ"), "{text}");
}
