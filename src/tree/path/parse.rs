//! Reads a path as it is printed.

use std::fmt;
use std::str::FromStr;

use super::{Label, Path, Step};
use crate::escape;
use crate::tree::Encoding;

/// A text that spells no [`Path`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct InvalidPath {
    offset: usize,
}

impl fmt::Display for InvalidPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "no step of a path starts at byte {}; try `a.b[0][\"c d\"]`", self.offset)
    }
}

impl std::error::Error for InvalidPath {}

/// `["a b"]` may spell a key or an element's name. It is read as a key, unless a key would have
/// been printed without brackets.
impl FromStr for Path {
    type Err = InvalidPath;

    fn from_str(text: &str) -> Result<Self, InvalidPath> {
        let (mut path, mut rest) = (Self::default(), text);
        while !rest.is_empty() {
            rest = read_step(rest, &mut path)
                .ok_or(InvalidPath { offset: text.len() - rest.len() })?;
        }
        Ok(path)
    }
}

/// Adds the step that `text` starts with to `path`, and returns what follows it.
fn read_step<'t>(text: &'t str, path: &mut Path) -> Option<&'t str> {
    let starts_afresh = matches!(path.steps.last(), None | Some((Step::Document(_), _)));
    let text = text.trim_start_matches(' ');
    let element = |before, after, label| Step::Index { before, after, label };
    if let Some(text) = text.strip_prefix('(') {
        let (name, rest) = text.split_once(')')?;
        path.push(Step::Document(Encoding::ALL.into_iter().find(|it| it.name() == name)?));
        Some(rest)
    } else if let Some(text) = text.strip_prefix("[\"") {
        let (name, rest) = unquote(text)?;
        let is_name = starts_afresh || escape::is_identifier(&name);
        path.push(if is_name { element(None, None, Label::Name(&name)) } else { Step::Key(&name) });
        rest.strip_prefix(']')
    } else if let Some(text) = text.strip_prefix('[') {
        let (inside, rest) = text.split_once(']')?;
        path.push(match inside.strip_prefix("was ") {
            Some(old) => element(Some(old.parse().ok()?), None, Label::FormerPosition),
            None if inside.is_empty() => element(None, None, Label::Nameless),
            None => Step::at(inside.parse().ok()?),
        });
        Some(rest)
    } else if let Some(text) = text.strip_prefix('"').filter(|_| starts_afresh) {
        let (key, rest) = unquote(text)?;
        path.push(Step::Key(&key));
        Some(rest)
    } else {
        let text = if starts_afresh { text } else { text.strip_prefix('.')? };
        let (key, rest) = text.split_at(text.find(['.', '[', ' ']).unwrap_or(text.len()));
        path.push(Step::Key(key));
        escape::is_identifier(key).then_some(rest)
    }
}

/// Undoes [`escape::push_quoted`], from after the opening quote to after the closing one.
fn unquote(text: &str) -> Option<(String, &str)> {
    let (mut unquoted, mut chars) = (String::new(), text.chars());
    loop {
        unquoted.push(match chars.next()? {
            '"' => return Some((unquoted, chars.as_str())),
            '\\' => unescape(&mut chars)?,
            plain => plain,
        });
    }
}

fn unescape(chars: &mut std::str::Chars<'_>) -> Option<char> {
    let length = match chars.next()? {
        'x' => 2,
        'u' => 4,
        'U' => 8,
        letter => {
            let position = "\"\\abtnvfr".find(letter)?;
            return "\"\\\x07\x08\t\n\x0b\x0c\r".chars().nth(position);
        }
    };
    let (digits, rest) = chars.as_str().split_at_checked(length)?;
    *chars = rest.chars();
    char::from_u32(u32::from_str_radix(digits, 16).ok()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_printed_path_reads_back_as_itself() {
        let paths = [
            "",
            r#"a.b[0]["c d"]["web"][was 2][]"#,
            r#""a b".c"#,
            r#"data (base64) (json) "a:b"[1]"#,
            r#"(yaml) ["Deployment/web"].spec"#,
            r#"a["\"\\\n\x1b\u202e\U000e0041"]"#,
        ];
        for text in paths {
            assert_eq!(text.parse::<Path>().unwrap().as_str(), text);
        }
    }

    #[test]
    fn a_fault_is_placed() {
        for (text, offset) in [("a..b", 1), ("a[x]", 1), ("a.b[\"c", 3), ("a (xml)", 1), ("*", 0)] {
            assert_eq!(text.parse::<Path>(), Err(InvalidPath { offset }), "{text}");
        }
    }
}
