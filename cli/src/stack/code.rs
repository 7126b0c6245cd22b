//! What we keep of a crate's generated code. The compiler's wrapper writes it, once for each build.

use std::hash::{DefaultHasher, Hash, Hasher};

use serde::{Deserialize, Serialize};

/// The compiler's names for the fn that drops a value.
pub(super) const DROP_GLUE: [&str; 2] = ["drop_in_place", "drop_glue"];

/// One crate, compiled one way.
#[derive(Default, Deserialize, Serialize)]
pub(crate) struct Compiled {
    /// The code that a program runs.
    pub code: Code,
    /// Whether the compiler also generated the futures that nothing in the crate polls.
    pub has_all_futures: bool,
    /// Those change what an optimiser inlines, so there they come from a second compilation.
    pub with_all_futures: Option<Code>,
}

#[derive(Default, Deserialize, Serialize)]
pub(crate) struct Code {
    pub items: Vec<Item>,
    /// The fns that it calls but does not define.
    pub imports: Vec<(Symbol, Import)>,
    /// The names of files and crates.
    pub words: Vec<String>,
    pub is_optimised: bool,
}

#[derive(Deserialize, Serialize)]
pub(crate) struct Import {
    pub mangled: String,
    pub signature: Signature,
}

/// A fn, or a constant that holds pointers.
#[derive(Deserialize, Serialize)]
pub(crate) struct Item {
    pub symbol: Symbol,
    pub calls: Vec<Symbol>,
    /// The items whose address it has.
    pub mentions: Vec<Mention>,
    pub function: Option<Function>,
}

#[derive(Clone, Copy, Deserialize, Eq, Ord, PartialEq, PartialOrd, Serialize)]
pub(crate) struct Mention {
    pub symbol: Symbol,
    pub table: Table,
}

/// The kind of constant that has an address, with its place there in bytes.
#[derive(Clone, Copy, Deserialize, Eq, Ord, PartialEq, PartialOrd, Serialize)]
pub(crate) enum Table {
    Vtable(u32),
    /// Four pointers, as a waker has.
    Waker,
    Other,
}

#[derive(Deserialize, Serialize)]
pub(crate) struct Function {
    pub mangled: String,
    pub source: Option<Source>,
    /// In bytes, with the return address. `None` if the compiler reported none.
    pub frame: Option<u64>,
    pub signature: Signature,
    /// The size of its result, if its caller has to make room for that.
    pub result: u64,
    /// Whether one of its arguments is a pointer to a `dyn` value.
    pub takes_dyn: bool,
    /// The crates whose code makes its calls: more than its own after inlining.
    pub authors: Vec<Word>,
    pub indirect_calls: Vec<IndirectCall>,
    /// Its calls of fns that are not written in Rust, each with the crate that makes it.
    pub foreign_calls: Vec<(Symbol, Word)>,
    pub slots: Vec<Slot>,
    /// How many of the slots' bytes any one way through its branches uses.
    pub heaviest_arm: u64,
}

/// A fn as it is written.
#[derive(Clone, Deserialize, Eq, Ord, PartialEq, PartialOrd, Serialize)]
pub(crate) struct Source {
    pub krate: Word,
    /// Its last name, such as `poll` or `{async_fn#0}`.
    pub name: Word,
    pub line: Line,
}

#[derive(Clone, Deserialize, Eq, Ord, PartialEq, PartialOrd, Serialize)]
pub(crate) struct IndirectCall {
    pub signature: Signature,
    /// Where in a table the address came from, in bytes.
    pub offset: Option<u32>,
    /// Whether that table is certainly a vtable.
    pub is_virtual: bool,
    /// The fn that it is written in, which may have been inlined.
    pub source: Option<Source>,
}

/// Room in a frame for one large value.
#[derive(Deserialize, Serialize)]
pub(crate) struct Slot {
    pub size: u64,
    pub variable: Option<String>,
    /// The fn that returns the value.
    pub producer: Option<Symbol>,
    /// Its first use in the workspace's sources.
    pub line: Option<Line>,
}

#[derive(Clone, Copy, Deserialize, Eq, Ord, PartialEq, PartialOrd, Serialize)]
pub(crate) struct Line {
    pub file: Word,
    pub number: u32,
}

/// An index into [`Code::words`].
#[derive(Clone, Copy, Deserialize, Eq, Ord, PartialEq, PartialOrd, Serialize)]
pub(crate) struct Word(pub u32);

/// The hash of an item's name.
#[derive(Clone, Copy, Deserialize, Eq, Hash, Ord, PartialEq, PartialOrd, Serialize)]
pub(crate) struct Symbol(pub u64);

/// The hash of the machine types of a fn's arguments and result.
#[derive(Clone, Copy, Deserialize, Eq, Hash, Ord, PartialEq, PartialOrd, Serialize)]
pub(crate) struct Signature(pub u64);

pub(super) fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

impl Code {
    pub(super) fn word(&self, word: Word) -> &str {
        &self.words[word.0 as usize]
    }
}
