//! The workspace that the command line points at.

use std::cell::OnceCell;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use cargo_metadata::{Metadata, MetadataCommand};
use fs4::FileExt;

use crate::args::CargoArgs;

/// Inside cargo's target directory.
pub(super) const OUR_DIRECTORY: &str = "future-size";

pub(crate) struct Project<'a> {
    pub args: &'a CargoArgs,
    /// Of the workspace's members only.
    pub metadata: Metadata,
    /// Once taken, it is held until we exit: what the compiler wrote is read up to the end.
    lock: OnceCell<File>,
}

impl<'a> Project<'a> {
    pub(crate) fn load(args: &'a CargoArgs) -> Result<Self> {
        let mut command = args.query("metadata");
        let json = stdout_of(command.args(["--format-version=1", "--no-deps"]))
            .context("cannot read the workspace")?;
        let metadata = MetadataCommand::parse(json)?;
        Ok(Project {
            args,
            metadata,
            lock: OnceCell::new(),
        })
    }

    pub(crate) fn root(&self) -> &Path {
        self.metadata.workspace_root.as_std_path()
    }

    /// Apart from the user's own builds, which our flags would make stale. Waits for any other
    /// run there, as cargo's own lock does not cover our removing and reading of files.
    pub(crate) fn target_directory(&self) -> Result<PathBuf> {
        let configured = self.metadata.target_directory.as_std_path();
        let users = self
            .args
            .options
            .target_dir
            .as_deref()
            .unwrap_or(configured);
        let users = std::path::absolute(users)?;
        if self.lock.get().is_none() {
            fs_err::create_dir_all(&users)?;
            let file = fs_err::File::create(users.join(".future-size-lock"))?.into_file();
            // Like cargo, go on where the file system has no locks.
            if let Err(fs4::TryLockError::WouldBlock) = FileExt::try_lock(&file) {
                if !self.args.options.quiet {
                    eprintln!("    Blocking waiting for another run of cargo future-size");
                }
                FileExt::lock(&file).context("cannot lock the target directory")?;
            }
            self.lock.get_or_init(|| file);
        }
        Ok(users.join(OUR_DIRECTORY))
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
