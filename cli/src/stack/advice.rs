//! What to do about a root's large frames, in the remedies that `explain` gives for futures.

use std::collections::HashMap;
use std::rc::Rc;

use super::filling::{Filling, candidates};
use super::{Frame, Root, Slot};
use crate::analysis::advice::Advice;
use crate::analysis::advisor::Advisor;
use crate::analysis::remedy::{Cost, Function, Remedy, Value};
use crate::analysis::routes::Frequency;
use crate::model::{Future, FutureId};

/// Less than one part in this many of the need is not worth a change.
const SMALLEST_SHARE: u64 = 20;
/// With fewer slots, a frame is not one of many arms.
const FEWEST_ARMS: usize = 4;
/// A dev build makes about this many copies of a future on its way into a box.
const COPIES: u64 = 2;

/// Remedies, and what they do to the frames.
#[derive(Clone, Default)]
struct Plan {
    remedies: Vec<Remedy>,
    cost: Option<Cost>,
    /// Of the heaviest path.
    saves: u64,
    /// What they leave on the stack of what they save.
    keeps: u64,
}

/// A frame that needs a remedy.
struct Case<'a> {
    frame: &'a Frame,
    is_on_path: bool,
    /// Its fillings that matter, each slot with the future in it.
    fillings: Vec<(Filling<'a>, Vec<Option<&'a Future>>)>,
}

/// Names the futures in the root's slots, and advises. All that cures about as well as the best
/// comes first, the cheapest of it foremost.
pub(crate) fn advise(root: &mut Root, advisor: &Advisor) -> Vec<Advice> {
    let futures = candidates(advisor.program);
    for step in &mut root.path {
        let held = step
            .frame
            .slots
            .iter()
            .map(|slot| step.frame.future_in(slot, &futures));
        let held = Vec::from_iter(held);
        for (slot, future) in Rc::make_mut(&mut step.frame).slots.iter_mut().zip(held) {
            slot.future = future
                .map(|future| future.name.for_all_instantiations())
                .or(slot.future.take());
        }
    }
    let on_path = root.path.iter().map(|step| (&step.frame, true));
    let frames = on_path.chain(root.other_large_frames.iter().map(|frame| (frame, false)));
    // Copies of one value, each small, can add up over many frames.
    let mut totals: HashMap<u64, u64> = HashMap::new();
    for filling in frames.clone().flat_map(|(frame, _)| frame.fillings()) {
        *totals.entry(filling.size()).or_default() += filling.bytes;
    }
    let cases = Vec::from_iter(frames.map(|(frame, is_on_path)| {
        let fillings = frame
            .fillings()
            .into_iter()
            .filter(|it| totals[&it.size()] * SMALLEST_SHARE >= root.bytes);
        let fillings = fillings.map(|filling| {
            let held = filling
                .slots
                .iter()
                .map(|slot| frame.future_in(slot, &futures))
                .collect();
            (filling, held)
        });
        Case {
            frame,
            is_on_path,
            fillings: fillings.collect(),
        }
    }));

    let values = on_the_heap(&cases);
    let plans = [
        split(&cases, &futures),
        for_futures(&cases, |future| advisor.box_away(future)).and(&values),
        for_futures(&cases, |future| without_boxes(advisor.advise(future))).and(&values),
    ];
    let mut advice: Vec<Advice> = Vec::new();
    for Plan {
        remedies,
        cost,
        saves,
        keeps,
    } in plans
    {
        let predicted = root.bytes.saturating_sub(saves) + keeps;
        let is_new = advice.iter().all(|other| other.remedies != remedies);
        if let Some(cost) =
            cost.filter(|_| is_new && predicted + root.bytes / SMALLEST_SHARE <= root.bytes)
        {
            advice.push(Advice {
                remedies,
                cost,
                branch: None,
                predicted,
            });
        }
    }
    let least = advice.iter().map(|it| it.predicted).min().unwrap_or(0);
    let limit = root
        .limit
        .map(|limit| limit.bytes)
        .filter(|limit| *limit >= least);
    let enough =
        (least + (root.bytes / 5).min(Root::HARMLESS * 3 / 4)).min(limit.unwrap_or(u64::MAX));
    advice.sort_by_key(|it| (it.predicted.max(enough), it.cost));
    advice
}

/// An unoptimised frame has room for all its arms at once.
fn split(cases: &[Case], futures: &[&Future]) -> Plan {
    let mut plan = Plan::default();
    for case @ Case {
        frame, fillings, ..
    } in cases
    {
        let (Some((filling, _)), Some(function)) = (fillings.first(), frame.function()) else {
            continue;
        };
        let slots = frame
            .slots
            .iter()
            .map(|slot| slot.size)
            .sum::<u64>()
            .min(frame.bytes.unwrap_or(0));
        let saves = slots.saturating_sub(frame.heaviest_arm);
        let arms = (slots / frame.heaviest_arm.max(1)) as usize;
        // A future that is awaited in place is still copied, whichever fn makes it.
        let awaits_in_place = frame.is_async
            && !filling.futures().is_empty()
            && futures
                .iter()
                .any(|own| own.name.is_of_same_fn(&frame.name) && own.size >= filling.size());
        if arms >= FEWEST_ARMS && !awaits_in_place {
            let remedy = Remedy::SplitArms { function, arms };
            plan.add(case, &[remedy], Cost::Nothing, saves);
        }
    }
    plan
}

fn for_futures(cases: &[Case], advise: impl Fn(&Future) -> Option<Advice>) -> Plan {
    let mut plan = Plan::default();
    let mut known: HashMap<FutureId, Option<Advice>> = HashMap::new();
    let mut wanted = Vec::new();
    for case in cases {
        for (filling, held) in &case.fillings {
            let share = filling.bytes / held.len() as u64;
            wanted.extend(held.iter().flatten().map(|future| (case, *future, share)));
        }
    }
    for (case, future, share) in wanted {
        if let Some(advice) = known.entry(future.id).or_insert_with(|| advise(future)) {
            let saves = future.size - advice.predicted.min(future.size);
            plan.add(case, &advice.remedies, advice.cost, saves.min(share));
            let is_off_stack = advice
                .remedies
                .iter()
                .all(|it| matches!(it, Remedy::Heap(value) if value.is_array()));
            plan.keeps = plan
                .keeps
                .max(if is_off_stack { 0 } else { saves * COPIES });
        }
    }
    plan
}

/// A future that is too large to build on the stack at all must lose its values.
fn without_boxes(advice: Vec<Advice>) -> Option<Advice> {
    let is_box = |it: &Remedy| matches!(it, Remedy::AutoBox { .. } | Remedy::BoxCall { .. });
    let others = advice
        .into_iter()
        .filter(|it| !it.remedies.iter().any(is_box));
    others.min_by_key(|it| it.predicted)
}

/// Each value is advised on where it is made, and once for all its copies.
fn on_the_heap(cases: &[Case]) -> Plan {
    let mut values: Vec<(&Case, &Slot, u64)> = Vec::new();
    for case in cases {
        for (filling, held) in &case.fillings {
            let plain = filling
                .slots
                .iter()
                .zip(held)
                .filter(|(slot, held)| held.is_none() && slot.future.is_none());
            values.extend(plain.map(|(slot, _)| (case, *slot, filling.bytes / held.len() as u64)));
        }
    }
    let mut plan = Plan::default();
    for (case, slot, share) in &values {
        let clarity = |slot: &Slot| (slot.producer.is_some(), slot.variable.is_some());
        let copies = values
            .iter()
            .filter(|(_, other, _)| other.size == slot.size && other.location.is_some());
        let origin = match slot.producer.is_some() || slot.variable.is_some() {
            true => copies
                .filter(|(_, other, _)| {
                    std::ptr::eq(*other, *slot)
                        || (other.producer.is_some()
                            && (slot.producer.is_none() || other.producer == slot.producer))
                })
                .rev()
                .max_by_key(|(_, other, _)| clarity(other)),
            false => copies.rev().max_by_key(|(_, other, _)| clarity(other)),
        };
        if let Some((holder, origin, _)) = origin {
            let value = Value {
                name: origin.variable.clone(),
                ty: None,
                size: origin.size,
                location: origin.location.clone(),
                owner: holder.frame.name.clone(),
            };
            let remedy = Remedy::BuildOnHeap {
                value,
                producer: origin.producer.clone(),
            };
            plan.add(case, &[remedy], Cost::Allocation(Frequency::Always), *share);
        }
    }
    plan
}

impl Plan {
    fn add(&mut self, case: &Case, remedies: &[Remedy], cost: Cost, saves: u64) {
        self.include(remedies, Some(cost));
        self.saves += if case.is_on_path { saves } else { 0 };
    }

    fn and(mut self, other: &Plan) -> Plan {
        self.include(&other.remedies, other.cost);
        self.saves += other.saves;
        self
    }

    fn include(&mut self, remedies: &[Remedy], cost: Option<Cost>) {
        for remedy in remedies {
            if !self.remedies.iter().any(|known| known.is_same_edit(remedy)) {
                self.remedies.push(remedy.clone());
            }
        }
        self.cost = self.cost.max(cost);
    }
}

impl Frame {
    /// If the user can edit it.
    fn function(&self) -> Option<Function> {
        let location = self
            .location
            .clone()
            .filter(|_| self.name.krate.is_some())?;
        Some(Function {
            name: self.name.clone(),
            location,
        })
    }
}
