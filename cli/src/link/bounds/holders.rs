//! What well-known generic types are sure to hold. rustc does not tell the fields of a
//! dependency's type, so any other counts for nothing.

use crate::library::{BOXED, BOXED_POINTERS, COMPACT, CRATE};

#[derive(Clone, Copy)]
pub(super) enum Holder {
    /// At least this many pointers, whatever its arguments are.
    Pointers(u64),
    /// A value of each of its arguments, all at once.
    All,
    /// That, and a value of this type.
    AllAnd(&'static str),
    /// A value of each of its arguments, perhaps one at a time.
    Largest,
}

pub(super) fn find(krate: &str, name: &str) -> Option<Holder> {
    Some(match krate {
        "std" | "core" | "alloc" => match name {
            "Box" | "Rc" | "Arc" | "Weak" | "NonNull" => Holder::Pointers(1),
            "Vec" | "String" | "VecDeque" | "HashMap" | "HashSet" | "BTreeMap" | "BTreeSet" => {
                Holder::Pointers(3)
            }
            "Option" | "Result" | "Poll" | "ControlFlow" | "Pin" | "MaybeUninit"
            | "ManuallyDrop" | "Cell" | "RefCell" | "UnsafeCell" | "Mutex" | "RwLock" | "Ready"
            | "PollFn" | "AssertUnwindSafe" => Holder::Largest,
            _ => return None,
        },
        "futures" | "futures_util" | "futures_lite" => match name {
            "Join" | "Join3" | "Join4" | "Join5" | "TryJoin" | "TryJoin3" | "TryJoin4"
            | "TryJoin5" | "Select" | "TrySelect" | "Zip" | "Or" | "Race" => Holder::All,
            "Either" | "MaybeDone" | "TryMaybeDone" | "Fuse" | "IntoFuture" | "Ready"
            | "PollFn" | "Map" | "MapOk" | "MapErr" | "Then" | "AndThen" | "OrElse" | "Inspect"
            | "CatchUnwind" | "Abortable" => Holder::Largest,
            _ => return None,
        },
        "embassy_futures" if name.starts_with("Join") || name.starts_with("Select") => match name {
            _ if name.ends_with("Array") || name.ends_with("Slice") => return None,
            _ => Holder::All,
        },
        "tokio" if name == "MaybeDone" => Holder::Largest,
        "tokio" if name == "Timeout" => Holder::AllAnd("tokio::time::Sleep"),
        "tracing" if name == "Instrumented" => Holder::AllAnd("tracing::Span"),
        CRATE if name == BOXED => Holder::Pointers(BOXED_POINTERS),
        CRATE if name == COMPACT => Holder::Largest,
        _ => return None,
    })
}
