//! Learns a resource's secrets from what is marked, and which of them have unmarked copies.

use foldhash::HashSet;

use super::{LONG, Secret, Secrets, entries, has_long_keys, key_start};
use crate::input::embedded::{self, Allowance};
use crate::input::value::{Kind, Value};

/// A line of a secret text is a secret of its own from this length, as it may be indented anew.
const LONG_LINE: usize = 16;
/// A marked number's copies are hidden from this many digits, a PIN's length. Fewer match by chance.
const LONG_NUMBER: usize = 4;
/// The same for a number in a marked document, where most are ports and sizes.
const LONG_NUMBER_IN_DOCUMENT: usize = 6;

/// Attributes in which a provider shows a marked document with its secret parts taken out:
/// the resource type, the document and the view. What the view shows is not secret.
const REDACTED_VIEWS: [(&str, &str, &str); 1] =
    [("kubectl_manifest", "yaml_body", "yaml_body_parsed")];

/// Attributes that repeat another under a new key: the resource type, the source and the copy.
const RENAMED_COPIES: [(&str, &str, &str); 1] = [("terraform_data", "input", "output")];

/// The values of one resource, its drift included, split into the marked and the visible.
#[derive(Default)]
pub(in crate::differ) struct Survey<'a> {
    secrets: Vec<Secret>,
    visible: Vec<(&'a str, Value<'a>)>,
    /// An import id may be any of the secrets, however short.
    import_ids: Vec<&'a str>,
}

impl<'a> Survey<'a> {
    /// Adds one side of a change, given the addresses of the values that the walk hid.
    pub(in crate::differ) fn add(
        &mut self,
        type_name: &str,
        root: Value<'a>,
        hidden: &HashSet<usize>,
    ) {
        let first = self.secrets.len();
        self.split(root, "", hidden);
        let known_of = |table: &[(&str, &'static str, &'static str)]| {
            table.iter().find(|row| row.0 == type_name).map(|row| (row.1, row.2))
        };
        if let Some((source, view)) = known_of(&REDACTED_VIEWS)
            && let Some((source, view)) = root.get(source).zip(root.get(view))
        {
            let [source, view] = [source, view].map(|value| secrets_of(value, ""));
            let (source, view): (HashSet<_>, HashSet<_>) =
                (source.into_iter().collect(), view.into_iter().collect());
            let own = self.secrets.split_off(first).into_iter();
            self.secrets.extend(own.filter(|s| !(source.contains(s) && view.contains(s))));
        }
        if let Some((source, copy)) = known_of(&RENAMED_COPIES) {
            let renamed = self.secrets.iter().skip(first).filter_map(|secret| match secret {
                Secret::Short { key, value } if key == source => {
                    Some(Secret::Short { key: copy.to_owned(), value: value.clone() })
                }
                _ => None,
            });
            self.secrets.extend(renamed.collect::<Vec<_>>());
        }
    }

    pub(in crate::differ) fn add_import(&mut self, importing: Value<'a>) {
        self.import_ids.extend(importing.get("id").map(Value::text));
        self.split(importing, "", &HashSet::default());
    }

    /// Returns every secret of the resource.
    pub(in crate::differ) fn all(self) -> Vec<Secret> {
        self.secrets
    }

    /// Returns the secrets that also stand somewhere unmarked.
    pub(in crate::differ) fn copied(mut self) -> Vec<Secret> {
        for id in self.import_ids {
            let is_id =
                |secret: &Secret| matches!(secret, Secret::Short { value, .. } if value == id);
            if self.secrets.iter().any(is_id) {
                self.secrets.push(Secret::Short { key: "id".to_owned(), value: id.to_owned() });
            }
        }
        if self.secrets.is_empty() {
            return Vec::new();
        }
        let secrets = Secrets::new(self.secrets);
        let mut ids = HashSet::default();
        for (key, value) in self.visible {
            let seen = &mut Some(&mut ids);
            secrets.keys(value, seen);
            secrets.scalar(value, key, &mut Allowance::for_text(value.text().len()), seen);
        }
        let numbered = secrets.all.into_iter().enumerate();
        numbered.filter(|(id, _)| ids.contains(id)).map(|(_, secret)| secret).collect()
    }

    fn split(&mut self, value: Value<'a>, key: &'a str, hidden: &HashSet<usize>) {
        if hidden.contains(&value.address()) {
            self.secrets.extend(secrets_of(value, key));
            return;
        }
        // A resource's own keys are the names of its attributes.
        if !(key.is_empty() && value.is_collection()) {
            self.visible.push((key, value));
        }
        for child in value.children() {
            self.split(child, if value.kind() == Kind::Object { child.key() } else { key }, hidden);
        }
    }
}

/// Returns the secrets that a marked value consists of.
pub(in crate::differ) fn secrets_of(value: Value<'_>, key: &str) -> Vec<Secret> {
    let mut secrets = Vec::new();
    learn(value, key, None, &mut secrets);
    secrets
}

/// `allowance` is given inside a document.
fn learn(
    value: Value<'_>,
    key: &str,
    mut allowance: Option<&mut Allowance>,
    out: &mut Vec<Secret>,
) {
    let text = value.text();
    match value.kind() {
        Kind::Null | Kind::Bool => {}
        Kind::Number if text.len() < LONG_NUMBER => {}
        Kind::Number if allowance.is_some() && text.len() < LONG_NUMBER_IN_DOCUMENT => {}
        Kind::Number | Kind::Bare | Kind::String => {
            learn_text(text, key, allowance.unwrap_or(&mut Allowance::for_text(text.len())), out);
        }
        Kind::Array | Kind::Object => {
            let is_object = value.kind() == Kind::Object;
            // In a document, most objects are settings that others have too; only its root counts.
            if has_long_keys(value) && allowance.is_none() {
                out.push(Secret::Object(entries(value)));
            }
            for child in value.children() {
                learn(
                    child,
                    if is_object { child.key() } else { key },
                    allowance.as_deref_mut(),
                    out,
                );
            }
        }
    }
}

fn learn_text(text: &str, key: &str, allowance: &mut Allowance, out: &mut Vec<Secret>) {
    let trimmed = text.trim();
    if trimmed.is_empty() {
        return;
    }
    out.push(if trimmed.chars().nth(LONG - 1).is_some() {
        Secret::Long(trimmed.to_owned())
    } else {
        Secret::Short { key: key_start(key).to_owned(), value: trimmed.to_owned() }
    });
    if !allowance.enter() {
        return;
    }
    let text = text.trim_start_matches('\u{feff}');
    let document = embedded::json(text, 0).or_else(|| embedded::any_yaml(text, allowance));
    if let Some(document) = &document {
        let roots = std::iter::once(document.root()).chain(document.root().at(0));
        out.extend(
            roots.filter(|&root| has_long_keys(root)).map(|root| Secret::Object(entries(root))),
        );
        learn(document.root(), key, Some(allowance), out);
    } else if let Some(decoded) = embedded::base64(text, allowance).filter(|d| d.is_exact) {
        learn_text(&decoded.text, key, allowance, out);
    } else if trimmed.contains('\n') || trimmed.starts_with(['{', '[', '"']) {
        out.extend(pieces(trimmed).map(|piece| Secret::Long(piece.to_owned())));
    }
    *allowance = allowance.leave();
}

/// Returns what may be a secret of its own in a text that no parser takes: a long line, a quoted
/// string that is no key, and what follows a line's first `:` or `=`.
fn pieces(text: &str) -> impl Iterator<Item = &str> {
    // The armour of a PEM file is the same for everyone.
    let lines = text.lines().map(str::trim).filter(|line| !line.starts_with("-----"));
    let pieces = lines.flat_map(|line| {
        let quoted = line
            .split(['"', '\''])
            .skip(1)
            .step_by(2)
            .zip(line.split(['"', '\'']).skip(2).step_by(2));
        let values =
            quoted.filter(|(_, rest)| !rest.trim_start().starts_with(':')).map(|pair| pair.0);
        let assigned =
            line.split_once([':', '=']).map(|(_, value)| value.trim().trim_matches(['"', '\'']));
        values.chain(assigned).chain((line.len() >= LONG_LINE).then_some(line))
    });
    pieces.filter(|piece| piece.len() >= LONG)
}
