//! Where a fn stands.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{Error, Generics, Item, Path, PathArguments, Result, Type};

use super::function::has_type_parameters;
use crate::tokens::{as_generated, is_punct, is_word, rewrite, starts_path};

pub(crate) enum Surroundings {
    Free,
    InherentImpl(Impl),
    TraitImpl(Impl),
    Trait(Generics),
    /// A macro has placed it, and it may take a `Self` or parameters from a block.
    Unknown(Likely),
}

/// Where a macro seems to put a fn. A wrong guess is a compile error, never a wrong size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Likely {
    Free,
    /// An inherent impl with no parameters, not even lifetimes.
    PlainImpl,
    Anything,
}

#[derive(Clone)]
pub(crate) struct Impl {
    pub(crate) generics: Generics,
    pub(crate) trait_path: Option<Path>,
    pub(crate) self_type: Type,
}

impl Surroundings {
    /// Parses what stands before a block's braces.
    pub(crate) fn parse(header: &TokenStream) -> Result<Self> {
        match syn::parse2(quote!(#header {}))? {
            Item::Impl(block) => {
                let block = Impl {
                    generics: block.generics,
                    trait_path: block.trait_.map(|(path, _)| path),
                    self_type: *block.self_ty,
                };
                Ok(match block.trait_path {
                    Some(_) => Self::TraitImpl(block),
                    None => Self::InherentImpl(block),
                })
            }
            Item::Trait(block) => Ok(Self::Trait(block.generics)),
            _ => Err(Error::new_spanned(
                header,
                "expected an `impl` or `trait` block",
            )),
        }
    }

    /// The parameters of the block, if there is one and it is known.
    pub(crate) fn generics(&self) -> Option<&Generics> {
        match self {
            Self::InherentImpl(block) | Self::TraitImpl(block) => Some(&block.generics),
            Self::Trait(generics) => Some(generics),
            Self::Free | Self::Unknown(_) => None,
        }
    }

    /// Whether a fn here is known to have more than one layout.
    pub(crate) fn is_generic(&self) -> bool {
        matches!(self, Self::Trait(_)) || self.generics().is_some_and(has_type_parameters)
    }

    /// The block, if it is an impl whose fns have one layout each.
    pub(crate) fn concrete_impl(&self) -> Option<&Impl> {
        match self {
            Self::InherentImpl(block) | Self::TraitImpl(block) if !self.is_generic() => Some(block),
            _ => None,
        }
    }
}

impl Impl {
    /// `<Type as Trait>` or `<Type>`: a prefix that cannot reach another fn of the same name.
    pub(crate) fn qualified_type(&self) -> TokenStream {
        let self_type = &self.self_type;
        match &self.trait_path {
            Some(trait_path) => quote!(<#self_type as #trait_path>),
            None => quote!(<#self_type>),
        }
    }

    /// Brings the trait into scope for a nested item, as it is inside the impl.
    pub(crate) fn import_trait(&self) -> Option<TokenStream> {
        let mut path = self.trait_path.clone()?;
        path.segments.last_mut()?.arguments = PathArguments::None;
        Some(as_generated(quote!(use #path as _;)))
    }

    /// Spells out each `Self` that is a whole type, leaving `Self::Assoc`.
    pub(crate) fn spell_out_self(&self, tokens: TokenStream) -> TokenStream {
        rewrite(tokens, &|tokens| {
            let whole = is_word(&tokens[0], "Self") && !starts_path(tokens);
            whole.then(|| (1, self.self_as_one_token()))
        })
    }

    /// Makes an expression valid in a nested item, which sees neither `Self` nor the impl's
    /// lifetimes. No lifetime changes a layout, so `'static` will do.
    pub(crate) fn detach(&self, expression: TokenStream) -> TokenStream {
        let self_type = &self.self_type;
        let spelled_out = rewrite(expression, &|tokens| {
            is_word(&tokens[0], "Self").then(|| match starts_path(tokens) {
                true => (1, quote!(<#self_type>)),
                false => (1, self.self_as_one_token()),
            })
        });
        rewrite(spelled_out, &|tokens| match tokens {
            [tick, TokenTree::Ident(name), ..] if is_punct(tick, '\'') => {
                let mut declared = self.generics.lifetimes();
                let is_ours = declared.any(|param| param.lifetime.ident == *name);
                is_ours.then(|| (2, quote!('static)))
            }
            _ => None,
        })
    }

    fn self_as_one_token(&self) -> TokenStream {
        let delimiter = match self.self_type {
            Type::TraitObject(_) => Delimiter::Parenthesis,
            _ => Delimiter::None,
        };
        Group::new(delimiter, self.self_type.to_token_stream()).into_token_stream()
    }
}
