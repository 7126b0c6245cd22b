//! Tries edits out on the real files.

use anyhow::Result;

use super::compile::Complaints;
use super::files::Files;
use super::patch::{Edit, patches};
use crate::collect::Project;

pub(super) struct Trial<'a> {
    project: &'a Project<'a>,
    files: Files,
    /// What the code drew without edits. Needed only if it draws any with them.
    before: Option<Complaints>,
}

/// An edit that does not compile, by its index, with the compiler's message.
pub(super) struct Culprit {
    pub index: usize,
    pub error: String,
}

impl<'a> Trial<'a> {
    pub(super) fn new(project: &'a Project<'a>) -> Result<Self> {
        let (files, before) = (Files::new()?, None);
        Ok(Trial {
            project,
            files,
            before,
        })
    }

    /// Leaves `edits` on disk if they compile. Otherwise finds the first that does not, by halves.
    pub(super) fn apply(&mut self, edits: &[Edit]) -> Result<Result<(), Culprit>> {
        let Some(mut error) = self.complaint(edits)? else {
            self.files.write(&patches(edits)?)?;
            return Ok(Ok(()));
        };
        let (mut good, mut bad) = (0, edits.len());
        while bad - good > 1 {
            let middle = good.midpoint(bad);
            match self.complaint(&edits[..middle])? {
                Some(earlier) => (bad, error) = (middle, earlier),
                None => good = middle,
            }
        }
        Ok(Err(Culprit { index: good, error }))
    }

    pub(super) fn was_broken(&self) -> bool {
        self.before.as_ref().is_some_and(Complaints::has_failed)
    }

    pub(super) fn keep(self, edits: &[Edit]) -> Result<()> {
        self.files.keep(&patches(edits)?)
    }

    fn complaint(&mut self, edits: &[Edit]) -> Result<Option<String>> {
        let now = self.check(edits)?;
        if self.before.is_none() && !now.is_empty() {
            self.before = Some(self.check(&[])?);
        }
        Ok(self
            .before
            .as_ref()
            .and_then(|before| now.new_since(before)))
    }

    fn check(&self, edits: &[Edit]) -> Result<Complaints> {
        self.files.write(&patches(edits)?)?;
        Complaints::of(self.project)
    }
}
