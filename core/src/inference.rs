//! Tells the type checker what an `async fn` knows and an `async` block does not. Nothing here
//! has an effect at run time.

use core::marker::PhantomData;

/// A value of any type, for code that is only type-checked.
pub fn any<T>() -> T {
    unreachable!("future-size: called code that exists only to be type-checked")
}

/// Compiles only if the two types are one.
pub fn confirm<Actual: IsAsRead<Read> + ?Sized, Read: ?Sized>() {}

#[diagnostic::on_unimplemented(
    message = "a macro has moved this fn from an impl for `{Read}` to one for `{Self}`",
    label = "put future-size's attribute on the impl block instead, below that macro"
)]
pub trait IsAsRead<Read: ?Sized> {}

impl<T: ?Sized> IsAsRead<T> for T {}

/// `!`, which stable Rust allows as a fn's output but not as a type argument.
pub type Never = <fn() -> ! as Returns>::Output;

pub trait Returns {
    type Output;
}

impl<T> Returns for fn() -> T {
    type Output = T;
}

/// `T` itself.
pub type Same<T> = T;

/// `T`, in a signature that also implies the outlives bounds of the references in `Bounds`.
///
/// A `where` clause would make their lifetime early-bound. The fn would stop being higher-ranked,
/// and a trait's method that takes a `K` would not match an impl's that takes a `String`.
pub type Implying<Bounds, T> = <PhantomData<Bounds> as Discard<T>>::Kept;

pub trait Discard<T> {
    type Kept;
}

// Not for `Bounds` itself: rustdoc would list a blanket impl on each of the user's types.
impl<Bounds, T> Discard<T> for PhantomData<Bounds> {
    type Kept = T;
}

/// Carries an output that cannot be written twice, `impl Trait`, from a signature into a block.
/// Invariant, so that each use means the same `T` and not a subtype that has lost its bounds.
pub struct Output<T>(PhantomData<fn(T) -> T>);

impl<T> Output<T> {
    /// An output yet to be inferred.
    pub const UNKNOWN: Self = Self(PhantomData);

    /// Returned from a fn before `F` is known, the opaque type already pins `T` to the fn's output.
    #[inline(always)]
    pub fn of<F: Future<Output = T>>(self, future: F) -> impl Future<Output = T> {
        future
    }

    /// Pins `T` in a fn whose future has a name.
    pub fn future<F: Future<Output = T>>(self) -> F {
        any()
    }

    /// Returned from the block, it pins the block's output to `T`.
    pub fn value(self) -> T {
        any()
    }
}

/// Puts a block's tail where a `T` is expected, so that a closure there learns its signature from
/// the bounds on `T`. Unlike a call, it cannot unwind, which would add drop flags to the future.
pub struct Expected<T> {
    /// Says what `T` is.
    pub output: Output<T>,
    /// The tail.
    pub value: T,
}

impl<T> Clone for Output<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Output<T> {}
