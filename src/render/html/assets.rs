//! The page's style sheet and script, and the SHA-256 by which its policy allows each.

pub(super) const STYLE: &str = include_str!("page.css");
pub(super) const STYLE_HASH: &str = "OykqvRnCQNDtPaxZgn3T+f1stZXziGJfpAgy6eUYjlM=";
pub(super) const SCRIPT_HASH: &str = "H753o2J+CVDZP0SE87ZamjE76zCz2itw70axCZLc2m4=";

/// Each comes after those that it imports from.
const MODULES: [&str; 8] = [
    include_str!("script/preferences.js"),
    include_str!("script/cards.js"),
    include_str!("script/folds.js"),
    include_str!("script/query.js"),
    include_str!("script/marks.js"),
    include_str!("script/filters.js"),
    include_str!("script/ticks.js"),
    include_str!("script/links.js"),
];

/// Returns the modules as one, since a script inside a page cannot import another. They then
/// share one scope, so no two may declare the same name.
pub(super) fn script() -> String {
    let lines = MODULES.into_iter().flat_map(|module| module.split_inclusive('\n'));
    lines.filter(|line| !line.starts_with("import ")).collect()
}

#[cfg(test)]
mod tests {
    use base64::Engine;
    use base64::engine::general_purpose::STANDARD;
    use sha2::{Digest, Sha256};

    use super::{SCRIPT_HASH, STYLE, STYLE_HASH, script};

    #[test]
    fn each_hash_is_that_of_its_text() {
        let hashes = [STYLE, &script()].map(|text| STANDARD.encode(Sha256::digest(text)));
        assert_eq!(
            [STYLE_HASH, SCRIPT_HASH],
            hashes,
            "after an edit, copy the hashes on the right"
        );
    }
}
