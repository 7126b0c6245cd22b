//! The call graph, and the heaviest path through it.
//!
//! [`graph`] joins the crates' code. [`direct`] follows calls by name. [`indirect`] strings such
//! stretches together at calls through `pointers` and at `callbacks`, and [`heaviest`] picks the
//! deepest string.

mod callbacks;
pub(super) mod direct;
pub(super) mod doubts;
pub(super) mod graph;
mod group;
pub(super) mod heaviest;
pub(super) mod indirect;
pub(super) mod node;
mod place;
mod pointers;
