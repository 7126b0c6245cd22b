//! The crates of a build, and which of them can have defined a path that one of them printed.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use crate::name::TargetKind;
use crate::ty::Path;

pub(super) const STANDARD_CRATES: [&str; 3] = ["std", "core", "alloc"];

/// An index among the crates. A library and its unit tests are two crates of one [`Owner`].
pub(super) type CrateId = usize;

pub(super) struct Crate {
    pub name: String,
    /// `None` unless its package is selected.
    pub owner: Option<Owner>,
    pub dependencies: Vec<CrateId>,
}

/// A cargo target of a selected package.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Owner {
    pub package: String,
    pub kind: TargetKind,
    pub crate_name: String,
}

pub(super) struct Crates {
    pub all: Vec<Crate>,
    reaches: Vec<OnceCell<BTreeSet<CrateId>>>,
}

/// Where an item can come from. rustc prints a foreign item by a public path, which starts with
/// the crate that defines it or with one that re-exports it.
pub(super) struct Origins {
    /// The crate that printed the path.
    pub viewer: CrateId,
    /// Whether the path can start inside that crate.
    pub is_local: bool,
    /// The crates that the path starts with.
    pub named: Vec<CrateId>,
}

impl Crates {
    pub(super) fn new(all: Vec<Crate>) -> Crates {
        let reaches = vec![OnceCell::new(); all.len()];
        Crates { all, reaches }
    }

    pub(super) fn owner(&self, krate: CrateId) -> Option<&Owner> {
        self.all[krate].owner.as_ref()
    }

    /// The selected crates, each after those that it uses.
    pub(super) fn selected(&self) -> Vec<CrateId> {
        let mut ids = Vec::from_iter((0..self.all.len()).filter(|id| self.owner(*id).is_some()));
        ids.sort_by_key(|id| (self.reach(*id).len(), &self.all[*id].name));
        ids
    }

    /// The crates that `krate` uses, directly or not.
    pub(super) fn reach(&self, krate: CrateId) -> &BTreeSet<CrateId> {
        self.reaches[krate].get_or_init(|| {
            let (mut reached, mut pending) = (BTreeSet::new(), vec![krate]);
            while let Some(next) = pending.pop() {
                let dependencies = self.all[next].dependencies.iter();
                pending.extend(dependencies.filter(|id| reached.insert(**id)));
            }
            reached
        })
    }

    /// `is_module` says which names are at the root of `viewer`, where one can hide a crate's.
    pub(super) fn origins(
        &self,
        viewer: CrateId,
        path: &Path,
        is_module: impl Fn(&str) -> bool,
    ) -> Origins {
        let mut origins = Origins {
            viewer,
            is_local: false,
            named: Vec::new(),
        };
        for root in BTreeSet::from_iter(path.roots()) {
            let reach = self.reach(viewer).iter().copied();
            let named = Vec::from_iter(reach.filter(|id| self.all[*id].name == root));
            let is_crate = !named.is_empty() || STANDARD_CRATES.contains(&root);
            origins.is_local |= !is_crate || is_module(root);
            origins.named.extend(named);
        }
        origins
    }

    /// Whether the item can be from `krate`, which is not the viewer.
    pub(super) fn can_be_in(&self, origins: &Origins, krate: CrateId) -> bool {
        // `extern crate a as b` gives a foreign item a local path.
        let is_visible = origins.is_local && self.reach(origins.viewer).contains(&krate);
        let mut named = origins.named.iter();
        is_visible || named.any(|id| *id == krate || self.reach(*id).contains(&krate))
    }

    /// The selected crates other than the viewer that the item can be from, the named ones first.
    pub(super) fn selected_origins(&self, origins: &Origins) -> Vec<CrateId> {
        let reach = self.reach(origins.viewer).iter().copied();
        let is_candidate = |id: &CrateId| self.owner(*id).is_some() && self.can_be_in(origins, *id);
        let mut ids = Vec::from_iter(reach.filter(is_candidate));
        ids.sort_by_key(|id| !origins.named.contains(id));
        ids
    }

    /// The selected crate to answer for an item whose definition we cannot find, if any can.
    pub(super) fn fallback(&self, origins: &Origins) -> Option<CrateId> {
        match origins.is_local {
            true => Some(origins.viewer),
            false => self.selected_origins(origins).first().copied(),
        }
    }
}
