//! An attribute on an `impl` or `trait` block hands itself, with the block's header, to each async
//! fn in it. Each fn then expands on its own, after its `cfg`s and other macros have had their say.

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::{ParseStream, Parser};
use syn::{Attribute, Error, Meta, Result};

use crate::model::{Action, Block, Boxing, Function, Kind, Request, keyword, last_name};
use crate::relay::hand_to;
use crate::tokens::{inner_attributes_len, is_word, item_len, open_last_fragment, refill, trees};

pub(crate) fn cover(request: &Request, block: Block) -> Result<TokenStream> {
    let kind = request.kind;
    if let Action::Skip = request.action {
        let problem =
            format!("`skip` goes on a fn in a block that has `#[{kind}]`; remove it here");
        return Err(Error::new_spanned(&request.arguments, problem));
    }
    let split = |input: ParseStream| Ok((input.call(Attribute::parse_outer)?, input.parse()?));
    let (attrs, owner): (_, TokenStream) = split.parse2(block.header.clone())?;
    let awaits_async_trait = attrs
        .iter()
        .any(|attribute| last_name(attribute) == "async_trait");

    let tokens = trees(block.items.stream());
    let (inner_attributes, mut rest) = tokens.split_at(inner_attributes_len(&tokens));
    let mut items = TokenStream::from_iter(inner_attributes.iter().cloned());
    let mut covers_any = false;
    while !rest.is_empty() {
        let item;
        (item, rest) = rest.split_at(item_len(rest));
        match parse_function(item)?
            .filter(|function| reaches(request, function, awaits_async_trait))
        {
            Some(mut function) => {
                covers_any |= !is_skipped(&function, kind);
                hand_to(&mut function, request, Some(&owner));
                function.to_tokens(&mut items);
            }
            None => items.extend(item.iter().cloned()),
        }
    }
    if !covers_any {
        let problem = format!(
            "`#[{kind}]` covers no fn in this block: it reaches each `async fn` that has a body \
             here, not a trait's impls or fns that a macro writes; move it to those, or remove it"
        );
        return Err(Error::new(Span::call_site(), problem));
    }
    let (header, items) = (block.header, refill(&block.items, items));
    Ok(quote!(#header #items))
}

/// A fn that does not parse is an error, since passing over it would leave it uncovered.
fn parse_function(item: &[TokenTree]) -> Result<Option<Function>> {
    let mut item = item.to_vec();
    open_last_fragment(&mut item);
    let is_fn = keyword(&item).is_some_and(|keyword| is_word(keyword, "fn"));
    is_fn.then(|| Function::parse(item)).transpose()
}

fn reaches(request: &Request, function: &Function, awaits_async_trait: bool) -> bool {
    let mut lifetimes = function.sig.generics.lifetimes();
    let after_async_trait = lifetimes.any(|param| param.lifetime.ident == "async_trait");
    let needs_body = match request.action {
        Action::Box(Boxing::Dyn { .. }) => false,
        Action::Box(_) => !(awaits_async_trait || after_async_trait),
        _ => true,
    };
    (function.sig.asyncness.is_some() || after_async_trait)
        && (function.body.is_some() || !needs_body)
}

fn is_skipped(function: &Function, kind: Kind) -> bool {
    function
        .attrs
        .iter()
        .any(|attribute| match &attribute.meta {
            Meta::List(list) if last_name(attribute) == kind.name() => {
                let own = Request::parse(kind, list.tokens.clone());
                own.is_ok_and(|own| !own.relayed && matches!(own.action, Action::Skip))
            }
            _ => false,
        })
}
