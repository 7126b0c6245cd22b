//! The room that a type is sure to take, whatever its parameters are.

use std::collections::HashMap;

use super::holders::{self, Holder};
use super::{Estimator, Subject};
use crate::link::crates::CrateId;
use crate::link::matching::{Match, Matcher, Parameters};
use crate::model::FutureId;
use crate::ty::{Path, Piece, Segment, Type, is_primitive, primitive_size};

#[derive(Clone, PartialEq)]
pub(super) struct Extent {
    pub size: u64,
    pub align: u64,
    /// The number, if this is a const argument.
    pub constant: Option<u64>,
    pub futures: Vec<FutureId>,
}

/// What is known of each parameter.
pub(super) type Arguments = HashMap<Piece, Extent>;

/// Where a type is written.
pub(super) struct Scope<'a> {
    pub krate: CrateId,
    pub parameters: &'a Parameters,
    pub arguments: &'a Arguments,
}

impl Default for Extent {
    fn default() -> Extent {
        Extent::plain(0, 1)
    }
}

impl Extent {
    fn plain(size: u64, align: u64) -> Extent {
        Extent {
            size,
            align,
            constant: None,
            futures: Vec::new(),
        }
    }

    fn beside(mut self, other: Extent) -> Extent {
        self.size = self.size.saturating_add(other.size);
        self.align = self.align.max(other.align);
        self.futures.extend(other.futures);
        self
    }

    fn or(self, other: Extent) -> Extent {
        std::cmp::max_by_key(self, other, |extent| extent.size)
    }
}

impl Estimator<'_, '_> {
    pub(super) fn extent(&mut self, ty: &Type, scope: &Scope) -> Extent {
        match &ty.0[..] {
            [piece] if scope.parameters.contains(piece) => {
                scope.arguments.get(piece).cloned().unwrap_or_default()
            }
            [Piece::Text(pointer), referent @ ..] if pointer == "&" || pointer == "*" => {
                let is_wide = matches!(referent.last(), Some(Piece::Array { length: None, .. }))
                    || (referent.len() == 1 && referent[0].as_word() == Some("str"));
                self.pointers(1 + u64::from(is_wide))
            }
            [Piece::Text(text)] => Extent {
                constant: text.parse().ok(),
                ..Extent::default()
            },
            [Piece::Tuple(members)] => self.sum(members, scope),
            [
                Piece::Array {
                    element,
                    length: Some(length),
                },
            ] => {
                let length = self.extent(length, scope).constant.unwrap_or(0);
                let mut extent = self.extent(element, scope);
                extent.size = extent.size.saturating_mul(length);
                extent.futures.retain(|_| length > 0);
                extent
            }
            [Piece::Closure { captures, .. }] => self.sum(captures, scope),
            [Piece::Coroutine(path)] => self
                .printed(ty, scope)
                .unwrap_or_else(|| self.coroutine(path, scope)),
            [Piece::Path(path)] => self
                .printed(ty, scope)
                .unwrap_or_else(|| self.named(ty, path, scope)),
            _ => Extent::default(),
        }
    }

    fn pointers(&self, count: u64) -> Extent {
        Extent::plain(count * self.pointer_size, self.pointer_size)
    }

    fn sum(&mut self, types: &[Type], scope: &Scope) -> Extent {
        let extents = types.iter().map(|ty| self.extent(ty, scope));
        extents.fold(Extent::default(), Extent::beside)
    }

    /// `path` from inside `krate`, as the crate being linked would print it without re-exports.
    pub(super) fn qualified(&self, path: &Path, krate: CrateId) -> Path {
        let mut path = path.rewrite(&|piece| self.qualified_piece(piece, krate));
        let is_named = path.0.first().is_some_and(|first| first.name().is_some());
        if is_named && self.definitions.origins(krate, &path).is_local {
            let (name, args) = (self.crates.all[krate].name.clone(), Vec::new());
            path.0.insert(0, Segment::Named { name, args });
        }
        path
    }

    fn qualified_piece(&self, piece: &Piece, krate: CrateId) -> Option<Type> {
        let piece = match piece {
            _ if piece.as_word().is_some_and(is_primitive) => return None,
            Piece::Path(path) => Piece::Path(self.qualified(path, krate)),
            Piece::Coroutine(path) => Piece::Coroutine(self.qualified(path, krate)),
            _ => return None,
        };
        Some(Type(vec![piece]))
    }

    /// The exact size, if the compiler printed it.
    fn printed(&self, ty: &Type, scope: &Scope) -> Option<Extent> {
        if scope.parameters.are_in(ty) {
            return None;
        }
        let ty = match scope.krate == self.printed.krate {
            true => ty,
            false => &ty.rewrite(&|piece| self.qualified_piece(piece, scope.krate)),
        };
        let sizes = &self.printed.sizes;
        // Only a type under this very name has an alignment.
        let (align, size) = (sizes.align_of(ty)?, sizes.size_of(ty)?);
        Some(Extent {
            futures: sizes.futures_in(ty, size),
            ..Extent::plain(size, align)
        })
    }

    fn arguments(&mut self, matched: &Match, scope: &Scope) -> Arguments {
        let mut given = Vec::from_iter(&matched.arguments);
        // The order decides which futures are added first.
        given.sort_by_cached_key(|(parameter, _)| format!("{parameter:?}"));
        let mut arguments = Arguments::new();
        for (parameter, ty) in given {
            let extent = self.extent(ty, scope);
            if extent != Extent::default() {
                arguments.insert(parameter.clone(), extent);
            }
        }
        arguments
    }

    fn coroutine(&mut self, path: &Path, scope: &Scope) -> Extent {
        let Some(found) = self.definitions.resolve(scope.krate, path) else {
            return Extent::default();
        };
        let arguments = self.arguments(&found.matched, scope);
        let mut extent = self.body_with(&found.definition, arguments);
        extent.size = found.definition.concrete_size.get().unwrap_or(extent.size);
        extent
    }

    fn named(&mut self, ty: &Type, path: &Path, scope: &Scope) -> Extent {
        match ty.0[0].as_word() {
            Some("usize" | "isize") => return self.pointers(1),
            // Some targets align numbers to less than their size.
            Some(name) if primitive_size(name).is_some() => {
                return Extent::plain(primitive_size(name).unwrap_or(0), 1);
            }
            _ => {}
        }
        let name = path.last_name().unwrap_or_default();
        let is_local = self
            .definitions
            .origins(scope.krate, &Path(path.0[..1].to_vec()))
            .is_local;
        let root = match is_local {
            true => Some(&*self.crates.all[scope.krate].name),
            false => path.0[0].name(),
        };
        let arguments = path.arguments();
        match root
            .filter(|_| path.0[0].name().is_some())
            .and_then(|root| holders::find(root, name))
        {
            Some(Holder::Pointers(count)) => self.pointers(count),
            Some(Holder::All) => self.sum(arguments, scope),
            Some(Holder::Largest) => {
                let extents = arguments.iter().map(|ty| self.extent(ty, scope));
                extents.fold(Extent::default(), Extent::or)
            }
            Some(Holder::AllAnd(other)) => {
                let sizes = &self.printed.sizes;
                let other = Type::parse(other).and_then(|ty| sizes.size_of(&ty));
                self.sum(arguments, scope)
                    .beside(Extent::plain(other.unwrap_or(0), 1))
            }
            None if !is_local => self.exported(ty, path, scope).unwrap_or_default(),
            None if scope.krate == self.printed.krate => {
                let sites = self.constructions.get(name).cloned().unwrap_or_default();
                let extents = sites
                    .into_iter()
                    .filter_map(|site| self.constructed(site, ty, scope));
                extents.fold(Extent::default(), Extent::or)
            }
            None => Extent::default(),
        }
    }

    /// The size that another selected crate printed for a type of its own.
    fn exported(&self, ty: &Type, path: &Path, scope: &Scope) -> Option<Extent> {
        let origins = self.definitions.origins(scope.krate, path);
        let namesakes = self.exports.get(path.last_name()?)?.iter();
        let none = &Parameters::default();
        let mut alike = namesakes.filter(|it| {
            origins.named.contains(&it.krate)
                && Matcher::new(none, false).types(&it.ty, ty).is_some()
        });
        let (only, other) = (alike.next()?, alike.next());
        other
            .is_none()
            .then(|| Extent::plain(only.size, only.align))
    }

    /// A type has room for the fields that the crate builds it from.
    fn constructed(&mut self, site: usize, ty: &Type, scope: &Scope) -> Option<Extent> {
        let construction = &self.printed.digest.constructions[site];
        let built = Type::parse(construction.ty)?;
        let parameters = &Parameters::of(built.as_path()?, |_| false);
        // A word that is also a type's name may or may not be a parameter there.
        if parameters
            .0
            .iter()
            .any(|name| self.printed.sizes.has_type(name))
        {
            return None;
        }
        let (matched, _) = Matcher::new(parameters, true).types(&built, ty)?;
        let arguments = self.arguments(&matched, scope);
        let krate = scope.krate;
        Some(
            self.once(Subject::Construction(site), arguments, |this, arguments| {
                let fields =
                    Vec::from_iter(construction.fields.iter().copied().filter_map(Type::parse));
                let scope = Scope {
                    krate,
                    parameters,
                    arguments,
                };
                // It may be packed.
                Extent {
                    align: 1,
                    ..this.sum(&fields, &scope)
                }
            }),
        )
    }
}
