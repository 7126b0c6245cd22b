//! Runs `cargo check`, and lists the crates that it compiled or found fresh.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use cargo_metadata::Artifact;

use super::output::{Contents, Output};
use super::project::OUR_DIRECTORY;
use super::selection::{LeftOut, kind_of};
use super::{Project, Toolchain};
use crate::name::TargetKind;

pub(crate) struct Build {
    pub units: Vec<Unit>,
    /// The active features of each selected package.
    pub features: BTreeMap<String, BTreeSet<String>>,
    pub left_out: Vec<LeftOut>,
}

/// One crate, compiled one way.
pub(crate) struct Unit {
    pub crate_name: String,
    /// The package's name, if it is selected. Only then are there sizes.
    pub package: Option<String>,
    pub target: TargetKind,
    pub output: Output,
    pub contents: Contents,
}

impl Build {
    pub(crate) fn run(project: &Project, toolchain: &Toolchain) -> Result<Build> {
        let (build, incomplete) = Build::check(project, toolchain)?;
        if incomplete.is_empty() {
            return Ok(build);
        }
        // These are fresh to cargo, but were last checked as dependencies, or have lost a file.
        for rmeta in incomplete {
            fs_err::remove_file(rmeta)?;
        }
        let (build, incomplete) = Build::check(project, toolchain)?;
        if let Some(rmeta) = incomplete.first() {
            bail!(
                "the compiler was not asked about {}: \
                 cargo calls it in a way that this version of cargo-future-size does not know",
                rmeta.display()
            );
        }
        Ok(build)
    }

    /// Also gives the metadata files of the crates whose output is not all there.
    fn check(project: &Project, toolchain: &Toolchain) -> Result<(Build, Vec<PathBuf>)> {
        let directory = project.target_directory()?;
        let artifacts = project.compile(project.args.build("check"), &directory, toolchain)?;
        let for_target = Path::new(OUR_DIRECTORY).join(&toolchain.target);
        let selected = project.selected()?;
        let built: HashSet<_> = artifacts.iter().map(|it| &it.target).collect();
        let mut build = Build {
            units: Vec::new(),
            features: BTreeMap::new(),
            left_out: project.left_out(&selected, &built),
        };
        let mut incomplete = Vec::new();
        for artifact in &artifacts {
            let Some(rmeta) = checked_file(artifact) else {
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
            let output = Output::beside(&rmeta);
            match output.contents() {
                Some(contents) if package.is_none() || contents.has_sizes() => {
                    build.units.push(Unit {
                        crate_name: artifact.target.name.replace('-', "_"),
                        package: package.cloned(),
                        target: kind_of(&artifact.target),
                        output,
                        contents,
                    });
                }
                _ => incomplete.push(rmeta),
            }
        }
        Ok((build, incomplete))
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
