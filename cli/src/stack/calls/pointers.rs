//! Which fns a call through a pointer can reach.
//!
//! The two must agree in signature, in their place in a vtable, and in what they are for.

use super::node::{Defined, Origin, What};
use crate::stack::code::{IndirectCall, Signature, Table};

/// A crate that runs tasks through a table of fn pointers, all much alike in signature.
struct Executor {
    krate: &'static str,
    /// The fn in the table that polls the task.
    poll: &'static str,
    /// How the name of the fn that calls it starts.
    caller: &'static str,
}

const EXECUTORS: [Executor; 3] = [
    Executor {
        krate: "tokio",
        poll: "poll",
        caller: "poll",
    },
    Executor {
        krate: "async_task",
        poll: "run",
        caller: "run",
    },
    Executor {
        krate: "embassy_executor",
        poll: "poll",
        caller: "{closure",
    },
];

/// The fns in `core` that call through a waker's table, which is no vtable.
const WAKER_CALLS: [&str; 4] = ["wake", "wake_by_ref", "clone", "drop"];

/// In the name of the closure that a new thread starts with.
const THREAD_START: &str = "spawn_unchecked";

/// The fn that drops a thread-local value.
const THREAD_END: &str = "destroy";

/// In the name of a task that tokio runs on a thread apart, as it does its workers.
const BLOCKING_TASK: &str = "BlockingTask";

/// A fn as a pointer leads to it, or the fns that a call may reach.
#[derive(Clone, Copy, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub(crate) struct Target {
    /// `None` for a precompiled fn that is in no vtable: nearly all are for formatting.
    pub signature: Option<Signature>,
    pub purpose: Purpose,
    /// Its place in a vtable. A call without one may reach any.
    offset: Option<u32>,
}

#[derive(Clone, Copy, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub(crate) enum Purpose {
    /// A plain fn pointer.
    Function,
    /// Dropping a `dyn` value.
    Drop,
    /// Polling a `dyn Future` or the like.
    Poll,
    /// Any other method of a `dyn` value.
    Method,
    Waker,
    /// Polling an executor's task.
    Task,
    /// Anything else that an executor does to a task.
    Scheduling,
    /// The start or end of a thread, which nothing on this stack calls.
    Thread,
}

impl Target {
    /// What a pointer to `what` may be for. A precompiled fn has only its `declared` signature.
    pub(crate) fn of_pointer(what: What, declared: Option<Signature>, table: Table) -> Vec<Target> {
        let (origin, signature) = match what {
            What::Function(defined) => (defined.origin(), Some(defined.function.signature)),
            _ => (
                Origin::default(),
                declared.filter(|_| matches!(table, Table::Vtable(_))),
            ),
        };
        let mentions = |part| what.mangled().is_some_and(|name| name.contains(part));
        let purposes: &[Purpose] = match (table, executor(origin)) {
            (Table::Vtable(0), _) => &[Purpose::Drop],
            (Table::Vtable(_), _) if origin.is_async() || origin.name.starts_with("poll") => {
                &[Purpose::Poll]
            }
            (Table::Vtable(_), _) if mentions(THREAD_START) => &[Purpose::Thread],
            (Table::Vtable(_), _) => &[Purpose::Method],
            (_, Some(executor)) if origin.name == executor.poll && mentions(BLOCKING_TASK) => {
                &[Purpose::Thread]
            }
            (_, Some(executor)) if origin.name == executor.poll => &[Purpose::Task],
            _ if origin.is_std() && origin.name == THREAD_END => &[Purpose::Thread],
            (Table::Waker, Some(_)) => &[Purpose::Waker],
            (Table::Waker, None) => &[Purpose::Waker, Purpose::Function],
            (Table::Other, Some(_)) => &[Purpose::Scheduling],
            (Table::Other, None) => &[Purpose::Function],
        };
        let offset = match table {
            Table::Vtable(offset) => Some(offset),
            _ => None,
        };
        purposes
            .iter()
            .map(|&purpose| Target {
                signature,
                purpose,
                offset,
            })
            .collect()
    }

    /// What `call` may reach, the likeliest first.
    pub(crate) fn of_call(call: &IndirectCall, caller: Defined) -> Vec<Target> {
        let origin = caller.origin_of(call.source.as_ref());
        let is_std = origin.is_std();
        let in_vtable: &[Purpose] = match origin.name {
            _ if call.offset == Some(0) && call.is_virtual => &[Purpose::Drop],
            _ if origin.is_drop_glue() => &[Purpose::Drop],
            name if is_std && name.starts_with("poll") => &[Purpose::Poll],
            _ if is_std || origin.is_async() => &[Purpose::Method],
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
        let plain = |purpose| vec![target(purpose, None)];
        match executor(origin) {
            _ if call.is_virtual => virtuals.collect(),
            Some(executor) if origin.name.starts_with(executor.caller) => plain(Purpose::Task),
            Some(_) => plain(Purpose::Scheduling),
            None if is_std && WAKER_CALLS.contains(&origin.name) => plain(Purpose::Waker),
            // An optimiser that moves a load forgets that it was from a vtable.
            None if caller.code.is_optimised => plain(Purpose::Function)
                .into_iter()
                .chain(virtuals)
                .collect(),
            None => plain(Purpose::Function),
        }
    }

    /// Sorts before all that it admits.
    pub(crate) fn anywhere(self) -> Target {
        Target {
            offset: None,
            ..self
        }
    }

    pub(crate) fn with_purpose(self, purpose: Purpose) -> Target {
        Target { purpose, ..self }
    }

    pub(crate) fn admits(&self, other: &Target) -> bool {
        (self.signature, self.purpose) == (other.signature, other.purpose)
            && self
                .offset
                .is_none_or(|offset| other.offset == Some(offset))
    }
}

/// Which of tokio's runtimes some code sets up. Its `block_on` has the code for all of them.
#[derive(Clone, Copy, Default)]
pub(crate) struct Runtimes {
    has_workers: bool,
    has_local_tasks: bool,
}

impl Runtimes {
    pub(crate) fn set_up_by(function: Defined) -> Runtimes {
        let Origin { krate, name } = function.origin();
        let is_local =
            || name == "new_current_thread" || function.function.mangled.contains("8LocalSet");
        Runtimes {
            has_workers: krate == "tokio" && name == "new_multi_thread",
            has_local_tasks: krate == "tokio" && is_local(),
        }
    }

    pub(crate) fn add(&mut self, other: Runtimes) {
        self.has_workers |= other.has_workers;
        self.has_local_tasks |= other.has_local_tasks;
    }

    /// Whether its tasks all run on other threads.
    pub(crate) fn has_only_workers(self) -> bool {
        self.has_workers && !self.has_local_tasks
    }
}

fn executor(origin: Origin) -> Option<&'static Executor> {
    EXECUTORS
        .iter()
        .find(|executor| executor.krate == origin.krate)
}
