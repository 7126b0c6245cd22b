//! Sees through what our attributes generate, and embassy's.

use super::wrappers::{Wrapper, is_library_type};
use crate::library::{BOXED, CARRIER, HELPER_PREFIX, MOVED_SELF, STAGING, TRIAL, TWIN_PREFIX};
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
                args: args.iter().filter(|ty| !is_choice(ty)).cloned().collect(),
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
        .starts_with(HELPER_PREFIX)
        .then(|| Path(around.to_vec()))
}

pub(super) fn type_as_written(ty: &Type) -> Type {
    ty.rewrite(&piece_as_written)
}

fn piece_as_written(piece: &Piece) -> Option<Type> {
    let written = match piece {
        Piece::Coroutine(path) => Piece::Coroutine(item_as_written(path)),
        Piece::Path(path) if is_library_type(path, CARRIER) => Piece::Text("arguments".into()),
        Piece::Path(path) => match Wrapper::of(path)? {
            (Wrapper::Compact, future) => return Some(type_as_written(future)),
            (Wrapper::Boxed, future) => Piece::Path(Path(vec![Segment::Named {
                name: BOXED.to_owned(),
                args: vec![type_as_written(future)],
            }])),
            _ => return None,
        },
        _ => return None,
    };
    Some(Type(vec![written]))
}

/// Whether `ty` is the argument by which a compact fn's twin chooses how to store arguments.
fn is_choice(ty: &Type) -> bool {
    let name = ty.as_path().and_then(Path::last_name);
    name.is_some_and(|name| name.starts_with(HELPER_PREFIX))
        || ty
            .as_path()
            .is_some_and(|path| is_library_type(path, STAGING) || is_library_type(path, TRIAL))
}

/// Whether `path` is in, or is instantiated for, a twin that exists only to be measured.
pub(super) fn is_trial(path: &Path) -> bool {
    let mut is_found = false;
    path.visit(&mut |piece| {
        is_found |= matches!(piece, Piece::Path(it) if is_library_type(it, TRIAL))
    });
    is_found
}

/// An argument that is a pattern gets a name such as `__future_size_arg1`, and `#[compact]` and
/// `#[async_trait]` rename `self`.
pub(super) fn variable_as_written(name: &str) -> &str {
    match name {
        "__self" | MOVED_SELF => "self",
        _ => name.strip_prefix(TWIN_PREFIX).unwrap_or(name),
    }
}
