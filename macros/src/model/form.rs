//! Where a fn has its future, after whatever other macros have done to it.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::ToTokens;
use syn::{GenericArgument, Lifetime, PathArguments, PathSegment, Type, TypeParamBound};

use super::Function;
use crate::tokens::{group, is_word, is_written, refill, trees, unwrapped};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Form {
    Async,
    /// A plain fn that returns `impl Future`.
    ReturnsFuture,
    /// A plain fn that returns `impl Stream`.
    ReturnsStream,
    /// A macro like `#[async_trait]` has put the body in a boxed `async` block.
    Boxed,
    /// A macro like `#[tokio::main]` has put the body in an `async` block, which the fn runs.
    Driven,
    /// No future is in it.
    Plain,
}

impl Function {
    /// As far as the signature tells, so never [`Form::Driven`].
    pub(crate) fn declared_form(&self) -> Form {
        let is_any = |names: [&str; 3]| {
            self.returned_traits()
                .any(|segment| names.iter().any(|name| segment.ident == name))
        };
        // People import `Pin`; macros spell out its path.
        let returns_pin = matches!(self.output(), Some(Type::Path(output))
            if output.path.leading_colon.is_some()
                && output.path.segments.last().is_some_and(|last| last.ident == "Pin"));
        match () {
            () if self.sig.asyncness.is_some() => Form::Async,
            () if is_any(["Future", "TryFuture", "FusedFuture"]) => Form::ReturnsFuture,
            () if is_any(["Stream", "TryStream", "FusedStream"]) => Form::ReturnsStream,
            () if returns_pin => Form::Boxed,
            () => Form::Plain,
        }
    }

    pub(crate) fn form(&self) -> Form {
        match self.declared_form() {
            // The shims of `#[wasm_bindgen]` run a block too, but the user's fn has the attribute.
            Form::Plain if self.sig.abi.is_none() && self.driven_block().is_some() => Form::Driven,
            form => form,
        }
    }

    fn returned_bounds(&self) -> impl Iterator<Item = &TypeParamBound> {
        let bounds = match self.output().map(unwrapped) {
            Some(Type::ImplTrait(opaque)) => Some(&opaque.bounds),
            _ => None,
        };
        bounds.into_iter().flatten()
    }

    fn returned_traits(&self) -> impl Iterator<Item = &PathSegment> {
        self.returned_bounds().filter_map(|bound| match bound {
            TypeParamBound::Trait(bound) => bound.path.segments.last(),
            _ => None,
        })
    }

    /// A trait that the returned `impl Future` has, and that its box would not have.
    pub(crate) fn trait_lost_by_boxing(&self) -> Option<&PathSegment> {
        const KEPT: [&str; 8] = [
            "Future",
            "TryFuture",
            "Send",
            "Sync",
            "Unpin",
            "Sized",
            "UnwindSafe",
            "Debug",
        ];
        self.returned_traits()
            .find(|segment| !KEPT.iter().any(|name| segment.ident == name))
    }

    /// The `'a` of a returned `impl Future + 'a`.
    pub(crate) fn returned_lifetime(&self) -> Option<&Lifetime> {
        self.returned_bounds().find_map(|bound| match bound {
            TypeParamBound::Lifetime(lifetime) => Some(lifetime),
            _ => None,
        })
    }

    /// The `T` of a returned `impl Future<Output = T>`.
    pub(crate) fn returned_output(&self) -> Option<&Type> {
        self.returned_traits().find_map(|segment| {
            let PathArguments::AngleBracketed(list) = &segment.arguments else {
                return None;
            };
            match list.args.first()? {
                GenericArgument::AssocType(output) if output.ident == "Output" => Some(&output.ty),
                _ => None,
            }
        })
    }

    /// The braces of the `async` block that a macro has put the body in.
    pub(crate) fn driven_block(&self) -> Option<Group> {
        let mut found = None;
        self.replace_driven_block(|block| {
            found = trees(block)
                .last()
                .and_then(|it| group(it, Delimiter::Brace))
                .cloned();
            TokenStream::new()
        });
        found
    }

    /// The fn with something else for that whole `async { .. }`.
    pub(crate) fn replace_driven_block(
        &self,
        mut replace: impl FnMut(TokenStream) -> TokenStream,
    ) -> Self {
        let body = self.body.as_ref();
        let replaced = body.and_then(|body| replace_generated_async(body, &mut replace));
        Self {
            body: replaced.or_else(|| body.cloned()),
            ..self.clone()
        }
    }

    /// Whether another macro has made this item, which has no future, and copied our attribute onto
    /// it. If it has instead moved the user's future out of reach, that must not pass unmeasured.
    pub(crate) fn is_bystander(&self, was_async: bool) -> bool {
        let name = &self.sig.ident;
        let stands_for_the_users = is_written(name) || name == "main";
        // An embassy task's body has gone to a fn that has the attribute too.
        let spawns_task = || {
            self.sig
                .output
                .to_token_stream()
                .to_string()
                .contains("SpawnToken")
        };
        // As maybe-async does.
        let is_made_blocking = || was_async && self.body.as_ref().is_some_and(holds_written_block);
        !stands_for_the_users || spawns_task() || is_made_blocking()
    }
}

fn replace_generated_async(
    within: &Group,
    replace: &mut dyn FnMut(TokenStream) -> TokenStream,
) -> Option<Group> {
    let mut tokens = trees(within.stream());
    let (range, replacement) = (0..tokens.len()).find_map(|at| match &tokens[at] {
        TokenTree::Group(inner) => {
            let replaced = replace_generated_async(inner, replace)?;
            Some((at..=at, replaced.into_token_stream()))
        }
        TokenTree::Ident(word) if word == "async" && !is_written(word) => {
            let end = at + 1 + usize::from(is_word(tokens.get(at + 1)?, "move"));
            group(tokens.get(end)?, Delimiter::Brace)?;
            Some((
                at..=end,
                replace(tokens[at..=end].iter().cloned().collect()),
            ))
        }
        _ => None,
    })?;
    tokens.splice(range, replacement);
    Some(refill(within, tokens.into_iter().collect()))
}

fn holds_written_block(group: &Group) -> bool {
    let text = group.span().source_text();
    let holds = |token| matches!(token, TokenTree::Group(inner) if holds_written_block(&inner));
    text.is_some_and(|text| text.starts_with('{')) || group.stream().into_iter().any(holds)
}
