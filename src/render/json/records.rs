//! A tree as a flat list of records, each with its path.

use serde::ser::SerializeSeq;
use serde::{Serialize, Serializer};

use super::values::{Side, SideOf};
use crate::limits::LONG_PATH_BYTES;
use crate::tree::{Content, Edit, Node, Step};

pub(super) struct Records<'a> {
    pub(super) root: Node<'a>,
    /// Whether a root that is wholly new or gone still has a record for each attribute.
    pub(super) splits_root: bool,
}

impl Serialize for Records<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let mut list = out.serialize_seq(None)?;
        let mut result = Ok(());
        // The depth of the collection that is a cause of replacement, while inside one.
        let mut cause_depth = None;
        self.root.visit(|path, node| {
            cause_depth = cause_depth.filter(|&depth| depth < path.len());
            let is_inside_cause = cause_depth.is_some();
            cause_depth = cause_depth.or(node.forces_replacement().then_some(path.len()));
            let is_split =
                is_split(node) || path.is_empty() && self.splits_root && has_members(node);
            let moved = node.is_moved().then(|| Record::moved(path));
            let own = if is_split { None } else { Record::edit(path, node) };
            for mut record in moved.into_iter().chain(own) {
                record.forces_replacement |= is_inside_cause;
                if result.is_ok() {
                    result = list.serialize_element(&record);
                }
            }
            is_split && node.is_noteworthy()
        });
        result.and_then(|()| list.end())
    }
}

/// Returns how far the keys in the paths of the records of `node` go past [`LONG_PATH_BYTES`], in
/// all. The keys that lead to it have `above` bytes.
pub(super) fn excess_of_paths(node: Node<'_>, above: usize) -> usize {
    let length = above + node.step().key().map_or(0, str::len);
    let inside = match node.content() {
        // The paths in a document start afresh.
        Content::Embedded { inner, .. } if node.edit() == Edit::Update => excess_of_paths(inner, 0),
        // The root of a new resource is split too.
        _ if is_split(node) || node.step() == Step::Whole && has_members(node) => {
            let members = node.children().filter(|member| member.is_noteworthy());
            members.map(|member| excess_of_paths(member, length)).fold(0, usize::saturating_add)
        }
        _ => 0,
    };
    inside.saturating_add(length.saturating_sub(LONG_PATH_BYTES))
}

fn has_members(node: Node<'_>) -> bool {
    node.shape().is_some() && !node.is_partly_unknown() && node.children().any(Node::is_noteworthy)
}

/// Returns whether the node's members have records of their own.
fn is_split(node: Node<'_>) -> bool {
    let has_cause_inside = || node.children().any(Node::contains_cause);
    has_members(node)
        && (matches!(node.edit(), Edit::Keep | Edit::Update)
            || node.contains_unknown()
            || node.contains_secret()
            || node.contains_ignored()
            || has_cause_inside())
}

#[derive(Serialize)]
#[expect(clippy::struct_excessive_bools, reason = "the format has them")]
struct Record<'p, 'a> {
    path: Steps<&'p [Step<'a>]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    before_path: Option<Steps<&'p [Step<'a>]>>,
    action: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    before: Option<SideOf<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    after: Option<SideOf<'a>>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    after_unknown: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    sensitive: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    write_only: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    forces_replacement: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    encoding: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    embedded: Option<Records<'a>>,
}

impl<'p, 'a> Record<'p, 'a> {
    fn new(path: &'p [Step<'a>], action: &'static str) -> Self {
        let has_shifted =
            path.iter().any(|&step| Side::Before.position(step) != Side::After.position(step));
        let side = if action == "delete" { Side::Before } else { Side::After };
        let has_both = matches!(action, "update" | "move");
        Self {
            path: Steps(path, side),
            before_path: (has_both && has_shifted || action == "move")
                .then_some(Steps(path, Side::Before)),
            action,
            before: None,
            after: None,
            after_unknown: false,
            sensitive: false,
            write_only: false,
            forces_replacement: false,
            encoding: None,
            embedded: None,
        }
    }

    fn moved(path: &'p [Step<'a>]) -> Self {
        Self::new(path, "move")
    }

    fn edit(path: &'p [Step<'a>], node: Node<'a>) -> Option<Self> {
        let action = match node.edit() {
            Edit::Create => "create",
            Edit::Delete => "delete",
            Edit::Keep if !node.contains_cause() => return None,
            Edit::Keep | Edit::Update => "update",
        };
        let content = node.content();
        let is_hidden = matches!(content, Content::Hidden(_));
        let is_unknown = matches!(content, Content::Unknown { .. });
        let side =
            |side: Side| (node.side(side).is_some() && !is_hidden).then_some(SideOf(node, side));
        let embedded = match content {
            Content::Embedded { encoding, inner, .. } if node.edit() == Edit::Update => {
                Some((encoding.name(), Records { root: inner, splits_root: false }))
            }
            _ => None,
        };
        let (encoding, embedded) = embedded.unzip();
        Some(Self {
            before: side(Side::Before),
            after: side(Side::After).filter(|_| !is_unknown),
            after_unknown: node.contains_unknown(),
            sensitive: node.contains_secret(),
            write_only: matches!(content, Content::WriteOnly),
            forces_replacement: node.contains_cause(),
            encoding,
            embedded,
            ..Self::new(path, action)
        })
    }
}

/// A path, with the positions of one side.
pub(super) struct Steps<T>(pub(super) T, pub(super) Side);

impl<'a, T: AsRef<[Step<'a>]>> Serialize for Steps<T> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let mut list = out.serialize_seq(None)?;
        for &step in self.0.as_ref() {
            match self.1.position(step) {
                Some(position) => list.serialize_element(&position)?,
                None => list.serialize_element(&step.key())?,
            }
        }
        list.end()
    }
}
