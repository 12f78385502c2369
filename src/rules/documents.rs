//! Looks into the documents that a diff leaves as text, such as new YAML, or YAML whose comments
//! change too. People read those best as they were written, but a rule must not miss them.

use std::collections::BTreeMap;

use super::rule::Values;
use super::search::{Certainty, Half, Halves, Reach};
use crate::differ::name_of;
use crate::input::embedded::{self, Allowance};
use crate::input::value::{Kind, Value};
use crate::tree::{Encoding, Evidence, Glimpse, Label, Path, Side, Sides, Step, Text};

const MERGE_KEY: &str = "<<";

/// The scalars that a rule's paths reach, by their keys and then by their text. Positions are left
/// out, so that an element which only shifts is on both sides.
type Scalars = BTreeMap<Vec<String>, BTreeMap<String, Places>>;

/// Where one scalar stands on each side, and how it looks.
#[derive(Default)]
struct Places {
    old: Vec<(Path, Glimpse)>,
    new: Vec<(Path, Glimpse)>,
    is_bare: bool,
}

pub(super) fn may_merge(texts: Sides<Text<'_>>) -> bool {
    texts.before().into_iter().chain(texts.after()).any(|text| text.as_str().contains(MERGE_KEY))
}

pub(super) fn search(
    wanted: &Values,
    texts: Sides<Text<'_>>,
    steps: &[Step<'_>],
    reach: &Reach<'_>,
) -> Vec<(Certainty, Evidence)> {
    let mut scalars = Scalars::new();
    let mut is_redacted = false;
    for (side, text) in [(Side::Before, texts.before()), (Side::After, texts.after())] {
        let Some(text) = text else { continue };
        is_redacted |= text.is_redacted();
        let allowance = Allowance::for_text(text.as_str().len());
        let mut reader =
            Reader { side, allowance, takes_blanks: !wanted.compares(), scalars: &mut scalars };
        reader.text(text.as_str(), &Trail::Start(steps), reach);
    }
    scalars.into_values().flat_map(|texts| compare(wanted, texts, is_redacted)).collect()
}

/// Finds what the rule asks for among the scalars under one path.
fn compare(
    wanted: &Values,
    texts: BTreeMap<String, Places>,
    is_redacted: bool,
) -> Vec<(Certainty, Evidence)> {
    let (mut found, mut halves) = (Vec::new(), Halves::default());
    for (text, Places { old, new, is_bare }) in texts {
        let (is_added, kept) = (new.len() > old.len(), old.len().min(new.len()));
        let (changed, literals, others) = if is_added {
            (new, &wanted.to, &wanted.from)
        } else {
            (old, &wanted.from, &wanted.to)
        };
        let certainty = match (wanted.compares(), is_bare) {
            (false, _) => Some(Certainty::Sure),
            (true, true) => literals.meet_bare(&text),
            (true, false) => literals.meet(&text, is_redacted),
        };
        let Some(certainty) = certainty else { continue };
        for (path, glimpse) in changed.into_iter().skip(kept) {
            if others.are_given() {
                let half = Some(Half { certainty, path, glimpse });
                let (old, new) = if is_added { (None, half) } else { (half, None) };
                halves = halves.merge(Halves { old, new });
            } else {
                let (before, after) =
                    if is_added { (None, Some(glimpse)) } else { (Some(glimpse), None) };
                found.push((certainty, Evidence::Value { path, before, after }));
            }
        }
    }
    found.extend(halves.joined());
    found
}

/// The steps to a value, each of which lives only as long as the document that it is from.
enum Trail<'a> {
    Start(&'a [Step<'a>]),
    Then(&'a Trail<'a>, Step<'a>),
}

impl<'a> Trail<'a> {
    fn steps(&self) -> Vec<Step<'a>> {
        let (mut trail, mut steps) = (self, Vec::new());
        loop {
            match trail {
                Self::Then(earlier, step) => {
                    steps.push(*step);
                    trail = earlier;
                }
                Self::Start(start) => {
                    return start.iter().copied().chain(steps.into_iter().rev()).collect();
                }
            }
        }
    }
}

struct Reader<'s> {
    side: Side,
    allowance: Allowance,
    /// Whether null, `{}` and `[]` count, as they do for a `path` alone.
    takes_blanks: bool,
    scalars: &'s mut Scalars,
}

impl Reader<'_> {
    fn text(&mut self, text: &str, trail: &Trail<'_>, reach: &Reach<'_>) {
        if !self.allowance.enter() {
            return;
        }
        let depth = trail.steps().len();
        if let Some(json) = embedded::json(text, depth) {
            self.value(json.root(), Step::Document(Encoding::Json), trail, reach);
        } else if let Some(stream) = embedded::yaml(text, depth, &mut self.allowance) {
            let root = stream.root().at(0).filter(|_| stream.root().len() == 1);
            self.value(root.unwrap_or(stream.root()), Step::Document(Encoding::Yaml), trail, reach);
        } else if let Some(decoded) = embedded::base64(text, &mut self.allowance) {
            let encoding =
                if decoded.was_gzipped { Encoding::Base64Gzip } else { Encoding::Base64 };
            if let Some(reach) = reach.after(Step::Document(encoding)) {
                self.text(&decoded.text, &Trail::Then(trail, Step::Document(encoding)), &reach);
            }
        }
        self.allowance = self.allowance.leave();
    }

    fn value(&mut self, value: Value<'_>, step: Step<'_>, trail: &Trail<'_>, reach: &Reach<'_>) {
        let Some(reach) = reach.after(step) else { return };
        let trail = Trail::Then(trail, step);
        for (at, child) in members(value).into_iter().enumerate() {
            let name = name_of(child);
            let label = name.as_deref().map_or(Label::Position, Label::Name);
            let step = if value.kind() == Kind::Object {
                Step::Key(child.key())
            } else {
                Step::Index { before: Some(at), after: Some(at), label }
            };
            self.value(child, step, &trail, &reach);
        }
        if let Some(text) = value.as_str() {
            self.text(text, &trail, &reach);
        }
        let is_blank = value.is_null() || value.is_collection();
        if reach.is_within() && value.len() == 0 && (self.takes_blanks || !is_blank) {
            let text = match value.kind() {
                Kind::Object => "{}",
                Kind::Array => "[]",
                _ => value.text(),
            };
            let steps = trail.steps();
            let keys =
                steps.iter().filter_map(|it| it.key().or(it.name())).map(str::to_owned).collect();
            let places = self.scalars.entry(keys).or_default().entry(text.to_owned()).or_default();
            places.is_bare |= value.kind() == Kind::Bare;
            let glimpse = Glimpse::of_text(text, value.kind() == Kind::String);
            let places = if self.side == Side::Before { &mut places.old } else { &mut places.new };
            places.push((Path::new(&steps), glimpse));
        }
    }
}

/// Returns a value's children, with what YAML's `<<: *base` brings in. An object's own keys win
/// over those, and an earlier base over a later one.
fn members(value: Value<'_>) -> Vec<Value<'_>> {
    if value.get(MERGE_KEY).is_none() {
        return value.children().collect();
    }
    let (mut members, mut pending) = (BTreeMap::new(), vec![value]);
    while let Some(object) = pending.pop() {
        for member in object.children() {
            match (member.key(), member.kind()) {
                (MERGE_KEY, Kind::Object) => pending.push(member),
                (MERGE_KEY, Kind::Array) => {
                    pending.extend((0..member.len()).rev().filter_map(|at| member.at(at)));
                }
                (key, _) => _ = members.entry(key).or_insert(member),
            }
        }
    }
    members.into_values().collect()
}
