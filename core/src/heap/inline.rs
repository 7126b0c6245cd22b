//! A fixed room that holds a future if it fits, and its box if not.

use core::cell::UnsafeCell;
use core::marker::{PhantomData, PhantomPinned};
use core::mem::MaybeUninit;
use core::panic::RefUnwindSafe;
use core::pin::Pin;
use core::task::{Context, Poll};

use super::Boxed;

/// Holds an `F` if it fits, and otherwise a `Boxed<F>`.
#[must_use = "futures do nothing unless you `.await` or poll them"]
pub struct Inline<F, const BYTES: usize> {
    /// The future may hold a `&mut` into itself, so `&Inline` must not mean that this is read-only.
    room: UnsafeCell<MaybeUninit<Room<BYTES>>>,
    /// Nor may `&mut Inline` mean that it is not aliased.
    _pinned: PhantomPinned,
    owns: PhantomData<F>,
}

#[repr(C, align(16))]
union Room<const BYTES: usize> {
    future: [u8; BYTES],
    pointer: usize,
}

impl<F, const BYTES: usize> Inline<F, BYTES> {
    const FITS: bool = size_of::<F>() <= BYTES && align_of::<F>() <= align_of::<Room<BYTES>>();

    /// Builds the future in the room, or in a box.
    #[inline]
    pub fn new(make: impl FnOnce() -> F) -> Self {
        if Self::FITS {
            // SAFETY: the room fits an `F`.
            unsafe { Self::holding(make) }
        } else {
            // SAFETY: the room fits a pointer, and a `Boxed<F>` is one.
            unsafe { Self::holding(|| Boxed::<F>::new(make)) }
        }
    }

    /// # Safety
    ///
    /// `T` is what [`Self::FITS`] says the room holds.
    #[inline]
    unsafe fn holding<T>(make: impl FnOnce() -> T) -> Self {
        let mut room = MaybeUninit::<Room<BYTES>>::uninit();
        // SAFETY: the caller's promise. The value is not pinned yet, so the room may still move.
        unsafe { room.as_mut_ptr().cast::<T>().write(make()) };
        Self {
            room: UnsafeCell::new(room),
            _pinned: PhantomPinned,
            owns: PhantomData,
        }
    }
}

impl<F: Future, const BYTES: usize> Future for Inline<F, BYTES> {
    type Output = F::Output;

    #[inline]
    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<F::Output> {
        // SAFETY: the room holds what `FITS` says, is pinned with `self`, and is never moved from.
        unsafe {
            let room = self.room.get();
            if Self::FITS {
                Pin::new_unchecked(&mut *room.cast::<F>()).poll(cx)
            } else {
                Pin::new(&mut *room.cast::<Boxed<F>>()).poll(cx)
            }
        }
    }
}

impl<F, const BYTES: usize> Drop for Inline<F, BYTES> {
    #[inline]
    fn drop(&mut self) {
        let room = self.room.get();
        // SAFETY: the room holds what `FITS` says, and this is its last use.
        unsafe {
            if Self::FITS {
                room.cast::<F>().drop_in_place();
            } else {
                room.cast::<Boxed<F>>().drop_in_place();
            }
        }
    }
}

// SAFETY: an `Inline` owns its `F` alone. Stated directly, this takes less of the recursion limit.
unsafe impl<F: Send, const BYTES: usize> Send for Inline<F, BYTES> {}
// SAFETY: a shared `Inline` gives no access to anything.
unsafe impl<F: Sync, const BYTES: usize> Sync for Inline<F, BYTES> {}
impl<F: RefUnwindSafe, const BYTES: usize> RefUnwindSafe for Inline<F, BYTES> {}
impl<F: Unpin, const BYTES: usize> Unpin for Inline<F, BYTES> {}
