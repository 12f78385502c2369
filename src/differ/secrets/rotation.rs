//! Finds the old value of a rotated secret, which no plan marks, by where it stands.
//!
//! `login --token OLD` becomes `login --token NEW`, and the variable holds only `NEW`. This pairs
//! the two sides of a change down to their texts, and [`facing`] compares those.

use foldhash::HashSet;

use super::facing::{self, Confidence, Order, Side};
use super::learn::{self, Secret};
use super::{Holder, Holding, Scope, Secrets, marks};
use crate::differ::context::{Context, Listed};
use crate::differ::cursor::Cursor;
use crate::differ::parts;
use crate::input::embedded::{self, Allowance};
use crate::input::value::{Document, Kind, Value};
use crate::parallel;
use crate::tree::Sides;

pub(super) fn of(plan: &Context<'_>, secrets: &Secrets) -> Vec<Holding> {
    let text = &plan.plan.text;
    let changes = |(_, entry): &Listed<'_>| {
        let sides = entry.trees.before.zip(entry.trees.after);
        sides.is_some_and(|(old, new)| old.of(text) != new.of(text))
    };
    let entries: Vec<_> = plan.entries().filter(changes).collect();
    let holding = |&listed: &Listed<'_>| {
        let parsed = plan.parse(listed).ok()?;
        let scope = secrets.scope(plan, listed, &parsed);
        let size = parsed.cursor().values().map(|side| side.source_range().len()).sum();
        let mut finder = Finder {
            scope: &scope,
            allowance: Allowance::for_text(size),
            confidence: Confidence::Sure,
            found: Vec::new(),
        };
        if !scope.is_empty() {
            finder.root(parsed.cursor());
        }
        let secrets = Some(finder.found).filter(|found| !found.is_empty())?;
        Some(Holding { holder: Holder::of(listed), secrets })
    };
    parallel::map(plan.options.parallel, &entries, holding).into_iter().flatten().collect()
}

struct Finder<'a> {
    scope: &'a Scope<'a>,
    allowance: Allowance,
    /// That the values being compared are the two sides of one.
    confidence: Confidence,
    found: Vec<Secret>,
}

impl Finder<'_> {
    fn root(&mut self, root: Cursor<'_>) {
        root.survey(&mut |cursor, is_marked| {
            if !is_marked {
                self.values(cursor);
            }
            false
        });
    }

    fn pair(&mut self, old: Value<'_>, new: Value<'_>, key: &str) {
        self.root(Cursor { key, ..Cursor::new(Some(old), Some(new)) });
    }

    fn values(&mut self, cursor: &Cursor<'_>) {
        let sides = cursor.before.zip(cursor.after);
        let Some((old, new)) = sides.filter(|(old, new)| !old.is_spelled_like(*new)) else {
            return;
        };
        if !old.is_collection() && !new.is_collection() {
            return self.scalars(old, new, cursor.key);
        }
        if old.kind() == Kind::Array && new.kind() == Kind::Array {
            // Strings have no names to be paired by. Positions are tried below.
            let order = if old.len() == new.len() { Order::SaysNothing } else { Order::Tells };
            let is_line = |text: &&str| !text.contains('\n');
            let lines =
                [old, new].map(|it| it.children().filter_map(Value::as_str).filter(is_line));
            self.lines(lines.map(Iterator::collect), order, cursor.key);
        }
        let (mut gone, mut added, mut is_parent) = (Vec::new(), Vec::new(), true);
        let mut gains_a_secret = false;
        cursor.survey(&mut |child, is_marked| {
            match (child.before, child.after) {
                _ if is_parent => {}
                (None, Some(_)) if is_marked || child.may_hold_marks() => {
                    marks::each_marked(*child, &mut |value, _| gains_a_secret |= !value.is_null());
                }
                _ if is_marked => {}
                (Some(_), Some(_)) => self.values(child),
                // What has marks would have had them before, and what is unknown is not gone.
                _ if child.may_hold_marks() || child.is_unknown() => {}
                (old, new) => {
                    gone.extend(old);
                    added.extend(new);
                }
            }
            std::mem::take(&mut is_parent)
        });
        // A secret may get its mark and another key at once. Nothing but its look then tells it.
        if gains_a_secret {
            self.found.extend(strings_in(&gone).into_iter().flat_map(learn::generated_words));
        }
        self.unpaired(&gone, &added, cursor.key);
    }

    /// Compares what leaves a collection with what joins it, as a key may be renamed.
    fn unpaired(&mut self, gone: &[Value<'_>], added: &[Value<'_>], key: &str) {
        let confidence = std::mem::replace(&mut self.confidence, Confidence::Guess);
        match (gone, added) {
            ([], _) | (_, []) => {}
            (&[old], &[new]) if old.kind() == new.kind() => self.pair(old, new, key),
            _ => self.lines([gone, added].map(strings_in), Order::SaysNothing, key),
        }
        self.confidence = confidence;
    }

    fn lines(&mut self, lines: [Vec<&str>; 2], order: Order, key: &str) {
        if lines.iter().any(Vec::is_empty) {
            return;
        }
        let texts @ [old, new] = &lines.map(|lines| lines.join("\n"));
        let copies =
            texts.each_ref().map(|text| self.scope.copies_in(Document::string(text).root(), key));
        if copies.iter().any(|copies| self.scope.has_marked_value(copies)) {
            let sides = [Side::new(old, &copies[0]), Side::new(new, &copies[1])];
            self.found.extend(facing::secrets(&sides, order, self.confidence));
        }
    }

    fn scalars(&mut self, old: Value<'_>, new: Value<'_>, key: &str) {
        let is_text = |side: Value<'_>| !matches!(side.kind(), Kind::Null | Kind::Bool);
        if old == new || !is_text(old) || !is_text(new) {
            return;
        }
        let copies = [old, new].map(|side| self.scope.copies_in(side, key));
        let has_secret = copies.iter().any(|copies| self.scope.has_marked_value(copies));
        if !(has_secret && self.allowance.enter()) {
            return;
        }
        let texts = [old, new].map(Value::text);
        let is_whole = copies.iter().any(|copies| copies.is_the_secret);
        let has_structure = !copies.iter().any(|copies| copies.cuts_across_values);
        if is_whole || !(self.decoded(texts, key) || has_structure && self.documents(texts, key)) {
            let sides = [Side::new(old.text(), &copies[0]), Side::new(new.text(), &copies[1])];
            if is_whole || !sides[0].differs_only_in_copies(&sides[1]) {
                self.found.extend(facing::secrets(&sides, Order::Tells, self.confidence));
            }
            self.parts(texts, key);
        }
        self.allowance = self.allowance.leave();
    }

    /// Goes on inside the base64 in two texts, as the walk will.
    fn parts(&mut self, [old, new]: [&str; 2], key: &str) {
        for part in parts::changed(Sides::Changed(old, new), self.allowance) {
            if let Sides::Changed(old_run, new_run) = part
                && let Some((old, new)) = old.get(old_run).zip(new.get(new_run))
            {
                self.scalars(Document::string(old).root(), Document::string(new).root(), key);
            }
        }
    }

    /// Goes on inside base64, if either side is that.
    fn decoded(&mut self, [old, new]: [&str; 2], key: &str) -> bool {
        let [old_inner, new_inner] = [old, new].map(|text| {
            embedded::base64(text, &mut self.allowance).filter(|it| it.is_exact).map(|it| it.text)
        });
        let is_encoded = old_inner.is_some() || new_inner.is_some();
        if is_encoded {
            let old = Document::string(old_inner.as_deref().unwrap_or(old));
            let new = Document::string(new_inner.as_deref().unwrap_or(new));
            self.scalars(old.root(), new.root(), key);
        }
        is_encoded
    }

    /// Goes on inside two documents, each of them JSON or YAML. Returns whether that is enough.
    fn documents(&mut self, texts: [&str; 2], key: &str) -> bool {
        let documents = texts.map(|text| {
            embedded::json(text, 0).or_else(|| embedded::yaml_data(text, 0, &mut self.allowance))
        });
        let [Some(old), Some(new)] = &documents else { return false };
        let (mut old, mut new) = (old.root(), new.root());
        // YAML is read as a list of its documents, and JSON is not.
        match (old.kind(), old.at(0), new.kind(), new.at(0)) {
            (Kind::Object, _, _, Some(only)) if new.len() == 1 => new = only,
            (_, Some(only), Kind::Object, _) if old.len() == 1 => old = only,
            _ => {}
        }
        self.pair(old, new, key);
        texts.iter().all(|text| text.trim_start().starts_with(['{', '[']))
            || !changes_yaml_syntax(texts)
    }
}

/// Returns whether a line that changes has a comment, an anchor, a tag or a bracket. An unquoted
/// password may be read as those: `password: #7f3a` is null.
fn changes_yaml_syntax(texts: [&str; 2]) -> bool {
    let [old, new] = texts.map(|text| text.lines().map(str::trim).collect::<HashSet<_>>());
    let starts = [" #", ": &", ": !", ": {", ": [", "- &", "- !"];
    old.symmetric_difference(&new).any(|line| starts.iter().any(|start| line.contains(start)))
}

/// Returns the strings at and beneath some values.
fn strings_in<'a>(values: &[Value<'a>]) -> Vec<&'a str> {
    let (mut strings, mut pending) = (Vec::new(), values.to_vec());
    while let Some(value) = pending.pop() {
        strings.extend(value.as_str());
        pending.extend(value.children());
    }
    strings
}
