//! Which fns a call through a pointer can reach.
//!
//! The two must agree in signature, in their place in a vtable, and in what they are for.

use super::code::{IndirectCall, Signature};
use super::graph::{Defined, Origin, What};

/// Each executor's crate, and the name of the fns there that run a task: the one in a task's table,
/// and the one that calls it. By their signature alone they would pass for a waker's.
const EXECUTORS: [(&str, &str); 3] = [
    ("tokio", "poll"),
    ("async_task", "run"),
    ("embassy_executor", "poll"),
];

/// The fns in `core` that call through a waker's table, which is no vtable.
const WAKER_CALLS: [&str; 4] = ["wake", "wake_by_ref", "clone", "drop"];

/// In the name of the closure that a new thread starts with.
const THREAD_START: &str = "spawn_unchecked";

/// A fn as a pointer leads to it, or the fns that a call may reach.
#[derive(Clone, Copy, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub(super) struct Target {
    /// `None` for a precompiled fn.
    pub signature: Option<Signature>,
    pub purpose: Purpose,
    /// Its place in a vtable. A call without one may reach any.
    offset: Option<u32>,
}

#[derive(Clone, Copy, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub(super) enum Purpose {
    /// A plain fn pointer.
    Function,
    /// Dropping a `dyn` value.
    Drop,
    /// Polling a `dyn Future` or the like.
    Poll,
    /// Any other method of a `dyn` value.
    Method,
    Task,
    Thread,
}

impl Target {
    /// `offset` is its place in the vtable that mentions it.
    pub(super) fn new(what: What, offset: Option<u32>) -> Target {
        let (origin, signature) = match what {
            What::Function(defined) => (defined.origin(), Some(defined.function.signature)),
            _ => Default::default(),
        };
        let purpose = match offset {
            None if runs_task(origin) => Purpose::Task,
            None => Purpose::Function,
            Some(0) => Purpose::Drop,
            Some(_) if origin.is_async() || origin.name.starts_with("poll") => Purpose::Poll,
            Some(_)
                if what
                    .mangled()
                    .is_some_and(|name| name.contains(THREAD_START)) =>
            {
                Purpose::Thread
            }
            Some(_) => Purpose::Method,
        };
        Target {
            signature,
            purpose,
            offset,
        }
    }

    /// What `call` may reach, the likeliest first.
    pub(super) fn of_call(call: &IndirectCall, caller: Defined) -> Vec<Target> {
        let origin = caller.origin_of(call.source.as_ref());
        let is_std = origin.is_std();
        let in_vtable: &[Purpose] = match origin.name {
            _ if call.offset == Some(0) && call.is_virtual => &[Purpose::Drop],
            _ if origin.is_drop_glue() => &[Purpose::Drop],
            name if is_std && name.starts_with("poll") => &[Purpose::Poll],
            _ if is_std => &[Purpose::Method],
            _ => &[Purpose::Method, Purpose::Poll],
        };
        let target = |purpose, offset| Target {
            signature: Some(call.signature),
            purpose,
            offset,
        };
        let virtuals = in_vtable
            .iter()
            .map(|purpose| target(*purpose, call.offset));
        let is_executor = EXECUTORS.iter().any(|(krate, _)| *krate == origin.krate);
        let is_waker = is_std && WAKER_CALLS.contains(&origin.name);
        let plain = target(Purpose::Function, None);
        if call.is_virtual {
            virtuals.collect()
        } else if runs_task(origin) || (is_executor && origin.name.starts_with("{closure")) {
            vec![target(Purpose::Task, None)]
        } else if caller.code.is_optimised && !is_executor && !is_waker {
            // An optimiser that moves a load forgets that it was from a vtable.
            [plain].into_iter().chain(virtuals).collect()
        } else {
            vec![plain]
        }
    }

    /// Sorts before all that it admits.
    pub(super) fn anywhere(self) -> Target {
        Target {
            offset: None,
            ..self
        }
    }

    pub(super) fn with_purpose(self, purpose: Purpose) -> Target {
        Target { purpose, ..self }
    }

    pub(super) fn admits(&self, other: &Target) -> bool {
        (self.signature, self.purpose) == (other.signature, other.purpose)
            && self
                .offset
                .is_none_or(|offset| other.offset == Some(offset))
    }
}

fn runs_task(origin: Origin) -> bool {
    EXECUTORS.contains(&(origin.krate, origin.name))
}
