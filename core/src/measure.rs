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

/// A safe fn or closure that takes the tuple `Args`, spread out, and returns a future.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a safe fn of at most 16 arguments that returns a future",
    note = "name the fn without calling it; wrap an unsafe fn in a closure"
)]
pub trait ReturnsFuture<Args> {
    /// The future that it returns.
    type Future: Future;
}

/// Measuring a recursive fn is a cycle, and rustc's error for it quotes the line of this const.
struct Size<F>(F);

impl<F> Size<F> {
    const BYTES: usize = size_of::<F>(); // Recursion? Write #[auto_box(always)] on a fn in the cycle.
}

/// `size_of_N` is [`size_of_future`] for a fn of N arguments. Generated code knows N, and this
/// compiles faster than a search for the impl or than a closure that makes the call.
pub(crate) mod by_arity {
    macro_rules! for_each_arity {
        ($($size_of:ident($($arg:ident)*))*) => {$(
            impl<Func, Fut: Future, $($arg),*> super::ReturnsFuture<($($arg,)*)> for Func
            where
                Func: FnOnce($($arg),*) -> Fut,
            {
                type Future = Fut;
            }

            /// The size of what the fn returns.
            pub const fn $size_of<Func: FnOnce($($arg),*) -> Fut, Fut, $($arg),*>(_: &Func) -> usize {
                super::Size::<Fut>::BYTES
            }
        )*};
    }

    for_each_arity! {
        size_of_0()
        size_of_1(A)
        size_of_2(A B)
        size_of_3(A B C)
        size_of_4(A B C D)
        size_of_5(A B C D E)
        size_of_6(A B C D E F)
        size_of_7(A B C D E F G)
        size_of_8(A B C D E F G H)
        size_of_9(A B C D E F G H I)
        size_of_10(A B C D E F G H I J)
        size_of_11(A B C D E F G H I J K)
        size_of_12(A B C D E F G H I J K L)
        size_of_13(A B C D E F G H I J K L M)
        size_of_14(A B C D E F G H I J K L M N)
        size_of_15(A B C D E F G H I J K L M N O)
        size_of_16(A B C D E F G H I J K L M N O P)
    }
}
