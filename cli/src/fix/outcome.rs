//! What `fix` has to tell.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::dependency::Dependency;
use crate::analysis::advice::Advice;
use crate::analysis::plan::Step;
use crate::analysis::remedy::Remedy;
use crate::model::Location;
use crate::name::Name;

pub(crate) struct Outcome {
    pub target: u64,
    pub mode: Mode,
    pub edits: Vec<Made>,
    /// The fns that were over the target or are now, largest first.
    pub sizes: Vec<Resized>,
    /// The largest of those that are still over.
    pub left: Vec<Left>,
    pub rejected: Vec<Rejected>,
    /// The packages that the edits need the library in, and that lack it.
    pub undeclared: BTreeSet<Dependency>,
    /// Those that could have had boxes, if the library had its feature for them.
    pub without_boxes: BTreeSet<Dependency>,
    /// The files that could have had edits, if git did not ignore them.
    pub ignored: Vec<PathBuf>,
    /// The fns whose bodies could not be read, so that the plan may not be the best.
    pub unread: Vec<Name>,
    pub measurements: usize,
}

pub(crate) enum Mode {
    Applied {
        /// Whether some target did not compile without the edits, so that they are untried there.
        was_broken: bool,
    },
    /// Nothing was written, and the sizes afterwards are predictions.
    DryRun { diff: String },
}

pub(crate) struct Made {
    pub step: Step,
    pub code: String,
    /// In the edited file.
    pub location: Location,
}

pub(crate) struct Resized {
    pub name: Name,
    pub before: u64,
    pub after: u64,
}

pub(crate) struct Left {
    pub name: Name,
    pub location: Option<Location>,
    pub size: u64,
    pub advice: Option<Advice>,
    /// Whether boxes are forbidden, and nothing else is known to help.
    pub needs_box: bool,
}

pub(crate) struct Rejected {
    pub remedy: Remedy,
    /// The compiler's message. `None` if it compiled and did nothing.
    pub error: Option<String>,
}

impl Outcome {
    pub(crate) fn still_over(&self) -> usize {
        self.sizes
            .iter()
            .filter(|it| it.after > self.target)
            .count()
    }
}
