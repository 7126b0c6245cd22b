//! Guards against growth: the settings, the baseline file, and the check against both.

pub(crate) mod baseline;
pub(crate) mod check;
mod exceptions;
pub(crate) mod record;
pub(crate) mod settings;

#[cfg(test)]
mod tests;
