//! Compares a value in one plan's text with one in the other's.

use std::ops::Range;

use foldhash::{HashMap, HashSet};

use super::{Both, parse};
use crate::Plan;
use crate::input::value::{Kind, Value};
use crate::span::Span;

/// Each pair is parsed once, however many instances share it.
pub(super) struct Literals<'a> {
    plans: Both<&'a Plan>,
    compared: HashMap<Both<Option<Range<usize>>>, Extent>,
}

/// Where two values differ.
enum Extent {
    /// Under these keys of two objects, or else nowhere.
    Keys(HashSet<String>),
    Whole,
}

impl<'a> Literals<'a> {
    pub(super) fn new(plans: Both<&'a Plan>) -> Self {
        Self { plans, compared: HashMap::default() }
    }

    /// Returns whether the values differ, or with a `key`, their members under it. A value that is
    /// left out is null.
    pub(super) fn differ(&mut self, spans: Both<Option<Span>>, key: Option<&str>) -> bool {
        let ([old_plan, new_plan], [old, new]) = (self.plans, spans);
        let texts = [(old_plan, old), (new_plan, new)]
            .map(|(plan, span)| span.map_or("null", |span| span.of(&plan.text)));
        let places = spans.map(|span| span.map(Span::range));
        match (self.compared.entry(places).or_insert_with(|| Extent::of(texts)), key) {
            (Extent::Keys(keys), Some(key)) => keys.contains(key),
            (Extent::Keys(keys), None) => !keys.is_empty(),
            (Extent::Whole, _) => true,
        }
    }
}

impl Extent {
    fn of(texts @ [old, new]: Both<&str>) -> Self {
        if old == new {
            return Self::Keys(HashSet::default());
        }
        let [Some(old), Some(new)] = texts.map(parse) else { return Self::Whole };
        let (old, new) = (old.root(), new.root());
        if old != new && (old.kind(), new.kind()) != (Kind::Object, Kind::Object) {
            return Self::Whole;
        }
        let keys = old.children().chain(new.children()).map(Value::key);
        Self::Keys(keys.filter(|key| old.get(key) != new.get(key)).map(str::to_owned).collect())
    }
}
