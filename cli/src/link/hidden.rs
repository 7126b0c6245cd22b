//! Takes the items that our attributes generate out of paths.

use crate::parse::ty::Path;

pub(super) fn as_written(item: &Path) -> Path {
    item.clone()
}
pub(super) fn type_as_written(ty: &crate::parse::ty::Type) -> crate::parse::ty::Type {
    ty.clone()
}
pub(super) fn variable_as_written(name: &str) -> &str {
    name
}
