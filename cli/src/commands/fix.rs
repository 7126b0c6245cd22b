//! `fix`: edits the sources so that futures are small enough.

use anyhow::Result;

use super::{Answer, Context};
use crate::args::{Bytes, Format};
use crate::fix::Fixer;
use crate::fix::target::Target;
use crate::fix::vcs::VcsArgs;
use crate::library;
use crate::measure::{Measurement, Measurer};
use crate::render::{self, json};
use crate::workspace::Workspace;

#[derive(clap::Args)]
pub(super) struct Fix {
    /// The fn to make small, as for `explain` [default: every async fn]
    name: Option<String>,

    /// The most that it may return [default: 2048]
    #[arg(long, value_name = "BYTES")]
    to: Option<Bytes>,

    /// Add no box
    #[arg(long)]
    no_alloc: bool,

    /// Print a diff and predicted sizes, and change nothing
    #[arg(long)]
    dry_run: bool,

    #[command(flatten)]
    vcs: VcsArgs,
}

impl Fix {
    pub(super) fn run(&self, context: Context) -> Result<Answer> {
        let project = context.project;
        if !self.dry_run {
            self.vcs.ensure_recoverable(project.root())?;
        }
        let measurer = Measurer::new(project)?;
        let Measurement { program, setup } = &measurer.measure()?;
        let workspace = Workspace::new(project, setup)?;
        let size = self.to.map_or(library::DEFAULT_THRESHOLD, u64::from);
        let target = Target::new(program, self.name.as_deref(), size)?;
        let fixer = Fixer::new(project, &workspace, program, target, !self.no_alloc);
        let outcome = match self.dry_run {
            true => fixer.dry_run()?,
            false => fixer.fix(&measurer)?,
        };
        let lines = match context.format {
            Format::Json => json::render(setup, json::fix::outcome(program, &outcome)),
            _ => render::fix::render(program, &outcome),
        };
        let has_passed = outcome.still_over() == 0;
        Ok(Answer { lines, has_passed })
    }
}
