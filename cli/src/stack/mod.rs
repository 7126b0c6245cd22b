//! How much stack a program needs, and which frames take it.
//!
//! [`ir`] condenses each crate's generated code into [`code`]. [`survey()`] finds the `roots` in it,
//! follows their `calls`, and gives the types below. [`limit`] guards those, and [`advice`] cures.

pub(crate) mod advice;
mod calls;
pub(crate) mod code;
pub(crate) mod complete;
pub(crate) mod filling;
mod held;
pub(crate) mod ir;
pub(crate) mod limit;
pub(crate) mod lookup;
mod names;
mod roots;
mod survey;

use std::rc::Rc;

use self::limit::Limit;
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
    /// Whether that path starts not at the root, but in a thread, task or callback that it sets up.
    pub is_elsewhere: bool,
    /// The heaviest cycle through the user's code on any path.
    pub recursion: Option<Recursion>,
    /// The heaviest that stays inside dependencies.
    pub other_recursion: Option<Recursion>,
    pub gap: Option<Gap>,
    /// Those on other paths that would be too large even if the heaviest were cured.
    pub other_large_frames: Vec<Rc<Frame>>,
    pub limit: Option<Limit>,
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
    /// The future that it holds, where that is known.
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
    /// The root itself, which is generic and has no instantiation.
    Generic,
}

impl Root {
    /// A need that no common stack comes close to overflowing with.
    pub(crate) const HARMLESS: u64 = 256 * 1024;
}

impl Step {
    pub(crate) fn bytes(&self) -> u64 {
        self.frame.bytes.unwrap_or(0)
    }
}

impl Frame {
    /// What follows its name.
    pub(crate) fn suffix(&self) -> &str {
        if self.is_closure { "::{closure}" } else { "" }
    }
}
