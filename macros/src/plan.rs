//! Decides how a fn is expanded, from all of our attributes on it and from where it stands.

use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::{Error, Result};

use crate::model::{Action, Boxing, Function, Impl, Kind, Owner, Request, Runtime};
use crate::scan::{Signs, free_fn_calls_itself, method_calls_itself, signs_of_impl};

pub(crate) struct Plan {
    pub(crate) runtime: Runtime,
    pub(crate) owner: Option<Owner>,
    pub(crate) budget: Option<TokenStream>,
    pub(crate) shape: Shape,
    pub(crate) guard: Guard,
}

pub(crate) enum Shape {
    Untouched,
    /// The `async fn` stays as it is, and a const names it through its impl.
    Asserted,
    /// The `async fn` becomes a hidden twin, which a const measures by name. With a threshold, the
    /// size also decides on the box.
    Named {
        home: Home,
        threshold: Option<TokenStream>,
    },
    /// The body becomes an `async` block, which has no name to measure by.
    Block {
        boxing: Option<Unmeasured>,
        timing: Timing,
    },
    /// Another macro has boxed an `async` block. The budget goes on that.
    InsideForeignBox,
}

/// Where a twin lives.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Home {
    Nested,
    Beside,
    HelperTrait,
}

/// The ways to box that need no size at expansion.
pub(crate) enum Unmeasured {
    Always,
    Inline(TokenStream),
    Dyn { send: bool },
}

/// When a budget is checked.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Timing {
    /// By a const item, in `cargo check` too.
    Check,
    /// By an inline const, for each instantiation whose code is generated.
    Codegen,
}

/// Which blocks must be turned into an error, for a threshold on a fn that cannot see its block.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Guard {
    None,
    GenericImpl,
    TraitImpl,
    Both,
}

impl Plan {
    pub(crate) fn concrete_impl(&self) -> Option<&Impl> {
        self.owner.as_ref().and_then(Owner::concrete)
    }
}

pub(crate) fn plan(requests: &[Request], function: &Function) -> Result<Plan> {
    let given = requests
        .iter()
        .map(|request| &request.runtime)
        .find(|runtime| runtime.is_given());
    let runtime = given.cloned().unwrap_or_default();
    let budget = budget(requests, &runtime)?;
    let boxing = boxing(requests)?;
    let owner = requests.iter().find_map(|request| request.owner.as_ref());
    let mut plan = Plan {
        runtime,
        owner: owner.map(Owner::parse).transpose()?,
        budget,
        shape: Shape::Untouched,
        guard: Guard::None,
    };
    if plan.budget.is_none() && boxing.is_none() {
        return Ok(plan);
    }
    validate(function, plan.budget.is_some(), boxing)?;
    if function.is_boxed_by_another_macro() {
        if plan.budget.is_some() {
            plan.shape = Shape::InsideForeignBox;
        }
        return Ok(plan);
    }
    let arguments = requests
        .iter()
        .map(|request| request.arguments.clone())
        .collect();
    let place = Place {
        function,
        owner: plan.owner.as_ref(),
        signs: signs_of_impl(function, arguments),
    };
    let unmeasured = |boxing| (place.block(Some(boxing)), Guard::None);
    (plan.shape, plan.guard) = match boxing {
        None => (place.budgeted(), Guard::None),
        Some(Boxing::Above(threshold)) => {
            let private = plan.runtime.private(Span::call_site());
            let threshold = threshold.as_ref().or(plan.budget.as_ref()).cloned();
            place.measured(threshold.unwrap_or_else(|| quote!(#private::DEFAULT_THRESHOLD)))
        }
        Some(Boxing::Inline(bytes)) => unmeasured(Unmeasured::Inline(bytes.clone())),
        // An entry point stays `async`, so it has no signature to change.
        Some(&Boxing::Dyn { send }) if function.entry_point().is_none() => {
            unmeasured(Unmeasured::Dyn { send })
        }
        Some(_) => unmeasured(Unmeasured::Always),
    };
    Ok(plan)
}

/// The actions of one kind that count: the fn's own, or else its block's.
fn actions(requests: &[Request], kind: Kind) -> Result<Vec<&Action>> {
    let of_kind = requests.iter().filter(|request| request.kind == kind);
    let (own, inherited): (Vec<_>, Vec<_>) = of_kind.partition(|request| request.owner.is_none());
    let chosen = if own.is_empty() { inherited } else { own };
    let actions: Vec<_> = chosen.iter().map(|request| &request.action).collect();
    if actions.len() > 1
        && !actions
            .iter()
            .all(|action| matches!(action, Action::Budget(_)))
    {
        let problem = format!("this conflicts with another `#[{kind}]` on the same item; keep one");
        return Err(Error::new(Span::call_site(), problem));
    }
    Ok(actions)
}

fn budget(requests: &[Request], runtime: &Runtime) -> Result<Option<TokenStream>> {
    let budgets =
        actions(requests, Kind::SizeBudget)?
            .into_iter()
            .filter_map(|action| match action {
                Action::Budget(bytes) => Some(bytes.clone()),
                _ => None,
            });
    Ok(budgets.reduce(|one, other| {
        let private = runtime.private(Span::call_site());
        quote!(#private::lower(#one, #other))
    }))
}

fn boxing(requests: &[Request]) -> Result<Option<&Boxing>> {
    Ok(match actions(requests, Kind::AutoBox)?.pop() {
        Some(Action::Box(boxing)) => Some(boxing),
        _ => None,
    })
}

fn validate(function: &Function, has_budget: bool, boxing: Option<&Boxing>) -> Result<()> {
    let kind = if has_budget {
        Kind::SizeBudget
    } else {
        Kind::AutoBox
    };
    let boxed = function.is_boxed_by_another_macro();
    if function.sig.asyncness.is_none() && !boxed {
        let helper = if has_budget {
            "within_budget!"
        } else {
            "boxed"
        };
        let problem = format!(
            "`#[{kind}]` needs an `async fn`: add `async`, or wrap the future that it returns in \
             `future_size::{helper}`; if a macro such as `#[tokio::main]` or `#[tokio::test]` has \
             removed `async`, put `#[{kind}]` above that macro"
        );
        return Err(Error::new(function.sig.fn_token.span, problem));
    }
    let changes_signature = boxed || matches!(boxing, Some(Boxing::Dyn { .. }));
    if function.body.is_none() && (has_budget || !changes_signature) {
        let problem = format!(
            "`#[{kind}]` has no body to measure here: put it on the impls of `{}`",
            function.name()
        );
        return Err(Error::new(function.span(), problem));
    }
    Ok(())
}

/// A fn, and what is known of its surroundings.
struct Place<'a> {
    function: &'a Function,
    owner: Option<&'a Owner>,
    signs: Signs,
}

impl Place<'_> {
    fn is_generic(&self) -> bool {
        self.function.is_generic() || self.owner.is_some_and(|owner| owner.concrete().is_none())
    }

    /// A wrong suspicion only delays a budget's error, while a missed impl would not compile.
    fn timing(&self) -> Timing {
        match !self.is_generic() && (self.owner.is_some() || self.signs == Signs::None) {
            true => Timing::Check,
            false => Timing::Codegen,
        }
    }

    fn block(&self, boxing: Option<Unmeasured>) -> Shape {
        let timing = self.timing();
        Shape::Block { boxing, timing }
    }

    fn budgeted(&self) -> Shape {
        let can_be_named = self.owner.is_some() && self.function.entry_point().is_none();
        match self.timing() {
            Timing::Check if can_be_named => Shape::Asserted,
            Timing::Check if matches!(self.signs, Signs::None | Signs::Suspected) => Shape::Named {
                home: Home::Nested,
                threshold: None,
            },
            _ => self.block(None),
        }
    }

    fn measured(&self, threshold: TokenStream) -> (Shape, Guard) {
        let always = || self.block(Some(Unmeasured::Always));
        if self.is_generic() {
            return (always(), Guard::None);
        }
        let named = |home| Shape::Named {
            home,
            threshold: Some(threshold),
        };
        let function = self.function;
        match (self.owner.and_then(Owner::concrete), self.signs) {
            // Here `self.f()` may as well be an inherent method of the same name.
            (Some(owner), _) if owner.trait_path.is_some() => {
                (named(Home::HelperTrait), Guard::None)
            }
            (Some(owner), _) if method_calls_itself(function, Some(owner)) => {
                (always(), Guard::None)
            }
            (Some(_), Signs::Certain | Signs::Lifetime) => (named(Home::Beside), Guard::None),
            (Some(_), _) => (named(Home::Nested), Guard::None),
            (None, Signs::Lifetime) => (always(), Guard::None),
            (None, Signs::Certain) if method_calls_itself(function, None) => {
                (always(), Guard::TraitImpl)
            }
            (None, Signs::Certain) => (named(Home::Beside), Guard::Both),
            (None, _) if free_fn_calls_itself(function) => (always(), Guard::None),
            (None, Signs::Suspected) => (named(Home::Nested), Guard::GenericImpl),
            (None, Signs::None) => (named(Home::Nested), Guard::None),
        }
    }
}
