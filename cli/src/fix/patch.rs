//! Turns remedies into insertions in source files. An edit only ever inserts, so that it can be
//! taken out again whatever else has happened to the file.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;
use std::rc::Rc;

use anyhow::Result;
use rustfix::{CodeFix, LinePosition, LineRange, Replacement, Snippet, Solution};
use similar::TextDiff;

use super::dependency::Dependency;
use super::tracking::moved;
use crate::analysis::code::CallSite;
use crate::analysis::remedy::{Function, Remedy};
use crate::workspace::{Allocator, SourceFile, Workspace};

/// What one remedy inserts, all in one file.
pub(super) struct Edit {
    pub file: Rc<SourceFile>,
    pub dependency: Dependency,
    /// The attribute or the wrapper, for the user to read.
    pub code: String,
    insertions: Vec<Insertion>,
}

#[derive(Clone)]
struct Insertion {
    offset: usize,
    /// Of two wrappers that start at one place, the one that ends later goes first.
    wraps_to: usize,
    text: String,
}

impl Edit {
    /// `None` if `remedy` is not one for a program to carry out, or its place is not plain code.
    pub(super) fn of(remedy: &Remedy, workspace: &Workspace) -> Option<Edit> {
        let file = workspace.file(&remedy.location()?.file)?;
        let package = workspace.package_of(&file.path)?;
        let krate = remedy.owner().krate.as_deref();
        let allocator = workspace.allocator(package, krate);
        let mut edit = Edit {
            dependency: Dependency::of(package, krate, allocator),
            file,
            code: String::new(),
            insertions: Vec::new(),
        };
        match remedy {
            Remedy::Compact { function, .. } | Remedy::AutoBox { function, .. } => {
                edit.code = remedy.attribute(&edit.dependency.name)?;
                edit.annotate(function)?;
            }
            Remedy::BoxCall { sites, .. }
                if sites.iter().all(|it| it.span.file == sites[0].span.file) =>
            {
                sites
                    .iter()
                    .try_for_each(|site| edit.wrap(site, allocator))?;
            }
            _ => return None,
        }
        let is_plain = |insertion: &Insertion| edit.file.is_plain_code(insertion.offset);
        edit.insertions.iter().all(is_plain).then_some(edit)
    }

    /// Below the fn's other attributes, on a line of its own if the fn starts one.
    fn annotate(&mut self, function: &Function) -> Option<()> {
        let file = &self.file;
        let start = file.fn_start(function.name.item.last_name()?, function.location.line)?;
        let line_start = file.line_start(start);
        let indent = &file.text[line_start..start];
        let (line, _) = file.text[start..]
            .split_once('\n')
            .or(file.text.split_once('\n'))
            .unwrap_or_default();
        let line_end = if line.ends_with('\r') { "\r\n" } else { "\n" };
        let (offset, text) = match indent.trim().is_empty() {
            true => (line_start, format!("{indent}{}{line_end}", self.code)),
            false => (start, format!("{} ", self.code)),
        };
        self.insertions.push(Insertion {
            offset,
            wraps_to: offset,
            text,
        });
        Some(())
    }

    fn wrap(&mut self, site: &CallSite, allocator: Allocator) -> Option<()> {
        let Range { start, end } = self.file.range(&site.span)?;
        let home = if allocator == Allocator::Std {
            "std"
        } else {
            "alloc"
        };
        let opening = match site.fits_a_closure {
            true => format!("{}::boxed(|| ", self.dependency.name),
            false => format!("{home}::boxed::Box::pin("),
        };
        self.code = format!("{opening}..)");
        let insertion = |offset, text| Insertion {
            offset,
            wraps_to: end,
            text,
        };
        self.insertions
            .extend([insertion(start, opening), insertion(end, ")".to_owned())]);
        Some(())
    }

    /// The line that it is on once `all` are made, of which it is the one at `index`.
    pub(super) fn line_among(&self, all: &[Edit], index: usize) -> usize {
        let place = (self.insertions[0].offset, index);
        let same_file = all
            .iter()
            .enumerate()
            .filter(|(_, other)| other.file.path == self.file.path);
        let earlier = same_file.flat_map(|(at, other)| {
            other
                .insertions
                .iter()
                .filter(move |it| (it.offset, at) < place)
        });
        let texts = earlier
            .map(|it| &*it.text)
            .chain([&self.file.text[..place.0]]);
        1 + texts.map(|text| text.matches('\n').count()).sum::<usize>()
    }
}

/// One file, with edits.
#[derive(Clone)]
pub(super) struct Patch {
    pub original: String,
    pub text: String,
    /// In `text`.
    inserted: Vec<Range<usize>>,
}

pub(super) type Patches = BTreeMap<PathBuf, Patch>;

pub(super) fn patches<'a>(edits: impl IntoIterator<Item = &'a Edit>) -> Result<Patches> {
    let mut by_file = BTreeMap::<_, (_, Vec<Insertion>)>::new();
    for Edit {
        file, insertions, ..
    } in edits
    {
        let (_, all) = by_file
            .entry(file.path.clone())
            .or_insert((&file.text, Vec::new()));
        all.extend(insertions.iter().cloned());
    }
    let patch =
        |(path, (text, insertions)): (_, (&String, _))| Ok((path, Patch::new(text, insertions)?));
    by_file.into_iter().map(patch).collect()
}

impl Patch {
    fn new(original: &str, mut insertions: Vec<Insertion>) -> Result<Patch> {
        insertions.sort_by_key(|it| (it.offset, std::cmp::Reverse(it.wraps_to)));
        let mut fix = CodeFix::new(original);
        let (mut inserted, mut shift) = (Vec::new(), 0);
        for together in insertions.chunk_by(|one, next| one.offset == next.offset) {
            let offset = together[0].offset;
            let text: String = together.iter().map(|it| &*it.text).collect();
            fix.apply_solution(&insert(offset, &text))?;
            inserted.push(offset + shift..offset + shift + text.len());
            shift += text.len();
        }
        let (original, text) = (original.to_owned(), fix.finish()?);
        Ok(Patch {
            original,
            text,
            inserted,
        })
    }

    pub(super) fn diff(&self, name: &str) -> String {
        let diff = TextDiff::from_lines(&self.original, &self.text);
        diff.unified_diff()
            .header(&format!("a/{name}"), &format!("b/{name}"))
            .to_string()
    }

    /// `now` without what we inserted, where `now` is our text with someone else's changes. An
    /// insertion that they changed is theirs, and stays.
    pub(super) fn taken_out_of(&self, now: &str) -> String {
        let mut text = now.to_owned();
        for ours in self.inserted.iter().rev() {
            if let Some(start) = moved(&self.text, ours, now) {
                text.replace_range(start..start + ours.len(), "");
            }
        }
        text
    }
}

/// rustfix goes by the range of bytes alone.
fn insert(offset: usize, text: &str) -> Solution {
    let nowhere = LinePosition { line: 0, column: 0 };
    let snippet = Snippet {
        file_name: String::new(),
        line_range: LineRange {
            start: nowhere,
            end: nowhere,
        },
        range: offset..offset,
    };
    Solution {
        message: String::new(),
        replacements: vec![Replacement {
            snippet,
            replacement: text.to_owned(),
        }],
    }
}
