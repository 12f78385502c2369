//! Seeded custom resource definitions, with the proportions of real ones and made-up words.
//!
//! The distributions follow 33 CRDs of prometheus-operator, cert-manager, Gateway API,
//! external-secrets and Argo Rollouts, and their upgrade over several minor releases.

use fastrand::Rng;
use serde_json::{Map, Value, json};

/// Points of a distribution: the share of samples, in thousandths, at or below a value.
type Quantiles = [(usize, usize)];

const SCHEMAS_PER_CRD: &Quantiles =
    &[(0, 30), (100, 53), (250, 220), (500, 293), (750, 1085), (900, 2040), (1000, 2714)];
const PROPERTIES_PER_OBJECT: &Quantiles =
    &[(0, 1), (100, 2), (500, 3), (750, 4), (900, 6), (990, 17), (1000, 126)];
const DESCRIPTION_BYTES: &Quantiles =
    &[(0, 4), (100, 49), (250, 62), (500, 102), (750, 193), (900, 289), (990, 902), (1000, 3000)];

// Shares, in thousandths.
const DESCRIBED: usize = 700;
const ARRAYS: usize = 250;
const PLAIN_PROPERTIES: usize = 300;
const REWORDED_BY_UPGRADE: usize = 250;
const ADDED_BY_UPGRADE: usize = 16;

const LINE_BYTES: usize = 90;

/// What happens to a set of CRDs.
#[derive(Clone, Copy)]
pub(crate) enum Scenario {
    /// All are new.
    Create,
    /// All gain properties and reword descriptions.
    Upgrade,
    /// One description changes, deep in the largest.
    OneLine,
}

impl Scenario {
    pub(crate) const ALL: [(&str, Self); 3] = [
        ("crd-create", Self::Create),
        ("crd-upgrade", Self::Upgrade),
        ("crd-one-line", Self::OneLine),
    ];

    /// Returns the old and the new manifest of `count` CRDs, from the smallest up.
    pub(crate) fn manifests(self, count: usize) -> Vec<(Option<Value>, Value)> {
        let pair = |number| {
            let rng = &mut Rng::with_seed(number as u64);
            let size = quantile(SCHEMAS_PER_CRD, (2 * number + 1) * 500 / count);
            let new = schema(rng, size);
            let old = match self {
                Self::Create => None,
                Self::Upgrade => Some(earlier_release(rng, &new)),
                Self::OneLine if number + 1 < count => Some(new.clone()),
                Self::OneLine => Some(with_one_edit(new.clone())),
            };
            (old.map(|old| manifest(number, &old)), manifest(number, &new))
        };
        (0..count).map(pair).collect()
    }
}

fn manifest(number: usize, schema: &Value) -> Value {
    json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": format!("widget{number}s.example.com")},
        "spec": {
            "group": "example.com",
            "names": {"kind": format!("Widget{number}"), "plural": format!("widget{number}s")},
            "scope": "Namespaced",
            "versions": [
                {"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": schema}},
            ],
        },
    })
}

/// Returns a schema that has `size` schemas in it, itself included.
fn schema(rng: &mut Rng, size: usize) -> Value {
    let mut schema = if size <= 1 {
        match rng.usize(..10) {
            0 => json!({"type": "boolean"}),
            1 => json!({"type": "integer", "format": "int32"}),
            2 => json!({"type": "string", "enum": [word(rng), word(rng)]}),
            _ => json!({"type": "string"}),
        }
    } else if happens(rng, ARRAYS) {
        json!({"type": "array", "items": schema(rng, size - 1)})
    } else {
        let properties = properties(rng, size - 1);
        let required: Vec<_> = properties.keys().take(rng.usize(..3)).collect();
        json!({"type": "object", "required": required, "properties": properties})
    };
    if let Some(members) = schema.as_object_mut().filter(|_| happens(rng, DESCRIBED)) {
        members.insert("description".into(), description(rng).into());
    }
    schema
}

fn properties(rng: &mut Rng, size: usize) -> Map<String, Value> {
    // Large objects are also wide, which keeps them from getting far deeper than real ones.
    let count = quantile(PROPERTIES_PER_OBJECT, rng.usize(..1000)) + size / 64;
    let count = if size <= count + 1 { size } else { count };
    let mut left = size;
    let property = |later: usize| {
        let spare = left - later;
        let own = match later {
            0 => spare,
            _ if happens(rng, PLAIN_PROPERTIES) => 1,
            _ => rng.usize(1..=(2 * spare).div_ceil(later + 2)),
        };
        left -= own;
        (word(rng) + &word(rng), schema(rng, own))
    };
    (0..count).rev().map(property).collect()
}

fn earlier_release(rng: &mut Rng, schema: &Value) -> Value {
    let Some(members) = schema.as_object() else { return schema.clone() };
    let earlier = |(key, value): (&String, &Value)| {
        let value = match (key.as_str(), value) {
            ("description", Value::String(text)) if happens(rng, REWORDED_BY_UPGRADE) => {
                text.replacen(' ', &format!(" {} ", word(rng)), 1).into()
            }
            ("properties", Value::Object(properties)) => (properties.iter())
                .filter_map(|(name, property)| {
                    let is_old = !happens(rng, ADDED_BY_UPGRADE);
                    is_old.then(|| (name, earlier_release(rng, property)))
                })
                .collect(),
            _ => earlier_release(rng, value),
        };
        (key.clone(), value)
    };
    members.iter().map(earlier).collect()
}

/// Rewrites the description of the leaf that is reached by always taking the first member.
fn with_one_edit(mut schema: Value) -> Value {
    let Some(members) = schema.as_object_mut() else { return schema };
    let inner = members.iter_mut().find_map(|(key, value)| match key.as_str() {
        "items" => Some(value),
        "properties" => value.as_object_mut()?.values_mut().next(),
        _ => None,
    });
    match inner {
        Some(inner) => *inner = with_one_edit(inner.take()),
        None => drop(members.insert("description".into(), "An earlier wording.".into())),
    }
    schema
}

fn description(rng: &mut Rng) -> String {
    let bytes = quantile(DESCRIPTION_BYTES, rng.usize(..1000));
    let mut text = word(rng);
    let mut line_start = 0;
    while text.len() < bytes {
        if text.len() - line_start < LINE_BYTES {
            text.push(' ');
        } else {
            text.push_str(".\n");
            line_start = text.len();
        }
        text.push_str(&word(rng));
    }
    text
}

fn word(rng: &mut Rng) -> String {
    (0..rng.usize(2..9)).map(|_| rng.lowercase()).collect()
}

fn happens(rng: &mut Rng, thousandths: usize) -> bool {
    rng.usize(..1000) < thousandths
}

fn quantile(points: &Quantiles, share: usize) -> usize {
    let mut segments = points.iter().zip(points.iter().skip(1));
    segments.find(|(_, end)| share < end.0).map_or(1, |(start, end)| {
        start.1 + (end.1 - start.1) * (share - start.0) / (end.0 - start.0)
    })
}
