//! Whether a fn that cannot see its surroundings is in an impl.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::quote;

use super::{Syntax, ends_with_path_separator, walk, walk_body};
use crate::model::Function;
use crate::tokens::{is_punct, is_word};

/// Signs that a fn is in an impl, so that a fn nested in it could not stand in for it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Signs {
    None,
    /// A type in the signature has a one-letter name, as the impl's parameters tend to.
    Suspected,
    /// It has `self` or `Self`.
    Certain,
    /// It has a lifetime that it does not declare.
    Lifetime,
}

/// `arguments` are those of the attributes, which may name `Self` too.
pub(crate) fn signs_of_impl(function: &Function, arguments: TokenStream) -> Signs {
    let sig = &function.sig;
    let mut names = Names::default();
    names.declared.extend(
        sig.generics
            .lifetimes()
            .map(|param| param.lifetime.ident.clone()),
    );
    let (generics, inputs, output) = (&sig.generics, &sig.inputs, &sig.output);
    let where_clause = &generics.where_clause;
    walk(
        quote!(#generics #inputs #output #where_clause),
        Syntax::Types,
        &mut |before, rest| {
            names.note(before, rest, Syntax::Types);
        },
    );
    walk(arguments, Syntax::Code, &mut |before, rest| {
        names.note(before, rest, Syntax::Code);
    });
    walk_body(function, &["Self", "'"], &mut |before, rest| {
        names.note(before, rest, Syntax::Code);
    });
    if names
        .used
        .iter()
        .any(|lifetime| !names.declared.contains(lifetime))
    {
        Signs::Lifetime
    } else if names.has_self || sig.receiver().is_some() {
        Signs::Certain
    } else if names.has_letter {
        Signs::Suspected
    } else {
        Signs::None
    }
}

/// Whether a name is written as type parameters usually are.
pub(crate) fn is_one_capital(name: &Ident) -> bool {
    matches!(name.to_string().as_bytes(), [b'A'..=b'Z'])
}

#[derive(Default)]
struct Names {
    has_self: bool,
    has_letter: bool,
    /// Lifetimes and labels.
    used: Vec<Ident>,
    declared: Vec<Ident>,
}

impl Names {
    fn note(&mut self, before: &[TokenTree], rest: &[TokenTree], syntax: Syntax) {
        let [TokenTree::Ident(word), after @ ..] = rest else {
            return;
        };
        if before.last().is_some_and(|tick| is_punct(tick, '\'')) {
            let is_label =
                syntax == Syntax::Code && after.first().is_some_and(|t| is_punct(t, ':'));
            if is_label || is_in_binder(before) {
                self.declared.push(word.clone());
            } else if word != "static" && word != "_" {
                self.used.push(word.clone());
            }
        } else if word == "Self" {
            self.has_self = true;
        } else if syntax == Syntax::Types && !ends_with_path_separator(before) {
            self.has_letter |= is_one_capital(word);
        }
    }
}

/// Whether the tokens end inside a `for<'a, 'b>`.
fn is_in_binder(mut before: &[TokenTree]) -> bool {
    loop {
        match before {
            [.., word, open, _] if is_punct(open, '<') => return is_word(word, "for"),
            [rest @ .., _, comma, _] if is_punct(comma, ',') => before = rest,
            _ => return false,
        }
    }
}
