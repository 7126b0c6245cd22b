//! The command line.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::{ArgAction, Args, ColorChoice, Parser, Subcommand, ValueEnum};

/// Cargo passes a subcommand its own name as the first argument.
#[derive(Parser)]
#[command(name = "cargo", bin_name = "cargo")]
pub(crate) enum Cargo {
    FutureSize(Cli),
}

/// Shows which async futures are large and why, and guards against their growth
#[derive(Args)]
#[command(
    version,
    display_name = "cargo-future-size",
    after_help = "Exit codes: 0 fine, 1 a check failed, 2 it could not measure"
)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,

    /// Show the N largest futures [default: 10 as text, all as JSON]
    #[arg(long, value_name = "N")]
    pub top: Option<usize>,

    /// Show the futures of at least BYTES
    #[arg(long, value_name = "BYTES")]
    pub min: Option<u64>,

    /// How to print the result
    #[arg(long, global = true, value_enum, default_value_t)]
    pub format: Format,

    #[command(flatten)]
    pub cargo: CargoArgs,
}

impl Cli {
    /// Refuses a flag that the command would ignore.
    pub(crate) fn validate(&self) -> Result<()> {
        let is_explain = matches!(self.command, Some(Command::Explain { .. }));
        let is_check = matches!(self.command, Some(Command::Check(_)));
        ensure!(
            is_explain || self.format != Format::Mermaid,
            "--format mermaid is for `explain`"
        );
        ensure!(
            is_check || self.format != Format::Github,
            "--format github is for `check`"
        );
        ensure!(
            self.command.is_none() || (self.top.is_none() && self.min.is_none()),
            "--top and --min before a command are for the report, which has no command"
        );
        Ok(())
    }
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Show a future's states, what makes it large, and what to do
    Explain {
        /// A name from the report, the end of one, or FILE:LINE
        name: String,
    },
    /// Record today's sizes in future-sizes.toml
    Baseline {
        /// The smallest size to record [default: 1024]
        #[arg(long, value_name = "BYTES")]
        min: Option<u64>,

        /// The file to write [default: future-sizes.toml in the workspace's root]
        #[arg(long, value_name = "PATH")]
        baseline: Option<PathBuf>,
    },
    /// Fail if a future is over the ceiling, or has grown past the baseline
    Check(CheckArgs),
}

#[derive(Args)]
pub(crate) struct CheckArgs {
    /// The ceiling for every future; needs no baseline
    #[arg(long, value_name = "BYTES")]
    pub max: Option<u64>,

    /// The file to compare with [default: future-sizes.toml in the workspace's root]
    #[arg(long, value_name = "PATH")]
    pub baseline: Option<PathBuf>,

    /// Check the ceiling alone, even if there is a baseline
    #[arg(long, conflicts_with = "baseline")]
    pub no_baseline: bool,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub(crate) enum Format {
    /// For people
    #[default]
    Text,
    /// For programs
    Json,
    /// A state diagram; for `explain`
    Mermaid,
    /// Annotations on a pull request; for `check`
    Github,
}

/// The flags that mean what they mean to `cargo check`.
#[derive(Args)]
pub(crate) struct CargoArgs {
    #[command(flatten)]
    pub packages: PackageArgs,
    #[command(flatten)]
    pub targets: TargetArgs,
    #[command(flatten)]
    pub build: BuildArgs,
}

#[derive(Args)]
#[command(next_help_heading = "Package Selection")]
pub(crate) struct PackageArgs {
    /// Package to measure
    #[arg(short, long, global = true, value_name = "SPEC")]
    pub package: Vec<String>,
    /// Measure all packages in the workspace
    #[arg(long, global = true, alias = "all")]
    pub workspace: bool,
    /// Leave a package out of --workspace
    #[arg(long, global = true, value_name = "SPEC")]
    pub exclude: Vec<String>,
}

#[derive(Args)]
#[command(next_help_heading = "Target Selection")]
pub(crate) struct TargetArgs {
    /// Measure the library
    #[arg(long, global = true)]
    lib: bool,
    /// Measure all binaries
    #[arg(long, global = true)]
    bins: bool,
    /// Measure this binary
    #[arg(long, global = true, value_name = "NAME")]
    bin: Vec<String>,
    /// Measure all examples
    #[arg(long, global = true)]
    examples: bool,
    /// Measure this example
    #[arg(long, global = true, value_name = "NAME")]
    example: Vec<String>,
    /// Measure all tests
    #[arg(long, global = true)]
    tests: bool,
    /// Measure this test
    #[arg(long, global = true, value_name = "NAME")]
    test: Vec<String>,
    /// Measure all benchmarks
    #[arg(long, global = true)]
    benches: bool,
    /// Measure this benchmark
    #[arg(long, global = true, value_name = "NAME")]
    bench: Vec<String>,
    /// Measure all of the above
    #[arg(long, global = true)]
    pub all_targets: bool,
}

#[derive(Args)]
#[command(next_help_heading = "Build Options")]
pub(crate) struct BuildArgs {
    /// Features to activate, separated by spaces or commas
    #[arg(short = 'F', long, global = true)]
    features: Vec<String>,
    /// Activate all features
    #[arg(long, global = true)]
    all_features: bool,
    /// Do not activate the `default` feature
    #[arg(long, global = true)]
    no_default_features: bool,
    /// Measure with the release profile
    #[arg(short, long, global = true, conflicts_with = "profile")]
    release: bool,
    /// Measure with this profile
    #[arg(long, global = true, value_name = "NAME")]
    profile: Option<String>,
    /// Measure for this target
    #[arg(long, global = true, value_name = "TRIPLE")]
    pub target: Option<String>,
    /// Cargo's target directory; we build in a folder of our own inside it
    #[arg(long, global = true, value_name = "DIRECTORY")]
    pub target_dir: Option<PathBuf>,
    /// Path to Cargo.toml
    #[arg(long, global = true, value_name = "PATH")]
    pub manifest_path: Option<PathBuf>,
    /// Number of parallel jobs
    #[arg(
        short,
        long,
        global = true,
        value_name = "N",
        allow_negative_numbers = true
    )]
    jobs: Option<String>,
    /// Ignore `rust-version` in packages
    #[arg(long, global = true)]
    ignore_rust_version: bool,
    /// Fail if Cargo.lock would change
    #[arg(long, global = true)]
    locked: bool,
    /// Do not use the network
    #[arg(long, global = true)]
    offline: bool,
    /// Both --locked and --offline
    #[arg(long, global = true)]
    frozen: bool,
    /// Do not print cargo's progress
    #[arg(short, long, global = true)]
    quiet: bool,
    /// Print the commands that cargo runs
    #[arg(short, long, global = true, action = ArgAction::Count)]
    verbose: u8,
    /// When to use colour
    #[arg(long, global = true, value_name = "WHEN", env = "CARGO_TERM_COLOR")]
    pub color: Option<ColorChoice>,
    /// Unstable flags for a nightly cargo
    #[arg(short = 'Z', global = true, value_name = "FLAG")]
    unstable: Vec<String>,
}

/// Collects flags to pass on to cargo.
#[derive(Default)]
struct Flags(Vec<String>);

impl Flags {
    fn switch(mut self, flag: &str, is_on: bool) -> Self {
        self.0.extend(is_on.then(|| flag.to_owned()));
        self
    }

    fn each(mut self, flag: &str, values: impl IntoIterator<Item = impl ToString>) -> Self {
        let with_flag = |value: String| format!("{flag}={value}");
        let values = values.into_iter().map(|value| value.to_string());
        self.0.extend(values.map(with_flag));
        self
    }
}

impl PackageArgs {
    pub(crate) fn flags(&self) -> Vec<String> {
        Flags::default()
            .each("--package", &self.package)
            .switch("--workspace", self.workspace)
            .each("--exclude", &self.exclude)
            .0
    }
}

impl TargetArgs {
    /// Sorted, so that two selections can be compared.
    pub(crate) fn flags(&self) -> Vec<String> {
        let Flags(mut flags) = Flags::default()
            .switch("--lib", self.lib)
            .switch("--bins", self.bins)
            .each("--bin", &self.bin)
            .switch("--examples", self.examples)
            .each("--example", &self.example)
            .switch("--tests", self.tests)
            .each("--test", &self.test)
            .switch("--benches", self.benches)
            .each("--bench", &self.bench)
            .switch("--all-targets", self.all_targets);
        flags.sort();
        flags
    }
}

impl BuildArgs {
    pub(crate) fn profile(&self) -> &str {
        let default = if self.release { "release" } else { "dev" };
        self.profile.as_deref().unwrap_or(default)
    }

    /// The flags for every cargo command that we run.
    pub(crate) fn global_flags(&self) -> Vec<String> {
        Flags::default()
            .switch("--locked", self.locked)
            .switch("--offline", self.offline)
            .switch("--frozen", self.frozen)
            .switch("--quiet", self.quiet)
            .switch("--verbose", self.verbose > 0)
            .switch("--verbose", self.verbose > 1)
            .each("--color", self.color)
            .each("-Z", &self.unstable)
            .0
    }

    pub(crate) fn check_flags(&self) -> Vec<String> {
        Flags::default()
            .each("--features", &self.features)
            .switch("--all-features", self.all_features)
            .switch("--no-default-features", self.no_default_features)
            .each("--profile", [self.profile()])
            .each("--target", &self.target)
            .each("--jobs", &self.jobs)
            .switch("--ignore-rust-version", self.ignore_rust_version)
            .0
    }
}
