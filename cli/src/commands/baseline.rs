//! `baseline`: records today's sizes.

use std::path::PathBuf;

use anyhow::Result;

use super::{Answer, Context};
use crate::args::{Bytes, Format};
use crate::guard::baseline::Baseline;
use crate::guard::count_futures;
use crate::measure::{Measurement, Measurer};
use crate::render::json;
use crate::render::text::count;

#[derive(clap::Args)]
pub(super) struct Record {
    /// The smallest size to record [default: 1024]
    #[arg(long, value_name = "BYTES")]
    min: Option<Bytes>,

    /// The file to write [default: future-sizes.toml in the workspace's root]
    #[arg(long, value_name = "PATH")]
    baseline: Option<PathBuf>,
}

impl Record {
    pub(super) fn run(&self, context: Context) -> Result<Answer> {
        let path = &Baseline::path(context.project.root(), self.baseline.as_deref());
        let old = Baseline::load(path)?;
        let min = self.min.map(u64::from);
        let settings = (context.settings)
            .overridden(|table| table.min = min.or(table.min))
            .continuing(old.as_ref());
        let Measurement { program, setup } = &Measurer::new(context.project)?.measure()?;
        let total = count_futures(program)?;
        let mut baseline = Baseline::record(program, setup, &settings);
        let packages = baseline.packages.values();
        let recorded = packages.map(|package| package.futures.len()).sum();
        if let Some(old) = old {
            baseline.keep_others(old, |name| settings.packages.contains_key(name))?;
        }
        baseline.save(path)?;
        Ok(Answer::from(match context.format {
            Format::Json => json::render(setup, json::recorded(path, recorded)),
            _ => vec![format!(
                "Recorded the largest {recorded} of {} in {}",
                count(total, "future"),
                path.display()
            )],
        }))
    }
}
