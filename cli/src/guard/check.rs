//! Finds the futures that break a limit, and gathers them by cause.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use anyhow::Result;

use super::baseline::{Baseline, Entry};
use super::entries::Entries;
use super::exceptions::Exceptions;
use super::record::{Holding, holdings};
use super::settings::{Settings, Table};
use crate::analysis::resize::Footprint;
use crate::model::{Future, FutureId, Location, Program};

pub(crate) struct Verdict<'a> {
    pub checked: usize,
    /// The most serious first: the one that is furthest past its limit.
    pub findings: Vec<Finding<'a>>,
    /// Exceptions that name no future.
    pub unused_exceptions: Vec<String>,
    /// How many futures were held to the ceiling alone, as the baseline's format lacks them.
    pub unrecordable: usize,
}

/// One cause, with all the failures that follow from it.
pub(crate) struct Finding<'a> {
    pub cause: Failure<'a>,
    /// What grew in it, or without an old size what is large in it. The most bytes first.
    pub parts: Vec<Growth<'a>>,
    pub consequences: Vec<Failure<'a>>,
}

#[derive(Clone, Copy)]
pub(crate) struct Failure<'a> {
    pub future: &'a Future,
    pub limit: Limit,
    pub old_size: Option<u64>,
}

impl Failure<'_> {
    fn excess(&self) -> u64 {
        let allowed = match self.limit {
            Limit::Exception(limit) | Limit::Ceiling(limit) | Limit::Minimum(limit) => limit,
            Limit::Tolerance => self.old_size.unwrap_or(0),
        };
        self.future.guarded_size().saturating_sub(allowed)
    }
}

/// The limit that a future breaks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Limit {
    Exception(u64),
    Ceiling(u64),
    /// It grew by more than the tolerance.
    Tolerance,
    /// It is not in the baseline, and is as large as this.
    Minimum(u64),
}

impl Limit {
    pub(crate) fn is_from_baseline(self) -> bool {
        matches!(self, Limit::Tolerance | Limit::Minimum(_))
    }
}

pub(crate) struct Growth<'a> {
    pub label: String,
    /// `None` if it is new, or was too small to record.
    pub old_size: Option<u64>,
    pub size: u64,
    pub location: Option<&'a Location>,
}

pub(crate) fn check<'a>(
    program: &'a Program,
    settings: &Settings,
    baseline: Option<&Baseline>,
) -> Result<Verdict<'a>> {
    let listed = program.listed();
    let exceptions = Exceptions::resolve(&listed, settings)?;
    let entries = baseline.map(|baseline| Entries::of(program, &listed, baseline));
    let entries = entries.unwrap_or_default();
    let rules_for = |future: &Future| {
        let package = future.package.as_deref().unwrap_or_default();
        let table = settings.of(package);
        let recorded = baseline.and_then(|baseline| baseline.packages.get(package));
        Rules {
            table,
            exception: exceptions.allowed.get(&future.id).copied(),
            entry: entries.found.get(&future.id).copied(),
            min: (baseline.is_some() && !entries.unrecordable.contains(&future.id))
                .then(|| recorded.map_or(table.min(), |package| package.min)),
        }
    };

    let mut findings: Vec<Finding> = Vec::new();
    let mut blamed: HashMap<FutureId, Blame> = HashMap::new();
    // Smallest first, so that a callee's failure is known before its callers'.
    for future in listed.iter().copied().rev() {
        let rules = rules_for(future);
        let Some(limit) = rules.broken_by(future.guarded_size()) else {
            continue;
        };
        let old_size = rules.entry.map(|entry| entry.size);
        let failure = Failure {
            future,
            limit,
            old_size,
        };
        let held = holdings(program, future);
        let callee = rules.callee_at_fault(program, future, &held, &blamed);
        let finding = match callee.and_then(|callee| blamed.get(&callee)) {
            Some(blame) => {
                findings[blame.finding].consequences.push(failure);
                blame.finding
            }
            None => {
                findings.push(Finding {
                    cause: failure,
                    parts: rules.growth(held),
                    consequences: Vec::new(),
                });
                findings.len() - 1
            }
        };
        let acceptable = old_size.filter(|old| rules.broken_by(*old).is_none());
        let acceptable = Some(acceptable.unwrap_or(0));
        blamed.insert(
            future.id,
            Blame {
                finding,
                acceptable,
            },
        );
        // A callee that breaks no limit itself, such as a dependency's, is still one cause.
        if let Some(callee) = callee {
            let acceptable = None;
            blamed.entry(callee).or_insert(Blame {
                finding,
                acceptable,
            });
        }
    }
    findings.sort_by_cached_key(|finding| {
        let failures = [&finding.cause].into_iter().chain(&finding.consequences);
        Reverse(failures.map(Failure::excess).max())
    });
    Ok(Verdict {
        checked: listed.len(),
        findings,
        unused_exceptions: exceptions.unused,
        unrecordable: entries.unrecordable.len(),
    })
}

/// The finding that a future belongs to.
struct Blame {
    finding: usize,
    /// A size at which it would pass, if it fails.
    acceptable: Option<u64>,
}

/// The limits on one future.
struct Rules<'a> {
    table: &'a Table,
    exception: Option<u64>,
    entry: Option<&'a Entry>,
    /// `None` without a baseline.
    min: Option<u64>,
}

impl Rules<'_> {
    fn broken_by(&self, size: u64) -> Option<Limit> {
        if let Some(allowed) = self.exception {
            return (size > allowed).then_some(Limit::Exception(allowed));
        }
        let over_ceiling = self.table.max.filter(|max| size > *max).map(Limit::Ceiling);
        over_ceiling.or(match self.entry {
            Some(entry) => (!self.table.tolerates(entry.size, size)).then_some(Limit::Tolerance),
            None => self.min.filter(|min| size >= *min).map(Limit::Minimum),
        })
    }

    /// The callee that grew most, if `future` would pass but for its callees.
    fn callee_at_fault(
        &self,
        program: &Program,
        future: &Future,
        held: &BTreeMap<String, Holding>,
        blamed: &HashMap<FutureId, Blame>,
    ) -> Option<FutureId> {
        let before = held.iter().filter_map(|(label, held)| {
            let callee = held.future?;
            let acceptable = blamed.get(&callee.id).and_then(|blame| blame.acceptable);
            let size = acceptable.or(self.old_part(label))?;
            (size < callee.size).then_some((callee.id, size))
        });
        let before: BTreeMap<FutureId, u64> = before.collect();
        let is_in_room = future.guarded_size() > future.size;
        if is_in_room
            || self
                .broken_by(size_with(program, future, &before))
                .is_some()
        {
            return None;
        }
        let growth = |id: &FutureId| program[*id].size - before[id];
        before.keys().copied().max_by_key(growth)
    }

    fn old_part(&self, label: &str) -> Option<u64> {
        self.entry?.parts.get(label).copied()
    }

    fn growth<'a>(&self, held: BTreeMap<String, Holding<'a>>) -> Vec<Growth<'a>> {
        let parts = held.into_iter().map(|(label, held)| Growth {
            old_size: self.old_part(&label),
            label,
            size: held.size,
            location: held.location,
        });
        let bytes = |part: &Growth| part.size.saturating_sub(part.old_size.unwrap_or(0));
        let mut parts: Vec<_> = parts.filter(|part| bytes(part) > 0).collect();
        parts.sort_by_key(|part| Reverse(bytes(part)));
        parts
    }
}

/// The size of `future` if some of its callees had other `sizes`.
fn size_with(program: &Program, future: &Future, sizes: &BTreeMap<FutureId, u64>) -> u64 {
    let changed = |held: &Future| {
        let size = match held.is_folded {
            true => size_with(program, held, sizes),
            false => *sizes.get(&held.id)?,
        };
        Some(Footprint { size, align: 1 })
    };
    program.resized(future, &changed).size
}
