//! From a plan to its diff: one walk over the five trees of each change.

mod configured;
mod context;
mod cursor;
mod dialect;
mod entry;
mod expectation;
mod options;
mod pairing;
mod parsed;
mod parts;
mod paths;
mod secrets;
mod walk;

use context::{Context, Section};
use entry::{Diffed, Outcome};
pub use options::{Options, Policy};
pub(crate) use pairing::names::names_of;
use secrets::Secrets;
pub(crate) use walk::diff_document;

use crate::error::{Cause, Error};
use crate::input::Plan;
use crate::input::value::Refusal;
use crate::parallel;
use crate::tree::{Anomaly, AnomalyKind, Diff, FailedCheck};

/// Diffs a plan.
///
/// Parts of the plan that do not fit each other are worked around and listed in
/// [`Diff::anomalies`]. Entries that cannot be read are listed in [`Diff::unreadable`].
///
/// # Errors
///
/// Only if the plan is past a limit: a value nests more than 256 levels deep, the
/// documents inside one resource unfold to 4 GiB, or one resource has over 100 anomalies with an
/// address and path of over 1 KiB.
pub fn diff(plan: &Plan, options: &Options) -> Result<Diff, Error> {
    let context = [Context::new(0, plan, options)];
    let secrets = find_secrets(&context, options);
    let [context] = &context;
    diff_with(context, &secrets)
}

/// Diffs the plans of one run, and hides in each what any of them marks.
///
/// One plan's sensitive output is often the next one's unmarked input, so plans that are shown
/// together should be diffed together.
///
/// ```
/// use plandiff::{Options, Plan};
///
/// let plan = |is_sensitive: bool| Plan::parse(format!(r#"{{"format_version": "1.2", "output_changes": {{
///     "url": {{"actions": ["create"], "after": "db://7f3a9c1e", "after_sensitive": {is_sensitive}}}
/// }}}}"#));
/// let diffs = plandiff::diff_all([&plan(true)?, &plan(false)?], &Options::default());
/// assert_eq!(diffs.len(), 2);
/// assert!(!format!("{diffs:?}").contains("7f3a9c1e"));
/// # Ok::<(), plandiff::Error>(())
/// ```
///
/// Each plan has a result of its own, as from [`diff`].
pub fn diff_all<'a>(
    plans: impl IntoIterator<Item = &'a Plan>,
    options: &Options,
) -> Vec<Result<Diff, Error>> {
    let contexts = plans.into_iter().enumerate().map(|(at, plan)| Context::new(at, plan, options));
    let contexts: Vec<_> = contexts.collect();
    let secrets = find_secrets(&contexts, options);
    parallel::map(options.parallel, &contexts, |context| diff_with(context, &secrets))
}

fn find_secrets(plans: &[Context<'_>], options: &Options) -> Secrets {
    if options.show_sensitive { Secrets::default() } else { secrets::find(plans, options.parallel) }
}

fn diff_with(context: &Context<'_>, secrets: &Secrets) -> Result<Diff, Error> {
    let Context { plan, options, .. } = *context;
    let refresh_only = options.refresh_only || plan.looks_refresh_only;
    let entries: Vec<_> = context.entries().collect();
    let outcomes = parallel::map(options.parallel, &entries, |&listed| {
        entry::diff(context, secrets, listed, refresh_only)
    });

    let failed_checks = plan.failed_checks.iter().map(|check| FailedCheck {
        address: check.address.clone(),
        messages: check.messages.iter().map(|message| secrets.redact(message)).collect(),
    });
    let changed = outcomes.iter().take(plan.resources.len());
    let mut diff = Diff {
        resources: Vec::with_capacity(
            changed.filter(|it| matches!(it, Outcome::Changed(_))).count(),
        ),
        failed_checks: failed_checks.collect(),
        unreadable: plan.unreadable.clone(),
        errored: plan.errored,
        complete: plan.complete,
        refresh_only,
        tool_version: plan.tool_version.clone(),
        is_parallel: options.parallel,
        ..Diff::default()
    };
    for ((section, entry), outcome) in entries.into_iter().zip(outcomes) {
        match outcome {
            Outcome::Kept if section == Section::Outputs => {
                diff.kept_outputs.push(entry.name.clone());
            }
            Outcome::Kept => {}
            Outcome::Irrelevant => diff.omitted.irrelevant_drift += 1,
            Outcome::Changed(diffed) => add(&mut diff, section, *diffed)?,
            Outcome::Refused(Refusal::Invalid) => diff.unreadable.push(entry.address.clone()),
            Outcome::TooManyAnomalies => {
                return Err(Cause::LongAnomalies { address: entry.address.clone() }.into());
            }
            Outcome::Refused(Refusal::TooDeep) => {
                return Err(Cause::TooDeep { address: entry.address.clone() }.into());
            }
        }
    }
    let unreadable = |address: &String| Anomaly::new(address, &[], AnomalyKind::Unreadable);
    diff.anomalies.extend(diff.unreadable.iter().map(unreadable));
    crate::causes::explain(plan, &mut diff);
    Ok(diff)
}

fn add(diff: &mut Diff, section: Section, diffed: Diffed) -> Result<(), Cause> {
    let Diffed { change, anomalies, is_blind } = diffed;
    if change.tree.has_overflowed() {
        return Err(Cause::UnfoldsTooFar { address: change.address });
    }
    diff.anomalies.extend(anomalies);
    diff.needs_schema |= is_blind;
    match section {
        Section::Resources | Section::Invocations => diff.summary.count(&change),
        Section::Drift => diff.summary.refresh += usize::from(diff.refresh_only),
        Section::Outputs => diff.summary.outputs += 1,
    }
    match section {
        Section::Resources => &mut diff.resources,
        Section::Drift => &mut diff.drift,
        Section::Outputs => &mut diff.outputs,
        Section::Invocations => &mut diff.invocations,
    }
    .push(change);
    Ok(())
}
