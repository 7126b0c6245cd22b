//! From a project to the model of its futures.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

use crate::collect::{Build, Project, Toolchain};
use crate::link::link;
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
}

impl Setup {
    /// Without features, which only a build tells.
    pub(crate) fn new(project: &Project, toolchain: &Toolchain) -> Setup {
        Setup {
            compiler: toolchain.compiler.clone(),
            target: toolchain.target.clone(),
            profile: project.args.profile().to_owned(),
            selection: project.args.target_selection(),
            features: BTreeMap::new(),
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
        let program = link(&build.units, project.root(), toolchain.pointer_size)?;
        for name in &program.undescribed {
            anstream::eprintln!(
                "{}: cannot read all of the compiler's MIR dumps for `{name}`: \
                 the sizes are right, but some source lines and types are missing",
                paint(WARNING, "warning"),
            );
        }
        let setup = Setup {
            features: build.features,
            ..Setup::new(project, toolchain)
        };
        Ok(Measurement { program, setup })
    }
}
