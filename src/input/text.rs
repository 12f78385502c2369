//! Bytes to text.

use encoding_rs::{DecoderResult, Encoding, UTF_8, UTF_16BE};

use crate::error::{Cause, Error};
use crate::limits::MAX_INPUT_BYTES;

/// How compressed files start, and the programs that make them.
const COMPRESSIONS: [(&[u8], &str); 4] =
    [(b"\x1f\x8b", "gzip"), (b"\x28\xb5\x2f\xfd", "zstd"), (b"\xfd7zXZ", "xz"), (b"BZh9", "bzip2")];

/// Decodes UTF-8, or what a byte order mark names. UTF-8 is not copied.
pub(crate) fn decode(mut bytes: Vec<u8>) -> Result<String, Error> {
    check_size(bytes.len())?;
    if let Some(&(_, program)) = COMPRESSIONS.iter().find(|(start, _)| bytes.starts_with(start)) {
        return Err(Cause::Compressed { program }.into());
    }
    let (encoding, mark) = Encoding::for_bom(&bytes).unwrap_or((UTF_8, 0));
    if encoding != UTF_8 {
        return Ok(from_utf16(bytes.get(mark..).unwrap_or_default(), encoding)?);
    }
    bytes.drain(..mark);
    Ok(String::from_utf8(bytes).map_err(|_| Cause::Encoding)?)
}

/// Measures the text first. Room for the worst case would be three times what ASCII needs, and
/// the decoder touches all the room that it gets.
fn from_utf16(bytes: &[u8], encoding: &'static Encoding) -> Result<String, Cause> {
    let is_big_endian = encoding == UTF_16BE;
    let length_in_utf8 = |&pair: &[u8; 2]| {
        let unit = if is_big_endian { u16::from_be_bytes(pair) } else { u16::from_le_bytes(pair) };
        // A surrogate is half of a character of four bytes.
        let is_surrogate = (0xd800..0xe000).contains(&unit);
        1 + usize::from(unit >= 0x80) + usize::from(unit >= 0x800 && !is_surrogate)
    };
    let length = bytes.as_chunks().0.iter().map(length_in_utf8).sum();
    check_size(length)?;
    // The decoder stops where it has no room for the longest character.
    let mut text = String::with_capacity(length + 4);
    let mut decoder = encoding.new_decoder_without_bom_handling();
    match decoder.decode_to_string_without_replacement(bytes, &mut text, true) {
        (DecoderResult::InputEmpty, _) => Ok(text),
        _ => Err(Cause::Encoding),
    }
}

fn check_size(bytes: usize) -> Result<(), Cause> {
    if bytes as u64 > MAX_INPUT_BYTES { Err(Cause::TooLarge) } else { Ok(()) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn utf16_gets_the_room_that_it_needs_and_no_more() {
        let edges =
            ["", "a", "\u{7f}", "\u{80}", "\u{7ff}", "\u{800}", "\u{d7ff}", "\u{e000}", "𝄞"];
        for (body, end) in edges.iter().flat_map(|body| edges.map(|end| (body, end))) {
            let text = body.repeat(100) + end;
            for order in [u16::to_le_bytes, u16::to_be_bytes] {
                let bytes = format!("\u{feff}{text}").encode_utf16().flat_map(order).collect();
                let decoded = decode(bytes).unwrap();
                assert_eq!((&decoded, decoded.capacity()), (&text, text.len() + 4));
            }
        }
    }

    #[test]
    fn half_a_surrogate_pair_is_refused() {
        for units in [&[0xd834][..], &[0xd834, 0x61], &[0xdd1e, 0x61]] {
            let bytes = [0xfeff].iter().chain(units).flat_map(|&unit| u16::to_le_bytes(unit));
            assert!(decode(bytes.collect()).is_err(), "{units:x?}");
        }
    }
}
