//! The signature of the fn that replaces an `async fn`.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{FnArg, Ident, Pat, PatIdent, PatType, ReturnType, Signature, Token, Type};

use super::{Context, lifetimes};
use crate::model::{Function, is_lint_level};
use crate::tokens::{generated, unwrapped};

/// The fn with `statements` as its body, returning `impl Future`, or still `async` at an entry point.
pub(super) fn replacing(cx: &Context, statements: TokenStream) -> Function {
    let mut outer = cx.function.with_body(statements);
    forward_parameters(cx, &mut outer.sig);
    if cx.is_async() && !cx.function.awaits_expansion() {
        remove_async(&mut outer.sig);
        // With this macro's edition, `impl` captures every lifetime, as an `async fn` does.
        let (output, end) = (output_type(cx, &outer.sig), closing_bracket(cx));
        let span = generated(end.span);
        let future = quote_spanned!(span=> impl ::core::future::Future<Output = #output #end);
        set_output(cx, &mut outer.sig, future);
    }
    outer
}

/// Leaves the patterns, and the `mut` of a renamed `self`, to the block that binds them again.
pub(super) fn forward_parameters(cx: &Context, sig: &mut Signature) {
    name_parameters(sig);
    if cx.renamed_receiver().is_some() {
        fix_receiver(sig);
    }
}

pub(super) fn remove_async(sig: &mut Signature) {
    if let (Some(asyncness), syn::Safety::Default, None) =
        (sig.asyncness.take(), &sig.safety, &sig.abi)
    {
        sig.fn_token.span = asyncness.span;
    }
    lifetimes::name_those_in_impl_trait(sig);
}

pub(super) fn set_output(cx: &Context, sig: &mut Signature, output: TokenStream) {
    sig.output = ReturnType::Type(Token![->](cx.span), Box::new(Type::Verbatim(output)));
}

/// A signature that ends in the user's span is the user's own to lints such as `dead_code`.
pub(super) fn closing_bracket(cx: &Context) -> Token![>] {
    let last = cx.function.sig.output.to_token_stream().into_iter().last();
    Token![>](last.map_or(cx.function.sig.paren_token.span.close(), |last| last.span()))
}

/// What awaiting the fn gives, as a type argument.
pub(super) fn output_type(cx: &Context, sig: &Signature) -> TokenStream {
    let private = &cx.private;
    match &sig.output {
        ReturnType::Type(_, output) if is_never(output) => {
            quote_spanned!(cx.span=> #private::Never)
        }
        ReturnType::Type(_, output) => output.to_token_stream(),
        ReturnType::Default => quote_spanned!(cx.span=> ()),
    }
}

pub(super) fn is_never(ty: &Type) -> bool {
    matches!(unwrapped(ty), Type::Never(_))
}

/// Replaces each pattern by a plain name. The pattern and its lint levels go with the body.
pub(super) fn name_parameters(sig: &mut Signature) {
    let names = parameter_names(sig);
    for (parameter, ident) in typed_mut(sig).zip(names) {
        parameter
            .attrs
            .retain(|attribute| !is_lint_level(attribute));
        *parameter.pat = Pat::Verbatim(ident.into_token_stream());
    }
}

/// A hygienic name for each parameter but `self`: the user's own where it can be, for editors.
pub(super) fn parameter_names(sig: &Signature) -> Vec<Ident> {
    const POSITIONAL: &str = "__future_size_arg";
    let mut names: Vec<Ident> = Vec::new();
    for (position, parameter) in typed(sig).enumerate() {
        let own = plain_binding(&parameter.pat).map(|binding| &binding.ident);
        let mut name = match own {
            Some(own) if !names.contains(own) && !own.to_string().starts_with(POSITIONAL) => {
                own.clone()
            }
            _ => format_ident!("{POSITIONAL}{position}"),
        };
        name.set_span(generated(
            own.map_or_else(|| parameter.pat.span(), Ident::span),
        ));
        names.push(name);
    }
    names
}

/// The binding, if the pattern is `name` or `mut name`. A capital may be a unit struct's.
pub(super) fn plain_binding(pattern: &Pat) -> Option<&PatIdent> {
    match pattern {
        Pat::Ident(binding) if binding.by_ref.is_none() && binding.subpat.is_none() => {
            Some(binding).filter(|_| !binding.ident.to_string().starts_with(char::is_uppercase))
        }
        _ => None,
    }
}

/// The arguments with which the replacement passes everything on.
pub(super) fn forwarded_arguments(sig: &Signature) -> TokenStream {
    let receiver = sig
        .receiver()
        .map(|receiver| receiver.self_token)
        .into_iter();
    let names = parameter_names(sig);
    quote!(#(#receiver,)* #(#names),*)
}

/// Drops the `mut` of `mut self`, where the body is elsewhere.
pub(super) fn fix_receiver(sig: &mut Signature) {
    if let Some(FnArg::Receiver(receiver)) = sig.inputs.first_mut() {
        receiver.mutability = None;
        receiver.attrs.retain(|attribute| !is_lint_level(attribute));
    }
}

pub(super) fn typed(sig: &Signature) -> impl Iterator<Item = &PatType> {
    sig.inputs.iter().filter_map(|input| match input {
        FnArg::Typed(typed) => Some(typed),
        FnArg::Receiver(_) => None,
    })
}

pub(super) fn typed_mut(sig: &mut Signature) -> impl Iterator<Item = &mut PatType> {
    sig.inputs.iter_mut().filter_map(|input| match input {
        FnArg::Typed(typed) => Some(typed),
        FnArg::Receiver(_) => None,
    })
}

/// Where a note about the fn's output should point.
pub(super) fn output_span(function: &Function) -> Span {
    generated(function.output().map_or(function.span(), Spanned::span))
}
