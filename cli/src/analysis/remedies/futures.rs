//! Remedies for futures: a box, by an attribute on the user's own fn, or at the call of another's.

use std::collections::{BTreeSet, HashSet};

use super::SMALLEST_VALUE;
use crate::analysis::advisor::Advisor;
use crate::analysis::code::CallSite;
use crate::analysis::remedy::{BoxForm, Candidate, Function, Remedy};
use crate::analysis::resize::{Change, Changes};
use crate::flow::{Action, Flow};
use crate::library;
use crate::model::{Future, FutureId, Slot, SlotKind};
use crate::name::Form;
use crate::ty::Type;

/// How far a predicted size can be off.
const MARGIN: u64 = 64;

impl Advisor<'_> {
    /// The boxes for `futures` and for the calls in them, each edit once.
    pub(in crate::analysis) fn boxes<'f>(
        &self,
        futures: impl IntoIterator<Item = &'f Future>,
    ) -> Vec<Candidate> {
        let (mut definitions, mut sites) = (HashSet::new(), HashSet::new());
        let mut boxes = Vec::new();
        for future in futures {
            if future.is_own() && !future.is_folded && definitions.insert(future.definition()) {
                boxes.extend(self.auto_box(future));
            }
            boxes.extend(self.boxed_calls(future).into_iter().filter(|candidate| {
                matches!(&candidate.remedy, Remedy::BoxCall { sites: own, .. } if sites.insert(own[0].span.clone()))
            }));
        }
        boxes
    }

    pub(in crate::analysis) fn auto_box(&self, future: &Future) -> Option<Candidate> {
        let is_boxed = future.handle.is_some_and(|handle| handle.is_box);
        if is_boxed || future.is_folded || !self.code.can_allocate(future) {
            return None;
        }
        let signature = self.code.signature(future)?;
        let instantiations = self.instantiations(future).into_iter();
        (!signature.has_auto_box && !signature.is_entry_point).then_some(Candidate {
            remedy: Remedy::AutoBox {
                function: Function::of(future, signature)?,
                form: self.box_form(future, future.size),
            },
            changes: instantiations.map(|it| (it.id, Change::Boxed)).collect(),
        })
    }

    /// The bare attribute boxes only a future over its threshold, which a budget would replace. It
    /// cannot measure a fn in a cycle of calls, and such a cycle has a box in it already.
    pub(in crate::analysis) fn box_form(&self, future: &Future, size: u64) -> BoxForm {
        let may_recurse = || {
            let inside = self.program.inside([future.id]).into_iter();
            let own = inside.map(|id| &self.program[id]).filter(|it| it.is_own());
            own.flat_map(|it| &it.slots).any(awaits_a_box)
        };
        let has_budget = || self.code.signature(future).is_some_and(|it| it.has_budget);
        match size <= library::DEFAULT_THRESHOLD + MARGIN || has_budget() || may_recurse() {
            true => BoxForm::Always,
            false => BoxForm::Threshold,
        }
    }

    /// Boxes in the body of `caller`, for the futures that no attribute of the user's can reach.
    fn boxed_calls(&self, caller: &Future) -> Vec<Candidate> {
        let is_foreign_fn =
            |id: &FutureId| !self.program[*id].is_own() && self.program[*id].size >= SMALLEST_VALUE;
        let is_open = |slot: &&Slot| {
            slot.kind != SlotKind::Captured
                && slot.size >= SMALLEST_VALUE
                && self
                    .sole_future(slot)
                    .is_none_or(|it| !self.is_returned_by_own_fn(it))
                && (slot.kind == SlotKind::Awaited || slot.futures.iter().any(is_foreign_fn))
        };
        let slots: Vec<&Slot> = caller.slots.iter().filter(is_open).collect();
        let is_possible = !slots.is_empty() && caller.is_own() && self.code.can_allocate(caller);
        let Some(body) = is_possible.then(|| self.body(caller)).flatten() else {
            return Vec::new();
        };

        // Where a future is not awaited as it is made, as in `join!`, all its calls get a box.
        let awaited: Vec<_> = slots
            .iter()
            .map(|slot| (*slot, self.awaited_call(&body.flow, slot)))
            .collect();
        let indirect = awaited
            .iter()
            .filter(|(slot, site)| site.is_none() || self.sole_future(slot).is_none());
        let stored: BTreeSet<FutureId> = indirect
            .flat_map(|(slot, _)| &slot.futures)
            .copied()
            .filter(is_foreign_fn)
            .collect();
        let mut candidates = Vec::new();
        let mut add = |sites: Vec<CallSite>, changes: Changes| {
            let is_taken = |other: &Candidate| matches!(&other.remedy, Remedy::BoxCall { sites: taken, .. } if taken.contains(&sites[0]));
            if !sites.is_empty() && !candidates.iter().any(is_taken) {
                let caller = caller.name.clone();
                candidates.push(Candidate {
                    remedy: Remedy::BoxCall { caller, sites },
                    changes,
                });
            }
        };
        let instantiations = self.instantiations(caller);
        for callee in stored.iter().map(|id| &self.program[*id]) {
            let changes = instantiations
                .iter()
                .flat_map(|it| self.holding_boxed(it, callee));
            add(self.calls_of(&body.flow, callee), changes.collect());
        }
        for (slot, site) in awaited {
            let changes = instantiations.iter().filter_map(|it| {
                let is_same =
                    |other: &Slot| (other.saved, &other.location) == (slot.saved, &slot.location);
                Some((it.id, Change::Indirect(it.slots.iter().position(is_same)?)))
            });
            add(Vec::from_iter(site), changes.collect());
        }
        candidates
    }

    fn is_returned_by_own_fn(&self, future: &Future) -> bool {
        future.is_own() && (future.name.form == Form::Fn || self.code.signature(future).is_some())
    }

    /// The future that is all of `slot`.
    fn sole_future(&self, slot: &Slot) -> Option<&Future> {
        let future = self.program.heaviest_in(slot)?;
        (slot.size == future.returns()).then_some(future)
    }

    fn awaited_call(&self, flow: &Flow, slot: &Slot) -> Option<CallSite> {
        let maker = flow.maker_of(slot.saved.filter(|_| slot.kind == SlotKind::Awaited)?)?;
        // What `IntoFuture` turns into a future is not one yet.
        let source = Some(maker.reads.first()?.variable);
        let conversion = flow.statements().find(|it| it.overwrites() == source)?;
        matches!(&conversion.action, Action::Call(call) if !call.converts).then_some(())?;
        self.code.call(maker.span.as_ref()?)
    }

    /// Empty unless the user wrote all of them.
    fn calls_of(&self, flow: &Flow, callee: &Future) -> Vec<CallSite> {
        let calls = flow.statements().filter(|statement| {
            matches!(&statement.action, Action::Call(call) if call.makes_future && callee.name.item.last_name() == Some(&call.name))
        });
        let sites = calls.map(|statement| self.code.call(statement.span.as_ref()?));
        let mut sites: Vec<_> = sites.collect::<Option<_>>().unwrap_or_default();
        sites.dedup();
        sites
    }

    /// `caller` holds a box in place of `callee`, and so do the wrappers that it passes that to.
    fn holding_boxed(&self, caller: &Future, callee: &Future) -> Changes {
        let is_callee = |id: &FutureId| self.program[*id].definition() == callee.definition();
        let mut changes = Changes::new();
        for holder in self
            .program
            .inside([caller.id])
            .into_iter()
            .map(|id| &self.program[id])
        {
            let slots = holder
                .slots
                .iter()
                .filter(|slot| holder.id == caller.id || slot.kind == SlotKind::Captured);
            let held: BTreeSet<_> = slots
                .flat_map(|slot| &slot.futures)
                .copied()
                .filter(is_callee)
                .collect();
            changes.extend(
                held.into_iter()
                    .map(|id| (holder.id, Change::HoldsBoxed(id))),
            );
        }
        changes
    }
}

fn awaits_a_box(slot: &Slot) -> bool {
    let path = slot.ty.as_ref().and_then(Type::as_path);
    slot.kind == SlotKind::Awaited && path.is_some_and(|path| path.last_name() == Some("Pin"))
}
