//! From a project to the model of its futures.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

use crate::collect::{Build, LeftOut, Project, Toolchain};
use crate::link::{Options, link};
use crate::model::Program;
use crate::render::text::{WARNING, paint};

/// Measures a project as it is on disk, as often as it is asked to.
pub(crate) struct Measurer<'a> {
    project: &'a Project<'a>,
    toolchain: Toolchain,
}

pub(crate) struct Measurement {
    pub program: Program,
    pub setup: Setup,
}

/// How the sizes were measured.
pub(crate) struct Setup {
    pub compiler: String,
    pub target: String,
    pub profile: String,
    pub selection: Vec<String>,
    /// The active features of each selected package.
    pub features: BTreeMap<String, BTreeSet<String>>,
    pub left_out: Vec<LeftOut>,
}

impl Setup {
    /// Without what only a build tells.
    pub(crate) fn new(project: &Project, toolchain: &Toolchain) -> Setup {
        Setup {
            compiler: toolchain.compiler.clone(),
            target: toolchain.target.clone(),
            profile: project.args.profile().to_owned(),
            selection: project.args.selection(),
            features: BTreeMap::new(),
            left_out: Vec::new(),
        }
    }

    /// Whether the target has no operating system, and so no stacks of a known size.
    pub(crate) fn is_bare_metal(&self) -> bool {
        self.target.split('-').any(|part| part == "none")
    }
}

impl<'a> Measurer<'a> {
    pub(crate) fn new(project: &'a Project<'a>) -> Result<Self> {
        let toolchain = Toolchain::detect(project.args)?;
        Ok(Measurer { project, toolchain })
    }

    pub(crate) fn measure(&self) -> Result<Measurement> {
        let Measurer { project, toolchain } = self;
        let build = Build::run(project, toolchain)?;
        let options = Options {
            root: project.root(),
            pointer_size: toolchain.pointer_size,
            is_public_only: project.args.public,
        };
        let program = link(&build.units, &options)?;
        for folder in &program.undescribed {
            anstream::eprintln!(
                "{}: cannot read all of the compiler's MIR dumps in {}: the sizes are right, \
                 but source lines, types, lower bounds and advice are missing",
                paint(WARNING, "warning"),
                folder.display(),
            );
        }
        let setup = Setup {
            features: build.features,
            left_out: build.left_out,
            ..Setup::new(project, toolchain)
        };
        Ok(Measurement { program, setup })
    }
}
