//! Works out where a fn stands, once: from its block's attribute, or else by reading the source.

use proc_macro2::TokenStream;
use syn::Result;

use crate::model::{Function, Likely, Surroundings, Wishes};
use crate::scan::stands_alone;
use crate::source::{self, Scope};

pub(crate) struct Site {
    pub(crate) surroundings: Surroundings,
    /// Whether those were read. Another macro may have moved the fn since.
    pub(crate) is_read: bool,
    /// The fn's name before any other macro changed it.
    pub(crate) name: String,
    /// Whether the user wrote `async fn`, which another macro may have undone.
    pub(crate) was_async: bool,
}

impl Site {
    pub(crate) fn of(function: &Function, wishes: &Wishes) -> Result<Self> {
        if let Some(header) = &wishes.header {
            return Ok(Self {
                surroundings: Surroundings::parse(header)?,
                is_read: false,
                name: function.name(),
                was_async: true,
            });
        }
        let written = source::written(function);
        let (name, was_async, scope) = match written {
            Some(written) => (written.name, written.is_async, written.scope),
            None => (None, wishes.has_waited, Scope::Macro(Likely::Anything)),
        };
        let name = name.map(|name| name.trim_start_matches("r#").to_owned());
        Ok(Self {
            surroundings: surroundings(scope, function, wishes),
            is_read: true,
            name: name.unwrap_or_else(|| function.name()),
            was_async,
        })
    }
}

fn surroundings(scope: Scope, function: &Function, wishes: &Wishes) -> Surroundings {
    let parse = |header: &str| Surroundings::parse(&header.parse::<TokenStream>().ok()?).ok();
    let likely = match scope {
        Scope::Free if function.sig.receiver().is_none() => return Surroundings::Free,
        Scope::Block(header) => match parse(&header) {
            Some(block) => return block,
            None => Likely::Anything,
        },
        Scope::Macro(likely) => likely,
        _ => Likely::Anything,
    };
    // What takes nothing from a block can be measured as if it were in none.
    match stands_alone(function, &wishes.arguments, likely) {
        true => Surroundings::Free,
        false => Surroundings::Unknown(likely),
    }
}
