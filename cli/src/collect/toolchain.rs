//! The compiler and target that cargo's configuration selects.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, bail};
use cargo_config2::Config;
use cargo_config2::cfg::TargetPointerWidth;

use super::project::stdout_of;
use crate::args::CargoArgs;

pub(crate) struct Toolchain {
    /// Such as `rustc 1.95.0`.
    pub compiler: String,
    pub target: String,
    pub pointer_size: u64,
    /// Whether a target was asked for, in which case cargo keeps the host's crates apart.
    pub(super) is_target_explicit: bool,
    pub(super) wrapper: Option<PathBuf>,
}

impl Toolchain {
    pub(crate) fn detect(args: &CargoArgs) -> Result<Toolchain> {
        let config = Config::load().context("cannot read cargo's configuration")?;
        let [target] = &config.build_target_for_config(&args.options.target)?[..] else {
            bail!("cargo is configured for several targets; choose one with --target");
        };
        let width = config
            .cfg::<TargetPointerWidth, _>(target)
            .with_context(|| format!("rustc does not know the target {}", target.triple()))?;
        let version = stdout_of(Command::from(config.rustc()).arg("--version"))?;
        // What follows the number differs between distributions of one release.
        let compiler = version.split(" (").next().unwrap_or_default().trim();
        Ok(Toolchain {
            compiler: compiler.to_owned(),
            target: target.triple().to_owned(),
            pointer_size: width.as_str().parse::<u64>()? / 8,
            is_target_explicit: !config
                .build_target_for_cli(&args.options.target)?
                .is_empty(),
            wrapper: config.build.rustc_wrapper.clone(),
        })
    }
}
