//! The size of a fn's future, without calling the fn.

/// The size in bytes of the future that `function` returns, without calling it.
///
/// It takes any safe fn or closure of up to 16 arguments. Wrap other fns in a closure.
///
/// ```
/// async fn upload(path: &str) {}
///
/// const SIZE: usize = future_size::size_of_future(&upload);
/// assert_eq!(SIZE, size_of_val(&upload("notes.txt")));
/// ```
#[must_use]
pub const fn size_of_future<F: ReturnsFuture<Args>, Args>(function: &F) -> usize {
    let _ = function;
    size_of::<F::Future>()
}

/// The size of what a closure returns. Naming no arity, it is the cheaper one to compile.
pub const fn size_of_call<C: FnOnce() -> F, F>(_: &C) -> usize {
    size_of::<F>()
}

/// A safe fn or closure that takes the tuple `Args`, spread out, and returns a future.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a safe fn of at most 16 arguments that returns a future",
    note = "name the fn without calling it; wrap an unsafe fn in a closure"
)]
pub trait ReturnsFuture<Args> {
    /// The future that it returns.
    type Future: Future;
}

macro_rules! impl_for_each_arity {
    () => { impl_for_each_arity!(@impl); };
    ($first:ident $($rest:ident)*) => {
        impl_for_each_arity!(@impl $first $($rest)*);
        impl_for_each_arity!($($rest)*);
    };
    (@impl $($arg:ident)*) => {
        impl<Func, Fut: Future, $($arg),*> ReturnsFuture<($($arg,)*)> for Func
        where
            Func: FnOnce($($arg),*) -> Fut,
        {
            type Future = Fut;
        }
    };
}

impl_for_each_arity!(A B C D E F G H I J K L M N O P);
