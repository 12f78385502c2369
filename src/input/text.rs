//! Bytes to text.

use encoding_rs::Encoding;

use crate::error::{Cause, Error};
use crate::limits::MAX_INPUT_BYTES;

/// How compressed files start, and the programs that make them.
const COMPRESSIONS: [(&[u8], &str); 4] =
    [(b"\x1f\x8b", "gzip"), (b"\x28\xb5\x2f\xfd", "zstd"), (b"\xfd7zXZ", "xz"), (b"BZh9", "bzip2")];

/// Decodes UTF-8, or what a byte order mark names. Plain UTF-8 is not copied.
pub(crate) fn decode(bytes: Vec<u8>) -> Result<String, Error> {
    check_size(bytes.len())?;
    if let Some(&(_, program)) = COMPRESSIONS.iter().find(|(start, _)| bytes.starts_with(start)) {
        return Err(Cause::Compressed { program }.into());
    }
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
