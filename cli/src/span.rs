//! Source ranges as MIR dumps print them.

use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Span {
    /// Relative to the workspace's root for its members, otherwise absolute.
    pub file: Arc<str>,
    pub line: usize,
    pub column: usize,
    pub end_line: usize,
    pub end_column: usize,
}

impl Span {
    /// Reads `src/lib.rs:3:5: 4:11` from its end, as the path can hold colons and spaces.
    pub(crate) fn parse(text: &str) -> Option<Span> {
        let (start, end) = text.rsplit_once(": ")?;
        let (start, column) = start.rsplit_once(':')?;
        let (file, line) = start.rsplit_once(':')?;
        let (end_line, end_column) = end.split_once(':')?;
        Some(Span {
            file: file.into(),
            line: line.parse().ok()?,
            column: column.parse().ok()?,
            end_line: end_line.parse().ok()?,
            end_column: end_column.parse().ok()?,
        })
    }
}
