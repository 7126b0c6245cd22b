//! Sees through what our attributes generate, and embassy's.

use crate::library::{HELPER_TRAIT_PREFIX, TWIN_PREFIX};
use crate::ty::{Path, Piece, Segment, Type};

/// The type in which embassy keeps all instances of a task.
pub(super) const TASK_POOL: &str = "TaskPool";

/// The item that `path` is in, by the name that the user gave it.
pub(crate) fn item_as_written(path: &Path) -> Path {
    let mut written: Vec<Segment> = Vec::new();
    for segment in path.item().0 {
        let twin_of = segment.name().and_then(fn_as_written);
        match (&segment, twin_of) {
            // The twin is nested in its fn, or stands beside it.
            (_, Some(name)) if written.last().and_then(Segment::name) == Some(name) => {}
            (Segment::Named { args, .. }, Some(name)) => written.push(Segment::Named {
                name: name.to_owned(),
                args: args.clone(),
            }),
            _ if segment.name() == Some("_") => {}
            _ => match fn_around_helper_trait(&segment) {
                Some(path) => written = item_as_written(&path).0,
                None => written.push(segment),
            },
        }
    }
    Path(written).rewrite(&piece_as_written)
}

/// The user's name for a fn that a macro renamed. Embassy moves the task `f` into `__f_task`, and
/// there into `__f_task_inner_function`.
fn fn_as_written(name: &str) -> Option<&str> {
    let twin_of = name.strip_prefix(TWIN_PREFIX);
    let task = twin_of.unwrap_or(name).strip_prefix("__");
    let task = task.and_then(|it| it.trim_end_matches("_inner_function").strip_suffix("_task"));
    task.or(twin_of)
}

/// Whether a type that rustc printed is a `Pin<Box<dyn ..>>`.
pub(super) fn is_boxed_dyn(ty: &str) -> bool {
    let parts = Vec::from_iter(ty.splitn(3, '<'));
    matches!(parts[..], [pin, boxed, rest] if pin.ends_with("::Pin") && boxed.ends_with("::Box") && rest.starts_with("(dyn "))
}

/// A trait's method has its twin in a trait that is declared inside the method.
fn fn_around_helper_trait(segment: &Segment) -> Option<Path> {
    let Segment::Impl { of: Some(of), .. } = segment else {
        return None;
    };
    let (name, around) = of.as_path()?.0.split_last()?;
    name.name()?
        .starts_with(HELPER_TRAIT_PREFIX)
        .then(|| Path(around.to_vec()))
}

pub(super) fn type_as_written(ty: &Type) -> Type {
    ty.rewrite(&piece_as_written)
}

fn piece_as_written(piece: &Piece) -> Option<Type> {
    let written = match piece {
        Piece::Coroutine(path) => Piece::Coroutine(item_as_written(path)),
        Piece::Path(path) if matches!(Wrapper::of(path), Some((Wrapper::Boxed, _))) => {
            let future = path.arguments().first()?;
            Piece::Path(Path(vec![Segment::Named {
                name: "Boxed".to_owned(),
                args: vec![type_as_written(future)],
            }]))
        }
        _ => return None,
    };
    Some(Type(vec![written]))
}

/// An argument that is a pattern gets a name such as `__future_size_arg1`, and `#[async_trait]`
/// renames `self`.
pub(super) fn variable_as_written(name: &str) -> &str {
    match name {
        "__self" => "self",
        _ => name.strip_prefix(TWIN_PREFIX).unwrap_or(name),
    }
}

/// A type in which `#[auto_box]` returns a future.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Wrapper {
    Boxed,
    /// Has room for the future, or else for a box.
    Inline,
    /// The standard box, on its way to being a `dyn Future`.
    Dyn,
}

impl Wrapper {
    pub(super) const NAMES: [&str; 3] = ["Boxed", "Inline", "Box"];

    /// The type in `path`, if that is the box of `#[auto_box]`.
    pub(super) fn boxed_type(path: &Path) -> Option<&Type> {
        let [future, marker] = path.arguments() else {
            return None;
        };
        // Without the marker, it is a caller's own `boxed(..)`.
        let is_marked = marker.as_path()?.last_name()? == "PhantomPinned";
        (path.last_name()? == "Boxed" && is_marked).then_some(future)
    }

    /// The wrapper that `path` may be, with the future in it.
    pub(super) fn of(path: &Path) -> Option<(Wrapper, &Path)> {
        let (future, rest) = path.arguments().split_first()?;
        let [Piece::Coroutine(future)] = &future.0[..] else {
            return None;
        };
        // The attribute makes the future in a closure, whereas a plain async fn's body is in none.
        let is_in_closure = future.depth() == 2;
        let wrapper = match (path.last_name()?, rest) {
            _ if Wrapper::boxed_type(path).is_some() => Self::Boxed,
            ("Inline", [_]) if is_in_closure => Self::Inline,
            ("Box", []) if is_in_closure => Self::Dyn,
            _ => return None,
        };
        Some((wrapper, future))
    }
}
