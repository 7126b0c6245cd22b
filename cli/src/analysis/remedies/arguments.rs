//! Remedies for arguments and captured variables, which keep their room for the future's whole life.

use super::SMALLEST_VALUE;
use super::locals::is_among;
use super::moves::Moves;
use crate::analysis::advisor::Advisor;
use crate::analysis::liveness::Liveness;
use crate::analysis::remedy::{Candidate, Function, Remedy, Value};
use crate::analysis::resize::{Change, Changes};
use crate::flow::{Action, Call, Statement, Variable};
use crate::library;
use crate::model::{Future, Slot, SlotKind};
use crate::name::{Form, Name};

impl Advisor<'_> {
    pub(in crate::analysis) fn compact(&self, future: &Future) -> Option<Candidate> {
        let sizes = arguments(future).map(|(_, slot)| slot.size);
        let is_worthwhile =
            sizes.sum::<u64>() > library::UNSTAGED_POINTERS * self.program.pointer_size;
        if !is_worthwhile || future.is_folded || future.handle.is_some() {
            return None;
        }
        let signature = self.code.signature(future)?;
        if !signature.is_async || signature.has_compact || signature.is_entry_point {
            return None;
        }
        let (_, argument) = arguments(future).max_by_key(|(_, slot)| slot.size)?;
        let instantiations = self.instantiations(future).into_iter();
        Some(Candidate {
            remedy: Remedy::Compact {
                function: Function::of(future, signature)?,
                argument: Value::of(future, argument),
                is_future: self.program.is_mostly_futures(argument),
                is_stored_twice: self.is_stored_twice(future, argument),
            },
            changes: instantiations.map(|it| (it.id, Change::Compact)).collect(),
        })
    }

    fn is_stored_twice(&self, future: &Future, argument: &Slot) -> bool {
        let Some((body, capture)) = self.body(future).zip(argument.capture) else {
            return false;
        };
        let (moves, origin) = (Moves::new(&body.flow), Variable::Captured(capture));
        let (copies, carriers) = (moves.copies(origin), moves.carriers(origin));
        future.slots.iter().any(|slot| {
            let is_future = slot.kind == SlotKind::Awaited || !slot.futures.is_empty();
            is_among(slot, if is_future { &carriers } else { &copies })
                && slot.size >= argument.size
        })
    }

    /// A reference moves the value to the caller, so it helps only the future whose argument it is.
    pub(in crate::analysis) fn borrows(&self, future: &Future) -> Vec<Candidate> {
        let borrow = |(index, slot): (usize, &Slot)| {
            let (mut changes, mut callees) = (Changes::new(), Vec::new());
            self.lend(future, index, &mut changes, &mut callees)?;
            let (argument, copies) = (Value::of(future, slot), changes.len());
            let remedy = Remedy::Borrow {
                argument,
                callees,
                copies,
            };
            Some(Candidate { remedy, changes })
        };
        self.large_arguments(future).filter_map(borrow).collect()
    }

    /// Adds the copies of an argument here and in the callees that get it, if all only look at it.
    fn lend(
        &self,
        future: &Future,
        index: usize,
        changes: &mut Changes,
        callees: &mut Vec<Name>,
    ) -> Option<()> {
        if changes.contains(&(future.id, Change::Indirect(index))) {
            return Some(());
        }
        let signature = self.code.signature(future)?;
        (signature.is_async && !signature.is_of_trait && !signature.is_entry_point).then_some(())?;
        let (flow, argument) = (&self.body(future)?.flow, &future.slots[index]);
        let moves = Moves::new(flow);
        let copies = moves.copies(Variable::Captured(argument.capture?));
        (!Liveness::new(flow).is_exposed(&copies)).then_some(())?;
        changes.extend(indirect(future, index, |slot| is_among(slot, &copies)));

        let is_copy = |variable: &Variable| copies.contains(variable);
        let is_changed = |statement: &Statement| {
            let is_passed = statement.action == Action::Pass
                && statement.reads.iter().all(|read| is_copy(&read.variable))
                && statement.overwrites().is_some();
            statement
                .writes
                .is_some_and(|place| is_copy(&place.variable))
                && !is_passed
        };
        (!flow.statements().any(is_changed)).then_some(())?;
        for statement in flow.statements() {
            let Some(read) = statement.reads.iter().find(|read| is_copy(&read.variable)) else {
                continue;
            };
            match &statement.action {
                Action::Borrow { is_mutable } => (!is_mutable).then_some(())?,
                Action::Drop => self
                    .only_frees_memory(future, argument.ty.as_ref()?)
                    .then_some(())?,
                Action::Call(call) => {
                    let (callee, index) = self.parameter(future, call, read.variable)?;
                    callees
                        .extend(Some(callee.name.clone()).filter(|name| !callees.contains(name)));
                    self.lend(callee, index, changes, callees)?;
                }
                Action::Pass if read.is_whole => _ = statement.overwrites()?,
                _ => (!read.is_moved).then_some(())?,
            }
        }
        Some(())
    }

    /// The user's async fn that `call` calls, and its slot that takes `argument`.
    fn parameter(
        &self,
        caller: &Future,
        call: &Call,
        argument: Variable,
    ) -> Option<(&Future, usize)> {
        let mut callees = caller
            .held()
            .into_iter()
            .map(|id| &self.program[id])
            .filter(|held| {
                held.is_own()
                    && held.name.form == Form::Fn
                    && held.name.item.last_name() == Some(&call.name)
            });
        let callee = callees
            .next()
            .filter(|_| call.makes_future && callees.next().is_none())?;
        let position = call.arguments.iter().position(|it| *it == Some(argument));
        let (index, _) = arguments(callee).find(|(_, slot)| slot.capture == position)?;
        Some((callee, index))
    }

    pub(in crate::analysis) fn boxed_arguments(&self, future: &Future) -> Vec<Candidate> {
        let is_free_to_change = match future.name.form {
            Form::Fn => self
                .code
                .signature(future)
                .is_some_and(|it| !it.is_of_trait),
            _ => true,
        };
        let boxed = |(index, slot): (usize, &Slot)| {
            self.code
                .declares(slot.location.as_ref()?, &slot.name)
                .then_some(())?;
            let flow = &self.body(future)?.flow;
            let copies = Moves::new(flow).copies(Variable::Captured(slot.capture?));
            (!Liveness::new(flow).is_exposed(&copies)).then_some(())?;
            Some(Candidate {
                remedy: Remedy::Heap {
                    value: Value::of(future, slot),
                    is_argument: true,
                },
                changes: indirect(future, index, |slot| is_among(slot, &copies)),
            })
        };
        match is_free_to_change && !future.is_folded && self.code.can_allocate(future) {
            true => self.large_arguments(future).filter_map(boxed).collect(),
            false => Vec::new(),
        }
    }

    fn large_arguments<'f>(&self, future: &'f Future) -> impl Iterator<Item = (usize, &'f Slot)> {
        arguments(future).filter(|(_, slot)| {
            slot.size >= SMALLEST_VALUE && !self.program.is_mostly_futures(slot)
        })
    }
}

fn arguments(future: &Future) -> impl Iterator<Item = (usize, &Slot)> {
    let slots = future.slots.iter().enumerate();
    slots.filter(|(_, slot)| slot.kind == SlotKind::Captured)
}

/// Makes pointers of an argument and its copies.
fn indirect(future: &Future, argument: usize, is_copy: impl Fn(&Slot) -> bool) -> Changes {
    let slots = future.slots.iter().enumerate();
    let copies = slots.filter(|(index, slot)| *index == argument || is_copy(slot));
    copies
        .map(|(index, _)| (future.id, Change::Indirect(index)))
        .collect()
}
