//! A future that stores its arguments once.
//!
//! What an `async` block captures keeps its room for the block's whole life. So a staged future
//! holds the arguments beside no block at first. Its first poll moves them to the stack, and builds
//! in their place a block that captures only their address. That block's first statement takes them.

use core::cell::UnsafeCell;
use core::marker::{PhantomData, PhantomPinned};
use core::mem::{ManuallyDrop, MaybeUninit};
use core::panic::RefUnwindSafe;
use core::pin::Pin;
use core::task::{Context, Poll};

use crate::staging::{Choice, Pick, is_staged};

/// A list of arguments that ends in `()`. Like captures, and unlike a tuple, it has no padding.
#[repr(C, packed)]
pub struct Arguments<First, Rest>(pub First, pub Rest);

/// What the block captures: the arguments' address if they are staged, or else the arguments.
#[repr(transparent)]
pub struct Carrier<C: Choice, Args>(Pick<C, Address, Args>, PhantomData<()>);

/// Packed, so that it does not raise the alignment of a block of bytes.
#[repr(C, packed)]
struct Address(*const ());

impl<C: Choice, Args> Carrier<C, Args> {
    /// # Safety
    ///
    /// The caller is the block that was made from this carrier, in its first poll.
    #[inline(always)]
    pub unsafe fn take(self) -> Args {
        let this = ManuallyDrop::new(self);
        let carried = (&raw const this).cast::<Args>();
        // SAFETY: `Self` has the layout of what it carries, which it will not drop. Staged
        // arguments are on the stack for the whole first poll, and nothing else reads or drops them.
        unsafe {
            match const { is_staged::<C>() } {
                true => carried.cast::<Address>().read().0.cast(),
                false => carried,
            }
            .read()
        }
    }

    /// # Safety
    ///
    /// `T` is what [`Pick`] says a carrier holds.
    #[inline(always)]
    unsafe fn of<T>(carried: T) -> Self {
        // SAFETY: the caller's promise.
        unsafe { core::mem::transmute_copy(&ManuallyDrop::new(carried)) }
    }
}

/// The future of a `#[compact]` fn. `make` builds its block, `F`.
///
/// No signature here names the picked type, and the last field is plainly `Sized`. So a choice that
/// depends on the size of `F` is made only for a layout, and a fn may be recursive.
#[must_use = "futures do nothing unless you `.await` or poll them"]
#[repr(transparent)]
pub struct Compact<C: Choice, Args, Make, F> {
    /// The block may hold a `&mut` into itself, as in `Inline`.
    room: UnsafeCell<MaybeUninit<Room<C, Args, Make, F>>>,
    _pinned: PhantomPinned,
}

type Room<C, Args, Make, F> = Pick<C, Stage<Args, Make, F>, F>;

/// The block is at offset 0, as it is when nothing is staged.
#[repr(C)]
struct Stage<Args, Make, F> {
    contents: Contents<Args, Make, F>,
    phase: Phase,
}

#[repr(C)]
union Contents<Args, Make, F> {
    waiting: ManuallyDrop<Waiting<Args, Make>>,
    running: ManuallyDrop<F>,
}

/// `make` holds any `self`, which an `async fn` drops first.
struct Waiting<Args, Make> {
    make: Make,
    arguments: Args,
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Running,
    Waiting,
    /// Between the two.
    Empty,
}

impl<C: Choice, Args, Make, F> Compact<C, Args, Make, F> {
    fn stage(&self) -> *mut Stage<Args, Make, F> {
        self.room.get().cast()
    }
}

impl<C: Choice, Args, Make: FnOnce(Carrier<C, Args>) -> F, F> Compact<C, Args, Make, F> {
    /// A future that will run the block with these arguments.
    #[inline(always)]
    pub fn new(arguments: Args, make: Make) -> Self {
        let mut this = MaybeUninit::<Self>::uninit();
        // SAFETY: `Self` has the layout of its room, and is whole once that holds what `C` picks.
        // Nothing is pinned yet. An unoptimised build makes a copy for each safer way to write this.
        unsafe {
            if const { is_staged::<C>() } {
                let stage = this.as_mut_ptr().cast::<Stage<Args, Make, F>>();
                let waiting = stage.cast::<Waiting<Args, Make>>();
                (&raw mut (*waiting).make).write(make);
                (&raw mut (*waiting).arguments).write(arguments);
                (&raw mut (*stage).phase).write(Phase::Waiting);
            } else {
                this.as_mut_ptr()
                    .cast::<F>()
                    .write(make(Carrier::of(arguments)));
            }
            this.as_ptr().read()
        }
    }

    /// Moves the arguments to `staged`, and builds the block where they were.
    ///
    /// # Safety
    ///
    /// The future is staged and waiting. `staged` lives until the block's first poll has ended.
    #[inline]
    unsafe fn start(stage: *mut Stage<Args, Make, F>, staged: *mut Args) {
        let waiting = stage.cast::<Waiting<Args, Make>>();
        // SAFETY: the caller's promise. Nothing is pinned before the block exists.
        unsafe {
            (*stage).phase = Phase::Empty;
            staged.copy_from_nonoverlapping(&raw const (*waiting).arguments, 1);
            let make = (&raw const (*waiting).make).read();
            stage
                .cast::<F>()
                .write(make(Carrier::of(Address(staged.cast()))));
            (*stage).phase = Phase::Running;
        }
    }
}

impl<C: Choice, Args, Make, F> Future for Compact<C, Args, Make, F>
where
    Make: FnOnce(Carrier<C, Args>) -> F,
    F: Future,
{
    type Output = F::Output;

    #[inline]
    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<F::Output> {
        let stage = self.stage();
        let mut staged = MaybeUninit::<Pick<C, Args, ()>>::uninit();
        // SAFETY: `staged` outlives this poll. Once it is running, the block never moves.
        unsafe {
            if const { is_staged::<C>() } && (*stage).phase != Phase::Running {
                assert!((*stage).phase == Phase::Waiting);
                Self::start(stage, staged.as_mut_ptr().cast());
            }
            Pin::new_unchecked(&mut *stage.cast::<F>()).poll(cx)
        }
    }
}

impl<C: Choice, Args, Make, F> Drop for Compact<C, Args, Make, F> {
    #[inline]
    fn drop(&mut self) {
        let stage = self.stage();
        // SAFETY: the room holds what the phase says, or else the block. This is its last use.
        unsafe {
            match if const { is_staged::<C>() } {
                (*stage).phase
            } else {
                Phase::Running
            } {
                Phase::Running => stage.cast::<F>().drop_in_place(),
                Phase::Waiting => stage.cast::<Waiting<Args, Make>>().drop_in_place(),
                Phase::Empty => {}
            }
        }
    }
}

// SAFETY: a carrier owns its arguments, or points to them on the thread that polls its block.
unsafe impl<C: Choice, Args: Send> Send for Carrier<C, Args> {}
// SAFETY: a shared carrier gives no access to anything.
unsafe impl<C: Choice, Args: Sync> Sync for Carrier<C, Args> {}
// SAFETY: it owns these three alone.
unsafe impl<C: Choice, Args: Send, Make: Send, F: Send> Send for Compact<C, Args, Make, F> {}
// SAFETY: a shared `Compact` gives no access to anything.
unsafe impl<C: Choice, Args, Make, F: Sync> Sync for Compact<C, Args, Make, F> {}
impl<C: Choice, Args, Make, F: RefUnwindSafe> RefUnwindSafe for Compact<C, Args, Make, F> {}
