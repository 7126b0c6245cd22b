//! What the trials so far mean for the next plan.

use std::collections::BTreeMap;

use super::outcome::Rejected;
use super::target::{FnKey, largest_by_fn};
use crate::analysis::plan::{Goal, Plan, Step};
use crate::analysis::remedy::Remedy;
use crate::model::{Future, Program};

#[derive(Default)]
pub(super) struct Lessons {
    /// By how many bytes each fn has come out larger than predicted, at worst.
    errors: BTreeMap<FnKey, i64>,
    /// Edits to make in their plainer form.
    simplified: Vec<Remedy>,
    pub rejected: Vec<Rejected>,
}

impl Lessons {
    /// What to aim for on the model, so that `future` really comes to `size`.
    pub(super) fn goal(&self, future: &Future, size: u64) -> Goal {
        let error = self.errors.get(&FnKey::of(future)).copied().unwrap_or(0);
        Goal {
            future: future.id,
            limit: size.saturating_add_signed(-error),
        }
    }

    pub(super) fn rules_out(&self, remedy: &Remedy) -> bool {
        self.rejected
            .iter()
            .any(|it| it.remedy.is_same_edit(remedy))
    }

    pub(super) fn simplify(&self, remedy: &mut Remedy) {
        if self.simplified.iter().any(|it| it.is_same_edit(remedy))
            && let Some(plainer) = remedy.plainer()
        {
            *remedy = plainer;
        }
    }

    pub(super) fn reject(&mut self, remedy: &Remedy, error: Option<String>) {
        let remedy = remedy.clone();
        match remedy.plainer() {
            Some(_) => self.simplified.push(remedy),
            None => self.rejected.push(Rejected { remedy, error }),
        }
    }

    /// Compares `plan` with what came of it, and says whether each of its edits did something.
    /// Another macro can swallow an attribute.
    pub(super) fn learn(&mut self, plan: &Plan, before: &Program, after: &Program) -> bool {
        let [old, new] = [before, after].map(|it| largest_by_fn(it.listed(), Future::returns));
        let is_idle = |step: &&Step| {
            let needing = step.needed_by.iter().map(|id| FnKey::of(&before[*id]));
            let mut sizes = needing.map(|key| old.get(&key).zip(new.get(&key)));
            sizes.all(|sizes| sizes.is_some_and(|((_, old), (_, new))| new >= old))
        };
        let idle: Vec<_> = plan.steps.iter().filter(is_idle).collect();
        if !idle.is_empty() {
            idle.into_iter()
                .for_each(|step| self.reject(&step.remedy, None));
            return false;
        }

        let mut goals = before.listed();
        goals.retain(|future| plan.predicted.contains_key(&future.id));
        for (key, (_, predicted)) in largest_by_fn(goals, |future| plan.predicted[&future.id]) {
            if let Some((_, real)) = new.get(&key) {
                let error = real.cast_signed() - predicted.cast_signed();
                let known = self.errors.entry(key).or_insert(error);
                *known = error.max(*known);
            }
        }
        true
    }
}
