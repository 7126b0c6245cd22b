//! A fn with its signature parsed and its body left as tokens.

use proc_macro2::{Delimiter, Group, Span, TokenStream, TokenTree};
use quote::{ToTokens, TokenStreamExt};
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};
use syn::visit_mut::VisitMut;
use syn::{
    AttrStyle, Attribute, FnArg, GenericParam, Generics, Result, ReturnType, Signature, Token,
    Type, TypeImplTrait, Visibility,
};

use super::is_entry_point;
use crate::tokens::{group, inner_attributes_len, refill, trees};

#[derive(Clone)]
pub(crate) struct Function {
    /// Inner attributes too: they apply to the whole fn, so they must not sink with the body.
    pub(crate) attrs: Vec<Attribute>,
    pub(crate) vis: Visibility,
    pub(crate) defaultness: Option<Token![default]>,
    pub(crate) sig: Signature,
    /// `None` for a trait's method that ends in `semicolon`.
    pub(crate) body: Option<Group>,
    pub(crate) semicolon: Option<Token![;]>,
}

impl Function {
    /// `tokens` have their last fragment opened, as it takes to see that they are a fn.
    pub(crate) fn parse(mut tokens: Vec<TokenTree>) -> Result<Self> {
        let body = tokens
            .last()
            .and_then(|last| group(last, Delimiter::Brace))
            .cloned();
        tokens.truncate(tokens.len() - usize::from(body.is_some()));
        let header = |input: ParseStream| {
            Ok(Self {
                attrs: input.call(Attribute::parse_outer)?,
                vis: input.parse()?,
                defaultness: input.parse()?,
                sig: input.parse()?,
                body,
                semicolon: input.parse()?,
            })
        };
        let mut function = header.parse2(tokens.into_iter().collect())?;
        function.hoist_inner_attributes()?;
        Ok(function)
    }

    fn hoist_inner_attributes(&mut self) -> Result<()> {
        let Some(body) = &mut self.body else {
            return Ok(());
        };
        let mut tokens = trees(body.stream());
        let len = inner_attributes_len(&tokens);
        if len > 0 {
            let inner = Attribute::parse_inner.parse2(tokens.drain(..len).collect())?;
            self.attrs
                .extend(inner.into_iter().map(|attribute| Attribute {
                    style: AttrStyle::Outer,
                    ..attribute
                }));
            *body = refill(body, tokens.into_iter().collect());
        }
        Ok(())
    }

    pub(crate) fn name(&self) -> String {
        self.sig.ident.unraw().to_string()
    }

    /// Where errors about the whole fn point.
    pub(crate) fn span(&self) -> Span {
        self.sig.ident.span()
    }

    /// Whether it has type or const parameters. `impl Trait` arguments count; lifetimes do not.
    pub(crate) fn is_generic(&self) -> bool {
        has_type_parameters(&self.sig.generics)
            || self.sig.inputs.iter().any(|input| match input {
                FnArg::Typed(typed) => has_impl_trait(&typed.ty),
                FnArg::Receiver(_) => false,
            })
    }

    pub(crate) fn output(&self) -> Option<&Type> {
        match &self.sig.output {
            ReturnType::Type(_, output) => Some(output),
            ReturnType::Default => None,
        }
    }

    pub(crate) fn has_opaque_output(&self) -> bool {
        self.output().is_some_and(has_impl_trait)
    }

    /// The index of an attribute such as `#[rstest]`, which must still find an `async fn`.
    pub(crate) fn entry_point(&self) -> Option<usize> {
        self.attrs.iter().position(is_entry_point)
    }

    /// Whether it must stay `async` for such an attribute, and so await what we make of it.
    pub(crate) fn awaits_expansion(&self) -> bool {
        self.sig.asyncness.is_some() && self.entry_point().is_some()
    }

    pub(crate) fn has_attribute(&self, name: &str) -> bool {
        self.attrs
            .iter()
            .any(|attribute| attribute.path().is_ident(name))
    }

    /// The same fn with other statements between its braces.
    pub(crate) fn with_body(&self, statements: TokenStream) -> Self {
        Self {
            body: self.body.as_ref().map(|body| refill(body, statements)),
            ..self.clone()
        }
    }
}

impl ToTokens for Function {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.append_all(&self.attrs);
        self.vis.to_tokens(tokens);
        self.defaultness.to_tokens(tokens);
        self.sig.to_tokens(tokens);
        self.body.to_tokens(tokens);
        self.semicolon.to_tokens(tokens);
    }
}

pub(super) fn has_type_parameters(generics: &Generics) -> bool {
    let is_lifetime = |param| matches!(param, &GenericParam::Lifetime(_));
    !generics.params.iter().all(is_lifetime)
}

fn has_impl_trait(ty: &Type) -> bool {
    struct Finder(bool);

    impl VisitMut for Finder {
        fn visit_type_impl_trait_mut(&mut self, _: &mut TypeImplTrait) {
            self.0 = true;
        }
    }

    let mut finder = Finder(false);
    finder.visit_type_mut(&mut ty.clone());
    finder.0
}
