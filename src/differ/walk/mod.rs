//! The one walk: from a cursor to a tree.

mod collections;
mod detached;
mod documents;
mod hiding;
mod parts;
mod precedents;
mod scalars;

pub(crate) use self::detached::diff_document;
use super::cursor::{Cursor, Fit, present};
use super::dialect::Dialect;
use super::paths::Paths;
use super::secrets::Scope;
use crate::input::embedded::Allowance;
use crate::input::value::{Kind, Value};
use crate::limits::{LONG_PATH_BYTES, MAX_LONG_ANOMALIES};
use crate::tree::store::{Body, Flags, Slot, Tree};
use crate::tree::{Anomaly, AnomalyKind, Edit, Label, Path, Sides, Step, ValueKind};

/// What may be shown.
#[derive(Clone, Copy)]
pub(super) enum Secrecy<'a> {
    /// Everything: the caller asked for secrets.
    Open,
    /// Nothing that is marked, and no copy of these secrets.
    Marked(&'a Scope<'a>),
    /// No value, because nothing says which are secret.
    Blind(&'a Scope<'a>),
}

pub(super) struct Walk<'a> {
    dialect: Dialect,
    secrecy: Secrecy<'a>,
    address: &'a str,
    /// The nodes that are being built, from the root down.
    open: Vec<Slot>,
    /// What is left for the documents in the string that the walk is inside, if it is in one.
    allowance: Option<Allowance>,
    precedents: precedents::Precedents,
    pub(super) tree: Tree,
    /// Each with the nodes that lead to it. Its path is spelled only if the change is listed.
    anomalies: Vec<(Vec<Slot>, AnomalyKind)>,
    /// How many anomalies had a long address or path.
    long_anomalies: usize,
}

/// A node's edit, before those of its children are counted, and its content.
type Outcome = (Edit, Body);

impl<'a> Walk<'a> {
    pub(super) fn new(dialect: Dialect, secrecy: Secrecy<'a>, address: &'a str) -> Self {
        Self {
            dialect,
            secrecy,
            address,
            open: Vec::new(),
            allowance: None,
            precedents: precedents::Precedents::default(),
            tree: Tree::default(),
            anomalies: Vec::new(),
            long_anomalies: 0,
        }
    }

    /// Adds the diff of one value to the tree.
    ///
    /// This and what it calls recurse once for each level of the value, so they keep few locals.
    pub(super) fn node(&mut self, step: Step<'_>, cursor: &mut Cursor<'_>, flags: Flags) -> Slot {
        let is_unset = cursor.values().next().is_none() && cursor.unknown.is_none();
        let (slot, mut fit) = self.enter(step, cursor);
        let (edit, body) = self.content(cursor, &mut fit);
        // A cause may point below a value that has no children here: `rule[0].port`, when `rule`
        // is hidden. The deepest value that it reached takes the label.
        let is_leaf = !matches!(body, Body::Collection(_) | Body::Unknown);
        let flags = flags
            .with(Flags::CAUSE, fit.is_cause || is_leaf && !cursor.causes.is_empty())
            .with(Flags::UNSET, is_unset && matches!(body, Body::Scalar(_)))
            .with(Flags::ATTRIBUTE, cursor.role.is_attribute)
            .with(Flags::PARTLY_UNKNOWN, fit.is_partly_unknown);
        let is_edited = fit.is_partly_unknown && edit == Edit::Keep;
        self.tree.close(slot, if is_edited { Edit::Update } else { edit }, body, flags);
        self.open.pop();
        slot
    }

    fn node_in(
        &mut self,
        dialect: Dialect,
        step: Step<'_>,
        cursor: &mut Cursor<'_>,
        flags: Flags,
    ) -> Slot {
        let outer = std::mem::replace(&mut self.dialect, dialect);
        let slot = self.node(step, cursor, flags);
        self.dialect = outer;
        slot
    }

    fn enter(&mut self, step: Step<'_>, cursor: &mut Cursor<'_>) -> (Slot, Fit) {
        if matches!(self.secrecy, Secrecy::Open) {
            cursor.role.is_sensitive = false;
        }
        self.dialect.drop_what_is_ignored(cursor);
        let mut anomalies = Vec::new();
        let mut fit = cursor.fit(&mut |anomaly| anomalies.push(anomaly));
        fit.is_secret &= !matches!(self.secrecy, Secrecy::Open);
        let slot = self.tree.open(step, cursor.expects.syntax());
        self.open.push(slot);
        for anomaly in anomalies {
            self.report(anomaly);
        }
        (slot, fit)
    }

    fn report(&mut self, kind: AnomalyKind) {
        let path = self.steps(&self.open);
        self.long_anomalies +=
            usize::from(self.address.len() + Path::weigh(&path) > LONG_PATH_BYTES);
        if !self.has_too_many_anomalies() {
            self.anomalies.push((self.open.clone(), kind));
        }
    }

    pub(super) fn anomalies(&self) -> impl Iterator<Item = Anomaly> {
        let all = self.anomalies.iter();
        all.map(|(slots, kind)| Anomaly::new(self.address, &self.steps(slots), *kind))
    }

    /// Elements go by their positions, as they do in the masks and paths that do not fit them.
    fn steps(&self, slots: &[Slot]) -> Vec<Step<'_>> {
        let step = |&slot| match self.tree.node(slot).step() {
            Step::Index { before, after, .. } => {
                Step::Index { before, after, label: Label::Position }
            }
            step => step,
        };
        slots.iter().map(step).collect()
    }

    /// Returns whether the anomalies went past their limit, and so are not all listed.
    pub(super) fn has_too_many_anomalies(&self) -> bool {
        self.long_anomalies > MAX_LONG_ANOMALIES
    }

    /// Sensitivity comes first, then what is unknown, then the kind.
    fn content(&mut self, cursor: &mut Cursor<'_>, fit: &mut Fit) -> Outcome {
        let has_value = cursor.values().next().is_some();
        if cursor.role.is_write_only && !has_value && cursor.unknown.is_none() {
            return (Edit::Keep, Body::WriteOnly);
        }
        let is_open = matches!(self.secrecy, Secrecy::Open);
        let is_secret = fit.is_secret || cursor.role.is_write_only && !is_open;
        if is_secret && !self.dialect.counts_hidden_blocks(cursor) {
            if let Some(outcome) = self.hide(cursor, fit.is_partly_unknown) {
                return outcome;
            }
        } else if self.holds_secret_keys(cursor) {
            return self.hide_copy(cursor);
        }
        if cursor.is_unknown() {
            return self.unknown(cursor, fit);
        }
        if let Some(shape) = self.dialect.null_as_empty(cursor) {
            return (Edit::Keep, Body::Collection(shape));
        }
        match (cursor.before.map(Value::kind), cursor.after.map(Value::kind)) {
            (Some(old), Some(new)) if old != new && !self.dialect.is_plain_null(cursor) => {
                self.retyped(cursor)
            }
            (Some(Kind::Object), _) | (_, Some(Kind::Object)) => self.object(cursor),
            (Some(Kind::Array), _) | (_, Some(Kind::Array)) => self.array(cursor, fit),
            _ => self.scalar(cursor),
        }
    }

    fn unset(&mut self) -> Outcome {
        (Edit::Keep, Body::Scalar(Sides::Kept(self.tree.store(ValueKind::Null, "", false))))
    }

    fn unknown(&mut self, cursor: &Cursor<'_>, fit: &mut Fit) -> Outcome {
        if present(cursor.before).is_some() {
            let causes = if fit.is_cause { Paths::default() } else { cursor.causes.deeper() };
            self.node_in(
                self.dialect.afresh(),
                Step::Whole,
                &mut Cursor { causes, ..cursor.old_half() },
                Flags::NONE,
            );
        } else {
            fit.is_cause |= !cursor.causes.is_empty();
        }
        (self.dialect.edit_to_unknown(cursor.before), Body::Unknown)
    }

    fn retyped(&mut self, cursor: &Cursor<'_>) -> Outcome {
        self.node(Step::Whole, &mut cursor.old_half(), Flags::NONE);
        self.node(Step::Whole, &mut cursor.new_half(), Flags::NONE);
        (Edit::Update, Body::Retyped)
    }
}
