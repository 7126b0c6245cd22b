//! Where one crate's compiler output is kept.

use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

use crate::parse::outline::FIRST_BLOCK;

/// The number changes with the wrapper's flags, so that older output is measured again.
const EXTENSION: &str = "future-size-1";

pub(crate) struct Output {
    pub directory: PathBuf,
}

impl Output {
    /// The output of the crate whose metadata file is `rmeta`.
    pub(crate) fn beside(rmeta: &Path) -> Output {
        let directory = rmeta.with_extension(EXTENSION);
        Output { directory }
    }

    /// The type sizes. The file exists only once the compiler has succeeded.
    pub(crate) fn sizes(&self) -> PathBuf {
        self.directory.join("sizes.txt")
    }

    /// For files that are needed only while the compiler runs.
    pub(super) fn scratch(&self) -> PathBuf {
        self.directory.join("scratch")
    }

    pub(super) fn dump_directory(&self) -> PathBuf {
        self.directory.join("mir")
    }

    /// The MIR dumps, one for each async body, in a fixed order.
    pub(crate) fn dumps(&self) -> io::Result<Vec<PathBuf>> {
        let entries = match fs_err::read_dir(self.dump_directory()) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries?,
        };
        let paths = entries.map(|entry| Ok(entry?.path()));
        let mut paths = paths.collect::<io::Result<Vec<_>>>()?;
        paths.sort();
        Ok(paths)
    }

    /// A dump up to its first block, which is a fraction of it.
    pub(crate) fn read_outline(dump: &Path) -> io::Result<String> {
        let mut file = BufReader::new(fs_err::File::open(dump)?);
        let mut text = String::new();
        loop {
            let start = text.len();
            if file.read_line(&mut text)? == 0 || text[start..].starts_with(FIRST_BLOCK) {
                return Ok(text);
            }
        }
    }
}
