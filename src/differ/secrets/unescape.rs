//! Brings a text to one spelling, whatever escaped it on the way.
//!
//! Helm writes `a\,b`, YAML `it''s`, a shell `it'\''s`, HTML `it&#39;s` and a URL `it%27s`. A
//! secret may be marked before or after such a step. So both it and the text are unescaped, every
//! run of quotes becomes one `'`, and every run of white space one space.

use std::ops::Range;

/// Each round undoes one escaping. JSON's count as one, however often they were applied.
const ROUNDS: usize = 4;

const ENTITIES: [(&str, char); 5] =
    [("amp", '&'), ("lt", '<'), ("gt", '>'), ("quot", '"'), ("apos", '\'')];

/// A text without its escapes.
pub(super) struct Unescaped {
    pub(super) bytes: Vec<u8>,
    /// For each round: after each escape, where the output and the input have got to.
    rounds: Vec<Vec<(usize, usize)>>,
    has_lost_plus: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Plus {
    IsSpace,
    Stays,
}

/// What an escape stands for.
enum Meaning {
    Byte(u8),
    Character(char),
}

/// Returns a secret as [`Unescaped`] spells it inside a text, if that is another spelling.
pub(super) fn of_secret(secret: &str) -> Option<Vec<u8>> {
    // In a text, a last backslash goes with whatever follows it.
    let inner = secret.trim_end_matches(['\\', '`']);
    let unescaped = Unescaped::new(inner).map(|unescaped| unescaped.bytes);
    unescaped.or_else(|| (inner != secret).then(|| inner.into()))
}

impl Unescaped {
    /// Returns nothing for a text that has no other spelling.
    pub(super) fn new(text: &str) -> Option<Self> {
        Self::with(text, Plus::IsSpace)
    }

    /// Returns each other spelling of a text. A `+` may be a space, or a digit of base64.
    pub(super) fn all(text: &str) -> impl Iterator<Item = Self> {
        let usual = Self::new(text);
        let has_plus = usual.as_ref().is_some_and(|it| it.has_lost_plus);
        usual.into_iter().chain(has_plus.then(|| Self::with(text, Plus::Stays)).flatten())
    }

    fn with(text: &str, plus: Plus) -> Option<Self> {
        let (mut bytes, offsets) = round(text.as_bytes(), plus)?;
        let (mut rounds, mut has_lost_plus) = (vec![offsets], text.contains('+'));
        while rounds.len() < ROUNDS
            && let Some((next, offsets)) = round(&bytes, plus)
        {
            has_lost_plus |= bytes.contains(&b'+');
            bytes = next;
            rounds.push(offsets);
        }
        Some(Self { bytes, rounds, has_lost_plus })
    }

    /// Returns the part of the text that `range` of the bytes came from.
    pub(super) fn source_of(&self, range: &Range<usize>) -> Range<usize> {
        let earlier = |at: usize, offsets: &Vec<(usize, usize)>| {
            let last = offsets.partition_point(|offsets| offsets.0 <= at).checked_sub(1);
            last.and_then(|last| offsets.get(last)).map_or(at, |(own, source)| source + at - own)
        };
        let source = |at| self.rounds.iter().rev().fold(at, earlier);
        source(range.start)..source(range.end)
    }
}

type Round = (Vec<u8>, Vec<(usize, usize)>);

fn round(source: &[u8], plus: Plus) -> Option<Round> {
    let (mut bytes, mut offsets) = (Vec::new(), Vec::new());
    let (mut copied, mut at) = (0, 0);
    while let Some(passed) = source.get(at..)?.iter().position(|&byte| may_escape(byte)) {
        at += passed;
        let Some((meaning, length)) = read(source.get(at..)?, plus) else {
            at += 1;
            continue;
        };
        bytes.reserve(source.len() - copied);
        bytes.extend(source.get(copied..at)?);
        match meaning {
            Meaning::Byte(byte) => bytes.push(byte),
            Meaning::Character(c) => bytes.extend(c.encode_utf8(&mut [0; 4]).bytes()),
        }
        (at, copied) = (at + length, at + length);
        if length > 1 {
            offsets.push((bytes.len(), copied));
        }
    }
    (copied > 0).then_some(())?;
    bytes.extend(source.get(copied..)?);
    Some((bytes, offsets))
}

/// Returns false only for a byte at which [`read`] finds nothing.
fn may_escape(byte: u8) -> bool {
    byte <= b'+' || byte == b'\\' || byte == b'`'
}

/// Reads the escape or the run that `rest` starts with, and returns its length.
fn read(rest: &[u8], plus: Plus) -> Option<(Meaning, usize)> {
    let run = |is_member: fn(&u8) -> bool| rest.iter().take_while(|byte| is_member(byte)).count();
    let (byte, length) = match rest {
        [b'\\' | b'`', ..] => return after_backslashes(rest, run(|byte| b"\\`".contains(byte))),
        [b'&', entity @ ..] => return self::entity(entity),
        [b'%', b'%', ..] => (b'%', 2),
        [b'$', b'$', ..] => (b'$', 2),
        [b'%', digits @ ..] => (u8::try_from(hexadecimal(digits.get(..2)?)?).ok()?, 3),
        [b'"' | b'\'', ..] => (b'\'', run(|byte| b"\"'".contains(byte))),
        [b'+', ..] if plus == Plus::Stays => return None,
        // A query string has `+` for a space.
        [b' ' | b'+' | b'\t' | b'\n' | b'\r', ..] => (b' ', run(|byte| b" +\t\n\r".contains(byte))),
        _ => return None,
    };
    (length > 1 || rest.first() != Some(&byte)).then_some((Meaning::Byte(byte), length))
}

fn after_backslashes(text: &[u8], backslashes: usize) -> Option<(Meaning, usize)> {
    let rest = text.get(backslashes..)?;
    let code = |digits: usize| hexadecimal(rest.get(1..=digits)?);
    let (meaning, length) = match rest.first() {
        Some(b'n' | b'r' | b't') => (Meaning::Byte(b' '), 1),
        Some(b'b') => (Meaning::Byte(8), 1),
        Some(b'f') => (Meaning::Byte(12), 1),
        Some(b'x') if code(2).is_some() => (Meaning::Byte(u8::try_from(code(2)?).ok()?), 3),
        Some(b'u') if code(4).is_some() => code_units(rest)?,
        Some(&byte) => (Meaning::Byte(byte), 1),
        // Taken all the same, so that the run is not read again from each of its bytes.
        None => (Meaning::Byte(b' '), 0),
    };
    Some((meaning, backslashes + length))
}

/// Reads `u00e9`, or a surrogate pair such as `ud83d\ude00`.
fn code_units(text: &[u8]) -> Option<(Meaning, usize)> {
    let unit = |at: usize| u16::try_from(hexadecimal(text.get(at + 1..at + 5)?)?).ok();
    let second = 5 + text.get(5..)?.iter().take(16).take_while(|&&byte| byte == b'\\').count();
    let c = char::decode_utf16([unit(0), unit(second)].into_iter().flatten()).next()?;
    let c = c.unwrap_or(char::REPLACEMENT_CHARACTER);
    Some((Meaning::Character(c), if c.len_utf16() == 2 { second + 5 } else { 5 }))
}

/// Reads what follows the `&` of `&amp;`, `&#39;` or `&#x27;`.
fn entity(text: &[u8]) -> Option<(Meaning, usize)> {
    let name = text.get(..text.iter().take(10).position(|&byte| byte == b';')?)?;
    let c = match name {
        [b'#', b'x' | b'X', digits @ ..] => char::from_u32(hexadecimal(digits)?)?,
        [b'#', digits @ ..] => char::from_u32(str::from_utf8(digits).ok()?.parse().ok()?)?,
        _ => ENTITIES.iter().find(|entity| entity.0.as_bytes() == name)?.1,
    };
    Some((Meaning::Character(c), name.len() + 2))
}

fn hexadecimal(digits: &[u8]) -> Option<u32> {
    digits.iter().try_fold(0, |sum: u32, &digit| Some(sum << 4 | char::from(digit).to_digit(16)?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_escaping_gives_one_spelling() {
        let cases = [
            ("YAML", "it''s $1, é"),
            ("a shell", r"it'\''s\ \$1,\ é"),
            ("another shell", r#"it'"'"'s $1, é"#),
            ("Helm and Compose", r"it's $$1\, é"),
            ("HTML in JSON", r"it\u0026#39;s $1,\n\u00e9"),
            ("a URL, twice", "it%2527s%2B%25241%252C%2B%25C3%25A9"),
        ];
        for (why, spelling) in cases {
            let text = format!("<{spelling}>");
            let unescaped = Unescaped::new(&text).unwrap();
            assert_eq!(unescaped.bytes, "<it's $1, é>".as_bytes(), "{why}");
            let inside = 1..unescaped.bytes.len() - 1;
            assert_eq!(unescaped.source_of(&inside), 1..text.len() - 1, "{why}");
        }
    }
}
