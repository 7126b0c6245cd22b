//! The command line. Each command has a file, with its flags: it measures, analyses and renders.

mod baseline;
mod check;
mod explain;
mod fix;
mod report;
mod stack;

use std::env;

use anyhow::{Result, ensure};
use clap::{Args, Parser, Subcommand};

use crate::args::{CargoArgs, Format};
use crate::collect::Project;
use crate::guard::settings::Settings;
use crate::render::github::Checkout;

/// Cargo passes a subcommand its own name as the first argument.
#[derive(Parser)]
#[command(name = "cargo", bin_name = "cargo")]
pub(crate) enum Cargo {
    /// Shows which async futures are large and why, and guards against their growth
    #[command(
        version,
        display_name = "cargo-future-size",
        after_help = "Exit codes: 0 fine, 1 a check failed, 2 it could not measure"
    )]
    FutureSize(Cli),
}

#[derive(Args)]
pub(crate) struct Cli {
    #[command(flatten)]
    pub cargo: CargoArgs,

    /// How to print the result
    #[arg(long, global = true, value_enum, default_value_t, display_order = 0)]
    format: Format,

    #[command(flatten)]
    report: report::Report,

    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Show a future's states, what makes it large, and what to do
    Explain(explain::Explain),

    /// Edit the sources so that futures are small enough
    Fix(fix::Fix),

    /// Record today's sizes in future-sizes.toml
    Baseline(baseline::Record),

    /// Fail if a future is over the ceiling, or has grown past the baseline
    Check(check::Check),

    /// Show how much stack each main, test and future needs, frame by frame
    Stack(stack::Stack),
}

/// What every command starts from.
struct Context<'a> {
    project: &'a Project<'a>,
    settings: Settings,
    format: Format,
}

/// What a command has to say.
pub(crate) struct Answer {
    pub lines: Vec<String>,
    pub has_passed: bool,
}

impl From<Vec<String>> for Answer {
    fn from(lines: Vec<String>) -> Answer {
        let has_passed = true;
        Answer { lines, has_passed }
    }
}

impl Cli {
    pub(crate) fn run(&self) -> Result<Answer> {
        self.validate()?;
        let project = &Project::load(&self.cargo)?;
        let context = Context {
            project,
            settings: Settings::read(&project.metadata)?,
            format: self.format,
        };
        match &self.command {
            None => self.report.run(context),
            Some(Command::Explain(command)) => command.run(context),
            Some(Command::Fix(command)) => command.run(context),
            Some(Command::Baseline(command)) => command.run(context),
            Some(Command::Check(command)) => command.run(context),
            Some(Command::Stack(command)) => command.run(context),
        }
    }

    /// Refuses a flag that the command would ignore.
    fn validate(&self) -> Result<()> {
        let is_explain = matches!(self.command, Some(Command::Explain(_)));
        let is_guard = matches!(self.command, Some(Command::Check(_) | Command::Stack(_)));
        ensure!(
            is_explain || self.format != Format::Mermaid,
            "--format mermaid is for `explain`"
        );
        ensure!(
            is_guard || self.format != Format::Github,
            "--format github is for `check` and `stack`"
        );
        ensure!(
            self.command.is_none() || !self.report.has_flags(),
            "--top and --min before a command are for the report, which has no command"
        );
        self.cargo.validate()
    }
}

/// Finds the repository that the workspace is in, as the workspace's own path spells it.
fn checkout<'a>(project: &'a Project) -> Checkout<'a> {
    let named = env::var_os("GITHUB_WORKSPACE").and_then(|it| fs_err::canonicalize(it).ok());
    let workspace = project.root();
    let repository = workspace.ancestors().find(|folder| {
        folder.join(".git").exists() || (named.is_some() && folder.canonicalize().ok() == named)
    });
    Checkout {
        workspace,
        repository: repository.unwrap_or(workspace),
    }
}
