//! `explain`: why one future is as large as it is.

use anyhow::Result;

use super::{Answer, Context};
use crate::analysis::advisor::Advisor;
use crate::analysis::lookup;
use crate::args::Format;
use crate::measure::{Measurement, Measurer};
use crate::render::{self, json};
use crate::workspace::Workspace;

#[derive(clap::Args)]
pub(super) struct Explain {
    /// A name from the report, the end of one, FILE:LINE, or NAME@FILE:LINE
    name: String,

    /// Show all that is in every state
    #[arg(long)]
    states: bool,
}

impl Explain {
    pub(super) fn run(&self, context: Context) -> Result<Answer> {
        let Measurement { program, setup } = &Measurer::new(context.project)?.measure()?;
        let workspace = Workspace::new(context.project, setup)?;
        let explanation =
            Advisor::new(program, &workspace).explain(lookup::find(program, &self.name)?);
        Ok(Answer::from(match context.format {
            Format::Json => json::render(setup, json::explain::explanation(program, &explanation)),
            Format::Mermaid => render::mermaid::render(program, &explanation),
            _ => render::explain::render(program, &explanation, self.states),
        }))
    }
}
