//! `check`: fails if a future is over the ceiling, or has grown past the baseline.

use std::path::PathBuf;

use anyhow::{Context as _, Result, ensure};

use super::{Answer, Context, checkout};
use crate::args::{Bytes, Format};
use crate::guard::baseline::{self, Baseline};
use crate::guard::{check, count_futures};
use crate::measure::{Measurement, Measurer};
use crate::render::check::Outcome;
use crate::render::{self, json};

#[derive(clap::Args)]
#[group(skip)]
pub(super) struct Check {
    /// The ceiling for every future; needs no baseline
    #[arg(long, value_name = "BYTES")]
    max: Option<Bytes>,

    /// The file to compare with [default: future-sizes.toml in the workspace's root]
    #[arg(long, value_name = "PATH")]
    baseline: Option<PathBuf>,

    /// Check the ceiling alone, even if there is a baseline
    #[arg(long, conflicts_with = "baseline")]
    no_baseline: bool,
}

impl Check {
    pub(super) fn run(&self, context: Context) -> Result<Answer> {
        let (project, max) = (context.project, self.max.map(u64::from));
        let settings = &(context.settings).overridden(|table| table.max = max.or(table.max));
        let path = Baseline::path(project.root(), self.baseline.as_deref());
        let baseline = match self.no_baseline {
            true => None,
            false => Baseline::load(&path)?,
        };
        if baseline.is_none() {
            ensure!(
                self.no_baseline || !path.is_symlink(),
                "the baseline {} is a link to a file that does not exist; restore that file, or \
                 pass --no-baseline",
                path.display()
            );
            ensure!(
                self.baseline.is_none(),
                "there is no baseline at {0}; write it with `cargo future-size baseline --baseline {0}`",
                path.display()
            );
            for package in project.selected()?.values() {
                ensure!(
                    settings.of(package).max.is_some(),
                    "there is nothing to check `{package}` against: run `cargo future-size \
                     baseline` to write {}, or set a ceiling with --max BYTES",
                    baseline::FILE_NAME,
                );
            }
        }
        let Measurement { program, setup } = &Measurer::new(project)?.measure()?;
        if let Some(baseline) = &baseline {
            let current = Baseline::record(program, setup, settings);
            baseline.ensure_comparable(&current).with_context(|| {
                format!(
                    "cannot compare with {}; pass the flags that it was recorded with, record it \
                     again, or name another file with --baseline",
                    path.display()
                )
            })?;
        }
        count_futures(program)?;

        let verdict = check::check(program, settings, baseline.as_ref())?;
        let outcome = Outcome::new(program, setup, baseline.as_ref(), verdict);
        let lines = match context.format {
            Format::Json => json::render(setup, json::outcome(&outcome)),
            Format::Github => render::github::render(&outcome, &checkout(project)),
            _ => render::check::render(&outcome),
        };
        let has_passed = outcome.verdict.findings.is_empty();
        Ok(Answer { lines, has_passed })
    }
}
