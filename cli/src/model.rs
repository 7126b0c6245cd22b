//! What we know of a program's futures. Linking builds it; analysis and rendering only read it.

use std::collections::BTreeSet;
use std::fmt::{self, Display, Formatter};
use std::ops::Index;
use std::path::PathBuf;
use std::sync::Arc;

use crate::name::Name;
use crate::span::Span;
use crate::ty::Type;

#[derive(Debug, Default)]
pub(crate) struct Program {
    /// Each after the futures that it holds.
    pub futures: Vec<Future>,
    /// The output folders of selected crates that have a MIR dump which we cannot read.
    pub undescribed: BTreeSet<PathBuf>,
    pub pointer_size: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct FutureId(pub usize);

/// One instantiation of an async fn, block or closure, or of another future of the user's.
#[derive(Debug, Default)]
pub(crate) struct Future {
    pub id: FutureId,
    pub name: Name,
    /// The selected package that defines it; `None` in a dependency.
    pub package: Option<String>,
    pub location: Option<Location>,
    pub size: u64,
    /// Whether it is generic and not instantiated, so that its sizes are only lower bounds.
    pub is_bound: bool,
    pub align: u64,
    pub slots: Vec<Slot>,
    /// The state before the first poll.
    pub start: State,
    /// A state for each await.
    pub states: Vec<State>,
    /// The block that a macro moved the user's code into, if this only wraps it.
    pub body: Option<FutureId>,
    /// Whether it is another's `body`, and so is shown as part of that one.
    pub is_folded: bool,
    /// What callers get, if a macro makes the fn return something other than this.
    pub handle: Option<Handle>,
    /// The static memory that embassy sets aside for it, if it is a task.
    pub pool: Option<Pool>,
    pub dump: Option<PathBuf>,
    /// Whether it is shown only as part of others, or is private under `--public`.
    pub is_unlisted: bool,
    /// The modules and types in its path, which can tell it from a namesake: `f<a::Id>`, `f<b::Id>`.
    pub qualifier: String,
    /// Whether its printed name did not lead straight to a dump, as after `pub use a as b`.
    pub is_obscure: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Pool {
    pub tasks: u64,
    pub size: u64,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Handle {
    pub size: u64,
    /// Whether the future is on the heap, as opposed to inside the handle.
    pub is_box: bool,
}

/// Room in a future for one value.
#[derive(Debug)]
pub(crate) struct Slot {
    pub name: String,
    pub kind: SlotKind,
    /// With full paths, and with the arguments of this instantiation.
    pub ty: Option<Type>,
    pub size: u64,
    pub location: Option<Location>,
    /// The futures stored in the value, not behind a pointer.
    pub futures: Vec<FutureId>,
    /// Its index among the saved locals of the MIR dump.
    pub saved: Option<usize>,
    /// Its position among the arguments or captured variables.
    pub capture: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum SlotKind {
    /// An argument or a captured variable. Its room is never reused.
    Captured,
    Local,
    Temporary,
    Awaited,
    /// Says whether a value that may have been moved still needs dropping.
    DropFlag,
}

#[derive(Debug, Default)]
pub(crate) struct State {
    pub location: Option<Location>,
    /// Where its last byte ends, before rounding up to the alignment.
    pub end: u64,
    /// Indices of the slots that hold a value.
    pub live: Vec<usize>,
    /// Indices of slots that only other states use, but that this one cannot overlap.
    pub reserved: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Location {
    pub file: Arc<str>,
    pub line: usize,
}

impl Program {
    /// The selected packages' futures, largest first.
    pub(crate) fn listed(&self) -> Vec<&Future> {
        self.largest_first(Future::is_listed)
    }

    /// The futures of dependencies that the selected packages use, largest first.
    pub(crate) fn foreign(&self) -> Vec<&Future> {
        self.largest_first(|future| !future.is_own() && !future.is_folded && !future.is_unlisted)
    }

    fn largest_first(&self, is_wanted: fn(&Future) -> bool) -> Vec<&Future> {
        let mut futures: Vec<_> = self.futures.iter().filter(|f| is_wanted(f)).collect();
        futures.sort_by_cached_key(|future| future.order());
        futures
    }

    /// `future`, then the blocks that macros moved its code into, outermost first.
    pub(crate) fn layers<'a>(&'a self, future: &'a Future) -> impl Iterator<Item = &'a Future> {
        std::iter::successors(Some(future), |layer| layer.body.map(|id| &self[id]))
    }
}

impl Index<FutureId> for Program {
    type Output = Future;

    fn index(&self, id: FutureId) -> &Future {
        &self.futures[id.0]
    }
}

impl Future {
    pub(crate) fn is_own(&self) -> bool {
        self.package.is_some()
    }

    /// The size of what its fn returns.
    pub(crate) fn returns(&self) -> u64 {
        self.handle.map_or(self.size, |handle| handle.size)
    }

    /// The size that limits apply to. The room of `#[auto_box(inline = ..)]` can be the larger.
    pub(crate) fn guarded_size(&self) -> u64 {
        self.size.max(self.returns())
    }

    pub(crate) fn is_listed(&self) -> bool {
        self.is_own() && !self.is_folded && !self.is_unlisted
    }

    /// A key that sorts the largest first, and is the same on every machine.
    pub(crate) fn order(&self) -> impl Ord + use<> {
        let size = std::cmp::Reverse(self.size);
        (
            size,
            self.name.to_string(),
            self.location.clone(),
            self.qualifier.clone(),
        )
    }

    /// The first of the states that set the size.
    pub(crate) fn largest_state(&self) -> &State {
        let largest = self.states.iter().rev().max_by_key(|state| state.end);
        largest.unwrap_or(&self.start)
    }
}

impl Slot {
    /// Its type as a user writes it.
    pub(crate) fn type_name(&self) -> Option<String> {
        self.ty.as_ref().map(|ty| ty.short().to_string())
    }
}

impl State {
    /// Indices of all the slots that take up its bytes.
    pub(crate) fn slots(&self) -> impl Iterator<Item = usize> {
        self.live.iter().chain(&self.reserved).copied()
    }
}

impl From<&Span> for Location {
    fn from(span: &Span) -> Location {
        let (file, line) = (span.file.clone(), span.line);
        Location { file, line }
    }
}

impl Display for Location {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}
