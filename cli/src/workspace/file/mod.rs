//! One source file: where its fns and macros are.

mod index;

use std::ops::{Range, RangeInclusive};
use std::path::PathBuf;

use self::index::index;
use crate::analysis::code::Signature;
use crate::span::Span;

/// Generators say so within this many lines.
const HEADER_LINES: usize = 5;

pub(crate) struct SourceFile {
    /// With all links resolved.
    pub path: PathBuf,
    pub text: String,
    line_starts: Vec<usize>,
    /// Each before those inside it.
    fns: Vec<FnItem>,
    /// The definitions of macros, and what other macros are given that we cannot read.
    opaque: Vec<Range<usize>>,
}

struct FnItem {
    name: String,
    lines: RangeInclusive<usize>,
    /// The offset of its first token after the attributes.
    start: usize,
    /// The line of the async block that is its result, if it is a plain fn that ends in one.
    returned_block: Option<usize>,
    signature: Signature,
}

impl SourceFile {
    pub(super) fn parse(path: PathBuf, text: String) -> SourceFile {
        // Both rustc and syn count columns from after a byte order mark.
        let first = text.len() - text.trim_start_matches('\u{feff}').len();
        let later = text.match_indices('\n').map(|(at, _)| at + 1);
        let mut file = SourceFile {
            path,
            line_starts: [first].into_iter().chain(later).collect(),
            text,
            fns: Vec::new(),
            opaque: Vec::new(),
        };
        match syn::parse_file(&file.text) {
            Ok(syntax) => index(&mut file, &syntax),
            Err(_) => file.opaque.push(0..file.text.len()),
        }
        file
    }

    pub(super) fn is_generated(&self) -> bool {
        let mut header = self.text.lines().take(HEADER_LINES).map(str::to_lowercase);
        header.any(|line| line.contains("@generated") || line.contains("do not edit"))
    }

    pub(crate) fn is_read_only(&self) -> bool {
        fs_err::metadata(&self.path).is_ok_and(|it| it.permissions().readonly())
    }

    /// With its line end.
    pub(crate) fn line(&self, line: usize) -> &str {
        let rest = self.offset(line, 0).map_or("", |start| &self.text[start..]);
        rest.split_inclusive('\n').next().unwrap_or_default()
    }

    pub(crate) fn line_start(&self, offset: usize) -> usize {
        self.line_starts[self.line_starts.partition_point(|start| *start <= offset) - 1]
    }

    pub(crate) fn range(&self, span: &Span) -> Option<Range<usize>> {
        let start = self.offset(span.line, span.column.checked_sub(1)?)?;
        let end = self.offset(span.end_line, span.end_column.checked_sub(1)?)?;
        (start <= end).then_some(start..end)
    }

    /// Whether an edit there changes one piece of code, in a known way.
    pub(crate) fn is_plain_code(&self, offset: usize) -> bool {
        !self.opaque.iter().any(|range| range.contains(&offset))
    }

    /// Where an attribute goes on the fn `name` at `line`.
    pub(crate) fn fn_start(&self, name: &str, line: usize) -> Option<usize> {
        Some(self.fn_at(name, line)?.start)
    }

    /// Of a fn in the user's own macro we know only its line.
    pub(super) fn signature(&self, name: &str, line: usize) -> Option<Signature> {
        let in_macro = || {
            let at = self.line(line).find("async fn ")?;
            (!self.is_plain_code(self.offset(line, 0)? + at)).then_some(Signature {
                line,
                is_async: true,
                is_of_trait: true,
                ..Signature::default()
            })
        };
        self.fn_at(name, line)
            .map(|it| it.signature)
            .or_else(in_macro)
    }

    /// That of the plain fn `name`, if it returns the async block at `line`.
    pub(super) fn returning(&self, name: &str, line: usize) -> Option<Signature> {
        let item = self.fn_at(name, line)?;
        (item.returned_block == Some(line)).then_some(item.signature)
    }

    fn fn_at(&self, name: &str, line: usize) -> Option<&FnItem> {
        self.fns
            .iter()
            .rfind(|it| it.lines.contains(&line) && it.name == name)
    }

    /// `column` counts characters, from 0.
    fn offset(&self, line: usize, column: usize) -> Option<usize> {
        let start = *self.line_starts.get(line.checked_sub(1)?)?;
        let offsets = self.text[start..].char_indices().map(|(at, _)| start + at);
        offsets.chain([self.text.len()]).nth(column)
    }
}
