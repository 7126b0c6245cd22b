//! Futures on the heap.

mod block;
mod boxed;
#[cfg(feature = "std")]
mod cache;
mod inline;

pub use boxed::{Boxed, always, boxed, pin_box};
#[cfg(feature = "std")]
pub use cache::clear_thread_cache;
pub use inline::Inline;
