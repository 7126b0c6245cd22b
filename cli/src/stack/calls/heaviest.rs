//! The heaviest way through the graph of fns that pointers lead to.

use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::EdgeRef;

use super::doubts::{Cycle, Doubts};
use super::graph::{Id, components};
use super::group::Stop;

/// A node without a waypoint only leads on to others, by edges without a stop.
type Ways = DiGraph<Option<Waypoint>, Option<Stop>>;

#[derive(Clone, Copy)]
pub(crate) struct Waypoint {
    pub function: Id,
    /// Where the way ends, if it follows no more pointers.
    pub deepest: Stop,
    pub doubts: Doubts,
}

pub(crate) struct Need {
    pub bytes: u64,
    pub stretches: Vec<Stretch>,
    pub doubts: Doubts,
}

/// Calls by name, from a fn that a pointer leads to.
pub(crate) struct Stretch {
    pub from: Id,
    pub to: Id,
    /// The bytes of a level, if a cycle goes through its start.
    pub level: Option<u64>,
}

/// As with calls by name, the fns of a cycle count as a group, and each of them once.
pub(crate) struct Heaviest {
    ways: Ways,
    groups: Groups,
    exits: Vec<Exit>,
    recursions: Vec<Doubts>,
}

struct Groups {
    /// Each after those that it leads to.
    members: Vec<Vec<NodeIndex>>,
    of: Vec<usize>,
    /// For each node, its deepest edge that stays in its group.
    inner: Vec<Option<Stop>>,
}

/// How the heaviest way leaves a group.
#[derive(Clone, Copy, Default)]
struct Exit {
    /// From where it enters the group to its end.
    bytes: u64,
    from: NodeIndex,
    stop: Option<Stop>,
    to: Option<NodeIndex>,
    /// Of all ways, not just the heaviest.
    doubts: Doubts,
}

impl Heaviest {
    pub(crate) fn new(ways: Ways) -> Heaviest {
        let mut heaviest = Heaviest {
            groups: Groups::new(&ways),
            exits: Vec::new(),
            recursions: recursions(&ways),
            ways,
        };
        for group in 0..heaviest.groups.members.len() {
            heaviest.exits.push(heaviest.exit(group));
        }
        heaviest
    }

    fn exit(&self, group: usize) -> Exit {
        let level = self.groups.level(group);
        let (mut best, mut doubts) = (Exit::default(), Doubts::default());
        for &from in &self.groups.members[group] {
            let others = level - depth(self.groups.inner[from.index()]);
            let mut offer = |stop, to, beyond| {
                let bytes = others + depth(stop) + beyond;
                if bytes > best.bytes || (best.stop.is_none() && best.to.is_none()) {
                    best = Exit {
                        bytes,
                        from,
                        stop,
                        to,
                        ..best
                    };
                }
            };
            if let Some(waypoint) = &self.ways[from] {
                offer(Some(waypoint.deepest), None, 0);
                doubts.add(&waypoint.doubts);
            }
            doubts.add(&self.recursions[from.index()]);
            for edge in self.ways.edges(from) {
                if let Some(onward) = self.exits.get(self.groups.of[edge.target().index()]) {
                    offer(*edge.weight(), Some(edge.target()), onward.bytes);
                    if !edge.weight().is_some_and(|stop| stop.hides_doubts) {
                        doubts.add(&onward.doubts);
                    }
                }
            }
        }
        Exit { doubts, ..best }
    }

    pub(crate) fn need(&self, start: NodeIndex) -> Need {
        let exit_of = |node: NodeIndex| &self.exits[self.groups.of[node.index()]];
        let mut stretches = Vec::new();
        for entry in std::iter::successors(Some(start), |node| exit_of(*node).to) {
            let exit = exit_of(entry);
            let mut members = self.groups.members[self.groups.of[entry.index()]].clone();
            members.sort_by_key(|node| (*node == exit.from, *node != entry));
            for node in members {
                let stop = if node == exit.from {
                    exit.stop
                } else {
                    self.groups.inner[node.index()]
                };
                let Doubts {
                    own_cycle,
                    other_cycle,
                    ..
                } = self.recursions[node.index()];
                stretches.extend(self.ways[node].zip(stop).map(|(waypoint, stop)| {
                    let cycle = own_cycle
                        .or(other_cycle)
                        .filter(|cycle| cycle.through == waypoint.function);
                    Stretch {
                        from: waypoint.function,
                        to: stop.at,
                        level: cycle.map(|cycle| cycle.level),
                    }
                }));
            }
        }
        let Exit { bytes, doubts, .. } = *exit_of(start);
        Need {
            bytes,
            stretches,
            doubts,
        }
    }
}

/// For each node, the cycle that it is in.
fn recursions(ways: &Ways) -> Vec<Doubts> {
    let mut nesting = ways.clone();
    nesting.retain_edges(|ways, edge| ways[edge].is_none_or(|stop| !stop.is_flat));
    let groups = Groups::new(&nesting);
    let cycles = groups.members.iter().enumerate().map(|(group, members)| {
        let stops = members
            .iter()
            .filter_map(|node| ways[*node].zip(groups.inner[node.index()]));
        let (waypoint, stop) = stops.max_by_key(|(_, stop)| (stop.is_past_own_code, stop.depth))?;
        let cycle = Cycle {
            through: waypoint.function,
            level: groups.level(group),
        };
        Some(Doubts::of_cycle(cycle, stop.is_past_own_code))
    });
    let cycles = Vec::from_iter(cycles);
    groups
        .of
        .iter()
        .map(|group| cycles[*group].unwrap_or_default())
        .collect()
}

impl Groups {
    fn new(ways: &Ways) -> Groups {
        let (members, of) = components(ways);
        let inner = ways.node_indices().map(|node| {
            let staying = ways
                .edges(node)
                .filter(|edge| of[edge.target().index()] == of[node.index()]);
            staying
                .filter_map(|edge| *edge.weight())
                .reduce(Stop::merge)
        });
        let inner = inner.collect();
        Groups { members, of, inner }
    }

    fn level(&self, group: usize) -> u64 {
        self.members[group]
            .iter()
            .map(|node| depth(self.inner[node.index()]))
            .sum()
    }
}

fn depth(stop: Option<Stop>) -> u64 {
    stop.map_or(0, |stop| stop.depth)
}
