//! Looks at tokens, which may be those of a macro's definition.

use proc_macro2::{Delimiter, Group, Ident, TokenStream, TokenTree};

/// What a name such as `$name` in a macro's definition starts with here.
pub(super) const METAVARIABLE: &str = "__metavariable_";

/// A line and a column, both counted from 1.
pub(super) type Position = (usize, usize);

/// A signature with every list in parentheses emptied, since a macro's repetitions are there.
pub(super) fn without_arguments(header: &[TokenTree]) -> TokenStream {
    let emptied = concrete(header).map(|token| match token {
        TokenTree::Group(group) if group.delimiter() == Delimiter::Parenthesis => {
            Group::new(Delimiter::Parenthesis, TokenStream::new()).into()
        }
        other => other,
    });
    emptied.collect()
}

/// The tokens with a name for each of a macro's `$name`, and without its `$(..),*`.
pub(super) fn concrete(mut tokens: &[TokenTree]) -> impl Iterator<Item = TokenTree> {
    std::iter::from_fn(move || {
        loop {
            let (first, rest) = tokens.split_first()?;
            tokens = rest;
            match rest.first().filter(|_| is_symbol(first, '$')) {
                Some(TokenTree::Ident(name)) => {
                    tokens = &rest[1..];
                    let text = format!("{METAVARIABLE}{}", name.to_string().replace("r#", ""));
                    return Some(Ident::new(&text, name.span()).into());
                }
                Some(_) => {
                    let is_operator = |it| "*+?".chars().any(|symbol| is_symbol(it, symbol));
                    tokens = &rest[rest.iter().position(is_operator)? + 1..];
                }
                None => return Some(first.clone()),
            }
        }
    })
}

/// The name that `tokens` start with, which is empty if a macro fills it in.
pub(super) fn name(tokens: &[TokenTree]) -> Option<String> {
    match tokens.first()? {
        TokenTree::Ident(name) => Some(name.to_string().replace("r#", "")),
        TokenTree::Group(group) if group.delimiter() == Delimiter::Bracket => Some(String::new()),
        other => is_symbol(other, '$').then(String::new),
    }
}

pub(super) fn opens_block(after_async: &[TokenTree]) -> bool {
    let next = after_async.first();
    next.is_some_and(|next| is_braces(next) || is_word(next, "move") || is_symbol(next, '|'))
}

pub(super) fn ends_item(token: &TokenTree) -> bool {
    is_braces(token) || is_symbol(token, ';')
}

pub(super) fn is_braces(token: &TokenTree) -> bool {
    matches!(token, TokenTree::Group(group) if group.delimiter() == Delimiter::Brace)
}

pub(super) fn is_word(token: &TokenTree, word: &str) -> bool {
    matches!(token, TokenTree::Ident(found) if found == word)
}

pub(super) fn is_symbol(token: &TokenTree, symbol: char) -> bool {
    matches!(token, TokenTree::Punct(found) if found.as_char() == symbol)
}

pub(super) fn position(token: &TokenTree) -> Position {
    let start = token.span().start();
    (start.line, start.column + 1)
}
