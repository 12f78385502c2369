//! The `markdown` and `html` formats, as their source reads. See tests/browser for the page in use.
#![cfg(test)]

mod comment;
mod fitting;
mod markdown;
mod page;
mod plans;
