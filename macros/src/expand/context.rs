//! What every step of an expansion needs, and the pieces of code that several of them write.

use proc_macro2::{Group, Span, TokenStream};
use quote::{ToTokens, format_ident, quote_spanned};
use syn::{Receiver, ReceiverKind, Safety, Token};

use crate::model::{Function, Wishes};
use crate::plan::Staging;
use crate::scan::with_self_renamed;
use crate::site::Site;
use crate::tokens::{as_generated, generated};

/// The last `size_of_N` in `core`.
const LARGEST_ARITY: usize = 16;

#[derive(Clone)]
pub(super) struct Context<'a> {
    pub(super) function: &'a Function,
    pub(super) site: &'a Site,
    pub(super) wishes: &'a Wishes,
    /// The budget, unless it is checked further out.
    pub(super) budget: Option<&'a TokenStream>,
    pub(super) staging: Option<Staging>,
    /// The body with another name for a by-value `self`, if that is staged like any argument.
    pub(super) renamed_body: Option<Group>,
    /// Generated code points at the fn's name.
    pub(super) span: Span,
    /// The path of the module that generated code calls.
    pub(super) private: TokenStream,
}

impl<'a> Context<'a> {
    pub(super) fn new(
        function: &'a Function,
        site: &'a Site,
        wishes: &'a Wishes,
        staging: Option<Staging>,
    ) -> Self {
        let span = generated(function.span());
        let receiver = function.sig.receiver().filter(|_| staging.is_some());
        let stages_self = receiver.is_some_and(|it| matches!(it.kind, ReceiverKind::Value));
        Self {
            function,
            site,
            wishes,
            budget: wishes.budget.as_ref(),
            staging,
            renamed_body: stages_self.then(|| with_self_renamed(function)).flatten(),
            span,
            private: wishes.runtime.private(span),
        }
    }

    /// As opposed to a plain fn that returns its future, whose body runs at the call.
    pub(super) fn is_async(&self) -> bool {
        self.function.sig.asyncness.is_some()
    }

    pub(super) fn renamed_receiver(&self) -> Option<&Receiver> {
        self.function
            .sig
            .receiver()
            .filter(|_| self.renamed_body.is_some())
    }

    /// The tail of a replacement. An entry point is still `async`, so it awaits the future.
    pub(super) fn finish(&self, future: TokenStream) -> TokenStream {
        match self.function.awaits_expansion() {
            true => quote_spanned!(self.span=> (#future).await),
            false => future,
        }
    }

    /// A closure that makes the future, so that it can be built where it will stay.
    pub(super) fn maker(&self, future: TokenStream, capture: Option<Token![move]>) -> TokenStream {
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
    pub(super) fn in_nested_item(&self, expression: TokenStream) -> TokenStream {
        let Some(block) = self.site.surroundings.concrete_impl() else {
            return expression;
        };
        let (import, expression) = (block.import_trait(), block.detach(expression));
        quote_spanned!(self.span=> { #import #expression })
    }

    /// Has the compiler confirm an impl that was read from the source, so that a const which names
    /// its type cannot measure another fn.
    pub(super) fn confirm_self(&self) -> Option<TokenStream> {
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
    pub(super) fn body_as_tail(&self) -> TokenStream {
        let body = self.renamed_body.as_ref().or(self.function.body.as_ref());
        quote_spanned!(self.span=> { (#body) })
    }

    fn is_unsafe_to_call(&self) -> bool {
        matches!(self.function.sig.safety, Safety::Unsafe(_))
            || self.function.has_attribute("target_feature")
    }

    /// A call to `callee`, which has the fn's signature.
    pub(super) fn call(&self, callee: &TokenStream, arguments: TokenStream) -> TokenStream {
        match self.is_unsafe_to_call() {
            true => quote_spanned!(self.span=> unsafe { #callee(#arguments) }),
            false => quote_spanned!(self.span=> #callee(#arguments)),
        }
    }

    /// A const expression for the size of what `callee`, which has the fn's signature, returns.
    pub(super) fn size_of(&self, callee: &TokenStream) -> TokenStream {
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
