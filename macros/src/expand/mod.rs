//! Writes the code that a plan calls for. `docs/expansion.md` shows each shape.

mod block;
mod body;
mod borrows;
mod budget;
mod compact;
mod dynamic;
mod foreign;
mod lifetimes;
mod named;
mod signature;
mod twin;

use proc_macro2::{Group, Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::{Receiver, ReceiverKind, Result, Safety, Token};

use crate::model::{Form, Function, Runtime, Wishes};
use crate::plan::{FixedBoxing, Plan, Shape, Staging};
use crate::scan::with_self_renamed;
use crate::site::Site;
use crate::tokens::{as_generated, generated};

/// The last `size_of_N` in `core`.
const LARGEST_ARITY: usize = 16;

/// What every step needs.
#[derive(Clone)]
struct Context<'a> {
    function: &'a Function,
    site: &'a Site,
    runtime: &'a Runtime,
    budget: Option<&'a TokenStream>,
    staging: Option<Staging>,
    /// The body with another name for a by-value `self`, if that is staged like any argument.
    renamed_body: Option<Group>,
    /// Generated code points at the fn's name.
    span: Span,
    /// The path of the module that generated code calls.
    private: TokenStream,
}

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
    let span = generated(function.span());
    let private = wishes.runtime.private(span);
    let receiver = function.sig.receiver();
    let stages_self =
        staging.is_some() && receiver.is_some_and(|it| matches!(it.kind, ReceiverKind::Value));
    let cx = &Context {
        function,
        site,
        runtime: &wishes.runtime,
        budget: wishes.budget.as_ref(),
        staging: *staging,
        renamed_body: stages_self.then(|| with_self_renamed(function)).flatten(),
        span,
        private,
    };
    let Replacement {
        function: outer,
        sibling,
    } = match shape {
        _ if form == Form::Driven => return Ok(foreign::driven(cx, shape)),
        Shape::Untouched => return Ok(function.to_token_stream()),
        Shape::Asserted => return Ok(budget::assert_by_name(cx).into_token_stream()),
        Shape::Block { timing, .. } if form == Form::Boxed => {
            let checked = foreign::check_inside_box(cx)?;
            return Ok(budget::generated_in_time(cx, checked, *timing).into_token_stream());
        }
        &Shape::Block {
            boxing: Some(FixedBoxing::Dyn { send }),
            timing,
        } => return Ok(dynamic::expand(cx, send, timing)),
        Shape::Block { boxing, timing } => block::expand(cx, boxing.as_ref(), *timing),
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

impl Context<'_> {
    /// As opposed to a plain fn that returns its future, whose body runs at the call.
    fn is_async(&self) -> bool {
        self.function.sig.asyncness.is_some()
    }

    fn renamed_receiver(&self) -> Option<&Receiver> {
        self.function
            .sig
            .receiver()
            .filter(|_| self.renamed_body.is_some())
    }

    /// The tail of a replacement. An entry point is still `async`, so it awaits the future.
    fn finish(&self, future: TokenStream) -> TokenStream {
        match self.function.awaits_expansion() {
            true => quote_spanned!(self.span=> (#future).await),
            false => future,
        }
    }

    /// A closure that makes the future, so that it can be built where it will stay.
    fn maker(&self, future: TokenStream, capture: Option<Token![move]>) -> TokenStream {
        let capture = capture.map(|_| Token![move](self.span));
        // A closure would take the caller's place.
        match !self.is_async() && self.function.has_attribute("track_caller") {
            true => {
                quote_spanned!(self.span=> match #future { __future_size_made => || __future_size_made })
            }
            false => quote_spanned!(self.span=> #capture || #future),
        }
    }

    /// An expression as a nested item must write it.
    fn in_nested_item(&self, expression: TokenStream) -> TokenStream {
        let Some(block) = self.site.surroundings.concrete_impl() else {
            return expression;
        };
        let (import, expression) = (block.import_trait(), block.detach(expression));
        quote_spanned!(self.span=> { #import #expression })
    }

    /// Has the compiler confirm an impl that was read from the source, so that a const which names
    /// its type cannot measure another fn.
    fn confirm_self(&self) -> Option<TokenStream> {
        let block = self
            .site
            .surroundings
            .concrete_impl()
            .filter(|_| self.site.is_read)?;
        let (private, read) = (
            &self.private,
            as_generated(block.self_type.to_token_stream()),
        );
        Some(quote_spanned!(self.span=> let _ = #private::confirm::<Self, #read>;))
    }

    /// The user's body as a tail expression after generated statements.
    ///
    /// A block of this macro's edition drops the body's temporaries where a fn of any edition does:
    /// before the arguments. Unlike `let` or `return`, it leaves nothing unreachable after a body
    /// that diverges. The parentheses keep `unused_braces` off a one-line body.
    fn body_as_tail(&self) -> TokenStream {
        let body = self.renamed_body.as_ref().or(self.function.body.as_ref());
        quote_spanned!(self.span=> { (#body) })
    }

    fn is_unsafe_to_call(&self) -> bool {
        matches!(self.function.sig.safety, Safety::Unsafe(_))
            || self.function.has_attribute("target_feature")
    }

    /// A call to `callee`, which has the fn's signature.
    fn call(&self, callee: &TokenStream, arguments: TokenStream) -> TokenStream {
        match self.is_unsafe_to_call() {
            true => quote_spanned!(self.span=> unsafe { #callee(#arguments) }),
            false => quote_spanned!(self.span=> #callee(#arguments)),
        }
    }

    /// A const expression for the size of what `callee`, which has the fn's signature, returns.
    fn size_of(&self, callee: &TokenStream) -> TokenStream {
        let Self { span, private, .. } = self;
        let arity = self.function.sig.inputs.len();
        if arity <= LARGEST_ARITY && !self.is_unsafe_to_call() && self.function.sig.abi.is_none() {
            let size_of = format_ident!("size_of_{arity}", span = *span);
            return quote_spanned!(*span=> #private::#size_of(&#callee));
        }
        // What is no `FnOnce` can still be called by a closure that never runs.
        let arguments = std::iter::repeat_n(private, arity);
        let call = self.call(callee, quote_spanned!(*span=> #(#arguments::any()),*));
        quote_spanned!(*span=> #private::size_of_0(&|| #call))
    }
}
