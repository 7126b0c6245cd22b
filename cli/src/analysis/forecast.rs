//! Carries changes to some futures through to all that hold them.

use std::collections::BTreeSet;
use std::ops::Range;

use super::resize::{Change, Changes, Footprint, Resized};
use crate::library;
use crate::model::{Future, FutureId, Program};

/// The sizes of a program's futures under changes, which can be taken back last first.
pub(crate) struct Forecast<'a> {
    program: &'a Program,
    /// For each future, those that store it.
    holders: Vec<Vec<FutureId>>,
    changes: Vec<Vec<Change>>,
    machines: Vec<Footprint>,
    history: Vec<Past>,
}

enum Past {
    Unchanged(FutureId),
    Sized(FutureId, Footprint),
}

/// A future, and what makes it as large as it is. It shrinks only if some of that does.
#[derive(Default)]
pub(crate) struct Heavy {
    pub futures: BTreeSet<FutureId>,
    slots: BTreeSet<(FutureId, usize)>,
}

impl Heavy {
    pub(crate) fn is_lightened_by(&self, changes: &Changes) -> bool {
        changes.iter().any(|(id, change)| match change {
            Change::Boxed | Change::Compact => self.futures.contains(id),
            Change::HoldsBoxed(held) => self.futures.contains(id) && self.futures.contains(held),
            Change::Indirect(slot) | Change::Release { slot, .. } => {
                self.slots.contains(&(*id, *slot))
            }
        })
    }
}

/// A moment to go back to.
#[derive(Clone, Copy)]
pub(crate) struct Mark(usize);

impl<'a> Forecast<'a> {
    pub(crate) fn new(program: &'a Program) -> Self {
        Forecast {
            program,
            holders: program.holders(),
            changes: vec![Vec::new(); program.futures.len()],
            machines: program.futures.iter().map(Future::footprint).collect(),
            history: Vec::new(),
        }
    }

    pub(crate) fn apply<'c>(
        &mut self,
        changes: impl IntoIterator<Item = &'c (FutureId, Change)>,
    ) -> Mark {
        let mark = Mark(self.history.len());
        let mut pending = BTreeSet::new();
        for (id, change) in changes {
            self.changes[id.0].push(change.clone());
            self.history.push(Past::Unchanged(*id));
            match change {
                Change::Boxed => pending.extend(&self.holders[id.0]),
                _ => _ = pending.insert(*id),
            }
        }
        // The order of ids puts each future after all that it holds.
        while let Some(id) = pending.pop_first() {
            let now = self.resized(&self.program[id]).footprint();
            let before = std::mem::replace(&mut self.machines[id.0], now);
            if now != before {
                self.history.push(Past::Sized(id, before));
                pending.extend(&self.holders[id.0]);
            }
        }
        mark
    }

    pub(crate) fn undo(&mut self, mark: Mark) {
        for past in self.history.drain(mark.0..).rev() {
            match past {
                Past::Unchanged(id) => _ = self.changes[id.0].pop(),
                Past::Sized(id, footprint) => self.machines[id.0] = footprint,
            }
        }
    }

    /// What `ask` would answer after `changes`.
    pub(crate) fn suppose<'c, T>(
        &mut self,
        changes: impl IntoIterator<Item = &'c (FutureId, Change)>,
        ask: impl FnOnce(&Self) -> T,
    ) -> T {
        let mark = self.apply(changes);
        let answer = ask(self);
        self.undo(mark);
        answer
    }

    /// The futures whose sizes have changed, once for each time that they did.
    pub(crate) fn resized_futures(&self) -> impl Iterator<Item = FutureId> {
        self.history.iter().filter_map(|past| match past {
            Past::Sized(id, _) => Some(*id),
            Past::Unchanged(_) => None,
        })
    }

    /// The size of its state machine.
    pub(crate) fn size(&self, id: FutureId) -> u64 {
        self.machines[id.0].size
    }

    /// The size of what its fn returns.
    pub(crate) fn returns(&self, id: FutureId) -> u64 {
        let future = &self.program[id];
        match future.handle {
            _ if self.is_boxed(id) => self.pointer().size,
            Some(handle) if handle.is_box => handle.size,
            Some(handle) => (handle.size + self.size(id)).saturating_sub(future.size),
            None => self.size(id),
        }
    }

    fn is_boxed(&self, id: FutureId) -> bool {
        self.changes[id.0].contains(&Change::Boxed)
    }

    /// Drops each of `edits` in turn, unless it `is_needed`: that is asked with its index, and with
    /// all the others applied that are still there. Gives the indices of those kept.
    pub(crate) fn sift(
        &mut self,
        edits: &[&Changes],
        mut is_needed: impl FnMut(usize, &Self) -> bool,
    ) -> Vec<usize> {
        self.sift_range(edits, 0..edits.len(), &mut is_needed)
    }

    /// By halves, so that an edit is not applied again for each of the others.
    fn sift_range(
        &mut self,
        edits: &[&Changes],
        range: Range<usize>,
        is_needed: &mut dyn FnMut(usize, &Self) -> bool,
    ) -> Vec<usize> {
        if range.len() <= 1 {
            return range.filter(|index| is_needed(*index, self)).collect();
        }
        let middle = range.start.midpoint(range.end);
        let mark = self.apply(edits[middle..range.end].iter().copied().flatten());
        let mut kept = self.sift_range(edits, range.start..middle, is_needed);
        self.undo(mark);
        self.apply(kept.iter().flat_map(|index| edits[*index]));
        kept.extend(self.sift_range(edits, middle..range.end, is_needed));
        self.undo(mark);
        kept
    }

    /// What has at least `smallest` bytes in the largest state of `root`, in theirs, and so on.
    pub(crate) fn heavy_in(&self, root: FutureId, smallest: u64) -> Heavy {
        let (mut heavy, mut pending) = (Heavy::default(), vec![root]);
        while let Some(id) = pending.pop() {
            if !heavy.futures.insert(id) {
                continue;
            }
            let resized = self.resized(&self.program[id]);
            let largest = resized.ends().max_by_key(|(_, end)| *end);
            let slots = largest.into_iter().flat_map(|(state, _)| state.slots());
            for slot in slots.filter(|slot| resized.slots[*slot].size >= smallest) {
                heavy.slots.insert((id, slot));
                let held = resized.future.slots[slot].futures.iter();
                pending.extend(held.filter(|held| self.returns(**held) >= smallest));
            }
        }
        heavy
    }

    /// The largest value that `changes` would put in a box.
    pub(crate) fn bytes_boxed(&self, changes: &Changes) -> u64 {
        let bytes = changes.iter().map(|(id, change)| match change {
            _ if self.changes[id.0].contains(change) => 0,
            Change::Boxed => self.size(*id),
            Change::HoldsBoxed(held) => self.size(*held),
            Change::Indirect(slot) => self.resized(&self.program[*id]).slots[*slot].size,
            Change::Compact | Change::Release { .. } => 0,
        });
        bytes.max().unwrap_or(0)
    }

    fn pointer(&self) -> Footprint {
        let align = self.program.pointer_size;
        let size = library::BOXED_POINTERS * align;
        Footprint { size, align }
    }

    fn resized(&self, future: &'a Future) -> Resized<'a> {
        let changes = &self.changes[future.id.0];
        let changed = |held: &Future| {
            // A dependency's own calls are not the user's to box.
            let is_boxed = (self.is_boxed(held.id) && (future.is_own() || held.is_own()))
                || changes.contains(&Change::HoldsBoxed(held.id));
            Some(if is_boxed {
                self.pointer()
            } else {
                self.machines[held.id.0]
            })
        };
        let mut resized = Resized::new(self.program, future, &changed);
        for change in changes {
            match change {
                Change::Indirect(slot) => resized.slots[*slot] = self.pointer(),
                Change::Release { slot, kept } => _ = resized.released.insert(*slot, kept.clone()),
                Change::Compact => resized.is_compact = true,
                Change::Boxed | Change::HoldsBoxed(_) => {}
            }
        }
        resized
    }
}
