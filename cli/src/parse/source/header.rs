//! Parses the header of an impl, a trait or a fn.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use syn::{GenericParam, Generics, ReturnType, TypeParamBound};

use super::tokens::{METAVARIABLE, Position, concrete, ends_item, position};

/// An impl or a trait.
pub(crate) struct Owner {
    /// The impl's type, unless it has a form that we do not name or a macro fills it in.
    pub ty: Option<String>,
    /// The trait that it is or implements.
    pub of: Option<String>,
    pub(super) generics: Vec<String>,
    pub(super) start: Position,
}

impl Owner {
    pub(super) fn parse(before: &[TokenTree], rest: &[TokenTree]) -> Option<Owner> {
        let header = &rest[..rest.iter().position(ends_item)?];
        let body = Group::new(Delimiter::Brace, TokenStream::new());
        let item = concrete(header).chain([body.into()]).collect();
        let (ty, of, generics) = match syn::parse2(item).ok()? {
            syn::Item::Trait(item) => (None, Some(item.ident.to_string()), item.generics),
            syn::Item::Impl(item) => {
                let ty = match &*item.self_ty {
                    syn::Type::Path(ty) => Some(spell(&ty.path)),
                    _ => None,
                };
                let of = item.trait_.as_ref().map(|(path, ..)| spell(path));
                (
                    ty.filter(|ty| !ty.contains(METAVARIABLE)),
                    of,
                    item.generics,
                )
            }
            _ => return None,
        };
        Some(Owner {
            ty,
            of,
            generics: parameters(&generics).collect(),
            start: position(before.first().unwrap_or(&rest[0])),
        })
    }
}

/// The end of a path, with those of its arguments that are paths too.
fn spell(path: &syn::Path) -> String {
    let Some(last) = path.segments.last() else {
        return String::new();
    };
    let syn::PathArguments::AngleBracketed(given) = &last.arguments else {
        return last.ident.to_string();
    };
    let arguments = given.args.iter().filter_map(|argument| match argument {
        syn::GenericArgument::Lifetime(_) => None,
        syn::GenericArgument::Type(syn::Type::Path(ty)) => Some(spell(&ty.path)),
        _ => Some("_".to_owned()),
    });
    format!("{}<{}>", last.ident, Vec::from_iter(arguments).join(", "))
}

pub(super) fn parameters(generics: &Generics) -> impl Iterator<Item = String> {
    generics.params.iter().filter_map(|it| match it {
        GenericParam::Type(it) => Some(it.ident.to_string()),
        GenericParam::Const(it) => Some(it.ident.to_string()),
        _ => None,
    })
}

/// How many of `Result` and `Option` are around the `impl Future` that a fn returns.
pub(super) fn future_depth(output: &ReturnType) -> Option<usize> {
    match output {
        ReturnType::Type(_, ty) => depth_in(ty),
        ReturnType::Default => None,
    }
}

fn depth_in(ty: &syn::Type) -> Option<usize> {
    let last = match ty {
        syn::Type::ImplTrait(opaque) => return opaque.bounds.iter().any(is_future).then_some(0),
        syn::Type::Path(ty) => ty.path.segments.last()?,
        _ => return None,
    };
    let syn::PathArguments::AngleBracketed(given) = &last.arguments else {
        return None;
    };
    let inner = given.args.iter().find_map(|argument| match argument {
        syn::GenericArgument::Type(ty) => Some(ty),
        _ => None,
    });
    let is_wrapping = last.ident == "Option" || last.ident.to_string().ends_with("Result");
    Some(depth_in(inner.filter(|_| is_wrapping)?)? + 1)
}

/// `TryFuture`, `IntoFuture` and the like count too.
fn is_future(bound: &TypeParamBound) -> bool {
    let TypeParamBound::Trait(bound) = bound else {
        return false;
    };
    let last = bound.path.segments.last();
    last.is_some_and(|last| last.ident.to_string().contains("Future"))
}
