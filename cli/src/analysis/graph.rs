//! Which futures hold which, and which are instantiations of the same code.

use std::collections::BTreeSet;

use crate::model::{Future, FutureId, Location, Program, Slot};
use crate::name::Form;

/// What the instantiations of one fn or block have in common.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Definition {
    Written {
        location: Location,
        item: String,
        form: Form,
    },
    Unknown(FutureId),
}

impl Future {
    pub(crate) fn definition(&self) -> Definition {
        match self.location.clone() {
            Some(location) => Definition::Written {
                location,
                item: format!("{:#}", self.name.item),
                form: self.name.form,
            },
            None => Definition::Unknown(self.id),
        }
    }

    pub(super) fn held(&self) -> BTreeSet<FutureId> {
        let stored = self.slots.iter().flat_map(|slot| &slot.futures);
        stored.copied().collect()
    }
}

impl Program {
    /// For each future, those that store it.
    pub(super) fn holders(&self) -> Vec<Vec<FutureId>> {
        let mut holders = vec![Vec::new(); self.futures.len()];
        for future in &self.futures {
            for held in future.held() {
                holders[held.0].push(future.id);
            }
        }
        holders
    }

    /// `roots`, and all the futures that are stored in them at any depth.
    pub(super) fn inside(&self, roots: impl IntoIterator<Item = FutureId>) -> BTreeSet<FutureId> {
        let mut pending = Vec::from_iter(roots);
        let mut found = BTreeSet::new();
        while let Some(id) = pending.pop() {
            if found.insert(id) {
                pending.extend(self[id].held());
            }
        }
        found
    }

    /// Whether futures make up most of `slot`, so that they are at fault and not the value.
    pub(super) fn is_mostly_futures(&self, slot: &Slot) -> bool {
        let stored: u64 = slot.futures.iter().map(|id| self[*id].size).sum();
        stored > 0 && stored * 2 >= slot.size
    }
}
