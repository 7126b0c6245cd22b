//! One crate's type sizes, arranged for look-up.

use std::cell::OnceCell;
use std::collections::HashMap;

use anyhow::{Context, Result};

use super::hidden::Wrapper;
use crate::library::{DYN_POINTERS, INLINE_ALIGN};
use crate::model::{FutureId, Handle};
use crate::parse::layouts::{self, Layout, Variant};
use crate::parse::ty_reader::CoroutineType;
use crate::ty::{Path, Piece, Type};

/// An async body, laid out for one set of generic arguments.
pub(super) struct Instance<'a> {
    pub ty: CoroutineType,
    pub layout: Layout<'a>,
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
    sizes: OnceCell<HashMap<Type, u64>>,
}

impl Namesakes<'_> {
    fn sizes(&self) -> &HashMap<Type, u64> {
        let entry = |layout: &Layout| Some((Type::parse(layout.ty)?, layout.size));
        self.sizes
            .get_or_init(|| self.layouts.iter().filter_map(entry).collect())
    }
}

#[derive(Clone, Copy)]
struct Stored {
    id: FutureId,
    size: u64,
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
                instances.push(Instance { ty, layout });
            } else {
                let path = layout.ty.split('<').next().unwrap_or_default();
                let name = path.rsplit(':').next().unwrap_or_default();
                sizes.types.entry(name).or_default().layouts.push(layout);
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

    /// The futures that `#[auto_box]` may have wrapped, with what their fns would then return.
    pub(super) fn wrapped(&self) -> impl Iterator<Item = (FutureId, Handle)> {
        let namesakes = Wrapper::NAMES
            .iter()
            .filter_map(|name| self.types.get(name));
        namesakes
            .flat_map(Namesakes::sizes)
            .filter_map(|(ty, size)| {
                let (wrapper, future) = Wrapper::of(ty.as_path()?)?;
                let future = self.futures.get(future)?;
                let fits = future.size <= *size && future.align <= INLINE_ALIGN;
                let handle = Handle {
                    size: if wrapper == Wrapper::Dyn {
                        DYN_POINTERS * size
                    } else {
                        *size
                    },
                    is_box: wrapper != Wrapper::Inline || !fits,
                };
                Some((future.id, handle))
            })
    }

    pub(super) fn size_of(&self, ty: &Type) -> Option<u64> {
        match &ty.0[..] {
            [Piece::Coroutine(path)] => Some(self.future(path)?.size),
            [Piece::Array { element, length }] => {
                let length = length.as_ref()?.to_string().parse().ok()?;
                self.size_of(element)?.checked_mul(length)
            }
            [Piece::Path(path)] => match self.types.get(path.last_name()?) {
                Some(namesakes) => namesakes.sizes().get(ty).copied(),
                None => primitive_size(path.last_name()?),
            },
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

    fn stored_in(&self, ty: &Type) -> Vec<Stored> {
        let parts = match &ty.0[..] {
            [Piece::Coroutine(path)] => return Vec::from_iter(self.future(path)),
            [
                Piece::Tuple(members)
                | Piece::Closure {
                    captures: members, ..
                },
            ] => &members[..],
            [Piece::Array { element, .. }] => std::slice::from_ref(element),
            [Piece::Path(path)] if !has_fixed_size(path) => path.arguments(),
            _ => &[],
        };
        let mut stored: Vec<Stored> = parts.iter().flat_map(|part| self.stored_in(part)).collect();
        stored.retain(|held| self.size_of(ty).is_none_or(|size| held.size <= size));
        stored
    }
}

/// Whether the type stays as it is when a future among its arguments shrinks.
fn has_fixed_size(path: &Path) -> bool {
    matches!(path.last_name(), Some("Box" | "Boxed")) || Wrapper::of(path).is_some()
}

fn primitive_size(name: &str) -> Option<u64> {
    match name {
        "bool" => Some(1),
        "char" => Some(4),
        number => Some(number.strip_prefix(['u', 'i', 'f'])?.parse::<u64>().ok()? / 8),
    }
}
