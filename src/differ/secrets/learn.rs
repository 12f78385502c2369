//! Takes a marked value apart into the secrets that a copy may consist of.

use std::hash::BuildHasher;

use foldhash::quality::FixedState;

use super::index::{LONG, SHORT};
use super::strength::{
    is_address, is_distinctive_alone, is_distinctive_among_others, looks_generated,
};
use crate::input::embedded::{self, Allowance};
use crate::input::value::{Kind, Value};

/// A line of a secret text is a part of its own from this length.
const LONG_LINE: usize = 16;
/// A marked number's copies are hidden from this many digits, a PIN's length.
const LONG_NUMBER: usize = 4;
/// The same for a number in a marked document, where most are ports and sizes.
const LONG_NUMBER_IN_DOCUMENT: usize = 6;
/// As much of a key as is compared, so that a huge one is not copied for every leaf.
const KEY_BYTES: usize = 64;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Secret {
    pub(super) pattern: Pattern,
    pub(super) rank: Rank,
}

/// What a copy looks like.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Pattern {
    /// This text, alone or inside a longer one.
    Text(String),
    /// Too short to be sought inside others: only a whole value, and only under `key` if given.
    Whole { value: String, key: Option<String> },
    /// An object that has all these [`entries`], whose keys are secret too.
    Object(Vec<u64>),
}

/// How widely a secret is hidden, from least to most.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Rank {
    /// An ordinary leaf or line of a marked text, which is most often a harmless setting.
    Part,
    /// An ordinary value that is itself marked.
    Value,
    /// It could not occur by chance.
    Distinctive,
}

/// Where a text stands in what is marked.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Standing {
    Alone,
    InCollection,
    InDocument,
    /// What is marked is made from it, and may be more: `"db://${var.host}"`.
    Mentioned,
    /// It may be in a secret's place, or may be a setting that changes beside it.
    Guessed,
}

/// Returns the secrets of a marked value that stands under `key`. With no key, the copies of a
/// very short one count under any.
pub(super) fn value(value: Value<'_>, key: &str) -> Vec<Secret> {
    let mut learner = Learner::new(value.source_range().len());
    learner.value(value, key, Standing::Alone);
    learner.secrets
}

/// Returns the secrets of a variable that a marked value is, or is made from.
pub(super) fn mentioned(value: Value<'_>) -> Vec<Secret> {
    let mut learner = Learner::new(value.source_range().len());
    learner.value(value, "", Standing::Mentioned);
    learner.secrets
}

/// Returns the secrets of a text that may be the old value of one.
pub(super) fn guess(text: &str) -> Vec<Secret> {
    let mut learner = Learner::new(text.len());
    learner.text(text, "", Standing::Guessed);
    learner.secrets
}

/// Returns the secrets of a marked text.
pub(super) fn text(text: &str) -> Vec<Secret> {
    let mut learner = Learner::new(text.len());
    learner.text(text, "", Standing::Alone);
    learner.secrets
}

/// Returns the words of a text that could not occur by chance, such as the token in a URL.
pub(super) fn generated_words(text: &str) -> impl Iterator<Item = Secret> {
    // Elsewhere a slash may be a digit of base64.
    let has_url = text.contains("://");
    let parts = move |c: char| {
        !c.is_ascii_alphanumeric()
            && (c.is_whitespace() || "\"'`=:@,;&?()<>{}[]|\\".contains(c) || c == '/' && has_url)
    };
    let words = text.split(parts).filter(|word| looks_generated(word));
    words.map(|word| Secret { pattern: Pattern::Text(word.to_owned()), rank: Rank::Distinctive })
}

/// Returns the sorted hashes of an object's entries. A collision only hides more.
pub(super) fn entries(object: Value<'_>) -> Option<Vec<u64>> {
    object.children().any(|member| member.key().len() >= LONG).then_some(())?;
    let hash = |member: Value<'_>| FixedState::default().hash_one((member.key(), member));
    let mut entries: Vec<_> = object.children().map(hash).collect();
    entries.sort_unstable();
    Some(entries)
}

pub(super) fn key_start(key: &str) -> &str {
    (0..=key.len().min(KEY_BYTES)).rev().find_map(|end| key.get(..end)).unwrap_or_default()
}

struct Learner {
    secrets: Vec<Secret>,
    allowance: Allowance,
}

impl Learner {
    fn new(bytes: usize) -> Self {
        Self { secrets: Vec::new(), allowance: Allowance::for_text(bytes) }
    }

    fn value(&mut self, value: Value<'_>, key: &str, standing: Standing) {
        let is_in_document = standing == Standing::InDocument;
        let least_digits = if is_in_document { LONG_NUMBER_IN_DOCUMENT } else { LONG_NUMBER };
        match value.kind() {
            Kind::Null | Kind::Bool => {}
            Kind::Number if value.text().len() < least_digits => {}
            Kind::Number | Kind::Bare | Kind::String => self.text(value.text(), key, standing),
            Kind::Array | Kind::Object => {
                // In a document, most objects are settings that others have too.
                if !is_in_document {
                    self.object(value);
                }
                let standing = if is_in_document { standing } else { Standing::InCollection };
                for child in value.children() {
                    self.secrets.extend(generated_words(child.key()));
                    let key = if value.kind() == Kind::Object { child.key() } else { key };
                    self.value(child, key, standing);
                }
            }
        }
    }

    fn object(&mut self, object: Value<'_>) {
        let secret = |entries| Secret { pattern: Pattern::Object(entries), rank: Rank::Part };
        self.secrets.extend(entries(object).map(secret));
    }

    fn text(&mut self, text: &str, key: &str, standing: Standing) {
        let text = text.trim_start_matches('\u{feff}');
        let trimmed = text.trim();
        if trimmed.is_empty() {
            return;
        }
        self.whole(trimmed, key, standing);
        if !self.allowance.enter() {
            return;
        }
        let document =
            embedded::json(text, 0).or_else(|| embedded::any_yaml(text, 0, &mut self.allowance));
        if let Some(document) = &document {
            // YAML is read as a list of its documents.
            for root in std::iter::once(document.root()).chain(document.root().at(0)) {
                self.object(root);
            }
            self.value(document.root(), key, Standing::InDocument);
        } else if let Some(decoded) =
            embedded::base64(text, &mut self.allowance).filter(|decoded| decoded.is_exact)
        {
            self.text(&decoded.text, key, standing);
        } else if !trimmed.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
            let is_smaller =
                |word: &Secret| !matches!(&word.pattern, Pattern::Text(it) if it == trimmed);
            self.secrets.extend(generated_words(trimmed).filter(is_smaller));
            pieces(trimmed).for_each(|piece| self.whole(piece, key, Standing::InDocument));
        }
        self.allowance = self.allowance.leave();
    }

    fn whole(&mut self, text: &str, key: &str, standing: Standing) {
        let rank = match standing {
            Standing::Alone if is_distinctive_alone(text) => Rank::Distinctive,
            Standing::InCollection if is_distinctive_among_others(text) => Rank::Distinctive,
            Standing::Mentioned if is_distinctive_alone(text) && !is_address(text) => {
                Rank::Distinctive
            }
            _ if looks_generated(text) => Rank::Distinctive,
            Standing::InDocument | Standing::Guessed => Rank::Part,
            Standing::Alone | Standing::InCollection | Standing::Mentioned => Rank::Value,
        };
        let pattern = if text.len() >= if standing == Standing::InDocument { LONG } else { SHORT } {
            Pattern::Text(text.to_owned())
        } else {
            let key = (!key.is_empty()).then(|| key_start(key).to_owned());
            Pattern::Whole { value: text.to_owned(), key }
        };
        self.secrets.push(Secret { pattern, rank });
    }
}

/// Returns what may be a secret of its own in a text that no parser takes: a long line, a quoted
/// string that is no key, what follows a line's first `:` or `=`, and the password in a URL.
fn pieces(text: &str) -> impl Iterator<Item = &str> {
    let has_structure = text.contains('\n') || text.starts_with(['{', '[', '"']);
    // The armour of a PEM file is the same for everyone.
    let lines = text.lines().map(str::trim).filter(|line| !line.starts_with("-----"));
    let pieces = lines.filter(move |_| has_structure).flat_map(|line| {
        let between_quotes = || line.split(['"', '\'']);
        let quoted = between_quotes().skip(1).zip(between_quotes().skip(2)).step_by(2);
        let values =
            quoted.filter(|(_, rest)| !rest.trim_start().starts_with(':')).map(|pair| pair.0);
        let assigned =
            line.split_once([':', '=']).map(|(_, value)| value.trim().trim_matches(['"', '\'']));
        values.chain(assigned).chain((line.len() >= LONG_LINE).then_some(line))
    });
    let passwords = text.split("://").skip(1).filter_map(|rest| {
        let authority = rest.split(['/', ' ', '\n']).next()?;
        Some(authority.rsplit_once('@')?.0.split_once(':')?.1)
    });
    pieces.chain(passwords).filter(|piece| piece.len() >= LONG)
}
