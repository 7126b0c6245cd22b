//! The guard: which limit applies to each root, and whether the root is known to be within it.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use wildmatch::WildMatch;

use super::{Gap, Recursion, Root, lookup};
use crate::args::Bytes;
use crate::guard::settings::Settings;

#[derive(Clone, Copy)]
pub(crate) struct Limit {
    pub bytes: u64,
    /// Whether the settings give it by name, and so vouch for what we cannot measure.
    pub is_exception: bool,
}

pub(crate) enum Failure<'a> {
    Over(Limit),
    Recursion(&'a Recursion),
    Gap(&'a Gap),
}

impl Root {
    pub(crate) fn failure(&self) -> Option<Failure<'_>> {
        let limit = self.limit?;
        let recursion = self.recursion.as_ref().map(Failure::Recursion);
        let doubt = recursion.or(self.gap.as_ref().map(Failure::Gap));
        let over = (self.bytes > limit.bytes).then_some(Failure::Over(limit));
        over.or(doubt.filter(|_| !limit.is_exception))
    }
}

/// Gives each root its limit. Returns the exceptions that name none.
pub(crate) fn apply(roots: &mut [Root], settings: &Settings) -> Result<Vec<String>> {
    for root in roots.iter_mut() {
        let max = settings.of(&root.package).max_stack;
        root.limit = max.map(|Bytes(bytes)| Limit {
            bytes,
            is_exception: false,
        });
    }
    let mut unused = except(
        roots.iter_mut().collect(),
        &settings.workspace.stack_exceptions,
    )?;
    for (package, table) in &settings.packages {
        let own = Vec::from_iter(roots.iter_mut().filter(|root| root.package == *package));
        if !own.is_empty() {
            unused.extend(except(own, &table.stack_exceptions)?);
        }
    }
    Ok(unused)
}

fn except(mut roots: Vec<&mut Root>, exceptions: &BTreeMap<String, Bytes>) -> Result<Vec<String>> {
    // A name is more specific than a pattern, and a longer one than a shorter, so it comes later.
    let mut entries = Vec::from_iter(exceptions);
    entries.sort_by_key(|(name, _)| (!name.contains('*'), name.len()));
    let mut unused = Vec::new();
    for (name, &Bytes(bytes)) in entries {
        let names = Vec::from_iter(roots.iter().map(|root| &root.name));
        let found = if name.contains('*') {
            let patterns = [name, &format!("*::{name}")].map(|text| WildMatch::new(text));
            let is_match = |at: &usize| {
                patterns
                    .iter()
                    .any(|it| it.matches(&names[*at].to_string()))
            };
            (0..names.len()).filter(is_match).collect()
        } else {
            let found = lookup::named(&names, name);
            let list = Vec::from_iter(found.iter().map(|at| names[*at].to_string())).join("\n  ");
            ensure!(
                found.len() <= 1,
                "the exception `{name}` could be any of these; give more of the name:\n  {list}"
            );
            found
        };
        unused.extend(found.is_empty().then(|| name.clone()));
        for at in found {
            roots[at].limit = Some(Limit {
                bytes,
                is_exception: true,
            });
        }
    }
    Ok(unused)
}
