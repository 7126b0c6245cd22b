//! Boxes that are built in place.

use alloc::boxed::Box;
use core::fmt;
use core::marker::{PhantomData, PhantomPinned};
use core::panic::UnwindSafe;
use core::pin::Pin;
use core::task::{Context, Poll};

use super::memory::Memory;

/// Boxes a future at a call site: a dependency's large future, or one in a rare branch.
///
/// The memory is there before `make` runs, so an optimised build can write the future straight
/// into it, where `Box::pin(future)` may first build it on the stack. With the `std` feature the memory
/// is reused from an earlier box. The result is pointer-sized and [`Unpin`].
///
/// ```
/// async fn rebuild_index(shard: u8) {
///     let scratch = [shard; 65536];
///     std::future::ready(()).await;
///     drop(scratch);
/// }
///
/// async fn look_up(stale: bool) {
///     if stale {
///         future_size::boxed(|| rebuild_index(0)).await;
///     }
/// }
///
/// assert!(size_of_val(&look_up(false)) <= 16);
/// ```
#[inline]
pub fn boxed<F: Future>(make: impl FnOnce() -> F) -> Boxed<F> {
    Boxed::new(make)
}

/// A box that is `Unpin` only if its future is, so no caller comes to rely on the boxing.
#[inline(always)]
pub fn always<F>(make: impl FnOnce() -> F) -> Boxed<F, PhantomPinned> {
    Boxed::new(make)
}

/// A standard box, which can become a `Pin<Box<dyn Future>>`.
#[inline]
pub fn pin_box<F>(make: impl FnOnce() -> F) -> Pin<Box<F>> {
    let mut memory = Box::<F>::new_uninit();
    // SAFETY: the memory fits an `F`, and holds one after the write.
    Box::into_pin(unsafe {
        memory.as_mut_ptr().write(make());
        memory.assume_init()
    })
}

/// A future pinned on the heap, as returned by [`boxed`]. With the default `Marker` it is
/// [`Unpin`], whatever the future is.
#[must_use = "futures do nothing unless you `.await` or poll them"]
pub struct Boxed<F, Marker = ()> {
    /// Holds an `F` that never moves. The pointer is raw, so neither a borrow nor a move of the box
    /// claims anything about the future's references into itself.
    memory: Memory<F>,
    owns: PhantomData<(F, Marker)>,
}

impl<F, Marker> Boxed<F, Marker> {
    // An unoptimised build keeps one copy of the future in this frame, which is gone before the
    // first poll. `Box::write` and `MaybeUninit::write` would each add more.
    #[inline]
    pub(super) fn new(make: impl FnOnce() -> F) -> Self {
        let memory = Memory::<F>::new();
        // SAFETY: the block fits an `F`. If `make` panics, the block is freed without a drop.
        unsafe { memory.as_ptr().write(make()) };
        Self {
            memory,
            owns: PhantomData,
        }
    }
}

impl<F: Future, Marker> Future for Boxed<F, Marker> {
    type Output = F::Output;

    #[inline]
    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<F::Output> {
        // SAFETY: `self` is borrowed exclusively, and the future stays in its block until dropped.
        unsafe { Pin::new_unchecked(&mut *self.memory.as_ptr()) }.poll(cx)
    }
}

impl<F, Marker> Drop for Boxed<F, Marker> {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: the block holds an `F`. It is freed afterwards as a field, even if this panics.
        unsafe { self.memory.as_ptr().drop_in_place() }
    }
}

impl<F, Marker> fmt::Debug for Boxed<F, Marker> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Boxed").finish_non_exhaustive()
    }
}

// SAFETY: a `Boxed` owns its `F` alone, and a block may be freed on any thread.
unsafe impl<F: Send, Marker> Send for Boxed<F, Marker> {}
// SAFETY: a shared `Boxed` gives no access to anything.
unsafe impl<F: Sync, Marker> Sync for Boxed<F, Marker> {}
impl<F: UnwindSafe, Marker> UnwindSafe for Boxed<F, Marker> {}
impl<F> Unpin for Boxed<F> {}
impl<F: Unpin> Unpin for Boxed<F, PhantomPinned> {}
