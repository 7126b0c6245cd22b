//! What a baseline says about today's futures.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::baseline::{Baseline, Entry, FORMAT, Package};
use super::settings::Settings;
use crate::measure::Setup;
use crate::model::{Future, Location, Program, SlotKind};
use crate::name::Name;

/// Smaller parts are left out, as they would only add noise to diffs.
pub(super) const SMALLEST_PART: u64 = 64;

/// Something that a future holds at one of its awaits.
pub(super) struct Holding<'a> {
    pub size: u64,
    pub location: Option<&'a Location>,
    /// The future that it is, if it is one.
    pub future: Option<&'a Future>,
}

impl Baseline {
    pub(crate) fn record(program: &Program, setup: &Setup, settings: &Settings) -> Baseline {
        let packages = setup.features.iter().map(|(name, features)| {
            let package = Package {
                format: None,
                features: features.clone(),
                min: settings.of(name).min(),
                futures: BTreeMap::new(),
            };
            (name.clone(), package)
        });
        let mut packages: BTreeMap<_, _> = packages.collect();
        let listed = program.listed();
        let group = |future: &Future| {
            (
                future.package.clone(),
                Name {
                    rank: 0,
                    ..future.name.clone()
                },
            )
        };
        let mut qualifiers: HashMap<_, HashSet<&str>> = HashMap::new();
        for future in &listed {
            qualifiers
                .entry(group(future))
                .or_default()
                .insert(&future.qualifier);
        }
        for future in listed {
            let package = future
                .package
                .as_ref()
                .and_then(|name| packages.get_mut(name));
            // Without the margin, a future just under the minimum would be new after a few bytes.
            if let Some(package) = package.filter(|to| future.guarded_size() >= to.min - to.min / 4)
            {
                let parts = holdings(program, future).into_iter();
                let entry = Entry {
                    size: future.guarded_size(),
                    is_bound: future.is_bound,
                    of: (qualifiers[&group(future)].len() > 1).then(|| future.qualifier.clone()),
                    parts: parts.map(|(label, held)| (label, held.size)).collect(),
                };
                package.futures.insert(future.name.recorded(), entry);
            }
        }
        Baseline {
            format: FORMAT,
            compiler: setup.compiler.clone(),
            target: setup.target.clone(),
            profile: setup.profile.clone(),
            selection: setup.selection.clone(),
            packages,
        }
    }
}

/// The larger things in `future`, under labels that survive edits. Of namesakes, the largest.
pub(super) fn holdings<'a>(
    program: &'a Program,
    future: &'a Future,
) -> BTreeMap<String, Holding<'a>> {
    let mut all = Vec::new();
    for slot in program.layers(future).flat_map(|layer| &layer.slots) {
        let location = slot.location.as_ref();
        let mut rest = slot.size;
        for inner in slot.futures.iter().map(|id| &program[*id]) {
            rest = rest.saturating_sub(inner.size);
            let (size, future) = (inner.size, Some(inner));
            if !inner.is_folded {
                all.push((
                    format!("await {}", inner.name.recorded()),
                    Holding {
                        size,
                        location,
                        future,
                    },
                ));
            }
        }
        let ty = &slot.type_name().unwrap_or("value".into());
        let label = match slot.kind {
            SlotKind::Captured => format!("argument {}", slot.name),
            SlotKind::Local => format!("local {}", slot.name),
            SlotKind::Temporary | SlotKind::Awaited | SlotKind::DropFlag => {
                // Arguments, such as an array's length, change with the very edits we look for.
                let outer = ty.split(['<', ';']).next().unwrap_or(ty);
                let closing = if outer.starts_with('[') { "; _]" } else { "" };
                format!("{} {outer}{closing}", slot.name)
            }
        };
        all.push((
            label,
            Holding {
                size: rest,
                location,
                future: None,
            },
        ));
    }
    all.retain(|(_, held)| held.size >= SMALLEST_PART);
    all.sort_by_key(|(_, held)| held.size);
    all.into_iter().collect()
}
