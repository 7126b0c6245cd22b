//! Edits the sources until their futures are small enough.
//!
//! Every plan is made on the model of the unedited code, and replaces the plan before it.

mod compile;
pub(crate) mod dependency;
mod files;
mod lessons;
pub(crate) mod outcome;
mod patch;
mod summary;
pub(crate) mod target;
mod tracking;
mod trial;
pub(crate) mod vcs;

use std::cell::RefCell;
use std::collections::BTreeSet;

use anyhow::Result;

use self::dependency::Dependency;
use self::lessons::Lessons;
use self::outcome::{Mode, Outcome};
use self::patch::Edit;
use self::target::Target;
use self::trial::{Culprit, Trial};
use self::vcs::IgnoredFiles;
use crate::analysis::advisor::Advisor;
use crate::analysis::plan::Plan;
use crate::analysis::remedy::Remedy;
use crate::collect::Project;
use crate::measure::{Measurement, Measurer};
use crate::model::Program;
use crate::workspace::{SourceFile, Workspace};

/// With the first. Once the target is met, more would only be for an edit less.
const MOST_MEASUREMENTS: usize = 8;
const MOST_MEASUREMENTS_ONCE_MET: usize = 4;
const MOST_FAILED_BUILDS: usize = 12;

pub(crate) struct Fixer<'a> {
    project: &'a Project<'a>,
    workspace: &'a Workspace<'a>,
    advisor: Advisor<'a>,
    target: Target,
    may_allocate: bool,
    lessons: Lessons,
    ignored: IgnoredFiles,
    without_boxes: RefCell<BTreeSet<Dependency>>,
    measurements: usize,
}

/// A plan, as edits in the order of its steps.
#[derive(Default)]
struct Attempt {
    plan: Plan,
    edits: Vec<Edit>,
}

/// An attempt that compiled and was measured.
struct Verified {
    attempt: Attempt,
    excess: u64,
    summary: summary::Sizes,
}

impl<'a> Fixer<'a> {
    pub(crate) fn new(
        project: &'a Project,
        workspace: &'a Workspace,
        program: &'a Program,
        target: Target,
        may_allocate: bool,
    ) -> Self {
        Fixer {
            project,
            workspace,
            advisor: Advisor::new(program, workspace),
            target,
            may_allocate,
            lessons: Lessons::default(),
            ignored: IgnoredFiles::new(project.root()),
            without_boxes: RefCell::default(),
            measurements: 1,
        }
    }

    pub(crate) fn dry_run(self) -> Result<Outcome> {
        let attempt = self.plan();
        let sizes = self.predicted(&attempt.plan);
        let mode = self.diff(&attempt)?;
        let undeclared = undeclared(&attempt);
        Ok(self.outcome(attempt, sizes, mode, undeclared))
    }

    pub(crate) fn fix(mut self, measurer: &Measurer) -> Result<Outcome> {
        let program = self.advisor.program;
        let mut best = Verified {
            attempt: Attempt::default(),
            excess: self.target.excess(program),
            summary: self.measured(&self.advisor),
        };
        let mut next = self.plan();
        let mut trial = Trial::new(self.project)?;
        let (mut tried, mut failed_builds) = (vec![Vec::new()], 0);
        while undeclared(&next).is_empty()
            && failed_builds < MOST_FAILED_BUILDS
            && self.is_worth_trying(&next, &best)
            && !tried.contains(&next.remedies())
        {
            tried.push(next.remedies());
            if let Err(Culprit { index, error }) = trial.apply(&next.edits)? {
                self.lessons
                    .reject(&next.plan.steps[index].remedy, Some(error));
                failed_builds += 1;
            } else if let Some(verified) = self.verify(next, &measurer.measure()?)?
                && verified.rank() < best.rank()
            {
                best = verified;
            }
            next = self.plan();
        }
        let missing = if best.excess > 0 {
            undeclared(&next)
        } else {
            BTreeSet::new()
        };
        let mode = Mode::Applied {
            was_broken: trial.was_broken(),
        };
        trial.keep(&best.attempt.edits)?;
        Ok(self.outcome(best.attempt, best.summary, mode, missing))
    }

    fn is_worth_trying(&self, next: &Attempt, best: &Verified) -> bool {
        match best.excess {
            0 => {
                self.measurements < MOST_MEASUREMENTS_ONCE_MET
                    && next.plan.price < best.attempt.plan.price
            }
            _ => self.measurements < MOST_MEASUREMENTS,
        }
    }

    fn plan(&self) -> Attempt {
        let futures = self.target.futures(self.advisor.program).into_iter();
        let goals: Vec<_> = futures
            .map(|it| self.lessons.goal(it, self.target.size))
            .collect();
        let mut plan = self.advisor.plan(&goals, &|remedy| self.is_allowed(remedy));
        for step in &mut plan.steps {
            self.lessons.simplify(&mut step.remedy);
        }
        let edits = plan
            .steps
            .iter()
            .map(|step| Edit::of(&step.remedy, self.workspace));
        let edits = edits.map(|edit| edit.expect("only a remedy with an edit is allowed"));
        Attempt {
            edits: edits.collect(),
            plan,
        }
    }

    fn is_allowed(&self, remedy: &Remedy) -> bool {
        if self.lessons.rules_out(remedy) || (remedy.allocates() && !self.may_allocate) {
            return false;
        }
        let is_off_limits =
            |file: &SourceFile| file.is_read_only() || self.ignored.contains(&file.path);
        let Some(edit) = Edit::of(remedy, self.workspace).filter(|edit| !is_off_limits(&edit.file))
        else {
            return false;
        };
        let is_possible = edit.dependency.can_box || !remedy.allocates();
        self.without_boxes
            .borrow_mut()
            .extend((!is_possible).then_some(edit.dependency));
        is_possible
    }

    /// Learns from a measurement. `None` if an edit in it did nothing.
    fn verify(&mut self, attempt: Attempt, measurement: &Measurement) -> Result<Option<Verified>> {
        self.measurements += 1;
        let after = &measurement.program;
        if !self
            .lessons
            .learn(&attempt.plan, self.advisor.program, after)
        {
            return Ok(None);
        }
        let workspace = Workspace::new(self.project, &measurement.setup)?;
        Ok(Some(Verified {
            attempt,
            excess: self.target.excess(after),
            summary: self.measured(&Advisor::new(after, &workspace)),
        }))
    }
}

impl Attempt {
    fn remedies(&self) -> Vec<Remedy> {
        self.plan
            .steps
            .iter()
            .map(|step| step.remedy.clone())
            .collect()
    }
}

impl Verified {
    fn rank(&self) -> impl Ord {
        (self.excess, self.attempt.plan.price)
    }
}

fn undeclared(attempt: &Attempt) -> BTreeSet<Dependency> {
    let dependencies = attempt.edits.iter().map(|edit| &edit.dependency);
    dependencies.filter(|it| !it.is_declared).cloned().collect()
}
