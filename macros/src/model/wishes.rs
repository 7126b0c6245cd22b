//! What all of our attributes on a fn ask for together.

use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::{Error, Result};

use super::{Action, Boxing, Kind, Request, Runtime};

#[derive(Default)]
pub(crate) struct Wishes {
    pub(crate) budget: Option<TokenStream>,
    pub(crate) boxing: Option<Boxing>,
    pub(crate) is_compact: bool,
    pub(crate) runtime: Runtime,
    /// The header of the fn's block, if an attribute came from there.
    pub(crate) header: Option<TokenStream>,
    /// The arguments of all the attributes.
    pub(crate) arguments: TokenStream,
    /// Whether an attribute saw the fn before other macros did.
    pub(crate) has_waited: bool,
}

impl Wishes {
    pub(crate) fn merge(requests: &[Request]) -> Result<Self> {
        let mut wishes = Self::default();
        for request in requests.iter().rev() {
            if request.runtime.is_given() {
                wishes.runtime = request.runtime.clone();
            }
            wishes.header = request.header.clone().or(wishes.header);
            wishes.arguments.extend(request.arguments.clone());
            wishes.has_waited |= request.relayed;
        }
        for kind in Kind::ALL {
            for action in actions(requests, kind)? {
                wishes.add(action);
            }
        }
        Ok(wishes)
    }

    fn add(&mut self, action: &Action) {
        match action {
            Action::Skip => {}
            Action::Compact => self.is_compact = true,
            Action::Box(boxing) => self.boxing = Some(boxing.clone()),
            Action::Budget(bytes) => {
                let private = self.runtime.private(Span::call_site());
                let lower = |other| quote!(#private::lower(#other, #bytes));
                self.budget = Some(self.budget.take().map_or_else(|| bytes.clone(), lower));
            }
        }
    }

    /// The attribute that an error about the whole fn names. `None` if all are skipped.
    pub(crate) fn first_kind(&self) -> Option<Kind> {
        Kind::ALL.into_iter().find(|kind| match kind {
            Kind::SizeBudget => self.budget.is_some(),
            Kind::AutoBox => self.boxing.is_some(),
            Kind::Compact => self.is_compact,
        })
    }
}

/// The actions of one kind that count: the fn's own, or else its block's.
fn actions(requests: &[Request], kind: Kind) -> Result<Vec<&Action>> {
    let of_kind = requests.iter().filter(|request| request.kind == kind);
    let (own, inherited): (Vec<_>, Vec<_>) = of_kind.partition(|request| request.header.is_none());
    let chosen = if own.is_empty() { inherited } else { own };
    let actions: Vec<_> = chosen.iter().map(|request| &request.action).collect();
    let can_repeat = |action: &&Action| matches!(action, Action::Budget(_) | Action::Compact);
    if actions.len() > 1 && !actions.iter().all(can_repeat) {
        let problem = format!("this conflicts with another `#[{kind}]` on the same item; keep one");
        return Err(Error::new(Span::call_site(), problem));
    }
    Ok(actions)
}
