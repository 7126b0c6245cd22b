//! Decides whether an instantiation's path is that of a definition, and with which arguments.

use std::collections::HashMap;

use crate::ty::{Path, Piece, Segment, Type};

#[derive(Default)]
pub(super) struct Match {
    /// What each generic parameter stands for.
    pub arguments: HashMap<Piece, Type>,
    /// How much was the same to the letter. A parameter looks like a type, so it fits anything.
    pub score: usize,
    /// Seen from another crate, an item can have other modules in front, through re-exports.
    is_same_crate: bool,
}

impl Match {
    /// Gives the definition's path with the instantiation's arguments, too.
    pub(super) fn of(
        definition: &Path,
        instance: &Path,
        is_same_crate: bool,
    ) -> Option<(Match, Path)> {
        let is_comparable = !is_same_crate || definition.0.len() == instance.0.len();
        if !is_comparable || fn_arity(definition) != fn_arity(instance) {
            return None;
        }
        let mut found = Match {
            is_same_crate,
            ..Match::default()
        };
        let path = found.path(definition, instance, definition.depth() + 1)?;
        Some((found, path))
    }

    /// Compares from the end. Before the last `required` segments, modules may differ.
    fn path(&mut self, definition: &Path, instance: &Path, required: usize) -> Option<Path> {
        let mut path = definition.clone();
        let mut others = instance.0.iter().rev();
        for (position, segment) in path.0.iter_mut().rev().enumerate() {
            match others.next().and_then(|other| self.segment(segment, other)) {
                Some(merged) => *segment = merged,
                None if position < required || self.is_same_crate => return None,
                None if matches!(segment, Segment::Named { args, .. } if args.is_empty()) => {}
                None => return None,
            }
        }
        Some(path)
    }

    fn segment(&mut self, definition: &Segment, instance: &Segment) -> Option<Segment> {
        let merged = match (definition, instance) {
            (
                Segment::Named { name, args },
                Segment::Named {
                    name: other,
                    args: given,
                },
            ) if name == other => {
                let (name, args) = (name.clone(), self.list(args, given)?);
                Segment::Named { name, args }
            }
            (
                Segment::Impl { ty, of },
                Segment::Impl {
                    ty: other,
                    of: other_of,
                },
            ) => {
                let of = match (of, other_of) {
                    (Some(of), Some(other)) => Some(self.trait_of(of, other)?),
                    (None, None) => None,
                    _ => return None,
                };
                let ty = self.ty(ty, other)?;
                Segment::Impl { ty, of }
            }
            _ if definition == instance => definition.clone(),
            _ => return None,
        };
        self.score += 1;
        Some(merged)
    }

    /// rustc leaves out arguments that equal their defaults, so the lists can differ in length.
    fn list(&mut self, definition: &[Type], instance: &[Type]) -> Option<Vec<Type>> {
        let merged = instance
            .iter()
            .enumerate()
            .map(|(at, given)| match definition.get(at) {
                Some(declared) => self.ty(declared, given),
                None => Some(given.short()),
            });
        merged.collect()
    }

    fn trait_of(&mut self, definition: &Type, instance: &Type) -> Option<Type> {
        let path = self.path(definition.as_path()?, instance.as_path()?, 1)?;
        Some(Type(vec![Piece::Path(path)]))
    }

    fn ty(&mut self, definition: &Type, instance: &Type) -> Option<Type> {
        let mut merged = Vec::new();
        for (at, piece) in definition.0.iter().enumerate() {
            let rest = instance.0.get(at..)?;
            if let Some(piece) = self.piece(piece, rest.first()?) {
                merged.push(piece);
                continue;
            }
            let is_parameter = match piece {
                Piece::Path(path) => path.0.len() == 1 && path.is_plain(),
                other => matches!(other, Piece::ImplTrait(_)),
            };
            if !is_parameter {
                return None;
            }
            // It stands for all the rest, as the `T` of `&T` does.
            let argument = Type(rest.to_vec());
            merged.extend(argument.short().0);
            // Two `impl Trait` parameters can be spelled alike, and then we know neither.
            let known = self.arguments.entry(piece.clone()).or_insert(argument);
            if known.0 != rest {
                *known = Type(vec![piece.clone()]);
            }
            break;
        }
        Some(Type(merged))
    }

    fn piece(&mut self, definition: &Piece, instance: &Piece) -> Option<Piece> {
        match (definition, instance) {
            (Piece::Path(path), Piece::Path(other)) => self.path(path, other, 1).map(Piece::Path),
            (Piece::Tuple(members), Piece::Tuple(others)) if members.len() == others.len() => {
                self.list(members, others).map(Piece::Tuple)
            }
            (
                Piece::Array { element, length },
                Piece::Array {
                    element: other,
                    length: given,
                },
            ) => {
                let length = match length.as_ref().zip(given.as_ref()) {
                    Some((length, given)) => Some(self.ty(length, given)?),
                    None => None,
                };
                let element = self.ty(element, other)?;
                Some(Piece::Array { element, length })
            }
            _ => (definition == instance).then(|| definition.clone()),
        }
    }
}

/// How many generic arguments the innermost fn has. A fn's have no defaults.
fn fn_arity(path: &Path) -> usize {
    path.item().arguments().len()
}
