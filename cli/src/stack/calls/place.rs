//! What a node of the graph of pointers stands for.

use super::callbacks::{Callback, Layer};
use super::graph::{Graph, Id};
use super::pointers::{Purpose, Target};

#[derive(Clone, Copy, Eq, Hash, PartialEq)]
pub(super) enum Place {
    /// A fn, or any that it hands to another thread or task.
    Start(Id),
    /// A fn, followed as far as we can.
    Whole(Id, Layer),
    /// A fn whose pointers are followed only from the user's code, and only in the first layer.
    /// Wakers and destructors can each call all others for all we know, and to go on would string
    /// them together.
    Shallow(Id, Layer),
    /// Any fn in the program that a call admits.
    Any {
        call: Target,
        is_whole: bool,
        layer: Layer,
    },
    /// Any fn in the program that precompiled code may call back.
    AnyCallback(Callback, Layer),
}

impl Place {
    pub(super) fn of(id: Id, purpose: Purpose, layer: Layer, graph: &Graph) -> Place {
        match purpose {
            Purpose::Drop | Purpose::Waker | Purpose::Scheduling => Place::Shallow(id, layer),
            _ => Place::whole(id, layer, graph),
        }
    }

    pub(super) fn whole(id: Id, layer: Layer, graph: &Graph) -> Place {
        Place::Whole(id, layer.max(Layer::of(graph.name(id))))
    }

    pub(super) fn shallow(id: Id, layer: Layer, graph: &Graph) -> Place {
        Place::Shallow(id, layer.max(Layer::of(graph.name(id))))
    }
}
