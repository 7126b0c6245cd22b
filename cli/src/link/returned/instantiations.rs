//! Finds what each instantiation of a generic fn returns.
//!
//! The compiler lists the instantiations, but not their types. A caller that is not generic has
//! the type in its MIR. For any other, it is a printed layout that has the form of the fn's return
//! type with the instantiation's arguments.

use std::collections::{BTreeMap, HashMap};

use super::callee::{Callee, head};
use super::candidate::{Candidate, Fit};
use super::{Returner, unwrapped};
use crate::link::matching::highest;
use crate::link::value::Value;
use crate::link::{Linker, Printed};
use crate::parse::scan::last_name;
use crate::ty::{Path, Piece, Type};

pub(super) struct Instantiation<'a> {
    pub value: &'a Value,
    pub path: Path,
    pub ty: Type,
    pub size: u64,
}

impl Linker<'_> {
    pub(super) fn instantiations(&self, printed: &Printed) -> Vec<Instantiation<'_>> {
        let reach = self.crates.reach(printed.krate);
        let mut by_name: BTreeMap<&str, Vec<&Returner>> = BTreeMap::new();
        for returner in &self.returners {
            let Value { krate, item, .. } = &returner.value;
            if *krate == printed.krate || reach.contains(krate) {
                let name = item.path.last_name().unwrap_or_default();
                by_name.entry(name).or_default().push(returner);
            }
        }
        by_name.retain(|_, namesakes| namesakes.iter().any(|it| !it.is_sized));
        let results = results(printed, |name| by_name.contains_key(name));
        let mut found = Vec::new();
        for (name, namesakes) in by_name {
            let mut by_owner: HashMap<_, Vec<_>> = HashMap::new();
            for returner in &namesakes {
                let owner = returner.owner_name();
                by_owner.entry(owner).or_default().push(*returner);
            }
            let paths = printed.fns.get(name).into_iter().flatten();
            let calls = Vec::from_iter(paths.filter_map(|path| parse(path)));
            // Re-exported namesakes are printed alike.
            let mut counts: HashMap<&Callee, usize> = HashMap::new();
            for (_, callee) in &calls {
                *counts.entry(callee).or_default() += 1;
            }
            for (path, callee) in &calls {
                let owner = callee.owner().and_then(|(ty, _)| head(ty));
                let method = |owner: &str| (owner.to_owned(), name.to_owned());
                let is_written = owner.is_some_and(|it| self.methods.contains(&method(it)));
                let likely = match is_written {
                    true => [by_owner.get(&owner), by_owner.get(&None)],
                    false => [Some(&namesakes), None],
                };
                let origins = self.definitions.origins(printed.krate, path);
                let candidates = likely.into_iter().flatten().flatten().filter_map(|it| {
                    let is_own = it.value.krate == printed.krate;
                    (is_own || self.crates.can_be_in(&origins, it.value.krate)).then_some(())?;
                    Candidate::new(it, callee, is_own).filter(|it| match it.fit {
                        Fit::Renamed => !is_own || origins.is_local,
                        Fit::Default => !is_written || !is_overridden(callee, printed),
                        Fit::Vague | Fit::Same => true,
                    })
                });
                let results = results.get(callee).map_or(&[][..], Vec::as_slice);
                let is_told = results.len() >= counts[callee];
                let candidates = Vec::from_iter(candidates);
                found.extend(choose(&candidates, results, is_told, printed));
            }
        }
        found
    }
}

fn parse(text: &str) -> Option<(Path, Callee)> {
    let path = Type::parse(text)?.as_path()?.clone();
    Callee::new(&path).map(|callee| (path, callee))
}

/// The types that the crate's calls give, of the fns whose name `is_wanted`.
fn results(printed: &Printed, is_wanted: impl Fn(&str) -> bool) -> HashMap<Callee, Vec<Type>> {
    let mut results: HashMap<Callee, Vec<Type>> = HashMap::new();
    let calls = printed.digest.calls.iter();
    for call in calls.filter(|call| is_wanted(last_name(call.callee))) {
        if let Some(((_, callee), ty)) = parse(call.callee).zip(Type::parse(call.returns)) {
            let known = results.entry(callee).or_default();
            known.extend((!known.contains(&ty)).then_some(ty));
        }
    }
    results
}

/// Whether a method that its type has an impl of is an async body there.
fn is_overridden(callee: &Callee, printed: &Printed) -> bool {
    let body = Type(vec![Piece::Coroutine(callee.0.clone())]);
    let namesakes = printed.sizes.like(&body);
    namesakes.iter().any(|(ty, _)| callee.has_body_in(ty))
}

/// The rows for one instantiation. `results` are the types that its callers get, and `is_told`
/// says whether those account for every fn that is printed like it.
fn choose<'a>(
    candidates: &[Candidate<'a, '_>],
    results: &[Type],
    is_told: bool,
    printed: &Printed,
) -> Vec<Instantiation<'a>> {
    let mut chosen = Vec::new();
    for result in results {
        chosen.extend(highest(candidates.iter().filter_map(|it| {
            let ty = unwrapped(result, it.returner.wrappings)?;
            let rank = (it.returns(ty)?.renames == 0, it.fit, it.shared_modules);
            Some((rank, (it, ty.clone())))
        })));
    }
    // A caller gets the handle of a fn that a macro boxes, not its future.
    let is_open = |it: &&Candidate| !is_told || it.returner.value.handle.is_some();
    let guesses = candidates.iter().filter(is_open).filter_map(|it| {
        // A namesake that has a caller must not outrank one that has none.
        let rank = (it.fit, results.is_empty().then_some(it.shared_modules));
        Some((rank, (it, it.largest_layout(printed)?)))
    });
    chosen.extend(highest(guesses));
    let generic = chosen.into_iter().filter(|(it, _)| !it.returner.is_sized);
    let rows = generic.filter_map(|(it, ty)| {
        Some(Instantiation {
            value: &it.returner.value,
            path: it.path(),
            size: printed.sizes.size_of(&ty)?,
            ty,
        })
    });
    rows.collect()
}
