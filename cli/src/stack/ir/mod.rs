//! Condenses a crate's LLVM IR, as the code generator got it, into [`Code`].
//!
//! Object files would be smaller, but only IR shows on every target where a fn calls through a
//! pointer, and what its slots are for.

mod body;
mod debug;
mod frames;
mod function;
mod slots;
mod syntax;

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use anyhow::{Result, ensure};
use indexmap::IndexSet;
use memchr::memmem;

use self::debug::Debug;
pub(crate) use self::frames::Frames;
use self::syntax::{Value, bare, fields, first_type, number_after, values};
use super::code::{Code, Import, Item, Mention, Symbol, Table, hash};

/// Reads the modules of one crate.
pub(crate) struct Reader<'a> {
    frames: Frames,
    workspace: &'a Path,
    modules: usize,
    items: Vec<Item>,
    declared: BTreeMap<Symbol, Import>,
    words: IndexSet<String>,
}

/// What the items of one codegen unit share.
struct Module<'a> {
    index: usize,
    /// The names that mean something else in another module.
    private: HashSet<&'a str>,
    pointer_size: u32,
    /// What a call itself pushes, which is in no frame that LLVM reports.
    return_address: u64,
    frames: &'a Frames,
    debug: Debug<'a>,
}

impl<'a> Reader<'a> {
    pub(crate) fn new(frames: Frames, workspace: &'a Path) -> Self {
        Reader {
            frames,
            workspace,
            modules: 0,
            items: Vec::new(),
            declared: BTreeMap::new(),
            words: IndexSet::new(),
        }
    }

    pub(crate) fn read(&mut self, text: &str) {
        let end = memmem::find(text.as_bytes(), b"\n!").unwrap_or(text.len());
        let (code, metadata) = text.split_at(end);
        let entries = entries(code);
        let line = |start: &str| entries.iter().find(|entry| entry.starts_with(start));
        let bits = line("target datalayout").and_then(|layout| number_after(layout, "-p:"));
        let pointer_size = bits.unwrap_or(64u32) / 8;
        let architecture = line("target triple").and_then(|triple| triple.split('-').next());
        let is_x86 = architecture.is_some_and(|name| name.contains("86"));
        self.modules += 1;
        let mut module = Module {
            index: self.modules,
            private: entries.iter().filter_map(|entry| private(entry)).collect(),
            pointer_size,
            return_address: if is_x86 { pointer_size.into() } else { 0 },
            frames: &self.frames,
            debug: Debug::new(metadata, self.workspace, &mut self.words),
        };
        let mut items = Vec::new();
        for entry in &entries {
            if entry.starts_with("define ") {
                items.extend(function::read(entry, &mut module));
            } else if entry.starts_with('@') {
                items.extend(module.constant(entry));
            } else if entry.starts_with("declare ")
                && let Some(declared) = values(entry).find(Value::is_global)
            {
                let import = Import {
                    mangled: bare(declared.name).to_owned(),
                    signature: declared.signature(),
                };
                self.declared.insert(module.symbol(declared.name), import);
            }
        }
        let private = module.private.iter().map(|name| module.symbol(name));
        drop_plain_data(&mut items, &private.collect());
        self.items.append(&mut items);
    }

    pub(crate) fn finish(mut self, is_optimised: bool) -> Result<Code> {
        ensure!(
            self.modules > 0 || !self.frames.are_any(),
            "this compiler does not print the code that it generates in the way that \
             cargo-future-size knows"
        );
        for item in &self.items {
            self.declared.remove(&item.symbol);
        }
        Ok(Code {
            items: self.items,
            imports: Vec::from_iter(self.declared),
            words: Vec::from_iter(self.words),
            is_optimised,
        })
    }
}

impl Module<'_> {
    fn symbol(&self, name: &str) -> Symbol {
        let module = self.private.contains(name).then_some(self.index);
        Symbol(hash((module, name)))
    }

    /// A constant, a static or another name for a fn.
    fn constant(&self, line: &str) -> Option<Item> {
        let defined = values(line).next()?;
        let mention = |value: Value, table| Mention {
            symbol: self.symbol(value.name),
            table,
        };
        let (mut calls, mut mentions) = (Vec::new(), Vec::new());
        let mentioned = values(defined.after).filter(Value::is_global);
        if line.split('"').next()?.contains(" alias ") {
            calls.extend(mentioned.map(|value| self.symbol(value.name)));
        } else if defined.name.starts_with("@vtable.") {
            let mut offset = 0;
            for field in fields(&line[line.find("}> <{")? + "}> <".len()..]) {
                mentions.extend(values(field).map(|value| mention(value, Table::Vtable(offset))));
                offset += number_after(first_type(field), "[").unwrap_or(self.pointer_size);
            }
        } else {
            let is_waker = line.contains(" <{ ptr, ptr, ptr, ptr }> <{");
            let table = if is_waker { Table::Waker } else { Table::Other };
            mentions.extend(mentioned.map(|value| mention(value, table)));
        }
        (!calls.is_empty() || !mentions.is_empty()).then(|| Item {
            symbol: self.symbol(defined.name),
            calls,
            mentions,
            function: None,
        })
    }
}

/// The lines of `code`, with each fn's definition as one.
fn entries(mut code: &str) -> Vec<&str> {
    let mut entries = Vec::new();
    while !code.is_empty() {
        let end = if code.starts_with("define ") {
            "\n}\n"
        } else {
            "\n"
        };
        let length = memmem::find(code.as_bytes(), end.as_bytes()).unwrap_or(code.len());
        entries.push(&code[..length]);
        code = code.get(length + end.len()..).unwrap_or_default();
    }
    entries
}

fn private(entry: &str) -> Option<&str> {
    let defined = values(entry).find(Value::is_global)?;
    let linkage = match defined.before {
        "" => defined.after.strip_prefix(" = ")?,
        before => before.strip_prefix("define ")?,
    };
    (linkage.starts_with("private ") || linkage.starts_with("internal ")).then_some(defined.name)
}

/// Forgets the private constants that lead to no fn, such as strings and the places of panics.
fn drop_plain_data(items: &mut Vec<Item>, private: &HashSet<Symbol>) {
    loop {
        let kept: HashSet<_> = items.iter().map(|item| item.symbol).collect();
        let before = items.len();
        items.retain_mut(|item| {
            (item.mentions).retain(|to| kept.contains(&to.symbol) || !private.contains(&to.symbol));
            item.function.is_some() || !item.calls.is_empty() || !item.mentions.is_empty()
        });
        if items.len() == before {
            return;
        }
    }
}
