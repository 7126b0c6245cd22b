//! Gathers the outcome.

use std::collections::BTreeSet;

use anyhow::Result;

use super::dependency::Dependency;
use super::outcome::{Left, Made, Mode, Outcome, Resized};
use super::patch::patches;
use super::target::largest_by_fn;
use super::{Attempt, Fixer};
use crate::analysis::advice::Advice;
use crate::analysis::advisor::Advisor;
use crate::analysis::plan::Plan;
use crate::analysis::remedy::Remedy;
use crate::model::{Future, Location};

/// How many of the fns that are still too large get advice.
const MOST_LEFT: usize = 5;

pub(super) struct Sizes {
    sizes: Vec<Resized>,
    left: Vec<Left>,
}

impl Fixer<'_> {
    /// The sizes in the program of `after`. Its dumps last only until the next measurement.
    pub(super) fn measured(&self, after: &Advisor) -> Sizes {
        self.sizes(after, Future::returns, true)
    }

    /// Without advice, as that would be for the code without the plan.
    pub(super) fn predicted(&self, plan: &Plan) -> Sizes {
        self.sizes(
            &self.advisor,
            |future| plan.predicted[&future.id],
            plan.steps.is_empty(),
        )
    }

    fn sizes(&self, after: &Advisor, size_of: impl Fn(&Future) -> u64, can_advise: bool) -> Sizes {
        let before = largest_by_fn(self.target.futures(self.advisor.program), Future::returns);
        let now = largest_by_fn(self.target.futures(after.program), size_of);
        let resized = now.iter().map(|(key, (future, after))| {
            let (old, before) = before.get(key).unwrap_or(&(*future, *after)).to_owned();
            Resized {
                name: old.name.clone(),
                before,
                after: *after,
            }
        });
        let mut sizes: Vec<_> = resized
            .filter(|it| it.before.max(it.after) > self.target.size)
            .collect();
        sizes.sort_by_key(|it| std::cmp::Reverse(it.before));

        let mut over: Vec<_> = now
            .into_values()
            .filter(|(_, size)| *size > self.target.size)
            .collect();
        over.sort_by_key(|(_, size)| std::cmp::Reverse(*size));
        let left = over.into_iter().take(MOST_LEFT).map(|(future, size)| {
            let mut advice = after.advise(future);
            advice.retain(|it| it.remedies.iter().all(|remedy| self.is_open(remedy)));
            // A plan that is only predicted has the attributes that help.
            let is_planned =
                |it: &Advice| !can_advise && matches!(it.remedies[0], Remedy::Compact { .. });
            Left {
                name: future.name.clone(),
                location: future.location.clone(),
                size,
                needs_box: !self.may_allocate && advice.iter().all(is_planned),
                advice: advice.into_iter().next().filter(|_| can_advise),
            }
        });
        Sizes {
            sizes,
            left: left.collect(),
        }
    }

    /// Whether it is neither forbidden nor known to fail.
    fn is_open(&self, remedy: &Remedy) -> bool {
        let is_like = |other: &Remedy| {
            std::mem::discriminant(other) == std::mem::discriminant(remedy)
                && other.owner() == remedy.owner()
        };
        (self.may_allocate || !remedy.allocates())
            && !self.lessons.rejected.iter().any(|it| is_like(&it.remedy))
    }

    pub(super) fn diff(&self, attempt: &Attempt) -> Result<Mode> {
        let root = fs_err::canonicalize(self.project.root())?;
        let patches = patches(&attempt.edits)?;
        let diffs = patches.iter().map(|(path, patch)| {
            patch.diff(
                &path
                    .strip_prefix(&root)
                    .unwrap_or(path)
                    .display()
                    .to_string(),
            )
        });
        Ok(Mode::DryRun {
            diff: diffs.collect(),
        })
    }

    pub(super) fn outcome(
        self,
        attempt: Attempt,
        sizes: Sizes,
        mode: Mode,
        undeclared: BTreeSet<Dependency>,
    ) -> Outcome {
        let Attempt { plan, edits } = attempt;
        let made =
            plan.steps
                .into_iter()
                .zip(&edits)
                .enumerate()
                .filter_map(|(index, (step, edit))| {
                    let line = edit.line_among(&edits, index);
                    let location = Location {
                        line,
                        ..step.remedy.location()?
                    };
                    Some(Made {
                        step,
                        code: edit.code.clone(),
                        location,
                    })
                });
        let unread = self.advisor.unread().into_iter();
        Outcome {
            target: self.target.size,
            mode,
            edits: made.collect(),
            sizes: sizes.sizes,
            left: sizes.left,
            rejected: self.lessons.rejected,
            undeclared,
            without_boxes: self.without_boxes.into_inner(),
            ignored: self.ignored.found(),
            unread: unread.map(|future| future.name.clone()).collect(),
            measurements: self.measurements,
        }
    }
}
