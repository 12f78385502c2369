//! Plans in which one secret flows from a mark to an unmarked copy, past resources that have
//! nothing to do with it.

use serde_json::{Value, json};

use super::entry::push;
use super::{Flavour, Format, Generator, MARKER};

/// Starts a secret that is no more than a word, and so may be anybody's.
pub(crate) const ORDINARY: &str = "mapleriver";

/// The plans of one run. The last has the copy.
pub(crate) struct Flow {
    pub(crate) plans: Vec<Value>,
    /// The address of a resource that no secret can have got to. It may hold [`ORDINARY`].
    pub(crate) bystander: &'static str,
    /// Whether the plan still says which resources the secret can have got to.
    pub(crate) is_confused: bool,
}

impl Flow {
    pub(crate) fn new(bytes: &[u8]) -> Self {
        let mut generator = Generator::new(bytes, Flavour::Confused);
        generator.fuel = super::FUEL;
        generator.flow()
    }
}

impl Generator<'_> {
    fn flow(&mut self) -> Flow {
        let is_ordinary = self.choose.one_in(2);
        let secret = |age: &str, this: &mut Self| {
            let middle = this.choose.among(&["", "'", "\"", ",", "&", "$", " ", "/"]);
            if is_ordinary {
                format!("{ORDINARY}{age}")
            } else {
                format!("{MARKER}{middle}9Qz{age}")
            }
        };
        let (new, rotated) = (secret("", self), secret("old", self));
        let old = self.choose.among(&[&new, &rotated]);
        let mut plan = json!({"format_version": "1.2"});
        let mut plans = Vec::from_iter(self.source(&new, &mut plan));

        // An ordinary secret is followed only from where its mark is seen to drop.
        if is_ordinary || self.choose.one_in(2) {
            let read =
                json!({"address": "data.demo_read.a", "mode": "data", "values": {"text": new}});
            push(&mut plan["prior_state"]["values"]["root_module"]["resources"], read);
        }
        let [before, after] = self.copies([old, &new]);
        let reference = self.choose.among(&["data.demo_read.a.text", "local.text"]);
        add_update(
            &mut plan,
            "demo_thing.sink",
            [before, after],
            json!({"references": [reference]}),
        );

        let word = self.choose.among(&[ORDINARY, "web"]);
        let value = json!({"name": word, format!("{word}-check"): format!("{word}.example")});
        let expression = self.choose.among(&[
            json!({"constant_value": value}),
            json!({"references": ["var.plain"]}),
            json!({"references": ["demo_thing.other.id"]}),
        ]);
        add_update(&mut plan, "demo_thing.bystander", [json!({"name": "a"}), value], expression);

        let is_confused = self.confuses(3);
        if is_confused {
            self.confuse(&mut plan, &new);
        }
        plans.push(plan);
        Flow { plans, bystander: "demo_thing.bystander", is_confused }
    }

    /// Marks the secret in one place of `plan`, or else returns another plan that does.
    fn source(&mut self, secret: &str, plan: &mut Value) -> Option<Value> {
        let (marked, mask) = (json!({"token": secret}), json!({"token": true}));
        let literal = json!({"constant_value": secret});
        let child = |expressions: Value, module: Value| json!({"m": {"expressions": expressions, "module": module}});
        let root = &mut plan["configuration"]["root_module"];
        match self.choose.below(7) {
            0 => {
                root["variables"]["v"]["sensitive"] = true.into();
                plan["variables"]["v"]["value"] = self.choose.among(&[secret.into(), marked]);
            }
            1 => {
                root["module_calls"] =
                    child(json!({"v": literal}), json!({"variables": {"v": {"sensitive": true}}}));
            }
            2 => {
                let inner = json!({"variables": {"v": {"sensitive": true, "default": secret}}});
                root["module_calls"] =
                    child(json!({}), json!({"module_calls": child(json!({}), inner)}));
            }
            3 => {
                root["module_calls"] = child(
                    json!({}),
                    json!({"outputs": {"o": {"sensitive": true, "expression": literal}}}),
                );
            }
            4 => {
                let change = json!({
                    "actions": ["no-op"], "before": marked, "after": marked,
                    "before_sensitive": mask, "after_sensitive": mask,
                });
                push(
                    &mut plan["resource_changes"],
                    json!({"address": "demo_thing.vault", "change": change}),
                );
            }
            5 => {
                let stored = json!({"address": "module.m.demo_thing.vault", "values": marked, "sensitive_values": mask});
                plan["prior_state"]["values"]["root_module"]["child_modules"] =
                    json!([{"resources": [stored]}]);
            }
            _ => {
                let output =
                    json!({"actions": ["create"], "after": secret, "after_sensitive": true});
                return Some(json!({"format_version": "1.2", "output_changes": {"token": output}}));
            }
        }
        None
    }

    /// Writes the old and the new secret into two texts that differ on a similar line too,
    /// which may change places with the secret's.
    fn copies(&mut self, secrets: [&String; 2]) -> [Value; 2] {
        let escapes: [&[(&str, &str)]; 6] = [
            &[],
            &[("'", "''"), ("$", "$$")],
            &[("'", r"'\''"), (" ", r"\ ")],
            &[("\"", "\\\""), (",", r"\,"), ("/", r"\/")],
            &[("&", "&amp;"), ("'", "&#39;"), ("\"", "&quot;")],
            &[("&", "%26"), ("'", "%27"), (" ", "+"), ("/", "%2F")],
        ];
        let escapes = self.choose.among(&escapes);
        let (start, end) = self.choose.among(&[
            ("export TOKEN='", "'"),
            ("login --token ", " --wait"),
            ("db://app:", "@host"),
        ]);
        let document = self.choose.among(&[None, Some(Format::GoJson), Some(Format::Yaml)]);
        let encoding = self.choose.among(&[None, Some(Format::Base64), Some(Format::Base64Gzip)]);
        let similar = self.choose.among(&["resize ", start]);
        let moves = self.choose.one_in(2);
        [(secrets[0], "small"), (secrets[1], "large")].map(|(secret, size)| {
            let spelled =
                escapes.iter().fold(secret.clone(), |text, (from, to)| text.replace(from, to));
            let mut lines =
                [format!("{start}{spelled}{end}"), "sync".to_owned(), format!("{similar}{size}")];
            if moves && size == "large" {
                lines.reverse();
            }
            let script = format!("set -eu\n{}\n", lines.join("\n"));
            let text =
                document.map_or_else(|| script.clone(), |it| it.write(&json!({"run": script})));
            encoding.map_or_else(|| text.clone(), |it| it.write(&text.as_str().into())).into()
        })
    }

    /// Puts junk in a part of `prior_state` or `configuration` that does not give the secret away.
    fn confuse(&mut self, plan: &mut Value, secret: &str) {
        let spelled = Value::from(secret).to_string();
        let gives_it_away = |value: &Value| {
            let text = value.to_string();
            text.contains(&spelled) || text.contains("true") || text.contains("data")
        };
        let mut place = &mut plan[self.choose.among(&["prior_state", "configuration"])];
        while gives_it_away(place) || !self.choose.one_in(3) {
            let is_needed = gives_it_away(place);
            let count =
                place.as_object().map(serde_json::Map::len).or(place.as_array().map(Vec::len));
            match (
                count.filter(|&count| count > 0).map(|count| self.choose.below(count)),
                is_needed,
            ) {
                (Some(at), _) if place.is_array() => place = &mut place[at],
                (Some(at), _) => {
                    place = place.as_object_mut().unwrap().values_mut().nth(at).unwrap();
                }
                (None, true) => return,
                (None, false) => break,
            }
        }
        *place = self.junk();
    }
}

fn add_update(plan: &mut Value, address: &str, [before, after]: [Value; 2], expression: Value) {
    let change = json!({"actions": ["update"], "before": {"v": before}, "after": {"v": after}, "after_sensitive": {}});
    push(&mut plan["resource_changes"], json!({"address": address, "change": change}));
    let mut resource = json!({"address": address});
    resource["expressions"]["v"] = expression;
    push(&mut plan["configuration"]["root_module"]["resources"], resource);
}
