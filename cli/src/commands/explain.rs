//! `explain`: why one future is as large as it is.

use anyhow::Result;

use super::{Answer, Context};
use crate::analysis::{explain, lookup};
use crate::args::Format;
use crate::measure::{Measurement, Measurer};
use crate::model::Future;
use crate::parse::flow;
use crate::render::{self, json};

#[derive(clap::Args)]
pub(super) struct Explain {
    /// A name from the report, the end of one, or FILE:LINE
    name: String,
}

impl Explain {
    pub(super) fn run(&self, context: Context) -> Result<Answer> {
        let Measurement { program, setup } = &Measurer::new(context.project)?.measure()?;
        let flow_of =
            |future: &Future| flow::parse(&fs_err::read_to_string(future.dump.as_ref()?).ok()?);
        let explanation = explain::explain(program, lookup::find(program, &self.name)?, &flow_of);
        Ok(Answer::from(match context.format {
            Format::Json => json::render(setup, json::explain::explanation(program, &explanation)),
            Format::Mermaid => render::mermaid::render(program, &explanation),
            _ => render::explain::render(program, &explanation),
        }))
    }
}
