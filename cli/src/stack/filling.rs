//! What fills a frame: its slots, grouped by size.

use std::cmp::Reverse;

use indexmap::IndexSet;

use super::{Frame, Slot};
use crate::model::Location;
use crate::name::Name;

/// Slots of about one size, largest first. Most often they are copies of a value, or the arms of a
/// `match`.
pub(crate) struct Filling<'a> {
    pub slots: Vec<&'a Slot>,
    /// What they take of the frame. An optimiser lets slots share their room.
    pub bytes: u64,
}

impl Frame {
    /// Those that take at least a tenth of it, largest first.
    pub(crate) fn fillings(&self) -> Vec<Filling<'_>> {
        let frame = self.bytes.unwrap_or(0);
        let mut slots = Vec::from_iter(&self.slots);
        slots.sort_by_key(|slot| (Reverse(slot.size), slot.location.is_none(), &slot.location));
        let mut fillings: Vec<Filling> = Vec::new();
        for slot in slots {
            match fillings
                .last_mut()
                .filter(|last| slot.size * 10 >= last.size() * 9)
            {
                Some(last) => last.slots.push(slot),
                None => fillings.push(Filling {
                    slots: vec![slot],
                    bytes: 0,
                }),
            }
        }
        for filling in &mut fillings {
            filling.bytes = frame.min(filling.slots.iter().map(|slot| slot.size).sum());
        }
        fillings.retain(|filling| filling.bytes * 10 >= frame);
        fillings.sort_by_key(|filling| Reverse(filling.bytes));
        fillings
    }
}

impl Filling<'_> {
    /// Of the largest.
    pub(crate) fn size(&self) -> u64 {
        self.slots[0].size
    }

    /// How many of them the frame has room for at once.
    pub(crate) fn count(&self) -> usize {
        let smallest = self.slots[self.slots.len() - 1].size;
        self.slots
            .len()
            .min((self.bytes / smallest).max(1) as usize)
    }

    pub(crate) fn futures(&self) -> IndexSet<&Name> {
        self.slots.iter().flat_map(|slot| &slot.future).collect()
    }

    pub(crate) fn producers(&self) -> IndexSet<&Name> {
        self.slots.iter().flat_map(|slot| &slot.producer).collect()
    }

    pub(crate) fn variables(&self) -> IndexSet<&str> {
        self.slots
            .iter()
            .filter_map(|slot| slot.variable.as_deref())
            .collect()
    }

    /// Where the user can see one of them: at best, where it is made.
    pub(crate) fn location(&self) -> Option<&Location> {
        let located = self.slots.iter().filter(|slot| slot.location.is_some());
        let clearest =
            located.min_by_key(|slot| (slot.producer.is_none(), slot.variable.is_none()));
        clearest?.location.as_ref()
    }
}
