//! The `html` format: a digest, laid out as one page.

mod anchors;
mod changes;
mod overview;

use std::io::{self, Write};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use sha2::{Digest as _, Sha256};

use super::markup::escape;
use super::output::{Color, Output};
use super::report::Report;
use super::totals;
use crate::digest::Digest;

/// Writes a digest as one self-contained HTML page, with search and a filter by action.
///
/// The page loads nothing, runs no script but its own, and can be read with scripts off.
///
/// # Errors
///
/// If `out` fails.
pub fn html(digest: &Digest<'_>, mut out: impl Write) -> io::Result<()> {
    let report = &Report::new(digest);
    let mut out = Output::new(&mut out, Color::Off);
    let (style, script) =
        (Asset::new(include_str!("page.css")), Asset::new(include_str!("page.js")));
    out.format(format_args!(
        "<!doctype html>\n<html lang=en>\n<meta charset=utf-8>\n\
         <meta http-equiv=Content-Security-Policy content=\"default-src 'none'; \
         style-src 'sha256-{}'; script-src 'sha256-{}'; base-uri 'none'; form-action 'none'\">\n\
         <meta name=viewport content=\"width=device-width, initial-scale=1\">\n<title>",
        style.hash, script.hash
    ));
    let title = totals::title(report);
    push_text(&mut out, &title);
    out.format(format_args!("</title>\n<style>{}</style>\n<header>\n<h1>", style.text));
    push_text(&mut out, &title);
    out.push("</h1>\n");
    overview::table(report, &mut out);
    overview::notices(report, &mut out);
    overview::contents(report, &mut out);
    out.push("</header>\n");
    overview::controls(report, &mut out);
    out.push("<main>\n");
    changes::sections(report, &mut out);
    out.format(format_args!("</main>\n<script type=module>{}</script>\n</html>\n", script.text));
    out.finish()
}

/// A style sheet or a script, with the hash by which the page's policy allows it.
struct Asset {
    text: String,
    hash: String,
}

impl Asset {
    fn new(source: &str) -> Self {
        // A checkout on Windows may have CRLF, and a browser hashes the text with LF.
        let text = source.replace('\r', "");
        Self { hash: STANDARD.encode(Sha256::digest(&text)), text }
    }
}

fn push_text(out: &mut Output<'_>, text: &str) {
    // Writing to a `String` cannot fail.
    let _ = escape(&mut out.text, text);
}
