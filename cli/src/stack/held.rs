//! Which future is in a slot. The generated code has no types, so we go by sizes and names.

use std::collections::HashMap;

use super::{Frame, Slot};
use crate::model::{Future, Program};
use crate::name::Name;

/// The futures by the sizes of the values that hold them.
pub(super) struct Sizes<'a> {
    exactly: HashMap<u64, Vec<&'a Future>>,
    /// The largest in a value that a future keeps across an await, such as the tuple of a `join!`.
    inside: HashMap<u64, &'a Future>,
}

impl<'a> Sizes<'a> {
    pub(super) fn of(program: &'a Program) -> Self {
        let mut exactly = HashMap::<_, Vec<_>>::new();
        for future in [program.listed(), program.foreign()].concat() {
            exactly.entry(future.size).or_default().push(future);
        }
        let kept = program.futures.iter().flat_map(|future| &future.slots);
        let inside = kept.filter_map(|slot| {
            let futures = slot.futures.iter().map(|id| &program[*id]);
            let bytes: u64 = futures.clone().map(|future| future.size).sum();
            let largest = futures.max_by_key(|future| future.size)?;
            (bytes > slot.size / 2).then_some((slot.size, largest))
        });
        Sizes {
            exactly,
            inside: inside.collect(),
        }
    }

    /// For each of the frame's slots, the future that it has, alone or in a wrapper.
    pub(super) fn held_in(&self, frame: &Frame) -> Vec<Option<&'a Future>> {
        let mut producers = HashMap::<_, Vec<_>>::new();
        for slot in &frame.slots {
            producers
                .entry(slot.size)
                .or_default()
                .extend(&slot.producer);
        }
        let exact = frame
            .slots
            .iter()
            .map(|slot| self.exact(slot, &producers[&slot.size], frame));
        let exact = Vec::from_iter(exact);
        let wrapped = |slot: &Slot| {
            let fits = |future: &&Future| {
                (future.size..future.size + future.size / 10).contains(&slot.size)
            };
            let beside = exact.iter().flatten().copied().find(fits);
            let is_users_value = slot
                .producer
                .as_ref()
                .is_some_and(|name| name.krate.is_some());
            beside
                .filter(|_| !is_users_value)
                .or(self.inside.get(&slot.size).copied())
        };
        frame
            .slots
            .iter()
            .zip(&exact)
            .map(|(slot, exact)| exact.or_else(|| wrapped(slot)))
            .collect()
    }

    /// `producers` are those of all the frame's slots of this size, as a copy has none.
    fn exact(&self, slot: &Slot, producers: &[&Name], frame: &Frame) -> Option<&'a Future> {
        let evidence = |future: &Future| {
            let is_from = |name: &Name| future.name.is_of_same_fn(name);
            let is_result = slot.producer.as_ref().is_some_and(is_from);
            [
                is_result,
                producers.iter().copied().any(is_from),
                is_from(&frame.name),
            ]
        };
        let sized = self.exactly.get(&slot.size)?.iter().copied();
        let likeliest = sized.max_by_key(|future| (evidence(future), future.is_own()))?;
        let is_users_value = producers.iter().any(|name| name.krate.is_some());
        (evidence(likeliest).contains(&true) || !is_users_value).then_some(likeliest)
    }

    /// Whether `frame` polls a future that has room for a value of this size.
    pub(super) fn is_kept_by(&self, frame: &Frame, size: u64) -> bool {
        let mut futures = self.exactly.values().flatten();
        frame.is_async && futures.any(|it| it.size >= size && it.name.is_of_same_fn(&frame.name))
    }
}
