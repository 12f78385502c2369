//! Opens a report in headless Chromium, in a frame that `driver.js` works and watches.

use std::fs;
use std::process::Command;

use plandiff::digest::Digest;
use serde::{Deserialize, Serialize};

use crate::page::page;

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Step<'a> {
    Search(&'a str),
    /// Clicks the first element that a selector finds.
    Click(&'a str),
    /// Adds a script to the page, as a fault in escaping would.
    Inject(&'a str),
}

/// What a reader sees.
#[derive(Debug, PartialEq, Deserialize)]
pub(crate) struct View {
    pub(crate) title: String,
    pub(crate) addresses: Vec<String>,
    pub(crate) lines: Vec<String>,
    pub(crate) has_controls: bool,
    pub(crate) tally: String,
    pub(crate) highlights: usize,
    /// The text of what the URL's fragment names, if it is visible.
    pub(crate) target: String,
    pub(crate) background: String,
    /// The kinds of element in the page.
    pub(crate) elements: Vec<String>,
}

#[derive(Default)]
pub(crate) struct Browser<'a> {
    pub(crate) fragment: &'a str,
    pub(crate) blocks_scripts: bool,
    pub(crate) prefers_dark: bool,
}

impl Browser<'_> {
    /// Returns the view at first, and after each step.
    pub(crate) fn open(&self, digest: &Digest, steps: &[Step<'_>]) -> Vec<View> {
        let folder = tempfile::tempdir().unwrap();
        let path = |name| folder.path().join(name);
        let driver = format!(
            "<!doctype html><meta charset=utf-8><script src=driver.js></script>\
             <body data-steps='{}'><iframe {} src='report.html#{}' width=1200 height=900></iframe>",
            serde_json::to_string(steps).unwrap().replace('&', "&amp;").replace('\'', "&#39;"),
            if self.blocks_scripts { "sandbox=allow-same-origin" } else { "" },
            self.fragment,
        );
        fs::write(path("report.html"), page(digest)).unwrap();
        fs::write(path("driver.js"), include_str!("driver.js")).unwrap();
        fs::write(path("driver.html"), driver).unwrap();

        let output = Command::new("chromium")
            .args(["--headless", "--disable-gpu", "--disable-quic", "--no-first-run"])
            .args(["--disable-background-networking", "--disable-component-update"])
            .args(["--disable-sync", "--allow-file-access-from-files", "--dump-dom"])
            .args(is_root().then_some("--no-sandbox"))
            .arg(format!("--blink-settings=preferredColorScheme={}", u8::from(!self.prefers_dark)))
            .arg(format!("--user-data-dir={}", path("profile").display()))
            .arg(path("driver.html"))
            .output()
            .expect("chromium should be on PATH");
        let dom = String::from_utf8(output.stdout).unwrap();
        let Some(views) = dom.split("VIEWS").nth(1) else {
            panic!("the driver failed: {dom}\n{}", String::from_utf8_lossy(&output.stderr));
        };
        let views = views.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&");
        serde_json::from_str(&views).unwrap()
    }
}

/// Chromium's sandbox does not start as root.
fn is_root() -> bool {
    Command::new("id").arg("-u").output().is_ok_and(|id| id.stdout == b"0\n")
}
