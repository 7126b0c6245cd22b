//! A per-thread cache of freed blocks. An oversized future is too large for the allocator's own
//! fast path, so without this the allocator would be most of the cost of a call.

use alloc::alloc::{Layout, dealloc};
use core::cell::Cell;
use core::ptr::{self, NonNull};

use super::memory::allocate;

/// The most bytes that one thread keeps.
const CAPACITY: usize = 256 * 1024;
/// What allocators give anyway. Futures aligned to less share their blocks.
const BASE_ALIGN: usize = 2 * size_of::<usize>();
/// Sizes are rounded up to a multiple of 16 bytes, and to one of this many steps in each doubling.
const STEPS: usize = 16;
const BINS: usize = STEPS * (CAPACITY / (16 * STEPS)).ilog2() as usize + STEPS;

/// The layout that futures of about the same size share, and where the cache keeps such blocks.
#[derive(Clone, Copy)]
pub(super) struct Class {
    layout: Layout,
    bin: usize,
}

impl Class {
    /// The class for values of a layout, unless they are too large to cache.
    pub(super) const fn of(value: Layout) -> Option<Self> {
        let size = max(value.size(), 1);
        let align = max(value.align(), BASE_ALIGN);
        if size > CAPACITY || align > CAPACITY {
            return None;
        }
        let doublings = max(size.next_power_of_two() / (32 * STEPS), 1).ilog2() as usize;
        let step = 16 << doublings;
        let steps = size.div_ceil(step);
        // Each size has its own bin. Stricter alignments share those of unrelated sizes.
        let shift = 37 * (align / BASE_ALIGN).ilog2() as usize;
        let bin = (doublings * STEPS + steps - 1 + shift) % BINS;
        match Layout::from_size_align(steps * step, align) {
            Ok(layout) => Some(Self { layout, bin }),
            Err(_) => None,
        }
    }

    /// A block of this class, cached or new.
    #[inline]
    pub(super) fn take(self) -> NonNull<u8> {
        match CACHE.try_with(|cache| cache.pop(self)) {
            Ok(Some(block)) => block,
            // SAFETY: a class's size is at least one step.
            _ => unsafe { allocate(self.layout) },
        }
    }

    /// Caches or frees a block.
    ///
    /// # Safety
    ///
    /// The block came from [`Self::take`] of this class, on any thread, and is not used again.
    #[inline]
    pub(super) unsafe fn give(self, block: NonNull<u8>) {
        // SAFETY: the caller's promise.
        if CACHE.try_with(|cache| unsafe { cache.push(self, block) }) != Ok(true) {
            // SAFETY: the caller's promise; the cache did not take the block.
            unsafe { dealloc(block.as_ptr(), self.layout) }
        }
    }

    /// The layout in one word, for one comparison.
    #[inline(always)]
    const fn key(self) -> Key {
        Key(self.layout.size() << 8 | self.layout.align().ilog2() as usize)
    }
}

/// Has the compiler lay out the other path as the straight one.
#[cold]
#[inline]
fn less_often() {}

const fn max(one: usize, other: usize) -> usize {
    if one > other { one } else { other }
}

#[derive(Clone, Copy, PartialEq)]
struct Key(usize);

/// A free block. Its first word points to the next one.
type Link = Option<NonNull<u8>>;

/// Free blocks, all with the layout in `key`.
struct Bin {
    key: Cell<Key>,
    /// A block, [`LENT`] or null. Its bytes stay counted while it is lent, so that a call in a loop
    /// changes this word alone.
    spare: Cell<*mut u8>,
    /// A stack of further blocks.
    top: Cell<Link>,
}

/// No block has this address, as all are aligned.
const LENT: *mut u8 = ptr::without_provenance_mut(1);

struct Cache {
    bins: [Bin; BINS],
    /// The bytes that it may still take: none until it is opened, and none after it is closed.
    room: Cell<usize>,
    opened: Cell<bool>,
    /// The bin that was last emptied to make room.
    swept: Cell<usize>,
}

/// Empties the cache when its thread ends. `Cache` itself has no destructor, so the fast path
/// need not ask whether it is alive, and other thread-locals' destructors may still use it.
struct Closer;

std::thread_local! {
    static CACHE: Cache = const {
        Cache {
            bins: [const { Bin { key: Cell::new(Key(0)), spare: Cell::new(ptr::null_mut()), top: Cell::new(None) } }; BINS],
            room: Cell::new(0),
            opened: Cell::new(false),
            swept: Cell::new(0),
        }
    };
    static CLOSER: Closer = const { Closer };
}

impl Cache {
    #[inline]
    fn pop(&self, class: Class) -> Link {
        let bin = &self.bins[class.bin];
        let is_ours = bin.key.get() == class.key();
        if is_ours && bin.spare.get() > LENT {
            return NonNull::new(bin.spare.replace(LENT));
        }
        less_often();
        let block = bin.top.get().filter(|_| is_ours)?;
        // SAFETY: `push` wrote a link at the start of every block on the stack.
        bin.top.set(unsafe { block.cast::<Link>().read() });
        self.room.set(self.room.get() + class.layout.size());
        Some(block)
    }

    /// Takes the block if there is room for it.
    ///
    /// # Safety
    ///
    /// As for [`Class::give`].
    #[inline]
    unsafe fn push(&self, class: Class, block: NonNull<u8>) -> bool {
        let (bin, size) = (&self.bins[class.bin], class.layout.size());
        let is_ours = bin.key.get() == class.key();
        if is_ours && bin.spare.get() == LENT {
            bin.spare.set(block.as_ptr());
            return true;
        }
        less_often();
        let ready = is_ours && self.room.get() >= size;
        if !ready && !self.make_room(class.bin, class.key(), size) {
            return false;
        }
        self.room.set(self.room.get() - size);
        match bin.spare.get().is_null() {
            true => bin.spare.set(block.as_ptr()),
            // SAFETY: the block is ours now, and every class is large and aligned enough for a link.
            false => unsafe { block.cast::<Link>().write(bin.top.replace(Some(block))) },
        }
        true
    }

    /// Claims a bin for `key`, and says whether `size` more bytes fit.
    #[cold]
    fn make_room(&self, bin: usize, key: Key, size: usize) -> bool {
        if !self.opened.replace(true) && CLOSER.try_with(|_| ()).is_ok() {
            self.room.set(CAPACITY);
        }
        if self.bins[bin].key.get() != key {
            self.empty(&self.bins[bin]);
            self.bins[bin].key.set(key);
        }
        if self.room.get() < size {
            // Each refusal empties one other bin, so that sizes no longer in use give way.
            self.swept.set((self.swept.get() + 1) % BINS);
            if self.swept.get() != bin {
                self.empty(&self.bins[self.swept.get()]);
            }
        }
        self.room.get() >= size
    }

    #[inline]
    fn empty(&self, bin: &Bin) {
        let Key(key) = bin.key.get();
        let (size, align) = (key >> 8, 1 << (key & 0xff));
        let release = |block: *mut u8| {
            self.room.set(self.room.get() + size);
            if block != LENT {
                // SAFETY: it was allocated with the layout in its bin's key, and has left the bin.
                unsafe { dealloc(block, Layout::from_size_align_unchecked(size, align)) }
            }
        };
        if let Some(spare) = NonNull::new(bin.spare.replace(ptr::null_mut())) {
            release(spare.as_ptr());
        }
        while let Some(block) = bin.top.get() {
            // SAFETY: `push` wrote a link at the start of every block on the stack.
            bin.top.set(unsafe { block.cast::<Link>().read() });
            release(block.as_ptr());
        }
    }
}

pub(super) fn clear() {
    let _ = CACHE.try_with(|cache| cache.bins.iter().for_each(|bin| cache.empty(bin)));
}

impl Drop for Closer {
    fn drop(&mut self) {
        clear();
        let _ = CACHE.try_with(|cache| cache.room.set(0));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn class(size: usize, align: usize) -> Option<Class> {
        Class::of(Layout::from_size_align(size, align).unwrap())
    }

    #[test]
    fn every_size_fits_its_class_with_little_waste_and_has_the_bin_to_itself() {
        let mut sizes = [None; BINS];
        for size in 0..=CAPACITY {
            let Class { layout, bin } = class(size, 1).unwrap();
            assert!(layout.size() >= size.max(size_of::<Link>()));
            assert!(layout.size() - size <= (size / STEPS).max(16), "{size}");
            assert_eq!(*sizes[bin].get_or_insert(layout.size()), layout.size());
        }
        assert!(sizes.iter().all(Option::is_some));
    }

    #[test]
    fn a_class_keeps_the_alignment() {
        for align in (0..=CAPACITY.ilog2()).map(|power| 1 << power) {
            let layout = class(align, align).unwrap().layout;
            assert_eq!(layout.align(), align.max(BASE_ALIGN));
        }
    }

    #[test]
    fn what_cannot_fit_has_no_class() {
        assert!(class(CAPACITY + 1, 1).is_none());
        assert!(class(0, 2 * CAPACITY).is_none());
    }
}
