//! Writes the code that a plan calls for. `docs/expansion.md` shows each shape.

mod body;
mod borrows;
mod budget;
mod compact;
mod context;
mod dynamic;
mod foreign;
mod lifetimes;
mod named;
mod signature;
mod twin;
mod unnamed;

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::Result;

use crate::model::{Form, Function, Wishes};
use crate::plan::{FixedBoxing, Plan, Shape};
use crate::site::Site;
use context::Context;

/// A fn that replaces the user's, and any hidden item that goes beside it.
struct Replacement {
    function: Function,
    sibling: Option<TokenStream>,
}

pub(crate) fn expand(
    function: &Function,
    form: Form,
    site: &Site,
    wishes: &Wishes,
    Plan { shape, staging }: &Plan,
) -> Result<TokenStream> {
    let cx = &Context::new(function, site, wishes, *staging);
    let Replacement {
        function: outer,
        sibling,
    } = match shape {
        _ if form == Form::Driven => return Ok(foreign::driven(cx, shape)),
        Shape::Untouched => return Ok(function.to_token_stream()),
        Shape::Asserted => return Ok(budget::assert_by_name(cx).into_token_stream()),
        Shape::Unnamed { timing, .. } if form == Form::Boxed => {
            let checked = foreign::check_inside_box(cx)?;
            return Ok(budget::generated_in_time(cx, checked, *timing).into_token_stream());
        }
        &Shape::Unnamed {
            boxing: Some(FixedBoxing::Dyn { send }),
            timing,
        } => return Ok(dynamic::expand(cx, send, timing)),
        Shape::Unnamed { boxing, timing } => unnamed::expand(cx, boxing.as_ref(), *timing),
        Shape::Named { home, threshold } => named::expand(cx, *home, threshold.as_ref()),
    };
    let (outer, sibling) = (documented_as(function, &outer), sibling.iter());
    // The sibling holds the body, so it is first too.
    Ok(quote!(#(#[cfg(not(doc))] #sibling)* #outer))
}

/// `real` for the compiler and `shown` for rustdoc. The real one is first, as editors look there.
fn documented_as(shown: &Function, real: &Function) -> TokenStream {
    quote!(#[cfg(not(doc))] #real #[cfg(doc)] #shown)
}
