//! Why a figure may be too small.

use std::collections::HashSet;

use super::graph::{Graph, Id};
use super::node::{Defined, What};
use crate::stack::names;

/// Each names a fn.
#[derive(Clone, Copy, Default)]
pub(crate) struct Doubts {
    pub own_cycle: Option<Cycle>,
    pub other_cycle: Option<Cycle>,
    /// The user's code calls it, or it is the user's, and it has no frame size.
    pub frameless: Option<Id>,
    pub open_call: Option<OpenCall>,
}

/// A call of the user's choice of code, of which there is none in the build.
#[derive(Clone, Copy)]
pub(crate) struct OpenCall {
    /// A fn from which calls by name lead there.
    pub from: Id,
    pub at: Id,
}

#[derive(Clone, Copy)]
pub(crate) struct Cycle {
    pub through: Id,
    /// The bytes of one time around.
    pub level: u64,
}

impl Doubts {
    pub(crate) fn add(&mut self, other: &Doubts) {
        let heavier = |one: Option<Cycle>, other| {
            one.into_iter().chain(other).max_by_key(|cycle| cycle.level)
        };
        self.own_cycle = heavier(self.own_cycle, other.own_cycle);
        self.other_cycle = heavier(self.other_cycle, other.other_cycle);
        self.frameless = self.frameless.or(other.frameless);
        self.open_call = self.open_call.or(other.open_call);
    }

    pub(crate) fn of_cycle(cycle: Cycle, is_own: bool) -> Doubts {
        Doubts {
            own_cycle: is_own.then_some(cycle),
            other_cycle: (!is_own).then_some(cycle),
            ..Doubts::default()
        }
    }
}

/// The fn itself if it has no frame size, or one that the user's code calls and that is written in
/// another language or in assembly.
pub(crate) fn frameless(
    id: Id,
    defined: Defined,
    graph: &Graph,
    own: &HashSet<&str>,
) -> Option<Id> {
    let foreign = defined.function.foreign_calls.iter();
    let by_user = foreign.filter(|(_, krate)| own.contains(defined.code.word(*krate)));
    let callees = by_user.filter_map(|(symbol, _)| graph.resolve(*symbol, defined));
    let is_naked = |callee: &Id| match graph.calls[*callee].what {
        What::Precompiled(mangled) => {
            names::crate_of(mangled).is_some_and(|name| own.contains(name))
        }
        _ => false,
    };
    let mut callees = callees.chain(graph.calls.neighbors(id).filter(is_naked));
    let callee = callees.find(|callee| graph.defined(*callee).is_none());
    defined.function.frame.is_none().then_some(id).or(callee)
}
