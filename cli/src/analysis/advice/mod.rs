//! What to change to make one future smaller, in the order in which an expert would try it.

mod boxes;
mod values;

use std::collections::{BTreeSet, HashSet};

use super::advisor::Advisor;
use super::allocations::Branch;
use super::forecast::{Forecast, Heavy};
use super::remedies::SMALLEST_VALUE;
use super::remedy::{Candidate, Cost, Remedy};
use super::routes::Frequency;
use crate::model::{Future, FutureId};

/// Less than one part in this many of the future is not worth a change.
const SMALLEST_SHARE: u64 = 20;
/// Advice that saves less than one part in this many goes last.
const MINOR_SHARE: u64 = 10;
const MOST_ADVICE: usize = 4;

pub(crate) struct Advice {
    /// Several if none would do much without the others.
    pub remedies: Vec<Remedy>,
    pub cost: Cost,
    /// What makes an allocation rare, if one await does and no earlier advice names it.
    pub branch: Option<Branch>,
    /// The future's size with this advice alone.
    pub predicted: u64,
}

impl Advisor<'_> {
    /// The cheapest first, and among equals the one that saves most.
    pub(crate) fn advise(&self, future: &Future) -> Vec<Advice> {
        let mut case = Case::new(self, future);
        let mut choices = case.values();
        choices.extend(case.compacts());
        choices.extend(case.boxes());
        let together = case.boxes_together();
        choices.extend(together.filter(|all| all.is_much_better_than(&choices)));

        // Nobody should pay for what a free change does as well.
        let free = choices.iter().filter(|it| it.cost == Cost::Nothing);
        let for_free = free.map(|it| it.predicted).min().unwrap_or(u64::MAX);
        choices.retain(|it| {
            let gain = for_free.saturating_sub(it.predicted);
            let enough = (future.size / MINOR_SHARE).min(SMALLEST_VALUE.max(for_free / 3));
            it.cost == Cost::Nothing || gain >= enough
        });
        choices.sort_by_key(|choice| {
            let is_minor = choice.saves * MINOR_SHARE < future.size;
            // A reference changes a signature and all its callers, which no other free change does.
            let is_borrow = matches!(choice.candidates[0].remedy, Remedy::Borrow { .. });
            (is_minor, choice.cost, is_borrow, choice.predicted)
        });
        choices.truncate(MOST_ADVICE);
        let mut advice: Vec<_> = choices.into_iter().map(|it| case.advice(it)).collect();
        let mut named = HashSet::new();
        for piece in &mut advice {
            piece
                .branch
                .take_if(|it| !named.insert(it.location.clone()));
        }
        advice
    }

    /// Boxes that take nearly all of `future` off the frames that hold it: at its cause if it has
    /// just one, or else around it.
    pub(crate) fn box_away(&self, future: &Future) -> Option<Advice> {
        let mut case = Case::new(self, future);
        let is_enough = |it: &Choice| it.predicted * SMALLEST_SHARE <= future.size;
        let cause = case.boxes().into_iter().find(is_enough);
        cause.map(|it| case.advice(it)).or_else(|| {
            let whole = self.auto_box(future).map(|it| Advice {
                remedies: vec![it.remedy],
                cost: Cost::Allocation(Frequency::Always),
                branch: None,
                predicted: self.program.pointer_size,
            });
            whole.or_else(|| {
                self.advise(future)
                    .into_iter()
                    .min_by_key(|it| it.predicted)
            })
        })
    }
}

/// The search for one future's advice.
struct Case<'a> {
    advisor: &'a Advisor<'a>,
    target: &'a Future,
    forecast: Forecast<'a>,
    /// The target and all that it holds.
    inside: BTreeSet<FutureId>,
}

/// Candidates to apply together, with what that does for the target.
struct Choice {
    candidates: Vec<Candidate>,
    cost: Cost,
    predicted: u64,
    saves: u64,
}

impl Choice {
    fn is_much_better_than(&self, others: &[Choice]) -> bool {
        others
            .iter()
            .all(|it| self.predicted * 3 <= it.predicted * 2)
    }
}

/// Whether `part` is enough of `whole` to be called its cause.
fn explains(part: u64, whole: u64) -> bool {
    part * 3 >= whole * 2
}

impl<'a> Case<'a> {
    fn new(advisor: &'a Advisor<'a>, target: &'a Future) -> Self {
        Case {
            advisor,
            target,
            forecast: Forecast::new(advisor.program),
            inside: advisor.program.inside([target.id]),
        }
    }

    fn heavy(&self) -> Heavy {
        let smallest = SMALLEST_VALUE.max(self.forecast.size(self.target.id) / SMALLEST_SHARE);
        self.forecast.heavy_in(self.target.id, smallest)
    }

    /// The user's futures among `ids`, outermost first.
    fn own(&self, ids: &BTreeSet<FutureId>) -> Vec<&'a Future> {
        let futures = ids.iter().rev().map(|id| &self.advisor.program[*id]);
        futures.filter(|future| future.is_own()).collect()
    }

    fn predict<'c>(&mut self, candidates: impl IntoIterator<Item = &'c Candidate>) -> u64 {
        let changes = candidates.into_iter().flat_map(|it| &it.changes);
        let target = self.target.id;
        self.forecast
            .suppose(changes, |forecast| forecast.size(target))
    }

    /// `None` if it saves too little.
    fn choice(&mut self, candidates: Vec<Candidate>) -> Option<Choice> {
        let predicted = self.predict(&candidates);
        let saves = self.target.size.checked_sub(predicted)?;
        if saves == 0 || saves < self.target.size / SMALLEST_SHARE {
            return None;
        }
        let allocations = self.advisor.allocations(&candidates, &self.inside);
        let cost = allocations
            .get(&self.target.id)
            .map_or(Cost::Nothing, |count| Cost::from(*count));
        Some(Choice {
            candidates,
            cost,
            predicted,
            saves,
        })
    }

    fn alone(&mut self, candidates: impl IntoIterator<Item = Candidate>) -> Vec<Choice> {
        let choices = candidates
            .into_iter()
            .filter_map(|it| self.choice(vec![it]));
        choices.collect()
    }

    /// `all` without those that add little to the others. The last are the first to go.
    fn those_that_matter(&mut self, mut all: Vec<Candidate>) -> Option<Choice> {
        all.reverse();
        let (target, least) = (self.target.id, self.predict(&all));
        let enough = least + SMALLEST_VALUE.max(least / SMALLEST_SHARE);
        let changes: Vec<_> = all.iter().map(|it| &it.changes).collect();
        let kept = self
            .forecast
            .sift(&changes, |_, without| without.size(target) >= enough);
        self.choice(kept.into_iter().rev().map(|at| all[at].clone()).collect())
    }

    fn advice(&self, choice: Choice) -> Advice {
        let is_rare = choice.cost == Cost::Allocation(Frequency::Sometimes);
        let allocations = self.advisor.allocations(&choice.candidates, &self.inside);
        Advice {
            branch: is_rare
                .then(|| self.advisor.rare_branch(self.target, &allocations))
                .flatten(),
            remedies: choice.candidates.into_iter().map(|it| it.remedy).collect(),
            cost: choice.cost,
            predicted: choice.predicted,
        }
    }
}
