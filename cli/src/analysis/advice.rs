//! What to change to make a future smaller, and how small each change would make it.

use std::collections::BTreeMap;

use super::contents::Part;
use super::explain::Link;
use super::resize::{Change, Resizer};
use crate::model::{Future, FutureId, Program, Slot, SlotKind, State};
use crate::parse::flow::Flow;

/// Smaller values are not worth a change.
const SMALLEST_VALUE: u64 = 64;
/// Nor is less than one part in this many of the future.
const SMALLEST_SHARE: u64 = 20;
const MOST_VALUE_FIXES: usize = 3;
const MOST_BOXING_FIXES: usize = 2;

pub(crate) struct Advice<'a> {
    pub fix: Fix<'a>,
    /// The explained future's size with this fix alone.
    pub predicted: u64,
}

pub(crate) enum Fix<'a> {
    /// End the scope of a local before the await that does not need it.
    Scope {
        part: Part<'a>,
        before: &'a State,
        /// Whether it is moved into the future that is awaited there.
        is_passed_on: bool,
    },
    /// Put a value on the heap.
    Heap(Part<'a>),
    /// Borrow an argument. The parts are all its copies, the outermost first.
    Borrow(Vec<Part<'a>>),
    /// Box futures. Several are listed when each alone would leave another as large.
    Box(Vec<&'a Future>),
}

pub(super) fn advise<'a>(
    program: &'a Program,
    chain: &[Link<'a>],
    flow_of: &dyn Fn(&Future) -> Option<Flow>,
) -> Vec<Advice<'a>> {
    let Some(target) = chain.first().map(|link| link.future) else {
        return Vec::new();
    };
    let resizer = Resizer::new(program);
    let best = |candidates: Vec<Candidate<'a>>, most: usize| {
        let predicted = candidates
            .into_iter()
            .filter_map(|Candidate { fix, changes }| {
                let predicted = resizer.apply(&changes).get(&target.id)?.size;
                let is_worthwhile = target.size - predicted >= target.size / SMALLEST_SHARE;
                is_worthwhile.then_some(Advice { fix, predicted })
            });
        let mut advice: Vec<_> = predicted.collect();
        advice.sort_by_key(|advice| advice.predicted);
        advice.truncate(most);
        advice
    };

    let editable = chain.iter().filter(|link| link.future.is_own());
    let parts: Vec<Part> = editable
        .flat_map(|link| program.largest_contents(link.future).parts)
        .filter(|part| part.slot.size >= SMALLEST_VALUE)
        .collect();
    let mut advice = best(value_fixes(program, &parts, flow_of), MOST_VALUE_FIXES);
    let mut boxing = best(boxing_fixes(program, &parts), MOST_BOXING_FIXES);
    // Boxing several is worth the allocations only if it does much better than any one change.
    let best_alone = advice
        .iter()
        .chain(&boxing)
        .map(|advice| advice.predicted)
        .min();
    let together = best(box_all_large(program, target).into_iter().collect(), 1);
    let is_much_better = |all: &Advice| best_alone.is_none_or(|alone| all.predicted * 2 <= alone);
    boxing.extend(together.into_iter().filter(is_much_better));
    advice.append(&mut boxing);
    advice.sort_by_key(|advice| advice.predicted);
    advice
}

struct Candidate<'a> {
    fix: Fix<'a>,
    changes: Vec<Change>,
}

fn indirect(part: &Part) -> Change {
    let (future, slot) = (part.layer.id, part.index);
    Change::Indirect { future, slot }
}

fn value_fixes<'a>(
    program: &'a Program,
    parts: &[Part<'a>],
    flow_of: &dyn Fn(&Future) -> Option<Flow>,
) -> Vec<Candidate<'a>> {
    let is_value = |part: &&Part| {
        let stored = program.heaviest_in(part.slot);
        stored.is_none_or(|future| future.size * 2 < part.slot.size)
    };
    let mut arguments: Vec<Vec<Part>> = Vec::new();
    let mut locals = Vec::new();
    let (captured, others): (Vec<Part>, Vec<Part>) =
        (parts.iter().filter(is_value)).partition(|part| part.slot.kind == SlotKind::Captured);
    for part in captured {
        // An argument that is passed on by value is stored again in the callee.
        let is_passed_on = |copies: &&mut Vec<Part>| {
            is_alike(copies[0].slot, part.slot)
                && copies.iter().all(|copy| copy.layer.id != part.layer.id)
        };
        match arguments.iter_mut().find(is_passed_on) {
            Some(copies) => copies.push(part),
            None => arguments.push(vec![part]),
        }
    }
    for part in others {
        // An async fn moves each argument into a local of the same name.
        let is_original = |copy: &Part| {
            copy.layer.id == part.layer.id
                && copy.slot.name == part.slot.name
                && copy.slot.size == part.slot.size
        };
        match arguments
            .iter_mut()
            .find(|copies| copies.iter().any(is_original))
        {
            Some(copies) => copies.push(part),
            None => locals.push(part),
        }
    }

    let borrow = |copies: Vec<Part<'a>>| Candidate {
        changes: copies.iter().map(indirect).collect(),
        fix: Fix::Borrow(copies),
    };
    let mut fixes: Vec<_> = arguments.into_iter().map(borrow).collect();
    let mut flows = BTreeMap::new();
    for part in locals {
        let flow = flows
            .entry(part.layer.id)
            .or_insert_with(|| flow_of(part.layer));
        let scope = flow.as_ref().and_then(|flow| scope(program, part, flow));
        fixes.push(scope.unwrap_or_else(|| Candidate {
            changes: vec![indirect(&part)],
            fix: Fix::Heap(part),
        }));
    }
    fixes
}

fn is_alike(slot: &Slot, other: &Slot) -> bool {
    slot.size == other.size && slot.ty.is_some() && slot.ty == other.ty
}

/// A scope helps if at most one await needs the local: beyond that, every state has room for it.
fn scope<'a>(program: &Program, part: Part<'a>, flow: &Flow) -> Option<Candidate<'a>> {
    let Part {
        layer, index, slot, ..
    } = part;
    if slot.kind == SlotKind::Awaited {
        return None;
    }
    let holding = layer.states.iter().enumerate();
    let (needed, needless): (Vec<_>, Vec<_>) = holding
        .filter(|(_, state)| state.live.contains(&index))
        .partition(|(at, _)| flow.is_needed(layer, slot, *at));
    let before = needless.first()?.1;
    let awaited = before
        .live
        .iter()
        .flat_map(|slot| &layer.slots[*slot].futures);
    let mut inside = awaited.flat_map(|id| &program[*id].slots);
    let is_passed_on =
        inside.any(|other| other.kind == SlotKind::Captured && is_alike(slot, other));
    let kept = needed.first().map(|(at, _)| *at);
    // Nor does it help if the one await that needs the local is about the largest anyway.
    let is_pointless = |at: usize| layer.states[at].end + slot.size / 2 > layer.size;
    (needed.len() <= 1 && !kept.is_some_and(is_pointless)).then(|| Candidate {
        fix: Fix::Scope {
            part,
            before,
            is_passed_on,
        },
        changes: vec![Change::Release {
            future: layer.id,
            slot: index,
            kept,
        }],
    })
}

fn boxing_fixes<'a>(program: &'a Program, parts: &[Part<'a>]) -> Vec<Candidate<'a>> {
    let stored = parts.iter().flat_map(|part| &part.slot.futures);
    let futures = distinct(program, stored, SMALLEST_VALUE);
    futures
        .into_iter()
        .map(|future| boxing(vec![future]))
        .collect()
}

/// Boxing every callee that is at least a quarter of `target`.
fn box_all_large<'a>(program: &'a Program, target: &'a Future) -> Option<Candidate<'a>> {
    let slots = &program.innermost(target).slots;
    let stored = slots.iter().flat_map(|slot| &slot.futures);
    let large = distinct(program, stored, SMALLEST_VALUE.max(target.size / 4));
    (target.is_own() && large.len() > 1).then(|| boxing(large))
}

/// The futures of at least `size` bytes, once each, largest first.
fn distinct<'a>(
    program: &'a Program,
    ids: impl Iterator<Item = &'a FutureId>,
    size: u64,
) -> Vec<&'a Future> {
    let mut futures: Vec<&Future> = ids.map(|id| &program[*id]).collect();
    futures.retain(|future| future.size >= size && !future.is_folded);
    futures.sort_by_cached_key(|future| (future.order(), future.id));
    futures.dedup_by_key(|future| future.id);
    futures
}

fn boxing(futures: Vec<&Future>) -> Candidate<'_> {
    Candidate {
        changes: futures
            .iter()
            .map(|future| Change::BoxFuture(future.id))
            .collect(),
        fix: Fix::Box(futures),
    }
}
