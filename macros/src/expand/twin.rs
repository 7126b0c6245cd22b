//! The hidden twin: the user's fn under another name. Under its own name it would capture
//! the body's calls to a fn of that name.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote_spanned};
use syn::punctuated::Punctuated;
use syn::{Attribute, Meta, ReturnType, Token, Type, Visibility, parse_quote_spanned};

use super::signature::{fix_receiver, name_parameters, typed_mut};
use super::{Context, compact, lifetimes};
use crate::model::{Function, is_lint_level};
use crate::plan::Home;
use crate::tokens::as_generated;

pub(super) struct Twin {
    /// How to call it.
    pub(super) path: TokenStream,
    /// Items for the replacement's body.
    pub(super) nested: Option<TokenStream>,
    pub(super) beside: Option<TokenStream>,
}

impl Twin {
    pub(super) fn new(cx: &Context, home: Home) -> Self {
        let twin = renamed(cx, home);
        let name = &twin.sig.ident;
        let (mut path, mut nested, beside) = match home {
            Home::Nested => (name.to_token_stream(), Some(twin.to_token_stream()), None),
            Home::Beside => (
                quote_spanned!(cx.span=> Self::#name),
                None,
                Some(twin.to_token_stream()),
            ),
            Home::HelperTrait => (
                quote_spanned!(cx.span=> <Self as __FutureSizeHelper>::#name),
                Some(in_helper_trait(cx, &twin)),
                None,
            ),
        };
        if cx.staging.is_some() {
            let (choice, items) = compact::choice(cx, &path);
            path = quote_spanned!(cx.span=> #path::<#choice>);
            nested = Some(quote_spanned!(cx.span=> #nested #items));
        }
        Self {
            path,
            nested,
            beside,
        }
    }

    pub(super) fn adjust_attributes(&self, cx: &Context, outer: &mut Function) {
        // It has no effect on an `async fn`, and must not gain one.
        if cx.is_async() {
            outer
                .attrs
                .retain(|attribute| !attribute.path().is_ident("track_caller"));
        }
        if self.beside.is_some() {
            keep_expectations(cx, &mut outer.attrs, |lint| {
                lint == "dead_code" || lint == "missing_docs"
            });
        }
    }
}

fn renamed(cx: &Context, home: Home) -> Function {
    let mut twin = match cx.staging {
        Some(_) => compact::as_twin(cx),
        None => cx.function.clone(),
    };
    // With the same extent as the replacement, a lint on both is reported once.
    if let Some(first) = twin.vis.to_token_stream().into_iter().next() {
        match &mut twin.sig.asyncness {
            Some(asyncness) => asyncness.span = first.span(),
            None => twin.sig.fn_token.span = first.span(),
        }
    }
    twin.vis = Visibility::Inherited;
    twin.defaultness = None;
    twin.sig.ident = format_ident!("__future_size_{}", cx.function.name(), span = cx.span);
    twin.attrs.retain(|attribute| {
        let is = |name| attribute.path().is_ident(name);
        // A nested twin inherits these.
        let is_scoped = is_lint_level(attribute) || is("coverage");
        is("target_feature")
            || (is("track_caller") && cx.staging.is_none())
            || (is_scoped && home == Home::Beside)
    });
    keep_expectations(cx, &mut twin.attrs, |lint| {
        [
            "unused_variables",
            "unused_mut",
            "unused_must_use",
            "unreachable_code",
        ]
        .contains(&lint)
    });
    // Inlined, it writes the future where it will stay instead of on the stack.
    twin.attrs.push(parse_quote_spanned!(cx.span=> #[inline]));
    typed_mut(&mut twin.sig).for_each(|parameter| parameter.attrs.retain(is_lint_level));
    twin
}

/// An `#[expect]` on a fn and on the twin beside it is met by only one of them. It stays for the
/// lints known to fire on this one, and becomes `#[allow]` for the others.
fn keep_expectations(cx: &Context, attrs: &mut Vec<Attribute>, fires_here: fn(&str) -> bool) {
    for attribute in std::mem::take(attrs) {
        let parse = || attribute.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated);
        let Some(Ok(list)) = attribute.path().is_ident("expect").then(parse) else {
            attrs.push(attribute);
            continue;
        };
        let reason = list
            .iter()
            .find(|entry| matches!(entry, Meta::NameValue(_)));
        for lint in list.iter().filter(|entry| matches!(entry, Meta::Path(_))) {
            attrs.push(match fires_here(&lint.to_token_stream().to_string()) {
                true => parse_quote_spanned!(cx.span=> #[expect(#lint, #reason)]),
                false => parse_quote_spanned!(cx.span=> #[allow(#lint, #reason)]),
            });
        }
    }
}

/// A trait impl cannot hold the twin, so a private subtrait does. There `Self::Assoc` resolves.
fn in_helper_trait(cx: &Context, twin: &Function) -> TokenStream {
    let mut owner = cx
        .site
        .surroundings
        .concrete_impl()
        .expect("planned for a concrete impl")
        .clone();
    lifetimes::name_those_in_header(&mut owner);

    // In a declaration `Self` is any type, and might not meet the bounds that the real one does.
    let mut declaration = twin.sig.clone();
    name_parameters(&mut declaration);
    fix_receiver(&mut declaration);
    for parameter in typed_mut(&mut declaration) {
        // Behind an alias, the type draws no advice from clippy that the real trait cannot follow.
        let (private, ty) = (
            &cx.private,
            owner.spell_out_self(parameter.ty.to_token_stream()),
        );
        *parameter.ty = Type::Verbatim(quote_spanned!(cx.span=> #private::Same<#ty>));
    }
    if let ReturnType::Type(_, output) = &mut declaration.output {
        **output = Type::Verbatim(owner.spell_out_self(output.to_token_stream()));
    }
    let allow = (declaration.inputs.len() > 7)
        .then(|| quote_spanned!(cx.span=> #[allow(clippy::too_many_arguments)]));
    let declaration = as_generated(declaration.into_token_stream());

    let (import, trait_path, self_type) =
        (owner.import_trait(), &owner.trait_path, &owner.self_type);
    let (parameters, arguments, where_clause) = owner.generics.split_for_impl();
    quote_spanned! {cx.span=>
        #import
        trait __FutureSizeHelper #parameters: #trait_path #where_clause {
            #allow #declaration;
        }
        impl #parameters __FutureSizeHelper #arguments for #self_type #where_clause {
            #twin
        }
    }
}
