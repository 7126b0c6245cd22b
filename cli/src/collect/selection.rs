//! The packages that the command line selects, by cargo's rules.

use std::collections::BTreeMap;

use anyhow::Result;
use cargo_metadata::{Package, PackageId};
use wildmatch::WildMatch;

use super::Project;
use super::project::{cargo, stdout_of};

impl Project<'_> {
    /// The selected packages' names.
    pub(crate) fn selected(&self) -> Result<BTreeMap<PackageId, String>> {
        let args = &self.args.packages;
        let mut selected = if args.workspace {
            named(&self.metadata.packages)
        } else if args.package.is_empty() {
            named(self.metadata.workspace_default_packages())
        } else {
            self.matching(&args.package)?
        };
        for excluded in self.matching(&args.exclude)?.keys() {
            selected.remove(excluded);
        }
        Ok(selected)
    }

    fn matching(&self, specs: &[String]) -> Result<BTreeMap<PackageId, String>> {
        let mut packages = BTreeMap::new();
        for spec in specs {
            let pattern = WildMatch::new(spec);
            let members = self.metadata.packages.iter();
            let members = named(members.filter(|package| pattern.matches(&package.name)));
            if members.is_empty() {
                packages.extend([self.resolve(spec)?]);
            }
            packages.extend(members);
        }
        Ok(packages)
    }

    /// Asks cargo about a spec that has a version or a URL, or that names a dependency.
    fn resolve(&self, spec: &str) -> Result<(PackageId, String)> {
        let repr = stdout_of(cargo("pkgid", self.args).arg(spec))?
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
