//! The Unnamed expansion: the future is an expression in the fn, checked by an inline const or boxed.

use proc_macro2::TokenStream;
use quote::quote_spanned;
use syn::Token;

use super::{Context, Replacement, body, budget, signature};
use crate::plan::{FixedBoxing, Timing};

pub(super) fn expand(cx: &Context, boxing: Option<&FixedBoxing>, timing: Timing) -> Replacement {
    let function = signature::replacing(cx, statements(cx, boxing, timing));
    Replacement {
        function: budget::generated_in_time(cx, function, timing),
        sibling: None,
    }
}

pub(super) fn statements(
    cx: &Context,
    boxing: Option<&FixedBoxing>,
    timing: Timing,
) -> TokenStream {
    let Context { span, private, .. } = cx;
    let (check, future) = placed(
        cx,
        body::future(cx),
        Some(Default::default()),
        boxing,
        timing,
    );
    if !body::infers_output(cx) {
        let future = cx.finish(future);
        return quote_spanned!(*span=> #check #future);
    }
    let (stand_in, future) = match boxing {
        Some(FixedBoxing::Dyn { .. }) => (quote_spanned!(*span=> future()), future),
        _ => (
            quote_spanned!(*span=> of(#private::any())),
            quote_spanned!(*span=> __future_size_output.of(#future)),
        ),
    };
    quote_spanned! {*span=>
        #check
        let __future_size_output = #private::Output::UNKNOWN;
        if false {
            return __future_size_output.#stand_in;
        }
        #future
    }
}

/// The statements that check any budget, and `future` in any box.
pub(super) fn placed(
    cx: &Context,
    future: TokenStream,
    capture: Option<Token![move]>,
    boxing: Option<&FixedBoxing>,
    timing: Timing,
) -> (Option<TokenStream>, TokenStream) {
    let Context { span, private, .. } = cx;
    let (build, size) = match boxing {
        None => return (None, budget::checked(cx, future)),
        Some(FixedBoxing::Always) => (
            quote_spanned!(*span=> always),
            quote_spanned!(*span=> #private::BOX_SIZE),
        ),
        Some(FixedBoxing::Dyn { .. }) => (
            quote_spanned!(*span=> pin_box),
            quote_spanned!(*span=> #private::DYN_SIZE),
        ),
        Some(FixedBoxing::Inline(bytes)) => (
            quote_spanned!(*span=> Inline::<_, { #bytes }>::new),
            quote_spanned!(*span=> ::core::mem::size_of::<#private::Inline<(), { #bytes }>>()),
        ),
    };
    let make = cx.maker(future, capture);
    let check = budget::statements(cx, &size, timing, None);
    (check, quote_spanned!(*span=> #private::#build(#make)))
}
