//! Gives a by-value `self` another name in a body, since only a parameter can be called `self`.

use proc_macro2::{Group, Ident, TokenStream, TokenTree};
use quote::ToTokens;

use super::{Syntax, starts_item, walk};
use crate::model::Function;
use crate::tokens::{is_punct, is_word, item_len, refill, starts_path, trees};

/// Macros that are known to use their input as code, and never as text, as `assert!` does.
const TEXTLESS: [&str; 16] = [
    "pin",
    "pin_mut",
    "select",
    "select_biased",
    "join",
    "try_join",
    "ready",
    "matches",
    "vec",
    "format",
    "print",
    "println",
    "eprint",
    "eprintln",
    "write",
    "writeln",
];

/// What `self` is called instead. It keeps the user's spans, or lints on it would be lost.
pub(crate) const SELF_ALIAS: &str = "self_";

/// The body with [`SELF_ALIAS`] for each `self`. `None` if it has no `self`, or if the fn or a macro
/// in it might see the difference.
pub(crate) fn with_self_renamed(function: &Function) -> Option<Group> {
    let mut is_taken = false;
    walk(function.to_token_stream(), Syntax::Types, &mut |_, rest| {
        is_taken |= is_word(&rest[0], SELF_ALIAS)
    });
    let mut count = 0;
    rename(function.body.as_ref()?, Input::Code, &mut count).filter(|_| count > 0 && !is_taken)
}

#[derive(Clone, Copy, PartialEq)]
enum Input {
    Code,
    OfUnknownMacro,
}

fn rename(group: &Group, input: Input, count: &mut usize) -> Option<Group> {
    let mut tokens = trees(group.stream());
    let mut at = 0;
    while at < tokens.len() {
        let (before, rest) = tokens.split_at(at);
        let (mut len, mut replacement) = (1, None);
        match &rest[0] {
            TokenTree::Group(inner) if !before.last().is_some_and(|it| is_word(it, "pub")) => {
                let input = if calls_unknown_macro(before) {
                    Input::OfUnknownMacro
                } else {
                    input
                };
                replacement = Some(rename(inner, input, count)?.into());
            }
            TokenTree::Literal(text) if text.to_string().contains("{self") => return None,
            TokenTree::Ident(word) if word == "self" && !starts_path(rest) => {
                if input == Input::OfUnknownMacro {
                    return None;
                }
                *count += 1;
                replacement = Some(Ident::new(SELF_ALIAS, word.span()).into());
            }
            TokenTree::Ident(word)
                if input == Input::Code && (word == "use" || starts_item(word, rest.get(1))) =>
            {
                len = item_len(rest);
            }
            _ => {}
        }
        if let Some(replacement) = replacement {
            tokens[at] = replacement;
        }
        at += len;
    }
    Some(refill(group, TokenStream::from_iter(tokens)))
}

fn calls_unknown_macro(before: &[TokenTree]) -> bool {
    const KEYWORDS: [&str; 4] = ["if", "while", "match", "return"];
    match before {
        [.., TokenTree::Ident(name), bang] if is_punct(bang, '!') => {
            !TEXTLESS.iter().chain(&KEYWORDS).any(|known| name == known)
        }
        [.., rules, bang, _] => is_punct(bang, '!') && is_word(rules, "macro_rules"),
        _ => false,
    }
}
