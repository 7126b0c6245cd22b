//! What takes up the bytes of a future's states, as its author sees them.

use std::cmp::Reverse;

use crate::model::{Future, Location, Program, Slot, SlotKind, State};

/// One state of a future, with that of any block that a macro wraps it in.
pub(crate) struct Contents<'a> {
    pub location: Option<&'a Location>,
    /// The parts and the overhead together.
    pub size: u64,
    /// Largest first.
    pub parts: Vec<Part<'a>>,
    /// The tag that says which state it is in, drop flags, padding, and a macro's wrapper types.
    pub overhead: u64,
    /// Whether this is the state that sets the future's size.
    pub is_largest: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Part<'a> {
    /// The future, or the block folded into it, that has the slot.
    pub layer: &'a Future,
    pub slot: &'a Slot,
    /// Whether the room is only set aside here for a value of other states.
    pub is_reserved: bool,
}

impl Program {
    /// The contents at each await, or before the first poll if there is none.
    pub(crate) fn contents<'a>(&'a self, future: &'a Future) -> Vec<Contents<'a>> {
        let body = self.innermost(future);
        let states = match &body.states[..] {
            [] => std::slice::from_ref(&body.start),
            states => states,
        };
        let largest = body.largest_state();
        let contents = |state| self.contents_in(future, state, std::ptr::eq(state, largest));
        states.iter().map(contents).collect()
    }

    pub(crate) fn largest_contents<'a>(&'a self, future: &'a Future) -> Contents<'a> {
        self.contents_in(future, self.innermost(future).largest_state(), true)
    }

    /// The layer that has the user's code.
    pub(crate) fn innermost<'a>(&'a self, future: &'a Future) -> &'a Future {
        self.layers(future).last().unwrap_or(future)
    }

    /// The largest future stored in `slot`.
    pub(crate) fn heaviest_in(&self, slot: &Slot) -> Option<&Future> {
        let stored = slot.futures.iter().map(|id| &self[*id]);
        stored.max_by_key(|future| future.size)
    }

    fn contents_in<'a>(
        &'a self,
        future: &'a Future,
        state: &'a State,
        is_largest: bool,
    ) -> Contents<'a> {
        let mut parts: Vec<Part> = Vec::new();
        for layer in self.layers(future) {
            let state = layer.body.map_or(state, |_| layer.largest_state());
            let is_body = |slot: &Slot| layer.body.is_some_and(|id| slot.futures.contains(&id));
            let all = state.slots().enumerate().map(|(position, index)| Part {
                layer,
                slot: &layer.slots[index],
                is_reserved: position >= state.live.len(),
            });
            // A second copy of the body is a part like any other.
            let mut all: Vec<Part> = all.collect();
            if let Some(at) = all.iter().position(|part| is_body(part.slot)) {
                all.remove(at);
            }
            parts.extend(
                all.iter()
                    .filter(|part| part.slot.kind != SlotKind::DropFlag),
            );
        }
        parts.sort_by_key(|part| Reverse(part.slot.size));

        let body = self.innermost(future);
        let unused = body
            .size
            .saturating_sub(state.end.next_multiple_of(body.align));
        let size = future.size - if is_largest { 0 } else { unused };
        let held: u64 = parts.iter().map(|part| part.slot.size).sum();
        Contents {
            location: state.location.as_ref(),
            size,
            parts,
            overhead: size.saturating_sub(held),
            is_largest,
        }
    }
}
