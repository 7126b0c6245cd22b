//! Runs `cargo build` for `stack`, and gives what the wrapper kept of each crate's code.

mod compile;
mod flags;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use cargo_metadata::Artifact;

pub(super) use self::compile::run;
use super::{Project, Toolchain};
use crate::stack::code::Compiled;

/// Set to the workspace's root, it tells the wrapper that this build is for `stack`.
pub(super) const WORKSPACE: &str = "CARGO_FUTURE_SIZE_CODE_OF";

/// The number changes with the wrapper's flags and with [`Compiled`].
const DIRECTORY: &str = "stack-2";

/// Of the file beside a library's metadata.
const EXTENSION: &str = "code";

/// One crate of the build.
pub(crate) struct Crate {
    pub name: String,
    /// The package's name, if it is selected.
    pub package: Option<String>,
    /// Whether the user can edit it: it is selected, or a path dependency.
    pub is_own: bool,
    pub role: Role,
    pub compiled: Compiled,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    Library,
    Binary,
    Tests,
}

/// The crates that are compiled for the target, each after its dependencies.
pub(crate) fn build(project: &Project, toolchain: &Toolchain) -> Result<Vec<Crate>> {
    let selected = project.selected()?;
    let mut rebuilt = BTreeSet::new();
    loop {
        let (mut crates, mut stale) = (Vec::new(), BTreeMap::new());
        for artifact in artifacts(project, toolchain)? {
            let package = selected.get(&artifact.package_id).cloned();
            let (output, kept) = files(&artifact)?;
            let bytes = fs_err::read(kept).unwrap_or_default();
            // A crate that was last built as a dependency is fresh to cargo, but lacks futures.
            match postcard::from_bytes::<Compiled>(&bytes) {
                Ok(compiled) if compiled.has_all_futures || package.is_none() => {
                    crates.push(Crate::new(&artifact, package, compiled));
                }
                _ => drop(stale.insert(output, artifact.target.name)),
            }
        }
        if stale.is_empty() {
            return Ok(crates);
        }
        for (output, name) in stale {
            if !rebuilt.insert(output.clone()) {
                bail!("cannot read the code of `{name}`; `cargo clean` may help");
            }
            fs_err::remove_file(output)?;
        }
    }
}

fn artifacts(project: &Project, toolchain: &Toolchain) -> Result<Vec<Artifact>> {
    let directory = project.target_directory()?.join(DIRECTORY);
    let mut cargo = project.args.build("build");
    // With a target named, cargo keeps apart the crates that only run at compile time.
    if !toolchain.is_target_explicit {
        cargo.args(["--target", &toolchain.target]);
    }
    cargo.env(WORKSPACE, project.root());
    let mut artifacts = project.compile(cargo, &directory, toolchain)?;
    let for_target = directory.join(&toolchain.target);
    artifacts.retain(|it| {
        it.filenames
            .iter()
            .any(|file| file.starts_with(&for_target))
    });
    Ok(artifacts)
}

/// An output whose loss makes cargo build the crate again, and the file that has its code.
fn files(artifact: &Artifact) -> Result<(PathBuf, PathBuf)> {
    let name = &artifact.target.name;
    if artifact.target.is_dylib() && !artifact.profile.test {
        bail!("cannot measure `{name}`, as it is a Rust dylib; build it as an rlib");
    }
    let mut files = artifact.filenames.iter().map(|file| file.as_std_path());
    if let Some(metadata) = files.clone().find(|file| has_extension(file, "rmeta")) {
        return Ok((metadata.to_owned(), metadata.with_extension(EXTENSION)));
    }
    let stand_in = files.find(|file| !has_extension(file, "rlib"));
    let stand_in = stand_in.with_context(|| format!("cargo names no output of `{name}`"))?;
    Ok((stand_in.to_owned(), stand_in.to_owned()))
}

fn has_extension(file: &Path, extension: &str) -> bool {
    file.extension().is_some_and(|found| found == extension)
}

impl Crate {
    fn new(artifact: &Artifact, package: Option<String>, compiled: Compiled) -> Crate {
        let role = match artifact.executable {
            _ if artifact.profile.test => Role::Tests,
            Some(_) => Role::Binary,
            None => Role::Library,
        };
        // With `-Zbuild-std` the standard library is a path dependency too.
        let id = &artifact.package_id.repr;
        let is_local = id.starts_with("path+") && !id.contains("/rustlib/src/");
        Crate {
            name: artifact.target.name.replace('-', "_"),
            is_own: package.is_some() || is_local,
            package,
            role,
            compiled,
        }
    }
}
