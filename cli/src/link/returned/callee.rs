//! The path of an instantiated fn, which rustc prints in several ways.

use crate::ty::{Path, Piece, Segment, Type};

/// A fn with its arguments. A method is its impl and its name, without any modules before them.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Callee(pub Path);

impl Callee {
    pub(super) fn new(path: &Path) -> Option<Callee> {
        let (last, before) = path.0.split_last()?;
        let owner = match before.last() {
            Some(owner @ Segment::Impl { .. }) => owner.clone(),
            Some(named) if named.is_type() => Segment::Impl {
                ty: Type(vec![Piece::Path(Path(before.to_vec()))]),
                of: None,
            },
            _ => return Some(Callee(path.clone())),
        };
        Some(Callee(Path(vec![owner, last.clone()])))
    }

    /// The type that a method is called on, and the trait that it is from.
    pub(super) fn owner(&self) -> Option<(&Type, Option<&Type>)> {
        match &self.0.0[..] {
            [Segment::Impl { ty, of }, _] => Some((ty, of.as_ref())),
            _ => None,
        }
    }

    /// Whether an async body that is written in this method is part of `ty`.
    pub(super) fn has_body_in(&self, ty: &Type) -> bool {
        let key = |it: &Callee| Some((it.owner()?.0.short(), it.0.last_name()?.to_owned()));
        let mut is_found = false;
        ty.visit(&mut |piece| {
            if let Piece::Coroutine(path) = piece
                && path.last_name() == self.0.last_name()
            {
                is_found |= Callee::new(&path.item()).is_some_and(|it| key(&it) == key(self));
            }
        });
        is_found
    }
}

/// The type's own name, behind any reference.
pub(super) fn head(ty: &Type) -> Option<&str> {
    match ty.0.last()? {
        Piece::Path(path) => path.last_name(),
        _ => None,
    }
}
