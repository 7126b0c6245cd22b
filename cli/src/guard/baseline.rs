//! The file `future-sizes.toml`.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{ErrorKind, Write};
use std::iter::successors;
use std::ops::Not;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::{Context, Result, ensure};
use atomic_write_file::AtomicWriteFile;
use regex::Regex;
use serde::{Deserialize, Serialize};

use crate::name::without_arguments;

pub(crate) const FILE_NAME: &str = "future-sizes.toml";

/// Raise it for any change that an older release would misread, and keep reading the older ones.
pub(super) const FORMAT: u32 = 2;

const MOST_LINKS: usize = 40;

const HEADER: &str = "# Written by `cargo future-size baseline` for `cargo future-size check`. Sizes are in bytes.\n";

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Baseline {
    pub format: u32,
    pub compiler: String,
    pub target: String,
    pub profile: String,
    /// The flags that select targets and fns, such as `--all-targets`.
    pub selection: Vec<String>,
    pub packages: BTreeMap<String, Package>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Package {
    /// Set if its entries are from an older format, and it has not been recorded since.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub format: Option<u32>,
    pub features: BTreeSet<String>,
    /// A future of this size or more is new if it is not in `futures`.
    pub min: u64,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub futures: BTreeMap<String, Entry>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Entry {
    pub size: u64,
    /// Whether the size is a lower bound.
    #[serde(default, rename = "at-least", skip_serializing_if = "Not::not")]
    pub is_bound: bool,
    /// What tells it from its namesakes, if anything does.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub of: Option<String>,
    /// The larger things in it, such as `local buffer` or `await app::send`.
    #[serde(flatten)]
    pub parts: BTreeMap<String, u64>,
}

impl Package {
    pub(super) fn is_format_1(&self) -> bool {
        self.format == Some(1)
    }

    fn keep_instantiations(&mut self, earlier: Package) {
        for (name, entry) in earlier.futures {
            if !entry.is_bound && without_arguments(&name) != name {
                self.futures.entry(name).or_insert(entry);
            }
        }
    }

    /// Format 1 has an embassy task under the names that its macro made up.
    fn keep_as_format_1(&mut self) {
        static TASK: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"::__(\w+)_task(::__\w+_task_inner_function|\b)").expect("a valid pattern")
        });
        let futures = std::mem::take(&mut self.futures).into_iter();
        let renamed = futures.map(|(name, entry)| (TASK.replace(&name, "::$1").into(), entry));
        (self.format, self.futures) = (Some(1), renamed.collect());
    }
}

impl Baseline {
    /// The file that the user has `given`, or else the one in the workspace's `root`.
    pub(crate) fn path(root: &Path, given: Option<&Path>) -> PathBuf {
        given.map_or_else(|| root.join(FILE_NAME), Path::to_owned)
    }

    /// `None` if there is no such file.
    pub(crate) fn load(path: &Path) -> Result<Option<Baseline>> {
        let bytes = match fs_err::read(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            bytes => bytes?,
        };
        let unusable = || format!("cannot use {}, which is left as it is", path.display());
        Baseline::parse(&bytes).with_context(unusable).map(Some)
    }

    pub(super) fn parse(bytes: &[u8]) -> Result<Baseline> {
        #[derive(Deserialize)]
        struct Version {
            format: u32,
        }

        let damaged =
            "it is damaged; restore it, or delete it and run `cargo future-size baseline`";
        let text = str::from_utf8(bytes).context("it is not UTF-8 text; save it as UTF-8")?;
        let Version { format } = toml::from_str(text).context(damaged)?;
        ensure!(
            format <= FORMAT,
            "it has format {format}, and this cargo-future-size reads up to {FORMAT}; update it"
        );
        ensure!(format > 0, damaged);
        let mut baseline: Baseline = toml::from_str(text).context(damaged)?;
        if format == 1 {
            baseline
                .packages
                .values_mut()
                .for_each(Package::keep_as_format_1);
        }
        Ok(baseline)
    }

    pub(super) fn to_text(&self) -> Result<String> {
        Ok(format!("{HEADER}{}", toml::to_string(self)?))
    }

    pub(crate) fn save(&self, path: &Path) -> Result<()> {
        let write = || -> Result<()> {
            // Replace the file that a link leads to, not the link.
            let next = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
            let path = successors(Some(path.to_owned()), next)
                .take(MOST_LINKS)
                .last();
            let path = path
                .filter(|path| !path.is_symlink())
                .context("its links form a loop")?;
            let mut file = AtomicWriteFile::open(path)?;
            file.write_all(self.to_text()?.as_bytes())?;
            Ok(file.commit()?)
        };
        write().with_context(|| format!("cannot write {}", path.display()))
    }

    /// Fails unless `current` was built in the same way, whichever the compiler.
    pub(crate) fn ensure_comparable(&self, current: &Baseline) -> Result<()> {
        let same = |what: &str, recorded: &str, now: &str| {
            ensure!(
                recorded == now,
                "it was recorded with {what} {recorded}, and this is {now}"
            );
            Ok(())
        };
        same("target", &self.target, &current.target)?;
        same("profile", &self.profile, &current.profile)?;
        same(
            "selection",
            &list(&self.selection),
            &list(&current.selection),
        )?;
        for (name, package) in &current.packages {
            if let Some(recorded) = self.packages.get(name) {
                let what = format!("`{name}`'s features");
                same(&what, &list(&recorded.features), &list(&package.features))?;
            }
        }
        Ok(())
    }

    /// Carries over from `old` the packages that `still_exists` but that were not measured now,
    /// and the instantiations that those may make of the measured ones' fns.
    pub(crate) fn keep_others(
        &mut self,
        mut old: Baseline,
        still_exists: impl Fn(&str) -> bool,
    ) -> Result<()> {
        old.packages.retain(|name, _| still_exists(name));
        let measured = self
            .packages
            .keys()
            .filter_map(|name| old.packages.remove_entry(name));
        let measured = Vec::from_iter(measured);
        if !old.packages.is_empty() {
            let check = || {
                ensure!(
                    old.compiler == self.compiler,
                    "it was recorded with {}",
                    old.compiler
                );
                old.ensure_comparable(self)
            };
            check().with_context(|| {
                format!(
                    "the baseline also has {}, whose sizes would be lost; \
                     select them too, or name another file with --baseline",
                    list(old.packages.keys())
                )
            })?;
            for (name, earlier) in measured {
                self.packages
                    .entry(name)
                    .and_modify(|now| now.keep_instantiations(earlier));
            }
        }
        self.packages.append(&mut old.packages);
        Ok(())
    }
}

fn list<'a>(items: impl IntoIterator<Item = &'a String>) -> String {
    let items: Vec<&str> = items.into_iter().map(String::as_str).collect();
    format!("[{}]", items.join(", "))
}
