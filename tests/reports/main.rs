//! The `markdown` and `html` formats, as a CommonMark parser and a browser read them.
#![cfg(test)]

mod browser;
mod chromium;
mod comment;
mod fitting;
mod markdown;
mod page;
mod plans;
