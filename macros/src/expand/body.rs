//! The body as an `async` block or a closure's, which behaves as the fn did.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote_spanned};
use syn::{Receiver, Type};

use super::signature::{is_never, output_span, parameter_names, plain_binding, typed};
use super::{Context, compact};
use crate::model::is_lint_level;
use crate::scan::{SELF_ALIAS, assigns_to_field_of_self};
use crate::tokens::{refill, unwrapped};

/// Whether the output cannot be written a second time, and must come from the signature.
pub(super) fn infers_output(cx: &Context) -> bool {
    cx.is_async() && cx.function.has_opaque_output() && !cx.function.awaits_expansion()
}

/// The expression that makes the fn's future.
pub(super) fn future(cx: &Context) -> TokenStream {
    match cx.staging {
        Some(staging) => compact::future(cx, staging, async_block(cx)),
        None if cx.is_async() => async_block(cx),
        None => {
            let (bindings, body) = (bindings(cx), cx.body_as_tail());
            quote_spanned!(cx.span=> { #bindings #body })
        }
    }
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
    let mut bindings = receiver(cx).into_token_stream();
    // Where each is moved from: a capture, or the list that a compact future carries.
    let mut carried = compact::carried(cx);
    if cx.staging.is_some() {
        bindings.extend(compact::take(cx));
    }
    if let Some(Receiver {
        mutability,
        self_token,
        ..
    }) = cx.renamed_receiver()
    {
        let (alias, source) = (Ident::new(SELF_ALIAS, self_token.span), carried.next());
        let used = for_lints_on_self(cx, quote_spanned!(cx.span=> { let _ = &#alias; }));
        bindings.extend(quote_spanned!(cx.span=> let #mutability #alias = #source; #used));
    }
    for (parameter, name) in typed(sig).zip(parameter_names(sig)) {
        let (pattern, span) = (&parameter.pat, name.span());
        let source = carried.next().unwrap_or_else(|| name.to_token_stream());
        let value = match plain_binding(pattern) {
            // Clippy would say that a bare `let _name = name;` has no effect.
            Some(binding) if binding.ident.to_string().starts_with('_') => {
                quote_spanned!(span=> match #source { #name => #name })
            }
            Some(_) => source,
            // What a pattern leaves of its argument lives as long as the body.
            None => {
                bindings.extend(quote_spanned!(span=> let mut #name = #source;));
                name.into_token_stream()
            }
        };
        let levels = parameter
            .attrs
            .iter()
            .filter(|attribute| is_lint_level(attribute));
        bindings.extend(quote_spanned!(span=> #(#levels)* let #pattern = #value;));
    }
    bindings
}

/// `self` cannot be bound again, and need not be: the one capture left drops last.
fn receiver(cx: &Context) -> Option<TokenStream> {
    let receiver = cx
        .function
        .sig
        .receiver()
        .filter(|_| cx.renamed_body.is_none())?;
    let (private, this) = (&cx.private, receiver.self_token);
    let dropped = for_lints_on_self(cx, quote_spanned!(cx.span=> #this = #private::any()));
    Some(quote_spanned!(cx.span=> #dropped let _ = &#this;))
}

/// Lints allow for a `Drop` that reads a field only if they see `self` dropped, or its alias used.
fn for_lints_on_self(cx: &Context, code: TokenStream) -> Option<TokenStream> {
    let is_mutable = cx.function.sig.receiver()?.mutability.is_some();
    (is_mutable && assigns_to_field_of_self(cx.function)).then(|| only_type_checked(cx.span, code))
}
