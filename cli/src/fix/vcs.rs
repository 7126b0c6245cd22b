//! Refuses to edit what version control could not bring back, as `cargo fix` does.

use std::path::Path;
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
        let git = |arguments: &[&str]| {
            let output = Command::new("git")
                .current_dir(root)
                .args(arguments)
                .output();
            let output = output.ok().filter(|output| output.status.success())?;
            Some(String::from_utf8_lossy(&output.stdout).into_owned())
        };
        let is_ignored = git(&["check-ignore", "Cargo.toml"]).is_some();
        let status = git(&["status", "--porcelain", "--untracked-files=normal"]);
        let Some(changes) = status.filter(|_| !is_ignored) else {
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
