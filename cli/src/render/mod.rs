//! Turns results into text. Colours are always written; the output stream strips them if it must.

pub(crate) mod check;
pub(crate) mod explain;
mod finding;
pub(crate) mod fix;
pub(crate) mod github;
pub(crate) mod json;
pub(crate) mod mermaid;
mod remedy;
pub(crate) mod report;
pub(crate) mod stack;
pub(crate) mod text;
mod wording;

#[cfg(test)]
mod tests;
