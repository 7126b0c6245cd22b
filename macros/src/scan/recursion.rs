//! Whether a fn plainly calls itself. Measuring it would then need its own size.

use proc_macro2::{Delimiter, TokenTree};
use quote::ToTokens;
use syn::parse::Parser;
use syn::punctuated::Punctuated;
use syn::{Expr, FnArg, Token, Type};

use super::{ends_with_path_separator, walk_body};
use crate::model::{Function, Impl, Surroundings};
use crate::tokens::{group, is_punct, is_word, item_len, trees};

pub(crate) fn calls_itself(function: &Function, surroundings: &Surroundings) -> bool {
    match surroundings {
        Surroundings::Free => free_fn_calls_itself(function),
        // Here `self.f()` may as well be an inherent method of the same name.
        Surroundings::TraitImpl(_) => false,
        _ => method_calls_itself(function, surroundings.concrete_impl()),
    }
}

/// Whether it has `f(..)` in it, meaning itself.
fn free_fn_calls_itself(function: &Function) -> bool {
    let sig = &function.sig;
    let is_name = |token: &TokenTree| matches!(token, TokenTree::Ident(word) if *word == sig.ident);
    // A variable hides the fn from there on, and an item throughout.
    let mut is_variable = sig.inputs.iter().any(|input| {
        matches!(input, FnArg::Typed(typed) if trees(typed.pat.to_token_stream()).iter().any(is_name))
    });
    let (mut is_item, mut calls) = (false, false);
    walk_body(function, &[&function.name()], &mut |before, rest| {
        if is_name(&rest[0]) && is_call(rest, sig.inputs.len()) {
            calls |= match before {
                [.., module, _, _] if ends_with_path_separator(before) => is_word(module, "self"),
                _ => !is_variable && !ends_with_dot(before),
            };
        } else if is_name(&rest[0]) {
            is_variable |= before
                .iter()
                .rev()
                .take(2)
                .any(|token| is_word(token, "let"));
        } else if is_word(&rest[0], "fn") {
            is_item |= rest.get(1).is_some_and(is_name);
        } else if is_word(&rest[0], "use") {
            is_item |= matches!(&rest[..item_len(rest)], [.., last, _] if is_name(last));
        }
    });
    calls && !is_item
}

/// Whether an inherent method has `self.f(..)`, `Self::f(..)` or `Type::f(..)` in it.
fn method_calls_itself(function: &Function, owner: Option<&Impl>) -> bool {
    let sig = &function.sig;
    let type_name = owner.and_then(|owner| match &owner.self_type {
        Type::Path(self_type) => self_type.path.get_ident(),
        _ => None,
    });
    let mut calls = false;
    walk_body(function, &[&function.name()], &mut |before, rest| {
        if !matches!(&rest[0], TokenTree::Ident(word) if *word == sig.ident) {
            return;
        }
        calls |= match before {
            [.., receiver, dot] if is_punct(dot, '.') => {
                is_word(receiver, "self")
                    && sig.receiver().is_some()
                    && is_call(rest, sig.inputs.len() - 1)
            }
            [path @ .., TokenTree::Ident(ty), _, _] if ends_with_path_separator(before) => {
                let is_own =
                    ty == "Self" || (Some(ty) == type_name && !ends_with_path_separator(path));
                is_own && is_call(rest, sig.inputs.len())
            }
            _ => false,
        };
    });
    calls
}

/// Whether the first token is called, and not with another number of arguments than `arity`.
fn is_call(tokens: &[TokenTree], arity: usize) -> bool {
    let list = tokens
        .get(1)
        .and_then(|next| group(next, Delimiter::Parenthesis));
    list.is_some_and(|list| {
        let arguments = Punctuated::<Expr, Token![,]>::parse_terminated.parse2(list.stream());
        arguments
            .ok()
            .is_none_or(|arguments| arguments.len() == arity)
    })
}

/// The dot of a method call, not the last one of a range.
fn ends_with_dot(tokens: &[TokenTree]) -> bool {
    tokens
        .iter()
        .rev()
        .take_while(|token| is_punct(token, '.'))
        .count()
        == 1
}
