//! The call graph, and the heaviest path through it.
//!
//! [`graph`] joins the crates' code. [`direct`] follows calls by name. [`indirect`] strings such
//! stretches together at calls through `pointers`, and [`heaviest`] picks the deepest string.

pub(super) mod direct;
pub(super) mod doubts;
pub(super) mod graph;
mod group;
pub(super) mod heaviest;
pub(super) mod indirect;
pub(super) mod node;
mod pointers;
