//! What the tests and benchmarks share.

pub mod allocator;
pub mod events;
pub mod scratch;

use std::pin::Pin;
use std::task::{Context, Poll, Waker};

pub fn poll_once<F: Future + ?Sized>(future: Pin<&mut F>) -> Poll<F::Output> {
    future.poll(&mut Context::from_waker(Waker::noop()))
}

/// Runs `work` on a new thread, whose cache of blocks starts empty and is freed before this returns.
pub fn on_new_thread<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    // Unlike the end of a scope, `join` waits for the thread's destructors.
    std::thread::scope(|scope| scope.spawn(work).join().unwrap())
}

/// The manual's examples run as doctests.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../../docs/size-budget.md")]
    struct SizeBudget;

    #[doc = include_str!("../../docs/auto-box.md")]
    struct AutoBox;

    #[doc = include_str!("../../docs/compact.md")]
    struct Compact;
}
