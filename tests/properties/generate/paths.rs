//! Attribute paths, for `replace_paths` and `relevant_attributes`.

use serde_json::{Value, json};

use super::{Data, Generator, Item};

impl Generator<'_> {
    /// Returns a path into `item`. It may spell out a secret key.
    pub(super) fn path(&mut self, mut item: &Item) -> Value {
        let mut steps = Vec::new();
        loop {
            let (step, child) = match &item.data {
                Data::Object(members) => {
                    let chosen = members.iter().nth(self.choose.below(members.len()));
                    let Some((key, child)) = chosen else { break };
                    (json!(key), child)
                }
                Data::Array(elements) if !elements.is_empty() => {
                    let at = self.choose.below(elements.len());
                    (json!(at), &elements[at])
                }
                _ => break,
            };
            steps.push(if self.confuses(3) { self.confused_step(&step) } else { step });
            item = child;
            if self.choose.one_in(3) {
                break;
            }
        }
        if self.confuses(3) {
            steps.push(self.junk());
        }
        if self.confuses(16) { self.junk() } else { steps.into() }
    }

    /// Returns the step as an author may have typed it, `list["1"]` or `map[0]`, or any other.
    fn confused_step(&mut self, step: &Value) -> Value {
        match step {
            _ if self.choose.one_in(2) => self.junk(),
            Value::String(key) => key.parse().unwrap_or(json!(0)),
            _ => step.to_string().into(),
        }
    }
}
