//! Values at the limit of 256 levels, past it, and documents that would expand without bound.

use plandiff::tree::{Content, Diff};
use plandiff::{Error, ErrorKind, Options, Plan, Policy, Schemas};
use serde_json::{Value, json};

use crate::support::{PROVIDER, base64_gzip, every_format, update};

const LIMIT: usize = 256;

fn objects(levels: usize, leaf: &str) -> String {
    format!("{}{leaf}{}", r#"{"v":"#.repeat(levels), "}".repeat(levels))
}

fn lists(levels: usize, leaf: &str) -> String {
    format!("{}{leaf}{}", "[".repeat(levels), "]".repeat(levels))
}

fn quoted(text: &str) -> String {
    Value::from(text).to_string()
}

/// Returns a plan whose attribute `v` has these texts in these trees.
fn plan_of(action: &str, trees: &[(&str, String)]) -> String {
    let trees = trees.iter().map(|(tree, value)| format!(r#""{tree}":{{"v":{value}}},"#));
    let trees = trees.collect::<Vec<_>>().concat();
    let blank = if trees.contains("before_sensitive") { "" } else { r#""before_sensitive":{},"# };
    format!(
        r#"{{"format_version":"1.2","resource_changes":[{{"address":"demo_thing.main",
        "type":"demo_thing","name":"main","provider_name":"{PROVIDER}",
        "change":{{{trees}{blank}"actions":["{action}"]}}}}]}}"#
    )
}

fn edit(value: impl Fn(&str) -> String) -> String {
    plan_of("update", &[("before", value("70001")), ("after", value("70002"))])
}

fn schemas(block: &str) -> Schemas {
    Schemas::parse(format!(
        r#"{{"format_version":"1.0","provider_schemas":{{"{PROVIDER}":
        {{"resource_schemas":{{"demo_thing":{{"block":{block}}}}}}}}}}}"#
    ))
    .unwrap()
}

/// Reads, diffs, renders and drops a plan on a stack of 2 MiB, and returns every format.
fn on_a_small_stack(plan: String, block: Option<String>) -> Result<Vec<String>, Error> {
    let work = move || {
        let options = Options::default().schemas(block.as_deref().map(schemas).unwrap_or_default());
        let plan = Plan::parse(plan)?;
        assert!(plandiff::compare(&plan, &plan, &options)?.is_same());
        let mut texts = Vec::new();
        for policy in [Policy::Review, Policy::Terraform] {
            let diff = plandiff::diff(&plan, &options.clone().policy(policy))?;
            texts.extend(every_format(&diff).into_iter().map(|(_, text)| text));
            texts.push(format!("{diff:?}"));
        }
        Ok(texts)
    };
    std::thread::Builder::new().stack_size(2 << 20).spawn(work).unwrap().join().unwrap()
}

#[track_caller]
fn assert_shows_the_new_leaf(why: &str, plan: String, block: Option<String>) {
    let texts = on_a_small_stack(plan, block).unwrap_or_else(|error| panic!("{why}: {error}"));
    assert!(texts.iter().all(|text| text.contains("70002")), "{why}");
}

#[test]
fn values_at_the_limit_fit_a_small_stack() {
    let half = LIMIT / 2;
    let yaml = |leaf: &str| {
        let keys = (0..LIMIT - 8).map(|level| format!("{}v:\n", " ".repeat(level)));
        quoted(&format!("{}{}v: {leaf}\n", keys.collect::<Vec<_>>().concat(), " ".repeat(LIMIT)))
    };
    let retyped = [("before", lists(LIMIT, "1")), ("after", objects(LIMIT, "70002"))];
    let cases = [
        ("objects", edit(|leaf| objects(LIMIT, leaf))),
        ("lists", edit(|leaf| lists(LIMIT, leaf))),
        ("created", plan_of("create", &[("after", lists(LIMIT, "70002"))])),
        ("changing kind", plan_of("update", &retyped)),
        ("JSON in a string", edit(|leaf| quoted(&objects(LIMIT - 2, leaf)))),
        ("JSON half way down", edit(|leaf| lists(half, &quoted(&lists(half - 2, leaf))))),
        ("JSON at the bottom", edit(|leaf| objects(LIMIT, &quoted(&objects(LIMIT, leaf))))),
        ("YAML in a string", edit(yaml)),
    ];
    for (why, plan) in cases {
        assert_shows_the_new_leaf(why, plan, None);
    }
}

#[test]
fn masks_and_secrets_at_the_limit_fit_a_small_stack() {
    // The search for copies goes through documents in strings at the bottom of the value.
    let documents = |leaf: &str| (0..3).fold(quoted(leaf), |text, _| quoted(&lists(LIMIT, &text)));
    let value = |number| {
        let (secret, copy) = (documents("hush-hush"), documents("a hush-hush"));
        objects(LIMIT - 1, &format!("[{secret},{copy},{number}]"))
    };
    let trees = [
        ("before", value(70001)),
        ("after", value(70002)),
        ("after_unknown", objects(LIMIT - 1, "[false,false,false,true]")),
        ("before_sensitive", objects(LIMIT - 1, "[true,false,false]")),
    ];
    for text in on_a_small_stack(plan_of("update", &trees), None).unwrap() {
        assert!(text.contains("70002") && !text.contains("hush-hush"));
    }
}

#[test]
fn schemas_at_the_limit_fit_a_small_stack() {
    let wrap = |open: &str, leaf: &str, close: &str| {
        format!("{}{leaf}{}", open.repeat(LIMIT), close.repeat(LIMIT))
    };
    let typed = |of: String| format!(r#"{{"attributes":{{"v":{{"type":{of}}}}}}}"#);
    let leaf = typed(quoted("number"));
    let block = r#"{"block_types":{"v":{"nesting_mode":"single","block":"#;
    let nested = r#"{"nesting_mode":"single","attributes":{"v":{"nested_type":"#;
    let nested_leaf = r#"{"nesting_mode":"single","attributes":{"v":{"type":"number"}}}"#;
    let (of_objects, of_lists) =
        (edit(|leaf| objects(LIMIT, leaf)), edit(|leaf| lists(LIMIT, leaf)));
    let cases = [
        ("sets", &of_lists, typed(wrap(r#"["set","#, r#""number""#, "]"))),
        ("objects", &of_objects, typed(wrap(r#"["object",{"v":"#, r#""number""#, "}]"))),
        ("blocks", &of_objects, wrap(block, &leaf, "}}}")),
        ("nested attributes", &of_objects, wrap(nested, nested_leaf, "}}}")),
        ("far deeper than the value", &of_lists, typed(lists(100_000, r#""number""#))),
    ];
    for (why, plan, block) in cases {
        assert_shows_the_new_leaf(why, plan.clone(), Some(block));
    }
}

#[test]
fn a_value_past_the_limit_is_refused_by_name() {
    for levels in [LIMIT + 1, 100_000] {
        for tree in ["before", "after", "after_unknown", "before_sensitive", "after_sensitive"] {
            for value in [objects(levels, "true"), lists(levels, "true")] {
                let error =
                    on_a_small_stack(plan_of("update", &[(tree, value)]), None).unwrap_err();
                let message = error.to_string();
                assert_eq!(error.kind(), ErrorKind::Limit, "{tree}: {message}");
                assert!(
                    message.contains("256") && message.contains("demo_thing.main"),
                    "{message}"
                );
            }
        }
    }
}

#[test]
fn depth_in_a_part_that_is_not_diffed_does_no_harm() {
    let deep = lists(100_000, "1");
    let plan = edit(str::to_owned).replacen('{', &format!(r#"{{"novelty":{deep},"#), 1);
    assert_shows_the_new_leaf("an unknown field", plan, None);
}

fn diff_of_texts(text: impl Fn(&str) -> String) -> Diff {
    // A secret makes the search for copies read the texts too.
    let side = |leaf| json!({"v": text(leaf), "token": "hush-hush"});
    update(side("1"), side("2")).marks(json!({"token": true})).plan().diff()
}

#[test]
fn a_document_that_is_too_deep_or_would_expand_too_far_stays_text() {
    let aliases = |leaf: &str| {
        let level = |n: usize| format!("a{n}: &a{n} [{}]\n", format!("*a{}, ", n - 1).repeat(9));
        format!("a0: &a0 [{leaf}]\n{}", (1..30).map(level).collect::<Vec<_>>().concat())
    };
    let cases = [
        ("deep JSON", diff_of_texts(|leaf| lists(100_000, leaf))),
        ("deep YAML", diff_of_texts(|leaf| format!("a: 1\nb:\n{}{leaf}\n", "- ".repeat(10_000)))),
        ("YAML aliases", diff_of_texts(aliases)),
        ("an alias of itself", diff_of_texts(|leaf| format!("a: &a [*a]\nb: {leaf}\n"))),
        ("gzip", diff_of_texts(|leaf| base64_gzip(&format!("{leaf}\n").repeat(500_000)))),
    ];
    for (why, diff) in cases {
        let node = diff.resources[0].root().get("v").unwrap();
        assert!(matches!(node.content(), Content::Scalar(_) | Content::Lines(_)), "{why}");
        assert!(node.is_noteworthy(), "{why}");
    }
}
