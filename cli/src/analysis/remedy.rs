//! The changes that we advise, as data: what to do, to what, and where.

use std::mem::discriminant;

use super::code::{CallSite, Signature};
use super::resize::Changes;
use super::routes::{Count, Frequency};
use crate::library;
use crate::model::{Future, Location, Slot, SlotKind};
use crate::name::{Form, Name};
use crate::ty::{Piece, Type};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Remedy {
    /// Be done with a value before an await that does not need it.
    Scope {
        value: Value,
        before: Option<Location>,
        by: Scoping,
        /// Later locals that must not end with it, as their destructors may matter.
        outliving: Vec<String>,
    },
    /// Put `#[compact]` on the fn that owns `argument`, its largest.
    Compact {
        function: Function,
        argument: Value,
        is_future: bool,
        is_stored_twice: bool,
    },
    /// Take an argument by reference, also in the fns that it is handed down to.
    Borrow {
        argument: Value,
        callees: Vec<Name>,
        copies: usize,
    },
    /// Put `#[auto_box]` on a fn.
    AutoBox { function: Function, form: BoxForm },
    /// Box the calls that make one future in a fn.
    BoxCall { caller: Name, sites: Vec<CallSite> },
    /// Put a value on the heap.
    Heap {
        value: Value,
        /// An argument or a captured variable must be in its box before the future gets it.
        is_argument: bool,
    },
    /// Make a value that fills a stack frame on the heap, in the fn that returns it if one does.
    BuildOnHeap {
        value: Value,
        producer: Option<Name>,
    },
    /// Move a fn's arms into fns of their own, so that its frame has room for one at a time.
    SplitArms { function: Function, arms: usize },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Scoping {
    Block,
    /// A block that also makes the future which the value is moved into.
    BlockWithCall,
    /// For a temporary.
    Statement,
    /// Several awaits need it, and rustc keeps room for such a local in every state.
    OwnFn,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum BoxForm {
    Threshold,
    Always,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Function {
    pub name: Name,
    pub location: Location,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Value {
    /// `None` for a temporary.
    pub name: Option<String>,
    pub ty: Option<Type>,
    pub size: u64,
    pub location: Option<Location>,
    /// The fn or block that has it.
    pub owner: Name,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Cost {
    Nothing,
    /// Made this often in a call of the future that the advice is for.
    Allocation(Frequency),
}

/// A remedy, and what it does to the model.
#[derive(Clone, Debug)]
pub(crate) struct Candidate {
    pub remedy: Remedy,
    pub changes: Changes,
}

impl Remedy {
    pub(crate) fn allocates(&self) -> bool {
        matches!(
            self,
            Remedy::AutoBox { .. }
                | Remedy::BoxCall { .. }
                | Remedy::Heap { .. }
                | Remedy::BuildOnHeap { .. }
        )
    }

    /// The fn or block whose code it changes.
    pub(crate) fn owner(&self) -> &Name {
        match self {
            Remedy::Scope { value, .. }
            | Remedy::Borrow {
                argument: value, ..
            }
            | Remedy::Heap { value, .. }
            | Remedy::BuildOnHeap { value, .. } => &value.owner,
            Remedy::Compact { function, .. }
            | Remedy::AutoBox { function, .. }
            | Remedy::SplitArms { function, .. } => &function.name,
            Remedy::BoxCall { caller, .. } => caller,
        }
    }

    /// The attribute that it adds, in a crate that calls the library `krate`.
    pub(crate) fn attribute(&self, krate: &str) -> Option<String> {
        let (name, form) = match self {
            Remedy::Compact { .. } => ("compact", None),
            Remedy::AutoBox { form, .. } => {
                ("auto_box", (*form == BoxForm::Always).then_some("always"))
            }
            _ => return None,
        };
        let path = (krate != library::CRATE).then(|| format!("crate = {krate}"));
        let options: Vec<&str> = form.into_iter().chain(path.as_deref()).collect();
        Some(match options.is_empty() {
            true => format!("#[{krate}::{name}]"),
            false => format!("#[{krate}::{name}({})]", options.join(", ")),
        })
    }

    /// Where to edit.
    pub(crate) fn location(&self) -> Option<Location> {
        match self {
            Remedy::Scope { value, .. }
            | Remedy::Borrow {
                argument: value, ..
            }
            | Remedy::Heap { value, .. }
            | Remedy::BuildOnHeap { value, .. } => value.location.clone(),
            Remedy::Compact { function, .. }
            | Remedy::AutoBox { function, .. }
            | Remedy::SplitArms { function, .. } => Some(function.location.clone()),
            Remedy::BoxCall { sites, .. } => sites.first().map(|site| Location {
                file: site.span.file.clone(),
                line: site.span.line,
            }),
        }
    }

    /// Whether the two make one edit, in whatever form.
    pub(crate) fn is_same_edit(&self, other: &Remedy) -> bool {
        match (self, other) {
            (Remedy::BoxCall { sites, .. }, Remedy::BoxCall { sites: others, .. }) => {
                sites[0].span == others[0].span
            }
            (Remedy::BuildOnHeap { producer: one, .. }, Remedy::BuildOnHeap { producer, .. }) => {
                one == producer && (producer.is_some() || self == other)
            }
            _ => discriminant(self) == discriminant(other) && self.location() == other.location(),
        }
    }

    /// The same remedy in a form that asks less of the compiler, if there is one.
    pub(crate) fn plainer(&self) -> Option<Remedy> {
        let mut plainer = self.clone();
        match &mut plainer {
            Remedy::AutoBox { form, .. } => *form = BoxForm::Always,
            Remedy::BoxCall { sites, .. } => sites
                .iter_mut()
                .for_each(|site| site.fits_a_closure = false),
            _ => {}
        }
        (plainer != *self).then_some(plainer)
    }
}

impl Function {
    /// The fn that returns `future`, which can be a block inside it.
    pub(super) fn of(future: &Future, signature: Signature) -> Option<Function> {
        let (form, line) = (Form::Fn, signature.line);
        Some(Function {
            name: Name {
                form,
                ..future.name.clone()
            },
            location: Location {
                line,
                ..future.location.clone()?
            },
        })
    }
}

impl Value {
    pub(super) fn of(owner: &Future, slot: &Slot) -> Value {
        Value {
            name: (slot.kind != SlotKind::Temporary).then(|| slot.name.clone()),
            ty: slot.ty.clone(),
            size: slot.size,
            location: slot.location.clone(),
            owner: owner.name.clone(),
        }
    }

    /// An array must be built on the heap, as `Box::new` would build it on the stack first.
    pub(crate) fn is_array(&self) -> bool {
        let pieces = self.ty.as_ref().map(|ty| &ty.0[..]);
        matches!(pieces, Some([Piece::Array { .. }]))
    }
}

impl From<Count> for Cost {
    fn from(allocations: Count) -> Cost {
        Cost::Allocation(allocations.frequency())
    }
}
