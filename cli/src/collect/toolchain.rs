//! The compiler and target that cargo's configuration selects.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::thread;

use anyhow::{Context, Result, ensure};

use super::config::Setting;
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
        // Each question starts a process, and a warm run does little else.
        let (wrapper, target, rustc) = thread::scope(|scope| {
            let wrapper =
                scope.spawn(|| Setting::program(args, "RUSTC_WRAPPER", "build.rustc-wrapper"));
            let target = scope.spawn(|| asked_target(args));
            let rustc = Setting::program(args, "RUSTC", "build.rustc");
            let message = "reading a setting does not panic";
            (
                wrapper.join().expect(message),
                target.join().expect(message),
                rustc,
            )
        });
        let (asked, rustc) = (target?, rustc?.unwrap_or("rustc".into()));

        let version = stdout_of(Command::new(&rustc).arg("-vV"))?;
        let host = version.lines().find_map(|line| line.strip_prefix("host: "));
        let host = host.context("rustc does not name its host")?;
        let target = asked.as_deref().filter(|name| *name != "host-tuple");
        let target = target.unwrap_or(host);
        let mut print = Command::new(&rustc);
        print.args(["--print=cfg", "--target", target]);
        if is_file(target) {
            print.arg("-Zunstable-options").env("RUSTC_BOOTSTRAP", "1");
        }
        let cfg = stdout_of(&mut print)
            .with_context(|| format!("rustc does not know the target {target}"))?;
        let width = cfg
            .lines()
            .find_map(|line| line.strip_prefix("target_pointer_width="));
        let width: u64 = width.unwrap_or_default().trim_matches('"').parse()?;
        // What follows the number differs between distributions of one release.
        let compiler = version.split(['(', '\n']).next().unwrap_or_default().trim();
        let stem = Path::new(target).file_stem().filter(|_| is_file(target));
        Ok(Toolchain {
            compiler: compiler.to_owned(),
            target: stem
                .and_then(|stem| stem.to_str())
                .unwrap_or(target)
                .to_owned(),
            pointer_size: width / 8,
            is_target_explicit: asked.is_some(),
            wrapper: wrapper?,
        })
    }
}

fn asked_target(args: &CargoArgs) -> Result<Option<String>> {
    let mut targets = args.options.target.clone();
    if targets.is_empty() {
        for setting in Setting::get(args, "build.target")? {
            targets.push(match is_file(&setting.value) {
                true => setting.path()?.display().to_string(),
                false => setting.value,
            });
        }
    }
    targets.dedup();
    ensure!(
        targets.len() <= 1,
        "cargo is told to build for several targets; choose one with --target"
    );
    Ok(targets.pop())
}

/// Whether `target` is the path of a custom target's description.
fn is_file(target: &str) -> bool {
    target.ends_with(".json")
}
