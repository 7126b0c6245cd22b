//! Runs cargo with this program as the compiler's wrapper, apart from the user's own builds.

use std::env;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use cargo_metadata::{Artifact, Message};

use super::project::stdout_of;
use super::{Project, Toolchain, wrapper};
use crate::library;

impl Project<'_> {
    /// Runs a command from [`CargoArgs::build`](crate::args::CargoArgs::build) with its output in
    /// `directory`, and gives the crates that it compiled or found fresh.
    pub(super) fn compile(
        &self,
        mut cargo: Command,
        directory: &Path,
        toolchain: &Toolchain,
    ) -> Result<Vec<Artifact>> {
        cargo
            .arg("--message-format=json-render-diagnostics")
            .arg("--target-dir")
            .arg(directory)
            .env("CARGO_INCREMENTAL", "0")
            .env(library::BUDGETS_VARIABLE, library::BUDGETS_OFF);
        let configured = self.metadata.build_directory.as_ref();
        if configured.is_some_and(|build| *build != self.metadata.target_directory) {
            // Cargo takes braces here for a template, so leave out the project's own path.
            let relative = pathdiff::diff_paths(directory, env::current_dir()?);
            let path = relative
                .as_deref()
                .unwrap_or(directory)
                .display()
                .to_string();
            cargo.arg(format!(
                "--config=build.build-dir={}",
                toml::Value::from(path)
            ));
        }
        wrapper::install(&mut cargo, toolchain)?;
        let messages = stdout_of(&mut cargo).context("cannot measure code that does not build")?;
        let mut artifacts = Vec::new();
        for message in Message::parse_stream(messages.as_bytes()) {
            if let Message::CompilerArtifact(artifact) = message? {
                artifacts.push(artifact);
            }
        }
        Ok(artifacts)
    }
}
