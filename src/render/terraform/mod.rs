//! Terraform's notation: the sections of a plan.

mod blocks;
mod heading;
mod strings;
mod values;

use std::collections::HashMap;
use std::io::{self, Write};

use super::output::{Color, Output, STRONG};
use crate::digest::{Fact, Notice, notices};
use crate::escape;
use crate::tree::{Action, Change, Diff, Edit, Mode};
use values::{Inherited, Printer};

/// Writes a diff in the notation of Terraform 1.15.
///
/// Any diff will do, but one made with [`Policy::Terraform`](crate::Policy::Terraform) gives
/// the blocks that Terraform prints.
///
/// # Errors
///
/// If `out` fails.
pub fn terraform(diff: &Diff, color: Color, mut out: impl Write) -> io::Result<()> {
    let mut printer = Printer { out: Output::new(&mut out, color), shows_edits: true };
    printer.plan(diff);
    printer.out.finish()
}

impl Printer<'_> {
    fn plan(&mut self, diff: &Diff) {
        let is_finding = |notice: &Notice| matches!(notice.title, Fact::Findings { .. });
        let (findings, notices): (Vec<_>, Vec<_>) = notices(diff).into_iter().partition(is_finding);
        for notice in findings {
            self.out.notice(&notice, "");
        }
        if !diff.drift.is_empty() {
            self.section("Note: Objects have changed outside of Terraform");
            for change in &diff.drift {
                self.resource(change, true);
            }
        }
        let (deferred, planned): (Vec<_>, Vec<_>) =
            (diff.resources.iter().chain(&diff.invocations))
                .filter(|c| c.action != Action::Open)
                .partition(|c| c.deferred.is_some());
        if !deferred.is_empty() {
            self.section("Note: These changes are deferred to a later plan");
            for change in deferred {
                self.resource(change, false);
            }
        }
        self.actions(diff, &planned);
        self.outputs(diff);
        if diff.refresh_only && diff.summary.has_changes() {
            self.section("This refresh-only plan updates the state and changes no remote object.");
        } else if !diff.summary.has_changes() && diff.is_sound() {
            let still = if diff.refresh_only { "still " } else { "" };
            self.section(&format!(
                "No changes. Your infrastructure {still}matches the configuration."
            ));
        }
        for notice in notices {
            self.out.notice(&notice, "");
        }
    }

    fn section(&mut self, heading: &str) {
        self.out.newline();
        self.out.line(STRONG, heading);
    }

    fn actions(&mut self, diff: &Diff, planned: &[&Change]) {
        let summary = diff.summary;
        let counted =
            summary.add + summary.change + summary.destroy + summary.import + summary.invoke;
        if planned.is_empty() && counted == 0 {
            return;
        }
        self.section(if diff.errored {
            "Terraform planned the following actions, but then encountered a problem:"
        } else {
            "Terraform will perform the following actions:"
        });
        let (invocations, resources): (Vec<&Change>, Vec<_>) =
            planned.iter().partition(|change| change.mode == Mode::Action);
        let mut triggered = HashMap::<&str, Vec<&Change>>::new();
        for &invocation in &invocations {
            if let Some(trigger) = &invocation.trigger {
                triggered.entry(&trigger.resource).or_default().push(invocation);
            }
        }
        for change in resources {
            self.resource(change, false);
            self.triggered(&triggered.remove(change.address.as_str()).unwrap_or_default());
        }

        self.out.newline();
        self.out.paint(STRONG, "Plan:");
        if summary.import > 0 {
            self.out.format(format_args!(" {} to import,", summary.import));
        }
        let (add, change, destroy) = (summary.add, summary.change, summary.destroy);
        self.out.format(format_args!(" {add} to add, {change} to change, {destroy} to destroy."));
        if summary.invoke > 0 {
            self.out.format(format_args!(" Actions: {} to invoke.", summary.invoke));
        }
        self.out.newline();

        let is_unlisted = |change: &&Change| {
            change.trigger.as_ref().is_none_or(|by| triggered.contains_key(by.resource.as_str()))
        };
        for (position, invocation) in invocations.into_iter().filter(is_unlisted).enumerate() {
            if position == 0 {
                self.section("Terraform will invoke the following action(s):");
            }
            self.resource(invocation, false);
        }
    }

    fn resource(&mut self, change: &Change, is_drift: bool) {
        self.out.newline();
        self.heading(change, is_drift);
        if change.mode == Mode::Action {
            return self.invocation(change);
        }
        self.action_symbol(&change.action);
        self.out.push(match change.mode {
            Mode::Data => " data ",
            Mode::Ephemeral => " ephemeral ",
            _ => " resource ",
        });
        self.labels(change);
        let shows_kept = change.import.is_some();
        self.root(change.root(), 0, Inherited { shows_kept, ..Inherited::default() });
        self.out.newline();
    }

    fn labels(&mut self, change: &Change) {
        for label in [&change.type_name, &change.name] {
            escape::push_quoted(&mut self.out.text, label);
            self.out.push(" ");
        }
    }

    fn triggered(&mut self, invocations: &[&Change]) {
        for (when, is_before) in [("before", true), ("after", false)] {
            let mut due = invocations
                .iter()
                .filter(|invocation| {
                    invocation
                        .trigger
                        .as_ref()
                        .is_some_and(|by| by.event.name().starts_with("Before") == is_before)
                })
                .peekable();
            if due.peek().is_some() {
                self.out.newline();
                self.out.line(
                    STRONG,
                    &format!("    # Actions to be invoked {when} this change in order:"),
                );
                due.for_each(|invocation| self.invocation(invocation));
            }
        }
    }

    fn invocation(&mut self, change: &Change) {
        self.out.push("    action ");
        self.labels(change);
        self.out.push("{\n");
        if change.root().edit() != Edit::Keep {
            self.out.push("        config ");
            self.shows_edits = false;
            self.root(change.root(), 1, Inherited { shows_kept: true, ..Inherited::default() });
            self.shows_edits = true;
            self.out.newline();
        }
        self.out.push("    }\n");
    }

    fn outputs(&mut self, diff: &Diff) {
        if diff.outputs.is_empty() {
            return;
        }
        self.section("Changes to Outputs:");
        let names = diff.outputs.iter().map(|output| &output.name).chain(&diff.kept_outputs);
        let width = names.map(|name| values::key_width(name, false)).max().unwrap_or(0);
        for output in &diff.outputs {
            let root = output.root();
            let edit = match (root.edit(), &output.action) {
                (Edit::Keep, Action::Create) => Edit::Create,
                (Edit::Keep, Action::Delete) => Edit::Delete,
                (Edit::Keep, _) => Edit::Update,
                (edit, _) => edit,
            };
            self.start(0, edit);
            self.key(&output.name, false, width);
            self.value(root, 0, Inherited::default());
            self.out.newline();
        }
    }
}
