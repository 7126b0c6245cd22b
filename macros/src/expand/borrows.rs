//! Finds what in a fn's arguments may be short-lived.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote_spanned};
use syn::visit_mut::{self, VisitMut};
use syn::{
    BoundLifetimes, Expr, FnArg, Generics, Ident, Lifetime, ParenthesizedGenericArguments,
    ReceiverKind, Signature, Type, TypeFnPtr, TypeImplTrait, TypePath, TypeReference,
};

use super::lifetimes::declare;
use super::signature::typed_mut;
use crate::model::Surroundings;
use crate::tokens::is_one_capital;

/// What lies behind a reference is left out: it outlives the reference.
#[derive(Default)]
pub(super) struct Borrows {
    /// The fn's own lifetimes, elided ones now named.
    pub(super) lifetimes: Vec<Lifetime>,
    /// Type parameters and the block's lifetimes.
    pub(super) held: Vec<Held>,
    /// What a lifetime that the output elides stands for: the receiver's, or else the only one.
    pub(super) elided: Option<Lifetime>,
    pub(super) owns_self: bool,
    pub(super) has_impl_trait: bool,
}

pub(super) enum Held {
    Type(TokenStream),
    Lifetime(Lifetime),
}

impl Borrows {
    pub(super) fn of(sig: &mut Signature, surroundings: &Surroundings) -> Self {
        let mut finder = Finder {
            found: Self::default(),
            generics: &mut sig.generics,
            surroundings,
            first_seen: None,
            binders: Vec::new(),
            in_fn_type: false,
        };
        let mut receiver_lifetime = None;
        for input in &mut sig.inputs {
            let FnArg::Receiver(receiver) = input else {
                finder.visit_fn_arg_mut(input);
                continue;
            };
            match &mut receiver.kind {
                ReceiverKind::Reference(and, lifetime, _) => {
                    finder.visit_lifetime_mut(
                        lifetime.get_or_insert_with(|| Lifetime::new("'_", and.span)),
                    );
                }
                kind => {
                    finder.visit_receiver_kind_mut(kind);
                    finder
                        .found
                        .held
                        .retain(|held| matches!(held, Held::Lifetime(_)));
                    finder.found.owns_self = finder.found.lifetimes.is_empty();
                }
            }
            receiver_lifetime = finder.first_seen.take();
        }
        finder.found.elided = receiver_lifetime.or(finder.first_seen);
        finder.found
    }
}

struct Finder<'a> {
    found: Borrows,
    generics: &'a mut Generics,
    surroundings: &'a Surroundings,
    first_seen: Option<Lifetime>,
    /// The lifetimes of each `for<..>` so far.
    binders: Vec<Lifetime>,
    /// In `fn(&u8)` and `Fn(&u8)` an elided lifetime is higher-ranked.
    in_fn_type: bool,
}

impl Finder<'_> {
    fn is_parameter(&self, name: &Ident) -> bool {
        let declares =
            |generics: &Generics| generics.type_params().any(|param| param.ident == *name);
        let is_the_blocks = match self.surroundings {
            // A wrong guess only adds a bound that holds.
            Surroundings::Unknown(_) => is_one_capital(&name.to_string()),
            known => known.generics().is_some_and(declares),
        };
        name == "Self" || declares(self.generics) || is_the_blocks
    }

    fn within_fn_type(&mut self, visit: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.in_fn_type, true);
        visit(self);
        self.in_fn_type = outer;
    }
}

impl VisitMut for Finder<'_> {
    fn visit_lifetime_mut(&mut self, lifetime: &mut Lifetime) {
        if lifetime.ident == "_" && !self.in_fn_type {
            *lifetime = declare(self.generics, "life", lifetime.span());
        }
        if lifetime.ident == "_" || self.binders.contains(lifetime) {
            return;
        }
        self.first_seen.get_or_insert_with(|| lifetime.clone());
        if lifetime.ident == "static" || self.found.lifetimes.contains(lifetime) {
            return;
        }
        match self
            .generics
            .lifetimes()
            .any(|param| param.lifetime == *lifetime)
        {
            true => self.found.lifetimes.push(lifetime.clone()),
            false => self.found.held.push(Held::Lifetime(lifetime.clone())),
        }
    }

    fn visit_type_reference_mut(&mut self, reference: &mut TypeReference) {
        if self.in_fn_type {
            return visit_mut::visit_type_reference_mut(self, reference);
        }
        let elided = || Lifetime::new("'_", reference.and_token.span);
        self.visit_lifetime_mut(reference.lifetime.get_or_insert_with(elided));
    }

    fn visit_type_path_mut(&mut self, ty: &mut TypePath) {
        visit_mut::visit_type_path_mut(self, ty);
        let first = ty.path.segments.first().filter(|_| ty.qself.is_none());
        if first.is_some_and(|first| self.is_parameter(&first.ident)) {
            self.found.held.push(Held::Type(ty.to_token_stream()));
        }
    }

    fn visit_type_impl_trait_mut(&mut self, _: &mut TypeImplTrait) {
        self.found.has_impl_trait = true;
    }

    fn visit_bound_lifetimes_mut(&mut self, binder: &mut BoundLifetimes) {
        self.binders
            .extend(binder.lifetimes.iter().filter_map(|param| match param {
                syn::GenericParam::Lifetime(param) => Some(param.lifetime.clone()),
                _ => None,
            }));
    }

    fn visit_type_fn_ptr_mut(&mut self, ty: &mut TypeFnPtr) {
        self.within_fn_type(|this| visit_mut::visit_type_fn_ptr_mut(this, ty));
    }

    fn visit_parenthesized_generic_arguments_mut(
        &mut self,
        list: &mut ParenthesizedGenericArguments,
    ) {
        self.within_fn_type(|this| {
            visit_mut::visit_parenthesized_generic_arguments_mut(this, list)
        });
    }

    fn visit_expr_mut(&mut self, _: &mut Expr) {}
}

/// Adds `+ 'fut` to each `impl Trait` argument that is not behind a reference.
pub(super) fn bound_impl_traits(sig: &mut Signature, fut: &Lifetime) {
    struct Bounder<'a>(&'a Lifetime);

    impl VisitMut for Bounder<'_> {
        fn visit_type_mut(&mut self, ty: &mut Type) {
            match ty {
                Type::ImplTrait(opaque) => {
                    let (fut, keyword, bounds) = (self.0, opaque.impl_token, &opaque.bounds);
                    *ty = Type::Verbatim(quote_spanned!(fut.span()=> #keyword #fut + #bounds));
                }
                Type::Reference(_) => {}
                _ => visit_mut::visit_type_mut(self, ty),
            }
        }
    }

    typed_mut(sig).for_each(|parameter| Bounder(fut).visit_type_mut(&mut parameter.ty));
}
