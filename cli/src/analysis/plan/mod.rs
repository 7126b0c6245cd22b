//! Chooses attributes and boxes that bring futures under their limits: with the fewest allocations
//! on the common path, then the fewest boxes, then the fewest edits.

mod price;
mod search;

use std::collections::{BTreeSet, HashMap, HashSet};

use self::price::Price;
use self::search::Search;
use super::advisor::Advisor;
use super::forecast::Forecast;
use super::remedy::{Candidate, Cost, Remedy};
use super::resize::Change;
use crate::model::FutureId;

/// `#[compact]` can add this much to a generic fn, so a future so near its limit is watched too.
const NEAR: u64 = 64;

/// Of a limit that cannot be met, come within one part in this many of the best that can be done.
const CLOSE_ENOUGH: u64 = 20;
/// And only if that saves one part in this many.
const WORTHWHILE: u64 = 10;

#[derive(Clone, Copy)]
pub(crate) struct Goal {
    pub future: FutureId,
    /// For what its fn returns.
    pub limit: u64,
}

#[derive(Default)]
pub(crate) struct Plan {
    /// In the order of their places.
    pub steps: Vec<Step>,
    /// What the fn of each goal would return.
    pub predicted: HashMap<FutureId, u64>,
    pub price: Price,
}

pub(crate) struct Step {
    pub remedy: Remedy,
    /// At its worst among the goals.
    pub cost: Cost,
    /// The goals for which it is that bad, outermost first.
    pub paid_by: Vec<FutureId>,
    /// The goals that would be over their limits without it, outermost first.
    pub needed_by: Vec<FutureId>,
}

impl Goal {
    fn excess(&self, forecast: &Forecast) -> u64 {
        forecast.returns(self.future).saturating_sub(self.limit)
    }
}

impl Advisor<'_> {
    pub(crate) fn plan(&self, goals: &[Goal], is_allowed: &dyn Fn(&Remedy) -> bool) -> Plan {
        let mut forecast = Forecast::new(self.program);
        let mut watched = goals.to_vec();
        watched.retain(|goal| forecast.returns(goal.future) + NEAR > goal.limit);
        watched.sort_by_key(|goal| goal.future);
        let inside = self.program.inside(watched.iter().map(|goal| goal.future));

        let mut compacts = self.helpful_compacts(&inside, &mut forecast);
        let mut boxes = self.boxes(inside.iter().map(|id| &self.program[*id]));
        compacts.retain(|it| is_allowed(&it.remedy));
        boxes.retain(|it| is_allowed(&it.remedy));
        settle_for_less(&mut watched, compacts.iter().chain(&boxes), &mut forecast);

        let (chosen, price) = Search::new(self, &mut watched, &boxes, &compacts).run();
        let mut needed_by = Vec::new();
        let changes: Vec<_> = chosen.iter().map(|it| &it.changes).collect();
        forecast.sift(&changes, |_, without| {
            let over = watched.iter().rev().filter(|goal| goal.excess(without) > 0);
            needed_by.push(over.map(|goal| goal.future).collect());
            true
        });
        forecast.apply(changes.into_iter().flatten());
        let step = |(candidate, needed_by): (&Candidate, Vec<FutureId>)| {
            let allocations = self.allocations([candidate], &inside);
            let counts = watched
                .iter()
                .rev()
                .filter_map(|goal| Some((goal.future, *allocations.get(&goal.future)?)));
            let cost = counts
                .clone()
                .map(|(_, count)| Cost::from(count))
                .max()
                .unwrap_or(Cost::Nothing);
            let paying = counts.filter(|(_, count)| Cost::from(*count) == cost);
            Step {
                remedy: self.in_final_form(candidate, &forecast),
                cost,
                paid_by: paying.map(|(id, _)| id).collect(),
                needed_by,
            }
        };
        let mut steps: Vec<Step> = chosen.into_iter().zip(needed_by).map(step).collect();
        steps.sort_by_cached_key(|step| (step.remedy.location(), step.remedy.allocates()));
        let predicted = goals
            .iter()
            .map(|goal| (goal.future, forecast.returns(goal.future)));
        Plan {
            steps,
            predicted: predicted.collect(),
            price,
        }
    }

    /// Those that save least first, as they are the first to be dropped.
    fn helpful_compacts(
        &self,
        futures: &BTreeSet<FutureId>,
        forecast: &mut Forecast,
    ) -> Vec<Candidate> {
        let mut definitions = HashSet::new();
        let mut helpful = Vec::new();
        for future in futures.iter().map(|id| &self.program[*id]) {
            let Some(candidate) = self.compact(future) else {
                continue;
            };
            let size = forecast.suppose(&[(future.id, Change::Compact)], |it| it.size(future.id));
            if size < future.size && definitions.insert(future.definition()) {
                helpful.push((future.size - size, candidate));
            }
        }
        helpful.sort_by_key(|(saves, _)| *saves);
        helpful
            .into_iter()
            .map(|(_, candidate)| candidate)
            .collect()
    }

    /// The other edits can take a future that needs a box under the attribute's threshold.
    fn in_final_form(&self, candidate: &Candidate, forecast: &Forecast) -> Remedy {
        let mut remedy = candidate.remedy.clone();
        if let Remedy::AutoBox { form, .. } = &mut remedy {
            let instantiations = candidate.changes.iter().map(|(id, _)| *id);
            let largest = instantiations.max_by_key(|id| forecast.size(*id));
            *form = largest.map_or(*form, |id| {
                self.box_form(&self.program[id], forecast.size(id))
            });
        }
        remedy
    }
}

/// Raises each limit that not even all the edits together would meet.
fn settle_for_less<'c>(
    goals: &mut [Goal],
    all: impl Iterator<Item = &'c Candidate>,
    forecast: &mut Forecast,
) {
    let sizes = |forecast: &Forecast| {
        Vec::from_iter(goals.iter().map(|goal| forecast.returns(goal.future)))
    };
    let now = sizes(forecast);
    let least = forecast.suppose(all.flat_map(|it| &it.changes), sizes);
    for ((goal, now), least) in goals.iter_mut().zip(now).zip(least) {
        if least > goal.limit {
            let is_worthwhile = least + now / WORTHWHILE <= now;
            goal.limit = if is_worthwhile {
                least + least / CLOSE_ENOUGH
            } else {
                now.max(least)
            };
        }
    }
}
