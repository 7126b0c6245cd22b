//! Chooses between a future and its box at compile time.

use core::marker::PhantomPinned;

use crate::heap::{Boxed, always};

/// The threshold of a bare `#[auto_box]`.
pub const DEFAULT_THRESHOLD: usize = 2048;
/// The size of a boxed future.
pub const BOX_SIZE: usize = size_of::<Boxed<()>>();
/// The size of a `Pin<Box<dyn Future>>`.
pub const DYN_SIZE: usize = size_of::<&dyn Future<Output = ()>>();

/// The length of the array whose [`Placement`] suits a future of this size.
pub const fn oversized(size: usize, threshold: usize) -> usize {
    (size > threshold) as usize
}

/// The size of what callers get for a future of this size.
pub const fn returned_size(size: usize, threshold: usize) -> usize {
    match oversized(size, threshold) {
        0 => size,
        _ => BOX_SIZE,
    }
}

/// Where a future goes: `[(); 0]` leaves it as it is and `[(); 1]` boxes it. An array's length is
/// the one constant that both selects a type and may name a `Self` that has lifetimes.
#[diagnostic::on_unimplemented(
    message = "`#[auto_box]` cannot measure a method of a generic impl or of a trait",
    label = "put `#[auto_box]` on the impl block or trait, or write `#[auto_box(always)]`"
)]
pub trait Placement<F> {
    /// What callers get.
    type Placed;

    /// Builds the future where it goes.
    fn place(self, make: impl FnOnce() -> F) -> Self::Placed;
}

impl<F> Placement<F> for [(); 0] {
    type Placed = F;

    #[inline(always)]
    fn place(self, make: impl FnOnce() -> F) -> F {
        make()
    }
}

impl<F> Placement<F> for [(); 1] {
    type Placed = Boxed<F, PhantomPinned>;

    #[inline(always)]
    fn place(self, make: impl FnOnce() -> F) -> Self::Placed {
        always(make)
    }
}
