//! How deep a fn gets through calls by name alone, and where on the way it meets pointers.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap, HashSet};

use super::callbacks::Callback;
use super::doubts::Doubts;
use super::graph::{Graph, Id, components};
use super::group::{Group, Stop};
use super::pointers::{Runtimes, Target};

/// The call graph without cycles: the fns of one count as a group, and each of them once.
pub(crate) struct Direct<'a> {
    graph: &'a Graph<'a>,
    /// Each after those that it calls.
    groups: Vec<Group>,
    group_of: Vec<usize>,
    /// For each group, how the latest walk got there.
    arrivals: Vec<Arrival>,
    walks: usize,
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
pub(crate) struct Reach {
    pub deepest: Stop,
    /// The deepest call through a pointer of each kind.
    pub calls: BTreeMap<Target, Stop>,
    /// The deepest precompiled fn that makes each kind of callback.
    pub callbacks: BTreeMap<Callback, Stop>,
    /// The fns whose address it gets, each with the deepest place where it does.
    pub pointers: BTreeMap<(Target, Id), Stop>,
    pub doubts: Doubts,
    pub runtimes: Runtimes,
}

impl<'a> Direct<'a> {
    pub(crate) fn new(graph: &'a Graph<'a>) -> Self {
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

    pub(crate) fn reach(&mut self, start: Id) -> Reach {
        let mut reach = Reach {
            deepest: Stop::at(start),
            calls: BTreeMap::new(),
            callbacks: BTreeMap::new(),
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
                    is_guess: call.is_guess,
                    ..here(call.at)
                };
                note(&mut reach.calls, *target, stop);
            }
            for callback in group.callbacks {
                note(&mut reach.callbacks, *callback, here(group.members[0]));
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
    pub(crate) fn path(&mut self, start: Id, end: Id) -> Vec<(Id, Option<u64>)> {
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

fn note<K: Ord>(stops: &mut BTreeMap<K, Stop>, key: K, stop: Stop) {
    let known = stops.entry(key).or_insert(stop);
    *known = known.merge(stop);
}
