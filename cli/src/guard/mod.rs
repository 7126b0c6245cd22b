//! Guards against growth: the settings, the baseline file, and the check against both.

pub(crate) mod baseline;
pub(crate) mod check;
mod exceptions;
pub(crate) mod record;
pub(crate) mod settings;

#[cfg(test)]
mod tests;

use anyhow::{Result, bail};

use crate::model::Program;

/// How many futures there are. A guard over none would always pass.
pub(crate) fn count_futures(program: &Program) -> Result<usize> {
    match program.listed().len() {
        0 => bail!(
            "the selected packages have no futures to guard; try --workspace or --all-targets"
        ),
        total => Ok(total),
    }
}
