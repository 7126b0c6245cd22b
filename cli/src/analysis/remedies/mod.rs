//! Finds the remedies that a future allows: only those that keep its behaviour, and that the user
//! can carry out. A file for each kind of thing that takes up room.

mod arguments;
pub(crate) mod destructors;
mod futures;
mod locals;
mod moves;

/// Smaller values are not worth a change.
pub(super) const SMALLEST_VALUE: u64 = 64;
