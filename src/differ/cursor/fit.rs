//! Where the trees, the paths and the schema disagree, and what is done about it.

use super::{Cursor, Relevance, present};
use crate::differ::expectation::Expectation;
use crate::differ::paths::{PathStep, Paths};
use crate::input::types::Type;
use crate::input::value::{Kind, Value};
use crate::tree::AnomalyKind;

/// What [`Cursor::fit`] found out.
#[derive(Default)]
pub(in crate::differ) struct Fit {
    pub(in crate::differ) is_secret: bool,
    pub(in crate::differ) is_partly_unknown: bool,
    pub(in crate::differ) is_cause: bool,
}

impl Cursor<'_> {
    /// Settles every disagreement between the trees, the paths and the schema at this place.
    pub(in crate::differ) fn fit(&mut self, report: &mut impl FnMut(AnomalyKind)) -> Fit {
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
            let path_fit = self.follow(self.causes, &mut report);
            fit.is_cause = self.causes.ends_here() || path_fit != PathFit::Fits;
        }
        if let Relevance::Along(paths) = self.relevance
            && (self.follow(paths, &mut report) == PathFit::Misfit || paths.ends_here())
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
        let Expectation::Typed(expected) = self.expects else { return false };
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
        self.expects = self.expects.contradicted();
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
                (Kind::Array, Kind::Array) if is_frozen => {
                    self.before_mask == Some(mask) && mask.len() == length
                }
                (Kind::Array, Kind::Array) => own.is_none() || mask.len() == length,
                (
                    Kind::Object
                    | Kind::Array
                    | Kind::Null
                    | Kind::Number
                    | Kind::String
                    | Kind::Bare,
                    _,
                ) => false,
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
    fn follow(&self, paths: Paths<'_>, report: &mut impl FnMut(AnomalyKind)) -> PathFit {
        let trees = || self.values().chain(self.unknown.filter(|mask| mask.is_collection()));
        let tried = |step: &PathStep, value: Value<'_>| match value.kind() {
            Kind::Object if step.name().is_some_and(|name| value.get(name).is_some()) => {
                PathFit::Fits
            }
            Kind::Object if step.kind == Kind::String => PathFit::Missing,
            Kind::Array => match step.position() {
                Some(position) if position < value.len() => PathFit::Fits,
                Some(_) => PathFit::Missing,
                None => PathFit::Misfit,
            },
            Kind::Null => PathFit::Missing,
            Kind::Object | Kind::Bool | Kind::Number | Kind::String | Kind::Bare => PathFit::Misfit,
        };
        let mut worst = PathFit::Fits;
        for step in paths.next_steps() {
            let best = trees().map(|value| tried(step, value)).min().unwrap_or(PathFit::Missing);
            if best == PathFit::Misfit && worst != best && !paths.is_tentative {
                let value = self.values().last().map_or(Kind::Null, Value::kind).into();
                report(AnomalyKind::PathStep { value, step: step.kind.into() });
            }
            worst = worst.max(best);
        }
        worst
    }
}

/// How the paths that go on from a value fare, from best to worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum PathFit {
    Fits,
    /// A step is of the right kind, but neither side has what it names.
    Missing,
    Misfit,
}
