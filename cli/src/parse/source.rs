//! Finds in a source file the two things that the compiler's output leaves out: where a fn's
//! signature is, and whether the user wrote an async block or a macro made it from the fn's body.

use std::sync::LazyLock;

use regex::Regex;

use crate::span::Span;

static FN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?-u:\b)fn +(?:r#)?([^ <(]+)").expect("a valid pattern"));

/// How many other fns can stand between a signature and the code we search from.
const NEARBY: usize = 8;

pub(crate) struct Source {
    lines: Vec<String>,
    /// In the order of their lines.
    signatures: Vec<Signature>,
}

struct Signature {
    line: usize,
    name: String,
}

impl Source {
    pub(crate) fn parse(text: &str) -> Source {
        // rustc counts columns from after a byte order mark.
        let text = text.trim_start_matches('\u{feff}');
        let lines: Vec<String> = text.lines().map(str::to_owned).collect();
        let signatures = (1..).zip(&lines).flat_map(|(line, text)| {
            FN.captures_iter(text).map(move |found| Signature {
                line,
                name: found[1].to_owned(),
            })
        });
        let signatures = signatures.collect();
        Source { lines, signatures }
    }

    pub(crate) fn starts_async_block(&self, span: &Span) -> bool {
        let Some(rest) = self.text_from(span).strip_prefix("async") else {
            return false;
        };
        // A macro can give its block the span of the `async` in `async fn`, or of `async_trait`.
        let rest = rest.trim_start();
        rest.is_empty()
            || ["{", "move", "|", "/"]
                .iter()
                .any(|next| rest.starts_with(next))
    }

    /// The line of the signature of the fn `name`, whose body or attribute is at `span`.
    pub(crate) fn signature_line(&self, name: &str, span: &Span) -> Option<usize> {
        let is_it = |found: &&Signature| found.name == name || found.name.starts_with('$');
        let is_attribute = self.line(span.line).trim_start().starts_with("#[");
        let passed = span.line.saturating_sub(usize::from(is_attribute));
        let next = self
            .signatures
            .partition_point(|found| found.line <= passed);
        let (before, after) = self.signatures.split_at(next);
        let found = match is_attribute {
            true => after.iter().take(NEARBY).find(is_it),
            false => before.iter().rev().take(NEARBY).find(is_it),
        };
        Some(found?.line)
    }

    /// Whether one of the attributes just above the signature on `line` mentions `name`.
    pub(crate) fn has_attribute(&self, line: usize, name: &str) -> bool {
        let above = (1..line).rev().map(|line| self.line(line).trim_start());
        above
            .take_while(|text| text.starts_with(['#', '/']))
            .any(|text| text.starts_with('#') && text.contains(name))
    }

    fn line(&self, line: usize) -> &str {
        let text = line.checked_sub(1).and_then(|index| self.lines.get(index));
        text.map_or("", String::as_str)
    }

    fn text_from(&self, span: &Span) -> &str {
        let line = self.line(span.line);
        let start = line.char_indices().nth(span.column.saturating_sub(1));
        start.map_or("", |(start, _)| &line[start..])
    }
}
