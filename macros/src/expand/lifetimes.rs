//! Gives names to elided lifetimes.

use proc_macro2::Span;
use syn::visit_mut::{self, VisitMut};
use syn::{
    GenericParam, Generics, Lifetime, LifetimeParam, ParenthesizedGenericArguments, Signature,
    TypeFnPtr, TypeImplTrait, TypeReference,
};

use crate::model::Impl;
use crate::tokens::generated;

/// Declares a lifetime under a name that `generics` does not have yet.
pub(super) fn declare(generics: &mut Generics, stem: &str, at: Span) -> Lifetime {
    let mut name = format!("__{stem}");
    let taken = generics.lifetimes().count();
    while generics
        .lifetimes()
        .any(|param| param.lifetime.ident == name)
    {
        name = format!("{name}{taken}");
    }
    let lifetime = Lifetime::new(&format!("'{name}"), generated(at));
    let param = GenericParam::Lifetime(LifetimeParam::new(lifetime.clone()));
    generics.params.insert(taken, param);
    lifetime
}

/// Stable Rust allows an elided lifetime in an `impl Trait` argument on an `async fn` only.
pub(super) fn name_those_in_impl_trait(sig: &mut Signature) {
    struct InImplTrait<'a>(&'a mut Generics);

    impl VisitMut for InImplTrait<'_> {
        fn visit_type_impl_trait_mut(&mut self, ty: &mut TypeImplTrait) {
            Namer(|at| declare(self.0, "life", at)).visit_type_impl_trait_mut(ty);
        }
    }

    let mut visitor = InImplTrait(&mut sig.generics);
    sig.inputs
        .iter_mut()
        .for_each(|input| visitor.visit_fn_arg_mut(input));
}

/// A trait can have as its supertrait neither `Trait<'_>` nor `Trait<&u8>`.
pub(super) fn name_those_in_header(header: &mut Impl) {
    let mut namer = Namer(|at| declare(&mut header.generics, "impl", at));
    namer.visit_type_mut(&mut header.self_type);
    header
        .trait_path
        .iter_mut()
        .for_each(|path| namer.visit_path_mut(path));
}

/// Once an argument's lifetime has a name, eliding it in the output draws a warning.
pub(super) fn name_those_in_output(sig: &mut Signature, lifetime: &Lifetime) {
    Namer(|_| lifetime.clone()).visit_return_type_mut(&mut sig.output);
}

/// Replaces each elided lifetime by what the closure gives for its place.
struct Namer<F>(F);

impl<F: FnMut(Span) -> Lifetime> VisitMut for Namer<F> {
    fn visit_type_reference_mut(&mut self, reference: &mut TypeReference) {
        reference
            .lifetime
            .get_or_insert_with(|| Lifetime::new("'_", reference.and_token.span));
        visit_mut::visit_type_reference_mut(self, reference);
    }

    fn visit_lifetime_mut(&mut self, lifetime: &mut Lifetime) {
        if lifetime.ident == "_" {
            *lifetime = self.0(lifetime.span());
        }
    }

    // In `fn(&u8)` and `Fn(&u8)` an elided lifetime is higher-ranked, and in an array's length inferred.
    fn visit_type_fn_ptr_mut(&mut self, _: &mut TypeFnPtr) {}
    fn visit_parenthesized_generic_arguments_mut(&mut self, _: &mut ParenthesizedGenericArguments) {
    }
    fn visit_expr_mut(&mut self, _: &mut syn::Expr) {}
}
