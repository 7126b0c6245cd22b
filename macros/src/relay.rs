//! Orders the attributes on a fn. Ours move to the end of the list, so that other macros see the
//! `async fn` as written and we measure what they add. There, one expansion serves all of ours.

use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::{AttrStyle, Attribute, MacroDelimiter, Meta, MetaList, Result, parse_quote};

use crate::model::{Function, Kind, Request, is_inert, last_name};
use crate::tokens::is_punct;

/// Whether another attribute should expand before this one.
///
/// That includes any of ours that the user wrote: each must run once, or its import looks unused.
pub(crate) fn must_wait(request: &Request, function: &Function) -> bool {
    function.attrs[..end_of_queue(function)]
        .iter()
        .any(|attribute| match relayed(attribute) {
            // Only `auto_box` knows whether there is an allocator.
            Some((kind, _)) => kind == Kind::AutoBox && request.kind != Kind::AutoBox,
            None => !request.relayed && !is_inert(attribute),
        })
}

/// Puts the request's attribute last on the fn.
pub(crate) fn hand_to(function: &mut Function, request: &Request, header: Option<&TokenStream>) {
    let root = request.runtime.root(Span::call_site());
    let name = syn::Ident::new(request.kind.name(), Span::call_site());
    let arguments = &request.arguments;
    let attribute = Attribute {
        pound_token: Default::default(),
        style: AttrStyle::Outer,
        bracket_token: Default::default(),
        meta: Meta::List(MetaList {
            path: parse_quote!(#root::#name),
            delimiter: MacroDelimiter::Paren(Default::default()),
            tokens: quote!(@{ #header } #arguments),
        }),
    };
    function.attrs.insert(end_of_queue(function), attribute);
}

/// Takes the waiting attributes off the fn, and returns their requests after this one.
pub(crate) fn gather(request: Request, function: &mut Function) -> Result<Vec<Request>> {
    let waiting = function.attrs.iter().filter_map(relayed);
    let others = waiting.map(|(kind, arguments)| Request::parse(kind, arguments.clone()));
    let requests = [Ok(request)].into_iter().chain(others).collect();
    function
        .attrs
        .retain(|attribute| relayed(attribute).is_none());
    requests
}

/// Ours never move past an entry point, which might part them from the body.
fn end_of_queue(function: &Function) -> usize {
    function.entry_point().unwrap_or(function.attrs.len())
}

/// The kind and arguments of an attribute that [`hand_to`] wrote.
fn relayed(attribute: &Attribute) -> Option<(Kind, &TokenStream)> {
    let Meta::List(list) = &attribute.meta else {
        return None;
    };
    let name = last_name(attribute);
    let kind = Kind::ALL.into_iter().find(|kind| kind.name() == name)?;
    let first = list.tokens.clone().into_iter().next()?;
    is_punct(&first, '@').then_some((kind, &list.tokens))
}
