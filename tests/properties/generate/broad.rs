//! Plans with one edit in many places, and with the near misses that must not pass for it.

use serde_json::{Value, json};

use super::entry::{Entry, Section};
use super::plan::add_variable;
use super::{Case, Data, Flavour, Format, Generator, Item, UNIQUE};

/// Starts the name of each argument that the configuration sets, and of each `dynamic` block.
pub(crate) const WRITTEN: &str = "written";

/// The old and the new form of a value.
type Edit = [Value; 2];

impl Case {
    pub(crate) fn broad(bytes: &[u8]) -> Self {
        let mut generator = Generator::new(bytes, Flavour::WellFormed);
        generator.fuel = usize::MAX;
        let mut envelope = json!({"format_version": "1.2"});
        if generator.has_secrets {
            let secret = generator.fresh_secret();
            generator.copyable.push(secret.clone());
            add_variable(&mut envelope, secret.into());
        }
        let entries = vec![generator.broad_update(), generator.sparse_create(&mut envelope)];
        Self::of(entries, envelope, generator.has_secrets)
    }
}

impl Generator<'_> {
    fn broad_update(&mut self) -> Entry {
        let mut sides = [json!({}), json!({})];
        for key in ["a", "b"] {
            let mut edit = match self.choose.below(4) {
                0 => self.respaced(),
                1 => self.with_parts(),
                _ => self.alike(2),
            };
            if self.choose.one_in(4) {
                edit = edit.map(|side| json!({"in": side}).to_string().into());
            }
            for key in [key, "twin"].into_iter().take(1 + self.choose.below(2)) {
                sides.iter_mut().zip(&edit).for_each(|(side, value)| side[key] = value.clone());
            }
        }
        let [old, new] = sides.map(item);
        let mut entry = Entry::new(Section::Resources, "demo_thing.broad", old, new);
        entry.fields["change"]["actions"] = json!(["update"]);
        if self.choose.one_in(6) {
            entry.fields["change"] =
                json!({"actions": ["delete", "create"], "replace_paths": [["a"]]});
        }
        entry
    }

    /// Returns a list or a map whose elements mostly have the same edits.
    fn alike(&mut self, depth: usize) -> Edit {
        let inner = (depth > 1 && self.choose.one_in(10)).then(|| self.alike(depth - 1));
        let kinds = [(); 2].map(|()| self.choose.below(5));
        let (is_map, name) = (self.choose.one_in(3), self.choose.among(&["name", "n"]));
        let mut sides = [(); 2].map(|()| if is_map { json!({}) } else { json!([]) });
        for at in 0..4 + self.choose.below(4) {
            let [x, y] = kinds.map(|kind| {
                let kind = if self.choose.one_in(6) { self.choose.below(7) } else { kind };
                self.small_edit(kind, at)
            });
            let lacking = self.choose.below(24);
            for (side, all) in sides.iter_mut().enumerate().filter(|it| it.0 != lacking) {
                let inner = inner.as_ref().map(|inner| &inner[side]);
                let element =
                    json!({name: format!("e{at}"), "x": x[side], "y": [y[side]], "z": inner});
                match all {
                    Value::Array(elements) => elements.push(element),
                    map => map[format!("k{at}")] = element,
                }
            }
        }
        sides
    }

    fn small_edit(&mut self, kind: usize, at: usize) -> Edit {
        let words =
            |old: &str, new: &str| [old, new].map(|it| it.replace('#', &at.to_string()).into());
        match kind {
            0 => [json!(0), Value::Null],
            1 => [json!(8 * at), json!(8 * at + 8)],
            2 => words("shop-#/shop", "store-#/store"),
            3 => words("workshop.us-east.#", "workshop.eu-west.#"),
            4 => [json!({}), json!({"new": [self.choose.one_in(8)]})],
            5 => words("shop-#/shop", "store-#/shop"),
            _ => [self.line().into(), self.line().into()],
        }
    }

    /// Returns a text in two styles, with a few lines that keep to neither.
    fn respaced(&mut self) -> Edit {
        let styles = [(); 2].map(|()| {
            let (margin, unit) =
                (self.choose.among(&["", "", "  "]), self.choose.among(&["  ", "\t", "    "]));
            (margin, unit, self.choose.among(&["\n", "\n", "\r\n", " \n"]), self.choose.one_in(4))
        });
        let mut texts = [String::new(), String::new()];
        for at in 0..4 + self.choose.below(16) {
            let level = self.choose.below(3);
            let body = if self.choose.one_in(4) {
                self.line().replace(UNIQUE, "")
            } else {
                format!("step {}", at % 12)
            };
            for (text, (margin, unit, ending, has_blanks)) in texts.iter_mut().zip(styles) {
                let (level, body, ending) = match self.choose.below(40) {
                    36 => continue,
                    37 => (level + 1, body.as_str(), ending),
                    38 => (level, "other", ending),
                    39 => (level, body.as_str(), "\r\n"),
                    _ => (level, body.as_str(), ending),
                };
                text.extend([margin, &unit.repeat(level), body, ending]);
                text.push_str(if has_blanks && at % 2 == 0 { ending } else { "" });
            }
        }
        texts.map(|text| if self.choose.one_in(4) { text.trim_end().into() } else { text.into() })
    }

    /// Returns a text with files in base64 inside it.
    fn with_parts(&mut self) -> Edit {
        let mut texts = [String::new(), String::new()];
        for _ in 0..=self.choose.below(3) {
            let (head, tail) = self.choose.among(&[("data:;base64,", ""), ("echo '", "' > f\n")]);
            let (format, is_json) = (self.choose.among(&Format::ENCODINGS), self.choose.one_in(3));
            let (kept, old) = (self.line(), self.line());
            let new = if self.choose.one_in(4) { old.clone() } else { self.line() };
            for (text, own) in texts.iter_mut().zip([old, new]) {
                let file = json!({"a file of settings": kept, "own": own});
                let file = if is_json {
                    file.to_string()
                } else {
                    format!("[settings of a file]\n{kept}\n{own}")
                };
                let encoded =
                    if self.choose.one_in(8) { String::new() } else { format.write(&file.into()) };
                text.extend([head, &encoded, tail, " "]);
            }
        }
        texts.map(Value::from)
    }

    /// Returns a new or replaced resource, mostly `false`, `0` and empty, and adds its configuration.
    fn sparse_create(&mut self, envelope: &mut Value) -> Entry {
        let (mut after, mut expressions) = self.sparse_block();
        let (blocks, written): (Vec<_>, Vec<_>) =
            self.several(3, Self::sparse_block).into_iter().unzip();
        // A `dynamic` block is in no configuration, even beside a static one of its type.
        let is_dynamic = !blocks.is_empty() && self.choose.one_in(3);
        let key = if is_dynamic { WRITTEN } else { "rule" };
        after[key] = blocks.into();
        expressions[key] = written.into_iter().skip(usize::from(is_dynamic)).collect();
        let resource = json!({"address": "demo_thing.new", "expressions": expressions});
        envelope["configuration"]["root_module"]["resources"] = json!([resource]);
        let is_replaced = self.choose.one_in(3);
        let before = if is_replaced { item(after.clone()) } else { Item::null() };
        for value in after.as_object_mut().unwrap().values_mut().filter(|_| is_replaced) {
            *value = self.choose.among(&[value.take(), Value::Null]);
        }
        let mut entry = Entry::new(Section::Resources, "demo_thing.new", before, item(after));
        entry.fields["change"]["actions"] =
            if is_replaced { json!(["delete", "create"]) } else { json!(["create"]) };
        entry
    }

    fn sparse_block(&mut self) -> (Value, Value) {
        let (mut block, mut expressions) = (json!({}), json!({}));
        for at in 0..self.choose.below(10) {
            let value =
                self.choose.among(&[json!(false), json!(0), json!(""), json!([]), json!(1)]);
            let is_written = self.choose.one_in(3);
            let key = format!("{}_argument_{at}", if is_written { WRITTEN } else { "other" });
            if is_written {
                let forms = [json!({"constant_value": value}), json!({"references": ["local.x"]})];
                expressions[&key] = self.choose.among(&forms);
            }
            block[key] = value;
        }
        (block, expressions)
    }
}

fn item(value: Value) -> Item {
    match value {
        Value::Array(elements) => Data::Array(elements.into_iter().map(item).collect()).into(),
        Value::Object(members) => {
            Data::Object(members.into_iter().map(|(key, value)| (key, item(value))).collect())
                .into()
        }
        scalar => Item::scalar(scalar),
    }
}
