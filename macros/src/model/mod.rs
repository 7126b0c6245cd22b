//! What the user wrote: an attribute's arguments, and the item under it.

mod attributes;
mod footprint;
mod form;
mod function;
mod request;
mod surroundings;
mod wishes;

use proc_macro2::{Delimiter, Group, Span, TokenStream, TokenTree};
use syn::{Error, Result};

pub(crate) use attributes::{is_entry_point, is_inert, is_lint_level, last_name};
pub(crate) use form::Form;
pub(crate) use function::Function;
pub(crate) use request::{Action, Boxing, Kind, Request, Runtime};
pub(crate) use surroundings::{Impl, Likely, Surroundings};
pub(crate) use wishes::Wishes;

use crate::tokens::{group, is_punct, is_word, is_written, open_last_fragment, trees};

#[allow(clippy::large_enum_variant)] // One is made for each expansion, and taken apart at once.
pub(crate) enum Item {
    Function(Function),
    Block(Block),
    /// What another macro has generated, and copied our attribute onto.
    Bystander,
}

/// An `impl` or `trait` block.
pub(crate) struct Block {
    /// All that stands before the braces, attributes included.
    pub(crate) header: TokenStream,
    pub(crate) items: Group,
}

impl Item {
    pub(crate) fn parse(item: TokenStream, kind: Kind) -> Result<Self> {
        let mut tokens = trees(item);
        open_last_fragment(&mut tokens);
        let keyword = keyword(&tokens).cloned();
        let is = |word| keyword.as_ref().is_some_and(|token| is_word(token, word));
        if is("fn") {
            return Function::parse(tokens).map(Self::Function);
        }
        match tokens
            .pop()
            .as_ref()
            .and_then(|last| group(last, Delimiter::Brace))
        {
            Some(items) if is("impl") || is("trait") => Ok(Self::Block(Block {
                header: tokens.into_iter().collect(),
                items: items.clone(),
            })),
            _ if matches!(&keyword, Some(TokenTree::Ident(word)) if !is_written(word)) => {
                Ok(Self::Bystander)
            }
            _ => Err(Error::new(
                keyword.map_or_else(Span::call_site, |keyword| keyword.span()),
                format!(
                    "`#[{kind}]` goes on an `async fn`, on a fn that returns `impl Future`, or on an `impl` or `trait` block"
                ),
            )),
        }
    }
}

/// The word that says what an item is.
pub(crate) fn keyword(item: &[TokenTree]) -> Option<&TokenTree> {
    const KEYWORDS: [&str; 10] = [
        "fn", "impl", "trait", "struct", "enum", "union", "mod", "type", "static", "use",
    ];
    // The name of a const stands before any keyword in its type.
    let mut head = item.iter().take_while(|token| !is_punct(token, ':'));
    let known = head
        .clone()
        .find(|token| KEYWORDS.iter().any(|word| is_word(token, word)));
    known.or_else(|| head.find(|token| matches!(token, TokenTree::Ident(word) if word != "pub")))
}
