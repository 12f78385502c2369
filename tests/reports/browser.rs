//! The HTML page as a reader uses it.

use plandiff::digest::Digest;
use plandiff::escape;

use crate::chromium::Step::{Click, Inject, Search};
use crate::chromium::{Browser, View};
use crate::plans::{self, HOSTILE, create, destroy, digest, lines, plan, update};

/// Returns a digest with a long body, which starts closed, and a crowd, which starts folded.
fn sample() -> Digest<'static> {
    let changes = [
        destroy("demo_db.old"),
        update("demo_vm.web", "small", "large"),
        create("demo_file.long", &lines("Long", 500)),
    ];
    let crowd = (0..20).map(|n| update(&format!("demo_tag.each[\"k{n}\"]"), "a", "b"));
    digest(&plan(changes.into_iter().chain(crowd)))
}

fn names(view: &View) -> Vec<&str> {
    view.addresses.iter().map(|text| text.split(' ').nth(1).unwrap()).collect()
}

fn long_lines(view: &View) -> usize {
    view.lines.iter().filter(|line| line.contains("Long line")).count()
}

#[test]
#[ignore = "needs Chromium"]
fn a_search_leaves_what_matches_and_clearing_it_brings_all_back() {
    let steps =
        [Search("long LINE 321"), Search("vm.web"), Search("k17"), Search("zzz"), Search("")];
    let views = Browser::default().open(&sample(), &steps);
    assert_eq!(long_lines(&views[0]), 0);

    assert_eq!(names(&views[1]), ["demo_file.long"]);
    assert_eq!(views[1].lines, ["+ value", "+ | Long line 321"]);
    assert_eq!((views[1].tally.as_str(), views[1].highlights), ("1 of 23", 1));

    assert_eq!(names(&views[2]), ["demo_vm.web"]);
    assert_eq!(views[2].lines, [r#"~ value = "small" -> "large""#]);

    assert_eq!(names(&views[3]), [r#"demo_tag.each["k17"]"#]);
    assert_eq!((views[4].addresses.len(), views[4].tally.as_str()), (0, "0 of 23"));
    assert_eq!(views[5], views[0]);
}

#[test]
#[ignore = "needs Chromium"]
fn filters_add_up_and_combine_with_a_search() {
    let steps = [Click("[value=destroy]"), Click("[value=create]"), Search("demo_db")];
    let views = Browser::default().open(&sample(), &steps);
    assert_eq!(names(&views[1]), ["demo_db.old"]);
    assert_eq!(names(&views[2]), ["demo_db.old", "demo_file.long"]);
    assert_eq!(names(&views[3]), ["demo_db.old"]);
}

#[test]
#[ignore = "needs Chromium"]
fn the_tree_opens_and_closes() {
    let steps = [Click("[value=expand]"), Click(".lines summary"), Click("[value=collapse]")];
    let views = Browser::default().open(&sample(), &steps);
    assert_eq!(views.iter().map(long_lines).collect::<Vec<_>>(), [0, 500, 0, 0]);
    assert!(views[2].lines.contains(&"+ value".to_owned()) && views[3].lines.is_empty());
}

#[test]
#[ignore = "needs Chromium"]
fn a_link_leads_to_its_resource_even_in_a_fold() {
    let browser = Browser { fragment: r#"demo_tag.each["k17"]"#, ..Browser::default() };
    let views = browser.open(&sample(), &[Click("[data-action=create] h3 a")]);
    assert_eq!(views[0].target, r#"~ demo_tag.each["k17"]"#);
    assert_eq!(views[1].target, "+ demo_file.long");
}

#[test]
#[ignore = "needs Chromium"]
fn the_page_can_be_read_with_scripts_off() {
    let browser = Browser { blocks_scripts: true, ..Browser::default() };
    let steps = [Click("[data-action=create] summary"), Click(".members summary")];
    let views = browser.open(&sample(), &steps);
    assert!(!views[0].has_controls);
    assert_eq!((long_lines(&views[2]), views[2].addresses.len()), (500, 23));
}

#[test]
#[ignore = "needs Chromium"]
fn the_theme_follows_the_system_until_it_is_switched() {
    let [light, dark] = [false, true].map(|prefers_dark| {
        Browser { prefers_dark, ..Browser::default() }.open(&sample(), &[Click("[value=theme]")])
    });
    assert_ne!(light[0].background, dark[0].background);
    assert_eq!(light[1].background, dark[0].background);
    assert_eq!(dark[1].background, light[0].background);
}

#[test]
#[ignore = "needs Chromium"]
fn hostile_text_stays_text_and_no_other_script_runs() {
    let text = HOSTILE.concat();
    let steps = [Inject("document.title = 'EVIL'"), Search("<img src=x")];
    let views = Browser::default().open(&plans::everywhere(&text), &steps);
    let harmless = Browser::default().open(&plans::everywhere("a\nb"), &[]);
    assert_eq!(views[0].elements, harmless[0].elements);
    assert!(views[0].addresses.contains(&format!("~ demo.keyed{}", escape::line(&text))));
    assert!(views[1].has_controls && views[1].title.starts_with("2 plans"));
    assert!(views[2].highlights > 0);
}
