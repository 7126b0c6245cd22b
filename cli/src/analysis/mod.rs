//! Answers questions about a [`Program`](crate::model::Program). Needs no compiler and no files:
//! what it must know of the code, it asks a [`Code`](code::Code).

pub(crate) mod advice;
pub(crate) mod advisor;
pub(crate) mod allocations;
pub(crate) mod code;
pub(crate) mod contents;
pub(crate) mod culprits;
pub(crate) mod explain;
mod forecast;
mod graph;
mod liveness;
pub(crate) mod lookup;
pub(crate) mod plan;
pub(crate) mod remedies;
pub(crate) mod remedy;
pub(crate) mod resize;
pub(crate) mod routes;

#[cfg(test)]
pub(crate) mod sample;
#[cfg(test)]
mod tests;
