//! Bytes to text.

use encoding_rs::Encoding;

use crate::error::{Cause, Error};
use crate::limits::MAX_INPUT_BYTES;

/// Decodes UTF-8, or what a byte order mark names. Plain UTF-8 is not copied.
pub(super) fn decode(bytes: Vec<u8>) -> Result<String, Error> {
    check_size(bytes.len())?;
    let text = match Encoding::for_bom(&bytes) {
        None => String::from_utf8(bytes).ok(),
        Some((encoding, _)) => {
            let (text, had_errors) = encoding.decode_with_bom_removal(&bytes);
            (!had_errors).then(|| text.into_owned())
        }
    };
    let text = text.ok_or(Cause::Encoding)?;
    check_size(text.len())?;
    Ok(text)
}

fn check_size(bytes: usize) -> Result<(), Cause> {
    if bytes as u64 > MAX_INPUT_BYTES { Err(Cause::TooLarge) } else { Ok(()) }
}
