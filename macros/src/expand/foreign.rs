//! Fns whose body another macro has put in an `async` block. The signature stays, and the work is
//! done on that block.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::{Error, Result, Token};

use super::{Context, budget, named, unnamed};
use crate::model::{Function, is_entry_point};
use crate::plan::Shape;
use crate::tokens::{is_word, refill, trees};

/// For a fn that runs the block, as under `#[tokio::main]`.
pub(super) fn driven(cx: &Context, shape: &Shape) -> TokenStream {
    match shape {
        Shape::Named { home, threshold } => {
            let mut written = cx.function.clone();
            written.attrs.retain(|attribute| !is_entry_point(attribute));
            written.body = cx.function.driven_block();
            written.sig.asyncness = Some(Token![async](cx.span));
            let cx_written = Context {
                function: &written,
                ..cx.clone()
            };
            let (statements, twin) = named::statements(&cx_written, *home, threshold.as_ref());
            let replace = |_| quote_spanned!(cx.span=> ({ #statements }));
            let (function, sibling) = (cx.function.replace_driven_block(replace), twin.beside);
            quote!(#function #sibling)
        }
        Shape::Unnamed { boxing, timing } => {
            let replace = |future| {
                let (check, future) = unnamed::placed(cx, future, None, boxing.as_ref(), *timing);
                quote_spanned!(cx.span=> ({ #check #future }))
            };
            budget::generated_in_time(cx, cx.function.replace_driven_block(replace), *timing)
                .into_token_stream()
        }
        Shape::Untouched | Shape::Asserted => cx.function.to_token_stream(),
    }
}

/// The fn with a check on the `async` block in its last expression, `Box::pin(async move { .. })`.
pub(super) fn check_inside_box(cx: &Context) -> Result<Function> {
    let body = cx.function.body.as_ref();
    let body = body.and_then(|body| check_in_tail(cx, body));
    let problem = "`#[size_budget]` cannot find the `async` block that another macro has boxed \
                   here; move the body to an `async fn` of its own, and put the budget on that";
    let body = body.ok_or_else(|| Error::new(cx.function.span(), problem))?;
    Ok(cx.function.with_body(body.stream()))
}

fn check_in_tail(cx: &Context, block: &Group) -> Option<Group> {
    let mut tokens = trees(block.stream());
    let TokenTree::Group(last) = tokens.pop()? else {
        return None;
    };
    let last = match last.delimiter() {
        Delimiter::Parenthesis => {
            let boxed = last.stream();
            let is_async = is_word(&boxed.clone().into_iter().next()?, "async");
            (is_async && is_word(tokens.last()?, "pin"))
                .then(|| refill(&last, budget::checked(cx, boxed)))?
        }
        // A plain block, not the last branch of something.
        _ if tokens.is_empty() => check_in_tail(cx, &last)?,
        _ => return None,
    };
    let mut statements = TokenStream::from_iter(tokens);
    last.to_tokens(&mut statements);
    Some(refill(block, statements))
}
