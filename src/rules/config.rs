//! The file of rules, `.plandiff.toml`.

use serde::Deserialize;
use toml::{Spanned, Value};

use super::reach::Paths;
use super::rule::{Changes, Literals, Rule, Values};
use crate::Filter;
use crate::error::{Cause, Error};
use crate::filter::AddressPattern;
use crate::glob::Globs;
use crate::input::{decode, line_at};
use crate::tree::{Diff, Level};

/// What a team leaves out of its diffs, and what it fails on or warns of.
///
/// A pull request can edit this file, so nothing in it can show a secret or name a program.
#[derive(Debug, Clone, Default)]
pub struct Config {
    name: String,
    filter: Filter,
    pub(super) rules: Vec<Rule>,
}

impl Config {
    /// Reads a file of rules. Findings and notes call it by `name`.
    ///
    /// # Errors
    ///
    /// If it is not TOML, or has an unknown key or a value that could never match. The message
    /// gives the line.
    pub fn parse(name: &str, input: impl Into<Vec<u8>>) -> Result<Self, Error> {
        let text = decode(input.into())?;
        Self::read(name, &text).map_err(|Fault { offset, problem }| {
            Cause::Config { line: line_at(&text, offset), problem }.into()
        })
    }

    /// Removes what the file ignores and excludes from `diff`, and names the file in
    /// [`Diff::omitted`] if there is any. Let [`Gates`](super::Gates) judge the diff first.
    pub fn filter(&self, diff: &mut Diff) {
        let earlier = diff.omitted.clone();
        self.filter.apply(diff);
        if diff.omitted != earlier {
            diff.omitted.config = Some(self.name.clone());
        }
    }

    fn read(name: &str, text: &str) -> Result<Self, Fault> {
        let file: File = toml::from_str(text).map_err(|error| Fault {
            offset: error.span().map_or(0, |span| span.start),
            problem: error.message().to_owned(),
        })?;
        let ignored = items(file.ignore.as_ref(), string)?;
        let filter = ignored.into_iter().fold(Filter::default(), Filter::ignore);
        let filter =
            items(file.exclude.as_ref(), string)?.into_iter().fold(filter, Filter::exclude);

        let rule = |(level, table): (Level, &Spanned<Table>)| {
            let name = format!("{name}:{}", line_at(text, table.span().start));
            table.get_ref().rule(level, name)
        };
        let fails = file.fail.iter().map(|table| (Level::Fail, table));
        let warns = file.warn.iter().map(|table| (Level::Warn, table));
        let rules = fails.chain(warns).map(rule).collect::<Result<_, _>>()?;
        Ok(Self { name: name.to_owned(), filter, rules })
    }
}

/// One item, or a list of them.
type Items = Option<Spanned<Value>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    ignore: Items,
    exclude: Items,
    #[serde(default)]
    fail: Vec<Spanned<Table>>,
    #[serde(default)]
    warn: Vec<Spanned<Table>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a rule")]
struct Table {
    address: Items,
    r#type: Items,
    action: Items,
    path: Items,
    from: Items,
    to: Items,
    message: Option<String>,
}

struct Fault {
    offset: usize,
    problem: String,
}

impl Table {
    fn rule(&self, level: Level, name: String) -> Result<Rule, Fault> {
        let addresses = condition(self.address.as_ref(), string)?;
        let action = |value| string(value)?.parse().map_err(|error: Error| error.to_string());
        let changes = Changes {
            names_outputs: addresses.iter().any(|address| address.starts_with("output.")),
            addresses: addresses.into_iter().map(AddressPattern::new).collect(),
            types: condition(self.r#type.as_ref(), |value| string(value).map(Globs::of))?,
            actions: condition(self.action.as_ref(), action)?,
        };
        let values = Values {
            paths: Paths::of(&condition(self.path.as_ref(), string)?),
            from: Literals(condition(self.from.as_ref(), literal)?),
            to: Literals(condition(self.to.as_ref(), literal)?),
        };
        Ok(Rule { level, name, message: self.message.clone(), changes, values })
    }
}

fn items<'v, T>(
    field: Option<&'v Spanned<Value>>,
    read: impl Fn(&'v Value) -> Result<T, String>,
) -> Result<Vec<T>, Fault> {
    let Some(field) = field else { return Ok(Vec::new()) };
    let list = match field.get_ref() {
        Value::Array(list) => list,
        one => std::slice::from_ref(one),
    };
    let items: Result<_, _> = list.iter().map(read).collect();
    items.map_err(|problem| Fault { offset: field.span().start, problem })
}

/// Like [`items`], but refuses an empty list, which could mean anything or nothing.
fn condition<'v, T>(
    field: Option<&'v Spanned<Value>>,
    read: impl Fn(&'v Value) -> Result<T, String>,
) -> Result<Vec<T>, Fault> {
    match (field, items(field, read)?) {
        (Some(field), items) if items.is_empty() => Err(Fault {
            offset: field.span().start,
            problem: "an empty list matches nothing; give an item, or leave the key out".to_owned(),
        }),
        (_, items) => Ok(items),
    }
}

fn string(value: &Value) -> Result<&str, String> {
    match value.as_str() {
        Some("") => Err("an empty string matches nothing".to_owned()),
        Some(text) => Ok(text),
        None => Err(format!("expected a string or a list of them, found {}", value.type_str())),
    }
}

fn literal(value: &Value) -> Result<String, String> {
    match value {
        Value::String(text) => Ok(text.clone()),
        Value::Integer(number) => Ok(number.to_string()),
        Value::Float(number) => Ok(number.to_string()),
        Value::Boolean(flag) => Ok(flag.to_string()),
        other => Err(format!(
            "expected a string, a number, a bool or a list of them, found {}",
            other.type_str()
        )),
    }
}
