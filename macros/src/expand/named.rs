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
    let mut length = match budget::check(cx, &returned) {
        Some(check) => quote_spanned! {*span=> {
            let __future_size_bytes = #size;
            #check;
            #private::oversized(__future_size_bytes, #threshold)
        }},
        None => quote_spanned!(*span=> #private::oversized(#size, #threshold)),
    };
    // Unlike an array's length, an item does not depend on the parameters of an impl around it.
    let constant = (home == Home::Nested).then(|| {
        let value = std::mem::replace(&mut length, quote_spanned!(*span=> __FUTURE_SIZE_BOXED));
        quote_spanned!(*span=> const #length: ::core::primitive::usize = #value;)
    });
    (
        constant,
        quote_spanned!(*span=> #private::Placement::place([(); #length], move || #call)),
    )
}
