//! Settles `#[cfg]` and `#[cfg_attr]` on parameters, which a macro cannot evaluate. The fn is
//! written out once for each outcome of one condition, and the compiler expands the one that holds.
//! Later steps see only the parameters that exist.

use proc_macro2::TokenStream;
use quote::quote;
use syn::parse::Parser;
use syn::punctuated::Punctuated;
use syn::{Attribute, FnArg, GenericParam, Meta, Token};

use crate::model::{Function, Request};
use crate::relay::hand_to;
use crate::tokens::{is_punct, trees};

pub(crate) fn split_on_cfg(request: &Request, function: &Function) -> Option<TokenStream> {
    let sig = &function.sig;
    let inputs = sig.inputs.iter().flat_map(Parameter::attrs);
    let mut attributes = inputs.chain(sig.generics.params.iter().flat_map(Parameter::attrs));
    let condition = attributes.find_map(Conditional::parse)?.condition;
    let [holds, fails] = [true, false].map(|outcome| {
        let mut function = function.clone();
        let condition = condition.to_string();
        settle(&mut function.sig.inputs, &condition, outcome);
        settle(&mut function.sig.generics.params, &condition, outcome);
        hand_to(&mut function, request, request.header.as_ref());
        function
    });
    Some(quote!(#[cfg(#condition)] #holds #[cfg(not(#condition))] #fails))
}

fn settle<P: Parameter>(list: &mut Punctuated<P, Token![,]>, condition: &str, holds: bool) {
    for mut parameter in std::mem::take(list) {
        let mut exists = true;
        for attribute in std::mem::take(parameter.attrs_mut()) {
            let conditional = Conditional::parse(&attribute);
            match conditional.filter(|found| found.condition.to_string() == condition) {
                None => parameter.attrs_mut().push(attribute),
                Some(Conditional { adds: None, .. }) => exists &= holds,
                Some(_) if !holds => {}
                Some(Conditional {
                    adds: Some(metas), ..
                }) => {
                    let added = metas.into_iter().map(|meta| Attribute {
                        meta,
                        ..attribute.clone()
                    });
                    parameter.attrs_mut().extend(added);
                }
            }
        }
        list.extend(exists.then_some(parameter));
    }
}

struct Conditional {
    condition: TokenStream,
    /// What a `cfg_attr` adds; `None` for a `cfg`.
    adds: Option<Punctuated<Meta, Token![,]>>,
}

impl Conditional {
    fn parse(attribute: &Attribute) -> Option<Self> {
        let is_cfg_attr = attribute.path().is_ident("cfg_attr");
        if !is_cfg_attr && !attribute.path().is_ident("cfg") {
            return None;
        }
        let mut tokens = trees(attribute.meta.require_list().ok()?.tokens.clone()).into_iter();
        let condition = tokens
            .by_ref()
            .take_while(|token| !is_punct(token, ','))
            .collect();
        let adds = is_cfg_attr.then(|| Punctuated::parse_terminated.parse2(tokens.collect()));
        Some(Self {
            condition,
            adds: adds.transpose().ok()?,
        })
    }
}

trait Parameter {
    fn attrs(&self) -> &[Attribute];
    fn attrs_mut(&mut self) -> &mut Vec<Attribute>;
}

macro_rules! impl_parameter {
    ($parameter:ident: $($variant:ident),*) => {
        impl Parameter for $parameter {
            fn attrs(&self) -> &[Attribute] {
                match self { $(Self::$variant(parameter) => &parameter.attrs,)* }
            }

            fn attrs_mut(&mut self) -> &mut Vec<Attribute> {
                match self { $(Self::$variant(parameter) => &mut parameter.attrs,)* }
            }
        }
    };
}

impl_parameter!(FnArg: Receiver, Typed);
impl_parameter!(GenericParam: Lifetime, Type, Const);
