//! Adds what plain fns return as `impl Future`, such as a join of two futures.

mod callee;
mod candidate;
mod instantiations;

use std::collections::HashSet;

use self::callee::head;
use super::generics::Item;
use super::hidden;
use super::matching::Parameters;
use super::value::{Value, fill_whole};
use super::wrappers::{Wrapper, body_in};
use super::{Linker, Printed};
use crate::library::{BOXED_POINTERS, DYN_POINTERS};
use crate::model::{Handle, Location};
use crate::name::Form;
use crate::parse::digest::Signature;
use crate::parse::scan::last_name;
use crate::parse::source::{Function, Source};
use crate::ty::{Path, Piece, Segment, Type};

/// A plain fn that returns `impl Future`.
pub(super) struct Returner {
    pub value: Value,
    /// Whether it has one size, whatever it is instantiated with.
    pub is_sized: bool,
    /// The fn's own named parameters in order, without its impl's.
    parameters: Vec<String>,
    /// Whether the type in its path is from the impl's header, rather than its first argument.
    has_written_owner: bool,
    /// How many of `Result` and `Option` are around the future.
    wrappings: usize,
}

impl Returner {
    /// The name of the type that all its instantiations belong to.
    fn owner_name(&self) -> Option<&str> {
        match self.value.item.path.0.iter().rev().nth(1)? {
            Segment::Impl { ty, .. } if self.has_written_owner => {
                head(ty).filter(|name| !self.value.parameters.0.contains(*name))
            }
            _ => None,
        }
    }
}

impl Linker<'_> {
    /// Gives the type and size of each that it adds.
    pub(super) fn add_returned(&mut self, printed: &Printed) -> Vec<(Type, u64)> {
        let mut found = Vec::new();
        for signature in &printed.digest.fns {
            let Some(mut returner) = self.returned(signature, printed) else {
                continue;
            };
            let value = &returner.value;
            let size = printed.sizes.size_of(&value.ty);
            if let Some(size) = size.filter(|_| !value.parameters.are_in(&value.ty)) {
                found.push((value.draft(&value.item.path, size), value.ty.clone()));
                returner.is_sized = true;
            }
            self.returners.push(returner);
        }
        let mut instantiated = Vec::new();
        for it in self.instantiations(printed) {
            instantiated.push((it.value.item.clone(), it.size));
            found.push((it.value.draft(&it.path, it.size), it.ty));
        }
        for (item, size) in instantiated {
            self.generics.instantiate(item, size, true);
        }
        let mut added = Vec::new();
        for (draft, ty) in found {
            // A fn and its twin are one future, and only the fn has the handle.
            let handle = draft.future.handle;
            let id = self.futures.add(draft, |future| {
                future.align = printed.sizes.align_of(&ty).unwrap_or(1);
                fill_whole(future, &ty, printed.sizes.futures_in(&ty, future.size));
            });
            let future = self.futures.get(id);
            future.handle = future.handle.or(handle);
            added.push((ty, future.size));
        }
        added
    }

    /// What the fn returns, seen through any wrapper of ours.
    fn returned(&mut self, signature: &Signature, printed: &Printed) -> Option<Returner> {
        let span = &signature.span;
        let source = self.sources.get(&span.file);
        let name = hidden::variable_as_written(last_name(signature.path));
        let function = source.function(name, span);
        let may_hold_future = signature.returns.contains("{static ");
        let owner = function.and_then(|it| it.owner.as_ref()?.ty.as_ref());
        let method = owner.map(|ty| (last_name(ty).to_owned(), name.to_owned()));
        self.methods.extend(method);
        let wrappings = function.map_or(may_hold_future.then_some(0), |it| it.future_depth)?;

        // A type that we cannot read still gets a row, with no size.
        let ty = Type::parse(signature.returns).and_then(|ty| unwrapped(&ty, wrappings).cloned());
        let mut ty = ty.unwrap_or(Type(vec![Piece::Elided]));
        let wrapper = ty
            .as_path()
            .and_then(Wrapper::of)
            .filter(|(it, _)| *it != Wrapper::Dyn);
        let pointers = |count| count * self.program.pointer_size;
        let mut handle = None;
        if let Some((wrapper, inner)) = wrapper {
            let room = printed
                .sizes
                .size_of(&ty)
                .filter(|_| wrapper != Wrapper::Boxed);
            let fits = room.is_some() && printed.sizes.size_of(inner) <= room;
            handle = Some(Handle {
                size: room.unwrap_or(pointers(BOXED_POINTERS)),
                is_box: !fits,
            });
            ty = inner.clone();
        } else if let Some(inner) = erased_type(signature, printed) {
            (ty, handle) = (
                inner,
                Some(Handle {
                    size: pointers(DYN_POINTERS),
                    is_box: true,
                }),
            );
        }
        if self.is_own_block(&ty, signature, &source, printed) {
            // The block's row stands for the fn.
            let block = printed
                .sizes
                .stored_in(&ty)
                .pop()
                .filter(|_| function.is_some())?;
            let draft = &mut self.futures.all[block.id.0];
            draft.future.handle = draft.future.handle.or(handle);
            draft.is_returned = true;
            draft.is_public = function.is_some_and(|it| it.declaration.is_public);
            return None;
        }
        // Without a signature in the source, go by whether the type has a future in it.
        if function.is_none() && printed.sizes.stored_in(&ty).is_empty() {
            return None;
        }
        let mut parameters = Parameters(HashSet::from(["Self".to_owned()]));
        parameters
            .0
            .extend(function.iter().flat_map(|it| it.generics.clone()));
        let value = Value {
            krate: printed.krate,
            item: Item {
                owner: self.crates.owner(printed.krate)?.clone(),
                path: hidden::item_as_written(&path_of(signature, function)),
                span: span.clone(),
            },
            form: Form::Returned,
            handle,
            ty,
            parameters,
            location: Location {
                file: span.file.clone(),
                line: function.map_or(span.line, |it| it.declaration.line),
            },
            is_public: function.is_none_or(|it| it.declaration.is_public),
        };
        Some(Returner {
            value,
            parameters: function.map_or(Vec::new(), |it| it.own_generics().to_vec()),
            is_sized: false,
            has_written_owner: owner.is_some(),
            wrappings,
        })
    }

    /// Whether `ty` is just an async body written in the fn, which has a row of its own.
    fn is_own_block(
        &self,
        ty: &Type,
        signature: &Signature,
        source: &Source,
        printed: &Printed,
    ) -> bool {
        let body = body_in(ty).and_then(|path| self.definitions.at(printed.krate, path));
        body.is_some_and(|body| {
            let name = hidden::variable_as_written(last_name(signature.path));
            let start = |span| source.function(name, span).map(std::ptr::from_ref);
            let inside = body.outline.header.strip_prefix(signature.path);
            let span = &body.outline.span;
            inside.is_some_and(|rest| rest.starts_with("::"))
                || (span.file == signature.span.file
                    && start(span).is_some()
                    && start(span) == start(&signature.span))
        })
    }
}

/// The `T` of a `Result<Option<T>, E>`, which has two `wrappings`.
fn unwrapped(ty: &Type, wrappings: usize) -> Option<&Type> {
    (0..wrappings).try_fold(ty, |ty, _| ty.as_path()?.arguments().first())
}

/// What `#[auto_box(dyn)]` puts in the box that a fn returns: the result of the fn's first closure.
fn erased_type(signature: &Signature, printed: &Printed) -> Option<Type> {
    hidden::is_boxed_dyn(signature.returns).then_some(())?;
    let returns = printed.digest.first_closures.get(signature.path)?;
    let ty = Type::parse(returns)?;
    let is_its_box = |(boxed, _): &(Type, u64)| {
        boxed
            .as_path()
            .is_some_and(|it| it.arguments() == [ty.clone()])
    };
    let boxes = printed.sizes.like(&Type::parse("Box")?);
    (body_in(&ty).is_some() || boxes.iter().any(is_its_box)).then_some(ty)
}

/// The fn's path, with its impl by the name that the source or else its first argument gives.
fn path_of(signature: &Signature, function: Option<&Function>) -> Path {
    let named = |text: &str| Type::parse(text).and_then(|ty| ty.as_path().cloned());
    let Some((modules, rest)) = signature.path.split_once("<impl at ") else {
        return named(signature.path).unwrap_or_default();
    };
    let owner = function.and_then(|it| it.owner.as_ref());
    let receiver = || {
        let Type(pieces) = Type::parse_start(signature.arguments.strip_prefix("_1: ")?)?;
        let referent = pieces
            .into_iter()
            .skip_while(|it| matches!(it, Piece::Text(_)));
        Some(Type(referent.collect()).short())
    };
    let ty = owner
        .and_then(|it| Type::parse(it.ty.as_ref()?))
        .or_else(receiver);
    let mut path = modules
        .strip_suffix("::")
        .and_then(named)
        .unwrap_or_default();
    let tail = rest.rsplit_once(">::").and_then(|(_, tail)| named(tail));
    let Path(tail) = tail.unwrap_or_default();
    // A fn inside a method has no receiver to name the impl by.
    if owner.is_some() || function.is_none() || tail.len() == 1 {
        path.0.push(Segment::Impl {
            ty: ty.unwrap_or(Type(vec![Piece::Elided])),
            of: owner.and_then(|it| Type::parse(it.of.as_ref()?)),
        });
    }
    path.0.extend(tail);
    path
}
