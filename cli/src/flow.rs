//! The part of the model that says what one async body does: its control flow, and which variables
//! each statement touches. It is read only for the futures that advice is about.

use std::collections::HashMap;

use crate::span::Span;

#[derive(Debug, Default)]
pub(crate) struct Flow {
    pub blocks: Vec<BasicBlock>,
    /// Where the first poll starts.
    pub start: usize,
    /// For each await, the block where the body resumes.
    pub resumes: Vec<usize>,
    /// The variables whose types can point at another.
    pub pointers: HashMap<Variable, Pointer>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Variable {
    Captured(usize),
    Saved(usize),
    Local(usize),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Pointer {
    /// A reference, or a type that may hold one.
    Borrow,
    /// A reference through which another can be stored, such as `&mut Vec<&T>`.
    Container,
    /// The compiler does not check how long its target lives.
    Raw,
}

#[derive(Debug, Default)]
pub(crate) struct BasicBlock {
    pub statements: Vec<Statement>,
    pub successors: Vec<usize>,
    /// Where a panic goes.
    pub unwind: Option<usize>,
    /// Where it goes on success, if it branches on a `Result` or a `?`.
    pub on_success: Option<usize>,
    /// Whether it makes an `Err` the body's result.
    pub fails: bool,
    pub exit: Option<Exit>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Exit {
    /// At the await of this index.
    Suspends(usize),
    Completes,
    Unwinds,
    Unreachable,
}

#[derive(Debug)]
pub(crate) struct Statement {
    pub action: Action,
    pub writes: Option<Place>,
    pub reads: Vec<Place>,
    /// Kept for calls, and for what writes a saved local.
    pub span: Option<Span>,
}

#[derive(Debug, PartialEq)]
pub(crate) enum Action {
    /// Moves or copies one place.
    Pass,
    Borrow {
        is_mutable: bool,
    },
    Call(Call),
    /// Asks which variant an enum is.
    Test,
    Drop,
    Compute,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Call {
    /// The last name in the callee's path.
    pub name: String,
    /// `None` for a constant.
    pub arguments: Vec<Option<Variable>>,
    pub is_unsafe: bool,
    /// Whether it returns the state machine of an async fn or block.
    pub makes_future: bool,
    /// Whether it returns another type than that of its first argument.
    pub converts: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Place {
    pub variable: Variable,
    /// As opposed to a part of it, or what it points at.
    pub is_whole: bool,
    pub is_moved: bool,
}

impl Flow {
    pub(crate) fn statements(&self) -> impl Iterator<Item = &Statement> {
        self.blocks.iter().flat_map(|block| &block.statements)
    }

    /// The first statement that gives a saved local its value.
    pub(crate) fn maker_of(&self, saved: usize) -> Option<&Statement> {
        let variable = Some(Variable::Saved(saved));
        self.statements().find(|it| it.overwrites() == variable)
    }
}

impl Statement {
    /// The variable that it replaces all of.
    pub(crate) fn overwrites(&self) -> Option<Variable> {
        let whole = self.writes.filter(|place| place.is_whole);
        whole.map(|place| place.variable)
    }

    pub(crate) fn has_read(&self, variable: Variable) -> bool {
        self.reads.iter().any(|place| place.variable == variable)
    }
}
