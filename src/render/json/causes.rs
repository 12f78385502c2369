//! Causes, renames and shifts in JSON.

use serde::Serialize;

use super::records::Steps;
use crate::causes::{self, Element, Link, Rename, Verdict};
use crate::tree::{AsJson, Change, Diff, Node, Path, Side, Step, Value};

/// The members that a plan's document has for what changes its address.
#[derive(Serialize)]
pub(super) struct Moves<'a> {
    renames: Vec<Renamed<'a>>,
    shifts: Vec<Pair<'a>>,
    shifted_lists: Vec<List<'a>>,
}

#[derive(Serialize)]
pub(super) struct Cause<'a> {
    own: Option<bool>,
    follows: &'a [String],
    via: Vec<Via<'a>>,
}

#[derive(Serialize)]
struct Via<'a> {
    path: Steps<Vec<Step<'a>>>,
    #[serde(flatten)]
    source: Option<Source<'a>>,
}

#[derive(Serialize)]
struct Source<'a> {
    from: &'a str,
    from_path: Steps<Vec<Step<'a>>>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    drift: bool,
}

#[derive(Serialize)]
struct Pair<'a> {
    from: &'a str,
    to: &'a str,
}

#[derive(Serialize)]
struct Renamed<'a> {
    from: &'a str,
    to: &'a str,
    differences: Vec<Difference<'a>>,
}

#[derive(Serialize)]
struct Difference<'a> {
    path: Steps<Vec<Step<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    before: Option<AsJson<Value<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    after: Option<AsJson<Value<'a>>>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    after_unknown: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    sensitive: bool,
}

#[derive(Serialize)]
struct List<'a> {
    address: &'a str,
    left: Vec<Named<'a>>,
    joined: Vec<Named<'a>>,
}

#[derive(Serialize)]
struct Named<'a> {
    address: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<&'a str>,
}

impl<'a> Moves<'a> {
    pub(super) fn new(diff: &'a Diff) -> Self {
        let named = |elements: &'a [Element]| {
            let named = |it: &'a Element| Named { address: &it.address, name: it.name.as_deref() };
            elements.iter().map(named).collect()
        };
        let moves = diff.shifts.iter().flat_map(|shift| &shift.moves);
        Self {
            renames: diff.renames.iter().map(Renamed::new).collect(),
            shifts: moves.map(|it| Pair { from: &it.from, to: &it.to }).collect(),
            shifted_lists: (diff.shifts.iter())
                .map(|it| List {
                    address: &it.list,
                    left: named(&it.left),
                    joined: named(&it.joined),
                })
                .collect(),
        }
    }
}

impl<'a> Cause<'a> {
    /// Returns nothing where nothing is claimed.
    pub(super) fn of(change: &'a Change) -> Option<Self> {
        let cause = &change.cause;
        let own = match cause.verdict {
            Verdict::Own => Some(true),
            Verdict::Follows => Some(false),
            Verdict::Undecided if cause.links.is_empty() => return None,
            Verdict::Undecided => None,
        };
        Some(Self { own, follows: &cause.roots, via: cause.links.iter().map(Via::new).collect() })
    }
}

impl<'a> Via<'a> {
    fn new(link: &'a Link) -> Self {
        let source = |source: &'a causes::Source| Source {
            from: &source.address,
            from_path: steps(&source.path),
            drift: source.is_drift,
        };
        Self { path: steps(&link.path), source: link.source.as_ref().map(source) }
    }
}

impl<'a> Renamed<'a> {
    fn new(rename: &'a Rename) -> Self {
        let differences = rename.differences().map(|it| Difference {
            path: steps(it.path),
            before: it.before.map(AsJson),
            after: it.after.map(AsJson),
            after_unknown: it.after.is_some_and(|new| new.node().contains_unknown()),
            sensitive: it
                .before
                .into_iter()
                .chain(it.after)
                .map(Value::node)
                .any(Node::contains_secret),
        });
        Self { from: &rename.from, to: &rename.to, differences: differences.collect() }
    }
}

fn steps(path: &Path) -> Steps<Vec<Step<'_>>> {
    Steps(path.steps(), Side::After)
}
