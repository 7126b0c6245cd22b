//! The types in which our attributes return a future.

use crate::library::{ATTRIBUTE_MARKER, BOXED, COMPACT, CRATE, INLINE, PRIVATE_MODULE};
use crate::ty::{Path, Piece, Segment, Type};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Wrapper {
    Boxed,
    /// Has room for the future, or else for a box.
    Inline,
    /// The standard box, on its way to being a `dyn Future`.
    Dyn,
    /// Has the arguments, and then in their place the block. The two count as one future.
    Compact,
}

impl Wrapper {
    /// Of those that make a fn return something other than its future.
    pub(super) const HANDLES: [&str; 3] = [BOXED, INLINE, "Box"];

    /// The wrapper that `path` is, with the type of the future in it.
    pub(super) fn of(path: &Path) -> Option<(Wrapper, &Type)> {
        let is_marker =
            |ty: &Type| ty.as_path().and_then(Path::last_name) == Some(ATTRIBUTE_MARKER);
        match path.arguments() {
            [future, marker] if is_library_type(path, BOXED) && is_marker(marker) => {
                Some((Wrapper::Boxed, future))
            }
            [future, _] if is_library_type(path, INLINE) => Some((Wrapper::Inline, future)),
            [_, _, _, block] if is_library_type(path, COMPACT) => Some((Wrapper::Compact, block)),
            // The attribute makes the future in a closure, whereas an async fn's body is in none.
            [future] if path.last_name()? == "Box" && body_in(future)?.depth() == 2 => {
                Some((Wrapper::Dyn, future))
            }
            _ => None,
        }
    }
}

/// The path of the async body that `ty` is, or that it wraps.
pub(super) fn body_in(ty: &Type) -> Option<&Path> {
    match &ty.0[..] {
        [Piece::Coroutine(path)] => Some(path),
        _ => body_in(Wrapper::of(ty.as_path()?)?.1),
    }
}

/// Whether `path` is the library's type called `name`. Another crate may re-export the library.
pub(super) fn is_library_type(path: &Path, name: &str) -> bool {
    let is_library =
        |segment: &Segment| segment.name() == Some(CRATE) || segment.name() == Some(PRIVATE_MODULE);
    path.last_name() == Some(name) && path.0.iter().any(is_library)
}
