//! The checks that enforce a budget.

use proc_macro2::{TokenStream, TokenTree};
use quote::quote_spanned;
use syn::parse_quote_spanned;

use super::Context;
use crate::model::{Form, Function};
use crate::plan::Timing;
use crate::tokens::trees;

/// A const expression that fails if `size` is over the budget.
pub(super) fn check(cx: &Context, size: &TokenStream) -> Option<TokenStream> {
    let (private, budget) = (&cx.private, cx.budget?);
    let (name, advice) = (&cx.site.name, advice(cx));
    Some(quote_spanned!(cx.span=> #private::check(#size, #budget, #name, #advice)))
}

/// Names only the attributes that the fn lacks and can take.
fn advice(cx: &Context) -> String {
    let form = cx.function.declared_form();
    let can_compact = form == Form::Async && !cx.wishes.is_compact;
    let can_box = !matches!(form, Form::ReturnsStream | Form::Boxed) && cx.wishes.boxing.is_none();
    let cures = match (can_compact, can_box) {
        (true, true) => "add #[compact] or #[auto_box], ",
        (true, false) => "add #[compact], ",
        (false, true) => "add #[auto_box], ",
        (false, false) => "",
    };
    format!("{cures}or run `cargo future-size explain {}`", query(cx))
}

/// The argument with which `cargo future-size explain` finds this fn and no other, for a shell.
fn query(cx: &Context) -> String {
    // The subcommand knows a fn by its body's file, which a macro can part from its name's.
    let name = cx.function.span().unwrap();
    let body = cx.function.body.as_ref().map(|body| body.span().unwrap());
    let place = body
        .filter(|body| body.file() != name.file())
        .unwrap_or(name);
    let file = place.file().replace(std::path::MAIN_SEPARATOR, "/");
    let query = format!("{}@{file}:{}", cx.site.name, place.line());
    match query.contains(|c: char| !c.is_alphanumeric() && !"_-./:@".contains(c)) {
        true => format!("'{}'", query.replace('\'', r"'\''")),
        false => query,
    }
}

/// A library's release build leaves a small fn's code to its callers, and with it an inline const.
pub(super) fn generated_in_time(cx: &Context, mut function: Function, timing: Timing) -> Function {
    if timing == Timing::Build && cx.budget.is_some() {
        function
            .attrs
            .retain(|attribute| !attribute.path().is_ident("inline"));
        function
            .attrs
            .push(parse_quote_spanned!(cx.span=> #[inline(never)]));
    }
    function
}

/// Statements that have the compiler evaluate [`check`]. `attributes` go on a const item.
pub(super) fn statements(
    cx: &Context,
    size: &TokenStream,
    timing: Timing,
    attributes: Option<TokenStream>,
) -> Option<TokenStream> {
    let check = check(cx, size)?;
    if timing != Timing::Check {
        return Some(quote_spanned!(cx.span=> const { #check };));
    }
    let check = cx.in_nested_item(check);
    // The check must be dead code, or it would hide the fn's own `dead_code` warning: so it is no
    // `const _`, and inherits no `#[expect(dead_code)]`. But what the budget names is in use.
    let budget = cx.budget?;
    let keep_in_use = (!matches!(trees(budget.clone())[..], [TokenTree::Literal(_)]))
        .then(|| quote_spanned!(cx.span=> const { let _: ::core::primitive::usize = #budget; };));
    Some(quote_spanned! {cx.span=>
        #attributes #[deny(dead_code)] const __FUTURE_SIZE_CHECK: () = #check;
        #keep_in_use
    })
}

/// `future`, checked for each instantiation.
pub(super) fn checked(cx: &Context, future: TokenStream) -> TokenStream {
    let Some(budget) = cx.budget else {
        return future;
    };
    let (private, name, advice) = (&cx.private, &cx.site.name, advice(cx));
    quote_spanned! {cx.span=>
        if false { const { #private::Checked::new(#budget, #name, #advice) }.stand_in() } else { #future }
    }
}

/// The fn itself, holding a const that measures it.
pub(super) fn assert_by_name(cx: &Context) -> Function {
    let block = cx.site.surroundings.concrete_impl();
    let block = block.expect("planned for a concrete impl");
    let (qualified, name) = (block.qualified_type(), &cx.function.sig.ident);
    let size = cx.size_of(&quote_spanned!(cx.span=> #qualified::#name));
    // Naming the fn is a use of it, and a trait's method may be deprecated out of our sight.
    let allow = block
        .trait_path
        .as_ref()
        .map(|_| quote_spanned!(cx.span=> #[allow(deprecated)]));
    let check = statements(cx, &size, Timing::Check, allow);
    let (confirm, body) = (cx.confirm_self(), cx.body_as_tail());
    cx.function
        .with_body(quote_spanned!(cx.span=> #confirm #check #body))
}
