//! What a signature alone tells of the size of its arguments.

use syn::{FnArg, ReceiverKind, Type};

use super::Function;
use crate::tokens::unwrapped;

/// Staging costs two words, so up to here there is next to nothing to gain.
const FEW_WORDS: usize = 4;

impl Function {
    /// Whether its arguments are a few references and numbers.
    pub(crate) fn has_light_arguments(&self) -> bool {
        let words = self.sig.inputs.iter().map(|input| match input {
            FnArg::Typed(typed) => words(&typed.ty),
            FnArg::Receiver(receiver) => match &receiver.kind {
                ReceiverKind::Value => None,
                // It stays a capture in any case.
                _ => Some(0),
            },
        });
        words
            .sum::<Option<usize>>()
            .is_some_and(|words| words <= FEW_WORDS)
    }
}

fn words(ty: &Type) -> Option<usize> {
    const SCALARS: [&str; 14] = [
        "bool", "char", "f32", "f64", "i8", "i16", "i32", "i64", "isize", "u8", "u16", "u32",
        "u64", "usize",
    ];
    match unwrapped(ty) {
        Type::Reference(reference) => Some(match unwrapped(&reference.elem) {
            Type::Slice(_) | Type::TraitObject(_) => 2,
            Type::Path(named) if named.path.is_ident("str") => 2,
            _ => 1,
        }),
        Type::Path(named) => SCALARS
            .iter()
            .any(|name| named.path.is_ident(name))
            .then_some(1),
        _ => None,
    }
}
