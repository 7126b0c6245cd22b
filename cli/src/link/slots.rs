//! Gives each field of a layout its type and source line, and finds what each state has room for.

use std::collections::HashMap;

use super::hidden;
use super::placement::Found;
use super::sizes::{Instance, Sizes};
use crate::model::{Future, Location, Slot, SlotKind, State};
use crate::parse::layouts::{Field, Layout, Variant};
use crate::parse::outline::{AWAITED, Outline, Saved};
use crate::ty::Type;

/// How the sizes name a temporary, before its index among the saved locals.
const TEMPORARY: &str = ".coroutine_field";

pub(super) fn arrange(
    future: &mut Future,
    instance: &Instance,
    found: Option<&Found>,
    sizes: &Sizes,
) {
    let mut builder = Builder {
        instance,
        found,
        sizes,
        slots: Vec::new(),
        offsets: Vec::new(),
        indices: HashMap::new(),
    };
    let unresumed = instance.layout.variants.first();
    let mut start = unresumed.map_or_else(State::default, |variant| builder.state(variant, &[]));
    let mut states: Vec<State> = (instance.awaits().enumerate())
        .map(|(index, variant)| {
            let held = builder
                .outline()
                .and_then(|outline| outline.awaits.get(index));
            builder.state(variant, held.map_or(&[], Vec::as_slice))
        })
        .collect();

    let unshared = builder.unshared();
    for state in states.iter_mut().chain([&mut start]) {
        let is_inside = |slot: &usize| builder.end(*slot) <= state.end;
        let inside = unshared.iter().copied().take_while(is_inside);
        state.reserved = inside.filter(|slot| !state.live.contains(slot)).collect();
    }
    // A compact fn's wrapper has a tag after the block, or else more room for the arguments.
    let Layout { size, align, .. } = instance.layout;
    if let Some(block_size) = instance.block_size.filter(|it| *it < size) {
        states.iter_mut().for_each(|state| state.end += 1);
        let largest = states.iter_mut().max_by_key(|state| state.end);
        match largest.filter(|_| (block_size + 1).next_multiple_of(align) == size) {
            Some(state) => state.end = block_size + 1,
            None => start.end = size,
        }
    }
    future.align = align;
    (future.slots, future.start, future.states) = (builder.slots, start, states);
}

/// The kind and name of a saved local's slot.
pub(super) fn classify(name: Option<&str>, is_bool: bool) -> (SlotKind, &str) {
    match name {
        Some(AWAITED) => (SlotKind::Awaited, "await"),
        Some(name) => (SlotKind::Local, name),
        None if is_bool => (SlotKind::DropFlag, "drop flag"),
        None => (SlotKind::Temporary, "temporary"),
    }
}

pub(super) fn locate(saved: &Saved) -> Location {
    let mut location = Location::from(&saved.span);
    // The `.await` is at the end of what can be a long expression.
    if saved.name.as_deref() == Some(AWAITED) {
        location.line = saved.span.end_line;
    }
    location
}

pub(super) fn await_location(live: &[usize], slots: &[Slot]) -> Option<Location> {
    let mut live = live.iter().map(|slot| &slots[*slot]);
    live.rfind(|slot| slot.kind == SlotKind::Awaited)?
        .location
        .clone()
}

struct Builder<'a> {
    instance: &'a Instance<'a>,
    found: Option<&'a Found>,
    sizes: &'a Sizes<'a>,
    slots: Vec<Slot>,
    offsets: Vec<u64>,
    /// A value that lives through several states is listed in each.
    indices: HashMap<(&'a Field<'a>, Option<usize>), usize>,
}

impl<'a> Builder<'a> {
    fn outline(&self) -> Option<&'a Outline> {
        Some(&self.found?.definition.outline)
    }

    /// `held` are the indices of the state's saved locals in the outline.
    fn state(&mut self, variant: &'a Variant<'a>, held: &[usize]) -> State {
        let saved = self.pair(&variant.fields, held);
        let fields = variant.fields.iter().zip(saved);
        let live: Vec<usize> = fields
            .map(|(field, saved)| self.slot(field, saved))
            .collect();
        let ends = live.iter().map(|slot| self.end(*slot));
        State {
            location: await_location(&live, &self.slots),
            end: ends.fold(variant.size, u64::max),
            live,
            reserved: Vec::new(),
        }
    }

    /// The saved local that each field is. Where names are shadowed, the types' sizes decide.
    fn pair(&self, fields: &[Field], held: &[usize]) -> Vec<Option<usize>> {
        let mut paired = vec![None; fields.len()];
        let Some(outline) = self.outline() else {
            return paired;
        };
        let name_of = |saved: usize| match &outline.saved[saved].name {
            Some(name) => name.clone(),
            None => format!("{TEMPORARY}{saved}"),
        };
        let mut namesakes: HashMap<String, Vec<usize>> = HashMap::new();
        for saved in held {
            namesakes.entry(name_of(*saved)).or_default().push(*saved);
        }
        let size_of = |saved: &usize| self.sizes.size_of(&self.saved_type(*saved)?);
        for is_last_round in [false, true] {
            for (field, paired) in fields.iter().zip(&mut paired) {
                let unpaired = paired.is_none() && !field.is_captured;
                let Some(left) = namesakes.get_mut(field.name).filter(|_| unpaired) else {
                    continue;
                };
                let is_alike = |saved: &usize| self.saved_type(*saved) == self.saved_type(left[0]);
                let choice = if left.len() == 1 || (is_last_round && left.iter().all(is_alike)) {
                    (!left.is_empty()).then_some(0)
                } else {
                    left.iter()
                        .position(|saved| size_of(saved) == Some(field.size))
                };
                *paired = choice.map(|at| left.remove(at));
            }
        }
        paired
    }

    fn saved_type(&self, saved: usize) -> Option<Type> {
        let arguments = &self.found?.matched.arguments;
        let declared = self.outline()?.saved[saved].ty.as_ref()?;
        Some(declared.rewrite(&|piece| arguments.get(piece).cloned()))
    }

    fn slot(&mut self, field: &'a Field<'a>, saved: Option<usize>) -> usize {
        if let Some(index) = self.indices.get(&(field, saved)) {
            return *index;
        }
        let name = Some(field.name).filter(|name| !name.starts_with(TEMPORARY));
        let (kind, name) = match field.is_captured {
            true => (SlotKind::Captured, field.name),
            false => classify(name, field.ty == Some("bool")),
        };
        let (ty, location) = match kind {
            SlotKind::Captured => self.capture(field),
            _ => self.local(field, saved),
        };
        let futures = ty
            .iter()
            .flat_map(|ty| self.sizes.futures_in(ty, field.size));
        self.slots.push(Slot {
            name: hidden::variable_as_written(name).to_owned(),
            kind,
            futures: futures.collect(),
            ty: ty.map(|ty| hidden::type_as_written(&ty)),
            size: field.size,
            location,
            saved,
            capture: self.capture_index(field),
        });
        self.offsets.push(field.offset);
        self.indices.insert((field, saved), self.slots.len() - 1);
        self.slots.len() - 1
    }

    fn local(&self, field: &Field, saved: Option<usize>) -> (Option<Type>, Option<Location>) {
        let ty = field.ty.and_then(Type::parse);
        let location = self
            .outline()
            .zip(saved)
            .map(|(outline, saved)| locate(&outline.saved[saved]));
        (ty.or_else(|| self.saved_type(saved?)), location)
    }

    fn capture_index(&self, field: &Field) -> Option<usize> {
        let mut captures = self
            .outline()
            .filter(|_| field.is_captured)?
            .captures
            .iter();
        Some(*captures.find(|(_, capture)| capture.name == field.name)?.0)
    }

    /// The captured types are in the order of the captures; the fields are in that of their offsets.
    fn capture(&self, field: &Field) -> (Option<Type>, Option<Location>) {
        let types = &self.instance.ty.captures;
        let captures = self
            .outline()
            .into_iter()
            .flat_map(|outline| &outline.captures);
        let mut namesakes = captures.filter(|(_, capture)| capture.name == field.name);
        if let (Some((index, capture)), None) = (namesakes.next(), namesakes.next()) {
            return (
                types.get(*index).cloned(),
                Some(Location::from(&capture.span)),
            );
        }
        let has_size = |ty: &&Type| self.sizes.size_of(ty) == Some(field.size);
        let mut fitting = types.iter().filter(|ty| types.len() == 1 || has_size(ty));
        let first = fitting.next();
        (
            first
                .filter(|first| fitting.all(|ty| ty == *first))
                .cloned(),
            None,
        )
    }

    fn end(&self, slot: usize) -> u64 {
        self.offsets[slot] + self.slots[slot].size
    }

    /// The slots whose bytes no other slot shares, by offset. rustc sets room aside in every
    /// state for a local that is alive in more than one.
    fn unshared(&self) -> Vec<usize> {
        let mut slots: Vec<usize> = (0..self.slots.len()).collect();
        slots.retain(|slot| self.slots[*slot].size > 0);
        slots.sort_by_key(|slot| self.offsets[*slot]);
        let mut unshared = Vec::new();
        let mut covered = 0;
        for (at, slot) in slots.iter().copied().enumerate() {
            let next = slots
                .get(at + 1)
                .map_or(u64::MAX, |next| self.offsets[*next]);
            if covered <= self.offsets[slot] && self.end(slot) <= next {
                unshared.push(slot);
            }
            covered = covered.max(self.end(slot));
        }
        unshared
    }
}
