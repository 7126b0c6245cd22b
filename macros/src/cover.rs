//! An attribute on an `impl` or `trait` block hands itself, with the block's header, to each fn in it
//! that has a future. Each fn then expands on its own, after its `cfg`s and other macros have had their say.

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::{ParseStream, Parser};
use syn::{Attribute, Error, Meta, Result};

use crate::model::{Action, Block, Boxing, Form, Function, Kind, Request, keyword, last_name};
use crate::relay::hand_to;
use crate::tokens::{
    inner_attributes_len, is_word, is_written, item_len, open_last_fragment, refill, trees,
};
use crate::validate::why_not_boxed;

pub(crate) fn cover(request: &Request, block: Block) -> Result<TokenStream> {
    let kind = request.kind;
    if let Action::Skip = request.action {
        let problem =
            format!("`skip` goes on a fn in a block that has `#[{kind}]`; remove it here");
        return Err(Error::new_spanned(&request.arguments, problem));
    }
    let split = |input: ParseStream| Ok((input.call(Attribute::parse_outer)?, input.parse()?));
    let (attrs, header): (_, TokenStream) = split.parse2(block.header.clone())?;
    let awaits_async_trait = attrs
        .iter()
        .any(|attribute| last_name(attribute) == "async_trait");

    let tokens = trees(block.items.stream());
    let (inner_attributes, mut rest) = tokens.split_at(inner_attributes_len(&tokens));
    let mut items = TokenStream::from_iter(inner_attributes.iter().cloned());
    let (mut covers_any, mut has_async_fn) = (false, false);
    while !rest.is_empty() {
        let item;
        (item, rest) = rest.split_at(item_len(rest));
        let function = parse_function(item)?;
        has_async_fn |= function
            .as_ref()
            .is_some_and(|it| it.sig.asyncness.is_some());
        match function.filter(|function| reaches(request, function, awaits_async_trait)) {
            Some(mut function) => {
                covers_any |= !is_skipped(&function, kind);
                hand_to(&mut function, request, Some(&header));
                function.to_tokens(&mut items);
            }
            None => items.extend(item.iter().cloned()),
        }
    }
    if !covers_any && !is_bystander(&block, has_async_fn) {
        let problem = format!(
            "`#[{kind}]` covers no fn in this block: it reaches each fn that has a future and \
             a body here, not a trait's impls or fns that a macro writes; move it to those, or remove it"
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

/// Whether another macro has generated the block and copied our attribute onto it, as mockall does,
/// or has taken `async` off its fns, as maybe-async does.
fn is_bystander(block: &Block, has_async_fn: bool) -> bool {
    let header = trees(block.header.clone());
    let is_generated =
        matches!(keyword(&header), Some(TokenTree::Ident(word)) if !is_written(word));
    let was_async = || {
        let text = block.items.span().source_text();
        text.is_some_and(|text| text.contains("async fn"))
    };
    is_generated || (!has_async_fn && was_async())
}

fn reaches(request: &Request, function: &Function, awaits_async_trait: bool) -> bool {
    let mut lifetimes = function.sig.generics.lifetimes();
    let after_async_trait = lifetimes.any(|param| param.lifetime.ident == "async_trait");
    let form = function.declared_form();
    let has_future = after_async_trait || !matches!(form, Form::Boxed | Form::Plain);
    let (can_act, needs_body) = match &request.action {
        Action::Box(boxing) => {
            let is_async_traits = after_async_trait || (awaits_async_trait && form == Form::Async);
            let changes_signature = is_async_traits || matches!(boxing, Boxing::Dyn { .. });
            (
                why_not_boxed(function, form, boxing).is_none(),
                !changes_signature,
            )
        }
        _ => (true, true),
    };
    has_future && can_act && (function.body.is_some() || !needs_body)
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
