//! Ranks futures by the bytes that boxing each would take off all the others.

use std::cmp::Reverse;

use super::forecast::Forecast;
use super::resize::Change;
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
    pub(super) fn is_worth_boxing(&self) -> bool {
        self.size >= SMALLEST_CULPRIT && !self.is_folded && self.handle.is_none()
    }
}

pub(crate) fn rank(program: &Program) -> Vec<Culprit<'_>> {
    let mut forecast = Forecast::new(program);
    let candidates = program
        .futures
        .iter()
        .filter(|future| future.is_worth_boxing());
    let culprits = candidates.map(|future| {
        let savings: Vec<u64> = forecast.suppose(&[(future.id, Change::Boxed)], |forecast| {
            let resized = forecast.resized_futures().map(|id| &program[id]);
            let listed = resized.filter(|holder| holder.is_listed());
            let saved = listed.map(|holder| holder.size.saturating_sub(forecast.size(holder.id)));
            saved.filter(|saved| *saved > 0).collect()
        });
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
