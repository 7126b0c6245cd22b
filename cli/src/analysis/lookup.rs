//! Finds the future that the user means.

use std::fmt::Write;
use std::path::Path;

use anyhow::{Context, Result, bail};

use crate::model::{Future, Location, Program};
use crate::name::{Form, Name};

const MOST_CANDIDATES: usize = 20;
const MOST_SUGGESTIONS: usize = 5;

/// `query` is a name, the end of one, `file:line`, or `name@file:line`. Of a generic fn's
/// instantiations it gives the largest.
pub(crate) fn find<'a>(program: &'a Program, query: &str) -> Result<&'a Future> {
    let own = program.listed();
    if let Some(hint) = Hint::parse(query) {
        return hint.nearest(program).with_context(|| {
            format!(
                "no future named `{}` was measured in {}; select its package with -p, and a test, \
                 example or benchmark with --all-targets",
                hint.name,
                hint.file.display()
            )
        });
    }

    let mut found = matching(program, &own, query);
    if found.is_empty() {
        found = matching(program, &program.foreign(), query);
    }
    match found[..] {
        [largest, ref others @ ..]
            if others
                .iter()
                .all(|f| f.definition() == largest.definition()) =>
        {
            Ok(largest)
        }
        [] if own.is_empty() => bail!("the selected packages have no futures"),
        [] => bail!(
            "no future is named `{query}`; the closest are:{}",
            list(&closest(own, query))
        ),
        _ => bail!(
            "`{query}` could be any of these; give more of the name, or FILE:LINE:{}",
            list(&found)
        ),
    }
}

/// `name@file:line`, which is all that a budget's compile error knows of its fn.
struct Hint<'a> {
    name: &'a str,
    file: &'a Path,
    line: usize,
}

impl<'a> Hint<'a> {
    fn parse(query: &'a str) -> Option<Self> {
        let (name, place) = query.split_once('@')?;
        let name = name.strip_prefix("r#").unwrap_or(name);
        let (file, line) = place.rsplit_once(':')?;
        let (file, line) = (Path::new(file), line.parse().ok()?);
        let is_identifier = name.chars().all(|c| c.is_alphanumeric() || c == '_');
        is_identifier.then_some(Hint { name, file, line })
    }

    /// A signature can span lines, and a macro can put its fn on another.
    fn nearest<'p>(&self, program: &'p Program) -> Option<&'p Future> {
        let all = program.listed().into_iter().chain(program.foreign());
        let in_file = all.filter_map(|future| {
            let at = future.location.as_ref()?;
            let is_named = future.name.item.last_name() == Some(self.name);
            let distance = at.line.abs_diff(self.line);
            (is_named && Path::new(&*at.file).ends_with(self.file)).then_some((future, distance))
        });
        let order = |&(future, distance): &(&Future, usize)| {
            let is_exact = future
                .location
                .as_ref()
                .is_some_and(|at| Path::new(&*at.file) == self.file);
            (!is_exact, distance, future.name.form != Form::Fn)
        };
        in_file.min_by_key(order).map(|(future, _)| future)
    }
}

/// The futures that `query` names in the strictest way that it names any.
pub(crate) fn named<'a>(futures: &[&'a Future], query: &str) -> Vec<&'a Future> {
    first_match(
        futures,
        &[
            &|future| future.name.to_string() == query,
            &|future| query.contains("::") && future.name.local() == query,
            &|future| future.name.ends_with(query),
            &|future| future.name.is_called(query),
        ],
    )
}

/// Those named, or else the blocks in the fn that is named, or else those that start or await at
/// that line.
fn matching<'a>(program: &Program, futures: &[&'a Future], query: &str) -> Vec<&'a Future> {
    let named = named(futures, query);
    if !named.is_empty() {
        return named;
    }
    let is_here =
        |location: &Option<Location>| location.as_ref().is_some_and(|at| is_at(at, query));
    let awaits_here = |future: &Future| {
        let mut states = program.innermost(future).states.iter();
        states.any(|state| is_here(&state.location))
    };
    first_match(
        futures,
        &[
            &|future| future.name.is_in(query),
            &|future| is_here(&future.location),
            &awaits_here,
        ],
    )
}

fn first_match<'a>(futures: &[&'a Future], ways: &[&dyn Fn(&Future) -> bool]) -> Vec<&'a Future> {
    let matches = |way: &dyn Fn(&Future) -> bool| -> Vec<&Future> {
        futures
            .iter()
            .copied()
            .filter(|future| way(future))
            .collect()
    };
    let mut by_way = ways.iter().copied().map(matches);
    by_way.find(|found| !found.is_empty()).unwrap_or_default()
}

pub(crate) fn is_at(location: &Location, query: &str) -> bool {
    query.rsplit_once(':').is_some_and(|(file, line)| {
        line.parse() == Ok(location.line) && Path::new(&*location.file).ends_with(file)
    })
}

fn closest<'a>(mut futures: Vec<&'a Future>, query: &str) -> Vec<&'a Future> {
    futures.sort_by_cached_key(|future| closeness(&future.name, query));
    futures.truncate(MOST_SUGGESTIONS);
    futures
}

/// A key that sorts the name that `query` most likely means first.
pub(crate) fn closeness(name: &Name, query: &str) -> impl Ord + use<> {
    let wanted = query.rsplit("::").next().unwrap_or(query);
    let name = name.item.last_name().unwrap_or_default();
    (
        !name.contains(wanted),
        strsim::damerau_levenshtein(name, wanted),
    )
}

fn list(futures: &[&Future]) -> String {
    let mut text = String::new();
    for future in futures.iter().take(MOST_CANDIDATES) {
        let location = future.location.as_ref().map(|at| format!(", {at}"));
        let (name, size) = (&future.name, future.size);
        let _ = write!(
            text,
            "\n  {name} ({size} bytes{})",
            location.unwrap_or_default()
        );
    }
    if let Some(more @ 1..) = futures.len().checked_sub(MOST_CANDIDATES) {
        let _ = write!(text, "\n  and {more} more");
    }
    text
}
