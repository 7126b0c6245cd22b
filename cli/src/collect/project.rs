//! The workspace that the command line points at.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use cargo_metadata::{Metadata, MetadataCommand};

use crate::args::CargoArgs;

/// Inside cargo's target directory.
pub(super) const OUR_DIRECTORY: &str = "future-size";

pub(crate) struct Project<'a> {
    pub args: &'a CargoArgs,
    /// Of the workspace's members only.
    pub metadata: Metadata,
}

impl<'a> Project<'a> {
    pub(crate) fn load(args: &'a CargoArgs) -> Result<Self> {
        let mut command = args.query("metadata");
        let json = stdout_of(command.args(["--format-version=1", "--no-deps"]))
            .context("cannot read the workspace")?;
        let metadata = MetadataCommand::parse(json)?;
        Ok(Project { args, metadata })
    }

    pub(crate) fn root(&self) -> &Path {
        self.metadata.workspace_root.as_std_path()
    }

    /// Apart from the user's own builds, which our flags would make stale.
    pub(crate) fn target_directory(&self) -> Result<PathBuf> {
        let configured = self.metadata.target_directory.as_std_path();
        let users = self
            .args
            .options
            .target_dir
            .as_deref()
            .unwrap_or(configured);
        Ok(std::path::absolute(users)?.join(OUR_DIRECTORY))
    }
}

/// Runs `command`, and lets its progress and errors show.
pub(super) fn stdout_of(command: &mut Command) -> Result<String> {
    let program = Path::new(command.get_program()).file_stem();
    let program = program.unwrap_or_default().display().to_string();
    let output = command.stderr(Stdio::inherit()).output();
    let output = output.with_context(|| format!("cannot run {program}"))?;
    ensure!(output.status.success(), "{program} failed; see above");
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
