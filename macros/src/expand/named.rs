//! The Named expansion: the `async fn` stays whole as a hidden twin, and a fn of its name measures
//! the twin and forwards to it.

use proc_macro2::TokenStream;
use quote::quote_spanned;

use super::signature::{fix_receiver, forwarded_arguments, returning_impl_future};
use super::twin::Twin;
use super::{Context, Replacement, budget};
use crate::plan::{Home, Timing};

pub(super) fn expand(cx: &Context, home: Home, threshold: Option<&TokenStream>) -> Replacement {
    let twin = Twin::new(cx, home);
    let call = cx.call(&twin.path, forwarded_arguments(&cx.function.sig));
    let size = cx.size_of(&twin.path);
    let (constant, future) = match threshold {
        Some(threshold) => placed(cx, home, &size, threshold, &call),
        None => (budget::statements(cx, &size, Timing::Check, None), call),
    };
    let (nested, future) = (&twin.nested, cx.finish(future));
    let mut function =
        returning_impl_future(cx, quote_spanned!(cx.span=> #nested #constant #future));
    fix_receiver(&mut function.sig);
    twin.adjust_attributes(cx, &mut function);
    Replacement {
        function,
        sibling: twin.beside,
    }
}

/// The call, boxed or not as its size decides, and any const that it needs.
fn placed(
    cx: &Context,
    home: Home,
    size: &TokenStream,
    threshold: &TokenStream,
    call: &TokenStream,
) -> (Option<TokenStream>, TokenStream) {
    let Context { span, private, .. } = cx;
    let returned = quote_spanned!(*span=> #private::returned_size(__future_size_bytes, #threshold));
    let decision = match budget::check(cx, &returned) {
        Some(check) => quote_spanned! {*span=> {
            let __future_size_bytes = #size;
            #check;
            #private::is_oversized(__future_size_bytes, #threshold)
        }},
        None => quote_spanned!(*span=> #private::is_oversized(#size, #threshold)),
    };
    // A const argument cannot name a `Self` that has lifetimes, but an item can name the type.
    let (constant, is_oversized) = match home == Home::Nested || cx.plan.concrete_impl().is_some() {
        true => {
            let decision = budget::in_nested_item(cx, decision);
            (
                Some(
                    quote_spanned!(*span=> const __FUTURE_SIZE_BOXED: ::core::primitive::bool = #decision;),
                ),
                quote_spanned!(*span=> __FUTURE_SIZE_BOXED),
            )
        }
        false => (None, decision),
    };
    (
        constant,
        quote_spanned!(*span=> #private::Placement::place(#private::Oversized::<{ #is_oversized }>, move || #call)),
    )
}
