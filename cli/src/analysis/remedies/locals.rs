//! Remedies for locals and temporaries: a scope, or the heap.

use std::collections::HashSet;

use super::SMALLEST_VALUE;
use super::moves::Moves;
use crate::analysis::advisor::Advisor;
use crate::analysis::liveness::{Event, Liveness};
use crate::analysis::remedy::{Candidate, Remedy, Scoping, Value};
use crate::analysis::resize::Change;
use crate::flow::{Flow, Variable};
use crate::model::{Future, Slot, SlotKind};
use crate::name::Form;

impl Advisor<'_> {
    /// For the largest values first.
    pub(in crate::analysis) fn for_locals(&self, future: &Future) -> Vec<Candidate> {
        let is_large_value = |slot: &Slot| {
            matches!(slot.kind, SlotKind::Local | SlotKind::Temporary)
                && slot.size >= SMALLEST_VALUE
                && !self.program.is_mostly_futures(slot)
        };
        let mut slots: Vec<_> = future.slots.iter().enumerate().collect();
        slots.retain(|(_, slot)| is_large_value(slot));
        slots.sort_by_key(|(_, slot)| std::cmp::Reverse(slot.size));
        let body = (!slots.is_empty()).then(|| self.body(future)).flatten();
        let locals = body.map(|body| Locals::new(self, future, &body.flow));

        let mut candidates = Vec::new();
        for (index, slot) in slots {
            if !self.is_users(future, slot) {
                continue;
            }
            let scope = locals.as_ref().and_then(|locals| locals.scope(index));
            let is_settled = scope.is_some() && slot.kind == SlotKind::Temporary;
            candidates.extend(scope);
            let is_exposed = locals.as_ref().is_some_and(|it| it.is_exposed(slot));
            if !is_settled && !is_exposed && self.code.can_allocate(future) {
                candidates.push(Candidate {
                    remedy: Remedy::Heap {
                        value: Value::of(future, slot),
                        is_argument: false,
                    },
                    changes: vec![(future.id, Change::Indirect(index))],
                });
            }
        }
        candidates
    }

    /// Whether the user made the value in this body. It is not a macro's, or an argument's copy.
    fn is_users(&self, future: &Future, slot: &Slot) -> bool {
        let Some(location) = &slot.location else {
            return false;
        };
        if future.name.form == Form::Type {
            let name = future.name.item.last_name();
            return name.is_some_and(|name| self.code.declares(location, name));
        }
        if slot.kind == SlotKind::Temporary {
            let made = self.body(future).zip(slot.saved);
            let made = made.and_then(|(body, saved)| body.flow.maker_of(saved)?.span.as_ref());
            return made.is_some_and(|span| self.code.is_expression(span));
        }
        let is_its_argument = |other: &Slot| {
            other.kind == SlotKind::Captured
                && (&other.name, &other.location) == (&slot.name, &slot.location)
        };
        self.code.declares(location, &slot.name) && !future.slots.iter().any(is_its_argument)
    }
}

struct Locals<'a> {
    advisor: &'a Advisor<'a>,
    future: &'a Future,
    liveness: Liveness<'a>,
    moves: Moves<'a>,
    /// For each slot, the awaits that hold it.
    holding: Vec<Vec<usize>>,
}

impl<'a> Locals<'a> {
    fn new(advisor: &'a Advisor<'a>, future: &'a Future, flow: &'a Flow) -> Self {
        let mut holding = vec![Vec::new(); future.slots.len()];
        for (at, state) in future.states.iter().enumerate() {
            state.live.iter().for_each(|slot| holding[*slot].push(at));
        }
        Locals {
            advisor,
            future,
            liveness: Liveness::new(flow),
            moves: Moves::new(flow),
            holding,
        }
    }

    fn is_exposed(&self, slot: &Slot) -> bool {
        let copies = slot.saved.map(|it| self.moves.copies(Variable::Saved(it)));
        copies.is_some_and(|copies| self.liveness.is_exposed(&copies))
    }

    fn scope(&self, index: usize) -> Option<Candidate> {
        let (future, slot) = (self.future, &self.future.slots[index]);
        let variable = Variable::Saved(slot.saved?);
        let is_temporary = slot.kind == SlotKind::Temporary;
        let usage = if is_temporary {
            Event::UseOfTemporary
        } else {
            Event::Use
        };
        let needed = self.liveness.needed_at(variable, usage)?;
        // A scope ends at one place, so it spares only the awaits after the last that needs it.
        let holding = &self.holding[index];
        let last = holding.iter().rposition(|at| needed.contains(at));
        let (kept, spared) = holding.split_at(last.map_or(0, |last| last + 1));
        let before = *spared.first()?;
        if !spared.iter().all(|at| self.is_harmless(slot, *at)) {
            return None;
        }

        let there = future.states[before]
            .live
            .iter()
            .map(|slot| &future.slots[*slot]);
        let is_guard = |other: &&Slot| !self.is_harmless(other, before);
        let of_kind = |kind| there.clone().filter(move |other| other.kind == kind);
        let carriers = self.moves.carriers(variable);
        let by = match kept.len() {
            // A statement's temporaries all end together.
            ..=1 if is_temporary && !of_kind(SlotKind::Temporary).any(|other| is_guard(&other)) => {
                Scoping::Statement
            }
            _ if is_temporary => return None,
            2.. => Scoping::OwnFn,
            _ if of_kind(SlotKind::Awaited).any(|awaited| is_among(awaited, &carriers)) => {
                Scoping::BlockWithCall
            }
            _ => Scoping::Block,
        };
        let later =
            of_kind(SlotKind::Local).filter(|other| !is_temporary && other.saved > slot.saved);
        Some(Candidate {
            remedy: Remedy::Scope {
                value: Value::of(future, slot),
                before: future.states[before].location.clone(),
                by,
                outliving: later
                    .filter(is_guard)
                    .map(|guard| guard.name.clone())
                    .collect(),
            },
            changes: vec![(
                future.id,
                Change::Release {
                    slot: index,
                    kept: kept.first().map_or(0..0, |first| *first..before),
                },
            )],
        })
    }

    /// Whether nothing would notice if `slot` were dropped before an await instead of after it.
    fn is_harmless(&self, slot: &Slot, at: usize) -> bool {
        let is_never_dropped = |saved| self.liveness.is_never_dropped(Variable::Saved(saved), at);
        let only_frees = |ty| self.advisor.only_frees_memory(self.future, ty);
        slot.saved.is_some_and(is_never_dropped) || slot.ty.as_ref().is_some_and(only_frees)
    }
}

pub(super) fn is_among(slot: &Slot, variables: &HashSet<Variable>) -> bool {
    slot.saved
        .is_some_and(|saved| variables.contains(&Variable::Saved(saved)))
}
