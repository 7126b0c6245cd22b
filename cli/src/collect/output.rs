//! Where one crate's compiler output is kept.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use crate::parse::outline::FIRST_BLOCK;

/// The number changes with the wrapper's flags, so that older output is measured again.
const EXTENSION: &str = "future-size-4";

const CONTENTS: &str = "contents.json";
const SIZES: &str = "sizes.txt";
const DUMPS: &str = "mir";

pub(crate) struct Output {
    pub directory: PathBuf,
}

/// The list of an output's files. It is written last, and shows if one is lost or cut short.
#[derive(Serialize, Deserialize)]
pub(crate) struct Contents {
    /// The [`Output::id`] of each crate that this one uses directly.
    pub dependencies: Vec<String>,
    lengths: BTreeMap<PathBuf, u64>,
}

impl Contents {
    pub(super) fn has_sizes(&self) -> bool {
        self.lengths.contains_key(Path::new(SIZES))
    }
}

impl Output {
    /// The output of the crate whose metadata file is `rmeta`.
    pub(crate) fn beside(rmeta: &Path) -> Output {
        let directory = rmeta.with_extension(EXTENSION);
        Output { directory }
    }

    /// The crate's name with cargo's hash of how it is built.
    pub(crate) fn id(&self) -> String {
        let stem = self.directory.file_stem().unwrap_or_default();
        stem.display().to_string()
    }

    /// The layouts and the instantiated fns.
    pub(crate) fn sizes(&self) -> PathBuf {
        self.directory.join(SIZES)
    }

    /// See [`parse::digest`](crate::parse::digest).
    pub(crate) fn digest(&self) -> PathBuf {
        self.directory.join("digest.txt")
    }

    /// For files that are needed only while the compiler runs.
    pub(super) fn scratch(&self) -> PathBuf {
        self.directory.join("scratch")
    }

    /// The MIR of the whole crate.
    pub(super) fn listing(&self) -> PathBuf {
        self.scratch().join("all.mir")
    }

    pub(super) fn dump_directory(&self) -> PathBuf {
        self.directory.join(DUMPS)
    }

    /// The MIR dumps, one for each async body, in a fixed order.
    pub(crate) fn dumps(&self, contents: &Contents) -> impl Iterator<Item = PathBuf> {
        let files = contents.lengths.keys();
        let dumps = files.filter(|file| file.starts_with(DUMPS));
        dumps.map(|file| self.directory.join(file))
    }

    /// `None` unless every file is as the compiler left it.
    pub(super) fn contents(&self) -> Option<Contents> {
        let json = fs_err::read(self.directory.join(CONTENTS)).ok()?;
        let contents: Contents = serde_json::from_slice(&json).ok()?;
        let is_whole = contents.lengths.iter().all(|(file, length)| {
            let found = fs_err::metadata(self.directory.join(file));
            found.is_ok_and(|found| found.len() == *length)
        });
        is_whole.then_some(contents)
    }

    pub(super) fn write_contents(&self, dependencies: Vec<String>) -> Result<()> {
        let mut lengths = BTreeMap::new();
        for entry in WalkDir::new(&self.directory) {
            let entry = entry?;
            if entry.file_type().is_file() {
                let file = entry.path().strip_prefix(&self.directory)?;
                lengths.insert(file.to_owned(), entry.metadata()?.len());
            }
        }
        let json = serde_json::to_vec(&Contents {
            dependencies,
            lengths,
        })?;
        Ok(fs_err::write(self.directory.join(CONTENTS), json)?)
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
