//! The `moved` format: the blocks that would keep renamed objects, as HCL.

use std::fmt::Write as _;
use std::io::{self, BufWriter, Write};

use indexmap::IndexMap;

use super::output::CHUNK;
use crate::address::segments;
use crate::causes::Difference;
use crate::escape;
use crate::tree::{Diff, Path, Step};

/// Writes a `moved` block for each of [`Diff::renames`], or one for a whole module or resource
/// where that covers them. The output is valid HCL, for a file in the root module.
///
/// Comments give the findings of rules, what differs within a pair, and each shift, which no block
/// can repair. A `label` names the plan among several.
///
/// # Errors
///
/// If `out` fails.
pub fn moved(diff: &Diff, label: Option<&str>, out: impl Write) -> io::Result<()> {
    let mut blocks = IndexMap::<_, Vec<_>>::new();
    for rename in &diff.renames {
        for (at, block) in rename.blocks.iter().enumerate() {
            let is_last = at + 1 == rename.blocks.len();
            blocks.entry(block).or_default().extend(is_last.then_some(rename));
        }
    }
    let mut paragraphs = Vec::from_iter(label.map(|label| comment(&format!("=== {label} ==="))));
    paragraphs.extend(diff.findings.iter().map(|finding| {
        let reason = finding.message.as_ref().unwrap_or(&finding.rule);
        comment(&format!("{}: {finding} ({reason})", finding.level.name()))
    }));
    if !diff.is_sound() {
        paragraphs.push(comment("The plan is partial or has errors, so renames may be missing."));
    }
    if blocks.is_empty() {
        paragraphs.push(comment("No renames were found."));
    }
    for (block, renames) in blocks {
        let mut text = String::new();
        if renames.is_empty() {
            text += &comment("Terraform needs this for a block below to work.");
        }
        for rename in renames {
            let (certain, others): (Vec<_>, Vec<_>) =
                rename.differences().partition(Difference::is_certain);
            for (verb, differences) in [("differs", certain), ("may differ", others)] {
                let paths: Vec<_> = differences.iter().map(|it| it.path.as_str()).collect();
                if !paths.is_empty() {
                    text += &comment(&format!("{} {verb} in {}.", rename.to, paths.join(", ")));
                }
            }
        }
        let block = match address(&block.from).zip(address(&block.to)) {
            Some((from, to)) => format!("moved {{\n  from = {from}\n  to   = {to}\n}}\n"),
            None => comment(&format!("No block can spell {} to {}.", block.from, block.to)),
        };
        paragraphs.push(text + &block);
    }
    paragraphs.extend(diff.shifts.iter().map(|shift| {
        comment(&format!("The elements of {} shift, which no block can repair.", shift.list))
    }));
    paragraphs.extend(label.map(|_| String::new()));

    let mut out = BufWriter::with_capacity(CHUNK, out);
    out.write_all(paragraphs.join("\n").as_bytes())?;
    out.flush()
}

fn comment(text: &str) -> String {
    format!("# {}\n", escape::line(text))
}

/// Spells an address in HCL, if it is one.
fn address(address: &str) -> Option<String> {
    let mut parts = Vec::new();
    for segment in segments(address) {
        let name = Some(segment.name).filter(|name| escape::is_identifier(name))?;
        parts.push(match segment.keys {
            "" => name.to_owned(),
            keys => format!("{name}[{}]", key(keys.strip_prefix('[')?.strip_suffix(']')?)?),
        });
    }
    Some(parts.join("."))
}

/// A plan spells a key in HCL, but may leave unsafe characters as they are. An old one uses
/// Go's escapes, and leaves `${` as it is.
fn key(spelled: &str) -> Option<String> {
    if !spelled.is_empty() && spelled.bytes().all(|byte| byte.is_ascii_digit()) {
        return Some(spelled.to_owned());
    }
    // In quotes, it reads as a path of one key.
    let path = spelled.parse::<Path>().ok().filter(|_| spelled.starts_with('"'))?;
    let [Step::Key(key)] = path.steps()[..] else { return None };
    let (mut chars, mut out) = (key.chars().peekable(), String::from('"'));
    while let Some(c) = chars.next() {
        match c {
            c @ ('"' | '\\') => out.extend(['\\', c]),
            c @ ('$' | '%') if chars.peek() == Some(&'{') && !out.ends_with(c) => {
                out.extend([c, c]);
            }
            c if !escape::is_unsafe(c) => out.push(c),
            c @ ..='\u{ffff}' => write!(out, "\\u{:04x}", u32::from(c)).ok()?,
            c => write!(out, "\\U{:08x}", u32::from(c)).ok()?,
        }
    }
    Some(out + "\"")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_is_spelled_in_hcl_or_not_at_all() {
        let cases = [
            ("plain", r#"module.a["x.y"].t.n[0]"#, Some(r#"module.a["x.y"].t.n[0]"#)),
            ("quotes", r#"t.n["a\"]\\"]"#, Some(r#"t.n["a\"]\\"]"#)),
            ("an escaped template", r#"t.n["$${a}%%{b}"]"#, Some(r#"t.n["$${a}%%{b}"]"#)),
            ("a bare template", r#"t.n["${a}%{b}"]"#, Some(r#"t.n["$${a}%%{b}"]"#)),
            ("Go's escapes", r#"t.n["\x1b\a\n"]"#, Some(r#"t.n["\u001b\u0007\u000a"]"#)),
            ("a raw override", "t.n[\"\u{202e}\u{e0041}\"]", Some(r#"t.n["\u202e\U000e0041"]"#)),
            ("a key that ends early", r#"t.n["a"] b = ["c"]"#, None),
            ("a key that is an expression", "t.n[file(x)]", None),
            ("a name with a line break", "t.n\n}", None),
        ];
        for (why, spelled, expected) in cases {
            assert_eq!(address(spelled).as_deref(), expected, "{why}");
        }
    }
}
