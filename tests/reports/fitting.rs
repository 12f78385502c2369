//! What a comment gives up to fit.

use std::io::ErrorKind;

use plandiff::digest::Digest;
use serde_json::json;

use crate::comment::Comment;
use crate::plans::{self, HOSTILE, create, destroy, digest, lines, plan, replace, several, update};

/// Returns the size that the error for too small a limit names.
fn least(digest: &Digest) -> usize {
    let mut out = Vec::new();
    let error = plandiff::render::markdown(digest, 0, &mut out).unwrap_err();
    assert_eq!((error.kind(), out.len()), (ErrorKind::InvalidInput, 0));
    error.to_string().split(' ').find_map(|word| word.parse().ok()).unwrap()
}

#[test]
fn the_least_size_is_exact() {
    for digest in [digest(&plan([])), digest(&plan([destroy("a.b")])), plans::everywhere("x")] {
        let least = least(&digest);
        Comment::within(&digest, least);
        assert!(plandiff::render::markdown(&digest, least - 1, Vec::new()).is_err());
    }
}

#[test]
fn every_limit_is_met_and_any_loss_is_admitted() {
    for (at, text) in HOSTILE.iter().enumerate() {
        let digest = plans::everywhere(text);
        let whole = Comment::whole(&digest).source;
        assert_eq!(Comment::within(&digest, whole.len()).source, whole);
        for limit in (least(&digest)..whole.len()).rev().step_by(if at == 0 { 7 } else { 211 }) {
            let comment = Comment::within(&digest, limit);
            assert!(comment.has("Left out to fit"), "{limit}: {}", comment.source);
        }
    }
}

#[test]
fn pieces_go_in_order_of_priority() {
    let address = |name: &str| format!("demo.{name}_{}", "x".repeat(300));
    let changes = [
        create(&address("large"), &lines("large", 60)),
        create(&address("small_one"), &lines("small", 40)),
        update(&address("updated"), "", &lines("update", 30)),
        replace(&address("replaced"), &lines("replace", 20)),
        destroy(&address("gone")),
    ];
    let digest = digest(&plans::with(plan(changes), "errored", json!(true)));
    let mut lost = Vec::new();
    let order = [
        "large line",
        "small line",
        "update line",
        "replace line",
        "demo.small_one",
        "demo.large",
        "demo.updated",
        "demo.replaced",
        "demo.gone",
        "planning failed",
    ];
    for limit in (least(&digest)..Comment::whole(&digest).source.len()).rev().step_by(10) {
        let comment = Comment::within(&digest, limit);
        for piece in order {
            if !comment.has(piece) && !lost.contains(&piece) {
                lost.push(piece);
            }
        }
        for (word, all) in [("large", 60), ("small", 40), ("update", 30), ("replace", 20)] {
            let shown = comment.diff.iter().filter(|l| l.contains(&format!("{word} line"))).count();
            assert!(shown == 0 || shown == all, "{word} is cut at {limit}");
        }
    }
    assert_eq!(lost, order);
}

#[test]
fn a_body_that_cannot_fit_leaves_its_room_to_others() {
    let changes = [update("a.huge", "", &lines("huge", 2000)), create("a.small", "kept")];
    let comment = Comment::within(&digest(&plan(changes)), 2000);
    assert!(comment.has(r#"+ value = "kept""#) && !comment.has("huge line"));
    assert!(comment.has("lines left out") && comment.has("the details of 1 change."));
}

#[test]
fn a_crowd_becomes_a_count_and_does_not_push_out_the_odd_one() {
    let crowd = (0..3000).map(|n| update(&format!("a.n{n}"), "1", "2"));
    let odd = update("a.with_a_longer_address_than_any_other", "1", "3");
    let comment = Comment::within(&digest(&plan(crowd.chain([odd]))), 8000);
    let listed = comment.code.iter().filter(|code| code.starts_with("~ ")).count();
    assert!(comment.has("a.with_a_longer") && comment.has("a.n0"));
    assert!(comment.has(&format!("Not listed: {} × update.", 3001 - listed)));
    assert!(comment.source.len() > 7900, "only {} bytes are used", comment.source.len());
}

#[test]
fn hundreds_of_plans_keep_their_sum_their_errors_and_their_destroys() {
    let mut all: Vec<_> =
        (0..400).map(|n| (format!("env-{n}"), plan([update("a.b", "1", "2")]))).collect();
    all.push(("last".to_owned(), plans::with(plan([destroy("a.db")]), "errored", json!(true))));
    let comment = Comment::within(&several(&all), 2000);
    assert_eq!(comment.rows.last().unwrap(), &["All", "0", "400", "1", "0"]);
    assert!(comment.in_sight.contains("Error in last") && comment.has("- a.db"));
    assert!(comment.has(&format!("the totals of {} plans", 403 - comment.rows.len())));
}

#[test]
fn huge_addresses_notes_and_messages_are_counted() {
    let huge = "x_".repeat(10_000);
    let changes = [destroy(&huge), plans::with(destroy("a.b"), "action_reason", json!(huge))];
    let checks = plans::failing_check("check.health", &lines("message", 5000));
    let comment = Comment::within(&digest(&plans::with(plan(changes), "checks", checks)), 1000);
    assert!(comment.has("- a.b") && comment.has("check.health"));
    assert!(comment.has("5000 message lines, 1 address, the remarks on 2 addresses."));
}

#[test]
fn the_shortest_report_of_an_unsound_plan_says_so() {
    for (why, unsound) in plans::unsound() {
        let digest = several(&[("a", plan([])), ("b", unsound)]);
        let title = &Comment::within(&digest, least(&digest)).headings[0];
        assert!(
            title.ends_with("Errors in 1 plan.") || title.ends_with("Warnings in 1 plan."),
            "{why}"
        );
    }
}

#[test]
fn a_read_that_feeds_a_change_outlasts_the_details_of_updates() {
    let read = |address, word| {
        let after = json!({"value": lines(word, 40)});
        let mut read = plans::change(address, &["read"], &json!(null), &after);
        read["change"]["after_unknown"] = json!({"json": true});
        plans::with(read, "mode", json!("data"))
    };
    let mut policy = plans::change("a.policy", &["update"], &json!({"text": "{}"}), &json!({}));
    policy["change"]["after_unknown"] = json!({"text": true});
    let changes = [
        read("data.a.used", "used"),
        read("data.b.idle", "idle"),
        policy,
        update("b.other", "", &lines("other", 20)),
    ];
    let uses = json!({"text": {"references": ["data.a.used.json"]}});
    let resources = json!([{"address": "a.policy", "expressions": uses}]);
    let configuration = json!({"root_module": {"resources": resources}});
    let digest = digest(&plans::with(plan(changes), "configuration", configuration));
    let limits = (least(&digest)..Comment::whole(&digest).source.len()).step_by(10);
    let comments: Vec<_> = limits.map(|limit| Comment::within(&digest, limit)).collect();
    let from_the_read = comments.iter().skip_while(|it| !it.has("used line")).collect::<Vec<_>>();
    assert!(!from_the_read[0].has("other line") && !from_the_read[0].has("idle line"));
    assert!(from_the_read.iter().all(|it| it.has("used line")));
}
