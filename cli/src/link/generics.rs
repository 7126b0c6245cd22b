//! Keeps track of which generic items are instantiated, so that the others are listed by a bound.

use std::collections::HashMap;

use super::crates::Owner;
use super::futures::Futures;
use crate::model::FutureId;
use crate::span::Span;
use crate::ty::Path;

/// An item as it is written. A library and its unit tests each have a copy of it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Item {
    pub owner: Owner,
    pub path: Path,
    pub span: Span,
}

#[derive(Default)]
pub(super) struct Generics {
    /// The size up to which each item's instantiations vouch for it.
    covered: HashMap<Item, u64>,
    bounds: HashMap<Item, Vec<FutureId>>,
}

impl Generics {
    /// One that was matched under another name may be another item's, so it hides no larger bound.
    pub(super) fn instantiate(&mut self, item: Item, size: u64, is_renamed: bool) {
        let covered = self.covered.entry(item).or_default();
        *covered = if is_renamed {
            size.max(*covered)
        } else {
            u64::MAX
        };
    }

    pub(super) fn needs_bound(&self, item: &Item) -> bool {
        self.covered.get(item) != Some(&u64::MAX)
    }

    pub(super) fn bound(&mut self, item: Item, bound: FutureId) {
        self.bounds.entry(item).or_default().push(bound);
    }

    /// Lists the bound of each item that no crate instantiates.
    pub(super) fn list(self, futures: &mut Futures) {
        for (item, ids) in self.bounds {
            let largest = ids.into_iter().max_by_key(|id| futures.get(*id).size);
            if let Some(bound) = largest.map(|id| futures.get(id)) {
                bound.is_unlisted &= self.covered.get(&item).is_some_and(|it| bound.size <= *it);
            }
        }
    }
}
