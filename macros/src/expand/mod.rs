//! Writes the code that a plan calls for. `docs/expansion.md` shows each shape.

mod block;
mod borrows;
mod budget;
mod dynamic;
mod guard;
mod lifetimes;
mod named;
mod signature;
mod twin;

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::{Result, Safety};

use crate::model::Function;
use crate::plan::{Plan, Shape, Unmeasured};
use crate::tokens::generated;

/// The last `size_of_N` in `core`.
const LARGEST_ARITY: usize = 16;

/// What every step needs.
struct Context<'a> {
    plan: &'a Plan,
    function: &'a Function,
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

pub(crate) fn expand(plan: &Plan, function: &Function) -> Result<TokenStream> {
    let span = generated(function.span());
    let private = plan.runtime.private(span);
    let cx = Context {
        plan,
        function,
        span,
        private,
    };
    let replacement = match &plan.shape {
        Shape::Untouched => return Ok(function.to_token_stream()),
        Shape::Asserted => return Ok(budget::assert_by_name(&cx).into_token_stream()),
        Shape::InsideForeignBox => {
            return budget::check_inside_box(&cx).map(ToTokens::into_token_stream);
        }
        &Shape::Block {
            boxing: Some(Unmeasured::Dyn { send }),
            timing,
        } => {
            return Ok(dynamic::expand(&cx, send, timing));
        }
        Shape::Block { boxing, timing } => block::expand(&cx, boxing.as_ref(), *timing),
        Shape::Named { home, threshold } => named::expand(&cx, *home, threshold.as_ref()),
    };
    let Replacement {
        function: mut outer,
        sibling,
    } = replacement;
    let guard = guard::protect(&cx, &mut outer);
    let hidden = sibling.iter().chain(&guard);
    let outer = documented_as(function, &outer);
    Ok(quote!(#outer #(#[cfg(not(doc))] #hidden)*))
}

/// `real` for the compiler and `shown` for rustdoc. The real one is first, as editors look there.
fn documented_as(shown: &Function, real: &Function) -> TokenStream {
    quote!(#[cfg(not(doc))] #real #[cfg(doc)] #shown)
}

impl Context<'_> {
    /// The tail of a replacement. An entry point is still `async`, so it awaits the future.
    fn finish(&self, future: TokenStream) -> TokenStream {
        match self.function.entry_point() {
            Some(_) => quote_spanned!(self.span=> (#future).await),
            None => future,
        }
    }

    /// The user's body as a tail expression after generated statements.
    ///
    /// A block of this macro's edition drops the body's temporaries where a fn of any edition does:
    /// before the arguments. Unlike `let` or `return`, it leaves nothing unreachable after a body
    /// that diverges. The parentheses keep `unused_braces` off a one-line body.
    fn body_as_tail(&self) -> TokenStream {
        let body = &self.function.body;
        quote_spanned!(self.span=> { (#body) })
    }

    fn is_unsafe_to_call(&self) -> bool {
        let Function { attrs, sig, .. } = self.function;
        matches!(sig.safety, Safety::Unsafe(_))
            || attrs
                .iter()
                .any(|attribute| attribute.path().is_ident("target_feature"))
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
