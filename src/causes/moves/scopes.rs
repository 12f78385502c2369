//! The modules and the resource that an address lies in.

use crate::address::Address;

/// Returns what encloses an address, from the inside out. For `module.a[0].b.c[1]` that is
/// `module.a[0].b.c`, `module.a[0]` and `module.a`.
pub(super) fn scopes(address: &str) -> Vec<&str> {
    let parsed = Address::parse(address);
    let mut ends = Vec::new();
    for call in &parsed.modules {
        let name_end = ends.last().map_or(0, |end| end + 1) + "module.".len() + call.name.len();
        ends.extend([name_end, name_end + call.keys.len()]);
    }
    ends.push(address.len() - parsed.key.len());
    ends.dedup();
    ends.iter().rev().filter_map(|&end| address.get(..end)).collect()
}

/// Returns the pairs of scopes whose move takes `from` to `to`, from the inside out.
pub(super) fn wholes<'a>(from: &'a str, to: &'a str) -> Vec<(&'a str, &'a str)> {
    let theirs = scopes(to);
    let counterpart = |scope: &'a str| {
        let other = to.strip_suffix(from.strip_prefix(scope)?)?;
        theirs.contains(&other).then_some((scope, other))
    };
    scopes(from).into_iter().filter_map(counterpart).collect()
}

/// Returns an address without its own key.
pub(super) fn resource_of(address: &str) -> &str {
    address.strip_suffix(Address::parse(address).key).unwrap_or(address)
}
