//! How many allocations a call makes for a set of boxes, and how often it reaches each await.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::advisor::Advisor;
use super::remedy::Candidate;
use super::resize::Change;
use super::routes::{Count, Frequency};
use crate::model::{Future, FutureId, Location, Slot, SlotKind, State};
use crate::name::Name;

/// For each future that can reach one of the boxes, the fewest allocations of a call that succeeds.
pub(super) type Allocations = BTreeMap<FutureId, Count>;

/// An await that only some calls reach.
pub(crate) struct Branch {
    pub awaited: Name,
    pub location: Location,
}

impl Advisor<'_> {
    /// Counts for the futures in `scope` alone.
    pub(super) fn allocations<'c>(
        &self,
        candidates: impl IntoIterator<Item = &'c Candidate>,
        scope: &BTreeSet<FutureId>,
    ) -> Allocations {
        let mut changes = HashMap::<FutureId, Vec<&Change>>::new();
        let boxes = candidates.into_iter().filter(|it| it.remedy.allocates());
        for (id, change) in boxes.flat_map(|candidate| &candidate.changes) {
            changes.entry(*id).or_default().push(change);
        }
        let mut pending: BTreeSet<FutureId> = changes.keys().copied().collect();
        let mut counts = Allocations::new();
        while let Some(id) = pending.pop_first() {
            if scope.contains(&id) {
                let changes = changes.get(&id).map_or(&[][..], Vec::as_slice);
                counts.insert(id, self.count(&self.program[id], changes, &counts));
                pending.extend(&self.holders[id.0]);
            }
        }
        counts
    }

    fn count(&self, future: &Future, changes: &[&Change], counts: &Allocations) -> Count {
        let one_for = |change: Change| match changes.contains(&&change) {
            true => Count::ONE,
            false => Count::NONE,
        };
        let inside = |id: &FutureId| counts.get(id).copied().unwrap_or_default();
        // A future that is passed in was made by the caller, once for all its copies here.
        let captured = future
            .slots
            .iter()
            .filter(|slot| slot.kind == SlotKind::Captured);
        let given: BTreeSet<_> = captured.flat_map(|slot| &slot.futures).collect();
        let mut always = one_for(Change::Boxed) + given.iter().copied().map(inside).sum();

        let mut by_saved = HashMap::new();
        for (index, slot) in future.slots.iter().enumerate() {
            let made = slot.futures.iter().filter(|id| !given.contains(id));
            let made = made.map(|id| inside(id) + one_for(Change::HoldsBoxed(*id)));
            let count = made.sum::<Count>() + one_for(Change::Indirect(index));
            match slot.saved {
                _ if count == Count::NONE => {}
                Some(saved) if self.body(future).is_some() => _ = by_saved.insert(saved, count),
                _ => always = always + count,
            }
        }
        let body = (!by_saved.is_empty()).then(|| self.body(future)).flatten();
        let count_of = |saved| by_saved.get(&saved).copied().unwrap_or_default();
        always + body.map_or(Count::NONE, |body| body.routes.fewest(&count_of))
    }

    /// How often a call reaches an await, if that is known.
    pub(super) fn frequency(&self, future: &Future, state: &State) -> Option<Frequency> {
        let mut slots = state.live.iter().map(|slot| &future.slots[*slot]);
        let awaited = slots.rfind(|slot| slot.kind == SlotKind::Awaited)?;
        self.frequency_of(future, awaited)
    }

    fn frequency_of(&self, future: &Future, slot: &Slot) -> Option<Frequency> {
        let wanted = slot.saved?;
        let count_of = |saved| {
            if saved == wanted {
                Count::ONE
            } else {
                Count::NONE
            }
        };
        Some(self.body(future)?.routes.fewest(&count_of).frequency())
    }

    /// The one rare await through which `future` reaches the boxes of `counts`.
    pub(super) fn rare_branch(&self, future: &Future, counts: &Allocations) -> Option<Branch> {
        let mut holder = future;
        loop {
            let mut ways = holder.slots.iter().filter_map(|slot| {
                let id = slot.futures.iter().find(|id| counts.contains_key(id))?;
                Some((slot, &self.program[*id]))
            });
            let (slot, inner) = ways.next()?;
            if ways.next().is_some() && holder.body.is_none() {
                return None;
            }
            if holder.body.is_none()
                && self.frequency_of(holder, slot) == Some(Frequency::Sometimes)
            {
                let (awaited, location) = (inner.name.clone(), slot.location.clone()?);
                return Some(Branch { awaited, location });
            }
            holder = inner;
        }
    }
}
