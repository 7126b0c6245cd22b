//! The body as an `async` block or a closure's, which behaves as the fn did.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote_spanned};
use syn::Type;

use super::Context;
use super::signature::{is_never, output_span, parameter_names, plain_binding, typed};
use crate::model::is_lint_level;
use crate::scan::assigns_to_field_of_self;
use crate::tokens::{refill, unwrapped};

/// Whether the output cannot be written a second time, and must come from the signature.
pub(super) fn infers_output(cx: &Context) -> bool {
    cx.is_async() && cx.function.has_opaque_output() && !cx.function.awaits_expansion()
}

/// The expression that makes the fn's future.
pub(super) fn future(cx: &Context) -> TokenStream {
    if cx.is_async() {
        return async_block(cx);
    }
    let (bindings, body) = (bindings(cx), cx.body_as_tail());
    quote_spanned!(cx.span=> { #bindings #body })
}

fn async_block(cx: &Context) -> TokenStream {
    let (hint, bindings, tail) = (output_hint(cx), bindings(cx), tail(cx));
    let statements = quote_spanned!(cx.span=> #hint #bindings #tail);
    // With the user's braces, coverage counts the body's lines.
    let block = cx
        .function
        .body
        .as_ref()
        .map(|braces| refill(braces, statements));
    quote_spanned!(cx.span=> async move #block)
}

/// Clippy denies a block whose tail is itself a future, so such a body is returned by a statement. A
/// second way to give the value keeps that from being unreachable after a body that diverges.
fn tail(cx: &Context) -> TokenStream {
    let (private, body) = (&cx.private, cx.body_as_tail());
    match cx.function.output().map(unwrapped) {
        None | Some(Type::Never(_) | Type::Tuple(_)) => body,
        Some(Type::ImplTrait(_)) if infers_output(cx) => {
            let exit =
                quote_spanned!(cx.span=> break '__future_size_body __future_size_output.value());
            let exit = only_type_checked(cx.span, exit);
            quote_spanned! {cx.span=>
                return #private::Expected {
                    output: __future_size_output,
                    value: '__future_size_body: { #exit #body },
                }
                .value;
            }
        }
        Some(_) => quote_spanned!(cx.span=> return match () { () => #body _ => #private::any() };),
    }
}

/// A block's first `return` sets its output, so that later ones and the tail coerce to it.
fn output_hint(cx: &Context) -> Option<TokenStream> {
    let span = output_span(cx.function);
    let private = cx.wishes.runtime.private(span);
    let value = match cx.function.output() {
        _ if infers_output(cx) => quote_spanned!(span=> __future_size_output.value()),
        Some(output) if is_never(output) || cx.function.has_opaque_output() => return None,
        Some(output) => quote_spanned!(span=> #private::any::<#output>()),
        None => TokenStream::new(),
    };
    Some(only_type_checked(
        span,
        quote_spanned!(span=> return #value),
    ))
}

/// Under `if false` the code would still be a path, and cost the future drop flags. An arm that no
/// value reaches is gone before they are placed.
fn only_type_checked(span: Span, code: TokenStream) -> TokenStream {
    quote_spanned!(span=> match () { () => {} _ => #code })
}

/// Takes in every argument, used or not, as an `async fn` does. Captures drop first to last, as an
/// unpolled future's arguments do; locals drop last to first, as a started one's do.
fn bindings(cx: &Context) -> TokenStream {
    let sig = &cx.function.sig;
    let mut bindings = TokenStream::new();
    // `self` cannot be bound again, and need not be: the one capture left drops last.
    if let Some(receiver) = sig.receiver() {
        let (private, this) = (&cx.private, receiver.self_token);
        // `unused_assignments` allows for a `Drop` that reads a field only if it sees `self` dropped.
        if receiver.mutability.is_some() && assigns_to_field_of_self(cx.function) {
            let replace = quote_spanned!(cx.span=> #this = #private::any());
            bindings.extend(only_type_checked(cx.span, replace));
        }
        bindings.extend(quote_spanned!(cx.span=> let _ = &#this;));
    }
    for (parameter, name) in typed(sig).zip(parameter_names(sig)) {
        let (pattern, span) = (&parameter.pat, name.span());
        // What a pattern leaves of its argument lives as long as the body.
        if plain_binding(pattern).is_none() {
            bindings.extend(quote_spanned!(span=> let mut #name = #name;));
        }
        // Clippy would say that a bare `let _name = name;` has no effect.
        let value = match plain_binding(pattern) {
            Some(binding) if binding.ident.to_string().starts_with('_') => {
                quote_spanned!(span=> match #name { #name => #name })
            }
            _ => name.into_token_stream(),
        };
        let levels = parameter
            .attrs
            .iter()
            .filter(|attribute| is_lint_level(attribute));
        bindings.extend(quote_spanned!(span=> #(#levels)* let #pattern = #value;));
    }
    bindings
}
