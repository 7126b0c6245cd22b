//! The fns that `fix` is to bring under a size, and how to know them again after an edit.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Result, ensure};

use crate::analysis::lookup;
use crate::model::{Future, Program};
use crate::name::{Form, Name};

pub(crate) struct Target {
    pub size: u64,
    /// `None` for every async fn.
    only: Option<FnKey>,
}

/// What edits leave of a fn's identity: its line moves, and its generic arguments can change.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct FnKey {
    package: Option<String>,
    name: String,
    file: Option<Arc<str>>,
}

impl FnKey {
    pub(super) fn of(future: &Future) -> FnKey {
        let name = Name {
            rank: 0,
            ..future.name.clone()
        };
        FnKey {
            package: future.package.clone(),
            name: name.without_arguments(),
            file: future.location.as_ref().map(|at| at.file.clone()),
        }
    }
}

impl Target {
    pub(crate) fn new(program: &Program, name: Option<&str>, size: u64) -> Result<Target> {
        let future = name.map(|name| lookup::find(program, name)).transpose()?;
        if let Some(future) = future {
            let name = &future.name;
            ensure!(
                future.is_own(),
                "`{name}` is a dependency's, and `fix` edits only the selected packages; name a fn that calls it"
            );
        }
        Ok(Target {
            size,
            only: future.map(FnKey::of),
        })
    }

    /// Largest first.
    pub(super) fn futures<'p>(&self, program: &'p Program) -> Vec<&'p Future> {
        let mut futures = program.listed();
        futures.retain(|future| match &self.only {
            Some(key) => FnKey::of(future) == *key,
            None => matches!(future.name.form, Form::Fn | Form::Returned),
        });
        futures
    }

    /// By how many bytes the fns miss it, together.
    pub(super) fn excess(&self, program: &Program) -> u64 {
        let sizes = largest_by_fn(self.futures(program), Future::returns).into_values();
        sizes.map(|(_, size)| size.saturating_sub(self.size)).sum()
    }
}

/// For each fn, its instantiation for which `size_of` is largest.
pub(super) fn largest_by_fn(
    futures: Vec<&Future>,
    size_of: impl Fn(&Future) -> u64,
) -> BTreeMap<FnKey, (&Future, u64)> {
    let mut largest = BTreeMap::new();
    for future in futures {
        let size = size_of(future);
        let known = largest.entry(FnKey::of(future)).or_insert((future, size));
        if size > known.1 {
            *known = (future, size);
        }
    }
    largest
}
