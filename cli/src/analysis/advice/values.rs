//! What to do about the locals and arguments inside the target.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::{Case, Choice, explains};
use crate::analysis::remedy::Cost;

/// Of each future's values, only so many are tried alone.
const MOST_VALUES: usize = 12;

impl Case<'_> {
    /// Scopes, references and the heap.
    pub(super) fn values(&mut self) -> Vec<Choice> {
        let advisor = self.advisor;
        let mut choices = self.alone(advisor.borrows(self.target));
        for future in self.own(&self.heavy().futures) {
            let locals = advisor.for_locals(future);
            let largest = locals.iter().take(MOST_VALUES).cloned();
            let alone = self.alone(largest.chain(advisor.boxed_arguments(future)));
            let (paid, mut scopes): (Vec<_>, Vec<_>) =
                alone.into_iter().partition(|it| it.cost != Cost::Nothing);
            let all: Vec<_> = locals
                .into_iter()
                .filter(|it| !it.remedy.allocates())
                .collect();
            // Sifting takes time, and of so many the user will not mind one too many.
            let all = if all.len() > MOST_VALUES {
                self.choice(all)
            } else {
                self.those_that_matter(all)
            };
            if let Some(all) =
                all.filter(|all| scopes.iter().all(|one| !explains(one.saves, all.saves)))
            {
                scopes = vec![all];
            }
            choices.extend(scopes.into_iter().chain(paid));
        }
        choices
    }

    /// One piece for all the fns that need it, as each wrapper doubles what the others have saved.
    pub(super) fn compacts(&mut self) -> Option<Choice> {
        let mut futures = self.own(&self.inside);
        let mut definitions = HashSet::new();
        futures.sort_by_key(|future| Reverse(future.size));
        futures.retain(|future| definitions.insert(future.definition()));
        let all = futures
            .into_iter()
            .filter_map(|it| self.advisor.compact(it));
        self.those_that_matter(all.collect())
    }
}
