//! Tells a text that could not occur by chance from a name, a word or an address.
//!
//! A wrong answer shows no secret where a copy is known to go. It only decides whether the text
//! is hidden in unrelated places too.

use super::index::LONG;

/// A word holds no other of this length by chance.
const LONGER_THAN_WORDS: usize = 16;
/// A marked text of this length is nobody's coincidence.
const UNMISTAKABLE: usize = 32;

/// Returns whether a text that is marked by itself is distinctive: `Summer1986`, or a long URL.
pub(super) fn is_distinctive_alone(text: &str) -> bool {
    let has = |class: fn(&u8) -> bool| text.as_bytes().iter().any(class);
    let mixes_classes = has(u8::is_ascii_uppercase)
        && has(u8::is_ascii_lowercase)
        && has(|byte| !byte.is_ascii_alphabetic() && !b" -_./:".contains(byte));
    text.len() >= UNMISTAKABLE || text.len() >= LONG && mixes_classes || looks_generated(text)
}

/// The same for a text in a marked collection. One secret marks a whole set, so most of these
/// are names, such as `SPRING_DATASOURCE_HIKARI_MAXIMUM_POOL_SIZE` or `s3:GetObject`.
pub(super) fn is_distinctive_among_others(text: &str) -> bool {
    text.len() >= UNMISTAKABLE && text.contains([' ', '\n', '"']) || looks_generated(text)
}

/// Returns whether an ordinary secret is a copy even inside a longer word, as `tigerlily2024` is.
/// `postgres` is in `postgresql` by chance, and `us-east-1` in `us-east-1a`.
pub(super) fn is_copy_inside_words(text: &str) -> bool {
    let is_word_and_number = |run: &[u8]| {
        run.len() >= LONG
            && run.iter().any(u8::is_ascii_digit)
            && run.iter().any(u8::is_ascii_alphabetic)
    };
    text.len() >= LONGER_THAN_WORDS
        || text.as_bytes().split(|byte| !byte.is_ascii_alphanumeric()).any(is_word_and_number)
}

/// Returns whether a text is written as a host, a path, an ARN or a URL without a password is.
pub(super) fn is_address(text: &str) -> bool {
    let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || "-_./:".contains(c);
    text.contains(['.', '/', ':']) && text.chars().all(is_plain)
}

/// Returns whether a text is made as no name is.
pub(super) fn looks_generated(text: &str) -> bool {
    let runs = || text.as_bytes().split(|byte| !byte.is_ascii_alphanumeric());
    text.len() >= LONG && (runs().any(is_scrambled) || mixes_styles(text) || has_symbol(text))
}

/// `7f3a` and `XrYtMSbg` are scrambled. `v1alpha1`, `r6g`, `ClusterIP` and `us-east-1` are not.
fn is_scrambled(run: &[u8]) -> bool {
    let is_one_piece = |a: &u8, b: &u8| {
        a.is_ascii_digit() == b.is_ascii_digit()
            && !(a.is_ascii_lowercase() && b.is_ascii_uppercase())
    };
    let is_vowel = |byte: &u8| b"aeiouy".contains(&byte.to_ascii_lowercase());
    let is_word = |piece: &&[u8]| piece.len() >= 3 && piece.iter().any(is_vowel);
    let pieces = || run.chunk_by(is_one_piece);
    let noise: usize = pieces().filter(|piece| !is_word(piece)).map(<[u8]>::len).sum();
    let is_hexadecimal =
        run.len() >= 12 && run.iter().all(u8::is_ascii_hexdigit) && pieces().nth(1).is_some();
    let is_unspeakable = |piece: &[u8]| {
        piece.iter().all(u8::is_ascii_alphabetic) && piece.split(is_vowel).any(|it| it.len() >= 8)
    };
    pieces().nth(3).is_some() && noise >= 4 && 5 * noise >= run.len()
        || is_hexadecimal
        || pieces().any(is_unspeakable)
}

/// Names are in one case, or in camel case. `PROD-deploy-17` is neither.
fn mixes_styles(text: &str) -> bool {
    let words = || text.split(['-', '_']).map(str::as_bytes);
    let has_word_of = |least, class: fn(&u8) -> bool| {
        words().any(|word| word.len() >= least && word.iter().all(class))
    };
    words().all(|word| word.iter().all(u8::is_ascii_alphanumeric))
        && has_word_of(4, u8::is_ascii_uppercase)
        && has_word_of(2, u8::is_ascii_lowercase)
}

/// `p@ssw0rd!` has what password rules ask for. A path, a URL or a sentence may have it too.
fn has_symbol(text: &str) -> bool {
    text.contains(['!', '#', '$', '%', '^', '&'])
        && text.contains(|c: char| c.is_ascii_digit())
        && text.bytes().filter(u8::is_ascii_alphabetic).count() >= 4
        && !text.contains([' ', '\n', '/', '{', '['])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_do_not_look_generated() {
        let names = "postgres us-east-1 0.0.0.0/0 service_account db1.internal.example.com \
            123456789012 networking.k8s.io/v1alpha1 db.r6g.2xlarge ClusterIP IfNotPresent \
            s3:GetObject AmazonS3ReadOnlyAccess Standard_D2s_v3 LOG_LEVEL=debug x86_64-linux \
            AmazonEC2ContainerRegistryReadOnly 2024-01-01T00:00:00Z https://example.com/?v=1&w=2";
        for name in names.split(' ') {
            assert!(!looks_generated(name), "{name}");
        }
    }

    #[test]
    fn what_a_machine_makes_looks_generated() {
        let alphabets = [
            ("hexadecimal", "0123456789abcdef", 16, 1),
            (
                "letters and digits",
                "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789",
                20,
                30,
            ),
        ];
        let mut random = fastrand::Rng::with_seed(1);
        for (why, alphabet, length, most_missed) in alphabets {
            let mut secret = || -> String {
                (0..length).map(|_| char::from(random.choice(alphabet.bytes()).unwrap())).collect()
            };
            let missed = (0..1000).filter(|_| !looks_generated(&secret())).count();
            assert!(missed <= most_missed, "{why}: {missed} of 1,000");
        }
    }
}
