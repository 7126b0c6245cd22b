//! What advice must know of the code, beyond the sizes. It is asked for piece by piece, since
//! reading all of it would take longer than measuring.

use crate::flow::Flow;
use crate::model::{Future, Location};
use crate::span::Span;
use crate::ty::Path;

pub(crate) trait Code {
    fn flow(&self, future: &Future) -> Option<Flow>;

    /// Whether its crate has an allocator.
    fn can_allocate(&self, future: &Future) -> bool;

    /// The fn that returns it, if the user wrote that.
    fn signature(&self, future: &Future) -> Option<Signature>;

    /// Whether the user wrote a variable of this name there.
    fn declares(&self, location: &Location, name: &str) -> bool;

    /// Whether the user wrote an expression there, other than the call of a macro.
    fn is_expression(&self, span: &Span) -> bool;

    /// The call or async block that the user wrote there, with or without `.await`.
    fn call(&self, span: &Span) -> Option<CallSite>;

    /// Whether a type of the crate of `future` is known to have no destructor but those of the
    /// standard containers.
    fn is_plain_data(&self, future: &Future, ty: &Path) -> bool;
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Signature {
    pub line: usize,
    pub is_async: bool,
    /// Whether a trait dictates its arguments.
    pub is_of_trait: bool,
    /// Whether a macro such as `#[tokio::main]` runs it, so that no caller holds its future.
    pub is_entry_point: bool,
    pub has_auto_box: bool,
    pub has_compact: bool,
    pub has_budget: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct CallSite {
    pub span: Span,
    /// The fn or method, as written. `None` for an async block.
    pub callee: Option<String>,
    /// Whether it would mean the same in a closure: it makes no temporary, and does not jump.
    pub fits_a_closure: bool,
}
