//! What a fn's tokens tell about where it stands, and whether it calls itself.

use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::Parser;
use syn::punctuated::Punctuated;
use syn::{Expr, FnArg, Token, Type};

use crate::model::{Function, Impl};
use crate::tokens::{group, is_punct, is_word, item_len, trees};

/// Signs that a fn is in an impl, so that a fn nested in it could not stand in for it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Signs {
    None,
    /// A type in the signature has a one-letter name, as the impl's parameters tend to.
    Suspected,
    /// It has `self`, `Self` or a lifetime that it does not declare.
    Certain,
}

/// `arguments` are those of the attributes, which may name `Self` too.
pub(crate) fn signs_of_impl(function: &Function, arguments: TokenStream) -> Signs {
    let sig = &function.sig;
    if sig.receiver().is_some() {
        return Signs::Certain;
    }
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
    walk(quote!(#arguments), Syntax::Code, &mut |before, rest| {
        names.note(before, rest, Syntax::Code);
    });
    walk_body(function, &["Self", "'"], &mut |before, rest| {
        names.note(before, rest, Syntax::Code);
    });
    if names.has_self
        || names
            .used
            .iter()
            .any(|lifetime| !names.declared.contains(lifetime))
    {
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

/// Whether a fn that seems free has `f(..)` in it, meaning itself.
pub(crate) fn free_fn_calls_itself(function: &Function) -> bool {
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
pub(crate) fn method_calls_itself(function: &Function, owner: Option<&Impl>) -> bool {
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

/// Whether the body has `self.field = ..`, or a compound assignment like it.
pub(crate) fn assigns_to_field_of_self(function: &Function) -> bool {
    let mut assigns = false;
    walk_body(function, &["self"], &mut |_, rest| {
        if !is_word(&rest[0], "self") {
            return;
        }
        let fields = rest[1..]
            .chunks(2)
            .take_while(|field| is_punct(&field[0], '.'))
            .count();
        let after = rest.iter().skip(1 + 2 * fields);
        let operator = String::from_iter(after.map_while(|token| match token {
            TokenTree::Punct(punct) => Some(punct.as_char()),
            _ => None,
        }));
        let compares = ["==", "!=", "<=", ">=", "=>"]
            .iter()
            .any(|sign| operator.starts_with(sign));
        assigns |= fields > 0 && operator.contains('=') && !compares;
    });
    assigns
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

fn ends_with_path_separator(tokens: &[TokenTree]) -> bool {
    matches!(tokens, [.., one, two] if is_punct(one, ':') && is_punct(two, ':'))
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

#[derive(Clone, Copy, PartialEq)]
enum Syntax {
    Types,
    /// May hold items, which have a `Self` of their own.
    Code,
}

/// Walks the body if any of `needles` is in its text. The compiler prints tokens several times faster
/// than an unoptimised macro walks them.
fn walk_body(function: &Function, needles: &[&str], visit: &mut Visit) {
    let body = function.body.to_token_stream();
    let text = body.to_string();
    if needles.iter().any(|needle| text.contains(needle)) {
        walk(body, Syntax::Code, visit);
    }
}

type Visit<'a> = dyn FnMut(&[TokenTree], &[TokenTree]) + 'a;

/// Calls `visit` at each identifier with the tokens before it and those from it on. Of a nested
/// item it visits only the keyword.
fn walk(stream: TokenStream, syntax: Syntax, visit: &mut Visit) {
    let tokens = trees(stream);
    let mut at = 0;
    while at < tokens.len() {
        let (before, rest) = tokens.split_at(at);
        at += 1;
        match &rest[0] {
            TokenTree::Group(group) => walk(group.stream(), syntax, visit),
            TokenTree::Ident(word) => {
                visit(before, rest);
                if syntax == Syntax::Code && starts_item(word, rest.get(1)) {
                    at += item_len(rest) - 1;
                }
            }
            _ => {}
        }
    }
}

fn starts_item(word: &Ident, next: Option<&TokenTree>) -> bool {
    // Without a name it is the type `fn(u8)`, or a word in some macro's input.
    let is_named =
        || next.is_some_and(|name| matches!(name, TokenTree::Ident(_)) || is_punct(name, '$'));
    match word.to_string().as_str() {
        "impl" => true,
        "fn" | "trait" | "struct" | "enum" | "type" | "mod" => is_named(),
        _ => false,
    }
}
