//! Predicts sizes after a change to the code.
//!
//! A state shrinks by what its slots lose, and a future is as large as its largest state. That
//! ignores only the padding that the compiler would arrange differently.

use std::collections::{BTreeSet, HashMap};

use crate::library::BOXED_POINTERS;
use crate::model::{Future, FutureId, Program, Slot};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Change {
    /// Those who hold the future hold a pointer to it instead.
    BoxFuture(FutureId),
    /// A slot holds a pointer to its value instead.
    Indirect { future: FutureId, slot: usize },
    /// A slot's value is gone, except in the state `kept`.
    Release {
        future: FutureId,
        slot: usize,
        kept: Option<usize>,
    },
}

/// What a future takes up in those that hold it.
#[derive(Clone, Copy)]
pub(crate) struct Footprint {
    pub size: u64,
    pub align: u64,
}

pub(crate) struct Resizer<'a> {
    program: &'a Program,
    /// For each future, those that store it.
    holders: Vec<Vec<FutureId>>,
}

impl<'a> Resizer<'a> {
    pub(crate) fn new(program: &'a Program) -> Self {
        let mut holders = vec![Vec::new(); program.futures.len()];
        for future in &program.futures {
            for held in future.slots.iter().flat_map(|slot| &slot.futures) {
                holders[held.0].push(future.id);
            }
        }
        Resizer { program, holders }
    }

    /// The futures that would shrink, with what they would come to.
    pub(crate) fn apply(&self, changes: &[Change]) -> HashMap<FutureId, Footprint> {
        let pointer = self.program.pointer();
        let mut boxed = BTreeSet::new();
        let mut pending = BTreeSet::new();
        for change in changes {
            match *change {
                Change::BoxFuture(id) => {
                    boxed.insert(id);
                    pending.extend(&self.holders[id.0]);
                }
                Change::Indirect { future, .. } | Change::Release { future, .. } => {
                    pending.insert(future);
                }
            }
        }
        let mut shrunk = HashMap::new();
        // The order of ids puts each future after all that it holds.
        while let Some(id) = pending.pop_first() {
            let future = &self.program[id];
            let footprint = self.program.resized(future, changes, &|held| {
                // A dependency's own calls are not the user's to box.
                let is_boxed = boxed.contains(&held.id) && (future.is_own() || held.is_own());
                is_boxed
                    .then_some(pointer)
                    .or(shrunk.get(&held.id).copied())
            });
            if footprint.size < future.size {
                shrunk.insert(id, footprint);
                pending.extend(&self.holders[id.0]);
            }
        }
        shrunk
    }
}

impl Program {
    fn pointer(&self) -> Footprint {
        let align = self.pointer_size;
        let size = BOXED_POINTERS * align;
        Footprint { size, align }
    }

    /// `future` after `changes` to its slots, given those of the futures in it that have changed.
    pub(crate) fn resized(
        &self,
        future: &Future,
        changes: &[Change],
        changed: &dyn Fn(&Future) -> Option<Footprint>,
    ) -> Footprint {
        let mut slots: Vec<Footprint> = (future.slots.iter())
            .map(|slot| self.resized_slot(slot, changed))
            .collect();
        let mut kept_in = HashMap::new();
        for change in changes {
            match *change {
                Change::Indirect { future: id, slot } if id == future.id => {
                    slots[slot] = self.pointer();
                }
                Change::Release {
                    future: id,
                    slot,
                    kept,
                } if id == future.id => {
                    slots[slot].size = 0;
                    kept_in.insert(slot, kept);
                }
                _ => {}
            }
        }
        let states = future.states.iter().chain([&future.start]).enumerate();
        let ends = states.map(|(index, state)| {
            let changed = state
                .slots()
                .filter(|slot| kept_in.get(slot) != Some(&Some(index)));
            let saved =
                changed.map(|slot| future.slots[slot].size.saturating_sub(slots[slot].size));
            state.end.saturating_sub(saved.sum())
        });
        let align = slots
            .iter()
            .map(|slot| slot.align)
            .fold(future.align, u64::max);
        let size = ends.fold(1, u64::max).next_multiple_of(align);
        Footprint { size, align }
    }

    fn resized_slot(
        &self,
        slot: &Slot,
        changed: &dyn Fn(&Future) -> Option<Footprint>,
    ) -> Footprint {
        let stored = slot.futures.iter().map(|id| &self[*id]);
        let before = stored.clone().map(|future| future.size);
        let after = stored.map(|future| {
            let Future { size, align, .. } = *future;
            changed(future).unwrap_or(Footprint { size, align })
        });
        let sizes = after.clone().map(|footprint| footprint.size);
        // A type without room for all its futures is an enum, which holds one at a time.
        let saved = if before.clone().sum::<u64>() <= slot.size {
            before.sum::<u64>().saturating_sub(sizes.sum())
        } else {
            (before.max().unwrap_or(0)).saturating_sub(sizes.max().unwrap_or(0))
        };
        Footprint {
            size: slot.size.saturating_sub(saved),
            align: after.map(|footprint| footprint.align).fold(1, u64::max),
        }
    }
}
