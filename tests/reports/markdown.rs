//! What a comment says when everything fits.

use plandiff::digest::{Detail, Digest};
use plandiff::escape;
use serde_json::json;

use crate::comment::Comment;
use crate::plans::{self, HOSTILE, create, destroy, digest, lines, plan, replace, several, update};

#[test]
fn the_example_in_the_manual_is_what_is_written() {
    let changes = [
        replace("demo_disk.data", "west"),
        update("demo_vm.web", "small", "large"),
        destroy("demo_vm.old"),
    ];
    let source = Comment::whole(&digest(&plan(changes))).source;
    let manual = include_str!("../../docs/reports.md").replace('\r', "");
    assert!(manual.contains(&format!("````markdown\n{source}````")), "{source}");
}

#[test]
fn every_destroy_and_replacement_is_in_plain_sight() {
    let long = lines("long", 60);
    let changes = [destroy("a.gone"), replace("a.one", &long), replace("a.two", &long)];
    let comment = Comment::whole(&digest(&plan(changes)));
    for text in ["- a.gone", "-/+ a.one: replaced because of zone", "-/+ a.two: replaced"] {
        assert!(comment.in_sight.contains(text), "{text} in {}", comment.source);
    }
    assert_eq!(comment.rows, [["Add", "Change", "Destroy", "Replace"], ["2", "0", "3", "2"]]);
    assert!(comment.has("long line 30") && !comment.in_sight.contains("long line 30"));
}

#[test]
fn a_dash_in_a_value_is_never_a_sign() {
    let old = "Steps, in order\n- build\n+ test\n! lint\n";
    let comment = Comment::whole(&digest(&plan([update("a.b", old, &format!("{old}- ship\n"))])));
    let signed = |sign| comment.diff.iter().filter(|line| line.starts_with(sign)).count();
    assert_eq!([signed('-'), signed('+'), signed('!')], [0, 1, 1], "{}", comment.source);
    assert!(comment.diff.iter().any(|line| line.starts_with('+') && line.ends_with("- ship")));
}

#[test]
fn hostile_text_adds_no_element_and_stays_in_code() {
    for text in HOSTILE {
        let comment = Comment::whole(&plans::everywhere(text));
        let harmless: String = text.chars().map(|c| if c == '\n' { c } else { 'x' }).collect();
        let expected = Comment::whole(&plans::everywhere(&harmless));
        assert_eq!(comment.structure, expected.structure, "{text}");
        let is_inert = |c: char| c.is_alphanumeric() || " \n.,:;()-".contains(c);
        assert!(comment.prose.chars().all(is_inert), "{text}: {}", comment.prose);
        for live in ["GH-2", ":tada:", "www.", "deadbeef"] {
            assert!(!comment.prose.contains(live), "{text}: {}", comment.prose);
        }
    }
}

#[test]
fn hostile_text_is_shown_as_it_is() {
    for text in HOSTILE {
        let (comment, shown) = (Comment::whole(&plans::everywhere(text)), escape::line(text));
        assert_eq!(comment.rows[1][0], format!("{shown} Warning"), "in a cell");
        assert!(comment.code.contains(&format!("- {shown}")), "in a list: {text}");
        assert!(comment.code.contains(&format!("~ demo.keyed{shown}")), "beside a change: {text}");
        assert!(comment.diff.contains(&format!("@@ only in {shown} @@")), "in a fence: {text}");
    }
}

#[test]
fn several_plans_have_a_row_each_and_share_what_is_the_same() {
    let shared = || update("a.shared", "1", "2");
    let comment = Comment::whole(&several(&[
        ("dev", plan([shared(), update("a.size", "s", "m")])),
        ("prod", plan([shared(), update("a.size", "s", "xl"), destroy("a.old")])),
    ]));
    assert_eq!(comment.headings[0], "2 plans: 0 to add, 4 to change, 1 to destroy.");
    let rows =
        [["dev", "0", "2", "0", "0"], ["prod", "0", "2", "1", "0"], ["All", "0", "4", "1", "0"]];
    assert_eq!(comment.rows[1..], rows);
    assert!(comment.in_sight.contains("- a.old in prod"));
    let diff = [
        r#"! value = "1" -> "2""#,
        "@@ only in dev @@",
        r#"! value = "s" -> "m""#,
        "@@ only in prod @@",
        r#"! value = "s" -> "xl""#,
    ];
    assert_eq!(comment.diff, diff);
}

#[test]
fn a_comparison_leads_with_its_verdict_and_has_no_sum() {
    let old = plan([create("a.same", "1"), create("a.other", "2"), create("a.old", "3")]);
    let new = plan([create("a.same", "1"), create("a.other", "4"), create("a.new", "5")]);
    let digest = plans::comparison(&old, &new);
    let comment = Comment::whole(&digest);
    let verdict = plandiff::render::report::Report::new(&digest).verdict;
    let titles = digest.sections.iter().map(|section| section.topic.title());
    let expected: Vec<_> = verdict.as_deref().into_iter().chain(titles).collect();
    assert_eq!(expected.len(), 5);
    assert_eq!(comment.headings, expected);
    assert_eq!(comment.rows.iter().map(|row| &row[0]).collect::<Vec<_>>(), ["Plan", "old", "new"]);
}

#[test]
fn only_sound_plans_read_as_no_changes() {
    assert_eq!(Comment::whole(&digest(&plan([]))).source, "<!-- plandiff -->\n### No changes.\n");
    let two = Comment::whole(&several(&[("a", plan([])), ("b", plan([]))]));
    assert_eq!(two.headings, ["No changes in 2 plans."]);
    for (why, unsound) in plans::unsound() {
        for digest in [digest(&unsound), several(&[("a", plan([])), ("b", unsound)])] {
            let comment = Comment::whole(&digest);
            assert!(comment.in_sight.contains(why) && !comment.has("No changes"), "{why}");
        }
    }
}

#[test]
fn a_summary_lists_addresses_and_misses_nothing() {
    let diff = plans::diff(&plan([update("a.b", "1", "2"), create("a.c", "3")]));
    let comment = Comment::whole(&Digest::new(&[("", &diff)], Detail::Summary));
    assert_eq!(comment.code, ["~ a.b", "+ a.c"]);
    assert!(!comment.has("Left out"));
}

#[test]
fn a_short_output_stands_beside_its_name() {
    let output = json!({"port": {"actions": ["update"], "before": 80, "after": 443, "after_sensitive": false}});
    let comment = Comment::whole(&digest(&plans::with(plan([]), "output_changes", output)));
    assert!(comment.in_sight.contains("~ output.port: 80 -> 443"), "{}", comment.source);
}

#[test]
fn a_small_plan_needs_no_click() {
    let comment = Comment::whole(&digest(&plan([update("a.b", "1", "2"), replace("a.c", "x")])));
    assert!(!comment.source.contains("<details>") && comment.diff.len() == 2, "{}", comment.source);
}

#[test]
fn in_a_large_plan_a_short_change_stands_beside_its_address() {
    let crowd = (0..40).map(|n| update(&format!("a.n[{n}]"), "s", "m"));
    let changes = [update("b.db", "on", "off"), create("c.big", &lines("big", 60))];
    let Comment { in_sight, source, .. } = Comment::whole(&digest(&plan(crowd.chain(changes))));
    for text in [
        r#"~ b.db: ~ value = "on" -> "off""#,
        r#"~ a.n[0..39]: ~ value = "s" -> "m""#,
        "+ c.big: + value, + | big line 0, + | big line 1, 58 more lines",
    ] {
        assert!(in_sight.contains(text), "{text} in {source}");
    }
}

#[test]
fn alike_resources_are_a_table_whatever_they_hold() {
    for text in HOSTILE.iter().filter(|text| text.len() < 40 && !text.contains('\n')) {
        let mut quoted = String::new();
        escape::push_quoted(&mut quoted, text);
        let key = format!("[{quoted}]");
        let changes = [create(&format!("a.n{key}"), text), create("a.n[1]", "plain")];
        let comment = Comment::whole(&digest(&plan(changes)));
        let rows = [["Resource", "+ value"], [&key, &quoted], ["[1]", r#""plain""#]];
        assert_eq!(comment.rows[2..], rows, "{}", comment.source);
    }
}

#[test]
fn a_title_heads_the_comment_and_names_its_marker() {
    for (title, marker) in [("prod eu", "prod_eu"), ("a --> @b", "a______b")] {
        let mut digest = digest(&plan([]));
        digest.title = Some(title.to_owned());
        let comment = Comment::whole(&digest);
        assert!(comment.source.starts_with(&format!("<!-- plandiff {marker} -->\n")));
        assert_eq!(comment.headings, [format!("{title}: No changes.")]);
        assert!(!comment.prose.contains('@'));
    }
}

#[test]
fn a_notice_that_plans_share_is_said_once() {
    let partial = || plans::with(plan([]), "complete", json!(false));
    let comment = Comment::whole(&several(&[("a", partial()), ("b", plan([])), ("c", partial())]));
    assert_eq!(comment.in_sight.matches("this plan is partial").count(), 1);
    assert!(comment.in_sight.contains("Warning in a, c"), "{}", comment.source);
    let all = Comment::whole(&several(&[("a", partial()), ("b", partial())]));
    assert!(all.prose.contains(" in each plan: "), "{}", all.source);
}

#[test]
fn a_closed_table_is_summed_up_by_what_all_its_members_share() {
    let changes = (0..60).map(|n| {
        let side = |is_protected, major| json!({"protected": is_protected, "version": major + n});
        plans::change(&format!("a.db[{n}]"), &["update"], &side(true, 100), &side(false, 200))
    });
    let Comment { in_sight, source, .. } = Comment::whole(&digest(&plan(changes)));
    assert!(in_sight.contains("~ protected = true -> false, a table of version;"), "{source}");
}

#[test]
fn a_closed_block_says_where_renamed_objects_differ() {
    let changes = (0..60).flat_map(|n| {
        let side = |is_protected| json!({"name": format!("db{n}"), "protected": is_protected});
        [
            plans::change(&format!("a.old[{n}]"), &["delete"], &side(true), &json!(null)),
            plans::change(&format!("a.new[{n}]"), &["create"], &json!(null), &side(false)),
        ]
    });
    let Comment { in_sight, source, .. } = Comment::whole(&digest(&plan(changes)));
    assert!(in_sight.contains("; old and new differ in protected;"), "{source}");
}
