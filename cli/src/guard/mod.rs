//! Guards against growth: the settings, the baseline file, and the check against both.

pub(crate) mod baseline;
pub(crate) mod check;
mod entries;
mod exceptions;
pub(crate) mod record;
pub(crate) mod settings;

#[cfg(test)]
mod tests;

use anyhow::{Result, bail};

use crate::model::Program;

/// How many futures there are to guard. Fails where a guard could pass for want of seeing them.
pub(crate) fn count_futures(program: &Program) -> Result<usize> {
    if let Some(folder) = program.undescribed.first() {
        bail!(
            "cannot bound generic fns without the MIR dumps in {}; if deleting that folder does \
             not help, this compiler needs a newer cargo-future-size",
            folder.display()
        );
    }
    match program.listed().len() {
        0 => bail!(
            "the selected packages have no futures to guard; try --workspace or --all-targets"
        ),
        total => Ok(total),
    }
}
