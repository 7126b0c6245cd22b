//! Which futures the `exceptions` in the settings name.

use std::collections::{BTreeSet, HashMap};

use anyhow::{Result, ensure};

use super::settings::{Settings, Table};
use crate::analysis::lookup;
use crate::model::{Future, FutureId};
use crate::name::Name;

#[derive(Default)]
pub(super) struct Exceptions {
    /// The size that each excepted future may reach.
    pub allowed: HashMap<FutureId, u64>,
    /// Those that name no future.
    pub unused: Vec<String>,
}

impl Exceptions {
    pub(super) fn resolve(futures: &[&Future], settings: &Settings) -> Result<Exceptions> {
        let mut exceptions = Exceptions::default();
        exceptions.add(&settings.workspace, futures)?;
        for (package, table) in &settings.packages {
            let mut own = futures.to_vec();
            own.retain(|future| future.package.as_ref() == Some(package));
            if !own.is_empty() {
                exceptions.add(table, &own)?;
            }
        }
        Ok(exceptions)
    }

    fn add(&mut self, table: &Table, futures: &[&Future]) -> Result<()> {
        // A longer name is the more specific, so it comes later and wins.
        let mut entries = Vec::from_iter(&table.exceptions);
        entries.sort_by_key(|(name, _)| name.len());
        for (name, size) in entries {
            let mut fns = BTreeSet::new();
            for future in lookup::named(futures, name) {
                let name = Name {
                    shows_target: true,
                    ..future.name.clone()
                };
                let package = future.package.as_deref().unwrap_or_default();
                fns.insert(format!("{} in `{package}`", name.without_arguments()));
                self.allowed.insert(future.id, *size);
            }
            ensure!(
                fns.len() <= 1,
                "the exception `{name}` could be any of these; give more of the name, or move it \
                 to its package's settings:\n  {}",
                Vec::from_iter(fns).join("\n  ")
            );
            self.unused.extend(fns.is_empty().then(|| name.clone()));
        }
        Ok(())
    }
}
