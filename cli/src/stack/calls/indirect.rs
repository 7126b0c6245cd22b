//! How deep a fn gets when calls through pointers are followed too.
//!
//! A fn that a pointer leads to runs where the pointer is called, which need not be near where it
//! was made. So this is a second, small graph. Its nodes are such fns, and an edge is the stretch
//! of calls by name from one of them down to a call through a pointer.

use std::collections::{BTreeSet, HashMap, HashSet};

use petgraph::graph::{DiGraph, NodeIndex};

use super::callbacks::{Callback, Layer};
use super::direct::{Direct, Reach};
use super::doubts::{Doubts, OpenCall};
use super::graph::{Graph, Id};
use super::group::Stop;
use super::heaviest::{Heaviest, Need, Waypoint};
use super::place::Place;
use super::pointers::{Purpose, Target};

/// An edge has no stop if it leaves a place that is not a fn.
type Places = DiGraph<Place, Option<Stop>>;

/// What all programs share.
pub(crate) struct Reaches<'a> {
    pub graph: &'a Graph<'a>,
    pub direct: Direct<'a>,
    pub known: HashMap<Id, Reach>,
    /// The fns that may call any pointer, even if they make some themselves.
    pub are_open: HashSet<Id>,
}

impl Reaches<'_> {
    /// What each of `starts` needs, if together they make all the pointers that there are.
    pub(crate) fn needs(&mut self, starts: &[Id]) -> Vec<Need> {
        let linked = Linked::link(self, starts);
        let waypoint = |_, place: &Place| linked.waypoint(*place);
        let heaviest = Heaviest::new(linked.places.map(waypoint, |_, stop| *stop));
        let need = |id: &Id| heaviest.need(linked.nodes[&Place::Start(*id)]);
        starts.iter().map(need).collect()
    }

    /// The fns that `starts` get pointers to, and those that these do.
    fn pointers(&mut self, starts: &[Id]) -> BTreeSet<(Target, Id)> {
        let mut pointers = BTreeSet::new();
        let (mut waiting, mut seen) = (starts.to_vec(), HashSet::new());
        while let Some(id) = waiting.pop() {
            if seen.insert(id) {
                let reach = self
                    .known
                    .entry(id)
                    .or_insert_with(|| self.direct.reach(id));
                pointers.extend(reach.pointers.keys());
                waiting.extend(reach.pointers.keys().map(|(_, id)| id));
            }
        }
        pointers
    }
}

/// The places that some starts lead to.
struct Linked<'a> {
    reaches: &'a Reaches<'a>,
    pointers: BTreeSet<(Target, Id)>,
    places: Places,
    nodes: HashMap<Place, NodeIndex>,
}

impl<'a> Linked<'a> {
    fn link<'g: 'a>(reaches: &'a mut Reaches<'g>, starts: &[Id]) -> Self {
        let pointers = reaches.pointers(starts);
        let mut linked = Linked {
            reaches,
            pointers,
            places: Places::new(),
            nodes: HashMap::new(),
        };
        for id in starts {
            linked.node(Place::Start(*id));
        }
        let mut done = 0;
        while done < linked.places.node_count() {
            let from = NodeIndex::new(done);
            for (place, stop) in linked.onward(linked.places[from]) {
                let to = linked.node(place);
                linked.places.add_edge(from, to, stop);
            }
            done += 1;
        }
        linked
    }

    fn node(&mut self, place: Place) -> NodeIndex {
        *self
            .nodes
            .entry(place)
            .or_insert_with(|| self.places.add_node(place))
    }

    fn admitted(&self, call: Target) -> impl Iterator<Item = Id> {
        let alike = self.pointers.range((call.anywhere(), Id::new(0))..);
        let alike = alike.take_while(move |(target, _)| call.anywhere().admits(target));
        alike
            .filter(move |(target, _)| call.admits(target))
            .map(|(_, id)| *id)
    }

    fn onward(&self, place: Place) -> Vec<(Place, Option<Stop>)> {
        let graph = self.reaches.graph;
        let stopping = |(to, stop)| (to, Some(stop));
        match place {
            Place::Start(id) => {
                let made = self.reaches.known[&id].pointers.keys();
                let places = made.map(|(_, id)| Place::Start(*id)).chain([Place::whole(
                    id,
                    Layer::Program,
                    graph,
                )]);
                places.map(|place| (place, None)).collect()
            }
            Place::Whole(id, layer) => {
                let calls = self.calls(id, layer).into_iter();
                calls
                    .chain(self.callbacks(id, layer))
                    .map(stopping)
                    .collect()
            }
            Place::Shallow(id, Layer::Program) => {
                let calls = self.calls(id, Layer::Hook).into_iter();
                let callbacks = self.callbacks(id, Layer::Hook).into_iter();
                calls
                    .filter(|(_, stop)| stop.is_users)
                    .chain(callbacks.filter(|(_, stop)| stop.is_past_own_code && !stop.is_flat))
                    .map(|(to, stop)| stopping((to, stop.hiding_doubts())))
                    .collect()
            }
            Place::Shallow(..) => Vec::new(),
            Place::Any {
                call,
                is_whole,
                layer,
            } => {
                let place = |id| match is_whole {
                    true => Place::whole(id, layer, graph),
                    false => Place::shallow(id, layer, graph),
                };
                self.admitted(call).map(|id| (place(id), None)).collect()
            }
            Place::AnyCallback(callback, layer) => {
                let pointers = self.pointers.iter();
                pointers
                    .filter(|(target, id)| callback.admits(*target, graph.name(*id)))
                    .map(|(_, id)| (Place::whole(*id, layer, graph), None))
                    .collect()
            }
        }
    }

    /// A call reaches what the fn has made itself. If that is nothing, it reaches what others have.
    fn calls(&self, id: Id, layer: Layer) -> Vec<(Place, Stop)> {
        let (reach, graph) = (&self.reaches.known[&id], self.reaches.graph);
        // A `dyn` method that returns a future, as those of `#[async_trait]` do, makes it for us.
        let methods = reach
            .calls
            .iter()
            .filter(|(call, stop)| call.purpose == Purpose::Method || stop.is_users);
        let makers = methods
            .filter(|(call, _)| call.purpose != Purpose::Poll)
            .flat_map(|(call, _)| self.admitted(*call));
        let returned = makers.flat_map(|maker| self.reaches.known[&maker].pointers.keys());
        let returned = returned.filter(|(target, _)| target.purpose == Purpose::Poll);
        let made = BTreeSet::from_iter(reach.pointers.keys().chain(returned));

        let mut calls = Vec::new();
        for (call, stop) in &reach.calls {
            if call.purpose == Purpose::Task && reach.runtimes.has_only_workers() {
                continue;
            }
            // Every writer can drop an `io::Error`, and with it any `dyn` value for all we know.
            if layer == Layer::Writer && call.purpose == Purpose::Drop && !stop.is_past_own_code {
                continue;
            }
            let stop = &Stop {
                is_flat: call.purpose == Purpose::Task,
                ..*stop
            };
            let own = made.iter().filter(|(target, _)| call.admits(target));
            let has_own = own.clone().any(|(_, id)| graph.defined(*id).is_some());
            calls.extend(
                own.map(|(target, id)| (Place::of(*id, target.purpose, layer, graph), *stop)),
            );
            let is_open = (!has_own && !stop.is_guess) || self.reaches.are_open.contains(&id);
            let is_whole = match call.purpose {
                Purpose::Poll | Purpose::Method if !is_open => continue,
                Purpose::Poll | Purpose::Task => true,
                Purpose::Method => stop.is_past_own_code,
                _ => stop.is_users,
            };
            calls.push((
                Place::Any {
                    call: *call,
                    is_whole,
                    layer,
                },
                *stop,
            ));
        }
        calls
    }

    /// Precompiled code calls pointers too, as formatting does, and we cannot see which.
    fn callbacks(&self, id: Id, layer: Layer) -> Vec<(Place, Stop)> {
        let (reach, graph) = (&self.reaches.known[&id], self.reaches.graph);
        let mut calls = Vec::new();
        for (callback, stop) in &reach.callbacks {
            let any = |layer| (Place::AnyCallback(*callback, layer), stop.hiding_doubts());
            calls.extend(callback.layer_under(layer).map(any));
        }
        // It may be handed any that this fn makes, there or further down.
        for ((target, to), stop) in &reach.pointers {
            let is_ours = matches!(
                target.purpose,
                Purpose::Poll | Purpose::Task | Purpose::Thread
            );
            let place = Place::of(*to, target.purpose, layer, graph);
            if graph.name(*to) == "fmt" {
                let deepest = reach.callbacks.get(&Callback::Writer);
                let deepest = deepest.filter(|it| it.depth > stop.depth).unwrap_or(stop);
                calls.push((
                    place,
                    Stop {
                        at: deepest.at,
                        depth: deepest.depth,
                        ..*stop
                    },
                ));
            } else if !(is_ours || reach.calls.keys().any(|call| call.admits(target))) {
                calls.push((
                    place,
                    Stop {
                        is_flat: true,
                        ..*stop
                    },
                ));
            }
        }
        calls
    }

    fn waypoint(&self, place: Place) -> Option<Waypoint> {
        let (Place::Whole(id, _) | Place::Shallow(id, _)) = place else {
            return None;
        };
        let reach = &self.reaches.known[&id];
        let is_open = |(call, stop): &(&Target, &Stop)| {
            let purpose = if call.purpose == Purpose::Method {
                Purpose::Poll
            } else {
                call.purpose
            };
            let mut alike = self
                .admitted(**call)
                .chain(self.admitted(call.with_purpose(purpose)));
            stop.is_users && alike.next().is_none()
        };
        let open_call = reach.calls.iter().find(is_open);
        let open_call = open_call.map(|(_, stop)| OpenCall {
            from: id,
            at: stop.at,
        });
        // What is unknown about a destructor or a waker counts against those that make it.
        let is_whole = matches!(place, Place::Whole(..));
        Some(Waypoint {
            function: id,
            deepest: reach.deepest,
            doubts: if is_whole {
                Doubts {
                    open_call,
                    ..reach.doubts
                }
            } else {
                Doubts::default()
            },
        })
    }
}
