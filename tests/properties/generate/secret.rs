//! Plants secrets, and copies of them in each spelling that must be found.

use serde_json::Value;

use super::item::Mark;
use super::{Data, Format, Generator, Item};

/// Starts every planted secret of eight characters or more.
pub(crate) const MARKER: &str = "Xs3cr3t";
/// Too short to be looked for anywhere but under its own key.
pub(crate) const SHORT_SECRET: &str = "§pin§";

/// A value to be marked, and one that a provider could have made of it.
pub(super) struct Planted {
    pub(super) source: Item,
    pub(super) copy: Item,
}

impl Generator<'_> {
    pub(super) fn fresh_secret(&mut self) -> String {
        let tail = self.choose.among(&["", "", "\"\\", "<&>", "?>~é", "\nline two", "\t."]);
        format!("{MARKER}{}Qz{tail}", self.next_serial())
    }

    pub(super) fn mark(&mut self) -> Mark {
        let misfits = [Mark::Text, Mark::Number, Mark::WrongCollection, Mark::WrongLength];
        if self.confuses(2) { self.choose.among(&misfits) } else { Mark::True }
    }

    /// Makes a secret, which may from then on be copied if its copies can be told.
    pub(super) fn plant(&mut self) -> Planted {
        let secret = self.fresh_secret();
        let leaf = Item::scalar(secret.as_str());
        let named = || Item::object([("password", leaf.clone()), ("port", Item::scalar(1))]);
        let source = match self.choose.below(9) {
            0 | 1 => leaf,
            2 => Data::Array(vec![leaf]).into(),
            3 => named(),
            4 => named().spelled(self.choose.among(&Format::JSON)),
            5 => named().spelled(self.choose.among(&Format::YAML)),
            6 => leaf.spelled(self.choose.among(&Format::ENCODINGS)),
            7 => {
                let pin = Item::object([("pin", Item::scalar(SHORT_SECRET))]);
                return Planted { source: pin.clone(), copy: Data::Array(vec![pin]).into() };
            }
            _ => {
                let keyed = Item::object([(&secret, Item::scalar(1))]);
                return Planted { source: keyed.clone(), copy: keyed };
            }
        };
        let copy = self.copy_of(&secret);
        self.copyable.push(secret);
        Planted { source, copy }
    }

    pub(super) fn known_secret(&mut self, one_in: usize) -> Option<String> {
        let copies = !self.copyable.is_empty() && self.choose.one_in(one_in);
        copies.then(|| self.choose.among(&self.copyable))
    }

    pub(super) fn copy_of(&mut self, secret: &str) -> Item {
        let text = Item::scalar(self.text_around(secret));
        match self.choose.below(6) {
            0 => Item::scalar(secret),
            1 => text.spelled(self.choose.among(&Format::ENCODINGS)),
            2 => Item::object([("auth", text)]).spelled(self.choose.among(&Format::JSON)),
            3 => Item::object([("auth", text)]).spelled(self.choose.among(&Format::YAML)),
            _ => text,
        }
    }

    /// Returns a longer string with the secret in it: as it is, JSON-escaped or in base64.
    pub(super) fn text_around(&mut self, secret: &str) -> String {
        let spelled = match self.choose.below(4) {
            0 | 1 => secret.to_owned(),
            2 => self.choose.among(&Format::JSON).write(&secret.into()),
            _ => {
                let user = self.choose.among(&["", "u:", "u", "me:"]);
                Format::Base64.write(&Value::from(format!("{user}{secret}")))
            }
        };
        format!("{}{spelled}{}", self.fragment(), self.fragment())
    }
}
