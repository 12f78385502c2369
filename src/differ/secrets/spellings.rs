//! How a secret is spelled inside base64.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

/// Calls `each` with every way in which base64 may spell the secret.
pub(super) fn in_base64(secret: &str, mut each: impl FnMut(&[u8])) {
    // Inside a longer encoded text, a secret starts at one of three offsets in a group, and
    // the characters at its two ends depend on its neighbours.
    let padded = [b"\0\0", secret.as_bytes()].concat();
    let mut buffer = vec![0; padded.len().div_ceil(3) * 4];
    for offset in 0..3 {
        let bytes = padded.get(2 - offset..).unwrap_or_default();
        let length = STANDARD.encode_slice(bytes, &mut buffer).unwrap_or_default();
        let own = (offset * 8).div_ceil(6)..bytes.len() * 8 / 6;
        if offset == 0 && own.end < length {
            let mut whole = buffer.get(..length).unwrap_or_default().to_vec();
            in_both_alphabets(&mut whole, &mut each);
        }
        in_both_alphabets(buffer.get_mut(own).unwrap_or_default(), &mut each);
    }
}

fn in_both_alphabets(encoded: &mut [u8], each: &mut impl FnMut(&[u8])) {
    each(encoded);
    if memchr::memchr2(b'+', b'/', encoded).is_some() {
        for digit in &mut *encoded {
            *digit = match *digit {
                b'+' => b'-',
                b'/' => b'_',
                digit => digit,
            };
        }
        each(encoded);
    }
}
