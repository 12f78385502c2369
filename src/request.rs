//! A whole run from bytes to text, for callers in other languages.

use std::fmt::{self, Display};
use std::str::FromStr;

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::digest::Detail;
use crate::render::Color;
use crate::rules::Gates;
use crate::tree::Diff;
use crate::{Error, Filter, Format, Options, Plan, Printer, Schemas, escape};

/// Plans, schemas and settings, all as plain data. The packages for Python and JavaScript are
/// built on it, and `docs/bindings.md` lists the settings.
///
/// ```
/// let mut request = plandiff::Request::new(r#"{"format": "review", "ignore": ["tags"]}"#);
/// request.add_plan(r#"{"format_version": "1.2", "resource_changes": []}"#);
/// assert_eq!(request.render()?, "No changes.\n");
/// # Ok::<(), plandiff::Refusal>(())
/// ```
pub struct Request {
    settings: String,
    plans: Vec<Vec<u8>>,
    schemas: Vec<Vec<u8>>,
}

/// Why a [`Request`] has no result. It names the input or the setting, and is safe to print.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Refusal(String);

impl Request {
    /// Starts with settings in a JSON object. A name may be in snake case or in camel case, and
    /// null stands for the default.
    pub fn new(settings: impl Into<String>) -> Self {
        Self { settings: settings.into(), plans: Vec::new(), schemas: Vec::new() }
    }

    /// Adds an input, as [`Plan::parse_all`] takes it.
    pub fn add_plan(&mut self, input: impl Into<Vec<u8>>) {
        self.plans.push(input.into());
    }

    /// Adds provider schemas for all the plans, as [`Schemas::parse`] takes them.
    pub fn add_schemas(&mut self, input: impl Into<Vec<u8>>) {
        self.schemas.push(input.into());
    }

    /// Returns what the command would print.
    ///
    /// # Errors
    ///
    /// Wherever the command would exit with 1. That includes a plan with an entry that cannot be
    /// read, since a caller has no exit status to tell that the diff is not whole.
    pub fn render(self) -> Result<String, Refusal> {
        let settings = Settings::parse(&self.settings, Settings::set)?;
        self.run(&settings, Plan::parse_all)
    }

    /// Returns the JSON format, and refuses an input that holds several plans.
    ///
    /// # Errors
    ///
    /// As for [`Request::render`], and for a setting that only says how to print.
    pub fn document(self) -> Result<String, Refusal> {
        let settings = Settings::parse(&self.settings, Settings::set_for_diff)?;
        self.run(&Settings { format: Format::Json, ..settings }, |it| Ok(vec![Plan::parse(it)?]))
    }

    fn run(
        self,
        settings: &Settings,
        read: fn(Vec<u8>) -> Result<Vec<Plan>, Error>,
    ) -> Result<String, Refusal> {
        let input_names = settings.names_for(self.plans.len())?;
        let schemas = self.schemas.into_iter().map(Schemas::parse).collect::<Result<Schemas, _>>();
        let schemas = schemas.map_err(|why| Refusal::of("schemas", why))?;
        let (mut names, mut plans) = (Vec::new(), Vec::new());
        for (name, input) in input_names.iter().zip(self.plans) {
            for plan in read(input).map_err(|why| Refusal::of(name, why))? {
                names.push(name.as_str());
                plans.push(plan.with_schemas(schemas.clone()));
            }
        }

        let options = settings.options.clone().policy(settings.format.policy());
        let diffs = crate::diff_all(&plans, &options).into_iter().zip(&names);
        drop(plans);
        let diffs = diffs.map(|(diff, name)| {
            let mut diff = diff.map_err(|why| Refusal::of(name, why))?;
            if let Some(why) = Gates::default().judge(&diff).errors.first() {
                return Err(Refusal::of(name, why));
            }
            settings.filter.apply(&mut diff);
            Ok(diff)
        });
        settings.print(&crate::labels(&names), &diffs.collect::<Result<Vec<_>, _>>()?)
    }
}

/// Shows no input, as it holds secrets.
impl fmt::Debug for Request {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Request").field("settings", &self.settings).finish_non_exhaustive()
    }
}

impl Refusal {
    fn of(subject: &str, why: impl Display) -> Self {
        Self(format!("{}: {why}", escape::line(subject)))
    }
}

impl Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Refusal {}

#[derive(Default)]
struct Settings {
    options: Options,
    filter: Filter,
    names: Option<Vec<String>>,
    format: Format,
    detail: Option<Detail>,
    is_colored: bool,
    max_bytes: Option<usize>,
    title: Option<String>,
}

/// Applies one setting, or says what is wrong with it.
type Setter = fn(Settings, &str, Value) -> Result<Settings, String>;

impl Settings {
    fn parse(json: &str, set: Setter) -> Result<Self, Refusal> {
        let all: Map<String, Value> = serde_json::from_str(json)
            .map_err(|_| Refusal::of("settings", "expected an object of plain values"))?;
        let mut given = all.into_iter().filter(|(_, value)| !value.is_null());
        given.try_fold(Self::default(), |settings, (name, value)| {
            set(settings, &name, value).map_err(|why| Refusal::of(&name, why))
        })
    }

    fn set(mut self, name: &str, value: Value) -> Result<Self, String> {
        match name {
            "format" => self.format = named(&typed::<String>(value, "text")?)?,
            "names" => self.names = Some(texts(value)?),
            "title" => self.title = Some(typed(value, "text")?),
            "color" => self.is_colored = flag(value)?,
            "max_bytes" | "maxBytes" => self.max_bytes = Some(typed(value, "a whole number")?),
            "detail" => {
                self.detail = Some(match value.as_str() {
                    Some("summary") => Detail::Summary,
                    Some("folded") => Detail::Folded,
                    Some("expanded") => Detail::Expanded,
                    _ => return Err("choose from summary, folded, expanded".to_owned()),
                });
            }
            _ => return self.set_for_diff(name, value),
        }
        Ok(self)
    }

    fn set_for_diff(mut self, name: &str, value: Value) -> Result<Self, String> {
        let patterns = |filter, value, add: fn(Filter, &str) -> Filter| {
            texts(value).map(|all| all.iter().map(String::as_str).fold(filter, add))
        };
        match name {
            "only" => self.filter = patterns(self.filter, value, Filter::only)?,
            "exclude" => self.filter = patterns(self.filter, value, Filter::exclude)?,
            "ignore" => self.filter = patterns(self.filter, value, Filter::ignore)?,
            "action" => {
                for kind in texts(value)? {
                    self.filter = self.filter.action(named(&kind)?);
                }
            }
            "refresh_only" | "refreshOnly" => {
                self.options = self.options.refresh_only(flag(value)?);
            }
            "show_sensitive" | "showSensitive" => {
                self.options = self.options.show_sensitive(flag(value)?);
            }
            _ => return Err("this call has no such setting".to_owned()),
        }
        Ok(self)
    }

    fn names_for(&self, inputs: usize) -> Result<Vec<String>, Refusal> {
        match (&self.names, inputs) {
            // A search that found no file must not read as "No changes".
            (_, 0) => Err(Refusal::of("plans", "expected at least one")),
            (None, _) => Ok(match inputs {
                1 => vec!["plan".to_owned()],
                _ => (1..=inputs).map(|number| format!("plan {number}")).collect(),
            }),
            (Some(names), _) if names.len() == inputs => Ok(names.clone()),
            (Some(_), _) => Err(Refusal::of("names", "expected one for each plan")),
        }
    }

    fn print(&self, labels: &[String], diffs: &[Diff]) -> Result<String, Refusal> {
        let printer = Printer::new(self.format)
            .color(if self.is_colored { Color::Ansi } else { Color::Off })
            .detail(self.detail.unwrap_or(Detail::Folded))
            .title(self.title.clone())
            .max_bytes(self.max_bytes.unwrap_or(Printer::MAX_BYTES));
        let labelled: Vec<_> = labels.iter().map(String::as_str).zip(diffs).collect();
        let mut text = Vec::new();
        printer.write(&labelled, &mut text).map_err(|why| Refusal::of(self.format.name(), why))?;
        String::from_utf8(text).map_err(|why| Refusal::of(self.format.name(), why))
    }
}

fn named<T: FromStr<Err = Error>>(name: &str) -> Result<T, String> {
    name.parse().map_err(|why: Error| why.to_string())
}

fn flag(value: Value) -> Result<bool, String> {
    typed(value, "true or false")
}

fn texts(value: Value) -> Result<Vec<String>, String> {
    match value {
        Value::String(text) => Ok(vec![text]),
        list => typed(list, "text, or a list of texts"),
    }
}

/// Serde's own message would quote the value, which may be a plan passed in the wrong place.
fn typed<T: DeserializeOwned>(value: Value, expected: &str) -> Result<T, String> {
    serde_json::from_value(value).map_err(|_| format!("expected {expected}"))
}
