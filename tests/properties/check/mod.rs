//! The properties. Each panics where it does not hold.

mod cost;
mod findings;
mod flows;
mod formats;
mod inert;
mod leaks;
mod records;
mod reorder;
mod replay;
mod review;
mod tree;
mod truth;

use std::cell::LazyCell;

use plandiff::tree::{Change, Content, Diff, Edit};
use plandiff::{Options, Plan, Policy, Schemas};
use serde_json::{Value, json};

use crate::generate::{Case, Data, Entry, Format, Item, MARKER, Section, UNIQUE};
#[allow(unused_imports, reason = "only the tests replay findings, and not the fuzz targets")]
pub(crate) use findings::finding;
pub(crate) use flows::flow;
use formats::Rendered;
pub(crate) use leaks::reveals_a_secret;

const POLICIES: [Policy; 2] = [Policy::Review, Policy::Terraform];

/// Checks what must hold of any bytes at all.
pub(crate) fn any_input(bytes: &[u8]) {
    cost::is_bounded(bytes, None);
    let plans = match Plan::parse_all(bytes) {
        Ok(plans) => plans,
        Err(error) => return inert::on_a_terminal("the error", &error.to_string()),
    };
    let reordered = reorder::keys(bytes).map(|text| Plan::parse_all(text).unwrap());
    for (at, plan) in plans.iter().enumerate() {
        for policy in POLICIES {
            let options = Options::default().policy(policy);
            match plandiff::diff(plan, &options) {
                Ok(diff) => {
                    sound_output(&diff, reordered.as_ref().map(|all| &all[at]), &options);
                }
                Err(error) => inert::on_a_terminal("the error", &error.to_string()),
            }
        }
    }
}

/// Checks everything, on a plan whose right diff is known.
pub(crate) fn case(case: &Case) {
    let schemas = match case.schema.clone().map(Schemas::parse).transpose() {
        Ok(schemas) => schemas.unwrap_or_default(),
        Err(error) => return inert::on_a_terminal("the error", &error.to_string()),
    };
    let text = case.plan().to_string();
    let _shown = ShownOnFailure::new(case, &text);
    cost::is_bounded(text.as_bytes(), case.schema.as_deref());
    let plan = Plan::parse(text.as_str()).unwrap();
    let reordered = Plan::parse(reorder::keys(text.as_bytes()).unwrap()).unwrap();
    let unchanged = Plan::parse(case.unchanged().plan().to_string()).unwrap();
    for policy in POLICIES {
        let options = Options::default().schemas(schemas.clone()).policy(policy);
        let diff = plandiff::diff(&plan, &options).unwrap();
        let outputs = sound_output(&diff, Some(&reordered), &options);
        if case.has_planted_secrets {
            leaks::none_in("Debug", &format!("{plan:?} {options:?} {diff:?}"));
            for output in &outputs {
                leaks::none_in(output.name, &output.text);
            }
        }
        assert!(case.is_confused || diff.anomalies.is_empty(), "{:?}", diff.anomalies);
        is_complete(case, &diff, policy, case.may_hide);

        let open = plandiff::diff(&plan, &options.clone().show_sensitive(true)).unwrap();
        is_complete(case, &open, policy, false);
        shows_new_values(case, &open);
        has_no_changes(&plandiff::diff(&unchanged, &options).unwrap());
    }
    review::tells_variants_apart(&case.plan(), &Options::default().schemas(schemas.clone()));
    review::shares_truly(&case.plan(), &Options::default().schemas(schemas.clone()));
    compares(case, [&plan, &reordered, &unchanged], &Options::default().schemas(schemas));
}

/// Checks what a plan costs, with a long name and with a longer one.
pub(crate) fn stretched(case: &Case, plans: &[String; 2]) {
    let _shown = ShownOnFailure::new(case, &plans[1]);
    cost::is_paid_once(plans, case.schema.as_deref());
}

/// Checks that a plan is the same as itself, and differs from one without its edits or with
/// another secret.
fn compares(case: &Case, [plan, reordered, unchanged]: [&Plan; 3], options: &Options) {
    let itself = plandiff::compare(plan, reordered, options).unwrap();
    let is_whole = !itself.new.errored && itself.new.unreadable.is_empty();
    assert_eq!(itself.is_same(), is_whole, "compared with itself: {itself:?}");
    let other = plandiff::compare(unchanged, plan, options).unwrap();
    let is_edited = |change: &Change| match change.root().content() {
        Content::Hidden(hidden) => hidden.changed,
        _ => change.root().edit() != Edit::Keep && !change.root().contains_secret(),
    };
    assert!(!other.same.iter().any(is_edited), "an edit is the same as none: {other:?}");
    formats::of_comparison(&other).iter().for_each(inert::check);

    let Some((old, new)) = case.with_password(1).zip(case.with_password(2)) else { return };
    let [old, new] = [old, new].map(|case| Plan::parse(case.plan().to_string()).unwrap());
    let swapped = plandiff::compare(&old, &new, options).unwrap();
    assert_eq!(swapped.different.len(), 1, "one secret differs: {swapped:?}");
    leaks::none_in("Debug", &format!("{swapped:?}"));
    for output in formats::of_comparison(&swapped) {
        inert::check(&output);
        leaks::none_in(output.name, &output.text);
    }
}

/// Checks that damage to a plan brings an error that quotes none of it.
pub(crate) fn errors(case: &Case, choice: usize) {
    let mut plan = case.plan();
    let text = plan.to_string().into_bytes();
    let cut_off = text[..choice % text.len()].to_vec();
    let fields = plan.as_object_mut().unwrap();
    let count = fields.len();
    let secret = format!("{MARKER}0Qz");
    let misfits = [json!(secret), json!([secret]), json!({"a": secret})];
    *fields.values_mut().nth(choice % count).unwrap() = misfits[choice / count % 3].clone();
    for damaged in [cut_off, plan.to_string().into_bytes()] {
        let errors = [Plan::parse(damaged.clone()).err(), Schemas::parse(damaged).err()];
        for error in errors.into_iter().flatten() {
            leaks::none_in("the error", &format!("{error} {error:?}"));
            inert::on_a_terminal("the error", &error.to_string());
        }
    }
}

/// Renders every format, and checks that each is inert and true, and owes nothing to the order
/// of keys or to threads.
fn sound_output(diff: &Diff, reordered: Option<&Plan>, options: &Options) -> Vec<Rendered> {
    let mut outputs = formats::whole(diff);
    if let Some(reordered) = reordered {
        let on_threads = options.clone().parallel(true);
        let again = formats::whole(&plandiff::diff(reordered, &on_threads).unwrap());
        for (first, second) in outputs.iter().zip(again) {
            assert_eq!(first.text, second.text, "{} depends on key order or threads", first.name);
        }
    }
    outputs.extend(formats::variants(diff));
    outputs.iter().for_each(inert::check);
    review::is_true(diff);
    outputs
}

/// Checks that the diff of each entry, applied to its `before`, gives its `after`.
fn is_complete(case: &Case, diff: &Diff, policy: Policy, may_hide: bool) {
    let rules = tree::Rules { policy, may_hide, is_confused: case.is_confused };
    let json = LazyCell::new(|| formats::json(diff).text.parse::<Value>().unwrap());
    for entry in &case.entries {
        let (changes, list) = match entry.section {
            Section::Resources => (&diff.resources, "resources"),
            Section::Deferred => (&diff.resources, "deferred"),
            Section::Outputs => (&diff.outputs, "outputs"),
            Section::Invocations => (&diff.invocations, "invocations"),
            Section::Drift => {
                rules.drift(find(&diff.drift, entry), entry);
                continue;
            }
        };
        let Some(change) = find(changes, entry) else {
            assert!(entry.does("no-op"), "{:?} is missing", entry.address());
            continue;
        };
        let after = if entry.does("forget") { &entry.before } else { &entry.after };
        rules.root(change.root(), &entry.before, after);
        assert_eq!(change.root().contains_cause(), entry.has_replace_paths(), "{change:?}");
        // Terraform's policy blurs null, empty and absent, and is not meant for this format.
        if policy == Policy::Review && !may_hide && records::can_rebuild(change.root(), after) {
            let mut listed = json[list].as_array().unwrap().iter();
            let listed = listed.find(|listed| listed["address"] == entry.address()).unwrap();
            records::rebuild(&listed["changes"], &entry.before, after);
        }
    }
}

fn find<'a>(changes: &'a [Change], entry: &Entry) -> Option<&'a Change> {
    changes.iter().find(|change| change.address == entry.address())
}

/// Checks that no folding loses a string that is new.
fn shows_new_values(case: &Case, diff: &Diff) {
    let outputs = LazyCell::new(|| formats::whole(diff));
    let applied = |entry: &&Entry| matches!(entry.section, Section::Resources | Section::Outputs);
    for entry in case.entries.iter().filter(applied) {
        let (mut old, mut new) = (Vec::new(), Vec::new());
        unique_strings(&entry.before, &mut old);
        unique_strings(&entry.after, &mut new);
        for string in new.iter().filter(|string| !old.contains(string)) {
            for Rendered { name, text, .. } in &*outputs {
                assert!(text.contains(string), "{name} lacks {string}:\n{text}");
            }
        }
    }
}

fn unique_strings<'a>(item: &'a Item, found: &mut Vec<&'a str>) {
    match &item.data {
        _ if item.stray_unknown.is_some() => {}
        Data::Scalar(Value::String(text)) if text.starts_with(UNIQUE) => {
            found.extend(text.split_inclusive('x').next());
        }
        Data::Array(elements) => elements.iter().for_each(|item| unique_strings(item, found)),
        Data::Object(members) => members.values().for_each(|item| unique_strings(item, found)),
        Data::Document(Format::Base64 | Format::Base64Gzip, _)
        | Data::Scalar(_)
        | Data::Unknown => {}
        Data::Document(_, content) => unique_strings(content, found),
    }
}

fn has_no_changes(diff: &Diff) {
    assert!(diff.drift.is_empty() || diff.refresh_only, "a value drifts from itself: {diff:?}");
    for change in diff.resources.iter().chain(&diff.outputs) {
        assert_eq!(change.root().edit(), Edit::Keep, "a value differs from itself: {change:?}");
    }
}

/// Prints the input as files that the command can read, since the bytes behind it say little.
struct ShownOnFailure<'a> {
    case: &'a Case,
    plan: &'a str,
}

impl<'a> ShownOnFailure<'a> {
    fn new(case: &'a Case, plan: &'a str) -> Self {
        let shown = Self { case, plan };
        // libFuzzer aborts on a panic and drops nothing, so `fuzz/run` asks for it beforehand.
        if std::env::var_os("PLANDIFF_SHOW_CASE").is_some() {
            shown.show();
        }
        shown
    }

    #[allow(clippy::print_stderr, reason = "only the library's lints deny it")]
    fn show(&self) {
        let schema = String::from_utf8_lossy(self.case.schema.as_deref().unwrap_or(b"none"));
        eprintln!("plan: {}\nschema: {schema}", self.plan);
    }
}

impl Drop for ShownOnFailure<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.show();
        }
    }
}
