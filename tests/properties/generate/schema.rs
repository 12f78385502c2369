//! Types, and the provider schemas that declare them.

use std::collections::BTreeMap;

use serde_json::{Map, Value, json};

use super::{Flavour, Generator};

#[derive(Clone)]
pub(super) enum Type {
    String,
    Number,
    Bool,
    Dynamic,
    Many(Nesting, Box<Type>),
    Tuple(Vec<Type>),
    Object(BTreeMap<String, Member>),
    /// A line of a multi-line string. No schema declares one.
    Line,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Nesting {
    List,
    Set,
    Map,
}

#[derive(Clone)]
pub(super) struct Member {
    pub(super) of: Type,
    pub(super) is_sensitive: bool,
    pub(super) is_write_only: bool,
}

impl From<Type> for Member {
    fn from(of: Type) -> Self {
        Self { of, is_sensitive: false, is_write_only: false }
    }
}

/// A block or a nested attribute: its members, and what the schema says of them.
#[derive(Clone)]
pub(super) struct Body {
    pub(super) members: BTreeMap<String, Member>,
    pub(super) json: Value,
}

impl Body {
    pub(super) fn add_attribute(&mut self, name: &str, member: Member, mut json: Value) {
        json["sensitive"] = member.is_sensitive.into();
        json["write_only"] = member.is_write_only.into();
        self.json["attributes"][name] = json;
        self.members.insert(name.to_owned(), member);
    }

    /// Makes out what it can of any JSON, so that values can be made to suit it.
    pub(super) fn read(json: &Value) -> Self {
        let listed = |key| json[key].as_object().into_iter().flatten();
        let attributes = listed("attributes").map(|(name, attribute)| {
            let of = match attribute.get("nested_type") {
                Some(nested) => Self::read(nested).nested(nested["nesting_mode"].as_str()),
                None => read_type(&attribute["type"]),
            };
            (name.clone(), of.into())
        });
        let blocks = listed("block_types").map(|(name, block)| {
            let of = Self::read(&block["block"]).nested(block["nesting_mode"].as_str());
            (name.clone(), of.into())
        });
        Self { members: attributes.chain(blocks).take(24).collect(), json: Value::Null }
    }

    fn nested(self, mode: Option<&str>) -> Type {
        let object = Type::Object(self.members);
        match mode.and_then(nesting) {
            Some(nesting) => Type::Many(nesting, Box::new(object)),
            None => object,
        }
    }
}

fn nesting(name: &str) -> Option<Nesting> {
    match name {
        "list" => Some(Nesting::List),
        "set" => Some(Nesting::Set),
        "map" => Some(Nesting::Map),
        _ => None,
    }
}

fn read_type(json: &Value) -> Type {
    match (json.as_str().or(json[0].as_str()).unwrap_or_default(), &json[1]) {
        ("string", _) => Type::String,
        ("number", _) => Type::Number,
        ("bool", _) => Type::Bool,
        ("tuple", Value::Array(types)) => {
            Type::Tuple(types.iter().take(8).map(read_type).collect())
        }
        ("object", Value::Object(types)) => Type::Object(
            types.iter().take(8).map(|(name, of)| (name.clone(), read_type(of).into())).collect(),
        ),
        (name, element) => nesting(name)
            .map_or(Type::Dynamic, |nesting| Type::Many(nesting, Box::new(read_type(element)))),
    }
}

impl Generator<'_> {
    pub(super) fn body(&mut self, depth: usize, may_have_blocks: bool) -> Body {
        let mut body = Body { members: BTreeMap::new(), json: json!({}) };
        for _ in 0..=self.choose.below(depth + 2) {
            let name = self.public_key();
            if body.members.contains_key(&name) {
                continue;
            }
            match self.choose.below(if depth == 0 { 1 } else { 5 }) {
                3 if may_have_blocks => {
                    let mode = self.nesting_mode(&["list", "set", "single", "map", "group"]);
                    let block = self.body(depth - 1, true);
                    body.json["block_types"][&name] =
                        json!({"nesting_mode": mode, "block": block.json});
                    body.members.insert(name, block.nested(Some(mode)).into());
                }
                4 => {
                    let mode = self.nesting_mode(&["list", "set", "single", "map"]);
                    let nested = self.body(depth - 1, false);
                    let mut json = json!({"nested_type": nested.json});
                    json["nested_type"]["nesting_mode"] = mode.into();
                    body.add_attribute(&name, self.flagged(nested.nested(Some(mode))), json);
                }
                _ => {
                    let json = self.type_expression(depth);
                    let member = self.flagged(read_type(&json));
                    body.add_attribute(&name, member, json!({"type": json}));
                }
            }
        }
        body
    }

    fn flagged(&mut self, of: Type) -> Member {
        let is_sensitive = self.has_secrets && self.choose.one_in(8);
        Member { of, is_sensitive, is_write_only: self.has_secrets && self.choose.one_in(16) }
    }

    fn nesting_mode(&mut self, modes: &[&'static str]) -> &'static str {
        if self.confuses(10) { "invalid" } else { self.choose.among(modes) }
    }

    fn type_expression(&mut self, depth: usize) -> Value {
        if self.confuses(16) {
            return self.junk();
        }
        if self.flavour == Flavour::Documents && !self.choose.one_in(4) {
            return json!("string");
        }
        match self.choose.below(if depth == 0 { 5 } else { 11 }) {
            0 => json!("dynamic"),
            1 | 2 => json!("string"),
            3 => json!("number"),
            4 => json!("bool"),
            5 | 6 => json!(["list", self.type_expression(depth - 1)]),
            7 => json!(["set", self.type_expression(depth - 1)]),
            8 => json!(["map", self.type_expression(depth - 1)]),
            9 => json!(["tuple", self.several(3, |this| this.type_expression(depth - 1))]),
            _ => {
                let member = |this: &mut Self| (this.public_key(), this.type_expression(depth - 1));
                let members: Map<_, _> = self.several(3, member).into_iter().collect();
                json!(["object", members, members.keys().take(1).collect::<Vec<_>>()])
            }
        }
    }
}
