//! Ranks futures by the bytes that boxing each would take off all the others.

use std::cmp::Reverse;

use super::resize::{Change, Resizer};
use crate::model::{Future, Program};

/// An allocation is not worth it for less.
const SMALLEST_CULPRIT: u64 = 128;

pub(crate) struct Culprit<'a> {
    pub future: &'a Future,
    /// The bytes, summed over the futures that shrink.
    pub saves: u64,
    pub shrinks: usize,
}

impl Future {
    pub(crate) fn is_worth_boxing(&self) -> bool {
        self.size >= SMALLEST_CULPRIT && !self.is_folded && self.handle.is_none()
    }
}

pub(crate) fn rank(program: &Program) -> Vec<Culprit<'_>> {
    let resizer = Resizer::new(program);
    let candidates = program
        .futures
        .iter()
        .filter(|future| future.is_worth_boxing());
    let culprits = candidates.map(|future| {
        let shrunk = resizer.apply(&[Change::BoxFuture(future.id)]);
        let listed = shrunk.iter().filter(|(id, _)| program[**id].is_listed());
        let savings: Vec<u64> = listed
            .map(|(id, now)| program[*id].size - now.size)
            .collect();
        Culprit {
            future,
            saves: savings.iter().sum(),
            shrinks: savings.len(),
        }
    });
    let mut culprits: Vec<_> = culprits.filter(|culprit| culprit.saves > 0).collect();
    culprits.sort_by_cached_key(|culprit| (Reverse(culprit.saves), culprit.future.order()));
    culprits
}
