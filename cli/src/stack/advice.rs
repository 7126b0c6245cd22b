//! What to do about a root's large frames, in the remedies that `explain` gives for futures.

use std::collections::HashMap;
use std::rc::Rc;

use super::held::Sizes;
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
#[derive(Default)]
struct Plan {
    remedies: Vec<Remedy>,
    cost: Option<Cost>,
    /// Of the heaviest path.
    saves: u64,
    /// What they leave on the stack of what they save.
    keeps: u64,
}

/// A slot that is worth a remedy.
struct Burden<'a> {
    frame: &'a Frame,
    slot: &'a Slot,
    future: Option<&'a Future>,
    /// What it adds to the heaviest path: nothing if it is on another.
    bytes: u64,
}

/// Names the futures in the root's slots, and advises. All that cures about as well as the best
/// comes first, the cheapest of it foremost.
pub(crate) fn advise(root: &mut Root, advisor: &Advisor) -> Vec<Advice> {
    let sizes = Sizes::of(advisor.program);
    for step in &mut root.path {
        let held = sizes.held_in(&step.frame);
        for (slot, future) in Rc::make_mut(&mut step.frame).slots.iter_mut().zip(held) {
            slot.future = future
                .map(|it| it.name.for_all_instantiations())
                .or(slot.future.take());
        }
    }
    let burdens = burdens(root, &sizes);
    let values = on_the_heap(&burdens);
    let plans = [
        split(root, &sizes),
        for_futures(&burdens, |future| advisor.box_away(future)).and(&values),
        for_futures(&burdens, |future| without_boxes(advisor.advise(future))).and(&values),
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

impl Root {
    /// The frames that need a cure, each with whether it is on the heaviest path.
    fn frames(&self) -> impl Iterator<Item = (&Frame, bool)> + Clone {
        let on_path = self.path.iter().map(|step| (&*step.frame, true));
        on_path.chain(
            self.other_large_frames
                .iter()
                .map(|frame| (&**frame, false)),
        )
    }
}

fn burdens<'a>(root: &'a Root, sizes: &Sizes<'a>) -> Vec<Burden<'a>> {
    // Copies of one value, each small, can add up over many frames.
    let mut totals: HashMap<u32, u64> = HashMap::new();
    for slot in root.frames().flat_map(|(frame, _)| &frame.slots) {
        *totals.entry(slot.size.ilog2()).or_default() += slot.size;
    }
    let mut burdens = Vec::new();
    for (frame, is_on_path) in root.frames() {
        let (all, room) = (frame.slot_bytes(), frame.bytes.unwrap_or(0));
        for (slot, future) in frame.slots.iter().zip(sizes.held_in(frame)) {
            // An optimiser lets slots share their room.
            let share = u128::from(slot.size) * u128::from(room.min(all)) / u128::from(all);
            let bytes = if is_on_path { share as u64 } else { 0 };
            if totals[&slot.size.ilog2()] * SMALLEST_SHARE >= root.bytes {
                burdens.push(Burden {
                    frame,
                    slot,
                    future,
                    bytes,
                });
            }
        }
    }
    burdens
}

/// An unoptimised frame has room for all its arms at once.
fn split(root: &Root, sizes: &Sizes) -> Plan {
    let mut plan = Plan::default();
    for (frame, is_on_path) in root.frames() {
        let bytes = frame.slot_bytes().min(frame.bytes.unwrap_or(0));
        let arms = (bytes / frame.heaviest_arm.max(1)) as usize;
        let futures = frame.slots.iter().filter(|slot| slot.future.is_some());
        // A future that is awaited in place is still copied, whichever fn makes it.
        let largest = futures.map(|slot| slot.size).max();
        if let Some(function) = frame.function()
            && arms >= FEWEST_ARMS
            && bytes * SMALLEST_SHARE >= root.bytes
            && largest.is_none_or(|size| !sizes.is_kept_by(frame, size))
        {
            let saves = if is_on_path {
                bytes - frame.heaviest_arm
            } else {
                0
            };
            plan.add(
                &[Remedy::SplitArms { function, arms }],
                Some(Cost::Nothing),
                saves,
            );
        }
    }
    plan
}

fn for_futures(burdens: &[Burden], advise: impl Fn(&Future) -> Option<Advice>) -> Plan {
    let mut plan = Plan::default();
    let mut known: HashMap<FutureId, Option<Advice>> = HashMap::new();
    for (future, bytes) in burdens.iter().filter_map(|it| Some((it.future?, it.bytes))) {
        if let Some(advice) = known.entry(future.id).or_insert_with(|| advise(future)) {
            let saves = future.size.saturating_sub(advice.predicted);
            let share = u128::from(bytes) * u128::from(saves) / u128::from(future.size);
            plan.add(&advice.remedies, Some(advice.cost), share as u64);
            let is_vec = |it: &Remedy| matches!(it, Remedy::Heap { value, .. } if value.is_array());
            if !advice.remedies.iter().all(is_vec) {
                plan.keeps = plan.keeps.max(saves * COPIES);
            }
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

/// Each plain value is advised on where the user makes it, and once for all its copies.
fn on_the_heap(burdens: &[Burden]) -> Plan {
    let values = burdens
        .iter()
        .filter(|it| it.future.is_none() && it.slot.future.is_none());
    let clarity = |it: &Burden| {
        (
            it.slot.producer.is_some(),
            it.slot.variable.is_some(),
            it.slot.location.is_some(),
        )
    };
    let mut clearest: HashMap<u64, &Burden> = HashMap::new();
    for value in values.clone() {
        let known = clearest.entry(value.slot.size).or_insert(value);
        *known = std::cmp::max_by_key(value, *known, |it| clarity(it));
    }
    let mut plan = Plan::default();
    for value in values {
        let clearest = clearest[&value.slot.size];
        let is_copy = value.slot.producer.is_none()
            && (value.slot.variable.is_none() || clearest.slot.producer.is_some());
        let Burden { frame, slot, .. } = if is_copy { clearest } else { value };
        if slot.location.is_some()
            && slot
                .producer
                .as_ref()
                .is_none_or(|name| name.krate.is_some())
        {
            let made = Value {
                name: slot.variable.clone(),
                ty: None,
                size: slot.size,
                location: slot.location.clone(),
                owner: frame.name.clone(),
            };
            let remedy = Remedy::BuildOnHeap {
                value: made,
                producer: slot.producer.clone(),
            };
            plan.add(
                &[remedy],
                Some(Cost::Allocation(Frequency::Always)),
                value.bytes,
            );
        }
    }
    plan
}

impl Plan {
    fn add(&mut self, remedies: &[Remedy], cost: Option<Cost>, saves: u64) {
        for remedy in remedies {
            if !self.remedies.iter().any(|known| known.is_same_edit(remedy)) {
                self.remedies.push(remedy.clone());
            }
        }
        self.cost = self.cost.max(cost);
        self.saves += saves;
    }

    fn and(mut self, other: &Plan) -> Plan {
        self.add(&other.remedies, other.cost, other.saves);
        self
    }
}

impl Frame {
    fn slot_bytes(&self) -> u64 {
        self.slots.iter().map(|slot| slot.size).sum()
    }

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
