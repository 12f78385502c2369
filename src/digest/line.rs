//! One thing that a digest says of a value.

use std::hash::{Hash, Hasher};

use super::{Each, Lines, Rewording, Spacing};
use crate::tree::{
    Content, Data, Edit, Encoding, Hidden, Node, Path, Recoding, Scalar, Shape, Sides, Step, Text,
    Value,
};

/// Base64 up to this length is shown as it is too, since a reader may have to match it.
const SHORT_BASE64: usize = 100;

/// A claim about one node. Lines nest as their nodes do, so a line's path is the
/// [steps](Line::step) of those around it and then its own.
///
/// Two lines are equal if they claim the same, whatever else their nodes hold.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Line<'a> {
    /// The node, which has the two sides. Where a value recurs, it may be an equal one.
    pub node: Node<'a>,
    /// What happens to it.
    pub sign: Sign,
    /// Whether it causes its resource to be replaced.
    pub is_cause: bool,
    /// What is said of it.
    pub claim: Claim<'a>,
}

/// What happens to the value of a [`Line`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Sign {
    /// It is new.
    Create,
    /// It changes or moves.
    Update,
    /// It goes away.
    Delete,
    /// It is known only after apply.
    Unknown,
    /// It stays, and is there to say where a change is.
    Context,
}

/// What a [`Line`] says.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Claim<'a> {
    /// The node's sides, in full. Neither has members.
    Value,
    /// What there is to say inside a collection or a document, or of the two halves of a change
    /// of kind.
    Inside {
        /// The lines, of which one node may have several.
        lines: Lines<'a>,
        /// Whether they spell out a whole value, apart from what is not set.
        is_whole: bool,
    },
    /// An old value that gives way to an unknown one or, if the sign is not `Unknown`, to null.
    Superseded(Box<Line<'a>>),
    /// The lines of a text that changes.
    Text(Vec<Passage<'a>>),
    /// A fact that stands in the place of values.
    Remark(Box<Remark<'a>>),
}

/// A stretch of a text that changes.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Passage<'a> {
    /// A line that stays.
    Kept(&'a str),
    /// How many lines stay and are left out.
    Skipped(usize),
    /// How many lines are left out that change at most as a [`Remark::Respaced`] says. In such a
    /// text, so do the kept lines, which are given in their new form.
    Respaced(usize),
    /// Lines that give way to others.
    Changed {
        /// The lines that go, if any.
        old: Vec<&'a str>,
        /// The lines that come, if any.
        new: Vec<&'a str>,
    },
}

/// A fact about a node that its values do not show, or that stands for them.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Remark<'a> {
    /// An element changes places with others.
    Moved(Move),
    /// Many elements of a list do.
    Reordered(Vec<Move>),
    /// The plan calls a part of the value unknown, but not which.
    PartlyUnknown,
    /// The form of a string changes.
    Recoded(Recoding),
    /// A string changes, and nothing that it holds does.
    OnlyLayout(Encoding),
    /// White space changes throughout a text. Any other changes come next.
    Respaced(Spacing<'a>),
    /// Many elements have the same edits, which their own lines leave out.
    Each(Each<'a>),
    /// Inside [`Remark::Each`]: a whole number changes by the same amount in each element.
    Shifted {
        /// What is added.
        by: i64,
        /// The new number of each element.
        to: Vec<i64>,
    },
    /// Many strings have one word replaced, and no lines of their own.
    Reworded(Rewording<'a>),
    /// An old value that is too large to show.
    Large {
        /// How large it is.
        size: Size,
        /// Some members that tell which value it is.
        gist: Vec<Line<'a>>,
    },
    /// An attribute has all the lines of an earlier one. Any that it has besides come next.
    Repeat(Repeat<'a>),
    /// Values that are counted and named, but not shown.
    Folded(Fold, Vec<Tally>),
    /// The plan calls for a change, and both sides look alike.
    NoDifference {
        /// Whether a secret may have been replaced on both sides before the plan was read.
        has_secrets: bool,
    },
    /// Two plans make different changes that look alike.
    UnseenDifference,
}

/// The old and the new position of an element.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Move {
    /// The old position.
    pub from: usize,
    /// The new position.
    pub to: usize,
}

/// How much a value holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Size {
    /// Scalars, secrets and empty collections, nulls aside.
    Values(usize),
    /// Lines of text.
    Lines(usize),
    /// Characters of one line.
    Characters(usize),
}

/// How one attribute repeats the change of another.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Repeat<'a> {
    /// The key of the earlier attribute.
    pub original: &'a str,
    /// The path inside the original of each of its lines that this attribute lacks.
    pub exceptions: Vec<Path>,
    /// Whether this attribute has lines of its own.
    pub has_more: bool,
    /// What the two may differ in all the same.
    pub doubts: Doubts,
}

/// What may differ between changes that have the same lines.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Doubts {
    /// Secrets that change, move or cause a replacement.
    pub hidden: bool,
    /// Values that are known only after apply.
    pub unknown: bool,
    /// Values that are only counted, or that a filter ignores.
    pub folded: bool,
}

/// Why values are only counted.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Fold {
    /// Each side is null, empty or an object of nulls.
    Blank,
    /// Each side is null, empty, `false` or `0`. Those that are not [blank](Self::Blank) become null
    /// in an object that is replaced, and the configuration does not set them.
    Zero,
    /// They are `false`, `0` or empty in a new object, and the configuration does not set them.
    Default,
    /// The provider computes them during apply.
    Unknown,
}

/// The folded values of one attribute.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Tally {
    /// How many they are.
    pub count: usize,
    /// The paths from the root of the first few. There is at least one.
    pub paths: Vec<Path>,
}

impl<'a> Claim<'a> {
    pub(super) fn inside(lines: Vec<Line<'a>>, is_whole: bool) -> Self {
        Self::Inside { lines: lines.into(), is_whole }
    }
}

impl<'a> Line<'a> {
    /// Returns how the node is reached from that of the line around it. A line about a root has
    /// [`Step::Whole`].
    pub fn step(&self) -> Step<'a> {
        self.node.step()
    }

    /// Returns the lines directly inside.
    pub fn inside(&self) -> &[Self] {
        match &self.claim {
            Claim::Inside { lines, .. } => lines,
            _ => &[],
        }
    }

    /// Returns the remark, if that is the claim.
    pub fn remark(&self) -> Option<&Remark<'a>> {
        match &self.claim {
            Claim::Remark(remark) => Some(remark),
            _ => None,
        }
    }

    /// Returns the string that is shown above the lines inside it, if there is one.
    pub(crate) fn short_base64(&self) -> Option<Sides<Text<'a>>> {
        (self.node.shape().is_none() && !self.inside().is_empty()).then_some(())?;
        let Content::Embedded { encoding, text, .. } = self.node.content() else { return None };
        let is_shown = matches!(encoding, Encoding::Base64 | Encoding::Base64Gzip)
            && text.latest().as_str().len() <= SHORT_BASE64
            && !text.latest().is_redacted()
            && !self.node.contains_ignored();
        is_shown.then_some(text)
    }

    /// Returns whether this line speaks of the next, which must then stay in its place.
    pub(super) fn announces_more(&self) -> bool {
        matches!(self.remark(), Some(Remark::Repeat(repeat)) if repeat.has_more)
    }

    /// Returns whether this line only counts values.
    pub(crate) fn is_fold(&self) -> bool {
        matches!(self.remark(), Some(Remark::Folded(..)))
    }

    /// Calls `visitor` with the path to this line and to each inside it, outer lines first.
    pub fn visit(&self, mut visitor: impl FnMut(&[Step<'a>], &Self)) {
        self.visit_from(&mut Vec::new(), &mut visitor);
    }

    fn visit_from(&self, path: &mut Vec<Step<'a>>, visitor: &mut impl FnMut(&[Step<'a>], &Self)) {
        let depth = path.len();
        path.extend(Some(self.step()).filter(|step| *step != Step::Whole));
        visitor(path, self);
        for line in self.inside() {
            line.visit_from(path, visitor);
        }
        path.truncate(depth);
    }

    pub(super) fn new(node: Node<'a>, sign: Sign, claim: Claim<'a>) -> Self {
        Self { node, sign, is_cause: false, claim }
    }

    pub(super) fn remarking(node: Node<'a>, sign: Sign, remark: Remark<'a>) -> Self {
        Self::new(node, sign, Claim::Remark(Box::new(remark)))
    }

    /// Returns this line with only some of what it has inside.
    pub(super) fn around(&self, lines: Vec<Self>) -> Self {
        Self { claim: Claim::inside(lines, false), ..*self }
    }

    /// Returns all that the line says, apart from where and whether it is a cause.
    pub(super) fn substance(&self) -> (Sign, &Claim<'a>, Shown<'a>) {
        let shows_sides = match &self.claim {
            Claim::Value => true,
            // A whole document that fits a row is given as its string.
            Claim::Inside { is_whole, .. } => {
                *is_whole && self.node.shape().is_none() || self.short_base64().is_some()
            }
            Claim::Remark(remark) => matches!(**remark, Remark::Moved(_)),
            Claim::Superseded(_) | Claim::Text(_) => false,
        };
        let shown = match shows_sides.then(|| self.node.content()) {
            Some(Content::Scalar(sides)) => Shown::Scalar(sides),
            Some(Content::Hidden(hidden)) => Shown::Hidden(hidden),
            Some(_) => {
                let data = |side: Option<Value<'a>>| side.map(Value::data);
                Shown::Sides(data(self.node.before()), data(self.node.after()))
            }
            None => Shown::Brackets(self.node.shape().map(Shape::is_keyed)),
        };
        (self.sign, &self.claim, shown)
    }
}

/// What a line shows of its own node.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Shown<'a> {
    Scalar(Sides<Scalar<'a>>),
    Hidden(Hidden),
    Sides(Option<Data<'a>>, Option<Data<'a>>),
    /// Whether they are an object's, if it has any. Nothing else tells `{}` from `[]`.
    Brackets(Option<bool>),
}

impl PartialEq for Line<'_> {
    fn eq(&self, other: &Self) -> bool {
        (self.step().as_spelled(), self.is_cause, self.substance())
            == (other.step().as_spelled(), other.is_cause, other.substance())
    }
}

impl Eq for Line<'_> {}

impl Hash for Line<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.step().as_spelled(), self.is_cause, self.substance()).hash(state);
    }
}

impl Sign {
    /// Returns `+`, `~`, `-`, `?` or a space.
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Create => "+",
            Self::Update => "~",
            Self::Delete => "-",
            Self::Unknown => "?",
            Self::Context => " ",
        }
    }

    /// A node that looks kept has a line only as a cause of replacement, so it does change.
    pub(super) fn of(node: Node<'_>) -> Self {
        match node.edit() {
            Edit::Create => Self::Create,
            Edit::Delete => Self::Delete,
            Edit::Keep | Edit::Update => Self::Update,
        }
    }
}

impl Doubts {
    /// Returns whether there is no doubt, so that the changes are the same.
    pub fn is_none(self) -> bool {
        self == Self::default()
    }

    /// Adds the doubts that the changes in `node` raise, whatever they are compared with.
    pub(super) fn add(&mut self, node: Node<'_>) {
        self.unknown |= node.contains_unknown();
        self.folded |= node.contains_ignored();
        if !node.contains_secret() {
            return;
        }
        node.visit(|_, node| {
            // A secret that stays counts too, if it moves or is a cause of replacement.
            let is_open = node.is_noteworthy() && node.contains_secret();
            let is_whole = node.edit() == Edit::Keep || node.children().next().is_none();
            self.hidden |= is_open && is_whole;
            is_open && !self.hidden
        });
    }
}
