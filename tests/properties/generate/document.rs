//! Writes a value as the text of a document or an encoding.

use std::fmt::Write as _;
use std::io::Write as _;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Json,
    IndentedJson,
    /// With `<`, `>` and `&` escaped, as `jsonencode` does.
    GoJson,
    Yaml,
    /// With a comment, a document marker, and an alias for each repeated collection.
    AnchoredYaml,
    /// An array, as one document for each element.
    YamlStream,
    /// An array of strings, as one line each.
    Lines,
    Base64,
    Base64Gzip,
}

impl Format {
    pub(super) const JSON: [Self; 3] = [Self::Json, Self::IndentedJson, Self::GoJson];
    pub(super) const YAML: [Self; 2] = [Self::Yaml, Self::AnchoredYaml];
    pub(super) const ENCODINGS: [Self; 2] = [Self::Base64, Self::Base64Gzip];

    pub(crate) fn write(self, value: &Value) -> String {
        let elements = || value.as_array().into_iter().flatten();
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        match self {
            Self::Json => value.to_string(),
            Self::IndentedJson => format!("{value:#}\n"),
            Self::GoJson => (value.to_string())
                .replace('<', "\\u003c")
                .replace('>', "\\u003e")
                .replace('&', "\\u0026"),
            Self::Yaml => yaml(value, None),
            Self::AnchoredYaml => format!("# a comment\n---\n{}", yaml(value, Some(Vec::new()))),
            Self::YamlStream => elements().map(|v| "---\n".to_owned() + &yaml(v, None)).collect(),
            Self::Lines => elements().map(|line| text(line) + "\n").collect(),
            Self::Base64 => STANDARD.encode(text(value)),
            Self::Base64Gzip => {
                let mut gzip = GzEncoder::new(Vec::new(), Compression::fast());
                gzip.write_all(text(value).as_bytes()).unwrap();
                STANDARD.encode(gzip.finish().unwrap())
            }
        }
    }
}

fn yaml<'a>(value: &'a Value, anchors: Option<Vec<&'a Value>>) -> String {
    let mut writer = Yaml { out: String::new(), anchors };
    if has_members(value) {
        writer.members(value, "");
    } else {
        writer.value(value, "");
    }
    writer.out
}

struct Yaml<'a> {
    out: String,
    anchors: Option<Vec<&'a Value>>,
}

impl<'a> Yaml<'a> {
    fn members(&mut self, collection: &'a Value, indent: &str) {
        let keyed = collection.as_object().into_iter().flatten();
        let listed = collection.as_array().into_iter().flatten();
        let keyed = keyed.map(|(key, value)| (format!("{}:", string(key)), value));
        for (head, value) in keyed.chain(listed.map(|value| ("-".to_owned(), value))) {
            write!(self.out, "{indent}{head} ").unwrap();
            self.value(value, &format!("{indent}  "));
        }
    }

    fn value(&mut self, value: &'a Value, indent: &str) {
        match value {
            Value::String(text) if suits_a_block(text) => {
                self.out.push_str("|\n");
                text.lines().for_each(|line| writeln!(self.out, "{indent}{line}").unwrap());
            }
            Value::String(text) => writeln!(self.out, "{}", string(text)).unwrap(),
            _ if has_members(value) => {
                if let Some(anchors) = &mut self.anchors {
                    if let Some(at) = anchors.iter().position(|&anchored| anchored == value) {
                        return writeln!(self.out, "*a{at}").unwrap();
                    }
                    write!(self.out, "&a{}", anchors.len()).unwrap();
                    anchors.push(value);
                }
                self.out.push('\n');
                self.members(value, indent);
            }
            _ => writeln!(self.out, "{value}").unwrap(),
        }
    }
}

fn has_members(value: &Value) -> bool {
    value.as_object().is_some_and(|all| !all.is_empty())
        || value.as_array().is_some_and(|all| !all.is_empty())
}

fn suits_a_block(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_graphic())
        && text.strip_suffix('\n').is_some_and(|text| text.ends_with(|c| c != '\n' && c != ' '))
        && text.chars().all(|c| matches!(c, '\n' | ' '..='~'))
}

/// Quotes whatever YAML could take for something else.
fn string(text: &str) -> String {
    let is_word = text.starts_with(|c: char| c.is_ascii_alphabetic())
        && text.chars().all(|c| c.is_ascii_alphanumeric())
        && !["true", "false", "null", "yes", "no", "on", "off", "y", "n"]
            .contains(&text.to_ascii_lowercase().as_str());
    if is_word {
        return text.to_owned();
    }
    let escape = |c: char| match c {
        '"' | '\\' => format!("\\{c}"),
        ' '..='~' => c.to_string(),
        _ => format!("\\U{:08x}", u32::from(c)),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}
