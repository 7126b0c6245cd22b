//! A threshold on a lone method cannot work in a trait impl or a generic impl, and the macro cannot
//! see that it is in one. These additions are silent elsewhere, and make rustc name the fix there.

use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::parse_quote;

use super::Context;
use crate::model::Function;
use crate::plan::Guard;
use crate::tokens::refill;

const IN_GENERIC_IMPL: &str = "`#[auto_box]` cannot measure a method of a generic impl or of a \
    trait: put it on the impl block or trait, or write `#[auto_box(always)]`";

/// Guards `outer`, and returns any item that goes beside it.
pub(super) fn protect(cx: &Context, outer: &mut Function) -> Option<TokenStream> {
    let guard = cx.plan.guard;
    if matches!(guard, Guard::GenericImpl | Guard::Both) {
        // An array length that mentions a type parameter may be no more than this warning.
        outer
            .attrs
            .push(parse_quote!(#[deny(const_evaluatable_unchecked, reason = #IN_GENERIC_IMPL)]));
    }
    if let (Guard::GenericImpl, Some(body)) = (guard, &mut outer.body) {
        let (private, statements) = (&cx.private, body.stream());
        let probe = quote_spanned!(cx.span=> let _ = [(); #private::size_of_0(&|| ())];);
        *body = refill(body, quote!(#probe #statements));
    }
    matches!(guard, Guard::TraitImpl | Guard::Both).then(|| {
        let name = format_ident!(
            "__future_size_{}__put_auto_box_on_the_impl_block_or_write_always",
            cx.function.name(),
            span = Span::call_site()
        );
        // "Not a member of trait" quotes the name.
        quote!(const #name: () = ();)
    })
}
