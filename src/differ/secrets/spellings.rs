//! The ways in which a secret may be written inside a longer string.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

/// Calls `each` with the secret as it is, as JSON escapes it, and in base64.
pub(super) fn each(secret: &str, mut each: impl FnMut(&str)) {
    each(secret);
    if secret.contains(|c: char| c.is_control() || "\"\\<>&".contains(c)) {
        let quoted = serde_json::Value::from(secret).to_string();
        let escaped = quoted.get(1..quoted.len() - 1).unwrap_or_default();
        // Go, and so Terraform's `jsonencode`, escapes what is special in HTML too.
        let by_go = escaped.replace('<', "\\u003c").replace('>', "\\u003e").replace('&', "\\u0026");
        if escaped != secret {
            each(escaped);
        }
        if by_go != escaped {
            each(&by_go);
        }
    }

    let mut in_both_alphabets = |encoded: &str| {
        each(encoded);
        if encoded.contains(['+', '/']) {
            each(&encoded.replace('+', "-").replace('/', "_"));
        }
    };
    // Inside a longer encoded text, a secret starts at one of three offsets in a group, and
    // the characters at its two ends depend on its neighbours.
    let padded = [b"\0\0", secret.as_bytes()].concat();
    let mut encoded = String::new();
    for offset in 0..3 {
        let bytes = padded.get(2 - offset..).unwrap_or_default();
        encoded.clear();
        STANDARD.encode_string(bytes, &mut encoded);
        let own = (offset * 8).div_ceil(6)..bytes.len() * 8 / 6;
        if offset == 0 && own.end < encoded.len() {
            in_both_alphabets(&encoded);
        }
        in_both_alphabets(encoded.get(own).unwrap_or_default());
    }
}
