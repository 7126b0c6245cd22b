//! The pointers that the precompiled standard library calls, out of our sight.

use super::node::What;
use super::pointers::{Purpose, Target};

/// The last names of the precompiled fns that are handed `fmt::Arguments`. Those that panic are
/// left out, as the report of a panic is.
const FORMATTING: [&str; 4] = ["_print", "_eprint", "format_inner", "write_fmt"];

/// The methods that an `io::Error` passes on to the error inside it.
const ERROR_METHODS: [&str; 4] = ["fmt", "source", "cause", "description"];

const WRITER_METHODS: [&str; 2] = ["write_str", "write_char"];

/// What a precompiled fn calls back.
#[derive(Clone, Copy, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub(crate) enum Callback {
    /// The `fmt` of each value that it is to format.
    Values,
    /// The same, for `fmt::Arguments` that are themselves such a value.
    Arguments,
    /// A method of the error in an `io::Error`.
    Error,
    /// The `fmt::Write` behind a `Formatter`.
    Writer,
}

/// What a fn runs under. A callback may be any in the program for all we know, so each leads to
/// a later layer, and the last to none. Otherwise they would all seem to call each other.
#[derive(Clone, Copy, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub(crate) enum Layer {
    Program,
    /// A waker, or the destructor of a `dyn` value.
    Hook,
    Value,
    /// A value that another one holds.
    InnerValue,
    Writer,
}

impl Callback {
    pub(crate) fn made_by(what: What) -> &'static [Callback] {
        let What::Precompiled(mangled) = what else {
            return &[];
        };
        let path = format!("{:#}", rustc_demangle::demangle(mangled));
        let (owner, name) = path.rsplit_once("::").unwrap_or_default();
        match name {
            _ if FORMATTING.contains(&name) || path == "core::fmt::write" => {
                &[Callback::Values, Callback::Writer]
            }
            "fmt" if owner.starts_with("<core::fmt::Arguments") => {
                &[Callback::Arguments, Callback::Writer]
            }
            _ if owner.contains("io::error::Error as") && ERROR_METHODS.contains(&name) => {
                &[Callback::Error, Callback::Writer]
            }
            _ if owner.contains("core::fmt::") => &[Callback::Writer],
            _ => &[],
        }
    }

    /// Whether it may be the fn `name`, to which there is such a pointer.
    pub(crate) fn admits(self, pointer: Target, name: &str) -> bool {
        let is_method = pointer.purpose == Purpose::Method;
        match self {
            Callback::Values => name == "fmt",
            Callback::Arguments => name == "fmt" && !is_method,
            Callback::Error => is_method && ERROR_METHODS.contains(&name),
            Callback::Writer => is_method && WRITER_METHODS.contains(&name),
        }
    }

    /// Where it runs, if a fn in `layer` may get it from others.
    pub(crate) fn layer_under(self, layer: Layer) -> Option<Layer> {
        let next = match self {
            Callback::Values => Layer::Value,
            Callback::Arguments | Callback::Error if layer < Layer::Value => Layer::Value,
            Callback::Arguments | Callback::Error => Layer::InnerValue,
            Callback::Writer => Layer::Writer,
        };
        (next > layer).then_some(next)
    }
}

impl Layer {
    /// The first in which a pointer to the fn `name` is called.
    pub(crate) fn of(name: &str) -> Layer {
        match name {
            "fmt" => Layer::Value,
            _ if WRITER_METHODS.contains(&name) => Layer::Writer,
            _ => Layer::Program,
        }
    }
}
