//! Finds the roots that the user means.

use anyhow::{Result, bail};

use super::Root;
use crate::analysis::lookup::{closeness, is_at};
use crate::name::Name;

const MOST_SUGGESTIONS: usize = 5;

/// `query` is a name, the end of one, or the `file:line` of a fn.
pub(crate) fn select(mut roots: Vec<Root>, query: &str) -> Result<Vec<Root>> {
    // A fn's root covers its blocks, which the report lists on their own.
    let item = query.split("::{async").next().unwrap_or(query);
    let found = named(&Vec::from_iter(roots.iter().map(|root| &root.name)), item);
    let is_meant = |at: usize, root: &Root| {
        found.contains(&at)
            || root
                .location
                .as_ref()
                .is_some_and(|place| is_at(place, query))
    };
    if roots
        .iter()
        .enumerate()
        .any(|(at, root)| is_meant(at, root))
    {
        let meant = roots
            .into_iter()
            .enumerate()
            .filter(|(at, root)| is_meant(*at, root));
        return Ok(meant.map(|(_, root)| root).collect());
    }
    roots.sort_by_cached_key(|root| closeness(&root.name, query));
    let closest = roots
        .iter()
        .take(MOST_SUGGESTIONS)
        .map(|root| root.name.to_string());
    bail!(
        "no main, test or future is named `{query}`. A test needs --tests, and a generic fn a \
         caller. The closest are:\n  {}",
        Vec::from_iter(closest).join("\n  ")
    )
}

/// The indices of those that `query` names, in the strictest way that it names any.
pub(super) fn named(names: &[&Name], query: &str) -> Vec<usize> {
    // A root stands for all instantiations.
    let query = &super::names::without_arguments(query);
    let ways: [&dyn Fn(&Name) -> bool; 4] = [
        &|name| name.to_string() == *query,
        &|name| name.local() == *query,
        &|name| name.ends_with(query),
        &|name| name.is_called(query),
    ];
    let mut by_way = ways
        .iter()
        .map(|way| Vec::from_iter((0..names.len()).filter(|at| way(names[*at]))));
    by_way.find(|found| !found.is_empty()).unwrap_or_default()
}
