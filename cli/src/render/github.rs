//! A check's result as GitHub Actions workflow commands, which annotate a pull request.

use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf};

use super::check::{Outcome, summary};
use super::finding;
use super::text::Names;

/// GitHub wants paths from the root of the `repository`. It shows only a step's first ten errors,
/// and the findings come in order of seriousness.
pub(crate) fn render(outcome: &Outcome, workspace: &Path, repository: &Path) -> Vec<String> {
    let names = Names::of(outcome.program);
    let mut lines = Vec::new();
    for finding in &outcome.verdict.findings {
        let place = finding.cause.future.location.as_ref().map(|at| {
            let file = without_dots(&workspace.join(&*at.file));
            let file = file
                .strip_prefix(repository)
                .unwrap_or(&file)
                .display()
                .to_string();
            let file = escape_property(&file.replace(MAIN_SEPARATOR, "/"));
            format!("file={file},line={},", at.line)
        });
        let mut message = vec![finding::failure(&finding.cause, &names)];
        message.extend(finding::details(finding, &names));
        let (place, message) = (place.unwrap_or_default(), escape(&message.join("\n")));
        lines.push(format!("::error {place}title=Future too large::{message}"));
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
