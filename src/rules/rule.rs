//! One rule: which changes it is about, and which values in them.

use super::reach::Paths;
use super::search::{self, Certainty};
use crate::filter::AddressPattern;
use crate::glob::Globs;
use crate::tree::{Change, Diff, Evidence, Finding, Level, Mode, Text};
use crate::{ActionKind, parallel};

/// Every condition must hold. Each is a list of which any item will do, and an empty one is no
/// condition.
#[derive(Debug, Clone)]
pub(super) struct Rule {
    pub(super) level: Level,
    /// Where it is stated.
    pub(super) name: String,
    pub(super) message: Option<String>,
    pub(super) changes: Changes,
    pub(super) values: Values,
}

#[derive(Debug, Clone, Default)]
pub(super) struct Changes {
    pub(super) addresses: Vec<AddressPattern>,
    pub(super) types: Vec<Globs>,
    pub(super) actions: Vec<ActionKind>,
    /// Whether an address starts with `output.`.
    pub(super) names_outputs: bool,
}

#[derive(Debug, Clone, Default)]
pub(super) struct Values {
    pub(super) paths: Option<Paths>,
    pub(super) from: Literals,
    pub(super) to: Literals,
}

/// Scalars by their text, since Terraform turns `22` into `"22"` and back as a type demands.
#[derive(Debug, Clone, Default)]
pub(super) struct Literals(pub(super) Vec<String>);

impl Rule {
    /// Drift and deferred changes are nothing that the apply does, so no rule sees them.
    pub(super) fn find(&self, diff: &Diff) -> impl Iterator<Item = Finding> + use<> {
        let changes = diff.applied().chain(&diff.outputs).filter(|it| self.changes.include(it));
        let changes: Vec<_> = changes.collect();
        parallel::map(diff.is_parallel, &changes, |change| self.find_in(change))
            .into_iter()
            .flatten()
    }

    fn find_in(&self, change: &Change) -> Vec<Finding> {
        let found = if self.values.are_asked_for() {
            search::search(&self.values, change)
        } else {
            vec![(Certainty::Sure, Evidence::Action(change.action.clone()))]
        };
        let finding = |(certainty, evidence)| Finding {
            level: if certainty == Certainty::Sure { self.level } else { Level::MayMatch },
            rule: self.name.clone(),
            message: self.message.clone(),
            address: change.address.clone(),
            evidence,
        };
        found.into_iter().map(finding).collect()
    }
}

impl Changes {
    fn include(&self, change: &Change) -> bool {
        fn holds<T>(options: &[T], test: impl Fn(&T) -> bool) -> bool {
            options.is_empty() || options.iter().any(test)
        }
        // To drop an output destroys nothing, and it has no type for `*` to match.
        let is_about_resources =
            !self.types.is_empty() || !self.actions.is_empty() && !self.names_outputs;
        !(change.mode == Mode::Output && is_about_resources)
            && holds(&self.addresses, |pattern| pattern.covers(change))
            && holds(&self.types, |pattern| pattern.matches(&change.type_name))
            && holds(&self.actions, |kind| kind.matches(change))
    }
}

impl Values {
    pub(super) fn are_asked_for(&self) -> bool {
        self.paths.is_some() || self.compares()
    }

    /// Returns whether there is a `from` or a `to`.
    pub(super) fn compares(&self) -> bool {
        self.from.are_given() || self.to.are_given()
    }
}

impl Literals {
    pub(super) fn are_given(&self) -> bool {
        !self.0.is_empty()
    }

    /// Returns whether one of them is a part of `text`, short of the whole.
    pub(super) fn occur_in(&self, text: &str) -> bool {
        self.0.iter().any(|literal| literal != text && text.contains(literal))
    }

    /// An unquoted `True`, `yes` or `on` is also true, as Kubernetes and Helm read YAML.
    pub(super) fn meet_bare(&self, word: &str) -> Option<Certainty> {
        let meaning = match word.to_ascii_lowercase().as_str() {
            "true" | "yes" | "y" | "on" => "true",
            "false" | "no" | "n" | "off" => "false",
            _ => word,
        };
        self.meet(word, false).or_else(|| self.meet(meaning, false))
    }

    /// Of a redacted text, only what is left in sight is consulted.
    pub(super) fn meet(&self, text: &str, is_redacted: bool) -> Option<Certainty> {
        let mut literals = self.0.iter();
        let ends = text.split_once(Text::PLACEHOLDER).zip(text.rsplit_once(Text::PLACEHOLDER));
        match ends.filter(|_| is_redacted) {
            Some(((start, _), (_, end))) => literals
                .any(|literal| literal.starts_with(start) && literal.ends_with(end))
                .then_some(Certainty::Maybe),
            None => literals.any(|literal| literal == text).then_some(Certainty::Sure),
        }
    }
}
