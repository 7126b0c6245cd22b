//! Finds among the layouts the types in which macros have put futures.

use super::{Namesakes, Sizes};
use crate::library::{DYN_POINTERS, INLINE_ALIGN};
use crate::link::hidden;
use crate::link::wrappers::{Wrapper, body_in};
use crate::model::{FutureId, Handle, Pool};
use crate::parse::layouts::Layout;

impl Sizes<'_> {
    /// The futures that `#[auto_box]` may have wrapped, with what their fns would then return.
    pub(in crate::link) fn wrapped(&self) -> impl Iterator<Item = (FutureId, Handle)> {
        let namesakes = Wrapper::HANDLES
            .iter()
            .filter_map(|name| self.types.get(name));
        namesakes
            .flat_map(Namesakes::all)
            .filter_map(|(ty, Layout { size, .. })| {
                let (wrapper, future) = Wrapper::of(ty.as_path()?)?;
                let future = self.futures.get(body_in(future)?)?;
                let fits = future.size <= *size && future.align <= INLINE_ALIGN;
                let handle = Handle {
                    size: if wrapper == Wrapper::Dyn {
                        DYN_POINTERS * size
                    } else {
                        *size
                    },
                    is_box: wrapper != Wrapper::Inline || !fits,
                };
                Some((future.id, handle))
            })
    }

    /// The futures that are embassy tasks, each with its pool.
    pub(in crate::link) fn pools(&self) -> impl Iterator<Item = (FutureId, Pool)> {
        let pools = self
            .types
            .get(hidden::TASK_POOL)
            .into_iter()
            .flat_map(Namesakes::all);
        pools.filter_map(|(ty, layout)| {
            let [task, count] = ty.as_path()?.arguments() else {
                return None;
            };
            let path = body_in(task)?;
            let (tasks, size) = (count.to_string().parse().ok()?, layout.size);
            Some((self.futures.get(path)?.id, Pool { tasks, size }))
        })
    }
}
