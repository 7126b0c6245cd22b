//! Chooses between a future and its box at compile time.

use core::marker::PhantomPinned;

use crate::heap::{Boxed, always};

/// The threshold of a bare `#[auto_box]`.
pub const DEFAULT_THRESHOLD: usize = 2048;
/// The size of a boxed future.
pub const BOX_SIZE: usize = size_of::<Boxed<()>>();
/// The size of a `Pin<Box<dyn Future>>`.
pub const DYN_SIZE: usize = size_of::<&dyn Future<Output = ()>>();

/// Whether a future of this size is boxed.
pub const fn is_oversized(size: usize, threshold: usize) -> bool {
    size > threshold
}

/// The size of what callers get for a future of this size.
pub const fn returned_size(size: usize, threshold: usize) -> usize {
    match is_oversized(size, threshold) {
        false => size,
        true => BOX_SIZE,
    }
}

/// [`is_oversized`] as a type. It takes a const argument: from Rust 1.98, an array's length cannot
/// depend on a future's size.
pub struct Oversized<const IS: bool>;

/// Where a future goes.
pub trait Placement<F> {
    /// What callers get.
    type Placed;

    /// Builds the future where it goes.
    fn place(self, make: impl FnOnce() -> F) -> Self::Placed;
}

impl<F> Placement<F> for Oversized<false> {
    type Placed = F;

    #[inline(always)]
    fn place(self, make: impl FnOnce() -> F) -> F {
        make()
    }
}

impl<F> Placement<F> for Oversized<true> {
    type Placed = Boxed<F, PhantomPinned>;

    #[inline(always)]
    fn place(self, make: impl FnOnce() -> F) -> Self::Placed {
        always(make)
    }
}
