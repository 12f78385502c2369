//! The review is true as it is printed, filtered, grouped and set beside another plan's.

use std::collections::HashSet;

use plandiff::digest::{Claim, Detail, Digest, Group, Line, Remark, Sign};
use plandiff::render::report::{Report, Row, Table};
use plandiff::tree::{Change, Diff, Label, Path, Scalar, Step};
use plandiff::{Filter, Options, Plan};
use serde_json::Value;

use super::{formats, truth};

/// A longer string may be printed with `…` for what it keeps.
const LONGEST_WHOLE: usize = 100;
/// How many values of a plan are changed, one at a time.
const VARIANTS: usize = 2;

pub(super) fn is_true(diff: &Diff) {
    for detail in [Detail::Folded, Detail::Expanded] {
        let digest = Digest::new(&[("", diff)], detail);
        truth::digest(&digest);
        prints_every_line(&digest);
    }
    changes(diff).for_each(labels_are_distinct);
    ignoring_invents_nothing(diff);
}

/// Checks a plan in which resources of several types have its first change, and each one more.
pub(super) fn shares_truly(plan: &Value, options: &Options) {
    let Some(first) = plan["resource_changes"].get(0).filter(|it| it.is_object()) else { return };
    let mut copies = Vec::new();
    for copy in 0..4 {
        let mut entry = first.clone();
        entry["type"] = format!("demo_sort{copy}").into();
        entry["address"] = format!("demo_sort{copy}.copy").into();
        if let Some(after) = entry.pointer_mut("/change/after").and_then(Value::as_object_mut) {
            after.insert("own".into(), copy.into());
        }
        copies.push(entry);
    }
    let mut plan = plan.clone();
    plan["resource_changes"] = copies.into();
    let diff = plandiff::diff(&Plan::parse(plan.to_string()).unwrap(), options).unwrap();
    truth::digest(&Digest::new(&[("", &diff)], Detail::Folded));
}

/// Changes one new value at a time, and checks that no review takes the variant for the plan:
/// not on its own, not as a second plan, and not as a second resource.
pub(super) fn tells_variants_apart(plan: &Value, options: &Options) {
    let diff_of =
        |plan: &Value| plandiff::diff(&Plan::parse(plan.to_string()).unwrap(), options).unwrap();
    let review =
        |diff: &Diff| formats::review("review", &Digest::new(&[("", diff)], Detail::Folded)).text;
    let diff = diff_of(plan);
    let mut places = Vec::new();
    for (at, entry) in plan["resource_changes"].as_array().into_iter().flatten().enumerate() {
        scalars(&entry["change"]["after"], "/change/after".into(), &mut |it| places.push((at, it)));
    }
    for (at, pointer) in places.iter().step_by(places.len().div_ceil(VARIANTS).max(1)) {
        let mut variant = plan.clone();
        let entry = &mut variant["resource_changes"][at];
        let value = entry.pointer_mut(pointer).unwrap();
        *value = match &*value {
            Value::Bool(old) => Value::from(!old),
            Value::String(old) => Value::from(format!("{old}7")),
            number => Value::from(if *number == 7 { 8 } else { 7 }),
        };
        let mut twin = entry.clone();
        let other = diff_of(&variant);
        // With another secret, a kept value may be redacted otherwise. That is no new value.
        let is_seen = |(a, b): (&Change, &Change)| {
            a.root().after() != b.root().after() && a.root().before() == b.root().before()
        };
        if diff.applied().zip(other.applied()).any(is_seen) {
            assert_ne!(
                review(&diff),
                review(&other),
                "{pointer} of entry {at} makes no difference"
            );
        }
        truth::digest(&Digest::new(&[("a", &diff), ("b", &other)], Detail::Folded));

        twin["address"] = "demo_twin.twin".into();
        let mut both = plan.clone();
        both["resource_changes"].as_array_mut().unwrap().push(twin);
        let twins = diff_of(&both);
        let digest = Digest::new(&[("", &twins)], Detail::Folded);
        truth::digest(&digest);
        prints_every_line(&digest);
    }
}

/// Calls `found` with the JSON pointer of each scalar that is not null.
fn scalars(value: &Value, pointer: String, found: &mut impl FnMut(String)) {
    match value {
        Value::Null => {}
        Value::Array(elements) => {
            for (at, element) in elements.iter().enumerate() {
                scalars(element, format!("{pointer}/{at}"), found);
            }
        }
        Value::Object(members) => {
            for (key, member) in members {
                let key = key.replace('~', "~0").replace('/', "~1");
                scalars(member, format!("{pointer}/{key}"), found);
            }
        }
        _ => found(pointer),
    }
}

fn changes(diff: &Diff) -> impl Iterator<Item = &Change> {
    diff.applied().chain(&diff.drift).chain(&diff.outputs)
}

/// Checks that each value of a line stands in a row with its sign, and each row in the review.
fn prints_every_line(digest: &Digest<'_>) {
    let (report, text) = (Report::new(digest), formats::review("review", digest).text);
    let printed = report.sections.iter().flat_map(|section| &section.groups);
    for (group, printed) in digest.sections.iter().flat_map(|it| &it.groups).zip(printed) {
        let rows: Vec<_> = printed.parts.iter().flat_map(|part| &part.rows).collect();
        for line in group.parts.iter().flat_map(|part| &part.lines) {
            assert!(is_all_printed(line, &[], &rows), "{line:?}:\n{text}");
        }
        for row in rows {
            let sign = if printed.only_value().is_some() { "" } else { row.sign().symbol() };
            assert!(text.contains(&format!("{sign} {}\n", row.text())), "{row:?}:\n{text}");
        }
        assert_eq!(printed.table.is_some(), group.is_varied());
        printed.table.iter().for_each(|table| prints_every_entry(group, table, &text));
    }
}

/// Checks that each value of a member's own lines is in its cells or its rows, and they are printed.
fn prints_every_entry(group: &Group<'_>, table: &Table, text: &str) {
    let mut members: Vec<_> = table.entries.iter().map(|entry| entry.member).collect();
    members.sort_unstable();
    assert!(members.into_iter().eq(0..group.members.len()));
    for entry in &table.entries {
        let rows: Vec<_> = entry.cells.iter().flatten().chain(&entry.rows).collect();
        for line in &group.members[entry.member].lines {
            assert!(is_all_printed(line, &[], &rows), "{line:?}:\n{text}");
        }
        let has_cells =
            |line: &str| entry.cells.iter().flatten().all(|it| line.contains(it.text()));
        let is_its = |line: &str| line.trim_start().starts_with(&entry.label) && has_cells(line);
        assert!(text.lines().any(is_its), "{entry:?}:\n{text}");
        assert!(entry.rows.iter().all(|row| text.contains(row.text())), "{entry:?}:\n{text}");
    }
}

fn is_all_printed<'a>(line: &Line<'a>, outer: &[Step<'a>], rows: &[&Row]) -> bool {
    let mut holds = true;
    line.visit(|steps, line| {
        let steps = [outer, steps].concat();
        let has = |text: &str| rows.iter().any(|row| row.text().contains(text));
        holds &= match line.remark() {
            Some(Remark::Each(each)) => is_all_printed(&each.line, &steps, rows),
            Some(Remark::Shifted { to, .. }) => to.iter().all(|it| has(&it.to_string())),
            Some(Remark::Reworded(it)) => {
                it.values.iter().all(|(path, _)| has(&format!("{path} = ")))
            }
            _ => is_printed(&steps, line, rows),
        };
    });
    holds
}

fn is_printed(steps: &[Step<'_>], line: &Line<'_>, rows: &[&Row]) -> bool {
    let is_short = |scalar: &Scalar<'_>| match scalar {
        Scalar::String(text) => {
            text.as_str().len() <= LONGEST_WHOLE && !text.as_str().contains('\n')
        }
        _ => true,
    };
    let sides = [line.node.before(), line.node.after()];
    let spelled = sides.map(|side| side?.scalar().filter(is_short).map(|it| it.to_string()));
    let has =
        |sign, text: &str| rows.iter().any(|row| row.sign() == sign && row.text().contains(text));
    // A document inside a value that fits one row is printed as its string.
    let is_in_document = steps.iter().any(|step| matches!(step, Step::Document(_)));
    match (&line.claim, line.sign, spelled) {
        (Claim::Value, Sign::Update, [Some(old), Some(new)]) if old != new => {
            has(Sign::Update, &format!("{old} -> {new}"))
                || has(Sign::Delete, &old) && has(Sign::Create, &new)
        }
        (Claim::Value, Sign::Create, [None, Some(new)]) => {
            has(Sign::Create, if is_in_document { "" } else { &new })
        }
        (Claim::Value, Sign::Delete, [Some(old), None]) => {
            has(Sign::Delete, if is_in_document { "" } else { &old })
        }
        _ => true,
    }
}

fn labels_are_distinct(change: &Change) {
    change.root().visit(|steps, node| {
        let path = Path::new(steps);
        assert_eq!(path.as_str().parse().as_ref(), Ok(&path));
        let mut labels = HashSet::new();
        for step in node.children().filter(|it| it.is_noteworthy()).map(|it| it.step().as_spelled())
        {
            let is_nameless = matches!(step, Step::Index { label: Label::Nameless, .. });
            assert!(
                labels.insert(step) || is_nameless || node.shape().is_none(),
                "two {step:?} in {path}"
            );
        }
        node.is_noteworthy()
    });
}

/// Ignores some of the paths that are printed. Their lines must go, and no other may come.
fn ignoring_invents_nothing(diff: &Diff) {
    let all = values(diff);
    let paths: Vec<_> =
        all.iter().map(|it| &it.path).filter(|it| !it.as_str().is_empty()).collect();
    for &path in paths.iter().step_by(paths.len().div_ceil(2).max(1)) {
        let filter = Filter::default().ignore(path.as_str());
        assert_eq!(filter.unmatched([diff]), []);
        let mut filtered = diff.clone();
        filter.apply(&mut filtered);
        assert_eq!(filtered.summary, diff.summary);
        truth::digest(&Digest::new(&[("", &filtered)], Detail::Folded));
        for value in values(&filtered) {
            assert!(all.contains(&value), "ignoring {path} invents {value:?}");
            assert!(value.path != *path || !value.can_be_ignored, "{path} is still there");
        }
    }
}

/// A scalar or an empty value in an expanded review.
#[derive(Debug, PartialEq)]
struct Shown {
    address: String,
    path: Path,
    sides: String,
    can_be_ignored: bool,
}

fn values(diff: &Diff) -> Vec<Shown> {
    let digest = Digest::new(&[("", diff)], Detail::Expanded);
    let mut values = Vec::new();
    for group in digest.sections.iter().flat_map(|section| &section.groups) {
        for line in group.parts.iter().flat_map(|part| &part.lines) {
            // A value that gives way to one of another kind is ignored whole or not at all.
            let mut halves = Vec::new();
            line.visit(|steps, line| {
                let (node, path) = (line.node, Path::new(steps));
                let is_empty = matches!(&line.claim, Claim::Inside { lines, is_whole: true } if lines.is_empty());
                halves.extend((line.step() == Step::Whole).then(|| steps.to_vec()));
                let is_in_half = halves.iter().any(|half| steps.starts_with(half));
                if line.sign != Sign::Context && (line.claim == Claim::Value || is_empty) {
                    values.push(Shown {
                        address: group.members[0].change.address.clone(),
                        sides: format!("{:?} {:?}", node.before(), node.after()),
                        can_be_ignored: !node.contains_cause() && !is_in_half,
                        path,
                    });
                }
            });
        }
    }
    values
}
