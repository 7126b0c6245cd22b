//! How much stack a program needs, and which frames take it.
//!
//! [`ir`] condenses each crate's generated code into [`code`], and `graph` joins the crates.
//! `direct` follows calls by name, and `indirect` and `heaviest` those through `pointers`.
//! [`survey`] does so from each of the `roots`, and gives the types below. [`limit`] guards them.

#![expect(dead_code, reason = "the renderer is still to come")]

pub(crate) mod code;
mod direct;
mod graph;
mod heaviest;
mod indirect;
pub(crate) mod ir;
mod names;
mod pointers;
mod roots;
mod survey;

use std::rc::Rc;

pub(crate) use self::survey::survey;
use crate::model::Location;
use crate::name::Name;

/// A place where a stack starts, with the most that it can grow to.
pub(crate) struct Root {
    pub name: Name,
    pub kind: RootKind,
    pub package: String,
    pub location: Option<Location>,
    pub bytes: u64,
    /// The heaviest path, outermost frame first.
    pub path: Vec<Step>,
    /// Whether that path is not on the root's own stack, but in a thread or task that it starts.
    pub is_elsewhere: bool,
    /// The heaviest cycle through the user's code on any path.
    pub recursion: Option<Recursion>,
    /// The heaviest that stays inside dependencies.
    pub other_recursion: Option<Recursion>,
    pub gap: Option<Gap>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum RootKind {
    Main,
    Test,
    /// Building and polling a fn's future, or the async blocks in it.
    Future,
}

pub(crate) struct Step {
    pub frame: Rc<Frame>,
    /// The bytes of one time around, if a cycle starts here.
    pub level: Option<u64>,
}

#[derive(Clone)]
pub(crate) struct Frame {
    pub name: Name,
    /// Whether it is a closure in the fn that is named.
    pub is_closure: bool,
    /// Whether it polls the future that is named.
    pub is_async: bool,
    pub location: Option<Location>,
    /// `None` in precompiled code.
    pub bytes: Option<u64>,
    pub slots: Vec<Slot>,
    /// How many of the slots' bytes any one way through its branches uses.
    pub heaviest_arm: u64,
}

/// Room in a frame for one large value.
#[derive(Clone)]
pub(crate) struct Slot {
    pub size: u64,
    pub variable: Option<String>,
    /// The fn that returns the value.
    pub producer: Option<Name>,
    pub future: Option<Name>,
    pub location: Option<Location>,
}

pub(crate) struct Recursion {
    pub through: Rc<Frame>,
    /// The bytes of one time around.
    pub level: u64,
}

/// Code that the user's own calls, and that we cannot measure.
pub(crate) enum Gap {
    /// A fn in another language.
    Frameless(Rc<Frame>),
    /// A fn that calls through a pointer, for which the build has no target.
    OpenCall(Rc<Frame>),
}
