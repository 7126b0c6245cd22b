//! A future that is an ordinary value rather than an async body, and so has one state.

use std::cmp::Reverse;

use super::crates::CrateId;
use super::futures::Draft;
use super::generics::Item;
use super::hidden;
use super::matching::Parameters;
use super::sizes::Sizes;
use crate::model::{Future, FutureId, Handle, Location, Slot, SlotKind, State};
use crate::name::Form;
use crate::parse::layouts::Layout;
use crate::ty::{Path, Type};

/// A `Future` type, or what a fn returns, as it is written.
pub(super) struct Value {
    pub krate: CrateId,
    pub item: Item,
    pub form: Form,
    pub handle: Option<Handle>,
    pub ty: Type,
    pub parameters: Parameters,
    pub location: Location,
    pub is_public: bool,
}

impl Value {
    /// `path` is the item's, with any arguments.
    pub(super) fn draft(&self, path: &Path, size: u64) -> Draft {
        let mut draft = Draft::new(Some(&self.item.owner), path, self.form);
        draft.future.location = Some(self.location.clone());
        (draft.future.size, draft.future.handle) = (size, self.handle);
        draft.is_public = self.is_public;
        draft
    }
}

/// Makes `future` one value of type `ty`, which stores `futures`.
pub(super) fn fill_whole(future: &mut Future, ty: &Type, futures: Vec<FutureId>) {
    let slot = Slot {
        name: "value".to_owned(),
        kind: SlotKind::Temporary,
        ty: Some(hidden::type_as_written(ty)),
        size: future.size,
        location: future.location.clone(),
        futures,
        saved: None,
        capture: None,
    };
    fill(future, vec![slot]);
}

/// Gives `future` the fields of its struct or of its largest variant.
pub(super) fn fill_fields(future: &mut Future, ty: &Type, layout: &Layout, sizes: &Sizes) {
    let variant = layout.variants.iter().max_by_key(|variant| variant.size);
    let fields = variant.map_or(&layout.fields, |variant| &variant.fields);
    let slots = fields.iter().map(|field| Slot {
        name: field.name.to_owned(),
        kind: SlotKind::Local,
        ty: None,
        size: field.size,
        location: future.location.clone(),
        futures: Vec::new(),
        saved: None,
        capture: None,
    });
    let mut slots: Vec<Slot> = slots.collect();
    // rustc does not print the fields' types, so each future goes in the snuggest field left.
    let mut stored = sizes.stored_in(ty);
    stored.sort_by_key(|held| Reverse(held.size));
    for held in stored {
        let free = slots
            .iter_mut()
            .filter(|it| it.futures.is_empty() && it.size >= held.size);
        if let Some(slot) = free.min_by_key(|slot| slot.size) {
            slot.futures.push(held.id);
        }
    }
    future.align = layout.align;
    future.qualifier = ty
        .as_path()
        .map(|path| path.words().join(" "))
        .unwrap_or_default();
    fill(future, slots);
}

fn fill(future: &mut Future, slots: Vec<Slot>) {
    future.start = State {
        end: future.size,
        live: (0..slots.len()).collect(),
        ..State::default()
    };
    future.slots = slots;
}
