//! The Named expansion: the fn stays whole as a hidden twin, and a fn of its name measures the twin
//! and forwards to it.

use proc_macro2::TokenStream;
use quote::quote_spanned;

use super::signature::{fix_receiver, forwarded_arguments, parameter_names, replacing};
use super::twin::Twin;
use super::{Context, Replacement, budget};
use crate::model::Surroundings;
use crate::plan::{Home, Timing};

pub(super) fn expand(cx: &Context, home: Home, threshold: Option<&TokenStream>) -> Replacement {
    let (statements, twin) = statements(cx, home, threshold);
    let mut function = replacing(cx, statements);
    fix_receiver(&mut function.sig);
    twin.adjust_attributes(cx, &mut function);
    Replacement {
        function: match threshold {
            Some(_) => function,
            None => budget::generated_in_time(cx, function, timing(cx)),
        },
        sibling: twin.beside,
    }
}

pub(super) fn statements(
    cx: &Context,
    home: Home,
    threshold: Option<&TokenStream>,
) -> (TokenStream, Twin) {
    let twin = Twin::new(cx, home);
    let call = cx.call(&twin.path, forwarded_arguments(&cx.function.sig));
    let (constant, future) = match threshold {
        Some(threshold) => placed(cx, &cx.size_of(&twin.path), threshold, call),
        None => {
            let size = budgeted_size(cx, &twin);
            (budget::statements(cx, &size, timing(cx), None), call)
        }
    };
    let (confirm, nested, future) = (cx.confirm_self(), &twin.nested, cx.finish(future));
    let statements = quote_spanned!(cx.span=> #confirm #nested #constant #future);
    (statements, twin)
}

/// No const item can name the twin in an impl that has no name.
fn timing(cx: &Context) -> Timing {
    match cx.site.surroundings {
        Surroundings::Unknown(_) => Timing::Build,
        _ => Timing::Check,
    }
}

/// An entry point that awaits the twin is larger than it, and is what the program holds.
fn budgeted_size(cx: &Context, twin: &Twin) -> TokenStream {
    let sig = &cx.function.sig;
    if !cx.function.awaits_expansion() || sig.receiver().is_some() {
        return cx.size_of(&twin.path);
    }
    let (names, call) = (
        parameter_names(sig),
        cx.call(&twin.path, forwarded_arguments(sig)),
    );
    cx.size_of(&quote_spanned!(cx.span=> (|#(#names),*| async move { #call.await })))
}

/// The call, boxed or not as its size decides, and any const that it needs.
fn placed(
    cx: &Context,
    size: &TokenStream,
    threshold: &TokenStream,
    call: TokenStream,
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
    let (constant, is_oversized) = match cx.site.surroundings {
        Surroundings::Unknown(_) => (None, decision),
        _ => {
            let (name, value) = (
                quote_spanned!(*span=> __FUTURE_SIZE_BOXED),
                cx.in_nested_item(decision),
            );
            (
                Some(quote_spanned!(*span=> const #name: ::core::primitive::bool = #value;)),
                name,
            )
        }
    };
    let make = cx.maker(call, Some(Default::default()));
    let placed = quote_spanned! {*span=>
        #private::Placement::place(#private::Oversized::<{ #is_oversized }>, #make)
    };
    (constant, placed)
}
