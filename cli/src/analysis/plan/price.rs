//! What a box costs, and what makes one plan better than another.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::Goal;
use crate::analysis::advisor::Advisor;
use crate::analysis::remedy::Candidate;
use crate::analysis::routes::Count;
use crate::model::FutureId;

/// What an allocation weighs on a goal's common path. On that of another fn, if no future awaits
/// that one, it weighs one.
const ON_A_GOAL: u64 = 2;
/// How many turns a loop is taken to make.
const TURNS: u64 = 8;

/// The weightiest first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Price {
    pub(super) allocations: u64,
    pub(super) boxes: usize,
    edits: usize,
}

/// What decides between equal prices.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Preference {
    /// The goals that allocate on every call.
    paying: usize,
    /// The futures that shrink, which are most for the cause.
    served: Reverse<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rank {
    pub price: Price,
    preference: Preference,
}

/// A box, as if it were the only one.
pub(super) struct Priced<'a> {
    pub candidate: &'a Candidate,
    /// The most that it adds to one call.
    pub allocations: u64,
    /// The goals that can reach it.
    pub goals: BTreeSet<FutureId>,
    pub preference: Preference,
}

pub(super) struct Pricer<'a> {
    advisor: &'a Advisor<'a>,
    goals: BTreeSet<FutureId>,
    everything: BTreeSet<FutureId>,
}

impl<'a> Pricer<'a> {
    pub(super) fn new(advisor: &'a Advisor<'a>, goals: &[Goal]) -> Self {
        Pricer {
            advisor,
            goals: goals.iter().map(|goal| goal.future).collect(),
            everything: advisor.program.futures.iter().map(|it| it.id).collect(),
        }
    }

    pub(super) fn price(&self, candidate: &'a Candidate) -> Priced<'a> {
        let counts = self.advisor.allocations([candidate], &self.everything);
        let weights = counts
            .iter()
            .map(|(id, count)| match self.goals.contains(id) {
                true => weight(*count),
                false => u64::from(*count != Count::NONE && self.advisor.holders[id.0].is_empty()),
            });
        let goals = counts.keys().filter(|id| self.goals.contains(id));
        let paying = goals.clone().filter(|id| counts[id] != Count::NONE).count();
        Priced {
            candidate,
            allocations: weights.max().unwrap_or(0),
            goals: goals.copied().collect(),
            preference: Preference {
                paying,
                served: Reverse(counts.len()),
            },
        }
    }

    /// Of a plan with `boxes` among its edits.
    pub(super) fn rank(&self, boxes: &[&Priced], edits: usize) -> Rank {
        // A box on each arm of a branch is rare, but all of them together are not.
        let rare = boxes.iter().filter(|it| it.allocations < ON_A_GOAL);
        let counts = self
            .advisor
            .allocations(rare.map(|it| it.candidate), &self.everything);
        let together = self.goals.iter().filter_map(|id| counts.get(id)).max();
        let alone: u64 = boxes.iter().map(|it| it.allocations).sum();
        Rank {
            price: Price {
                allocations: alone + together.copied().map_or(0, weight),
                boxes: boxes.len(),
                edits,
            },
            preference: Preference {
                paying: boxes.iter().map(|it| it.preference.paying).sum(),
                served: Reverse(boxes.iter().map(|it| it.preference.served.0).sum()),
            },
        }
    }
}

fn weight(count: Count) -> u64 {
    let turns = count.in_loops.saturating_mul(TURNS);
    // Capped, so that no sum overflows.
    turns.saturating_add(count.outside).min(u32::MAX.into()) * ON_A_GOAL
}
