//! What a node of the call graph stands for.

use crate::model::Location;
use crate::stack::code::{Code, DROP_GLUE, Function, Line, Source};

#[derive(Clone, Copy)]
pub(crate) enum What<'a> {
    Function(Defined<'a>),
    Constant,
    /// A fn of the standard library or in another language, by its mangled name.
    Precompiled(&'a str),
}

/// A fn, with the code that its words and symbols belong to.
#[derive(Clone, Copy)]
pub(crate) struct Defined<'a> {
    pub function: &'a Function,
    pub code: &'a Code,
    pub scope: Scope,
}

/// The index of its code among all that the graph has.
#[derive(Clone, Copy, Eq, Hash, PartialEq)]
pub(crate) struct Scope(pub usize);

impl<'a> What<'a> {
    pub(crate) fn mangled(self) -> Option<&'a str> {
        match self {
            What::Function(defined) => Some(&defined.function.mangled),
            What::Constant => None,
            What::Precompiled(mangled) => Some(mangled),
        }
    }
}

/// Where some code is written.
#[derive(Clone, Copy, Default)]
pub(crate) struct Origin<'a> {
    pub krate: &'a str,
    /// The fn's last name.
    pub name: &'a str,
}

impl Origin<'_> {
    pub(crate) fn is_async(&self) -> bool {
        self.name.starts_with("{async_") || self.name.starts_with("{synthetic")
    }

    pub(crate) fn is_std(&self) -> bool {
        ["core", "alloc", "std"].contains(&self.krate)
    }

    pub(crate) fn is_drop_glue(&self) -> bool {
        DROP_GLUE.contains(&self.name)
    }
}

impl<'a> Defined<'a> {
    pub(crate) fn origin(self) -> Origin<'a> {
        self.origin_of(self.function.source.as_ref())
    }

    pub(crate) fn origin_of(self, source: Option<&Source>) -> Origin<'a> {
        let origin = source.map(|source| Origin {
            krate: self.code.word(source.krate),
            name: self.code.word(source.name),
        });
        origin.unwrap_or_default()
    }

    pub(crate) fn location(self) -> Option<Location> {
        let line = self.function.source.as_ref()?.line;
        (line.number > 0).then(|| self.locate(line))
    }

    pub(crate) fn locate(self, line: Line) -> Location {
        Location {
            file: self.code.word(line.file).into(),
            line: line.number as usize,
        }
    }
}
