//! Reads the output of `-Zprint-mono-items`: the fns that a crate instantiates.

use super::scan::last_name;

pub(super) const PREFIX: &str = "MONO_ITEM fn ";

/// Each instantiated fn's own name, and its path as printed.
pub(crate) fn parse(text: &str) -> impl Iterator<Item = (&str, &str)> {
    text.lines().filter_map(|line| {
        let (path, _) = line.split_once(PREFIX)?.1.rsplit_once(" @@")?;
        Some((last_name(path), path))
    })
}
