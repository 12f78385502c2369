//! A tree accounts for both sides: each value once, in its place, under the right edit.

use plandiff::Policy;
use plandiff::tree::{Change, Content, Edit, Encoding, Node, Scalar, Shape, Sides, Step, Text};
use serde_json::{Value, json};

use crate::generate::{Data, Entry, Format, Item, WRITTEN};

#[derive(Clone, Copy)]
pub(super) struct Rules {
    pub(super) policy: Policy,
    pub(super) may_hide: bool,
    pub(super) is_confused: bool,
}

type Side<'a> = Option<&'a Item>;

impl Rules {
    pub(super) fn root(self, node: Node<'_>, before: &Item, after: &Item) {
        self.node(node, Some(before), Some(after));
    }

    /// Drift is whole beneath each relevant path that names the resource or an attribute.
    pub(super) fn drift(self, change: Option<&Change>, entry: &Entry) {
        for path in entry.relevant.iter().filter_map(Value::as_array) {
            let (before, after, node) = match path.as_slice() {
                [] => (Some(&entry.before), Some(&entry.after), change.map(Change::root)),
                [Value::String(key)] => (
                    entry.before.get(key),
                    entry.after.get(key),
                    change.and_then(|change| change.root().get(key)),
                ),
                _ => continue,
            };
            match (change, node) {
                (_, Some(node)) => self.node(node, before, after),
                (Some(change), None) => assert!(
                    change.root().contains_secret() || before.or(after).is_none(),
                    "drift lacks {path:?}: {change:?}"
                ),
                (None, None) => {
                    let [old, new] = [before, after].map(|side| blurred(side.map(Item::value)));
                    assert_eq!(old, new, "relevant drift is missing");
                }
            }
        }
    }

    fn node(self, node: Node<'_>, before: Side<'_>, after: Side<'_>) {
        if after.is_some_and(|item| item.stray_unknown.is_some()) {
            return;
        }
        let wrong = |what| format!("{what}\nnode: {node:?}\nbefore: {before:?}\nafter: {after:?}");
        let (edit, content) = (node.edit(), node.content());
        let is_known = after.is_none_or(Item::is_known);
        if edit == Edit::Keep {
            let is_quiet = |child: Node<'_>| child.edit() == Edit::Keep && !child.is_moved();
            assert!(node.children().all(is_quiet), "{}", wrong("kept, with a change inside"));
        }
        if !self.may_hide && is_known && before.map(Item::value) == after.map(Item::value) {
            assert_eq!(edit, Edit::Keep, "{}", wrong("equal values differ"));
        }
        assert!(self.may_hide || !node.contains_secret(), "{}", wrong("hidden for no reason"));
        assert!(!is_known || !node.contains_unknown(), "{}", wrong("unknown for no reason"));
        assert!(edit != Edit::Create || self.is_unset(before), "{}", wrong("not new"));
        assert!(edit != Edit::Delete || self.is_unset(after), "{}", wrong("not gone"));
        if node.step().key().is_some_and(|key| key.starts_with(WRITTEN)) {
            node.visit(|_, inside| {
                assert!(!inside.is_unconfigured(), "{}", wrong("taken for a default"));
                true
            });
        }
        let before = before.filter(|_| edit != Edit::Create);
        let after = after.filter(|_| edit != Edit::Delete);

        let holds = match content {
            Content::Hidden(hidden) => {
                let is_same = blurred(before.map(Item::value)) == blurred(after.map(Item::value));
                (hidden.changed || is_same) && (edit != Edit::Keep || !hidden.changed)
            }
            Content::Unknown { before: old } => {
                if let Some(old) = old {
                    self.node(old, before, None);
                }
                after.is_some_and(Item::is_unknown) && (old.is_some() || self.is_unset(before))
            }
            _ if after.is_some_and(Item::is_unknown) => false,
            Content::WriteOnly | Content::Scalar(Sides::Kept(Scalar::Null))
                if node.step().index().is_none() =>
            {
                self.is_unset(before) && self.is_unset(after)
            }
            Content::Scalar(sides) => self.are_sides(sides, before, after),
            Content::Lines(texts) => {
                self.lines(node, texts) && self.are_sides(texts.map(Scalar::String), before, after)
            }
            Content::Embedded { encoding, text, inner } => {
                self.embedded(encoding, inner, before, after);
                self.are_sides(text.map(Scalar::String), before, after)
                    && (encoding != Encoding::Parts || is_made_of_its_parts(node, inner))
            }
            Content::Retyped { before: old, after: new } => {
                self.node(old, before, None);
                self.node(new, None, after);
                true
            }
            // Terraform shows a declared collection's null as an empty one.
            Content::Collection(_) if before.into_iter().chain(after).all(Item::is_null) => {
                self.policy == Policy::Terraform && node.children().next().is_none()
            }
            Content::Collection(shape) if shape.is_keyed() => self.members(node, before, after),
            Content::Collection(shape) => self.elements(node, shape, before, after),
            _ => false,
        };
        assert!(holds, "{}", wrong("the node does not match the values"));
    }

    fn is_unset(self, side: Side<'_>) -> bool {
        side.is_none_or(|item| {
            item.is_null() || self.policy == Policy::Terraform && item.value() == json!("")
        })
    }

    fn members(self, node: Node<'_>, before: Side<'_>, after: Side<'_>) -> bool {
        let mut keys: Vec<_> = node.children().map(|child| child.step().key().unwrap()).collect();
        let mut are_nulls_told = true;
        for (child, key) in node.children().zip(&keys) {
            let [old, new] = [before, after].map(|side| side?.get(key));
            self.node(child, old, new);
            // Only a schema's attributes are unset, and both sides have all of those.
            are_nulls_told &= old.is_some() == new.is_some() || !is_kept_in_place(node, child);
        }
        let sides = || before.into_iter().chain(after);
        let mut expected: Vec<_> =
            sides().filter_map(Item::members).flat_map(|m| m.keys()).collect();
        keys.sort_unstable();
        expected.sort_unstable();
        expected.dedup();
        keys == expected
            && sides().all(|item| item.members().is_some())
            && (are_nulls_told || self.is_confused)
    }

    fn elements(self, node: Node<'_>, shape: Shape, before: Side<'_>, after: Side<'_>) -> bool {
        let [old, new] = [before, after].map(|side| side.map_or(&[][..], Item::elements));
        let (mut olds, mut news, mut unmoved) = (Vec::new(), Vec::new(), Vec::new());
        for child in node.children() {
            let Step::Index { before, after, .. } = child.step() else { return false };
            self.node(child, before.map(|at| &old[at]), after.map(|at| &new[at]));
            if before.is_some() != after.is_some() && is_kept_in_place(node, child) {
                return false;
            }
            olds.extend(before);
            news.extend(after);
            unmoved.extend(after.zip(before).filter(|_| !child.is_moved()));
        }
        olds.sort_unstable();
        news.sort_unstable();
        unmoved.sort_unstable();
        before.into_iter().chain(after).all(|item| matches!(item.data, Data::Array(_)))
            && olds.into_iter().eq(0..old.len())
            && news.into_iter().eq(0..new.len())
            && (shape == Shape::Set || unmoved.is_sorted_by_key(|&(_, old)| old))
    }

    /// Returns whether the lines make up both texts, and show a change.
    fn lines(self, node: Node<'_>, texts: Sides<Text<'_>>) -> bool {
        let lines = node.children().map(|line| match line.content() {
            Content::Scalar(sides) => sides.map(|line| value(line).as_str().unwrap().to_owned()),
            other => panic!("a line is {other:?}"),
        });
        let (old, new): (Vec<_>, Vec<_>) = lines.map(|l| (l.clone().before(), l.after())).unzip();
        let is_made_of = |text: Option<Text<'_>>, lines: Vec<Option<String>>| {
            let joined = lines.into_iter().flatten().collect::<Vec<_>>().join("\n");
            let text = text.unwrap().as_str();
            text == joined
                || text.strip_suffix('\n') == Some(&joined)
                || self.policy == Policy::Terraform && text.trim() == joined
                || node.contains_secret()
        };
        node.children().any(|line| line.edit() != Edit::Keep)
            && is_made_of(texts.before(), old)
            && is_made_of(texts.after(), new)
    }

    /// Checks what is inside a string against what it was written from, where that is known.
    fn embedded(self, encoding: Encoding, inner: Node<'_>, before: Side<'_>, after: Side<'_>) {
        let mut contents = [None, None];
        for (content, side) in contents.iter_mut().zip([before, after]) {
            let Some(side) = side else { continue };
            let Data::Document(format, item) = &side.data else { return };
            *content = Some(match (encoding, format) {
                (Encoding::Yaml, Format::Yaml | Format::AnchoredYaml) => {
                    Item::from(Data::Array(vec![(**item).clone()]))
                }
                (Encoding::Yaml, Format::YamlStream)
                | (Encoding::Json, Format::Json | Format::IndentedJson | Format::GoJson)
                | (Encoding::Base64 | Encoding::Base64Gzip, Format::Base64 | Format::Base64Gzip) => {
                    (**item).clone()
                }
                _ => return,
            });
        }
        let [mut old, mut new] = contents.each_ref().map(Option::as_ref);
        if encoding == Encoding::Yaml && old.into_iter().chain(new).all(|s| s.elements().len() == 1)
        {
            [old, new] = [old, new].map(|stream| stream?.elements().first());
        }
        self.node(inner, old, new);
    }

    fn are_sides(self, sides: Sides<Scalar<'_>>, before: Side<'_>, after: Side<'_>) -> bool {
        let is = |scalar: Option<Scalar<'_>>, side: Side<'_>| match (scalar, side.map(Item::value))
        {
            (Some(Scalar::String(text)), Some(real)) if text.is_redacted() => {
                let real = real.as_str().map_or_else(|| real.to_string(), str::to_owned);
                text.as_str().split(Text::PLACEHOLDER).all(|piece| real.contains(piece))
            }
            (Some(Scalar::Null), Some(_)) => self.is_unset(side),
            (scalar, real) => scalar.map(value) == real,
        };
        let is_same = before.map(Item::value) == after.map(Item::value);
        is(sides.before(), before)
            && is(sides.after(), after)
            && is_same == matches!(sides, Sides::Kept(_))
    }
}

/// Returns whether each side's parts, put in the places of their numbers, give its string.
fn is_made_of_its_parts(string: Node<'_>, parts: Node<'_>) -> bool {
    let is_whole = |side| {
        let pieces = parts.children().filter_map(|it| Some((it.step(), it.side(side)?.as_str()?)));
        let joined = pieces.fold(None, |text: Option<String>, (step, piece)| {
            let number = format!("(part {})", step.index().unwrap());
            Some(text.map_or_else(|| piece.to_owned(), |text| text.replacen(&number, piece, 1)))
        });
        joined.as_deref() == string.side(side).and_then(plandiff::tree::Value::as_str)
    };
    string.contains_secret()
        || is_whole(plandiff::tree::Side::Before) && is_whole(plandiff::tree::Side::After)
}

/// Returns whether the child is kept, and does not just come or go with its parent.
fn is_kept_in_place(parent: Node<'_>, child: Node<'_>) -> bool {
    child.edit() == Edit::Keep && matches!(parent.edit(), Edit::Keep | Edit::Update)
}

fn value(scalar: Scalar<'_>) -> Value {
    match scalar {
        Scalar::Null => Value::Null,
        Scalar::Bool(value) => value.into(),
        Scalar::Number(digits) => digits.parse().unwrap(),
        Scalar::String(text) => text.as_str().into(),
        other => panic!("no value was written as {other:?}"),
    }
}

/// Drops what a schema may make meaningless: the order of elements, and null or empty members.
fn blurred(value: Option<Value>) -> Option<Value> {
    match value? {
        Value::Null => None,
        Value::String(text) if text.is_empty() => None,
        Value::Array(elements) => {
            let mut elements: Vec<_> =
                elements.into_iter().map(|e| json!(blurred(Some(e)))).collect();
            elements.sort_by_cached_key(Value::to_string);
            Some(elements.into())
        }
        Value::Object(members) => {
            Some(members.into_iter().filter_map(|(k, v)| Some((k, blurred(Some(v))?))).collect())
        }
        scalar => Some(scalar),
    }
}
