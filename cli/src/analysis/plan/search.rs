//! The search for the boxes of a plan.
//!
//! `#[compact]` costs no allocation and no box, so the search assumes it wherever it helps, and
//! drops afterwards what the boxes leave no need for. It finds a first plan greedily. Then it takes
//! a few boxes out at a time, and looks for cheaper ones by branch and bound.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};

use super::Goal;
use super::price::{Price, Priced, Pricer, Rank};
use crate::analysis::advisor::Advisor;
use crate::analysis::forecast::Forecast;
use crate::analysis::remedy::Candidate;
use crate::model::FutureId;

/// How many edits to try out on the model in all, and on one set of boxes taken out. These bound
/// the time on any program, and the result is the same on every machine.
const EFFORT: usize = 60_000;
const EFFORT_AT_A_TIME: usize = 1500;
const MOST_PAIRED: usize = 40;

pub(super) struct Search<'a, 'g> {
    advisor: &'a Advisor<'a>,
    /// Innermost first.
    goals: &'g mut [Goal],
    boxes: Vec<Priced<'a>>,
    compacts: &'a [Candidate],
    /// The boxes that change each future.
    touching: HashMap<FutureId, Vec<usize>>,
    pricer: Pricer<'a>,
    /// With all of `compacts` and the boxes `taken`.
    forecast: Forecast<'a>,
    /// Without any edits.
    plain: Forecast<'a>,
    taken: Vec<usize>,
    is_ruled_out: Vec<bool>,
    best: Option<Solution>,
    spent: usize,
}

#[derive(Clone)]
struct Solution {
    boxes: Vec<usize>,
    compacts: Vec<usize>,
    rank: Rank,
}

impl<'a, 'g> Search<'a, 'g> {
    pub(super) fn new(
        advisor: &'a Advisor<'a>,
        goals: &'g mut [Goal],
        boxes: &'a [Candidate],
        compacts: &'a [Candidate],
    ) -> Self {
        let pricer = Pricer::new(advisor, goals);
        let mut touching = HashMap::<_, Vec<_>>::new();
        for (index, candidate) in boxes.iter().enumerate() {
            for (id, _) in &candidate.changes {
                touching.entry(*id).or_default().push(index);
            }
        }
        let mut forecast = Forecast::new(advisor.program);
        forecast.apply(compacts.iter().flat_map(|it| &it.changes));
        Search {
            advisor,
            goals,
            is_ruled_out: vec![false; boxes.len()],
            boxes: boxes.iter().map(|it| pricer.price(it)).collect(),
            compacts,
            touching,
            pricer,
            forecast,
            plain: Forecast::new(advisor.program),
            taken: Vec::new(),
            best: None,
            spent: 0,
        }
    }

    pub(super) fn run(mut self) -> (Vec<&'a Candidate>, Price) {
        self.complete(0);
        let limit = self.spent + EFFORT;
        while let Some(best) = self.best.clone() {
            let has_improved = self.neighbourhoods(&best.boxes).into_iter().any(|out| {
                if self.spent < limit {
                    self.replace(&best.boxes, &out);
                }
                self.best.as_ref().is_some_and(|now| now.rank < best.rank)
            });
            if !has_improved {
                let boxes = best.boxes.iter().map(|index| self.boxes[*index].candidate);
                let compacts = best.compacts.iter().map(|index| &self.compacts[*index]);
                return (boxes.chain(compacts).collect(), best.rank.price);
            }
        }
        Default::default()
    }

    /// The sets of boxes to try and replace, smallest first: one, two, those of a goal, and all.
    fn neighbourhoods(&self, plan: &[usize]) -> Vec<Vec<usize>> {
        let mut of_goal = HashMap::<FutureId, Vec<usize>>::new();
        for index in plan {
            for goal in &self.boxes[*index].goals {
                of_goal.entry(*goal).or_default().push(*index);
            }
        }
        let mut sets: BTreeSet<Vec<usize>> = of_goal.into_values().collect();
        sets.extend(plan.iter().map(|index| vec![*index]).chain([plan.to_vec()]));
        let paired = &plan[..plan.len().min(MOST_PAIRED)];
        for (at, first) in paired.iter().enumerate() {
            sets.extend(paired[at + 1..].iter().map(|second| vec![*first, *second]));
        }
        let mut sets = Vec::from_iter(sets);
        sets.sort_by_key(Vec::len);
        sets
    }

    fn replace(&mut self, plan: &[usize], out: &[usize]) {
        self.taken = plan
            .iter()
            .copied()
            .filter(|index| !out.contains(index))
            .collect();
        self.spent += plan.len();
        let changes = self
            .taken
            .iter()
            .flat_map(|index| &self.boxes[*index].candidate.changes);
        let mark = self.forecast.apply(changes);
        self.complete(self.spent + EFFORT_AT_A_TIME);
        self.forecast.undo(mark);
    }

    /// Adds boxes to those taken until all the goals are met, in each way that may beat the best.
    fn complete(&mut self, limit: usize) {
        let is_over = |goal: &Goal| goal.excess(&self.forecast) > 0;
        let Some(at) = self.goals.iter().position(is_over) else {
            return self.consider();
        };
        let options = self.options(self.goals[at]);
        if options.is_empty() && self.best.is_none() {
            // Only boxes of a few bytes are left. The first plan must come without backtracking.
            self.goals[at].limit = self.forecast.returns(self.goals[at].future);
            return self.complete(limit);
        }
        let mut tried = Vec::new();
        for index in options {
            if self.best.is_some() && self.spent >= limit {
                break;
            }
            self.is_ruled_out[index] = true;
            tried.push(index);
            if self.can_win_with(index) {
                let mark = self.forecast.apply(&self.boxes[index].candidate.changes);
                self.taken.push(index);
                self.complete(limit);
                self.taken.pop();
                self.forecast.undo(mark);
            }
        }
        tried
            .into_iter()
            .for_each(|index| self.is_ruled_out[index] = false);
    }

    fn can_win_with(&self, index: usize) -> bool {
        let boxes = self.taken.iter().chain([&index]);
        let allocations = boxes.map(|index| self.boxes[*index].allocations).sum();
        let at_least = (allocations, self.taken.len() + 1);
        let best = self.best.as_ref().map(|best| best.rank.price);
        best.is_none_or(|best| at_least <= (best.allocations, best.boxes))
    }

    /// The boxes of which `goal` needs at least one, the most promising first.
    fn options(&mut self, goal: Goal) -> Vec<usize> {
        let heavy = self
            .forecast
            .heavy_in(goal.future, 2 * self.advisor.program.pointer_size);
        let touching = heavy.futures.iter().filter_map(|id| self.touching.get(id));
        let mut options = Vec::from_iter(touching.flatten().copied().collect::<BTreeSet<_>>());
        options.retain(|index| {
            !self.is_ruled_out[*index]
                && self.can_win_with(*index)
                && heavy.is_lightened_by(&self.boxes[*index].candidate.changes)
        });
        self.spent += options.len() + 1;
        let over: Vec<_> = self
            .goals
            .iter()
            .map(|goal| (goal, goal.excess(&self.forecast)))
            .filter(|(_, excess)| *excess > 0)
            .collect();
        options.sort_by_cached_key(|index| {
            let Priced {
                candidate,
                allocations,
                preference,
                ..
            } = &self.boxes[*index];
            // A goal that is met counts for two, and one that comes nearer for a part of one.
            let progress: u64 = self.forecast.suppose(&candidate.changes, |after| {
                let nearer = over.iter().map(|(goal, excess)| match goal.excess(after) {
                    0 => 2048,
                    left => excess.saturating_sub(left) * 1024 / excess,
                });
                nearer.sum()
            });
            let is_free = *allocations == 0 && progress > 0;
            (
                !is_free,
                Reverse(progress / allocations.max(&1)),
                *preference,
            )
        });
        options
    }

    /// Keeps the boxes taken, without the edits that turn out needless, if they are the best yet.
    fn consider(&mut self) {
        let goals = &*self.goals;
        let is_needed = |_, without: &Forecast| goals.iter().any(|goal| goal.excess(without) > 0);
        let mut taken = self.taken.clone();
        taken.sort_by_key(|index| Reverse(self.boxes[*index].allocations));
        let boxes = taken.iter().map(|index| self.boxes[*index].candidate);
        let edits: Vec<_> = boxes.chain(self.compacts).map(|it| &it.changes).collect();
        self.spent += edits.len();
        let kept = self.plain.sift(&edits, is_needed);
        let (boxes, compacts) = kept.split_at(kept.partition_point(|at| *at < taken.len()));
        let mut boxes: Vec<usize> = boxes.iter().map(|at| taken[*at]).collect();
        boxes.sort_unstable();

        let priced: Vec<_> = boxes.iter().map(|index| &self.boxes[*index]).collect();
        let rank = self.pricer.rank(&priced, kept.len());
        if self.best.as_ref().is_none_or(|best| rank < best.rank) {
            let compacts = compacts.iter().map(|at| at - taken.len()).collect();
            self.best = Some(Solution {
                boxes,
                compacts,
                rank,
            });
        }
    }
}
