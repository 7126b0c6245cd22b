//! Adds a future for each layout of an async fn, block or closure.

use anyhow::{Result, bail};

use super::crates::CrateId;
use super::futures::Draft;
use super::placement::Placement;
use super::sizes::Instance;
use super::{Linker, Printed, hidden, slots};
use crate::model::FutureId;
use crate::ty::Path;

impl Linker<'_> {
    /// `is_described` says whether all the crate's dumps could be read.
    pub(super) fn add_bodies(
        &mut self,
        layouts: &[Instance],
        printed: &mut Printed,
        is_described: bool,
    ) -> Result<()> {
        for instance in layouts {
            let placement = match self.definitions.place(printed.krate, instance) {
                Placement::Dependency if !is_described => Placement::Unplaced(printed.krate),
                placement => placement,
            };
            let id = self.add_body(instance, placement, printed);
            printed.sizes.register(instance, id);
        }
        for (id, handle) in printed.sizes.wrapped() {
            self.futures.get(id).handle = Some(handle);
        }
        for (id, pool) in printed.sizes.pools() {
            self.futures.get(id).pool = Some(pool);
        }
        // Only a change in the compiler's output can leave a plain async fn without any layout.
        let mut definitions = self.definitions.of(printed.krate).iter();
        let plain = definitions.find(|it| {
            let path = &it.outline.path;
            path.depth() == 1 && path.is_plain() && !it.is_written_block
        });
        if let Some(plain) = plain.filter(|_| layouts.is_empty()) {
            bail!("`{}` is not among them", plain.outline.path.item());
        }
        Ok(())
    }

    fn add_body(
        &mut self,
        instance: &Instance,
        placement: Placement,
        printed: &Printed,
    ) -> FutureId {
        let (path, size) = (&instance.ty.path, instance.layout.size);
        let is_trial = hidden::is_trial(path);
        let mut draft = match &placement {
            Placement::Defined(found) => {
                let is_renamed = found.matched.renames > 0;
                let item = found.definition.item(self.crates);
                let path = if item.is_some() { &found.path } else { path };
                let pointer_size = self.program.pointer_size;
                let mut draft =
                    Draft::of_definition(&found.definition, path, self.crates, pointer_size);
                draft.future.is_obscure |= is_renamed;
                if let Some(item) = item.filter(|_| !is_trial) {
                    self.generics.instantiate(item, size, is_renamed);
                }
                draft
            }
            Placement::Unplaced(krate) => {
                let inside = self.inside(*krate, path, printed);
                let mut draft =
                    Draft::of_body(self.crates.owner(*krate), &inside, path.depth() > 1);
                draft.future.is_obscure = true;
                draft
            }
            Placement::Dependency => Draft::of_body(None, path, path.depth() > 1),
        };
        (draft.future.size, draft.future.is_unlisted) = (size, is_trial);
        self.futures.add(draft, |future| {
            let found = match &placement {
                Placement::Defined(found) => Some(found),
                _ => None,
            };
            future.qualifier = path.words().join(" ");
            slots::arrange(future, instance, found, &printed.sizes);
        })
    }

    /// `path` without the name of `krate` in front.
    pub(super) fn inside(&self, krate: CrateId, path: &Path, printed: &Printed) -> Path {
        let first = path.0.first().and_then(|first| first.name());
        let has_crate = krate != printed.krate && first == Some(&self.crates.all[krate].name);
        Path(path.0[usize::from(has_crate)..].to_vec())
    }
}
