//! No command: the largest futures, and the culprits.

use anyhow::Result;

use super::{Answer, Context};
use crate::analysis::culprits;
use crate::args::{Bytes, Format};
use crate::measure::{Measurement, Measurer};
use crate::render::{self, json};

/// With the culprits and the rest, this many futures fit one screen.
const DEFAULT_TOP: usize = 10;

#[derive(clap::Args)]
pub(super) struct Report {
    /// Show the N largest futures [default: 10 as text, all as JSON]
    #[arg(long, value_name = "N", display_order = 0)]
    top: Option<usize>,

    /// Show the futures of at least BYTES
    #[arg(long, value_name = "BYTES", display_order = 0)]
    min: Option<Bytes>,
}

impl Report {
    pub(super) fn has_flags(&self) -> bool {
        self.top.is_some() || self.min.is_some()
    }

    pub(super) fn run(&self, context: Context) -> Result<Answer> {
        let Measurement { program, setup } = &Measurer::new(context.project)?.measure()?;
        let listed = program.listed();
        let mut futures = listed.clone();
        // JSON has the bounds in a list of their own.
        futures.retain(|future| context.format == Format::Text || !future.is_bound);
        futures.retain(|future| self.min.is_none_or(|Bytes(min)| future.size >= min));
        let is_for_screen = context.format == Format::Text && self.min.is_none();
        let default_top = if is_for_screen {
            DEFAULT_TOP
        } else {
            listed.len()
        };
        futures.truncate(self.top.unwrap_or(default_top));
        let report = render::report::Report {
            program,
            setup,
            listed,
            futures,
            culprits: culprits::rank(program),
        };
        Ok(Answer::from(match context.format {
            Format::Json => json::render(setup, json::report(&report)),
            _ => render::report::render(&report),
        }))
    }
}
