//! One crate's type sizes, arranged for look-up.

mod handles;

use std::cell::OnceCell;
use std::collections::HashMap;

use anyhow::{Context, Result};

use super::wrappers::{Wrapper, body_in};
use crate::library::{BOXED, COMPACT};
use crate::model::FutureId;
use crate::parse::layouts::{self, Layout, Variant};
use crate::parse::scan::last_name;
use crate::parse::ty_reader::CoroutineType;
use crate::ty::{Path, Piece, Type, primitive_size};

/// An async body, laid out for one set of generic arguments.
pub(super) struct Instance<'a> {
    pub ty: CoroutineType,
    pub layout: Layout<'a>,
    /// If it is a compact fn's block: its size without the wrapper, which `layout` includes.
    pub block_size: Option<u64>,
}

impl<'a> Instance<'a> {
    /// The variants of the awaits, in order.
    pub(super) fn awaits(&self) -> impl Iterator<Item = &Variant<'a>> {
        let variants = self.layout.variants.iter();
        variants.filter(|variant| variant.name.starts_with("Suspend"))
    }
}

#[derive(Default)]
pub(super) struct Sizes<'a> {
    /// Structs and enums, by their own name. rustc prints no tuples, arrays or references.
    types: HashMap<&'a str, Namesakes<'a>>,
    futures: HashMap<Path, Stored>,
    /// A dependency's dump spells paths as they are inside it. `None` where that is ambiguous.
    futures_by_short_path: HashMap<ShortPath, Option<Stored>>,
}

/// The types of one name. Few are ever asked for, so they are parsed only then.
#[derive(Default)]
struct Namesakes<'a> {
    layouts: Vec<Layout<'a>>,
    indices: OnceCell<HashMap<Type, usize>>,
}

impl<'a> Namesakes<'a> {
    fn indices(&self) -> &HashMap<Type, usize> {
        let entry = |(index, layout): (usize, &Layout)| Some((Type::parse(layout.ty)?, index));
        // Long types can be cut short to the same text. The first is the largest.
        let all = || {
            self.layouts
                .iter()
                .enumerate()
                .rev()
                .filter_map(entry)
                .collect()
        };
        self.indices.get_or_init(all)
    }

    /// In the order in which they were printed.
    fn all(&self) -> impl Iterator<Item = (&Type, &Layout<'a>)> {
        let mut all = Vec::from_iter(self.indices());
        all.sort_by_key(|(_, index)| **index);
        all.into_iter()
            .map(|(ty, index)| (ty, &self.layouts[*index]))
    }
}

#[derive(Clone, Copy)]
pub(super) struct Stored {
    pub id: FutureId,
    pub size: u64,
    align: u64,
}

#[derive(PartialEq, Eq, Hash)]
struct ShortPath {
    item: Path,
    nesting: Vec<u32>,
}

impl ShortPath {
    fn of(path: &Path) -> ShortPath {
        let (item, nesting) = (path.short(), path.nesting());
        ShortPath { item, nesting }
    }
}

impl<'a> Sizes<'a> {
    /// Gives the async bodies smallest first, which puts each after those that it holds.
    pub(super) fn parse(text: &'a str) -> Result<(Vec<Instance<'a>>, Self)> {
        let mut instances = Vec::new();
        let mut sizes = Sizes::default();
        for layout in layouts::parse(text)? {
            if layout.is_coroutine() {
                let ty = Type::parse_coroutine(layout.ty)
                    .with_context(|| format!("unexpected type `{:.200}`", layout.ty))?;
                instances.push(Instance {
                    ty,
                    layout,
                    block_size: None,
                });
            } else {
                let name = last_name(layout.ty);
                sizes.types.entry(name).or_default().layouts.push(layout);
            }
        }
        let compacts = sizes
            .types
            .get(COMPACT)
            .into_iter()
            .flat_map(Namesakes::all);
        let compacts: HashMap<_, _> = compacts
            .filter_map(|(ty, it)| Some((body_in(ty)?, it)))
            .collect();
        for Instance {
            ty,
            layout,
            block_size,
        } in &mut instances
        {
            if let Some(compact) = compacts.get(&ty.path) {
                *block_size = Some(layout.size);
                (layout.size, layout.align) = (compact.size, compact.align);
            }
        }
        instances.sort_by_key(|instance| instance.layout.size);
        Ok((instances, sizes))
    }

    pub(super) fn register(&mut self, instance: &Instance, id: FutureId) {
        let Layout { size, align, .. } = instance.layout;
        let held = Stored { id, size, align };
        self.futures.insert(instance.ty.path.clone(), held);
        self.futures_by_short_path
            .entry(ShortPath::of(&instance.ty.path))
            .and_modify(|other| *other = None)
            .or_insert(Some(held));
    }

    fn future(&self, path: &Path) -> Option<Stored> {
        let by_short_path = || *self.futures_by_short_path.get(&ShortPath::of(path))?;
        self.futures.get(path).copied().or_else(by_short_path)
    }

    /// Whether the crate has a type of this name at its root.
    pub(super) fn has_type(&self, name: &str) -> bool {
        let mut layouts = self.types.get(name).into_iter().flat_map(|it| &it.layouts);
        layouts.any(|layout| layout.ty.split('<').next() == Some(name))
    }

    /// The types that have no generic arguments, each with its name.
    pub(super) fn without_arguments(&self) -> impl Iterator<Item = (&str, &Layout<'a>)> {
        self.types.iter().flat_map(|(name, namesakes)| {
            let plain = namesakes.layouts.iter().filter(|it| !it.ty.contains('<'));
            plain.map(|layout| (*name, layout))
        })
    }

    pub(super) fn layout_of(&self, ty: &Type) -> Option<&Layout<'a>> {
        let namesakes = self.types.get(ty.as_path()?.last_name()?)?;
        Some(&namesakes.layouts[*namesakes.indices().get(ty)?])
    }

    /// The types that have the same last name as `ty`, with their sizes.
    pub(super) fn like(&self, ty: &Type) -> Vec<(Type, u64)> {
        match &ty.0[..] {
            [Piece::Coroutine(path)] => {
                let mut all = Vec::from_iter(
                    self.futures
                        .iter()
                        .filter(|(it, _)| it.last_name() == path.last_name()),
                );
                all.sort_by_key(|(_, stored)| stored.id);
                let typed = |path: &Path| Type(vec![Piece::Coroutine(path.clone())]);
                all.into_iter()
                    .map(|(path, it)| (typed(path), it.size))
                    .collect()
            }
            [Piece::Path(path)] => {
                let namesakes = path.last_name().and_then(|name| self.types.get(name));
                let all = namesakes.into_iter().flat_map(Namesakes::all);
                all.map(|(ty, layout)| (ty.clone(), layout.size)).collect()
            }
            _ => Vec::new(),
        }
    }

    pub(super) fn align_of(&self, ty: &Type) -> Option<u64> {
        match &ty.0[..] {
            [Piece::Coroutine(path)] => Some(self.futures.get(path)?.align),
            _ => Some(self.layout_of(ty)?.align),
        }
    }

    pub(super) fn size_of(&self, ty: &Type) -> Option<u64> {
        match &ty.0[..] {
            [Piece::Coroutine(path)] => Some(self.future(path)?.size),
            [Piece::Array { element, length }] => {
                let length = length.as_ref()?.to_string().parse().ok()?;
                self.size_of(element)?.checked_mul(length)
            }
            [piece] => {
                let primitive = piece.as_word().and_then(primitive_size);
                primitive.or_else(|| Some(self.layout_of(ty)?.size))
            }
            _ => None,
        }
    }

    /// The futures stored in a value of type `ty` that takes `room` bytes.
    ///
    /// rustc does not print the types of a struct's fields, so a type is taken to store the
    /// futures among its arguments that it has room for.
    pub(super) fn futures_in(&self, ty: &Type, room: u64) -> Vec<FutureId> {
        let stored = self.stored_in(ty).into_iter();
        stored
            .filter(|held| held.size <= room)
            .map(|held| held.id)
            .collect()
    }

    pub(super) fn stored_in(&self, ty: &Type) -> Vec<Stored> {
        let parts = match &ty.0[..] {
            [Piece::Coroutine(path)] => return Vec::from_iter(self.future(path)),
            [
                Piece::Tuple(members)
                | Piece::Closure {
                    captures: members, ..
                },
            ] => &members[..],
            [Piece::Array { element, .. }] => std::slice::from_ref(element),
            [Piece::Path(path)] => match Wrapper::of(path) {
                Some((Wrapper::Compact, block)) => std::slice::from_ref(block),
                _ if has_fixed_size(path) => &[],
                _ => path.arguments(),
            },
            _ => &[],
        };
        let mut stored: Vec<Stored> = parts.iter().flat_map(|part| self.stored_in(part)).collect();
        if let Some(size) = stored.first().and_then(|_| self.size_of(ty)) {
            stored.retain(|held| held.size <= size);
        }
        stored
    }
}

/// Whether the type stays as it is when a future among its arguments shrinks.
fn has_fixed_size(path: &Path) -> bool {
    matches!(path.last_name(), Some("Box" | BOXED)) || Wrapper::of(path).is_some()
}
