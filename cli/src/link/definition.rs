//! An async body as it is written, whatever it is instantiated with.

use std::cell::Cell;
use std::collections::HashSet;
use std::path::PathBuf;

use super::crates::{CrateId, Crates};
use super::generics::Item;
use super::matching::Parameters;
use super::sizes::{Instance, Sizes};
use crate::model::Location;
use crate::parse::outline::Outline;

pub(super) struct Definition {
    pub krate: CrateId,
    pub dump: PathBuf,
    /// Whether `dump` is from the crate's listing, which does not say all that each await holds.
    pub is_recovered: bool,
    pub outline: Outline,
    pub parameters: Parameters,
    /// The fn's signature, or the start of a block.
    pub location: Location,
    /// Whether the user wrote `async {`, as opposed to a fn whose body this is.
    pub is_written_block: bool,
    /// Whether it is what a `pub` fn, or one of a trait, returns.
    pub is_public: bool,
    /// The size of what its fn returns, in pointers, if a macro boxes it.
    pub boxed_in: Option<u64>,
    /// Its one size, once we know that it is not generic.
    pub concrete_size: Cell<Option<u64>>,
}

impl Definition {
    /// `None` in a dependency.
    pub(super) fn item(&self, crates: &Crates) -> Option<Item> {
        Some(Item {
            owner: crates.owner(self.krate)?.clone(),
            path: self.outline.path.item(),
            span: self.outline.span.clone(),
        })
    }

    /// Whether `instance` has this body's states, with as many locals in each, and with the
    /// sizes of those that are arrays or numbers.
    pub(super) fn fits(&self, instance: &Instance) -> bool {
        let layout = &instance.layout;
        if self
            .concrete_size
            .get()
            .is_some_and(|size| size != layout.size)
        {
            return false;
        }
        if self.is_recovered || layout.variants.is_empty() {
            return true;
        }
        let Outline { awaits, saved, .. } = &self.outline;
        let no_types = Sizes::default();
        instance.awaits().count() == awaits.len()
            && instance.awaits().zip(awaits).all(|(state, held)| {
                let locals = state.fields.iter().filter(|field| !field.is_captured);
                let mut sizes = held
                    .iter()
                    .filter_map(|at| no_types.size_of(saved[*at].ty.as_ref()?));
                locals.clone().count() == held.len()
                    && sizes.all(|size| locals.clone().any(|field| field.size == size))
            })
    }

    /// Whether `instance` has this body's arguments and named locals.
    pub(super) fn has_variables_of(&self, instance: &Instance) -> bool {
        let Outline {
            saved, captures, ..
        } = &self.outline;
        let locals = saved.iter().filter_map(|saved| saved.name.as_deref());
        let captures = captures.values().map(|capture| &*capture.name);
        let fields = instance.layout.variants.iter().flat_map(|it| &it.fields);
        let names: HashSet<&str> = fields.map(|field| field.name).collect();
        locals.chain(captures).all(|name| names.contains(name))
    }
}
