//! What rules find in a plan, and what a comparison finds between two.

use serde::Serialize;

use crate::tree::{Difference, Evidence, Finding};

#[derive(Serialize)]
pub(super) struct Found<'a> {
    level: &'static str,
    rule: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<&'a str>,
    address: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    path: Option<&'a str>,
    text: String,
}

impl<'a> Found<'a> {
    pub(super) fn new(finding: &'a Finding) -> Self {
        Self {
            level: finding.level.name(),
            rule: &finding.rule,
            message: finding.message.as_deref(),
            address: &finding.address,
            path: match &finding.evidence {
                Evidence::Value { path, .. } => Some(path.as_str()),
                _ => None,
            },
            text: finding.to_string(),
        }
    }
}

#[derive(Serialize)]
pub(super) struct Detail<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    address: Option<&'a str>,
    aspect: &'static str,
    path: &'a str,
    text: String,
}

impl<'a> Detail<'a> {
    pub(super) fn new(difference: &'a Difference) -> Self {
        Self {
            address: difference.address.as_deref(),
            aspect: difference.aspect.name(),
            path: difference.path.as_str(),
            text: difference.to_string(),
        }
    }
}
