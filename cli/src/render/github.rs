//! A guard's result as GitHub Actions workflow commands, which annotate a pull request.

use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf};

use super::check::{Outcome, summary};
use super::finding;
use super::text::Names;
use crate::model::Location;

/// GitHub wants paths from the root of the repository.
pub(crate) struct Checkout<'a> {
    pub workspace: &'a Path,
    pub repository: &'a Path,
}

impl Checkout<'_> {
    pub(super) fn error(&self, title: &str, location: Option<&Location>, message: &str) -> String {
        let place = location.map(|at| {
            let file = without_dots(&self.workspace.join(&*at.file));
            let file = file
                .strip_prefix(self.repository)
                .unwrap_or(&file)
                .display()
                .to_string();
            let file = escape_property(&file.replace(MAIN_SEPARATOR, "/"));
            format!("file={file},line={},", at.line)
        });
        let (place, message) = (place.unwrap_or_default(), escape(message));
        format!("::error {place}title={title}::{message}")
    }
}

/// GitHub shows only a step's first ten errors, and the findings come in order of seriousness.
pub(crate) fn render(outcome: &Outcome, checkout: &Checkout) -> Vec<String> {
    let names = Names::of(outcome.program);
    let mut lines = Vec::new();
    for finding in &outcome.verdict.findings {
        let mut message = vec![finding::failure(&finding.cause, &names)];
        message.extend(finding::details(finding, &names));
        let location = finding.cause.future.location.as_ref();
        lines.push(checkout.error("Future too large", location, &message.join("\n")));
    }
    lines.extend(
        outcome
            .notes
            .iter()
            .map(|note| format!("::notice::{}", escape(note))),
    );
    lines.push(summary(outcome));
    lines
}

/// A module with a `#[path]` can be at `src/../../shared.rs`.
fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in path.components() {
        if component != Component::ParentDir || !plain.pop() {
            plain.push(component);
        }
    }
    plain
}

fn escape(text: &str) -> String {
    text.replace('%', "%25")
        .replace('\r', "%0D")
        .replace('\n', "%0A")
}

fn escape_property(text: &str) -> String {
    escape(text).replace(':', "%3A").replace(',', "%2C")
}
