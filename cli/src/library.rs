//! All that the subcommand knows of the `future-size` library and of what its attributes generate.
//!
//! `tests/cli/macros.rs` compares this with the real library.

pub(crate) const PACKAGE: &str = "future-size";
pub(crate) const CRATE: &str = "future_size";

/// With either of these features, the library can box.
pub(crate) const BOXING_FEATURES: [&str; 2] = ["alloc", "std"];

/// Setting this variable to [`BUDGETS_OFF`] lets a crate that is over a budget compile.
pub(crate) const BUDGETS_VARIABLE: &str = "FUTURE_SIZE_BUDGETS";
pub(crate) const BUDGETS_OFF: &str = "off";

/// Up to this size, `#[auto_box]` without arguments leaves a future as it is.
pub(crate) const DEFAULT_THRESHOLD: u64 = 2048;

/// The alignment of the room in `#[auto_box(inline = ..)]`.
pub(crate) const INLINE_ALIGN: u64 = 16;

/// `#[compact]` can leave arguments as they are up to this size in pointers, `&self` included.
pub(crate) const UNSTAGED_POINTERS: u64 = 5;

/// The size of a `Boxed`, in pointers.
pub(crate) const BOXED_POINTERS: u64 = 1;

/// The size of a `Pin<Box<dyn Future>>`, in pointers.
pub(crate) const DYN_POINTERS: u64 = 2;

/// The hidden twin of `f` is `__future_size_f`.
pub(crate) const TWIN_PREFIX: &str = "__future_size_";

/// Starts the name of a hidden trait or type, such as the trait that has a method's twin.
pub(crate) const HELPER_PREFIX: &str = "__FutureSize";

/// The module through which generated code reaches the library.
pub(crate) const PRIVATE_MODULE: &str = "__private";

/// The types in which the attributes return a future.
pub(crate) const BOXED: &str = "Boxed";
pub(crate) const INLINE: &str = "Inline";
pub(crate) const COMPACT: &str = "Compact";

/// The last argument of a `Boxed` that an attribute returns, as opposed to a call of `boxed`.
pub(crate) const ATTRIBUTE_MARKER: &str = "PhantomPinned";

/// The one capture of a compact fn's block, and its type.
pub(crate) const CARRIER_VARIABLE: &str = "__future_size_carrier";
pub(crate) const CARRIER: &str = "Carrier";

/// What a compact fn's block calls a `self` that is passed by value.
pub(crate) const MOVED_SELF: &str = "self_";

/// A compact fn's twin takes one of these with a `bool`. The second is only ever measured.
pub(crate) const STAGING: &str = "Staging";
pub(crate) const TRIAL: &str = "Trial";
