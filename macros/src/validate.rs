//! Refuses what cannot be done to a fn, and says what to do instead.

use syn::{Error, Result};

use crate::model::{Boxing, Form, Function, Kind, Wishes};
use crate::site::Site;
use crate::tokens::is_written;

pub(crate) fn validate(
    function: &Function,
    form: Form,
    site: &Site,
    wishes: &Wishes,
) -> Result<()> {
    let Some(kind) = wishes.first_kind() else {
        return Ok(());
    };
    if form == Form::Plain {
        return match function.is_bystander(site.was_async) {
            true => Ok(()),
            false => Err(no_future(function, site, kind)),
        };
    }
    let changes_signature =
        form == Form::Boxed || matches!(wishes.boxing, Some(Boxing::Dyn { .. }));
    if function.body.is_none() && (kind != Kind::AutoBox || !changes_signature) {
        let name = &site.name;
        let problem =
            format!("`#[{kind}]` has no body to work on here: put it on the impls of `{name}`");
        return Err(Error::new(function.span(), problem));
    }
    match wishes
        .boxing
        .as_ref()
        .and_then(|boxing| why_not_boxed(function, form, boxing))
    {
        Some(reason) => Err(Error::new(
            function.span(),
            format!("`#[auto_box]` cannot box {reason}"),
        )),
        None => Ok(()),
    }
}

/// What stands in the way of boxing what a plain fn returns, and the remedy.
pub(crate) fn why_not_boxed(function: &Function, form: Form, boxing: &Boxing) -> Option<String> {
    let is_dyn = matches!(boxing, Boxing::Dyn { .. });
    match form {
        Form::ReturnsStream => Some("a stream: return `Box::pin(..)` of it".to_owned()),
        Form::ReturnsFuture if function.sig.constness.is_some() => {
            Some("in a `const fn`: remove `const`".to_owned())
        }
        Form::ReturnsFuture if is_dyn && function.returned_output().is_none() => {
            Some("as `dyn` without the output: write `impl Future<Output = ..>`".to_owned())
        }
        Form::ReturnsFuture => function.trait_lost_by_boxing().map(|lost| {
            let lost = &lost.ident;
            format!("a future that must be `{lost}`: remove that bound, or box inside the fn")
        }),
        _ => None,
    }
}

fn no_future(function: &Function, site: &Site, kind: Kind) -> Error {
    let problem = match site.was_async || !is_written(&function.sig.ident) {
        true => {
            format!("another macro has taken the future away: put `#[{kind}]` above that macro")
        }
        false => format!(
            "`#[{kind}]` needs an `async fn`, or a fn that returns `impl Future`: add `async`, or \
             return the future as `impl Future` and not in a box"
        ),
    };
    Error::new(function.sig.fn_token.span, problem)
}
