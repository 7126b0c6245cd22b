//! Memory for one future.

use alloc::alloc::{Layout, alloc, dealloc, handle_alloc_error};
use core::ptr::NonNull;

#[cfg(feature = "std")]
use super::cache::Class;

/// Owns memory that fits an `F`, but not a value in it.
pub(super) struct Memory<F>(NonNull<F>);

impl<F> Memory<F> {
    #[cfg(feature = "std")]
    const CLASS: Option<Class> = Class::of(Layout::new::<F>());

    /// The layout of a block that is not cached. Allocators do not take a size of zero.
    const LAYOUT: Layout = match size_of::<F>() {
        0 => Layout::new::<(F, u8)>(),
        _ => Layout::new::<F>(),
    };

    #[inline]
    pub(super) fn new() -> Self {
        #[cfg(feature = "std")]
        if let Some(class) = Self::CLASS {
            return Self(class.take().cast());
        }
        // SAFETY: `LAYOUT` is not empty.
        Self(unsafe { allocate(Self::LAYOUT) }.cast())
    }

    #[inline(always)]
    pub(super) fn as_ptr(&self) -> *mut F {
        self.0.as_ptr()
    }
}

impl<F> Drop for Memory<F> {
    #[inline]
    fn drop(&mut self) {
        #[cfg(feature = "std")]
        if let Some(class) = Self::CLASS {
            // SAFETY: `new` took the block from this class, and this is its last use.
            return unsafe { class.give(self.0.cast()) };
        }
        // SAFETY: `new` allocated the block with this layout, and this is its last use.
        unsafe { dealloc(self.0.as_ptr().cast(), Self::LAYOUT) }
    }
}

/// # Safety
///
/// `layout` has a size above zero.
#[inline]
pub(super) unsafe fn allocate(layout: Layout) -> NonNull<u8> {
    // SAFETY: the caller's promise.
    NonNull::new(unsafe { alloc(layout) }).unwrap_or_else(|| handle_alloc_error(layout))
}
