//! The ids that links to resources use.

use std::fmt::Write;

use foldhash::HashMap;

use crate::digest::Topic;

/// Hands out ids that depend on the address alone, so that a link outlives a new plan.
#[derive(Default)]
pub(super) struct Anchors {
    uses: HashMap<String, usize>,
}

impl Anchors {
    /// Returns an id that needs no escaping, in an attribute or in a URL.
    pub(super) fn member(&mut self, topic: Topic, address: &str) -> String {
        // An address may drift, or be deferred, as well as change.
        let mut id = String::from(match topic {
            Topic::Drift => "drift:",
            Topic::Deferred => "deferred:",
            _ => "",
        });
        // Writing to a `String` cannot fail.
        for byte in address.bytes() {
            if byte.is_ascii_alphanumeric() || b"_-.[]".contains(&byte) {
                id.push(char::from(byte));
            } else {
                let _ = write!(id, "%{byte:02X}");
            }
        }
        let uses = self.uses.entry(id.clone()).or_default();
        *uses += 1;
        if *uses > 1 || id.is_empty() {
            let _ = write!(id, "~{uses}");
        }
        id
    }
}

/// Returns the id of a section, which no address can have.
pub(super) fn section(topic: Topic) -> String {
    format!("section:{}", topic.title().to_lowercase().replace(' ', "-"))
}
