//! The flags that say what to measure. All but one mean what they mean to `cargo check`.

use std::env;
use std::num::NonZero;
use std::process::Command;
use std::thread::available_parallelism;

use anyhow::{Result, ensure};
use cargo_options::{Check, CommonOptions};
use clap::{Arg, Args};

/// These print something else in place of the messages that we read, or build nothing to measure.
const UNSUPPORTED: [&str; 3] = ["message_format", "unit_graph", "compile_time_deps"];

/// Must be a command's first flags, as it adapts all that are there.
#[derive(Args, Clone)]
#[command(mut_args = adapt, about = None::<&str>, long_about = None)]
pub(crate) struct CargoArgs {
    #[command(flatten)]
    pub options: Check,

    /// Keep only the fns that are `pub`, or in a trait or a trait's impl
    #[arg(long, display_order = 0)]
    pub public: bool,
}

fn adapt(flag: Arg) -> Arg {
    let flag = flag.global(true);
    match flag.get_id().as_str() {
        "color" => flag.env("CARGO_TERM_COLOR"),
        "jobs" => flag.value_parser(parse_jobs),
        name if UNSUPPORTED.contains(&name) => flag.hide(true),
        _ => flag,
    }
}

/// Cargo counts a negative number back from the number of processors.
fn parse_jobs(text: &str) -> Result<usize> {
    let processors = available_parallelism().map_or(1, NonZero::get);
    if text == "default" {
        return Ok(processors);
    }
    let jobs: isize = text.parse()?;
    Ok(usize::try_from(jobs).unwrap_or(processors.saturating_add_signed(jobs).max(1)))
}

impl CargoArgs {
    pub(crate) fn validate(&self) -> Result<()> {
        let options = &self.options;
        ensure!(
            options.message_format.is_empty(),
            "--message-format is cargo's; use --format"
        );
        ensure!(
            !options.unit_graph && !options.check.compile_time_deps,
            "--unit-graph and --compile-time-deps build nothing to measure"
        );
        Ok(())
    }

    pub(crate) fn profile(&self) -> &str {
        let options = &self.options;
        let default = if options.release { "release" } else { "dev" };
        options.profile.as_deref().unwrap_or(default)
    }

    /// The flags that select targets and fns, in a fixed order so that they can be compared.
    pub(crate) fn selection(&self) -> Vec<String> {
        let mut flags = self.target_selection();
        flags.extend(self.public.then(|| "--public".to_owned()));
        flags
    }

    pub(crate) fn selects_default_targets(&self) -> bool {
        self.target_selection().is_empty()
    }

    fn target_selection(&self) -> Vec<String> {
        let targets = &self.options.check;
        let switches = [
            ("--lib", targets.lib),
            ("--bins", targets.bins),
            ("--examples", targets.examples),
            ("--tests", targets.tests),
            ("--benches", targets.benches),
            ("--all-targets", targets.all_targets),
        ];
        let lists = [
            ("--bin", &targets.bin),
            ("--example", &targets.example),
            ("--test", &targets.test),
            ("--bench", &targets.bench),
        ];
        let switches = switches.into_iter().filter(|(_, is_on)| *is_on);
        let mut flags: Vec<String> = switches.map(|(flag, _)| flag.to_owned()).collect();
        for (flag, names) in lists {
            flags.extend(names.iter().map(|name| format!("{flag}={name}")));
        }
        flags.sort();
        flags
    }

    /// A command about the workspace that builds nothing, such as `metadata`.
    pub(crate) fn query(&self, subcommand: &str) -> Command {
        self.with_manifest(self.cargo_alone(subcommand))
    }

    /// A command that needs no workspace, such as `config`.
    pub(crate) fn cargo_alone(&self, subcommand: &str) -> Command {
        let given = self.options.common.clone();
        let global = CommonOptions {
            quiet: given.quiet,
            verbose: given.verbose,
            color: given.color,
            frozen: given.frozen,
            locked: given.locked,
            offline: given.offline,
            config: given.config,
            unstable_flags: given.unstable_flags,
            ..CommonOptions::default()
        };
        cargo(subcommand, &global)
    }

    /// `check` or `build` with all the user's flags, except for the target directory.
    pub(crate) fn build(&self, subcommand: &str) -> Command {
        let options = &self.options;
        let common = CommonOptions {
            profile: Some(self.profile().to_owned()),
            target_dir: None,
            // The library would cut `thumbv8m.main-none-eabi` short at its dot.
            target: Vec::new(),
            ..options.common.clone()
        };
        let mut cargo = self.with_manifest(cargo(subcommand, &common));
        options.check.apply(&mut cargo);
        cargo.args(options.target.iter().map(|name| format!("--target={name}")));
        cargo.args(
            options
                .ignore_rust_version
                .then_some("--ignore-rust-version"),
        );
        cargo
    }

    fn with_manifest(&self, mut cargo: Command) -> Command {
        if let Some(path) = &self.options.manifest_path {
            cargo.arg("--manifest-path").arg(path);
        }
        cargo
    }
}

/// A command of the cargo that started us.
fn cargo(subcommand: &str, options: &CommonOptions) -> Command {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    options.apply(cargo.arg(subcommand));
    cargo
}
