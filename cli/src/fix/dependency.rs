//! How a package depends on the library, which the edits name.

use cargo_metadata::{DependencyKind, Package};

use crate::library;
use crate::workspace::{Allocator, targets};

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Dependency {
    pub package: String,
    /// What the package's code calls the library.
    pub name: String,
    /// Whether it is there in every build: not optional, nor for some platforms only.
    pub is_declared: bool,
    /// Whether the library has its feature for boxes, or would have once declared.
    pub can_box: bool,
    pub allocator: Allocator,
}

impl Dependency {
    pub(super) fn of(package: &Package, krate: Option<&str>, allocator: Allocator) -> Dependency {
        let is_for_development =
            targets(package, krate).all(|it| it.is_test() || it.is_example() || it.is_bench());
        let declared = package.dependencies.iter().find(|it| {
            let is_available = match it.kind {
                DependencyKind::Development => is_for_development,
                kind => kind == DependencyKind::Normal,
            };
            it.name == library::PACKAGE && is_available && !it.optional && it.target.is_none()
        });
        let name = declared.and_then(|it| it.rename.as_deref());
        Dependency {
            package: package.name.to_string(),
            name: name.unwrap_or(library::PACKAGE).replace('-', "_"),
            is_declared: declared.is_some(),
            can_box: declared.is_none_or(|it| {
                it.uses_default_features
                    || it
                        .features
                        .iter()
                        .any(|name| library::BOXING_FEATURES.contains(&&**name))
            }),
            allocator,
        }
    }
}
