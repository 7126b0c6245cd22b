//! Decides how a valid fn is expanded, from what is asked of it and from where it stands.

use proc_macro2::{Span, TokenStream};
use quote::quote;

use crate::model::{Boxing, Form, Function, Likely, Surroundings, Wishes};
use crate::scan::calls_itself;

pub(crate) struct Plan {
    pub(crate) shape: Shape,
    /// `None` unless the future is made compact.
    pub(crate) staging: Option<Staging>,
}

/// When a compact future stages its arguments.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Staging {
    Always,
    /// Its twin is measured both ways.
    IfSmaller,
}

pub(crate) enum Shape {
    Untouched,
    /// The fn stays as it is, and a const names it through its impl.
    Asserted,
    /// The fn becomes a hidden twin, which a const measures by name. With a threshold, the size also
    /// decides on the box.
    Named {
        home: Home,
        threshold: Option<TokenStream>,
    },
    /// The future is an expression in the fn, which has no name to measure by.
    Unnamed {
        boxing: Option<FixedBoxing>,
        timing: Timing,
    },
}

/// Where a twin lives.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Home {
    Nested,
    Beside,
    HelperTrait,
}

/// The ways to box whose type does not depend on the future's size.
pub(crate) enum FixedBoxing {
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
    Instantiation,
    /// The same, and the fn is kept from being inlined, so that its own crate generates its code.
    Build,
}

pub(crate) fn plan(
    function: &Function,
    form: Form,
    surroundings: &Surroundings,
    wishes: &Wishes,
) -> Plan {
    // Any other form has its arguments once already, or keeps a copy for an entry point's sake.
    let is_compact = wishes.is_compact
        && form == Form::Async
        && !function.awaits_expansion()
        && !function.has_light_arguments();
    let planner = Planner {
        function,
        form,
        surroundings,
    };
    let boxing = wishes.boxing.as_ref().filter(|_| form != Form::Boxed);
    // An entry point has no signature to change.
    let is_entry_point = form == Form::Driven || function.awaits_expansion();
    let shape = match boxing {
        _ if form == Form::Plain => Shape::Untouched,
        None if is_compact => planner.compacted(),
        None if wishes.budget.is_some() => planner.budgeted(),
        None => Shape::Untouched,
        Some(Boxing::Above(threshold)) => {
            let private = wishes.runtime.private(Span::call_site());
            let given = threshold.as_ref().or(wishes.budget.as_ref()).cloned();
            planner.measured(given.unwrap_or_else(|| quote!(#private::DEFAULT_THRESHOLD)))
        }
        Some(Boxing::Inline(bytes)) => planner.fixed(FixedBoxing::Inline(bytes.clone())),
        Some(&Boxing::Dyn { send }) if !is_entry_point => planner.fixed(FixedBoxing::Dyn { send }),
        Some(_) => planner.fixed(FixedBoxing::Always),
    };
    let staging = is_compact.then_some(match shape {
        Shape::Named { .. } => Staging::IfSmaller,
        _ => Staging::Always,
    });
    Plan { shape, staging }
}

struct Planner<'a> {
    function: &'a Function,
    form: Form,
    surroundings: &'a Surroundings,
}

impl Planner<'_> {
    fn is_generic(&self) -> bool {
        self.function.is_generic() || self.surroundings.is_generic()
    }

    fn is_known(&self) -> bool {
        !matches!(self.surroundings, Surroundings::Unknown(_))
    }

    /// Where a twin can live, if the fn has one layout and its body can move to one.
    fn home(&self) -> Option<Home> {
        let can_move = match self.form {
            Form::Boxed => false,
            // The block borrows the arguments, which a twin would hold.
            Form::Driven => self.function.sig.inputs.is_empty(),
            _ => true,
        };
        let home = match self.surroundings {
            Surroundings::Free => Home::Nested,
            Surroundings::InherentImpl(_) | Surroundings::Unknown(Likely::PlainImpl) => {
                Home::Beside
            }
            Surroundings::TraitImpl(_) => Home::HelperTrait,
            Surroundings::Trait(_) | Surroundings::Unknown(_) => return None,
        };
        Some(home).filter(|_| can_move && !self.is_generic())
    }

    /// For a check that no const item can make.
    fn late(&self) -> Timing {
        match self.is_generic() {
            true => Timing::Instantiation,
            false => Timing::Build,
        }
    }

    fn fixed(&self, boxing: FixedBoxing) -> Shape {
        let timing = match self.is_known() && !self.is_generic() {
            true => Timing::Check,
            false => self.late(),
        };
        let boxing = Some(boxing);
        Shape::Unnamed { boxing, timing }
    }

    fn budgeted(&self) -> Shape {
        let returns_it = self.form != Form::Driven && !self.function.awaits_expansion();
        match self.home().filter(|_| self.is_known()) {
            Some(Home::Beside | Home::HelperTrait) if returns_it => Shape::Asserted,
            home => self.unboxed(home),
        }
    }

    fn compacted(&self) -> Shape {
        // Where the impl has no name, measuring is part of type checking, and recursion is a cycle.
        let can_measure = || self.is_known() || !calls_itself(self.function, self.surroundings);
        self.unboxed(self.home().filter(|_| can_measure()))
    }

    fn unboxed(&self, home: Option<Home>) -> Shape {
        match home {
            Some(home) => Shape::Named {
                home,
                threshold: None,
            },
            None => Shape::Unnamed {
                boxing: None,
                timing: self.late(),
            },
        }
    }

    fn measured(&self, threshold: TokenStream) -> Shape {
        match self.home() {
            Some(home) if !calls_itself(self.function, self.surroundings) => Shape::Named {
                home,
                threshold: Some(threshold),
            },
            _ => self.fixed(FixedBoxing::Always),
        }
    }
}
