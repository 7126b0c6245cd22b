//! Just enough about raw tokens to leave fn bodies unparsed: macros run unoptimised, and a
//! half-typed body must still expand.

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use syn::Type;

/// A span that points at the user's code but belongs to the macro: lints skip it, the macro's
/// edition applies to it, and the user's locals cannot clash with it.
pub(crate) fn generated(at: Span) -> Span {
    Span::mixed_site().located_at(at)
}

/// A copy of the user's tokens on which lints stay quiet.
pub(crate) fn as_generated(stream: TokenStream) -> TokenStream {
    let respan = |mut token: TokenTree| {
        if let TokenTree::Group(group) = &mut token {
            *group = refill(group, as_generated(group.stream()));
        }
        // Only `$crate` needs its own span to resolve.
        if !is_word(&token, "$crate") {
            token.set_span(generated(token.span()));
        }
        token
    };
    stream.into_iter().map(respan).collect()
}

/// Whether the word stands in some source as it is. One that a procedural macro made has the span
/// of other text.
pub(crate) fn is_written(word: &Ident) -> bool {
    word.span().source_text().is_some_and(|text| *word == text)
}

/// Whether a name is written as type parameters usually are.
pub(crate) fn is_one_capital(name: &str) -> bool {
    matches!(name.as_bytes(), [b'A'..=b'Z'])
}

/// The type inside any parentheses, or the invisible group of a `$ty`.
pub(crate) fn unwrapped(ty: &Type) -> &Type {
    match ty {
        Type::Group(group) => unwrapped(&group.elem),
        Type::Paren(paren) => unwrapped(&paren.elem),
        _ => ty,
    }
}

pub(crate) fn trees(stream: TokenStream) -> Vec<TokenTree> {
    stream.into_iter().collect()
}

pub(crate) fn is_punct(token: &TokenTree, symbol: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == symbol)
}

pub(crate) fn is_word(token: &TokenTree, word: &str) -> bool {
    matches!(token, TokenTree::Ident(ident) if ident == word)
}

/// Whether `::` follows the first token.
pub(crate) fn starts_path(tokens: &[TokenTree]) -> bool {
    matches!(tokens, [_, one, two, ..] if is_punct(one, ':') && is_punct(two, ':'))
}

pub(crate) fn group(token: &TokenTree, delimiter: Delimiter) -> Option<&Group> {
    match token {
        TokenTree::Group(group) if group.delimiter() == delimiter => Some(group),
        _ => None,
    }
}

/// Other contents between the same delimiters.
pub(crate) fn refill(group: &Group, contents: TokenStream) -> Group {
    let mut refilled = Group::new(group.delimiter(), contents);
    refilled.set_span(group.span());
    refilled
}

/// Opens the invisible groups in which `macro_rules!` passes a last `$item` or `$block`.
pub(crate) fn open_last_fragment(tokens: &mut Vec<TokenTree>) {
    while let Some(fragment) = tokens.last().and_then(|last| group(last, Delimiter::None)) {
        let contents = fragment.stream();
        tokens.pop();
        tokens.extend(contents);
    }
}

/// The number of tokens in the leading `#![..]` attributes.
pub(crate) fn inner_attributes_len(tokens: &[TokenTree]) -> usize {
    let is_attribute = |three: &&[TokenTree]| is_punct(&three[0], '#') && is_punct(&three[1], '!');
    3 * tokens.chunks_exact(3).take_while(is_attribute).count()
}

/// The number of tokens in the item that `tokens` starts with.
pub(crate) fn item_len(tokens: &[TokenTree]) -> usize {
    // Braces do not end an item inside generic arguments, nor after the `=` of a const.
    let (mut depth, mut in_value) = (0usize, false);
    for (at, token) in tokens.iter().enumerate() {
        match token {
            TokenTree::Punct(punct) => match punct.as_char() {
                ';' => return at + 1,
                '<' => depth += 1,
                '>' if at == 0 || !is_punct(&tokens[at - 1], '-') => {
                    depth = depth.saturating_sub(1)
                }
                '=' if depth == 0 => in_value = true,
                _ => {}
            },
            TokenTree::Group(group) if depth == 0 && !in_value && ends_item(group) => {
                return at + 1;
            }
            _ => {}
        }
    }
    tokens.len()
}

fn ends_item(group: &Group) -> bool {
    match group.delimiter() {
        Delimiter::Brace => true,
        Delimiter::None => match group.stream().into_iter().last() {
            Some(TokenTree::Group(last)) => ends_item(&last),
            last => last.is_some_and(|last| is_punct(&last, ';')),
        },
        _ => false,
    }
}

/// Rewrites tokens at every depth. `replace` gets the tokens from each position on, and returns
/// how many of them to replace, and with what.
pub(crate) fn rewrite(
    stream: TokenStream,
    replace: &impl Fn(&[TokenTree]) -> Option<(usize, TokenStream)>,
) -> TokenStream {
    let tokens = trees(stream);
    let mut rest = tokens.as_slice();
    let mut rewritten = TokenStream::new();
    while let [first, ..] = rest {
        let (len, replacement) = replace(rest).unwrap_or_else(|| match first {
            TokenTree::Group(group) => {
                let refilled = refill(group, rewrite(group.stream(), replace));
                (1, TokenTree::Group(refilled).into())
            }
            other => (1, other.clone().into()),
        });
        rewritten.extend(replacement);
        rest = &rest[len..];
    }
    rewritten
}
