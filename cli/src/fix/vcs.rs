//! Refuses to edit what version control could not bring back, as `cargo fix` does.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, bail, ensure};

#[derive(clap::Args)]
pub(crate) struct VcsArgs {
    /// Edit even if there are uncommitted changes
    #[arg(long)]
    allow_dirty: bool,

    /// Edit even if the workspace is not under version control
    #[arg(long)]
    allow_no_vcs: bool,
}

impl VcsArgs {
    pub(crate) fn ensure_recoverable(&self, root: &Path) -> Result<()> {
        if self.allow_no_vcs || root.ancestors().any(|folder| folder.join(".hg").is_dir()) {
            return Ok(());
        }
        let status = git(root, &["status", "--porcelain", "--untracked-files=normal"]);
        let Some(changes) = status.filter(|_| !is_ignored(&root.join("Cargo.toml"))) else {
            bail!(
                "git does not track {}, and `fix` edits its files; pass --allow-no-vcs to go on",
                root.display()
            );
        };
        ensure!(
            self.allow_dirty || changes.is_empty(),
            "there are uncommitted changes, and `fix` edits files; commit them, or pass \
             --allow-dirty:\n{}",
            changes.trim_end()
        );
        Ok(())
    }
}

/// The files that git ignores in a workspace that it otherwise tracks. It could not bring them back.
pub(super) struct IgnoredFiles {
    ignores_workspace: bool,
    known: RefCell<BTreeMap<PathBuf, bool>>,
}

impl IgnoredFiles {
    pub(super) fn new(root: &Path) -> Self {
        IgnoredFiles {
            ignores_workspace: is_ignored(&root.join("Cargo.toml")),
            known: RefCell::default(),
        }
    }

    pub(super) fn contains(&self, file: &Path) -> bool {
        let mut known = self.known.borrow_mut();
        let entry = known.entry(file.to_owned());
        *entry.or_insert_with(|| !self.ignores_workspace && is_ignored(file))
    }

    /// Those among the files that were asked about.
    pub(super) fn found(self) -> Vec<PathBuf> {
        let known = self.known.into_inner().into_iter();
        known
            .filter_map(|(file, is_ignored)| is_ignored.then_some(file))
            .collect()
    }
}

/// Asked in the file's own folder, which can be in a submodule.
fn is_ignored(file: &Path) -> bool {
    let ask = || {
        let name = Path::new(".").join(file.file_name()?);
        git(file.parent()?, &["check-ignore", name.to_str()?])
    };
    ask().is_some()
}

/// What it prints, if it succeeds.
fn git(folder: &Path, arguments: &[&str]) -> Option<String> {
    let output = Command::new("git")
        .current_dir(folder)
        .args(arguments)
        .output();
    let output = output.ok().filter(|output| output.status.success())?;
    Some(String::from_utf8_lossy(&output.stdout).into_owned())
}
