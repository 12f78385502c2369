//! What an element is called: one definition, for pairing values and for labelling nodes.

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};

use crate::input::value::Value;
use crate::tree::{self, Content, Edit, Label, Node, Scalar, Shape};

/// A longer name would crowd out the change on its line.
const LONGEST_LABEL: usize = 80;

/// Where in an object a name may be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::differ) enum Source<'k> {
    /// Its `kind`, with the `namespace` and the `name` in its `metadata`.
    Kubernetes,
    Field(&'k str),
}

/// The names that authors give, best first.
pub(super) const GIVEN: [Source<'static>; 5] = [
    Source::Kubernetes,
    Source::Field("name"),
    Source::Field("key"),
    Source::Field("Sid"),
    Source::Field("Name"),
];

/// It may be the provider's, and stay with a position as the elements shift.
pub(super) const ID: Source<'static> = Source::Field("id");

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Name<'a> {
    kind: Option<&'a str>,
    namespace: Option<&'a str>,
    text: &'a str,
}

/// An object of the plan or of the tree.
pub(super) trait Object<'a>: Copy {
    fn member(self, key: &str) -> Option<Self>;
    fn text(self) -> Option<&'a str>;
}

impl<'a> Object<'a> for Value<'a> {
    fn member(self, key: &str) -> Option<Self> {
        self.get(key)
    }

    fn text(self) -> Option<&'a str> {
        (!self.is_null()).then(|| self.text())
    }
}

/// Labels are read from the tree and not from the plan, so none can hold a secret.
impl<'a> Object<'a> for tree::Value<'a> {
    fn member(self, key: &str) -> Option<Self> {
        self.get(key)
    }

    fn text(self) -> Option<&'a str> {
        match (self.node().content(), self.scalar()?) {
            (Content::Scalar(_), Scalar::String(text)) if !text.is_redacted() => {
                Some(text.as_str())
            }
            _ => None,
        }
    }
}

impl Source<'_> {
    pub(super) fn read<'a, T: Object<'a>>(self, object: T) -> Option<Name<'a>> {
        let field = |object: T, key| object.member(key)?.text().filter(|text| !text.is_empty());
        Some(match self {
            Self::Field(key) => Name { kind: None, namespace: None, text: field(object, key)? },
            Self::Kubernetes => {
                let (kind, metadata) = (field(object, "kind")?, object.member("metadata")?);
                let (namespace, name) = (field(metadata, "namespace"), field(metadata, "name")?);
                Name { kind: Some(kind), namespace, text: name }
            }
        })
    }
}

/// Returns the old and the new form of each name that an element may have, whether or not
/// others have it too.
pub(crate) fn names_of(
    sides: [Option<tree::Value<'_>>; 2],
) -> impl Iterator<Item = [Option<Cow<'_, str>>; 2]> {
    spellings(None).map(move |(source, has_namespace)| {
        sides.map(|side| Some(spell(source.read(side?)?, has_namespace)))
    })
}

/// Returns whether the best name that both objects have differs.
pub(super) fn differ(old: Value<'_>, new: Value<'_>) -> bool {
    let differ = |source: Source<'_>| Some(source.read(old)? != source.read(new)?);
    GIVEN.into_iter().chain([ID]).find_map(differ).unwrap_or(false)
}

/// A [`Label`] that owns its name, so that it can be stored in the tree that it was read from.
pub(in crate::differ) enum Labelled {
    Name(String),
    Other(Label<'static>),
}

/// Returns what each element of `list` is called. `key` is the field that they were paired by,
/// if their positions say little.
pub(in crate::differ) fn labels(
    list: &[Node<'_>],
    shape: Shape,
    key: Option<&str>,
) -> Vec<Labelled> {
    let names = unique_names(list, key);
    let is_nameless =
        |element: Node<'_>| shape == Shape::Set && matches!(element.content(), Content::Scalar(_));
    let loses_any = list.iter().any(|element| element.edit() == Edit::Delete);
    let taken: HashSet<_> = (list.iter().copied().zip(&names))
        .filter(|(it, name)| it.is_noteworthy() && it.edit() != Edit::Delete && name.is_none())
        .filter(|_| loses_any)
        .filter_map(|(element, _)| element.step().index())
        .collect();
    let label = |(element, name): (Node<'_>, Option<Cow<'_, str>>)| {
        let is_displaced = element.edit() == Edit::Delete
            && element.step().index().is_some_and(|at| taken.contains(&at));
        match name {
            Some(name) => Labelled::Name(name.into_owned()),
            None if is_nameless(element) => Labelled::Other(Label::Nameless),
            None if is_displaced => Labelled::Other(Label::FormerPosition),
            None => Labelled::Other(Label::Position),
        }
    };
    list.iter().copied().zip(names).map(label).collect()
}

/// Gives each element the first of its names that no other element has or has been given.
fn unique_names<'a>(list: &[Node<'a>], key: Option<&str>) -> Vec<Option<Cow<'a, str>>> {
    let mut names = vec![None; list.len()];
    if !list.iter().any(|element| element.shape().is_some_and(Shape::is_keyed)) {
        return names;
    }
    for (source, has_namespace) in spellings(key) {
        let read = |side| Some(spell(source.read(side)?, has_namespace));
        // By a name that only one side has, a path would speak of two things as one.
        let offer = |(at, element): (usize, Node<'a>)| {
            let name = read(element.after().or(element.before())?)?;
            let old = element.before().filter(|_| element.edit() == Edit::Update);
            old.is_none_or(|old| read(old).as_ref() == Some(&name)).then_some((at, name))
        };
        let offers: Vec<_> = list.iter().copied().enumerate().filter_map(offer).collect();
        if offers.is_empty() {
            continue;
        }
        let mut uses = HashMap::<Cow<'a, str>, usize>::default();
        for name in offers.iter().map(|offer| &offer.1).chain(names.iter().flatten()) {
            *uses.entry(name.clone()).or_default() += 1;
        }
        for (at, name) in offers {
            if let Some(slot @ None) = names.get_mut(at)
                && name.len() <= LONGEST_LABEL
                && uses.get(&name) == Some(&1)
            {
                *slot = Some(name);
            }
        }
    }
    names
}

/// Returns each source, best first, with whether its name is spelled with a namespace.
fn spellings(key: Option<&str>) -> impl Iterator<Item = (Source<'_>, bool)> {
    let sources = GIVEN.into_iter().chain(key.map(Source::Field)).chain([ID]);
    // A Kubernetes object is given its namespace only where it needs it.
    [(Source::Kubernetes, false)].into_iter().chain(sources.map(|it| (it, true)))
}

fn spell(name: Name<'_>, has_namespace: bool) -> Cow<'_, str> {
    match (name.kind, name.namespace.filter(|_| has_namespace), name.text) {
        (None, _, name) => name.into(),
        (Some(kind), None, name) => format!("{kind}/{name}").into(),
        (Some(kind), Some(namespace), name) => format!("{kind}/{namespace}/{name}").into(),
    }
}
