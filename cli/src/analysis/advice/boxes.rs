//! Which of the futures inside the target to box.

use std::collections::BTreeSet;

use super::{Case, Choice, MINOR_SHARE, explains};
use crate::analysis::remedy::{Candidate, Cost};
use crate::analysis::resize::Change;
use crate::analysis::routes::Frequency;
use crate::model::FutureId;

const MOST_BOXES_TOGETHER: usize = 64;

impl Case<'_> {
    /// Of the boxes around one another, only the cause: boxing a caller leaves the cause's other
    /// callers as large, and its bytes on the stack.
    pub(super) fn boxes(&mut self) -> Vec<Choice> {
        let candidates = self.box_candidates();
        let mut left = self.alone(candidates);
        left.sort_by_key(|it| (it.cost, it.predicted));
        let mut left: Vec<_> = left
            .into_iter()
            .map(|it| (self.reach(&it.candidates[0]), it))
            .collect();
        let mut causes = Vec::new();
        while let Some((outer, best)) = left.first() {
            // A rare branch is best boxed whole, unless there is next to nothing else in it.
            let is_cause = |saves: u64| match best.cost {
                Cost::Allocation(Frequency::Sometimes) => {
                    saves >= best.saves - best.saves / MINOR_SHARE
                }
                _ => explains(saves, best.saves),
            };
            let deeper = left.iter().enumerate().filter(|(_, (inner, it))| {
                it.cost == best.cost && outer.is_around(inner) && is_cause(it.saves)
            });
            let deepest = deeper
                .min_by_key(|(_, (inner, it))| (inner.inside.len(), it.saves))
                .map_or(0, |(at, _)| at);
            let (reach, cause) = left.remove(deepest);
            left.retain(|(other, it)| {
                let is_related = other.is_around(&reach) || reach.is_around(other);
                !is_related || (it.cost != cause.cost && !explains(cause.saves, it.saves))
            });
            causes.push(cause);
        }
        causes
    }

    fn box_candidates(&self) -> Vec<Candidate> {
        let heavy = self.heavy();
        let mut boxes = self.advisor.boxes(self.own(&heavy.futures));
        let itself = (self.target.id, Change::Boxed);
        boxes.retain(|it| heavy.is_lightened_by(&it.changes) && !it.changes.contains(&itself));
        boxes
    }

    /// What a box has in it, and where it is.
    fn reach(&self, candidate: &Candidate) -> Reach {
        let program = self.advisor.program;
        let changes = candidate
            .changes
            .iter()
            .filter(|(id, _)| self.inside.contains(id));
        let boxed = changes.clone().flat_map(|(id, change)| match change {
            Change::HoldsBoxed(held) => vec![*held],
            Change::Indirect(slot) => program[*id].slots[*slot].futures.clone(),
            _ => vec![*id],
        });
        Reach {
            inside: program.inside(boxed),
            places: changes.map(|(id, _)| *id).collect(),
        }
    }

    /// For states that are about equally large: boxes the cause of the largest, again and again.
    pub(super) fn boxes_together(&mut self) -> Option<Choice> {
        let start = self.forecast.apply([]);
        let (mut steps, mut sizes) = (Vec::new(), Vec::new());
        while steps.len() < MOST_BOXES_TOGETHER
            && self.forecast.size(self.target.id) * 4 > self.target.size
        {
            let size = self.forecast.size(self.target.id);
            let candidates = self.box_candidates().into_iter();
            let weighed = candidates.map(|it| (self.forecast.bytes_boxed(&it.changes), it));
            let weighed: Vec<_> = weighed.filter(|(bytes, _)| bytes * 4 >= size).collect();
            let most = weighed.iter().map(|(bytes, _)| *bytes).max().unwrap_or(0);
            let causes = weighed
                .into_iter()
                .filter(|(bytes, _)| bytes * 10 >= most * 9);
            let Some((_, cause)) = causes.min_by_key(|(bytes, _)| *bytes) else {
                break;
            };
            self.forecast.apply(&cause.changes);
            sizes.push(self.forecast.size(self.target.id));
            steps.push(cause);
        }
        self.forecast.undo(start);
        let least = *sizes.last()?;
        let enough = sizes
            .iter()
            .position(|size| *size <= least + self.target.size / MINOR_SHARE)?;
        steps.truncate(enough + 1);
        self.choice(steps)
            .filter(|choice| choice.candidates.len() > 1)
    }
}

struct Reach {
    inside: BTreeSet<FutureId>,
    /// The futures whose code gets the edit.
    places: BTreeSet<FutureId>,
}

impl Reach {
    fn is_around(&self, other: &Reach) -> bool {
        !other.places.is_disjoint(&self.inside)
            || (!other.inside.is_empty() && other.inside.is_subset(&self.inside))
    }
}
