//! The `#[compact]` form: the block gets its arguments from a carrier, and does not capture them.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote_spanned};
use syn::visit_mut::VisitMut;
use syn::{CapturedParam, Ident, PreciseCapture, parse_quote_spanned};

use super::signature::{parameter_names, replacing};
use super::{Context, unnamed};
use crate::model::{Function, Surroundings};
use crate::plan::{Staging, Timing};

/// The expression that makes the compact future of an `async` block.
pub(super) fn future(cx: &Context, staging: Staging, block: TokenStream) -> TokenStream {
    let Context { span, private, .. } = cx;
    let receiver = cx
        .renamed_receiver()
        .map(|it| it.self_token.to_token_stream());
    let names = parameter_names(&cx.function.sig)
        .into_iter()
        .map(ToTokens::into_token_stream);
    let values = receiver.into_iter().chain(names).rfold(
        quote_spanned!(*span=> ()),
        |rest, first| quote_spanned!(*span=> #private::Arguments(#first, #rest)),
    );
    let choice = match staging {
        Staging::Always => quote_spanned!(*span=> #private::Staging<true>),
        Staging::IfSmaller => quote_spanned!(*span=> __FutureSizeChoice),
    };
    quote_spanned! {*span=>
        #private::Compact::<#choice, _, _, _>::new(#values, move |__future_size_carrier| #block)
    }
}

/// It comes before anything that could end the first poll, as `take` requires. The list gets a name
/// because a temporary's drop, though it does nothing, would cost the future drop flags.
pub(super) fn take(cx: &Context) -> TokenStream {
    quote_spanned!(cx.span=> let __future_size_arguments = unsafe { __future_size_carrier.take() };)
}

/// The places of the arguments in that list, first to last. None if the future is not compact.
pub(super) fn carried(cx: &Context) -> impl Iterator<Item = TokenStream> {
    let span = cx.span;
    let list = cx
        .staging
        .map(|_| quote_spanned!(span=> __future_size_arguments));
    std::iter::successors(list, move |list| Some(quote_spanned!(span=> #list.1)))
        .map(move |list| quote_spanned!(span=> #list.0))
}

/// A fn that returns the compact future, and is generic over the choice to stage.
pub(super) fn as_twin(cx: &Context) -> Function {
    struct CaptureChoice(Ident);

    impl VisitMut for CaptureChoice {
        // A `use<..>` must list every type parameter.
        fn visit_precise_capture_mut(&mut self, list: &mut PreciseCapture) {
            list.params.push(CapturedParam::Ident(self.0.clone()));
        }
    }

    let (private, choice) = (&cx.private, Ident::new("__FutureSizeChoice", cx.span));
    let mut generic = cx.function.clone();
    generic
        .sig
        .generics
        .params
        .push(parse_quote_spanned!(cx.span=> #choice: #private::Choice));
    CaptureChoice(choice).visit_return_type_mut(&mut generic.sig.output);
    let cx = &Context {
        function: &generic,
        budget: None,
        ..cx.clone()
    };
    replacing(cx, unnamed::statements(cx, None, Timing::Check))
}

/// The type that picks the smaller of the twin's two forms, and any items that it needs.
pub(super) fn choice(cx: &Context, twin: &TokenStream) -> (TokenStream, Option<TokenStream>) {
    let Context { span, private, .. } = cx;
    let [staged, captured] = [true, false]
        .map(|is_staged| cx.size_of(&quote_spanned!(*span=> #twin::<#private::Trial<#is_staged>>)));
    let is_staged = cx.in_nested_item(quote_spanned!(*span=> #staged < #captured));
    let staging = quote_spanned!(*span=> #private::Staging<{ #is_staged }>);
    if let Surroundings::Unknown(_) = cx.site.surroundings {
        // No item could name the twin.
        return (staging, None);
    }
    // Behind a type of its own, the choice is no part of type checking, so recursion is no cycle.
    let items = quote_spanned! {*span=>
        enum __FutureSizeSmaller {}
        impl #private::Choice for __FutureSizeSmaller {
            type Staging = #staging;
        }
    };
    (quote_spanned!(*span=> __FutureSizeSmaller), Some(items))
}
