//! The files of `--out`.

use std::collections::HashSet;
use std::fs::File;
use std::io;
use std::path::{self, Path, PathBuf};
use std::str::FromStr;

use plandiff::Format;

use crate::console;
use crate::failure::Failure;
use crate::source::Source;

/// A format, and where to write it.
#[derive(Debug, Clone)]
pub(crate) struct OutputFile {
    pub(crate) format: Format,
    path: PathBuf,
}

impl OutputFile {
    /// Runs `write` on the file. The renderers write in large pieces, so it needs no buffer.
    pub(crate) fn write(
        &self,
        write: impl FnOnce(&mut File) -> io::Result<()>,
    ) -> Result<(), Failure> {
        let written = File::create(&self.path).and_then(|mut file| write(&mut file));
        written.map_err(|error| Failure::of(console::name(&self.path), error))
    }
}

impl FromStr for OutputFile {
    type Err = String;

    fn from_str(argument: &str) -> Result<Self, String> {
        match argument.split_once('=') {
            None | Some((_, "")) => {
                Err("expected a format and a file, as in html=plan.html".into())
            }
            Some((_, "-")) => Err("--format chooses what goes to standard output".into()),
            Some((format, path)) => Ok(Self {
                format: format.parse().map_err(|why: plandiff::Error| why.to_string())?,
                path: path.into(),
            }),
        }
    }
}

/// Refuses to write over an input, or twice to one file.
pub(crate) fn check<'a>(
    files: &[OutputFile],
    inputs: impl Iterator<Item = &'a Source>,
) -> Result<(), Failure> {
    if files.is_empty() {
        return Ok(());
    }
    let real = |path: &Path| path.canonicalize().or_else(|_| path::absolute(path)).ok();
    let mut taken: HashSet<_> = inputs.filter_map(|input| real(input.location())).collect();
    match files.iter().find(|file| real(&file.path).is_some_and(|path| !taken.insert(path))) {
        Some(file) => Err(Failure::of(
            console::name(&file.path),
            "this run reads or writes that file already; give --out another",
        )),
        None => Ok(()),
    }
}
