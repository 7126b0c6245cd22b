//! Futures on the heap.

mod boxed;
#[cfg(feature = "std")]
mod cache;
mod inline;
mod memory;

pub use boxed::{Boxed, always, boxed, pin_box};
pub use inline::Inline;

/// Frees the memory that the calling thread has kept from dropped boxes, at most 256 KiB. Without
/// the `std` feature none is kept.
///
/// A thread does this by itself when it ends. Call it before a leak check, since a heap profiler
/// counts that memory as live, or when a worker goes idle. Boxing goes on working afterwards.
///
/// ```
/// drop(future_size::boxed(|| async {}));
/// future_size::clear_thread_cache();
/// ```
pub fn clear_thread_cache() {
    #[cfg(feature = "std")]
    cache::clear();
}
