//! Finds the roots that the user means.

use anyhow::{Result, bail, ensure};

use super::{Gap, Root};
use crate::analysis::lookup::{closeness, is_at};
use crate::name::{Name, without_arguments};

const MOST_SUGGESTIONS: usize = 5;

/// `query` is a name, the end of one, or the `file:line` of a fn.
pub(crate) fn find(roots: &[Root], query: &str) -> Vec<usize> {
    // A fn's root covers its blocks, which the report lists on their own.
    let item = query.split("::{async").next().unwrap_or(query);
    let mut found = named(&Vec::from_iter(roots.iter().map(|root| &root.name)), item);
    let is_here = |at: &usize| {
        roots[*at]
            .location
            .as_ref()
            .is_some_and(|place| is_at(place, query))
    };
    found.extend((0..roots.len()).filter(is_here));
    found
}

/// Keeps the roots that `query` names, which must be some that have code.
pub(crate) fn select(mut roots: Vec<Root>, query: &str) -> Result<Vec<Root>> {
    let found = find(&roots, query);
    if found
        .iter()
        .any(|at| !matches!(roots[*at].gap, Some(Gap::Generic)))
    {
        let meant = roots
            .into_iter()
            .enumerate()
            .filter(|(at, _)| found.contains(at));
        return Ok(meant.map(|(_, root)| root).collect());
    }
    ensure!(
        found.is_empty(),
        "`{query}` is generic and nothing instantiates it, so it has no code; try --all-targets"
    );
    roots.sort_by_cached_key(|root| closeness(&root.name, query));
    let closest = roots
        .iter()
        .take(MOST_SUGGESTIONS)
        .map(|root| root.name.to_string());
    bail!(
        "no main, test or future is named `{query}`. A test needs --tests. The closest are:\n  {}",
        Vec::from_iter(closest).join("\n  ")
    )
}

/// The indices of those that `query` names, in the strictest way that it names any.
pub(super) fn named(names: &[&Name], query: &str) -> Vec<usize> {
    // A root stands for all instantiations.
    let query = &without_arguments(query);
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
