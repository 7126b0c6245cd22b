//! Runs `cargo check`, and lists the crates that it compiled or found fresh.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use cargo_metadata::{Artifact, Message};

use super::project::{OUR_DIRECTORY, stdout_of};
use super::{Output, Project, Toolchain, wrapper};
use crate::library;

pub(crate) struct Build {
    /// Each after its dependencies.
    pub units: Vec<Unit>,
    /// The active features of each selected package.
    pub features: BTreeMap<String, BTreeSet<String>>,
}

/// One crate, compiled one way.
pub(crate) struct Unit {
    pub crate_name: String,
    /// The package's name, if it is selected. Only then are there sizes.
    pub package: Option<String>,
    /// Whether other crates can depend on it.
    pub is_library: bool,
    pub output: Output,
    rmeta: PathBuf,
}

impl Build {
    pub(crate) fn run(project: &Project, toolchain: &Toolchain) -> Result<Build> {
        let mut build = Build::check(project, toolchain)?;
        // A crate that was last checked as a dependency is fresh to cargo, but has no sizes.
        if build.without_sizes().next().is_some() {
            for unit in build.without_sizes() {
                fs_err::remove_file(&unit.rmeta)?;
            }
            build = Build::check(project, toolchain)?;
        }
        if let Some(unit) = build.without_sizes().next() {
            bail!(
                "the compiler was not asked for the sizes in `{}`: \
                 cargo calls it in a way that this version of cargo-future-size does not know",
                unit.crate_name
            );
        }
        Ok(build)
    }

    fn without_sizes(&self) -> impl Iterator<Item = &Unit> {
        let selected = self.units.iter().filter(|unit| unit.package.is_some());
        selected.filter(|unit| !unit.output.sizes().exists())
    }

    fn check(project: &Project, toolchain: &Toolchain) -> Result<Build> {
        let directory = project.target_directory()?;
        let mut command = project.args.build("check");
        command
            .arg("--message-format=json-render-diagnostics")
            .env("CARGO_TARGET_DIR", &directory)
            .env("CARGO_BUILD_BUILD_DIR", &directory)
            .env("CARGO_INCREMENTAL", "0")
            .env(library::BUDGETS_VARIABLE, library::BUDGETS_OFF);
        wrapper::install(&mut command, toolchain.wrapper.as_deref())?;
        let messages =
            stdout_of(&mut command).context("cannot measure code that does not build")?;

        let for_target = Path::new(OUR_DIRECTORY).join(&toolchain.target);
        let selected = project.selected()?;
        let mut build = Build {
            units: Vec::new(),
            features: BTreeMap::new(),
        };
        for message in Message::parse_stream(messages.as_bytes()) {
            let Message::CompilerArtifact(artifact) = message? else {
                continue;
            };
            let Some(rmeta) = checked_file(&artifact) else {
                continue;
            };
            // What a proc-macro member uses is checked for the host whatever the target.
            let is_for_host = toolchain.is_target_explicit
                && !rmeta.ancestors().any(|path| path.ends_with(&for_target));
            let package = selected.get(&artifact.package_id).filter(|_| !is_for_host);
            if let Some(package) = package {
                let features = build.features.entry(package.clone()).or_default();
                features.extend(artifact.features.iter().cloned());
            }
            build.units.push(Unit::new(&artifact, package, rmeta));
        }
        Ok(build)
    }
}

impl Unit {
    fn new(artifact: &Artifact, package: Option<&String>, rmeta: PathBuf) -> Unit {
        let target = &artifact.target;
        let is_program = target.is_bin() || target.is_example() || artifact.profile.test;
        Unit {
            crate_name: target.name.replace('-', "_"),
            package: package.cloned(),
            is_library: !is_program,
            output: Output::beside(&rmeta),
            rmeta,
        }
    }
}

/// The metadata file, unless the crate is for use at compile time.
fn checked_file(artifact: &Artifact) -> Option<PathBuf> {
    match &artifact.filenames[..] {
        _ if artifact.target.is_proc_macro() && !artifact.profile.test => None,
        [file] if file.extension() == Some("rmeta") => Some(file.clone().into()),
        _ => None,
    }
}
