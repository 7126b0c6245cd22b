//! Which of a package's structs and enums only hold data, so that dropping them only frees memory.
//!
//! Names are not resolved, so whatever could mean something else counts as unknown.

use std::collections::{HashMap, HashSet};

use quote::ToTokens;
use syn::visit::{self, Visit};
use syn::{Attribute, Field, GenericArgument, Ident, Item, PathArguments, Type};

use super::allocator::arguments;
use crate::analysis::remedies::destructors::{CONTAINERS, PRIMITIVES};
use crate::ty;

/// Any other attribute or derive might implement `Drop`.
const ATTRIBUTES: [&str; 8] = [
    "allow",
    "cfg",
    "doc",
    "expect",
    "must_use",
    "non_exhaustive",
    "repr",
    "serde",
];
const DERIVES: [&str; 11] = [
    "Clone",
    "Copy",
    "Debug",
    "Default",
    "Deserialize",
    "Eq",
    "Hash",
    "Ord",
    "PartialEq",
    "PartialOrd",
    "Serialize",
];

#[derive(Default)]
pub(super) struct Types {
    /// For each name, the types declared with it. One that may be more than data is `None`.
    declared: HashMap<String, Vec<Option<Declaration>>>,
    modules: HashSet<String>,
    /// For each file, the words of its imports from outside the standard library.
    imports: Vec<HashSet<String>>,
    /// The words in `impl Drop` headers, and in the macros that are called as items.
    suspects: HashSet<String>,
    /// Whether a file cannot be read, or a macro of the package's mentions `Drop`.
    is_unknown: bool,
}

struct Declaration {
    file: usize,
    fields: Vec<Type>,
}

impl Types {
    pub(super) fn of(sources: impl Iterator<Item = String>) -> Types {
        let mut types = Types::default();
        for text in sources {
            types.imports.push(HashSet::new());
            match syn::parse_file(&text) {
                Ok(file) => types.visit_file(&file),
                Err(_) => types.is_unknown |= text.contains("Drop"),
            }
        }
        types
    }

    pub(super) fn is_plain(&self, path: &ty::Path) -> bool {
        let is_own = match &path.0[..] {
            [first, _, ..] => first.name().is_some_and(|name| self.modules.contains(name)),
            _ => true,
        };
        is_own
            && path
                .last_name()
                .is_some_and(|name| self.is_plain_named(name, None, &mut HashSet::new()))
    }

    fn is_plain_named(
        &self,
        name: &str,
        in_file: Option<usize>,
        seen: &mut HashSet<String>,
    ) -> bool {
        let Some([Some(Declaration { file, fields })]) = self.declared.get(name).map(Vec::as_slice)
        else {
            return false;
        };
        !self.is_unknown
            && !self.suspects.contains(name)
            && in_file.is_none_or(|it| it == *file)
            && (!seen.insert(name.to_owned())
                || fields.iter().all(|ty| self.is_plain_field(ty, *file, seen)))
    }

    fn is_plain_field(&self, ty: &Type, file: usize, seen: &mut HashSet<String>) -> bool {
        match ty {
            Type::Reference(_) => true,
            Type::Array(array) => self.is_plain_field(&array.elem, file, seen),
            Type::Slice(slice) => self.is_plain_field(&slice.elem, file, seen),
            Type::Tuple(tuple) => tuple
                .elems
                .iter()
                .all(|it| self.is_plain_field(it, file, seen)),
            Type::Path(path) if path.qself.is_none() && path.path.segments.len() == 1 => {
                let segment = &path.path.segments[0];
                let name = &*segment.ident.to_string();
                let is_standard = !self.declared.contains_key(name)
                    && (PRIMITIVES.contains(&name) || CONTAINERS.contains(&name));
                !self.imports[file].contains(name)
                    && (is_standard || self.is_plain_named(name, Some(file), seen))
                    && type_arguments(&segment.arguments)
                        .all(|it| self.is_plain_field(it, file, seen))
            }
            _ => false,
        }
    }

    fn declare<'a>(
        &mut self,
        name: &Ident,
        attributes: &[Attribute],
        fields: impl Iterator<Item = &'a Field>,
    ) {
        let is_known = |attribute: &Attribute| {
            let is_among = |path: &syn::Path, names: &[&str]| {
                path.segments
                    .last()
                    .is_some_and(|last| names.iter().any(|name| last.ident == name))
            };
            match &arguments(attribute, "derive")[..] {
                [] => is_among(attribute.path(), &ATTRIBUTES),
                derives => derives.iter().all(|it| is_among(it.path(), &DERIVES)),
            }
        };
        let declaration = attributes.iter().all(is_known).then(|| Declaration {
            file: self.imports.len() - 1,
            fields: fields.map(|field| field.ty.clone()).collect(),
        });
        self.declared
            .entry(name.to_string())
            .or_default()
            .push(declaration);
    }
}

impl Visit<'_> for Types {
    fn visit_item(&mut self, item: &Item) {
        match item {
            Item::Struct(item) => self.declare(&item.ident, &item.attrs, item.fields.iter()),
            Item::Enum(item) => self.declare(
                &item.ident,
                &item.attrs,
                item.variants.iter().flat_map(|it| &it.fields),
            ),
            Item::Type(alias) => {
                self.declared
                    .entry(alias.ident.to_string())
                    .or_default()
                    .push(None);
                self.suspects.extend(words(&alias.ty));
            }
            Item::Mod(module) => _ = self.modules.insert(module.ident.to_string()),
            Item::Use(import) if !["std", "core", "alloc"].contains(&&*words(&import.tree)[0]) => {
                let names = words(&import.tree);
                // `impl Drop for Other` can then be for one of ours.
                if names.iter().any(|word| word == "as") {
                    self.suspects.extend(names.clone());
                }
                self.imports
                    .last_mut()
                    .into_iter()
                    .for_each(|known| known.extend(names.clone()));
            }
            Item::Impl(block)
                if block
                    .trait_
                    .as_ref()
                    .is_some_and(|(name, _)| words(name).iter().any(|it| it.ends_with("Drop"))) =>
            {
                self.suspects.extend(words(&block.self_ty));
            }
            Item::Macro(call) if call.ident.is_some() => {
                self.is_unknown |= words(call).iter().any(|it| it == "Drop")
            }
            Item::Macro(call) => self.suspects.extend(words(call)),
            _ => {}
        }
        visit::visit_item(self, item);
    }
}

fn type_arguments(arguments: &PathArguments) -> impl Iterator<Item = &Type> {
    let list = match arguments {
        PathArguments::AngleBracketed(list) => Some(&list.args),
        _ => None,
    };
    list.into_iter()
        .flatten()
        .filter_map(|argument| match argument {
            GenericArgument::Type(ty) => Some(ty),
            _ => None,
        })
}

fn words(code: &impl ToTokens) -> Vec<String> {
    let text = code.to_token_stream().to_string();
    text.split(|c: char| !c.is_alphanumeric() && c != '_')
        .map(str::to_owned)
        .collect()
}
