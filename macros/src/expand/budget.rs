//! The checks that enforce a budget.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::{ToTokens, quote_spanned};
use syn::{Error, Result};

use super::Context;
use crate::model::Function;
use crate::plan::Timing;
use crate::tokens::{is_word, refill, trees};

/// A const expression that fails if `size` is over the budget.
pub(super) fn check(cx: &Context, size: &TokenStream) -> Option<TokenStream> {
    let (private, name, budget) = (&cx.private, cx.function.name(), cx.plan.budget.as_ref()?);
    Some(quote_spanned!(cx.span=> #private::check(#size, #budget, #name)))
}

/// Statements that have the compiler evaluate [`check`]. `attributes` go on a const item.
pub(super) fn statements(
    cx: &Context,
    size: &TokenStream,
    timing: Timing,
    attributes: Option<TokenStream>,
) -> Option<TokenStream> {
    let check = check(cx, size)?;
    if timing == Timing::Codegen {
        return Some(quote_spanned!(cx.span=> const { #check };));
    }
    let check = in_nested_item(cx, check);
    // The check must be dead code, or it would hide the fn's own `dead_code` warning: so it is no
    // `const _`, and inherits no `#[expect(dead_code)]`. But what the budget names is in use.
    let budget = cx.plan.budget.clone()?;
    let keep_in_use = (!matches!(trees(budget.clone())[..], [TokenTree::Literal(_)]))
        .then(|| quote_spanned!(cx.span=> const { let _: ::core::primitive::usize = #budget; };));
    Some(quote_spanned! {cx.span=>
        #attributes #[deny(dead_code)] const __FUTURE_SIZE_CHECK: () = #check;
        #keep_in_use
    })
}

/// An expression as a nested item must write it.
pub(super) fn in_nested_item(cx: &Context, expression: TokenStream) -> TokenStream {
    let Some(owner) = cx.plan.concrete_impl() else {
        return expression;
    };
    let (import, expression) = (owner.import_trait(), owner.detach(expression));
    quote_spanned!(cx.span=> { #import #expression })
}

/// `future`, checked for each instantiation.
pub(super) fn checked(cx: &Context, future: TokenStream) -> TokenStream {
    let (private, name) = (&cx.private, cx.function.name());
    match &cx.plan.budget {
        Some(budget) => quote_spanned! {cx.span=>
            if false { const { #private::Checked::new(#budget, #name) }.stand_in() } else { #future }
        },
        None => future,
    }
}

/// The `async fn` itself, holding a const that measures it.
pub(super) fn assert_by_name(cx: &Context) -> Function {
    let owner = cx
        .plan
        .concrete_impl()
        .expect("planned for a concrete impl");
    let (qualified, name) = (owner.qualified_type(), &cx.function.sig.ident);
    let size = cx.size_of(&quote_spanned!(cx.span=> #qualified::#name));
    // Naming the fn is a use of it, and a trait's method may be deprecated out of our sight.
    let allow = owner
        .trait_path
        .as_ref()
        .map(|_| quote_spanned!(cx.span=> #[allow(deprecated)]));
    let check = statements(cx, &size, Timing::Check, allow);
    let body = cx.body_as_tail();
    cx.function
        .with_body(quote_spanned!(cx.span=> #check #body))
}

/// The fn with a check on the `async` block in its last expression, `Box::pin(async move { .. })`.
pub(super) fn check_inside_box(cx: &Context) -> Result<Function> {
    let body = cx
        .function
        .body
        .as_ref()
        .and_then(|body| check_in_tail(cx, body));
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
                .then(|| refill(&last, checked(cx, boxed)))?
        }
        // A plain block, not the last branch of something.
        _ if tokens.is_empty() => check_in_tail(cx, &last)?,
        _ => return None,
    };
    let mut statements = TokenStream::from_iter(tokens);
    last.to_tokens(&mut statements);
    Some(refill(block, statements))
}
