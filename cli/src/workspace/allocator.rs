//! Whether a crate can allocate, by the attributes and `extern crate` items of its root.

use std::collections::BTreeSet;

use cfg_expr::{Expression, Predicate};
use syn::punctuated::Punctuated;
use syn::{Attribute, Item, Meta, Token};

/// Where a crate finds `Box`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Allocator {
    None,
    Alloc,
    Std,
}

impl Allocator {
    /// A condition on anything but `features` and `test` is taken to leave the crate with less.
    pub(super) fn of(root: &str, features: &BTreeSet<String>) -> Allocator {
        let Ok(file) = syn::parse_file(root) else {
            return Allocator::None;
        };
        let holds = |condition: &Meta| {
            let text = quote::ToTokens::to_token_stream(condition).to_string();
            Expression::parse(&text)
                .ok()?
                .eval(|predicate| match predicate {
                    Predicate::Feature(name) => Some(features.contains(*name)),
                    Predicate::Test => Some(false),
                    _ => None,
                })
        };
        let is_no_std = |attribute: &Attribute| match &arguments(attribute, "cfg_attr")[..] {
            [condition, rest @ ..] => {
                rest.iter().any(|it| it.path().is_ident("no_std"))
                    && holds(condition) != Some(false)
            }
            [] => attribute.path().is_ident("no_std"),
        };
        let links = |name: &str| {
            file.items.iter().any(|item| {
                let Item::ExternCrate(item) = item else {
                    return false;
                };
                let mut conditions = item.attrs.iter().flat_map(|it| arguments(it, "cfg"));
                item.ident == name && conditions.all(|it| holds(&it) == Some(true))
            })
        };
        if !file.attrs.iter().any(is_no_std) || links("std") {
            Allocator::Std
        } else if links("alloc") {
            Allocator::Alloc
        } else {
            Allocator::None
        }
    }
}

/// What is in the parentheses of `attribute`, if it has this name.
pub(super) fn arguments(attribute: &Attribute, name: &str) -> Vec<Meta> {
    let list = attribute.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated);
    let list = list.ok().filter(|_| attribute.path().is_ident(name));
    list.into_iter().flatten().collect()
}
