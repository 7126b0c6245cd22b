//! What a fn's tokens tell, without parsing its body.

mod alone;
mod receiver;
mod recursion;

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::ToTokens;

pub(crate) use alone::stands_alone;
pub(crate) use receiver::{SELF_ALIAS, with_self_renamed};
pub(crate) use recursion::calls_itself;

use crate::model::Function;
use crate::tokens::{is_punct, is_word, item_len, trees};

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

fn ends_with_path_separator(tokens: &[TokenTree]) -> bool {
    matches!(tokens, [.., one, two] if is_punct(one, ':') && is_punct(two, ':'))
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
