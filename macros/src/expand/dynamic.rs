//! The `dyn` form: an Unnamed expansion whose signature says how long the boxed future may live.

use proc_macro2::TokenStream;
use quote::quote_spanned;
use syn::{
    GenericArgument, Lifetime, PathArguments, Receiver, ReceiverKind, Signature, Type, Visibility,
    WherePredicate, parse_quote_spanned,
};

use super::borrows::{Borrows, Held, bound_impl_traits};
use super::signature::{
    closing_bracket, forward_parameters, output_type, remove_async, set_output,
};
use super::{Context, budget, documented_as, lifetimes, unnamed};
use crate::model::Surroundings;
use crate::plan::{FixedBoxing, Timing};
use crate::tokens::unwrapped;

pub(super) fn expand(cx: &Context, send: bool, timing: Timing) -> TokenStream {
    let Context {
        span,
        private,
        function,
        ..
    } = cx;
    let body = &function.body;
    // Rustdoc gets the user's patterns, and none of what only the type checker needs.
    let keywords = cx.is_async().then(|| quote_spanned!(*span=> async move));
    let mut shown = function.with_body(quote_spanned!(*span=> #private::Box::pin(#keywords #body)));
    let sig = &mut shown.sig;
    remove_async(sig);
    let mut stated = None;
    if let (false, Some(output)) = (cx.is_async(), function.returned_output()) {
        sig.output = parse_quote_spanned!(*span=> -> #output);
        stated = function.returned_lifetime().cloned();
    }
    let (fut, implied) = stated.map_or_else(|| outlive(cx, sig), |stated| (stated, Vec::new()));
    if send {
        require_send_receiver(cx, sig);
    }
    let (output, end) = (output_type(cx, sig), closing_bracket(cx));
    let bound = send.then(|| quote_spanned!(*span=> + ::core::marker::Send));
    let boxed = quote_spanned! {*span=>
        ::core::pin::Pin<#private::Box<dyn ::core::future::Future<Output = #output> #bound + #fut> #end
    };
    set_output(cx, sig, boxed.clone());

    let mut real = shown.with_body(unnamed::statements(
        cx,
        Some(&FixedBoxing::Dyn { send }),
        timing,
    ));
    forward_parameters(cx, &mut real.sig);
    if let Visibility::Public(_) = real.vis {
        // The compiler knows that a boxed future must be used; clippy does not.
        real.attrs
            .push(parse_quote_spanned!(*span=> #[allow(clippy::must_use_candidate)]));
    }
    if !implied.is_empty() {
        let references = implied.iter().map(|held| match held {
            Held::Type(ty) => quote_spanned!(*span=> &#fut #ty),
            Held::Lifetime(lifetime) => quote_spanned!(*span=> &#fut &#lifetime ()),
        });
        let implying = quote_spanned!(*span=> #private::Implying<(#(#references,)*), #boxed #end);
        set_output(cx, &mut real.sig, implying);
    }
    documented_as(&shown, &budget::generated_in_time(cx, real, timing))
}

/// Makes every argument outlive one lifetime. Returns that, and what the output must imply for it.
///
/// A trait and its impls are expanded apart and spell their types differently, yet must agree on
/// which lifetimes are early-bound. So that depends only on what both can see.
fn outlive(cx: &Context, sig: &mut Signature) -> (Lifetime, Vec<Held>) {
    let surroundings = &cx.site.surroundings;
    let in_trait = matches!(
        surroundings,
        Surroundings::Trait(_) | Surroundings::TraitImpl(_)
    );
    let Borrows {
        lifetimes,
        mut held,
        elided,
        owns_self,
        has_impl_trait,
    } = Borrows::of(sig, surroundings);
    let may_borrow =
        owns_self || has_impl_trait || !held.is_empty() || (in_trait && !sig.inputs.is_empty());
    if let Some(elided) = elided {
        lifetimes::name_those_in_output(sig, &elided);
    }
    let mut bounded = Vec::new();
    let fut = match lifetimes.as_slice() {
        [] if !may_borrow => Lifetime::new("'static", cx.span),
        [only] => only.clone(),
        _ => {
            bounded.extend(lifetimes.into_iter().map(Held::Lifetime));
            bounded.append(&mut held);
            lifetimes::declare(&mut sig.generics, "fut", cx.span)
        }
    };
    // `Self` in the output would keep the trait from being a `dyn` one.
    bounded.extend(owns_self.then(|| Held::Type(quote_spanned!(cx.span=> Self))));
    for held in bounded {
        add_predicate(
            sig,
            match held {
                Held::Type(ty) => parse_quote_spanned!(cx.span=> #ty: #fut),
                Held::Lifetime(lifetime) => parse_quote_spanned!(cx.span=> #lifetime: #fut),
            },
        );
    }
    bound_impl_traits(sig, &fut);
    (fut, held)
}

/// A trait's default method holds `self`, of which nothing else may say that it is `Send`.
///
/// A method of unknown surroundings might be one. In an impl the bound is harmless: the body needs it anyway.
fn require_send_receiver(cx: &Context, sig: &mut Signature) {
    let may_be_default = match cx.site.surroundings {
        Surroundings::Trait(_) => true,
        Surroundings::Unknown(_) => matches!(cx.function.vis, Visibility::Inherited),
        _ => false,
    };
    let Some(receiver) = sig
        .receiver()
        .filter(|_| may_be_default && cx.function.body.is_some())
    else {
        return;
    };
    let bounds = match sharing(receiver) {
        Sharing::Exclusive => quote_spanned!(cx.span=> ::core::marker::Send),
        Sharing::Borrowed => quote_spanned!(cx.span=> ::core::marker::Sync),
        Sharing::Counted => quote_spanned!(cx.span=> ::core::marker::Send + ::core::marker::Sync),
    };
    add_predicate(sig, parse_quote_spanned!(cx.span=> Self: #bounds));
}

enum Sharing {
    Exclusive,
    Borrowed,
    Counted,
}

fn sharing(receiver: &Receiver) -> Sharing {
    match &receiver.kind {
        ReceiverKind::Reference(_, _, None) => Sharing::Borrowed,
        ReceiverKind::Typed(_, ty) => sharing_through(ty),
        _ => Sharing::Exclusive,
    }
}

fn sharing_through(ty: &Type) -> Sharing {
    match unwrapped(ty) {
        Type::Reference(reference) => match sharing_through(&reference.elem) {
            Sharing::Exclusive if reference.mutability.is_none() => Sharing::Borrowed,
            inner => inner,
        },
        Type::Path(ty) => match ty
            .path
            .segments
            .last()
            .map(|last| (&last.ident, &last.arguments))
        {
            Some((name, _)) if name == "Arc" => Sharing::Counted,
            Some((_, PathArguments::AngleBracketed(list))) => match list.args.first() {
                Some(GenericArgument::Type(inner)) => sharing_through(inner),
                _ => Sharing::Exclusive,
            },
            _ => Sharing::Exclusive,
        },
        _ => Sharing::Exclusive,
    }
}

fn add_predicate(sig: &mut Signature, predicate: WherePredicate) {
    sig.generics.make_where_clause().predicates.push(predicate);
}
