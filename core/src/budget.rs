//! Fails constant evaluation, and so the build, when a future is over its budget.

use core::marker::PhantomData;

use crate::message::Message;

// `option_env!` puts the variable in this crate's dep-info, so cargo rebuilds when it changes.
const ENFORCED: bool = match option_env!("FUTURE_SIZE_BUDGETS") {
    Some(value) => !matches!(value.as_bytes(), b"off"),
    None => true,
};

/// Panics if `size` is over `budget`. `function` is the fn's path, or empty for an expression.
/// `advice` says what to do; if that is empty, general advice is given.
#[track_caller] // Keeps this crate's frames out of the compiler's error.
pub const fn check(size: usize, budget: usize, function: &str, advice: &str) {
    if ENFORCED && size > budget {
        panic!(
            "{}",
            Message::overrun(size, budget, function, advice).as_str()
        );
    }
}

/// The budget that counts when a fn has two.
pub const fn lower(one: usize, other: usize) -> usize {
    if one < other { one } else { other }
}

/// A check on a future whose type has no name: made in an inline const, which infers `F` from the
/// method that is then called on it.
pub struct Checked<F>(PhantomData<fn(F) -> F>);

impl<F> Checked<F> {
    /// Panics as [`check`] does.
    #[track_caller]
    pub const fn new(budget: usize, function: &str, advice: &str) -> Self {
        check(size_of::<F>(), budget, function, advice);
        Self(PhantomData)
    }

    /// Stands in a dead branch beside the future, which spares it a move in unoptimised builds.
    pub fn stand_in(self) -> F {
        crate::inference::any()
    }

    /// Returns the future, for an expression whose temporaries a branch would drop too early.
    #[inline(always)]
    pub fn pass(self, future: F) -> F
    where
        F: Future,
    {
        future
    }
}

/// Fails `cargo check` when the future that a fn returns is larger than a budget in bytes.
///
/// Use it for one instantiation of a generic fn, or for a fn in another crate. It takes the fns
/// that [`size_of_future`](crate::size_of_future) takes, and measures what callers get: for a fn
/// that returns a box, that is the pointer.
///
/// ```
/// async fn send<T>(value: T) {}
///
/// future_size::assert_future_size!(send::<u64>, 64);
/// ```
///
/// ```compile_fail,E0080
/// # async fn send<T>(value: T) {}
/// future_size::assert_future_size!(send::<[u8; 100]>, 64);
/// ```
#[macro_export]
macro_rules! assert_future_size {
    ($function:expr, $budget:expr $(,)?) => {
        const _: () = {
            // The budget counts as a use of what it names. The check must not, or it would hide
            // the fn's `dead_code` warning.
            #[allow(dead_code)]
            const __FUTURE_SIZE_BUDGET: usize = $budget;
            const __FUTURE_SIZE_CHECK: () = $crate::__private::check(
                $crate::size_of_future(&$function),
                __FUTURE_SIZE_BUDGET,
                ::core::stringify!($function),
                "",
            );
        };
    };
}

/// Returns a future as it is, and fails the build when it is larger than a budget in bytes.
///
/// The error comes in any build that generates the code around it, not in `cargo check`.
///
/// ```
/// # fn spawn(_: impl Future) {}
/// spawn(future_size::within_budget!(2048, async { println!("hello") }));
/// ```
///
/// ```compile_fail,E0080
/// # fn spawn(_: impl Future) {}
/// let buffer = [0u8; 4096];
/// spawn(future_size::within_budget!(2048, async move { println!("{buffer:?}") }));
/// ```
#[macro_export]
macro_rules! within_budget {
    ($budget:expr, $future:expr $(,)?) => {
        $crate::__private::Checked::pass(
            const { $crate::__private::Checked::new($budget, "", "") },
            $future,
        )
    };
}
