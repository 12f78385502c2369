//! A seeded fleet of small resources. Most do not change, and two kinds in five hold a secret.

use fastrand::Rng;
use serde_json::{Value, json};

use super::plan::Resource;

/// One resource in this many changes.
const CHANGE_EVERY: usize = 14;

pub(crate) fn resources(count: usize) -> Vec<Resource> {
    let resource = |number| {
        let (type_name, before) = values(number, 0);
        let (_, after) = values(number, usize::from(number % CHANGE_EVERY == 0));
        Resource { type_name, before: Some(before), after }
    };
    (0..count).map(resource).collect()
}

/// Returns a resource's type and values. Each revision makes one edit and changes a tag.
fn values(number: usize, revision: usize) -> (&'static str, Value) {
    let rng = &mut Rng::with_seed(number as u64);
    let mut token = |length| (0..length).map(|_| rng.alphanumeric()).collect::<String>();
    let (id, password) = (token(17), format!("{}{revision}", token(24)));
    let (type_name, mut values) = match number % 5 {
        0 => {
            let steps: Vec<_> = (0..20).map(|step| format!("install part-{step}")).collect();
            let script = format!("#!/bin/sh\n{}\nstart --revision {revision}\n", steps.join("\n"));
            ("demo_server", json!({"size": "large", "user_data": script}))
        }
        1 => {
            let rule = |n| {
                let cidr = format!("10.{n}.{}.0/24", if n == 3 { revision } else { 0 });
                json!({"cidr_blocks": [cidr], "from_port": 8000 + n, "to_port": 8000 + n})
            };
            ("demo_firewall", json!({"ingress": (0..8).map(rule).collect::<Value>()}))
        }
        2 => {
            let actions = &["store:Get", "store:List", "store:Put"];
            let statement = |n| {
                let actions: Vec<_> =
                    actions.iter().take(2 + revision * usize::from(n == 1)).collect();
                json!({"Sid": format!("S{n}"), "Effect": "Allow", "Action": actions})
            };
            let policy = json!({"Statement": (0..6).map(statement).collect::<Value>()});
            ("demo_policy", json!({"policy": policy.to_string()}))
        }
        3 => ("demo_database", json!({"engine": "postgres", "password": password})),
        _ => {
            // The provider's unmarked copy of the secret.
            let yaml = format!("replicas: 2\ndatabase:\n  host: db-{id}\n  password: {password}\n");
            ("demo_release", json!({"password": password, "values": yaml}))
        }
    };
    let tags = json!({"Name": format!("app-{number}"), "Revision": revision.to_string()});
    let common = [("id", json!(id)), ("tags", tags.clone()), ("tags_all", tags)];
    let common = common.map(|(key, value)| (key.to_owned(), value));
    let settings = (0..16).map(|n| (format!("setting_{n}"), json!(token(16))));
    if let Some(members) = values.as_object_mut() {
        members.extend(common.into_iter().chain(settings));
    }
    (type_name, values)
}
