//! Decides how a run ends.

use super::Config;
use super::rule::{Changes, Rule, Values};
use crate::tree::{Anomaly, AnomalyKind, Comparison, Diff, Evidence, Finding, Level};
use crate::{ActionKind, escape};

/// What a plan must pass. The default fails only on a plan that could not be read in full.
#[derive(Debug, Clone, Default)]
#[must_use]
pub struct Gates {
    rules: Vec<Rule>,
    is_strict: bool,
    reports_changes: bool,
}

/// How a plan stands to its [`Gates`], from the best to the worst. Of several plans, the greatest
/// status counts.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Status {
    /// It passes.
    #[default]
    Success,
    /// It changes something, or two plans differ, and [`Gates::report_changes`] asks to be told.
    Changes,
    /// A rule fails.
    Forbidden,
    /// It cannot be taken at its word.
    Error,
}

impl Status {
    /// Returns the exit status of the command.
    pub fn code(self) -> u8 {
        match self {
            Self::Success => 0,
            Self::Error => 1,
            Self::Changes => 2,
            Self::Forbidden => 3,
        }
    }
}

/// What [`Gates`] make of one plan.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Verdict {
    /// How the run should end.
    pub status: Status,
    /// What the rules found. Move it to [`Diff::findings`], and every format shows it.
    pub findings: Vec<Finding>,
    /// Why the status is [`Status::Error`], a line for each reason, safe to print.
    pub errors: Vec<String>,
    /// Where the plan does not fit itself or its schema, unless that is an error. Safe to print.
    pub warnings: Vec<String>,
}

impl Gates {
    /// Fails on any change of this kind that the apply would make.
    pub fn fail_on(mut self, kind: ActionKind) -> Self {
        let name = format!("--fail-on {kind}");
        if self.rules.iter().all(|rule| rule.name != name) {
            let changes = Changes { actions: vec![kind], ..Changes::default() };
            let values = Values::default();
            self.rules.push(Rule { level: Level::Fail, name, message: None, changes, values });
        }
        self
    }

    /// Adds the `[[fail]]` and `[[warn]]` rules of a file.
    pub fn rules(mut self, config: &Config) -> Self {
        self.rules.extend_from_slice(&config.rules);
        self
    }

    /// Makes it an error for a plan not to fit itself or its schema.
    pub fn strict(self, is_strict: bool) -> Self {
        Self { is_strict, ..self }
    }

    /// Tells a plan that changes something from one that does not.
    pub fn report_changes(self, reports_changes: bool) -> Self {
        Self { reports_changes, ..self }
    }

    /// Returns whether a rule has a `path`, a `from` or a `to`. What it finds then depends on the
    /// [`Options`](crate::Options) of the diff, so judge one that hides secrets and has the default
    /// policy, whichever you show.
    pub fn reads_values(&self) -> bool {
        self.rules.iter().any(|rule| rule.values.are_asked_for())
    }

    /// Judges a whole diff, before any filter.
    pub fn judge(&self, diff: &Diff) -> Verdict {
        let mut verdict = self.soundness(diff);
        verdict.findings.extend(self.rules.iter().flat_map(|rule| rule.find(diff)));
        verdict.findings.sort_by_key(|finding| finding.level);
        if verdict.findings.iter().any(|finding| finding.level == Level::Fail) {
            verdict.worsen(Status::Forbidden);
        }
        if self.reports_changes && diff.summary.has_changes() {
            verdict.worsen(Status::Changes);
        }
        verdict
    }

    /// Judges the old and the new plan of a comparison. Rules have no part in it.
    pub fn judge_comparison(&self, comparison: &Comparison) -> [Verdict; 2] {
        [&comparison.old, &comparison.new].map(|diff| {
            let mut verdict = self.soundness(diff);
            if self.reports_changes && !comparison.is_same() {
                verdict.worsen(Status::Changes);
            }
            verdict
        })
    }

    fn soundness(&self, diff: &Diff) -> Verdict {
        let mut verdict = Verdict::default();
        let anomalies = diff.anomalies.iter().filter(|it| it.kind != AnomalyKind::Unreadable);
        if self.is_strict {
            verdict.errors.extend(anomalies.clone().map(Anomaly::to_string));
            verdict.findings.extend(anomalies.map(|anomaly| Finding {
                level: Level::Fail,
                rule: "--strict".to_owned(),
                message: None,
                address: anomaly.address.clone(),
                evidence: Evidence::Anomaly(anomaly.clone()),
            }));
        } else {
            verdict.warnings.extend(anomalies.map(Anomaly::to_string));
        }
        verdict.errors.extend(diff.unreadable.iter().map(|entry| {
            format!("{} cannot be read, so the diff is not whole", escape::line(entry))
        }));
        // A plan that failed lists only some of its changes, so it must not pass a gate.
        let is_gated = self.reports_changes || self.rules.iter().any(|it| it.level == Level::Fail);
        if diff.errored && is_gated {
            verdict.errors.push("planning failed, so some changes may be missing".to_owned());
        }
        if !verdict.errors.is_empty() {
            verdict.worsen(Status::Error);
        }
        verdict
    }
}

impl Verdict {
    fn worsen(&mut self, status: Status) {
        self.status = self.status.max(status);
    }
}
