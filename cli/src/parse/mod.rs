//! Turns the compiler's text, and the little we need of the sources, into values.
//!
//! Nothing here reads a file or knows what the values are for.

pub(crate) mod digest;
pub(crate) mod flow;
pub(crate) mod instances;
pub(crate) mod layouts;
pub(crate) mod outline;
pub(crate) mod scan;
pub(crate) mod source;
pub(crate) mod ty_reader;

#[cfg(test)]
mod tests;
