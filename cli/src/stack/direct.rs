//! How deep a fn gets through calls by name alone, and where on the way it meets pointers.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap, HashSet};

use super::graph::{Defined, Graph, Id, What, components};
use super::names;
use super::pointers::{Purpose, Runtimes, Target};

/// The call graph without cycles: the fns of one count as a group, and each of them once.
pub(super) struct Direct<'a> {
    graph: &'a Graph<'a>,
    /// Each after those that it calls.
    groups: Vec<Group>,
    group_of: Vec<usize>,
    /// For each group, how the latest walk got there.
    arrivals: Vec<Arrival>,
    walks: usize,
}

struct Group {
    members: Vec<Id>,
    bytes: u64,
    callees: Vec<usize>,
    has_own_code: bool,
    is_cycle: bool,
    doubts: Doubts,
    runtimes: Runtimes,
    calls: Vec<(Target, Stop)>,
}

#[derive(Clone, Copy, Default)]
struct Arrival {
    walk: usize,
    /// With the group's own frames.
    depth: u64,
    from: Option<usize>,
    is_past_own_code: bool,
}

/// What a fn reaches.
pub(super) struct Reach {
    pub deepest: Stop,
    /// The deepest call through a pointer of each kind.
    pub calls: BTreeMap<Target, Stop>,
    /// The fns whose address it gets, each with the deepest place where it does.
    pub pointers: BTreeMap<(Target, Id), Stop>,
    pub doubts: Doubts,
    pub runtimes: Runtimes,
}

/// The end of a path.
#[derive(Clone, Copy)]
pub(super) struct Stop {
    pub at: Id,
    pub depth: u64,
    pub is_past_own_code: bool,
    /// Whether the user wrote this call, or the `.await` or callback that it is for.
    pub is_users: bool,
    /// Whether a cycle through it is no sign of recursion. A task can start itself, and a waker has
    /// its own table, but neither nests.
    pub is_flat: bool,
}

/// Why a figure may be too small. Each names a fn.
#[derive(Clone, Copy, Default)]
pub(super) struct Doubts {
    pub own_cycle: Option<Cycle>,
    pub other_cycle: Option<Cycle>,
    /// The user's code calls it, or it is the user's, and it has no frame size.
    pub frameless: Option<Id>,
    /// It calls the user's choice of code, and there is none in the build.
    pub open_call: Option<Id>,
}

#[derive(Clone, Copy)]
pub(super) struct Cycle {
    pub through: Id,
    /// The bytes of one time around.
    pub level: u64,
}

impl Doubts {
    pub(super) fn add(&mut self, other: &Doubts) {
        let heavier = |one: Option<Cycle>, other| {
            one.into_iter().chain(other).max_by_key(|cycle| cycle.level)
        };
        self.own_cycle = heavier(self.own_cycle, other.own_cycle);
        self.other_cycle = heavier(self.other_cycle, other.other_cycle);
        self.frameless = self.frameless.or(other.frameless);
        self.open_call = self.open_call.or(other.open_call);
    }

    pub(super) fn of_cycle(cycle: Cycle, is_own: bool) -> Doubts {
        Doubts {
            own_cycle: is_own.then_some(cycle),
            other_cycle: (!is_own).then_some(cycle),
            ..Doubts::default()
        }
    }
}

impl<'a> Direct<'a> {
    pub(super) fn new(graph: &'a Graph<'a>) -> Self {
        let (components, group_of) = components(&graph.calls);
        let own = HashSet::from_iter(graph.own_crates());
        let groups = components
            .into_iter()
            .map(|members| Group::new(members, graph, &group_of, &own));
        let groups = Vec::from_iter(groups);
        let arrivals = vec![Arrival::default(); groups.len()];
        Direct {
            graph,
            groups,
            group_of,
            arrivals,
            walks: 0,
        }
    }

    pub(super) fn reach(&mut self, start: Id) -> Reach {
        let mut reach = Reach {
            deepest: Stop::at(start),
            calls: BTreeMap::new(),
            pointers: BTreeMap::new(),
            doubts: Doubts::default(),
            runtimes: Runtimes::default(),
        };
        for index in self.walk(start, 0) {
            let (group, arrival) = (&self.groups[index], self.arrivals[index]);
            let Arrival {
                depth,
                is_past_own_code,
                ..
            } = arrival;
            let here = |at| Stop {
                depth,
                is_past_own_code,
                ..Stop::at(at)
            };
            reach.doubts.add(&group.doubts);
            reach.runtimes.add(group.runtimes);
            // Of two paths as deep, the one that goes on into precompiled code says more.
            if depth >= reach.deepest.depth
                && self.graph.calls[group.members[0]].what.mangled().is_some()
            {
                reach.deepest = here(group.members[0]);
            }
            for (target, call) in &group.calls {
                let is_users = call.is_users && is_past_own_code;
                let stop = Stop {
                    is_users,
                    ..here(call.at)
                };
                note(&mut reach.calls, *target, stop);
            }
            for member in &group.members {
                for (id, target) in &self.graph.calls[*member].pointers {
                    note(&mut reach.pointers, (*target, *id), here(*member));
                }
            }
        }
        reach
    }

    /// The deepest path between two fns. The first of a cycle comes with the bytes of a level.
    pub(super) fn path(&mut self, start: Id, end: Id) -> Vec<(Id, Option<u64>)> {
        let last = self.group_of[end.index()];
        self.walk(start, last);
        let groups = std::iter::successors(Some(last), |index| self.arrivals[*index].from);
        let mut path = Vec::new();
        for group in Vec::from_iter(groups).into_iter().rev() {
            let group = &self.groups[group];
            let mut members = group.members.clone();
            let before = path.last().map(|(id, _)| *id);
            let is_entry =
                |id| id == start || before.is_some_and(|it| self.graph.calls.contains_edge(it, id));
            members.sort_by_key(|id| (!is_entry(*id), Reverse(self.graph.frame(*id))));
            let levels = [group.is_cycle.then_some(group.bytes)]
                .into_iter()
                .chain(std::iter::repeat(None));
            path.extend(members.into_iter().zip(levels));
        }
        path
    }

    /// Visits the groups that `start` reaches, down to `last`, each after all its callers.
    fn walk(&mut self, start: Id, last: usize) -> Vec<usize> {
        self.walks += 1;
        let (walk, first) = (self.walks, self.group_of[start.index()]);
        self.arrivals[first] = Arrival {
            walk,
            ..Arrival::default()
        };
        let (mut waiting, mut visited) = (BinaryHeap::from([first]), Vec::new());
        while let Some(index) = waiting.pop().filter(|index| *index >= last) {
            let (group, arrival) = (&self.groups[index], &mut self.arrivals[index]);
            arrival.depth += group.bytes;
            arrival.is_past_own_code |= group.has_own_code;
            let onward = Arrival {
                from: Some(index),
                ..*arrival
            };
            for callee in &group.callees {
                let known = &mut self.arrivals[*callee];
                if known.walk != walk {
                    *known = onward;
                    waiting.push(*callee);
                } else if onward.depth > known.depth {
                    (known.depth, known.from) = (onward.depth, onward.from);
                }
                known.is_past_own_code |= onward.is_past_own_code;
            }
            visited.push(index);
        }
        visited
    }
}

impl Group {
    fn new(members: Vec<Id>, graph: &Graph, group_of: &[usize], own: &HashSet<&str>) -> Group {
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
                    calls.push((
                        target,
                        Stop {
                            is_users,
                            ..Stop::at(id)
                        },
                    ));
                }
            }
        }
        Group {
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

/// The fn itself if it has no frame size, or one that the user's code calls and that is written in
/// another language or in assembly.
fn frameless(id: Id, defined: Defined, graph: &Graph, own: &HashSet<&str>) -> Option<Id> {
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

impl Stop {
    fn at(at: Id) -> Stop {
        Stop {
            at,
            depth: 0,
            is_past_own_code: false,
            is_users: false,
            is_flat: false,
        }
    }

    /// The deeper of two, with what holds for either.
    pub(super) fn merge(self, other: Stop) -> Stop {
        Stop {
            is_past_own_code: self.is_past_own_code || other.is_past_own_code,
            is_users: self.is_users || other.is_users,
            ..if other.depth > self.depth {
                other
            } else {
                self
            }
        }
    }
}

fn note<K: Ord>(stops: &mut BTreeMap<K, Stop>, key: K, stop: Stop) {
    let known = stops.entry(key).or_insert(stop);
    *known = known.merge(stop);
}
