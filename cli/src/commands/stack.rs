//! `stack`: how much stack each root needs, which frames take it, and whether that is allowed.

use std::collections::HashSet;

use anyhow::{Result, ensure};

use super::{Answer, Context, checkout};
use crate::analysis::advisor::Advisor;
use crate::args::{Bytes, Format};
use crate::collect::Toolchain;
use crate::collect::code::{self, Role};
use crate::measure::{Measurement, Measurer, Setup};
use crate::render::stack::Outcome;
use crate::render::{self, json};
use crate::stack::advice::advise;
use crate::stack::limit::Failure;
use crate::stack::{Root, complete, limit, lookup, survey};
use crate::workspace::Workspace;

#[derive(clap::Args)]
pub(super) struct Stack {
    /// A binary's main, a test or a future: a name, the end of one, or FILE:LINE
    name: Option<String>,

    /// Fail if a root needs more, or has no known bound
    #[arg(long, value_name = "BYTES")]
    max: Option<Bytes>,
}

impl Stack {
    pub(super) fn run(&self, context: Context) -> Result<Answer> {
        let project = context.project;
        let settings =
            (context.settings).overridden(|table| table.max_stack = self.max.or(table.max_stack));
        let toolchain = Toolchain::detect(project.args)?;
        let crates = code::build(project, &toolchain)?;
        let setup = &Setup::new(project, &toolchain);

        // The futures' layouts take a `cargo check` as well, so only some runs ask for them.
        let mut futures = None;
        let measure = || Measurer::new(project)?.measure();
        let mut roots = survey(&crates, &HashSet::new());
        let libraries = crates.iter().filter(|krate| krate.role == Role::Library);
        let mut packages = libraries.filter_map(|krate| krate.package.as_deref());
        let may_lack_roots = match &self.name {
            Some(name) => lookup::find(&roots, name).is_empty(),
            None => packages.any(|package| settings.of(package).max_stack.is_some()),
        };
        if may_lack_roots {
            roots = complete::roots(&crates, &futures.insert(measure()?).program);
        }
        ensure!(
            !roots.is_empty(),
            "the selected packages have no main, test or future; try --workspace or --all-targets"
        );
        let unused_exceptions = limit::apply(&mut roots, &settings)?;
        if let Some(name) = &self.name {
            roots = lookup::select(roots, name)?;
        }

        let failed = roots.iter().position(|root| root.failure().is_some());
        let shown = failed.unwrap_or(0);
        let root = &mut roots[shown];
        let is_over = matches!(root.failure(), Some(Failure::Over(_)));
        let mut advice = None;
        if is_over || root.bytes >= Root::HARMLESS {
            let Measurement { program, setup } = &futures.map_or_else(measure, Ok)?;
            let workspace = Workspace::new(project, setup)?;
            advice = Some(advise(root, &Advisor::new(program, &workspace)));
        }
        let outcome = Outcome {
            setup,
            roots: &roots,
            shown,
            advice,
            unused_exceptions,
        };
        let lines = match context.format {
            Format::Json => json::render(setup, json::stack::outcome(&outcome)),
            Format::Github => render::stack::annotations(&outcome, &checkout(project)),
            _ => render::stack::render(&outcome),
        };
        Ok(Answer {
            lines,
            has_passed: failed.is_none(),
        })
    }
}
