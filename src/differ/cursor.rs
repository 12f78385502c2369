//! One position in all five trees, both path sets and the schema at once.
//!
//! Every mismatch of kinds is met in [`Cursor::fit`]. What it returns is consistent, so the
//! walk cannot meet one.

use std::cmp::Ordering;

use super::guide::{Guide, Role};
use super::paths::{PathStep, Paths};
use crate::input::types::Type;
use crate::input::value::{Kind, Value};
use crate::tree::{AnomalyKind, Edit, Sides, ValueKind};

#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    /// `None` where the side has no value, which for an attribute includes null.
    pub(super) before: Option<Value<'a>>,
    pub(super) after: Option<Value<'a>>,
    /// This and the two masks below are `None` wherever they mark nothing.
    pub(super) unknown: Option<Value<'a>>,
    pub(super) before_mask: Option<Value<'a>>,
    pub(super) after_mask: Option<Value<'a>>,
    pub(super) causes: Paths<'a>,
    pub(super) relevance: Relevance<'a>,
    pub(super) guide: Guide<'a>,
    pub(super) role: Role,
    /// The nearest key on the way here.
    pub(super) key: &'a str,
    pub(super) blanks: Blanks,
    /// Whether the parent is wholly new or gone.
    pub(super) is_in_one_sided: bool,
}

/// How a declared `""` is read.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Blanks {
    /// As null: the provider may use the legacy SDK, to which the two are one value.
    Null,
    /// As null, as Terraform prints it in lists and in old values, unless it changes to or from null.
    SpelledNull,
    Exact,
}

/// Which drift is of interest.
#[derive(Clone, Copy)]
pub(super) enum Relevance<'a> {
    All,
    Along(Paths<'a>),
    /// None of it: the old value stands on both sides.
    Nothing,
}

/// What [`Cursor::fit`] found out.
#[derive(Default)]
pub(super) struct Fit {
    pub(super) is_secret: bool,
    pub(super) is_partly_unknown: bool,
    pub(super) is_cause: bool,
}

impl<'a> Cursor<'a> {
    pub(super) fn new(before: Option<Value<'a>>, after: Option<Value<'a>>) -> Self {
        Self {
            before,
            after,
            unknown: None,
            before_mask: None,
            after_mask: None,
            causes: Paths::default(),
            relevance: Relevance::All,
            guide: Guide::Dynamic,
            role: Role::VALUE,
            key: "",
            blanks: Blanks::Exact,
            is_in_one_sided: false,
        }
    }

    pub(super) fn is_unknown(&self) -> bool {
        self.unknown.is_some_and(|mask| mask.is_true() || present(self.after).is_none())
    }

    /// Returns whether each side, old then new, is marked as a whole.
    pub(super) fn marks(&self) -> (bool, bool) {
        let marked = |mask: Option<Value<'_>>| {
            self.role.is_sensitive || mask.is_some_and(|mask| !mask.is_collection())
        };
        let (before, after) = (marked(self.before_mask), marked(self.after_mask));
        match self.relevance {
            Relevance::Nothing => (before || after, before || after),
            _ => (before, after),
        }
    }

    /// Returns what the presence of the two sides says, whatever they hold.
    pub(super) fn presence(&self) -> Edit {
        match (self.before.is_some(), self.after.is_some() || self.unknown.is_some()) {
            (false, true) => Edit::Create,
            (true, false) => Edit::Delete,
            _ => Edit::Keep,
        }
    }

    pub(super) fn sides(&self) -> Option<Sides<Value<'a>>> {
        Some(match (self.before, self.after) {
            (None, None) => return None,
            (None, Some(new)) => Sides::Created(new),
            (Some(old), None) => Sides::Deleted(old),
            (Some(old), Some(new)) if old == new => Sides::Kept(new),
            (Some(old), Some(new)) => Sides::Changed(old, new),
        })
    }

    pub(super) fn values(&self) -> impl Iterator<Item = Value<'a>> + use<'a> {
        self.before.into_iter().chain(self.after)
    }

    /// Settles every disagreement between the trees, the paths and the schema at this place.
    pub(super) fn fit(&mut self, report: &mut impl FnMut(AnomalyKind)) -> Fit {
        let mut fit = Fit::default();
        fit.is_secret |= self.fit_schema(report);
        fit.is_partly_unknown = self.fit_unknown(report);
        if self.before_mask.is_some() || self.after_mask.is_some() || self.role.is_sensitive {
            fit.is_secret |= self.fit_masks(report);
        }
        // Whether a step fits a secret would tell something of the secret.
        let mut report = |anomaly| {
            if !fit.is_secret {
                report(anomaly);
            }
        };
        if !self.causes.is_empty() {
            let strays = self.follow(self.causes, &mut report);
            fit.is_cause = self.causes.ends_here() || strays != Strays::None;
        }
        if let Relevance::Along(paths) = self.relevance
            && (self.follow(paths, &mut report) == Strays::Misfit || paths.ends_here())
        {
            self.relevance = Relevance::All;
        }
        fit
    }

    /// Returns whether the value must be hidden, as a scalar that stands where secrets should.
    fn fit_schema(&mut self, report: &mut impl FnMut(AnomalyKind)) -> bool {
        let mut values = self.values().filter(|value| !value.is_null());
        if self.role.is_undeclared && self.values().next().is_some() {
            report(AnomalyKind::AttributeNotInSchema);
        }
        let Guide::Typed(expected) = self.guide else { return false };
        let anomaly = match (expected, expected.kind()) {
            (Type::Unrecognised(_), _) => values.next().map(|_| AnomalyKind::UnrecognisedType),
            (_, Some(expected)) => values.find(|value| value.kind() != expected).map(|value| {
                AnomalyKind::ValueAgainstSchema {
                    expected: expected.into(),
                    found: value.kind().into(),
                }
            }),
            (_, None) => None,
        };
        let Some(anomaly) = anomaly else { return false };
        report(anomaly);
        self.guide = self.guide.contradicted();
        expected.has_secrets() && self.values().any(|v| !v.is_collection() && !v.is_null())
    }

    /// Returns whether the mask had to be dropped, leaving the value partly unknown.
    fn fit_unknown(&mut self, report: &mut impl FnMut(AnomalyKind)) -> bool {
        let Some(mask) = self.unknown else { return false };
        let value = present(self.after);
        let fits = match (mask.kind(), value) {
            (Kind::Bool, _) => true,
            (Kind::Object, Some(value)) => value.kind() == Kind::Object,
            (Kind::Array, Some(value)) => {
                value.kind() == Kind::Array && mask.len() <= self.after_length()
            }
            (Kind::Object | Kind::Array, None)
            | (Kind::Null | Kind::Number | Kind::String | Kind::Bare, _) => false,
        };
        if fits {
            return false;
        }
        let expected = value.map_or(Kind::Null, Value::kind).into();
        report(AnomalyKind::UnknownMask { expected, found: mask.kind().into() });
        // With nothing to show, all of the value is unknown.
        self.unknown = self.unknown.filter(|_| value.is_none());
        value.is_some()
    }

    /// Returns whether the whole value must be hidden.
    fn fit_masks(&self, report: &mut impl FnMut(AnomalyKind)) -> bool {
        let is_frozen = matches!(self.relevance, Relevance::Nothing);
        let (before, after) = (present(self.before), present(self.after));
        let mut is_secret = self.role.is_sensitive;
        for (mask, own, length, other) in [
            (self.before_mask, before, before.map_or(0, Value::len), after),
            (self.after_mask, after, self.after_length(), before),
        ] {
            let Some(mask) = mask else { continue };
            // A mask over nothing still hides the same places on the other side.
            let Some(value) = own.or(other) else {
                is_secret |= !mask.is_collection();
                continue;
            };
            let fits = match (mask.kind(), value.kind()) {
                (Kind::Bool, _) => {
                    is_secret = true;
                    true
                }
                (Kind::Object, Kind::Object) => true,
                // The new mask's positions say nothing of the old elements that stand in.
                (Kind::Array, Kind::Array) if is_frozen => self.before_mask == Some(mask),
                (Kind::Array, Kind::Array) => own.is_none() || mask.len() == length,
                (Kind::Object | Kind::Array, _)
                | (Kind::Null | Kind::Number | Kind::String | Kind::Bare, _) => false,
            };
            is_secret |= !fits;
            if !fits && own.is_some() && !is_frozen {
                let (expected, found) = (value.kind().into(), mask.kind().into());
                report(AnomalyKind::SensitivityMask { expected, found });
            }
        }
        is_secret
    }

    /// Tries the next step of each path on both sides.
    fn follow(&self, paths: Paths<'_>, report: &mut impl FnMut(AnomalyKind)) -> Strays {
        let trees = || self.values().chain(self.unknown.filter(|mask| mask.is_collection()));
        let tried = |step: &PathStep, value: Value<'_>| match value.kind() {
            Kind::Object if step.name().is_some_and(|name| value.get(name).is_some()) => {
                Strays::None
            }
            Kind::Object if step.kind == Kind::String => Strays::Missing,
            Kind::Array => match step.position() {
                Some(position) if position < value.len() => Strays::None,
                Some(_) => Strays::Missing,
                None => Strays::Misfit,
            },
            Kind::Null => Strays::Missing,
            Kind::Object | Kind::Bool | Kind::Number | Kind::String | Kind::Bare => Strays::Misfit,
        };
        let mut worst = Strays::None;
        for step in paths.next_steps() {
            let best = trees().map(|value| tried(step, value)).min().unwrap_or(Strays::Missing);
            if best == Strays::Misfit && worst != best {
                let value = self.values().last().map_or(Kind::Null, Value::kind).into();
                report(AnomalyKind::PathStep { value, step: step.kind.into() });
            }
            worst = worst.max(best);
        }
        worst
    }

    /// Returns the length of the new array.
    ///
    /// Before Terraform 1.3, sets and tuples left their unknown elements out of `after`.
    pub(super) fn after_length(&self) -> usize {
        let known = self.after.map_or(0, Value::len);
        match self.unknown.filter(|mask| mask.kind() == Kind::Array && mask.len() > known) {
            Some(mask) if mask.children().filter(|m| !m.is_true()).count() == known => mask.len(),
            _ => known,
        }
    }

    /// Returns a cursor for each key of the two objects, in order.
    pub(super) fn members(&self) -> Members<'_, 'a> {
        Members { parent: self, next: [0; 3] }
    }

    /// Returns the old side alone, for a value that gives way to something else entirely.
    pub(super) fn old_half(&self) -> Self {
        let after_mask = self.after_mask.filter(|_| present(self.after).is_none());
        Self { after: None, unknown: None, after_mask, ..self.half() }
    }

    pub(super) fn new_half(&self) -> Self {
        let before_mask = self.before_mask.filter(|_| present(self.before).is_none());
        Self { before: None, before_mask, ..self.half() }
    }

    fn half(&self) -> Self {
        Self { causes: Paths::default(), relevance: Relevance::All, role: Role::VALUE, ..*self }
    }

    /// Narrows the relevant paths to a child's, and freezes the child if none are left.
    pub(super) fn narrow_relevance(&mut self, step: impl FnOnce(Paths<'a>) -> Paths<'a>) {
        let Relevance::Along(paths) = self.relevance else { return };
        let paths = step(paths);
        self.relevance = Relevance::Along(paths);
        if paths.is_empty() {
            self.freeze();
        }
    }

    pub(super) fn freeze(&mut self) {
        (self.after, self.unknown, self.relevance) = (self.before, None, Relevance::Nothing);
        self.blanks = self.blanks.min(Blanks::SpelledNull);
    }
}

/// How the paths that go on from a value fare, from best to worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Strays {
    None,
    /// A step is of the right kind, but neither side has what it names.
    Missing,
    Misfit,
}

/// Merges the sorted keys of `before`, `after` and `after_unknown`.
pub(super) struct Members<'c, 'a> {
    parent: &'c Cursor<'a>,
    next: [usize; 3],
}

impl<'a> Iterator for Members<'_, 'a> {
    type Item = Cursor<'a>;

    fn next(&mut self) -> Option<Cursor<'a>> {
        let parent = self.parent;
        let [at_before, at_after, at_unknown] = &mut self.next;
        let peek = |tree: Option<Value<'a>>, at: usize| tree?.child(at);
        while peek(parent.unknown, *at_unknown).is_some_and(|mask| !mask.has_marks()) {
            *at_unknown += 1;
        }
        let mut heads = [
            peek(parent.before, *at_before),
            peek(parent.after, *at_after),
            peek(parent.unknown, *at_unknown),
        ];
        let key = heads.iter().flatten().map(|head| head.key()).min()?;
        for (head, at) in heads.iter_mut().zip(&mut self.next) {
            *head = head.filter(|head| head.key().cmp(key) == Ordering::Equal);
            *at += usize::from(head.is_some());
        }
        let [before, after, unknown] = heads;
        let (guide, role) = parent.guide.member(key);
        let set = |value| if role.is_attribute { present(value) } else { value };
        let mut child = Cursor {
            before: set(before),
            after: set(after),
            unknown,
            before_mask: marking(parent.before_mask.and_then(|mask| mask.get(key))),
            after_mask: marking(parent.after_mask.and_then(|mask| mask.get(key))),
            causes: parent.causes.key(key),
            relevance: parent.relevance,
            guide,
            role,
            key,
            is_in_one_sided: parent.presence() != Edit::Keep,
            blanks: if parent.guide.is_modern_block() { Blanks::Exact } else { parent.blanks },
        };

        if child.blanks == Blanks::SpelledNull
            && !child.is_in_one_sided
            && child.values().count() == 1
            && child.values().all(|v| v.as_str() == Some(""))
        {
            child.blanks = Blanks::Exact;
        }
        child.narrow_relevance(|paths| paths.key(key));
        Some(child)
    }
}

pub(super) fn present(value: Option<Value<'_>>) -> Option<Value<'_>> {
    value.filter(|value| !value.is_null())
}

pub(super) fn marking(mask: Option<Value<'_>>) -> Option<Value<'_>> {
    mask.filter(|mask| mask.has_marks())
}

impl From<Kind> for ValueKind {
    fn from(kind: Kind) -> Self {
        match kind {
            Kind::Null => Self::Null,
            Kind::Bool => Self::Bool,
            Kind::Number => Self::Number,
            Kind::String => Self::String,
            Kind::Bare => Self::Bare,
            Kind::Array => Self::Array,
            Kind::Object => Self::Object,
        }
    }
}
