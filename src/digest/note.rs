//! What there is to say of a change as a whole.

use super::size::size;
use super::{Line, Size, Topic, select};
use crate::causes::{Difference, Rename, Verdict};
use crate::tree::{
    Action, Change, Deferral, Mode, Node, Path, Provisioner, Reason, Scalar, Shape, Trigger, Value,
};

/// More causes of replacement than this are counted.
const MOST_CAUSES: usize = 3;
const LONGEST_NAME: usize = 110;

/// What goes beside an address, as its action's symbol does not say it.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Note<'a> {
    /// The object is destroyed.
    Destroyed {
        /// Why, if the plan says.
        reason: Option<&'a Reason>,
        /// What its owner would call it.
        name: Option<&'a str>,
        /// How much it holds.
        size: Size,
    },
    /// The object is destroyed, and one like it is created at another address.
    Renamed(Option<&'a Reason>),
    /// The object is like one that is destroyed.
    RenamedFrom {
        /// That one's address.
        address: &'a str,
        /// Where the two differ, or may.
        differences: Vec<Difference<'a>>,
    },
    /// The object is destroyed as its list gets shorter, but its element lives on at this address.
    ShiftsTo(&'a str),
    /// The attributes that carry the change of the object above to this one.
    Through(Vec<&'a Path>),
    /// The roots that the change follows from, where its place does not tell.
    Follows {
        /// Their addresses, among the changes or the drift.
        roots: Vec<&'a str>,
        /// Whether it is listed beneath another.
        is_also: bool,
    },
    /// The change that it follows from directly, where it cannot be listed beneath that.
    ByWayOf(&'a str),
    /// The change follows from others, but not all of it does.
    PartlyOwn,
    /// The change undoes what was done outside Terraform.
    UndoesDrift,
    /// The object was deleted outside Terraform.
    Vanished,
    /// The object is replaced.
    Replaced {
        /// Why, if the plan says.
        reason: Option<&'a Reason>,
        /// The first few values that force it.
        causes: Vec<Path>,
        /// How many more do.
        more_causes: usize,
    },
    /// The object leaves the state, or the old one of a replacement does, and is not destroyed.
    Forgotten {
        /// Whether another takes its place.
        is_replaced: bool,
        /// Why, if the plan says.
        reason: Option<&'a Reason>,
    },
    /// A data source is read during apply, and why.
    Read(Option<&'a Reason>),
    /// An action is run, and what sets it off.
    Invoked(Option<&'a Trigger>),
    /// The address that an action is called from.
    CalledFrom(&'a str),
    /// The reason for any other action.
    Because(&'a Reason),
    /// The object is imported first.
    Imported {
        /// Its id or its identity.
        source: Option<Line<'a>>,
        /// Whether its configuration will be generated.
        generates_config: bool,
    },
    /// The address that the object had.
    MovedFrom(&'a str),
    /// The change is put off to a later plan.
    Deferred(&'a Deferral),
    /// A provisioner runs, or may.
    Provisioned(&'a Provisioner),
    /// An action that this release does not know.
    UnknownAction(&'a str),
    /// A mode that this release does not know.
    UnknownMode(&'a str),
}

/// Adds what a change follows from, as far as the changes that it is listed `beneath` do not say.
pub(super) fn cause<'a>(change: &'a Change, beneath: &[&Change], notes: &mut Vec<Note<'a>>) {
    let cause = &change.cause;
    let sources =
        || cause.links.iter().filter_map(|link| Some((&link.path, link.source.as_ref()?)));
    let is_named = |path: &Path| {
        (notes.iter())
            .any(|it| matches!(it, Note::Replaced { causes, .. } if causes.contains(path)))
    };
    let mut through: Vec<_> = sources()
        .filter(|(_, source)| beneath.last().is_some_and(|it| it.address == source.address))
        .map(|(path, _)| path)
        .filter(|path| !path.as_str().is_empty())
        .collect();
    through.dedup();
    through.truncate(if through.iter().any(|path| is_named(path)) { 0 } else { MOST_CAUSES });
    notes.extend((!through.is_empty()).then_some(Note::Through(through)));

    let undoes_drift = sources().any(|(_, it)| it.is_drift && it.address == change.address);
    notes.extend(undoes_drift.then_some(Note::UndoesDrift));
    let is_told =
        |root: &&str| *root == change.address || beneath.iter().any(|it| it.address == *root);
    let roots: Vec<_> = cause.roots.iter().map(String::as_str).filter(|it| !is_told(it)).collect();
    let is_also = !beneath.is_empty();
    let follows = is_also || !roots.is_empty();
    notes.extend((!roots.is_empty()).then_some(Note::Follows { roots, is_also }));
    notes.extend((follows && cause.verdict == Verdict::Own).then_some(Note::PartlyOwn));
}

/// Names the root of a change that stands beneath several.
pub(super) fn name_root<'a>(root: &'a Change, notes: &mut Vec<Note<'a>>) {
    let at = notes.iter().position(|it| matches!(it, Note::Follows { .. } | Note::PartlyOwn));
    let note = Note::Follows { roots: vec![&root.address], is_also: false };
    notes.insert(at.unwrap_or(notes.len()), note);
}

/// Rewrites the notes of either half of a rename.
pub(super) fn rename<'a>(rename: &'a Rename, change: &'a Change, notes: &mut Vec<Note<'a>>) {
    if change.address == rename.to {
        let differences = rename.differences().collect();
        notes.push(Note::RenamedFrom { address: &rename.from, differences });
    }
    for note in notes {
        if let Note::Destroyed { reason, .. } = *note {
            *note = Note::Renamed(reason);
        }
    }
}

pub(super) fn notes(change: &Change, topic: Topic) -> Vec<Note<'_>> {
    let mut notes = if change.mode == Mode::Output { Vec::new() } else { of_action(change, topic) };
    notes.extend(change.caller.as_deref().map(Note::CalledFrom));
    notes.extend(change.import.as_ref().map(|import| Note::Imported {
        source: import.id().or(import.identity()).and_then(select::whole),
        generates_config: import.generates_config,
    }));
    notes.extend(change.previous_address.as_deref().map(Note::MovedFrom));
    notes.extend(change.deferred.as_ref().map(Note::Deferred));
    notes.extend(change.provisioners.iter().map(Note::Provisioned));
    if let Mode::Other(name) = &change.mode {
        notes.push(Note::UnknownMode(name));
    }
    notes.dedup();
    notes
}

fn of_action(change: &Change, topic: Topic) -> Vec<Note<'_>> {
    let (root, reason) = (change.root(), change.reason.as_ref());
    match &change.action {
        Action::Other(name) => {
            [Note::UnknownAction(name)].into_iter().chain(reason.map(Note::Because)).collect()
        }
        Action::Delete if topic == Topic::Drift => vec![Note::Vanished],
        Action::Delete => {
            let name = root.before().and_then(|object| name(object, &change.type_name));
            vec![Note::Destroyed { reason, name, size: size(root) }]
        }
        Action::CreateAndForget => {
            let is_kept =
                |reason: &&Reason| matches!(reason, Reason::KeptByConfig | Reason::KeptByState);
            vec![
                replaced(root, reason.filter(|reason| !is_kept(reason))),
                Note::Forgotten { is_replaced: true, reason: reason.filter(is_kept) },
            ]
        }
        action if action.replaces() => vec![replaced(root, reason)],
        Action::Forget => vec![Note::Forgotten { is_replaced: false, reason }],
        Action::Read => vec![Note::Read(reason)],
        Action::Invoke => vec![Note::Invoked(change.trigger.as_ref())],
        _ => reason.map(Note::Because).into_iter().collect(),
    }
}

fn replaced<'a>(root: Node<'a>, reason: Option<&'a Reason>) -> Note<'a> {
    let (mut causes, mut more_causes) = (Vec::new(), 0);
    root.visit(|path, node| {
        let is_cause = node.forces_replacement() && !path.is_empty();
        if is_cause && causes.len() < MOST_CAUSES {
            causes.push(Path::new(path));
        } else {
            more_causes += usize::from(is_cause);
        }
        node.contains_cause() && !is_cause
    });
    Note::Replaced { reason, causes, more_causes }
}

/// Returns the most telling name of an object. An `id` is the last resort, as it is often opaque.
fn name<'a>(object: Value<'a>, type_name: &str) -> Option<&'a str> {
    // `aws_s3_bucket` has a `bucket`, and `aws_lambda_function` a `function_name`.
    let noun = type_name.rsplit('_').next().unwrap_or_default();
    let [identifier, name, id] = ["identifier", "name", "id"].map(|it| format!("{noun}_{it}"));
    let paths: [&[&str]; 13] = [
        &["identifier"],
        &[&identifier],
        &["name"],
        &[&name],
        &[noun],
        &["metadata", "name"],
        &["manifest", "metadata", "name"],
        &["tags", "Name"],
        &["display_name"],
        &["title"],
        &["filename"],
        &[&id],
        &["id"],
    ];
    // A block may be a list of one.
    let member = |object: Value<'a>, key: &&str| match object.node().shape()? {
        Shape::List => object.members().next()?.1.get(key),
        _ => object.get(key),
    };
    paths.into_iter().find_map(|path| {
        let Scalar::String(text) = path.iter().try_fold(object, member)?.scalar()? else {
            return None;
        };
        Some(text.as_str()).filter(|name| !text.is_redacted() && is_telling(name))
    })
}

/// Providers put `none` or `-` where an object has no id.
fn is_telling(name: &str) -> bool {
    name.len() <= LONGEST_NAME
        && name.contains(char::is_alphanumeric)
        && !name.contains(['\n', '{'])
        && !["none", "null", "static"].iter().any(|it| name.eq_ignore_ascii_case(it))
}
