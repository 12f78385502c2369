//! The addresses of resources, and the references that expressions make to them.

/// A name and the keys that follow it: `subnet` and `["a"]` in `subnet["a"]`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Segment<'a> {
    pub(crate) name: &'a str,
    /// With their brackets, as they are spelled. Empty if there are none.
    pub(crate) keys: &'a str,
}

impl<'a> Segment<'a> {
    /// Returns the name, then each key without its brackets and quotes. Escapes are not undone.
    pub(crate) fn steps(self) -> impl Iterator<Item = &'a str> {
        let keys = self.keys.strip_prefix('[').and_then(|keys| keys.strip_suffix(']'));
        let keys = keys.into_iter().flat_map(|keys| keys.split("]["));
        [self.name].into_iter().chain(keys.map(|key| key.trim_matches('"')))
    }
}

/// The address of one instance of a resource.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Address<'a> {
    /// The module calls that lead to it, from the root down.
    pub(crate) modules: Vec<Segment<'a>>,
    /// What its module calls the resource: `aws_vpc.main` or `data.aws_ami.base`.
    pub(crate) resource: &'a str,
    /// The instance key with its brackets, or nothing.
    pub(crate) key: &'a str,
}

impl<'a> Address<'a> {
    /// Reads `module.net["eu"].aws_subnet.private[0]`. Any text gives some address.
    pub(crate) fn parse(mut text: &'a str) -> Self {
        let mut modules = Vec::new();
        while let Some((call, Some(rest))) = text.strip_prefix("module.").map(split_segment) {
            modules.push(call);
            text = rest;
        }
        let (resource, key) = split_before(text, '[');
        Self { modules, resource, key }
    }
}

/// Splits an address or a reference at the dots that are not inside a key.
pub(crate) fn segments(text: &str) -> impl Iterator<Item = Segment<'_>> {
    let mut rest = Some(text);
    std::iter::from_fn(move || {
        let segment;
        (segment, rest) = split_segment(rest?);
        Some(segment)
    })
}

/// Drops what a plan adds to each reference: it lists `a.b[0].id` as itself, `a.b[0]` and `a.b`.
pub(crate) fn without_prefixes<'a>(
    references: impl IntoIterator<Item = &'a str>,
) -> impl Iterator<Item = &'a str> {
    let mut previous = "";
    references.into_iter().filter(move |&it| !leads_to(it, std::mem::replace(&mut previous, it)))
}

/// Returns whether `reference` goes on from `prefix`, as `a.b[0]` does from `a.b`.
pub(crate) fn leads_to(prefix: &str, reference: &str) -> bool {
    reference.strip_prefix(prefix).is_some_and(|rest| rest.starts_with(['.', '[']))
}

/// Returns each character of an address or a path, with its offset and whether it is in quotes.
pub(crate) fn with_quoting(text: &str) -> impl Iterator<Item = (usize, char, bool)> {
    let (mut is_quoted, mut is_escaped) = (false, false);
    text.char_indices().map(move |(at, c)| {
        is_quoted ^= c == '"' && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
        (at, c, is_quoted)
    })
}

/// Returns the first segment, and what follows its dot if it has one.
fn split_segment(text: &str) -> (Segment<'_>, Option<&str>) {
    let dot = with_quoting(text).find(|&(_, c, is_quoted)| c == '.' && !is_quoted);
    let (first, rest) = dot.and_then(|(at, ..)| text.split_at_checked(at)).unwrap_or((text, ""));
    let (name, keys) = split_before(first, '[');
    (Segment { name, keys }, rest.strip_prefix('.'))
}

fn split_before(text: &str, delimiter: char) -> (&str, &str) {
    text.find(delimiter).and_then(|at| text.split_at_checked(at)).unwrap_or((text, ""))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_may_hold_anything() {
        let address = Address::parse(r#"module.a["x\".module.b"].module.c.data.t.n["y.z"]"#);
        let modules: Vec<_> = address.modules.iter().map(|call| (call.name, call.keys)).collect();
        assert_eq!(modules, [("a", r#"["x\".module.b"]"#), ("c", "")]);
        assert_eq!((address.resource, address.key), ("data.t.n", r#"["y.z"]"#));
    }

    #[test]
    fn a_reference_is_split_into_names() {
        let names: Vec<_> = segments(r#"t.n[0].tags["a.b"].id"#).map(|part| part.name).collect();
        assert_eq!(names, ["t", "n", "tags", "id"]);
    }
}
