//! Measures every root, and describes its heaviest path.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::rc::Rc;

use super::calls::direct::Direct;
use super::calls::doubts::{Cycle, OpenCall};
use super::calls::graph::{Graph, Id};
use super::calls::heaviest::Need;
use super::calls::indirect::Reaches;
use super::calls::node::Defined;
use super::roots::{Body, Roots, Starts};
use super::{Frame, Gap, Recursion, Root, RootKind, Slot, Step, code, names};
use crate::collect::code::{Crate, Role};
use crate::name::Name;

/// The roots of the selected crates, heaviest first. Their code does not show which plain fns return
/// a future without an async block, so those must be named in `returned`.
pub(crate) fn survey(crates: &[Crate], returned: &HashSet<Name>) -> Vec<Root> {
    let mut graph = Graph::new(crates);
    let Roots {
        by_name,
        are_open,
        bodies,
    } = Roots::find(crates, returned, &mut graph);
    let (graph, known) = (&graph, HashMap::new());
    let mut reaches = Reaches {
        graph,
        direct: Direct::new(graph),
        known,
        are_open,
    };

    // Each measure of a fn replaces the one before. A library's future can be handed any pointer
    // in the build, a program's future any in that program, and a test only its own.
    let libraries = crates.iter().filter(|krate| krate.role == Role::Library);
    let libraries: HashSet<_> = libraries.map(|krate| Some(&krate.name)).collect();
    let mut worlds: BTreeMap<World, Vec<Id>> = BTreeMap::new();
    for (name, starts) in &by_name {
        let is_in_library = libraries.contains(&name.krate.as_ref());
        for id in starts.all() {
            let program = (!is_in_library).then_some(World::Program(name.krate.as_deref()));
            let alone = (starts.kind != RootKind::Future).then_some(World::Alone(id));
            for world in [Some(World::Build), program, alone].into_iter().flatten() {
                worlds.entry(world).or_default().push(id);
            }
        }
    }
    let mut needs = HashMap::new();
    for ids in worlds.into_values() {
        needs.extend(ids.iter().copied().zip(reaches.needs(&ids)));
    }

    let own = graph.own_crates().collect();
    let mut describer = Describer {
        graph,
        direct: reaches.direct,
        own,
        bodies,
        frames: HashMap::new(),
    };
    let roots = by_name
        .into_iter()
        .filter_map(|(name, starts)| describer.root(name, starts, &needs));
    let mut roots = Vec::from_iter(roots);
    roots.sort_by_cached_key(|root| (Reverse(root.bytes), root.name.to_string()));
    roots
}

/// The roots that can share pointers.
#[derive(Eq, Ord, PartialEq, PartialOrd)]
enum World<'a> {
    Build,
    Program(Option<&'a str>),
    Alone(Id),
}

impl Starts {
    fn all(&self) -> impl Iterator<Item = Id> {
        self.builds.iter().chain(&self.runs).copied()
    }
}

struct Describer<'a> {
    graph: &'a Graph<'a>,
    direct: Direct<'a>,
    own: HashSet<&'a str>,
    bodies: HashMap<Name, Body>,
    frames: HashMap<Id, Rc<Frame>>,
}

impl Describer<'_> {
    fn root(&mut self, name: Name, starts: Starts, needs: &HashMap<Id, Need>) -> Option<Root> {
        let is_elsewhere = |id: Id| {
            needs[&id]
                .stretches
                .first()
                .is_some_and(|first| first.from != id)
        };
        // Whoever builds a future needs room for it.
        let room = |id: Id| {
            let builder = self
                .graph
                .defined(id)
                .filter(|_| starts.builds.contains(&id) && !is_elsewhere(id));
            builder.map_or(0, |builder| builder.function.result)
        };
        let heaviest = starts.all().max_by_key(|id| needs[id].bytes + room(*id))?;
        let (need, room) = (&needs[&heaviest], room(heaviest));
        let mut doubts = need.doubts;
        starts.all().for_each(|id| doubts.add(&needs[&id].doubts));

        let (mut path, mut on_path) = (Vec::new(), HashSet::new());
        for stretch in &need.stretches {
            let mut around = stretch.level;
            for (id, level) in self.direct.path(stretch.from, stretch.to) {
                if self.graph.calls[id].what.mangled().is_some() {
                    on_path.insert(id);
                    path.push(Step {
                        frame: self.frame(id),
                        level: around.take().or(level),
                    });
                }
            }
        }
        if let Some(first) = path.first_mut().filter(|_| room > 0) {
            Rc::make_mut(&mut first.frame).hold_future(room);
        }
        let mut recursion = |cycle: Cycle| Recursion {
            through: self.frame(cycle.through),
            level: cycle.level,
        };
        let (recursion, other_recursion) = (
            doubts.own_cycle.map(&mut recursion),
            doubts.other_cycle.map(recursion),
        );
        let other_large_frames = self.other_large_frames(&starts, need.bytes, &on_path);
        let frameless = doubts.frameless.map(|id| Gap::Frameless(self.frame(id)));
        Some(Root {
            name,
            kind: starts.kind,
            package: starts.package,
            location: starts.location,
            bytes: need.bytes + room,
            is_elsewhere: is_elsewhere(heaviest),
            path,
            recursion,
            other_recursion,
            other_large_frames,
            limit: None,
            gap: frameless.or_else(|| {
                doubts
                    .open_call
                    .map(|call| Gap::OpenCall(self.caller(call)))
            }),
        })
    }

    /// The last of the user's fns on the way to a call, which for an `.await` is made in `core`.
    fn caller(&mut self, call: OpenCall) -> Rc<Frame> {
        let is_own = |id: &Id| {
            let defined = self.graph.defined(*id);
            defined.is_some_and(|it| self.own.contains(it.origin().krate))
        };
        let path = self.direct.path(call.from, call.at);
        let last = path.into_iter().map(|(id, _)| id).rfind(is_own);
        self.frame(last.unwrap_or(call.from))
    }

    fn other_large_frames(
        &mut self,
        starts: &Starts,
        need: u64,
        on_path: &HashSet<Id>,
    ) -> Vec<Rc<Frame>> {
        if need < Root::HARMLESS {
            return Vec::new();
        }
        let is_large =
            |id: &Id| self.graph.frame(*id) >= Root::HARMLESS / 2 && !on_path.contains(id);
        let large = Vec::from_iter(
            self.graph
                .reachable(starts.all())
                .into_iter()
                .filter(is_large),
        );
        large.into_iter().map(|id| self.frame(id)).collect()
    }

    fn frame(&mut self, id: Id) -> Rc<Frame> {
        if !self.frames.contains_key(&id) {
            let (written, defined) = (self.written(id), self.graph.defined(id));
            let is_async = defined.is_some_and(|defined| defined.origin().is_async());
            let slots = defined
                .iter()
                .flat_map(|it| it.function.slots.iter().map(|slot| self.slot(slot, *it)));
            let function = written.name.as_fn();
            let is_fn_body = self
                .bodies
                .get(&function)
                .is_some_and(|it| it.is_of_async_fn && it.depth == written.depth);
            let frame = Frame {
                name: if is_fn_body { function } else { written.name },
                is_closure: written.depth > 0 && !is_async,
                is_async,
                location: defined.and_then(Defined::location),
                bytes: defined.and_then(|defined| defined.function.frame),
                slots: slots.collect(),
                heaviest_arm: defined.map_or(0, |defined| defined.function.heaviest_arm),
            };
            self.frames.insert(id, Rc::new(frame));
        }
        self.frames[&id].clone()
    }

    fn slot(&self, slot: &code::Slot, holder: Defined) -> Slot {
        let producer = slot
            .producer
            .and_then(|symbol| self.graph.resolve(symbol, holder));
        // `into_future` and its like only pass a value on.
        let producer = producer.filter(|id| {
            self.graph
                .defined(*id)
                .is_some_and(|it| !it.origin().is_std())
        });
        let producer = producer.map(|id| self.written(id).name);
        Slot {
            size: slot.size,
            variable: slot.variable.clone(),
            future: producer
                .clone()
                .filter(|name| self.bodies.get(name).is_some_and(|it| it.is_of_async_fn)),
            producer,
            location: slot.line.map(|line| holder.locate(line)),
        }
    }

    fn written(&self, id: Id) -> names::Written {
        names::written(self.graph.calls[id].what, |krate| self.own.contains(krate))
    }
}

impl Frame {
    /// Counts the room for the future that this fn returns as part of its frame.
    fn hold_future(&mut self, size: u64) {
        self.bytes = self.bytes.map(|bytes| bytes + size);
        self.heaviest_arm += size;
        let name = self.name.as_fn();
        let location = self.location.clone();
        self.slots.push(Slot {
            size,
            variable: None,
            producer: Some(name.clone()),
            future: Some(name),
            location,
        });
    }
}
