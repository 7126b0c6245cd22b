//! The packages that the command line selects, by cargo's rules.

use std::collections::BTreeMap;

use anyhow::Result;
use cargo_metadata::{Package, PackageId};
use wildmatch::WildMatch;

use super::Project;
use super::project::stdout_of;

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
