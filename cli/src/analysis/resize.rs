//! Predicts the size of one future after changes to the code.
//!
//! A state shrinks by what its slots lose, and a future is as large as its largest state. That
//! ignores only the padding that the compiler would arrange differently.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::model::{Future, FutureId, Program, Slot, SlotKind, State};

/// What becomes of one future.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Change {
    /// Its fn returns a pointer to it.
    Boxed,
    /// It stores its arguments once.
    Compact,
    /// Wherever it held this future, it holds a pointer.
    HoldsBoxed(FutureId),
    /// This slot holds a pointer to its value.
    Indirect(usize),
    /// A slot's value is gone, except in the states `kept`.
    Release { slot: usize, kept: Range<usize> },
}

pub(crate) type Changes = Vec<(FutureId, Change)>;

/// What a value takes up.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Footprint {
    pub size: u64,
    pub align: u64,
}

impl Program {
    /// What `future` would take up, given the futures in it that would be smaller.
    pub(crate) fn resized(
        &self,
        future: &Future,
        changed: &dyn Fn(&Future) -> Option<Footprint>,
    ) -> Footprint {
        let smaller = |held: &Future| changed(held).filter(|now| now.size < held.size);
        Resized::new(self, future, &smaller).footprint()
    }

    fn resized_slot(
        &self,
        slot: &Slot,
        changed: &dyn Fn(&Future) -> Option<Footprint>,
    ) -> Footprint {
        let stored = slot.futures.iter().map(|id| &self[*id]);
        let before = stored.clone().map(|future| future.size);
        let after = stored.map(|future| changed(future).unwrap_or(future.footprint()));
        let sizes = after.clone().map(|footprint| footprint.size);
        // A type without room for all its futures is an enum, which holds one at a time.
        let (before, now) = match before.clone().sum::<u64>() <= slot.size {
            true => (before.sum(), sizes.sum()),
            false => (before.max().unwrap_or(0), sizes.max().unwrap_or(0)),
        };
        Footprint {
            size: (slot.size + now).saturating_sub(before),
            align: after.map(|footprint| footprint.align).fold(1, u64::max),
        }
    }
}

impl Future {
    pub(super) fn footprint(&self) -> Footprint {
        let Future { size, align, .. } = *self;
        Footprint { size, align }
    }
}

/// One future, with the changes to its slots.
pub(super) struct Resized<'a> {
    pub future: &'a Future,
    pub slots: Vec<Footprint>,
    pub released: BTreeMap<usize, Range<usize>>,
    pub is_compact: bool,
    pointer_size: u64,
}

impl<'a> Resized<'a> {
    pub(super) fn new(
        program: &Program,
        future: &'a Future,
        changed: &dyn Fn(&Future) -> Option<Footprint>,
    ) -> Self {
        let slots = future.slots.iter();
        Resized {
            future,
            slots: slots
                .map(|slot| program.resized_slot(slot, changed))
                .collect(),
            released: BTreeMap::new(),
            is_compact: false,
            pointer_size: program.pointer_size,
        }
    }

    /// Whether `#[compact]` takes it out of the running future. A `self` that is a pointer stays.
    fn is_staged(&self, slot: &Slot) -> bool {
        slot.kind == SlotKind::Captured && (slot.name != "self" || slot.size > self.pointer_size)
    }

    /// All that a compact future holds until it runs. A plain one can have locals before them.
    fn arguments_size(&self) -> u64 {
        let slots = self.future.slots.iter().zip(&self.slots);
        let arguments = slots.filter(|(slot, _)| slot.kind == SlotKind::Captured);
        arguments.map(|(_, now)| now.size).sum()
    }

    /// Where each state ends.
    pub(super) fn ends(&self) -> impl Iterator<Item = (&'a State, u64)> {
        let future = self.future;
        let states = future.states.iter().chain([&future.start]).enumerate();
        states.map(move |(index, state)| {
            let is_running = self.is_compact && index < future.states.len();
            if self.is_compact && !is_running {
                return (state, self.arguments_size());
            }
            let is_gone = |slot: &usize| {
                (is_running && self.is_staged(&future.slots[*slot]))
                    || self
                        .released
                        .get(slot)
                        .is_some_and(|kept| !kept.contains(&index))
            };
            let before: u64 = state.slots().map(|slot| future.slots[slot].size).sum();
            let left = state.slots().filter(|slot| !is_gone(slot));
            let now: u64 = left.map(|slot| self.slots[slot].size).sum();
            // A running compact future has a pointer in place of its arguments.
            let pointer = if is_running { self.pointer_size } else { 0 };
            (state, (state.end + now + pointer).saturating_sub(before))
        })
    }

    pub(super) fn footprint(&self) -> Footprint {
        let aligns = self.slots.iter().map(|slot| slot.align);
        let align = aligns.fold(self.future.align, u64::max);
        let end = self.ends().map(|(_, end)| end).fold(1, u64::max);
        // A compact future has a tag that says whether it runs.
        let size = end.next_multiple_of(align) + if self.is_compact { align } else { 0 };
        Footprint { size, align }
    }
}
