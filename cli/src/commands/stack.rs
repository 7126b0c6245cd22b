//! `stack`: how much stack each root needs, which frames take it, and whether that is allowed.

use anyhow::{Result, ensure};

use super::{Answer, Context};
use crate::analysis::advisor::Advisor;
use crate::args::{Bytes, Format};
use crate::collect::Toolchain;
use crate::collect::code::{self, Role};
use crate::measure::{Measurement, Measurer, Setup};
use crate::render::stack::Outcome;
use crate::render::{self, json};
use crate::stack::advice::advise;
use crate::stack::limit::Failure;
use crate::stack::{Root, limit, lookup, survey};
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
        let mut roots = survey(&crates);

        // A library's generic futures have no code, and so no root, until something calls them.
        let is_guarded = |package: &String| settings.of(package).max_stack.is_some();
        let libraries = crates.iter().filter(|krate| {
            krate.role == Role::Library && krate.package.as_ref().is_some_and(is_guarded)
        });
        let libraries = Vec::from_iter(libraries.map(|krate| &*krate.name));
        if self.name.is_none() && !libraries.is_empty() {
            let program = Measurer::new(project)?.measure()?.program;
            roots.extend(Root::uninstantiated(&program, &libraries, &roots));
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
        // Advice takes a `cargo check` as well, for the futures' layouts.
        let root = &mut roots[shown];
        let is_over = matches!(root.failure(), Some(Failure::Over(_)));
        let mut advice = None;
        if is_over || root.bytes >= Root::HARMLESS {
            let Measurement { program, setup } = &Measurer::new(project)?.measure()?;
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
            _ => render::stack::render(&outcome),
        };
        Ok(Answer {
            lines,
            has_passed: failed.is_none(),
        })
    }
}
