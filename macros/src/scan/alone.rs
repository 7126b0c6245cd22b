//! Whether a fn of unknown surroundings takes anything from them.

use proc_macro2::{TokenStream, TokenTree};
use quote::quote;

use super::{Syntax, ends_with_path_separator, walk, walk_body};
use crate::model::{Function, Likely};
use crate::tokens::{is_one_capital, is_punct};

/// Whether a fn nested in this one could stand in for it: it has no `self`, no `Self`, and nothing
/// that looks like a block's parameter. `arguments` are its attributes', which may name those too.
pub(crate) fn stands_alone(function: &Function, arguments: &TokenStream, likely: Likely) -> bool {
    let sig = &function.sig;
    let mut lifetimes = vec!["static".to_owned(), "_".to_owned()];
    lifetimes.extend(
        sig.generics
            .lifetimes()
            .map(|it| it.lifetime.ident.to_string()),
    );
    let mut is_alone = sig.receiver().is_none();
    let mut note = |before: &[TokenTree], rest: &[TokenTree], syntax| {
        let word = rest[0].to_string();
        is_alone &= match before.last() {
            _ if likely != Likely::Anything => word != "Self",
            Some(tick) if is_punct(tick, '\'') => {
                let is_label = rest.get(1).is_some_and(|next| is_punct(next, ':'));
                lifetimes.extend(is_label.then(|| word.clone()));
                lifetimes.contains(&word)
            }
            _ if syntax == Syntax::Types && is_one_capital(&word) => {
                ends_with_path_separator(before)
            }
            _ => word != "Self",
        };
    };
    let (inputs, output, bounds) = (&sig.inputs, &sig.output, &sig.generics.where_clause);
    walk(
        quote!(#inputs #output #bounds),
        Syntax::Types,
        &mut |before, rest| {
            note(before, rest, Syntax::Types);
        },
    );
    walk(arguments.clone(), Syntax::Code, &mut |before, rest| {
        note(before, rest, Syntax::Code);
    });
    walk_body(function, &["Self", "'"], &mut |before, rest| {
        note(before, rest, Syntax::Code);
    });
    is_alone
}
