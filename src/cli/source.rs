//! A file or standard input, and its bytes.

use std::borrow::Cow;
use std::ffi::OsString;
use std::fmt;
use std::fs::{File, Metadata};
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use plandiff::MAX_INPUT_BYTES;

use crate::console;
use crate::failure::Failure;

/// Room for a pipe's content. Pages cost nothing until used, while growing a buffer copies it.
const PIPE_CAPACITY: u64 = 128 << 20;

/// Where input comes from. It displays as a name that is safe to print.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Source {
    Stdin,
    File(PathBuf),
}

impl Source {
    /// Returns the path, or a word to label standard input by.
    pub(crate) fn path(&self) -> &Path {
        match self {
            Self::Stdin => Path::new("stdin"),
            Self::File(path) => path,
        }
    }

    /// Returns where to ask the system about it.
    pub(crate) fn location(&self) -> &Path {
        match self {
            // On Unix this describes the file that standard input is redirected from.
            Self::Stdin => Path::new("/dev/stdin"),
            Self::File(path) => path,
        }
    }

    /// Returns the size, if it is known before reading.
    pub(crate) fn size(&self) -> Option<u64> {
        self.location().metadata().ok().filter(Metadata::is_file).map(|file| file.len())
    }

    pub(crate) fn read(&self) -> Result<Vec<u8>, Failure> {
        let bytes = match self {
            Self::Stdin if io::stdin().is_terminal() => {
                return Err(Failure::new(
                    "no plan given; name a file, or pipe one in: \
                     `terraform show -json FILE | plandiff`; see `plandiff --help`",
                ));
            }
            Self::Stdin => read_within_limit(io::stdin().lock(), self.size()),
            Self::File(path) => {
                File::open(path).and_then(|file| read_within_limit(file, self.size()))
            }
        };
        bytes.map_err(|error| Failure::of(self, error))
    }
}

/// Reads at most one byte past the limit, which is enough for the library to refuse it.
pub(crate) fn read_within_limit(reader: impl Read, size: Option<u64>) -> io::Result<Vec<u8>> {
    if size.is_some_and(|size| size > MAX_INPUT_BYTES) {
        let limit = MAX_INPUT_BYTES >> 30;
        return Err(io::Error::other(format!("the file is larger than the limit of {limit} GiB")));
    }
    let mut bytes = Vec::new();
    // Only a hint: if memory is really short, the read says so.
    let _ = bytes.try_reserve_exact(size.unwrap_or(PIPE_CAPACITY).try_into().unwrap_or(0));
    reader.take(MAX_INPUT_BYTES + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Decodes UTF-8, or UTF-16 with a byte order mark.
pub(crate) fn text(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

impl From<OsString> for Source {
    fn from(argument: OsString) -> Self {
        if argument == "-" { Self::Stdin } else { Self::File(argument.into()) }
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Stdin => f.write_str("standard input"),
            Self::File(path) => f.write_str(&console::name(path)),
        }
    }
}
