//! Answers questions about a [`Program`](crate::model::Program). Needs no compiler and no files.

pub(crate) mod advice;
pub(crate) mod contents;
pub(crate) mod culprits;
pub(crate) mod explain;
mod liveness;
pub(crate) mod lookup;
pub(crate) mod resize;

#[cfg(test)]
pub(crate) mod sample;
#[cfg(test)]
mod tests;
