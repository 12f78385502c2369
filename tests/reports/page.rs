//! The source of the HTML page. These tests need no browser.

use std::fs;
use std::io::{self, Write};

use plandiff::digest::Digest;
use plandiff::render::report::Report;
use serde_json::json;

use crate::plans::{self, HOSTILE, create, digest, lines, plan, several, update};

pub(crate) fn page(digest: &Digest) -> String {
    let mut out = Vec::new();
    plandiff::render::html(digest, &mut out).unwrap();
    String::from_utf8(out).unwrap()
}

fn ids(page: &str) -> Vec<&str> {
    page.split("class=\"member\" id=\"")
        .skip(1)
        .map(|rest| rest.split('"').next().unwrap())
        .collect()
}

#[test]
fn an_anchor_depends_on_its_address_alone() {
    let web = || update("a.web[\"x y\"]", "1", "2");
    assert_eq!(ids(&page(&digest(&plan([web()])))), ["a.web[%22x%20y%22]"]);
    let crowded = page(&digest(&plan([update("a.first", "3", "4"), web()])));
    assert_eq!(ids(&crowded), ["a.first", "a.web[%22x%20y%22]"]);
}

#[test]
fn an_address_that_comes_twice_has_two_anchors() {
    let plans = [("dev", plan([update("a.b", "1", "2")])), ("new", plan([create("a.b", "2")]))];
    assert_eq!(ids(&page(&several(&plans))), ["a.b", "a.b~2"]);
}

#[test]
fn hostile_text_adds_no_tag() {
    for text in HOSTILE {
        let source = page(&plans::everywhere(text));
        let (_, markup) = source.split_once("</style>").unwrap();
        let (markup, _) = markup.rsplit_once("<script type=\"module\">").unwrap();
        for forged in
            ["<img", "<script", "</script", "<!--", "</code", "<h1>EVIL", "<x:y", "=\"doc"]
        {
            assert!(!markup.contains(forged), "{text}");
        }
        let is_safe = |byte: u8| byte.is_ascii_alphanumeric() || b"_-.[]%~".contains(&byte);
        assert!(ids(&source).iter().all(|id| id.bytes().all(is_safe)), "{text}");
    }
}

#[test]
fn the_words_that_differ_are_marked() {
    let source = page(&digest(&plan([update("a.b", "run on port 80", "run on port 443")])));
    assert!(source.contains(r#"<del class="w">80</del>"#));
    assert!(source.contains(r#"<ins class="w">443</ins>"#));
}

#[test]
fn a_secret_is_not_embedded() {
    let mut resource = update("a.b", "old-hunter2", "new-hunter2");
    resource["change"]["after_sensitive"] = json!({"value": true});
    let source = page(&digest(&plan([resource])));
    assert!(source.contains("(sensitive value)") && !source.contains("hunter2"));
}

#[test]
fn only_sound_plans_read_as_no_changes() {
    assert!(page(&digest(&plan([]))).contains("<h1>No changes.</h1>"));
    for (why, unsound) in plans::unsound() {
        for digest in [digest(&unsound), several(&[("a", plan([])), ("b", unsound)])] {
            let source = page(&digest);
            assert!(source.contains(why) && !source.contains("No changes"), "{why}");
        }
    }
}

#[test]
fn a_comparison_leads_with_its_verdict() {
    let digest = plans::comparison(&plan([create("a.b", "1")]), &plan([create("a.b", "2")]));
    let source = page(&digest);
    assert!(source.contains(&format!("<h1>{}</h1>", Report::new(&digest).verdict.unwrap())));
    assert!(source.contains("only in old") && source.contains("only in new"));
}

#[test]
fn a_large_page_is_streamed_in_large_pieces() {
    struct Sizes(Vec<usize>);
    impl Write for Sizes {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.0.push(bytes.len());
            Ok(bytes.len())
        }
        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    let mut sizes = Sizes(Vec::new());
    // Resources of one type might be told together, as one card.
    let file = |n| {
        plans::with(
            create(&format!("a{n}.b"), &lines(&format!("w{n}"), 100)),
            "type",
            json!(format!("a{n}")),
        )
    };
    let digest = digest(&plan((0..100).map(file)));
    plandiff::render::html(&digest, &mut sizes).unwrap();
    sizes.0.pop();
    assert!(
        sizes.0.len() > 2 && sizes.0.iter().all(|size| (30_000..150_000).contains(size)),
        "{:?}",
        sizes.0
    );
}

#[test]
fn a_failed_write_is_reported_as_it_was() {
    let mut full: &mut [u8] = &mut [0; 100];
    let error = plandiff::render::html(&digest(&plan([create("a.b", "1")])), &mut full);
    assert_eq!(error.unwrap_err().kind(), io::ErrorKind::WriteZero);
}

/// Returns the digest of each real plan, and its page.
fn real_pages() -> impl Iterator<Item = (Digest<'static>, String)> {
    fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/corpus/plans")).unwrap().map(|case| {
        let plan = fs::read(case.unwrap().path().join("plan.json")).unwrap();
        let digest = digest(&serde_json::from_slice(&plan).unwrap());
        let page = page(&digest);
        (digest, page)
    })
}

fn text_of(page: &str) -> String {
    let (_, main) = page.split_once("<main>").unwrap();
    let text: String = main.split('<').map(|it| it.split_once('>').map_or(it, |it| it.1)).collect();
    let entity = |text: String, c: char| text.replace(&format!("&#{};", c as u8), &c.to_string());
    ['"', '\'', '<', '>', '&'].into_iter().fold(text, entity)
}

#[test]
fn the_page_has_every_row_and_its_filters_count_what_the_totals_do() {
    for (digest, page) in real_pages() {
        let (report, text) = (Report::new(&digest), text_of(&page));
        for section in &report.sections {
            let mut rows: Vec<_> = section.prefaces.iter().flat_map(|it| &it.rows).collect();
            for group in &section.groups {
                assert!(group.members.iter().all(|member| text.contains(&member.address)));
                assert!(group.members.iter().all(|member| text.contains(&member.note)));
                rows.extend(group.parts.iter().flat_map(|part| &part.rows));
                for entry in group.table.iter().flat_map(|table| &table.entries) {
                    rows.extend(entry.cells.iter().flatten().chain(&entry.rows));
                }
            }
            assert_eq!(rows.iter().find(|row| !text.contains(row.text())), None);
        }

        let lists = page.split("data-kinds=\"").skip(1).map(|it| it.split('"').next().unwrap());
        let kinds: Vec<_> = lists.flat_map(str::split_whitespace).collect();
        let count = |kind| kinds.iter().filter(|it| **it == kind).count();
        let it = report.plans[0].summary;
        assert_eq!(
            ["create", "update", "destroy", "replace", "import", "move", "output"].map(count),
            [it.add, it.change, it.destroy, it.replace, it.import, it.moved, it.outputs]
        );
    }
}
