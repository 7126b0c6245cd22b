//! A fn, or the fns of a cycle, as one step of a path.

use std::collections::HashSet;

use super::callbacks::Callback;
use super::doubts::{Cycle, Doubts, frameless};
use super::graph::{Graph, Id};
use super::node::Defined;
use super::pointers::{Purpose, Runtimes, Target};

pub(crate) struct Group {
    pub members: Vec<Id>,
    pub bytes: u64,
    pub callees: Vec<usize>,
    pub has_own_code: bool,
    pub is_cycle: bool,
    pub doubts: Doubts,
    pub runtimes: Runtimes,
    pub calls: Vec<(Target, Stop)>,
    pub callbacks: &'static [Callback],
}

impl Group {
    pub(crate) fn new(
        members: Vec<Id>,
        graph: &Graph,
        group_of: &[usize],
        own: &HashSet<&str>,
    ) -> Group {
        let index = group_of[members[0].index()];
        let callees = members.iter().flat_map(|id| graph.calls.neighbors(*id));
        let mut callees = Vec::from_iter(callees.map(|id| group_of[id.index()]));
        callees.sort_unstable();
        callees.dedup();
        let functions = Vec::from_iter(
            members
                .iter()
                .filter_map(|id| Some((*id, graph.defined(*id)?))),
        );
        let is_cycle = callees.pop_if(|callee| *callee == index).is_some() && !functions.is_empty();
        let bytes = members.iter().map(|id| graph.frame(*id)).sum();

        let is_own = |defined: Defined| own.contains(defined.origin().krate);
        let has_own_code = |defined: Defined| {
            let mut authors = defined.function.authors.iter();
            is_own(defined) || authors.any(|krate| own.contains(defined.code.word(*krate)))
        };
        let rank = |(id, defined): &&(Id, Defined)| {
            (is_own(*defined), has_own_code(*defined), graph.frame(*id))
        };
        let foremost = functions.iter().max_by_key(rank);
        let has_own_code = foremost.is_some_and(|(_, defined)| has_own_code(*defined));
        let cycle = foremost.filter(|_| is_cycle).map(|(id, _)| Cycle {
            through: *id,
            level: bytes,
        });
        let mut doubts = cycle
            .map(|cycle| Doubts::of_cycle(cycle, has_own_code))
            .unwrap_or_default();

        let (mut calls, mut runtimes) = (Vec::new(), Runtimes::default());
        for (id, defined) in functions {
            runtimes.add(Runtimes::set_up_by(defined));
            doubts.frameless = doubts
                .frameless
                .or_else(|| frameless(id, defined, graph, own));
            for call in &defined.function.indirect_calls {
                let origin = defined.origin_of(call.source.as_ref());
                for (rank, target) in Target::of_call(call, defined).into_iter().enumerate() {
                    let is_for_user = own.contains(origin.krate)
                        || origin.name.starts_with("call")
                        || target.purpose == Purpose::Poll;
                    let is_users = rank == 0 && is_for_user && target.purpose != Purpose::Drop;
                    let is_plausible = match target.purpose {
                        Purpose::Poll => origin.name.starts_with("poll"),
                        _ => is_for_user,
                    };
                    let is_guess = rank > 0 && !is_plausible;
                    calls.push((
                        target,
                        Stop {
                            is_users,
                            is_guess,
                            ..Stop::at(id)
                        },
                    ));
                }
            }
        }
        Group {
            callbacks: Callback::made_by(graph.calls[members[0]].what),
            members,
            bytes,
            callees,
            has_own_code,
            is_cycle,
            doubts,
            runtimes,
            calls,
        }
    }
}

/// The end of a path.
#[derive(Clone, Copy)]
pub(crate) struct Stop {
    pub at: Id,
    pub depth: u64,
    pub is_past_own_code: bool,
    /// Whether the user wrote this call, or the `.await` or callback that it is for.
    pub is_users: bool,
    /// Whether a cycle through it is no sign of recursion. A task can start itself, and a waker has
    /// its own table, but neither nests.
    pub is_flat: bool,
    /// Whether the call is more likely for something else: `enabled(&self, &Level) -> bool` looks
    /// just like a `poll`.
    pub is_guess: bool,
    /// Whether what is unknown beyond it counts only against the fns that make the pointer.
    pub hides_doubts: bool,
}

impl Stop {
    pub(crate) fn at(at: Id) -> Stop {
        Stop {
            at,
            depth: 0,
            is_past_own_code: false,
            is_users: false,
            is_flat: false,
            is_guess: false,
            hides_doubts: false,
        }
    }

    pub(crate) fn hiding_doubts(self) -> Stop {
        Stop {
            hides_doubts: true,
            ..self
        }
    }

    /// The deeper of two, with what holds for either.
    pub(crate) fn merge(self, other: Stop) -> Stop {
        Stop {
            is_past_own_code: self.is_past_own_code || other.is_past_own_code,
            is_guess: self.is_guess && other.is_guess,
            is_users: self.is_users || other.is_users,
            ..if other.depth > self.depth {
                other
            } else {
                self
            }
        }
    }
}
