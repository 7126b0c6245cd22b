//! The packages that the command line selects, by cargo's rules.

use std::collections::{BTreeMap, HashSet};

use anyhow::Result;
use cargo_metadata::{Package, PackageId, Target};
use wildmatch::WildMatch;

use super::Project;
use super::project::stdout_of;
use crate::name::TargetKind;

/// A target that the command line selects, but that cargo passes over for want of a feature.
pub(crate) struct LeftOut {
    pub package: String,
    pub kind: TargetKind,
    pub name: String,
    pub required_features: Vec<String>,
}

impl Project<'_> {
    /// The selected packages' names.
    pub(crate) fn selected(&self) -> Result<BTreeMap<PackageId, String>> {
        let args = &self.args.options.check;
        let mut selected = if args.workspace || args.all {
            named(&self.metadata.packages)
        } else if args.packages.is_empty() {
            named(self.metadata.workspace_default_packages())
        } else {
            let mut packages = BTreeMap::new();
            for spec in &args.packages {
                packages.append(&mut self.matching(spec)?);
            }
            packages
        };
        // Like cargo, pass over an exclusion that names nothing.
        let excluded = args
            .exclude
            .iter()
            .flat_map(|spec| self.members_matching(spec).into_keys());
        for package in excluded {
            selected.remove(&package);
        }
        Ok(selected)
    }

    /// The targets of the `selected` packages that would have been `built` but for a feature.
    pub(super) fn left_out(
        &self,
        selected: &BTreeMap<PackageId, String>,
        built: &HashSet<&Target>,
    ) -> Vec<LeftOut> {
        let packages = self.metadata.packages.iter();
        let packages = packages.filter(|package| selected.contains_key(&package.id));
        let left_out = packages.flat_map(|package| {
            let targets = package.targets.iter().filter(|target| {
                !target.required_features.is_empty()
                    && !built.contains(target)
                    && self.selects(target)
            });
            targets.map(|target| LeftOut {
                package: package.name.to_string(),
                kind: kind_of(target),
                name: target.name.clone(),
                required_features: target.required_features.clone(),
            })
        });
        left_out.collect()
    }

    /// Leaves aside the flags that name a target, as for those a missing feature is an error.
    fn selects(&self, target: &Target) -> bool {
        let flags = &self.args.options.check;
        let by_kind = match kind_of(target) {
            TargetKind::Lib => flags.lib,
            TargetKind::Bin => flags.bins || flags.benches || self.args.selects_default_targets(),
            TargetKind::Example => flags.examples,
            TargetKind::Test => false,
            TargetKind::Bench => flags.benches,
        };
        by_kind || flags.all_targets || (flags.tests && target.test)
    }

    fn matching(&self, spec: &str) -> Result<BTreeMap<PackageId, String>> {
        let members = self.members_matching(spec);
        Ok(if members.is_empty() {
            [self.resolve(spec)?].into()
        } else {
            members
        })
    }

    /// `spec` is a name or a pattern, with or without the start of a version, or a whole id.
    fn members_matching(&self, spec: &str) -> BTreeMap<PackageId, String> {
        let (name, version) = spec.split_once('@').unwrap_or((spec, ""));
        let pattern = WildMatch::new(name);
        named(self.metadata.packages.iter().filter(|package| {
            let has_version = package.version.to_string().starts_with(version);
            (pattern.matches(&package.name) && has_version) || package.id.repr == spec
        }))
    }

    /// Asks cargo about any other spec, such as the name of a dependency.
    fn resolve(&self, spec: &str) -> Result<(PackageId, String)> {
        let repr = stdout_of(self.args.query("pkgid").arg(spec))?
            .trim()
            .to_owned();
        // The forms are `url#name@version`, and `url/name#version`.
        let (url, fragment) = repr.rsplit_once('#').unwrap_or_default();
        let name = match fragment.split_once('@') {
            Some((name, _)) => name,
            None => url.rsplit('/').next().unwrap_or_default(),
        };
        let name = name.split('?').next().unwrap_or_default().to_owned();
        Ok((PackageId { repr }, name))
    }
}

fn named<'a>(packages: impl IntoIterator<Item = &'a Package>) -> BTreeMap<PackageId, String> {
    let entry = |package: &Package| (package.id.clone(), package.name.to_string());
    packages.into_iter().map(entry).collect()
}

pub(super) fn kind_of(target: &Target) -> TargetKind {
    match target {
        _ if target.is_bin() => TargetKind::Bin,
        _ if target.is_example() => TargetKind::Example,
        _ if target.is_test() => TargetKind::Test,
        _ if target.is_bench() => TargetKind::Bench,
        _ => TargetKind::Lib,
    }
}
