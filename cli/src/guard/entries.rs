//! Finds each future's entry in a baseline.

use std::collections::{HashMap, HashSet};

use super::baseline::{Baseline, Entry, Package};
use crate::library::DYN_POINTERS;
use crate::model::{Future, FutureId, Program};
use crate::name::{Form, Name, without_arguments};

#[derive(Default)]
pub(super) struct Entries<'b> {
    pub found: HashMap<FutureId, &'b Entry>,
    /// Those that the baseline's format had no place for, so that their absence says nothing.
    pub unrecordable: HashSet<FutureId>,
}

impl<'b> Entries<'b> {
    /// `listed` is sorted with the largest first.
    pub(super) fn of(program: &Program, listed: &[&Future], baseline: &'b Baseline) -> Self {
        let mut entries = Entries::default();
        let hidden = hidden_in_format_1(program, listed);
        let mut groups: HashMap<_, (&Package, Vec<&Future>)> = HashMap::new();
        for future in listed.iter().copied() {
            let Some(package) = future
                .package
                .as_ref()
                .and_then(|it| baseline.packages.get(it))
            else {
                continue;
            };
            if package.is_format_1()
                && (hidden.contains(&future.id) || !fits_format_1(program, future))
            {
                entries.unrecordable.insert(future.id);
            } else {
                let group = groups.entry((&future.package, key(future, 0, package)));
                group.or_insert((package, Vec::new())).1.push(future);
            }
        }
        let mut largest = HashMap::new();
        for (package, namesakes) in groups.into_values() {
            entries.pair(&namesakes, package);
            // What instantiated a fn for the baseline may not be selected now.
            for bound in namesakes.iter().filter(|future| future.is_bound) {
                let largest = largest
                    .entry(&bound.package)
                    .or_insert_with(|| largest_instantiations(package));
                if let Some(entry) = largest.get(&without_arguments(&key(bound, 0, package))) {
                    entries.found.entry(bound.id).or_insert(entry);
                }
            }
        }
        entries
    }

    /// Pairs those of one qualifier, and then what is left, largest with largest.
    fn pair(&mut self, namesakes: &[&Future], package: &'b Package) {
        let recorded =
            (0..).map_while(|rank| package.futures.get(&key(namesakes[0], rank, package)));
        let mut left: Vec<&Entry> = recorded.collect();
        for future in namesakes {
            if let Some(at) = left
                .iter()
                .position(|it| it.of.as_ref() == Some(&future.qualifier))
            {
                self.found.insert(future.id, left.remove(at));
            }
        }
        let mut left = left.into_iter();
        let mut copies = HashMap::new();
        for future in namesakes {
            if self.found.contains_key(&future.id) {
                continue;
            }
            // Format 1 has one entry for a file that is a module of two targets.
            let first = copies
                .entry((&future.location, future.size))
                .or_insert(*future);
            let entry = match first.name.target == future.name.target {
                true => left.next(),
                false => self.found.get(&first.id).copied(),
            };
            self.found.extend(entry.map(|entry| (future.id, entry)));
        }
    }
}

/// By the names of their fns.
fn largest_instantiations(package: &Package) -> HashMap<String, &Entry> {
    let mut exact = Vec::from_iter(package.futures.iter().filter(|(_, entry)| !entry.is_bound));
    exact.sort_by_key(|(_, entry)| entry.size);
    exact
        .into_iter()
        .map(|(name, entry)| (without_arguments(name), entry))
        .collect()
}

fn key(future: &Future, rank: usize, package: &Package) -> String {
    let name = Name {
        rank,
        shows_target: false,
        ..future.name.clone()
    };
    match package.is_format_1() {
        true => name.to_string(),
        false => name.recorded(),
    }
}

fn fits_format_1(program: &Program, future: &Future) -> bool {
    let is_async = !matches!(future.name.form, Form::Returned | Form::Type);
    let is_in_room = future.returns() > future.size.max(DYN_POINTERS * program.pointer_size);
    is_async
        && !is_in_room
        && !future.is_bound
        && !future.is_obscure
        && !future.name.item.is_elided()
}

/// Format 1 took a fn for a part of any namesake that waits for it at every await.
fn hidden_in_format_1(program: &Program, listed: &[&Future]) -> HashSet<FutureId> {
    let hidden = listed.iter().filter_map(|outer| {
        let is_namesake = |id: &&FutureId| {
            let Name {
                krate, item, form, ..
            } = &program[**id].name;
            (krate, item, *form) == (&outer.name.krate, &outer.name.item, Form::Fn)
        };
        let body = program.innermost(outer);
        let mut awaited = body.states.iter().map(|state| {
            let mut held = state
                .live
                .iter()
                .flat_map(|slot| &body.slots[*slot].futures);
            held.find(is_namesake)
        });
        let first = awaited.next()??;
        awaited.all(|other| other == Some(first)).then_some(*first)
    });
    hidden.collect()
}
