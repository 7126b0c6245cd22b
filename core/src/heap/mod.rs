//! Futures on the heap. All of the crate's unsafe code is in this module.

mod block;
mod boxed;
#[cfg(feature = "std")]
mod cache;
mod inline;

pub use boxed::{Boxed, always, boxed, pin_box};
#[cfg(feature = "std")]
pub use cache::clear_thread_cache;
pub use inline::Inline;
