//! A future that stores its arguments once.
//!
//! What an `async` block captures keeps its room for the block's whole life. So a staged future
//! holds the arguments and no block at first. Its first poll moves them to the stack, and builds in
//! their place a block that captures only their address. That block's first statement takes them.
//!
//! Staging costs that address and a tag. Where that is more than it saves, the block captures the
//! arguments after all. A [`Choice`] says which.

use core::convert::Infallible;
use core::marker::PhantomData;
use core::mem::MaybeUninit;
use core::pin::Pin;
use core::task::{Context, Poll};

/// The future of a `#[compact]` fn. `Make` builds its block, `F`, and holds any borrowed `self`.
#[must_use = "futures do nothing unless you `.await` or poll them"]
pub enum Compact<C: Choice, Args, Make, F> {
    /// Without staging this cannot exist, and the future has the block's own layout.
    Waiting(Pick<C, Make, Infallible>, Pick<C, Args, ()>),
    /// The block is pinned with the whole.
    Running(F),
}

/// A list of arguments that ends in `()`. Like captures, and unlike a tuple, it has no padding.
#[repr(C, packed)]
pub struct Arguments<First, Rest>(pub First, pub Rest);

/// What the block captures. The marker makes it `Sized` without a look at the choice.
pub struct Carrier<C: Choice, Args>(Pick<C, Address, Args>, PhantomData<()>);

/// Packed, so that it does not raise the alignment of a block of bytes.
#[repr(C, packed)]
struct Address(*const ());

/// A type that chooses whether to stage. A fn that can be measured declares one of its own. Only a
/// layout looks at what it chose, so the choice may depend on the size of a recursive fn.
pub trait Choice {
    /// What it has chosen.
    type Staging: Method;
}

/// The outcome of a choice, which also serves as a choice that is already made.
pub struct Staging<const IS_STAGED: bool>;

/// A choice that is made only to measure its outcome.
pub struct Trial<const IS_STAGED: bool>;

impl<const IS_STAGED: bool> Choice for Staging<IS_STAGED>
where
    Self: Method,
{
    type Staging = Self;
}

impl<const IS_STAGED: bool> Choice for Trial<IS_STAGED>
where
    Staging<IS_STAGED>: Method,
{
    type Staging = Staging<IS_STAGED>;
}

type Pick<C, IfStaged, Otherwise> = <<C as Choice>::Staging as Method>::Pick<IfStaged, Otherwise>;

/// What differs with staging and without.
pub trait Method {
    type Pick<IfStaged, Otherwise>;

    fn build<C: Choice<Staging = Self>, Args, Make: FnOnce(Carrier<C, Args>) -> F, F>(
        arguments: Args,
        make: Make,
    ) -> Compact<C, Args, Make, F>;

    /// Makes a waiting future a running one, whose block will take the arguments from `staged`.
    fn start<C: Choice<Staging = Self>, Args, Make: FnOnce(Carrier<C, Args>) -> F, F>(
        _future: &mut Compact<C, Args, Make, F>,
        _staged: &mut MaybeUninit<Args>,
    ) {
    }

    /// # Safety
    ///
    /// As for [`Carrier::take`].
    unsafe fn take<C: Choice<Staging = Self>, Args>(carrier: Carrier<C, Args>) -> Args;
}

impl Method for Staging<false> {
    type Pick<IfStaged, Otherwise> = Otherwise;

    #[inline(always)]
    fn build<C: Choice<Staging = Self>, Args, Make: FnOnce(Carrier<C, Args>) -> F, F>(
        arguments: Args,
        make: Make,
    ) -> Compact<C, Args, Make, F> {
        Compact::Running(make(Carrier(arguments, PhantomData)))
    }

    #[inline(always)]
    unsafe fn take<C: Choice<Staging = Self>, Args>(carrier: Carrier<C, Args>) -> Args {
        carrier.0
    }
}

impl Method for Staging<true> {
    type Pick<IfStaged, Otherwise> = IfStaged;

    #[inline(always)]
    fn build<C: Choice<Staging = Self>, Args, Make, F>(
        arguments: Args,
        make: Make,
    ) -> Compact<C, Args, Make, F> {
        Compact::Waiting(make, arguments)
    }

    // Not `always`: an unoptimised build has copies of the block in this frame.
    #[inline]
    fn start<C: Choice<Staging = Self>, Args, Make: FnOnce(Carrier<C, Args>) -> F, F>(
        future: &mut Compact<C, Args, Make, F>,
        staged: &mut MaybeUninit<Args>,
    ) {
        let Compact::Waiting(make, arguments) = future else {
            return;
        };
        let staged = staged.as_mut_ptr();
        let no_unwinding = Abort;
        // SAFETY: both fields are moved out, and overwritten without a drop before anything can
        // unwind. Neither was ever pinned.
        unsafe {
            staged.copy_from_nonoverlapping(arguments, 1);
            let block = (&raw const *make).read()(Carrier(Address(staged.cast()), PhantomData));
            (&raw mut *future).write(Compact::Running(block));
        }
        core::mem::forget(no_unwinding);
    }

    #[inline(always)]
    unsafe fn take<C: Choice<Staging = Self>, Args>(carrier: Carrier<C, Args>) -> Args {
        // SAFETY: the arguments are on the stack for the whole first poll. Nothing else reads or
        // drops them, and there is no second carrier.
        unsafe { carrier.0.0.cast::<Args>().read() }
    }
}

/// Turns unwinding into an abort. A generated `Make` never unwinds.
struct Abort;

impl Drop for Abort {
    fn drop(&mut self) {
        panic!("future-size: could not start a compact future");
    }
}

impl<C: Choice, Args> Carrier<C, Args> {
    /// # Safety
    ///
    /// The caller is the block that was made of this carrier, in its first poll.
    #[inline(always)]
    pub unsafe fn take(self) -> Args {
        // SAFETY: the caller's promise.
        unsafe { C::Staging::take(self) }
    }
}

impl<C: Choice, Args, Make: FnOnce(Carrier<C, Args>) -> F, F: Future> Compact<C, Args, Make, F> {
    /// A future that will run the block with these arguments.
    #[inline(always)]
    pub fn new(arguments: Args, make: Make) -> Self {
        C::Staging::build(arguments, make)
    }

    /// Apart from `poll`, so that later polls need no room for the arguments.
    #[inline]
    fn first_poll(&mut self, cx: &mut Context<'_>) -> Poll<F::Output> {
        let mut staged = MaybeUninit::uninit();
        C::Staging::start(self, &mut staged);
        let Self::Running(block) = self else {
            unreachable!()
        };
        // SAFETY: only `poll` calls this, with `self` pinned, and the block never moves out of it.
        unsafe { Pin::new_unchecked(block) }.poll(cx)
    }
}

impl<C: Choice, Args, Make: FnOnce(Carrier<C, Args>) -> F, F: Future> Future
    for Compact<C, Args, Make, F>
{
    type Output = F::Output;

    #[inline]
    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<F::Output> {
        // SAFETY: a running block stays where it is until it is dropped. Nothing else is pinned.
        unsafe {
            match self.get_unchecked_mut() {
                Self::Running(block) => Pin::new_unchecked(block).poll(cx),
                waiting => waiting.first_poll(cx),
            }
        }
    }
}

// With this and the impls below, the compiler need not look at the choice to know the answer.
impl<C: Choice, Args, Make, F> Drop for Compact<C, Args, Make, F> {
    #[inline(always)]
    fn drop(&mut self) {}
}

// SAFETY: a carrier owns its arguments, or points to them on the thread that polls its block.
unsafe impl<C: Choice, Args: Send> Send for Carrier<C, Args> {}
// SAFETY: a shared carrier gives no access to anything.
unsafe impl<C: Choice, Args: Sync> Sync for Carrier<C, Args> {}
// SAFETY: it owns these three and nothing else.
unsafe impl<C: Choice, Args: Send, Make: Send, F: Send> Send for Compact<C, Args, Make, F> {}
// SAFETY: as above.
unsafe impl<C: Choice, Args: Sync, Make: Sync, F: Sync> Sync for Compact<C, Args, Make, F> {}
