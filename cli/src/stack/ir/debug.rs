//! A module's debug information: which fn, crate and line an instruction comes from.

use std::collections::HashMap;
use std::iter::successors;
use std::path::Path;

use indexmap::IndexSet;

use super::syntax::{number_after, string_after, unescape};
use crate::stack::code::{DROP_GLUE, Line, Source, Word};

/// The number of a line of metadata, `!12 = ..`.
type Id = usize;

pub(super) struct Debug<'a> {
    nodes: Vec<&'a str>,
    workspace: &'a Path,
    words: &'a mut IndexSet<String>,
    sources: HashMap<Id, Option<Source>>,
}

impl<'a> Debug<'a> {
    pub(super) fn new(text: &'a str, workspace: &'a Path, words: &'a mut IndexSet<String>) -> Self {
        let mut nodes = Vec::new();
        for line in text.lines() {
            if let Some(id) = number_after::<Id>(line, "!") {
                nodes.resize(nodes.len().max(id + 1), "");
                nodes[id] = line;
            }
        }
        Debug {
            nodes,
            workspace,
            words,
            sources: HashMap::new(),
        }
    }

    /// The fn that a definition is, or that an instruction is written in.
    pub(super) fn source(&mut self, text: &str) -> Option<Source> {
        self.source_of(attached(text)?)
    }

    /// The crate of the fn that an instruction is written in, and of each that it was inlined
    /// through. The code that drops a value counts as written where its type is.
    pub(super) fn authors(&mut self, instruction: &str) -> Vec<Word> {
        let mut authors = Vec::new();
        for id in Vec::from_iter(self.inlinings(instruction)) {
            authors.extend(self.source_of(id).map(|source| source.krate));
        }
        authors
    }

    /// The innermost line in the workspace that an instruction comes from, and whether it is
    /// written there, as opposed to inlined.
    pub(super) fn line_in_workspace(&mut self, instruction: &str) -> Option<(Line, bool)> {
        let (depth, file, number) =
            self.inlinings(instruction)
                .enumerate()
                .find_map(|(at, id)| {
                    let file = self.file(self.field(id, "scope: !")?)?;
                    let number = self.field(id, "line: ").filter(|number| *number > 0)?;
                    Path::new(&file).is_relative().then_some((at, file, number))
                })?;
        let (file, number) = (self.word(&file), number as u32);
        Some((Line { file, number }, depth == 0))
    }

    fn inlinings(&self, instruction: &str) -> impl Iterator<Item = Id> {
        successors(attached(instruction), |id| self.field(*id, "inlinedAt: !"))
    }

    fn source_of(&mut self, id: Id) -> Option<Source> {
        let is_fn = |id: &Id| self.node(*id).contains("!DISubprogram(");
        let function = (self.scopes(id)).find(|id| self.sources.contains_key(id) || is_fn(id))?;
        if !self.sources.contains_key(&function) {
            let source = self.read_source(function);
            self.sources.insert(function, source);
        }
        self.sources[&function].clone()
    }

    fn read_source(&mut self, function: Id) -> Option<Source> {
        let name = |id: Id| string_after(self.node(id), "name: \"");
        let (name, krate) = (
            name(function)?,
            self.scopes(function).filter_map(name).last()?,
        );
        let (name, arguments) = name.split_once('<').unwrap_or((name, ""));
        let dropped = arguments
            .split_once("::")
            .and_then(|(start, _)| start.rsplit('<').next());
        let is_glue = krate == "core" && DROP_GLUE.contains(&name);
        let krate = dropped.filter(|_| is_glue).unwrap_or(krate);
        let file = self.file(function)?;
        Some(Source {
            krate: self.word(&unescape(krate)),
            name: self.word(&portable(&unescape(name))),
            line: Line {
                file: self.word(&file),
                number: self.field(function, " line: ").unwrap_or(0) as u32,
            },
        })
    }

    /// The file of a scope, from the workspace's root if it is in there.
    fn file(&self, scope: Id) -> Option<String> {
        let file = self.node(self.field(scope, "file: !")?);
        let part = |prefix| string_after(file, prefix).map(unescape);
        let path = Path::new(&part("directory: \"")?).join(part("filename: \"")?);
        let path = path.strip_prefix(self.workspace).unwrap_or(&path);
        Some(path.display().to_string())
    }

    fn scopes(&self, id: Id) -> impl Iterator<Item = Id> {
        successors(Some(id), |id| self.field(*id, "scope: !"))
    }

    fn node(&self, id: Id) -> &'a str {
        self.nodes.get(id).copied().unwrap_or_default()
    }

    fn field(&self, id: Id, prefix: &str) -> Option<usize> {
        number_after(self.node(id), prefix)
    }

    fn word(&mut self, text: &str) -> Word {
        let known = self.words.get_index_of(text);
        Word(known.unwrap_or_else(|| self.words.insert_full(text.to_owned()).0) as u32)
    }
}

/// For Microsoft's debuggers, `{async_fn#0}` is spelt `async_fn$0`.
fn portable(name: &str) -> String {
    match name.split_once('$') {
        Some((kind, index)) => format!("{{{kind}#{index}}}"),
        None => name.to_owned(),
    }
}

fn attached(text: &str) -> Option<Id> {
    number_after(&text[text.rfind("!dbg !")?..], "!dbg !")
}
